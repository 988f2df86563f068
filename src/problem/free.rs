//! The problem `none`, which has no properties of its own.

use super::rules::{BuiltIn, Rules};
use super::{Descriptor, Judgement, Outcome, Property, Runs, Task};
use crate::model::{Announcement, Initiators, Pid, PidSet};

pub(super) const NONE: Descriptor = Descriptor {
    initiators: Initiators::AllByDefault,
    runs: Runs::MayGoOn,
    is_stated: false,
    is_uniform: true,
    is_symmetric: true,
    outcomes: None,
    ..Descriptor::new::<Free>("none", "aucun")
};

pub(super) struct Free(Task);

impl BuiltIn for Free {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        Vec::new()
    }
}

impl Rules for Free {
    type Status = ();
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, _: &mut (), what: &Announcement) -> Judgement {
        self.foreign(process, what)
    }

    fn in_the_end(&self, _: &[()], _: &PidSet) -> Judgement {
        Ok(())
    }

    fn may_violate(&self, _: &()) -> bool {
        false
    }

    fn outcome(&self, _: &[()]) -> Outcome {
        Outcome::None
    }
}
