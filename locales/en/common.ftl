### Counts, lists and errors that many parts share.

n-processes = { NUMBER($n) } { NUMBER($n) ->
    [one] process
   *[other] processes
}
n-steps = { NUMBER($n) } { NUMBER($n) ->
    [one] step
   *[other] steps
}
n-runs = { NUMBER($n) } { NUMBER($n) ->
    [one] run
   *[other] runs
}
n-states = { NUMBER($n) } { NUMBER($n) ->
    [one] state
   *[other] states
}
n-links = { NUMBER($n) } { NUMBER($n) ->
    [one] link
   *[other] links
}
n-values = { NUMBER($n) } { NUMBER($n) ->
    [one] value
   *[other] values
}
n-messages = { NUMBER($n) } { NUMBER($n) ->
    [one] message
   *[other] messages
}
n-events = { NUMBER($n) } { NUMBER($n) ->
    [one] event
   *[other] events
}
n-operations = { NUMBER($n) } { NUMBER($n) ->
    [one] operation
   *[other] operations
}
n-networks = { NUMBER($n) } { NUMBER($n) ->
    [one] network
   *[other] networks
}
n-cases = { NUMBER($n) } { NUMBER($n) ->
    [one] case
   *[other] cases
}
list-more = { NUMBER($n) } more
list-and = { $others } and { $last }
list-none = none
error-with-help = { $message }; { $help }
did-you-mean = did you mean `{ $name }`?
choose-from = choose from { $names }
write-instead = write `{ $code }`
write-it-like = write it like `{ $code }`
cannot-write = cannot write: { $cause }
use-newer-jeton = use a newer Jeton
other-format = the { $kind } is in format { $found }, and this Jeton reads { $known }
