### The commands and their options.

## Errors and progress

command-error-label = erreur :
command-help-label = aide :
command-cannot-write-report = impossible d'écrire le rapport : { $cause }
command-would-overwrite = { $flag } écraserait { $file }, qui est le fichier { $other ->
    [the-listing] du listing
    [the-model] du modèle
    [the-history] de l'historique
    [the-input] d'entrée
   *[flag] de { $other }
}
progress-with-bar = { $count } { $unit ->
   *[runs] exécutions
} sur { NUMBER($length) }, encore { $time }
progress-steps = { $count } pas
progress-runs = { $count } exécutions
progress-states = { $count } états visités
progress-rows = { $count } sur { $rows }
command-cannot-start = impossible de démarrer : { $cause }

## Options

option-columns-need-file = --weight et --columns s'appliquent à un fichier, et il n'y a pas de fichier `{ $name }`
option-separator-needs-file = --separator s'applique à un fichier, et il n'y a pas de fichier `{ $name }`
option-only-for-exclusion = seule l'exclusion mutuelle utilise { $flags }
option-transfers-unused = seuls les instantanés et la détection de terminaison utilisent --transfers
option-unused-by-problem = le problème `{ $name }` n'utilise pas --{ $option }
option-not-a-time = écrivez un nombre de secondes, ou une durée comme `500ms` ou `2m`
option-not-a-size = écrivez une taille comme `500MB` ou `4GiB`

## Which algorithm is meant

choice-exec-unreadable = --exec attend une commande, dont tous les guillemets sont fermés
choice-exec-lacks-file = --exec prévoit la place d'un fichier, { $place }, mais aucun fichier n'est donné
choice-exec-and-name = --exec et `{ $name }` disent tous deux quoi exécuter
choice-exec-and-name-help = retirez le nom, ou écrivez { $place } à sa place dans la commande
choice-schedule-of-program = c'est l'ordonnancement d'un programme, et c'est à vous de lancer celui-ci
choice-schedule-of-program-help = donnez sa commande avec --exec
choice-like-needs-listing = --like s'applique à un listing, et { $name } n'en est pas un
choice-folder = c'est un dossier
choice-folder-help = donnez un seul listing ; seul `jeton check` accepte un dossier
choice-program = c'est un programme, que seul --exec peut lancer
choice-program-help = ajoutez --exec 'python3 { $place }'
subject-flag-needs-algorithm = { $flag } sert à exécuter un algorithme
subject-flag-needs-algorithm-help = { $name } est lu comme l'enregistrement d'une exécution ; le nom d'un listing se termine par .jeton

## Runs

running-real-with-schedule = de vrais processus font leur propre ordonnancement, et ne peuvent pas en suivre un
running-delay-unused = seule une simulation utilise --delay
running-saved-for-other = l'ordonnancement et ses options ont été enregistrés pour { $saved }
running-schedule-unnamed = l'ordonnancement ne nomme pas son algorithme
running-schedule-unnamed-help = nommez-le avant `--schedule FICHIER`, ou commencez le fichier par une ligne comme `#! algorithm echo`
running-listing-missing = le listing pour lequel il a été enregistré n'est pas à l'emplacement { $name }
running-listing-missing-twice = le listing pour lequel il a été enregistré n'est ni à l'emplacement { $name }, ni à l'emplacement { $beside }
running-listing-missing-help = placez le listing à côté de l'ordonnancement, ou donnez son chemin avant `--schedule FICHIER`
running-along-schedule = selon un ordonnancement
running-with-seed = graine { $seed }
running-over = par { $means }
running-how-to-replay = Avec --save FICHIER, une exécution comme celle-ci peut être rejouée.
running-no-diagram = pas de diagramme au-delà de { $processes } ou de { $steps } ; --trace donne les horloges
view-address = Le visualiseur est à l'adresse { $url } jusqu'à ce que vous tapiez Ctrl-C.
view-no-browser = aucun navigateur n'a pu être ouvert

## Checks

checking-rows-need-files = --csv et --feedback portent sur des fichiers ; écrivez { $place } à leur place dans la commande
checking-flag-takes-one = { $flag } écrit un seul fichier : il faut donc un seul algorithme, et pas de --csv
checking-no-listing = il n'y a pas de listing dans ces dossiers
checking-name-not-unicode = le nom du fichier n'est pas en UTF-8
checking-name-not-unicode-help = renommez-le
checking-nothing-to-write = { $file } n'est pas écrit : { $wanted ->
    [worst] on ne connaît pas d'exécution qui envoie le plus de messages
    [witness] aucun `accessible` n'a de témoin
   *[counterexample] il n'y a pas de contre-exemple
}
checking-cannot-make-folder = impossible de créer le dossier : { $cause }
checking-not-shared = une exploration unique ne se partage pas : seul le rang 0 a travaillé
checking-max-steps-unused = seul --random utilise --max-steps ; voyez --max-states
checking-try-second-request = Bien des erreurs n'apparaissent qu'à la deuxième demande : { $command }
checking-how-to-replay = Pour le rejouer : { $command }
checking-how-to-save = Pour l'enregistrer : { $command }

## The list of algorithms

listed-without-problem = avec leurs propres propriétés
listed-cost = messages : { $cost }
listed-assumptions = suppose : { $assumed }
listed-aliases = aussi appelé : { $names }
listed-facts = { $first } ; { $second }
listed-problems = problèmes à résoudre
listed-objects = objets à réaliser
listed-letters = n processus, m liens, R demandes chacun, D la plus grande distance à l'initiateur, en liens,
    d le diamètre de l'arbre donné, t transferts du calcul sous-jacent, b diffusions,
    o opérations sur un registre ; log est en base 2
