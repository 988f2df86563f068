### The errors in a listing's names and declarations.

## Names

name-not-declared = { $kind ->
    [variable] variable inconnue
    [function] fonction inconnue
    [procedure] procédure inconnue
    [message] message inconnu
    [field] champ inconnu
    [timer] minuterie inconnue
    [layer] couche inconnue
   *[name] nom inconnu
} : `{ $name }`
local-hides-variable = `{ $name }` masquerait la variable de la ligne { $line }
local-hides-variable-help = choisissez ici un autre nom ; pour modifier la variable, écrivez `{ $name } := …`
name-repeated = le nom `{ $name }` apparaît deux fois
rename-one-help = renommez l'un des deux
variable-of-role = `{ $name }` appartient au rôle `{ $role }`
variable-of-role-help = seuls les processus de ce rôle ont cette variable, et les autres l'apprennent par message ; une propriété la lit avec `p.{ $name }`
wrong-count = `{ $name }` attend { $due }, et non { $given }
wrong-count-help = écrivez-en autant qu'à la ligne { $line }, ou modifiez cette ligne
count-of-arguments = { NUMBER($n) } { NUMBER($n) ->
    [one] argument
   *[other] arguments
}
count-of-fields = { NUMBER($n) } { NUMBER($n) ->
    [one] champ
   *[other] champs
}
declare-message-help = déclarez-le avec `message { $name }{ $brackets }`

## Declarations

declaration-in-role = cette déclaration est commune à tous les rôles
declaration-in-role-help = sortez-la du rôle
variable-shared = les processus ne partagent aucune variable
variable-shared-help = envoyez des messages, ou écrivez `{ $shared } { $ghost } var` pour une variable que liront les propriétés
first-value-chosen = seule une variable propre à un processus peut prendre pour valeur initiale un élément quelconque
first-value-chosen-help = donnez-lui une seule valeur initiale, avec `=`
declaration-misplaced = cette déclaration a sa place dans { $owner ->
    [problem] un problème
    [object] un objet
   *[algorithm] un algorithme
}, et non dans { $unit ->
    [problem] un problème
    [object] un objet
   *[algorithm] un algorithme
}
declaration-misplaced-help = déplacez-la sous un en-tête `{ $keyword } NOM`
name-already-declared = le nom `{ $name }` est déjà déclaré, à la ligne { $line }
variable-shown-twice = la variable `{ $name }` est affichée deux fois
keep-one-help = supprimez l'une des deux mentions
not-a-variable = `{ $name }` n'est pas une variable
show-no-variable-help = seul ce qui est déclaré avec `var` peut être affiché
declare-shown-help = déclarez-la avec `var { $name } = …`
sizes-disagree = cette ligne suppose { $size } processus, alors qu'il y en a { $known }
sizes-disagree-help = faites concorder les deux nombres
symbols-disordered = `{ $symbol }` précède `{ $other }` dans le problème, ou dans une autre couche
symbols-disordered-help = écrivez ces deux symboles dans le même ordre, ou renommez l'un des deux
property-at-line = { $keyword }, ligne { $line }
property-of-unit = { $keyword }, dans { $unit }
property-name-taken = chaque propriété doit avoir un nom qui lui est propre
property-name-taken-help = dites en quelques mots ce qu'elle affirme

## Expressions

function-without-value = cette fonction ne retourne aucune valeur
function-without-value-help = terminez-la par `{ $keyword } …`, ou écrivez une `{ $procedure }`
message-as-value = `{ $name }` est un message, et non une valeur
message-as-value-help = conservez plutôt ses champs, ou un symbole
record-as-value = `{ $name }` est un type d'enregistrement, et non une valeur
record-as-value-help = construisez un enregistrement avec `{ $name }(…)`
layer-as-value = `{ $name }` est une couche, et non une valeur
layer-as-value-help = donnez-lui des entrées et traitez ses annonces ; ses variables lui sont propres
function-as-value = `{ $name }` est une fonction, et non une valeur
send-to-all-help = pour envoyer à tous, écrivez `{ $neighbours }`
routine-as-value = `{ $name }` est une fonction ou une procédure, et non une valeur
routine-as-value-help = appelez-la avec des parenthèses : `{ $name }(…)`
fact-of-other-problem = seul le problème `{ $problem }` donne une valeur `{ $name }` à chaque processus
fact-of-other-problem-help = déclarez ce nom avec `var`, ou écrivez `{ $solves } { $problem }`
own-name-help = un processus se désigne lui-même par `{ $me }`
declare-name-help = déclarez-le : `var { $name } = 0` pour une variable, ou `{ $keyword } { $name }, …` pour un symbole
procedure-as-value = `{ $name }` est une procédure, qui n'a pas de valeur
procedure-as-value-help = appelez-la seule sur sa ligne
message-called-help = conservez plutôt ses champs dans un n-uplet
not-a-function = `{ $name }` n'est pas une fonction
not-a-function-help = accédez à un élément d'une liste ou d'un dictionnaire avec `[…]` ; changez ce nom s'il masque un nom prédéfini
fact-called = `{ $name }` est une valeur, et non une fonction
fact-called-help = retirez les parenthèses
declare-function-help = déclarez-la, comme dans `{ $keyword } { $name }(a) = …`
transit-needs-message = `{ $name }` attend le nom d'un message
transit-needs-message-help = écrivez par exemple `{ $name }(Jeton)`

## What follows a dot

field-not-assignable = on ne peut pas affecter de valeur à cette expression
field-not-assignable-help = écrivez `x := …` ou `x[k] := …` pour une variable de ce processus, ou `v.f := …` pour un enregistrement
self-needless = les variables d'un processus s'écrivent sans `self`
shared-of-process = la variable `{ $name }` est partagée : aucun processus n'a la sienne
declare-variable-help = déclarez-la, comme dans `var { $name } = 0`
declare-field-help = ajoutez-le à un `{ $record }`, ou déclarez-le avec `var`
layer-input-as-value = une entrée d'une couche n'a pas de valeur
layer-input-as-value-help = écrivez-la seule sur sa ligne, et traitez ce que la couche annonce
no-such-method = il n'existe pas de méthode `{ $name }`
no-such-method-help = une valeur se remplace, elle ne se modifie pas : écrivez `s := s + {"{"}x{"}"}`, `s := s - {"{"}x{"}"}` ou `l := l + [x]`
tree-not-given = aucun arbre n'est fourni à un algorithme qui doit en construire un
tree-not-given-help = conservez le père dans une de vos variables
tree-lacks-field = l'arbre fourni n'a pas de champ `{ $name }`
tree-lacks-field-help = écrivez `{ $tree }.{ $parent }` ou `{ $tree }.{ $children }`

## Statements

procedure-returns-value = une procédure ou un gestionnaire ne retourne pas de valeur
procedure-returns-value-help = pour calculer une valeur, écrivez une `{ $function }`
return-lacks-value = une fonction doit retourner une valeur
return-lacks-value-help = écrivez cette valeur après `{ $keyword }`
function-has-effect = une fonction ne modifie que ses propres variables locales
function-has-effect-help = faites-le dans une `{ $procedure }`
statement-needs-algorithm = seul un algorithme peut exécuter cette instruction
statement-needs-algorithm-help = un problème ou un objet ne fait que modifier ses variables et vérifier des assertions
break-outside-loop = il n'y a pas de boucle à quitter
break-outside-loop-help = pour terminer un gestionnaire ou une procédure, écrivez `{ $keyword }`
assertion-is-false = la condition `{ $condition }` est fausse
suspected-assigned = seul le détecteur de pannes modifie `{ $name }`
suspected-assigned-help = tenez à jour votre propre ensemble, sous un autre nom
assigned-no-variable-help = déclarez ce nom avec `var` pour pouvoir le modifier
fact-assigned = le nom `{ $name }` est prédéfini, et sa valeur ne peut pas être modifiée
fact-assigned-help = utilisez une variable qui porte un autre nom
declare-assigned-help = déclarez-la avec `var { $name } = …`, ou écrivez `{ $keyword } { $name } = …` pour un nom local
not-a-procedure = `{ $name }` n'est pas une procédure
use-value-help = utilisez sa valeur, comme dans `x := { $name }(…)`
print-needless-help = supprimez cet appel : `jeton run --trace FICHIER` montre toutes les variables à chaque pas
declare-procedure-help = déclarez-la avec `{ $keyword } { $name }():`

## Handlers and quorum rules

handler-repeated = `{ $name }` a déjà son gestionnaire, à la ligne { $line }
join-two-help = réunissez les deux blocs en un seul
message-never-handled = le message `{ $name }` est envoyé, mais n'est jamais traité
add-handler-help = ajoutez un gestionnaire : `{ $on } { $name }{ $fields }:`
guard-reads-quorum = le quorum n'est choisi qu'au déclenchement de la règle : sa garde ne peut donc pas le lire
guard-reads-quorum-help = testez-le dans le bloc, avec `{ $keyword }`
counted-message-handled = la règle de la ligne { $line } compte les messages `{ $name }`, qui ne peuvent donc pas avoir de gestionnaire
counted-message-handled-help = écrivez `{ $upon } 1 { $name }…` pour réagir au premier, ou utilisez un autre type de message

## Inputs and announcements

input-name-ambiguous = `{ $on } { $name }:` serait pris pour la réception d'un message ou pour un événement
input-name-ambiguous-help = donnez un autre nom à cette entrée, en minuscules
announcement-constrained = c'est l'algorithme qui décide de ce qu'il annonce, et à quel moment
announcement-constrained-help = dites ce que l'annonce doit respecter avec `{ $keyword }`, dans son bloc
field-lacks-domain = la vérification doit savoir quelles valeurs de `{ $name }` essayer
input-has-no-receiver = l'entrée `{ $name }` n'a pas de destinataire
input-has-receiver = l'entrée `{ $name }` a une valeur et un destinataire
input-of-other-problem = l'entrée `{ $name }` n'existe que pour { $problems }
input-of-other-problem-help = écrivez `{ $solves } { $problem }` sous la première ligne
problem-lacks-input = le problème `{ $problem }` n'a pas d'entrée `{ $name }`
problem-lacks-input-help = { NUMBER($n) ->
    [0] il n'en a aucune
    [one] sa seule entrée est { $names }
   *[other] ses entrées sont { $names }
} ; le nom d'un message commence par une majuscule
no-such-event = événement inconnu : `{ $name }`
no-such-event-help = les événements sont { $events } ; le nom d'un message commence par une majuscule, comme dans `{ $on } Requête(k) { $from } j:`
announcement-without-problem = il n'y a d'annonces que si l'algorithme résout un problème
announcement-without-problem-help = nommez-en un sous la première ligne, comme dans `{ $solves } { $problem }`
problem-lacks-announcement = le problème `{ $problem }` n'a pas d'annonce `{ $name }`
problem-lacks-announcement-help = { NUMBER($n) ->
    [0] il n'en a aucune
    [one] sa seule annonce est { $names }
   *[other] ses annonces sont { $names }
}
input-never-handled = { $has_roles ->
    [true] aucun rôle
   *[false] aucun gestionnaire
} ne traite l'entrée `{ $name }`

## Layers

declare-layer-help = déclarez-la avec `{ $uses } ALGORITHME { $keyword } { $name }`
layer-needs-number = `{ $name }` désigne plusieurs couches
layer-needs-number-help = précisez laquelle, comme dans `{ $name }[k]`
layer-has-no-number = `{ $name }` désigne une seule couche
layer-has-no-number-help = retirez le numéro
layer-lacks-port = la couche `{ $layer }` n'a pas { $kind ->
    [input] d'entrée
   *[announcement] d'annonce
} `{ $name }`
layer-lacks-port-help = elle résout `{ $problem }`, { NUMBER($n) ->
    [0] qui n'en a aucune
   *[other] qui n'a que { $names }
}
layer-in-later-role = seul le premier rôle peut avoir ses propres couches
layer-in-later-role-help = écrivez ce rôle en premier, car une couche numérote ses processus à partir de 1
layer-starts-everywhere = `{ $layer }` démarre sur chaque processus, alors que dans `{ $problem }` seul un initiateur démarre
layer-starts-everywhere-help = résolvez un problème où tous les processus démarrent

## Faults, detectors and timers

two-detectors = un listing ne suppose qu'un seul détecteur de pannes
two-detectors-help = supprimez l'un des deux
detector-not-assumed = `{ $keyword }` nécessite un détecteur de pannes, et le listing n'en suppose aucun
detector-not-assumed-help = ajoutez `{ $assumes } { $perfect }` ou `{ $assumes } { $eventual }`
timer-already-declared = la minuterie `{ $name }` est déjà déclarée
listing-too-many-timers = un listing a au plus { NUMBER($most) } minuteries nommées
listing-too-many-timers-help = faites servir une même minuterie à plusieurs usages
declare-timer-help = déclarez-la avec `{ $keyword } { $name }`
fault-tolerated-twice = la tolérance aux `{ $fault }` est déclarée deux fois
restarts-without-crashes = seul un processus tombé en panne peut redémarrer
restarts-without-crashes-help = tolérez aussi les `{ $crashes }`
register-fault-tolerated = un registre ne subit ni perte ni doublon
register-fault-tolerated-help = supprimez `{ $fault }`
tolerance-no-number = cette expression n'est pas un nombre de fautes
tolerance-no-number-help = écrivez par exemple `{ $fault }(1)` ou `{ $fault }((n - 1) / 2)`
property-not-waivable = le problème `{ $problem }` n'a pas de propriété `{ $name }` à laquelle on puisse renoncer
property-not-waivable-help = on ne peut renoncer qu'à la vivacité : { $names }
nothing-waivable-help = supprimez cette ligne

## Rounds, shared state, coins and anonymity

daemon-without-shared-state = il n'y a de démon que dans le modèle à état partagé
daemon-without-shared-state-help = ajoutez `{ $assumption }`
daemon-central-and-synchronous = un démon ne peut pas être à la fois central et synchrone
rounds-not-assumed = `{ $code }` nécessite des rondes synchrones
rounds-not-assumed-help = ajoutez `{ $assumes } { $synchronous }`, ou comptez dans une de vos variables
count-rounds-help = comptez dans une de vos variables
message-in-shared-state = il n'y a pas de messages dans le modèle à état partagé
send-in-shared-state-help = affectez une variable, qu'un voisin lira avec `j.x`
receive-in-shared-state-help = lisez la variable d'un voisin, comme dans `{ $when } j.x != x:`
await-in-shared-state = il n'y a pas d'attente dans le modèle à état partagé
await-in-shared-state-help = placez la condition dans la garde d'un `{ $when }`
timer-in-rounds = il n'y a pas de minuteries en rondes synchrones
timer-in-shared-state = il n'y a pas de minuteries dans le modèle à état partagé
timer-in-shared-state-help = écrivez un `{ $when }`, que le démon pourra retarder
action-in-rounds = en rondes synchrones, une action ne peut pas survenir à tout moment
action-in-rounds-help = testez la condition dans `{ $on } { $round }:`
rule-in-rounds = les règles de quorum ne se combinent pas avec les rondes synchrones
rule-in-rounds-help = comptez les messages dans leur gestionnaire ; au sein d'une ronde, leur ordre n'ajoute aucun état
optional-action-in-shared-state = dans le modèle à état partagé, c'est le démon qui décide des actions exécutées
coin-weight-written = un poids est un entier strictement positif
coin-weight-written-help = écrivez `{"{"}0: 1, 1: 3{"}"}` pour 1/4 et 3/4, et omettez une issue qui ne sort jamais
anonymous-reads-name = un processus anonyme n'a pas accès à `{ $name }`
anonymous-reads-name-help = brisez la symétrie avec `{ $toss }`, ou retirez `{ $anonymous }`
anonymous-sends-process = un processus anonyme ne peut pas envoyer le numéro d'un processus
anonymous-sends-process-help = le numéro d'un voisin ne désigne que le lien qui mène à lui

## What code may read

algorithm-reads-ghost = `{ $name }` est une variable fantôme : l'algorithme ne peut donc pas en dépendre
algorithm-reads-ghost-help = ne la lisez que dans une propriété, dans une assertion, ou pour affecter une autre variable fantôme
algorithm-reads-system = seule une propriété peut voir `{ $code }`
algorithm-reads-system-help = un processus ne connaît que ses propres variables, et ce que les messages lui apprennent
own-reads-shared = la variable `{ $name }` est partagée, mais pas celle qui recevrait sa valeur
own-reads-shared-help = partagez aussi cette dernière, sous forme de dictionnaire indexé par les processus
property-reads-own = une propriété n'appartient à aucun processus : elle n'a donc pas accès à `{ $name }`
property-reads-own-help = parlez de `p.x` ou de `p.id`, comme dans `{ $all }(p.x = 0 { $each } p { $among } { $processes })`
shared-reads-own = cette variable n'appartient à aucun processus : sa valeur initiale n'a donc pas accès à `{ $name }`
use-constants-help = n'utilisez ici que des nombres, des constantes et `{ $fact }`
constant-reads-own = une constante est la même pour tous les processus, ce qui n'est pas le cas de `{ $name }`
constant-reads-own-help = déclarez-la avec `var` au lieu de `const`
tolerance-reads-own = les fautes tolérées sont les mêmes pour tous les processus, ce qui n'est pas le cas de `{ $name }`
tolerance-reads-own-help = exprimez-les avec des nombres, des constantes et `n`
domain-reads-own = un domaine est le même pour tous les processus, ce qui n'est pas le cas de `{ $name }`
quorum-reads-variable = la taille d'un quorum ne peut pas dépendre d'une variable
handler-cannot-await = le gestionnaire de la ligne { $line } ne peut pas contenir `{ $wait }` : seuls le peuvent un démarrage, une reprise, une demande, une diffusion ou une opération
handler-cannot-await-help = mettez un message de côté avec `{ $on } Nom { $after } CONDITION:`, ou écrivez `{ $when } CONDITION:`
first-value-too-early = la valeur initiale de `{ $name }` dépend de `{ $needed }`, dont la déclaration ne figure pas plus haut
first-value-too-early-help = placez la ligne { $later } avant la ligne { $line }
first-value-circular-help = partez d'une valeur qui ne dépend pas de ce nom
