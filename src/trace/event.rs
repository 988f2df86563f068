//! What happened in a run, free of the algorithm's Rust types.

use crate::model::context::Timer;
use crate::model::message::Label;
use crate::model::value::Value;
use crate::model::{Announcement, Input, Pid};

/// One step, and all that it did.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(crate) process: Pid,
    pub(crate) time_ticks: u64,
    pub(crate) cause: Cause,
    pub(crate) choices: Vec<Value>,
    pub(crate) sent: Vec<Transfer>,
    pub(crate) announced: Vec<Announcement>,
    pub(crate) timer: Option<Timer>,
    /// In a listing, the line of the handler, and of each `await` that was resumed.
    pub(crate) lines: Vec<u32>,
    /// After the step; `Value::None` unless the observer wants them.
    pub(crate) variables: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Start,
    Input(Input),
    Receive(Transfer),
    Action(u32),
    Timer,
}

impl Cause {
    /// Its word in schedules and traces.
    pub(crate) fn verb(&self) -> String {
        match self {
            Self::Start => "start".to_owned(),
            Self::Input(input) => input.to_string(),
            Self::Receive(_) => "receive".to_owned(),
            Self::Action(_) => "action".to_owned(),
            Self::Timer => "timer".to_owned(),
        }
    }
}

/// One message.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    /// Counts the run's messages from 1, in the order sent.
    pub(crate) serial: u32,
    pub(crate) from: Pid,
    pub(crate) to: Pid,
    pub(crate) label: Label,
}

/// Is told all that happens in a run. A run without one pays nothing for it.
pub(crate) trait Observer {
    fn wants_variables(&self) -> bool;
    /// Called for each process in turn, before any event.
    fn created(&mut self, process: Pid, choices: Vec<Value>, variables: Value);
    fn event(&mut self, event: Event);
    /// The events from here on form a cycle.
    fn cycle(&mut self) {}
    /// For a listing, each process's `await`s and guards that do not hold after the last step.
    fn ended(&mut self, _obstacles: Vec<Vec<String>>) {}
}
