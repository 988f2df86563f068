//! Dijkstra's problem: from any states, a ring comes to hold one privilege, which goes round.

use super::rules::{BuiltIn, Rules, named};
use super::{Descriptor, Judgement, Outcome, Property, Runs, Task, Violation};
use crate::model::{Announcement, Initiators, Pid, PidSet, Site, announcement};

const LEGITIMACY: Property = Property::liveness("legitimacy", phrase!("demands-legitimate-ring"));
const CIRCULATION: Property = Property::liveness("circulation", phrase!("demands-circulation"));

pub(super) const STABILISING_RING: Descriptor = Descriptor {
    initiators: Initiators::All,
    announcements: &[&announcement::STATE],
    runs: Runs::Stabilise,
    needs_ring: true,
    ..Descriptor::new::<StabilisingRing>("stabilising-ring", "anneau-stabilisant")
};

pub(super) struct StabilisingRing(Task);

/// The latest state announced.
type Status = Option<u64>;

/// Whether a process in state `own` is privileged, if its predecessor is in state `before`.
pub(crate) fn is_privileged(is_first: bool, own: Status, before: Status) -> bool {
    own.zip(before).is_some_and(|(own, before)| (own == before) == is_first)
}

impl StabilisingRing {
    fn privileged(&self, statuses: &[Status]) -> Vec<Pid> {
        self.system().network.processes().filter(|&p| !self.waits(p, statuses)).collect()
    }
}

impl BuiltIn for StabilisingRing {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![LEGITIMACY, CIRCULATION]
    }
}

impl Rules for StabilisingRing {
    type Status = Status;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::State(state) = what else { return self.foreign(process, what) };
        *status = Some(state);
        Ok(())
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        if crashed.len() == statuses.len() {
            return Ok(());
        }
        Err(CIRCULATION.broken(say!("privilege-stuck")))
    }

    fn eventually(&self, statuses: &[Status], crashed: &PidSet, when: Option<&str>) -> Judgement {
        let mut privileged = self.privileged(statuses);
        let is_held = !privileged.is_empty();
        privileged.retain(|&process| !crashed.contains(process));
        if is_held && privileged.len() <= 1 {
            return Ok(());
        }
        let sentence = when.map(|when| match is_held {
            true => say!("several-privileges", who = named(self.system(), &privileged), when),
            false => say!("no-privilege", when),
        });
        Err(LEGITIMACY.broken(sentence.unwrap_or_default()))
    }

    fn waits(&self, process: Pid, statuses: &[Status]) -> bool {
        let before = Site::new(self.system(), process).predecessor();
        !is_privileged(process == Pid::FIRST, statuses[process.index()], statuses[before.index()])
    }

    fn starvation(&self, process: Pid) -> Violation {
        let process = self.system().shown(process);
        CIRCULATION.broken(say!("never-privileged", process))
    }

    fn may_violate(&self, _: &Status) -> bool {
        false
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Privileged(self.privileged(statuses))
    }
}
