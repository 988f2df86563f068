//! `jeton run`: one run, simulated or along a schedule.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::output::{self, Spinner};
use super::running::Running;
use super::{Status, draw, report};
use crate::catalogue::{self, Algorithm};
use crate::draw::diagram::diagram;
use crate::draw::standing::standing;
use crate::error::Result;
use crate::model::Scenario;
use crate::text;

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

    /// Write this run's schedule
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Write every step's messages, variables and clocks, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Write its figure, as `jeton draw` would: .svg, .tex, .html, .dot or .log
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,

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
    running: Running,
}

impl Run {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let name = self.running.name(self.algorithm.as_deref())?;
        let outputs = [("--save", &self.save), ("--trace", &self.trace), ("--draw", &self.draw)];
        output::check_distinct(&self.running.inputs(&name), &outputs)?;
        self.draw.as_deref().map(draw::check_format).transpose()?;
        let mut plan = self.running.plan(algorithms, &name)?;
        self.confine(&mut plan.scenario)?;

        let spinner = Spinner::new("steps");
        plan.scenario.limits.progress = Some(spinner.progress());
        let run = plan.run()?;
        self.save
            .iter()
            .try_for_each(|path| output::file(path, |file| run.write_schedule(file)))?;
        self.trace.iter().try_for_each(|path| output::file(path, |file| run.write_trace(file)))?;
        self.draw.iter().try_for_each(|path| draw::short_cut(path, &run))?;
        drop(spinner);

        let mut notes = [plan.notes, run.notes()].concat();
        let words = [vec!["run".to_owned(), name], self.running.words()].concat();
        let again = run.violation().map(|_| output::command(&words));
        if self.json {
            output::aside(&output::notes(&notes));
            again.iter().for_each(|command| output::aside(&report::repeat(command)));
            output::json(&run)?;
        } else {
            let diagram = self.diagram(&run, &mut notes)?;
            let heading = report::heading(&run, plan.schedule.is_some()) + &output::notes(&notes);
            let sections = [Some(heading), diagram].into_iter().flatten();
            let sections: Vec<String> =
                sections.chain(report::sections(&run, again.as_deref())).collect();
            output::text(&sections.join("\n"))?;
        }
        Ok(run.verdict().into())
    }

    /// Keeps a run to what the files asked for can hold.
    fn confine(&self, scenario: &mut Scenario) -> Result<()> {
        if self.trace.is_some() {
            catalogue::Run::check_traceable(scenario.network.size())?;
            scenario.limits.steps.get_or_insert(MOST_TRACED_STEPS);
        } else if self.save.is_some() {
            scenario.limits.steps.get_or_insert(MOST_SAVED_STEPS);
        }
        Ok(())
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
}
