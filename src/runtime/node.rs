//! One process of a real run, independent of the transport. It keeps its own inbox and timer,
//! generates its own inputs, and picks its next step.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rand::RngExt;

use super::record::{self, Decode, Permit, Record, StepKind};
use crate::error::{Error, Result, refuse};
use crate::model::automaton::{Automaton, Factory};
use crate::model::choice::Counting;
use crate::model::context::Effects;
use crate::model::inbox::Inbox;
use crate::model::lifecycle::Lifecycle;
use crate::model::random::{Random, Stream};
use crate::model::step::Step;
use crate::model::timer::{Timer, TimerId};
use crate::model::timing::Timing;
use crate::model::{Announcement, Channels, Input, Load, Pid, Site, System};
use crate::problem::{Judge, Observed};
use crate::simulate::Job;

pub(super) const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The limit on the total size of the messages that wait at one process.
const MAX_WAITING_BYTES: usize = 256 << 20;
const TICK: Duration = Duration::from_millis(1);

/// The result of a step: its record for the referee, and its encoded messages to other processes.
pub(crate) struct Stepped {
    pub(super) record: Record,
    pub(super) sent: Vec<(Pid, Vec<u8>)>,
}

/// A process with its type erased. Errors are worded to follow the process's name, as in "process 3
/// sent a message of…".
pub(crate) trait Node {
    fn arrive(&mut self, from: Pid, message: Vec<u8>) -> Result<()>;
    fn permit(&mut self, permit: Permit);
    fn step(&mut self) -> Result<Option<Stepped>>;
    /// When its next timer expires, or `None` if no timer is set or the process may not take a step.
    fn timer_deadline(&self) -> Option<Instant>;
}

pub(crate) struct LocalNode<'a, P: Automaton> {
    job: &'a Job,
    factory: &'a Factory<P>,
    decode: Decode<P>,
    me: Pid,
    is_created: bool,
    /// `None` until it is created, and again once a handler has failed. The referee meets the same
    /// failure in the simulator, and reports it.
    process: Option<P>,
    lifecycle: Lifecycle,
    /// The problem's judge and this process's status, which together say what inputs are possible.
    /// `None` if the problem gives this process no inputs.
    judge: Option<(Box<dyn Judge>, u32)>,
    /// Each message is kept both decoded and encoded.
    inbox: Inbox<(P::Message, Vec<u8>)>,
    waiting_bytes: usize,
    arrivals: u64,
    permit: Option<Permit>,
    /// When each timer expires, if the lifecycle says that it is set.
    expiries: BTreeMap<TimerId, Instant>,
    random: Random,
}

/// What a waiting message counts against the limit. Even an empty one takes some memory.
fn accounted_bytes(message: &[u8]) -> usize {
    message.len().max(64)
}

impl<'a, P: Automaton> LocalNode<'a, P> {
    pub(crate) fn new(job: &'a Job, factory: &'a Factory<P>, decode: Decode<P>, me: Pid) -> Self {
        let system = &job.task.system;
        let has_inputs = system.is_requester(me) || system.has_other_inputs();
        Self {
            job,
            factory,
            decode,
            me,
            is_created: false,
            process: None,
            lifecycle: Lifecycle::new(system, me),
            judge: has_inputs.then(|| (job.task.judge(), 0)),
            inbox: Inbox::default(),
            waiting_bytes: 0,
            arrivals: 0,
            permit: None,
            expiries: BTreeMap::new(),
            random: Stream::Choices.nth(job.scenario.seed, me.number().into()),
        }
    }

    fn system(&self) -> &'a System {
        &self.job.task.system
    }

    fn lacks_permit(&self) -> bool {
        let system = self.system();
        (system.channels == Channels::Registers || system.timing == Timing::Rounds)
            && self.permit.as_ref().is_none_or(|permit| permit.arrivals > self.arrivals)
    }

    /// Picks one of the possible steps at random, so that none is put off for ever.
    fn pick(&mut self) -> Option<(StepKind, Step<P::Message>)> {
        let process = self.process.as_ref()?;
        let begins_round = self.permit.take_if(|permit| permit.begins_round).is_some();
        if self.lifecycle.is_unstarted() {
            return Some((StepKind::Start, Step::Start));
        }
        if begins_round {
            return Some((StepKind::Round, Step::Round));
        }
        let (system, site) = (self.system(), Site::new(self.system(), self.me));
        let inputs = self.judge.as_ref().map(|(judge, status)| judge.inputs(self.me, *status));
        let inputs = inputs.unwrap_or_default();
        let may_request =
            system.load != Load::Sequential || self.permit.as_ref().is_some_and(|p| p.may_request);
        // As in a simulation, a process makes all its transfers before it goes idle.
        let is_due = |&position: &usize| match inputs[position] {
            Input::Request => may_request,
            Input::Idle => inputs.len() == 1,
            _ => true,
        };
        let due: Vec<usize> = (0..inputs.len()).filter(is_due).collect();
        let actions = process.enabled_actions(site).ok()?;
        let accepted: Vec<(Pid, usize)> = (self.inbox.deliverable(system, self.me))
            .filter(|&(from, _, (message, _))| process.can_receive(site, from, message))
            // A link keeps its order, so the messages of this round come before those of the next.
            .filter(|(from, ..)| {
                system.timing != Timing::Rounds
                    || self.permit.iter().any(|permit| permit.due.contains(from))
            })
            .map(|(from, position, _)| (from, position))
            .dedup_by(|older, newer| older.0 == newer.0)
            .collect();
        // On registers a timer expires at once, because all other processes wait for this step.
        let ignores_delays = system.channels == Channels::Registers;
        let has_expired =
            |timer: &TimerId| ignores_delays || self.expiries[timer] <= Instant::now();
        let expired: Vec<TimerId> = self.lifecycle.timers().filter(has_expired).collect();

        let kinds = [due.len(), actions.len(), accepted.len(), expired.len()];
        let open: Vec<usize> = (0..kinds.len()).filter(|&kind| kinds[kind] > 0).collect();
        let kind = *open.get(self.random.random_range(0..open.len().max(1)))?;
        let which = self.random.random_range(0..kinds[kind]);
        Some(match kind {
            0 => (StepKind::Input(due[which]), Step::Input(inputs[due[which]])),
            1 => (StepKind::Action(actions[which]), system.action(actions[which])),
            2 => self.take_out(accepted[which]),
            _ if expired[which] == 0 => (StepKind::Timer, Step::Timer(0)),
            _ => (StepKind::NamedTimer(expired[which]), Step::Timer(expired[which])),
        })
    }

    fn take_out(&mut self, (from, position): (Pid, usize)) -> (StepKind, Step<P::Message>) {
        let (channel, step) =
            (self.system().channel(from, self.me), Step::Receive { from, message: () });
        if let Some(Permit { due, .. }) = &mut self.permit
            && let Some(at) = due.iter().position(|&sender| sender == from)
        {
            due.swap_remove(at);
        }
        let removed = self.inbox.handle((channel, position), &step, Clone::clone);
        self.waiting_bytes -= removed.as_ref().map_or(0, |(_, bytes)| accounted_bytes(bytes));
        let kept = || self.inbox.sent_by(from).nth(position).cloned();
        let (message, bytes) = removed.or_else(kept).expect("the message is there");
        (StepKind::Receive { from, message: bytes }, Step::Receive { from, message })
    }

    fn create(&mut self) -> Stepped {
        let (system, mut choices) = (self.system(), Vec::new());
        let chooser = &mut Counting(&mut self.random, &mut choices);
        self.process = (self.factory)(Site::new(system, self.me), chooser).ok();
        self.is_created = true;
        Stepped {
            record: Record { step_kind: StepKind::Create, choices, digest: 0 },
            sent: Vec::new(),
        }
    }

    fn take(&mut self, step_kind: StepKind, step: Step<P::Message>) -> Result<Stepped> {
        let mut process = self.process.take().expect("only a process that is alive has steps");
        let input = if let Step::Input(input) = step { Some(input) } else { None };
        if input.is_some_and(Input::begins_request) || self.system().channels == Channels::Registers
        {
            self.permit = None;
        }
        self.lifecycle = self.lifecycle.after(&step);
        let (mut effects, mut choices, site) =
            (Effects::default(), Vec::new(), Site::new(self.system(), self.me));
        process.take(site, step, &mut effects, &mut Counting(&mut self.random, &mut choices));
        let labels = effects
            .sent
            .iter()
            .map(|sent| (sent.to, P::label(&self.job.vocabulary, &sent.message).value()));
        let record =
            Record { step_kind, choices, digest: record::digest(labels, &effects.announced) };
        if effects.failure.is_some() || self.fold(input, &effects.announced).is_none() {
            return Ok(Stepped { record, sent: Vec::new() });
        }
        (self.process, self.lifecycle) =
            (Some(process), self.lifecycle.with_timers(&effects.timers));
        for &(timer, change) in &effects.timers {
            if let Timer::Set { delay_ticks } = change {
                self.expiries
                    .insert(timer, Instant::now() + TICK * delay_ticks.min(u32::MAX.into()) as u32);
            }
        }
        let mut sent = Vec::new();
        for envelope in effects.sent {
            let bytes = encode(&envelope.message)?;
            if envelope.to == self.me {
                self.enqueue(self.me, envelope.message, bytes)?
            } else {
                sent.push((envelope.to, bytes))
            }
        }
        Ok(Stepped { record, sent })
    }

    /// Updates this process's status after a step. Returns `None` if an announcement is not allowed.
    fn fold(&mut self, input: Option<Input>, announced: &[Announcement]) -> Option<()> {
        if let Some((judge, status)) = &mut self.judge {
            *status = judge.fold(*status, Observed::new(self.me, input, announced))?;
        }
        Some(())
    }

    fn enqueue(&mut self, from: Pid, message: P::Message, bytes: Vec<u8>) -> Result<()> {
        self.waiting_bytes += accounted_bytes(&bytes);
        let old = self.inbox.post(self.system().channel(from, self.me), (message, bytes), false);
        self.waiting_bytes -= old.map_or(0, |(_, bytes)| accounted_bytes(&bytes));
        if self.waiting_bytes > MAX_WAITING_BYTES {
            refuse!("node-full-inbox", limit = MAX_WAITING_BYTES >> 20);
        }
        Ok(())
    }
}

fn encode(message: &impl serde::Serialize) -> Result<Vec<u8>> {
    match postcard::to_stdvec(message) {
        Ok(bytes) if bytes.len() <= MAX_MESSAGE_BYTES => Ok(bytes),
        Ok(bytes) => {
            refuse!("node-large-message", bytes = bytes.len(), limit = MAX_MESSAGE_BYTES >> 20)
        }
        Err(cause) => refuse!("node-unserialisable", cause),
    }
}

impl<P: Automaton> Node for LocalNode<'_, P> {
    fn arrive(&mut self, from: Pid, bytes: Vec<u8>) -> Result<()> {
        let message = (self.decode)(&bytes).map_err(|cause| {
            let cause = match cause {
                postcard::Error::WontImplement => say!("node-unreadable-type"),
                cause => cause.to_string(),
            };
            Error::new(say!("node-unreadable", sender = self.system().shown(from), cause))
        })?;
        self.arrivals += 1;
        self.enqueue(from, message, bytes)
    }

    fn permit(&mut self, permit: Permit) {
        self.permit = Some(permit);
    }

    fn step(&mut self) -> Result<Option<Stepped>> {
        if !self.is_created {
            return Ok(Some(self.create()));
        }
        let next = if self.lacks_permit() { None } else { self.pick() };
        next.map(|(step_kind, step)| self.take(step_kind, step)).transpose()
    }

    fn timer_deadline(&self) -> Option<Instant> {
        let soonest = self.lifecycle.timers().map(|timer| self.expiries[&timer]).min();
        soonest.filter(|_| self.process.is_some() && !self.lacks_permit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_past_the_limit_is_refused() {
        // Its length takes four more bytes.
        let message = "x".repeat(MAX_MESSAGE_BYTES);
        assert!(encode(&&message[4..]).is_ok());
        let refusal = encode(&message).unwrap_err();
        assert_eq!(
            refusal.message(),
            "sent a message of 16,777,220 bytes, past the limit of 16 MiB"
        );
    }
}
