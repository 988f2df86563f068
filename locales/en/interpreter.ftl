### The errors of a listing while it runs.

## The end of a sentence that begins with what failed. In French, that may have either gender.

listing-failed-at = failed at { $place }: { $cause }
listing-stopped-at = was stopped at { $place }: { $cause }
listing-failed = failed: { $cause }

## What failed

ghost-update-failed = Process { $process } { $failure }.
tolerance-failed = working out the faults tolerated { $failure }
tolerance-not-integer = { $place }: { $value } is not a number of faults
own-property-failed = The property "{ $name }" { $failure }.

## A false property, and the values that it read

own-response-false = The property "{ $name }" ({ $place }) is false: its left side comes true, and its right side never follows.
own-response-false-for = The property "{ $name }" ({ $place }) is false for process { $process }: its left side comes true, and its right side never follows.
own-invariant-false = The invariant "{ $name }" ({ $place }) is false.
own-invariant-false-of = The invariant "{ $name }" ({ $place }) is false of process { $process }.
own-finally-false = Nothing more can happen, and "{ $name }" ({ $place }) is false.
own-eventually-false = The property "{ $name }" ({ $place }) never comes to stay true.
evidence-read = It read { $values }.
evidence-both = { $first }; { $second }
evidence-value-at = { $value } at { $processes }
evidence-in-transit = { $n } { $name } in transit
evidence-in-transit-listed = { $n } { $name } in transit: { $labels }

## Why a process cannot go on

blocked-at-line = blocked at line { $line }, `{ $condition }`
blocked-at-place = blocked at { $place }, `{ $condition }`
blocked-with-values = { $blocked }, with { $values }

## Operators. A `$value`, a `$left` and a `$right` are phrases such as `the set {1, 2}`.

value-no-condition = a condition must be true or false, and this is { $value }; compare it with something
value-no-integer = an integer is needed, and this is { $value }
value-no-collection = a set, a list or a map is needed, and this is { $value }
value-no-record = { $value } is no record, so it has no field `{ $field }`
value-lacks-field = { $value } has no field `{ $field }`
set-indexed = { $value } has no keys or positions; the empty map is {"{"}:{"}"}, and `in` tests a member
value-lacks-position = { $value } has no position { $position }; positions count from 0
value-lacks-key = { $value } has no key { $key }
tuple-changed = { $value } cannot be changed in part; make a new one, or use a list
texts-not-ordered = { $a } and { $b } have no order here; use integers
values-not-ordered = { $left } and { $right } have no order
integer-divided-by-zero = { $a } is divided by 0
integer-overflows = the result from { $a } and { $b } overflows 64 bits
shapes-compared = { $left } is compared with { $right }; the empty set is {"{"}{"}"}, list [] and map {"{"}:{"}"}
record-compared-with-tuple = { $left } is compared with { $right }; write both as `{ $record }(…)`
values-not-operands = `{ $symbol }` does not work on { $left } and { $right }
operand-needs-set = `{ $symbol }` does not work on { $left } and { $right }; write {"{"}{ $member }{"}"} for the set of that one member
operand-needs-list = `{ $symbol }` does not work on { $left } and { $right }; write [{ $member }] for the list of that one member

## Built-in values and functions

value-no-process = { $value } is not a process; they are 1 to { $n }
stranger-read = { $process } is not a neighbour, so it cannot be read
role-lacks-variable = { $process } has no variable `{ $name }` in its role
stranger-weighed = { $process } is not a neighbour, so no link to it has a weight
successor-without-ring = only a ring has a successor and a predecessor; declare that the algorithm assumes one
value-lacks-last = { $value } has no last member
map-lacks-head = { $value } has no head or tail
empty-lacks-head = { $value } is empty, so it has no head or tail
empty-lacks-extreme = an empty collection has no least or greatest member

## Statements

value-not-unpacked = { $value } cannot be unpacked into { $n } names
timer-delay-negative = a timer cannot be set to { $delay }
function-never-returns = the function ends without a `{ $keyword }`
layer-out-of-range = there is no `{ $name }[{ $layer }]`; its numbers are { $first } to { $last }
sent-to-deaf-role = `{ $name }` is sent to { $receiver }, whose role has no handler for it
sent-to-stranger = `{ $name }` is sent to { $receiver }, which is not a neighbour
negative-announced = { $number } is negative, so it cannot be announced
quorum-too-small = a quorum of { $size } cannot agree on a field
sent-outside-domain = `{ $message }` is sent with { $field } = { $value }, which is outside its domain, { $domain }

## Choices and coins

listing-too-many-choices = it made too many choices
choice-is-empty = there is nothing to choose from: { $value } is empty
coin-weights-overflow = the weights add up to more than 64 bits hold
coin-weight-computed = the side { $side } has the weight { $weight }, and a weight is a whole number above zero
coin-too-many-sides = a coin has at most { NUMBER($most) } sides

## Limits

calls-too-deep = calls nest past the budget of depth, { $most } at most, as if a recursion never ended
step-past-budget = the step is past its budget of { NUMBER($budget) } units of work
step-seems-endless = the step is past its budget of { NUMBER($budget) } units of work, as if it looped for ever
value-too-many-parts = a value is past the limit of { NUMBER($most) } parts
value-nests-too-deep = a value nests deeper than the limit of { $most }
too-many-offers = a process has more than the limit of { NUMBER($most) } inputs to pick from
too-many-lies = `{ $name }` has { $forms } { $is_one ->
    [true] form
   *[false] forms
}, and a liar picks from at most { NUMBER($most) } messages
