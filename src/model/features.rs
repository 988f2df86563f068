//! What a listing uses, beyond what it assumes.

use std::collections::BTreeSet;

use super::role::Group;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features {
    pub(crate) starts: bool,
    pub(crate) tosses: bool,
    pub(crate) chooses: bool,
    pub(crate) has_rules: bool,
    /// Whether it has a `leads to` of its own.
    pub(crate) has_responses: bool,
    /// Whether it has a shared ghost, or its problem has a state that belongs to no process.
    pub(crate) has_history: bool,
    /// Whether its problem has inputs, and whether a fair run must give some of them.
    pub(crate) has_inputs: bool,
    pub(crate) has_owed_inputs: bool,
    /// Whether some variable may start at any of several values.
    pub(crate) starts_anywhere: bool,
}

/// What sets some processes apart, in a listing that treats the others alike.
#[derive(Debug)]
pub(crate) struct Symmetric {
    /// The numbers of the processes that the listing or its problem names.
    pub(crate) named: BTreeSet<i64>,
    /// The roles whose code reads `proposal`. `None` stands for the processes of a listing without roles.
    pub(crate) proposers: Vec<Option<Group>>,
}
