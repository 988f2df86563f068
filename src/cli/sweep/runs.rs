//! The options that say which runs a sweep takes, turned into a plan and back into commands.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use crate::api::Algorithm;
use crate::cli::arguments::{Limiting, Reading, Setting, Simulating, count, typed};
use crate::cli::choice::Choice;
use crate::cli::output;
use crate::error::Result;
use crate::model::{Ids, Network, Scenario};
use crate::report;
use crate::sweep::sizes::{self, Size};
use crate::sweep::{Job, Plan, Seeds, Series};
use crate::text;

/// The options that say which runs are meant.
#[derive(Args)]
pub(super) struct Runs {
    /// Names from `jeton list`, or .jeton files
    #[arg(value_name = "ALGO", required_unless_present = "exec")]
    algorithms: Vec<String>,

    /// Sizes, as in ring:8,16,64, complete:2..16, grid:2..8, grid:4x2..9 or random:20:19..60; or
    /// one network, as for `run` [default: a range that suits]
    #[arg(long, value_name = "NETWORKS")]
    on: Option<String>,

    /// Runs at each size
    #[arg(long, value_name = "N", value_parser = count, default_value = "20")]
    seeds: u64,

    #[command(flatten)]
    setting: Setting,

    #[command(flatten)]
    simulating: Simulating,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    limiting: Limiting,
}

impl Runs {
    /// The files that may be read, each with the option that names it.
    pub(super) fn inputs(&self) -> Vec<(&'static str, Option<PathBuf>)> {
        let listings = self.algorithms.iter().map(|name| ("the listing", Some(name.into())));
        listings.chain([("--on", self.on.as_ref().map(PathBuf::from))]).collect()
    }

    pub(super) fn plan(&self, catalogue: &[Algorithm]) -> Result<Plan<'_>> {
        let seeds = Seeds::new(self.setting.seed()?, self.seeds)?;
        let (orders, mut series) = (self.orders()?, Vec::new());
        for name in self.algorithms.iter().unique().map(String::as_str).pad_using(1, |_| "") {
            let algorithm = self.choice.algorithm(catalogue, name, &self.limiting.limits())?;
            let name = if name.is_empty() { algorithm.name() } else { name }.to_owned();
            let of = |ids| Series { name: name.clone(), algorithm: algorithm.clone(), ids };
            series.extend(orders.iter().cloned().map(of));
        }
        let algorithms = series.iter().map(|series| &series.algorithm);
        let on = self.on.as_deref().unwrap_or(sizes::suiting(algorithms.clone()));
        // An option is unused if none of the algorithms has a use for it.
        let unused = algorithms.map(|algorithm| self.setting.unused(algorithm));
        let unused = unused.reduce(|a, b| a.into_iter().filter(|note| b.contains(note)).collect());
        let mut notes = unused.unwrap_or_default();

        let family = if Path::new(on).is_file() { Ok(None) } else { sizes::family(on) };
        // A network that comes from no generator is the only one, and is read once.
        let (sizes, only) = match family.map_err(|error| error.at("--on"))? {
            Some(sizes) => (sizes, None),
            None => {
                let loaded = self.reading.load(on, seeds.first)?;
                let (processes, links) =
                    (loaded.network.size() as u64, loaded.network.link_count() as u64);
                notes.extend(loaded.note);
                (vec![Size { description: on.to_owned(), processes, links }], Some(loaded.network))
            }
        };
        let mut setting = self.setting.clone();
        setting.ids.take_if(|_| orders[0].is_some());
        let make_scenario = Box::new(move |on: &str, seed| {
            let load = || self.reading.load(on, seed).map(|loaded| loaded.network);
            self.scenario(&setting, on, only.clone().map_or_else(load, Ok)?)
        });
        let initiators = self.setting.initiators.as_ref();
        let plan = Plan {
            on,
            series,
            sizes,
            seeds,
            make_scenario,
            all_initiate: initiators.is_none_or(|who| who.eq_ignore_ascii_case("all")),
            describe_limit: |limit| report::stopped("run", limit),
            notes,
        };
        plan.check_amount()?;
        Ok(plan)
    }

    /// The orders that `--ids` names, which give a series each. A list of numbers names none, and
    /// is applied to each scenario like the other options.
    fn orders(&self) -> Result<Vec<Option<Ids>>> {
        let is_order = |ids: &str| ids.trim_start().starts_with(char::is_alphabetic);
        let Some(names) = self.setting.ids.as_ref().filter(|ids| ids.split(',').all(is_order))
        else {
            return Ok(vec![None]);
        };
        let orders: Result<Vec<Ids>> = names.split(',').map(str::parse).collect();
        let orders = orders.map_err(|error| error.at("--ids"))?;
        Ok(orders.into_iter().unique_by(Ids::to_string).map(Some).collect())
    }

    fn scenario(&self, setting: &Setting, on: &str, network: Network) -> Result<Scenario> {
        let mut scenario = Scenario::new(network);
        setting
            .apply(&mut scenario)
            .and_then(|()| self.simulating.apply(&mut scenario))
            .map_err(|error| error.at(text::excerpt(on)))?;
        self.limiting.apply(&mut scenario);
        Ok(scenario)
    }

    /// The ids of `series` as `--ids` takes them, if that option was given.
    pub(super) fn ids(&self, series: &Series) -> Option<String> {
        series.ids.as_ref().map(Ids::to_string).or_else(|| self.setting.ids.clone())
    }

    /// The options that all runs share, as they would be typed.
    pub(super) fn shared_words(&self) -> Vec<String> {
        let mut setting = self.setting.clone();
        (setting.ids, setting.seed) = (None, None);
        [self.choice.words(), setting.words(), self.simulating.words()].concat()
    }

    /// The command that takes the same run as `job`.
    pub(super) fn command(&self, plan: &Plan, job: Job) -> String {
        let series = &plan.series[job.series];
        let mut setting = self.setting.clone();
        (setting.ids, setting.seed) = (self.ids(series), Some(job.seed.to_string()));
        let name = if self.algorithms.is_empty() { "" } else { &series.name };
        let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
        let words = [
            vec!["run".to_owned(), name],
            self.choice.words(),
            typed([("on", &Some(plan.sizes[job.size].description.clone()))]),
            self.reading.words(),
            setting.words(),
            self.simulating.words(),
            typed([("max-steps", &self.limiting.max_steps.map(|steps| steps.to_string()))]),
        ];
        output::command(&words.concat())
    }
}
