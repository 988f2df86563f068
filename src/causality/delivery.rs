//! Whether messages are received in FIFO order, and in causal order.
//!
//! A message overtakes another to the same process if it is sent after it and received before it. One that is
//! still in transit can only arrive after all the others. One that is lost never arrives, and so is left out.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::events::Events;
use crate::trace::recording::{Fate, Message};

/// Two messages to one process. It receives `later` first, though `earlier` was sent before it.
#[derive(Clone, Copy)]
pub(crate) struct Overtaking<'a> {
    pub(crate) earlier: &'a Message,
    pub(crate) later: &'a Message,
}

/// For each order, two messages that break it, unless it holds.
pub(crate) struct Overtakings<'a> {
    pub(crate) fifo: Option<Overtaking<'a>>,
    pub(crate) causal: Option<Overtaking<'a>>,
}

/// A message with its place in the order of sending, which also orders the messages of one event.
#[derive(Clone, Copy)]
struct Posted<'a> {
    message: &'a Message,
    /// A duplicate has the place of its original. If one event sent several equal messages, the original is
    /// only known to lie from the first of them to the last.
    first: usize,
    last: usize,
}

/// For each sender and receiver, their messages in the order of sending. Each comes with the latest step at
/// which it or an earlier one arrives.
struct Channels<'a>(FxHashMap<[usize; 2], Vec<(Posted<'a>, usize)>>);

impl<'a> Channels<'a> {
    fn new(all: &[Posted<'a>]) -> Self {
        let mut channels: FxHashMap<_, Vec<(Posted, usize)>> = FxHashMap::default();
        for &posted in all.iter().sorted_by_key(|posted| posted.last) {
            let channel = channels.entry([posted.message.from, posted.message.to]).or_default();
            let latest = channel.last().map_or(0, |&(_, latest)| latest);
            channel.push((posted, latest.max(posted.message.ended.unwrap_or(usize::MAX))));
        }
        Self(channels)
    }

    /// The oldest message from `sender` that has yet to arrive where `received` does, when it does.
    fn oldest_awaited(&self, sender: usize, received: &Message) -> Option<Posted<'a>> {
        let (channel, now) = (self.0.get(&[sender, received.to])?, received.ended?);
        let arrived = channel.partition_point(|&(_, latest)| latest <= now);
        channel.get(arrived).map(|&(posted, _)| posted)
    }
}

impl<'a> Overtakings<'a> {
    /// This takes one binary search for each receipt and process.
    pub(crate) fn among(events: &Events<'a>) -> Self {
        let all = posted(&events.recording.messages);
        let channels = Channels::new(&all);
        let received = || all.iter().filter(|posted| posted.message.fate == Fate::Received);
        let fifo = received().find_map(|later| {
            let earlier = channels.oldest_awaited(later.message.from, later.message)?;
            let pair = Overtaking { earlier: earlier.message, later: later.message };
            (earlier.last < later.first).then_some(pair)
        });
        // Once FIFO order holds, only a message from another sender can be overtaken.
        let causal = fifo.or_else(|| {
            let by_send = received().map(|posted| posted.message).into_group_map_by(|m| m.sent);
            events.recording.stamps().enumerate().find_map(|(step, stamps)| {
                let (messages, stamps) = (by_send.get(&step)?, stamps?);
                messages.iter().find_map(|&later| {
                    let mut others = stamps.vector.iter().filter(|entry| *entry.0 != later.from);
                    others.find_map(|(&sender, known)| {
                        let earlier = channels.oldest_awaited(sender, later)?.message;
                        let is_known = events.rank(earlier.sent) as u64 <= known;
                        is_known.then_some(Overtaking { earlier, later })
                    })
                })
            })
        });
        Self { fifo, causal }
    }
}

/// The messages that are received or still in transit. A register that is read again gives no new message.
fn posted(messages: &[Message]) -> Vec<Posted<'_>> {
    let (mut places, mut all) = (FxHashMap::default(), Vec::new());
    for (place, message) in messages.iter().enumerate() {
        let equals = places.entry((message.sent, message.to, &message.text)).or_insert([place; 2]);
        let [first, last] = if message.since == message.sent {
            equals[1] = place;
            [place; 2]
        } else {
            *equals
        };
        let is_first_receipt =
            message.fate == Fate::Received && message.ended != Some(message.since);
        if is_first_receipt || message.fate == Fate::InFlight {
            all.push(Posted { message, first, last });
        }
    }
    all
}
