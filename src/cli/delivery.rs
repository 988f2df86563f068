//! The outputs of a run: its report, and the files that were asked for.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::focusing::Focusing;
use super::{Status, draw, output};
use crate::api::Run;
use crate::draw::diagram::diagram;
use crate::draw::final_states::final_states;
use crate::error::Result;
use crate::model::Scenario;
use crate::report;

/// The largest run, as (processes, steps), whose report has a diagram by default.
const SMALL: (usize, u64) = (10, 100);
/// The largest run that gets a diagram with `--diagram` or `--clocks`.
const DRAWABLE: (usize, u64) = (64, 10_000);
/// The default limits on steps with `--trace` and `--save`, so that an endless run fills no disk.
const MAX_TRACED_STEPS: u64 = 1_000_000;
const MAX_SAVED_STEPS: u64 = 20_000_000;

#[derive(Args)]
pub(super) struct Delivery {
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

    #[command(flatten)]
    focusing: Focusing,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Delivery {
    /// Checks the output files before the run, so that a mistake in them does not waste it.
    pub(super) fn check(&self, inputs: &[(&'static str, Option<PathBuf>)]) -> Result<()> {
        let outputs = [("--save", &self.save), ("--trace", &self.trace), ("--draw", &self.draw)];
        output::check_distinct(inputs, &outputs)?;
        self.draw.as_deref().map_or(Ok(()), |path| draw::check_format(path).map(drop))
    }

    pub(super) fn write_files(&self, run: &Run) -> Result<()> {
        self.save
            .iter()
            .try_for_each(|path| output::file(path, |file| run.write_schedule(file)))?;
        self.trace.iter().try_for_each(|path| output::file(path, |file| run.write_trace(file)))?;
        self.draw.iter().try_for_each(|path| draw::short_cut(path, run))
    }

    /// Prints the report. `order` says where the order of the steps came from, and `again` tells
    /// the user how to repeat a violation.
    pub(super) fn report(
        &self,
        run: &Run,
        order: &str,
        notes: Vec<String>,
        again: &str,
    ) -> Result<Status> {
        let (mut notes, again) = (
            [notes, if self.json { run.notes() } else { run.remarks() }].concat(),
            run.violation().map(|_| again),
        );
        if self.json {
            output::aside(&(report::notes(&notes) + again.unwrap_or_default()));
            output::json(run)?;
        } else {
            let diagram = self.diagram(run, &mut notes)?;
            let heading = report::run::heading(run, order) + &report::notes(&notes);
            let sections = [Some(heading), diagram].into_iter().flatten();
            output::text(&sections.chain(report::run::sections(run, again)).join("\n"))?;
        }
        Ok(run.verdict().into())
    }

    /// Writes the files and the report of a real run over `means`, which is TCP or MPI. No seed repeats such a
    /// run, so the advice on repeating it names its saved schedule.
    pub(super) fn deliver_real(
        &self,
        run: &Run,
        means: &str,
        notes: Vec<String>,
    ) -> Result<Status> {
        self.write_files(run)?;
        let replay = |path: &PathBuf| {
            report::repeat(&output::command(&[
                "run".to_owned(),
                format!("--schedule={}", path.display()),
            ]))
        };
        let again = self.save.as_ref().map_or_else(|| say!("running-how-to-replay") + "\n", replay);
        self.report(run, &say!("running-over", means), notes, &again)
    }

    /// Refuses a network that is too large to trace, and limits the steps of a run that is saved.
    pub(super) fn confine(&self, scenario: &mut Scenario, is_real: bool) -> Result<()> {
        if self.trace.is_some() {
            Run::check_traceable(scenario.network.size())?;
            scenario.limits.steps.get_or_insert(MAX_TRACED_STEPS);
        } else if self.save.is_some() && !is_real {
            scenario.limits.steps.get_or_insert(MAX_SAVED_STEPS);
        }
        Ok(())
    }

    fn diagram(&self, run: &Run, notes: &mut Vec<String>) -> Result<Option<String>> {
        let (focus, is_focused) = (self.focusing.focus(&run.algorithm)?, self.focusing.is_given());
        let asked = self.diagram || self.clocks || is_focused;
        let (processes, steps) = if asked { DRAWABLE } else { SMALL };
        if run.system().network.size() <= processes && run.steps() <= steps {
            let history = run.history()?;
            let final_states =
                run.violation().and_then(|_| final_states(run.system(), &history, &focus));
            let diagram = diagram(
                run.system(),
                &history,
                self.clocks,
                (is_focused || run.violation().is_some()).then_some(&focus),
            );
            return Ok(Some([Some(diagram), final_states].into_iter().flatten().join("\n")));
        }
        let (processes, steps) = (say!("n-processes", n = processes), say!("n-steps", n = steps));
        notes.extend(asked.then(|| say!("running-no-diagram", processes, steps)));
        Ok(None)
    }
}
