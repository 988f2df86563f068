//! Tries a proof for every number of processes, and the cases that a failed one suggests.

use itertools::Itertools;

use super::{Climb, Failure, Stop};
use crate::algorithm::Assumption;
use crate::check::plan::further_cases::Rung;
use crate::error::Result;
use crate::listing::{self, Proofs, Terms};
use crate::model::limits::Watch;
use crate::model::{Channels, Pid, Scenario};
use crate::problem::Verdict;

/// The work of the searches for a proof at normal effort, in units of about a nanosecond.
const PROOF_WORK: u64 = 900_000_000;
/// The sizes that a failed proof may suggest. The ladder has had the smaller ones.
const SUGGESTED_SIZES: std::ops::RangeInclusive<i64> = 6..=66;
const MAX_SUGGESTIONS: usize = 6;
const RANDOM_RUNS: u64 = 32;

impl<'a> Climb<'a> {
    /// The attempt at a proof, which needs nothing more of the climb and so can run beside it.
    pub(super) fn prover(&self) -> impl FnOnce() -> Proofs + Send + use<'a> {
        let (spec, case) = (&self.algorithm.spec, &self.first.job.scenario);
        let is_open = self.space.varies_shape_or_size()
            && spec.size.is_none()
            && case.channels != Some(Channels::Registers);
        let listing =
            self.algorithm.listing.as_ref().filter(|listing| is_open && !listing.is_foreign());
        let terms = Terms {
            is_fifo: case
                .channels
                .map_or(spec.relies_on(Assumption::Fifo), |channels| channels == Channels::Fifo),
            names_initiators: case.initiators.is_some(),
            lists_facts: self.first.search.explains,
            work: self.first.search.effort.scaled(PROOF_WORK),
        };
        let mut watch = Watch::start(&case.limits).backdated(case.limits.host.now() - self.started);
        move || {
            listing
                .map(|listing| listing::prove(listing, spec, terms, &mut watch))
                .unwrap_or_default()
        }
    }

    pub(super) fn follow_suggestions(&mut self) -> Result<Option<Stop>> {
        let Some(suspects) = self.ladder.proofs.suspects.clone() else { return Ok(None) };
        // A slip may need as many processes as an integer in the listing, or as many others beside two rivals.
        let sizes = suspects
            .iter()
            .flat_map(|&integer| (0..=2).map(move |more| integer.saturating_add(more)));
        let sizes = sizes
            .filter(|size| SUGGESTED_SIZES.contains(size))
            .sorted()
            .dedup()
            .take(MAX_SUGGESTIONS)
            .collect_vec();
        for &size in &sizes {
            if let Some(stop) =
                self.follow_suggestion(size as usize, 2 * self.share / sizes.len() as u64)?
            {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// Takes random runs on `size` processes, and then every schedule in which only two of them ask.
    fn follow_suggestion(&mut self, size: usize, work: u64) -> Result<Option<Stop>> {
        let sampled = (0..4).map(|round| {
            (self.space.sampled(round, size, false), self.search().random(RANDOM_RUNS))
        });
        let rivals =
            [[1, size], [size - 1, size]].into_iter().filter(|_| self.space.varies_requesters());
        let with_rivals = |rivals: [usize; 2]| {
            let case = Scenario { requests: Some(1), ..self.space.sampled(0, size, false) };
            (case.requesters(rivals.map(|number| Pid::new(number as u32))), self.search())
        };
        let cases = sampled
            .chain(rivals.map(with_rivals))
            .filter(|(case, _)| self.algorithm.job(case).is_ok())
            .collect_vec();
        for (case, search) in &cases {
            let Some(check) = self.check(case, search, &mut (work / cases.len() as u64))? else {
                continue;
            };
            if check.verdict() == Verdict::Violated {
                self.ladder.rungs.push(Rung {
                    size: None,
                    description: say!("rung-suggested", n = size),
                    verdict: Verdict::Violated,
                    states: check.states,
                    tried: Default::default(),
                });
                return Ok(Some(Stop::Violated(Failure { check: check.into(), variation: None })));
            }
        }
        Ok(None)
    }
}
