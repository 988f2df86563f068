//! The loop of a random run. A scheduler picks its steps, and the injector strikes between them.

use rand::SeedableRng;

use super::injector::Injector;
use crate::check::witness::trail::Walk;
use crate::check::work;
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::random::Random;
use crate::model::step::Step;
use crate::simulate::{Ending, World};

/// A step with its process, or `None` if the run is over.
pub(super) type Picked<M> = Result<Option<(Pid, Step<M>)>, Ending>;

pub(super) trait Scheduler<P: Automaton> {
    /// Picks one of the steps that `injector` finds [possible](Injector::possible).
    fn pick(
        &mut self,
        world: &mut World<P>,
        injector: &Injector,
        random: &mut Random,
    ) -> Picked<P::Message>;

    /// Takes note of the step or the fault that has just been taken.
    fn note(&mut self, _: Pid, _: &Step<()>, _: &World<P>) {}

    /// The work charged for one step, apart from the work of its handler.
    fn work(&self, world: &World<P>) -> u64 {
        work::RANDOM_STEP + 3 * work::RULES * u64::from(world.execution.run.job.features.has_rules)
    }
}

/// Is shown a run before each step, and told the work done since it was last called. It may end the run.
pub(super) type Look<'a, P> = dyn FnMut(&Walk<P>, u64) -> Result<(), Ending> + 'a;

/// Runs until the scheduler picks no step.
pub(super) fn run<P: Automaton>(
    walk: &mut Walk<P>,
    (scheduler, injector): (&mut dyn Scheduler<P>, &mut Injector),
    random: &mut Random,
    look: &mut Look<P>,
) -> Result<(), Ending> {
    walk.create(|_| Random::from_rng(random))?;
    let mut latest = None;
    loop {
        let mut next = injector.strike(latest.take(), &walk.world, random);
        if next.is_none() {
            next = scheduler.pick(&mut walk.world, injector, random)?;
            latest = next.as_ref().map(|(process, _)| *process);
        }
        let Some((process, step)) = next else { return Ok(()) };
        if latest.is_some() {
            let execution = &mut walk.world.execution;
            let interpreted = std::mem::take(&mut execution.work)
                + std::mem::take(&mut execution.run.problem_work);
            let system = execution.run.system;
            // In lockstep, a step may be followed by a look at every process.
            let judging = if system.timing.is_lockstep() {
                work::LOCKSTEP_PROCESS * system.network.size() as u64
            } else {
                0
            };
            look(
                walk,
                scheduler.work(&walk.world) + judging + interpreted * work::INTERPRETER_UNIT,
            )?;
        }
        let kind = step.map(|_| ());
        injector.spend(&kind);
        walk.take(process, step, random)?;
        scheduler.note(process, &kind, &walk.world);
    }
}
