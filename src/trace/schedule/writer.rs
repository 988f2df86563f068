//! Writes the schedule of a run as it happens.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::header;
use crate::model::value::Value;
use crate::model::{Pid, Scenario, System};
use crate::trace::event::chosen;
use crate::trace::{Event, Observer, Transfer};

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

    fn key(&self, transfer: &Transfer) -> (Pid, Pid, String) {
        (transfer.from, transfer.to, transfer.label.text(&|process| self.system.word(process)))
    }

    /// Takes `transfer` out of an unordered channel, and counts the equal messages before it.
    fn older_copies(&mut self, transfer: &Transfer) -> usize {
        let key = self.key(transfer);
        let mut copies = self.copies.remove(&key).unwrap_or_default();
        let older = copies.iter().position(|&serial| serial == transfer.serial).unwrap_or(0);
        copies.retain(|&serial| serial != transfer.serial);
        if !copies.is_empty() {
            self.copies.insert(key, copies);
        }
        older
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
        let (older_copies, comment) = match event.cause.received() {
            Some(transfer) if self.system.is_fifo(transfer.from, transfer.to) => {
                (None, format!("  # {}", self.key(transfer).2))
            }
            transfer => (transfer.map(|transfer| self.older_copies(transfer)), String::new()),
        };
        self.steps += 1;
        self.timed |= event.time_ticks != self.steps;
        let time = if self.timed { format!(" @{}", event.time_ticks) } else { String::new() };
        let line = event.cause.line(self.system, event.process, older_copies, &event.choices);
        self.write(&format!("{line}{time}{comment}"));
        for sent in event.sent.iter().filter(|sent| !self.system.is_fifo(sent.from, sent.to)) {
            let key = self.key(sent);
            self.copies.entry(key).or_default().push(sent.serial);
        }
    }

    fn cycle(&mut self) {
        self.write("cycle");
    }
}
