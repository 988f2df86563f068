### Logs, typed diagrams and happened-before.

## Files

no-record-of-run = ce fichier n'est ni une trace, ni un journal, ni un diagramme saisi
no-record-of-run-help = `jeton run` écrit une trace avec --trace FICHIER
log-unknown-execution = exécution inconnue `{ $name }`
log-first-execution = ceci est la première des { NUMBER($n) } exécutions ; --execution permet d'en choisir une autre

## Typed diagrams

typed-forms = écrivez `1 interne`, `1 envoie m à 2` ou `2 reçoit m` ; `a: ` en tête de ligne nomme l'événement, et # ouvre un commentaire
typed-empty = le diagramme n'a aucun événement
typed-too-large = { $file }: le nombre d'événements multiplié par le nombre de processus dépasse la limite de { NUMBER($most) }
event-sends = envoie { $message } à { $receivers }
event-receives = reçoit { $message } de { $sender }
typed-no-event = `{ $line }` n'est pas un événement
typed-join-receivers = reliez les destinataires par `et`
typed-name-taken = la ligne { $line } nomme déjà un événement `{ $name }`
typed-nobody-sends = personne n'envoie `{ $message }` à { $process }
typed-does-not-send = { $sender } n'envoie pas `{ $message }` à { $process }
typed-several-send = plusieurs processus envoient `{ $message }` à { $process }
typed-several-send-help = ajoutez `de` et l'émetteur
typed-received-too-often = { $process } reçoit `{ $message }` plus de fois que ce message n'est envoyé
typed-cycle = les lignes { $lines } forment un cycle : chacune doit précéder la suivante
typed-cycle-help = un message ne peut pas être reçu avant d'être envoyé

## Logs and their expressions

log-bad-expression = `{ $quoted }` n'est pas une expression régulière : { $cause }
log-bad-expression-help = la syntaxe est celle de JavaScript
log-slow-expression = à partir d'ici, l'expression n'a rien reconnu en { $seconds } s
log-slow-expression-help = commencez-la par ^, et évitez de répéter une répétition, comme dans (a+)+
log-missing-group = l'expression n'a pas de groupe (?<{ $name }>…)
log-missing-group-help = voici un exemple : { $example }
log-skipped-lines = { NUMBER($n) ->
    [one] la ligne { $lines } ne correspond à aucun événement, et elle est ignorée : `{ $first }`
   *[other] les lignes { $lines } ne correspondent à aucun événement, et elles sont ignorées ; la première est `{ $first }`
}
log-no-match = l'expression ne reconnaît aucun événement
log-no-match-help = elle s'applique au texte entier, où \n est une fin de ligne
log-no-event = aucun événement n'a été trouvé, ni au format d'une trace, ni à celui d'un diagramme saisi ou d'un journal standard
log-no-event-help = pour un journal, donnez --regex avec les groupes host, clock et event

## The vector clocks of a log

log-bad-clock = `{ $clock }` n'est pas une horloge vectorielle
log-bad-clock-help = une horloge est un objet JSON d'entiers naturels, comme { $example }
log-clock-unknown-host = l'horloge compte des événements de l'hôte `{ $host }`, qui n'en a aucun
log-clock-lacks-own-host = l'horloge ne compte aucun événement de son propre hôte, `{ $host }`
log-too-many-hosts = { $file }: le journal dépasse la limite de { NUMBER($most) } hôtes
log-event-missing = ceci est l'événement { $rank } de l'hôte { $host }, qui n'a pas d'événement { $missing }
log-event-repeated = ceci est l'événement { $rank } de l'hôte { $host }, tout comme la ligne { $line }
log-event-repeated-help = si le journal contient plusieurs exécutions, donnez leur séparateur avec --delimiter
log-clock-too-high = l'horloge compte { $events } de l'hôte { $host }, qui en a { $has }
log-clocks-follow-each-other = d'après leurs horloges, cet événement et celui de la ligne { $line } se précèdent l'un l'autre
log-clock-too-low = l'horloge vaut { $own } pour { $host }, alors qu'elle suit celle de la ligne { $line }, qui vaut déjà { $count }

## Events and cuts, as a question names them

event-unknown = événement inconnu `{ $name }`
event-unknown-help = PROCESSUS:N désigne le N-ième événement d'un processus
event-unknown-process = processus inconnu `{ $name }`
event-out-of-range = il n'y a pas d'événement `{ $name }` : le processus a { $events }, et la numérotation commence à 1
cut-wrong-length = la coupe donne { NUMBER($n) } { NUMBER($n) ->
    [one] nombre
   *[other] nombres
} pour { $processes }
cut-two-events = la coupe nomme deux événements du processus { $process }
cut-two-events-help = ne donnez que le dernier événement de chaque processus

## The report of `jeton causality`

causality-several-executions = le journal contient { NUMBER($n) } exécutions
causality-several-executions-help = précisez avec --execution celle sur laquelle porte la question
causality-summary = { $title } : { $processes }, { $events } ; { NUMBER($ordered) } { NUMBER($ordered) ->
    [one] paire ordonnée
   *[other] paires ordonnées
}, { NUMBER($concurrent) } { NUMBER($concurrent) ->
    [one] concurrente
   *[other] concurrentes
}
causality-how-to-list = --stamps et --order énumèrent les événements.
stamps-event = Événement
stamps-process = Processus
stamps-vector = Vecteur ({ $processes })
stamps-does = Action
causality-total-order = Ordre total de Lamport
causality-history = Histoire de l'événement { $event }
causality-past = passé
causality-future = futur
causality-concurrent = concurrents
compare-takes-two = --compare attend deux événements
compare-takes-two-help = écrivez --compare a b
compare-before = { $a } précède causalement { $b }.
compare-same = { $a } est un seul événement, nommé deux fois.
compare-concurrent = { $a } et { $b } sont concurrents.
cut-verdict = La coupe { $cut } est { $verdict }.
cut-consistent = cohérente
cut-inconsistent = incohérente
cut-unnamed-message = le message
cut-in-transit = { $message }, envoyé en { $sent } au processus { $to }, est en transit
cut-orphan = { $message }, envoyé en { $sent } au processus { $to }, est reçu dans la coupe mais envoyé hors de la coupe

## FIFO order and causal order

delivery-fifo = { $holds ->
    [true] L'exécution est FIFO.
   *[false] L'exécution n'est pas FIFO.
}
delivery-causal = { $holds ->
    [true] L'exécution respecte l'ordre causal.
   *[false] L'exécution ne respecte pas l'ordre causal.
}
delivery-sent-before = l'envoi du message { $first }, en { $first_at }, précède causalement celui du message { $second }, en { $second_at }
delivery-sent-together = { $first } est envoyé avant { $second }, tous deux en { $at }
delivery-received-after = mais le processus { $process } reçoit { $second } en { $second_at }, et { $first } seulement en { $first_at }
delivery-still-in-transit = mais le processus { $process } reçoit { $second } en { $second_at }, et { $first } est encore en transit
delivery-unknown = On ne peut pas savoir si l'exécution est FIFO, ni si elle respecte l'ordre causal.
delivery-unknown-reason = un journal ne donne que des horloges, où un message qui a été doublé ne laisse aucune marque
