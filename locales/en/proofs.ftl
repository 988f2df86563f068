### Proofs for every number of processes.

## What a proof covers and assumes

proof-every-n = every n
proof-scope = for { $covers }, assuming { $assumes }
proof-any-requests = any number of requests
proof-any-votes = any votes
proof-any-inputs = any number of inputs
proof-any-initiators = any initiators
proof-any-one-initiator = any one initiator
proof-any-ids = any positive ids
proof-complete = a complete network
proof-ring = a ring
proof-fifo = FIFO channels
proof-all-initiate = all as initiators
proof-no-faults = no faults

## How an attempt ends

proof-found = { NUMBER($views) } { NUMBER($views) ->
    [one] view
   *[other] views
} of { n-processes } cover every reachable state
proof-bad-view = a view of { n-processes } breaks it, though perhaps no run does
proof-too-many-views = the views of { n-processes } are too many for this effort
proof-at-limit = the search for a proof came to { $limit }
proof-one-lack = The views { $lack }
proof-two-lacks = The views { $one }, and { $other }
proof-lacks-condition = cannot settle `{ $condition }` ({ $place })
proof-lacks-variables = keep too little of { $names }
proof-lacks-counts = cannot count the messages { $names }
proof-unconfirmed = the check of the proof has failed, which is a bug in Jeton

## What the method does not cover

proof-beyond-assumption = the method does not cover `{ $code }`
proof-beyond-layers = the method does not cover layers
proof-beyond-roles = the method does not cover roles
proof-beyond-quorum = the method does not cover a quorum rule
proof-beyond-guarded-after = the method does not cover `{ $after }` beside `{ $when }`
proof-beyond-object = the method does not cover an object
proof-beyond-shared = the method does not cover a problem with shared variables
proof-beyond-rounds = the method does not cover rounds

## Why an attempt gives up

proof-unnamed-processes = it speaks of more processes than a view names
proof-odd-leader = the views cannot tell that the leader is an id ({ $place })
proof-view-stamps = a view has too many stamps
proof-landmarks = it singles out too many processes
proof-step-stamps = a step makes too many stamps
proof-repeated-key = a map may be given one key twice
proof-large-value = a value grows too large
proof-shared-ghosts = a view does not hold shared ghosts
proof-all-messages = a view does not hold every message in transit
proof-endless-recursion = a recursion does not settle
proof-waiting-handlers = too many handlers may wait at once
proof-many-messages = a step may send too many messages to one process
proof-many-cases = a step has too many cases
proof-endless-loop = a loop or a recursion does not settle

## The facts that `--explain` lists. Each statement is said as it is if `$truth`, and else denied

fact-equivalence = { $one } exactly when { $other }
fact-implication = if { $condition }, then { $result }
fact-is-true = { $truth ->
    [true] { $subject } is true
   *[false] { $subject } is false
}
fact-counts = { $truth ->
    [true] { $subject } counts { $j }
   *[false] { $subject } does not count { $j }
}
fact-is-in = { $truth ->
    [true] { $subject } is in { $whole }
   *[false] { $subject } is not in { $whole }
}
fact-is-inside = { $truth ->
    [true] { $subject } is inside
   *[false] { $subject } is not inside
}
fact-is-asking = { $truth ->
    [true] { $subject } is waiting to enter
   *[false] { $subject } is not waiting to enter
}
fact-has-committed = { $truth ->
    [true] { $subject } has committed
   *[false] { $subject } has not committed
}
fact-has-aborted = { $truth ->
    [true] { $subject } has aborted
   *[false] { $subject } has not aborted
}
fact-votes-yes = { $truth ->
    [true] { $subject } votes yes
   *[false] { $subject } votes no
}
fact-is-initiator = { $truth ->
    [true] { $subject } is an initiator
   *[false] { $subject } is not an initiator
}
fact-is-leader = { $truth ->
    [true] { $subject } has been announced as the leader
   *[false] { $subject } has not been announced as the leader
}
fact-is-root = { $truth ->
    [true] { $subject } is the root
   *[false] { $subject } is not the root
}
fact-is-process = { $truth ->
    [true] { $subject } is process { $number }
   *[false] { $subject } is not process { $number }
}
fact-was-sent = { $truth ->
    [true] some { $subject } has been sent to { $p }
   *[false] no { $subject } has been sent to { $p }
}
fact-is-on-its-way = { $truth ->
    [true] some { $subject } is on its way to { $p }
   *[false] no { $subject } is on its way to { $p }
}
fact-compared-with = what { $name } has been compared with
fact-message-from = { $name } from { $sender }
fact-message-with = { $name } with { $field }
