//! Shared state. Some enabled processes move together, and their neighbours see the result only afterwards.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Lockstep;
use crate::model::automaton::Automaton;
use crate::model::step::Step;
use crate::model::timing::Daemon;
use crate::model::{Pid, System};
use crate::simulate::{Ending, World};

pub(in crate::simulate) struct Movers {
    /// How many steps the daemon has begun. The starts come before the first.
    pub(super) steps: u64,
    /// The processes whose neighbours have yet to see their new variables.
    moved: Vec<Pid>,
    /// Whether more processes are to move at this instant.
    is_joint: bool,
    unstarted: usize,
    /// The processes that can move, each with the step at which it last moved or became enabled.
    pub(in crate::simulate) enabled: IndexMap<Pid, u64, FxBuildHasher>,
}

impl Movers {
    pub(super) fn new(system: &System) -> Self {
        let unstarted = if system.has_starts { system.initiators.len() } else { 0 };
        Self {
            steps: 0,
            moved: system.network.processes().collect(),
            is_joint: false,
            unstarted,
            enabled: IndexMap::default(),
        }
    }

    pub(super) fn is_between(&self) -> bool {
        !self.is_joint
    }

    pub(super) fn is_starting(&self) -> bool {
        self.unstarted > 0
    }

    pub(super) fn objection<M>(&self, system: &System, step: &Step<M>) -> Option<&'static str> {
        let is_last = self.enabled.len() <= 1;
        match (step, system.timing.daemon()?) {
            (Step::Start, _) => None,
            (Step::Action(_) | Step::JointAction(_), _) if self.is_starting() => {
                Some("some process has yet to start")
            }
            (Step::Action(_), Daemon::Synchronous) => (!is_last).then_some(
                "all enabled processes move together, so write `with next` after each but the last",
            ),
            (Step::Action(_), _) => None,
            (Step::JointAction(_), Daemon::Central) => {
                Some("under a central daemon, one process moves at a time")
            }
            (Step::JointAction(_), _) => {
                is_last.then_some("no other process is left to move with it")
            }
            _ => Some("in shared state there are only actions"),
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

impl<P: Automaton> World<'_, P> {
    /// Shows the processes that have moved to their neighbours, and finds out who is enabled now.
    pub(super) fn publish(&mut self) -> Result<(), Ending> {
        let (Lockstep::Daemon(movers), execution) = (&mut self.lockstep, &mut self.execution)
        else {
            return Ok(());
        };
        let network = &execution.run.system.network;
        let affected =
            movers.moved.drain(..).flat_map(|mover| network.neighbours(mover).chain([mover]));
        let mut affected = affected.sorted_unstable().dedup().collect_vec();
        for &process in &affected {
            let neighbours = network
                .neighbours(process)
                .map(|neighbour| (neighbour, execution.process(neighbour)));
            execution.slots[process.index()].process =
                execution.process(process).seeing(neighbours);
        }
        // No guard is evaluated until all have started.
        if movers.is_starting() {
            movers.moved.append(&mut affected);
        }
        for process in affected {
            if execution.actions(process)?.is_empty() {
                movers.enabled.swap_remove(&process);
            } else {
                movers.enabled.entry(process).or_insert(movers.steps);
            }
        }
        Ok(())
    }

    /// The steps that `process` can take, before the daemon has its say.
    pub(in crate::simulate) fn moves(
        &self,
        movers: &Movers,
        process: Pid,
    ) -> Result<Vec<Step<P::Message>>, Ending> {
        if movers.is_starting() {
            return Ok(Vec::from_iter(self.execution.run.lifecycle(process).first_step()));
        }
        let actions = self.execution.actions(process)?.into_iter();
        Ok(actions.flat_map(|action| [Step::Action(action), Step::JointAction(action)]).collect())
    }
}
