//! The options that say which run is meant, for `run`, `draw` and `view`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::{self, Limiting, Reading, Setting, Simulating};
use super::choice::Choice;
use crate::api::{Algorithm, RealRun, Run};
use crate::check::Search;
use crate::error::{Error, Result, refuse};
use crate::grading::archive;
use crate::model::limits::Limits;
use crate::model::{Delay, Network, Scenario};
use crate::trace::Schedule;

#[derive(Args, Clone)]
pub(super) struct Running {
    /// ring:N, complete:N, path:N, star:N, grid:RxC, torus:RxC, hypercube:D, tree:N, random:N:M,
    /// links such as 1-2,2-3, or a file [default: a small one that suits]
    #[arg(long, value_name = "NETWORK")]
    on: Option<String>,

    /// Follow these steps, under the file's options unless others are given
    #[arg(long, value_name = "FILE")]
    schedule: Option<PathBuf>,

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

pub(super) struct Plan {
    pub(super) algorithm: Algorithm,
    pub(super) scenario: Scenario,
    pub(super) schedule: Option<Schedule>,
    /// Notes on how the options were read.
    pub(super) notes: Vec<String>,
}

impl Plan {
    pub(super) fn real_run(&mut self) -> Result<RealRun> {
        if self.schedule.is_some() {
            refuse!("running-real-with-schedule");
        }
        if self.scenario.delay != Delay::default() {
            self.notes.push(say!("running-delay-unused"));
        }
        RealRun::new(&self.algorithm, &self.scenario)
    }

    pub(super) fn run(&self) -> Result<Run> {
        let Some(schedule) = &self.schedule else { return self.algorithm.simulate(&self.scenario) };
        let other =
            schedule.algorithm().filter(|&saved| saved != self.algorithm.spec().origin[0].1);
        self.algorithm.replay(&self.scenario, schedule).map_err(|error| match other {
            Some(saved) => error.with_help(say!("running-saved-for-other", saved)),
            None => error,
        })
    }
}

impl Running {
    /// The algorithm that is `given`, or else the schedule's own. A listing that a schedule
    /// names is looked for from here, and then beside the schedule.
    pub(super) fn name(&self, given: Option<&str>) -> Result<String> {
        let (None, Some(path), None) = (given, &self.schedule, &self.choice.exec) else {
            return Ok(given.unwrap_or_default().to_owned());
        };
        let schedule = Schedule::read(path)?;
        let name = schedule.algorithm().ok_or_else(|| {
            Error::new(say!("running-schedule-unnamed"))
                .with_help(say!("running-schedule-unnamed-help"))
                .at(path.display())
        })?;
        let is_listing = name.contains(['/', '\\']) || name.to_lowercase().ends_with(".jeton");
        if !is_listing || Path::new(name).exists() || archive::around(Path::new(name)).is_some() {
            return Ok(name.to_owned());
        }
        // The schedule may have been saved on a system with the other separator.
        let beside = path.with_file_name(name.rsplit(['/', '\\']).next().unwrap_or(name));
        if beside.is_file() {
            return Ok(beside.display().to_string());
        }
        let beside = beside.display().to_string();
        let message = match beside == name {
            true => say!("running-listing-missing", name),
            false => say!("running-listing-missing-twice", name, beside),
        };
        Err(Error::new(message).with_help(say!("running-listing-missing-help")).at(path.display()))
    }

    /// Speaks the language of the listing of this name.
    pub(super) fn follow(&self, algorithms: &[Algorithm], name: &str) {
        self.choice.follow(algorithms, name);
    }

    pub(super) fn has_program(&self) -> bool {
        self.choice.exec.is_some()
    }

    pub(super) fn limits(&self) -> Limits {
        self.limiting.limits()
    }

    /// The search that goes with these options. A schedule fixes every option, so it gives a single case.
    pub(super) fn search(&self) -> Search {
        let gives =
            |option: &str| self.setting.gives(option) || option == "on" && self.on.is_some();
        if self.schedule.is_some() { Search::new() } else { Search::given(gives) }
    }

    pub(super) fn following(&self, path: &Path) -> Self {
        Self { schedule: Some(path.to_owned()), ..self.clone() }
    }

    /// The files that a run of `name` may read, each with the option that names it.
    pub(super) fn inputs(&self, name: &str) -> [(&'static str, Option<PathBuf>); 4] {
        [
            ("--on", self.on.as_ref().map(PathBuf::from)),
            ("--schedule", self.schedule.clone()),
            ("--like", self.choice.like.as_ref().map(PathBuf::from)),
            ("the listing", Some(name.into())),
        ]
    }

    /// The `--like` option that the schedule was saved with.
    pub(super) fn saved_model(&self) -> Option<PathBuf> {
        let schedule = Schedule::read(self.schedule.as_ref()?).ok()?;
        schedule.origin("like").last().map(PathBuf::from)
    }

    /// Flags overrule the schedule's own options.
    pub(super) fn plan(&self, algorithms: &[Algorithm], name: &str) -> Result<Plan> {
        self.plan_or(algorithms, name, |_| Ok(None))
    }

    /// Like `plan`, but if no network is named, `network` may give one in place of the algorithm's default.
    pub(super) fn plan_or(
        &self,
        algorithms: &[Algorithm],
        name: &str,
        network: impl FnOnce(&Algorithm) -> Result<Option<Network>>,
    ) -> Result<Plan> {
        let schedule = self.schedule.as_ref().map(Schedule::read).transpose()?;
        let is_own = |saved: &&Schedule| {
            saved.algorithm() == Some(name) || Algorithm::find(algorithms, name).is_err()
        };
        let saved = schedule.as_ref().filter(is_own);
        let choice = saved.map_or(self.choice.clone(), |saved| self.choice.over(saved));
        let algorithm = choice.algorithm(algorithms, name, &self.limits())?;
        let (network, note) = match (&self.on, schedule.as_ref().and_then(Schedule::network)) {
            (None, Some(network)) => (network.clone(), None),
            (None, None) if let Some(network) = network(&algorithm)? => (network, None),
            (on, _) => {
                let description = on.clone().unwrap_or_else(|| algorithm.spec().default_network());
                let loaded = self.reading.load(&description, self.setting.seed()?)?;
                (loaded.network, loaded.note)
            }
        };
        let mut scenario = algorithm.spec().scenario(network);
        if let Some(schedule) = &schedule {
            schedule.apply_options(&mut scenario, |option| !self.setting.gives(option))?;
        }
        self.setting.apply(&mut scenario)?;
        self.simulating.apply(&mut scenario)?;
        self.limiting.apply(&mut scenario);
        let unused = self.setting.unused(&algorithm);
        Ok(Plan { algorithm, scenario, schedule, notes: note.into_iter().chain(unused).collect() })
    }

    /// These options as they would be typed, but for the limits on time and memory.
    pub(super) fn words(&self) -> Vec<String> {
        let schedule = self.schedule.as_ref().map(|path| path.display().to_string());
        let steps = self.limiting.max_steps.map(|steps| steps.to_string());
        [
            self.choice.words(),
            arguments::typed([("on", &self.on)]),
            self.reading.words(),
            self.setting.words(),
            self.simulating.words(),
            arguments::typed([("schedule", &schedule), ("max-steps", &steps)]),
        ]
        .concat()
    }
}
