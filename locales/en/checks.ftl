### What a check covers and finds.

## Counts

n-random-schedules = { NUMBER($n) } random { NUMBER($n) ->
    [one] schedule
   *[other] schedules
}
n-false-suspicions = { NUMBER($n) } false { NUMBER($n) ->
    [one] suspicion
   *[other] suspicions
}

## The conditions of a case, which are listed with commas. `$by` is a `scope-each` or a `scope-by`

scope-each = each
scope-by = by { $names }
scope-unbounded-requests = unbounded requests
scope-requests = { $requests } { $by }
scope-requests-in-turn = { $requests } { $by } in turn
scope-backlog = none while a channel from the requester holds { n-messages }
scope-up-to = up to { $count }
scope-up-to-each = up to { $count } each
scope-up-to-by = up to { $count } { $by }
scope-up-to-each-by = up to { $count } each { $by }
scope-with-writers = { $operations }, writes by { $names }
scope-liars = with { $names } as the { NUMBER($n) ->
    [one] liar
   *[other] liars
}
scope-initiators = started by { $names }
scope-all-ids = all ids from 1 to n + 1
scope-ids = ids { $ids }
scope-proposing-ids = each proposing its id
scope-proposals = proposals { $values }
scope-all-proposals = every mix of binary proposals
scope-votes = votes { $votes }
scope-all-votes = every mix of votes
scope-perfect-detector = a perfect detector
scope-any-suspicions = any number of false suspicions
scope-crashes-lose = crashes losing what is in flight
scope-crashes-lose-nothing = crashes losing nothing
scope-patient-timers = patient timers
scope-most-down = at most { $most } down at once
scope-most-down-in-role = at most { $most } of `{ $role }` down

## What a "holds" rests on, and what it leaves out

scope-rests-on = it rests on { $bounds }
scope-most-processes = at most { n-processes }
gap-no-fault = no fault was tried, since it does not say that it `{ $tolerates }` any
gap-fault = { $fault }
gap-one-sender = it tolerates { $faults }, but on { n-processes } those were checked only with one sender
gap-two-clients = it tolerates { $faults }, but on { n-processes } those were checked only with two clients
gap-safety = it tolerates { $faults }, but on { n-processes } those were checked only for safety
gap-never = it tolerates { $faults }, but those were never checked on { n-processes }

## The rungs of the ladder

rung-this-network = this network
rung-connected = every connected network
rung-complete = the complete network
rung-ring = the ring
rung-trees = every tree
rung-path = the path
rung-covered = { $networks } of { n-processes }, { $conditions }
rung-requests-each = { n-requests } each
rung-same-options = the same options
rung-other-initiators = every other initiator
rung-weights = { $n } ways to weigh the links
rung-any-initiators = any set of initiators
rung-safety-under = safety under { $faults }
rung-one-sender = any one sender
rung-two-clients = any two clients
rung-with-backlog = { $conditions }, with a backlog of { $n }
rung-sampled = { $schedules } on { n-processes }
rung-sampled-sizes = { $schedules } on { $least } to { $most } processes
rung-suggested = a case of { n-processes } that the failed proof suggests

## Advice, and what explains a violation

advice-assume = If it is meant only for { $cases }, add `{ $line }`.
advice-assume-in-model = If it is meant only for { $cases }, add `{ $line }` to the model, which fails here too.
advice-fifo = FIFO channels
advice-all-initiate = runs in which every process initiates
advice-complete = complete networks
advice-rings = rings
advice-trees = trees
explanation-trap = Whatever the coins give, the scheduler can keep the run within a set of { n-states }.
explanation-choice = The cycle goes through `{ $choose }`, which is the adversary's. For a random draw, write `{ $toss }`.
explanation-timers = Patient timers expire one at a time, so they are not rounds. For rounds, write `{ $line }`.
goal-never-achieved = `{ $name }` is waived, but no run at all achieves it, in any case checked.
goal-never-reached = No run reaches "{ $name }", in any case checked.

## What explains a limit

growth-endless = The states may be endless: in one long run, { $things } { NUMBER($n) ->
    [one] keeps
   *[other] keep
} growing.
growth-of-channel = the channel from { $from } to { $to } (to { n-messages })
growth-of-variable = the variable `{ $name }` (to { $size })
growth-of-field = what `{ $kind }` carries (to { $size })
growth-kept-exact = { $growth } Line { $line } needs more than the order of the values of `{ $name }`, so they are kept exact.
overrun-on-network = { $overrun } That was on { $network }.

## Notes and warnings

note-no-problem = no problem is named, so nothing is judged but { $judged }
note-numbers = to the listing a process is its number: { $numbers }
note-number-of = { $name } is { $number }
note-turns = requesters that take turns never compete, so `exclusion` shows little; `{ $name }` was tried on { $runs } random runs, and not judged on every schedule
note-no-costs = no run ends, so there are no costs
note-time-out-of-reach = the time, in { time-unit }, is out of reach in this case
note-chances-need-budgets = the chances need budgets of faults
note-chances-out-of-reach = the chances are out of reach in this case
note-runs-cut = { n-runs } had not ended at --max-steps
note-only-two-processes = it holds only on 2 processes, since 3 are out of reach
note-cases-given-up = some larger cases were given up. { $overrun }
note-unlike-model = its messages differ from the model's: { $own } against { $due } on { $covered }; where textbooks differ, give --like a listing of your own
note-idle-traffic = it sends messages for ever, even while nobody asks
warning-never-runs = the { $part } at line { $line } never runs, in any case checked

## What a check refuses

family-size-out-of-range = N must be from 1 to { $limit }
family-with-list = the networks differ, so a list of ids or of processes cannot fit them all
family-with-list-help = name process 1, which takes every place, or all; for ids, try --ids all
family-unsuited = no network of that size suits { $algorithm }
property-name-of-problem = the problem already has a property called `{ $name }`
property-name-of-problem-help = give yours another name
costs-of-random-runs = costs are exact over all schedules, which random runs do not cover
costs-with-faults = costs are over runs without faults
costs-with-unbounded-requests = costs are over complete runs, and there are none with unbounded requests
faults-by-chance-in-check = a check tries faults at every point, not by chance or at a time
faults-by-chance-in-check-help = give budgets: --losses, --duplicates, --crashes
unlimited-hides-transit = with no limit on faults, no property can read `in_transit`
unlimited-hides-transit-help = give budgets in its place: --losses, --duplicates, --crashes, --restarts
too-wide-to-check = a check of every schedule is limited to { n-processes }
too-wide-to-check-help = try --random 100
replay-went-otherwise = a run that the search found went otherwise when it was replayed
process-behaved-two-ways = process { $process } behaved in two ways from the same state

## The graph of configurations

configurations-title = { $name } on { $network }, { $daemon } daemon
configurations-with-messages = { $name } sends messages, so its states are more than its variables
configurations-with-messages-help = --states is for a listing that `{ $line }`
configurations-no-such-variable = unknown variable `{ $name }`
configurations-too-many = there are more than { NUMBER($n) } configurations, which is too many to draw
configurations-too-many-help = take a smaller network, or smaller constants
configurations-at-limit = the search came to { $limit }
configurations-step-fails = a step fails in some configuration
configurations-step-fails-help = `jeton check` shows where
