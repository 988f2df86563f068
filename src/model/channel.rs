//! The rules of a channel: which message can be delivered, and what each kind of fault does to it.
//!
//! The simulator, the checker and real nodes store their messages in different ways, but all of
//! them ask this type what happens to those messages.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::step::{Envelope, Step};
use super::{Channels, Fault, Pid, PidSet, System};

/// The channel from one process to another, or from a process to itself.
#[derive(Clone, Copy)]
pub(crate) struct Channel<'a> {
    system: &'a System,
    pub(crate) from: Pid,
    pub(crate) to: Pid,
}

/// What happens to a message when it is sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Posting {
    Queued,
    /// It replaces the message that the channel held.
    Overwrites,
    Lost,
}

/// What a step does to the message that it receives, loses or duplicates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handling {
    Removes,
    /// The message stays, as when a register is read.
    Keeps,
    /// A copy goes right behind the message.
    Duplicates,
}

impl System {
    #[inline]
    pub(crate) fn channel(&self, from: Pid, to: Pid) -> Channel<'_> {
        Channel { system: self, from, to }
    }
}

impl Channel<'_> {
    /// A channel from a process to itself is always FIFO.
    pub(crate) fn is_fifo(self) -> bool {
        self.system.channels != Channels::Unordered || self.from == self.to
    }

    #[inline]
    fn is_register(self) -> bool {
        self.system.channels == Channels::Registers && self.from != self.to
    }

    /// Whether it can lose and duplicate. A register cannot, nor can a channel to oneself. A liar
    /// needs no help to omit or repeat a message.
    pub(crate) fn can_fail(self) -> bool {
        self.from != self.to && !self.is_register() && !self.system.liars.contains(self.from)
    }

    /// How many of its messages, from the oldest on, may be delivered next.
    pub(crate) fn reach(self) -> usize {
        if self.is_fifo() { 1 } else { usize::MAX }
    }

    pub(crate) fn posting(self, is_receiver_down: bool) -> Posting {
        match () {
            () if self.is_register() => Posting::Overwrites,
            () if is_receiver_down && self.system.liars.contains(self.to) => Posting::Lost,
            () if is_receiver_down && !self.outlasts_crash() => Posting::Lost,
            () => Posting::Queued,
        }
    }

    #[inline]
    pub(crate) fn handling<M>(self, step: &Step<M>) -> Handling {
        match step {
            Step::Duplicate(_) => Handling::Duplicates,
            _ if self.is_register() => Handling::Keeps,
            _ => Handling::Removes,
        }
    }

    /// Whether its messages stay in it while the receiver is down.
    pub(crate) fn outlasts_crash(self) -> bool {
        self.is_register() || self.can_fail() && self.system.faults.spares_inbox()
    }

    /// Whether properties can see this channel's messages. They see none for a receiver that is `down`,
    /// except in a register, even though such a message may arrive after a restart. They see no lie.
    pub(crate) fn is_seen(self, down: &PidSet) -> bool {
        (!down.contains(self.to) || self.is_register()) && !self.system.liars.contains(self.from)
    }

    /// The steps by which `fault` can strike its `messages`: one for each, oldest first.
    pub(crate) fn faults<'m, M: Clone + Eq + Hash + 'm>(
        self,
        fault: Fault,
        messages: impl IntoIterator<Item = &'m M>,
    ) -> Vec<Step<M>> {
        let mut copies = FxHashMap::<&M, u32>::default();
        let struck = messages.into_iter().take_while(|_| self.can_fail()).filter_map(|message| {
            let older_copies = *copies.entry(message).and_modify(|older| *older += 1).or_default();
            Envelope { older_copies, ..Envelope::new(self.from, message.clone()) }.struck_by(fault)
        });
        struck.collect()
    }

    /// The losses that a crash at either end allows. If only the sender is down, a FIFO channel loses
    /// its newest message first, so that a prefix of what was sent arrives.
    pub(crate) fn losses_due_to_crash<'m, M: Clone + Eq + Hash + 'm>(
        self,
        is_receiver_down: bool,
        messages: impl IntoIterator<Item = &'m M>,
    ) -> Vec<Step<M>> {
        let exposed = messages.into_iter().take_while(|_| self.system.faults.loses_in_flight());
        let mut losses = self.faults(Fault::Lose, exposed);
        if self.is_fifo() && !is_receiver_down {
            losses.drain(..losses.len().saturating_sub(1));
        }
        for loss in &mut losses {
            if let Step::Lose(envelope) = loss {
                envelope.is_due_to_crash = true;
            }
        }
        losses
    }
}
