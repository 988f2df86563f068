//! Shared state. Some enabled processes move together, and their neighbours see the result only afterwards.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::step::Step;
use crate::model::timing::Daemon;
use crate::model::{Pid, System};
use crate::text::Phrase;

pub(in crate::simulate) struct Movers {
    /// How many steps the daemon has begun. The starts come before the first.
    pub(in crate::simulate) steps: u64,
    /// The processes whose neighbours have yet to see their new variables.
    pub(in crate::simulate) moved: Vec<Pid>,
    /// Whether more processes are to move at this instant.
    is_joint: bool,
    unstarted: usize,
    /// The processes that can move, each with the step at which it last moved or became enabled.
    pub(in crate::simulate) enabled: IndexMap<Pid, u64, FxBuildHasher>,
}

impl Movers {
    pub(in crate::simulate) fn new(system: &System) -> Self {
        let unstarted = if system.has_starts { system.initiators.len() } else { 0 };
        Self {
            steps: 0,
            moved: system.network.processes().collect(),
            is_joint: false,
            unstarted,
            enabled: IndexMap::default(),
        }
    }

    pub(in crate::simulate) fn is_between(&self) -> bool {
        !self.is_joint
    }

    pub(in crate::simulate) fn is_starting(&self) -> bool {
        self.unstarted > 0
    }

    pub(in crate::simulate) fn objection<M>(
        &self,
        system: &System,
        step: &Step<M>,
    ) -> Option<Phrase> {
        let is_last = self.enabled.len() <= 1;
        match (step, system.timing.daemon()?) {
            (Step::Start, _) => None,
            (Step::Action(_) | Step::JointAction(_), _) if self.is_starting() => {
                Some(phrase!("objection-unstarted"))
            }
            (Step::Action(_), Daemon::Synchronous) => {
                (!is_last).then_some(phrase!("objection-synchronous"))
            }
            (Step::Action(_), _) => None,
            (Step::JointAction(_), Daemon::Central) => Some(phrase!("objection-central")),
            (Step::JointAction(_), _) => is_last.then_some(phrase!("objection-alone")),
            _ => Some(phrase!("objection-no-action")),
        }
    }

    /// Takes note of a step that is about to be taken.
    pub(in crate::simulate) fn note<M>(&mut self, process: Pid, step: &Step<M>) {
        let is_start = matches!(step, Step::Start);
        self.steps += u64::from(!is_start && !self.is_joint);
        self.unstarted -= usize::from(is_start);
        self.is_joint = self.is_starting() || matches!(step, Step::JointAction(_));
        self.enabled.swap_remove(&process);
        self.moved.push(process);
    }
}
