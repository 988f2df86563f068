//! Writes the schedule of a run as it happens.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::header;
use crate::model::timing::Timing;
use crate::model::value::Value;
use crate::model::{Pid, Scenario, System};
use crate::trace::event::chosen;
use crate::trace::{Cause, Event, Observer};

type Key = (Pid, Pid, Rc<str>);

pub(crate) struct ScheduleWriter<'a> {
    output: &'a mut dyn Write,
    written: io::Result<()>,
    system: &'a System,
    /// The serial numbers in flight per (sender, receiver, message), in the order of their channel.
    /// Equal messages differ in their causal past, so a schedule says which one is taken.
    copies: FxHashMap<Key, VecDeque<u32>>,
    keys: FxHashMap<u32, Key>,
    steps: u64,
    /// Whether any step so far had a time other than its number. From then on, times are written.
    timed: bool,
    /// In rounds, that of the latest step.
    round: u64,
}

impl<'a> ScheduleWriter<'a> {
    pub(crate) fn new(
        output: &'a mut dyn Write,
        origin: &[(&str, String)],
        scenario: &Scenario,
        system: &'a System,
    ) -> Self {
        let written = header::write(output, origin, scenario, system);
        let (copies, keys) = Default::default();
        Self { output, written, system, copies, keys, steps: 0, timed: false, round: 0 }
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.written.and_then(|()| self.output.flush())
    }

    fn write(&mut self, line: &str) {
        if self.written.is_ok() {
            self.written = writeln!(self.output, "{line}");
        }
    }

    fn older_copies(&self, serial: u32) -> usize {
        self.copies[&self.keys[&serial]].iter().position(|&copy| copy == serial).unwrap_or(0)
    }

    /// Updates the channels for `event`. A duplicate goes just behind its original.
    fn track(&mut self, event: &Event) {
        let behind = match &event.cause {
            Cause::Duplicate(original) => Some(self.older_copies(original.serial) + 1),
            _ => None,
        };
        // Copies share their label, and so can share its text, which may be long.
        let mut texts = FxHashMap::<_, Rc<str>>::default();
        for sent in &event.sent {
            let text = || sent.label.text(&|process| self.system.word(process)).into();
            let text = texts.entry(Arc::as_ptr(&sent.label)).or_insert_with(text).clone();
            let key = (sent.from, sent.to, text);
            let copies = self.copies.entry(key.clone()).or_default();
            copies.insert(behind.unwrap_or(copies.len()), sent.serial);
            self.keys.insert(sent.serial, key);
        }
        for (serial, _) in &event.left {
            let position = self.older_copies(*serial);
            let key = self.keys.remove(serial).expect("it was in flight");
            if let Entry::Occupied(mut copies) = self.copies.entry(key) {
                copies.get_mut().remove(position);
                if copies.get().is_empty() {
                    copies.remove();
                }
            }
        }
    }
}

impl Observer for ScheduleWriter<'_> {
    fn wants_variables(&self) -> bool {
        false
    }

    fn created(&mut self, process: Pid, choices: Vec<Value>, _: Value) {
        if !choices.is_empty() {
            self.write(&format!(
                "{} init{}",
                self.system.word(process),
                chosen(self.system, &choices)
            ));
        }
    }

    fn event(&mut self, event: Event) {
        let (older_copies, comment) = match &event.cause {
            Cause::Receive(transfer)
                if self.system.channel(transfer.from, transfer.to).is_fifo() =>
            {
                (None, format!("  # {}", self.keys[&transfer.serial].2))
            }
            cause => (cause.message().map(|sent| self.older_copies(sent.serial)), String::new()),
        };
        self.steps += 1;
        self.timed |= event.time_ticks != self.steps && !self.system.timing.is_lockstep();
        let time = if self.timed { format!(" @{}", event.time_ticks) } else { String::new() };
        let line = event.cause.line(self.system, event.process, older_copies, &event.choices);
        let is_early = matches!(event.cause, Cause::Crash) && event.is_before_start;
        let when = match event.cause {
            Cause::JointAction(_) => super::WITH_NEXT,
            _ if is_early => super::BEFORE_START,
            _ => "",
        };
        let is_first = self.system.timing == Timing::Rounds
            && std::mem::replace(&mut self.round, event.time_ticks) != event.time_ticks;
        let comment = if is_first { format!("  # round {}", self.round) } else { comment };
        self.write(&format!("{line}{when}{time}{comment}"));
        self.track(&event);
    }

    fn cycle(&mut self) {
        self.write("cycle");
    }
}
