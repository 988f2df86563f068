//! Gather: the initiator learns the sum of all ids.

use super::rules::{BuiltIn, Rules, those};
use super::{Descriptor, Judgement, Outcome, Property, Task};
use crate::model::{Announcement, Pid, PidSet, announcement};

const RIGHT_TOTAL: Property = Property::safety("right-total", phrase!("demands-right-total"));
const GATHERED: Property = Property::liveness("gathered", phrase!("demands-gathered"));

pub(super) const GATHER: Descriptor = Descriptor {
    announcements: &[&announcement::TOTAL],
    uses_ids: true,
    crash_caveat: Some(phrase!("caveat-gather")),
    ..Descriptor::new::<Gather>("gather", "collecte")
};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    total: Option<u64>,
    /// If so, the total may lack its id, since nobody can know that it will restart.
    has_crashed: bool,
}

pub(super) struct Gather {
    task: Task,
    sum: u64,
}

impl BuiltIn for Gather {
    fn new(task: Task) -> Self {
        let sum = task.system.network.processes().map(|process| task.system.id(process)).sum();
        Self { task, sum }
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![RIGHT_TOTAL, GATHERED]
    }
}

impl Rules for Gather {
    type Status = Status;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.task
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::Total(total) = what else { return self.foreign(process, what) };
        if process != self.system().root() {
            let process = self.system().shown(process);
            return Err(RIGHT_TOTAL.broken(say!("total-elsewhere", process, total)));
        }
        // Of several totals, keep the one most likely to be wrong: too large, or else the least.
        let totals = status.total.into_iter().chain([total]);
        status.total = totals.min_by_key(|&total| (total <= self.sum, total));
        Ok(())
    }

    fn crash(&self, status: &mut Status) {
        status.has_crashed = true;
    }

    fn always(&self, statuses: &[Status], _: &PidSet) -> Judgement {
        let (system, sum) = (self.system(), self.sum);
        let mut crashed = those(statuses, |status| status.has_crashed);
        crashed.retain(|&process| process != system.root());
        let least = sum - crashed.iter().map(|&process| system.id(process)).sum::<u64>();
        let total = statuses[system.root().index()].total;
        let Some(total) = total.filter(|total| !(least..=sum).contains(total)) else {
            return Ok(());
        };
        let process = system.shown(system.root());
        Err(RIGHT_TOTAL.broken(match crashed.is_empty() {
            true => say!("total-wrong", process, total, sum),
            false => say!("total-wrong-for-survivors", process, total, sum, least),
        }))
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let root = self.system().root();
        if statuses[root.index()].total.is_some() || crashed.contains(root) {
            return Ok(());
        }
        Err(GATHERED.broken(say!("total-never-came")))
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.total.is_some_and(|total| total != self.sum)
    }

    fn may_hide(&self, _: &Status, _: &Status) -> bool {
        false
    }

    fn caveat(&self, statuses: &[Status], crashed: &PidSet) -> Option<String> {
        let root = self.system().root();
        match statuses[root.index()].total {
            None => crashed.contains(root).then(|| say!("total-not-owed")),
            Some(total) => (total != self.sum).then(|| say!("total-lacks-crashed")),
        }
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Total(statuses[self.system().root().index()].total)
    }
}
