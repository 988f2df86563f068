//! `jeton run`: one run, simulated, along a schedule, or on real processes.

use clap::{Args, ValueEnum};

use super::delivery::Delivery;
use super::output::{self, Spinner};
use super::running::{Plan, Running};
use super::{Status, arguments, peer};
use crate::api::Algorithm;
use crate::error::Result;
use crate::report;
use crate::runtime::{MpiRun, Ranks};
use crate::text::Language;

const EXAMPLES: &str = "\
Examples:
  jeton run echo --on grid:2x3 --clocks
  jeton run chang-roberts --on ring:8 --ids random --seed 3
  jeton run carvalho-roucairol --on complete:3 --requests 2
  jeton run bellman-ford --on roads.graphml --weight length --json
  jeton run lamport-mutex --on complete:2 --channels unordered --seed 38 --save run.schedule
  jeton run --schedule run.schedule
  jeton run retransmitting-broadcast --on ring:5 --lose 0.3
  jeton run ricart-agrawala --on complete:4 --over tcp";

/// Run an algorithm once, and report its verdict, outcome and cost
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    /// A name from `jeton list`, or a .jeton file. A saved schedule knows its own
    #[arg(value_name = "ALGO", required_unless_present_any = ["schedule", "exec"])]
    algorithm: Option<String>,

    /// Run it for real, in place of simulating it
    #[arg(long, value_name = "MEANS", ignore_case = true)]
    over: Option<Over>,

    #[arg(from_global)]
    lang: Option<Language>,

    #[command(flatten)]
    delivery: Delivery,

    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, ValueEnum)]
enum Over {
    /// A process of this machine for each node, on loopback
    Tcp,
    /// The nodes are shared among the ranks of mpirun
    Mpi,
}

impl Run {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        match self.over {
            None => self.simulate(algorithms),
            Some(Over::Tcp) => self.over_tcp(algorithms),
            Some(Over::Mpi) => self.over_mpi(algorithms),
        }
    }

    fn plan(&self, algorithms: &[Algorithm]) -> Result<(String, Plan, Spinner)> {
        let name = self.running.name(self.algorithm.as_deref())?;
        self.running.follow(algorithms, &name);
        self.delivery.check(&self.running.inputs(&name))?;
        let mut plan = self.running.plan(algorithms, &name)?;
        let spinner = Spinner::new(&say!("progress-steps", count = Spinner::COUNT));
        plan.scenario.limits.progress = Some(spinner.tally());
        self.delivery.confine(&mut plan.scenario, self.over.is_some())?;
        Ok((name, plan, spinner))
    }

    fn simulate(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let (name, plan, spinner) = self.plan(algorithms)?;
        let run = plan.run()?;
        self.delivery.write_files(&run)?;
        drop(spinner);
        let order = match plan.schedule {
            Some(_) => say!("running-along-schedule"),
            None => say!("running-with-seed", seed = plan.scenario.seed),
        };
        let language = arguments::typed_language(self.lang);
        let words = [vec!["run".to_owned(), name], self.running.words(), language].concat();
        self.delivery.report(&run, &order, plan.notes, &report::repeat(&output::command(&words)))
    }

    fn over_tcp(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let (_, mut plan, spinner) = self.plan(algorithms)?;
        let run = peer::run(&plan.real_run()?)?;
        drop(spinner);
        self.delivery.deliver_real(&run, "TCP", plan.notes)
    }

    fn over_mpi(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let ranks = Ranks::join()?;
        let planned = self
            .plan(algorithms)
            .and_then(|(_, mut plan, spinner)| Ok((plan.real_run()?, plan.notes, spinner)));
        let Some((real, notes, spinner)) = ranks.agree(planned)? else { return Ok(Status::Holds) };
        let mut nodes = MpiRun::new(&ranks, &real.job.task.system, |process| real.node(process));
        if !ranks.is_first() {
            nodes.serve();
            return Ok(Status::Holds);
        }
        let run = real.referee(&mut nodes);
        nodes.finish();
        drop(spinner);
        self.delivery.deliver_real(&run?, "MPI", notes)
    }
}
