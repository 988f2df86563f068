//! One run of an algorithm: under random delays, or along a schedule.

mod barrier;
mod calendar;
mod cycle;
mod cycle_detector;
mod delays;
mod detection;
mod execution;
mod faults;
mod job;
mod lies;
mod lockstep;
mod offers;
mod replay;
mod script;
mod settling;
mod shift;
mod state;
mod summary;
mod timed;
mod together;
mod tracking;
mod transit;
mod turns;
mod world;

pub(crate) use cycle_detector::CycleDetector;
pub(crate) use execution::Execution;
pub(crate) use job::Job;
pub(crate) use offers::{Offer, offers, run_on};
pub(crate) use replay::replay;
pub(crate) use summary::{Ending, Stop, Summary};
pub(crate) use timed::simulate;
pub(crate) use turns::{goes_in_turns, in_turns};
pub(crate) use world::World;
