//! Snapshots: the recorded states and channels form a consistent cut of the computation.
//!
//! A process's state is all that it has transferred and delivered when it announces `recorded`.

use std::collections::BTreeSet;

use super::rules::{BuiltIn, Rules, named, survivors};
use super::transfers::{DELIVERED, FAITHFUL, Ledger, Ledgers, Transfer, why_no_transfer};
use super::{Descriptor, Inputs, Judgement, Observed, Outcome, Property, Task};
use crate::model::Initiators;
use crate::model::announcement::AnnouncementKind;
use crate::model::input::{self, InputKind};
use crate::model::{Announcement, Input, Pid, PidSet, announcement};

const CONSISTENT: Property = Property::safety("consistent", phrase!("demands-consistent"));
const CHANNELS: Property = Property::liveness("channels", phrase!("demands-channels"));
const COMPLETES: Property = Property::liveness("completes", phrase!("demands-completes"));
const DONE: Property = Property::liveness("done", phrase!("demands-part-done"));

pub(super) const SNAPSHOT: Descriptor = Descriptor {
    noun: phrase!("noun-snapshots"),
    initiators: Initiators::OneByDefault,
    inputs: &[&input::TRANSFER],
    transfers: Some(1),
    announcements: &[
        &announcement::DELIVERED,
        &announcement::RECORDED,
        &announcement::IN_CHANNEL,
        &announcement::DONE,
    ],
    outcomes: Some(phrase!("outcomes-snapshots")),
    crash_caveat: Some(phrase!("caveat-snapshot")),
    ..Descriptor::new::<Snapshot>("snapshot", "instantané")
};

pub(super) struct Snapshot(Task);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    ledger: Ledger,
    recorded: Option<Ledger>,
    in_channels: BTreeSet<u64>,
    done: bool,
}

impl AsRef<Ledger> for Status {
    fn as_ref(&self) -> &Ledger {
        &self.ledger
    }
}

impl Status {
    /// Its transfers and deliveries before the cut: all of them so far, if it has not recorded.
    fn past(&self) -> &Ledger {
        self.recorded.as_ref().unwrap_or(&self.ledger)
    }
}

/// Whether `transfer` was made before the cut, and whether it was delivered before it.
fn sides(statuses: &[Status], transfer: Transfer) -> (bool, bool) {
    let [sender, receiver] = [transfer.from, transfer.to].map(|end| statuses[end.index()].past());
    (transfer.rank < sender.sent.len(), receiver.delivered.contains(&transfer.value))
}

impl Snapshot {
    fn ledgers<'a>(&'a self, statuses: &'a [Status]) -> Ledgers<'a, Status> {
        Ledgers { system: self.system(), statuses }
    }

    /// Judges one transfer. With `has_ended`, one that crosses the cut must be recorded by now.
    fn judge(
        &self,
        statuses: &[Status],
        crashed: &PidSet,
        transfer: Transfer,
        has_ended: bool,
    ) -> Judgement {
        let receiver = &statuses[transfer.to.index()];
        if !self.ledgers(statuses).is_owed(transfer, crashed) {
            return Ok(());
        }
        let is_noted = receiver.in_channels.contains(&transfer.value);
        let described = || transfer.described(self.system());
        let (property, sentence) = match sides(statuses, transfer) {
            (false, true) => {
                (CONSISTENT, say!("snapshot-cut-inconsistent", transfer = described()))
            }
            (false, _) if is_noted => {
                (CHANNELS, say!("snapshot-recorded-though-later", transfer = described()))
            }
            (_, true) if is_noted => {
                (CHANNELS, say!("snapshot-recorded-though-delivered", transfer = described()))
            }
            (true, false) if !is_noted && receiver.done => {
                (CHANNELS, say!("snapshot-done-without-recording", transfer = described()))
            }
            (true, false) if !is_noted && has_ended => {
                (CHANNELS, say!("snapshot-crossing-not-recorded", transfer = described()))
            }
            _ => return Ok(()),
        };
        Err(property.broken(sentence))
    }

    /// Judges the transfers sent to `process`, and those that it has delivered or recorded.
    fn inbound(&self, process: Pid, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let (ledgers, status) = (self.ledgers(statuses), &statuses[process.index()]);
        ledgers.faithful(process)?;
        if let Some(value) =
            status.in_channels.iter().find(|&&v| ledgers.find(process, v).is_none())
        {
            let process = self.system().shown(process);
            return Err(CHANNELS.broken(say!("snapshot-invents-transfer", process, value)));
        }
        if status.done {
            let around = self.system().network.neighbours(process).flat_map(|p| ledgers.sent_by(p));
            return around
                .filter(|t| t.to == process)
                .try_for_each(|t| self.judge(statuses, crashed, t, false));
        }
        let claimed = status.ledger.delivered.iter().chain(&status.in_channels);
        claimed
            .filter_map(|&v| ledgers.find(process, v))
            .try_for_each(|t| self.judge(statuses, crashed, t, false))
    }

    fn nobody_lacks(
        &self,
        property: Property,
        lacking: Vec<Pid>,
        what: &AnnouncementKind,
    ) -> Judgement {
        if lacking.is_empty() {
            return Ok(());
        }
        let (who, n) = (named(self.system(), &lacking), lacking.len());
        Err(property.broken(say!("snapshot-unfinished", who, n, word = what.spoken())))
    }
}

impl BuiltIn for Snapshot {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(task: &Task) -> Vec<Property> {
        let done = task.promises_done.then_some(DONE);
        [CONSISTENT, CHANNELS, COMPLETES]
            .into_iter()
            .chain(done)
            .chain([FAITHFUL, DELIVERED])
            .collect()
    }
}

impl Rules for Snapshot {
    type Status = Status;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn inputs(&self, process: Pid, status: &Status) -> Inputs {
        status.ledger.inputs(self.system(), process)
    }

    fn why_not(&self, process: Pid, _: &Status, _: &InputKind, to: Option<Pid>) -> String {
        why_no_transfer(self.system(), process, to.unwrap_or(process), false)
    }

    fn crash(&self, status: &mut Status) {
        status.ledger.crash();
    }

    fn input(&self, status: &mut Status, input: Input) {
        if let Input::Transfer { to, .. } = input {
            status.ledger.sent.push(to);
        }
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let name = || self.system().shown(process);
        match *what {
            Announcement::Delivered(value) => {
                status.ledger.deliver(self.system(), process, value)?
            }
            Announcement::Recorded if status.recorded.is_some() => {
                return Err(CONSISTENT.broken(say!("snapshot-state-twice", process = name())));
            }
            Announcement::Recorded => status.recorded = Some(status.ledger.clone()),
            Announcement::InChannel(value) if !status.in_channels.insert(value) => {
                return Err(CHANNELS.broken(say!(
                    "snapshot-transfer-twice",
                    process = name(),
                    value
                )));
            }
            Announcement::InChannel(_) => {}
            Announcement::Done if status.recorded.is_none() => {
                return Err(COMPLETES.broken(say!("snapshot-done-first", process = name())));
            }
            Announcement::Done => status.done = true,
            _ => self.foreign(process, what)?,
        }
        Ok(())
    }

    fn always(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        self.system()
            .network
            .processes()
            .try_for_each(|process| self.inbound(process, statuses, crashed))
    }

    fn observe(
        &self,
        step: Observed,
        (): &mut (),
        statuses: &mut [Status],
        crashed: &PidSet,
    ) -> Judgement {
        let process = step.process;
        self.fold(step, &mut statuses[process.index()])?;
        let ledgers = self.ledgers(statuses);
        // Unless the step moves the cut, only the transfers that it announces need judging.
        let is_harmless = |what: &Announcement| match *what {
            Announcement::Delivered(value) | Announcement::InChannel(value) => ledgers
                .find(process, value)
                .is_some_and(|t| self.judge(statuses, crashed, t, false).is_ok()),
            _ => false,
        };
        if step.input.is_none() && step.announced.iter().all(is_harmless) {
            return Ok(());
        }
        if !step.announced.is_empty() {
            self.inbound(process, statuses, crashed)?;
        }
        ledgers.sent_by(process).try_for_each(|t| self.judge(statuses, crashed, t, false))
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let ledgers = self.ledgers(statuses);
        ledgers.all_delivered(crashed)?;
        let unrecorded = survivors(statuses, crashed, |status| status.recorded.is_none());
        let initiators = &self.system().initiators;
        // No snapshot is demanded if the initiators are down and no survivor has recorded.
        if unrecorded.len() + crashed.len() == statuses.len()
            && initiators.iter().all(|initiator| crashed.contains(initiator))
        {
            return Ok(());
        }
        self.nobody_lacks(COMPLETES, unrecorded, &announcement::RECORDED)?;
        ledgers.all().try_for_each(|transfer| self.judge(statuses, crashed, transfer, true))?;
        let undone = survivors(statuses, crashed, |status| self.0.promises_done && !status.done);
        self.nobody_lacks(DONE, undone, &announcement::DONE)
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.done || !status.ledger.delivered.is_empty() || !status.in_channels.is_empty()
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        (&old.ledger.sent, &old.in_channels) != (&new.ledger.sent, &new.in_channels)
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        let ledgers = self.ledgers(statuses);
        let those = |test: &dyn Fn(Transfer) -> bool| {
            ledgers.all().filter(|&t| test(t)).map(|t| (t.from, t.to, t.value)).collect()
        };
        Outcome::Snapshot {
            recorded: statuses.iter().filter(|status| status.recorded.is_some()).count(),
            delivered: those(&|transfer| sides(statuses, transfer) == (true, true)),
            in_channels: those(&|t| statuses[t.to.index()].in_channels.contains(&t.value)),
        }
    }
}
