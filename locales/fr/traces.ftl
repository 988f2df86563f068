### Schedules and traces.

## What caused a step

step-start = démarrage
step-round = ronde
step-recover = reprise
step-crash = panne
step-restart = redémarrage
step-named-timer = minuterie { $name }
step-addressed = { $input } vers { $receiver }
step-suspects = soupçonne { $other }
step-trusts = ne soupçonne plus { $other }
step-loses = perd { $message } venant de { $sender }
step-duplicates = duplique { $message } venant de { $sender }
step-lies = ment
step-lies-to = ment à { $receiver } en envoyant { $message }

## What a listing adds to its variables, and the title of a run

variable-suspended-at = suspendu en
variable-senders-of = émetteurs de { $message }
run-title = { $algorithm } sur { $network }

## Traces

record-too-large = { $kind ->
    [trace] la trace
   *[schedule] l'ordonnancement
} dépasserait { NUMBER($most) } Mio, la plus grande taille que Jeton ouvre
trace-cut-short = la trace compte { n-steps }, alors que son en-tête en annonce { NUMBER($promised) }
trace-cut-short-help = réécrivez-la avec --trace
trace-is-report = ceci est un rapport, et non une trace
trace-is-report-help = --trace en écrit une
trace-lacks-process = l'en-tête n'a pas de processus `{ $name }`
trace-id-repeated = deux messages ont l'identifiant { $id }
trace-message-not-in-flight = le message { $id } n'est pas en transit
trace-message-elsewhere = le message { $id } n'est pas en transit vers ce processus
trace-line-malformed = ceci n'est pas une ligne de trace : { $cause }

## Schedules

schedule-network-twice = le réseau est donné à la fois ici et lien par lien
schedule-bad-position = `{ $detail }` n'est pas une position de la forme `@2.35,48.85`
schedule-bad-network-line = écrivez `#! process NOM [ÉTIQUETTE]` ou `#! link A B [POIDS]`
schedule-not-utf8 = ce texte n'est pas en UTF-8
schedule-not-utf8-help = enregistrez le fichier en UTF-8
schedule-empty = il ne contient aucun pas
schedule-unknown-step = pas inconnu : `{ $name }`
schedule-no-step = `{ $word }` ne décrit aucun pas
schedule-no-step-help = écrivez un processus et ce qu'il fait, comme dans `1 start` ou `2 receive 1`
schedule-lacks-argument = il manque l'argument de `{ $verb }`
schedule-stray-word = `{ $word }` n'a pas sa place dans ce pas ; un commentaire commence par #

## The diagram in a terminal

diagram-repeats = à partir d'ici, les pas se répètent à l'infini
diagram-round = ronde { $number }
diagram-hidden = { n-steps } { NUMBER($n) ->
    [one] masqué
   *[other] masqués
}
diagram-liar = un menteur
diagram-lines = { NUMBER($n) ->
    [one] ligne
   *[other] lignes
} { $lines }
diagram-loss = perd { $message } de { $sender }
diagram-duplicate = duplique { $message } de { $sender }
step-joint = en même temps que le suivant
diagram-gets = reçoit { $message }
diagram-vector = vecteur
focus-unknown = { $kind ->
    [variable] variable inconnue
   *[message] message ou couche inconnus
} : `{ $name }`

## The state of each process after the last step

final-title = Après le dernier pas
final-crashed = est en panne
final-liar = est un menteur
final-inside = est en section critique
final-operating = a une opération en cours
final-waiting = attend d'entrer
final-message-from = { $label } de { $sender }
final-can-read = peut lire { $messages }
final-never-received = n'a pas reçu { $messages }
final-declines = refuse { $messages }
final-yet-to-receive = doit encore recevoir { $messages }
final-more = et { list-more }
final-status = pour le problème, { $variables }

## The operations of a run

operations-title = Opérations
operation-steps = pas { $first } à { $last }
operation-from-step = depuis le pas { $first }
operation-no-value = aucun
