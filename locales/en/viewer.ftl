### The viewer and the playground.

## The run that is shown

scene-cut-short = the run is too long to draw whole: these are its first { n-steps }
scene-stopped = the run was stopped at { $limit }
scene-too-large = the run is too large to draw: it has { $size }, and the limit is { NUMBER($most) }
scene-too-large-help = take a smaller network, or stop sooner with --max-steps
scene-cycle-broken = the earlier steps no longer make a cycle: { $cause }
scene-stops-sooner = the earlier run cannot go past step { $step }: { $cause }
scene-no-end = no end is in sight, so the run went on for { n-steps }

## The server

viewer-no-route = there is no route `{ $route }`
viewer-draws-no-page = only `jeton draw` writes a page
viewer-no-algorithm = this run was read from a file, so it cannot go another way
viewer-cannot-listen = cannot listen on port { $port }: { $cause }
viewer-cannot-listen-help = give another --port, or none
viewer-cannot-serve = cannot serve the page: { $cause }
viewer-foreign-page = The viewer answers only its own page.

## What a check has found

summary-violated = On { $covered }: { $violation }
summary-incomplete = Nothing broke in { n-states }, but the search came to { $limit }.
summary-holds = Every property holds on every schedule of { $covered }.
summary-holds-but = Every property but { $open } holds on every schedule of { $covered }.
summary-suits = It suits { n-networks } of those.
summary-further-cases = No further case that was tried breaks one; the report lists them.
summary-messages = Messages: { $messages }.
summary-warning = Warning: { $warning }.
summary-note = Note: { $note }.

## The playground's options and network

playground-quote-unclosed = a quote in the options is not closed
playground-no-option = `{ $word }` is not an option
playground-no-option-help = write them like `--requests 2 --channels unordered`
playground-takes-no-value = --{ $option } takes no value
playground-needs-value = --{ $option } needs a value
playground-unknown-language = unknown language `{ $name }`
playground-network-twice = the network is given twice: leave out --on
playground-file-damaged = the network's file is damaged
playground-schedule-lacks-network = the schedule has no network
