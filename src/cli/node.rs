//! `jeton node`: one member of a run across several hosts.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use super::cluster::config_path;
use super::delivery::Delivery;
use super::running::Running;
use super::{Status, output, supervision};
use crate::algorithm::Assumption;
use crate::api::{Algorithm, RealRun};
use crate::cluster::{Config, open_files};
use crate::error::{Error, Result, refuse};
use crate::model::limits::{Limit, Limits};
use crate::model::network::Builder;
use crate::model::{Network, Pid};
use crate::report;
use crate::runtime::{Deadline, Departure, TcpMember, Unstarted};

/// How long after its time limit a member still waits for the first one to end the run.
const GRACE: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Examples:
  jeton node ricart-agrawala --config lab/a.toml --requests 2 --draw run.svg    # on a
  jeton node ricart-agrawala --config lab/b.toml --requests 2                   # on b, and so on

Members may start in any order, and must agree on the algorithm and the scenario. The first one
prints the report and writes the files. With no --on, the network joins all members, or is the
ring or the star that the algorithm needs.";

/// Run one member of a cluster, as one process of an algorithm
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Node {
    /// A name from `jeton list`, or a .jeton file
    #[arg(value_name = "ALGO")]
    algorithm: String,

    /// This member's file, from `jeton cluster init` [default: $JETON_CONFIG]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    delivery: Delivery,

    #[command(flatten)]
    running: Running,
}

impl Node {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        self.running.follow(algorithms, &self.algorithm);
        let path = config_path(&self.config)?;
        let config = Config::read(&path)?;
        let inputs =
            [&self.running.inputs(&self.algorithm)[..], &[("--config", Some(path))]].concat();
        self.delivery.check(&inputs)?;
        let mut plan = self.running.plan_or(algorithms, &self.algorithm, |algorithm| {
            network(&config, algorithm).map(Some)
        })?;
        let (size, members) = (plan.scenario.network.size(), config.members.len());
        if size != members {
            refuse!("node-other-size", n = size, members);
        }
        let (real, me) = (plan.real_run()?, config.me());
        // A member has a link to each neighbour and to the referee, which has one to each member.
        let links = real.job.task.system.network.neighbours(me).len() + 1;
        open_files::reserve(
            links + if me == Pid::FIRST { members } else { 0 },
            &say!("node-this-member"),
        )?;
        let deadline = Deadline::after(real.job.scenario.limits.max_time());
        let first = config.member(Pid::FIRST).name.clone();
        let tcp_member = TcpMember::open(config, real.purpose()?, deadline, notify)?;
        if me == Pid::FIRST {
            self.run_first_member(real, tcp_member, plan.notes)
        } else {
            run_other_member(real, tcp_member, me, &first)
        }
    }

    /// Runs the first member, which hosts the referee on this thread and its own node on another.
    fn run_first_member(
        &self,
        real: RealRun,
        mut tcp_member: TcpMember,
        mut notes: Vec<String>,
    ) -> Result<Status> {
        let (system, own) = (&real.job.task.system, real.clone());
        let mut server = tcp_member.referee_server(system);
        // The thread is not joined at the end, since a handler on it may be in an endless loop.
        let mut node = Some(supervision::spawn(move || {
            tcp_member.run(Pid::FIRST, &own.job.task.system, &mut *own.node(Pid::FIRST))
        })?);
        let waited = server.wait_for_members(|| {
            match node.take_if(|node| node.is_finished()).map(|node| node.join()) {
                Some(Ok(Err(error))) => Err(error),
                _ => Ok(()),
            }
        });
        let run = match waited {
            Ok(()) => real.referee(&mut server),
            Err(Unstarted::Failed(error)) => Err(error),
            Err(Unstarted::OutOfTime(cause)) => {
                server.finish(Status::Incomplete as u8, &cause);
                return incomplete(&cause);
            }
        };
        let (status, note) = match &run {
            Ok(run) => {
                let verdict = run.verdict().word();
                let note = match run.summary.limit() {
                    None => say!("node-run-over", verdict),
                    Some(limit) => say!("node-run-over-at-limit", verdict, limit),
                };
                (run.verdict().into(), note)
            }
            Err(error) => (Status::BadInput, error.to_string()),
        };
        for silent in server.finish(status as u8, &note) {
            let name = system.shown(silent);
            notes.push(say!("node-silent-at-end", name));
        }
        self.delivery.deliver_real(&run?, "TCP", notes)
    }
}

/// Runs any member but the first, whose name is `first`.
fn run_other_member(real: RealRun, tcp_member: TcpMember, me: Pid, first: &str) -> Result<Status> {
    let limits = real.job.scenario.limits.clone();
    let extended = Limits { time: Some(limits.max_time().saturating_add(GRACE)), ..limits.clone() };
    let departure = supervision::within(&extended, move || {
        tcp_member.run(Pid::FIRST, &real.job.task.system, &mut *real.node(me))
    })?;
    match departure {
        Ok(Departure::Dismissed(code, note)) => {
            let status = [Status::Holds, Status::Violated, Status::Incomplete]
                .into_iter()
                .find(|&status| status as u8 == code);
            status.inspect(|_| notify(&note)).ok_or_else(|| Error::new(note))
        }
        Ok(Departure::Unjoined(cause)) => incomplete(&cause),
        Err(Limit::Time(_)) => {
            let limit = Limit::Time(limits.max_time());
            incomplete(&say!("node-no-word", limit, first))
        }
        Err(limit) => incomplete(&say!("node-at-limit", limit)),
    }
}

fn notify(note: &str) {
    output::aside(&report::notes(&[note.to_owned()]));
}

/// Ends a member that has come to a limit, and has no report to print.
fn incomplete(cause: &str) -> Result<Status> {
    output::error(&Error::new(cause));
    Ok(Status::Incomplete)
}

/// The default network: a process named after each member, linked in the ring or the star that
/// `algorithm` needs, or else completely.
fn network(config: &Config, algorithm: &Algorithm) -> Result<Network> {
    let mut builder = Builder::default();
    let members: Vec<Pid> = config
        .members
        .iter()
        .map(|member| builder.process_as_written(&member.name))
        .try_collect()?;
    let last = members.len() - 1;
    let joins = |a: usize, b: usize| match () {
        () if algorithm.spec().relies_on(Assumption::Ring) => b == a + 1 || (a, b) == (0, last),
        () if algorithm.spec().relies_on(Assumption::Tree) => a == 0,
        () => true,
    };
    for (a, b) in (0..=last).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|&(a, b)| joins(a, b))
    {
        builder.link(members[a], members[b], None)?;
    }
    Ok(builder.finish("the cluster")?.0)
}
