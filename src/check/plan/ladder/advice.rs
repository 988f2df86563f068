//! Suggests the `assumes` line that would rule a failure out.
//!
//! A line is suggested only if the failure goes away in cases that satisfy the assumption.

use itertools::Itertools;

use super::faults::Tolerance;
use super::rungs::Variation;
use super::{Climb, Failure};
use crate::check::Search;
use crate::check::plan::further_cases::Advice;
use crate::error::Result;
use crate::model::faults::Budget;
use crate::model::network::Shape;
use crate::model::{Channels, Fault, Network, Scenario};
use crate::problem::Verdict;
use crate::text::Phrase;

/// Each shape, with the words that a sentence uses for its networks.
const SHAPES: [(Shape, Phrase); 3] = [
    (Shape::Complete, phrase!("advice-complete")),
    (Shape::Ring, phrase!("advice-rings")),
    (Shape::Tree, phrase!("advice-trees")),
];
/// The sizes on which a shape is tried.
const SHAPE_SIZES: [usize; 3] = [2, 3, 4];
/// The sizes to suggest for a listing that names no problem, likeliest first.
const LIKELY_SIZES: [usize; 4] = [3, 4, 2, 5];
/// How many random runs retry a case whose failure was found by a random run.
const RUNS: u64 = 2000;

/// The word after `assumes`, its argument in brackets if any, and a phrase for the cases that it allows.
type Reliance = (&'static str, String, String);

impl Climb<'_> {
    pub(super) fn advice(&mut self, failure: &Failure) -> Result<Option<Advice>> {
        let (case, mut work_left) = (&failure.check.job.scenario, 2 * self.share);
        let model = self.algorithm.model.as_deref();
        // A submission's assumptions are ignored, so advise the model, and only if the model fails too.
        if model.is_some() {
            let check = self.model_check(case, &self.retry(failure), &mut self.share.clone())?;
            if check.is_none_or(|check| check.verdict() != Verdict::Violated) {
                return Ok(None);
            }
        }
        let mut reliance = self.on_order(failure, &mut work_left)?;
        if reliance.is_none() {
            reliance = self.on_initiators(failure, &mut work_left)?;
        }
        if reliance.is_none() && self.space.varies_shape_or_size() {
            reliance = self.on_network(failure, &mut work_left)?;
        }
        Ok(reliance.map(|(key, argument, cases)| {
            let line = model.unwrap_or(self.algorithm).assumption(key) + &argument;
            let sentence = match model {
                Some(_) => say!("advice-assume-in-model", cases, line),
                None => say!("advice-assume", cases, line),
            };
            Advice { line, sentence }
        }))
    }

    /// The kind of search that found `failure`.
    fn retry(&self, failure: &Failure) -> Search {
        if failure.variation.is_some() { self.search() } else { self.search().random(RUNS) }
    }

    fn verdict_on(
        &mut self,
        case: &Scenario,
        search: &Search,
        work_left: &mut u64,
    ) -> Result<Verdict> {
        let mut allowed = self.share.min(*work_left);
        *work_left -= allowed;
        let check = self.check(case, search, &mut allowed)?;
        *work_left += allowed;
        Ok(check.map_or(Verdict::Incomplete, |check| check.verdict()))
    }

    fn on_order(&mut self, failure: &Failure, work_left: &mut u64) -> Result<Option<Reliance>> {
        if !self.space.may_reorder() || failure.check.system().channels != Channels::Unordered {
            return Ok(None);
        }
        let mut case = failure.check.job.scenario.clone().channels(Channels::Fifo);
        let was_unlimited = case.faults.unlimited.take().is_some();
        if let Some(run) = failure.check.counterexample.as_ref().filter(|_| was_unlimited) {
            case.faults.budget =
                Budget::of(run.summary.faults().map(|(fault, spent)| (fault, spent.min(3) as u8)));
            // A loss lets later messages arrive first even on a FIFO channel, so tolerated losses are tried.
            case.faults.budget[Fault::Lose] =
                Tolerance::of(self.algorithm, &case)?.up_to(Fault::Lose, 2);
        }
        let verdict = self.verdict_on(&case, &self.retry(failure), work_left)?;
        let helps = verdict == Verdict::Holds || verdict == Verdict::Incomplete && !was_unlimited;
        Ok(helps.then(|| ("fifo", String::new(), say!("advice-fifo"))))
    }

    fn on_initiators(
        &mut self,
        failure: &Failure,
        work_left: &mut u64,
    ) -> Result<Option<Reliance>> {
        let mut case = failure.check.job.scenario.clone();
        let helps = self.space.may_skip_initiators()
            && case.initiators.take().is_some()
            && self.verdict_on(&case, &self.retry(failure), work_left)? != Verdict::Violated;
        Ok(helps.then(|| ("all-initiate", String::new(), say!("advice-all-initiate"))))
    }

    fn on_network(&mut self, failure: &Failure, work_left: &mut u64) -> Result<Option<Reliance>> {
        let (system, spec) = (failure.check.system(), &self.algorithm.spec);
        // The plainest rung can stand in for a random run only if the run had no inputs and no faults.
        let is_plain = spec.problem.descriptor().inputs.is_empty()
            && spec.declaration.is_none()
            && failure
                .check
                .counterexample
                .as_ref()
                .is_some_and(|run| run.summary.faults().next().is_none());
        let Some(variation) = failure.variation.or(is_plain.then(|| self.space.plainest())) else {
            return Ok(None);
        };
        // A shape is no help if the failure comes back on that shape at the same size.
        let sizes = [system.network.size()].into_iter().chain(SHAPE_SIZES).unique().collect();
        let sizes = spec.size.map_or(sizes, |size| vec![size]);
        for (shape, networks) in SHAPES.into_iter().filter(|_| spec.shapes().next().is_none()) {
            let has_shape = |network: &Network| network.lacks(shape).is_none();
            if !has_shape(&system.network)
                && self.holds_on(&sizes, has_shape, variation, work_left)?
            {
                return Ok(Some((shape.word(), String::new(), networks.to_string())));
            }
        }
        let is_stated = self.algorithm.problem().is_stated;
        let sizes = match () {
            _ if spec.size.is_some() => Vec::new(),
            _ if !is_stated => LIKELY_SIZES.to_vec(),
            _ if self.first.verdict() == Verdict::Holds => vec![self.first.system().network.size()],
            _ => Vec::new(),
        };
        for size in sizes.into_iter().filter(|&size| size != system.network.size()) {
            let is_known = variation == self.space.plainest()
                && self.first.verdict() == Verdict::Holds
                && self.first.system().network.size() == size
                && is_stated;
            if is_known || self.holds_on(&[size], |_| true, variation, work_left)? {
                return Ok(Some(("size", format!("({size})"), say!("n-processes", n = size))));
            }
        }
        Ok(None)
    }

    /// Whether some case on the `wanted` networks holds, and no case fails within the work allowed.
    fn holds_on(
        &mut self,
        sizes: &[usize],
        wanted: impl Fn(&Network) -> bool,
        variation: Variation,
        work_left: &mut u64,
    ) -> Result<bool> {
        let (space, algorithm, mut has_held) = (self.space, self.algorithm, false);
        for &size in sizes {
            let cases = space.cases(size, variation);
            for case in cases.filter(|case| wanted(&case.network) && algorithm.job(case).is_ok()) {
                match self.verdict_on(&case, &self.search(), work_left)? {
                    Verdict::Holds => has_held = true,
                    Verdict::Violated => return Ok(false),
                    _ => break,
                }
            }
        }
        Ok(has_held)
    }
}
