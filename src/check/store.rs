//! The states found so far, each stored whole, with the state from which it was first reached.
//!
//! States are spread over shards by their hash. Threads first fill an [`Outbox`] each, then
//! empty all outboxes into a shard each, so nothing is locked and no result depends on timing.

use super::machine::{CellId, Change};
use crate::memory;

/// A state's position in its shard, then the shard's number.
pub(super) type StateId = u32;
pub(super) const NO_PARENT: StateId = u32::MAX;

const SHARD_BITS: u32 = 4;
const SHARDS: usize = 1 << SHARD_BITS;
/// Shards fill evenly, so this leaves each well within the bits that a [`StateId`] has for it.
pub(super) const MOST_STATES: u64 = 3_000_000_000;
/// How many records ahead a slot is prefetched; the state in that slot is, half as far ahead.
const AHEAD: usize = 16;

#[inline(always)]
fn scramble(cell: CellId) -> u64 {
    let mixed = (u64::from(cell) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 29
}

/// A sum, so that a step updates it for the cells that it changes. A cell belongs to one process.
#[inline(always)]
pub(super) fn hash(state: &[CellId]) -> u64 {
    state.iter().fold(0, |sum, &cell| sum.wrapping_add(scramble(cell)))
}

/// A state's shard, and the tag that gives its slot there.
#[inline(always)]
fn address(hash: u64) -> (usize, u32) {
    ((hash >> (64 - SHARD_BITS)) as usize, (hash >> 16) as u32)
}

/// States on their way to the store: per shard, records of a tag, a parent and the cells.
#[derive(Default)]
pub(super) struct Outbox([Vec<u32>; SHARDS]);

impl Outbox {
    /// Posts what `changes` make of `state`, whose hash is `hash`.
    #[inline(always)]
    pub(super) fn post(
        &mut self,
        parent: StateId,
        state: &[CellId],
        hash: u64,
        changes: &[Change],
    ) {
        let hash = changes.iter().fold(hash, |hash, &(index, cell)| {
            hash.wrapping_add(scramble(cell)).wrapping_sub(scramble(state[index as usize]))
        });
        let (shard, tag) = address(hash);
        let records = &mut self.0[shard];
        records.extend_from_slice(&[tag, parent]);
        let start = records.len();
        records.extend_from_slice(state);
        changes.iter().for_each(|&(index, cell)| records[start + index as usize] = cell);
    }

    pub(super) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }
}

#[derive(Default)]
pub(super) struct Shard {
    number: usize,
    width: usize,
    len: usize,
    /// Open addressing. A slot is 0, or a tag above the state's position plus 1.
    slots: Vec<u64>,
    /// Per state, its parent and then its cells.
    rows: Vec<u32>,
}

impl Shard {
    #[inline(always)]
    fn row(&self, position: usize) -> &[u32] {
        &self.rows[position * (self.width + 1)..][..self.width + 1]
    }

    #[inline(always)]
    fn home(&self, tag: u32) -> usize {
        ((u64::from(tag) * self.slots.len() as u64) >> 32) as usize
    }

    /// The position of `state`, or else the free slot for it.
    #[inline(always)]
    fn probe(&self, tag: u32, state: &[CellId]) -> Result<usize, usize> {
        let mut slot = self.home(tag);
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err(slot);
            }
            let position = entry as u32 as usize - 1;
            if (entry >> 32) as u32 == tag
                && self.row(position)[1..].iter().zip(state).all(|(a, b)| a == b)
            {
                return Ok(position);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn incoming<'a>(&self, outboxes: impl Iterator<Item = &'a Outbox>) -> usize {
        outboxes.map(|outbox| outbox.0[self.number].len() / (self.width + 2)).sum()
    }

    /// The slots that keep the table at most three quarters full, whatever part of `incoming` is new.
    fn slots_for(&self, incoming: usize) -> usize {
        ((self.len + incoming) * 4 / 3 + 1).next_power_of_two().max(self.slots.len())
    }

    fn make_room(&mut self, incoming: usize) {
        let slots = self.slots_for(incoming);
        if slots > self.slots.len() {
            for entry in std::mem::replace(&mut self.slots, memory::filled(0, slots))
                .into_iter()
                .filter(|&e| e != 0)
            {
                let mut slot = self.home((entry >> 32) as u32);
                while self.slots[slot] != 0 {
                    slot = (slot + 1) & (slots - 1);
                }
                self.slots[slot] = entry;
            }
        }
        let words = (self.len + incoming) * (self.width + 1);
        if words > self.rows.capacity() {
            let mut rows = memory::reserved(2 * words);
            rows.extend_from_slice(&self.rows);
            self.rows = rows;
        }
    }

    /// Stores the states for this shard that are new, in the order of the outboxes.
    pub(super) fn absorb<'a>(&mut self, outboxes: impl Iterator<Item = &'a Outbox> + Clone) {
        self.make_room(self.incoming(outboxes.clone()));
        let (stride, number) = (self.width + 2, self.number);
        for records in outboxes.map(|outbox| &outbox.0[number]) {
            for (count, record) in records.chunks_exact(stride).enumerate() {
                if let Some(&tag) = records.get((count + AHEAD) * stride) {
                    memory::prefetch(&self.slots, self.home(tag));
                }
                if let Some(&tag) = records.get((count + AHEAD / 2) * stride) {
                    let home = self.home(tag);
                    let [first, second] =
                        [home, (home + 1) & (self.slots.len() - 1)].map(|slot| self.slots[slot]);
                    let likely = if (first >> 32) as u32 == tag { first } else { second };
                    let row = if (likely >> 32) as u32 == tag {
                        likely as u32 as usize
                    } else {
                        self.len + 1
                    };
                    memory::prefetch(&self.rows, (row * (self.width + 1)).wrapping_sub(self.width));
                    memory::prefetch(&self.rows, (row * (self.width + 1)).wrapping_sub(1));
                }
                if let Err(slot) = self.probe(record[0], &record[2..]) {
                    self.len += 1;
                    self.slots[slot] = u64::from(record[0]) << 32 | self.len as u64;
                    self.rows.extend_from_slice(&record[1..]);
                }
            }
        }
    }
}

pub(super) struct Store {
    pub(super) shards: [Shard; SHARDS],
    /// Per shard, how many states [`Store::take_new`] has handed out.
    handed: [usize; SHARDS],
}

impl Store {
    /// For states of `width` cells.
    pub(super) fn new(width: usize) -> Self {
        let shards = std::array::from_fn(|number| Shard {
            number,
            width,
            slots: vec![0],
            ..Shard::default()
        });
        Self { shards, handed: [0; SHARDS] }
    }

    pub(super) fn len(&self) -> u64 {
        self.shards.iter().map(|shard| shard.len as u64).sum()
    }

    /// A number above every [`StateId`], and little above their count.
    pub(super) fn id_bound(&self) -> usize {
        self.shards.iter().map(|shard| shard.len * SHARDS).max().unwrap_or(0)
    }

    #[inline(always)]
    fn row(&self, state: StateId) -> &[u32] {
        self.shards[state as usize % SHARDS].row(state as usize / SHARDS)
    }

    #[inline(always)]
    pub(super) fn cells(&self, state: StateId) -> &[CellId] {
        &self.row(state)[1..]
    }

    /// The states from a first one to `state`, each reached from the one before.
    pub(super) fn path_to(&self, state: StateId) -> Vec<StateId> {
        let parent =
            |&state: &StateId| Some(self.row(state)[0]).filter(|&parent| parent != NO_PARENT);
        let mut path: Vec<StateId> = std::iter::successors(Some(state), parent).collect();
        path.reverse();
        path
    }

    pub(super) fn find(&self, state: &[CellId]) -> Option<StateId> {
        let (shard, tag) = address(hash(state));
        Some((self.shards[shard].probe(tag, state).ok()? * SHARDS + shard) as StateId)
    }

    /// The states stored since the last call.
    pub(super) fn take_new(&mut self) -> Vec<StateId> {
        let shards = self.shards.iter().zip(&mut self.handed);
        let new = shards.flat_map(|(shard, handed)| {
            (std::mem::replace(handed, shard.len)..shard.len)
                .map(|position| (position * SHARDS + shard.number) as StateId)
        });
        new.collect()
    }

    /// The bytes by which the tables will grow to absorb `outboxes`.
    pub(super) fn growth_bytes<'a>(
        &self,
        outboxes: impl Iterator<Item = &'a Outbox> + Clone,
    ) -> u64 {
        let slots =
            |shard: &Shard| shard.slots_for(shard.incoming(outboxes.clone())) - shard.slots.len();
        self.shards.iter().map(|shard| (slots(shard) * size_of::<u64>()) as u64).sum()
    }
}
