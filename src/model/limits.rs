//! Limits on a run, and the watch that enforces them.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::failure::Overrun;
use crate::error::Error;
use crate::host::{self, Host};

const DEFAULT_TIME: Duration = Duration::from_secs(600);
const DEFAULT_MEMORY_BYTES: u64 = 4 << 30;
/// Asking the system about memory takes some 100 µs, so it is not done more often than this.
const PERIOD: Duration = Duration::from_millis(25);

/// A callback that is told, several times a second, how many steps, states or runs are done.
pub(crate) type Progress = Arc<dyn Fn(u64) + Send + Sync>;

/// Adds up the progress of every job that shares it, so that the count only rises.
#[derive(Clone)]
pub(crate) struct Tally {
    total: Arc<Mutex<u64>>,
    progress: Progress,
}

impl Tally {
    pub(crate) fn new(progress: Progress) -> Self {
        Self { total: Arc::default(), progress }
    }

    fn add(&self, more: u64) {
        // The lock is held while reporting, so that the totals of several threads arrive in order.
        let mut total = self.total.lock().unwrap_or_else(PoisonError::into_inner);
        *total += more;
        (self.progress)(*total);
    }
}

/// The limits that the user has set. `None` stands for the default.
#[derive(Clone)]
pub(crate) struct Limits {
    /// Tells the time and the memory in use, and lends threads.
    pub(crate) host: &'static dyn Host,
    pub(crate) steps: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<u64>,
    /// The work of a check, in units of about a nanosecond that are counted, never measured.
    pub(crate) work: Option<u64>,
    pub(crate) progress: Option<Tally>,
    /// Set from outside, to stop and report what is known.
    pub(crate) interrupted: Option<Arc<AtomicBool>>,
}

impl Limits {
    pub(crate) fn on(host: &'static dyn Host) -> Self {
        Self {
            host,
            steps: None,
            time: None,
            memory_bytes: None,
            work: None,
            progress: None,
            interrupted: None,
        }
    }

    pub(crate) fn max_time(&self) -> Duration {
        self.time.unwrap_or(DEFAULT_TIME)
    }

    /// Only the limits on time and memory, for a further job such as writing a trace.
    pub(crate) fn afresh(&self) -> Self {
        Self { time: self.time, memory_bytes: self.memory_bytes, ..self.lifted() }
    }

    /// No limit at all, for repeating work that has already fitted within these limits.
    pub(crate) fn lifted(&self) -> Self {
        let (time, memory_bytes) = (Some(Duration::MAX), Some(u64::MAX));
        Self { steps: Some(u64::MAX), time, memory_bytes, ..Self::on(self.host) }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::on(host::DEFAULT)
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Limits")
            .field(&self.steps)
            .field(&self.time)
            .field(&self.memory_bytes)
            .finish()
    }
}

/// A limit that was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Steps(u64),
    Time(Duration),
    Memory {
        bytes: u64,
    },
    States(u64),
    /// All the random runs that were asked for have been taken.
    Runs(u64),
    /// The messages waiting for one process, in a check.
    Inbox(usize),
    /// The ways in which one step can choose, in a check.
    Choices(usize),
    /// The work that the ladder allows one case.
    Work,
    Overrun(Overrun),
    /// The widest gap between stamps that a check keeps exact.
    Gap(i64),
    Interrupted,
}

impl Limit {
    /// Whether a single local state exceeds this limit, whatever the rest of the search has done.
    pub(crate) fn is_local(self) -> bool {
        matches!(self, Self::Choices(_) | Self::Inbox(_))
    }
    /// The command-line option that raises this limit, if there is one.
    pub(crate) fn flag(self) -> Option<String> {
        match self {
            Self::Runs(_) => Some("--random".to_owned()),
            Self::Inbox(_)
            | Self::Choices(_)
            | Self::Work
            | Self::Overrun(_)
            | Self::Gap(_)
            | Self::Interrupted => None,
            _ => Some(format!("--max-{}", self.name())),
        }
    }

    /// The error of a job that has no result unless it is finished, such as a drawing.
    pub(crate) fn error(self, message: String) -> Error {
        let error = Error::new(message);
        match self.flag() {
            Some(flag) => error.with_help(say!("flag-raises-limit", flag)),
            None => error,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Steps(_) => "steps",
            Self::Time(_) => "time",
            Self::Memory { .. } => "memory",
            Self::States(_) => "states",
            Self::Runs(_) => "runs",
            Self::Inbox(_) => "inbox",
            Self::Choices(_) => "choices",
            Self::Work => "work",
            Self::Overrun(_) => "overrun",
            Self::Gap(_) => "stamps",
            Self::Interrupted => "interrupted",
        }
    }
}

/// A noun phrase for a person. A program reads [`Limit::name`].
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            Self::Steps(n) => say!("limit-steps", n),
            Self::States(n) => say!("limit-states", n),
            Self::Runs(n) => say!("limit-runs", n),
            Self::Inbox(n) => say!("limit-inbox", n),
            Self::Choices(n) => say!("limit-choices", n),
            Self::Work => say!("limit-work"),
            Self::Overrun(Overrun::Step) => say!("limit-one-step"),
            Self::Overrun(Overrun::Case) => say!("limit-one-case"),
            Self::Gap(gap) => say!("limit-gap", gap),
            Self::Interrupted => say!("limit-interruption"),
            Self::Time(time) => say!("limit-time", time = format!("{time:?}")),
            Self::Memory { bytes } => say!("limit-memory", megabytes = bytes / 1_000_000),
        })
    }
}

/// Enforces the limits, by checking the clock and the memory now and then.
pub(crate) struct Watch {
    limits: Limits,
    /// The count that was last passed to [`Watch::look`].
    done: u64,
    /// The progress that the tally has yet to be given.
    unreported: u64,
    /// What has been [charged](Watch::charge).
    pub(crate) work: u64,
    /// This field and the next are times on the host's clock.
    started: Duration,
    last_look: Duration,
    /// The time that the job had already spent when this watch started.
    spent_before: Duration,
}

impl Watch {
    pub(crate) fn start(limits: &Limits) -> Self {
        let now = limits.host.now();
        Self {
            limits: limits.clone(),
            done: 0,
            unreported: 0,
            work: 0,
            started: now,
            last_look: now,
            spent_before: Duration::ZERO,
        }
    }

    pub(crate) fn backdated(mut self, spent_before: Duration) -> Self {
        self.spent_before = spent_before;
        self
    }

    /// A watch with the same limits for another thread, whose work is counted apart.
    pub(crate) fn fork(&self) -> Self {
        Self::start(&self.limits).backdated(self.elapsed())
    }

    pub(crate) fn limits_work(&self) -> bool {
        self.limits.work.is_some()
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.limits.host.now() - self.started + self.spent_before
    }

    /// Counts work, and fails once it is past its limit.
    pub(crate) fn charge(&mut self, work: u64) -> Result<(), Limit> {
        self.work = self.work.saturating_add(work);
        if self.limits.work.is_some_and(|most| self.work > most) {
            Err(Limit::Work)
        } else {
            Ok(())
        }
    }

    /// Notes that a job has done `done` steps or runs in all, and fails if time or memory has run out.
    pub(crate) fn look(&mut self, done: u64) -> Result<(), Limit> {
        let more = done.saturating_sub(std::mem::replace(&mut self.done, done));
        self.visit(more)
    }

    /// Counts visits to `states` as progress, and checks the limits like [`Watch::look`]. Progress
    /// counts visits rather than stored states, since a search may start again or revisit its graph.
    pub(crate) fn visit(&mut self, states: u64) -> Result<(), Limit> {
        self.unreported += states;
        self.look_again()
    }

    /// Checks the limits like [`Watch::look`], without counting any progress.
    pub(crate) fn look_again(&mut self) -> Result<(), Limit> {
        if self.limits.interrupted.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Limit::Interrupted);
        }
        let now = self.limits.host.now();
        let time = self.limits.max_time();
        if now - self.started + self.spent_before > time {
            return Err(Limit::Time(time));
        }
        if now - self.last_look < PERIOD {
            return Ok(());
        }
        self.last_look = now;
        self.report();
        self.has_room_for(0)
    }

    fn report(&mut self) {
        if let Some(tally) = self.limits.progress.as_ref().filter(|_| self.unreported > 0) {
            tally.add(std::mem::take(&mut self.unreported));
        }
    }

    /// Fails unless the whole program's memory can grow by `more_bytes`.
    pub(crate) fn has_room_for(&mut self, more_bytes: u64) -> Result<(), Limit> {
        let host = self.limits.host;
        let Some(used) = host.used_bytes() else { return Ok(()) };
        let bytes = *self.limits.memory_bytes.get_or_insert_with(|| {
            DEFAULT_MEMORY_BYTES.min(host.installed_bytes().map_or(u64::MAX, |bytes| bytes / 2))
        });
        if used + more_bytes > bytes { Err(Limit::Memory { bytes }) } else { Ok(()) }
    }
}

/// Reports any remaining progress: a check may be thousands of jobs that each end before a report is due.
impl Drop for Watch {
    fn drop(&mut self) {
        self.report();
    }
}
