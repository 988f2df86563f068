//! The search of a system with unbounded requests, which keeps only the order of its stamps.
//!
//! A state is stored in a normal form: each gap between neighbouring stamps is exact if it is below a
//! bound, and otherwise [`WIDE`], which stands for the bound or more. The ordinary handlers run on that
//! form. `docs/checker.md` argues that the search covers every real run.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::backlog;
use super::renaming::{self, Map, Memo, Renamer, Renames, SetId, State};

use crate::check::search::expansion::Expansion;
use crate::check::search::machine::{CellId, Machine, Successor};
use crate::check::search::normal_forms::{NormalForm, Stop, Successors, Tables};
use crate::check::space::locals::StepId;

use crate::model::limits::Limit;
use crate::model::stamps::{Stamp, Sum};

/// No step can raise a stamp across a gap of this size.
const WIDE: i64 = 1 << 40;
/// The most exact sizes that are tried for one gap in one step.
const MAX_SIZES: i64 = 256;

/// A state in which some wide gaps have been given an exact size, or a larger least size.
struct Case {
    state: State,
    stamps: SetId,
    /// For each stamp, the least size of the gap below it, if that is wide.
    least: SmallVec<[Option<i64>; 12]>,
}

pub(crate) struct Abstraction {
    /// Gaps of this size or more are not told apart.
    gap: i64,
    /// A process makes no request while one of its channels holds this many messages.
    backlog: Option<usize>,
    has_withheld: bool,
    /// Whether a step that raises a stamp into a wide gap is split into cases. Only tests turn this off.
    pub(crate) branches: bool,
    pub(crate) renamer: Renamer,
    normal_forms: Memo<SetId>,
    /// A set of stamps after the gap below one position has been given an exact size.
    narrowed: FxHashMap<(SetId, usize, i64), SetId>,
    /// Caches the transitions of a step from a cell in which a gap has been narrowed.
    narrow_transitions: FxHashMap<(CellId, StepId), Range<u32>>,
}

impl Abstraction {
    pub(crate) fn new(gap: i64, backlog: Option<usize>) -> Self {
        Self {
            gap,
            backlog,
            has_withheld: false,
            branches: true,
            renamer: Renamer::default(),
            normal_forms: Memo::default(),
            narrowed: FxHashMap::default(),
            narrow_transitions: FxHashMap::default(),
        }
    }

    /// The bound on the backlog, if that bound has withheld any request.
    pub(crate) fn binding_backlog(&self) -> Option<usize> {
        self.backlog.filter(|_| self.has_withheld)
    }
}

impl Renames for Abstraction {
    fn renamer(&self) -> &Renamer {
        &self.renamer
    }

    fn renamer_mut(&mut self) -> &mut Renamer {
        &mut self.renamer
    }
}

impl NormalForm for Abstraction {
    fn expand(
        tables: &mut Tables<Self>,
        state: &[CellId],
        found: &mut Vec<Successor>,
    ) -> Result<Option<Expansion>, Stop> {
        let mut all = Successors::new();
        if let Some(violation) = tables.successors(state, &mut all)? {
            return Ok(Some(violation));
        }
        let mut rest = &all[..];
        while let Some(first) = rest.first() {
            let (machine, this) = tables.read();
            let step_id = machine.transitions[first.0 as usize].step_id;
            let count = rest
                .iter()
                .take_while(|next| machine.transitions[next.0 as usize].step_id == step_id)
                .count();
            let own = rest.split_off(..count).expect("they have been counted");
            if this.backlog.is_some_and(|most| backlog::withholds(machine, state, step_id, most)) {
                let note = |_: &mut Machine, this: &mut Self| {
                    this.has_withheld = true;
                    Ok(())
                };
                tables.entry(|_, this| this.has_withheld.then_some(()), note)?;
                continue;
            }
            if this.branches && sums(machine, own).next().is_some() {
                let case = case(tables, state)?;
                if let Some(transition) = branch(tables, case, own, found)? {
                    return Ok(Some(Expansion::Failing(transition)));
                }
            }
            append_normalised(tables, own, found)?;
        }
        Ok(None)
    }
}

fn case(tables: &mut Tables<Abstraction>, state: &[CellId]) -> Result<Case, Stop> {
    let stamps = renaming::stamps_of(tables, state)?;
    let (machine, this) = tables.read();
    let gaps = gaps(machine, this.renamer.sets.stamps(stamps));
    let least = gaps.map(|gap| (gap == WIDE).then_some(this.gap)).collect();
    Ok(Case { state: State::from_slice(state), stamps, least })
}

/// Appends the successors of one step for gaps narrower than in `case`, where its successors are
/// `wide`. Returns any transition that fails.
///
/// If a step raises a stamp by d into a wide gap, every size of at least the bound plus d behaves
/// like the wide gap. Each smaller size is a case of its own.
fn branch(
    tables: &mut Tables<Abstraction>,
    mut case: Case,
    wide: &[Successor],
    found: &mut Vec<Successor>,
) -> Result<Option<u32>, Stop> {
    let (machine, this) = tables.read();
    let (step_id, gap) = (machine.transitions[wide[0].0 as usize].step_id, this.gap);
    for (position, depth) in raises(machine, &case, this.renamer.sets.stamps(case.stamps), wide) {
        let Some(from) = case.least[position].take() else { continue };
        if depth > MAX_SIZES {
            return Err(Stop::Halt(Limit::Choices(MAX_SIZES as usize).into()));
        }
        for size in from..gap + depth {
            let map =
                Map { from: case.stamps, to: narrowed(tables, (case.stamps, position, size))? };
            let mut narrower = Case {
                state: State::from_slice(&case.state),
                stamps: map.to,
                least: case.least.clone(),
            };
            renaming::rename(tables, &mut narrower.state, map)?;
            let (step_id, state) = (renaming::renamed_step(tables, step_id, map)?, &narrower.state);
            let mut successors = SmallVec::<[Successor; 2]>::new();
            for transition in transitions(tables, state, step_id)? {
                if tables.read().0.transitions[transition as usize].next.is_none() {
                    return Ok(Some(transition));
                }
                let make = |machine: &mut Machine, _: &mut _| {
                    machine.prepare_arrivals(state, transition..transition + 1)?;
                    Ok(machine.after(state, transition).expect("it has been prepared"))
                };
                successors.push((
                    transition,
                    tables.entry(|machine, _| machine.after(state, transition), make)?,
                ));
            }
            if let Some(transition) = branch(tables, narrower, &successors, found)? {
                return Ok(Some(transition));
            }
            append_normalised(tables, &successors, found)?;
        }
        case.least[position] = Some(from.max(gap + depth));
    }
    Ok(None)
}

fn narrowed(
    tables: &mut Tables<Abstraction>,
    key @ (set, position, size): (SetId, usize, i64),
) -> Result<SetId, Stop> {
    let make = |_: &mut Machine, this: &mut Abstraction| {
        let sets = &mut this.renamer.sets;
        let (class, upper) = sets.stamps(set)[position];
        let lowered = |&(of, value): &Stamp| {
            (of, value - if of == class && value >= upper { WIDE - size } else { 0 })
        };
        Ok(*this
            .narrowed
            .entry(key)
            .or_insert(sets.intern(sets.stamps(set).iter().map(lowered).collect())))
    };
    tables.entry(|_, this| this.narrowed.get(&key).copied(), make)
}

fn transitions(
    tables: &mut Tables<Abstraction>,
    state: &[CellId],
    step_id: StepId,
) -> Result<Range<u32>, Stop> {
    let key = (state[tables.read().0.locals.step(step_id).0.index()], step_id);
    tables.entry(
        |_, this| this.narrow_transitions.get(&key).cloned(),
        |machine, this| {
            Ok(this
                .narrow_transitions
                .entry(key)
                .or_insert(machine.add_transitions(key.0, &[step_id])?)
                .clone())
        },
    )
}

fn append_normalised(
    tables: &mut Tables<Abstraction>,
    successors: &[Successor],
    found: &mut Vec<Successor>,
) -> Result<(), Stop> {
    successors.iter().try_for_each(|(transition, state)| {
        normalise(tables, &mut found.push_mut((*transition, State::from_slice(state))).1)
    })
}

pub(crate) fn normalise(
    tables: &mut Tables<Abstraction>,
    state: &mut [CellId],
) -> Result<(), Stop> {
    let from = renaming::stamps_of(tables, state)?;
    let make = |machine: &mut Machine, this: &mut Abstraction| {
        let (stamps, classes) =
            (this.renamer.sets.stamps(from), &machine.locals.job.stamps.classes);
        let mut normal = Vec::<Stamp>::new();
        for (&(class, _), gap) in stamps.iter().zip(gaps(machine, stamps)) {
            let below = normal
                .last()
                .filter(|below| below.0 == class)
                .map_or(classes[class].anchor, |below| below.1);
            normal.push((class, below.saturating_add(if gap < this.gap { gap } else { WIDE })));
        }
        Ok(this.normal_forms.set(from, this.renamer.sets.intern(normal)))
    };
    let to = tables.entry(|_, this| this.normal_forms.get(from), make)?;
    renaming::rename(tables, state, Map { from, to })
}

/// The additions that these transitions make.
fn sums<'a>(machine: &'a Machine, transitions: &'a [Successor]) -> impl Iterator<Item = &'a Sum> {
    transitions.iter().flat_map(|(transition, _)| {
        machine.locals.sums(
            &machine.locals.transitions[machine.transitions[*transition as usize].local as usize],
        )
    })
}

/// How far each stamp is above the one before it in its class, or else above the anchor.
fn gaps<'a>(machine: &Machine<'a>, stamps: &'a [Stamp]) -> impl Iterator<Item = i64> + use<'a> {
    let classes = &machine.locals.job.stamps.classes;
    stamps.iter().enumerate().map(move |(position, &(class, value))| {
        let before = stamps[..position].last().filter(|before| before.0 == class);
        value - before.map_or(classes[class].anchor, |before| before.1)
    })
}

/// The wide gaps into which `transitions` raise a stamp. Each is given as the position of the stamp
/// above the gap, and the greatest depth reached in the gap.
///
/// An addition of other integers may be mistaken for a raise, which only splits a case needlessly.
fn raises(
    machine: &Machine,
    case: &Case,
    stamps: &[Stamp],
    transitions: &[Successor],
) -> SmallVec<[(usize, i64); 4]> {
    let mut depths = SmallVec::<[(usize, i64); 4]>::new();
    for &Sum { operand, result } in sums(machine, transitions) {
        for (number, class) in machine.locals.job.stamps.classes.iter().enumerate() {
            let above = stamps.partition_point(|&stamp| stamp <= (number, result));
            let is_wide = stamps.get(above).is_some_and(|stamp| stamp.0 == number)
                && case.least[above].is_some();
            if !is_wide || result.saturating_sub(operand) > class.largest_raise {
                continue;
            }
            let depth = result.saturating_sub(stamps[above].1 - WIDE);
            let known = depths.iter().position(|known| known.0 == above);
            // A raise goes at most `largest_raise` deeper into a gap than the deepest value so far.
            let reach = known.map_or(0, |known| depths[known].1) + class.largest_raise;
            match known {
                _ if !(1..=reach).contains(&depth) => {}
                Some(known) => depths[known].1 = depths[known].1.max(depth),
                None => depths.push((above, depth)),
            }
        }
    }
    depths
}
