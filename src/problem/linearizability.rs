//! The search for an order in which concurrent operations could have taken effect, one at a time.
//!
//! It goes from reply to reply, and *places* an open operation only when some reply needs that (Lowe, 2017). A *way* is
//! the object's state with the open operations that are placed. `docs/histories.md` has the argument for each shortcut.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use crate::model::shortcut::Condition;

/// What is known of an operation, whatever the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Nature {
    /// It never changes the state.
    Reads,
    /// It always leaves the same state, and any reply suits it.
    Overwrites,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operation {
    /// Equal for two operations that do the same and have the same reply.
    pub(crate) call: u32,
    pub(crate) nature: Nature,
    /// The times of its invocation and of its reply. One with no reply may take effect at any later time, or never.
    pub(crate) begins: usize,
    pub(crate) ends: Option<usize>,
}

/// The state that a call leaves, or `None` if its reply would not be the one that it got.
pub(crate) type Apply<'a, S, E> = dyn FnMut(&S, u32) -> Result<Option<S>, E> + 'a;

const PLACED: usize = 0;
/// An operation that overwrites may end without being placed, once another has been placed while it was open.
const EXCUSED: usize = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Way<S> {
    /// How many replies it has passed.
    reply: u32,
    state: S,
    /// The bits [`PLACED`] and [`EXCUSED`] of each slot.
    marks: SmallVec<[u64; 2]>,
    /// Whether the latest operation overwrote the state, and nothing has read that.
    is_unread: bool,
}

impl<S> Way<S> {
    fn has(&self, slot: u32, mark: usize) -> bool {
        self.marks[slot as usize / 32] >> (slot as usize % 32 * 2 + mark) & 1 == 1
    }

    fn set(&mut self, slot: u32, mark: usize, value: bool) {
        let (word, bit) =
            (&mut self.marks[slot as usize / 32], 1 << (slot as usize % 32 * 2 + mark));
        *word = if value { *word | bit } else { *word & !bit };
    }
}

/// The positions of the operations with no reply that a way has placed, in ascending order.
type Spent = Arc<[u32]>;

/// The nature of a call, and the position and the beginning of each operation that makes it and has no reply.
type Unanswered = (Nature, Vec<(u32, usize)>);

/// An operation with a reply. No two that are open together have the same slot.
#[derive(Clone, Copy)]
struct Open {
    call: u32,
    nature: Nature,
    slot: u32,
    ends: usize,
}

pub(crate) enum Progress<S> {
    /// An order that gives every reply leaves this state. The search can go on to others.
    Found(S),
    Exhausted,
    Paused,
}

pub(crate) struct Search<S> {
    /// The operations with a reply that have yet to be open, latest first, each with the time at which it begins.
    waiting: Vec<(usize, Open)>,
    /// The time of each reply that is to be passed.
    replies: Vec<usize>,
    /// For each reply reached so far, the operations that are open, in the order of their replies.
    open: Vec<Box<[Open]>>,
    /// The operations with no reply, by their calls.
    unanswered: IndexMap<u32, Unanswered, FxBuildHasher>,
    /// Whether an operation with no reply may take effect many times. That allows more orders, with far fewer ways.
    pub(crate) is_generous: bool,
    /// Each has whether its own reply has been tried already, so that only other operations are left to place.
    stack: Vec<(Way<S>, Spent, bool)>,
    seen: FxHashMap<Way<S>, SmallVec<[Spent; 1]>>,
    words: usize,
}

impl<S: Clone + Eq + Hash> Search<S> {
    /// `operations` are in the order of their beginnings. Only the replies up to the time `until` must be passed.
    pub(crate) fn new(operations: &[Operation], until: usize) -> Self {
        let (mut waiting, mut slots) = (Vec::new(), Vec::<usize>::new());
        let mut unanswered = IndexMap::<_, (_, Vec<_>), _>::default();
        for (position, &Operation { call, nature, begins, ends }) in (0..).zip(operations) {
            if let Some(ends) = ends {
                let slot = slots
                    .iter()
                    .position(|&taken_until| taken_until < begins)
                    .unwrap_or(slots.len());
                slots.resize(slots.len().max(slot + 1), 0);
                slots[slot] = ends;
                waiting.push((begins, Open { call, nature, slot: slot as u32, ends }));
            } else if nature != Nature::Reads {
                unanswered.entry(call).or_insert((nature, Vec::new())).1.push((position, begins));
            }
        }
        waiting.reverse();
        let replies = waiting
            .iter()
            .map(|own| own.1.ends)
            .filter(|&ends| ends <= until)
            .sorted_unstable()
            .collect();
        let (open, stack, seen) = Default::default();
        Self {
            waiting,
            replies,
            open,
            unanswered,
            is_generous: false,
            stack,
            seen,
            words: slots.len().div_ceil(32),
        }
    }

    /// Starts from `state`, in which the operations whose calls `is_placed` accepts have taken effect.
    pub(crate) fn begin(&mut self, state: S, is_placed: impl Fn(u32) -> bool) {
        let mut way = Way { reply: 0, state, marks: smallvec![0; self.words], is_unread: false };
        self.reach(0);
        self.open
            .iter()
            .take(1)
            .flatten()
            .for_each(|open| way.set(open.slot, PLACED, is_placed(open.call)));
        self.stack.push((way, Spent::default(), false));
    }

    /// The time of the latest reply that any way has come to.
    #[cfg(feature = "cli")]
    pub(crate) fn furthest(&self) -> usize {
        self.replies[self.open.len() - 1]
    }

    /// The states that the ways have had after this `time`.
    #[cfg(feature = "cli")]
    pub(crate) fn states_after(&self, time: usize) -> impl Iterator<Item = &S> {
        self.seen
            .keys()
            .filter(move |way| self.replies[way.reply as usize] > time)
            .map(|way| &way.state)
    }

    pub(crate) fn ways(&self) -> usize {
        self.seen.len()
    }

    fn reach(&mut self, reply: usize) {
        if let Some(&time) = self.replies.get(reply).filter(|_| reply == self.open.len()) {
            let mut open = self.open.last().map_or(Vec::new(), |before| before[1..].to_vec());
            while let Some((_, new)) = self.waiting.pop_if(|next| next.0 < time) {
                open.insert(open.partition_point(|other| other.ends < new.ends), new);
            }
            self.open.push(open.into());
        }
    }

    /// Goes on for up to this many `steps`.
    pub(crate) fn advance<E>(
        &mut self,
        steps: u64,
        apply: &mut Apply<S, E>,
    ) -> Result<Progress<S>, E> {
        for _ in 0..steps {
            let Some((mut way, spent, is_tried)) = self.stack.pop() else {
                return Ok(Progress::Exhausted);
            };
            let reply = way.reply as usize;
            if reply == self.replies.len() {
                return Ok(Progress::Found(way.state));
            } else if is_tried {
                self.place_others(&way, &spent, apply)?;
                continue;
            }
            self.reach(reply);
            self.place_reads(&mut way, apply)?;
            let own = self.open[reply][0];
            if way.has(own.slot, PLACED) {
                self.stack.push((passed(way, own), spent, false));
            } else if self.is_new(&way, &spent) {
                let placed = self.placed(&way, own.call, own.nature, apply)?;
                let excused = way.has(own.slot, EXCUSED).then(|| way.clone());
                self.stack.push((way, spent.clone(), true));
                self.stack.extend(
                    excused
                        .into_iter()
                        .chain(placed)
                        .map(|next| (passed(next, own), spent.clone(), false)),
                );
            }
        }
        Ok(Progress::Paused)
    }

    /// A way is of no use if it has been seen with no more of the unanswered operations spent.
    fn is_new(&mut self, way: &Way<S>, spent: &Spent) -> bool {
        let within = |fewer: &Spent, more: &Spent| {
            Arc::ptr_eq(fewer, more)
                || fewer.len() <= more.len()
                    && fewer.iter().all(|own| more.binary_search(own).is_ok())
        };
        let known = self.seen.entry(way.clone()).or_default();
        let is_new =
            !known.iter().any(|other| within(other, spent) || !Condition::SpentNoMore.is_kept());
        if is_new {
            known.retain(|other| !within(spent, other));
            known.push(spent.clone());
        }
        is_new
    }

    /// Places each open read that gives its reply now. To wait could gain nothing.
    fn place_reads<E>(&self, way: &mut Way<S>, apply: &mut Apply<S, E>) -> Result<(), E> {
        for open in self.open[way.reply as usize].iter().filter(|open| open.nature == Nature::Reads)
        {
            if !way.has(open.slot, PLACED) && apply(&way.state, open.call)?.is_some() {
                way.set(open.slot, PLACED, true);
                way.is_unread &= !Condition::ReadInBetween.is_kept();
            }
        }
        Ok(())
    }

    /// The way after a call that is no read, without the mark that it is placed.
    fn placed<E>(
        &self,
        way: &Way<S>,
        call: u32,
        nature: Nature,
        apply: &mut Apply<S, E>,
    ) -> Result<Option<Way<S>>, E> {
        let is_unread = nature == Nature::Overwrites;
        if nature == Nature::Reads || is_unread && way.is_unread {
            return Ok(None);
        }
        Ok(apply(&way.state, call)?.map(|state| {
            let mut next = Way { reply: way.reply, state, marks: way.marks.clone(), is_unread };
            for open in self.open[way.reply as usize].iter().filter(|_| is_unread) {
                let may_vanish =
                    open.nature == Nature::Overwrites || !Condition::OnlyOverwrites.is_kept();
                next.set(open.slot, EXCUSED, may_vanish && !way.has(open.slot, PLACED));
            }
            next
        }))
    }

    /// Stacks each way that has one more operation placed, other than the one whose reply is next.
    fn place_others<E>(
        &mut self,
        way: &Way<S>,
        spent: &Spent,
        apply: &mut Apply<S, E>,
    ) -> Result<(), E> {
        let (open, mut found) = (&self.open[way.reply as usize], Vec::new());
        for (position, other) in open.iter().enumerate().skip(1) {
            // Of two equal operations, the one that ends first is placed first.
            let is_due =
                |earlier: &Open| earlier.call == other.call && !way.has(earlier.slot, PLACED);
            if other.nature != Nature::Reads
                && !way.has(other.slot, PLACED)
                && !open[..position].iter().any(is_due)
                && let Some(mut next) = self.placed(way, other.call, other.nature, apply)?
            {
                next.set(other.slot, PLACED, true);
                next.set(other.slot, EXCUSED, false);
                found.push((next, None));
            }
        }
        for (&call, (nature, members)) in
            self.unanswered.iter().take_while(|own| own.1.1[0].1 < open[0].ends)
        {
            let unspent = members.iter().find(|member| spent.binary_search(&member.0).is_err());
            if let Some(&(position, _)) = unspent.filter(|member| member.1 < open[0].ends)
                && let Some(next) = self.placed(way, call, *nature, apply)?
                && (next.state != way.state || next.marks != way.marks)
            {
                found.push((next, Some(position).filter(|_| !self.is_generous)));
            }
        }
        // Those after which the next reply can be given are tried first, and those that lead nowhere are dropped at once.
        let mut ranked = Vec::new();
        let has_others = open.iter().any(|open| open.nature == Nature::Other)
            || self.unanswered.values().any(|own| own.0 == Nature::Other);
        for (mut next, position) in found {
            self.place_reads(&mut next, apply)?;
            let suits =
                open[0].nature != Nature::Overwrites && apply(&next.state, open[0].call)?.is_some();
            if !next.is_unread
                || has_others
                || next.has(open[0].slot, EXCUSED) && !way.has(open[0].slot, EXCUSED)
            {
                let spent = position
                    .map_or(spent.clone(), |own| spent.iter().copied().merge([own]).collect());
                ranked.push((!suits, next, spent));
            }
        }
        ranked.sort_by_key(|entry| entry.0);
        self.stack.extend(ranked.into_iter().rev().map(|(_, next, spent)| (next, spent, false)));
        Ok(())
    }
}

/// `way` after the reply to `own`, whose slot is then free.
fn passed<S>(mut way: Way<S>, own: Open) -> Way<S> {
    way.set(own.slot, PLACED, false);
    way.set(own.slot, EXCUSED, false);
    Way { reply: way.reply + 1, is_unread: false, ..way }
}
