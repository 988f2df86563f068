### The programs of `--exec`.

## A program that misbehaves

program-cannot-start = impossible de lancer `{ $command }` : { $cause }
program-misbehaved = { $when }, `{ $command }` { $did }
program-question = La question posée était :
program-last-errors = Sa sortie d'erreur se termine par :
program-output-left-out = (la suite de ce qu'affiche le programme est omise)
program-at-header = à la demande de son en-tête
program-at-step = au pas `{ $step }` du processus { $process }

## What it did. Each follows its command, as `$did`

program-long-line = a écrit une ligne qui dépasse la limite de 1 Mio
program-lacks-module = ne peut pas importer `jeton` : enregistrez-le avec `jeton show python -o jeton.py`, à côté du programme ou dans PYTHONPATH
program-ended = s'est terminé sans répondre
program-too-slow = n'a pas répondu en { $time } ; il doit terminer chaque ligne, et vider son tampon de sortie
program-interrupted = n'avait pas répondu au moment de l'interruption
program-stopped-before = a déjà été arrêté
program-not-deterministic = n'est pas déterministe : il a répondu { $one }, puis { $other }
program-not-json = a répondu `{ $line }`, qui n'est pas un objet JSON ; tout le reste doit aller sur la sortie d'erreur
program-wrong-answer = a donné une réponse incorrecte : { $cause }
program-declined = a refusé un pas ; seul un message dont le type figure dans `guarded` peut être refusé
program-no-state = n'a pas donné de `state`
program-missing-variable = a donné un état sans la variable `{ $name }`, qu'il a pourtant déclarée
program-unknown-action = a activé l'action `{ $name }`, qu'il n'a pas déclarée
program-unknown-message = a envoyé `{ $name }`, que son en-tête ne déclare pas
program-other-fields = a envoyé `{ $name }` avec { NUMBER($n) } { NUMBER($n) ->
    [one] champ
   *[other] champs
}, alors que son en-tête en déclare { $declared }
program-wordless-announcement = a fait une annonce qui ne commence pas par son nom
program-unknown-announcement = a annoncé `{ $word }`, que son problème ne prévoit pas
program-other-values = a annoncé `{ $word }` avec { n-values }, alors que cette annonce en prend { $arity }
program-unknown-timer = a utilisé la minuterie `{ $name }`, que son en-tête ne déclare pas
program-acts-early = a envoyé un message, fait une annonce ou armé une minuterie avant son démarrage
program-lost-stable = n'a pas conservé la variable stable `{ $name }` qui lui a été donnée

## Failures of a step. Each follows a process's name

program-failed = a échoué : { $error }
program-stopped = a été arrêté

## Headers

program-header-has-code = l'en-tête d'un programme ne peut avoir ni gestionnaire, ni rôle, ni couche, ni fantôme partagé
program-header-has-code-help = gardez les déclarations et les propriétés, et faites le reste dans le programme
program-in-lockstep = un programme ne peut s'exécuter ni par rondes, ni dans le modèle à état partagé
program-in-lockstep-help = écrivez-le sous forme de listing
program-repeated-action = le programme a deux actions nommées `{ $name }`
program-unknown-guarded = message `{ $name }` inconnu

## Objects by themselves

sequential-no-object = il n'y a pas d'objet (`object` ou `objet`) ici
sequential-no-object-help = `jeton show cas-register` en affiche un
sequential-failed = l'objet { $did }
