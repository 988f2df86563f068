//! An algorithm of any process type, ready to run.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Check, Run, table};
use crate::algorithm::{Assumption, Cost, Spec};
use crate::check::{self, Finding, Handlers, HeadStart, Interned, Search};
use crate::error::{Error, Result, bail};
use crate::listing::Claims;
use crate::model::limits::Watch;
use crate::model::message::Vocabulary;
use crate::model::step::Factory;
use crate::model::{Init, Pid, Process, Scenario, System, guard};
use crate::problem::Problem;
#[cfg(feature = "cli")]
use crate::runtime::{self, Gathered, Live, Node, Reports};
use crate::simulate::{self, Job, Offer, Summary};
use crate::trace::schedule::ScheduleWriter;
use crate::trace::{Observer, Schedule};

/// An algorithm: what it declares, and how to make its processes.
///
/// ```
/// use jeton::{Algorithm, Scenario, Verdict};
/// let run = Algorithm::named("echo")?.run(&Scenario::new("complete:4".parse()?))?;
/// assert_eq!((run.verdict(), run.messages()), (Verdict::Holds, 18));
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone)]
pub struct Algorithm {
    pub(crate) spec: Spec,
    pub(crate) engines: Arc<dyn Engines>,
    pub(super) vocabulary: Vocabulary,
    pub(super) claims: Option<Claims>,
    /// The text of a listing.
    pub(crate) source: Option<Arc<str>>,
    /// The same algorithm as pseudo-code.
    pub(super) twin: Option<&'static str>,
}

/// The engines, each compiled for one process type.
pub(crate) trait Engines: Send + Sync {
    fn handlers<'a>(&'a self, job: &'a Job) -> Box<dyn Handlers + 'a>;

    fn sample(&self, job: &Job, runs: Range<u64>, watch: &mut Watch) -> Result<Finding>;

    #[cfg(feature = "cli")]
    fn node<'a>(&'a self, job: &'a Job, process: Pid) -> Box<dyn Node + 'a>;

    #[cfg(feature = "cli")]
    fn referee(&self, job: &Job, reports: &mut dyn Reports) -> Result<Gathered>;

    fn offers(&self, job: &Job, schedule: &Schedule) -> Result<Vec<Offer>>;

    fn run_on<'a>(
        &'a self,
        job: &'a Job,
        schedule: &Schedule,
        observer: &'a mut dyn Observer,
    ) -> Result<()>;

    fn run<'a>(
        &'a self,
        job: &'a Job,
        schedule: Option<&Schedule>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Result<Summary>;
}

impl<P: Process> Engines for Box<Factory<P>> {
    fn handlers<'a>(&'a self, job: &'a Job) -> Box<dyn Handlers + 'a> {
        Box::new(Interned::new(job, self))
    }

    fn sample(&self, job: &Job, runs: Range<u64>, watch: &mut Watch) -> Result<Finding> {
        check::sample(job, self, runs, watch)
    }

    #[cfg(feature = "cli")]
    fn node<'a>(&'a self, job: &'a Job, process: Pid) -> Box<dyn Node + 'a> {
        Box::new(Live::new(job, self, process))
    }

    #[cfg(feature = "cli")]
    fn referee(&self, job: &Job, reports: &mut dyn Reports) -> Result<Gathered> {
        runtime::referee(job, self, reports)
    }

    fn offers(&self, job: &Job, schedule: &Schedule) -> Result<Vec<Offer>> {
        simulate::offers(job, self, schedule)
    }

    fn run_on<'a>(
        &'a self,
        job: &'a Job,
        schedule: &Schedule,
        observer: &'a mut dyn Observer,
    ) -> Result<()> {
        simulate::run_on(job, self, schedule, observer)
    }

    fn run<'a>(
        &'a self,
        job: &'a Job,
        schedule: Option<&Schedule>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Result<Summary> {
        match schedule {
            Some(schedule) => simulate::replay(job, self, schedule, observer),
            None => simulate::simulate(job, self, observer),
        }
    }
}

impl Algorithm {
    /// An algorithm whose processes are made by `factory`, which holds any parameters.
    ///
    /// The first call installs a panic hook that keeps quiet about panics in handlers, since
    /// those become violations, and hands every other panic to the hook that was there before.
    pub fn new<P: Process>(
        spec: Spec,
        factory: impl Fn(&mut Init) -> P + Send + Sync + 'static,
    ) -> Self {
        guard::silence_guarded_panics();
        let factory: Box<Factory<P>> = Box::new(factory);
        let (engines, vocabulary) = (Arc::new(factory), Vocabulary::of::<P::Message>());
        Self { spec, engines, vocabulary, claims: None, source: None, twin: None }
    }

    pub(super) fn with_twin(self, listing: &'static str) -> Self {
        Self { twin: Some(listing), ..self }
    }

    /// For an algorithm of the catalogue, the text of its twin in pseudo-code.
    pub fn listing(&self) -> Option<&str> {
        self.twin
    }

    /// What a reader should know about running it on `system`.
    pub(crate) fn notes(&self, system: &System) -> Vec<String> {
        let (mut notes, network) = (self.spec.notes(system), &system.network);
        if self.source.is_some()
            && let Some(named) = network.processes().find(|&p| network.shown(p) != p.to_string())
        {
            notes.push(format!(
                "to the listing a process is its number: {} is {named}",
                network.shown(named)
            ));
        }
        notes
    }

    /// Every algorithm that Jeton ships.
    pub fn catalogue() -> Vec<Algorithm> {
        table::all()
    }

    /// The algorithm of the catalogue that has this name.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::find(&table::all(), name)
    }

    /// The first of `algorithms` that answers to `name`, in any letter case.
    pub(crate) fn find(algorithms: &[Algorithm], name: &str) -> Result<Self> {
        let names = |algorithm: &Self| {
            [vec![algorithm.spec.name.clone()], algorithm.spec.aliases.clone()].concat()
        };
        let answers = |a: &&Self| names(a).iter().any(|known| known.eq_ignore_ascii_case(name));
        let unknown = || Error::unknown("algorithm", name, algorithms.iter().flat_map(names));
        algorithms.iter().find(answers).cloned().ok_or_else(unknown)
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// The problem that it solves.
    pub fn problem(&self) -> Problem {
        self.spec.problem
    }

    /// What it relies on.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.spec.assumptions
    }

    /// Its declared cost.
    pub fn cost(&self) -> Option<&Cost> {
        self.spec.cost.as_ref()
    }

    /// Gives a [parameter](Spec::parameter) another value: a number, or a formula such as `n-1`.
    pub fn set(mut self, parameter: &str, value: &str) -> Result<Self, Error> {
        let parameters = &mut self.spec.parameters;
        match parameters.iter().position(|known| known.0 == parameter) {
            Some(position) => parameters[position].1 = value.to_owned(),
            None if parameters.is_empty() => bail!("{} has no parameters", self.spec.name),
            None => {
                return Err(Error::unknown(
                    "parameter",
                    parameter,
                    parameters.iter().map(|known| &known.0),
                ));
            }
        }
        self.spec.origin.push(("set", format!("{parameter}={value}")));
        Ok(self)
    }

    /// Simulates one run. An error means that the scenario does not suit the algorithm.
    pub fn run(&self, scenario: &Scenario) -> Result<Run, Error> {
        Run::new(self, scenario, None)
    }

    /// Follows `schedule`. An impossible step is an error.
    pub fn replay(&self, scenario: &Scenario, schedule: &Schedule) -> Result<Run, Error> {
        Run::new(self, scenario, Some(schedule))
    }

    /// Checks every schedule. An error means that the scenario does not suit the algorithm,
    /// or that a handler is not deterministic.
    pub fn check(&self, scenario: &Scenario) -> Result<Check, Error> {
        self.check_with(scenario, &Search::new())
    }

    /// The same as [`Algorithm::check`], with the options of `search`.
    pub fn check_with(&self, scenario: &Scenario, search: &Search) -> Result<Check, Error> {
        Check::new(self, scenario, search, &HeadStart::default())
    }

    /// Every step that is possible after `schedule`.
    pub(crate) fn offers(&self, scenario: &Scenario, schedule: &Schedule) -> Result<Vec<Offer>> {
        self.engines.offers(&self.job(scenario)?, schedule)
    }

    /// The schedule of a run that has yet to take a step.
    pub(crate) fn empty_schedule(&self, scenario: &Scenario) -> Result<Schedule> {
        let (job, mut text) = (self.job(scenario)?, Vec::new());
        ScheduleWriter::new(&mut text, &job.origin, scenario, &job.task.system);
        String::from_utf8_lossy(&text).parse()
    }

    /// `schedule`, with random steps after its own until the run ends or comes to a limit.
    pub(crate) fn run_on(&self, scenario: &Scenario, schedule: &Schedule) -> Result<Schedule> {
        let (job, mut text) = (self.job(scenario)?, Vec::new());
        let mut writer = ScheduleWriter::new(&mut text, &job.origin, scenario, &job.task.system);
        self.engines.run_on(&job, schedule, &mut writer)?;
        String::from_utf8_lossy(&text).parse()
    }

    pub(crate) fn job(&self, scenario: &Scenario) -> Result<Job> {
        let job = Job {
            origin: self.spec.origin.clone(),
            claims: self.claims.clone(),
            task: self.spec.task(scenario)?,
            scenario: scenario.clone(),
            vocabulary: self.vocabulary.clone(),
            is_restless: false,
        };
        if self.claims.is_some()
            && let Some(name) = job
                .properties(job.task.monitor().properties())
                .iter()
                .map(|property| property.name)
                .duplicates()
                .next()
        {
            return Err(Error::new(format!("the problem already has a property called `{name}`"))
                .with_help("give the listing's another name"));
        }
        Ok(job)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Algorithm").field(&self.spec.name).finish()
    }
}
