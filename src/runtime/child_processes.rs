//! A run over TCP on this machine. Each process of the algorithm is a child process, and a member
//! of a temporary cluster on loopback.

use std::io::{self, BufRead, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Deadline, RefereeServer, TcpMember, Unstarted};
use crate::cluster::{Config, Member, Purpose, open_files};
use crate::error::{Error, Result, refuse};
use crate::model::System;

const MAX_PROCESSES: usize = 256;
const MAX_LINKS: usize = 10_000;
const START_TIMEOUT: Duration = Duration::from_secs(60);

/// Everything that a child needs. It is sent on standard input and not as arguments, which other
/// users can read, because it holds a private key.
#[derive(Serialize, Deserialize)]
pub(crate) struct ChildSetup {
    pub(crate) config: String,
    pub(crate) purpose: Purpose,
    /// The header of the run's schedule, and the text of its listing if it has one.
    pub(crate) header: String,
    pub(crate) listing: Option<String>,
    /// The code of the language that the parent speaks, since the parent shows a child's failures.
    pub(crate) language: String,
}

impl ChildSetup {
    /// Reads the setup from standard input. From then on, this process exits as soon as that input
    /// closes, which happens however the parent ends.
    pub(crate) fn receive() -> Result<Self> {
        let line = io::stdin().lock().lines().next().and_then(Result::ok).unwrap_or_default();
        let setup = serde_json::from_str(&line).map_err(|_| Error::new(say!("tcp-child-only")))?;
        std::thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            std::process::exit(0)
        });
        Ok(setup)
    }
}

/// The child processes, which are killed when this is dropped.
pub(crate) struct ChildProcesses(Vec<Child>);

impl ChildProcesses {
    /// Starts this program with the argument `command`, once for each process, and waits until all
    /// have connected to the referee.
    pub(crate) fn start<'a>(
        system: &'a System,
        command: &str,
        mut setup: ChildSetup,
    ) -> Result<(Self, RefereeServer<'a>)> {
        let network = &system.network;
        if network.size() > MAX_PROCESSES || network.link_count() > MAX_LINKS {
            refuse!("tcp-run-too-large", processes = MAX_PROCESSES, links = MAX_LINKS);
        }
        // This process has a pipe and a link to each child. A child needs fewer descriptors.
        let run = say!("tcp-run-of", n = network.size());
        open_files::reserve(2 * network.size(), &run)?;
        let names = network
            .processes()
            .map(|process| process.to_string())
            .chain(["the referee".to_owned()]);
        let members: Vec<Member> =
            names.map(|name| Member { name, address: "127.0.0.1:0".to_owned() }).collect();
        let mut configs = Config::issue(&members)?;
        let mut tcp_member = TcpMember::open(
            configs.pop().expect("the referee is last"),
            setup.purpose.clone(),
            Deadline::never(),
            |_| (),
        )?;

        let mut children = Self(Vec::new());
        for mut config in configs {
            config.members[network.size()].address = format!("127.0.0.1:{}", tcp_member.port);
            setup.config = config.text();
            children
                .spawn(command, &setup)
                .map_err(|cause| Error::new(say!("tcp-cannot-spawn", cause)))?;
        }
        let (mut server, started) = (tcp_member.referee_server(system), Instant::now());
        let waited = server.wait_for_members(|| {
            for (process, child) in network.processes().zip(&mut children.0) {
                if let Ok(Some(status)) = child.try_wait() {
                    refuse!("tcp-child-dead", process = system.shown(process), status);
                }
            }
            if started.elapsed() > START_TIMEOUT {
                refuse!("tcp-children-late", time = format_args!("{START_TIMEOUT:?}"));
            }
            Ok(())
        });
        match waited {
            Ok(()) => Ok((children, server)),
            Err(Unstarted::Failed(error)) => Err(error),
            Err(Unstarted::OutOfTime(cause)) => Err(Error::new(cause)),
        }
    }

    fn spawn(&mut self, command: &str, setup: &ChildSetup) -> io::Result<()> {
        // A child's output goes to standard error, so that what a handler prints stays out of the
        // report.
        let child = Command::new(std::env::current_exe()?)
            .arg(command)
            .stdin(Stdio::piped())
            .stdout(io::stderr())
            .spawn()?;
        let stdin = self.0.push_mut(child).stdin.as_mut().expect("it is piped");
        stdin.write_all((serde_json::to_string(setup)? + "\n").as_bytes())
    }
}

impl Drop for ChildProcesses {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| drop(child.kill()));
        self.0.iter_mut().for_each(|child| drop(child.wait()));
    }
}
