//! A run with explicit channels, for a scheduler that picks each step itself.

use super::Ending;
use super::execution::{Execution, Header};
use super::lockstep::Lockstep;
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::channel::{Channel, Posting};
use crate::model::choice::Chooser;
use crate::model::faults::Fault;
use crate::model::inbox::Inbox;
use crate::model::step::Step;
use itertools::Itertools;
use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) struct World<'a, P: Automaton> {
    pub(crate) execution: Execution<'a, P>,
    /// Each message has the round in which it is due, or 0 if there are no rounds.
    inboxes: Vec<Inbox<(P::Message, Header, u64)>>,
    pub(super) lockstep: Lockstep,
    /// How many steps have changed a variable, if the time of a stabilisation is counted in those.
    changes: u64,
    /// The processes to which the latest step sent a message that was not lost at once.
    pub(crate) addressed: Vec<Pid>,
}

pub(crate) type Steps<M> = Vec<(Pid, Step<M>)>;

impl<'a, P: Automaton> World<'a, P> {
    pub(crate) fn new(execution: Execution<'a, P>) -> Self {
        let inboxes = execution.run.system.network.processes().map(|_| Inbox::default()).collect();
        Self {
            lockstep: Lockstep::new(execution.run.system),
            changes: 0,
            execution,
            inboxes,
            addressed: Vec::new(),
        }
    }

    /// Creates `process`, which must be the next in ascending order.
    pub(crate) fn create(&mut self, process: Pid, chooser: &mut dyn Chooser) -> Result<(), Ending> {
        self.execution.create(process, chooser)?;
        if process.index() + 1 < self.inboxes.len() {
            return Ok(());
        }
        if self.counts_changes() {
            self.execution.note_legitimacy(0);
        }
        self.end_step()
    }

    fn counts_changes(&self) -> bool {
        matches!(self.lockstep, Lockstep::Free) && self.execution.run.time.is_some()
    }

    /// The messages that `process` is to receive in this round, each with its sender.
    pub(crate) fn due(&self, process: Pid) -> impl Iterator<Item = (Pid, &P::Message)> {
        self.inboxes[process.index()].channels().flat_map(move |(from, _)| {
            self.due_from(from, process).map(move |message| (from, message))
        })
    }

    pub(super) fn due_from(&self, from: Pid, to: Pid) -> impl Iterator<Item = &P::Message> {
        self.inboxes[to.index()]
            .sent_by(from)
            .take_while(|held| self.is_due(held.2))
            .map(|held| &held.0)
    }

    fn is_due(&self, round: u64) -> bool {
        round <= self.lockstep.clock().unwrap_or(0)
    }

    /// In rounds, the number of the current one, and whether all processes have begun it.
    pub(crate) fn round(&self) -> Option<(u64, bool)> {
        let Lockstep::Rounds(rounds) = &self.lockstep else { return None };
        Some((rounds.number, rounds.is_receiving()))
    }

    /// A hash of all that decides what can happen next.
    pub(super) fn digest(&self) -> u64 {
        let (execution, mut hasher) = (&self.execution, DefaultHasher::new());
        (&execution.run.lifecycles, &execution.run.detections, execution.run.monitor.digest())
            .hash(&mut hasher);
        execution.slots.iter().for_each(|slot| slot.process.hash(&mut hasher));
        for (channel, _, message) in self.messages() {
            (channel.to, channel.from, message).hash(&mut hasher);
        }
        self.lies_told().hash(&mut hasher);
        hasher.finish()
    }

    /// The liar, the receiver and the type of each lie that this round has had, in order.
    pub(super) fn lies_told(&self) -> Vec<(Pid, Pid, usize)> {
        let Lockstep::Rounds(rounds) = &self.lockstep else { return Vec::new() };
        rounds.lied.iter().copied().sorted_unstable().collect()
    }

    /// The messages from `from` to `to`, oldest first.
    pub(crate) fn channel(&self, from: Pid, to: Pid) -> impl Iterator<Item = &P::Message> + Clone {
        self.inboxes[to.index()].sent_by(from).map(|(message, ..)| message)
    }

    /// Each channel to `process` that is not empty, with its messages.
    fn channels_to(
        &self,
        process: Pid,
    ) -> impl Iterator<Item = (Channel<'a>, impl Iterator<Item = &P::Message>)> {
        let (system, inbox) = (self.execution.run.system, &self.inboxes[process.index()]);
        inbox.channels().map(move |(from, held)| {
            (system.channel(from, process), held.iter().map(|(message, ..)| message))
        })
    }

    /// Every message in transit, with its channel and its position there.
    pub(crate) fn messages(&self) -> impl Iterator<Item = (Channel<'a>, usize, &P::Message)> {
        let receivers = self.execution.run.system.network.processes();
        receivers.flat_map(|to| self.channels_to(to)).flat_map(|(channel, messages)| {
            messages.enumerate().map(move |(position, message)| (channel, position, message))
        })
    }

    /// The position and the serial number of `message` in its channel, after `skipped` equal ones.
    pub(crate) fn find(
        &self,
        from: Pid,
        to: Pid,
        message: &P::Message,
        skipped: usize,
    ) -> Option<(usize, u32)> {
        let held = self.inboxes[to.index()].sent_by(from).enumerate();
        let (position, (_, header, _)) =
            held.filter(|(_, held)| held.0 == *message).nth(skipped)?;
        Some((position, header.serial))
    }

    /// The steps that `process` can take now, faults aside. Equal messages in a channel give equal steps.
    pub(crate) fn possible(&self, process: Pid) -> Result<Vec<Step<P::Message>>, Ending> {
        let (run, mut steps) = (&self.execution.run, self.possible_if_impatient(process)?);
        if run.system.timing.is_lockstep() {
            steps.retain(|step| self.objection(process, step).is_none());
        }
        if run.system.has_patient_timers() && run.lifecycle(process).timers().next().is_some() {
            let due = if self.owes_only_timers()? { run.shortest_timers() } else { Vec::new() };
            steps.retain(
                |step| !matches!(*step, Step::Timer(timer) if !due.contains(&(process, timer))),
            );
        }
        Ok(steps)
    }

    fn owes_only_timers(&self) -> Result<bool, Ending> {
        for process in self.execution.run.system.network.processes() {
            let can_wait = |step: &Step<_>| step.is_optional() || matches!(step, Step::Timer(_));
            if !self.possible_if_impatient(process)?.iter().all(can_wait) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn possible_if_impatient(&self, process: Pid) -> Result<Vec<Step<P::Message>>, Ending> {
        let (execution, run) = (&self.execution, &self.execution.run);
        if let Lockstep::Daemon(movers) = &self.lockstep {
            return self.moves(movers, process);
        }
        let lifecycle = run.lifecycle(process);
        let mut steps = lifecycle.own_steps(run.system, || {
            Ok::<_, Ending>((run.inputs(process), execution.actions(process)?))
        })?;
        let deliveries = self.inboxes[process.index()]
            .deliverable(run.system, process)
            .take_while(|_| lifecycle.is_running())
            .filter(|&(from, _, (message, _, round))| {
                self.is_due(*round) && execution.accepts(process, from, message)
            })
            .map(|(from, _, (message, ..))| Step::Receive { from, message: message.clone() });
        // A seed picks steps by their position, so the order is fixed: inputs, deliveries, the rest.
        let inputs = steps.iter().take_while(|step| matches!(step, Step::Input(_))).count();
        steps.splice(inputs..inputs, deliveries);
        steps.extend(run.corrections(process));
        steps.extend((self.round().is_some() && lifecycle.is_running()).then_some(Step::Round));
        Ok(steps)
    }

    /// The steps by which `fault` can now befall `process`, or a message on its way there.
    pub(crate) fn faults(&self, process: Pid, fault: Fault) -> Vec<Step<P::Message>> {
        let run = &self.execution.run;
        if fault == Fault::Liar {
            return self.lies(process);
        }
        if fault.is_of_channel() {
            let channels = self.channels_to(process);
            return channels.flat_map(|(channel, held)| channel.faults(fault, held)).collect();
        }
        let is_allowed = fault != Fault::Crash
            || run.system.faults.allows_crash(run.down.len() - run.system.liars.len())
                && run.system.role_allows_crash(process, |other| run.down.contains(other));
        Vec::from_iter(
            run.lifecycle(process)
                .struck_by(fault)
                .filter(|step| is_allowed && self.objection(process, step).is_none()),
        )
    }

    /// The messages on their way to `process` that a crash at either end allows to be lost now.
    pub(crate) fn losses_due_to_crash(&self, process: Pid) -> Vec<Step<P::Message>> {
        let down = &self.execution.run.down;
        let is_down = down.contains(process);
        self.channels_to(process)
            .filter(|(channel, _)| is_down || down.contains(channel.from))
            .flat_map(|(channel, held)| channel.losses_due_to_crash(is_down, held))
            .collect()
    }

    /// Every possible step that fairness demands.
    pub(crate) fn owed(&self) -> Result<Steps<P::Message>, Ending> {
        let mut owed = Vec::new();
        for process in self.execution.run.system.network.processes() {
            let steps = self.possible(process)?.into_iter().filter(|step| !step.is_optional());
            owed.extend(steps.map(|step| (process, step)));
        }
        Ok(owed)
    }

    /// Takes a possible step one tick after the last. Of equal messages it delivers the oldest.
    pub(crate) fn take_oldest(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let found = step
            .envelope()
            .and_then(|(from, message, older)| self.find(from, process, message, older));
        let time_ticks = self.execution.run.time_ticks.saturating_add(1);
        self.take(process, step, found.map_or(0, |found| found.0), time_ticks, chooser)
    }

    /// Takes a possible step. If it is about a message, that is the one at `position` in its channel.
    pub(crate) fn take(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        position: usize,
        time_ticks: u64,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let (system, kind) = (self.execution.run.system, step.map(|_| ()));
        let live = system.network.size() - self.execution.run.down.len();
        let (mut due, before) =
            (0, self.counts_changes().then(|| self.execution.process(process).clone()));
        match &mut self.lockstep {
            Lockstep::Rounds(rounds) => {
                due = rounds.note(process, &step.map(|message| self.execution.kind(message)), live)
            }
            Lockstep::Daemon(movers) => movers.note(process, &step),
            Lockstep::Free => {}
        }
        let (inbox, from) =
            (&mut self.inboxes[process.index()], step.envelope().map(|(from, ..)| from));
        let held =
            from.map(|from| inbox.sent_by(from).nth(position).expect("the step is possible"));
        let (header, round) = held.map(|held| (held.1, held.2)).unwrap_or_default();
        self.execution.step(
            process,
            step,
            header,
            self.lockstep.clock().unwrap_or(time_ticks),
            chooser,
        )?;
        if let Lockstep::Rounds(rounds) = &mut self.lockstep {
            match kind {
                Step::Duplicate(_) => *rounds.in_flight(round) += 1,
                Step::Receive { .. } | Step::Lose(_) => *rounds.in_flight(round) -= 1,
                Step::Crash => inbox
                    .channels()
                    .flat_map(|(_, held)| held)
                    .for_each(|held| *rounds.in_flight(held.2) -= 1),
                _ => {}
            }
        }
        if let Some(from) = from {
            let copy =
                |held: &(P::Message, _, _)| (held.0.clone(), self.execution.copied(header), round);
            inbox.handle((system.channel(from, process), position), &kind, copy);
        } else if kind == Step::Crash {
            self.execution.run.discard(inbox.crash(system, process));
        }
        self.post(process, due);
        if system.timing.is_lockstep() {
            return self.end_step();
        }
        if before.is_some_and(|before| before != *self.execution.process(process)) {
            self.changes += 1;
            self.execution.note_legitimacy(self.changes);
        }
        if !self.execution.run.lifecycle(process).is_running() {
            return Ok(());
        }
        // A guard that fails is blamed on the step that led to this state.
        self.execution.actions(process).map(drop)
    }

    /// Puts the latest step's messages in their channels. They are due in this `round`.
    fn post(&mut self, sender: Pid, round: u64) {
        self.addressed.clear();
        for (to, _, message, header) in self.execution.posted(sender).collect::<Vec<_>>() {
            let run = &mut self.execution.run;
            let (channel, is_down) = (run.system.channel(sender, to), run.down.contains(to));
            self.inboxes[to.index()].post(channel, (message, header, round), is_down);
            match channel.posting(is_down) {
                Posting::Lost => run.discard(1),
                Posting::Queued | Posting::Overwrites => self.addressed.push(to),
            }
        }
        if let Lockstep::Rounds(rounds) = &mut self.lockstep {
            *rounds.in_flight(round) += self.addressed.len();
        }
    }
}
