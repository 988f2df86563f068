//! Finds a fair cycle in a run that someone else schedules, for systems whose runs need not end.
//!
//! As in Brent's method, the detector watches for the return of one saved state, and saves a new state
//! each time the run has doubled in length.

use super::cycle::Cycle;
use super::{Ending, Job, World, turns};
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::step::Step;

pub(crate) struct CycleDetector<P: Automaton> {
    is_needed: bool,
    cycle: Option<Cycle<P>>,
    began: usize,
    steps: usize,
}

impl<P: Automaton> CycleDetector<P> {
    pub(crate) fn new(job: &Job) -> Self {
        Self { is_needed: turns::goes_in_turns(job), cycle: None, began: 0, steps: 0 }
    }

    /// Records a step, after which the state is `world`. Ends the run if the step closes a fair cycle.
    pub(crate) fn observe(
        &mut self,
        process: Pid,
        step: &Step<P::Message>,
        world: &World<P>,
    ) -> Result<(), Ending> {
        self.steps += 1;
        match &mut self.cycle {
            _ if !self.is_needed => {}
            Some(cycle)
                if (self.steps <= 2 * self.began || !world.is_between())
                    && !matches!(step, Step::Input(_)) =>
            {
                cycle.observe(process, step, world)?;
                // With coins, a cycle that breaks a property may only be bad luck.
                let counts = !world.execution.run.system.has_coins || cycle.is_benign(world);
                if world.is_between() && counts && cycle.is_fair() && cycle.is_closed(world) {
                    return Err(Ending::Cycling);
                }
            }
            _ => (self.cycle, self.began) = (Some(Cycle::begin(world)?), self.steps),
        }
        Ok(())
    }

    /// How many steps came before the cycle that was closed.
    pub(crate) fn found(&self) -> usize {
        self.began
    }
}
