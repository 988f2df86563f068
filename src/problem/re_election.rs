//! Re-election: in the end, the correct processes name one leader, which is correct too.

use super::rules::{BuiltIn, Rules, When};
use super::{Descriptor, Judgement, Outcome, Property, Task};
use crate::model::{Announcement, Pid, PidSet, announcement};

const AGREEMENT: Property = Property::liveness("agreement", phrase!("demands-final-leader"));
const ALIVE: Property = Property::liveness("alive", phrase!("demands-live-leader"));

pub(super) const RE_ELECTION: Descriptor = Descriptor {
    announcements: &[&announcement::LEADER],
    uses_ids: true,
    outcomes: Some(phrase!("outcomes-leaders")),
    ..Descriptor::fault_tolerant::<ReElection>("re-election", "réélection")
};

pub(super) struct ReElection(Task);

/// The id that a process has announced last.
type Status = Option<u64>;

impl BuiltIn for ReElection {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![AGREEMENT, ALIVE]
    }
}

impl Rules for ReElection {
    type Status = Status;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::Leader(id) = what else { return self.foreign(process, what) };
        *status = Some(id);
        Ok(())
    }

    fn crash(&self, status: &mut Status) {
        *status = None;
    }

    fn settled(&self, statuses: &[Status], crashed: &PidSet, when: When) -> Judgement {
        let (system, mut correct) = (self.system(), self.0.counted(statuses, crashed));
        let Some((first, &leader)) = correct.next() else { return Ok(()) };
        let view = |process, leader: Status| {
            let process = system.shown(process);
            match leader {
                Some(id) => say!("names-leader", process, id),
                None => say!("names-no-leader", process),
            }
        };
        let Some(id) = leader else {
            return when
                .breaks(&AGREEMENT, || say!("leader-missing", when, view = view(first, leader)));
        };
        if let Some((other, &named)) = correct.find(|other| *other.1 != leader) {
            return when.breaks(&AGREEMENT, || {
                say!(
                    "leaders-differ",
                    when,
                    first = view(first, leader),
                    second = view(other, named)
                )
            });
        }
        match system.owner(id) {
            None => when.breaks(&ALIVE, || say!("final-leader-is-nobody", when, id)),
            Some(owner) if crashed.contains(owner) => when.breaks(&ALIVE, || {
                say!("final-leader-is-down", when, leader = system.shown(owner))
            }),
            Some(_) => Ok(()),
        }
    }

    fn may_violate(&self, _: &Status) -> bool {
        false
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        let agreed = itertools::Itertools::all_equal_value(&mut statuses.iter().flatten());
        Outcome::Leader(agreed.ok().and_then(|&id| self.system().owner(id)))
    }
}
