//! No problem at all: only the engine's own properties are judged.

use super::{Judgement, Outcome, Property, Rules, Task};
use crate::model::{Announcement, Pid, PidSet};

pub(super) struct Free(pub(super) Task);

impl Rules for Free {
    type Status = ();
    type Tally = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn properties(&self) -> Vec<Property> {
        Vec::new()
    }

    fn announce(&self, process: Pid, _: &mut (), what: &Announcement) -> Judgement {
        self.foreign(process, what)
    }

    fn in_the_end(&self, _: &[()], _: &PidSet) -> Judgement {
        Ok(())
    }

    fn is_alarming(&self, _: &()) -> bool {
        false
    }

    fn outcome(&self, _: &[()]) -> Outcome {
        Outcome::None
    }
}
