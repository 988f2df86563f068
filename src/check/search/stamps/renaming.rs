//! Finds the stamps in a state's cells and gives them other values. Each result is memoised.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::check::finding::Halt;
use crate::check::search::machine::{CellId, Machine};
use crate::check::search::normal_forms::{NormalForm, Stop, Tables};
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{Local, LocalId, Locals, StepId};
use crate::check::work;
use crate::model::stamps::{Renaming, Stamp};

pub(crate) type State = SmallVec<[CellId; 16]>;
/// The number of a set of stamps.
pub(crate) type SetId = u32;

/// Renames each stamp of the set `from` to the stamp at the same position in the set `to`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Map {
    pub(crate) from: SetId,
    pub(crate) to: SetId,
}

/// Interns sets of stamps, each in ascending order. There are far fewer sets than cells.
#[derive(Default)]
pub(crate) struct Sets {
    sets: IndexSet<Vec<Stamp>, FxBuildHasher>,
    unions: FxHashMap<(SetId, SetId), SetId>,
    images: FxHashMap<(SetId, Map), SetId>,
}

impl Sets {
    pub(crate) fn stamps(&self, set: SetId) -> &[Stamp] {
        &self.sets[set as usize]
    }

    pub(crate) fn intern(&mut self, mut stamps: Vec<Stamp>) -> SetId {
        stamps.sort_unstable();
        stamps.dedup();
        self.sets.insert_full(stamps).0 as SetId
    }

    fn union(&mut self, a: SetId, b: SetId) -> SetId {
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        let union = self.intern([self.stamps(a), self.stamps(b)].concat());
        *self.unions.entry((a, b)).or_insert(union)
    }

    fn value(&self, stamp: Stamp, map: Map) -> i64 {
        let position = self.stamps(map.from).binary_search(&stamp);
        self.stamps(map.to)[position.expect("a map covers the stamps of its state")].1
    }

    fn image(&mut self, set: SetId, map: Map) -> SetId {
        if let Some(&known) = self.images.get(&(set, map)) {
            return known;
        }
        let stamps = self.stamps(set).iter().map(|&stamp| (stamp.0, self.value(stamp, map)));
        let image = self.intern(stamps.collect());
        *self.images.entry((set, map)).or_insert(image)
    }

    /// The set of the stamps that `visit` passes to its argument.
    fn visited(&mut self, visit: impl FnOnce(&mut Renaming)) -> SetId {
        let mut found = Vec::new();
        visit(&mut |stamp| found.push_mut(stamp).1);
        self.intern(found)
    }
}

pub(crate) struct Memo<T>(Vec<Option<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Memo<T> {
    pub(crate) fn get(&self, number: u32) -> Option<T> {
        *self.0.get(number as usize)?
    }

    pub(crate) fn set(&mut self, number: u32, value: T) -> T {
        self.0.resize(self.0.len().max(number as usize + 1), None);
        *self.0[number as usize].insert(value)
    }
}

#[derive(Default)]
pub(crate) struct Renamer {
    pub(crate) sets: Sets,
    /// The stamps of each cell, local state and step.
    cell_stamps: Memo<SetId>,
    local_stamps: Memo<SetId>,
    step_stamps: Memo<SetId>,
    /// Caches the renaming of each cell, local state and step to a given set of stamps.
    cells: FxHashMap<(CellId, SetId), CellId>,
    locals: FxHashMap<(LocalId, SetId), LocalId>,
    step_ids: FxHashMap<(StepId, SetId), StepId>,
}

/// A normal form that holds a [`Renamer`].
pub(super) trait Renames: NormalForm {
    fn renamer(&self) -> &Renamer;
    fn renamer_mut(&mut self) -> &mut Renamer;
}

/// The set of all the stamps in `state`.
pub(super) fn stamps_of(
    tables: &mut Tables<impl Renames>,
    state: &[CellId],
) -> Result<SetId, Stop> {
    let mut all = None;
    for &cell in &state[..tables.read().0.locals.system.network.size()] {
        let own = stamps_of_cell(tables, cell)?;
        all = Some(match all {
            Some(all) if all != own => tables.entry(
                |_, form| form.renamer().sets.unions.get(&(all, own)).copied(),
                |_, form| Ok(form.renamer_mut().sets.union(all, own)),
            )?,
            _ => own,
        });
    }
    Ok(all.expect("a network has a process"))
}

#[inline(always)]
fn stamps_of_cell(tables: &mut Tables<impl Renames>, cell: CellId) -> Result<SetId, Stop> {
    tables.entry(
        |_, form| form.renamer().cell_stamps.get(cell),
        |machine, form| Ok(form.renamer_mut().cell_stamps(machine, cell)),
    )
}

pub(super) fn rename(
    tables: &mut Tables<impl Renames>,
    state: &mut [CellId],
    map: Map,
) -> Result<(), Stop> {
    let size = if map.from == map.to { 0 } else { tables.read().0.locals.system.network.size() };
    for cell in &mut state[..size] {
        let (old, from) = (*cell, stamps_of_cell(tables, *cell)?);
        let to = tables.entry(
            |_, form| form.renamer().sets.images.get(&(from, map)).copied(),
            |_, form| Ok(form.renamer_mut().sets.image(from, map)),
        )?;
        if to != from {
            *cell = tables.entry(
                |_, form| form.renamer().cells.get(&(old, to)).copied(),
                |machine, form| form.renamer_mut().renamed_cell(machine, old, Map { from, to }),
            )?;
        }
    }
    Ok(())
}

pub(super) fn renamed_step<F: Renames>(
    tables: &mut Tables<F>,
    step_id: StepId,
    map: Map,
) -> Result<StepId, Stop> {
    let find = |machine: &Machine, form: &F| {
        let renamer = form.renamer();
        if machine.locals.message(step_id).is_none() {
            return Some(step_id);
        }
        let image = renamer.sets.images.get(&(renamer.step_stamps.get(step_id)?, map))?;
        renamer.step_ids.get(&(step_id, *image)).copied()
    };
    tables.entry(find, |machine, form| {
        Ok(form.renamer_mut().renamed_step(&mut machine.locals, step_id, map))
    })
}

impl Renamer {
    fn cell_stamps(&mut self, machine: &mut Machine, cell: CellId) -> SetId {
        let (local, inbox) = machine.content(cell);
        let (inbox, locals) = (Inbox::from_slice(inbox), &mut machine.locals);
        let mut stamps = self.local_stamps(locals, local);
        for delivery in inbox {
            let carried = self.step_stamps(locals, delivery);
            stamps = self.sets.union(stamps, carried);
        }
        self.cell_stamps.set(cell, stamps)
    }

    fn local_stamps(&mut self, locals: &mut Locals, local: LocalId) -> SetId {
        self.local_stamps.get(local).unwrap_or_else(|| {
            locals.work += work::RENAMING;
            let variables = locals.local(local).variables;
            let stamps = self.sets.visited(|visit| _ = locals.handlers.renamed(variables, visit));
            self.local_stamps.set(local, stamps)
        })
    }

    fn step_stamps(&mut self, locals: &mut Locals, step_id: StepId) -> SetId {
        self.step_stamps.get(step_id).unwrap_or_else(|| {
            let message = locals.message(step_id);
            let stamps = self.sets.visited(|visit| {
                _ = message.map(|message| locals.handlers.renamed_message(message, visit))
            });
            self.step_stamps.set(step_id, stamps)
        })
    }

    fn renamed_cell(
        &mut self,
        machine: &mut Machine,
        cell: CellId,
        map: Map,
    ) -> Result<CellId, Halt> {
        let (local, deliveries) = machine.content(cell);
        let (deliveries, locals) = (Inbox::from_slice(deliveries), &mut machine.locals);
        let (local, mut inbox) = (self.renamed_local(locals, local, map)?, Inbox::new());
        for delivery in deliveries {
            let delivery = self.renamed_step(locals, delivery, map);
            locals.post(&mut inbox, delivery, false)?;
        }
        Ok(*self.cells.entry((cell, map.to)).or_insert(machine.cell(local, inbox)))
    }

    fn renamed_local(
        &mut self,
        locals: &mut Locals,
        local: LocalId,
        map: Map,
    ) -> Result<LocalId, Halt> {
        let own = self.local_stamps(locals, local);
        let key = (local, self.sets.image(own, map));
        if let Some(&known) = self.locals.get(&key) {
            return Ok(known);
        }
        let variables = locals
            .handlers
            .renamed(locals.local(local).variables, &mut |stamp| self.sets.value(stamp, map));
        locals.work += work::RENAMING;
        let renamed = locals.intern(Local { variables, ..locals.local(local) }, 1)?;
        Ok(*self.locals.entry(key).or_insert(
            renamed.expect("a guard sees only the order of stamps, so it does not fail now"),
        ))
    }

    fn renamed_step(&mut self, locals: &mut Locals, step_id: StepId, map: Map) -> StepId {
        let Some(message) = locals.message(step_id) else { return step_id };
        let own = self.step_stamps(locals, step_id);
        *self.step_ids.entry((step_id, self.sets.image(own, map))).or_insert_with(|| {
            let (process, step) = locals.step(step_id).clone();
            let message =
                locals.handlers.renamed_message(message, &mut |stamp| self.sets.value(stamp, map));
            locals.intern_step(process, step.map(|_| message))
        })
    }
}
