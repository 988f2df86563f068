//! One run of an algorithm: under random delays, or along a schedule.

mod calendar;
mod cycle;
mod delays;
mod execution;
mod faults;
mod lookout;
mod offers;
mod predicate;
mod replay;
mod rounds;
mod script;
mod summary;
mod timed;
mod tracking;
mod transit;
mod world;

pub(crate) use execution::Execution;
pub(crate) use lookout::Lookout;
pub(crate) use offers::{Offer, offers, run_on};
pub(crate) use predicate::Predicate;
pub use predicate::Processes;
pub(crate) use replay::replay;
pub(crate) use rounds::{goes_in_rounds, in_rounds};
pub(crate) use summary::{Ending, Stop, Summary};
pub(crate) use timed::simulate;
pub(crate) use world::World;

use std::any::Any;

use crate::error::{Error, Result};
use crate::listing::{Claims, Moment};
use crate::model::message::Vocabulary;
use crate::model::{Pid, PidSet, Scenario};
use crate::problem::{Judgement, Property, TERMINATION, Task};

/// All that a run needs besides its processes.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    /// The header lines by which a schedule finds the algorithm again.
    pub(crate) origin: Vec<(&'static str, String)>,
    /// A listing's own properties.
    pub(crate) claims: Option<Claims>,
    /// A Rust algorithm's.
    pub(crate) predicates: Vec<Predicate>,
    pub(crate) task: Task,
    pub(crate) scenario: Scenario,
    pub(crate) vocabulary: Vocabulary,
    /// Whether a run is known not to fall quiet, and so stops once every request is served.
    pub(crate) is_restless: bool,
}

impl Job {
    /// The algorithm's own properties, then the problem's.
    pub(crate) fn properties(&self, of_problem: Vec<Property>) -> Vec<Property> {
        let typed = self.predicates.iter().map(|predicate| predicate.property);
        self.claims.iter().flat_map(Claims::properties).chain(typed).chain(of_problem).collect()
    }

    /// The first of its own properties about the whole system that is due at `moment`.
    pub(crate) fn claim(&self, moment: Moment) -> Option<Property> {
        let typed = || {
            self.predicates
                .iter()
                .find(|predicate| predicate.moment == moment)
                .map(|predicate| predicate.property)
        };
        self.claims.as_ref().and_then(|claims| claims.first(moment)).or_else(typed)
    }

    /// Judges the predicates that are due at `moment`.
    pub(crate) fn judge_predicates<'a>(
        &self,
        moment: Moment,
        process: &dyn Fn(Pid) -> &'a dyn Any,
        crashed: &PidSet,
    ) -> Judgement {
        let mut due = self.predicates.iter().filter(|predicate| predicate.moment == moment);
        due.try_for_each(|predicate| {
            predicate.judge(self.task.system.network.size(), process, crashed)
        })
    }

    /// The property that any fair run breaks by never ending.
    pub(crate) fn broken_if_endless(&self) -> Option<Property> {
        let property = self.claim(Moment::Finally).or(self.task.must_end.then_some(TERMINATION));
        property.filter(|_| !self.task.system.is_unbounded())
    }

    /// Refuses what only a check or a schedule can do.
    pub(crate) fn check_bounded(&self) -> Result<()> {
        if self.task.system.is_unbounded() {
            return Err(Error::new("a run with unbounded requests would never end")
                .with_help("give --requests a number"));
        }
        Ok(())
    }

    /// Whether nothing is left to judge once every request is served.
    pub(crate) fn may_stop_when_served(&self) -> bool {
        let system = &self.task.system;
        !system.requesters.is_empty()
            && !system.is_unbounded()
            && self.broken_if_endless().or(self.claim(Moment::Eventually)).is_none()
    }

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
