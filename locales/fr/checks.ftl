### What a check covers and finds.

## Counts

n-random-schedules = { NUMBER($n) } { NUMBER($n) ->
    [one] ordonnancement aléatoire
   *[other] ordonnancements aléatoires
}
n-false-suspicions = { NUMBER($n) } { NUMBER($n) ->
    [one] soupçon erroné
   *[other] soupçons erronés
}

## The conditions of a case, which are listed with commas. `$by` is a `scope-each` or a `scope-by`

scope-each = par processus
scope-by = { NUMBER($n) ->
    [one] pour le
   *[other] pour chacun des
} processus { $names }
scope-unbounded-requests = un nombre illimité de demandes
scope-requests = { $requests } { $by }
scope-requests-in-turn = { $requests } { $by }, à tour de rôle
scope-backlog = aucune tant qu'un canal sortant du demandeur contient { n-messages }
scope-up-to = jusqu'à { $count }
scope-up-to-each = jusqu'à { $count } par processus
scope-up-to-by = jusqu'à { $count } { $by }
scope-up-to-each-by = jusqu'à { $count } { $by }
scope-with-writers = { $operations }, écritures réservées { NUMBER($n) ->
    [one] au
   *[other] aux
} processus { $names }
scope-liars = avec { named-processes } pour { NUMBER($n) ->
    [one] menteur
   *[other] menteurs
}
scope-initiators = avec { named-processes } pour { NUMBER($n) ->
    [one] initiateur
   *[other] initiateurs
}
scope-all-ids = toute attribution d'identifiants de 1 à n + 1
scope-ids = identifiants { $ids ->
    [ascending] croissants
    [descending] décroissants
    [random] aléatoires
   *[other] { $ids }
}
scope-proposing-ids = chacun proposant son identifiant
scope-proposals = propositions { $values }
scope-all-proposals = toute combinaison de propositions binaires
scope-votes = votes { $votes }
scope-all-votes = toute combinaison de votes
scope-perfect-detector = détecteur parfait
scope-any-suspicions = un nombre quelconque de soupçons erronés
scope-crashes-lose = pannes avec perte des messages en transit
scope-crashes-lose-nothing = pannes sans perte de messages
scope-patient-timers = minuteries patientes
scope-most-down = au plus { $most } processus en panne à la fois
scope-most-down-in-role = au plus { $most } processus du rôle `{ $role }` en panne

## What a "holds" rests on, and what it leaves out

scope-rests-on = ce verdict n'est établi qu'avec { $bounds }
scope-most-processes = au plus { n-processes }
gap-no-fault = aucune faute n'a été essayée, car aucune ligne `{ $tolerates }` n'en déclare
gap-fault = { $fault ->
    [losses] les pertes
    [duplicates] les doublons
    [restarts] les redémarrages
    [liars] les menteurs
   *[crashes] les pannes
}
gap-one-sender = l'algorithme déclare tolérer { $faults }, mais sur { n-processes } cela n'a été vérifié qu'avec un seul émetteur
gap-two-clients = l'algorithme déclare tolérer { $faults }, mais sur { n-processes } cela n'a été vérifié qu'avec deux clients
gap-safety = l'algorithme déclare tolérer { $faults }, mais sur { n-processes } cela n'a été vérifié que pour la sûreté
gap-never = l'algorithme déclare tolérer { $faults }, mais cela n'a jamais été vérifié sur { n-processes }

## The rungs of the ladder

rung-this-network = ce réseau
rung-connected = tout réseau connexe
rung-complete = le réseau complet
rung-ring = l'anneau
rung-trees = tout arbre
rung-path = le chemin
rung-covered = { $networks } de { n-processes }, { $conditions }
rung-requests-each = { n-requests } par processus
rung-same-options = les mêmes options
rung-other-initiators = tout autre initiateur
rung-weights = { $n } pondérations des liens
rung-any-initiators = tout ensemble d'initiateurs
rung-safety-under = sûreté seule, avec { $faults }
rung-one-sender = un seul émetteur, quel qu'il soit
rung-two-clients = deux clients quelconques
rung-with-backlog = { $conditions }, sans demande tant qu'un canal sortant contient { n-messages }
rung-sampled = { $schedules } sur { n-processes }
rung-sampled-sizes = { $schedules } sur { $least } à { $most } processus
rung-suggested = un cas à { n-processes }, suggéré par l'échec de la preuve

## Advice, and what explains a violation

advice-assume = Si l'algorithme n'est prévu que pour { $cases }, ajoutez `{ $line }`.
advice-assume-in-model = Si l'algorithme n'est prévu que pour { $cases }, ajoutez `{ $line }` au modèle, qui échoue lui aussi dans ce cas.
advice-fifo = des canaux FIFO
advice-all-initiate = des exécutions où tous les processus sont initiateurs
advice-complete = des réseaux complets
advice-rings = des anneaux
advice-trees = des arbres
explanation-trap = Quels que soient les tirages, l'ordonnanceur peut maintenir l'exécution dans un ensemble de { n-states }.
explanation-choice = Le cycle passe par `{ $choose }`, où c'est l'adversaire qui décide. Pour un tirage aléatoire, écrivez `{ $toss }`.
explanation-timers = Les minuteries patientes expirent une à une : ce ne sont pas des rondes. Pour des rondes, écrivez `{ $line }`.
goal-never-achieved = La propriété `{ $name }` n'est pas exigée, mais pas une seule exécution ne la réalise, dans aucun des cas examinés.
goal-never-reached = Aucune exécution n'atteint « { $name } », dans aucun des cas examinés.

## What explains a limit

growth-endless = Les états sont peut-être en nombre infini : dans une longue exécution, { $things } ne { NUMBER($n) ->
    [one] cesse
   *[other] cessent
} de croître.
growth-of-channel = le canal du processus { $from } vers { $to } (jusqu'à { n-messages })
growth-of-variable = la variable `{ $name }` (jusqu'à { $size })
growth-of-field = le contenu des messages `{ $kind }` (jusqu'à { $size })
growth-kept-exact = { $growth } La ligne { $line } ne se contente pas de l'ordre des valeurs de `{ $name }`, qui sont donc gardées exactes.
overrun-on-network = { $overrun } C'était sur { $network }.

## Notes and warnings

note-no-problem = aucun problème n'est nommé, donc on ne juge que { $judged }
note-numbers = pour le listing, un processus est son numéro : { $numbers }
note-number-of = { $name } vaut { $number }
note-turns = des demandeurs qui se succèdent à tour de rôle ne sont jamais en concurrence, donc `exclusion` ne montre pas grand-chose ; `{ $name }` a été essayée sur { $runs } exécutions aléatoires, et non jugée sur tous les ordonnancements
note-no-costs = aucune exécution ne se termine, il n'y a donc pas de coûts
note-time-out-of-reach = le calcul du temps ({ time-unit }) est hors de portée dans ce cas
note-chances-need-budgets = le calcul des probabilités exige des budgets de fautes
note-chances-out-of-reach = le calcul des probabilités est hors de portée dans ce cas
note-runs-cut = { n-runs } { NUMBER($n) ->
    [one] n'était pas terminée
   *[other] n'étaient pas terminées
} à la limite de --max-steps
note-only-two-processes = ce n'est vérifié que sur 2 processus, car 3 sont hors de portée
note-cases-given-up = certains cas plus grands ont été abandonnés. { $overrun }
note-unlike-model = son nombre de messages diffère de celui du modèle : { $own } contre { $due } sur { $covered } ; si votre cours présente une variante, donnez votre propre listing à --like
note-idle-traffic = l'algorithme envoie des messages indéfiniment, même quand personne ne demande à entrer
warning-never-runs = { $part ->
    [branch] la branche
   *[handler] le gestionnaire
} de la ligne { $line } ne s'exécute dans aucun des cas examinés

## What a check refuses

family-size-out-of-range = N doit être compris entre 1 et { $limit }
family-with-list = les réseaux diffèrent, donc une même liste d'identifiants ou de processus ne peut pas convenir à tous
family-with-list-help = nommez le processus 1, qui occupe tour à tour chaque place, ou `all` ; pour les identifiants, essayez --ids all
family-unsuited = aucun réseau de cette taille ne convient à { $algorithm }
property-name-of-problem = le problème a déjà une propriété nommée `{ $name }`
property-name-of-problem-help = donnez un autre nom à la vôtre
costs-of-random-runs = les coûts sont exacts sur l'ensemble des ordonnancements, que des exécutions aléatoires ne couvrent pas
costs-with-faults = les coûts portent sur les exécutions sans faute
costs-with-unbounded-requests = les coûts portent sur les exécutions complètes, et il n'y en a pas avec un nombre illimité de demandes
faults-by-chance-in-check = une vérification essaie les fautes en tout point, et non au hasard ou à un instant donné
faults-by-chance-in-check-help = donnez des budgets : --losses, --duplicates, --crashes
unlimited-hides-transit = sans limite sur les fautes, aucune propriété ne peut lire les messages en transit
unlimited-hides-transit-help = donnez plutôt des budgets : --losses, --duplicates, --crashes, --restarts
too-wide-to-check = une vérification de tous les ordonnancements se limite à { n-processes }
too-wide-to-check-help = essayez --random 100
replay-went-otherwise = une exécution trouvée par l'exploration s'est déroulée autrement quand elle a été rejouée
process-behaved-two-ways = le processus { $process } s'est comporté de deux façons à partir d'un même état

## The graph of configurations

configurations-title = { $name } sur { $network }, démon { $daemon ->
    [central] central
    [synchronous] synchrone
   *[distributed] distribué
}
configurations-with-messages = { $name } envoie des messages, donc ses états ne se réduisent pas à ses variables
configurations-with-messages-help = --states sert à un listing qui déclare `{ $line }`
configurations-no-such-variable = variable inconnue : `{ $name }`
configurations-too-many = il y a plus de { NUMBER($n) } configurations, ce qui est trop pour un dessin
configurations-too-many-help = prenez un réseau plus petit, ou des constantes plus petites
configurations-at-limit = l'exploration s'est arrêtée sur { $limit }
configurations-step-fails = un pas échoue dans l'une des configurations
configurations-step-fails-help = `jeton check` montre où
