//! Runs in which several steps make up one step of the whole system: a round, or a step of a daemon.
//!
//! These rules take one step at a time. They say what such a run is, and the searches are tested against them.

mod daemon;
mod rounds;

pub(super) use daemon::Movers;
pub(super) use rounds::Rounds;

use crate::model::System;
use crate::model::timing::Timing;

pub(super) enum Lockstep {
    Free,
    Rounds(Rounds),
    Daemon(Movers),
}

impl Lockstep {
    pub(super) fn new(system: &System) -> Self {
        match system.timing {
            Timing::Asynchronous => Self::Free,
            Timing::Rounds => Self::Rounds(Rounds::new(system)),
            Timing::SharedState { .. } => Self::Daemon(Movers::new(system)),
        }
    }

    /// The number of the current round, or of the daemon's latest step.
    pub(super) fn clock(&self) -> Option<u64> {
        match self {
            Self::Free => None,
            Self::Rounds(rounds) => Some(rounds.number),
            Self::Daemon(movers) => Some(movers.steps),
        }
    }
}
