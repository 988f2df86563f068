//! Measures the time and the chances of a case that holds. Each takes a further search, which may be out of reach.

use std::sync::Arc;

use super::cases::Case;
use super::exhaustive::Conclusion;
use crate::check::Mode;
use crate::check::Search;
use crate::check::finding::Answer;
use crate::check::finding::{Extremes, Halt};
use crate::check::graph::measures;
use crate::check::graph::traversal::Graph;
use crate::check::search::explore::Exploration;
use crate::check::search::explored::Explored;
use crate::check::search::machine::Machine;
use crate::check::search::reduction::Reduction;
use crate::error::Result;
use crate::model::limits::Limits;
use crate::model::limits::Watch;
use crate::problem::OwnProperties;
use crate::simulate::Job;

/// The work that time and chances may take, beyond a multiple of what the check itself has taken.
const TIME_WORK: u64 = 1_500_000_000;
/// The same where a cycle sends messages. Depths then seldom have a bound, so their search soon gives up.
const CYCLIC_DEPTH_WORK: u64 = 3_000_000;
const CHANCE_WORK: u64 = 3_000_000_000;

/// What is known of the time of some cases.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Time {
    /// No run ends, or it was not asked for.
    #[default]
    None,
    Known(Extremes),
    OutOfReach,
}

impl Time {
    pub(super) fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Self::OutOfReach, _) | (_, Self::OutOfReach) => Self::OutOfReach,
            (Self::Known(one), Self::Known(other)) => Self::Known(one.joined(other)),
            (Self::None, only) | (only, Self::None) => only,
        }
    }
}

impl Case<'_> {
    /// Joins the time of this case to `time`. `spent` is the work that measuring has taken so far.
    pub(super) fn add_time(
        &self,
        time: &mut Time,
        sends_in_cycle: bool,
        check: &Watch,
        spent: &mut u64,
    ) {
        // Depths can multiply the states without bound. Rounds and steps add few, but take longer to solve for.
        let work = match () {
            () if self.job.task.system.timing.is_lockstep() => TIME_WORK + 100 * check.work,
            () if sends_in_cycle && !self.job.stabilises() => CYCLIC_DEPTH_WORK + check.work,
            () => TIME_WORK + check.work,
        };
        let watch = &mut self.watch(check, work.saturating_sub(*spent));
        *time = time.joined(match self.measure_time(watch) {
            Ok(Some(time)) => time.map_or(Time::None, Time::Known),
            _ => Time::OutOfReach,
        });
        *spent += watch.work;
    }

    /// The probability of each of the `conditions`, unless that is out of reach.
    pub(super) fn chances(
        &self,
        conditions: &[Arc<dyn OwnProperties>],
        check: &Watch,
        spent: &mut u64,
    ) -> Result<Option<Vec<Extremes>>> {
        if self.job.task.system.faults.unlimited.is_some() {
            return Ok(None);
        }
        let (job, search) = (
            &Job { chances: conditions.to_vec(), ..self.job.clone() },
            &Search { costs: false, ..self.search.clone() },
        );
        let watch = &mut self.watch(check, (CHANCE_WORK + 10 * check.work).saturating_sub(*spent));
        let finding = Case { job, search, ..*self }.check(None, watch)?;
        *spent += watch.work;
        Ok(matches!(finding.answer, Answer::Holds).then_some(finding.chances))
    }

    /// The limits of the `check`, but with this much work.
    fn watch(&self, check: &Watch, work: u64) -> Watch {
        Watch::start(&Limits { work: Some(work), ..self.job.scenario.limits.clone() })
            .backdated(check.elapsed())
    }

    /// `None` if no search has come to an end.
    fn measure_time(&self, watch: &mut Watch) -> Result<Option<Option<Extremes>>, Halt> {
        let (job, system) = (self.job, &self.job.task.system);
        let time = |explored: &dyn Explored, watch: &mut Watch| {
            measures::time(&Graph::new(explored, watch)?).map(Some)
        };
        for &stride in self.strides().iter().filter(|_| system.timing.is_lockstep()) {
            let mut recorded = self.recorded(stride, true);
            if let Conclusion::Holds =
                self.conclude_in_lockstep(&mut recorded, &[], stride, watch)?
            {
                return time(&recorded, watch);
            }
        }
        // The reduction keeps the last states of the runs, and so their depths. It does not keep their lengths.
        let (mode, may_reduce) =
            if job.stabilises() { (Mode::Plain, false) } else { (Mode::Depths, self.may_reduce()) };
        for reduces in [true, false]
            .into_iter()
            .filter(|&reduces| !system.timing.is_lockstep() && (may_reduce || !reduces))
        {
            let mut exploration = Exploration::new(Machine::new(
                self.locals(mode.clone()),
                reduces.then(|| Reduction::new(None)),
            ));
            if let Conclusion::Holds = self.conclude(&mut exploration, watch)? {
                return time(&exploration, watch);
            }
        }
        Ok(None)
    }
}
