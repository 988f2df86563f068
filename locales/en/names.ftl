### The errors in a listing's names and declarations.

## Names

name-not-declared = unknown { $kind } `{ $name }`
local-hides-variable = `{ $name }` would hide the variable of line { $line }
local-hides-variable-help = use another name here; to change the variable, write `{ $name } := …`
name-repeated = `{ $name }` is named twice
rename-one-help = give one of them another name
variable-of-role = `{ $name }` belongs to the role `{ $role }`
variable-of-role-help = only those processes have it, and others learn of it by message; a property reads it as `p.{ $name }`
wrong-count = `{ $name }` takes { $due }, not { $given }
wrong-count-help = write as many as on line { $line }, or change them there
count-of-arguments = { NUMBER($n) } { NUMBER($n) ->
    [one] argument
   *[other] arguments
}
count-of-fields = { NUMBER($n) } { NUMBER($n) ->
    [one] field
   *[other] fields
}
declare-message-help = declare it with `message { $name }{ $brackets }`

## Declarations

declaration-in-role = this is the same for every role
declaration-in-role-help = move it out of the role
variable-shared = processes share no variable
variable-shared-help = send messages, or write `{ $shared } { $ghost } var` for properties to read
first-value-chosen = only a process's own variable can start at any member
first-value-chosen-help = give it one first value, with `=`
declaration-misplaced = this belongs in { $owner ->
    [problem] a problem
    [object] an object
   *[algorithm] an algorithm
}, and not in { $unit ->
    [problem] a problem
    [object] an object
   *[algorithm] an algorithm
}
declaration-misplaced-help = move it under a header `{ $keyword } NAME`
name-already-declared = `{ $name }` is already declared, on line { $line }
variable-shown-twice = `{ $name }` is shown twice
keep-one-help = keep one of them
not-a-variable = `{ $name }` is not a variable
show-no-variable-help = only what is declared with `var` can be shown
declare-shown-help = declare it with `var { $name } = …`
sizes-disagree = this assumes { $size } processes, and there are { $known }
sizes-disagree-help = make the two numbers agree
symbols-disordered = `{ $symbol }` comes before `{ $other }` in the problem, or in another layer
symbols-disordered-help = write the two in the same order, or rename one
property-at-line = { $keyword }, line { $line }
property-of-unit = { $keyword } of { $unit }
property-name-taken = each property needs a name of its own
property-name-taken-help = say in a few words what it claims

## Expressions

function-without-value = this function returns no value
function-without-value-help = end it with `{ $keyword } …`, or write a `{ $procedure }`
message-as-value = `{ $name }` is a message, not a value
message-as-value-help = keep its fields, or a symbol, in its place
record-as-value = `{ $name }` is a kind of record, not a value
record-as-value-help = make one with `{ $name }(…)`
layer-as-value = `{ $name }` is a layer, not a value
layer-as-value-help = give it inputs, and handle its announcements; its variables are its own
function-as-value = `{ $name }` is a function, not a value
send-to-all-help = to send to everyone, write `{ $neighbours }`
routine-as-value = `{ $name }` is a routine, not a value
routine-as-value-help = call it with brackets: `{ $name }(…)`
fact-of-other-problem = only the problem `{ $problem }` gives each process a `{ $name }`
fact-of-other-problem-help = declare it with `var`, or write `{ $solves } { $problem }`
own-name-help = a process calls itself `{ $me }`
declare-name-help = declare it: `var { $name } = 0` for a variable, or `{ $keyword } { $name }, …` for a symbol
procedure-as-value = `{ $name }` is a procedure, which has no value
procedure-as-value-help = call it on a line of its own
message-called-help = keep its fields in a tuple instead
not-a-function = `{ $name }` is not a function
not-a-function-help = take a part of a list or a map with `[…]`; rename it if it hides a built-in name
fact-called = `{ $name }` is a value, not a function
fact-called-help = leave out the brackets
declare-function-help = declare it, as in `{ $keyword } { $name }(a) = …`
transit-needs-message = `{ $name }` takes the name of a message
transit-needs-message-help = write it like `{ $name }(Token)`

## What follows a dot

field-not-assignable = this cannot be assigned
field-not-assignable-help = write `x := …` or `x[k] := …` for a variable of this process, or `v.f := …` for a record
self-needless = a process's variables need no `self`
shared-of-process = `{ $name }` is shared, so no process has one of its own
declare-variable-help = declare it, as in `var { $name } = 0`
declare-field-help = add it to a `{ $record }`, or declare it with `var`
layer-input-as-value = an input of a layer has no value
layer-input-as-value-help = put it on a line of its own, and handle what the layer announces
no-such-method = there is no method `{ $name }`
no-such-method-help = values are replaced, not changed: write `s := s + {"{"}x{"}"}`, `s := s - {"{"}x{"}"}` or `l := l + [x]`
tree-not-given = no tree is given to an algorithm that is to build one
tree-not-given-help = keep the parent in a variable of your own
tree-lacks-field = the given tree has no `{ $name }`
tree-lacks-field-help = write `{ $tree }.{ $parent }` or `{ $tree }.{ $children }`

## Statements

procedure-returns-value = a procedure or a handler returns no value
procedure-returns-value-help = to compute one, write a `{ $function }`
return-lacks-value = a function returns a value
return-lacks-value-help = write it after `{ $keyword }`
function-has-effect = a function changes nothing but its own locals
function-has-effect-help = do this in a `{ $procedure }`
statement-needs-algorithm = only an algorithm can do this
statement-needs-algorithm-help = a problem or an object only changes its variables, and asserts
break-outside-loop = there is no loop to leave
break-outside-loop-help = to end a handler or a procedure, write `{ $keyword }`
assertion-is-false = `{ $condition }` is false
suspected-assigned = only the failure detector changes `{ $name }`
suspected-assigned-help = keep a set of your own under another name
assigned-no-variable-help = declare it with `var` to change it
fact-assigned = `{ $name }` is built in, and cannot be changed
fact-assigned-help = use a variable with another name
declare-assigned-help = declare it with `var { $name } = …`, or write `{ $keyword } { $name } = …` for a local name
not-a-procedure = `{ $name }` is not a procedure
use-value-help = use its value, as in `x := { $name }(…)`
print-needless-help = remove it: `jeton run --trace FILE` shows every variable at every step
declare-procedure-help = declare it with `{ $keyword } { $name }():`

## Handlers and quorum rules

handler-repeated = `{ $name }` already has its handler, on line { $line }
join-two-help = join the two into one
message-never-handled = `{ $name }` is sent, but never handled
add-handler-help = add a handler: `{ $on } { $name }{ $fields }:`
guard-reads-quorum = the quorum is picked only when the rule fires, so its guard cannot read it
guard-reads-quorum-help = test it in the block, with `{ $keyword }`
counted-message-handled = the rule of line { $line } counts `{ $name }`, so it can have no handler
counted-message-handled-help = write `{ $upon } 1 { $name }…` to act on the first, or use another type of message

## Inputs and announcements

input-name-ambiguous = `{ $on } { $name }:` would be taken for a message or an event
input-name-ambiguous-help = give it another name, in lower case
announcement-constrained = the algorithm decides what it announces, and when
announcement-constrained-help = say what it must satisfy with `{ $keyword }`, in its block
field-lacks-domain = a check must know which values of `{ $name }` to try
input-has-no-receiver = `{ $name }` has no receiver
input-has-receiver = `{ $name }` has a value and a receiver
input-of-other-problem = only { $problems } { NUMBER($n) ->
    [one] has
   *[other] have
} { $key ->
    [idle] an
   *[other] a
} `{ $name }`
input-of-other-problem-help = write `{ $solves } { $problem }` under the first line
problem-lacks-input = the problem `{ $problem }` has no input `{ $name }`
problem-lacks-input-help = it has { $names }; a message begins with a capital
no-such-event = unknown event `{ $name }`
no-such-event-help = the events are { $events }; a message begins with a capital, as in `{ $on } Request(k) { $from } j:`
announcement-without-problem = only a problem has announcements
announcement-without-problem-help = name one under the first line, as in `{ $solves } { $problem }`
problem-lacks-announcement = the problem `{ $problem }` has no announcement `{ $name }`
problem-lacks-announcement-help = it has { $names }
input-never-handled = { $has_roles ->
    [true] no role
   *[false] nothing
} handles the input `{ $name }`

## Layers

declare-layer-help = declare it with `{ $uses } ALGORITHM { $keyword } { $name }`
layer-needs-number = `{ $name }` is several layers
layer-needs-number-help = say which, as in `{ $name }[k]`
layer-has-no-number = `{ $name }` is one layer
layer-has-no-number-help = leave out the number
layer-lacks-port = the layer `{ $layer }` has no { $kind } `{ $name }`
layer-lacks-port-help = it solves `{ $problem }`, which has { $names }
layer-in-later-role = only the first role can have layers of its own
layer-in-later-role-help = write this role first, since a layer numbers its processes from 1
layer-starts-everywhere = `{ $layer }` starts at every process, and in `{ $problem }` only an initiator starts
layer-starts-everywhere-help = solve a problem in which all processes start

## Faults, detectors and timers

two-detectors = a listing assumes one failure detector
two-detectors-help = remove one of them
detector-not-assumed = `{ $keyword }` needs a failure detector, and none is assumed
detector-not-assumed-help = add `{ $assumes } { $perfect }`, or `{ $assumes } { $eventual }`
timer-already-declared = the timer `{ $name }` is already declared
listing-too-many-timers = a listing has at most { NUMBER($most) } named timers
listing-too-many-timers-help = let one timer serve several ends
declare-timer-help = declare it with `{ $keyword } { $name }`
fault-tolerated-twice = `{ $fault }` is tolerated twice
restarts-without-crashes = only a process that has crashed can restart
restarts-without-crashes-help = tolerate `{ $crashes }` too
register-fault-tolerated = a register neither loses nor duplicates
register-fault-tolerated-help = remove `{ $fault }`
tolerance-no-number = this is not a number of faults
tolerance-no-number-help = write it like `{ $fault }(1)` or `{ $fault }((n - 1) / 2)`
property-not-waivable = the problem `{ $problem }` has no property `{ $name }` that can be waived
property-not-waivable-help = only liveness can be: { $names }
nothing-waivable-help = remove this line

## Rounds, shared state, coins and anonymity

daemon-without-shared-state = only shared state has a daemon
daemon-without-shared-state-help = add `{ $assumption }`
daemon-central-and-synchronous = a daemon cannot be both central and synchronous
rounds-not-assumed = `{ $code }` needs synchronous rounds
rounds-not-assumed-help = add `{ $assumes } { $synchronous }`, or count in a variable of your own
count-rounds-help = count in a variable of your own
message-in-shared-state = there are no messages in shared state
send-in-shared-state-help = assign a variable, which a neighbour reads as `j.x`
receive-in-shared-state-help = read a neighbour's variable, as in `{ $when } j.x != x:`
await-in-shared-state = nothing waits in shared state
await-in-shared-state-help = put the condition in the guard of a `{ $when }`
timer-in-rounds = there are no timers in synchronous rounds
timer-in-shared-state = there are no timers in shared state
timer-in-shared-state-help = write a `{ $when }`, which the daemon may delay
action-in-rounds = in synchronous rounds, no action can come at any moment
action-in-rounds-help = test the condition in `{ $on } { $round }:`
rule-in-rounds = quorum rules cannot be combined with synchronous rounds
rule-in-rounds-help = count the messages in their handler; their order adds no states in a round
optional-action-in-shared-state = in shared state, the daemon decides which actions are taken
coin-weight-written = a weight is a whole number above zero
coin-weight-written-help = write `{"{"}0: 1, 1: 3{"}"}` for 1/4 and 3/4, and leave out a side that never comes up
anonymous-reads-name = an anonymous process has no `{ $name }`
anonymous-reads-name-help = break the symmetry with `{ $toss }`, or leave out `{ $anonymous }`
anonymous-sends-process = an anonymous process cannot send the number of a process
anonymous-sends-process-help = a neighbour's number only names the link to it

## What code may read

algorithm-reads-ghost = `{ $name }` is a ghost, so the algorithm cannot depend on it
algorithm-reads-ghost-help = read it only in a property, in an assertion, or to write another ghost
algorithm-reads-system = only a property can see `{ $code }`
algorithm-reads-system-help = a process knows only its own variables, and what messages tell it
own-reads-shared = `{ $name }` is shared, and the variable that it would go into is not
own-reads-shared-help = make that one shared too, as a map from each process
property-reads-own = a property belongs to no process, so it has no `{ $name }`
property-reads-own-help = speak of `p.x` or `p.id`, as in `{ $all }(p.x = 0 { $each } p { $among } { $processes })`
shared-reads-own = this variable belongs to no process, so its first value has no `{ $name }`
use-constants-help = write it with numbers, constants and `{ $fact }`
constant-reads-own = a constant is the same at every process, and `{ $name }` is not
constant-reads-own-help = declare it with `var` in place of `const`
tolerance-reads-own = the faults tolerated are the same at every process, and `{ $name }` is not
tolerance-reads-own-help = write them with numbers, constants and `n`
domain-reads-own = a domain is the same at every process, and `{ $name }` is not
quorum-reads-variable = the size of a quorum cannot depend on a variable
handler-cannot-await = the handler of line { $line } cannot `{ $wait }`: only a start, a recovery, a request, a broadcast or an operation can
handler-cannot-await-help = keep a message aside with `{ $on } Name { $after } CONDITION:`, or write `{ $when } CONDITION:`
first-value-too-early = the first value of `{ $name }` needs `{ $needed }`, which is not declared above it
first-value-too-early-help = move line { $later } above line { $line }
first-value-circular-help = start from a value that does not depend on it
