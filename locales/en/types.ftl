### The types of a listing.

## Types. In French, the members of a collection are in the plural, and `de` is elided before a vowel.

type-any = any
type-never = never
type-scalar = { $kind }
type-union = { $first } or { $second }
type-empty = empty { $shape }
type-collection = { $shape } of { $members }
type-map = map from { $members } to { $values }

## A value within a sentence. In French it may have either gender, and cannot follow `de` or `à`.

the-integer = the integer { $value }
the-symbol = the symbol { $value }
the-record = the { $record } { $value }
the-collection = the { $shape } { $value }
the-plain-value = { $value }

## Operations that fail on all values of their types

type-needed = { $needed } is needed here, and this has the type `{ $found }`
needed-condition = a condition
needed-condition-help = compare it with something
needed-integer = an integer
needed-integer-help = write a number, or compute one
needed-collection = a set, a list or a map
needed-collection-help = a range of integers is written `1..n`
needed-process = a process
needed-process-help = a process is its number, from 1 to `n`
needed-receiver = a receiver
needed-receiver-help = name a process, or a set of processes
types-not-operands = `{ $operation }` does not work on { $types }
operand-needs-list-help = write `[{ $member }]` for the list of that one member
operand-needs-set-help = write `{"{"}{ $member }{"}"}` for the set of that one member
operands-mismatch-help = this fails whenever it runs; change one of the two sides
argument-mismatch-help = this fails whenever it runs; give it another value
types-not-comparable = { $types } cannot be compared
types-not-comparable-help = the empty set is `{"{"}{"}"}`, the empty list `[]`, and the empty map `{"{"}:{"}"}`
types-not-ordered = there is no order on { $types }
types-not-ordered-help = order needs two values of one kind
type-has-no-members = `{ $found }` has no members
type-has-no-members-help = to compare two values, write `=` or `!=`
type-has-no-key = `{ $found }` has no such key or position
type-has-no-key-help = a map has keys, and a list or a tuple has positions from 0; the empty map is `{"{"}:{"}"}`
type-not-assignable = this part of `{ $found }` cannot be assigned
type-not-assignable-help = only lists, maps and records can be changed in part; the empty map is `{"{"}:{"}"}`
type-not-unpacked = `{ $found }` cannot be unpacked into { NUMBER($n) } { NUMBER($n) ->
    [one] name
   *[other] names
}
type-not-unpacked-help = write one name for each part of a tuple or a list
