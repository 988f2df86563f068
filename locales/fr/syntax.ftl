### The errors in a listing's syntax.

## Lines and their layout

not-utf-8 = ce texte n'est pas en UTF-8
not-utf-8-help = enregistrez le fichier en UTF-8
blocks-too-deep = les blocs s'imbriquent au-delà de la limite de { $limit }
blocks-too-deep-help = mettez la partie intérieure dans une procédure
misaligned-help = alignez-la exactement sur la ligne { $line }, ou sur une ligne d'un bloc englobant
mixed-indentation-help = dans un bloc, n'utilisez que des espaces, ou que des tabulations
misaligned = cette ligne n'est pas alignée avec son bloc
more-errors = { $file }: d'autres erreurs suivent celles-ci
no-algorithm-help = ajoutez-en un, qui commence par `{ $algorithm } mon-nom` et `{ $solves } { $problem }`
no-algorithm = ce fichier ne contient aucun algorithme à exécuter
unused-algorithms = seul le dernier algorithme du fichier est pris, et non { $names }
foreign-word = { $language ->
    [fr] `{ $word }` est de l'anglais, et ce listing est en français
   *[en] `{ $word }` est du français, et ce listing est en anglais
}
foreign-word-help = écrivez `{ $instead }`, ou commencez le fichier par `{ $header }`

## Any line. In a message that goes through `Language::filled`, `<key>` stands for that keyword

expected = il faut ici { $wanted }, et non `{ $found }`
expected-at-end = il faut ici { $wanted }, mais la ligne s'arrête
cannot-follow = `{ $found }` ne peut pas venir ici
cannot-follow-help = mettez un opérateur devant, ou passez à la ligne
reserved-word = il faut ici { $what }, mais `{ $word }` est un mot réservé
reserved-word-help = prenez un autre nom, comme dans `{ $code }`
unclosed-bracket = cette parenthèse n'est jamais refermée
add-closing = ajoutez `{ $closing }`
missing-comma = il faut ici `,` ou `{ $closing }`, et non `{ $found }`
missing-comma-help = séparez les éléments par des virgules
too-deep = ceci s'imbrique au-delà de la limite de { $limit }
too-deep-help = nommez ses parties avec `<let>`

## What is expected, and examples of it

a-name = un nom
quoted-words = des mots entre guillemets
a-message-name = un nom de message
a-timer = une minuterie
an-announced-word = ce qui est annoncé
a-message = un message
a-quorum-name = un nom pour le quorum
a-process-name = un nom pour le processus
an-event = un événement ou un message
a-sender-name = un nom pour l'émetteur
a-receiver-name = un nom pour le destinataire
a-layer = une couche
a-layer-number-name = un nom pour le numéro de la couche
an-announcement = une annonce
the-timer-name = le nom de la minuterie
the-record-name = le nom de l'enregistrement
a-field-name = un nom de champ
a-problem = un problème
a-variable = une variable
a-symbol = un symbole
the-message-name = le nom du message
the-constant-name = le nom de la constante
the-variable-name = le nom de la variable
the-function-name = le nom de la fonction
the-procedure-name = le nom de la procédure
the-role-name = le nom du rôle
an-assumption = une hypothèse
a-kind-of-fault = un type de faute
a-property-name = un nom de propriété
a-variable-name = un nom de variable
a-value = une valeur
an-algorithm = un algorithme
a-layer-name = un nom pour la couche
example-send = <send> Requête(h) <to> <neighbours>
example-set = <set> relance 10
example-let = <let> suivant = h + 1
example-assert = <assert> k != 0, "pourquoi"
example-assignment = h := h + 1
example-handler = <on> Requête(k) <from> j:
example-action = <when> "relance" attendus != {"{"}{"}"}:
example-rule = <upon> 2 * F + 1 Prêt(v):
example-timer-handler = <on> relance:
example-layer-handler = <on> case[k].<decide>(v):
example-timer = <timer> relance
example-record = <record> Vue(numéro, primaire)
example-show = <show> état, h
example-enum = enum dehors, demandeur
example-message = message Requête(h)
example-ghost = <ghost> var entrées = 0
example-stable = stable var mandat = 0
example-shared = <shared> var envoyés = {"{"}{"}"}
example-variable = var h = 0
example-procedure = <procedure> saluer(j):
example-invariant = invariant "sans dette": <all>(p.dû = 0 <for> p <in> <processes>)
example-role = <role> serveur(3):
example-response = <whenever> "servi" <for> p <in> <processes>: p.veut <leads to> p.tient
example-conditional = 1 <if> prêt <else> 0
example-field = p.h
example-value = h + 1
example-announcement = <announcement> couleur(c):
example-operation = <operation> ajouter(k <in> 1..2):
example-input = <input> poser(v <in> 1..2) <when> prêt:

## Headers

too-many-units = un fichier contient au plus { $limit } unités
too-many-units-help = déplacez-en dans des fichiers voisins
header-help = écrivez `{ $header } mon-nom` sur la première ligne
empty-listing = le listing est vide
no-header = un listing commence par `<algorithm>` et son nom
code-in-header = toute la ligne est le nom, et ce code ne s'exécuterait donc jamais
code-in-header-help = passez à la ligne après le nom
nameless-unit = { $unit ->
    [problem] le problème
    [object] l'objet
   *[algorithm] l'algorithme
} n'a pas de nom

## Blocks and statements

missing-colon = il manque un deux-points
missing-colon-help = écrivez `:` ici, pour ouvrir le bloc
compound-after-colon = seule une instruction simple peut suivre le deux-points
compound-after-colon-help = mettez-la à la ligne suivante, en retrait
empty-block = le bloc est vide
stray-indentation = cette ligne est en retrait, mais aucun bloc n'est ouvert
equals-assigns = `=` compare, et n'affecte rien
arrow-help = écrivez `:=` ou `←`
foreign-assignment = une affectation s'écrit avec `:=`
not-assignable = on ne peut rien affecter à ceci
not-assignable-help = écrivez `x := …` ou `x[k] := …`, pour une variable de ce processus
indented-declaration-help = une déclaration n'est pas en retrait : ramenez-la en début de ligne
bare-call-help = pour l'appeler, écrivez `{ $found }()`
no-statement = une instruction ne peut pas commencer par `{ $found }`
empty-block-help = mettez ses instructions en retrait sous cette ligne, ou écrivez `<skip>`
stray-branch-help = alignez-le sur son `<if>`
multiple-assignment-help = affectez-les une à une, ou écrivez `<let> (a, b) = …`
local-variable-help = déclarez-la hors de tout bloc, ou écrivez `<let>` pour un nom local
no-statement-help = écrivez une affectation comme `x := 1`, un appel, ou `<send>`, `<if>`, `<announce>`…
stray-indentation-help = alignez-la sur la ligne { $line } ; une ligne ne se poursuit qu'entre parenthèses
stray-branch = ce `{ $branch }` ne suit aucun `{ $test }`

## Handlers

rule-without-threshold-help = écrivez par exemple `{ $rule }`, ou `{ $handler }` pour un seul message
rule-without-threshold = une règle de quorum demande un nombre d'émetteurs, puis un message
rule-with-sender = un quorum a plusieurs émetteurs
guarded-announcement = une annonce n'a pas de canal où attendre
ambiguous-timer-help = donnez un autre nom à la minuterie, en minuscules
rule-with-sender-help = écrivez `<as> votes` pour avoir un dictionnaire des champs de chaque émetteur
guarded-announcement-help = écrivez `<after>`, qui la met de côté jusqu'à ce que la condition soit vraie
ambiguous-timer = `{ $on } { $name }:` passerait pour un message ou un événement

## Declarations

lower-case-message = le nom d'un message commence par une majuscule
messages-on-one-line = chaque message a sa propre ligne
messages-on-one-line-help = répétez `message` à la ligne suivante
several-bounds = un seul nombre borne un type de faute
no-declaration = il ne peut y avoir ici qu'une déclaration ou un gestionnaire
bad-assumed-size = la taille est un nombre de processus, de 1 à { $most }
outer-assignment-help = pour la déclarer, écrivez `var { $name } = …` ; sinon, mettez la ligne en retrait sous un gestionnaire
outer-statement-help = mettez-la en retrait sous un gestionnaire, comme `<on> <start>:`
no-declaration-help = commencez par `var`, `message`, `<on>`, `<procedure>`…, ou faites-en un commentaire avec `#`
unknown-assumption-word = hypothèse inconnue : `{ $word }`
unknown-fault-word = type de faute inconnu : `{ $word }`

## Expressions

colon-slice = une tranche s'écrit avec `..`
colon-slice-help = écrivez `s[i..j]`, qui comprend les deux bornes
decimal-number = les nombres sont des entiers
decimal-number-help = prenez une unité plus petite ; un intervalle s'écrit `1..n`
letter-for-empty-set-help = écrivez `∅` ou `{"{"}{"}"}` pour l'ensemble vide
no-strings = il n'y a pas de chaînes de caractères
missing-value-help = ajoutez une valeur ; pour continuer à la ligne suivante, mettez le tout entre parenthèses
huge-number = ce nombre ne tient pas sur 64 bits
number-before-name = ceci n'est ni un nombre ni un nom
set-builder-sign = un ensemble ne se construit pas avec ce signe
map-in-brackets = un dictionnaire s'écrit entre accolades
letter-for-empty-set = `{ $letter }` est une lettre
no-strings-help = prenez les symboles d'un `enum`, sans guillemets ; une raison s'écrit `<assert> x = 0, "pourquoi"`
huge-number-help = écrivez-en un plus petit, ou `<infinity>`
number-before-name-help = pour multiplier, écrivez `{ $number } * { $name }`

## Habits from elsewhere

not-in-language = `{ $found }` ne fait pas partie du langage
ampersand-help = écrivez `<and>` entre des conditions, ou `*` pour une intersection
bar-help = écrivez `<or>` entre des conditions, `+` pour une union, ou `<size>(s)` pour un cardinal
article-help = omettez-le, comme dans `<for> j <in> <neighbours>:` ou `<send> M <to> <neighbours>`
bare-a = `à` garde son accent
bare-a-help = écrivez `à` ou `vers`
slashes-help = `/` arrondit par défaut, et un commentaire commence par `#`
power-help = multipliez avec `*`
misplaced-assignment = `:=` affecte, et ne peut pas venir ici
misplaced-assignment-help = pour comparer, écrivez `=`
apostrophe-help = mettez les mots entre guillemets ; un nom n'a pas d'apostrophe
unclosed-quote = ce guillemet n'est jamais refermé
unclosed-quote-help = ajoutez `"` à la fin
stray-character-help = supprimez-le, ou commencez un commentaire par `#`
upper-case-keyword = les mots-clés s'écrivent en minuscules
needless-mark = les blocs vont par le retrait des lignes, et n'ont pas besoin de `{ $found }`
needless-mark-help = supprimez cette ligne
routine-help = écrivez `<procedure> p(a):` pour des actions, ou `<function> f(a) = a + 1` pour une valeur
no-handler = un gestionnaire ne commence pas par `{ $found }`
no-such-statement = il n'y a pas de `{ $found }`
continue-help = mettez la suite de la boucle sous un `<if>`
import-help = supprimez cette ligne : toute variable est visible partout
unknown-word = mot inconnu : `{ $found }`
split-elif = `else if` s'écrit en un seul mot

## The board's notation

ambiguous-else-if = la fin de ce bloc peut se lire de deux façons
ambiguous-else-if-help = mettez le second `<if>` sur sa propre ligne, et fermez chaque `<if>`
irregular-ellipsis = `…` ne remplace que des nombres qui croissent de un en un
irregular-ellipsis-help = écrivez par exemple `{"{"}1, 2, …, n{"}"}`, ou `{"{"}2 * k <for> k <in> 1..n{"}"}`
missing-mark = il manque `{ $word }`
missing-mark-help = écrivez `{ $word }` ici, pour ouvrir le bloc
wrong-closer = `{ $found }` ne peut pas fermer le `{ $opened }` de la ligne { $line }
wrong-closer-help = fermez d'abord ce bloc, par `{ $closer }`
unclosed-block = ce `{ $opened }` n'est jamais fermé
unclosed-block-help = ajoutez `{ $closer }` après sa dernière instruction ; le retrait des lignes ne le termine pas
after-end = `{ $found }` vient après la fin du bloc, ligne { $line }
after-end-help = mettez-le dans le bloc, ou supprimez un mot de fin en trop
stray-mark = `{ $found }` n'appartient à aucun bloc ouvert
stray-mark-help = supprimez-le, ou ouvrez son bloc plus haut
ambiguous-everyone = on ne sait pas si l'émetteur reçoit aussi le message
ambiguous-everyone-help = écrivez `<processes>`, ou `<processes> - {"{"}i{"}"}`
example-entry = var h_i : entier init 0
example-array = tableau[1..n] d'entiers init 0
no-first-value = `{ $name }` n'a pas de valeur initiale
no-first-value-help = ajoutez `init` et la valeur, comme dans `init 0`
array-without-range = ce tableau ne dit pas quels sont ses indices
mistyped-value = cette valeur n'est pas du type `{ $written }`
uncalled-procedure = rien n'appelle `{ $name }`, qui ne s'exécuterait donc jamais
uncalled-procedure-help = appelez-la, ou faites-en un gestionnaire : `proc acquérir`, `proc libérer` ou `<on> <start>`
hidden-built-in = il faut ici le nom prédéfini `{ $word }`, qu'un de vos noms masque
hidden-built-in-help = renommez votre `{ $word }`
rebound-i = dans `{ $word }`, `i` est ce processus, mais ce bloc a aussi son propre `i`
rebound-i-help = appelez l'autre `j` ou `k`
foreign-variable = `{ $word }` est une variable du processus { $process }, et ceci est le code du processus i
foreign-variable-help = écrivez `{ $own }` ; la valeur d'un autre arrive par message, et seule une propriété lit `{ $field }`
foreign-first-value-help = donnez une valeur initiale qui ne dépend que de `i`, comme `{"{"}1, …, i - 1{"}"}`
mistyped-value-help = { $is_array ->
    [true] donnez la valeur initiale de chaque case, comme `{ $code }`
   *[false] donnez-en une de ce type, comme `{ $code }`
}
array-members = ceci peut désigner les indices de `{ $array }`, ou ses cases
array-members-help = écrivez un intervalle pour les indices, ou `{ $cells }` pour les cases
selecting-name = un en-tête ne trie pas les messages, et ne ferait que donner un autre sens à `{ $name }`
selecting-name-help = mettez ici un nouveau nom, et comparez-le à `{ $name }` dans le bloc
nameless-message = `{ $name }` est le nom de ce message, et non une valeur qu'il porte
nameless-message-help = envoyez `m({ $name })` et recevez `m(k)`, ou écrivez `{ $name }_i` pour la vôtre
computed-sender = un en-tête ne peut que donner un nom à l'émetteur
computed-sender-help = appelez-le `j`, et testez-le dans le bloc
unclear-range = une boucle monte de un en un, de sa première borne à la dernière
ditto-marks = les guillemets de répétition ne sont pas lus : récrivez le type et `init`

## Printing a listing

skeleton-comment = À compléter.
french-name-clash = en français, `{ $name }` serait un mot-clé ou un nom prédéfini
french-name-clash-help = renommez-le, puis traduisez à nouveau
former-file-kept = l'ancien { $path } est conservé sous le nom { $copy }
cannot-keep-copy = impossible d'en garder une copie sous le nom { $copy } : { $cause }
cannot-keep-copy-help = déplacez-le, ou nommez un autre fichier
rust-alone = { $algorithm } n'est écrit qu'en Rust
python-is-no-listing = le module pour Python n'est pas un listing, et ne s'affiche que tel quel
too-many-names = au plus { $limit } variables partagent une déclaration
too-many-names-help = déclarez les autres à la ligne suivante
