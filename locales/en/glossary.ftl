### What an editor says of a word.

## Declarations, statements and expressions

meaning-algorithm = the header, with the algorithm's name
meaning-solves = names the problem, which brings the inputs, the announcements and the properties
meaning-problem = the header of a problem of your own, with its name
meaning-object = the header of a sequential object, whose operations must be linearizable
meaning-input = what the application may give a process, and what that does to its status
meaning-owed-input = an input that a fair run must give once its condition holds
meaning-announcement = what a process may tell the problem, and what that does to its status
meaning-operation = what a process may ask of an object, and what the object then does and returns
meaning-uses = puts another algorithm under this one, as a layer
meaning-as = gives a layer its name
meaning-role = code and variables that only so many processes have; its name is the set of them
meaning-record = declares a tuple with named fields
meaning-shared = a variable of the whole system, in a problem or as a ghost
meaning-may = an action that fairness does not owe
meaning-assumes = what the algorithm needs of the network, the channels and the faults
meaning-tolerates = the faults that a check must try
meaning-waives = a property of liveness that need only be possible
meaning-enum = declares symbols, ordered as written
meaning-message = declares a type of message, with its fields
meaning-const = a value that is the same at every process
meaning-var = a variable of each process
meaning-stable = a variable that outlasts a crash
meaning-ghost = a variable for properties only
meaning-show = the variables that the viewer puts first; it writes the first beside each process
meaning-function = an expression or a block with a name; it sees the variables, and changes nothing
meaning-procedure = statements with a name
meaning-invariant = must hold between steps
meaning-finally = must hold once nothing more can happen
meaning-eventually = must become true and stay true, in every fair run
meaning-whenever = each state with the first condition must be followed by one with the second
meaning-leads-to = separates the two conditions of a `whenever`
meaning-reachable = must hold in some state of some run
meaning-on = a handler, which runs as one atomic step
meaning-from = names the sender
meaning-when = a guard: until it holds, the action waits, or the message stays in its channel
meaning-after = the message is kept aside until the condition holds, and later ones pass
meaning-let = makes a local, which lasts to the end of its block
meaning-if = runs its block if the condition holds
meaning-elif = a further condition, tried if those above fail
meaning-else = what is done if every condition above fails
meaning-for = goes through the members of a collection, in order
meaning-while = repeats its block for as long as the condition holds
meaning-break = leaves the loop
meaning-send = sends to a neighbour, to oneself, or to each member of a set
meaning-to = names the receiver, or a set of them
meaning-choose = makes a local that is any member: a run draws one, a check tries all
meaning-toss = makes a local that is a random member; the values of a map are weights
meaning-chance = reports the least and the most probability of reaching a state
meaning-upon = a quorum rule, which fires once when so many senders agree on the named fields
meaning-next-round = after `await`, suspends the handler until the next round begins
meaning-await = suspends the handler until the condition holds; other handlers run meanwhile
meaning-announce = tells the problem, which judges announcements and never reads a variable
meaning-assert = is a violation if the condition is false
meaning-set = starts a timer
meaning-cancel = stops a timer
meaning-return = leaves the procedure or the handler, or gives the value of a function or an operation
meaning-skip = does nothing
meaning-and = both hold; the second is not evaluated if the first fails
meaning-or = either holds; the second is not evaluated if the first does
meaning-not = the opposite of a condition
meaning-in = membership of a set, a list or the keys of a map
meaning-mod = the remainder of a division that rounds down
meaning-truth-value = a truth value
meaning-none = no value
meaning-infinity = above every integer

## Built-in values and functions

meaning-me = this process's number, from 1
meaning-n = how many processes there are
meaning-processes = the set 1..n
meaning-id = this process's identifier, for elections
meaning-initiator = whether this process is one
meaning-neighbours = the set of the processes that this one has a link to
meaning-successor = the next process on a ring
meaning-predecessor = the process before this one on a ring
meaning-proposal = the value that this process proposes, in consensus
meaning-vote = whether this process votes to commit
meaning-suspected = the set of the processes that the failure detector suspects
meaning-losses = the most messages that may be lost
meaning-crashed = in a property, the set of the processes that have crashed
meaning-liars = in a property, the set of the Byzantine processes
meaning-round = the number of the round, from 1; after `on`, the handler of each round
meaning-in-transit = in a property, the list of the undelivered messages of a type
meaning-weight = the weight of the link to a neighbour
meaning-size = how many members a collection has
meaning-min = the least of its arguments, or of a collection
meaning-max = the greatest of its arguments, or of a collection
meaning-sum = the sum of a collection
meaning-all = whether every member is true
meaning-any = whether some member is true
meaning-abs = the absolute value
meaning-head = the first member of a list or a set
meaning-tail = a list or a set without its first member
meaning-last = the last member of a list or a set
meaning-sorted = a collection's members, as a list in ascending order

## Events

meaning-start = once at each initiator, before anything else there
meaning-timer = the process's timer, which in a check may expire at any moment
meaning-recover = after a restart, in place of the start
meaning-suspect = the failure detector begins to suspect a process
meaning-trust = the failure detector stops suspecting a process

## Assumptions

meaning-complete = every two processes are neighbours
meaning-ring = the network is a ring
meaning-tree = the network is a tree; in an expression, a given breadth-first tree
meaning-fifo = each channel delivers in the order sent
meaning-registers = a channel holds only its latest message, which a read does not consume
meaning-all-initiate = every process is an initiator
meaning-perfect-detector = every crash is detected, and nothing else is
meaning-eventual-detector = every crash is detected, after some false suspicions
meaning-path = the network is a path
meaning-binary = the proposals are 0 and 1
meaning-anonymous = a process knows neither its number nor its id
meaning-synchronous = processes go in rounds or, in shared state, all move together
meaning-shared-state = there are no messages; a process reads its neighbours' variables
meaning-central-daemon = in shared state, one process moves at a time
meaning-fair-daemon = in shared state, a process that stays enabled moves at last
meaning-patient-timers = a timer expires only when nothing else is owed

## Other words

meaning-any-input = an input, which the application gives
meaning-any-announcement = an announcement, which the problem judges
meaning-any-problem = a problem, whose properties a check judges
meaning-board-word = a word of the board's notation, which marks a block or a part of a line
hover-entry = { $subject }: { $description }

## The language server

lsp-no-request = this is no request and no notification
lsp-not-initialized = `initialize` comes first
lsp-shut-down = the server is shut down
lsp-initialized-twice = `initialize` comes only once
lsp-bad-parameters = it takes a `textDocument` with a `uri`, and a `position`
lsp-broke-off = the editor broke off: { $cause }
lsp-broke-off-help = this command is for an editor to start
lsp-never-initialized = it never sent `initialize`
lsp-no-header = `{ $line }` is no header
lsp-no-length = a message has no Content-Length
lsp-too-short = a message is shorter than its Content-Length
