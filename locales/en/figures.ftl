### Diagrams and figures.

## The options of `jeton draw`

draw-states-needs-algorithm = --states needs an algorithm, and not the record of a run
draw-hide-conflicts = stamps and cuts depend on every message
draw-hide-conflicts-help = leave out --hide
draw-stale-frame = { $file } is not of this run
draw-frames-written = { NUMBER($n) } { NUMBER($n) ->
    [one] frame
   *[other] frames
}: { $first } to { $last }
figure-unknown-format = unknown format for a figure
figure-pdf-help = write a .tex file, and compile it with pdflatex
figure-bitmap-help = write a .svg file, and convert it, as with rsvg-convert
figure-extension-help = end its name in .svg, .tex, .dot, .html or .log
figure-flag-not-for-page = { $flag } is not for a page, which has it all
figure-flag-not-for-log = { $flag } is not for a log
figure-flag-help = leave it out, or write a .svg or .tex file
figure-flag-not-for-network = { $flag } is for the space-time diagram, not the network
figure-too-many-variables = --show takes up to { $most } variables
figure-too-many-cuts = a figure takes up to { $most } cuts
figure-steps-malformed = write two numbers of steps, as in 10..40, or one, as in 10.. or ..40
figure-steps-from-one = steps are counted from 1
figure-steps-empty = the range { $first }..{ $last } is empty
figure-steps-past-end = --steps: the run has only { $steps }
figure-no-variables = the input records no variables
figure-unknown-variable = unknown variable `{ $name }`
figure-cut-outside = the cut does not lie within steps { NUMBER($first) } to { NUMBER($last) }
figure-cut-outside-help = { NUMBER($n) ->
    [one] --steps { $steps } holds it
   *[other] --steps { $steps } holds every cut
}
figure-no-frames = --frames: the run has no steps

## Figures that are too large. Each `figure-for-…` is a purpose in `figure-run-too-large`.

figure-run-too-large = { $is_part ->
    [true] this part of the run
   *[false] the run
} is too large for { $purpose }: it has { $size }, and the limit is { NUMBER($most) }
figure-for-frames = --frames
figure-for-log = a log of so many processes
figure-for-network = a figure
figure-for-diagram = a space-time diagram
figure-for-vectors = vector stamps
figure-fewer-frames = draw a part with --steps A..B, or write .html
figure-stop-sooner = stop sooner with --max-steps
figure-smaller-network = take a smaller network, or write .html
figure-fewer-steps = draw a part with `jeton draw --steps A..B`, draw the --network, or write .html
figure-draw-network = draw the --network
figure-take-lamport = take --stamps lamport
figure-write-svg = write a .svg file
figure-part-or-svg = { $part }; or write a .svg file
figure-too-many-pixels = the figure is { NUMBER($pixels) } pixels { $is_wide ->
    [true] wide
   *[false] high
}, and many viewers refuse more than { NUMBER($most) }
figure-too-long-for-tex = the figure is too large for TeX: it takes { NUMBER($side) } points, and the limit is { NUMBER($most) }
figure-too-full-for-tex = the figure is too large for TeX: it takes { NUMBER($shapes) } shapes, and the limit is { NUMBER($most) }
figure-part-fits = `jeton draw` with --steps { $first }..{ $last } gives a part that fits

## Notes

figure-no-steps = the run has no steps; unbounded requests need a --schedule
figure-characters-as-codes = characters that pdflatex lacks are written as codes, [U+…]; SVG keeps them
figure-tikz-usage = Compile this file with pdflatex, or \input it after \usepackage{"{"}tikz{"}"}, or paste its picture.

## Titles and captions

figure-title-after = { $title }, after step { NUMBER($last) } of { NUMBER($all) }
figure-title-step = { $title }, step { NUMBER($last) } of { NUMBER($all) }
figure-title-steps = { $title }, steps { NUMBER($first) } to { NUMBER($last) } of { NUMBER($all) }
figure-violated = { $property } is violated: { $sentence }
figure-heading = { $repeats ->
    [true] Step { $step } of { $all }, in the cycle: { $action }
   *[false] Step { $step } of { $all }: { $action }
}
figure-process-does = { $is_number ->
    [true] process { $name } { $action }
   *[false] { $name } { $action }
}
figure-process-has = { $is_number ->
    [true] process { $name }, { $action }
   *[false] { $name }, { $action }
}
figure-starts = starts
figure-requests = requests
figure-releases = releases
figure-restarts = restarts
figure-clauses = { $first }; { $second }
figure-a-send = send
figure-a-receipt = receive
figure-announces = announces { $what }

## Roles

figure-role-waiting = waiting
figure-role-inside = inside
figure-role-informed = informed
figure-role-knows-leader = knows the leader
figure-role-leader = leader
figure-role-active = active
figure-role-recorded = recorded
figure-role-privileged = privileged
figure-role-done = done
figure-role-decided = decided
figure-role-aborted = aborted
figure-role-crashed = crashed
figure-role-liar = liar

## The space-time diagram

figure-round = { $unit ->
    [round] round { $number }
   *[step] step { $number }
}
figure-repeats = repeats for ever
legend-violation = the violation
legend-earlier-steps = earlier steps
legend-elected = elected
figure-copy = { $message } (copy)
figure-and-more = and { $n } more
legend-lamport = Lamport stamp
legend-vector = vector stamp, top process first
legend-in-flight = in flight
legend-lost = lost
legend-overwritten = overwritten
legend-orphan = { NUMBER($n) ->
    [one] received inside the cut, sent outside
   *[other] received inside a cut, sent outside it
}
legend-snapshot = the snapshot's cut
legend-cut = the cut
legend-judged-cut = { $is_consistent ->
    [true] a consistent cut
   *[false] an inconsistent cut
}
legend-named-cut = the cut { $name }
legend-named-judged-cut = { $is_consistent ->
    [true] { $name }: a consistent cut
   *[false] { $name }: an inconsistent cut
}

## The network

figure-initiator = initiator
figure-id = id { $id }
legend-to-parent = to the parent
legend-in-tree = in the tree
legend-channel = in flight, oldest nearest the link
figure-message-to = { $message } to { $to }

## The graph of configurations

states-needs-figure = --states is for a figure
states-needs-figure-help = write a .svg, .tex or .dot file
states-size = { NUMBER($n) } { NUMBER($n) ->
    [one] configuration
   *[other] configurations
} and { $steps }
states-too-large = the graph has { $found }, and the limit is { $most }
states-too-large-help = take a smaller case, or write a .dot file
states-too-large-for-tex = the figure is too large for TeX
states-key = Each box gives { $variables } at each process in turn.
states-key-legitimate = The shaded ones are legitimate.

## Timelines and plots

figure-process = process { $name }
figure-log-scale = { $axis } (log scale)
