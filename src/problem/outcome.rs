//! What a run achieved.

use crate::model::Pid;

/// What a run achieved, in the terms of its problem. Lists are indexed by [`Pid::index`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// How many processes are informed.
    Informed(usize),
    /// Each process's parent.
    Parents(Vec<Option<Pid>>),
    /// The total, if one was announced.
    Total(Option<u64>),
    /// Who entered the critical section, in order.
    Entries(Vec<Pid>),
    /// The process whose id was announced, if the announcements name just one.
    Leader(Option<Pid>),
    /// The algorithm solves no stated problem.
    None,
}
