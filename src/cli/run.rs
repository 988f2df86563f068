//! `jeton run`: one run, simulated or along a schedule.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::arguments::{self, Limiting, Reading, Setting};
use super::choice::Choice;
use super::output::{self, Spinner};
use super::{Status, report};
use crate::catalogue::{self, Algorithm};
use crate::draw::diagram::diagram;
use crate::draw::standing::standing;
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::text;
use crate::trace::Schedule;

const EXAMPLES: &str = "\
Examples:
  jeton run echo --on grid:2x3 --clocks
  jeton run chang-roberts --on ring:8 --ids random --seed 3
  jeton run carvalho-roucairol --on complete:3 --requests 2
  jeton run bellman-ford --on roads.graphml --weight length --json
  jeton run lamport-mutex --on complete:2 --channels unordered --seed 38 --save run.schedule
  jeton run --schedule run.schedule";

/// The (processes, steps) up to which a run gets its diagram unasked, and when asked.
const SMALL: (usize, u64) = (10, 100);
const DRAWABLE: (usize, u64) = (64, 10_000);
/// The default limit on steps when they are written down, so that an endless run fills no disk.
const MOST_TRACED_STEPS: u64 = 1_000_000;
const MOST_SAVED_STEPS: u64 = 20_000_000;

/// Run an algorithm once, and report its verdict, outcome and cost
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    /// A name from `jeton list`, or a .jeton file. A saved schedule knows its own
    #[arg(value_name = "ALGO", required_unless_present = "schedule")]
    algorithm: Option<String>,

    /// ring:N, complete:N, path:N, star:N, grid:RxC, torus:RxC, hypercube:D, tree:N, random:N:M,
    /// links such as 1-2,2-3, or a file [default: a small one that suits]
    #[arg(long, value_name = "NETWORK")]
    on: Option<String>,

    /// uniform:A..B, unit, exponential:MEAN or weights [default: uniform:1..10]
    #[arg(long, value_name = "DELAY")]
    delay: Option<String>,

    /// Follow these steps, under the file's options unless others are given
    #[arg(long, value_name = "FILE")]
    schedule: Option<PathBuf>,

    /// Write this run's schedule
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Write every step's messages, variables and clocks, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Draw the space-time diagram of a larger run too: up to 64 processes and 10,000 steps
    #[arg(long)]
    diagram: bool,

    /// Draw the diagram with Lamport and vector stamps
    #[arg(long)]
    clocks: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    setting: Setting,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    limiting: Limiting,
}

impl Run {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let schedule = self.schedule.as_ref().map(Schedule::read).transpose()?;
        let name = self.algorithm.as_deref().or(schedule.as_ref().and_then(Schedule::algorithm));
        let name = name.ok_or_else(|| {
            Error::new("the schedule does not name its algorithm")
                .with_help("name it, as in `jeton run echo --schedule FILE`")
        })?;
        let name = &self.locate(name);
        let inputs = [
            ("--on", &self.on.as_ref().map(PathBuf::from)),
            ("--schedule", &self.schedule),
            ("the listing", &Some(name.into())),
        ];
        output::check_distinct(&inputs, &[("--save", &self.save), ("--trace", &self.trace)])?;
        let saved = schedule.as_ref().filter(|_| Algorithm::find(algorithms, name).is_err());
        let algorithm = saved
            .map_or(self.choice.clone(), |saved| self.choice.over(saved))
            .algorithm(algorithms, name)?;
        let (mut scenario, mut notes) = self.scenario(&algorithm, schedule.as_ref())?;

        let spinner = Spinner::new("steps");
        scenario.limits.progress = Some(spinner.progress());
        let run = match &schedule {
            Some(schedule) => algorithm.replay(&scenario, schedule).map_err(|error| match schedule
                .algorithm()
                .filter(|&saved| saved != algorithm.spec.origin[0].1)
            {
                Some(saved) => {
                    error.with_help(format!("the schedule and its options were saved for {saved}"))
                }
                None => error,
            }),
            None => algorithm.run(&scenario),
        }?;
        self.save
            .iter()
            .try_for_each(|path| output::file(path, |file| run.write_schedule(file)))?;
        self.trace.iter().try_for_each(|path| output::file(path, |file| run.write_trace(file)))?;
        drop(spinner);

        notes.extend(run.notes());
        let again = run.violation().map(|_| output::command(&self.words(name)));
        if self.json {
            output::aside(&output::notes(&notes));
            again.iter().for_each(|command| output::aside(&report::repeat(command)));
            output::json(&run)?;
        } else {
            let diagram = self.diagram(&run, &mut notes)?;
            let heading = report::heading(&run, schedule.is_some()) + &output::notes(&notes);
            let sections = [Some(heading), diagram].into_iter().flatten();
            let sections: Vec<String> =
                sections.chain(report::sections(&run, again.as_deref())).collect();
            output::text(&sections.join("\n"))?;
        }
        Ok(run.verdict().into())
    }

    /// A listing that a schedule names is looked for from here, and then beside the schedule.
    fn locate(&self, name: &str) -> String {
        let schedule = self
            .schedule
            .as_ref()
            .filter(|_| self.algorithm.is_none() && !Path::new(name).exists());
        let beside = schedule
            .zip(Path::new(name).file_name())
            .map(|(schedule, file)| schedule.with_file_name(file));
        beside
            .filter(|path| path.is_file() && name.contains('.'))
            .map_or(name.to_owned(), |path| path.display().to_string())
    }

    /// The scenario, and notes on how it was read. Flags overrule the schedule's own options.
    fn scenario(
        &self,
        algorithm: &Algorithm,
        schedule: Option<&Schedule>,
    ) -> Result<(Scenario, Vec<String>)> {
        let (network, note) = match (&self.on, schedule.and_then(Schedule::network)) {
            (None, Some(network)) => (network.clone(), None),
            (on, _) => {
                let description = on.as_deref().unwrap_or(algorithm.spec.default_network());
                let loaded = self.reading.load(description, self.setting.seed()?)?;
                (loaded.network, loaded.note)
            }
        };
        let mut scenario = Scenario::new(network);
        if let Some(schedule) = schedule {
            schedule.apply_options(&mut scenario, |option| !self.setting.gives(option))?;
        }
        self.setting.apply(&mut scenario)?;
        arguments::set(&mut scenario, "delay", &self.delay)?;
        self.limiting.apply(&mut scenario);
        if self.trace.is_some() {
            catalogue::Run::check_traceable(scenario.network.size())?;
            scenario.limits.steps.get_or_insert(MOST_TRACED_STEPS);
        } else if self.save.is_some() {
            scenario.limits.steps.get_or_insert(MOST_SAVED_STEPS);
        }
        let unused = self.setting.unused(algorithm.problem().needs().has_requests);
        Ok((scenario, note.into_iter().chain(unused).collect()))
    }

    fn diagram(&self, run: &catalogue::Run, notes: &mut Vec<String>) -> Result<Option<String>> {
        let asked = self.diagram || self.clocks;
        let (processes, steps) = if asked { DRAWABLE } else { SMALL };
        if run.system().network.size() <= processes && run.steps() <= steps {
            let history = run.history()?;
            let standing = run.violation().and_then(|_| standing(run.system(), &history));
            let diagram = diagram(run.system(), &history, self.clocks);
            return Ok(Some([Some(diagram), standing].into_iter().flatten().join("\n")));
        }
        let (processes, steps) = (text::count(processes, "process"), text::count(steps, "step"));
        notes.extend(
            asked.then(|| {
                format!("no diagram past {processes} or {steps}; --trace holds the clocks")
            }),
        );
        Ok(None)
    }

    /// The arguments that repeat this run.
    fn words(&self, name: &str) -> Vec<String> {
        let schedule = self.schedule.as_ref().map(|path| path.display().to_string());
        let steps = self.limiting.max_steps.map(|steps| steps.to_string());
        [
            vec!["run".to_owned(), name.to_owned()],
            self.choice.words(),
            arguments::typed([("on", &self.on)]),
            self.reading.words(),
            self.setting.words(),
            arguments::typed([
                ("delay", &self.delay),
                ("schedule", &schedule),
                ("max-steps", &steps),
            ]),
        ]
        .concat()
    }
}
