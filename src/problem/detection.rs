//! Termination detection: `done` comes once every process is idle and no transfer is in flight.
//!
//! The initiator is active from the outset, and any process after a delivery. An active one may
//! make transfers, and goes idle at last.

use super::rules::{BuiltIn, Rules, named, those};
use super::transfers::{DELIVERED, FAITHFUL, Ledger, Ledgers, why_no_transfer};
use super::{Descriptor, Inputs, Judgement, Observed, Outcome, Property, Task};
use crate::model::input::{self, InputKind};
use crate::model::{Announcement, Input, Pid, PidSet, announcement};

const NOT_EARLY: Property = Property::safety("not-early", phrase!("demands-not-early"));
const DETECTED: Property = Property::liveness("detected", phrase!("demands-detected"));

pub(super) const DETECTION: Descriptor = Descriptor {
    noun: phrase!("noun-termination-detection"),
    inputs: &[&input::TRANSFER, &input::IDLE],
    transfers: Some(2),
    announcements: &[&announcement::DELIVERED, &announcement::DONE],
    crash_caveat: Some(phrase!("caveat-detection")),
    ..Descriptor::new::<Detection>("termination-detection", "détection-de-terminaison")
};

pub(super) struct Detection(Task);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    ledger: Ledger,
    /// `None` stands for the initial value, which is true only at the initiator.
    active: Option<bool>,
    done: bool,
    has_crashed: bool,
}

/// The processes that have ever crashed. Transfers to them need not be delivered: `done` cannot
/// wait for a restart that may never come, and a delivery after `done` would make one active.
fn excused(statuses: &[Status]) -> PidSet {
    those(statuses, |status| status.has_crashed).into_iter().collect()
}

impl AsRef<Ledger> for Status {
    fn as_ref(&self) -> &Ledger {
        &self.ledger
    }
}

impl Detection {
    fn ledgers<'a>(&'a self, statuses: &'a [Status]) -> Ledgers<'a, Status> {
        Ledgers { system: self.system(), statuses }
    }

    fn is_active(&self, process: Pid, status: &Status) -> bool {
        status.active.unwrap_or(process == self.system().root())
    }

    fn has_ended(&self, statuses: &[Status]) -> Judgement {
        // A crash makes a process idle, but it can be active again after a restart.
        let mut active: Vec<Pid> = self.system().network.processes().collect();
        active.retain(|&process| self.is_active(process, &statuses[process.index()]));
        let sentence = match self.ledgers(statuses).in_flight(&excused(statuses)) {
            _ if !active.is_empty() => {
                say!("done-while-active", who = named(self.system(), &active), n = active.len())
            }
            Some(transfer) => {
                say!("done-while-in-flight", transfer = transfer.described(self.system()))
            }
            None => return Ok(()),
        };
        Err(NOT_EARLY.broken(sentence))
    }
}

impl BuiltIn for Detection {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![NOT_EARLY, DETECTED, FAITHFUL, DELIVERED]
    }
}

impl Rules for Detection {
    type Status = Status;
    /// Whether `done` has come.
    type Tally = bool;
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn inputs(&self, process: Pid, status: &Status) -> Inputs {
        if !self.is_active(process, status) {
            return Inputs::new();
        }
        status.ledger.inputs(self.system(), process).into_iter().chain([Input::Idle]).collect()
    }

    fn why_not(&self, process: Pid, status: &Status, _: &InputKind, to: Option<Pid>) -> String {
        let Some(to) = to else { return say!("idle-already") };
        let is_idle = !self.is_active(process, status);
        why_no_transfer(self.system(), process, to, is_idle)
    }

    fn crash(&self, status: &mut Status) {
        (status.active, status.has_crashed) = (Some(false), true);
        status.ledger.crash();
    }

    fn input(&self, status: &mut Status, input: Input) {
        match input {
            Input::Transfer { to, .. } => status.ledger.sent.push(to),
            _ => status.active = Some(false),
        }
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        match *what {
            Announcement::Delivered(value) => {
                status.active = Some(true);
                status.ledger.deliver(self.system(), process, value)
            }
            Announcement::Done => {
                status.done = true;
                Ok(())
            }
            _ => self.foreign(process, what),
        }
    }

    fn always(&self, statuses: &[Status], _: &PidSet) -> Judgement {
        self.system().network.processes().try_for_each(|p| self.ledgers(statuses).faithful(p))?;
        if statuses.iter().any(|status| status.done) {
            return self.has_ended(statuses);
        }
        Ok(())
    }

    fn observe(
        &self,
        step: Observed,
        done: &mut bool,
        statuses: &mut [Status],
        _: &PidSet,
    ) -> Judgement {
        let process = step.process;
        self.fold(step, &mut statuses[process.index()])?;
        let ledgers = self.ledgers(statuses);
        let is_invented = |what: &Announcement| matches!(*what, Announcement::Delivered(value) if ledgers.find(process, value).is_none());
        if step.announced.iter().any(is_invented) {
            ledgers.faithful(process)?;
        }
        // Any process may announce `done`, but only the first `done` needs a scan of all statuses.
        let was_done = std::mem::replace(done, *done || statuses[process.index()].done);
        let is_news = !was_done || step.announced.iter().any(|what| *what != Announcement::Done);
        if *done && is_news { self.has_ended(statuses) } else { Ok(()) }
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        self.ledgers(statuses).all_delivered(&excused(statuses))?;
        if statuses.iter().any(|status| status.done) || crashed.contains(self.system().root()) {
            return Ok(());
        }
        Err(DETECTED.broken(say!("end-never-detected")))
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.done || !status.ledger.delivered.is_empty()
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.ledger.sent != new.ledger.sent || old.active != new.active && new.active == Some(false)
    }

    fn tally(&self, done: &mut bool, _: &Status, new: &Status) -> bool {
        *done |= new.done;
        true
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Detected(statuses.iter().any(|status| status.done))
    }
}
