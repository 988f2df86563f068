//! Records of runs: schedules, which replay one, and traces, which show one.

mod capped;
mod clocks;
pub(crate) mod configurations;
mod event;
mod history;
mod lines;
mod recorder;
pub(crate) mod recording;
mod roles;
pub(crate) mod schedule;
mod stamps;
mod trace_writer;
mod verbs;
pub(crate) mod words;

pub(crate) use capped::{Capped, MAX_MIB};
pub(crate) use clocks::Clocks;
pub(crate) use event::{Cause, Event, Observer, TracedMessage};
pub(crate) use history::{Change, History};
pub(crate) use lines::{JsonLines, MAX_TRACED_PROCESSES, Sink, VerdictLine};
pub(crate) use recorder::Recorder;
pub(crate) use recording::Recording;
pub use schedule::Schedule;
pub(crate) use trace_writer::TraceWriter;

/// The version of schedules, traces and JSON reports.
pub(crate) const FORMAT: u32 = 1;
