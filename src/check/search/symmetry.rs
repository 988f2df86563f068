//! Keeps one state for all those that differ only by an exchange of interchangeable processes.
//!
//! It applies only where no variable and no message holds a process. So an exchange just moves local states, and
//! the contents of channels. `docs/checker.md` has the argument.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::expansion::Expansion;
use super::machine::{CellId, Machine, Successor};
use super::normal_forms::{NormalForm, Stop, Successors, Tables};
use super::stamps::renaming::{Memo, State};
use crate::check::finding::Halt;
use crate::check::space::handlers::MessageId;
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{Local, StepId};
use crate::check::work;
use crate::model::Pid;
use crate::model::limits::Watch;
use crate::model::step::Step;

/// A cell that does not name its process: the number of the channel from each process, and then that of its local state.
type Row = SmallVec<[u32; 12]>;
/// For each index, the index of the process that is moved there.
type Order = SmallVec<[usize; 12]>;

pub(crate) struct Symmetry {
    /// For each process, the first that it is interchangeable with.
    pub(crate) firsts: Vec<Pid>,
    /// Each has the first process of its class.
    locals: IndexSet<Local, FxBuildHasher>,
    /// The messages of one channel: those that have been counted, and those still in it.
    channels: IndexSet<[SmallVec<[MessageId; 4]>; 2], FxBuildHasher>,
    rows: IndexSet<Row, FxBuildHasher>,
    row_of_cell: Memo<u32>,
    /// The cell of each row at the process with each index.
    cells: FxHashMap<(u32, u32), CellId>,
}

impl NormalForm for Symmetry {
    fn expand(
        tables: &mut Tables<Self>,
        state: &[CellId],
        found: &mut Vec<Successor>,
    ) -> Result<Option<Expansion>, Stop> {
        let mut all = Successors::new();
        let violation = tables.successors(state, &mut all)?;
        for (transition, next) in all.iter().filter(|_| violation.is_none()) {
            let order = Self::sorted(tables, next)?;
            found.push((*transition, Self::moved(tables, next, &order)?));
        }
        Ok(violation)
    }
}

impl Symmetry {
    pub(crate) fn new(firsts: Vec<Pid>) -> Self {
        let (locals, channels, rows, row_of_cell, cells) = Default::default();
        Self { firsts, locals, channels, rows, row_of_cell, cells }
    }

    fn rows(tables: &mut Tables<Self>, state: &[CellId]) -> Result<Row, Stop> {
        let cells = &state[..tables.read().1.firsts.len()];
        let row = |&cell| {
            tables.entry(
                |_, this| this.row_of_cell.get(cell),
                |machine, this| Ok(this.add_row(machine, cell)),
            )
        };
        cells.iter().map(row).collect()
    }

    fn add_row(&mut self, machine: &mut Machine, cell: CellId) -> u32 {
        machine.locals.work += work::CELL * self.firsts.len() as u64;
        let (locals, (local, inbox, tally)) = (&machine.locals, &machine.contents[cell as usize]);
        let (local, mut channels) =
            (locals.local(*local), vec![<[SmallVec<_>; 2]>::default(); self.firsts.len()]);
        let counted = machine.tallies.iter().flat_map(|tallies| tallies.members(*tally));
        for (part, delivery) in counted.map(|own| (0, own)).chain(inbox.iter().map(|&own| (1, own)))
        {
            let (from, &message, _) = locals.step(delivery).1.envelope().expect("it is a delivery");
            let messages = &mut channels[from.index()][part];
            messages.push(message);
            if part == 0 || !locals.channel(delivery).is_fifo() {
                messages.sort_unstable();
            }
        }
        let mut row = Row::from_iter(
            channels.into_iter().map(|channel| self.channels.insert_full(channel).0 as u32),
        );
        row.push(
            self.locals
                .insert_full(Local { process: self.firsts[local.process.index()], ..local })
                .0 as u32,
        );
        let row = self.rows.insert_full(row).0 as u32;
        self.cells.insert((row, local.process.index() as u32), cell);
        self.row_of_cell.set(cell, row)
    }

    fn add_cell(&mut self, machine: &mut Machine, row: Row, index: usize) -> Result<CellId, Halt> {
        let (process, locals) = (Pid::from_index(index), &mut machine.locals);
        let local =
            locals.intern(Local { process, ..self.locals[row[self.firsts.len()] as usize] }, 1)?;
        let (mut counted, mut waiting) = (Inbox::new(), Inbox::new());
        for (from, &channel) in locals.system.network.processes().zip(&row) {
            for (messages, list) in
                self.channels[channel as usize].iter().zip([&mut counted, &mut waiting])
            {
                list.extend(
                    messages.iter().map(|&message| {
                        locals.intern_step(process, Step::Receive { from, message })
                    }),
                );
            }
        }
        waiting.sort_by_key(|&delivery: &StepId| locals.channel_order(delivery));
        locals.work += work::CELL * self.firsts.len() as u64;
        let tally = machine.tallies.as_mut().map_or(0, |tallies| tallies.of(locals, &counted));
        let local = local.expect("interchangeable processes have the same guards");
        let (cell, row) =
            (machine.counting_cell(local, waiting, tally), self.rows.insert_full(row).0 as u32);
        self.cells.insert((self.row_of_cell.set(cell, row), index as u32), cell);
        Ok(cell)
    }

    /// Sorts each class by what its processes hold, have been sent and have sent. Ties keep their order, so some
    /// states have several normal forms. That only saves less.
    fn sorted(tables: &mut Tables<Self>, state: &[CellId]) -> Result<Order, Stop> {
        let rows = Self::rows(tables, state)?;
        let (this, size) = (tables.read().1, rows.len());
        // A library's hash would depend on the size of a word, and so would the counterexample.
        let mix = |part: u32, other: usize, number: u32| {
            let key = u64::from(number) << 32
                | (this.firsts[other].index() as u64) << 2
                | u64::from(part);
            let hash = (key ^ key >> 29).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (hash ^ hash >> 32).wrapping_mul(hash | 1)
        };
        let mut keys: SmallVec<[(u32, u64); 12]> = smallvec![(0, 0); size];
        for (to, &row) in rows.iter().enumerate() {
            let row = &this.rows[row as usize];
            keys[to].0 = row[size];
            for (from, &channel) in row[..size].iter().enumerate() {
                keys[to].1 = keys[to].1.wrapping_add(mix(u32::from(from == to), from, channel));
                keys[from].1 = keys[from].1.wrapping_add(mix(2, to, channel));
            }
        }
        let (mut places, mut sorted, mut order) =
            (Order::from_iter(0..size), Order::from_iter(0..size), smallvec![0; size]);
        places.sort_by_key(|&index| this.firsts[index]);
        sorted.sort_by_key(|&index| (this.firsts[index], keys[index]));
        places.into_iter().zip(sorted).for_each(|(place, index)| order[place] = index);
        Ok(order)
    }

    fn moved(tables: &mut Tables<Self>, state: &[CellId], order: &[usize]) -> Result<State, Stop> {
        let mut moved = State::from_slice(state);
        if order.is_sorted() {
            return Ok(moved);
        }
        let rows = Self::rows(tables, state)?;
        for (index, &source) in order.iter().enumerate() {
            let old = &tables.read().1.rows[rows[source] as usize];
            let row = Row::from_iter(order.iter().chain([&order.len()]).map(|&from| old[from]));
            moved[index] = tables.entry(
                |_, this| {
                    this.cells.get(&(this.rows.get_index_of(&row)? as u32, index as u32)).copied()
                },
                |machine, this| this.add_cell(machine, row.clone(), index),
            )?;
        }
        Ok(moved)
    }

    /// The transitions of a true run that follows a `path` of normal forms, and how the state at its end breaks a property.
    pub(crate) fn true_run(
        &mut self,
        machine: &mut Machine,
        path: &[&[CellId]],
        watch: &mut Watch,
    ) -> Result<(Vec<u32>, Option<Expansion>), Halt> {
        let (mut order, tables) =
            (Order::from_iter(0..self.firsts.len()), &mut Tables::Own(machine, self, watch));
        let (mut at, mut transitions, mut all) =
            (State::from_slice(path[0]), Vec::new(), Successors::new());
        let mut follow = || {
            for (&from, &to) in path.iter().tuple_windows() {
                tables.successors(from, &mut all)?;
                let mut target = None;
                for (_, next) in &all {
                    let sorted = Self::sorted(tables, next)?;
                    if Self::moved(tables, next, &sorted)?[..] == *to {
                        target = Some(Self::moved(tables, next, &order)?);
                        let place = |index: &usize| sorted.iter().position(|other| other == index);
                        order = order.iter().filter_map(place).collect();
                        break;
                    }
                }
                tables.successors(&at, &mut all)?;
                let step = all.iter().find(|step| Some(&step.1) == target.as_ref());
                // The run that is returned then does not replay, and the search starts over without symmetry.
                let Some((transition, next)) = step else { return Ok(None) };
                transitions.push(*transition);
                at = next.clone();
            }
            tables.successors(&at, &mut all)
        };
        let violation = follow().map_err(Stop::halt)?;
        Ok((transitions, violation))
    }
}
