//! Random runs for fault-tolerant algorithms, by swarm testing: each run has weights of its own.
//!
//! Bugs in such algorithms need a coincidence, such as two timeouts at once, and then a calm period in
//! which the harm shows. With uniform draws, timers expire too often for any calm period.

use std::array::from_fn;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::injector::Injector;
use super::scheduler::{Picked, Scheduler};
use crate::check::work;
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::random::{Random, among};
use crate::model::step::Step;
use crate::simulate::Job;
use crate::simulate::World;

/// Each pick looks at every possible step, which would be slow on a larger network.
const MAX_PROCESSES: usize = 7;
/// The weights of steps. A `SLOW` step waits until little else is possible; an `URGENT` one hardly waits.
const SLOW: u32 = 1;
const LATE: u32 = 12;
const PROMPT: u32 = 128;
const URGENT: u32 = 4096;

pub(crate) fn suits(job: &Job) -> bool {
    let system = &job.task.system;
    (job.task.is_fault_tolerant
        || job.features.has_rules
        || system.faults.has_crashes()
        || system.faults.unlimited.is_some())
        && system.network.size() <= MAX_PROCESSES
}

/// How likely each step is, relative to the other possible steps.
struct Weights {
    /// By receiver, then by sender.
    channels: [[u32; MAX_PROCESSES]; MAX_PROCESSES],
    /// The weight of each process's timers and detector. It becomes `SLOW` when a timer expires.
    timeouts: [u32; MAX_PROCESSES],
    inputs: [u32; MAX_PROCESSES],
    restarts: u32,
    /// By the number of an action, in a cycle. They differ only if there are quorum rules, which race each other.
    actions: [u32; 8],
}

impl Weights {
    fn draw(has_rules: bool, random: &mut Random) -> Self {
        let slow_chance = among(random, &[0.1, 0.3, 0.4]);
        let mut channel = || if random.random_bool(slow_chance) { SLOW } else { PROMPT };
        let mut channels: [[u32; MAX_PROCESSES]; MAX_PROCESSES] =
            from_fn(|_| from_fn(|_| channel()));
        // Most often a link is slow in both directions, as in a partition.
        if random.random_bool(0.75) {
            channels = from_fn(|to| from_fn(|from| channels[to.min(from)][to.max(from)]));
        }
        Self {
            channels,
            timeouts: from_fn(|_| among(random, &[SLOW, LATE, LATE, PROMPT])),
            inputs: from_fn(|_| among(random, &[LATE, PROMPT, URGENT])),
            restarts: among(random, &[PROMPT, URGENT]),
            actions: from_fn(|_| {
                if has_rules { among(random, &[SLOW, LATE, PROMPT, URGENT]) } else { PROMPT }
            }),
        }
    }

    fn of<M>(&self, process: Pid, step: &Step<M>) -> u32 {
        match step {
            Step::Receive { from, .. } => self.channels[process.index()][from.index()],
            Step::Timer(_) | Step::Suspect { .. } | Step::Trust(_) => {
                self.timeouts[process.index()]
            }
            Step::Input(_) => self.inputs[process.index()],
            Step::Restart | Step::Recover => self.restarts,
            Step::Action(action) => self.actions[*action as usize % self.actions.len()],
            _ => PROMPT,
        }
    }
}

pub(super) struct Swarm {
    weights: Weights,
    /// The chance after each step that the weights are drawn again.
    switch_chance: f64,
    has_begun: bool,
}

impl Swarm {
    pub(super) fn draw(job: &Job, random: &mut Random) -> (Self, Injector) {
        let (weights, injector) = (
            Weights::draw(job.features.has_rules, random),
            Injector::aimed(&job.task.system, random),
        );
        let switch_chance = among(random, &[0.0, 0.03, 0.1]);
        (Self { weights, switch_chance, has_begun: false }, injector)
    }
}

impl<P: Automaton> Scheduler<P> for Swarm {
    fn pick(
        &mut self,
        world: &mut World<P>,
        injector: &Injector,
        random: &mut Random,
    ) -> Picked<P::Message> {
        if std::mem::replace(&mut self.has_begun, true) && random.random_bool(self.switch_chance) {
            self.weights = Weights::draw(world.execution.run.job.features.has_rules, random);
        }
        let mut steps = Vec::new();
        for process in world.execution.run.system.network.processes() {
            steps
                .extend(injector.possible(world, process)?.into_iter().map(|step| (process, step)));
        }
        let owes_nothing = steps.iter().all(|(_, step)| step.is_optional());
        if owes_nothing && (steps.is_empty() || world.execution.in_the_end().is_err()) {
            return Ok(None);
        }
        Ok(steps
            .choose_weighted(random, |(process, step)| self.weights.of(*process, step))
            .ok()
            .cloned())
    }

    fn note(&mut self, process: Pid, step: &Step<()>, _: &World<P>) {
        if matches!(step, Step::Timer(_)) {
            self.weights.timeouts[process.index()] = SLOW;
        }
    }

    fn work(&self, world: &World<P>) -> u64 {
        let run = &world.execution.run;
        let each = work::SWARM_PROCESS + work::RULES * u64::from(run.job.features.has_rules);
        work::RANDOM_STEP + each * run.system.network.size() as u64
    }
}
