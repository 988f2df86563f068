//! The underlying computation of snapshots and termination detection: a few transfers between
//! neighbours, which the algorithm must carry.
//!
//! With K transfers each, the k-th of process p has the value (p − 1)K + k.

use std::collections::BTreeSet;

use super::{Inputs, Judgement, Property};
use crate::model::{Input, Pid, PidSet, System, input};

pub(super) const FAITHFUL: Property = Property::safety("faithful", phrase!("demands-faithful"));
pub(super) const DELIVERED: Property =
    Property::liveness("delivered", phrase!("demands-delivered"));

/// One process's part in the computation.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Ledger {
    /// The receiver of each of its transfers, in order.
    pub(super) sent: Vec<Pid>,
    pub(super) delivered: BTreeSet<u64>,
    /// How many of its transfers it made before its latest crash. Those need not be delivered.
    forgotten: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) from: Pid,
    pub(super) to: Pid,
    pub(super) value: u64,
    /// How many transfers its sender made before this one.
    pub(super) rank: usize,
}

impl Transfer {
    /// The transfer as the subject of a sentence, such as `transfer 3, from 2 to 1,`.
    pub(super) fn described(self, system: &System) -> String {
        let [from, to] = [self.from, self.to].map(|process| system.shown(process));
        say!("transfer-as-subject", value = self.value, from, to)
    }
}

fn each(system: &System) -> u64 {
    system.transfers.unwrap_or(0).into()
}

fn value(system: &System, from: Pid, rank: usize) -> u64 {
    from.index() as u64 * each(system) + rank as u64 + 1
}

/// Why `process` cannot make a transfer to `to`, as the end of a sentence that starts with its name.
pub(super) fn why_no_transfer(system: &System, process: Pid, to: Pid, is_idle: bool) -> String {
    let cause = match system.network.channel(process, to) {
        None => say!("input-to-stranger", other = system.shown(to)),
        Some(_) if is_idle => say!("input-while-idle"),
        Some(_) => {
            let made = say!("n-transfers", n = each(system));
            say!("inputs-spent", made, option = "transfers")
        }
    };
    input::TRANSFER.refused(cause)
}

impl Ledger {
    /// The transfers that `process` may make next.
    pub(super) fn inputs(&self, system: &System, process: Pid) -> Inputs {
        if self.sent.len() as u64 == each(system) {
            return Inputs::new();
        }
        let value = value(system, process, self.sent.len());
        system.network.neighbours(process).map(|to| Input::Transfer { to, value }).collect()
    }

    pub(super) fn crash(&mut self) {
        self.forgotten = self.sent.len();
    }

    pub(super) fn deliver(&mut self, system: &System, process: Pid, value: u64) -> Judgement {
        if !self.delivered.insert(value) {
            let process = system.shown(process);
            return Err(FAITHFUL.broken(say!("transfer-delivered-twice", process, value)));
        }
        Ok(())
    }
}

pub(super) struct Ledgers<'a, S> {
    pub(super) system: &'a System,
    pub(super) statuses: &'a [S],
}

impl<S: AsRef<Ledger>> Ledgers<'_, S> {
    fn ledger(&self, process: Pid) -> &Ledger {
        self.statuses[process.index()].as_ref()
    }

    pub(super) fn sent_by(&self, from: Pid) -> impl Iterator<Item = Transfer> {
        let sent = self.ledger(from).sent.iter().enumerate();
        sent.map(move |(rank, &to)| Transfer {
            from,
            to,
            value: value(self.system, from, rank),
            rank,
        })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Transfer> {
        self.system.network.processes().flat_map(|from| self.sent_by(from))
    }

    /// The transfer of `value` to `to`, if one has been made.
    pub(super) fn find(&self, to: Pid, value: u64) -> Option<Transfer> {
        let sender = value.checked_sub(1)?.checked_div(each(self.system))?;
        let rank = ((value - 1) % each(self.system)) as usize;
        let ledger: &Ledger = self.statuses.get(usize::try_from(sender).ok()?)?.as_ref();
        let transfer = Transfer { from: Pid::from_index(sender as usize), to, value, rank };
        (ledger.sent.get(rank) == Some(&to)).then_some(transfer)
    }

    /// Whether it must be delivered: its sender has not crashed since, nor is its receiver down.
    pub(super) fn is_owed(&self, transfer: Transfer, crashed: &PidSet) -> bool {
        transfer.rank >= self.ledger(transfer.from).forgotten && !crashed.contains(transfer.to)
    }

    /// The first transfer that must be delivered, and has not been yet.
    pub(super) fn in_flight(&self, crashed: &PidSet) -> Option<Transfer> {
        let arrived = |t: &Transfer| self.ledger(t.to).delivered.contains(&t.value);
        self.all().find(|transfer| self.is_owed(*transfer, crashed) && !arrived(transfer))
    }

    pub(super) fn faithful(&self, process: Pid) -> Judgement {
        let mut delivered = self.ledger(process).delivered.iter();
        delivered.find(|&&value| self.find(process, value).is_none()).map_or(Ok(()), |value| {
            let process = self.system.shown(process);
            Err(FAITHFUL.broken(say!("transfer-invented", process, value)))
        })
    }

    pub(super) fn all_delivered(&self, crashed: &PidSet) -> Judgement {
        self.in_flight(crashed).map_or(Ok(()), |transfer| {
            let transfer = transfer.described(self.system);
            Err(DELIVERED.broken(say!("transfer-never-delivered", transfer)))
        })
    }
}
