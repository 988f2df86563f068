//! Runs the search of a system in rounds, or under a daemon, to its conclusion.

use super::cases::Case;
use super::exhaustive::{Conclusion, FIRST_PAUSE, broken_by, violation};
use crate::check::Mode;
use crate::check::finding::{Answer, Finding, Halt};
use crate::check::graph::fairness;
use crate::check::graph::traversal::Graph;
use crate::check::search::explore::Progress;
use crate::check::search::lockstep::{Model, Recorded, RoundAtATime, StepAtATime, UnderDaemon};
use crate::error::Result;
use crate::model::Fault;
use crate::model::limits::{Limit, Watch};
use crate::simulate::Job;

/// How much of a round a move takes. Under a daemon, a move is one of its steps either way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stride {
    Round,
    Step,
}

impl<'a> Case<'a> {
    /// The strides to try, in order. A round is taken whole only if nothing can tell the order of its steps.
    pub(super) fn strides(&self) -> &'static [Stride] {
        let (job, system) = (self.job, &self.job.task.system);
        let (has, features) = (|fault| system.faults.budget[fault] > 0, job.features);
        let is_ordered = job.task.judge().keeps_history()
            || has(Fault::Lose)
            || has(Fault::Duplicate)
            || has(Fault::Crash) && (job.reads_channels() || system.has_coins)
            || system.has_coins && features.chooses;
        if self.search.plain || is_ordered || system.timing.daemon().is_some() {
            &[Stride::Step]
        } else {
            &[Stride::Round, Stride::Step]
        }
    }

    /// If it `is_timed`, its edges say how many rounds they count for.
    pub(crate) fn recorded(&self, stride: Stride, is_timed: bool) -> Recorded<'a> {
        let model: Box<dyn Model> = match stride {
            _ if self.job.task.system.timing.daemon().is_some() => Box::new(UnderDaemon::default()),
            Stride::Round => Box::new(RoundAtATime::new(self.job.names_senders.clone(), is_timed)),
            Stride::Step => Box::new(StepAtATime::new(is_timed)),
        };
        Recorded::new(self.locals(Mode::Plain), model)
    }

    /// `None` if the search must be done again with a shorter stride.
    pub(super) fn search_in_lockstep(
        &self,
        stride: Stride,
        watch: &mut Watch,
    ) -> Result<Option<Finding>> {
        let (job, system) = (self.job, &self.job.task.system);
        // A step at a time, a round may seem over before its lies and inputs have come. That would inflate a chance.
        if stride == Stride::Step
            && !job.chances.is_empty()
            && (job.features.has_inputs || !system.liars.is_empty())
        {
            return Ok(Some(Finding::new(Answer::Unknown(Limit::Work))));
        }
        let mut recorded = self.recorded(stride, false);
        let concluded = self.conclude_in_lockstep(&mut recorded, &[], stride, watch);
        let states = recorded.len();
        Ok(self
            .finding(concluded, &mut recorded, watch)?
            .map(|finding| Finding { states, ..finding }))
    }

    /// The number of states, if this case holds and so do the `others`, which differ from it only in their first states.
    pub(super) fn holds_with(&self, others: &[Job], watch: &mut Watch) -> Option<u64> {
        let stride = self.strides()[0];
        let mut recorded = self.recorded(stride, false);
        matches!(
            self.conclude_in_lockstep(&mut recorded, others, stride, watch),
            Ok(Conclusion::Holds)
        )
        .then(|| recorded.len())
    }

    /// With `others`, a violation is not traced, and the conclusion is only that the search must be done again.
    pub(crate) fn conclude_in_lockstep(
        &self,
        recorded: &mut Recorded,
        others: &[Job],
        stride: Stride,
        watch: &mut Watch,
    ) -> Result<Conclusion, Halt> {
        let (is_traced, is_approximate) = (others.is_empty(), stride == Stride::Round);
        let mut failing = None;
        for job in [self.job].into_iter().chain(others) {
            failing = failing.or(recorded.begin(&job.task.system, self.max_states, watch)?);
        }
        let mut pause = FIRST_PAUSE;
        loop {
            let progress = match failing.take() {
                Some(found) => Progress::Violation(found),
                None => recorded.advance(pause, self.max_states, is_traced, watch)?,
            };
            let is_exhausted = match progress {
                Progress::Violation(found) if is_traced => {
                    return violation(recorded, found, is_approximate, watch);
                }
                Progress::Violation(_) => return Ok(Conclusion::Spurious),
                _ if recorded.model.has_given_up() => return Ok(Conclusion::Spurious),
                progress => matches!(progress, Progress::Exhausted),
            };
            // An infinite graph may have a cycle too, so each pause looks for one in the part explored.
            let mut path = self.unanswered(recorded, watch)?;
            if path.is_none() {
                let graph = Graph::new(recorded, watch)?;
                path = fairness::lasso(&graph, &graph.states(true)?, self.workers)?;
            }
            match path {
                Some(path) if is_traced => return broken_by(recorded, path, is_approximate, watch),
                Some(_) => return Ok(Conclusion::Spurious),
                None if is_exhausted => return Ok(Conclusion::Holds),
                None => pause *= 8,
            }
        }
    }
}
