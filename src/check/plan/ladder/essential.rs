//! The rungs that are the least which checks a claim to tolerate a fault.

use itertools::Itertools;

use super::faults::Tolerance;
use super::gaps::FIRST_SIZE;
use super::rungs::Variation;
use super::space::Space;
use crate::model::Scenario;
use crate::model::faults::{Budget, Fault, Unlimited};

/// Past this size, the ladder does not look for one at which a liar is tolerated.
const MAX_SIZE_FOR_LIARS: usize = 12;

const SHARES_FOR_A_LIAR: u64 = 25;
const SHARES_FOR_A_CRASH: u64 = 5;
const SHARES_FOR_ANY_FAULTS: u64 = 15;

impl Space<'_> {
    /// The smallest rungs in which a tolerated crash, restart or liar matters, each with the shares of work that it gets
    /// on top of the budget. They are the least that checks the claim at all.
    pub(super) fn essential_rungs(&self) -> Vec<((usize, Variation), u64)> {
        let with_a_liar = self.sizes_with_a_liar().into_iter().take(1);
        let mut rungs = Vec::from_iter(
            with_a_liar.map(|size| ((size, Variation::one_liar()), SHARES_FOR_A_LIAR)),
        );
        let all = self.rungs();
        let smallest = |variation| {
            let mut sizes = all.iter().filter(|rung| rung.1 == variation && rung.0 >= FIRST_SIZE);
            sizes
                .find(|rung| self.cases(rung.0, variation).next().is_some())
                .map(|&rung| (rung, SHARES_FOR_A_CRASH))
        };
        for restarts in 0..=1 {
            let faults = Budget::of([(Fault::Crash, 1), (Fault::Restart, restarts)]);
            let few = Variation::FewSources { inputs: 1, is_unordered: false, faults };
            rungs.extend(smallest(few).or_else(|| smallest(Variation::Faults(faults))));
        }
        rungs.extend(
            smallest(Variation::Unlimited(Unlimited::All))
                .map(|(rung, _)| (rung, SHARES_FOR_ANY_FAULTS)),
        );
        rungs
    }

    /// The first two sizes at which the ladder may try a liar.
    pub(super) fn sizes_with_a_liar(&self) -> Vec<usize> {
        let model = self.algorithm.model.as_deref().unwrap_or(self.algorithm);
        let is_claimed = self.varies_faults
            && model.spec.tolerances.iter().any(|tolerance| tolerance.0 == Fault::Liar);
        let stands_a_liar = |case: &Scenario| {
            Tolerance::of(self.algorithm, case)
                .is_ok_and(|tolerance| tolerance.up_to(Fault::Liar, 1) > 0)
        };
        let cases = (2..=MAX_SIZE_FOR_LIARS)
            .filter(|_| is_claimed)
            .map(|size| self.sampled(0, size, false));
        cases.filter(stands_a_liar).map(|case| case.network.size()).dedup().take(2).collect()
    }
}
