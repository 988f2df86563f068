//! The values and the functions that every listing has without declaring them.

use super::expression::{BuiltIn, Fact};
use super::keywords::{Key, Language};

pub(super) const FACTS: [(Key, Fact); 15] = [
    ("liars", Fact::Liars),
    ("round", Fact::Round),
    ("proposal", Fact::Proposal),
    ("vote", Fact::Vote),
    ("crashed", Fact::Crashed),
    ("n", Fact::N),
    ("processes", Fact::Processes),
    ("losses", Fact::Losses),
    ("me", Fact::Me),
    ("id", Fact::Id),
    ("neighbours", Fact::Neighbours),
    ("neighbors", Fact::Neighbours),
    ("initiator", Fact::Initiator),
    ("successor", Fact::Successor),
    ("predecessor", Fact::Predecessor),
];

pub(super) const BUILT_INS: [(Key, BuiltIn); 12] = [
    ("weight", BuiltIn::Weight),
    ("size", BuiltIn::Size),
    ("min", BuiltIn::Min),
    ("max", BuiltIn::Max),
    ("sum", BuiltIn::Sum),
    ("all", BuiltIn::All),
    ("any", BuiltIn::Any),
    ("abs", BuiltIn::Abs),
    ("head", BuiltIn::Head),
    ("tail", BuiltIn::Tail),
    ("last", BuiltIn::Last),
    ("sorted", BuiltIn::Sorted),
];

/// The names of the facts and of the built-in functions.
pub(super) fn built_in_keys() -> impl Iterator<Item = Key> {
    FACTS.iter().map(|fact| fact.0).chain(BUILT_INS.iter().map(|built_in| built_in.0))
}

pub(super) fn is_built_in(language: Language, word: &str) -> bool {
    built_in_keys().any(|key| language.find(&[key], word).is_some())
}
