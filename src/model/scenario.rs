//! The conditions under which an algorithm is run.

use std::sync::Arc;
use std::time::Duration;

use super::faults::{CrashLoses, Fault, Faults, Outage, Unlimited};
use super::limits::Limits;
use super::options::{unknown, whole};
use super::timing::Daemon;
use super::workload::{self, Proposals, WorkloadOptions};
use super::{Channels, Delay, Ids, Load, Network, Pid, PidSet, Timers};
use crate::error::{Result, refuse};

/// A network, and the options under which to run an algorithm on it.
///
/// Each method stands for the command-line option of the same name.
///
/// ```
/// use jeton::{Channels, Scenario};
/// let scenario = Scenario::new("complete:3".parse()?).channels(Channels::Unordered).requests(2);
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Scenario {
    pub(crate) network: Arc<Network>,
    /// `None` stands for the algorithm's default.
    pub(crate) channels: Option<Channels>,
    /// `None` stands for the problem's default.
    pub(crate) initiators: Option<PidSet>,
    pub(crate) ids: Ids,
    /// Per requester; `None` is unbounded.
    pub(crate) requests: Option<u32>,
    /// `None` is everyone.
    pub(crate) requesters: Option<PidSet>,
    pub(crate) load: Load,
    /// The most transfers per process. `None` stands for the problem's default.
    pub(crate) transfers: Option<u32>,
    pub(crate) workload: WorkloadOptions,
    pub(crate) faults: Faults,
    /// `None` stands for the algorithm's default.
    pub(crate) timers: Option<Timers>,
    /// `None` stands for the algorithm's default.
    pub(crate) daemon: Option<Daemon>,
    pub(crate) seed: u64,
    pub(crate) delay: Delay,
    pub(crate) limits: Limits,
}

impl Scenario {
    /// The options that [`Scenario::set`] knows.
    #[rustfmt::skip]
    pub(crate) const OPTIONS: [&str; 31] = [
        "channels", "initiators", "ids", "requests", "requesters", "load", "transfers", "seed",
        "delay", "lose", "duplicate", "crash", "losses", "duplicates", "crashes", "restarts",
        "down", "faults", "crash-loses", "suspicions", "timers", "proposals", "votes", "broadcasts",
        "senders", "operations", "writers", "inputs", "daemon", "liars", "lying",
    ];

    /// This network, with every option at its default.
    pub fn new(network: Network) -> Self {
        Self {
            network: Arc::new(network),
            channels: None,
            initiators: None,
            ids: Ids::default(),
            requests: Some(1),
            requesters: None,
            load: Load::default(),
            transfers: None,
            workload: WorkloadOptions::default(),
            faults: Faults::default(),
            timers: None,
            daemon: None,
            seed: 0,
            delay: Delay::default(),
            limits: Limits::default(),
        }
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The kind of channel; FIFO by default, or registers for an algorithm that assumes them.
    pub fn channels(self, channels: Channels) -> Self {
        Self { channels: Some(channels), ..self }
    }

    /// Who starts; by default process 1 or everyone, as the problem has it.
    pub fn initiators(self, initiators: impl IntoIterator<Item = Pid>) -> Self {
        Self { initiators: Some(initiators.into_iter().collect()), ..self }
    }

    /// The identifiers for elections; ascending by default.
    pub fn ids(self, ids: Ids) -> Self {
        Self { ids, ..self }
    }

    /// How often each requester asks for the critical section; once by default.
    pub fn requests(self, requests: u32) -> Self {
        Self { requests: Some(requests), ..self }
    }

    /// Lets each requester ask again and again, so that a check can find starvation.
    pub fn unbounded_requests(self) -> Self {
        Self { requests: None, ..self }
    }

    /// Who asks for the critical section, or makes operations on a register; everyone by default.
    pub fn requesters(self, requesters: impl IntoIterator<Item = Pid>) -> Self {
        Self { requesters: Some(requesters.into_iter().collect()), ..self }
    }

    /// Whether the requesters compete, as by default, or take turns.
    pub fn load(self, load: Load) -> Self {
        Self { load, ..self }
    }

    /// The most transfers that each process of an underlying computation makes; by default 1
    /// for a snapshot, and 2 for termination detection.
    pub fn transfers(self, transfers: u32) -> Self {
        Self { transfers: Some(transfers), ..self }
    }

    /// What the processes propose in a consensus; their ids by default.
    pub fn proposals(mut self, proposals: Proposals) -> Self {
        self.workload.proposals = Some(proposals);
        self
    }

    /// Each process's vote in an atomic commit. By default a check tries every mix, and in a run all vote yes.
    pub fn votes(mut self, votes: impl IntoIterator<Item = bool>) -> Self {
        self.workload.votes = Some(votes.into_iter().collect());
        self
    }

    /// The most broadcasts that each sender makes; 1 by default.
    pub fn broadcasts(mut self, broadcasts: u32) -> Self {
        self.workload.broadcasts = Some(broadcasts);
        self
    }

    /// Who broadcasts; everyone by default.
    pub fn senders(mut self, senders: impl IntoIterator<Item = Pid>) -> Self {
        self.workload.senders = Some(senders.into_iter().collect());
        self
    }

    /// The most reads and writes of a register that each process makes; 1 by default.
    pub fn operations(mut self, operations: u32) -> Self {
        self.workload.operations = Some(operations);
        self
    }

    /// Who may write the register; everyone by default.
    pub fn writers(mut self, writers: impl IntoIterator<Item = Pid>) -> Self {
        self.workload.writers = Some(writers.into_iter().collect());
        self
    }

    /// For a problem written in the listing language, the most inputs that each process gets, apart
    /// from those that are owed; 1 by default.
    pub fn inputs(mut self, inputs: u32) -> Self {
        self.workload.inputs = Some(inputs);
        self
    }

    /// When timers may expire; by default as the algorithm assumes.
    pub fn timers(self, timers: Timers) -> Self {
        Self { timers: Some(timers), ..self }
    }

    /// For an algorithm with shared state, which processes move together; by default as the algorithm assumes.
    pub fn daemon(self, daemon: Daemon) -> Self {
        Self { daemon: Some(daemon), ..self }
    }

    /// In a check, makes any set of up to this many processes Byzantine. A run draws this many.
    pub fn liars(self, most: u8) -> Self {
        self.allow(Fault::Liar, most)
    }

    /// Makes just these processes Byzantine.
    pub fn lying(mut self, liars: impl IntoIterator<Item = Pid>) -> Self {
        self.faults.lying = Some(liars.into_iter().collect());
        self
    }

    /// What a crash does to the messages that its process has sent. By default they may be lost.
    pub fn crash_loses(mut self, loses: CrashLoses) -> Self {
        self.faults.crash_loses = loses;
        self
    }

    /// In a check, lets an eventual detector suspect a live process up to this many times; once by default.
    pub fn suspicions(mut self, most: u8) -> Self {
        self.faults.suspicions = Some(most);
        self
    }

    /// `--faults any`: a check judges safety alone, under any number of losses, duplicates,
    /// reorderings, crashes and restarts.
    pub fn any_faults(mut self) -> Self {
        self.faults.unlimited = Some(Unlimited::All);
        self
    }

    /// `--faults channels`: the same, with no crashes.
    pub fn any_channel_faults(mut self) -> Self {
        self.faults.unlimited = Some(Unlimited::Channels);
        self
    }

    /// In a simulated run, loses each message with this chance.
    pub fn lose(mut self, chance: f64) -> Self {
        self.faults.lose = chance;
        self
    }

    /// In a simulated run, doubles each message that is not lost with this chance.
    pub fn duplicate(mut self, chance: f64) -> Self {
        self.faults.duplicate = chance;
        self
    }

    /// In a simulated run, adds a crash of `process` at `time`, and perhaps its restart.
    pub fn crash(mut self, process: Pid, time: u64, restart: Option<u64>) -> Self {
        self.faults.outages.push(Outage { process, crash: time, restart });
        self
    }

    /// In a check, loses up to this many messages, at every possible point.
    pub fn losses(self, most: u8) -> Self {
        self.allow(Fault::Lose, most)
    }

    /// In a check, doubles up to this many messages, at every possible point.
    pub fn duplicates(self, most: u8) -> Self {
        self.allow(Fault::Duplicate, most)
    }

    /// In a check, has up to this many crashes, at every possible point.
    pub fn crashes(self, most: u8) -> Self {
        self.allow(Fault::Crash, most)
    }

    /// In a check, lets up to this many of the crashes be followed by a restart.
    pub fn restarts(self, most: u8) -> Self {
        self.allow(Fault::Restart, most)
    }

    /// In a check, has at most this many processes down at once.
    pub fn down(mut self, most: u8) -> Self {
        self.faults.most_down = Some(most);
        self
    }

    fn allow(mut self, fault: Fault, most: u8) -> Self {
        self.faults.budget[fault] = most;
        self
    }

    /// The seed of random ids, delays, choices and faults; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How long simulated messages take.
    pub fn delay(self, delay: Delay) -> Self {
        Self { delay, ..self }
    }

    /// Ends a run as incomplete rather than take more steps than this.
    pub fn max_steps(mut self, steps: u64) -> Self {
        self.limits.steps = Some(steps);
        self
    }

    /// Gives up as incomplete after this much real time; 10 minutes by default.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Gives up as incomplete once the whole program holds this much memory; by default
    /// half of the machine's, and at most 4 GiB.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.limits.memory_bytes = Some(bytes);
        self
    }

    /// Sets one of the [`Scenario::OPTIONS`] from its written form.
    pub(crate) fn set(&mut self, option: &str, value: &str) -> Result<()> {
        match option {
            "channels" => self.channels = Some(value.parse()?),
            "initiators" => self.initiators = Some(self.processes(value)?),
            "ids" => self.ids = value.parse()?,
            "requests" if value.trim().eq_ignore_ascii_case("unbounded") => self.requests = None,
            "requests" => self.requests = Some(whole(value, u32::MAX.into())? as u32),
            "requesters" => self.requesters = Some(self.processes(value)?),
            "load" => self.load = value.parse()?,
            "transfers" => self.transfers = Some(whole(value, u32::MAX.into())? as u32),
            "proposals" => self.workload.proposals = Some(value.parse()?),
            "votes" => self.workload.votes = Some(workload::votes(value)?),
            "broadcasts" => self.workload.broadcasts = Some(whole(value, u32::MAX.into())? as u32),
            "senders" => self.workload.senders = Some(self.processes(value)?),
            "operations" => self.workload.operations = Some(whole(value, u32::MAX.into())? as u32),
            "writers" => self.workload.writers = Some(self.processes(value)?),
            "inputs" => self.workload.inputs = Some(whole(value, u32::MAX.into())? as u32),
            "timers" => self.timers = Some(value.parse()?),
            "daemon" => self.daemon = Some(value.parse()?),
            "lying"
                if value.trim().eq_ignore_ascii_case("none")
                    && self.network.process(value.trim()).is_err() =>
            {
                self.faults.lying = Some(PidSet::new())
            }
            "lying" => self.faults.lying = Some(self.processes(value)?),
            "seed" => self.seed = whole(value, u64::MAX)?,
            "delay" => self.delay = value.parse()?,
            _ if self.faults.set(option, value, &self.network)? => {}
            _ => {
                return Err(unknown(
                    |name| say!("no-such-scenario-option", name),
                    option,
                    Self::OPTIONS,
                ));
            }
        }
        Ok(())
    }

    /// `all`, one name, or names between commas, in double quotes where they need them.
    fn processes(&self, list: &str) -> Result<PidSet> {
        let list = list.trim();
        if list.eq_ignore_ascii_case("all") {
            return Ok(self.network.processes().collect());
        }
        if let Ok(only) = self.network.process(list) {
            return Ok([only].into_iter().collect());
        }
        let names = super::name::split(list, |c| c == ',')?;
        if names.is_empty() {
            refuse!("no-process-named");
        }
        names.iter().map(|name| self.network.process(&super::name::unquoted(name)?)).collect()
    }
}
