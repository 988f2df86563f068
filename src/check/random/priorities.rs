//! A scheduler that favours some processes and channels over others.
//!
//! Uniform draws seldom hold a message back for long, and bugs often need that. A pick does not look at
//! every process, so this scheduler suits networks of any size.

use indexmap::IndexSet;
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxBuildHasher;

use super::injector::Injector;
use super::scheduler::{Picked, Scheduler};
use crate::model::automaton::Automaton;
use crate::model::random::{Random, among};
use crate::model::step::Step;
use crate::model::{Pid, System};
use crate::simulate::World;

pub(super) struct Priorities {
    /// Each pick is the one of highest priority among this many draws.
    draws: u32,
    /// Decides the priorities of processes and channels.
    priority_seed: u64,
    /// The chance at each step that the priorities are drawn again.
    switch_chance: f64,
    /// The chance that an optional step, such as a request, comes before those that are owed.
    request_chance: f64,
    /// Every process that is owed a step, and perhaps others.
    busy: IndexSet<Pid, FxBuildHasher>,
    /// Every process that is to get an optional step, and perhaps others.
    askers: IndexSet<Pid, FxBuildHasher>,
}

impl Priorities {
    pub(super) fn draw(system: &System, random: &mut Random) -> (Self, Injector) {
        let askers = match system.turn(0) {
            Some(first) => IndexSet::from_iter([first]),
            None if system.has_other_inputs() => system.network.processes().collect(),
            None => {
                let mut requesters = system.requesters.clone();
                requesters.shuffle(random);
                // A few requesters make a shorter counterexample.
                requesters
                    .into_iter()
                    .take(among(random, &[2, 3, usize::MAX, usize::MAX]))
                    .collect()
            }
        };
        let scheduler = Self {
            draws: among(random, &[1, 2, 4, 16]),
            priority_seed: random.random(),
            switch_chance: among(random, &[0.0, 0.01, 0.1]),
            request_chance: among(random, &[0.0, 0.02, 0.2, 0.5, 1.0]),
            busy: system.network.processes().collect(),
            askers,
        };
        (scheduler, Injector::scattered(system, random))
    }

    /// Draws positions below `count`, and returns the one whose `key` has the highest priority.
    fn favourite(
        &self,
        random: &mut Random,
        count: usize,
        key: impl Fn(usize) -> (Pid, Option<Option<Pid>>),
    ) -> usize {
        let draws = (0..self.draws).map(|_| random.random_range(0..count as u64) as usize);
        draws.max_by_key(|&at| self.priority(key(at))).unwrap_or(0)
    }

    /// Hashes a process and, for a step, the sender if there is one. The hash is written out so that it
    /// does not depend on the width of `usize`.
    fn priority(&self, (process, sender): (Pid, Option<Option<Pid>>)) -> u64 {
        let mix = |hash: u64, word: u32| {
            hash.wrapping_add(word.into()).wrapping_mul(0xf135_7aea_2e62_a9c5)
        };
        let has_sender = sender.map(|sender| u32::from(sender.is_some()));
        let words = [Some(process.number()), has_sender, sender.flatten().map(Pid::number)];
        let hash = words.into_iter().flatten().fold(mix(self.priority_seed, 0), mix);
        hash.rotate_left(26).wrapping_mul(self.priority_seed | 1)
    }
}

impl<P: Automaton> Scheduler<P> for Priorities {
    fn pick(
        &mut self,
        world: &mut World<P>,
        injector: &Injector,
        random: &mut Random,
    ) -> Picked<P::Message> {
        if random.random_bool(self.switch_chance) {
            self.priority_seed = random.random();
        }
        loop {
            let system = world.execution.run.system;
            if self.busy.is_empty() && (system.has_patient_timers() || system.timing.is_lockstep())
            {
                self.busy.extend(world.owed()?.into_iter().map(|owed| owed.0));
            }
            if self.busy.is_empty()
                && (self.askers.is_empty() || world.execution.in_the_end().is_err())
            {
                return Ok(None);
            }
            let asks = !self.askers.is_empty()
                && (self.busy.is_empty() || random.random_bool(self.request_chance));
            let pool = if asks { &self.askers } else { &self.busy };
            let process = pool[self.favourite(random, pool.len(), |at| (pool[at], None))];
            let mut steps = injector.possible(world, process)?;
            steps.retain(|step| {
                step.is_optional() == asks || matches!(step, Step::Start | Step::Recover)
            });
            if !steps.is_empty() {
                let at =
                    self.favourite(random, steps.len(), |at| (process, Some(steps[at].sender())));
                return Ok(Some((process, steps.swap_remove(at))));
            }
            if asks { &mut self.askers } else { &mut self.busy }.swap_remove(&process);
        }
    }

    fn note(&mut self, process: Pid, step: &Step<()>, world: &World<P>) {
        let (run, system) = (&world.execution.run, world.execution.run.system);
        if system.detector.is_some() && matches!(step, Step::Crash | Step::Restart) {
            self.busy.extend(system.network.processes());
        }
        self.busy.extend(world.addressed.iter().copied().chain([process]));
        if matches!(step, Step::Input(input) if input.ends_request()) {
            self.askers.insert(run.turn().unwrap_or(process));
        } else if system.has_other_inputs() || step.is_disturbance() {
            self.askers.insert(process);
        }
    }
}
