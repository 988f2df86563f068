//! Gather: the initiator learns the sum of all ids.

use super::{Judgement, Outcome, Property, Rules, Task};
use crate::model::{Announcement, Pid};

const RIGHT_TOTAL: Property = Property::safety(
    "right-total",
    "a total comes only at the initiator, and is the sum of all ids",
);
const GATHERED: Property = Property::liveness("gathered", "the total is announced");

pub(super) struct Gather {
    task: Task,
    sum: u64,
}

impl Gather {
    pub(super) fn new(task: Task) -> Self {
        let sum = task.system.network.processes().map(|process| task.system.id(process)).sum();
        Self { task, sum }
    }
}

impl Rules for Gather {
    /// The total announced.
    type Status = Option<u64>;
    type Tally = ();

    fn task(&self) -> &Task {
        &self.task
    }

    fn properties(&self) -> Vec<Property> {
        vec![RIGHT_TOTAL, GATHERED]
    }

    fn announce(&self, process: Pid, status: &mut Option<u64>, what: &Announcement) -> Judgement {
        let &Announcement::Total(total) = what else { return self.foreign(process, what) };
        *status = Some(total);
        let fault = if process != self.system().root() {
            "is not the initiator".to_owned()
        } else if total != self.sum {
            format!("the ids add up to {}", self.sum)
        } else {
            return Ok(());
        };
        let process = self.system().shown(process);
        Err(RIGHT_TOTAL
            .broken(format!("Process {process} announced the total {total}, but {fault}.")))
    }

    fn in_the_end(&self, statuses: &[Option<u64>]) -> Judgement {
        match statuses[self.system().root().index()] {
            Some(_) => Ok(()),
            None => Err(GATHERED.broken("Deadlock: nothing more can happen, and no total came.")),
        }
    }

    fn is_alarming(&self, _: &Option<u64>) -> bool {
        false
    }

    fn outcome(&self, statuses: &[Option<u64>]) -> Outcome {
        Outcome::Total(statuses[self.system().root().index()])
    }
}
