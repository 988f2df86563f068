//! The searches of systems that go in rounds, or under a daemon.
//!
//! A [`Model`] says which moves a state has, and [`Recorded`] stores the whole graph of them.

mod daemon;
mod model;
mod receipts;
mod recorded;
mod round_at_a_time;
mod step_at_a_time;

pub(crate) use daemon::UnderDaemon;
pub(crate) use model::Model;
pub(crate) use recorded::Recorded;
pub(crate) use round_at_a_time::RoundAtATime;
pub(crate) use step_at_a_time::StepAtATime;
