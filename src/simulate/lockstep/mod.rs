//! Runs in which several steps make up one step of the whole system: a round, or a step of a daemon.
//!
//! These rules take one step at a time. They say what such a run is, and the searches are tested against them.

mod daemon;
mod play;
mod rounds;

pub(super) use daemon::Movers;
pub(super) use play::play;
pub(super) use rounds::Rounds;

use super::{Ending, World};
use crate::model::automaton::Automaton;
use crate::model::step::Step;
use crate::model::timing::Timing;
use crate::model::{Pid, System};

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

impl<P: Automaton> World<'_, P> {
    /// Whether no round, and no step of the daemon, is under way.
    pub(crate) fn is_between(&self) -> bool {
        match &self.lockstep {
            Lockstep::Free => true,
            Lockstep::Rounds(rounds) => rounds.is_between(),
            Lockstep::Daemon(movers) => movers.is_between(),
        }
    }

    /// Why the round or the daemon does not let `process` take `step` now, unless it does.
    pub(super) fn objection(&self, process: Pid, step: &Step<P::Message>) -> Option<&'static str> {
        match (&self.lockstep, step) {
            (Lockstep::Rounds(rounds), _) => {
                rounds.objection(process, &step.map(|message| self.execution.kind(message)))
            }
            (Lockstep::Daemon(movers), _) => movers.objection(self.execution.run.system, step),
            (Lockstep::Free, Step::Round) => Some("there are no rounds"),
            (Lockstep::Free, Step::JointAction(_)) => {
                Some("only in shared state do processes move together")
            }
            (Lockstep::Free, _) => None,
        }
    }

    /// Ends a round or a step of the daemon, if one is now complete, and judges the state that it leaves.
    pub(super) fn end_step(&mut self) -> Result<(), Ending> {
        let Some(clock) = self.lockstep.clock().filter(|_| self.is_between()) else {
            return Ok(());
        };
        self.publish()?;
        self.execution.judge_whole()?;
        self.note_quiet();
        match &self.lockstep {
            Lockstep::Daemon(movers) if movers.is_starting() => {}
            _ if self.execution.run.job.stabilises() => self.execution.note_legitimacy(clock),
            Lockstep::Rounds(rounds) => self.execution.run.time = Some(rounds.last_receipt),
            _ => self.execution.run.time = Some(clock),
        }
        Ok(())
    }
}
