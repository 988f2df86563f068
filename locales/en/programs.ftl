### The programs of `--exec`.

## A program that misbehaves

program-cannot-start = cannot start `{ $command }`: { $cause }
program-misbehaved = { $when }, `{ $command }` { $did }
program-question = It was asked:
program-last-errors = Its standard error ends with:
program-output-left-out = (the rest of what the program prints is left out)
program-at-header = when asked for its header
program-at-step = at the step `{ $step }` of process { $process }

## What it did. Each follows its command, as `$did`

program-long-line = wrote a line past the limit of 1 MiB
program-lacks-module = cannot import `jeton`: save it with `jeton show python -o jeton.py`, beside the program or on PYTHONPATH
program-ended = ended without an answer
program-too-slow = gave no answer within { $time }; it must end each line, and flush its output
program-interrupted = had given no answer at the interruption
program-stopped-before = has been stopped
program-not-deterministic = is not deterministic: it answered { $one } and then { $other }
program-not-json = answered `{ $line }`, which is no JSON object; anything else must go to standard error
program-wrong-answer = gave an answer that is wrong: { $cause }
program-declined = declined a step; only a message whose type is `guarded` can be
program-no-state = gave no `state`
program-missing-variable = gave a state without `{ $name }`, which it has declared
program-unknown-action = enabled the action `{ $name }`, which it has not declared
program-unknown-message = sent `{ $name }`, which its header does not declare
program-other-fields = sent `{ $name }` with { NUMBER($n) } { NUMBER($n) ->
    [one] field
   *[other] fields
}, and its header declares { $declared }
program-wordless-announcement = made an announcement that does not begin with its word
program-unknown-announcement = announced `{ $word }`, which its problem does not have
program-other-values = announced `{ $word }` with { n-values }, and it takes { $arity }
program-unknown-timer = used the timer `{ $name }`, which its header does not declare
program-acts-early = sent, announced or set a timer before its start
program-lost-stable = did not keep the stable variable `{ $name }` that it was given

## Failures of a step. Each follows a process's name

program-failed = failed: { $error }
program-stopped = was stopped

## Headers

program-header-has-code = a program's header can have no handler, role, layer or shared ghost
program-header-has-code-help = keep the declarations and the properties, and do the rest in the program
program-in-lockstep = a program cannot run in rounds or in shared state
program-in-lockstep-help = write it as a listing
program-repeated-action = the program has two actions called `{ $name }`
program-unknown-guarded = unknown message `{ $name }`

## Objects by themselves

sequential-no-object = there is no `object` here
sequential-no-object-help = `jeton show cas-register` prints one
sequential-failed = the object { $did }
