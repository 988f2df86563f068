//! Ends a run of a stabilising algorithm that has stayed legitimate for a while.

use super::World;
use crate::model::automaton::Automaton;
use crate::problem::Promise;

/// The present stretch of legitimate states.
#[derive(Default)]
pub(super) struct Settling {
    moves: usize,
    /// The promises that have been pending all along it.
    waiting: Vec<Promise>,
    /// The same for the positions of the algorithm's own `leads to`.
    unanswered: Vec<usize>,
}

impl Settling {
    /// Takes note of the state after a round, or a step of the daemon. Returns whether the run may stop there.
    pub(super) fn has_lasted<P: Automaton>(&mut self, world: &World<P>) -> bool {
        let (execution, run) = (&world.execution, &world.execution.run);
        if !run.job.stabilises()
            || run.job.broken_if_endless().is_some()
            || !execution.is_legitimate()
        {
            self.moves = 0;
            return false;
        }
        if self.moves == 0 {
            (self.waiting, self.unanswered) =
                (run.monitor.promises(), (0..execution.pending.len()).collect());
        }
        self.moves += 1;
        self.waiting.retain(|&promise| run.monitor.is_pending(promise));
        self.unanswered.retain(|&position| execution.pending[position]);
        // That is long enough for a token to go round a ring twice.
        self.moves > 2 * run.system.network.size()
            && self.waiting.is_empty()
            && self.unanswered.is_empty()
    }
}
