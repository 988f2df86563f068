//! Broadcast: the initiator's information reaches everyone, and `done` comes only after that.

use super::rules::{BuiltIn, DONE, Rules, named, survivors};
use super::{Descriptor, Judgement, Outcome, Property, Task};
use crate::model::{Announcement, Pid, PidSet, announcement};

const INFORMED: Property = Property::liveness("informed", phrase!("demands-informed"));
const DONE_LAST: Property = Property::safety("done-last", phrase!("demands-done-last"));

pub(super) const BROADCAST: Descriptor = Descriptor {
    announcements: &[&announcement::INFORMED, &announcement::DONE],
    crash_caveat: Some(phrase!("caveat-broadcast")),
    ..Descriptor::new::<Broadcast>("broadcast", "diffusion")
};

pub(super) struct Broadcast(Task);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    /// Stays false at the initiator, which is informed from the outset.
    informed: bool,
    done: bool,
    /// If so, `done` need not wait for it: the initiator cannot know that it will restart.
    has_crashed: bool,
}

impl Broadcast {
    fn uninformed(&self, statuses: &[Status], crashed: &PidSet) -> Vec<Pid> {
        let mut uninformed = survivors(statuses, crashed, |status| !status.informed);
        uninformed.retain(|&process| process != self.system().root());
        uninformed
    }

    fn is_done(&self, statuses: &[Status]) -> bool {
        statuses[self.system().root().index()].done
    }
}

impl BuiltIn for Broadcast {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(task: &Task) -> Vec<Property> {
        [INFORMED, DONE_LAST].into_iter().chain(task.promises_done.then_some(DONE)).collect()
    }
}

impl Rules for Broadcast {
    type Status = Status;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let is_root = process == self.system().root();
        match what {
            Announcement::Informed => status.informed = !is_root,
            Announcement::Done if is_root => status.done = true,
            Announcement::Done => {
                let process = self.system().shown(process);
                let sentence = say!("done-elsewhere", process);
                return Err(DONE_LAST.broken(sentence));
            }
            _ => return self.foreign(process, what),
        }
        Ok(())
    }

    fn crash(&self, status: &mut Status) {
        status.has_crashed = true;
    }

    fn always(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let mut missed =
            if self.is_done(statuses) { self.uninformed(statuses, crashed) } else { Vec::new() };
        missed.retain(|process| !statuses[process.index()].has_crashed);
        if missed.is_empty() {
            return Ok(());
        }
        let (who, n) = (named(self.system(), &missed), missed.len());
        Err(DONE_LAST.broken(say!("done-before-informed", who, n)))
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let missed = self.uninformed(statuses, crashed);
        if !missed.is_empty() {
            let (who, n) = (named(self.system(), &missed), missed.len());
            return Err(INFORMED.broken(say!("never-informed", who, n)));
        }
        if self.0.promises_done
            && !self.is_done(statuses)
            && !crashed.contains(self.system().root())
        {
            return Err(DONE.broken(say!("broadcast-never-done")));
        }
        Ok(())
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.done
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.informed != new.informed
    }

    fn tally(&self, _: &mut (), _: &Status, new: &Status) -> bool {
        new.done
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Informed(statuses.len() - self.uninformed(statuses, &PidSet::new()).len())
    }
}
