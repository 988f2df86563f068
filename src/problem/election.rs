//! Election: every process comes to name the same leader.

use super::rules::{BuiltIn, Rules, named, survivors};
use super::{Descriptor, Judgement, Outcome, Property, Task, Violation};
use crate::model::{Announcement, Initiators, Pid, PidSet, announcement};

const AGREEMENT: Property = Property::safety("agreement", phrase!("demands-one-leader"));
const VALIDITY: Property = Property::safety("validity", phrase!("demands-real-leader"));
const DECIDED: Property = Property::liveness("decided", phrase!("demands-known-leader"));

pub(super) const ELECTION: Descriptor = Descriptor {
    initiators: Initiators::AllByDefault,
    allows_few_initiators: true,
    announcements: &[&announcement::LEADER],
    uses_ids: true,
    outcomes: Some(phrase!("outcomes-leaders")),
    crash_caveat: Some(phrase!("caveat-election")),
    ..Descriptor::new::<Election>("election", "élection")
};

pub(super) struct Election(Task);

/// The id that a process has announced.
type Status = Option<u64>;

impl Election {
    fn disagreement(&self, (a, first): (Pid, u64), (b, second): (Pid, u64)) -> Violation {
        let [a, b] = [a, b].map(|process| self.system().shown(process));
        AGREEMENT.broken(say!("two-leaders", a, first, b, second))
    }
}

fn announcements(statuses: &[Status]) -> impl Iterator<Item = (Pid, u64)> {
    statuses.iter().enumerate().filter_map(|(index, &id)| Some((Pid::from_index(index), id?)))
}

impl BuiltIn for Election {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![AGREEMENT, VALIDITY, DECIDED]
    }
}

impl Rules for Election {
    type Status = Status;
    /// The first id that anyone announced.
    type Tally = Option<u64>;
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::Leader(id) = what else { return self.foreign(process, what) };
        let name = || self.system().shown(process);
        if self.system().owner(id).is_none() {
            let sentence = say!("leader-is-nobody", process = name(), id);
            return Err(VALIDITY.broken(sentence));
        }
        match *status.get_or_insert(id) {
            first if first == id => Ok(()),
            first => Err(AGREEMENT.broken(say!("leader-changed", process = name(), first, id))),
        }
    }

    fn crash(&self, status: &mut Status) {
        *status = None;
    }

    fn always(&self, statuses: &[Status], _: &PidSet) -> Judgement {
        let mut announced = announcements(statuses);
        let Some(first) = announced.next() else { return Ok(()) };
        announced
            .find(|other| other.1 != first.1)
            .map_or(Ok(()), |other| Err(self.disagreement(first, other)))
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let undecided = survivors(statuses, crashed, Option::is_none);
        if undecided.is_empty() {
            return Ok(());
        }
        let (who, n) = (named(self.system(), &undecided), undecided.len());
        Err(DECIDED.broken(say!("leader-never-announced", who, n)))
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.is_some()
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.is_some() && old != new
    }

    fn tally(&self, first: &mut Option<u64>, _: &Status, new: &Status) -> bool {
        *first = first.or(*new);
        first != new
    }

    fn caveat(&self, statuses: &[Status], crashed: &PidSet) -> Option<String> {
        let leader = self.system().owner(announcements(statuses).next()?.1)?;
        crashed.contains(leader).then(|| {
            let leader = self.system().shown(leader);
            say!("leader-has-crashed", leader)
        })
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        let first = announcements(statuses)
            .next()
            .filter(|_| self.always(statuses, &PidSet::new()).is_ok());
        Outcome::Leader(first.and_then(|(_, id)| self.system().owner(id)))
    }
}
