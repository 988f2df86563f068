### The viewer and the playground.

## The run that is shown

scene-cut-short = l'exécution est trop longue pour être dessinée en entier : voici ses { NUMBER($n) } premiers pas
scene-stopped = l'exécution s'est arrêtée sur { $limit }
scene-too-large = l'exécution est trop grande pour être dessinée : elle a { $size }, et la limite est de { NUMBER($most) }
scene-too-large-help = prenez un réseau plus petit, ou arrêtez-la plus tôt avec --max-steps
scene-cycle-broken = les pas précédents ne forment plus un cycle : { $cause }
scene-stops-sooner = l'exécution précédente ne peut pas aller au-delà du pas { $step } : { $cause }
scene-no-end = aucune fin n'est en vue, donc l'exécution a été prolongée de { n-steps }

## The server

viewer-no-route = il n'y a pas de route `{ $route }`
viewer-draws-no-page = seul `jeton draw` écrit une page
viewer-no-algorithm = cette exécution a été lue dans un fichier, et ne peut donc pas se dérouler autrement
viewer-cannot-listen = impossible d'écouter sur le port { $port } : { $cause }
viewer-cannot-listen-help = donnez un autre --port, ou n'en donnez pas
viewer-cannot-serve = impossible de servir la page : { $cause }
viewer-foreign-page = Le serveur ne répond qu'à sa propre page.

## What a check has found

summary-violated = Sur { $covered } : { $violation }
summary-incomplete = Aucune violation en { n-states }, mais l'exploration s'est arrêtée sur { $limit }.
summary-holds = Toutes les propriétés sont vérifiées pour tous les ordonnancements, sur { $covered }.
summary-holds-but = Toutes les propriétés sauf { $open } sont vérifiées pour tous les ordonnancements, sur { $covered }.
summary-suits = Parmi ces réseaux, l'algorithme en accepte { NUMBER($n) }.
summary-further-cases = Aucun des autres cas essayés n'en viole une ; le rapport en donne la liste.
summary-messages = Messages : { $messages }.
summary-warning = Avertissement : { $warning }.
summary-note = Remarque : { $note }.

## The playground's options and network

playground-quote-unclosed = un guillemet n'est pas refermé dans les options
playground-no-option = `{ $word }` n'est pas une option
playground-no-option-help = écrivez par exemple `--requests 2 --channels unordered`
playground-takes-no-value = --{ $option } ne prend pas de valeur
playground-needs-value = --{ $option } demande une valeur
playground-unknown-language = langue inconnue : `{ $name }`
playground-network-twice = le réseau est donné deux fois : retirez --on
playground-file-damaged = le fichier du réseau est abîmé
playground-schedule-lacks-network = l'ordonnancement n'indique pas de réseau
