//! Records of runs: schedules, which replay one, and traces, which show one.

mod casting;
mod clocks;
mod event;
mod history;
mod lines;
mod narrator;
mod recorder;
pub(crate) mod recording;
pub(crate) mod schedule;
mod stamps;

pub(crate) use clocks::Clocks;
pub(crate) use event::{Cause, Event, Observer, Transfer};
pub(crate) use history::History;
pub(crate) use lines::{JsonLines, MOST_TRACED_PROCESSES, Sink, VerdictLine};
pub(crate) use narrator::Narrator;
pub(crate) use recorder::Recorder;
pub(crate) use recording::Recording;
pub use schedule::Schedule;

/// The version of schedules, traces and JSON reports.
pub(crate) const FORMAT: u32 = 1;
