//! The referee's side of a run over TCP. It has a link from each member, on which it receives
//! reports and sends instructions.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::Reports;
use super::deadline::Deadline;
use super::record::{Permit, Record};
use super::wire::{self, IncomingLinks, Instruction, Notify, QUEUE_FRAMES, Report};
use crate::cluster::frame;
use crate::error::{Error, Result};
use crate::model::limits::Limit;
use crate::model::{Pid, System};

/// The longest wait for a report, after which the referee checks its limits again.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long the referee waits for the members to disconnect at the end of a run.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);
/// How long the referee waits for the members to disconnect once the deadline has passed.
const LATE_SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);

/// A frame from a member, with the serial number of the link that brought it.
type Received = (Pid, u64, io::Result<Vec<u8>>);

struct Connection {
    link: u64,
    instructions: mpsc::Sender<Vec<u8>>,
    port: Option<u16>,
    deadline: Deadline,
}

/// Why a run has not begun.
pub(crate) enum Unstarted {
    /// A member's time ran out. This says who was still missing.
    OutOfTime(String),
    Failed(Error),
}

pub(crate) struct RefereeServer<'a> {
    runtime: Arc<Runtime>,
    /// The links that members open. Once the run has begun, this is `None` and no more are accepted.
    incoming: Option<IncomingLinks>,
    system: &'a System,
    /// The deadline of the referee's own member or, once the run has begun, the earliest of all members.
    deadline: Deadline,
    notify: Notify,
    received_sender: mpsc::Sender<Received>,
    received: mpsc::Receiver<Received>,
    connections: Vec<Option<Connection>>,
}

impl<'a> RefereeServer<'a> {
    pub(super) fn new(
        runtime: Arc<Runtime>,
        incoming: IncomingLinks,
        system: &'a System,
        deadline: Deadline,
        notify: Notify,
    ) -> Self {
        let ((received_sender, received), connections) =
            (mpsc::channel(QUEUE_FRAMES), system.network.processes().map(|_| None).collect());
        Self {
            runtime,
            incoming: Some(incoming),
            system,
            deadline,
            notify,
            received_sender,
            received,
            connections,
        }
    }

    /// Waits for every member, and begins the run. Until then a member may disconnect and come
    /// back. `check` is called regularly meanwhile, and its error ends the wait. So does the
    /// deadline of any member that is there.
    pub(crate) fn wait_for_members(
        &mut self,
        mut check: impl FnMut() -> Result<()>,
    ) -> Result<(), Unstarted> {
        let (mut incoming, started) =
            (self.incoming.take().expect("a run begins once"), Instant::now());
        let (runtime, mut links, mut last_missing) = (self.runtime.clone(), 0, Vec::new());
        let _inside = runtime.enter();
        loop {
            while let Ok((member, link)) = incoming.try_recv() {
                links += 1;
                let instructions = wire::attach(link, self.received_sender.clone(), move |read| {
                    (member, links, read)
                });
                if let Some(connection) = self.connections.get_mut(member.index()) {
                    *connection = Some(Connection {
                        link: links,
                        instructions,
                        port: None,
                        deadline: Deadline::never(),
                    });
                }
            }
            match self.receive(POLL_INTERVAL / 10) {
                Some((member, Ok(Report::Listening { port, time }))) => {
                    if let Some(connection) = &mut self.connections[member.index()] {
                        (connection.port, connection.deadline) = (Some(port), time.into());
                    }
                }
                Some((member, _)) => self.connections[member.index()] = None,
                None => check().map_err(Unstarted::Failed)?,
            }
            let deadlines = self.connections.iter().flatten().map(|connection| connection.deadline);
            let earliest = deadlines.min_by_key(|deadline| deadline.left());
            let earliest = earliest
                .filter(|other| other.left() < self.deadline.left())
                .unwrap_or(self.deadline);
            let port = |member: Pid| self.connections[member.index()].as_ref()?.port;
            let members = self.system.network.processes();
            if let Some(ports) = members.clone().map(port).collect::<Option<Vec<u16>>>() {
                members.for_each(|member| self.send(member, &Instruction::Begin(ports.clone())));
                self.deadline = earliest;
                return Ok(());
            }
            let missing: Vec<Pid> = members.filter(|&member| port(member).is_none()).collect();
            let members = || self.system.shown_all(missing.iter().copied());
            if let Some(limit) = earliest.passed() {
                return Err(Unstarted::OutOfTime(say!(
                    "referee-waited-too-long",
                    limit,
                    members = members()
                )));
            }
            if started.elapsed() > Duration::from_secs(1) && missing != last_missing {
                (self.notify)(&say!("referee-waiting", members = members()));
                last_missing = missing;
            }
        }
    }

    /// The next report, if one comes within `time`. A report from a link that was replaced is dropped.
    fn receive(&mut self, time: Duration) -> Option<(Pid, io::Result<Report>)> {
        let received = self.received.try_recv().ok();
        let (member, link, read) = received.or_else(|| {
            self.runtime.block_on(async { timeout(time, self.received.recv()).await.ok()? })
        })?;
        let is_current = self.connections.get(member.index())?.as_ref()?.link == link;
        is_current.then(|| (member, read.and_then(|body| frame::decode(&body))))
    }

    /// Queues an instruction without waiting. The queue cannot be full, because a member has at
    /// most one unused permit.
    fn send(&self, member: Pid, instruction: &Instruction) {
        self.connections[member.index()].iter().for_each(|connection| {
            drop(connection.instructions.try_send(frame::encode(instruction)))
        });
    }

    /// Sends every member the exit code and a note for its user, and waits for each to disconnect.
    /// Returns the members that have not done so.
    pub(crate) fn finish(mut self, code: u8, note: &str) -> Vec<Pid> {
        let started = Instant::now();
        let patience = self.deadline.left().clamp(LATE_SHUTDOWN_TIMEOUT, SHUTDOWN_TIMEOUT);
        self.system
            .network
            .processes()
            .for_each(|member| self.send(member, &Instruction::End(code, note.to_owned())));
        // The first member is skipped: its node runs in this same process, and may stay connected
        // until the process exits.
        let others = self.system.network.processes().skip(1);
        while self.connections.iter().skip(1).any(Option::is_some) && started.elapsed() < patience {
            if let Some((member, Err(_))) = self.receive(POLL_INTERVAL) {
                self.connections[member.index()] = None;
            }
        }
        others.filter(|member| self.connections[member.index()].is_some()).collect()
    }
}

impl Reports for RefereeServer<'_> {
    fn next(&mut self) -> Result<Option<(Pid, Record)>> {
        match self.receive(POLL_INTERVAL) {
            Some((member, Ok(Report::Step(record)))) => Ok(Some((member, record))),
            Some((_, Ok(Report::Failure(reason)))) => Err(Error::new(reason)),
            Some((member, Err(cause))) => {
                self.connections[member.index()] = None;
                let (name, cause) = (self.system.shown(member), wire::cause(&cause));
                Err(Error::new(say!("link-to-member-lost", process = name, ended = cause)))
            }
            _ => Ok(None),
        }
    }

    fn permit(&mut self, to: Pid, permit: Permit) {
        self.send(to, &Instruction::Permit(permit));
    }

    fn limit_reached(&self) -> Option<Limit> {
        self.deadline.passed()
    }
}
