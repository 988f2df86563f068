### Sweeps.

## Sizes and seeds

sweep-sizes-help = write it like { $a }, { $b } or { $c }
sweep-mixed-sizes = the sizes are not all of one form
sweep-several-ranges = only one number of a size may be a range
sweep-too-many-numbers = too many numbers
sweep-too-many-sizes = a sweep takes at most { NUMBER($limit) } sizes
sweep-too-many-sizes-help = list a few, as in `ring:10,100,1000`
sweep-empty-range = the range { $first }..{ $last } is empty
sweep-no-seeds = --seeds must be at least 1
sweep-last-seed = --seed: the last seed would be past { $limit }
sweep-too-many-runs = { $count } runs are more than the limit of { NUMBER($limit) }
sweep-too-many-parts = these runs together have more than the limit of { NUMBER($limit) } processes and links
sweep-too-large-help = take fewer seeds, or fewer or smaller networks
sweep-no-threads = cannot start the threads: { $cause }

## Series and notes

sweep-series-with-ids = { $name }, { $order } ids
sweep-faulty-runs = { NUMBER($n) } counted { NUMBER($n) ->
    [one] run
   *[other] runs
} had faults; the textbook's cost is for runs without
sweep-divided-by-entries = { $formula } ÷ entries

## Tables

sweep-seed = seed { $seed }
sweep-seeds = seeds { $first } to { $last }
sweep-title = Sweep on { $on }
sweep-least = least
sweep-mean = mean
sweep-most = most
sweep-column-messages = messages
sweep-column-textbook = textbook
sweep-column-bits = bits
sweep-series-per-entry = { $series }, per entry
sweep-series-with-textbook = { $series }; textbook: { $formula }
sweep-on-average = on average { $formula }
sweep-remark-violated = { NUMBER($n) } violated
sweep-remark-incomplete = { NUMBER($n) } incomplete
sweep-remark-without-entry = { NUMBER($n) } without an entry
sweep-remark-differing = { NUMBER($n) } unlike the textbook

## Failed runs and the verdict

sweep-first-violated = The first breaks { $property }.
sweep-first-incomplete = The first did not end.
sweep-failed-runs = { $series }: { $verdict } in { n-runs }.
sweep-verdict-in-all = { $verdict } in { n-runs }
sweep-verdict-in-some = { $verdict } in { NUMBER($failed) } of { n-runs }
sweep-figures-leave-out = The figures leave out { n-runs }.

## Plots

sweep-nothing-to-plot = { $file } is not written: no run counts
sweep-plot-format = --plot: the name of a plot ends in .svg, and `{ $file }` does not
sweep-too-many-series = --plot: { $count } series are more than the limit of { $limit }
plot-cost-per-entry = { $cost } per entry
plot-messages = Messages
plot-bits = Bits
plot-depth = Depth
plot-either-unit = { $one } or { $other }
plot-time = Time, in { $units }
plot-title = { $cost } on { $on }
plot-axis-links = links, m
plot-axis-processes = processes, n
plot-single-points = Points: one run each.
plot-mean-points = Points: the mean of { n-runs }, with a bar from least to most.
plot-lines = Lines: the textbook.
plot-left-out = Left out: { n-runs } that failed or had no entry.
plot-hidden = Not on the log scale: { NUMBER($n) } { NUMBER($n) ->
    [one] point
   *[other] points
} at 0.
plot-options = With { $options }
