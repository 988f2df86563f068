//! Expands states whose successors are brought into a normal form, and keeps the edges, which the tables cannot give again.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::expansion::{Expansion, Scratch};
use super::machine::{CellId, Machine, Successor, changed};
use super::store::{self, Outbox, StateId, Store};
use crate::check::finding::Halt;
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::limits::Watch;

pub(crate) type Successors = SmallVec<[Successor; 16]>;

/// A way to give several states one representative.
pub(crate) trait NormalForm: Sized + Sync {
    /// Appends the successors of `state` in normal form, unless it breaks a property.
    fn expand(
        tables: &mut Tables<Self>,
        state: &[CellId],
        found: &mut Vec<Successor>,
    ) -> Result<Option<Expansion>, Stop>;
}

/// Why an expansion has not come to its end.
pub(crate) enum Stop {
    /// An entry is missing from tables that are shared.
    Unprepared,
    Halt(Halt),
}

/// The tables of a machine and of a normal form. Threads share them, and leave to one the states that need new entries.
pub(crate) enum Tables<'t, 'a, N> {
    Shared(&'t Machine<'a>, &'t N),
    Own(&'t mut Machine<'a>, &'t mut N, &'t mut Watch),
}

impl<'a, N> Tables<'_, 'a, N> {
    #[inline(always)]
    pub(crate) fn read(&self) -> (&Machine<'a>, &N) {
        match self {
            Self::Shared(machine, form) => (machine, form),
            Self::Own(machine, form, _) => (machine, form),
        }
    }

    /// The entry that `find` gives, or else the one that `make` adds.
    #[inline(always)]
    pub(crate) fn entry<T>(
        &mut self,
        find: impl FnOnce(&Machine<'a>, &N) -> Option<T>,
        make: impl FnOnce(&mut Machine<'a>, &mut N) -> Result<T, Halt>,
    ) -> Result<T, Stop> {
        let (machine, form) = self.read();
        match (find(machine, form), self) {
            (Some(known), _) => Ok(known),
            (None, Self::Shared(..)) => Err(Stop::Unprepared),
            (None, Self::Own(machine, form, _)) => make(machine, form).map_err(Stop::Halt),
        }
    }

    /// Fills `all` with each transition from `state` and the state that it gives, unless `state` breaks a property.
    pub(crate) fn successors(
        &mut self,
        state: &[CellId],
        all: &mut Successors,
    ) -> Result<Option<Expansion>, Stop> {
        loop {
            all.clear();
            let emit = |transition, changes: &[_]| all.push((transition, changed(state, changes)));
            match (self.read().0.expand(state, false, &mut Scratch::default(), emit), &mut *self) {
                (Some(Expansion::Full), _) => return Ok(None),
                (Some(violation), _) => return Ok(Some(violation)),
                (None, Self::Shared(..)) => return Err(Stop::Unprepared),
                (None, Self::Own(machine, _, watch)) => {
                    machine.prepare(state, false, watch).map_err(Stop::Halt)?
                }
            }
        }
    }
}

impl Stop {
    /// The cause of a stop that has come with tables of one's own.
    pub(crate) fn halt(self) -> Halt {
        let Self::Halt(halt) = self else { unreachable!("a missing entry is added") };
        halt
    }
}

/// The results of one thread's expansion of some states.
#[derive(Default)]
struct Chunk {
    outbox: Outbox,
    found: Vec<Successor>,
    /// The position of each state in the batch, with the range of its successors.
    ranges: Vec<(usize, Range<u32>)>,
    /// The positions of the states that lacked an entry, or that break a property.
    left: Vec<usize>,
    edges: Vec<(StateId, u32)>,
}

impl Chunk {
    fn expand<N: NormalForm>(
        &mut self,
        tables: &mut Tables<N>,
        state: &[CellId],
        place: usize,
    ) -> Result<Option<Expansion>, Stop> {
        let start = self.found.len();
        let expanded = N::expand(tables, state, &mut self.found);
        if matches!(expanded, Ok(None)) {
            let own = self.found[start..].iter();
            own.for_each(|(_, to)| self.outbox.post(place as u32, to, store::hash(to), &[]));
            self.ranges.push((place, start as u32..self.found.len() as u32));
        } else {
            self.found.truncate(start);
        }
        expanded
    }
}

/// The target and the transition of each edge that has been found.
#[derive(Default)]
pub(crate) struct Edges {
    blocks: Vec<Vec<(StateId, u32)>>,
    /// For each state, its block and its range there.
    by_state: Vec<(u32, Range<u32>)>,
    chunks: Vec<Chunk>,
}

impl Edges {
    /// There are none if `state` has yet to be expanded.
    pub(crate) fn of(&self, state: StateId) -> &[(StateId, u32)] {
        let place = self.by_state.get(state as usize).filter(|place| !place.1.is_empty());
        place.map_or(&[], |(block, range)| {
            &self.blocks[*block as usize][range.start as usize..range.end as usize]
        })
    }

    /// The states that have an edge.
    pub(crate) fn sources(&self) -> Vec<StateId> {
        self.by_state
            .iter()
            .positions(|place| !place.1.is_empty())
            .map(|state| state as StateId)
            .collect()
    }

    /// Stores the successors of `batch`, which threads take in chunks of `size` states.
    pub(crate) fn expand<N: NormalForm>(
        &mut self,
        (machine, form, store): (&mut Machine, &mut N, &mut Store),
        (batch, size): (&[StateId], usize),
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<Option<(StateId, Expansion)>, Halt> {
        let used = batch.len().div_ceil(size);
        self.chunks.resize_with(self.chunks.len().max(used), Chunk::default);
        let chunks = &mut self.chunks[..used];
        workers.for_each(chunks, used > 1, |number, chunk| {
            chunk.outbox.clear();
            chunk.found.clear();
            for (place, &state) in batch.iter().enumerate().skip(number * size).take(size) {
                let expanded =
                    chunk.expand(&mut Tables::Shared(machine, form), store.cells(state), place);
                chunk.left.extend((!matches!(expanded, Ok(None))).then_some(place));
            }
        });
        for chunk in chunks.iter_mut() {
            for place in std::mem::take(&mut chunk.left) {
                watch.visit(1)?;
                let expanded = chunk.expand(
                    &mut Tables::Own(machine, form, watch),
                    store.cells(batch[place]),
                    place,
                );
                if let Some(violation) = expanded.map_err(Stop::halt)? {
                    return Ok(Some((batch[place], violation)));
                }
            }
            watch.charge(
                chunk.found.len() as u64 * work::ABSTRACT_SUCCESSOR
                    + std::mem::take(&mut machine.locals.work),
            )?;
        }
        let outboxes = chunks.iter().map(|chunk| &chunk.outbox).collect_vec();
        workers.for_each(&mut store.shards, used > 1, |_, shard| shard.absorb(&outboxes, batch));
        workers.for_each(chunks, used > 1, |_, chunk| {
            let edge = |(transition, to): &Successor| {
                (store.find(to).expect("it has just been stored"), *transition)
            };
            chunk.edges = chunk.found.iter().map(edge).collect();
        });
        self.by_state.resize(store.id_bound(), (0, 0..0));
        for chunk in chunks {
            for (place, range) in chunk.ranges.drain(..) {
                self.by_state[batch[place] as usize] = (self.blocks.len() as u32, range);
            }
            self.blocks.push(std::mem::take(&mut chunk.edges));
        }
        Ok(None)
    }
}
