### The commands and their options.

## Errors and progress

command-error-label = error:
command-help-label = help:
command-cannot-write-report = cannot write the report: { $cause }
command-would-overwrite = { $flag } would write over { $file }, the file of { $other ->
    [the-listing] the listing
    [the-model] the model
    [the-history] the history
    [the-input] the input
   *[flag] { $other }
}
progress-with-bar = { $count } of { NUMBER($length) } { $unit ->
   *[runs] runs
}, { $time } left
progress-steps = { $count } steps
progress-runs = { $count } runs
progress-states = { $count } states visited
progress-rows = { $count } of { $rows }
command-cannot-start = cannot start: { $cause }

## Options

option-columns-need-file = --weight and --columns are for files, and there is no file `{ $name }`
option-separator-needs-file = --separator is for files, and there is no file `{ $name }`
option-only-for-exclusion = only mutual exclusion uses { $flags }
option-transfers-unused = only snapshots and termination detection use --transfers
option-unused-by-problem = the problem `{ $name }` has no use for --{ $option }
option-not-a-time = write seconds, or a time like `500ms` or `2m`
option-not-a-size = write a size like `500MB` or `4GiB`

## Which algorithm is meant

choice-exec-unreadable = --exec needs a command, with all its quotes closed
choice-exec-lacks-file = --exec has a place for a file, { $place }, and no file is named
choice-exec-and-name = both --exec and `{ $name }` say what to run
choice-exec-and-name-help = leave out the name, or write { $place } where it goes in the command
choice-schedule-of-program = this is the schedule of a program, which only you can start
choice-schedule-of-program-help = give its command with --exec
choice-like-needs-listing = --like is for listings, and { $name } is not one
choice-folder = this is a folder
choice-folder-help = name one listing; only `jeton check` takes a folder
choice-program = this is a program, which only --exec starts
choice-program-help = add --exec 'python3 { $place }'
subject-flag-needs-algorithm = { $flag } is for running an algorithm
subject-flag-needs-algorithm-help = { $name } is read as a record of a run; a listing ends in .jeton

## Runs

running-real-with-schedule = real processes make their own schedule, and cannot follow one
running-delay-unused = only a simulation uses --delay
running-saved-for-other = the schedule and its options were saved for { $saved }
running-schedule-unnamed = the schedule does not name its algorithm
running-schedule-unnamed-help = name it before `--schedule FILE`, or begin the file with a line such as `#! algorithm echo`
running-listing-missing = the listing that it was saved for is not at { $name }
running-listing-missing-twice = the listing that it was saved for is not at { $name } or at { $beside }
running-listing-missing-help = put the listing beside the schedule, or give its path before `--schedule FILE`
running-along-schedule = along a schedule
running-with-seed = seed { $seed }
running-over = over { $means }
running-how-to-replay = With --save FILE, a run like this can be replayed.
running-no-diagram = no diagram past { $processes } or { $steps }; --trace holds the clocks
view-address = The viewer is at { $url } until you press Ctrl-C.
view-no-browser = no browser could be opened

## Checks

checking-rows-need-files = --csv and --feedback take files; write { $place } in the command where each goes
checking-flag-takes-one = { $flag } writes one file, so it takes one algorithm, and no --csv
checking-no-listing = there is no listing in these folders
checking-name-not-unicode = the file's name is not UTF-8
checking-name-not-unicode-help = rename it
checking-nothing-to-write = { $file } is not written: there is no { $wanted ->
    [worst] run known to take the most messages
    [witness] witness of a `reachable`
   *[counterexample] counterexample
}
checking-cannot-make-folder = cannot make the folder: { $cause }
checking-not-shared = one search is not shared: only rank 0 has worked
checking-max-steps-unused = only --random uses --max-steps; see --max-states
checking-try-second-request = Many mistakes need a second request: { $command }
checking-how-to-replay = To replay it: { $command }
checking-how-to-save = To save it: { $command }

## The list of algorithms

listed-without-problem = with properties of their own
listed-cost = messages: { $cost }
listed-assumptions = assumes: { $assumed }
listed-aliases = also: { $names }
listed-facts = { $first }; { $second }
listed-problems = problems to solve
listed-objects = objects to solve
listed-letters = n processes, m links, R requests each, D the most links from the initiator,
    d the given tree's diameter, t transfers of the underlying computation, b broadcasts,
    o operations on a register; log is to base 2
