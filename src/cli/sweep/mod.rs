//! `jeton sweep`: costs over sizes and seeds.

mod report;
mod runs;

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum, value_parser};

use super::Status;
use super::arguments::{Sharing, agreed};
use super::output::{self, Spinner};
use crate::api::Algorithm;
use crate::draw::figure::plot::{MAX_SERIES, Scale};
use crate::error::{Result, refuse};
use crate::sweep::plot::{self, Quantity};
use crate::sweep::{self, Plan};
use runs::Runs;

const EXAMPLES: &str = "\
Examples:
  jeton sweep lamport-mutex ricart-agrawala suzuki-kasami --on complete:2..32 --seeds 100
  jeton sweep chang-roberts --on ring:8,16,32,64 --ids descending,random --plot election.svg
  jeton sweep echo dfs-tree --on grid:2..10 --plot depth.svg --measure depth
  jeton sweep le-lann franklin --on ring:4,16,64 --plot growth.svg --log both
  jeton sweep bellman-ford --on random:50:49..200 --csv > costs.csv
  jeton sweep mine.jeton --like ricart-agrawala --requests 3

Several orders after --ids give a series each. --seed is the first seed. Limits are for each run.";

/// Measure messages, bits and time over sizes and seeds, beside the textbook's cost
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Sweep {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print a row for each series and size, as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Write a plot, with the textbook's curve behind the points
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// What to plot
    #[arg(long, value_name = "COST", default_value = "messages", requires = "plot")]
    measure: Quantity,

    /// Make these axes of the plot logarithmic
    #[arg(long, value_name = "AXES", requires = "plot", ignore_case = true)]
    log: Option<Axes>,

    /// Threads to run on [default: one per core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    sharing: Sharing,

    #[command(flatten)]
    runs: Runs,
}

impl ValueEnum for Quantity {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Messages, Self::Bits, Self::Depth, Self::Time]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(["messages", "bits", "depth", "time"][*self as usize].into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Axes {
    X,
    Y,
    #[value(aliases = ["xy", "x,y"])]
    Both,
}

impl Sweep {
    fn scales(&self) -> [Scale; 2] {
        [Axes::X, Axes::Y].map(|axis| match self.log {
            Some(asked) if asked == axis || asked == Axes::Both => Scale::Logarithmic,
            _ => Scale::Linear,
        })
    }

    fn plan(&self, algorithms: &[Algorithm]) -> Result<Plan<'_>> {
        output::check_distinct(&self.runs.inputs(), &[("--plot", &self.plot)])?;
        let plan = self.runs.plan(algorithms)?;
        self.plot.iter().try_for_each(|path| check_plot(path, &plan))?;
        Ok(plan)
    }

    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let ranks = self.sharing.ranks()?;
        let Some(plan) = agreed(ranks.as_ref(), self.plan(algorithms))? else {
            return Ok(Status::Holds);
        };
        let jobs = plan.jobs();
        let bar = Spinner::bar("runs", jobs.len() as u64);
        let measure = |jobs: &[_]| sweep::measure_all(&plan, jobs, self.threads, &bar.progress());
        let mut measures = Vec::new();
        if let Some(ranks) = &ranks {
            measures = ranks.share(jobs.clone(), |own| measure(&own).unwrap_or_default());
            if !ranks.is_first() {
                return Ok(Status::Holds);
            }
        }
        // Without MPI this runs every job. With it, the shared results stop at the first job that
        // had an error, and running that job again here reports the error.
        measures.extend(measure(&jobs[measures.len()..])?);
        drop(bar);
        let mut tally = sweep::fold(&plan, jobs.into_iter().zip(measures));

        let figure = self.plot.as_ref().and_then(|path| {
            let figure =
                plot::of(&plan, &tally, self.measure, self.scales(), &self.runs.shared_words());
            if figure.is_none() {
                tally.notes.push(say!("sweep-nothing-to-plot", file = path.display()));
            }
            Some(path).zip(figure)
        });
        if self.json || self.csv {
            output::aside(
                &(crate::report::notes(&tally.notes)
                    + &report::failures(&self.runs, &plan, &tally)),
            );
        }
        match (self.json, self.csv) {
            (true, _) => output::json(&report::json(&self.runs, &plan, &tally)),
            (_, true) => report::csv(&self.runs, &plan, &tally),
            _ => output::text(&report::text(&self.runs, &plan, &tally)),
        }?;
        // The plot is written last, so that the tables are printed even if it cannot be written.
        figure.iter().try_for_each(|(path, plot)| super::draw::save(path, &plot.svg()))?;
        Ok(tally.verdict().into())
    }
}

/// Refuses, before the runs, a plot that could not be made after them.
fn check_plot(path: &Path, plan: &Plan) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        refuse!("sweep-plot-format", file = path.display());
    }
    if plan.series.len() > MAX_SERIES {
        refuse!("sweep-too-many-series", count = plan.series.len(), limit = MAX_SERIES);
    }
    Ok(())
}
