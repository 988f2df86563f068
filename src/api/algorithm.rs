//! An algorithm of any process type, ready to run.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::catalogue::{ENTRIES, Entry};
use super::engines::{self, Engines};
use crate::algorithm::{Assumption, Cost, Spec};
use crate::check::plan::definition::Definition;
use crate::error::{Error, Result, refuse};
use crate::model::{Init, Process, Scenario, name, options};
use crate::problem::Problem;
use crate::simulate::{Job, Offer};
use crate::text;
use crate::trace::Schedule;
use crate::trace::schedule::ScheduleWriter;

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
    pub(crate) definition: Definition,
    pub(crate) engines: Arc<dyn Engines>,
    /// The listing that it was compiled from, unless it is written in Rust.
    pub(super) source: Option<Arc<Source>>,
    /// The other files that it was compiled from, each with its text.
    pub(crate) files: Vec<(PathBuf, String)>,
}

/// All that goes into compiling a listing.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    /// The file's path as it was given, or the name of an entry of the catalogue.
    pub(super) path: Option<String>,
    pub(super) text: String,
    /// The same path, if the file is on disk, so that the files beside it can be found.
    pub(super) on_disk: Option<PathBuf>,
    /// Its row, if it is in the catalogue.
    pub(super) entry: Option<&'static Entry>,
    pub(super) settings: Vec<(String, String)>,
    /// The program that takes its steps, if the text is only a header.
    #[cfg(feature = "cli")]
    pub(super) program: Option<Arc<crate::listing::Greeting>>,
    /// An algorithm is immutable, so a panic cannot leave the model inconsistent.
    pub(super) model: Option<Arc<AssertUnwindSafe<Algorithm>>>,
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
        let (engines, vocabulary) = engines::of_rust(factory);
        Self {
            definition: Definition::new(spec, engines.clone(), vocabulary),
            engines,
            source: None,
            files: Vec::new(),
        }
    }

    /// For an algorithm of the catalogue, its text in pseudo-code.
    pub fn listing(&self) -> Option<&str> {
        self.entry().and(self.text())
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.source.as_ref().map(|listing| listing.text.as_str())
    }

    pub(super) fn entry(&self) -> Option<&'static Entry> {
        self.source.as_ref()?.entry
    }

    /// The Rust twin, if it gives the same run of `job` as the listing, only faster. Under faults or on
    /// unsuitable channels a handler may fail, and the twin would word that failure differently.
    pub(super) fn twin(&self, job: &Job) -> Option<engines::InRust> {
        let is_as_written = self.source.as_ref()?.settings.is_empty();
        let suits = job.is_plain() && self.spec().unmet_channels(&job.task.system).is_none();
        Some(self.entry()?.twin.filter(|_| is_as_written && suits)?())
    }

    /// Whether a program in another language takes its steps.
    pub(crate) fn is_foreign(&self) -> bool {
        self.definition.listing.as_ref().is_some_and(|listing| listing.is_foreign())
    }

    /// `result`, unless the program that takes its steps has broken the protocol meanwhile.
    pub(super) fn trusted<T>(&self, result: Result<T>) -> Result<T> {
        self.definition
            .listing
            .as_ref()
            .and_then(|listing| listing.fault())
            .map_or(result, |fault| Err(fault.clone()))
    }

    pub(crate) fn spec(&self) -> &Spec {
        &self.definition.spec
    }

    /// Every algorithm that Jeton ships.
    pub fn catalogue() -> Vec<Algorithm> {
        Self::with_catalogue(&[])
    }

    /// A user's `own` algorithms, then the entries of the catalogue that have other names.
    pub(crate) fn with_catalogue(own: &[Algorithm]) -> Vec<Algorithm> {
        let is_free = |entry: &&Entry| own.iter().all(|own| own.name() != entry.outline().name);
        own.iter().cloned().chain(ENTRIES.iter().filter(is_free).map(Self::of_entry)).collect()
    }

    /// The algorithm of the catalogue that has this name.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::find(&[], name)
    }

    /// The algorithm that answers to `name` in any letter case: one of a user's `own`, or else of the catalogue.
    pub(crate) fn find(own: &[Algorithm], name: &str) -> Result<Self> {
        let specs =
            own.iter().map(|own| own.spec().clone()).chain(ENTRIES.iter().map(Entry::outline));
        let names = specs.map(|spec| [vec![spec.name], spec.aliases].concat()).collect_vec();
        let answers =
            |names: &Vec<String>| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        if let Some(at) = names.iter().position(answers) {
            return Ok(own
                .get(at)
                .cloned()
                .unwrap_or_else(|| Self::of_entry(&ENTRIES[at - own.len()])));
        }
        let message = |name: &str| say!("no-such-algorithm", name);
        // An alias is suggested only as a near match, so that the full list names each algorithm once.
        Err(match text::nearest(name, &names.concat()) {
            Some(near) => options::unknown(message, name, [near]),
            None => options::unknown(message, name, names.iter().map(|names| &names[0]).unique()),
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.spec().name
    }

    /// The problem that it solves.
    pub fn problem(&self) -> Problem {
        self.spec().problem
    }

    /// The name of that problem, which tells one [declared](Problem::Declared) problem from another.
    pub fn problem_name(&self) -> &str {
        self.spec().problem_name()
    }

    /// What it relies on.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.spec().assumptions
    }

    /// Its declared cost.
    pub fn cost(&self) -> Option<&Cost> {
        self.spec().cost.as_ref()
    }

    /// Gives a [parameter](Spec::parameter) another value: a number, or a formula such as `n-1`.
    pub fn set(mut self, parameter: &str, value: &str) -> Result<Self, Error> {
        let Spec { parameters, name: algorithm, origin, .. } = &mut self.definition.spec;
        match name::position(parameters.iter().map(|known| known.0.as_str()), parameter) {
            Some(position) => parameters[position].1 = value.to_owned(),
            None if let Some(mut source) = self.source => {
                Arc::make_mut(&mut source).settings.push((parameter.to_owned(), value.to_owned()));
                return source.compile();
            }
            None if parameters.is_empty() => refuse!("algorithm-without-parameters", algorithm),
            None => {
                return Err(options::unknown(
                    |name| say!("no-such-parameter-to-set", name),
                    parameter,
                    parameters.iter().map(|known| &known.0),
                ));
            }
        }
        origin.push(("set", format!("{parameter}={value}")));
        Ok(self)
    }

    /// Every step that is possible after `schedule`.
    pub(crate) fn offers(&self, scenario: &Scenario, schedule: &Schedule) -> Result<Vec<Offer>> {
        self.trusted(self.engines.offers(&self.job(scenario)?, schedule))
    }

    /// The schedule of a run that has yet to take a step.
    pub(crate) fn empty_schedule(&self, scenario: &Scenario) -> Result<Schedule> {
        let (job, mut text) = (self.job(scenario)?, Vec::new());
        ScheduleWriter::new(&mut text, &job.origin, scenario, &job.task.system);
        String::from_utf8_lossy(&text).parse()
    }

    /// `schedule`, with random steps after its own until the run ends or comes to a limit.
    pub(crate) fn run_on(
        &self,
        scenario: &Scenario,
        schedule: &Schedule,
        seed: u64,
    ) -> Result<Schedule> {
        let (job, mut text) = (self.job(scenario)?, Vec::new());
        let mut writer = ScheduleWriter::new(&mut text, &job.origin, scenario, &job.task.system);
        // The system keeps the ids that the scenario's own seed gave it.
        let reseeded = Job { scenario: scenario.clone().seed(seed), ..job.clone() };
        self.trusted(self.engines.run_on(&reseeded, schedule, &mut writer))?;
        String::from_utf8_lossy(&text).parse()
    }

    pub(crate) fn job(&self, scenario: &Scenario) -> Result<Job> {
        self.definition.job(scenario)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Algorithm").field(&self.spec().name).finish()
    }
}
