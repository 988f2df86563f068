### Simulated runs.

## What a run cannot do

run-unbounded = a run with unbounded requests would never end
run-unbounded-help = give --requests a number
run-faults-endless = nothing stabilises while faults go on for ever
run-faults-endless-help = a check takes --losses and --duplicates
run-time-overflows = simulated time overflowed
run-time-overflows-help = use shorter delays
run-process-failed = Process { $process } { $failure }.

## The steps that a person is offered

offer-copy = copy { $number }

## Why a round or a daemon does not allow a step

step-not-allowed = process { $process } cannot take this step: { $objection }
objection-no-rounds = there are no rounds
objection-not-shared = only in shared state do processes move together
objection-unstarted = some process has yet to start
objection-synchronous = all enabled processes move together, so write `with next` after each but the last
objection-central = under a central daemon, one process moves at a time
objection-alone = no other process is left to move with it
objection-no-action = in shared state there are only actions
objection-round-begun = it has begun this round already
objection-messages-due = some messages of this round have yet to be received
objection-quiet = the run has ended, since no round would change anything
objection-late-crash = a process crashes before it receives, or between two rounds
objection-restart = no process restarts in synchronous rounds
objection-round-not-begun = some process has yet to begin the round
objection-second-lie = in a round, a liar sends each receiver at most one message of each type

## Why a step of a schedule is impossible. Each `cannot-step-…` ends the sentence of `step-impossible`.

step-impossible = process { $process } { $cause }
cannot-step-init = has taken its first values already: `init` lines come before all steps
cannot-step-liar = is a liar, so it only lies
cannot-step-restart = cannot restart: it has not crashed
cannot-step-crashed = has crashed
cannot-step-recover = cannot recover: it has not just restarted, or has no handler for that
cannot-step-no-detector = has no failure detector
cannot-step-started = has already started
cannot-step-start = cannot start: it is not an initiator
cannot-step-patient-timer = has a patient timer, which waits for all that is owed and for shorter timers
cannot-step-timer = has no timer set
cannot-step-named-timer = has no timer `{ $name }` set
cannot-step-suspect = cannot begin to suspect { $other }
cannot-step-trust = cannot trust { $other } again: it is down, or not suspected
cannot-step-action = cannot take action { $action }: its guard does not hold
cannot-step-receive = cannot receive from { $sender }: { $cause }
cannot-step-fault = cannot { $fault } a message from { $sender }: { $cause }

## Why a message cannot be taken from its channel

replay-no-channel = they are not neighbours
replay-channel-empty = the channel is empty
replay-sender-unstarted = the channel is empty, and the sender has not started
replay-no-such-message = no such message is in the channel, which holds { $held }
replay-channel-never-fails = a register never fails, nor does a channel to oneself
replay-not-first = the channel is FIFO, and { $message } comes first
replay-for-next-round = { $message } is for the next round
replay-declined = it declines { $message } for now

## Lies, inputs and choices in a schedule

replay-no-liar = process { $from } is no liar
replay-no-liar-help = add `#! lying { $liar }`
replay-lie-to-stranger = process { $from } cannot lie to { $receiver }: they are not neighbours
replay-no-such-lie = process { $from } cannot send `{ $message }`
replay-no-such-lie-help = a liar can send { $known }
replay-no-such-input = process { $process } cannot get `{ $input }` now
replay-no-such-input-help = it can get { $inputs }
replay-no-input-help = it can get no input at this point; --inputs bounds how many it gets
replay-spare-choice = this step has no choice left for `choose { $choice }`
replay-no-such-choice = `{ $choice }` cannot be chosen here
replay-no-such-choice-help = the options are { $options }

## Cycles

cycle-repeated = a schedule has one cycle at most
cycle-at-beginning = each time that the cycle comes round
cycle-after-steps = { n-steps } into the cycle
cycle-empty = the cycle has no step
cycle-begins-midway = a cycle begins between two rounds, or two steps of the daemon
cycle-has-fault = a cycle has no faults, since nothing can be promised if they never stop
cycle-uses-inputs = the cycle uses up inputs, so it cannot repeat
cycle-uses-requests = the cycle uses up requests, so it cannot repeat
cycle-uses-requests-help = add --requests unbounded
cycle-not-closed = the cycle does not lead back to the state in which it began
cycle-not-fair = the cycle is not fair: `{ $step }` stays possible and is never taken
cycle-never-ends = The run never ends: a cycle of { n-steps } can repeat for ever, fairly.
