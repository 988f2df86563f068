//! `jeton lock`: flock(1) across machines, with its flags and its exit codes.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use super::cluster::config_path;
use super::output;
use crate::draw::table;
use crate::error::{Error, Result};
use crate::lock::{Absence, Claim, LockClient, LockGuard, Survey, check_name};
use crate::text::{self, printable};
use crate::trace::FORMAT;

/// From sysexits.h, as flock uses them.
const USAGE: u8 = 64;
const NO_INPUT: u8 = 66;
const UNAVAILABLE: u8 = 69;

const USAGES: &str = "jeton lock [OPTIONS] NAME -- COMMAND...
       jeton lock [OPTIONS] NAME -c LINE
       jeton lock [--config FILE] --status [--json]";

const EXAMPLES: &str = "\
Examples:
  jeton lock --config lab/a.toml backup -- rsync -a data/ store:data/
  jeton lock -n nightly -c 'echo $JETON_FENCE >> runs.log'
  jeton lock -w 30 -E 75 deploy -- make deploy
  jeton lock --status

While any member is unreachable, nobody acquires.

Exit codes are the command's own, or else:
   1  -n or -w gave up (see -E)    66  no agent, or it refuses
  64  bad usage                    69  the command cannot start";

/// Run a command while nobody else in the cluster holds a name
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = USAGES)]
pub(super) struct Lock {
    /// This member's file, or its agent's socket [default: $JETON_CONFIG]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Give up at once if the name cannot be had
    #[arg(short, long, aliases = ["nb", "nonblocking"])]
    nonblock: bool,

    /// Give up after this long
    #[arg(short, long, alias = "timeout", value_name = "SECONDS", value_parser = seconds)]
    wait: Option<Duration>,

    /// The exit code for giving up
    #[arg(short = 'E', long, value_name = "CODE", default_value_t = 1)]
    conflict_exit_code: u8,

    /// Run this line with $SHELL, or else /bin/sh
    #[arg(short = 'c', long = "command", value_name = "LINE", conflicts_with = "words")]
    line: Option<OsString>,

    /// Show the cluster's holders, waiters and unreachable members
    #[arg(long, conflicts_with_all = ["name", "nonblock", "wait", "line"])]
    status: bool,

    /// Print the status as JSON
    #[arg(long, requires = "status", conflicts_with = "name")]
    json: bool,

    /// The lock's name
    #[arg(required_unless_present = "status", value_parser = name)]
    name: Option<String>,

    /// The command and its arguments. It gets JETON_FENCE, which rises from holder to holder
    #[arg(
        value_name = "COMMAND",
        trailing_var_arg = true,
        required_unless_present_any = ["status", "line"]
    )]
    words: Vec<OsString>,
}

fn seconds(written: &str) -> Result<Duration> {
    let time = written.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Error::new("write a number of seconds, like 30 or 0.5"))
}

fn name(written: &str) -> Result<String> {
    check_name(written).map(|()| written.to_owned())
}

pub(super) fn is_misused(error: &clap::Error) -> bool {
    error.use_stderr() && env::args_os().nth(1).is_some_and(|command| command == "lock")
}

pub(super) fn misused(error: &clap::Error) -> ExitCode {
    _ = error.print();
    USAGE.into()
}

pub(super) fn runtime() -> Result<Runtime> {
    let built = Builder::new_current_thread().enable_all().build();
    built.map_err(|cause| Error::new(format!("cannot start: {cause}")))
}

impl Lock {
    pub(super) fn execute(&self) -> ExitCode {
        let code = self.exit_code().unwrap_or_else(|(code, error)| {
            output::error(&error);
            code
        });
        code.into()
    }

    fn exit_code(&self) -> Result<u8, (u8, Error)> {
        let path = config_path(&self.config).map_err(|error| (USAGE, error))?;
        let no_agent = |error| (NO_INPUT, error);
        let runtime = runtime().map_err(no_agent)?;
        let Some(name) = &self.name else {
            return runtime.block_on(self.show(&path)).map(|()| 0).map_err(no_agent);
        };
        match runtime.block_on(self.acquire(&path, name)).map_err(no_agent)? {
            Some(guard) => self.run(&guard).map_err(|error| (UNAVAILABLE, error)),
            None => Ok(self.conflict_exit_code),
        }
    }

    /// Ctrl-C needs no handler: the connection closes, and that withdraws the request.
    async fn acquire(&self, path: &Path, name: &str) -> Result<Option<LockGuard>> {
        let client = LockClient::connect(path).await?;
        let is_patient = !self.nonblock && self.wait != Some(Duration::ZERO);
        let verb = if is_patient { "waiting for" } else { "cannot lock without" };
        let mut told = Vec::new();
        let acquire = client.acquire(name, is_patient, |absent| {
            let notes = absent.iter().filter(|absence| !told.contains(&absence.member)).map(
                |Absence { member, cause }| {
                    format!("{verb} {member}, which is unreachable: {cause}")
                },
            );
            output::aside(&output::notes(&notes.collect_vec()));
            told = absent.iter().map(|absence| absence.member.clone()).collect();
        });
        match self.wait.filter(|_| is_patient) {
            Some(time) => timeout(time, acquire).await.unwrap_or(Ok(None)),
            None => acquire.await,
        }
    }

    /// This process and the command each keep the hold, so that killing one leaves it to the other.
    fn run(&self, guard: &LockGuard) -> Result<u8> {
        let shell = env::var_os("SHELL").filter(|shell| !shell.is_empty());
        let words = match &self.line {
            Some(line) => vec![shell.unwrap_or("/bin/sh".into()), "-c".into(), line.clone()],
            None => self.words.clone(),
        };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env("JETON_FENCE", guard.fence().to_string());
        let status = guard.bequeath().and_then(|_copies| command.status()).map_err(|cause| {
            Error::new(format!("cannot run `{}`: {cause}", words[0].to_string_lossy()))
        })?;
        Ok(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()) as u8)
    }

    async fn show(&self, path: &Path) -> Result<()> {
        let survey = LockClient::connect(path).await?.survey().await?;
        if self.json { output::json(&as_json(&survey)) } else { output::text(&as_text(&survey)) }
    }
}

/// The clients of one name, each with its member.
#[derive(Default)]
struct Clients<'a> {
    holder: Option<(&'a str, &'a Claim)>,
    waiters: Vec<(&'a str, &'a Claim)>,
}

fn by_name(survey: &Survey) -> BTreeMap<&str, Clients<'_>> {
    let mut names = BTreeMap::<&str, Clients>::new();
    for (member, claims) in &survey.answers {
        for claim in claims {
            let clients = names.entry(&claim.name).or_default();
            if claim.fence.is_none() {
                clients.waiters.push((member, claim));
            } else if clients.holder.is_none_or(|(_, other)| other.fence < claim.fence) {
                // Members answer at different moments, so two may each report a holder.
                clients.holder = Some((member, claim));
            }
        }
    }
    names
}

fn as_json(survey: &Survey) -> Value {
    let holder =
        |(member, c): (_, &Claim)| json!({"member": member, "pid": c.pid, "fence": c.fence});
    let waiter = |(member, c): (_, &Claim)| json!({"member": member, "pid": c.pid});
    let locks = by_name(survey).into_iter().map(|(name, clients)| {
        let waiters = clients.waiters.into_iter().map(waiter).collect_vec();
        json!({"name": name, "holder": clients.holder.map(holder), "waiters": waiters})
    });
    json!({
        "format": FORMAT,
        "member": survey.member,
        "locks": locks.collect_vec(),
        "unreachable": survey.unreachable,
    })
}

fn as_text(survey: &Survey) -> String {
    let client = |(member, claim): (&str, &Claim)| match claim.pid {
        Some(pid) => format!("{member} (pid {pid})"),
        None => member.to_owned(),
    };
    let mut rows = vec![["Name", "Holder", "Fence", "Waiters"].map(str::to_owned)];
    for (name, Clients { holder, waiters }) in by_name(survey) {
        let row = [
            Some(name.to_owned()),
            holder.map(client),
            holder.and_then(|(_, claim)| claim.fence).map(|fence| fence.to_string()),
            (!waiters.is_empty()).then(|| text::list(waiters.into_iter().map(client), 8)),
        ];
        rows.push(row.map(|cell| printable(cell.as_deref().unwrap_or("-")).into_owned()));
    }
    let reached = text::list(survey.answers.iter().map(|(member, _)| member), 16);
    let mut report = format!("Reachable: {}\n", printable(&reached));
    for Absence { member, cause } in &survey.unreachable {
        report += &format!("Unreachable: {} ({})\n", printable(member), printable(cause));
    }
    match rows.len() {
        1 => report + "No name is held or awaited there.\n",
        _ => report + &table::aligned(rows),
    }
}
