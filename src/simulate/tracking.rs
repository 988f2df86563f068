//! Steps that are tracked: their messages are followed, and any observer is told all that they do.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Ending;
use super::execution::{Execution, Header};
use crate::model::automaton::Automaton;
use crate::model::channel::Handling;
use crate::model::choice::{Chooser, Noting};
use crate::model::context::Sent;
use crate::model::failure::Failure;
use crate::model::lifecycle::Lifecycle;
use crate::model::step::Step;
use crate::model::timer::Timer;
use crate::model::value::Value;
use crate::model::{Pid, Site};
use crate::trace::recording::Fate;
use crate::trace::{Cause, Event, TracedMessage};

/// What writing one part of a value as JSON takes in memory, at most.
const BYTES_PER_PART: u64 = 100;
/// A step that needs less memory than this is left to the periodic check of the memory limit.
const NOTABLE_BYTES: u64 = 16 << 20;

impl<P: Automaton> Execution<'_, P> {
    #[cold]
    pub(super) fn create_observed(
        &mut self,
        process: Pid,
        chooser: &mut dyn Chooser,
    ) -> Result<P, Failure> {
        let mut noting = Noting::new(chooser);
        let created = (self.factory)(self.site(process), &mut noting);
        if let Some(observer) = &mut self.run.observer {
            let shown = created.as_ref().ok().filter(|_| observer.wants_variables());
            observer.created(process, noting.chosen, shown.map_or(Value::None, P::variables));
        }
        created
    }

    /// `header` is that of the message that the step is about.
    #[cold]
    pub(super) fn take_tracked(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        header: Header,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let (cause, site) = (self.cause(process, &step, header), self.site(process));
        let run = &mut self.run;
        let handling = step.sender().map(|from| run.system.channel(from, process).handling(&step));
        if handling == Some(Handling::Removes) {
            run.transit.remove(header.serial, Fate::Received);
        }
        let mut noting = Noting::new(chooser);
        self.effects.coverage.is_wanted = cause.is_some();

        self.slots[process.index()].process.take(site, step, &mut self.effects, &mut noting);
        self.effects.coverage.tossed = noting.tossed;
        self.report_sends(process, cause, noting.chosen)
    }

    /// A liar sends a message, which counts in no cost.
    #[cold]
    pub(super) fn take_lie(&mut self, liar: Pid, lie: Step<P::Message>) -> Result<(), Ending> {
        let cause = self.cause(liar, &lie, Header::default());
        let Step::Lie { to, message } = lie else { return Ok(()) };
        let channel = self.run.system.network.channel(liar, to).map(|channel| channel as u32);
        self.effects.clear();
        self.effects.sent.push(Sent { to, channel, message });
        if self.run.is_tracked {
            self.report_sends(liar, cause, Vec::new())?;
        }
        self.run.sent += 1;
        Ok(())
    }

    /// Follows the messages of the step just taken, and tells any observer of it.
    fn report_sends(
        &mut self,
        process: Pid,
        cause: Option<Cause>,
        choices: Vec<Value>,
    ) -> Result<(), Ending> {
        let run = &mut self.run;
        let (mut traced, mut labels) = (Vec::new(), FxHashMap::default());
        for (serial, sent) in (run.sent + 1..).map(|serial| serial as u32).zip(&self.effects.sent) {
            let held = (process, sent.to, Arc::new(sent.message.clone()) as _);
            run.transit.post(run.system, serial, held, &run.down);
            if cause.is_some() {
                let label = || Arc::new(P::label(&run.job.vocabulary, &sent.message));
                let label = labels.entry(&sent.message).or_insert_with(label).clone();
                traced.push(TracedMessage { serial, from: process, to: sent.to, label });
                run.watch.look_again().map_err(Ending::Limit)?;
            }
        }
        let before = run.lifecycle(process);
        self.report_step(process, before, cause, choices, traced)
    }

    /// `None` if there is no observer to tell.
    pub(super) fn cause(
        &self,
        process: Pid,
        step: &Step<P::Message>,
        header: Header,
    ) -> Option<Cause> {
        let traced = |from, message: &P::Message| TracedMessage {
            serial: header.serial,
            from,
            to: process,
            label: P::label(&self.run.job.vocabulary, message).into(),
        };
        self.run.observer.is_some().then(|| Cause::of(step, traced))
    }

    /// Tells the observer of the step just taken. `before` is the lifecycle before its handler or fault.
    pub(super) fn report_step(
        &mut self,
        process: Pid,
        before: Lifecycle,
        cause: Option<Cause>,
        choices: Vec<Value>,
        sent: Vec<TracedMessage>,
    ) -> Result<(), Ending> {
        let run = &mut self.run;
        let left = std::mem::take(&mut run.transit.left);
        let (Some(observer), Some(cause)) = (&mut run.observer, cause) else { return Ok(()) };
        // An observer may take far longer over a step than its handler did.
        run.watch.look_again().map_err(Ending::Limit)?;
        let mut variables = Value::None;
        if observer.wants_variables() {
            variables = self.slots[process.index()].process.variables();
            let fields = sent.iter().flat_map(|sent| &sent.label.fields);
            let bytes = BYTES_PER_PART * fields.chain([&variables]).map(Value::size).sum::<u64>();
            if bytes > NOTABLE_BYTES {
                run.watch.has_room_for(bytes).map_err(Ending::Limit)?;
            }
        }
        observer.event(Event {
            process,
            time_ticks: run.time_ticks,
            is_before_start: before.is_unstarted(),
            cause,
            choices,
            sent,
            left,
            announced: self.effects.announced.clone(),
            // Cancelling a timer that is not set does nothing.
            timers: (self.effects.timers.iter().copied())
                .filter(|&(timer, change)| change != Timer::Cancelled || before.has_timer(timer))
                .collect(),
            coverage: std::mem::take(&mut self.effects.coverage),
            variables,
        });
        Ok(())
    }

    /// Gives the observer each process's final variables and obstacles, if it wants them.
    pub(super) fn report_final_states(&mut self) {
        let run = &mut self.run;
        let Some(observer) = run.observer.as_mut().filter(|observer| observer.wants_final_states())
        else {
            return;
        };
        // On a FIFO channel, only the first message can be the one that a guard declines.
        let mut inboxes = BTreeMap::<Pid, Vec<(Pid, &P::Message)>>::new();
        for (from, to, message) in run.transit.messages() {
            let inbox = inboxes.entry(to).or_default();
            if !run.system.channel(from, to).is_fifo() || inbox.iter().all(|older| older.0 != from)
            {
                inbox.extend(message.downcast_ref().map(|message| (from, message)));
            }
        }
        let processes = run.system.network.processes().zip(&self.slots);
        // After a handler has failed halfway, its process's guards cannot safely be evaluated.
        let obstacles = processes.filter(|_| self.effects.failure.is_none()).map(|(me, slot)| {
            let inbox = inboxes.remove(&me).unwrap_or_default();
            let status = run.monitor.variables(me).map(|variables| say!("final-status", variables));
            let blocked = (!run.down.contains(me))
                .then(|| slot.process.obstacles(Site::new(run.system, me), &inbox));
            status.into_iter().chain(blocked.into_iter().flatten()).collect()
        });
        let variables = self.slots.iter().map(|slot| slot.process.variables().abridged());
        observer.ended(variables.collect(), obstacles.collect());
    }
}
