//! One member of a run over TCP. It connects to the referee and to its neighbours, and then has its
//! [`Node`] take steps until the referee ends the run.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::time::{sleep, sleep_until, timeout};

use super::Node;
use super::deadline::Deadline;
use super::referee_server::RefereeServer;
use super::wire::{
    self, IncomingLinks, Instruction, NEIGHBOUR_LINK, Notify, QUEUE_FRAMES, REFEREE_LINK, Report,
};
use crate::cluster::{Config, ConnectError, Endpoint, Incoming, Link, Purpose, frame};
use crate::error::{Error, Result, refuse};
use crate::model::{Pid, System};

const RETRY_INTERVAL: Duration = Duration::from_millis(200);

/// A member that is accepting links, and has not started its node yet.
pub(crate) struct TcpMember {
    runtime: Arc<Runtime>,
    endpoint: Arc<Endpoint>,
    pub(super) port: u16,
    neighbours: IncomingLinks,
    referee_links: Option<IncomingLinks>,
    notify: Notify,
    deadline: Deadline,
}

/// Why a member has left a run, other than for an error.
pub(crate) enum Departure {
    /// The referee has ended the run, with this exit code and this note for the user.
    Dismissed(u8, String),
    /// The member's time ran out before it reached the referee. This says what stood in the way.
    Unjoined(String),
}

/// What the links report to the event loop. A frame is an `Err` when its link has ended.
enum Event {
    Instruction(io::Result<Vec<u8>>),
    Neighbour(Pid, io::Result<Vec<u8>>),
    Linked(Pid, Box<Link>),
    Failure(String),
}

impl TcpMember {
    pub(crate) fn open(
        config: Config,
        purpose: Purpose,
        deadline: Deadline,
        notify: Notify,
    ) -> Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|cause| Error::new(say!("member-cannot-start", cause)))?;
        let (size, endpoint) = (config.members.len(), Endpoint::new(config, purpose)?);
        let (mut incoming, port) = runtime.block_on(endpoint.listen())?;
        let [(to_member, neighbours), (to_referee, referee_links)] =
            [(); 2].map(|()| mpsc::channel(size));
        runtime.spawn(async move {
            let mut last_refusal = String::new();
            while let Some(arrival) = incoming.recv().await {
                match arrival {
                    Incoming::Member { number, link_kind: REFEREE_LINK, link } => {
                        drop(to_referee.try_send((number, *link)))
                    }
                    Incoming::Member { number, link, .. } => {
                        drop(to_member.try_send((number, *link)))
                    }
                    Incoming::Refused(reason) if reason != last_refusal => {
                        notify(&reason);
                        last_refusal = reason;
                    }
                    Incoming::Refused(_) => {}
                }
            }
        });
        Ok(Self {
            runtime: runtime.into(),
            endpoint,
            port,
            neighbours,
            referee_links: Some(referee_links),
            notify,
            deadline,
        })
    }

    /// Makes this member host the referee. It may be called once.
    pub(crate) fn referee_server<'a>(&mut self, system: &'a System) -> RefereeServer<'a> {
        let referee_links = self.referee_links.take().expect("there is one referee");
        RefereeServer::new(self.runtime.clone(), referee_links, system, self.deadline, self.notify)
    }

    /// Runs `node` until the `referee` ends the run. The referee is told this member's deadline,
    /// and ends the run by then.
    pub(crate) fn run(
        self,
        referee: Pid,
        system: &System,
        node: &mut dyn Node,
    ) -> Result<Departure> {
        let Self { runtime, endpoint, port, neighbours, notify, deadline, .. } = self;
        runtime.block_on(async {
            let (event_sender, events) = mpsc::channel(QUEUE_FRAMES);
            let link = match connect_to_referee(&endpoint, referee, deadline, notify).await {
                Ok(link) => link,
                Err(end) => return end,
            };
            let reports = wire::attach(link, event_sender.clone(), Event::Instruction);
            let listening = Report::Listening { port, time: deadline.allowance() };
            let _ = reports.send(frame::encode(&listening)).await;
            let neighbours = Some(neighbours);
            let (neighbour_queues, is_stopped) = Default::default();
            let mut event_loop = EventLoop {
                endpoint,
                referee,
                system,
                node,
                event_sender,
                events,
                reports,
                neighbours,
                neighbour_queues,
                is_stopped,
            };
            loop {
                if let Err(end) = event_loop.run_once().await {
                    return end;
                }
            }
        })
    }
}

/// Dials the referee again and again, until it answers or refuses, or the `deadline` comes.
async fn connect_to_referee(
    endpoint: &Endpoint,
    referee: Pid,
    deadline: Deadline,
    notify: Notify,
) -> Result<Link, End> {
    let member = endpoint.config.member(referee);
    let address = endpoint
        .config
        .listen
        .as_ref()
        .filter(|_| referee == endpoint.config.me())
        .unwrap_or(&member.address);
    let name = &member.name;
    let mut last_cause = None;
    let attempts = async {
        loop {
            match endpoint.dial(referee, address, REFEREE_LINK).await {
                Ok(link) => return Ok(link),
                Err(ConnectError::Refused(cause)) => {
                    refuse!("member-cannot-join", name, address, cause)
                }
                Err(ConnectError::Unreachable(cause)) => {
                    if last_cause.is_none() {
                        notify(&say!("member-waiting", name, address, cause));
                    }
                    last_cause = Some(cause);
                    sleep(RETRY_INTERVAL).await;
                }
            }
        }
    };
    let joined = timeout(deadline.left(), attempts).await.map_err(|_| {
        let (limit, cause) = (deadline.limit(), last_cause.unwrap_or_else(|| say!("peer-silent")));
        Ok(Departure::Unjoined(say!("member-waited-too-long", limit, name, address, cause)))
    })?;
    joined.map_err(Err)
}

/// The result of [`TcpMember::run`]. The event loop returns it as an `Err`, so that `?` stops the
/// loop.
type End = Result<Departure>;

struct EventLoop<'a> {
    endpoint: Arc<Endpoint>,
    referee: Pid,
    system: &'a System,
    node: &'a mut dyn Node,
    event_sender: mpsc::Sender<Event>,
    events: mpsc::Receiver<Event>,
    reports: mpsc::Sender<Vec<u8>>,
    /// The links that neighbours open wait here until the run begins. After that, this is `None`.
    neighbours: Option<IncomingLinks>,
    neighbour_queues: HashMap<Pid, mpsc::Sender<Vec<u8>>>,
    /// Set once a failure has been reported. The member then takes no step, and waits for the
    /// referee to end the run.
    is_stopped: bool,
}

impl EventLoop<'_> {
    /// Handles the events that are queued, and then takes one step or waits for the next event.
    async fn run_once(&mut self) -> Result<(), End> {
        for _ in 0..self.events.len() {
            let event = self.events.recv().await;
            self.handle(event)?;
        }
        let degree = self.system.network.neighbours(self.endpoint.config.me()).len();
        let is_running =
            self.neighbours.is_none() && self.neighbour_queues.len() == degree && !self.is_stopped;
        match if is_running { self.node.step() } else { Ok(None) } {
            Ok(Some(stepped)) => {
                self.send(self.reports.clone(), frame::encode(&Report::Step(stepped.record)))
                    .await?;
                for (to, message) in stepped.sent {
                    self.send(self.neighbour_queues[&to].clone(), message).await?;
                }
            }
            Ok(None) => {
                let deadline = self.node.timer_deadline().filter(|_| is_running);
                tokio::select! {
                    event = self.events.recv() => self.handle(event)?,
                    () = async { sleep_until(deadline.expect("it is set").into()).await }, if deadline.is_some() => {}
                }
            }
            Err(error) => self.fail(&error),
        }
        Ok(())
    }

    /// Queues a frame for a link. Events are still handled while the queue is full, since two
    /// members that send to each other would otherwise deadlock.
    async fn send(&mut self, queue: mpsc::Sender<Vec<u8>>, body: Vec<u8>) -> Result<(), End> {
        loop {
            tokio::select! {
                biased;
                room = queue.reserve() => {
                    // If the link has closed, its reader reports that as an event.
                    if let Ok(room) = room {
                        room.send(body);
                    }
                    return Ok(());
                }
                event = self.events.recv() => self.handle(event)?,
            }
        }
    }

    fn handle(&mut self, event: Option<Event>) -> Result<(), End> {
        match event.expect("it holds a sender itself") {
            Event::Instruction(instruction) => {
                match instruction.and_then(|body| frame::decode(&body)) {
                    Ok(Instruction::Begin(ports)) => self.connect_neighbours(ports),
                    Ok(Instruction::Permit(permit)) => self.node.permit(permit),
                    Ok(Instruction::End(code, note)) => {
                        return Err(Ok(Departure::Dismissed(code, note)));
                    }
                    Err(cause) => {
                        let (name, cause) =
                            (&self.endpoint.config.member(self.referee).name, wire::cause(&cause));
                        return Err(Err(Error::new(say!(
                            "link-to-referee-lost",
                            name,
                            ended = cause
                        ))));
                    }
                }
            }
            Event::Neighbour(..) if self.is_stopped => {}
            Event::Neighbour(from, Ok(message)) => {
                self.node.arrive(from, message).unwrap_or_else(|error| self.fail(&error))
            }
            Event::Neighbour(from, Err(cause)) => {
                let [from, me] = [from, self.endpoint.config.me()].map(|p| self.system.shown(p));
                self.report_failure(say!(
                    "link-to-neighbour-lost",
                    process = from,
                    me,
                    ended = wire::cause(&cause)
                ));
            }
            Event::Linked(other, link)
                if self.system.network.channel(self.endpoint.config.me(), other).is_some() =>
            {
                let attach = || {
                    wire::attach(*link, self.event_sender.clone(), move |read| {
                        Event::Neighbour(other, read)
                    })
                };
                self.neighbour_queues.entry(other).or_insert_with(attach);
            }
            Event::Linked(..) => {}
            Event::Failure(reason) => self.report_failure(reason),
        }
        Ok(())
    }

    /// Dials the neighbours with a lower number than this member's, and accepts links from the others.
    fn connect_neighbours(&mut self, ports: Vec<u16>) {
        let Some(mut incoming) = self.neighbours.take() else { return };
        let (endpoint, event_sender, me) =
            (self.endpoint.clone(), self.event_sender.clone(), self.endpoint.config.me());
        let below: Vec<Pid> =
            self.system.network.neighbours(me).filter(|&other| other < me).collect();
        tokio::spawn(async move {
            for other in below {
                let member = endpoint.config.member(other);
                // Port 0 means that the system chose the port, which the referee has passed on.
                let chosen = member.address.strip_suffix(":0").zip(ports.get(other.index()));
                let address =
                    chosen.map_or(member.address.clone(), |(host, port)| format!("{host}:{port}"));
                let event = match endpoint.dial(other, &address, NEIGHBOUR_LINK).await {
                    Ok(link) => Event::Linked(other, link.into()),
                    Err(ConnectError::Refused(cause) | ConnectError::Unreachable(cause)) => {
                        Event::Failure(say!(
                            "link-unreachable",
                            process = member.name,
                            me = endpoint.config.name,
                            address,
                            cause
                        ))
                    }
                };
                event_sender.send(event).await.ok()?;
            }
            Some(())
        });
        // Links are accepted during the dialling, since a link left waiting would carry no heartbeat.
        let event_sender = self.event_sender.clone();
        tokio::spawn(async move {
            while let Some((other, link)) = incoming.recv().await {
                event_sender.send(Event::Linked(other, link.into())).await.ok()?;
            }
            Some(())
        });
    }

    fn fail(&mut self, error: &Error) {
        self.report_failure(say!(
            "node-failed",
            process = self.system.shown(self.endpoint.config.me()),
            did = error
        ));
    }

    fn report_failure(&mut self, reason: String) {
        if !std::mem::replace(&mut self.is_stopped, true) {
            let reports = self.reports.clone();
            tokio::spawn(
                async move { reports.send(frame::encode(&Report::Failure(reason))).await },
            );
        }
    }
}
