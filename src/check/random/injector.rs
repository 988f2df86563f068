//! Spends the budget of faults and of false suspicions, in one random run.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::model::automaton::Automaton;
use crate::model::faults::{Budget, Fault, Unlimited};
use crate::model::random::{Random, among};
use crate::model::step::Step;
use crate::model::{Pid, System};
use crate::simulate::{Ending, World};

/// The default injector has an empty budget, and never strikes.
#[derive(Default)]
pub(super) struct Injector {
    left: Budget,
    suspicions_left: u8,
    /// Whether faults strike the process that has just taken a step, rather than a random process.
    is_aimed: bool,
    /// The chance of a fault before each step.
    chance: f64,
    /// The chance that the latest crash loses one more message in flight.
    loss_chance: f64,
    is_losing: bool,
    /// If this is set, no other process crashes.
    faulty: Option<Pid>,
    /// How many more lies the liars tell, and the chance of one before each step.
    lies: (usize, f64),
}

impl Injector {
    /// An injector that strikes early, and mostly at a process that has just sent something, since that
    /// is when a fault does most harm.
    pub(super) fn aimed(system: &System, random: &mut Random) -> Self {
        let faulty = any_process(system, random);
        Self {
            left: budget(system, random),
            suspicions_left: system.suspicions(),
            is_aimed: true,
            chance: among(random, &[0.1, 0.25, 0.4]),
            loss_chance: among(random, &[0.0, 0.0, 0.0, 0.7]),
            is_losing: false,
            faulty: Some(faulty).filter(|_| random.random_bool(0.6)),
            lies: lies(system, random),
        }
    }

    /// An injector that strikes any process. The run's length is unknown, so the rate of faults is random.
    pub(super) fn scattered(system: &System, random: &mut Random) -> Self {
        let size = system.network.size() + system.network.link_count();
        Self {
            left: budget(system, random),
            suspicions_left: system.suspicions(),
            chance: 0.5f64.powi(random.random_range(1..size.ilog2() + 5) as i32),
            loss_chance: 0.7,
            lies: lies(system, random),
            ..Self::default()
        }
    }

    /// The steps that `process` can take. A restart is among them, so that the scheduler decides how
    /// long a process stays down.
    pub(super) fn possible<P: Automaton>(
        &self,
        world: &World<P>,
        process: Pid,
    ) -> Result<Vec<Step<P::Message>>, Ending> {
        let mut steps = world.possible(process)?;
        if self.left[Fault::Restart] > 0 {
            steps.extend(world.faults(process, Fault::Restart));
        }
        Ok(steps)
    }

    /// Draws a fault, a false suspicion or nothing. `latest` has just taken a step that was no fault.
    pub(super) fn strike<P: Automaton>(
        &mut self,
        latest: Option<Pid>,
        world: &World<P>,
        random: &mut Random,
    ) -> Option<(Pid, Step<P::Message>)> {
        let run = &world.execution.run;
        if std::mem::take(&mut self.is_losing) {
            let everyone = run.system.network.processes();
            let losses = everyone.flat_map(|to| {
                world.losses_due_to_crash(to).into_iter().map(move |loss| (to, loss))
            });
            return random
                .random_bool(self.loss_chance)
                .then(|| Vec::from_iter(losses).choose(random).cloned())?;
        }
        if self.lies.0 > 0 && random.random_bool(self.lies.1) {
            let liar = among(random, &Vec::from_iter(&run.system.liars));
            if let Some(lie) = world.drawn_lie(liar, random) {
                self.lies.0 -= 1;
                return Some((liar, lie));
            }
        }
        let process = if self.is_aimed { latest? } else { any_process(run.system, random) };
        let is_quiet = self.is_aimed && world.addressed.is_empty();
        if !random.random_bool(if is_quiet { self.chance / 16.0 } else { self.chance }) {
            return None;
        }
        let kinds = self
            .left
            .entries()
            .map(|(fault, _)| fault)
            .filter(|fault| !matches!(fault, Fault::Restart | Fault::Liar));
        let kinds = kinds.map(Some).chain((self.suspicions_left > 0).then_some(None));
        let Some(fault) = *Vec::from_iter(kinds).choose(random)? else {
            return Some((process, run.false_suspicions(process).choose(random)?.clone()));
        };
        let struck = match fault.is_of_channel() {
            true => *world.addressed.choose(random)?,
            false => self.faulty.is_none_or(|faulty| faulty == process).then_some(process)?,
        };
        Some((struck, world.faults(struck, fault).choose(random)?.clone()))
    }

    /// Counts a step that is about to be taken, if it is a fault or a false suspicion.
    pub(super) fn spend(&mut self, step: &Step<()>) {
        step.budgeted_fault().into_iter().for_each(|fault| self.left[fault] -= 1);
        self.suspicions_left -= u8::from(matches!(step, Step::Suspect { is_false: true, .. }));
        self.is_losing = *step == Step::Crash || step.fault() != step.budgeted_fault();
    }
}

fn lies(system: &System, random: &mut Random) -> (usize, f64) {
    let links = system.liars.len() * system.network.size();
    if links == 0 {
        (0, 0.0)
    } else {
        (links * among(random, &[2, 4, 16]), among(random, &[0.1, 0.3, 0.7]))
    }
}

fn any_process(system: &System, random: &mut Random) -> Pid {
    Pid::new(random.random_range(1..=system.network.size() as u32))
}

/// The budget of one run. A kind of fault that is unlimited gets a random budget of up to 3.
fn budget(system: &System, random: &mut Random) -> Budget {
    let Some(kinds) = system.faults.unlimited else { return system.faults.budget };
    let allowed = Fault::ALL
        .into_iter()
        .filter(|&fault| kinds == Unlimited::All && fault != Fault::Liar || fault.is_of_channel());
    Budget::of(allowed.map(|fault| (fault, random.random_range(0..4))))
}
