//! The top of the ladder: random runs of cases that no search can finish.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Climb, Failure, NORMAL_WORK, SHARES, Stop};
use crate::check::plan::further_cases::{Networks, Rung};
use crate::error::Result;
use crate::model::limits::Limit;
use crate::problem::Verdict;

/// Each round is one case. At normal effort, a series ends after this many.
const MAX_ROUNDS: u64 = 200;

#[derive(Clone, Copy)]
struct Series<'a> {
    /// The rounds take these numbers of processes in turn.
    sizes: &'a [usize],
    runs_a_round: u64,
    /// How many shares of work it may take.
    shares: u64,
    /// Whether some rounds have unordered channels, or only some initiators.
    is_harsh: bool,
}

const MANY_PROCESSES: Series = Series {
    sizes: &[3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
    runs_a_round: 8,
    shares: 1,
    is_harsh: true,
};
/// A bug in fault tolerance seldom needs many processes, but it needs many runs to show.
const MANY_FAULTS: Series =
    Series { sizes: &[3, 3, 3, 3, 4, 3, 3, 5], runs_a_round: 48, shares: 2, is_harsh: false };
/// A quorum that is one too small also needs many runs, on sizes just beyond the reach of a search.
const FEW_PROCESSES: Series =
    Series { sizes: &[4, 5, 6, 5, 7], runs_a_round: 48, shares: 1, is_harsh: false };

#[derive(Default)]
struct Tally {
    sizes: BTreeSet<usize>,
    runs: u64,
    states: u64,
}

impl Climb<'_> {
    pub(super) fn sample(&mut self) -> Result<Option<Stop>> {
        let (mut tally, mut stop) = (Tally::default(), None);
        let is_open = self.space.is_worth_sampling() || self.first.verdict() != Verdict::Holds;
        let is_small_open = self.ladder.networks != Networks::First && !self.has_held_on(5);
        let with_liars = self.space.sizes_with_a_liar();
        let sizes = if with_liars.is_empty() { MANY_FAULTS.sizes } else { &with_liars };
        let series = [
            (Series { sizes, ..MANY_FAULTS }, self.space.varies_faults()),
            (MANY_PROCESSES, is_open),
            (FEW_PROCESSES, is_small_open && !self.space.varies_faults()),
        ];
        for (series, _) in series.into_iter().filter(|series| series.1) {
            stop = self.take_series(series, &mut tally)?;
            if stop.is_some() {
                break;
            }
        }
        let Tally { sizes, runs, states } = tally;
        let schedules = say!("n-random-schedules", n = runs);
        let description = match (sizes.first(), sizes.last()) {
            (Some(least), Some(most)) if least < most => {
                say!("rung-sampled-sizes", schedules, least, most)
            }
            (Some(n), _) => say!("rung-sampled", schedules, n),
            _ => return Ok(stop),
        };
        let verdict = if let Some(Stop::Violated(_)) = stop {
            Verdict::Violated
        } else {
            Verdict::Incomplete
        };
        self.ladder.rungs.push(Rung {
            size: None,
            description,
            verdict,
            states,
            tried: Default::default(),
        });
        Ok(stop)
    }

    pub(super) fn has_held_on(&self, size: usize) -> bool {
        let mut rungs = self.ladder.rungs.iter();
        rungs.any(|rung| rung.size == Some(size) && rung.verdict == Verdict::Holds)
    }

    /// Looks for a simpler failure than the one that a random run has found: first one without unordered
    /// channels or missing initiators, and then one on fewer processes.
    pub(super) fn sample_below(&mut self, mut failure: Failure) -> Result<Failure> {
        let size = |failure: &Failure| failure.check.system().network.size();
        let (mut is_harsh, least) =
            (self.space.is_harsh(&failure.check.job.scenario), MANY_PROCESSES.sizes[0]);
        if is_harsh
            && let Some(milder) =
                self.sample_on(least.min(size(&failure))..size(&failure) + 1, false)?
        {
            (failure, is_harsh) = (milder, false);
        }
        while let Some(smaller) = self.sample_on(least..size(&failure), is_harsh)?
            && size(&smaller) < size(&failure)
        {
            failure = smaller;
        }
        Ok(failure)
    }

    fn sample_on(&mut self, sizes: Range<usize>, is_harsh: bool) -> Result<Option<Failure>> {
        let series = Series { sizes: &Vec::from_iter(sizes), shares: 2, is_harsh, ..FEW_PROCESSES };
        Ok(match self.take_series(series, &mut Tally::default())? {
            Some(Stop::Violated(failure)) => Some(failure),
            _ => None,
        })
    }

    fn take_series(&mut self, series: Series, tally: &mut Tally) -> Result<Option<Stop>> {
        let (mut work_left, search) =
            (series.shares * self.share, self.search().random(series.runs_a_round));
        let rounds = 0..MAX_ROUNDS * self.share * SHARES / NORMAL_WORK;
        for (round, &size) in rounds.zip(series.sizes.iter().cycle()) {
            let case = self.space.sampled(round, size, series.is_harsh);
            if self.algorithm.job(&case).is_err() {
                continue;
            }
            let Some(check) = self.check(&case, &search, &mut work_left)? else { break };
            tally.states += check.states;
            tally.sizes.insert(case.network.size());
            match check.limit {
                None => {
                    tally.runs += series.runs_a_round;
                    return Ok(Some(Stop::Violated(Failure {
                        check: check.into(),
                        variation: None,
                    })));
                }
                Some(Limit::Runs(_)) => tally.runs += series.runs_a_round,
                Some(_) => {}
            }
            if let Some(stop) = Stop::at_limit_of(&check) {
                return Ok(Some(stop));
            }
            self.seek_witnesses(&case, &search, check.work)?;
        }
        Ok(None)
    }
}
