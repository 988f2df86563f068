### Simulated runs.

## What a run cannot do

run-unbounded = avec des demandes en nombre illimité, l'exécution ne se terminerait jamais
run-unbounded-help = donnez un nombre à --requests
run-faults-endless = rien ne se stabilise si les fautes ne cessent jamais
run-faults-endless-help = une vérification accepte --losses et --duplicates
run-time-overflows = le temps simulé dépasse la plus grande valeur possible
run-time-overflows-help = prenez des délais plus courts
run-process-failed = Le processus { $process } { $failure }.

## The steps that a person is offered

offer-copy = exemplaire { $number }

## Why a round or a daemon does not allow a step

step-not-allowed = le processus { $process } ne peut pas faire ce pas : { $objection }
objection-no-rounds = il n'y a pas de rondes
objection-not-shared = des processus n'agissent ensemble qu'en état partagé
objection-unstarted = un processus n'a pas encore démarré
objection-synchronous = tous les processus activables agissent ensemble : écrivez `with next` après chacun, sauf le dernier
objection-central = sous un démon central, un seul processus agit à la fois
objection-alone = il ne reste aucun autre processus pour agir avec lui
objection-no-action = en état partagé, il n'y a que des actions
objection-round-begun = il a déjà commencé cette ronde
objection-messages-due = des messages de cette ronde n'ont pas encore été reçus
objection-quiet = l'exécution est terminée, car aucune ronde ne changerait plus rien
objection-late-crash = un processus tombe en panne avant de recevoir, ou entre deux rondes
objection-restart = aucun processus ne redémarre en rondes synchrones
objection-round-not-begun = un processus n'a pas encore commencé la ronde
objection-second-lie = dans une ronde, un menteur envoie à chaque destinataire au plus un message de chaque type

## Why a step of a schedule is impossible. Each `cannot-step-…` ends the sentence of `step-impossible`.

step-impossible = le processus { $process } { $cause }
cannot-step-init = a déjà pris ses valeurs initiales : les lignes `init` précèdent tous les pas
cannot-step-liar = est un menteur, et ne fait donc que mentir
cannot-step-restart = ne peut pas redémarrer : il n'est pas en panne
cannot-step-crashed = est en panne
cannot-step-recover = ne peut pas faire de reprise : il ne vient pas de redémarrer, ou n'a pas de gestionnaire pour cela
cannot-step-no-detector = n'a pas de détecteur de pannes
cannot-step-started = a déjà démarré
cannot-step-start = ne peut pas démarrer : il n'est pas initiateur
cannot-step-patient-timer = a une minuterie patiente, qui attend tous les pas dus et les minuteries plus courtes
cannot-step-timer = n'a aucune minuterie armée
cannot-step-named-timer = n'a pas de minuterie `{ $name }` armée
cannot-step-suspect = ne peut pas se mettre à soupçonner { $other }
cannot-step-trust = ne peut pas cesser de soupçonner { $other }, qui est en panne ou n'est pas soupçonné
cannot-step-action = ne peut pas exécuter l'action { $action } : sa garde est fausse
cannot-step-receive = ne peut pas recevoir de message venant de { $sender } : { $cause }
cannot-step-fault = ne peut pas { $fault ->
    [lose] perdre
   *[duplicate] dupliquer
} de message venant de { $sender } : { $cause }

## Why a message cannot be taken from its channel

replay-no-channel = ils ne sont pas voisins
replay-channel-empty = le canal est vide
replay-sender-unstarted = le canal est vide, et l'émetteur n'a pas démarré
replay-no-such-message = ce message n'est pas dans le canal, qui contient { $held }
replay-channel-never-fails = un registre ne subit jamais de faute, pas plus qu'un canal vers soi-même
replay-not-first = le canal est FIFO, et { $message } passe en premier
replay-for-next-round = { $message } est pour la ronde suivante
replay-declined = il refuse { $message } pour l'instant

## Lies, inputs and choices in a schedule

replay-no-liar = le processus { $from } n'est pas un menteur
replay-no-liar-help = ajoutez `#! lying { $liar }`
replay-lie-to-stranger = le processus { $from } ne peut pas mentir à { $receiver } : ils ne sont pas voisins
replay-no-such-lie = le processus { $from } ne peut pas envoyer `{ $message }`
replay-no-such-lie-help = un menteur peut envoyer { $known }
replay-no-such-input = le processus { $process } ne peut pas recevoir l'entrée `{ $input }` maintenant
replay-no-such-input-help = il peut recevoir { $inputs }
replay-no-input-help = il ne peut recevoir aucune entrée à ce stade ; --inputs borne leur nombre
replay-spare-choice = ce pas n'a plus de choix à faire pour `choose { $choice }`
replay-no-such-choice = on ne peut pas choisir `{ $choice }` ici
replay-no-such-choice-help = les choix possibles sont { $options }

## Cycles

cycle-repeated = un ordonnancement a au plus un cycle
cycle-at-beginning = à chaque tour du cycle
cycle-after-steps = après { n-steps } du cycle
cycle-empty = le cycle n'a aucun pas
cycle-begins-midway = un cycle commence entre deux rondes, ou entre deux pas du démon
cycle-has-fault = un cycle ne contient pas de faute, car on ne peut rien garantir si les fautes ne cessent jamais
cycle-uses-inputs = le cycle consomme des entrées, et ne peut donc pas se répéter
cycle-uses-requests = le cycle consomme des demandes, et ne peut donc pas se répéter
cycle-uses-requests-help = ajoutez --requests unbounded
cycle-not-closed = le cycle ne ramène pas à l'état dont il est parti
cycle-not-fair = le cycle n'est pas équitable : le pas `{ $step }` reste possible et n'a jamais lieu
cycle-never-ends = L'exécution ne se termine jamais : un cycle équitable de { n-steps } peut se répéter à l'infini.
