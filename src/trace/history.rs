//! A small run, held in memory to be shown as text. Large values are abridged.

use std::collections::BTreeMap;

use super::words::SUSPENDED;
use super::{Event, Observer, TracedMessage};
use crate::model::Pid;
use crate::model::value::Value;

/// Changes are noted until the variables that were looked at have this many parts in all. A run with
/// huge values would otherwise take far longer to show than to find.
const MAX_PARTS_COMPARED: u64 = 1_000_000;

/// A variable that a step has changed.
#[derive(Debug)]
pub(crate) struct Change {
    pub(crate) name: String,
    pub(crate) old: Value,
    pub(crate) new: Value,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    pub(crate) events: Vec<Event>,
    /// What each event has changed, for as many events as that was noted.
    pub(crate) changes: Vec<Vec<Change>>,
    pub(crate) parts_compared: u64,
    /// The position of the first event of the cycle, if the run ends in one.
    pub(crate) cycle_from: Option<usize>,
    /// Each process's latest variables.
    pub(crate) variables: Vec<Value>,
    /// Whether only optional steps remain, so that no message left is accepted.
    pub(crate) is_stuck: bool,
    /// For a listing, each process's `await`s and guards that do not hold at the end.
    pub(crate) obstacles: Vec<Vec<String>>,
    /// The messages still in their channels, by serial number.
    pub(crate) undelivered: BTreeMap<u32, TracedMessage>,
}

impl Observer for History {
    fn wants_variables(&self) -> bool {
        self.parts_compared < MAX_PARTS_COMPARED
    }

    fn wants_final_states(&self) -> bool {
        true
    }

    fn created(&mut self, _: Pid, _: Vec<Value>, variables: Value) {
        self.parts_compared += variables.size();
        self.variables.push(variables);
    }

    fn event(&mut self, mut event: Event) {
        if self.wants_variables() {
            let new = std::mem::replace(&mut event.variables, Value::None);
            self.parts_compared += new.size();
            let old = std::mem::replace(&mut self.variables[event.process.index()], new);
            let (old, new) = (old.fields(), self.variables[event.process.index()].fields());
            // Some fields come and go, such as the senders that a rule has counted.
            let change = |(at, &(name, new)): (usize, &(&str, &Value))| {
                let is_same = |field: &&(&str, &Value)| field.0 == name;
                let old = old
                    .get(at)
                    .filter(is_same)
                    .or_else(|| old.iter().find(is_same))
                    .map_or(&Value::None, |field| field.1);
                (old != new && name != SUSPENDED).then(|| Change {
                    name: name.to_owned(),
                    old: old.clone(),
                    new: new.clone(),
                })
            };
            self.changes.push(new.iter().enumerate().filter_map(change).collect());
        }
        for transfer in event.sent.iter_mut().chain(event.cause.message_mut()) {
            transfer.label = transfer.label.abridged().into();
        }
        let resumed = event.coverage.resumed.iter_mut().map(|(message, _)| message);
        event.choices.iter_mut().chain(resumed).for_each(|value| *value = value.abridged());
        self.undelivered.extend(event.sent.iter().map(|sent| (sent.serial, sent.clone())));
        event.left.iter().for_each(|(serial, _)| _ = self.undelivered.remove(serial));
        self.events.push(event);
    }

    fn ended(&mut self, variables: Vec<Value>, obstacles: Vec<Vec<String>>) {
        (self.variables, self.obstacles) = (variables, obstacles);
    }

    fn cycle(&mut self) {
        self.cycle_from = Some(self.events.len());
    }
}
