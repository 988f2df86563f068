### Recorded histories.

## Events

history-text-before-event = quelque chose précède l'événement sur cette ligne
history-no-event = il n'y a aucun événement dans ce fichier
history-no-event-help = un historique est fait d'événements tels que `{"{"}:process 0, :type :invoke, :f :read, :value nil{"}"}`
history-text-after-end = il reste du texte après la fin de l'historique
history-unclosed = le fichier se termine avant le crochet qui ferme l'historique
history-invalid-json = cet événement n'est pas du JSON valide : { $cause }
history-edn-unclosed = un crochet, une accolade ou un guillemet n'est jamais refermé
history-edn-unmatched = `{ $mark }` ne ferme rien ici, ou bien une clé n'a pas de valeur
history-edn-repeated-key = un dictionnaire a deux fois la même clé
history-invalid-edn = ce n'est pas de l'EDN valide ({ $cause })
history-event-not-a-map = un événement est un dictionnaire, et non `{ $found }`
history-too-deep = l'imbrication d'une valeur dépasse la limite de { $limit }
history-malformed-line = cette ligne ne décrit pas un événement et un seul
history-malformed-line-help = un événement a un processus, un type, une opération et une valeur, comme dans `3 :invoke :read nil`

## Operations

history-incomplete-event = un événement doit avoir les clés `process`, `type` et `f`
history-unknown-type = type `{ $name }` inconnu
history-still-open = le processus { $process } invoque une opération alors que son opération { $operation } de la ligne { $line } est en cours
history-completes-another = ceci termine une autre opération que l'opération { $operation }, que le processus { $process } a invoquée à la ligne { $line }
history-nothing-open = le processus { $process } n'a aucune opération en cours que ceci puisse terminer
history-unknown-operation = opération `{ $name }` inconnue
history-other-arguments = `{ $operation }` prend une liste de { n-values }, et non { $found }
history-unclear-pair = ce couple peut être une valeur, ou une clé avec sa valeur
history-unclear-pair-help = invoquez l'opération avec `nil`, ou avec `[clé nil]`
history-reply-without-key = cette réponse n'est pas un couple de clé { $key }

## The command

judge-unknown-object = objet `{ $name }` inconnu
judge-timeline-format = un chronogramme s'écrit en .svg ou en .tex
judge-nothing-to-draw = { $file } n'est pas écrit : il n'y a pas de violation

## The report

history-returned = À la ligne { $line }, l'appel { $call } du processus { $process } a renvoyé { $result }
history-ended = À la ligne { $line }, l'appel { $call } du processus { $process } s'est terminé
history-no-reply-possible = { $fact }, ce qu'aucun ordre de ces opérations ne permet.
history-one-reply-possible = { $fact }, alors qu'il ne pouvait renvoyer que { $reply }.
history-few-replies-possible = { $fact }, alors qu'il ne pouvait renvoyer que { $others } ou { $last }.
history-many-replies-possible = { $fact }, alors qu'il ne pouvait renvoyer qu'une valeur parmi { $replies }.
history-lines = lignes { $first } à { $last }
history-line-unanswered = ligne { $line }, sans réponse
history-earlier-calls = Des appels antérieurs restés sans réponse ont pu prendre effet eux aussi : { $calls }.
history-further-operations = Avant celles-ci { NUMBER($n) ->
    [one] vient { NUMBER($n) } autre opération
   *[other] viennent { NUMBER($n) } autres opérations
}, que --json donne.
history-keys = sur { NUMBER($n) } { NUMBER($n) ->
    [one] clé
   *[other] clés
}
history-unanswered = dont { NUMBER($n) } sans réponse
history-title = { $file } vu comme { $object } : { $facts }
history-verdict-empty = Verdict : { $verdict }, mais seulement parce qu'aucune opération n'a pu avoir lieu.
history-verdict-holds = Verdict : { $verdict }. Cet historique est linéarisable. Cela ne dit rien des autres.
history-verdict = Verdict : { $verdict }
history-excerpt-title = Un extrait qui n'est déjà pas linéarisable
