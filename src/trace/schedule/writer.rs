//! Writes the schedule of a run as it happens.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::header;
use crate::model::value::Value;
use crate::model::{Pid, Scenario, System};
use crate::trace::{Cause, Event, Observer, Transfer};

pub(crate) struct ScheduleWriter<'a> {
    output: &'a mut dyn Write,
    written: io::Result<()>,
    system: &'a System,
    /// On unordered channels, the serial numbers in flight per (sender, receiver, message).
    /// Equal messages differ in their causal past, so a schedule says which one is taken.
    copies: FxHashMap<(Pid, Pid, String), Vec<u32>>,
    steps: u64,
    /// Whether any step so far came at another time than its number.
    timed: bool,
}

impl<'a> ScheduleWriter<'a> {
    pub(crate) fn new(
        output: &'a mut dyn Write,
        origin: &[(&str, String)],
        scenario: &Scenario,
        system: &'a System,
    ) -> Self {
        let written = header::write(output, origin, scenario, system);
        Self { output, written, system, copies: FxHashMap::default(), steps: 0, timed: false }
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.written.and_then(|()| self.output.flush())
    }

    fn write(&mut self, line: &str) {
        if self.written.is_ok() {
            self.written = writeln!(self.output, "{line}");
        }
    }

    fn choices(&self, choices: &[Value]) -> String {
        let text = |choice: &Value| choice.text(&|process| self.system.word(process));
        choices.iter().map(|choice| format!(" choose {}", text(choice))).collect()
    }

    fn key(&self, transfer: &Transfer) -> (Pid, Pid, String) {
        (transfer.from, transfer.to, transfer.label.text(&|process| self.system.word(process)))
    }

    /// The words that pick `transfer` out of its channel, and a comment.
    fn receipt(&mut self, transfer: &Transfer) -> (String, String) {
        let (key, from) = (self.key(transfer), self.system.word(transfer.from));
        if self.system.is_fifo(transfer.from, transfer.to) {
            return (format!(" {from}"), format!("  # {}", key.2));
        }
        let mut copies = self.copies.remove(&key).unwrap_or_default();
        let older = copies.iter().position(|&serial| serial == transfer.serial).unwrap_or(0);
        let copy = if older == 0 { String::new() } else { format!(" copy {}", older + 1) };
        let words = format!(" {from} {}{copy}", key.2);
        copies.retain(|&serial| serial != transfer.serial);
        if !copies.is_empty() {
            self.copies.insert(key, copies);
        }
        (words, String::new())
    }
}

impl Observer for ScheduleWriter<'_> {
    fn wants_variables(&self) -> bool {
        false
    }

    fn created(&mut self, process: Pid, choices: Vec<Value>, _: Value) {
        if !choices.is_empty() {
            self.write(&format!("{} init{}", self.system.word(process), self.choices(&choices)));
        }
    }

    fn event(&mut self, event: Event) {
        let (argument, comment) = match &event.cause {
            Cause::Receive(transfer) => self.receipt(transfer),
            Cause::Action(action) => (format!(" {action}"), String::new()),
            _ => Default::default(),
        };
        self.steps += 1;
        self.timed |= event.time_ticks != self.steps;
        let time = if self.timed { format!(" @{}", event.time_ticks) } else { String::new() };
        let (process, choices) = (self.system.word(event.process), self.choices(&event.choices));
        self.write(&format!("{process} {}{argument}{choices}{time}{comment}", event.cause.verb()));
        for sent in event.sent.iter().filter(|sent| !self.system.is_fifo(sent.from, sent.to)) {
            let key = self.key(sent);
            self.copies.entry(key).or_default().push(sent.serial);
        }
    }

    fn cycle(&mut self) {
        self.write("cycle");
    }
}
