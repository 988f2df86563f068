### The properties of problems, and how they are broken. The French has the French keywords of listings.

## Verdicts

verdict-word-holds = vérifié
verdict-word-violated = violé
verdict-word-incomplete = incomplet
verdict-word-waived = non exigé
property-word-holds = vérifiée
property-word-violated = violée
property-word-unknown = inconnue
property-word-waived = non exigée
nothing-decided = rien n'a été décidé
nothing-delivered = rien n'a été livré
nothing-read = rien n'a été lu

## What all problems share

demands-no-error = aucun gestionnaire n'échoue
demands-termination = l'exécution se termine
demands-always = vraie entre deux pas quelconques
demands-finally = vraie à la fin
demands-eventually = vraie à partir d'un certain pas
demands-response = chaque déclenchement a sa réponse
demands-reachable = vraie dans un état d'une exécution au moins
demands-assertion = une assertion, qui relève de `no-error`
noun-any-problem = ce problème
outcomes-distinct = distincts
caveat-unheard = rien n'est exigé si chaque initiateur tombe en panne avant qu'un survivant ait eu de ses nouvelles
when-ended = Plus rien ne peut se produire
when-cycling = Un cycle équitable peut se répéter indéfiniment
demands-done = l'initiateur annonce `terminé`
named-processes = { NUMBER($n) ->
    [one] le
   *[other] les
} processus { $names }
goal-achieved = C'est réalisé.
foreign-announcement = Le processus { $process } a annoncé `{ $word }`, qui n'existe pas dans le problème `{ $problem }`.
goal-reached = C'est atteint.

## Why a process cannot get an input. A sentence that begins with `cannot` follows the process's name.

input-verb = { $input ->
    [release] sortir
    [transfer] faire de transfert
    [idle] se mettre au repos
    [broadcast] diffuser
    [read] lire
    [write] écrire
   *[request] faire de demande
}
input-refused = ne peut pas { input-verb } : { $cause }
input-refused-now = ne peut pas { input-verb } maintenant
input-absent = { $input ->
    [transfer] `{ $problem }` n'a pas de transferts
    [idle] cela n'existe que dans la détection de terminaison
    [broadcast] `{ $problem }` n'a pas de diffusions parmi ses entrées
    [read] on ne lit qu'un registre
    [write] on n'écrit que dans un registre
   *[request] `{ $problem }` n'a pas de demandes
}
input-not-of-role = son rôle n'a pas de gestionnaire pour cela
input-out-of-turn = c'est le tour du processus { $other }
input-not-among = il ne figure pas dans --{ $option }
inputs-spent = il a déjà fait { $made }, et --{ $option } n'en permet pas plus
input-not-inside = il n'est pas en section critique
input-while-inside = il est en section critique
input-while-waiting = il attend encore
input-while-pending = { $pending ->
    [write] son écriture
   *[read] sa lecture
} n'est pas terminée
input-to-stranger = { $other } n'est pas son voisin
input-while-idle = il est au repos
idle-already = est déjà au repos

## Broadcast

demands-informed = chaque processus est informé
demands-done-last = `terminé` ne vient qu'à l'initiateur, une fois tous informés
caveat-broadcast = `terminé` peut ne pas venir si l'initiateur tombe en panne
done-elsewhere = Le processus { $process } a annoncé `terminé`, mais n'est pas l'initiateur.
done-before-informed = `terminé` est venu trop tôt : { $who } { NUMBER($n) ->
    [one] n'est pas encore informé
   *[other] ne sont pas encore informés
}.
never-informed = { when-ended }, et { $who } { NUMBER($n) ->
    [one] n'est pas informé
   *[other] ne sont pas informés
}.
broadcast-never-done = Interblocage : plus rien ne peut se produire, et `terminé` n'est jamais venu.

## Gather

demands-right-total = un total ne vient qu'à l'initiateur, et c'est la somme des identifiants
demands-gathered = le total est annoncé
caveat-gather = aucun total n'est exigé si l'initiateur tombe en panne
total-elsewhere = Le processus { $process } a annoncé le total { $total }, mais n'est pas l'initiateur.
total-wrong = Le processus { $process } a annoncé le total { $total }, mais la somme des identifiants est { $sum }.
total-wrong-for-survivors = Le processus { $process } a annoncé le total { $total }, mais la somme des identifiants est { $sum }, et celle des survivants { $least }.
total-never-came = Interblocage : plus rien ne peut se produire, et aucun total n'est venu.
total-not-owed = l'initiateur est en panne, donc aucun total n'est exigé
total-lacks-crashed = il manque au total des identifiants de processus tombés en panne

## Trees. A flaw is a clause, which ends one of several sentences.

demands-spanning = les pères forment un arbre enraciné en l'initiateur
demands-depth-first = chaque lien relie un processus à l'un de ses ancêtres
demands-breadth-first = chaque chemin depuis la racine a le moins de liens possible
demands-shortest-paths = chaque chemin depuis la racine est de poids minimal
demands-children = les fils annoncés concordent avec les pères
outcomes-trees = arbres distincts
caveat-tree = l'arbre peut passer par un processus en panne
tree-not-mended = { $who } { NUMBER($n) ->
    [one] est
   *[other] sont
} en panne, et l'arbre n'est pas réparé
flaw-root-has-parent = l'initiateur, { $root }, a pris { $parent } pour père
flaw-orphans = { $who } { NUMBER($n) ->
    [one] n'a
   *[other] n'ont
} pas de père
flaw-cycle = { $who } { NUMBER($n) ->
    [one] est son propre père
   *[other] sont ancêtres les uns des autres
}
flaw-distant-parent = le père du processus { $child }, { $parent }, n'est pas son voisin
flaw-cut-off = { $who } { NUMBER($n) ->
    [one] descend
   *[other] descendent
} d'un processus en panne qui n'a jamais rejoint l'arbre
flaw-cross-link = le lien entre { $a } et { $b } relie deux branches distinctes
flaw-short-cut = le processus { $process } est à distance { $has } dans l'arbre, contre { $could } en passant par { $neighbour }
flaw-children = le processus { $process } a annoncé comme fils : { $announced }, alors que ses fils sont : { $children }
flaw-root-never-done = `terminé` n'est jamais venu à l'initiateur, qui ignore que c'est fini
flaw-never-done = `terminé` n'est jamais venu
tree-done-early = `terminé` est venu, mais { $flaw }.
tree-stuck = Interblocage : plus rien ne peut se produire, et { $flaw }.
tree-ends-flawed = { when-ended }, et { $flaw }.
parent-is-no-process = Le processus { $process } a pris pour père { $parent }, qui n'est pas un processus.
demands-minimum = les branches forment l'arbre de poids minimal
branch-to-stranger = Le processus { $process } a annoncé une branche vers { $end }, qui n'est pas son voisin.
flaw-spare-branch = le lien entre { $a } et { $b } est une branche, mais n'est pas dans l'arbre minimal
flaw-missing-branch = le lien entre { $a } et { $b } est dans l'arbre minimal, mais n'est pas une branche
flaw-no-path = aucun chemin de branches ne relie { $a } et { $b }

## Stabilisation. `$when` names a state of a cycle, such as "2 steps into the cycle".

demands-legitimate-tree = les pères finissent par former un arbre en largeur, et cela dure
tree-never-stabilises = L'arbre ne se stabilise jamais : { $when }, { $flaw }.
demands-legitimate-ring = il finit par rester un seul privilège, qui demeure unique
demands-circulation = chaque processus a le privilège infiniment souvent
several-privileges = L'anneau ne se stabilise jamais : { $when }, { $who } ont un privilège.
no-privilege = L'anneau ne se stabilise jamais : { $when }, personne n'a de privilège.
privilege-stuck = Interblocage : plus rien ne peut se produire, donc aucun privilège ne circule.
never-privileged = Le processus { $process } n'a jamais le privilège tant que le cycle se répète.

## Mutual exclusion

noun-mutual-exclusion = l'exclusion mutuelle
demands-exclusion = jamais deux en section critique
demands-asked = nul n'entre sans l'avoir demandé
demands-served = chaque demande est satisfaite
demands-causal-exclusion = deux sections critiques ne sont jamais causalement indépendantes
outcomes-entries = ordres d'entrée distincts
entered-unasked = Le processus { $process } est entré en section critique sans l'avoir demandé.
entered-twice = Le processus { $process } est entré deux fois pour une seule demande.
several-inside = Les processus { $inside } sont en section critique en même temps.
request-deadlocked = Interblocage : { $who } { NUMBER($n) ->
    [one] attend
   *[other] attendent
} d'entrer, et plus rien ne peut se produire sans une autre demande.
request-starves = Famine : le processus { $process } attend indéfiniment tandis que le cycle se répète.
entries-independent = Le processus { $process } est entré sans chaîne de messages depuis la sortie du processus { $previous } : avec d'autres délais, les deux sont en section critique en même temps.

## Election

demands-one-leader = toutes les annonces nomment le même identifiant
demands-real-leader = l'identifiant annoncé est celui d'un processus
demands-known-leader = chaque processus annonce l'élu
outcomes-leaders = élus distincts
caveat-election = l'élu sur lequel s'accordent les survivants peut être en panne
two-leaders = Deux élus : le processus { $a } a annoncé l'identifiant { $first }, et le processus { $b } l'identifiant { $second }.
leader-changed = Deux élus : le processus { $process } a annoncé l'identifiant { $first }, puis l'identifiant { $id }.
leader-is-nobody = Le processus { $process } a annoncé l'identifiant { $id }, que personne ne porte.
leader-never-announced = { when-ended }, et { $who } { NUMBER($n) ->
    [one] n'a
   *[other] n'ont
} annoncé aucun élu.
leader-has-crashed = l'élu, { $leader }, est en panne : une élection exige l'accord, et non un élu en vie
demands-final-leader = à la fin, tous les processus corrects nomment le même élu
demands-live-leader = cet élu est correct
names-leader = le processus { $process } nomme l'identifiant { $id }
names-no-leader = le processus { $process } ne nomme aucun élu
leader-missing = { $when }, et { $view }.
leaders-differ = { $when }, et { $first }, tandis que { $second }.
final-leader-is-nobody = { $when }, et tous nomment l'identifiant { $id }, que personne ne porte.
final-leader-is-down = { $when }, et l'élu est le processus { $leader }, qui est en panne.

## Transfers and termination detection. `$transfer` is a `transfer-as-subject`, which ends with a comma.

transfer-as-subject = le transfert { $value }, du processus { $from } au processus { $to },
demands-faithful = un transfert n'est livré qu'à son destinataire, et une seule fois
demands-delivered = chaque transfert est livré
transfer-delivered-twice = Le processus { $process } a livré deux fois le transfert { $value }.
transfer-invented = Le processus { $process } a livré { $value }, que personne ne lui a transféré.
transfer-never-delivered = Plus rien ne peut se produire, et { $transfer } n'a jamais été livré.
noun-termination-detection = la détection de terminaison
demands-not-early = pas de `terminé` tant qu'un processus est actif ou un transfert en transit
demands-detected = `terminé` vient une fois le calcul fini
caveat-detection = `terminé` peut ne pas venir si l'initiateur tombe en panne, et aucun transfert n'est dû à un processus tombé en panne
done-while-active = `terminé` est venu trop tôt : { $who } { NUMBER($n) ->
    [one] est actif
   *[other] sont actifs
}.
done-while-in-flight = `terminé` est venu trop tôt : { $transfer } est en transit.
end-never-detected = Le calcul est fini, plus rien ne peut se produire, et `terminé` n'est jamais venu.

## Snapshots

noun-snapshots = les instantanés
demands-consistent = aucun transfert n'est livré avant la coupe et émis après
demands-channels = les canaux enregistrés contiennent exactement les transferts qui traversent la coupe
demands-completes = chaque processus enregistre son état
demands-part-done = chaque processus annonce `terminé`, une fois sa part enregistrée
outcomes-snapshots = instantanés distincts
caveat-snapshot = aucun instantané n'est exigé si chaque initiateur tombe en panne avant qu'un survivant ait enregistré son état
snapshot-cut-inconsistent = L'instantané est faux : { $transfer } est livré avant la coupe, mais émis après.
snapshot-recorded-though-later = L'instantané est faux : { $transfer } est enregistré dans son canal, mais émis après la coupe.
snapshot-recorded-though-delivered = L'instantané est faux : { $transfer } est enregistré dans son canal, mais livré avant la coupe.
snapshot-done-without-recording = L'instantané est faux : { $transfer } traverse la coupe, mais son destinataire a annoncé `terminé` sans l'enregistrer.
snapshot-crossing-not-recorded = L'instantané est faux : { $transfer } traverse la coupe, mais n'est pas enregistré dans son canal.
snapshot-invents-transfer = Le processus { $process } a enregistré dans un canal la valeur { $value }, que personne ne lui a transférée.
snapshot-state-twice = Le processus { $process } a enregistré deux fois son état.
snapshot-transfer-twice = Le processus { $process } a enregistré deux fois le transfert { $value }.
snapshot-done-first = Le processus { $process } a annoncé `terminé` avant `enregistré`.
snapshot-unfinished = { when-ended }, et { $who } { NUMBER($n) ->
    [one] n'a
   *[other] n'ont
} pas annoncé `{ $word }`.

## Consensus and atomic commit

demands-agreement = deux processus corrects ne décident jamais différemment
demands-uniform-agreement = deux processus ne décident jamais différemment, même si l'un tombe en panne
demands-validity = ce qui est décidé a été proposé
demands-validity-with-liars = si tous, hormis les menteurs, proposent la même valeur, aucune autre n'est décidée
demands-integrity = aucun processus ne change d'avis, même s'il peut répéter sa décision
demands-decided = chaque processus correct décide
outcomes-decisions = décisions distinctes
caveat-consensus = un processus qui tombe en panne peut avoir décidé autrement : `uniform-consensus` l'interdit
never-decided = { $when }, et { $who } { NUMBER($n) ->
    [one] n'a
   *[other] n'ont
} pas décidé.
decided-against-all = Le processus { $process } a décidé { $value }, alors que tous, hormis les menteurs, ont proposé { $proposed }.
decided-unproposed = Le processus { $process } a décidé { $value }, que personne n'a proposé.
decided-twice = Le processus { $process } a décidé { $first }, puis { $value }.
decisions-differ = Le processus { $a } a décidé { $first }, et le processus { $b } a décidé { $second }.
demands-commit-agreement = nul ne valide si un autre abandonne, même si l'un tombe en panne
demands-commit-validity = on ne valide que si tous ont voté oui
demands-abort-validity = on n'abandonne qu'après un non, une faute ou un soupçon
committed-despite-no = Le processus { $process } a validé, alors que le processus { $objector } a voté non.
committed-and-aborted = Le processus { $process } a à la fois validé et abandonné.
commits-differ = Le processus { $committed } a validé, et le processus { $aborted } a abandonné.
aborted-without-cause = Le processus { $aborted } a abandonné, alors que tous ont voté oui, sans aucune faute ni aucun soupçon.

## Reliable broadcast

noun-reliable-broadcast = la diffusion fiable et ses variantes
demands-delivery-integrity = on ne livre que ce qui a été diffusé, et une seule fois
demands-delivery-integrity-in-each-life = on ne livre que ce qui a été diffusé, et une seule fois entre deux redémarrages
demands-delivery-validity = un émetteur correct livre ce qu'il diffuse
demands-delivery-agreement = ce qu'un processus correct livre, tous les corrects le livrent
demands-delivery-uniform-agreement = ce qu'un processus quelconque livre, tous les corrects le livrent
demands-fifo-order = les messages d'un émetteur sont livrés dans l'ordre d'envoi
demands-causal-order = chaque message vient après tout ce que son émetteur avait envoyé ou livré
demands-total-order = les processus corrects livrent dans le même ordre
demands-uniform-total-order = tous les processus livrent dans le même ordre, même ceux qui tombent en panne
outcomes-deliveries = livraisons distinctes
caveat-reliable-broadcast = un processus qui tombe en panne peut avoir livré ce qu'aucun autre ne livre : `uniform-broadcast` l'interdit
value-with-sender = { $value } (diffusé par { $sender })
delivered-unsent = Le processus { $process } a livré { $value }, que personne n'a diffusé.
delivered-twice = Le processus { $process } a livré deux fois { $value }.
delivered-before-cause = Le processus { $process } a livré { $value } avant { $cause }, que l'émetteur du premier avait livré avant de diffuser.
delivered-before-earlier = Le processus { $process } a livré { $value } avant { $earlier }, que le même émetteur a diffusé d'abord.
replayed-out-of-order = Deux ordres : le processus { $process } a livré { $value } là où, avant sa panne, il avait livré { $before }.
orders-differ = Deux ordres : le processus { $b } a livré { $of_b }, et le processus { $a } a livré { $of_a }.
own-never-delivered = { $when }, et le processus { $process } n'a pas livré { $value }, qu'il a lui-même diffusé.
delivered-by-some = { $when }, et le processus { $process } n'a pas livré { $value }, alors que le processus { $holder } l'a fait.

## Registers and objects

noun-register = un registre
demands-linearizable = chaque opération semble prendre effet en un instant, entre son début et sa fin
demands-completed = chaque opération d'un processus correct se termine
outcomes-results = résultats distincts
read-unwritten = Aucun ordre n'est possible : la lecture par { $process } a retourné { $value }, que personne n'avait commencé à écrire.
read-stale = Deux opérations ne peuvent pas être ordonnées : la lecture par { $process } a retourné { $value }, mais a commencé après la fin { $is_read ->
    [true] d'une lecture
   *[false] de l'écriture
} de { $newer }, une valeur plus récente.
answer-without-operation = Le processus { $name } a annoncé `{ $word }` sans qu'une telle opération soit en cours.
operation-never-ends = { $when }, et { $who } { NUMBER($n) ->
    [one] a
   *[other] ont
} une opération en cours.
reply-without-operation = Le processus { $process } a annoncé `réponse` sans qu'une opération soit en cours.
declared-object-fails = L'objet { $name } { $text }.
too-many-orders = Les opérations en cours peuvent être ordonnées de plus de { NUMBER($most) } façons.
no-order-of-operations = Aucun ordre des opérations n'est possible : { $operation } par { $process } a retourné { $reply }, et ne pouvait retourner que { $possible }.
results-or = { $others } ou { $last }

## Problems that are written in the language. `$text` says how their code failed, and its French has a masculine subject.

first-status-fails = Le calcul du statut initial du processus { $process } { $text }.
listing-inputs-fails = Le calcul des entrées du processus { $process } { $text }.
problem-input-fails = Le traitement de l'entrée `{ $term }` du processus { $process } { $text }.
problem-announcement-fails = Le traitement de l'annonce `{ $term }` du processus { $process } { $text }.
problem-crash-fails = Le traitement de la panne du processus { $process } { $text }.
cycle-so-no-end = { $when }, donc l'exécution ne se termine jamais.
shared-variable-shown = partagée { $shown }
operation-has-condition = une opération peut être appelée à tout moment, quelle que soit la valeur de `{ $name }`
operation-has-condition-help = faites ce test dans le bloc, et retournez une valeur qui l'indique
inputs-depend-on-others = `{ $name }` dépend d'autres processus, et ne peut donc pas dire quelles entrées reçoit celui-ci
inputs-depend-on-others-help = utilisez ici des constantes, ou une `var` qui n'est jamais calculée à partir d'une variable partagée
