//! Records of runs: schedules, which replay one, and traces, which show one.

mod clocks;
mod event;
mod history;
mod json_lines;
pub(crate) mod schedule;

pub(crate) use clocks::Clocks;
pub(crate) use event::{Cause, Event, Observer, Transfer};
pub(crate) use history::History;
pub(crate) use json_lines::{MOST_TRACED_PROCESSES, TraceWriter};
pub use schedule::Schedule;

/// The version of schedules, traces and JSON reports.
pub(crate) const FORMAT: u32 = 1;
