//! Atomic commit: all commit or all abort, as their votes allow.

use super::consensus::{DECIDED, INTEGRITY, all_decided};
use super::rules::{BuiltIn, Rules, When};
use super::{Descriptor, Judgement, Outcome, Property, Task};
use crate::model::workload::{Demand, Workload};
use crate::model::{Announcement, Pid, PidSet, announcement};

const AGREEMENT: Property = Property::safety("agreement", phrase!("demands-commit-agreement"));
const COMMIT_VALIDITY: Property =
    Property::safety("commit-validity", phrase!("demands-commit-validity"));
const ABORT_VALIDITY: Property =
    Property::safety("abort-validity", phrase!("demands-abort-validity"));

pub(super) const ATOMIC_COMMIT: Descriptor = Descriptor {
    demand: Demand::Votes,
    announcements: &[&announcement::COMMIT, &announcement::ABORT],
    waivable: &["decided"],
    is_uniform: true,
    outcomes: Some(phrase!("outcomes-decisions")),
    ..Descriptor::fault_tolerant::<AtomicCommit>("atomic-commit", "validation-atomique")
};

pub(super) struct AtomicCommit {
    task: Task,
    /// The first process that votes no.
    objector: Option<Pid>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    /// True for a commit.
    decision: Option<bool>,
    /// Whether it has suspected anyone, or a fault has hit it or a message to it.
    is_disturbed: bool,
}

impl AtomicCommit {
    /// Whether any abort is valid: someone voted no, or unlimited faults could justify it.
    fn may_abort(&self) -> bool {
        self.objector.is_some() || self.system().faults.unlimited.is_some()
    }
}

impl BuiltIn for AtomicCommit {
    fn new(task: Task) -> Self {
        let Workload::Votes(votes) = &task.system.workload else {
            unreachable!("the problem demands votes")
        };
        Self { objector: votes.iter().position(|&vote| !vote).map(Pid::from_index), task }
    }

    fn properties(task: &Task) -> Vec<Property> {
        let abort_validity = task.system.faults.unlimited.is_none().then_some(ABORT_VALIDITY);
        [AGREEMENT, COMMIT_VALIDITY]
            .into_iter()
            .chain(abort_validity)
            .chain([INTEGRITY, DECIDED])
            .collect()
    }
}

impl Rules for AtomicCommit {
    type Status = Status;
    /// Whether anyone has aborted, and whether anyone has committed.
    type Tally = [bool; 2];
    type History = ();

    fn task(&self) -> &Task {
        &self.task
    }

    fn disturb(&self, status: &mut Status) {
        status.is_disturbed = !self.may_abort();
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let commits = match what {
            Announcement::Commit => true,
            Announcement::Abort => false,
            _ => return self.foreign(process, what),
        };
        let name = |process| self.system().shown(process);
        if let Some(objector) = self.objector.filter(|_| commits) {
            return Err(COMMIT_VALIDITY.broken(say!(
                "committed-despite-no",
                process = name(process),
                objector = name(objector)
            )));
        }
        if *status.decision.get_or_insert(commits) != commits {
            return Err(INTEGRITY.broken(say!("committed-and-aborted", process = name(process))));
        }
        Ok(())
    }

    fn always(&self, statuses: &[Status], _: &PidSet) -> Judgement {
        let first = |commits| {
            let position = statuses.iter().position(|status| status.decision == Some(commits))?;
            Some(self.system().shown(Pid::from_index(position)))
        };
        let Some(aborted) = first(false) else { return Ok(()) };
        if let Some(committed) = first(true) {
            return Err(AGREEMENT.broken(say!("commits-differ", committed, aborted)));
        }
        if !self.may_abort() && !statuses.iter().any(|status| status.is_disturbed) {
            return Err(ABORT_VALIDITY.broken(say!("aborted-without-cause", aborted)));
        }
        Ok(())
    }

    fn settled(&self, statuses: &[Status], crashed: &PidSet, when: When) -> Judgement {
        all_decided(&self.task, statuses, crashed, when, |status| status.decision.is_some())
    }

    fn is_achieved(&self, statuses: &[Status], _: &PidSet) -> bool {
        statuses.iter().all(|status| status.decision == Some(true))
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.decision == Some(false)
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.is_disturbed != new.is_disturbed
    }

    fn tally(&self, seen: &mut [bool; 2], _: &Status, new: &Status) -> bool {
        new.decision
            .is_some_and(|commits| !std::mem::replace(&mut seen[usize::from(commits)], true))
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Commits(statuses.iter().map(|status| status.decision).collect())
    }
}
