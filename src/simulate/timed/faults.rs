//! The faults of a simulated run: crashes at their times, and losses and duplicates by chance.

use rand::RngExt;

use super::{Due, Entry, Simulation};
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::step::{Envelope, Step};
use crate::simulate::execution::Header;
use crate::simulate::{Ending, faults};

impl<P: Automaton> Simulation<'_, P> {
    /// A crash at time 0 is taken at once, so that it comes before the process can start.
    pub(super) fn plan_outages(&mut self) -> Result<(), Ending> {
        for (time_ticks, process, step) in faults::outages::<()>(self.execution.run.job) {
            self.agenda.optional += usize::from(step == Step::Crash);
            self.agenda.restarts += usize::from(step == Step::Restart);
            match step {
                Step::Crash if time_ticks == 0 => self.crash(process)?,
                Step::Crash => self.plan(time_ticks, process, Due::Crash),
                _ => self.plan(time_ticks, process, Due::Restart),
            }
        }
        Ok(())
    }

    /// Each liar tells two random lots of lies, which are spread over the first few delays.
    pub(super) fn plan_lies(&mut self) {
        for lot in 0..2 {
            for (process, from, position) in self.execution.drawn_lies(&mut self.fault_draws) {
                let delay = (0..=2 * lot).map(|_| self.delays.of_pause()).sum();
                self.agenda.optional += 1;
                self.calendar.push(
                    delay,
                    Entry {
                        process,
                        from,
                        header: Header::default(),
                        due: Due::Lie(position as u32),
                    },
                );
            }
        }
    }

    pub(super) fn lie(&mut self, liar: Pid, to: Pid, position: u32) -> Result<(), Ending> {
        self.agenda.optional -= 1;
        let message = self.execution.alphabet()[position as usize].clone();
        self.take_fault(liar, Step::Lie { to, message }, Header::default())?;
        for (process, channel, message, header) in self.execution.posted(liar) {
            let delay = channel
                .map_or(1, |channel| self.delays.of_message(self.calendar.now(), channel as usize));
            self.calendar
                .push(delay, Entry { process, from: liar, header, due: Due::Arrival(message) });
        }
        Ok(())
    }

    /// Whether `process` has been down at any time since this message was sent.
    #[cold]
    pub(super) fn misses(&self, process: Pid, header: Header) -> bool {
        self.execution.run.down.contains(process)
            || self.restarted.get(&process).is_some_and(|&last| header.serial <= last)
    }

    pub(super) fn crash(&mut self, process: Pid) -> Result<(), Ending> {
        self.agenda.optional -= 1;
        self.agenda.forget(process);
        self.execution.run.discard(self.declined.crash(self.execution.run.system, process));
        self.crashed.insert(process, self.execution.run.sent as u32);
        self.plan_detections(
            self.execution.run.system.network.processes().map(|other| (other, process)),
        );
        self.take_fault(process, Step::Crash, Header::default())
    }

    /// For each pair, plans that the first process's detector looks at the second after a pause.
    fn plan_detections(&mut self, pairs: impl Iterator<Item = (Pid, Pid)>) {
        let has_detector = self.execution.run.system.detector.is_some();
        for (process, from) in pairs.take_while(|_| has_detector).filter(|pair| pair.0 != pair.1) {
            let entry = Entry { process, from, header: Header::default(), due: Due::Detection };
            self.calendar.push(self.delays.of_pause(), entry);
        }
    }

    /// Draws whether a message that was in flight when its sender crashed is lost. On a FIFO channel,
    /// the messages behind a lost one are lost too.
    #[cold]
    pub(super) fn is_lost_in_flight(&mut self, from: Pid, to: Pid, header: Header) -> bool {
        let system = self.execution.run.system;
        let sent_by_then = self.crashed.get(&from).copied().filter(|&last| header.serial <= last);
        let Some(last) = sent_by_then.filter(|_| system.faults.loses_in_flight()) else {
            return false;
        };
        let is_lost = self.cut.get(&(from, to)).is_some_and(|&cut| header.serial <= cut)
            || self.fault_draws.random_bool(0.5);
        self.cut
            .extend((is_lost && system.channel(from, to).is_fifo()).then_some(((from, to), last)));
        is_lost
    }

    pub(super) fn lose(
        &mut self,
        from: Pid,
        to: Pid,
        message: P::Message,
        header: Header,
    ) -> Result<(), Ending> {
        let envelope = Envelope { is_due_to_crash: true, ..Envelope::new(from, message) };
        self.take_fault(to, Step::Lose(envelope), header)
    }

    pub(super) fn restart(&mut self, process: Pid) -> Result<(), Ending> {
        self.restarted.insert(process, self.execution.run.sent as u32);
        self.take_fault(process, Step::Restart, Header::default())?;
        self.agenda.restarts -= 1;
        let (network, down) = (&self.execution.run.system.network, self.execution.run.down.clone());
        self.plan_detections(
            network
                .processes()
                .map(|other| (other, process))
                .chain(down.iter().map(|other| (process, other))),
        );
        if let Some(first) = self.execution.run.lifecycle(process).first_step() {
            self.take_out_of_line(process, first, Header::default())?;
        }
        self.plan_input(process);
        self.plan_action(process)
    }

    /// Plans the arrivals of the latest step's messages. A fault comes right after the send.
    #[cold]
    pub(super) fn post_with_faults(&mut self, from: Pid) -> Result<(), Ending> {
        let (faults, now) = (&self.execution.run.system.faults, self.calendar.now());
        for (to, channel, message, header) in self.execution.posted(from).collect::<Vec<_>>() {
            let is_exposed = channel.is_some() && !self.execution.run.down.contains(to);
            let envelope = || Envelope::new(from, message.clone());
            let mut headers = vec![header];
            if is_exposed && self.fault_draws.random_bool(faults.lose) {
                self.take_fault(to, Step::Lose(envelope()), header)?;
                headers.clear();
            } else if is_exposed && self.fault_draws.random_bool(faults.duplicate) {
                self.take_fault(to, Step::Duplicate(envelope()), header)?;
                headers.push(self.execution.copied(header));
            }
            for header in headers {
                let delay =
                    channel.map_or(1, |channel| self.delays.of_message(now, channel as usize));
                let due = Due::Arrival(message.clone());
                self.calendar.push(delay, Entry { process: to, from, header, due });
            }
        }
        Ok(())
    }

    fn take_fault(
        &mut self,
        process: Pid,
        fault: Step<P::Message>,
        header: Header,
    ) -> Result<(), Ending> {
        self.execution.step(process, fault, header, self.calendar.now(), &mut self.choices)
    }
}
