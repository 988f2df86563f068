//! Takes a step with care: follows its messages, and tells any observer all that it did.

use super::execution::{Execution, Postmark};
use crate::listing;
use crate::model::choice::{Chooser, Noting};
use crate::model::step::{self, Step};
use crate::model::value::Value;
use crate::model::{Pid, Process, Site};
use crate::trace::recording::Fate;
use crate::trace::{Cause, Event, Transfer};

impl<P: Process> Execution<'_, P> {
    /// `postmark` is that of the message that the step is about.
    #[cold]
    pub(super) fn take_tracked(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        postmark: Postmark,
        chooser: &mut dyn Chooser,
    ) {
        let cause = self.cause(process, &step, postmark);
        if step.sender().is_some_and(|from| !self.system.is_register(from, process)) {
            self.transit.remove(postmark.serial, Fate::Received);
        }
        let (state, site) =
            (&mut self.slots[process.index()].process, Site::new(self.system, process));
        let mut noting = Noting { chooser, chosen: Vec::new() };
        step::take(state, site, step, &mut self.effects, &mut noting);
        let mut transfers = Vec::new();
        for (serial, sent) in (self.sent + 1..).map(|serial| serial as u32).zip(&self.effects.sent)
        {
            let letter = (process, sent.to, listing::cast(&sent.message).cloned());
            self.transit.post(self.system, serial, letter, &self.down);
            transfers.extend(
                cause.is_some().then(|| self.transfer(serial, process, sent.to, &sent.message)),
            );
        }
        self.tell(process, cause, noting.chosen, transfers);
    }

    /// Only for an observer.
    pub(super) fn cause(
        &self,
        process: Pid,
        step: &Step<P::Message>,
        postmark: Postmark,
    ) -> Option<Cause> {
        let transfer = |from, message: &_| self.transfer(postmark.serial, from, process, message);
        self.observer.is_some().then(|| Cause::of(step, transfer))
    }

    fn transfer(&self, serial: u32, from: Pid, to: Pid, message: &P::Message) -> Transfer {
        Transfer { serial, from, to, label: self.job.vocabulary.label(message) }
    }

    /// Tells the observer of the step just taken.
    pub(super) fn tell(
        &mut self,
        process: Pid,
        cause: Option<Cause>,
        choices: Vec<Value>,
        sent: Vec<Transfer>,
    ) {
        let left = std::mem::take(&mut self.transit.left);
        let (Some(observer), Some(cause)) = (&mut self.observer, cause) else { return };
        let state = &self.slots[process.index()].process;
        let variables = Value::of(&observer.wants_variables().then_some(state));
        observer.event(Event {
            process,
            time_ticks: self.time_ticks,
            cause,
            choices,
            sent,
            left,
            announced: self.effects.announced.clone(),
            timer: self.effects.timer,
            lines: self.effects.lines.clone(),
            variables,
        });
    }
}
