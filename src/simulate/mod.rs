//! One run of an algorithm: under random delays, or along a schedule.

mod calendar;
mod cycle;
mod delays;
mod execution;
mod replay;
mod summary;
mod timed;
mod world;

pub(crate) use execution::Execution;
pub(crate) use replay::replay;
pub(crate) use summary::{Ending, Summary};
pub(crate) use timed::simulate;
pub(crate) use world::World;

use crate::model::Scenario;
use crate::model::message::Vocabulary;
use crate::problem::Task;

/// All that a run needs besides its processes.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    /// Its name.
    pub(crate) algorithm: String,
    pub(crate) task: Task,
    pub(crate) scenario: Scenario,
    pub(crate) vocabulary: Vocabulary,
}

impl Job {
    /// By default, far more steps than any algorithm of a course takes on this system, and
    /// few enough that a small run that never ends is stopped within seconds.
    pub(crate) fn most_steps(&self) -> u64 {
        let system = &self.task.system;
        let (n, m) = (system.network.size() as u64, system.network.link_count() as u64);
        let requests = system.requests.unwrap_or(1).max(1).into();
        let default = (20 * n * (n + m)).saturating_mul(requests).max(10_000_000);
        self.scenario.limits.steps.unwrap_or(default)
    }
}
