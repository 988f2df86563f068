//! Measures the time of a case that holds. That takes a second search, whose states also hold what time depends on.

use super::cases::Case;
use super::exhaustive::Conclusion;
use crate::check::Mode;
use crate::check::finding::{Extremes, Halt};
use crate::check::graph::explored::{Explored, Graph};
use crate::check::graph::measures;
use crate::check::search::explore::Exploration;
use crate::check::search::machine::Machine;
use crate::check::search::reduction::Reduction;
use crate::model::limits::Watch;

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
    pub(super) fn time(&self, watch: &mut Watch) -> Time {
        match self.measure_time(watch) {
            Ok(Some(time)) => time.map_or(Time::None, Time::Known),
            _ => Time::OutOfReach,
        }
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
