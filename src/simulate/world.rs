//! A run with its channels laid open, for a scheduler that picks each step itself.

use std::collections::BTreeMap;

use super::Ending;
use super::execution::{Execution, Postmark, Queue};
use crate::model::choice::Chooser;
use crate::model::context::Timer;
use crate::model::step::Step;
use crate::model::{Pid, PidSet, Process};

pub(crate) struct World<'a, P: Process> {
    pub(crate) execution: Execution<'a, P>,
    /// By (receiver, sender), oldest first; none is empty.
    pub(super) channels: BTreeMap<(Pid, Pid), Queue<P::Message>>,
    /// The initiators that have yet to start.
    pub(crate) unstarted: PidSet,
    /// The processes whose timer is set.
    pub(crate) timers: PidSet,
    /// Who was sent something by the latest step.
    pub(crate) addressed: Vec<Pid>,
}

/// Steps, each with its process.
pub(crate) type Steps<M> = Vec<(Pid, Step<M>)>;

impl<'a, P: Process> World<'a, P> {
    /// From an execution whose processes have been created.
    pub(crate) fn new(execution: Execution<'a, P>) -> Self {
        let unstarted = execution.system.initiators.clone();
        Self {
            execution,
            channels: BTreeMap::new(),
            unstarted,
            timers: PidSet::new(),
            addressed: Vec::new(),
        }
    }

    /// The messages from `from` to `to`, oldest first.
    pub(crate) fn channel(&self, from: Pid, to: Pid) -> impl Iterator<Item = &P::Message> + Clone {
        self.channels.get(&(to, from)).into_iter().flatten().map(|(message, _)| message)
    }

    /// The position and the serial number of `message` in its channel, after `skipped` equal ones.
    pub(crate) fn find(
        &self,
        from: Pid,
        to: Pid,
        message: &P::Message,
        skipped: usize,
    ) -> Option<(usize, u32)> {
        let held = self.channels.get(&(to, from))?.iter().enumerate();
        let (position, (_, postmark)) = held.filter(|(_, held)| held.0 == *message).nth(skipped)?;
        Some((position, postmark.serial))
    }

    /// The steps that `process` can take now. Equal messages in a channel give equal steps.
    pub(crate) fn possible(&self, process: Pid) -> Result<Vec<Step<P::Message>>, Ending> {
        if self.unstarted.contains(process) {
            return Ok(vec![Step::Start]);
        }
        let mut steps: Vec<_> =
            self.execution.next_input(process).map(Step::Input).into_iter().collect();
        let inbox = self.channels.range((process, Pid::FIRST)..=(process, Pid::new(u32::MAX)));
        for (&(_, from), channel) in inbox {
            let reach =
                if self.execution.system.is_fifo(from, process) { 1 } else { channel.len() };
            let reachable = channel.iter().take(reach).map(|(message, _)| message);
            let accepted =
                reachable.filter(|message| self.execution.accepts(process, from, message));
            steps.extend(accepted.map(|message| Step::Receive { from, message: message.clone() }));
        }
        steps.extend(self.execution.actions(process)?.into_iter().map(Step::Action));
        steps.extend(self.timers.contains(process).then_some(Step::Timer));
        Ok(steps)
    }

    /// Every possible step that fairness demands.
    pub(crate) fn owed(&self) -> Result<Steps<P::Message>, Ending> {
        let mut owed = Vec::new();
        for process in self.execution.system.network.processes() {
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
        let found = match &step {
            Step::Receive { from, message } => self.find(*from, process, message, 0),
            _ => None,
        };
        let time_ticks = self.execution.time_ticks.saturating_add(1);
        self.take(process, step, found.map_or(0, |found| found.0), time_ticks, chooser)
    }

    /// Takes a possible step. A delivery takes the message at `position` in its channel.
    pub(crate) fn take(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        position: usize,
        time_ticks: u64,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let mut postmark = Postmark::default();
        match step {
            Step::Start => self.unstarted.remove(process),
            Step::Timer => self.timers.remove(process),
            Step::Receive { from, .. } => {
                let channel = self.channels.entry((process, from)).or_default();
                postmark = channel.remove(position).expect("the step is possible").1;
                if channel.is_empty() {
                    self.channels.remove(&(process, from));
                }
            }
            Step::Input(_) | Step::Action(_) => {}
        }
        self.execution.step(process, step, postmark, time_ticks, chooser)?;
        self.addressed.clear();
        for (to, _, message, postmark) in self.execution.posted(process) {
            self.addressed.push(to);
            self.channels.entry((to, process)).or_default().push_back((message, postmark));
        }
        match self.execution.effects.timer {
            Some(Timer::Set { .. }) => self.timers.insert(process),
            Some(Timer::Cancelled) => self.timers.remove(process),
            None => {}
        }
        // A guard that fails is a fault of the step that led to it.
        self.execution.actions(process).map(drop)
    }
}
