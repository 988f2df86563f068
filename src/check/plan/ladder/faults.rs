//! The faults that the ladder tries, which are those that an algorithm declares it tolerates.

use rand::RngExt;

use crate::algorithm::Assumption;
use crate::check::plan::definition::Definition;
use crate::error::Result;
use crate::model::Scenario;
use crate::model::faults::{Budget, ByFault, Fault, Unlimited};
use crate::model::random::Random;
use crate::problem::Moment;
use crate::text;

/// The most faults of each kind in a random run.
const MAX_DRAWN: u8 = 3;

/// The budgets of faults that get a rung, if the algorithm tolerates them.
pub(super) fn budgets() -> impl Iterator<Item = Budget> + Clone {
    use Fault::*;
    let budgets: [&[_]; 10] = [
        &[(Crash, 1)],
        &[(Lose, 1)],
        &[(Duplicate, 1)],
        &[(Crash, 1), (Restart, 1)],
        &[(Crash, 2)],
        &[(Crash, 3)],
        &[(Duplicate, 2)],
        &[(Lose, 1), (Duplicate, 1)],
        &[(Liar, 1)],
        &[(Liar, 2)],
    ];
    budgets.into_iter().map(|entries| Budget::of(entries.iter().copied()))
}

pub(super) fn described(budget: Budget) -> String {
    text::list(budget.entries().map(|(fault, most)| fault.counted(most)), Fault::ALL.len())
}

/// The most faults of each kind that an algorithm tolerates in one case.
pub(super) struct Tolerance(ByFault<u64>);

impl Tolerance {
    /// An algorithm that is judged like a model must tolerate what the model does.
    pub(super) fn of(algorithm: &Definition, case: &Scenario) -> Result<Self> {
        let (algorithm, mut most) =
            (algorithm.model.as_deref().unwrap_or(algorithm), ByFault::default());
        if algorithm.spec.tolerances.is_empty() {
            return Ok(Self(most));
        }
        let task = algorithm.spec.task(case)?;
        for fault in Fault::ALL {
            most[fault as usize] = match &algorithm.listing {
                Some(listing) => listing.tolerance(fault, &task.system)?,
                None => algorithm.spec.tolerance(fault, &task.system)?,
            };
        }
        most[Fault::Liar as usize] = most[Fault::Liar as usize].min(case.network.size() as u64 - 1);
        let crashes = &mut most[Fault::Crash as usize];
        *crashes = (*crashes).min(case.network.size() as u64 - 1);
        if *crashes == 0 {
            most[Fault::Restart as usize] = 0;
        }
        Ok(Self(most))
    }

    pub(super) fn is_endless(&self, fault: Fault) -> bool {
        self.0[fault as usize] == u64::MAX
    }

    /// How many faults of this kind the algorithm tolerates, or `most` if that is fewer.
    pub(super) fn up_to(&self, fault: Fault, most: u8) -> u8 {
        self.0[fault as usize].min(most.into()) as u8
    }

    pub(super) fn covers(&self, budget: Budget) -> bool {
        budget.entries().all(|(fault, count)| count == self.up_to(fault, count))
    }

    /// Whether `case` is large enough: if `usual` tolerates its budget of a fault, `case` must as well.
    pub(super) fn suits(algorithm: &Definition, usual: &Scenario, case: &Scenario) -> bool {
        let mut budget = usual.faults.budget.entries();
        budget.all(|(fault, count)| {
            let covers = |case| {
                Self::of(algorithm, case).is_ok_and(|most| most.up_to(fault, count) == count)
            };
            covers(case) || !covers(usual)
        })
    }

    /// `case` under any number of these faults, if the algorithm tolerates endless duplicates. A copy
    /// may arrive late, so the caller must allow reordering. A loss is then no worse than a long delay.
    pub(super) fn unlimited(
        &self,
        algorithm: &Definition,
        mut case: Scenario,
        kinds: Unlimited,
    ) -> Option<Scenario> {
        let is_tolerated = !algorithm.spec.timing(&case).is_lockstep()
            && self.0[Fault::Liar as usize] == 0
            && self.is_endless(Fault::Duplicate)
            && !algorithm.spec.relies_on(Assumption::PatientTimers)
            && !algorithm.own.iter().chain(&algorithm.reachable).any(|own| own.reads_channels())
            && (kinds == Unlimited::Channels || self.is_endless(Fault::Restart));
        // The bound slows the search. If it keeps only one process up, nothing but an invariant needs it.
        let is_binding = self.0[Fault::Crash as usize] + 1 < case.network.size() as u64
            || algorithm.spec.declaration.is_some()
            || !algorithm.spec.roles.is_empty()
            || algorithm.own.iter().any(|own| own.first(Moment::Always).is_some());
        if kinds == Unlimited::All && is_binding {
            self.bound_down(&mut case);
        }
        case.faults.unlimited = Some(kinds);
        is_tolerated.then_some(case)
    }

    /// Gives `case` a random budget within this tolerance. Each restart allows one more crash.
    pub(super) fn draw(&self, case: &mut Scenario, random: &mut Random) {
        let [losses, duplicates, restarts] = [Fault::Lose, Fault::Duplicate, Fault::Restart]
            .map(|fault| random.random_range(0..=self.up_to(fault, MAX_DRAWN)));
        let at_once = self.up_to(Fault::Crash, MAX_DRAWN);
        let crashes = random.random_range(0..=MAX_DRAWN.min(at_once + restarts));
        case.faults.budget = Budget::of(Fault::ALL.into_iter().zip([
            losses,
            duplicates,
            crashes,
            restarts.min(crashes),
        ]));
        // An algorithm that tolerates both liars and crashes has one bound for each, and not one for both together.
        let liars = self.up_to(Fault::Liar, MAX_DRAWN);
        if liars > 0 && random.random_ratio(3, 4) {
            case.faults.budget = Budget::of([(Fault::Liar, liars)]);
            return;
        }
        if crashes > at_once {
            self.bound_down(case);
        }
    }

    fn bound_down(&self, case: &mut Scenario) {
        case.faults.most_down =
            Some(self.up_to(Fault::Crash, case.faults.most_down.unwrap_or(u8::MAX)));
    }
}
