//! The names in use at one agent. Each has its own process of the protocol, and its clients.

use std::collections::{HashMap, HashSet, VecDeque};

use tokio::sync::oneshot;

use super::protocol::{Event, Member, Message, Stage};
use super::state::{Slot, State};
use super::wire::{Claim, Files, Packet};
use crate::error::{Error, Result};
use crate::model::{Network, Pid, PidSet, Scenario, Site, System};
use crate::problem::Problem;

pub(super) const MOST_NAMES: usize = 4096;

pub(super) struct Waiter {
    /// Tells one request of a client from all others.
    pub(super) ticket: u64,
    pub(super) pid: Option<i32>,
    pub(super) is_patient: bool,
    /// Takes the fence and the hold, or `None` if the name is busy.
    pub(super) answer: oneshot::Sender<Result<Option<(u64, Files)>>>,
}

struct Holder {
    /// None, if an earlier agent granted it.
    ticket: Option<u64>,
    claim: Claim,
    slot: Slot,
}

struct Entry {
    member: Member,
    holder: Option<Holder>,
    /// While there is no holder, the member asks for the first.
    waiters: VecDeque<Waiter>,
}

pub(super) struct Table {
    system: System,
    me: Pid,
    state: State,
    /// Stands for every name that has no entry. Its clock is that of all names.
    idle: Member,
    entries: HashMap<String, Entry>,
    /// Names whose holder will not say when it ends.
    unattended: HashSet<String>,
    pub(super) outbox: Vec<(Pid, Packet)>,
}

impl Table {
    pub(super) fn new(
        members: usize,
        me: Pid,
        state: State,
        survivors: Vec<(Claim, Slot)>,
    ) -> Result<Self> {
        let network: Network = format!("complete:{members}").parse()?;
        let mut table = Self {
            system: System::new(&Scenario::new(network), Problem::MutualExclusion.needs())?,
            me,
            idle: Member::recovered(state.saved_clock(), None),
            state,
            entries: HashMap::new(),
            unattended: HashSet::new(),
            outbox: Vec::new(),
        };
        for (claim, slot) in survivors {
            let name = claim.name.clone();
            let member = Member::recovered(table.idle.clock, claim.fence.or(Some(0)));
            let holder = Some(Holder { ticket: None, claim, slot });
            table.unattended.insert(name.clone());
            table.entries.insert(name, Entry { member, holder, waiters: VecDeque::new() });
        }
        Ok(table)
    }

    pub(super) fn linked(&self) -> &PidSet {
        &self.idle.linked
    }

    pub(super) fn has_unattended(&self) -> bool {
        !self.unattended.is_empty()
    }

    pub(super) fn enqueue(&mut self, name: &str, waiter: Waiter) -> Result<()> {
        if !waiter.is_patient {
            self.probe(name)?;
        }
        let is_full = self.entries.len() >= MOST_NAMES;
        match self.entries.get_mut(name) {
            Some(entry) if waiter.is_patient => entry.waiters.push_back(waiter),
            Some(_) => _ = waiter.answer.send(Ok(None)),
            None if is_full => {
                let message = format!("it has {MOST_NAMES} names in use, which is the limit");
                _ = waiter.answer.send(Err(Error::new(message)));
            }
            None => {
                let entry = Entry { waiters: [waiter].into(), ..self.vacant() };
                self.settle(name.to_owned(), entry)?;
            }
        }
        Ok(())
    }

    /// A client waits no more, or has closed its copy of a hold.
    pub(super) fn leave(&mut self, name: &str, ticket: u64) -> Result<()> {
        let Some(entry) = self.entries.get_mut(name) else { return Ok(()) };
        if entry.holder.as_ref().is_some_and(|holder| holder.ticket == Some(ticket)) {
            self.unattended.insert(name.to_owned());
            return self.probe(name);
        }
        let is_asking = entry.holder.is_none() && entry.waiters[0].ticket == ticket;
        entry.waiters.retain(|waiter| waiter.ticket != ticket);
        if is_asking { self.apply(name, Event::Leave) } else { Ok(()) }
    }

    /// Ends the hold on `name` if its OS lock has gone. Nothing else ends a hold.
    fn probe(&mut self, name: &str) -> Result<()> {
        let holder = self.entries.get_mut(name).map(|entry| &mut entry.holder);
        let Some(ended) = holder.and_then(|holder| holder.take_if(|h| h.slot.is_free())) else {
            return Ok(());
        };
        self.state.recycle(ended.slot);
        self.unattended.remove(name);
        self.apply(name, Event::Leave)
    }

    pub(super) fn probe_unattended(&mut self) -> Result<()> {
        self.unattended.clone().iter().try_for_each(|name| self.probe(name))
    }

    pub(super) fn claims(&mut self) -> Result<Vec<Claim>> {
        self.names().iter().try_for_each(|name| self.probe(name))?;
        let mut claims = Vec::new();
        for (name, entry) in &self.entries {
            claims.extend(entry.holder.as_ref().map(|holder| holder.claim.clone()));
            let claim = |w: &Waiter| Claim { name: name.clone(), pid: w.pid, fence: None };
            claims.extend(entry.waiters.iter().map(claim));
        }
        Ok(claims)
    }

    pub(super) fn receive(&mut self, from: Pid, name: &str, message: Message) -> Result<()> {
        let event = Event::Received(from, message);
        match message {
            Message::Hello(_) => self.apply_to_all(event),
            // The hold may be over, and the news of that still on its way.
            Message::Attempt(_) => self.probe(name).and_then(|()| self.apply(name, event)),
            _ => self.apply(name, event),
        }
    }

    pub(super) fn opened(&mut self, other: Pid) -> Result<()> {
        self.apply_to_idle("", Event::Opened(other))
    }

    pub(super) fn broken(&mut self, other: Pid) -> Result<()> {
        self.apply_to_all(Event::Broken(other))
    }

    fn names(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    fn vacant(&self) -> Entry {
        Entry { member: self.idle.clone(), holder: None, waiters: VecDeque::new() }
    }

    fn apply_to_all(&mut self, event: Event) -> Result<()> {
        self.apply_to_idle("", event)?;
        self.names().iter().try_for_each(|name| self.apply(name, event))
    }

    fn apply_to_idle(&mut self, name: &str, event: Event) -> Result<()> {
        let mut member = self.idle.clone();
        self.step(name, &mut member, event)?;
        self.idle = member;
        Ok(())
    }

    fn apply(&mut self, name: &str, event: Event) -> Result<()> {
        let Some((name, mut entry)) = self.entries.remove_entry(name) else {
            return self.apply_to_idle(name, event);
        };
        self.step(&name, &mut entry.member, event)?;
        if entry.member.stage == Stage::Idle && !matches!(event, Event::Leave) {
            entry.turn_away();
        }
        self.settle(name, entry)
    }

    /// Asks for the next waiter, or grants it the name. Keeps the entry unless it is idle.
    fn settle(&mut self, name: String, mut entry: Entry) -> Result<()> {
        while entry.holder.is_none() {
            let Some(first) = entry.waiters.front() else { return Ok(()) };
            match entry.member.stage {
                Stage::Idle => {
                    let event = if first.is_patient { Event::Request } else { Event::Attempt };
                    self.step(&name, &mut entry.member, event)?;
                    if entry.member.stage == Stage::Idle {
                        entry.turn_away();
                    }
                }
                Stage::Holding { fence } => self.grant(&name, &mut entry, fence)?,
                Stage::Wanting | Stage::Asking { .. } => break,
            }
        }
        self.entries.insert(name, entry);
        Ok(())
    }

    fn grant(&mut self, name: &str, entry: &mut Entry, fence: u64) -> Result<()> {
        let waiter = entry.waiters.pop_front().expect("it asked for a waiter");
        let claim = Claim { name: name.to_owned(), pid: waiter.pid, fence: Some(fence) };
        match self.state.hold(&claim) {
            Ok((slot, files)) => {
                entry.holder = Some(Holder { ticket: Some(waiter.ticket), claim, slot });
                // If the client has gone, the files close here, and word of its leaving follows.
                _ = waiter.answer.send(Ok(Some((fence, files))));
                Ok(())
            }
            Err(error) => {
                _ = waiter.answer.send(Err(error));
                self.step(name, &mut entry.member, Event::Leave)
            }
        }
    }

    fn step(&mut self, name: &str, member: &mut Member, event: Event) -> Result<()> {
        member.clock = self.idle.clock;
        let effects = member.take(Site::new(&self.system, self.me), event);
        self.idle.clock = member.clock;
        self.state.cover(member.clock)?;
        for sent in effects.sent {
            self.outbox.push((sent.to, Packet::About(name.to_owned(), sent.message)));
        }
        Ok(())
    }
}

impl Entry {
    /// The first waiter's attempt has failed.
    fn turn_away(&mut self) {
        if let Some(waiter) = self.waiters.pop_front() {
            _ = waiter.answer.send(Ok(None));
        }
    }
}
