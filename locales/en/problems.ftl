### The properties of problems, and how they are broken. The French has the French keywords of listings.

## Verdicts

verdict-word-holds = holds
verdict-word-violated = violated
verdict-word-incomplete = incomplete
verdict-word-waived = waived
property-word-holds = holds
property-word-violated = violated
property-word-unknown = unknown
property-word-waived = waived
nothing-decided = nothing was decided
nothing-delivered = nothing was delivered
nothing-read = nothing was read

## What all problems share

demands-no-error = no handler fails
demands-termination = the run ends
demands-always = true between any two steps
demands-finally = true in the end
demands-eventually = true from some step on
demands-response = each trigger is answered
demands-reachable = true in some state of some run
demands-assertion = an assertion, under `no-error`
noun-any-problem = this problem
outcomes-distinct = distinct
caveat-unheard = nothing is owed if every initiator crashes before a survivor has heard from it
when-ended = Nothing more can happen
when-cycling = A fair cycle can repeat for ever
demands-done = the initiator announces `done`
named-processes = { NUMBER($n) ->
    [one] process
   *[other] processes
} { $names }
goal-achieved = It is achieved.
foreign-announcement = Process { $process } announced `{ $word }`, which the problem `{ $problem }` does not have.
goal-reached = It is reached.

## Why a process cannot get an input. A sentence that begins with `cannot` follows the process's name.

input-verb = { $input ->
    [release] release
    [transfer] transfer
    [idle] go idle
    [broadcast] broadcast
    [read] read
    [write] write
   *[request] request
}
input-refused = cannot { input-verb }: { $cause }
input-refused-now = cannot { input-verb } now
input-absent = { $input ->
    [transfer] `{ $problem }` has no transfers
    [idle] only termination detection has that
    [broadcast] `{ $problem }` has no broadcasts as inputs
    [read] only a register is read
    [write] only a register is written
   *[request] `{ $problem }` has no requests
}
input-not-of-role = its role has no handler for that
input-out-of-turn = it is the turn of { $other }
input-not-among = it is not among the --{ $option }
inputs-spent = it has made the { $made } that --{ $option } allows
input-not-inside = it is not inside
input-while-inside = it is inside
input-while-waiting = it is still waiting
input-while-pending = its { $pending } has not ended
input-to-stranger = { $other } is not its neighbour
input-while-idle = it is idle
idle-already = is idle already

## Broadcast

demands-informed = every process is informed
demands-done-last = `done` comes only at the initiator, after all are informed
caveat-broadcast = `done` need not come if the initiator crashes
done-elsewhere = Process { $process } announced `done`, but is not the initiator.
done-before-informed = `done` came too early: { $who } { NUMBER($n) ->
    [one] is
   *[other] are
} not informed yet.
never-informed = { when-ended }, and { $who } { NUMBER($n) ->
    [one] is
   *[other] are
} not informed.
broadcast-never-done = Deadlock: nothing more can happen, and `done` never came.

## Gather

demands-right-total = a total comes only at the initiator, and is the sum of all ids
demands-gathered = the total is announced
caveat-gather = no total is owed if the initiator crashes
total-elsewhere = Process { $process } announced the total { $total }, but is not the initiator.
total-wrong = Process { $process } announced the total { $total }, but the ids add up to { $sum }.
total-wrong-for-survivors = Process { $process } announced the total { $total }, but the ids add up to { $sum }, and those of the survivors to { $least }.
total-never-came = Deadlock: nothing more can happen, and no total came.
total-not-owed = the initiator has crashed, so no total is owed
total-lacks-crashed = the total lacks ids of processes that crashed

## Trees. A flaw is a clause, which ends one of several sentences.

demands-spanning = the parents form a tree rooted at the initiator
demands-depth-first = every link joins a process to one of its ancestors
demands-breadth-first = each path from the root has the fewest links
demands-shortest-paths = each path from the root weighs least
demands-children = any children announced match the parents
outcomes-trees = distinct trees
caveat-tree = the tree may pass through a process that has crashed
tree-not-mended = { $who } { NUMBER($n) ->
    [one] has
   *[other] have
} crashed, and the tree is not mended
flaw-root-has-parent = the initiator, { $root }, has taken { $parent } as its parent
flaw-orphans = { $who } { NUMBER($n) ->
    [one] has
   *[other] have
} no parent
flaw-cycle = { $who } { NUMBER($n) ->
    [one] is its own parent
   *[other] are each other's ancestors
}
flaw-distant-parent = the parent of { $child }, { $parent }, is not its neighbour
flaw-cut-off = { $who } { NUMBER($n) ->
    [one] hangs
   *[other] hang
} from a crashed process that never joined the tree
flaw-cross-link = the link between { $a } and { $b } joins two separate branches
flaw-short-cut = process { $process } is at distance { $has } in the tree, but { $could } through { $neighbour }
flaw-children = process { $process } announced as its children { $announced }, but is the parent of { $children }
flaw-root-never-done = `done` never came at the initiator, which does not know of the end
flaw-never-done = `done` never came
tree-done-early = `done` has come, but { $flaw }.
tree-stuck = Deadlock: nothing more can happen, and { $flaw }.
tree-ends-flawed = { when-ended }, and { $flaw }.
parent-is-no-process = Process { $process } took { $parent }, no process, as its parent.
demands-minimum = the branches form the minimum tree
branch-to-stranger = Process { $process } announced a branch to { $end }, which is not its neighbour.
flaw-spare-branch = the link between { $a } and { $b } is a branch, but not in the minimum tree
flaw-missing-branch = the link between { $a } and { $b } is in the minimum tree, but no branch
flaw-no-path = no branches make a path between { $a } and { $b }

## Stabilisation. `$when` names a state of a cycle, such as "2 steps into the cycle".

demands-legitimate-tree = the parents come to form a breadth-first tree, and stay so
tree-never-stabilises = The tree never stabilises: { $when }, { $flaw }.
demands-legitimate-ring = one privilege is left at last, and stays the only one
demands-circulation = every process is privileged again and again
several-privileges = The ring never stabilises: { $who } are privileged { $when }.
no-privilege = The ring never stabilises: nobody is privileged { $when }.
privilege-stuck = Deadlock: nothing more can happen, so no privilege goes round.
never-privileged = Process { $process } is never privileged while the cycle repeats.

## Mutual exclusion

noun-mutual-exclusion = mutual exclusion
demands-exclusion = never two inside
demands-asked = none enters unasked
demands-served = every request is served
demands-causal-exclusion = no two critical sections are causally independent
outcomes-entries = distinct orders of entry
entered-unasked = Process { $process } entered the critical section without asking.
entered-twice = Process { $process } entered twice for one request.
several-inside = Processes { $inside } are inside the critical section at once.
request-deadlocked = Deadlock: { $who } { NUMBER($n) ->
    [one] waits
   *[other] wait
} to enter, and nothing more can happen unless another asks.
request-starves = Starvation: process { $process } waits for ever while the cycle repeats.
entries-independent = Process { $process } entered with no chain of messages from the exit of process { $previous }: under other delays both are inside at once.

## Election

demands-one-leader = all announcements name one id
demands-real-leader = some process has the id announced
demands-known-leader = every process announces the leader
outcomes-leaders = distinct leaders
caveat-election = the leader that the survivors agree on may be one that has crashed
two-leaders = Two leaders: process { $a } announced the id { $first }, and process { $b } the id { $second }.
leader-changed = Two leaders: process { $process } announced the id { $first }, and then the id { $id }.
leader-is-nobody = Process { $process } announced the id { $id }, which nobody has.
leader-never-announced = { when-ended }, and { $who } { NUMBER($n) ->
    [one] has
   *[other] have
} announced no leader.
leader-has-crashed = the leader, { $leader }, has crashed: an election demands agreement, not a live leader
demands-final-leader = in the end, all correct processes name one leader
demands-live-leader = that leader is correct
names-leader = process { $process } names the id { $id }
names-no-leader = process { $process } names no leader
leader-missing = { $when }, and { $view }.
leaders-differ = { $when }, and { $first }, while { $second }.
final-leader-is-nobody = { $when }, and all name the id { $id }, which nobody has.
final-leader-is-down = { $when }, and the leader is process { $leader }, which has crashed.

## Transfers and termination detection. `$transfer` is a `transfer-as-subject`, which ends with a comma.

transfer-as-subject = transfer { $value }, from { $from } to { $to },
demands-faithful = a transfer is delivered only where it was sent, and once
demands-delivered = every transfer is delivered
transfer-delivered-twice = Process { $process } delivered transfer { $value } twice.
transfer-invented = Process { $process } delivered { $value }, which nobody has transferred to it.
transfer-never-delivered = Nothing more can happen, and { $transfer } was never delivered.
noun-termination-detection = termination detection
demands-not-early = no `done` while a process is active or a transfer in flight
demands-detected = `done` comes once the computation ends
caveat-detection = `done` need not come if the initiator crashes, and no transfer is owed to a process that has crashed
done-while-active = `done` came too early: { $who } { NUMBER($n) ->
    [one] is
   *[other] are
} active.
done-while-in-flight = `done` came too early: { $transfer } is in flight.
end-never-detected = The computation has ended, nothing more can happen, and `done` never came.

## Snapshots

noun-snapshots = snapshots
demands-consistent = no transfer is delivered before the cut and made after it
demands-channels = the channels recorded hold just the transfers that cross the cut
demands-completes = every process records its state
demands-part-done = each process announces `done`, once its part is recorded
outcomes-snapshots = distinct snapshots
caveat-snapshot = no snapshot is owed if every initiator crashes before a survivor has recorded
snapshot-cut-inconsistent = The snapshot is wrong: { $transfer } is delivered before the cut, but made after it.
snapshot-recorded-though-later = The snapshot is wrong: { $transfer } is recorded in its channel, but made after the cut.
snapshot-recorded-though-delivered = The snapshot is wrong: { $transfer } is recorded in its channel, but delivered before the cut.
snapshot-done-without-recording = The snapshot is wrong: { $transfer } crosses the cut, but its receiver is `done` without recording it.
snapshot-crossing-not-recorded = The snapshot is wrong: { $transfer } crosses the cut, but is not recorded in its channel.
snapshot-invents-transfer = Process { $process } recorded { $value } in a channel, which nobody has transferred to it.
snapshot-state-twice = Process { $process } recorded its state twice.
snapshot-transfer-twice = Process { $process } recorded transfer { $value } twice.
snapshot-done-first = Process { $process } announced `done` before `recorded`.
snapshot-unfinished = { when-ended }, and { $who } { NUMBER($n) ->
    [one] has
   *[other] have
} not announced `{ $word }`.

## Consensus and atomic commit

demands-agreement = no two correct processes decide differently
demands-uniform-agreement = no two processes decide differently, even if one crashes
demands-validity = what is decided was proposed
demands-validity-with-liars = if all but the liars propose one value, no other is decided
demands-integrity = no process changes its mind, though it may repeat its decision
demands-decided = every correct process decides
outcomes-decisions = distinct decisions
caveat-consensus = a process that crashes may have decided otherwise: `uniform-consensus` forbids that
never-decided = { $when }, and { $who } { NUMBER($n) ->
    [one] has
   *[other] have
} not decided.
decided-against-all = Process { $process } decided { $value }, though all but the liars proposed { $proposed }.
decided-unproposed = Process { $process } decided { $value }, which nobody proposed.
decided-twice = Process { $process } decided { $first }, and then { $value }.
decisions-differ = Process { $a } decided { $first }, and process { $b } decided { $second }.
demands-commit-agreement = none commits where another aborts, even if one crashes
demands-commit-validity = a commit comes only if all voted yes
demands-abort-validity = an abort comes only after a no, a fault or a suspicion
committed-despite-no = Process { $process } committed, though process { $objector } voted no.
committed-and-aborted = Process { $process } has both committed and aborted.
commits-differ = Process { $committed } committed, and process { $aborted } aborted.
aborted-without-cause = Process { $aborted } aborted, though all voted yes, nothing failed and nobody was suspected.

## Reliable broadcast

noun-reliable-broadcast = reliable broadcast and its kin
demands-delivery-integrity = only what was broadcast is delivered, and once
demands-delivery-integrity-in-each-life = only what was broadcast is delivered, and once between restarts
demands-delivery-validity = a correct sender delivers its own
demands-delivery-agreement = what a correct process delivers, all correct ones do
demands-delivery-uniform-agreement = what any process delivers, all correct ones do
demands-fifo-order = each sender's are delivered in the order sent
demands-causal-order = each comes after all that its sender had sent or delivered
demands-total-order = correct processes deliver in one order
demands-uniform-total-order = all processes deliver in one order, even those that crash
outcomes-deliveries = distinct deliveries
caveat-reliable-broadcast = a process that crashes may have delivered what no other does: `uniform-broadcast` forbids that
value-with-sender = { $value } (from { $sender })
delivered-unsent = Process { $process } delivered { $value }, which nobody has broadcast.
delivered-twice = Process { $process } delivered { $value } twice.
delivered-before-cause = Process { $process } delivered { $value } before { $cause }, which its sender had delivered before it broadcast.
delivered-before-earlier = Process { $process } delivered { $value } before { $earlier }, which its sender broadcast first.
replayed-out-of-order = Two orders: process { $process } delivered { $value } where, before its crash, it had delivered { $before }.
orders-differ = Two orders: process { $b } delivered { $of_b }, and process { $a } delivered { $of_a }.
own-never-delivered = { $when }, and process { $process } has not delivered { $value }, its own broadcast.
delivered-by-some = { $when }, and process { $process } has not delivered { $value }, though process { $holder } has.

## Registers and objects

noun-register = a register
demands-linearizable = each operation seems to take effect at one moment within it
demands-completed = every operation of a correct process ends
outcomes-results = distinct results
read-unwritten = No order is possible: the read by { $process } returned { $value }, which nobody had begun to write.
read-stale = Two operations cannot be ordered: the read by { $process } returned { $value }, but began after the end of { $is_read ->
    [true] a read
   *[false] the write
} of { $newer }, which is newer.
answer-without-operation = Process { $name } announced `{ $word }`, with no such operation under way.
operation-never-ends = { $when }, and { $who } { NUMBER($n) ->
    [one] has
   *[other] have
} an operation under way.
reply-without-operation = Process { $process } announced `reply`, with no operation under way.
declared-object-fails = The object { $name } { $text }.
too-many-orders = The open operations can be ordered in more than { NUMBER($most) } ways.
no-order-of-operations = No order of the operations is possible: { $operation } by { $process } returned { $reply }, and could only have returned { $possible }.
results-or = { $others } or { $last }

## Problems that are written in the language. `$text` says how their code failed, and its French has a masculine subject.

first-status-fails = The first status of process { $process } { $text }.
listing-inputs-fails = Listing the inputs of process { $process } { $text }.
problem-input-fails = The input `{ $term }` of process { $process } { $text }.
problem-announcement-fails = The announcement `{ $term }` of process { $process } { $text }.
problem-crash-fails = The crash of process { $process } { $text }.
cycle-so-no-end = { $when }, so the run never ends.
shared-variable-shown = shared { $shown }
operation-has-condition = an operation can be called at any time, whatever `{ $name }` is
operation-has-condition-help = test it in the block, and return a value that says so
inputs-depend-on-others = `{ $name }` depends on other processes, so it cannot say which inputs this one gets
inputs-depend-on-others-help = use constants here, or a `var` that is never computed from a shared one
