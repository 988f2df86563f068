### Scenarios, faults, limits, and what an algorithm declares.

## Counts

n-losses = { NUMBER($n) } { NUMBER($n) ->
    [one] loss
   *[other] losses
}
n-duplicates = { NUMBER($n) } { NUMBER($n) ->
    [one] duplicate
   *[other] duplicates
}
n-crashes = { NUMBER($n) } { NUMBER($n) ->
    [one] crash
   *[other] crashes
}
n-restarts = { NUMBER($n) } { NUMBER($n) ->
    [one] restart
   *[other] restarts
}
n-liars = { NUMBER($n) } { NUMBER($n) ->
    [one] liar
   *[other] liars
}
n-requests = { NUMBER($n) } { NUMBER($n) ->
    [one] request
   *[other] requests
}
n-transfers = { NUMBER($n) } { NUMBER($n) ->
    [one] transfer
   *[other] transfers
}
n-broadcasts = { NUMBER($n) } { NUMBER($n) ->
    [one] broadcast
   *[other] broadcasts
}
n-inputs = { NUMBER($n) } { NUMBER($n) ->
    [one] input
   *[other] inputs
}
n-proposals = { NUMBER($n) } { NUMBER($n) ->
    [one] proposal
   *[other] proposals
}
n-votes = { NUMBER($n) } { NUMBER($n) ->
    [one] vote
   *[other] votes
}
n-ids = { NUMBER($n) } { NUMBER($n) ->
    [one] id
   *[other] ids
}

## Words that an option does not have

no-such-channels = unknown kind of channel `{ $name }`
no-such-load = unknown load `{ $name }`
no-such-timers = unknown kind of timer `{ $name }`
no-such-daemon = unknown daemon `{ $name }`
no-such-fault = unknown fault `{ $name }`
no-such-crash-effect = unknown effect of a crash `{ $name }`
no-such-faults = unknown kind of faults `{ $name }`
no-such-assumption = unknown assumption `{ $name }`
no-such-effort = unknown effort `{ $name }`
no-such-order-of-ids = unknown order of ids `{ $name }`
no-such-delay = unknown delay `{ $name }`
no-such-proposals = unknown kind of proposals `{ $name }`
no-such-vote = unknown vote `{ $name }`
no-such-scenario-option = unknown option `{ $name }`
no-such-built-in-problem = unknown problem `{ $name }`
no-such-constant-to-set = unknown constant `{ $name }`

## Values of options

not-a-delay = `{ $text }` is not a delay
range-without-delay = the range { $least }..{ $most } holds no delay above 0
mean-out-of-range = the mean must be above 0 and at most { $most }
not-a-whole-number-up-to = `{ $text }` is not a whole number from 0 to { $most }
no-process-named = no process is named
badly-quoted = { $word } is badly quoted
name-bracket-unclosed = a bracket is never closed
not-one-for-each = { $given } for { n-processes }
not-one-for-each-help = give one to each
too-many-for-one-process = a process makes at most { $most }
member-outside-network = { $role } { $stranger } is not in the network
nobody-in-role = there must be at least one { $role }
sequential-load-unbounded = a sequential load needs a bounded number of requests
one-id-each-help = give one id to each
ids-repeated = processes { $first } and { $second } have the same id, { $id }
ids-repeated-help = ids must be distinct

## Channels, and what takes their place

medium-fifo = FIFO channels
medium-unordered = unordered channels
medium-registers = registers
medium-fifo-rounds = synchronous rounds, FIFO channels
medium-rounds = synchronous rounds
medium-shared-state = shared state, { $is_fair ->
    [true] a fair { $daemon } daemon
   *[false] a { $daemon } daemon
}
register-has-no-faults = a register neither loses nor duplicates

## Faults

unlimited-channel-faults = any number of losses and duplicates
unlimited-faults = any number of losses, duplicates, crashes and restarts
chance-out-of-range = the chance of a fault is from 0 to 1
budget-too-large = a budget holds at most { $most } faults of each kind
unlimited-with-budget = --faults { $kinds } takes no budget
leave-out-option = leave out --{ $option }
more-restarts-than-crashes = there are more restarts than crashes
more-restarts-than-crashes-help = allow as many with --crashes
crash-outside-network = process { $process } is to crash, and is not in the network
restart-before-crash = process { $process } must restart after its crash at { $crash }
crash-while-down = process { $process } is still down at { $time }
not-a-chance = `{ $text }` is not a chance from 0 to 1
not-a-chance-help = write it like `0.1` or `10%`
crash-without-time = `{ $text }` gives no time
crash-without-time-help = write `2@15`, or `2@15..40` to restart at 40
column-reordering = reordering
column-one-loss = one loss
column-one-duplicate = one duplicate
column-one-crash = one crash

## Limits. The French of each begins with « la », « un » or « une », so it may follow any preposition.

limit-steps = the limit of { n-steps }
limit-states = the limit of { n-states }
limit-runs = the end of its { NUMBER($n) } { NUMBER($n) ->
    [one] random run
   *[other] random runs
}
limit-inbox = the limit of { n-messages } waiting for one process
limit-choices = the limit of { NUMBER($n) } { NUMBER($n) ->
    [one] way
   *[other] ways
} to take one step
limit-work = the end of its share of work
limit-one-step = the limit on what one step may do
limit-one-case = the most that the listing or its problem has room for
limit-gap = a counterexample that true stamps do not confirm, even with gaps of up to { $gap } kept exact
limit-interruption = an interruption
limit-time = the time limit of { $time }
limit-memory = the memory limit of { NUMBER($megabytes) } MB
flag-raises-limit = { $flag } raises it
limit-while-writing = writing down every step came to { $limit }
limit-while-drawing = drawing came to { $limit }

## What a step did

remark-tosses = tosses { $value }
remark-chooses = chooses { $value }
remark-resumes-from = resumes { $message } from { $from }
remark-resumes = resumes { $message }
remark-keeps-aside = keeps it aside
remark-timer-set = { $name } set to { $delay_ticks }
remark-timer-cancelled = { $name } cancelled
unnamed-timer = timer
unnamed-action = action { $action }

## How code fails. Each ends a sentence whose subject may have either gender.

made-too-many-choices = made too many choices
had-nothing-to-choose = had nothing to choose from
sent-to-no-neighbour = sent a message to { $to }, which is not its neighbour
used-undeclared-timer = used the timer `{ $name }`, which is not declared
asked-for-no-parameter = asked for `{ $name }`, which is no parameter
asked-for-weight-of-no-link = asked for the weight of a link to { $other }, which is not a neighbour
asked-for-way-of-no-ring = asked which way the ring goes, but the network is not a ring
asked-for-tree-to-build = asked for the given tree, but its problem is to build one
panicked-at = panicked at { $place }: { $message }
panicked-somewhere = panicked: { $message }
panic-without-message = no message
determinism-help = handlers must be deterministic: no clock, entropy, global state or HashMap order

## What an algorithm assumes

needed-complete = a complete network
needed-ring = a ring
needed-tree = a tree
needed-path = a path
network-of-wrong-shape = { $name } needs { $needed }, and { $title } is not one: { $lack }
network-of-wrong-size = { $name } needs { n-processes }, and { $title } has { $found }
try-on-network = try --on { $network }
declared-needs-listing = only a listing can solve a declared problem
one-initiator-only = the problem `{ $problem }` has one initiator, not { $initiators }
one-initiator-only-help = name just one after --initiators
all-must-start = in the problem `{ $problem }` every process starts
channels-not-as-assumed = { $name } assumes { $assumed }, and these are { $given }
timers-not-as-assumed = { $name } assumes patient timers, and these are not
links-without-weights = every link weighs 1; in a file, --weight names the attribute to use
weights-are-scaled = messages and variables count weights in units of { $unit }
spec-has-too-many-timers = an algorithm has at most { $most } named timers
spec-cannot-waive = the problem `{ $problem }` has no property `{ $name }` that can be waived

## Features that do not go together

unlimited-clash = this does not go with --faults { $kinds }: { $why }
unlimited-clash-help = give budgets in its place: --losses, --duplicates, --crashes, --restarts
unlimited-is-unordered = its channels are unordered
unlimited-is-impatient = a timer cannot wait for messages that may never stop
unlimited-loses-any = any message may be lost
unlimited-has-no-turns = requesters cannot take turns
unlimited-bounds-requests = requests must be bounded
unlimited-hides-crashes = a perfect detector must see who is down
daemon-with-messages = { $name } sends messages, so it has no daemon
daemon-with-messages-help = leave out --daemon, which is for a listing that `assumes shared-state`
all-are-liars = at least one process must be no liar
liar-outside-network = the liar { $stranger } is not in the network
features-clash = { $one } cannot be combined with { $other }
feature-rounds = synchronous rounds
feature-shared-state = shared state
feature-liars = liars
feature-quorum-rules = quorum rules
feature-rust = an algorithm in Rust
feature-restarts = restarts
feature-unlimited = --faults
feature-detector = a failure detector
feature-whenever = `whenever`, if there are liars or inputs
feature-registers = registers
feature-owed-inputs = inputs that are owed, such as a release
feature-faults = faults
feature-inputs = a problem that has inputs
feature-history = shared ghosts or a problem's shared variables
feature-toss-and-choose = both `toss` and `choose`
feature-built-in-problem = this built-in problem
clash-rust-help = write it as a listing
clash-unlimited-help = give budgets in its place, such as --crashes 1
clash-rounds-restarts-help = a process that has missed rounds cannot tell which one it is
clash-rounds-detector-help = in rounds, a crash shows as a message that does not come
clash-rounds-whenever-help = state it with `eventually`, or in a problem
clash-rounds-registers-help = for variables that neighbours read, write `assumes shared-state`
clash-rounds-owed-inputs-help = leave out `synchronous`
clash-shared-faults-help = its faults are its first states, which `var x in SET` gives
clash-shared-detector-help = a process can read its neighbours, so it needs none
clash-shared-registers-help = it has no channels
clash-shared-inputs-help = state what must hold with `eventually` or `invariant`
clash-shared-history-help = processes that move together have no order; read `p.x`
clash-shared-draws-help = use only one of them, or assume `central-daemon`
clash-liars-detector-help = a detector cannot tell a liar from a correct process
clash-liars-registers-help = leave out `registers`
clash-liars-problem-help = it does not say what a liar may cause; solve `consensus`, `byzantine-broadcast` or a problem of your own
clash-rules-registers-help = a register holds only its latest message, so nothing can be counted

## Costs

cost-either = { $least } or { $most }
cost-between = { $least } to { $most }
cost-at-least = at least { $least }
cost-per-entry = { $cost } an entry
letter-initiators = initiators
letter-requesters = requesters
letter-eccentricity = eccentricity
letter-diameter = the tree's diameter
letter-broadcasts = broadcasts
letter-operations = operations
letter-transfers = transfers
cost-not-a-formula = the cost `{ $formula }` is not a formula
cost-not-a-formula-help = use numbers, + - * /, brackets, and the letters n, m, k, D, d, q, R, t, b and o
parameter-not-whole = `{ $formula }` is no whole number from 0 to a billion
parameter-not-whole-help = write a number, or a formula such as `n-1`

## What a listing lacks

listing-too-large = the listing is larger than the limit of { $most } KiB
omits-problem = to name a problem, add a line such as `{ $line }`
omits-request = the listing has no `{ $on } { $request }:`, so nothing is done when a process asks
omits-input = the listing has no `{ $on } { $input }`, so nothing is done for one
omits-announcement = the listing never says `{ $announce } { $word }`, and its problem sees only announcements
omits-first-states = no variable is declared with `{ $keyword }`, so only one first state is judged
lie-without-domain = this field has no domain, so there is no telling what a liar may put in it
lie-without-domain-help = say what it can hold, as in `{ $code }`
