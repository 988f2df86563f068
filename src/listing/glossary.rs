//! What each word of the language means, in a line, for an editor to show.

use super::keywords::Key;
use crate::model::announcement::ANNOUNCEMENTS;
use crate::model::input::InputKind;
use crate::problem::Problem;

type Table = &'static [(Key, &'static str)];

/// The words that begin or join declarations, statements and expressions.
#[rustfmt::skip]
pub(super) const GLOSSARY: Table = &[
    ("algorithm", "the header, with the algorithm's name"),
    ("solves", "names the problem, which brings the inputs, the announcements and the properties"),
    ("problem", "the header of a problem of your own, with its name"),
    ("object", "the header of a sequential object, whose operations must be linearizable"),
    ("input", "what the application may give a process, and what that does to its status"),
    ("owed input", "an input that a fair run must give once its condition holds"),
    ("announcement", "what a process may tell the problem, and what that does to its status"),
    ("operation", "what a process may ask of an object, and what the object then does and returns"),
    ("uses", "puts another algorithm under this one, as a layer"),
    ("as", "gives a layer its name"),
    ("role", "code and variables that only so many processes have; its name is the set of them"),
    ("record", "declares a tuple with named fields"),
    ("shared", "a variable of the whole system, in a problem or as a ghost"),
    ("may", "an action that fairness does not owe"),
    ("assumes", "what the algorithm needs of the network, the channels and the faults"),
    ("tolerates", "the faults that a check must try"),
    ("waives", "a property of liveness that need only be possible"),
    ("enum", "declares symbols, ordered as written"),
    ("message", "declares a type of message, with its fields"),
    ("const", "a value that is the same at every process"),
    ("var", "a variable of each process"),
    ("stable", "a variable that outlasts a crash"),
    ("ghost", "a variable for properties only"),
    ("show", "the variables that the viewer puts first; it writes the first beside each process"),
    ("function", "an expression or a block with a name; it sees the variables, and changes nothing"),
    ("procedure", "statements with a name"),
    ("invariant", "must hold between steps"),
    ("finally", "must hold once nothing more can happen"),
    ("eventually", "must become true and stay true, in every fair run"),
    ("whenever", "each state with the first condition must be followed by one with the second"),
    ("leads to", "separates the two conditions of a `whenever`"),
    ("reachable", "must hold in some state of some run"),
    ("on", "a handler, which runs as one atomic step"),
    ("from", "names the sender"),
    ("when", "a guard: until it holds, the action waits, or the message stays in its channel"),
    ("after", "the message is kept aside until the condition holds, and later ones pass"),
    ("let", "makes a local, which lasts to the end of its block"),
    ("if", "runs its block if the condition holds"),
    ("elif", "a further condition, tried if those above fail"),
    ("else", "what is done if every condition above fails"),
    ("for", "goes through the members of a collection, in order"),
    ("while", "repeats its block for as long as the condition holds"),
    ("break", "leaves the loop"),
    ("send", "sends to a neighbour, to oneself, or to each member of a set"),
    ("to", "names the receiver, or a set of them"),
    ("choose", "makes a local that is any member: a run draws one, a check tries all"),
    ("toss", "makes a local that is a random member; the values of a map are weights"),
    ("chance", "reports the least and the most probability of reaching a state"),
    ("upon", "a quorum rule, which fires once when so many senders agree on the named fields"),
    ("next round", "after `await`, suspends the handler until the next round begins"),
    ("await", "suspends the handler until the condition holds; other handlers run meanwhile"),
    ("announce", "tells the problem, which judges announcements and never reads a variable"),
    ("assert", "is a violation if the condition is false"),
    ("set", "starts a timer"),
    ("cancel", "stops a timer"),
    ("return", "leaves the procedure or the handler, or gives the value of a function or an operation"),
    ("skip", "does nothing"),
    ("and", "both hold; the second is not evaluated if the first fails"),
    ("or", "either holds; the second is not evaluated if the first does"),
    ("not", "the opposite of a condition"),
    ("in", "membership of a set, a list or the keys of a map"),
    ("mod", "the remainder of a division that rounds down"),
    ("true", "a truth value"),
    ("false", "a truth value"),
    ("none", "no value"),
    ("infinity", "above every integer"),
];

#[rustfmt::skip]
pub(super) const BUILT_INS: Table = &[
    ("me", "this process's number, from 1"),
    ("n", "how many processes there are"),
    ("processes", "the set 1..n"),
    ("id", "this process's identifier, for elections"),
    ("initiator", "whether this process is one"),
    ("neighbours", "the set of the processes that this one has a link to"),
    ("successor", "the next process on a ring"),
    ("predecessor", "the process before this one on a ring"),
    ("proposal", "the value that this process proposes, in consensus"),
    ("vote", "whether this process votes to commit"),
    ("suspected", "the set of the processes that the failure detector suspects"),
    ("losses", "the most messages that may be lost"),
    ("crashed", "in a property, the set of the processes that have crashed"),
    ("liars", "in a property, the set of the Byzantine processes"),
    ("round", "the number of the round, from 1; after `on`, the handler of each round"),
    ("in_transit", "in a property, the list of the undelivered messages of a type"),
    ("weight", "the weight of the link to a neighbour"),
    ("size", "how many members a collection has"),
    ("min", "the least of its arguments, or of a collection"),
    ("max", "the greatest of its arguments, or of a collection"),
    ("sum", "the sum of a collection"),
    ("all", "whether every member is true"),
    ("any", "whether some member is true"),
    ("abs", "the absolute value"),
    ("head", "the first member of a list or a set"),
    ("tail", "a list or a set without its first member"),
    ("last", "the last member of a list or a set"),
    ("sorted", "a collection's members, as a list in ascending order"),
];

#[rustfmt::skip]
pub(super) const EVENTS: Table = &[
    ("start", "once at each initiator, before anything else there"),
    ("timer", "the process's timer, which in a check may expire at any moment"),
    ("recover", "after a restart, in place of the start"),
    ("suspect", "the failure detector begins to suspect a process"),
    ("trust", "the failure detector stops suspecting a process"),
];

#[rustfmt::skip]
pub(super) const ASSUMPTIONS: Table = &[
    ("complete", "every two processes are neighbours"),
    ("ring", "the network is a ring"),
    ("tree", "the network is a tree; in an expression, a given breadth-first tree"),
    ("fifo", "each channel delivers in the order sent"),
    ("registers", "a channel holds only its latest message, which a read does not consume"),
    ("all-initiate", "every process is an initiator"),
    ("perfect-detector", "every crash is detected, and nothing else is"),
    ("eventual-detector", "every crash is detected, after some false suspicions"),
    ("path", "the network is a path"),
    ("binary", "the proposals are 0 and 1"),
    ("anonymous", "a process knows neither its number nor its id"),
    ("synchronous", "processes go in rounds or, in shared state, all move together"),
    ("shared-state", "there are no messages; a process reads its neighbours' variables"),
    ("central-daemon", "in shared state, one process moves at a time"),
    ("fair-daemon", "in shared state, a process that stays enabled moves at last"),
    ("patient-timers", "a timer expires only when nothing else is owed"),
];

pub(super) const TOLERATED: [Key; 5] = ["crashes", "restarts", "losses", "duplicates", "liars"];

pub(super) fn keys(table: Table) -> impl Iterator<Item = Key> {
    table.iter().map(|entry| entry.0)
}

pub(super) fn meaning(key: &str) -> Option<&'static str> {
    let mut entries = [GLOSSARY, BUILT_INS, EVENTS, ASSUMPTIONS].into_iter().flatten();
    match entries.find(|entry| entry.0 == key) {
        Some(entry) => Some(entry.1),
        None if InputKind::named(key).is_some() => Some("an input, which the application gives"),
        None if ANNOUNCEMENTS.iter().any(|kind| kind.word == key) => {
            Some("an announcement, which the problem judges")
        }
        None => key.parse::<Problem>().ok().map(|_| "a problem, whose properties a check judges"),
    }
}
