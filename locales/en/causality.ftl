### Logs, typed diagrams and happened-before.

## Files

no-record-of-run = this is no trace, log or typed diagram
no-record-of-run-help = `jeton run` writes a trace with --trace FILE
log-unknown-execution = unknown execution `{ $name }`
log-first-execution = this is the first of { NUMBER($n) } executions; --execution picks another

## Typed diagrams

typed-forms = write `1 local`, `1 send m to 2` or `2 receive m`; `a: ` before it names the event, and # starts a comment
typed-empty = the diagram has no event
typed-too-large = { $file }: events times processes come to more than the limit of { NUMBER($most) }
event-sends = sends { $message } to { $receivers }
event-receives = receives { $message } from { $sender }
typed-no-event = `{ $line }` is no event
typed-join-receivers = join several receivers with `and`
typed-name-taken = line { $line } already names an event `{ $name }`
typed-nobody-sends = nobody sends `{ $message }` to { $process }
typed-does-not-send = { $sender } does not send `{ $message }` to { $process }
typed-several-send = several processes send `{ $message }` to { $process }
typed-several-send-help = add `from` and the sender
typed-received-too-often = { $process } receives `{ $message }` more often than it is sent
typed-cycle = lines { $lines } form a cycle: each must come before the next
typed-cycle-help = a message cannot be received before it is sent

## Logs and their expressions

log-bad-expression = `{ $quoted }` is no regular expression: { $cause }
log-bad-expression-help = the syntax is JavaScript's
log-slow-expression = the expression found no match from here in { $seconds } s
log-slow-expression-help = start it with ^, and avoid a repeat of a repeat, as in (a+)+
log-missing-group = the expression has no group (?<{ $name }>…)
log-missing-group-help = an example is { $example }
log-skipped-lines = { NUMBER($n) ->
    [one] line { $lines } matches no event, and is skipped: `{ $first }`
   *[other] lines { $lines } match no event, and are skipped; the first is `{ $first }`
}
log-no-match = the expression matches no event
log-no-match-help = it runs over the whole text, where \n is a line end
log-no-event = no event was found, as in a trace, a typed diagram or a standard log
log-no-event-help = for a log, give --regex with the groups host, clock and event

## The vector clocks of a log

log-bad-clock = `{ $clock }` is no vector clock
log-bad-clock-help = a clock is a JSON object of whole numbers, as in { $example }
log-clock-unknown-host = the clock counts events of `{ $host }`, which has none
log-clock-lacks-own-host = the clock counts no event of its own host, `{ $host }`
log-too-many-hosts = { $file }: the log has more than the limit of { NUMBER($most) } hosts
log-event-missing = this is event { $rank } of { $host }, which has no event { $missing }
log-event-repeated = this is event { $rank } of { $host }, and so is line { $line }
log-event-repeated-help = if the log holds several executions, give their --delimiter
log-clock-too-high = the clock counts { $events } of { $host }, which has { $has }
log-clocks-follow-each-other = by their clocks, this event and line { $line } each follow the other
log-clock-too-low = the clock has { $own } for { $host }, but follows line { $line }, which already has { $count }

## Events and cuts, as a question names them

event-unknown = unknown event `{ $name }`
event-unknown-help = PROCESS:N is a process's Nth event
event-unknown-process = unknown process `{ $name }`
event-out-of-range = there is no event `{ $name }`: the process has { $events }, counted from 1
cut-wrong-length = the cut has { NUMBER($n) } { NUMBER($n) ->
    [one] count
   *[other] counts
} for { $processes }
cut-two-events = the cut names two events of { $process }
cut-two-events-help = give only the last event of each process

## The report of `jeton causality`

causality-several-executions = the log has { NUMBER($n) } executions
causality-several-executions-help = say which one the question is about, with --execution
causality-summary = { $title }: { $processes }, { $events }; { NUMBER($ordered) } { NUMBER($ordered) ->
    [one] pair
   *[other] pairs
} ordered, { NUMBER($concurrent) } concurrent
causality-how-to-list = --stamps and --order list the events.
stamps-event = Event
stamps-process = Process
stamps-vector = Vector ({ $processes })
stamps-does = Does
causality-total-order = Lamport's total order
causality-history = History of { $event }
causality-past = past
causality-future = future
causality-concurrent = concurrent
compare-takes-two = --compare takes two events
compare-takes-two-help = write --compare a b
compare-before = { $a } happened before { $b }.
compare-same = { $a } is one event, named twice.
compare-concurrent = { $a } and { $b } are concurrent.
cut-verdict = The cut { $cut } is { $verdict }.
cut-consistent = consistent
cut-inconsistent = inconsistent
cut-unnamed-message = the message
cut-in-transit = { $message }, from { $sent } to process { $to }, is in transit
cut-orphan = { $message }, from { $sent } to process { $to }, is received inside and sent outside

## FIFO order and causal order

delivery-fifo = { $holds ->
    [true] The execution is FIFO.
   *[false] The execution is not FIFO.
}
delivery-causal = { $holds ->
    [true] The execution is causally ordered.
   *[false] The execution is not causally ordered.
}
delivery-sent-before = the send of { $first } at { $first_at } happened before the send of { $second } at { $second_at }
delivery-sent-together = { $first } is sent before { $second }, both at { $at }
delivery-received-after = but process { $process } receives { $second } at { $second_at }, and { $first } only at { $first_at }
delivery-still-in-transit = but process { $process } receives { $second } at { $second_at }, and { $first } is still in transit
delivery-unknown = Whether the execution is FIFO or causally ordered cannot be known.
delivery-unknown-reason = a log has only clocks, in which an overtaken message leaves no mark
