### The errors of a listing while it runs.

## The end of a sentence that begins with what failed. In French, that may have either gender.

listing-failed-at = a échoué en { $place } : { $cause }
listing-stopped-at = a dû s'arrêter en { $place } : { $cause }
listing-failed = a échoué : { $cause }

## What failed

ghost-update-failed = Le processus { $process } { $failure }.
tolerance-failed = le calcul des fautes tolérées { $failure }
tolerance-not-integer = { $place }: { $value } n'est pas un nombre de fautes
own-property-failed = La propriété « { $name } » { $failure }.

## A false property, and the values that it read

own-response-false = La propriété « { $name } » ({ $place }) est fausse : son membre gauche devient vrai, sans que son membre droit le devienne jamais ensuite.
own-response-false-for = La propriété « { $name } » ({ $place }) est fausse pour le processus { $process } : son membre gauche devient vrai, sans que son membre droit le devienne jamais ensuite.
own-invariant-false = L'invariant « { $name } » ({ $place }) est faux.
own-invariant-false-of = L'invariant « { $name } » ({ $place }) est faux pour le processus { $process }.
own-finally-false = Plus rien ne peut se produire, et la propriété « { $name } » ({ $place }) est fausse.
own-eventually-false = La propriété « { $name } » ({ $place }) ne devient jamais définitivement vraie.
evidence-read = Valeurs lues : { $values }.
evidence-both = { $first } ; { $second }
evidence-value-at = { $value } chez { $processes }
evidence-in-transit = { $n } { $name } en transit
evidence-in-transit-listed = { $n } { $name } en transit : { $labels }

## Why a process cannot go on

blocked-at-line = bloqué à la ligne { $line }, `{ $condition }`
blocked-at-place = bloqué en { $place }, `{ $condition }`
blocked-with-values = { $blocked }, avec { $values }

## Operators. A `$value`, a `$left` and a `$right` are phrases such as `the set {1, 2}`.

value-no-condition = une condition doit être vraie ou fausse, et l'on trouve ici { $value } ; écrivez une comparaison
value-no-integer = il faut un entier, et l'on trouve ici { $value }
value-no-collection = il faut un ensemble, une liste ou un dictionnaire, et l'on trouve ici { $value }
value-no-record = { $value } n'est pas un enregistrement, et n'a donc pas de champ `{ $field }`
value-lacks-field = { $value } n'a pas de champ `{ $field }`
set-indexed = { $value } n'a ni clés ni indices ; le dictionnaire vide s'écrit {"{"}:{"}"}, et `∈` teste l'appartenance
value-lacks-position = { $value } n'a pas d'indice { $position } ; les indices commencent à 0
value-lacks-key = { $value } n'a pas de clé { $key }
tuple-changed = { $value } ne se modifie pas en partie ; construisez une nouvelle valeur, ou utilisez une liste
texts-not-ordered = il n'y a pas d'ordre ici entre { $a } et { $b } ; utilisez des entiers
values-not-ordered = il n'y a pas d'ordre entre { $left } et { $right }
integer-divided-by-zero = { $a } est divisé par 0
integer-overflows = le résultat de l'opération sur { $a } et { $b } ne tient pas sur 64 bits
shapes-compared = on compare { $left } avec { $right } ; l'ensemble vide s'écrit {"{"}{"}"}, la liste vide [] et le dictionnaire vide {"{"}:{"}"}
record-compared-with-tuple = on compare { $left } avec { $right } ; écrivez les deux sous la forme `{ $record }(…)`
values-not-operands = on ne peut pas combiner { $left } et { $right } avec `{ $symbol }`
operand-needs-set = on ne peut pas combiner { $left } et { $right } avec `{ $symbol }` ; écrivez {"{"}{ $member }{"}"} pour l'ensemble réduit à cet élément
operand-needs-list = on ne peut pas combiner { $left } et { $right } avec `{ $symbol }` ; écrivez [{ $member }] pour la liste réduite à cet élément

## Built-in values and functions

value-no-process = { $value } n'est pas un processus ; les processus vont de 1 à { $n }
stranger-read = { $process } n'est pas un voisin : on ne peut donc pas lire ses variables
role-lacks-variable = { $process } n'a pas de variable `{ $name }` dans son rôle
stranger-weighed = { $process } n'est pas un voisin : il n'y a donc pas de lien vers lui, ni de poids
successor-without-ring = il n'y a de successeur et de prédécesseur que sur un anneau ; déclarez que l'algorithme en suppose un
value-lacks-last = { $value } n'a pas de dernier élément
map-lacks-head = { $value } n'a ni tête ni queue
empty-lacks-head = { $value } est vide, et n'a donc ni tête ni queue
empty-lacks-extreme = une collection vide n'a ni plus petit ni plus grand élément

## Statements

value-not-unpacked = { $value } ne se décompose pas en { $n } { NUMBER($n) ->
    [one] nom
   *[other] noms
}
timer-delay-negative = une minuterie ne peut pas être armée avec le délai { $delay }
function-never-returns = la fonction se termine sans `{ $keyword }`
layer-out-of-range = il n'y a pas de couche `{ $name }[{ $layer }]` ; les numéros vont de { $first } à { $last }
sent-to-deaf-role = le message `{ $name }` est envoyé à { $receiver }, dont le rôle n'a pas de gestionnaire pour le traiter
sent-to-stranger = le message `{ $name }` est envoyé à { $receiver }, qui n'est pas un voisin
negative-announced = { $number } est négatif, et ne peut donc pas être annoncé
quorum-too-small = un quorum de taille { $size } ne peut pas s'accorder sur un champ
sent-outside-domain = le message `{ $message }` est envoyé avec { $field } = { $value }, hors de son domaine { $domain }

## Choices and coins

listing-too-many-choices = il y a eu trop de choix
choice-is-empty = il n'y a rien à choisir : { $value } est vide
coin-weights-overflow = la somme des poids ne tient pas sur 64 bits
coin-weight-computed = l'issue { $side } a le poids { $weight }, alors qu'un poids est un entier strictement positif
coin-too-many-sides = un tirage a au plus { NUMBER($most) } issues

## Limits

calls-too-deep = les appels imbriqués dépassent la profondeur permise, { $most } au plus, comme si une récursion ne terminait pas
step-past-budget = le pas dépasse son budget de { NUMBER($budget) } unités de travail
step-seems-endless = le pas dépasse son budget de { NUMBER($budget) } unités de travail, comme s'il bouclait indéfiniment
value-too-many-parts = une valeur dépasse la limite de { NUMBER($most) } composantes
value-nests-too-deep = une valeur dépasse la limite de { $most } niveaux d'imbrication
too-many-offers = un processus a le choix entre plus de { NUMBER($most) } entrées, ce qui dépasse la limite
too-many-lies = le message `{ $name }` a { $forms } { $is_one ->
    [true] forme
   *[false] formes
}, alors qu'un menteur choisit parmi { NUMBER($most) } messages au plus
