### The reports of runs and checks.

## What all reports share

report-note = note:
report-warning = warning:
report-clauses = { $first }; { $second }
report-algorithm-on = { $algorithm } on { $network }
report-subject = { $title }: { $processes }, { $links }, { $medium }
report-subject-family = { $title }: { n-networks }, { $medium }
report-stopper = The { $what }
report-stopped = { report-stopper } came to { $limit }.
report-stopped-with-remedy = { report-stopper } came to { $limit }; { flag-raises-limit }.
report-repeat = To repeat it: { $command }
property-word-not-judged = not judged

## Verdicts. `$verdict` is a word such as "holds"

verdict-title = Verdict:
verdict-on-every-schedule = { $verdict } on every schedule ({ $states })
verdict-on-this-case = { $verdict } on every schedule of this case ({ $states })
verdict-on-several-cases = { $verdict } on every schedule of { n-cases } ({ $states })
verdict-after-random-runs = { $verdict }. Nothing broke in { $schedules }, which proves nothing of the others.
verdict-after-random-runs-of-cases = { $verdict }. Nothing broke in { $schedules } of { n-cases }, which proves nothing of the others.
verdict-after-states = { $verdict }, after { $states }. { $stopped }
verdict-after-states-of-cases = { $verdict }, after { $states } of { n-cases }. { $stopped }
verdict-so-far = { $verdict } so far. The schedule stops before the end, so only safety is judged.
verdict-in-run = { $verdict } in this run
verdict-in-served-run = { verdict-in-run }, which stops once every request is served
verdict-in-settled-run = { verdict-in-run }, which stops once it has stayed legitimate for a while
verdict-in-cycling-run = { verdict-in-run }, whose last steps repeat for ever
verdict-reservation = but { $remark }

## Counterexamples

report-counterexample = Counterexample:
report-steps-on = { $steps } on { $network }
report-case-with-ids = { $case }, with ids { $ids }
report-run-too-large = too large to draw; --save writes its steps

## The ladder. `$is_first` says that it has kept to the network of the first case

ladder-title = Further cases:
ladder-by-size = { $networks }, by number of processes
ladder-holds = { $is_first ->
    [true] holds
   *[false] holds on { $sizes }
}
ladder-fails = { $is_first ->
    [true] fails
   *[false] fails on { $sizes }
}
ladder-out-of-reach = { $is_first ->
    [true] out of reach
   *[false] out of reach: { $sizes }
}
ladder-only-sampled = Only sampled: { $cases }.
ladder-no-other-claim = Nothing is claimed of any other case.
ladder-no-claim-but-proof = Nothing but the proof is claimed of any other case.

## Proofs

report-proved = { $names } { NUMBER($n) ->
    [one] is
   *[other] are
} proved { $scope }.
report-unproved = { $names } { NUMBER($n) ->
    [one] is
   *[other] are
} unknown for every n: { $reason }.
report-proof = Proof:
report-no-proof = there is none for every n, so there is nothing to explain.
report-proof-facts = { $reasons }. In each, for any two processes p and j:

## Costs and chances

report-cost = Cost
report-cost-of-complete-runs = Cost over all complete runs
report-cost-from-any-state = Cost over all runs, from any first state
report-expected-cost = Expected cost, from the best scheduler and first state to the worst
report-chances = Chances in the first case, from the worst scheduler to the best
report-messages = messages
report-bits = bits
report-bits-meaning = types and numbers carried
report-time = time
report-time-meaning = simulated
report-outcomes = outcomes
report-outcomes-in-one-case = { $kind }, at most, in one case
report-textbook = textbook:
report-unlike-textbook = differs from the textbook:
report-textbook-of-whole-run = textbook, for a whole run: { $formula }
report-formula-with-letters = { $formula } with { $letters }
report-formula-here = { $formula }, here { $here }
range-between = { $least } to { $most }
range-from = { $least } or more
range-without-bound = { $least } or more, without bound

## Units of time. Each meaning follows a number of its unit

time-unit = { $unit }
time-of-changes = that change a variable, until it is legitimate for good
time-until-legitimate = until it is legitimate for good
time-of-rounds = up to the last in which a message is received
time-of-daemon = of the daemon, until nothing is enabled
time-of-chain = the longest chain of messages

## What a run achieved

report-faults = Faults:
report-faults-excuse = { $faults }; nothing is demanded of { $names }
outcome-none = { $is_stuck ->
    [true] none
   *[false] none yet
}
outcome-informed = Informed:
outcome-informed-count = { NUMBER($informed) } of { n-processes }
outcome-total = Total:
outcome-leader = Leader:
outcome-leader-with-id = process { $process }, whose id is { $id }
outcome-snapshot = Snapshot:
outcome-recorded-count = { NUMBER($recorded) } of { n-states } recorded
outcome-before-cut = delivered before the cut
outcome-in-channels = in the channels
outcome-termination = Termination:
outcome-detection = { $detected ->
    [true] announced
   *[false] not announced
}, after { n-transfers }
outcome-decided = Decided:
outcome-nothing = nothing
outcome-commit = commit
outcome-abort = abort
outcome-delivered = Delivered:
outcome-last-read = Last read:
outcome-no-read = no read has ended
outcome-no-value = none
outcome-privileged = Privileged:
outcome-nobody = nobody
outcome-entries = Entries:
outcome-no-entries = { $is_stuck ->
    [true] none
   *[false] none yet
}
outcome-entries-in-all = … ({ NUMBER($n) } in all)
outcome-everywhere = { $result } everywhere
outcome-at = { $result } at { $names }
outcome-tree = Tree:
outcome-branches = { n-links }, of weight { $weight }
outcome-branches-in-json = --json gives every branch
outcome-tree-too-large = too large to draw; --json gives every parent
outcome-tree-under = { n-processes } under { $root }
outcome-tree-of-height = { outcome-tree-under }, of height { NUMBER($height) }
outcome-distance = at { $distance }
outcome-outside-tree = not in the tree: { $names }

## Notes on a run

note-never-accepted = { n-messages } never accepted
note-budget-unspent = only a check spends a budget of faults; a run takes --lose, --duplicate and --crash

## The table of faults

fault-table-title = Every schedule on { $network }, with one input each
fault-table-with-option = with --{ $option } { $value }
fault-table-on = on { $network }
fault-table-key-names = A name is a property that some schedule breaks; `jeton check` shows how.
fault-table-key-marks = ? is a check that came to a limit, and - a fault that registers or shared state cannot have.

## What an algorithm or a run refuses

no-such-algorithm = unknown algorithm `{ $name }`
no-such-parameter-to-set = unknown parameter `{ $name }`
algorithm-without-parameters = { $algorithm } has no parameters
budget-in-run = only a check spends the budget of `{ $option }`
budget-in-run-help = call `check`, or give the run its faults with `lose`, `duplicate` and `crash`
long-schedule-help = stop sooner with --max-steps
long-trace-help = save the schedule instead, or stop sooner with --max-steps
too-wide-to-trace = a trace holds a vector clock at every step, and is limited to { n-processes }
too-wide-to-trace-help = save the schedule instead
run-not-writable = the run cannot be written down. { $overrun }
run-not-repeatable = { $algorithm } ran differently the second time
real-run-of-shared-state = shared state cannot run on real machines: no process can read another's variables
real-run-of-shared-state-help = simulate it, or send the variables, as `dijkstra-ring` does over registers
real-run-of-program = a program of --exec is only simulated and checked
real-run-with-liars = a real run can have no liars, since every member runs the algorithm
real-run-with-liars-help = leave out --liars and --lying
real-run-with-faults = only a simulated run can be given faults
real-run-with-faults-help = leave out --lose, --duplicate and --crash

## The properties of an algorithm in Rust

predicate-failed = The property "{ $name }" { $failure }.
predicate-invariant-false = The invariant "{ $name }" is false.
predicate-finally-false = Nothing more can happen, and "{ $name }" is false.
predicate-eventually-false = The property "{ $name }" never comes to stay true.
predicate-response-false = The property "{ $name }" is false: its trigger comes true, and its answer never follows.
