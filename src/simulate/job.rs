//! All that a run or a search needs besides its processes.

use std::any::Any;
use std::sync::Arc;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::Channels;
use crate::model::features::{Features, Symmetric};
use crate::model::message::Vocabulary;
use crate::model::stamps::Stamps;
use crate::model::timing::Timing;
use crate::model::{Scenario, Site};
use crate::problem::{
    GlobalState, Judgement, Moment, OwnProperties, Property, Response, TERMINATION, Task, Violation,
};

#[derive(Clone, Debug)]
pub(crate) struct Job {
    /// The header lines by which a schedule finds the algorithm again.
    pub(crate) origin: Vec<(&'static str, String)>,
    pub(crate) own: Vec<Arc<dyn OwnProperties>>,
    /// The condition of each `chance`, as if it were an invariant.
    pub(crate) chances: Vec<Arc<dyn OwnProperties>>,
    /// The algorithm's own properties, then the problem's.
    pub(crate) properties: Vec<Property>,
    pub(crate) task: Task,
    pub(crate) scenario: Scenario,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) stamps: Stamps,
    /// Whether messages are known to go on for ever, so that a run stops once every request is served.
    pub(crate) never_quiesces: bool,
    /// For a listing, whether a handler of each kind of message can tell who sent it.
    pub(crate) names_senders: Vec<bool>,
    pub(crate) features: Features,
    /// `None` unless the algorithm and its problem are known to treat some processes alike.
    pub(crate) symmetry: Option<Arc<Symmetric>>,
}

impl Job {
    /// Whether a simulated run has no faults, no patient timers, and no properties but its problem's.
    pub(crate) fn is_plain(&self) -> bool {
        let system = &self.task.system;
        self.own.is_empty() && !system.faults.are_simulated() && !system.has_patient_timers()
    }

    /// The same job with no limit at all, for repeating work that has already fitted within the limits.
    pub(crate) fn without_limits(&self) -> Self {
        let mut job = self.clone();
        job.scenario.limits = job.scenario.limits.lifted();
        job
    }

    /// The first of its own properties about the whole system that is due at `moment`.
    pub(crate) fn first_own(&self, moment: Moment) -> Option<&Property> {
        self.own.iter().find_map(|own| own.first(moment))
    }

    pub(crate) fn judge_own(&self, moment: Moment, state: &GlobalState) -> Judgement {
        self.own.iter().try_for_each(|own| own.judge(moment, state))
    }

    /// Whether `judge_own` would find no violation.
    pub(crate) fn own_hold(&self, moment: Moment, state: &GlobalState) -> bool {
        self.own.iter().all(|own| own.hold(moment, state))
    }

    /// The status in `state` of each `leads to` among the algorithm's own properties.
    pub(crate) fn responses(&self, state: &GlobalState) -> Result<Vec<Response>, Violation> {
        self.own.iter().map(|own| own.responses(state)).flatten_ok().collect()
    }

    /// The violation of the `leads to` at this position among the responses.
    pub(crate) fn unanswered(&self, position: usize) -> Violation {
        let mut all = self.own.iter().flat_map(|own| own.unanswered(&self.task.system));
        all.nth(position).expect("each response has its violation")
    }

    pub(crate) fn judge_alone(&self, site: Site, process: &dyn Any) -> Judgement {
        let mut own = self.own.iter().filter(|_| !site.system.liars.contains(site.me()));
        own.try_for_each(|own| own.judge_alone(site, process))
    }

    /// The property, if any, that a fair run breaks by never ending.
    pub(crate) fn broken_if_endless(&self) -> Option<Property> {
        let property = self.first_own(Moment::Finally).cloned();
        property
            .or(self.task.must_end.then_some(TERMINATION))
            .filter(|_| !self.task.system.is_unbounded())
    }

    /// Whether time runs until the system is legitimate for good, and not until the run ends.
    pub(crate) fn stabilises(&self) -> bool {
        let (task, has_own) = (&self.task, self.first_own(Moment::Eventually).is_some());
        let of_problem = task.judges_cycles()
            && task.declaration.as_ref().is_none_or(|problem| problem.judges_the_end());
        task.stabilises()
            || match task.system.timing {
                Timing::SharedState { .. } => has_own || of_problem,
                Timing::Rounds => has_own && self.features.starts_anywhere,
                Timing::Asynchronous => {
                    has_own
                        && self.features.starts_anywhere
                        && task.system.channels == Channels::Registers
                }
            }
    }

    /// What its time is counted in.
    pub(crate) fn unit(&self) -> &'static str {
        match self.task.system.timing {
            Timing::Rounds => "rounds",
            Timing::Asynchronous if !self.stabilises() => "depth",
            _ => "steps",
        }
    }

    /// Whether any property or `chance` of the algorithm's own reads variables or messages.
    pub(crate) fn is_watched(&self) -> bool {
        !self.own.is_empty() || !self.chances.is_empty()
    }

    pub(crate) fn reads_channels(&self) -> bool {
        self.own.iter().chain(&self.chances).any(|own| own.reads_channels())
    }

    /// Refuses unbounded requests, which only a check or a schedule can have.
    pub(crate) fn check_bounded(&self) -> Result<()> {
        if self.task.system.is_unbounded() {
            return Err(Error::new(say!("run-unbounded")).with_help(say!("run-unbounded-help")));
        }
        Ok(())
    }

    /// Whether nothing is left to judge once every request is served.
    pub(crate) fn may_stop_when_served(&self) -> bool {
        let system = &self.task.system;
        let serves = match &self.task.declaration {
            Some(problem) => !problem.inputs().is_empty() && !problem.judges_the_end(),
            None => !system.requesters.is_empty(),
        };
        serves
            && !system.is_unbounded()
            && self.broken_if_endless().is_none()
            && self.first_own(Moment::Eventually).is_none()
            && self.first_own(Moment::InResponse).is_none()
    }

    /// The limit on steps. The default is far more than any textbook algorithm takes on this system, yet
    /// small enough that an endless run on a small network stops within seconds.
    pub(crate) fn max_steps(&self) -> u64 {
        let system = &self.task.system;
        let (n, m) = (system.network.size() as u64, system.network.link_count() as u64);
        let requests = system.requests.unwrap_or(1).max(1).into();
        let default = (20 * n * (n + m)).saturating_mul(requests).max(10_000_000);
        self.scenario.limits.steps.unwrap_or(default)
    }
}
