//! A problem's rules behind numbers, so that the search is the same for every problem.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::model::{Announcement, Input, Pid};
use crate::problem::{Outcome, Rules, Task, WithRules};

/// The number of a status. Every process begins with 0.
pub(super) type StatusId = u32;

/// What a violation says is left to the replay of its schedule.
pub(super) trait Judge: Sync {
    /// The status after a step, or `None` if an announcement is wrong in itself.
    fn fold(
        &mut self,
        process: Pid,
        status: StatusId,
        input: Option<Input>,
        announced: &[Announcement],
    ) -> Option<StatusId>;
    fn next_input(&self, process: Pid, status: StatusId) -> Option<Input>;
    fn is_alarming(&self, status: StatusId) -> bool;
    fn may_hide(&self, old: StatusId, new: StatusId) -> bool;
    /// Whether all is well in a state, which may be one where only optional steps remain.
    fn approves(&self, statuses: &[StatusId], in_the_end: bool) -> bool;
    fn outcome(&self, statuses: &[StatusId]) -> Outcome;
}

pub(super) fn judge(task: &Task) -> Box<dyn Judge> {
    struct Build;
    impl WithRules for Build {
        type Output = Box<dyn Judge>;

        fn apply<R: Rules>(self, rules: R) -> Box<dyn Judge> {
            Box::new(Numbered { rules, statuses: [R::Status::default()].into_iter().collect() })
        }
    }
    task.with_rules(Build)
}

struct Numbered<R: Rules> {
    rules: R,
    statuses: IndexSet<R::Status, FxBuildHasher>,
}

impl<R: Rules> Numbered<R> {
    fn status(&self, status: StatusId) -> &R::Status {
        &self.statuses[status as usize]
    }

    fn gather(&self, statuses: &[StatusId]) -> SmallVec<[R::Status; 8]> {
        statuses.iter().map(|&status| self.status(status).clone()).collect()
    }
}

impl<R: Rules> Judge for Numbered<R> {
    fn fold(
        &mut self,
        process: Pid,
        status: StatusId,
        input: Option<Input>,
        announced: &[Announcement],
    ) -> Option<StatusId> {
        let mut status = self.status(status).clone();
        self.rules.fold(process, &mut status, input, announced).ok()?;
        Some(self.statuses.insert_full(status).0 as StatusId)
    }

    fn next_input(&self, process: Pid, status: StatusId) -> Option<Input> {
        self.rules.next_input(process, self.status(status))
    }

    fn is_alarming(&self, status: StatusId) -> bool {
        self.rules.is_alarming(self.status(status))
    }

    fn may_hide(&self, old: StatusId, new: StatusId) -> bool {
        self.rules.may_hide(self.status(old), self.status(new))
    }

    fn approves(&self, statuses: &[StatusId], in_the_end: bool) -> bool {
        let statuses = self.gather(statuses);
        self.rules.always(&statuses).is_ok()
            && (!in_the_end || self.rules.in_the_end(&statuses).is_ok())
    }

    fn outcome(&self, statuses: &[StatusId]) -> Outcome {
        self.rules.outcome(&self.gather(statuses))
    }
}
