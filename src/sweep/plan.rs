//! Which runs a sweep takes.

use itertools::iproduct;
use serde::{Deserialize, Serialize};

use super::sizes::Size;
use crate::api::Algorithm;
use crate::error::{Error, Result, refuse};
use crate::model::limits::Limit;
use crate::model::{Ids, Scenario};
use crate::text;

const MAX_RUNS: u128 = 1_000_000;
/// The most processes and links, summed over all runs.
const MAX_PARTS: u128 = 1_000_000_000;

/// An algorithm under one order of ids. It gets a table in the report, and a marker in the plot.
pub(crate) struct Series {
    /// The algorithm's name, or the path of its listing.
    pub(crate) name: String,
    pub(crate) algorithm: Algorithm,
    /// If given, it replaces the ids of the plan's scenarios.
    pub(crate) ids: Option<Ids>,
}

impl Series {
    pub(crate) fn label(&self) -> String {
        let name = text::printable(&self.name);
        match &self.ids {
            Some(order) => say!("sweep-series-with-ids", name, order),
            None => name.into_owned(),
        }
    }

    /// Whether its costs are divided by the number of entries into the critical section.
    pub(crate) fn is_per_entry(&self) -> bool {
        self.algorithm.problem().descriptor().has_requests()
    }
}

/// Consecutive seeds, of which there is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Seeds {
    pub(crate) first: u64,
    pub(crate) last: u64,
    pub(crate) count: u64,
}

impl Seeds {
    pub(crate) fn new(first: u64, count: u64) -> Result<Self> {
        let Some(further) = count.checked_sub(1) else { refuse!("sweep-no-seeds") };
        let Some(last) = first.checked_add(further) else {
            refuse!("sweep-last-seed", limit = text::grouped(u64::MAX))
        };
        Ok(Self { first, last, count })
    }
}

/// One run: a seed, and the positions of a series and of a size in the plan's lists.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) series: usize,
    pub(crate) size: usize,
    pub(crate) seed: u64,
}

/// Makes the scenario on the network with this description, which is drawn from this seed.
type MakeScenario<'a> = Box<dyn Fn(&str, u64) -> Result<Scenario> + Sync + 'a>;

/// A run for each series, size and seed.
pub(crate) struct Plan<'a> {
    /// What the user called the networks, such as `ring:8,16,64`.
    pub(crate) on: &'a str,
    pub(crate) series: Vec<Series>,
    pub(crate) sizes: Vec<Size>,
    pub(crate) seeds: Seeds,
    pub(crate) make_scenario: MakeScenario<'a>,
    /// Whether every process that may start does, as a textbook's average cost assumes.
    pub(crate) all_initiate: bool,
    /// Describes a limit that a run has reached. The caller supplies it, as it knows the remedy.
    pub(crate) describe_limit: fn(Limit) -> String,
    /// Notes on how the options were read, with which the tally's notes begin.
    pub(crate) notes: Vec<String>,
}

impl Plan<'_> {
    /// Refuses a sweep that is so large that it must be a mistake.
    pub(crate) fn check_amount(&self) -> Result<()> {
        let at_each_size = self.series.len() as u128 * u128::from(self.seeds.count);
        let runs = at_each_size * self.sizes.len() as u128;
        let parts = self.sizes.iter().map(|size| u128::from(size.processes + size.links));
        let cause = if runs > MAX_RUNS {
            say!("sweep-too-many-runs", count = text::grouped(runs), limit = MAX_RUNS)
        } else if parts.sum::<u128>() * at_each_size > MAX_PARTS {
            say!("sweep-too-many-parts", limit = MAX_PARTS)
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_help(say!("sweep-too-large-help")))
    }

    /// The jobs, seed by seed, so that a refused network is met early and progress is even.
    pub(crate) fn jobs(&self) -> Vec<Job> {
        iproduct!(self.seeds.first..=self.seeds.last, 0..self.sizes.len(), 0..self.series.len())
            .map(|(seed, size, series)| Job { series, size, seed })
            .collect()
    }

    pub(super) fn scenario(&self, series: &Series, on: &str, seed: u64) -> Result<Scenario> {
        let scenario = (self.make_scenario)(on, seed)?.seed(seed);
        Ok(series.ids.iter().cloned().fold(scenario, Scenario::ids))
    }
}
