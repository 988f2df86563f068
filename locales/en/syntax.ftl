### The errors in a listing's syntax.

## Lines and their layout

not-utf-8 = this is not UTF-8 text
not-utf-8-help = save the file as UTF-8
blocks-too-deep = blocks nest deeper than the limit of { $limit }
blocks-too-deep-help = move the inner part into a procedure
misaligned-help = indent it exactly like line { $line }, or like an outer line
mixed-indentation-help = use only spaces, or only tabs, within a block
misaligned = this line is not aligned with its block
more-errors = { $file }: there are more errors below these
no-algorithm-help = add one that begins with `{ $algorithm } my-name` and `{ $solves } { $problem }`
no-algorithm = this file holds no algorithm to run
unused-algorithms = only the last algorithm of the file is taken, and not { $names }
foreign-word = { $language ->
    [fr] `{ $word }` is English, and this listing is in French
   *[en] `{ $word }` is French, and this listing is in English
}
foreign-word-help = write `{ $instead }`, or begin the file with `{ $header }`

## Any line. In a message that goes through `Language::filled`, `<key>` stands for that keyword

expected = expected { $wanted }, but found `{ $found }`
expected-at-end = expected { $wanted }, but the line ends
cannot-follow = `{ $found }` cannot follow here
cannot-follow-help = put an operator before it, or start a new line
reserved-word = expected { $what }, but `{ $word }` is a reserved word
reserved-word-help = use another name, as in `{ $code }`
unclosed-bracket = this bracket is never closed
add-closing = add `{ $closing }`
missing-comma = expected `,` or `{ $closing }`, but found `{ $found }`
missing-comma-help = separate the items with commas
too-deep = this nests deeper than the limit of { $limit }
too-deep-help = name its parts with `<let>`

## What is expected, and examples of it

a-name = a name
quoted-words = words in double quotes
a-message-name = a message's name
a-timer = a timer
an-announced-word = what is announced
a-message = a message
a-quorum-name = a name for the quorum
a-process-name = a name for the process
an-event = an event or a message
a-sender-name = a name for the sender
a-receiver-name = a name for the receiver
a-layer = a layer
a-layer-number-name = a name for the layer's number
an-announcement = an announcement
the-timer-name = the timer's name
the-record-name = the record's name
a-field-name = a field's name
a-problem = a problem
a-variable = a variable
a-symbol = a symbol
the-message-name = the message's name
the-constant-name = the constant's name
the-variable-name = the variable's name
the-function-name = the function's name
the-procedure-name = the procedure's name
the-role-name = the role's name
an-assumption = an assumption
a-kind-of-fault = a kind of fault
a-property-name = a property's name
a-variable-name = a variable's name
a-value = a value
an-algorithm = an algorithm
a-layer-name = a name for the layer
example-send = <send> Request(clock) <to> <neighbours>
example-set = <set> retry 10
example-let = <let> next = clock + 1
example-assert = <assert> k != 0, "why"
example-assignment = clock := clock + 1
example-handler = <on> Request(k) <from> j:
example-action = <when> "retry" waiting != {"{"}{"}"}:
example-rule = <upon> 2 * F + 1 Ready(v):
example-timer-handler = <on> retry:
example-layer-handler = <on> slot[k].<decide>(v):
example-timer = <timer> retry
example-record = <record> View(number, primary)
example-show = <show> role, term
example-enum = enum out, trying
example-message = message Request(stamp)
example-ghost = <ghost> var entries = 0
example-stable = stable var term = 0
example-shared = <shared> var sent = {"{"}{"}"}
example-variable = var clock = 0
example-procedure = <procedure> greet(j):
example-invariant = invariant "no debts": <all>(p.owed = 0 <for> p <in> <processes>)
example-role = <role> server(3):
example-response = <whenever> "served" <for> p <in> <processes>: p.asks <leads to> p.has
example-conditional = 1 <if> ready <else> 0
example-field = p.clock
example-value = clock + 1
example-announcement = <announcement> colour(c):
example-operation = <operation> add(k <in> 1..2):
example-input = <input> put(v <in> 1..2) <when> ready:

## Headers

too-many-units = a file holds at most { $limit } units
too-many-units-help = move some into files beside this one
header-help = write `{ $header } my-name` on the first line
empty-listing = the listing is empty
no-header = a listing begins with `<algorithm>` and its name
code-in-header = the whole line is the name, so this code would never run
code-in-header-help = end the line after the name
nameless-unit = the { $unit } has no name

## Blocks and statements

missing-colon = a colon is missing
missing-colon-help = write `:` here, to open the block
compound-after-colon = only a simple statement can follow the colon
compound-after-colon-help = move it to the next line, indented
empty-block = the block is empty
stray-indentation = this line is indented, but no block is open
equals-assigns = `=` compares, and assigns nothing
arrow-help = write `:=` or `←`
foreign-assignment = an assignment is written with `:=`
not-assignable = this cannot be assigned
not-assignable-help = write `x := …` or `x[k] := …`, for a variable of this process
indented-declaration-help = a declaration is not indented: move it to the start of its line
bare-call-help = to call it, write `{ $found }()`
no-statement = a statement cannot begin with `{ $found }`
empty-block-help = indent its statements under this line, or write `<skip>`
stray-branch-help = align it with its `<if>`
multiple-assignment-help = assign one at a time, or write `<let> (a, b) = …`
local-variable-help = declare it outside any block, or write `<let>` for a local name
no-statement-help = write an assignment such as `x := 1`, a call, or `<send>`, `<if>`, `<announce>`…
stray-indentation-help = align it with line { $line }; a line continues only inside brackets
stray-branch = this `{ $branch }` follows no `{ $test }`

## Handlers

rule-without-threshold-help = write it like `{ $rule }`, or `{ $handler }` for one message
rule-without-threshold = a quorum rule needs a number of senders, and then a message
rule-with-sender = a quorum has several senders
guarded-announcement = an announcement has no channel to wait in
ambiguous-timer-help = give the timer another name, in lower case
rule-with-sender-help = write `<as> votes` for a map from each sender to its fields
guarded-announcement-help = write `<after>`, which keeps it aside until the condition holds
ambiguous-timer = `{ $on } { $name }:` would be taken for a message or an event

## Declarations

lower-case-message = a message's name starts with a capital
messages-on-one-line = each message has a line of its own
messages-on-one-line-help = repeat `message` on the next line
several-bounds = one number bounds a kind of fault
no-declaration = only a declaration or a handler can stand here
bad-assumed-size = the size is a number of processes, from 1 to { $most }
outer-assignment-help = to declare it, write `var { $name } = …`; else indent it under a handler
outer-statement-help = indent it under a handler, such as `<on> <start>:`
no-declaration-help = begin with `var`, `message`, `<on>`, `<procedure>`…, or make it a comment with `#`
unknown-assumption-word = unknown assumption `{ $word }`
unknown-fault-word = unknown kind of fault `{ $word }`

## Expressions

colon-slice = a slice is written with `..`
colon-slice-help = write `s[i..j]`, which includes both ends
decimal-number = numbers are integers
decimal-number-help = use a smaller unit; a range is written `1..n`
letter-for-empty-set-help = write `∅` or `{"{"}{"}"}` for the empty set
no-strings = there are no strings
missing-value-help = add a value; to go on in the next line, put the whole in brackets
huge-number = this number does not fit in 64 bits
number-before-name = this is neither a number nor a name
set-builder-sign = a set is not built with this sign
map-in-brackets = a map is written in braces
letter-for-empty-set = `{ $letter }` is a letter
no-strings-help = use the symbols of an `enum`, without quotes; a reason is written `<assert> x = 0, "why"`
huge-number-help = write a smaller one, or `<infinity>`
number-before-name-help = to multiply, write `{ $number } * { $name }`

## Habits from elsewhere

not-in-language = `{ $found }` is not part of the language
ampersand-help = write `<and>` for conditions, or `*` for an intersection
bar-help = write `<or>` for conditions, `+` for a union, or `<size>(s)` for a size
article-help = leave it out, as in `<for> j <in> <neighbours>:` or `<send> M <to> <neighbours>`
bare-a = `à` keeps its accent
bare-a-help = write `à` or `vers`
slashes-help = `/` rounds down, and a comment starts with `#`
power-help = multiply with `*`
misplaced-assignment = `:=` assigns, and cannot stand here
misplaced-assignment-help = to compare, write `=`
apostrophe-help = put words in double quotes; a name has no apostrophe
unclosed-quote = this quote is never closed
unclosed-quote-help = add `"` at its end
stray-character-help = remove it, or start a comment with `#`
upper-case-keyword = keywords are in lower case
needless-mark = blocks go by indentation, and need no `{ $found }`
needless-mark-help = remove this line
routine-help = write `<procedure> p(a):` for actions, or `<function> f(a) = a + 1` for a value
no-handler = a handler does not begin with `{ $found }`
no-such-statement = there is no `{ $found }`
continue-help = put the rest of the loop under `<if>`
import-help = remove this line: every variable is visible everywhere
unknown-word = unknown word `{ $found }`
split-elif = `else if` is written as one word

## The board's notation

ambiguous-else-if = the end of this block can be read in two ways
ambiguous-else-if-help = put the second `<if>` on a line of its own, and close each `<if>`
irregular-ellipsis = `…` stands only for numbers that go up by one
irregular-ellipsis-help = write it like `{"{"}1, 2, …, n{"}"}`, or `{"{"}2 * k <for> k <in> 1..n{"}"}`
missing-mark = `{ $word }` is missing
missing-mark-help = write `{ $word }` here, to open the block
wrong-closer = `{ $found }` cannot close the `{ $opened }` of line { $line }
wrong-closer-help = close that block first, with `{ $closer }`
unclosed-block = this `{ $opened }` is never closed
unclosed-block-help = add `{ $closer }` after its last statement; indentation does not end it
after-end = `{ $found }` comes after the end of the block, on line { $line }
after-end-help = move it into the block, or remove a closing word that is one too many
stray-mark = `{ $found }` belongs to no open block
stray-mark-help = remove it, or open its block above
ambiguous-everyone = this does not say whether the sender gets the message too
ambiguous-everyone-help = write `<processes>`, or `<processes> - {"{"}i{"}"}`
example-entry = var h_i : integer init 0
example-array = array[1..n] of integer init 0
no-first-value = `{ $name }` has no first value
no-first-value-help = add `init` and the value, as in `init 0`
array-without-range = this array does not say what its indices are
mistyped-value = this value is not of the type `{ $written }`
uncalled-procedure = nothing calls `{ $name }`, so it would never run
uncalled-procedure-help = call it, or make it a handler: `proc acquire`, `proc release` or `<on> <start>`
hidden-built-in = this needs the built-in `{ $word }`, which a name of yours hides
hidden-built-in-help = give your `{ $word }` another name
rebound-i = in `{ $word }`, `i` is this process, but this block also has an `i` of its own
rebound-i-help = call the other one `j` or `k`
foreign-variable = `{ $word }` is a variable of process { $process }, and this is the code of process i
foreign-variable-help = write `{ $own }`; another's value comes in a message, and only a property reads `{ $field }`
foreign-first-value-help = give a first value that depends on `i` alone, such as `{"{"}1, …, i - 1{"}"}`
mistyped-value-help = { $is_array ->
    [true] give the first value of each cell, such as `{ $code }`
   *[false] give one that is, such as `{ $code }`
}
array-members = this may mean the indices of `{ $array }`, or its cells
array-members-help = write a range for the indices, or `{ $cells }` for the cells
selecting-name = a heading selects no message, and would only give a new meaning to `{ $name }`
selecting-name-help = write a new name here, and compare it with `{ $name }` in the block
nameless-message = `{ $name }` is the name of this message, and not a value that it carries
nameless-message-help = send `m({ $name })` and receive `m(k)`, or write `{ $name }_i` for your own
computed-sender = a heading can only give a name to the sender
computed-sender-help = call it `j`, and test it in the block
unclear-range = a loop goes up by one, from its first bound to its last
ditto-marks = ditto marks are not read: write the type and `init` again

## Printing a listing

skeleton-comment = To be written.
french-name-clash = in French, `{ $name }` would be a keyword or a built-in name
french-name-clash-help = rename it, and translate again
former-file-kept = the former { $path } is kept as { $copy }
cannot-keep-copy = cannot keep a copy as { $copy }: { $cause }
cannot-keep-copy-help = move it, or name another file
rust-alone = { $algorithm } is written in Rust alone
python-is-no-listing = the module for Python is no listing, and is only printed as it is
too-many-names = at most { $limit } variables share a declaration
too-many-names-help = declare the others on the next line
