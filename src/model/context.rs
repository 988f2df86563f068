//! What a handler can do, and the record of what it did.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;

use super::choice::{self, Chooser};
use super::failure::Failure;
use super::stamps::Sum;
use super::term::Term;
use super::timer::{Timer, TimerId};
use super::value::Value;
use super::{Announcement, Pid, Site, System};

/// A handler's only way to act. It also has the methods of [`Site`].
pub struct Context<'a, M> {
    site: Site<'a>,
    effects: &'a mut Effects<M>,
    chooser: &'a mut dyn Chooser,
}

/// All that a step did, beyond changing its own variables.
#[derive(Clone, Debug)]
pub(crate) struct Effects<M> {
    pub(crate) sent: Vec<Sent<M>>,
    pub(crate) announced: Vec<Announcement>,
    /// The statements about shared ghosts that the step has met. No process has those, so they run later.
    pub(crate) ghost_updates: Vec<Term>,
    /// The step's last change to each timer that it touched, sorted by timer.
    pub(crate) timers: Vec<(TimerId, Timer)>,
    pub(crate) failure: Option<Failure>,
    /// Only a listing records which of its lines ran, and only when asked to.
    pub(crate) coverage: Coverage,
    /// The interpreter's units of work, which bound the time and the memory that the step took.
    pub(crate) work: u64,
    /// If this is set, a listing appends every addition that it makes, step after step.
    pub(crate) sums: Option<Vec<Sum>>,
}

/// Which parts of a listing a step ran.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    /// Whether anyone will read the coverage. If not, the other fields stay empty.
    pub(crate) is_wanted: bool,
    /// The line of the step's handler, and of each `await` or `after` that it resumed.
    pub(crate) lines: Vec<u32>,
    /// The first line of each branch that it took.
    pub(crate) branches: Vec<u32>,
    /// The line of each `await` or `after` at which it left a handler waiting, and of the calls that led there.
    pub(crate) waiting: Vec<u32>,
    /// The first line of each statement that it ran, once each, in the order in which they first ran.
    pub(crate) ran: Vec<u32>,
    /// Whether the message was kept aside by `after`, so that its handler has yet to run.
    pub(crate) is_postponed: bool,
    /// The messages kept by `after` that it resumed, each with its sender if the handler names one.
    pub(crate) resumed: Vec<(Value, Option<Pid>)>,
    /// The positions of the tosses among its choices.
    pub(crate) tossed: Vec<usize>,
}

impl Coverage {
    /// What became of the messages that `after` keeps aside, in words.
    pub(crate) fn remarks(&self, system: &System, shown: impl Fn(&Value) -> String) -> Vec<String> {
        let resumed = self.resumed.iter().map(|(message, from)| match from {
            Some(from) => {
                say!("remark-resumes-from", message = shown(message), from = system.shown(*from))
            }
            None => say!("remark-resumes", message = shown(message)),
        });
        self.is_postponed.then(|| say!("remark-keeps-aside")).into_iter().chain(resumed).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sent<M> {
    pub(crate) to: Pid,
    /// The channel's number in the network, or `None` for a message to oneself.
    pub(crate) channel: Option<u32>,
    pub(crate) message: M,
}

impl<M> Default for Effects<M> {
    fn default() -> Self {
        Self {
            sent: Vec::new(),
            announced: Vec::new(),
            ghost_updates: Vec::new(),
            timers: Vec::new(),
            failure: None,
            coverage: Coverage::default(),
            work: 0,
            sums: None,
        }
    }
}

impl<M> Effects<M> {
    pub(crate) fn does_the_same_as(&self, other: &Self) -> bool
    where
        M: PartialEq,
    {
        (&self.sent, &self.announced, &self.timers)
            == (&other.sent, &other.announced, &other.timers)
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.sent.clear();
        self.announced.clear();
        self.ghost_updates.clear();
        self.timers.clear();
        self.failure = None;
    }
}

impl<'a, M> Context<'a, M> {
    #[inline]
    pub(crate) fn new(
        site: Site<'a>,
        effects: &'a mut Effects<M>,
        chooser: &'a mut dyn Chooser,
    ) -> Self {
        Self { site, effects, chooser }
    }

    pub(crate) fn update_ghosts(&mut self, update: Term) {
        self.effects.ghost_updates.push(update);
    }

    pub(crate) fn chooser(&mut self) -> &mut dyn Chooser {
        self.chooser
    }

    /// Sends `message` to a neighbour or, at no cost, to this process itself.
    /// Any other receiver is a violation.
    #[inline(always)]
    pub fn send(&mut self, to: Pid, message: M) {
        if !self.try_send(to, message) {
            self.misaddressed(to);
        }
    }

    /// Sends `message`, or returns false if `to` is neither a neighbour nor the process itself.
    #[inline(always)]
    pub(crate) fn try_send(&mut self, to: Pid, message: M) -> bool {
        let channel = self.site.system.network.channel(self.me(), to);
        if channel.is_none() && to != self.me() {
            return false;
        }
        self.effects.sent.push(Sent { to, channel: channel.map(|c| c as u32), message });
        true
    }

    #[cold]
    fn misaddressed(&mut self, to: Pid) {
        let to = self.site.system.shown(to);
        let failure = say!("sent-to-no-neighbour", to);
        self.effects.failure.get_or_insert(failure.into());
    }

    /// Sends a copy of `message` to each of `receivers`, in their order.
    #[inline]
    pub fn send_all(&mut self, receivers: impl IntoIterator<Item = Pid>, message: M)
    where
        M: Clone,
    {
        receivers.into_iter().for_each(|to| self.send(to, message.clone()));
    }

    /// Tells the application, and so the problem that judges the run.
    #[inline]
    pub fn announce(&mut self, announcement: Announcement) {
        self.effects.announced.push(announcement);
    }

    /// Any one of `options`: a run draws it, and a schedule records it. Choosing from
    /// nothing is a violation.
    pub fn choose<I>(&mut self, options: I) -> I::Item
    where
        I: IntoIterator<Item: Serialize, IntoIter: Clone>,
    {
        choice::choose(self.chooser, options.into_iter())
    }

    /// Has [`on_timer`](super::Process::on_timer) run once, `delay_ticks` from now.
    /// Setting it again replaces it.
    pub fn set_timer(&mut self, delay_ticks: u64) {
        self.change_timer(0, Timer::Set { delay_ticks });
    }

    /// The same for a timer that the algorithm has [declared](crate::Spec::timer), and
    /// [`on_named_timer`](super::Process::on_named_timer).
    pub fn set_named_timer(&mut self, name: &str, delay_ticks: u64) {
        self.change_timer(self.site.timer(name), Timer::Set { delay_ticks });
    }

    /// Stops that timer, if it is set.
    pub fn cancel_named_timer(&mut self, name: &str) {
        self.change_timer(self.site.timer(name), Timer::Cancelled);
    }

    pub(crate) fn change_timer(&mut self, timer: TimerId, change: Timer) {
        let timers = &mut self.effects.timers;
        match timers.binary_search_by_key(&timer, |known| known.0) {
            Ok(position) => timers[position].1 = change,
            Err(position) => timers.insert(position, (timer, change)),
        }
    }

    pub(crate) fn coverage(&mut self) -> &mut Coverage {
        &mut self.effects.coverage
    }

    /// Stops the timer, if it is set.
    pub fn cancel_timer(&mut self) {
        self.change_timer(0, Timer::Cancelled);
    }
}

impl<'a, M> Deref for Context<'a, M> {
    type Target = Site<'a>;

    #[inline]
    fn deref(&self) -> &Site<'a> {
        &self.site
    }
}

impl<M> fmt::Debug for Context<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("me", &self.me()).finish_non_exhaustive()
    }
}

/// What a factory may use to make a process: the methods of [`Site`], and free choices.
pub struct Init<'a> {
    site: Site<'a>,
    chooser: &'a mut dyn Chooser,
}

impl<'a> Init<'a> {
    pub(crate) fn new(site: Site<'a>, chooser: &'a mut dyn Chooser) -> Self {
        Self { site, chooser }
    }

    /// Any one of `options`, for a variable that may start at any of them.
    pub fn choose<I>(&mut self, options: I) -> I::Item
    where
        I: IntoIterator<Item: Serialize, IntoIter: Clone>,
    {
        choice::choose(self.chooser, options.into_iter())
    }
}

impl<'a> Deref for Init<'a> {
    type Target = Site<'a>;

    fn deref(&self) -> &Site<'a> {
        &self.site
    }
}

impl fmt::Debug for Init<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Init").field("me", &self.me()).finish_non_exhaustive()
    }
}
