//! Which runs a sweep takes.

use std::path::Path;

use itertools::{Itertools, iproduct};

use super::Work;
use super::jobs::Job;
use super::sizes::{self, Size};
use crate::catalogue::Algorithm;
use crate::cli::arguments::typed;
use crate::cli::output;
use crate::error::{Error, Result, bail};
use crate::model::{Ids, Network, Scenario};
use crate::problem::Problem;
use crate::text::{self, count};

const MOST_RUNS: u128 = 1_000_000;
/// Processes and links, summed over all runs.
const MOST_PARTS: u128 = 1_000_000_000;

/// An algorithm under one order of ids: a table, and a line of the plot.
pub(super) struct Series {
    /// The algorithm's name, or the path of its listing.
    pub(super) name: String,
    pub(super) algorithm: Algorithm,
    pub(super) ids: Option<String>,
}

impl Series {
    pub(super) fn label(&self) -> String {
        let name = text::printable(&self.name);
        match &self.ids {
            Some(order) if is_order(order) => format!("{name}, {order} ids"),
            _ => name.into_owned(),
        }
    }

    pub(super) fn is_per_entry(&self) -> bool {
        self.algorithm.problem() == Problem::MutualExclusion
    }
}

pub(super) struct Plan<'a> {
    pub(super) work: &'a Work,
    pub(super) on: &'a str,
    pub(super) series: Vec<Series>,
    pub(super) sizes: Vec<Size>,
    pub(super) first_seed: u64,
    pub(super) last_seed: u64,
    /// On how the options were read.
    pub(super) notes: Vec<String>,
    /// The only network, if it comes from no generator. It is read once.
    given: Option<Network>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(work: &'a Work, catalogue: &[Algorithm]) -> Result<Self> {
        let first_seed = work.setting.seed()?;
        let Some(further) = work.seeds.checked_sub(1) else { bail!("--seeds must be at least 1") };
        let Some(last_seed) = first_seed.checked_add(further) else {
            bail!("--seed: the last seed would be past {}", text::grouped(u64::MAX))
        };
        let (orders, mut series) = (orders(work.setting.ids.as_deref())?, Vec::new());
        for name in work.algorithms.iter().unique() {
            let algorithm = work.choice.algorithm(catalogue, name)?;
            let of = |ids| Series { name: name.clone(), algorithm: algorithm.clone(), ids };
            series.extend(orders.iter().cloned().map(of));
        }
        let algorithms = series.iter().map(|series| &series.algorithm);
        let on = work.on.as_deref().unwrap_or(sizes::suiting(algorithms.clone()));
        // An option is unused if none of the algorithms has a use for it.
        let unused = algorithms.map(|algorithm| work.setting.unused(algorithm.problem()));
        let unused = unused.reduce(|a, b| a.into_iter().filter(|note| b.contains(note)).collect());
        let mut notes = unused.unwrap_or_default();

        let family = if Path::new(on).is_file() { Ok(None) } else { sizes::family(on) };
        let (sizes, given) = match family.map_err(|error| error.at("--on"))? {
            Some(sizes) => (sizes, None),
            None => {
                let loaded = work.reading.load(on, first_seed)?;
                let (processes, links) =
                    (loaded.network.size() as u64, loaded.network.link_count() as u64);
                notes.extend(loaded.note);
                (vec![Size { description: on.to_owned(), processes, links }], Some(loaded.network))
            }
        };
        let plan = Self { work, on, series, sizes, first_seed, last_seed, notes, given };
        plan.check_amount()?;
        Ok(plan)
    }

    fn check_amount(&self) -> Result<()> {
        let at_each_size = self.series.len() as u128 * u128::from(self.work.seeds);
        let runs = at_each_size * self.sizes.len() as u128;
        let parts = self.sizes.iter().map(|size| u128::from(size.processes + size.links));
        let cause = if runs > MOST_RUNS {
            format!(
                "{} are more than the limit of {}",
                count(runs, "run"),
                text::grouped(MOST_RUNS)
            )
        } else if parts.sum::<u128>() * at_each_size > MOST_PARTS {
            let limit = text::grouped(MOST_PARTS);
            format!("these runs together have more than the limit of {limit} processes and links")
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_help("take fewer seeds, or fewer or smaller networks"))
    }

    /// Seed by seed, so that a network that does not suit is met early and progress is even.
    pub(super) fn jobs(&self) -> Vec<Job> {
        iproduct!(self.first_seed..=self.last_seed, 0..self.sizes.len(), 0..self.series.len())
            .map(|(seed, size, series)| Job { series, size, seed })
            .collect()
    }

    pub(super) fn scenario(&self, series: &Series, on: &str, seed: u64) -> Result<Scenario> {
        let mut scenario = Scenario::new(match &self.given {
            Some(network) => network.clone(),
            None => self.work.reading.load(on, seed)?.network,
        });
        let mut setting = self.work.setting.clone();
        setting.ids.clone_from(&series.ids);
        setting
            .apply(&mut scenario)
            .and_then(|()| self.work.simulating.apply(&mut scenario))
            .map_err(|error| error.at(text::excerpt(on)))?;
        self.work.limiting.apply(&mut scenario);
        Ok(scenario.seed(seed))
    }

    /// The command that takes the same run as `job`.
    pub(super) fn command(&self, job: Job) -> String {
        let (work, series) = (self.work, &self.series[job.series]);
        let mut setting = work.setting.clone();
        (setting.ids, setting.seed) = (series.ids.clone(), Some(job.seed.to_string()));
        let name = &series.name;
        let name = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
        let words = [
            vec!["run".to_owned(), name],
            work.choice.words(),
            typed([("on", &Some(self.sizes[job.size].description.clone()))]),
            work.reading.words(),
            setting.words(),
            work.simulating.words(),
            typed([("max-steps", &work.limiting.max_steps.map(|steps| steps.to_string()))]),
        ];
        output::command(&words.concat())
    }
}

fn is_order(ids: &str) -> bool {
    ids.trim_start().starts_with(char::is_alphabetic)
}

/// Named orders give a series each. A list of numbers is one way to give out ids.
fn orders(ids: Option<&str>) -> Result<Vec<Option<String>>> {
    let Some(names) = ids.filter(|ids| ids.split(',').all(is_order)) else {
        return Ok(vec![ids.map(str::to_owned)]);
    };
    let orders: Result<Vec<Ids>> = names.split(',').map(str::parse).collect();
    let orders = orders.map_err(|error| error.at("--ids"))?;
    Ok(orders.iter().map(|order| Some(order.to_string())).unique().collect())
}
