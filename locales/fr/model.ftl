### Scenarios, faults, limits, and what an algorithm declares.

## Counts

n-losses = { NUMBER($n) } { NUMBER($n) ->
    [one] perte
   *[other] pertes
}
n-duplicates = { NUMBER($n) } { NUMBER($n) ->
    [one] doublon
   *[other] doublons
}
n-crashes = { NUMBER($n) } { NUMBER($n) ->
    [one] panne
   *[other] pannes
}
n-restarts = { NUMBER($n) } { NUMBER($n) ->
    [one] redémarrage
   *[other] redémarrages
}
n-liars = { NUMBER($n) } { NUMBER($n) ->
    [one] menteur
   *[other] menteurs
}
n-requests = { NUMBER($n) } { NUMBER($n) ->
    [one] demande
   *[other] demandes
}
n-transfers = { NUMBER($n) } { NUMBER($n) ->
    [one] transfert
   *[other] transferts
}
n-broadcasts = { NUMBER($n) } { NUMBER($n) ->
    [one] diffusion
   *[other] diffusions
}
n-inputs = { NUMBER($n) } { NUMBER($n) ->
    [one] entrée
   *[other] entrées
}
n-proposals = { NUMBER($n) } { NUMBER($n) ->
    [one] proposition
   *[other] propositions
}
n-votes = { NUMBER($n) } { NUMBER($n) ->
    [one] vote
   *[other] votes
}
n-ids = { NUMBER($n) } { NUMBER($n) ->
    [one] identifiant
   *[other] identifiants
}

## Words that an option does not have

no-such-channels = type de canal inconnu : `{ $name }`
no-such-load = charge inconnue : `{ $name }`
no-such-timers = type de minuterie inconnu : `{ $name }`
no-such-daemon = démon inconnu : `{ $name }`
no-such-fault = faute inconnue : `{ $name }`
no-such-crash-effect = effet de panne inconnu : `{ $name }`
no-such-faults = type de fautes inconnu : `{ $name }`
no-such-assumption = hypothèse inconnue : `{ $name }`
no-such-effort = effort inconnu : `{ $name }`
no-such-order-of-ids = ordre des identifiants inconnu : `{ $name }`
no-such-delay = délai inconnu : `{ $name }`
no-such-proposals = type de propositions inconnu : `{ $name }`
no-such-vote = vote inconnu : `{ $name }`
no-such-scenario-option = option inconnue : `{ $name }`
no-such-built-in-problem = problème inconnu : `{ $name }`
no-such-constant-to-set = constante inconnue : `{ $name }`

## Values of options

not-a-delay = `{ $text }` n'est pas un délai
range-without-delay = l'intervalle { $least }..{ $most } ne contient aucun délai supérieur à 0
mean-out-of-range = la moyenne doit être supérieure à 0 et valoir au plus { $most }
not-a-whole-number-up-to = `{ $text }` n'est pas un entier de 0 à { $most }
no-process-named = aucun processus n'est nommé
badly-quoted = { $word } : les guillemets sont mal placés
name-bracket-unclosed = une parenthèse, un crochet ou une accolade n'est jamais refermé
not-one-for-each = { $given } pour { n-processes }
not-one-for-each-help = il en faut autant que de processus
too-many-for-one-process = un processus a droit à { $most } au plus
member-outside-network = { $role ->
    [initiator] l'initiateur
    [requester] le demandeur
    [sender] l'émetteur
   *[writer] l'écrivain
} { $stranger } n'est pas dans le réseau
nobody-in-role = il faut au moins un { $role ->
    [initiator] initiateur
   *[requester] demandeur
}
sequential-load-unbounded = une charge séquentielle exige un nombre borné de demandes
one-id-each-help = donnez un identifiant à chacun
ids-repeated = les processus { $first } et { $second } ont le même identifiant, { $id }
ids-repeated-help = les identifiants doivent être distincts

## Channels, and what takes their place

medium-fifo = canaux FIFO
medium-unordered = canaux non FIFO
medium-registers = registres
medium-fifo-rounds = rondes synchrones, canaux FIFO
medium-rounds = rondes synchrones
medium-shared-state = état partagé, démon { $daemon ->
    [central] central
    [synchronous] synchrone
   *[distributed] distribué
}{ $is_fair ->
    [true] {" "}équitable
   *[false] {""}
}
register-has-no-faults = un registre ne perd ni ne duplique rien

## Faults

unlimited-channel-faults = un nombre quelconque de pertes et de doublons
unlimited-faults = un nombre quelconque de pertes, de doublons, de pannes et de redémarrages
chance-out-of-range = la probabilité d'une faute va de 0 à 1
budget-too-large = un budget compte au plus { $most } fautes de chaque sorte
unlimited-with-budget = --faults { $kinds } n'accepte pas de budget
leave-out-option = retirez --{ $option }
more-restarts-than-crashes = il y a plus de redémarrages que de pannes
more-restarts-than-crashes-help = autorisez-en autant avec --crashes
crash-outside-network = le processus { $process } doit tomber en panne, mais n'est pas dans le réseau
restart-before-crash = le processus { $process } doit redémarrer après sa panne de l'instant { $crash }
crash-while-down = le processus { $process } est encore en panne à l'instant { $time }
not-a-chance = `{ $text }` n'est pas une probabilité de 0 à 1
not-a-chance-help = écrivez par exemple `0.1` ou `10%`
crash-without-time = `{ $text }` ne donne pas d'instant
crash-without-time-help = écrivez `2@15`, ou `2@15..40` pour un redémarrage à l'instant 40
column-reordering = déséquencement
column-one-loss = une perte
column-one-duplicate = un doublon
column-one-crash = une panne

## Limits. The French of each begins with « la », « un » or « une », so it may follow any preposition.

limit-steps = la limite de { n-steps }
limit-states = la limite de { n-states }
limit-runs = la fin de { NUMBER($n) ->
    [one] son exécution aléatoire
   *[other] ses { NUMBER($n) } exécutions aléatoires
}
limit-inbox = la limite de { n-messages } en attente pour un même processus
limit-choices = la limite de { NUMBER($n) } { NUMBER($n) ->
    [one] façon
   *[other] façons
} de faire un même pas
limit-work = la fin de sa part de travail
limit-one-step = la limite de ce qu'un pas peut faire
limit-one-case = la capacité maximale du listing ou de son problème
limit-gap = un contre-exemple que les vraies estampilles ne confirment pas, même en gardant exacts les écarts jusqu'à { $gap }
limit-interruption = une interruption
limit-time = la limite de temps de { $time }
limit-memory = la limite de mémoire de { NUMBER($megabytes) } Mo
flag-raises-limit = { $flag } la relève
limit-while-writing = l'écriture de tous les pas s'est arrêtée sur { $limit }
limit-while-drawing = le dessin s'est arrêté sur { $limit }

## What a step did

remark-tosses = tire { $value }
remark-chooses = choisit { $value }
remark-resumes-from = reprend { $message } de { $from }
remark-resumes = reprend { $message }
remark-keeps-aside = le met de côté
remark-timer-set = { $name } armée à { $delay_ticks }
remark-timer-cancelled = { $name } annulée
unnamed-timer = minuterie
unnamed-action = action { $action }

## How code fails. Each ends a sentence whose subject may have either gender.

made-too-many-choices = a fait trop de choix
had-nothing-to-choose = n'a eu aucune option à choisir
sent-to-no-neighbour = a envoyé un message à { $to }, qui n'est pas son voisin
used-undeclared-timer = a utilisé la minuterie `{ $name }`, qui n'est pas déclarée
asked-for-no-parameter = a demandé `{ $name }`, qui n'est pas un paramètre
asked-for-weight-of-no-link = a demandé le poids d'un lien vers { $other }, qui n'est pas un voisin
asked-for-way-of-no-ring = a demandé le sens de l'anneau, mais le réseau n'est pas un anneau
asked-for-tree-to-build = a demandé l'arbre donné, alors que son problème est d'en construire un
panicked-at = a paniqué en { $place } : { $message }
panicked-somewhere = a paniqué : { $message }
panic-without-message = aucun message
determinism-help = les gestionnaires doivent être déterministes : ni horloge, ni entropie, ni état global, ni ordre d'une HashMap

## What an algorithm assumes

needed-complete = un réseau complet
needed-ring = un anneau
needed-tree = un arbre
needed-path = un chemin
network-of-wrong-shape = { $name } exige { $needed }, et { $title } n'en est pas un : { $lack }
network-of-wrong-size = { $name } exige { n-processes }, et { $title } en a { $found }
try-on-network = essayez --on { $network }
declared-needs-listing = seul un listing peut résoudre un problème déclaré
one-initiator-only = le problème `{ $problem }` a un seul initiateur, et non { $initiators }
one-initiator-only-help = n'en nommez qu'un après --initiators
all-must-start = dans le problème `{ $problem }`, tous les processus démarrent
channels-not-as-assumed = { $name } suppose des { $assumed }, et ce sont ici des { $given ->
    [unordered] { medium-unordered }
    [registers] { medium-registers }
   *[fifo] { medium-fifo }
}
timers-not-as-assumed = { $name } suppose des minuteries patientes, et celles-ci ne le sont pas
links-without-weights = chaque lien a le poids 1 ; dans un fichier, --weight désigne l'attribut à utiliser
weights-are-scaled = les messages et les variables comptent les poids en unités de { $unit }
spec-has-too-many-timers = un algorithme a au plus { $most } minuteries nommées
spec-cannot-waive = le problème `{ $problem }` n'a pas de propriété `{ $name }` à laquelle on puisse renoncer

## Features that do not go together

unlimited-clash = ceci est incompatible avec --faults { $kinds } : { $why }
unlimited-clash-help = donnez plutôt des budgets : --losses, --duplicates, --crashes, --restarts
unlimited-is-unordered = ses canaux sont non FIFO
unlimited-is-impatient = une minuterie ne peut pas attendre la fin de messages qui ne cesseront peut-être jamais
unlimited-loses-any = tout message peut être perdu
unlimited-has-no-turns = les demandeurs ne peuvent pas se succéder à tour de rôle
unlimited-bounds-requests = les demandes doivent être en nombre borné
unlimited-hides-crashes = un détecteur parfait doit voir qui est en panne
daemon-with-messages = { $name } envoie des messages, et n'a donc pas de démon
daemon-with-messages-help = retirez --daemon, qui sert à un listing déclarant `suppose état-partagé`
all-are-liars = il faut au moins un processus qui ne soit pas menteur
liar-outside-network = le menteur { $stranger } n'est pas dans le réseau
features-clash = on ne peut pas combiner { $one } avec { $other }
feature-rounds = les rondes synchrones
feature-shared-state = l'état partagé
feature-liars = des menteurs
feature-quorum-rules = des règles de quorum
feature-rust = un algorithme en Rust
feature-restarts = des redémarrages
feature-unlimited = --faults
feature-detector = un détecteur de pannes
feature-whenever = `chaque fois que`, s'il y a des menteurs ou des entrées
feature-registers = des registres
feature-owed-inputs = des entrées dues, comme une sortie de section critique
feature-faults = des fautes
feature-inputs = un problème qui a des entrées
feature-history = des fantômes partagés ou les variables partagées d'un problème
feature-toss-and-choose = `tirer` et `choisir` à la fois
feature-built-in-problem = ce problème prédéfini
clash-rust-help = écrivez-le sous forme de listing
clash-unlimited-help = donnez plutôt des budgets, par exemple --crashes 1
clash-rounds-restarts-help = un processus qui a manqué des rondes ne sait plus à laquelle on en est
clash-rounds-detector-help = avec des rondes, une panne se voit à un message qui n'arrive pas
clash-rounds-whenever-help = énoncez-la avec `à terme`, ou dans un problème
clash-rounds-registers-help = pour des variables que lisent les voisins, écrivez `suppose état-partagé`
clash-rounds-owed-inputs-help = retirez `synchrone`
clash-shared-faults-help = ses fautes sont ses états initiaux, que donne `var x dans ENSEMBLE`
clash-shared-detector-help = un processus peut lire l'état de ses voisins, et n'en a donc pas besoin
clash-shared-registers-help = il n'a pas de canaux
clash-shared-inputs-help = énoncez ce qui doit être vrai avec `à terme` ou `invariant`
clash-shared-history-help = des processus qui agissent ensemble n'ont pas d'ordre ; lisez `p.x`
clash-shared-draws-help = n'utilisez que l'un des deux, ou supposez `démon-central`
clash-liars-detector-help = un détecteur ne distingue pas un menteur d'un processus correct
clash-liars-registers-help = retirez `registres`
clash-liars-problem-help = il ne dit pas ce qu'un menteur peut causer ; résolvez `consensus`, `byzantine-broadcast` ou un problème de votre cru
clash-rules-registers-help = un registre ne garde que son dernier message, on ne peut donc rien compter

## Costs

cost-either = { $least } ou { $most }
cost-between = de { $least } à { $most }
cost-at-least = au moins { $least }
cost-per-entry = { $cost } par entrée
letter-initiators = initiateurs
letter-requesters = demandeurs
letter-eccentricity = excentricité
letter-diameter = diamètre de l'arbre
letter-broadcasts = diffusions
letter-operations = opérations
letter-transfers = transferts
cost-not-a-formula = le coût `{ $formula }` n'est pas une formule
cost-not-a-formula-help = utilisez des nombres, + - * /, des parenthèses, et les lettres n, m, k, D, d, q, R, t, b et o
parameter-not-whole = `{ $formula }` n'est pas un entier de 0 à un milliard
parameter-not-whole-help = écrivez un nombre, ou une formule comme `n-1`

## What a listing lacks

listing-too-large = le listing dépasse la limite de { $most } Kio
omits-problem = pour nommer un problème, ajoutez une ligne comme `{ $line }`
omits-request = le listing n'a pas de bloc `{ $on } { $request }:`, donc rien n'est fait quand un processus demande à entrer
omits-input = le listing n'a pas de bloc `{ $on } { $input }`, donc rien n'est fait pour cette entrée
omits-announcement = le listing ne dit jamais `{ $announce } { $word }`, or son problème ne voit que les annonces
omits-first-states = aucune variable n'est déclarée avec `{ $keyword }`, donc un seul état initial est jugé
lie-without-domain = ce champ n'a pas de domaine, on ne sait donc pas ce qu'un menteur peut y mettre
lie-without-domain-help = dites ce qu'il peut contenir, comme dans `{ $code }`
