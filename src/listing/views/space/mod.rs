//! The values of one search, each stored once, and the steps of each local state, each interpreted once.

mod sequels;

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::abstraction::{self, Abstraction, Holding};
use super::layout::Layout;
use super::offers::Receiver;
use super::step::{Effects, Flow, Machine, Outcome, Purpose, Stop, Trigger};
use super::subject::{Hidden, Subject};
use super::value::{Naming, Slot, Tag, Value};
use super::view::{self, Item, Letter, Merger, Series, Table, View};
use crate::listing::source::Span;
use crate::model::limits::{Limit, Watch};

const MAX_LAYOUTS: usize = 4_000;
/// The work of one operation of the interpreter, in units of about a nanosecond.
const WORK_OF_OPERATION: u64 = 80;

/// A step, with its values stored.
pub(super) struct Move {
    /// Its message has no stamps, and its collections are empty.
    trigger: Trigger<u32>,
    local: Item,
    sends: Vec<(Slot, Item)>,
    leaders: u8,
    is_outward: bool,
    is_telling: bool,
    stamps: Series,
    guess: Option<Span>,
}

impl Move {
    pub(super) fn has_effect(&self) -> bool {
        self.leaders != 0 || !self.sends.is_empty()
    }

    pub(super) fn effect(&self) -> (&[(Slot, Item)], u8) {
        (&self.sends, self.leaders)
    }
}

/// What a view gives rise to.
pub(super) enum Sequel {
    /// Another view, with the last condition on the way that the values did not settle.
    View(View, Option<Span>),
    /// A message that may come to such a receiver, in views that do not keep it.
    Offer(Receiver, u32),
    Outward(Outward),
}

/// A step that a view which does not name its process could notice.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outward {
    pub(super) slot: Slot,
    pub(super) trigger: Trigger<u32>,
    /// Whether it could notice what the step does to the processes that this view names.
    pub(super) is_telling: bool,
}

/// A local state in its place, and the message that it receives, if any.
type Situation = (u16, Slot, Item, Option<Item>);

/// What does not change about a stored message.
#[derive(Clone, Copy, Default)]
struct Postage {
    kind: u32,
    sender: Option<Slot>,
    channel: Option<Slot>,
    is_kept: bool,
    may_be_kept: bool,
}

pub(super) struct Space<'a, 's> {
    pub(super) subject: &'a Subject<'s>,
    pub(super) abstraction: &'a mut Abstraction,
    pub(super) watch: &'a mut Watch,
    /// The work past which the search is given up.
    pub(super) deadline: u64,
    /// Whether there are no processes but the named ones.
    pub(super) is_whole: bool,
    pub(super) layouts: Table<Layout>,
    pub(super) values: Table<Value>,
    postage: Vec<Postage>,
    /// For each layout and slot, the landmarks that this process is.
    titles: Vec<Vec<u8>>,
    moves: FxHashMap<Situation, Rc<[Move]>>,
    blurred: FxHashMap<(u32, Naming), u32>,
    lifted: FxHashMap<(Slot, u32), Rc<[u32]>>,
    mergers: FxHashMap<(Series, Series), Rc<[Merger]>>,
}

impl<'a, 's> Space<'a, 's> {
    pub(super) fn new(
        subject: &'a Subject<'s>,
        abstraction: &'a mut Abstraction,
        (watch, deadline): (&'a mut Watch, u64),
        width: Slot,
    ) -> Flow<Self> {
        let layouts = Table::from_iter(Layout::all(
            width,
            &abstraction.landmarks,
            subject.is_ring,
            subject.by_ids,
        ));
        if layouts.len() > MAX_LAYOUTS {
            return Err(Stop::Unknown(say!("proof-landmarks")));
        }
        let titles = |layout: &Layout| {
            let title = |slot| {
                layout
                    .landmarks
                    .iter()
                    .fold(0, |title, &who| 2 * title + u8::from(who == Some(slot)))
            };
            layout.slots().map(title).collect()
        };
        let (values, postage, moves, blurred, lifted, mergers) = Default::default();
        Ok(Self {
            subject,
            is_whole: width < abstraction.precision.width,
            abstraction,
            watch,
            deadline,
            titles: layouts.iter().map(titles).collect(),
            layouts,
            values,
            postage,
            moves,
            blurred,
            lifted,
            mergers,
        })
    }

    pub(super) fn width(&self) -> Slot {
        self.layouts[0].width
    }

    pub(super) fn charge(&mut self, work: u64) -> Flow<()> {
        self.watch.work += work;
        if self.watch.work > self.deadline { Err(Stop::Limit(Limit::Work)) } else { Ok(()) }
    }

    /// Runs `work` on an interpreter, which is given so many `stamps`.
    pub(super) fn interpret<T>(
        &mut self,
        (layout, me): (&Layout, Slot),
        purpose: Purpose,
        stamps: u32,
        work: impl FnOnce(&mut Machine<'_, 's>) -> Flow<T>,
    ) -> Flow<T> {
        let mut machine =
            Machine::new(self.subject, self.abstraction, (layout, me), purpose, stamps as u8);
        let (result, operations) = (work(&mut machine), machine.operations());
        self.charge((8 + operations) * WORK_OF_OPERATION).and(result)
    }

    fn store(&mut self, value: Value) -> u32 {
        let (position, is_new) = self.values.insert_full(value);
        if is_new {
            let value = &self.values[position];
            self.postage.push(if value.is_message() {
                self.postage_of(value)
            } else {
                Postage::default()
            });
        }
        position as u32
    }

    fn postage_of(&self, message: &Value) -> Postage {
        let (kind, sender) = (abstraction::kind(message), message.parts()[0].owner().flatten());
        let is_in_line = self.abstraction.holdings[kind] == Holding::InLine;
        Postage {
            kind: kind as u32,
            sender,
            channel: if self.subject.is_one_way { Some(0) } else { sender }.filter(|_| is_in_line),
            is_kept: self.abstraction.keeps(message),
            may_be_kept: self.abstraction.may_keep(message),
        }
    }

    pub(super) fn keeps(&self, message: u32) -> bool {
        self.postage[message as usize].is_kept
    }

    pub(super) fn letter(&self, to: Slot, message: Item) -> Letter {
        Letter {
            to,
            channel: self.postage[message.value as usize].channel,
            message,
            is_repeated: false,
        }
    }

    pub(super) fn item(&mut self, value: &Value) -> Item {
        let stamps = value.stamps() as u32;
        let packed = |stamp: u8| (stamps & ((1 << stamp) - 1)).count_ones() as u8;
        Item {
            value: self.store(if stamps == 0 { value.clone() } else { value.restamped(packed) }),
            stamps,
        }
    }

    pub(super) fn value(&self, item: Item) -> Value {
        let (value, ranks) = (
            &self.values[item.value as usize],
            SmallVec::<[u8; 16]>::from_iter(view::bits(item.stamps)),
        );
        if item.stamps == 0 {
            value.clone()
        } else {
            value.restamped(|stamp| ranks[usize::from(stamp)])
        }
    }

    /// A stored value with the names of `naming` and no stamps. A message also loses the members of
    /// its collections, and a local state its majorities.
    pub(super) fn blurred(&mut self, value: u32, naming: Naming) -> u32 {
        if let Some(&known) = self.blurred.get(&(value, naming)) {
            return known;
        }
        let blurred = self.values[value as usize].unstamped().projected(naming);
        let blurred = self.store(if blurred.is_message() {
            blurred.emptied()
        } else {
            let mut parts = blurred.parts().to_vec();
            parts[self.subject.position(Hidden::Majorities)] = Value::None;
            Value::tuple(Tag::Plain, parts)
        });
        self.blurred.insert((value, naming), blurred);
        self.watch.work += 20 * WORK_OF_OPERATION;
        blurred
    }

    pub(super) fn stored(&mut self, trigger: Trigger<u32>, outcome: &Outcome) -> Move {
        let effects = &outcome.effects;
        let (local, sends) = (
            self.item(&outcome.local),
            effects.sends.iter().map(|(to, message)| (*to, self.item(message))).collect_vec(),
        );
        let given = outcome.given as u32;
        let count = sends
            .iter()
            .fold(local.stamps | given, |stamps, sent| stamps | sent.1.stamps)
            .count_ones();
        let Effects { leaders, is_outward, is_telling, guess, .. } = *effects;
        Move {
            trigger,
            local,
            sends,
            leaders,
            is_outward,
            is_telling,
            stamps: (count, given),
            guess: guess.0,
        }
    }

    fn moves(&mut self, situation @ (layout, me, local, message): Situation) -> Flow<Rc<[Move]>> {
        if let Some(known) = self.moves.get(&situation) {
            return Ok(known.clone());
        }
        let stamps = (local.stamps | message.map_or(0, |message| message.stamps)).count_ones();
        let (layout, local, mut moves) =
            (self.layouts[usize::from(layout)].clone(), self.value(local), Vec::new());
        let (triggers, is_kept) = match message {
            Some(message) => {
                (vec![Trigger::Receive(self.value(message))], self.keeps(message.value))
            }
            None => (self.subject.impulses.iter().copied().map(Trigger::Own).collect(), false),
        };
        let outcomes = self.interpret((&layout, me), Purpose::Step, stamps, |machine| {
            machine.steps(&local, &triggers, is_kept)
        })?;
        for (trigger, outcomes) in triggers.iter().zip(outcomes) {
            let trigger = match trigger {
                &Trigger::Own(impulse) => Trigger::Own(impulse),
                Trigger::Receive(_) => {
                    Trigger::Receive(self.blurred(message.unwrap_or_default().value, Naming::SAME))
                }
            };
            moves.extend(outcomes.iter().map(|outcome| self.stored(trigger, outcome)));
        }
        self.charge(30 * WORK_OF_OPERATION * moves.len() as u64)?;
        Ok(self.moves.entry(situation).or_insert(moves.into()).clone())
    }

    /// The messages that a view does not keep, and that the process in the slot `me` would see as `offer`.
    fn lifted(&mut self, me: Slot, offer: u32) -> Flow<Rc<[u32]>> {
        if let Some(known) = self.lifted.get(&(me, offer)) {
            return Ok(known.clone());
        }
        let (layout, message) = (self.layouts[0].clone(), self.values[offer as usize].clone());
        let all =
            self.interpret((&layout, me), Purpose::Step, 0, |machine| machine.lifted(&message))?;
        let mut all = all.into_iter().map(|message| self.store(message)).collect_vec();
        all.retain(|&message| {
            !self.keeps(message)
                && (!self.is_whole || self.postage[message as usize].sender.is_some())
        });
        Ok(self.lifted.entry((me, offer)).or_insert(all.into()).clone())
    }
}
