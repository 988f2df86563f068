### Recorded histories.

## Events

history-text-before-event = there is something before the event on this line
history-no-event = there is no event in this file
history-no-event-help = a history has events such as `{"{"}:process 0, :type :invoke, :f :read, :value nil{"}"}`
history-text-after-end = there is more after the end of the history
history-unclosed = the file ends before the bracket that closes the history
history-invalid-json = this event is not valid JSON: { $cause }
history-edn-unclosed = a bracket or a quote is never closed
history-edn-unmatched = the `{ $mark }` closes nothing here, or a key has no value
history-edn-repeated-key = a map has the same key twice
history-invalid-edn = this is not valid EDN ({ $cause })
history-event-not-a-map = an event is a map, and this is `{ $found }`
history-too-deep = a value nests deeper than the limit of { $limit }
history-malformed-line = this line is not one event
history-malformed-line-help = one has a process, a type, an operation and a value, as in `3 :invoke :read nil`

## Operations

history-incomplete-event = an event needs a `process`, a `type` and an `f`
history-unknown-type = unknown type `{ $name }`
history-still-open = process { $process } invokes an operation while its { $operation } of line { $line } is open
history-completes-another = this completes another operation than the { $operation } that process { $process } invoked on line { $line }
history-nothing-open = process { $process } has no operation open, which this could complete
history-unknown-operation = unknown operation `{ $name }`
history-other-arguments = `{ $operation }` takes a list of { n-values }, and this is { $found }
history-unclear-pair = this pair may be a value, or a key with its value
history-unclear-pair-help = invoke it with `nil`, or with `[key nil]`
history-reply-without-key = this reply is not a pair with the key { $key }

## The command

judge-unknown-object = unknown object `{ $name }`
judge-timeline-format = a timeline is written as .svg or .tex
judge-nothing-to-draw = { $file } is not written: there is no violation

## The report

history-returned = On line { $line }, { $call } by process { $process } returned { $result }
history-ended = On line { $line }, { $call } by process { $process } ended
history-no-reply-possible = { $fact }, which no order of these operations allows.
history-one-reply-possible = { $fact }, and could only have returned { $reply }.
history-few-replies-possible = { $fact }, and could only have returned { $others } or { $last }.
history-many-replies-possible = { $fact }, and could only have returned one of { $replies }.
history-lines = lines { $first } to { $last }
history-line-unanswered = line { $line }, no reply
history-earlier-calls = Earlier calls with no reply may also have taken effect: { $calls }.
history-further-operations = Before these come { NUMBER($n) } further { NUMBER($n) ->
    [one] operation
   *[other] operations
}, which --json lists.
history-keys = on { NUMBER($n) } { NUMBER($n) ->
    [one] key
   *[other] keys
}
history-unanswered = { NUMBER($n) } with no reply
history-title = { $file } as { $object }: { $facts }
history-verdict-empty = Verdict: { $verdict }, but only because no operation can have happened.
history-verdict-holds = Verdict: { $verdict }. This history is linearizable. Nothing is claimed of any other.
history-verdict = Verdict: { $verdict }
history-excerpt-title = A part that is already not linearizable
