### Schedules and traces.

## What caused a step

step-start = start
step-round = round
step-recover = recover
step-crash = crash
step-restart = restart
step-named-timer = timer { $name }
step-addressed = { $input } to { $receiver }
step-suspects = suspects { $other }
step-trusts = trusts { $other }
step-loses = loses { $message } from { $sender }
step-duplicates = duplicates { $message } from { $sender }
step-lies = lies
step-lies-to = lies { $message } to { $receiver }

## What a listing adds to its variables, and the title of a run

variable-suspended-at = suspended at
variable-senders-of = senders of { $message }
run-title = { $algorithm } on { $network }

## Traces

record-too-large = the { $kind } would be larger than { NUMBER($most) } MiB, the most that Jeton opens
trace-cut-short = the trace has { n-steps }, and its header says { NUMBER($promised) }
trace-cut-short-help = write it again with --trace
trace-is-report = this is a report, not a trace
trace-is-report-help = --trace writes one
trace-lacks-process = the header has no process `{ $name }`
trace-id-repeated = two messages have the id { $id }
trace-message-not-in-flight = message { $id } is not in flight
trace-message-elsewhere = message { $id } is not on its way to this process
trace-line-malformed = this is no line of a trace: { $cause }

## Schedules

schedule-network-twice = the network is given both here and link by link
schedule-bad-position = `{ $detail }` is not a position like `@2.35,48.85`
schedule-bad-network-line = write `#! process NAME [LABEL]` or `#! link A B [WEIGHT]`
schedule-not-utf8 = this is not UTF-8 text
schedule-not-utf8-help = save the file as UTF-8
schedule-empty = there is no step in it
schedule-unknown-step = unknown step `{ $name }`
schedule-no-step = `{ $word }` is not a step
schedule-no-step-help = write a process and what it does, as in `1 start` or `2 receive 1`
schedule-lacks-argument = `{ $verb }` lacks its argument
schedule-stray-word = `{ $word }` does not belong in this step; a comment starts with #

## The diagram in a terminal

diagram-repeats = from here on, the steps repeat for ever
diagram-round = round { $number }
diagram-hidden = { n-steps } hidden
diagram-liar = a liar
diagram-lines = line { $lines }
diagram-loss = lose { $message } from { $sender }
diagram-duplicate = duplicate { $message } from { $sender }
step-joint = together with the next
diagram-gets = gets { $message }
diagram-vector = vector
focus-unknown = unknown { $kind ->
    [variable] variable
   *[message] message or layer
} `{ $name }`

## The state of each process after the last step

final-title = After the last step
final-crashed = has crashed
final-liar = is a liar
final-inside = is inside
final-operating = has an operation under way
final-waiting = waits to enter
final-message-from = { $label } from { $sender }
final-can-read = can read { $messages }
final-never-received = has not received { $messages }
final-declines = declines { $messages }
final-yet-to-receive = has yet to receive { $messages }
final-more = and { list-more }
final-status = to the problem, { $variables }

## The operations of a run

operations-title = Operations
operation-steps = steps { $first } to { $last }
operation-from-step = from step { $first }
operation-no-value = none
