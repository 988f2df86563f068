### The reports of runs and checks.

## What all reports share

report-note = remarque :
report-warning = avertissement :
report-clauses = { $first } ; { $second }
report-algorithm-on = { $algorithm } sur { $network }
report-subject = { $title } : { $processes }, { $links }, { $medium }
report-subject-family = { $title } : { n-networks }, { $medium }
report-stopper = { $what ->
    [search] L'exploration
   *[run] L'exécution
}
report-stopped = { report-stopper } s'est arrêtée sur { $limit }.
report-stopped-with-remedy = { report-stopper } s'est arrêtée sur { $limit } ; { $flag } permet d'aller plus loin.
report-repeat = Pour reproduire cette exécution : { $command }
property-word-not-judged = non jugée

## Verdicts. `$verdict` is a word such as "holds"

verdict-title = Verdict :
verdict-on-every-schedule = { $verdict } pour tous les ordonnancements ({ $states })
verdict-on-this-case = { $verdict } pour tous les ordonnancements de ce cas ({ $states })
verdict-on-several-cases = { $verdict } pour tous les ordonnancements de { n-cases } ({ $states })
verdict-after-random-runs = { $verdict }. Aucune violation en { $schedules }, ce qui ne prouve rien pour les autres.
verdict-after-random-runs-of-cases = { $verdict }. Aucune violation en { $schedules } pour chacun des { n-cases }, ce qui ne prouve rien pour les autres.
verdict-after-states = { $verdict }, après { $states }. { $stopped }
verdict-after-states-of-cases = { $verdict }, après { $states } répartis sur { n-cases }. { $stopped }
verdict-so-far = { $verdict } jusqu'ici. L'ordonnancement s'arrête avant la fin, donc seule la sûreté est jugée.
verdict-in-run = { $verdict } dans cette exécution
verdict-in-served-run = { verdict-in-run }, qui s'arrête dès que toutes les demandes sont satisfaites
verdict-in-settled-run = { verdict-in-run }, qui s'arrête une fois l'état resté légitime un certain temps
verdict-in-cycling-run = { verdict-in-run }, dont les derniers pas se répètent indéfiniment
verdict-reservation = mais { $remark }

## Counterexamples

report-counterexample = Contre-exemple :
report-steps-on = { $steps } sur { $network }
report-case-with-ids = { $case }, avec les identifiants { $ids }
report-run-too-large = trop grand pour être dessiné ; --save en écrit les pas

## The ladder. `$is_first` says that it has kept to the network of the first case

ladder-title = Cas supplémentaires :
ladder-by-size = { $networks }, selon le nombre n de processus
ladder-holds = { $is_first ->
    [true] vérifié
   *[false] vérifié pour n = { $sizes }
}
ladder-fails = { $is_first ->
    [true] violé
   *[false] violé pour n = { $sizes }
}
ladder-out-of-reach = { $is_first ->
    [true] hors de portée
   *[false] hors de portée pour n = { $sizes }
}
ladder-only-sampled = Seulement par échantillonnage : { $cases }.
ladder-no-other-claim = Rien n'est affirmé d'aucun autre cas.
ladder-no-claim-but-proof = Hormis ce qui est prouvé, rien n'est affirmé d'aucun autre cas.

## Proofs

report-proved = { NUMBER($n) ->
    [one] La propriété { $names } est prouvée
   *[other] Les propriétés { $names } sont prouvées
} { $scope }.
report-unproved = On ne sait pas si { $names } { NUMBER($n) ->
    [one] est vraie
   *[other] sont vraies
} pour tout n : { $reason }.
report-proof = Preuve :
report-no-proof = Jeton n'en a aucune qui vaille pour tout n ; il n'y a donc rien à expliquer.
report-proof-facts = { $reasons }. Dans chaque vue, pour deux processus quelconques p et j :

## Costs and chances

report-cost = Coût
report-cost-of-complete-runs = Coût sur toutes les exécutions complètes
report-cost-from-any-state = Coût sur toutes les exécutions, depuis tout état initial
report-expected-cost = Espérance du coût, du meilleur au pire choix d'ordonnanceur et d'état initial
report-chances = Probabilités dans le premier cas, du pire ordonnanceur au meilleur
report-messages = messages
report-bits = bits
report-bits-meaning = types et nombres transportés
report-time = temps
report-time-meaning = simulé
report-outcomes = résultats
report-outcomes-in-one-case = { $kind }, au plus, dans un même cas
report-textbook = cours :
report-unlike-textbook = diffère du cours :
report-textbook-of-whole-run = cours, pour une exécution entière : { $formula }
report-formula-with-letters = { $formula } avec { $letters }
report-formula-here = { $formula }, soit ici { $here }
range-between = de { $least } à { $most }
range-from = { $least } ou plus
range-without-bound = { $least } ou plus, sans borne

## Units of time. Each meaning follows a number of its unit

time-unit = { $unit ->
    [depth] profondeur
    [rounds] rondes
   *[steps] pas
}
time-of-changes = qui changent une variable, jusqu'à ce que l'état soit définitivement légitime
time-until-legitimate = jusqu'à ce que l'état soit définitivement légitime
time-of-rounds = jusqu'à la dernière où un message est reçu
time-of-daemon = du démon, jusqu'à ce que plus rien ne soit activable
time-of-chain = la plus longue chaîne de messages

## What a run achieved

report-faults = Fautes :
report-faults-excuse = { $faults } ; rien n'est exigé { NUMBER($n) ->
    [one] du
   *[other] des
} processus { $names }
outcome-none = { $is_stuck ->
    [true] aucun
   *[false] aucun pour l'instant
}
outcome-informed = Informés :
outcome-informed-count = { NUMBER($informed) } processus sur { NUMBER($n) }
outcome-total = Total :
outcome-leader = Élu :
outcome-leader-with-id = le processus { $process }, d'identifiant { $id }
outcome-snapshot = Instantané :
outcome-recorded-count = { NUMBER($recorded) } { NUMBER($recorded) ->
    [one] état enregistré
   *[other] états enregistrés
} sur { NUMBER($n) }
outcome-before-cut = livrés avant la coupe
outcome-in-channels = dans les canaux
outcome-termination = Terminaison :
outcome-detection = { $detected ->
    [true] annoncée
   *[false] non annoncée
}, après { n-transfers }
outcome-decided = Décisions :
outcome-nothing = rien
outcome-commit = validation
outcome-abort = abandon
outcome-delivered = Livraisons :
outcome-last-read = Dernière lecture :
outcome-no-read = aucune lecture ne s'est terminée
outcome-no-value = aucune valeur
outcome-privileged = Privilège :
outcome-nobody = personne
outcome-entries = Entrées en section critique :
outcome-no-entries = { $is_stuck ->
    [true] aucune
   *[false] aucune pour l'instant
}
outcome-entries-in-all = … ({ NUMBER($n) } en tout)
outcome-everywhere = { $result ->
    [rien] aucune
   *[other] { $result } partout
}
outcome-at = { $result } chez { named-processes }
outcome-tree = Arbre :
outcome-branches = { n-links }, de poids total { $weight }
outcome-branches-in-json = --json donne toutes les branches
outcome-tree-too-large = trop grand pour être dessiné ; --json donne le père de chacun
outcome-tree-under = { n-processes }, de racine { $root }
outcome-tree-of-height = { outcome-tree-under } et de hauteur { NUMBER($height) }
outcome-distance = à distance { $distance }
outcome-outside-tree = hors de l'arbre : { $names }

## Notes on a run

note-never-accepted = { n-messages } jamais { NUMBER($n) ->
    [one] accepté
   *[other] acceptés
}
note-budget-unspent = seule une vérification dépense un budget de fautes ; pour une exécution, utilisez --lose, --duplicate et --crash

## The table of faults

fault-table-title = Tous les ordonnancements sur { $network }, avec une entrée par processus
fault-table-with-option = avec --{ $option } { $value }
fault-table-on = sur { $network }
fault-table-key-names = Un nom désigne une propriété que viole au moins un ordonnancement ; `jeton check` montre comment.
fault-table-key-marks = ? marque une vérification arrêtée par une limite, et - une faute impossible avec des registres ou un état partagé.

## What an algorithm or a run refuses

no-such-algorithm = algorithme inconnu : `{ $name }`
no-such-parameter-to-set = paramètre inconnu : `{ $name }`
algorithm-without-parameters = { $algorithm } n'a pas de paramètres
budget-in-run = seule une vérification dépense le budget de `{ $option }`
budget-in-run-help = appelez `check`, ou donnez ses fautes à l'exécution avec `lose`, `duplicate` et `crash`
long-schedule-help = arrêtez plus tôt avec --max-steps
long-trace-help = enregistrez plutôt l'ordonnancement, ou arrêtez plus tôt avec --max-steps
too-wide-to-trace = une trace contient une horloge vectorielle à chaque pas, et se limite donc à { n-processes }
too-wide-to-trace-help = enregistrez plutôt l'ordonnancement
run-not-writable = impossible de transcrire l'exécution. { $overrun }
run-not-repeatable = { $algorithm } s'est exécuté différemment la seconde fois
real-run-of-shared-state = l'état partagé ne peut pas s'exécuter sur de vraies machines : aucun processus n'y peut lire les variables d'un autre
real-run-of-shared-state-help = simulez-le, ou envoyez les variables, comme le fait `dijkstra-ring` avec des registres
real-run-of-program = un programme donné par --exec ne peut être que simulé ou vérifié
real-run-with-liars = une exécution réelle ne peut pas avoir de menteurs, puisque chaque membre exécute l'algorithme
real-run-with-liars-help = retirez --liars et --lying
real-run-with-faults = on ne peut injecter des fautes que dans une exécution simulée
real-run-with-faults-help = retirez --lose, --duplicate et --crash

## The properties of an algorithm in Rust

predicate-failed = La propriété « { $name } » { $failure }.
predicate-invariant-false = L'invariant « { $name } » est faux.
predicate-finally-false = Plus rien ne peut se produire, et la propriété « { $name } » est fausse.
predicate-eventually-false = La propriété « { $name } » ne devient jamais définitivement vraie.
predicate-response-false = La propriété « { $name } » est fausse : son déclencheur devient vrai, sans que sa réponse suive jamais.
