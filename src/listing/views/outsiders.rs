//! The steps of unnamed processes.
//!
//! Such a step matters to a view only if it sends a message that the view keeps, or announces a leader.
//! Put the process beside the view. For each named process, some other view names this one in its place,
//! and shows the step. So it is enough to glue its state from each choice of such views, and run its handler.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::abstraction::Rule;
use super::layout::Layout;
use super::space::{Move, Outward, Sequel, Space};
use super::step::{Flow, Purpose, Trigger};
use super::value::{Naming, Slot};
use super::view::{Item, Table, View};

/// The work of looking something up, in units of about a nanosecond.
const WORK_OF_LOOKUP: u64 = 25;

/// One number for each named process of a view.
pub(super) type BySlot = SmallVec<[u32; 3]>;

/// A process and its step, as one view shows them with no stamps.
type Act = (u32, Trigger<u32>);

/// A way to put one more process beside a view.
struct Extension {
    layout: Layout,
    outsider: Slot,
    /// Two extensions have the same number here if the outsider cannot tell them apart.
    outlook: u32,
    /// For each named process, the layout of the view that has the outsider in its place, and the outsider's slot there.
    views: Vec<(u16, Slot)>,
}

/// The acts of a process in one slot of one layout, beside one face.
#[derive(Default)]
struct Company {
    /// All the acts, and then those that are telling.
    acts: [Vec<u32>; 2],
    /// The number under which `acts` are stored, and the round in which they last grew.
    stored: u32,
    grown: u32,
}

#[derive(Default)]
pub(super) struct Outsiders {
    /// The extensions of each layout.
    extensions: Vec<Vec<Rc<Extension>>>,
    faces: Table<SmallVec<[u32; 12]>>,
    acts: Table<Act>,
    /// For each act and slot, the act with that slot unnamed.
    outlines: Vec<BySlot>,
    outline_table: Table<Act>,
    companies: FxHashMap<(u32, (u16, Slot)), Company>,
    stored: Table<[Vec<u32>; 2]>,
    /// The last round in which a company of each face grew.
    grown: Vec<u32>,
    round: u32,
    moves: Vec<Move>,
    /// The moves that follow from an outlook and some acts, or some companies.
    of_acts: FxHashMap<(u32, BySlot), Rc<[u32]>>,
    of_companies: FxHashMap<(u32, BySlot), Rc<[u32]>>,
    /// The position in `moves` of each distinct effect.
    effects: FxHashMap<(Vec<(Slot, Item)>, u8), u32>,
}

impl Outsiders {
    pub(super) fn new(space: &mut Space) -> Self {
        let (subject, width) = (space.subject, space.width());
        let mut extensions = vec![Vec::new(); space.layouts.len()];
        let mut outlooks = Table::default();
        let has_outsiders = !space.is_whole && space.abstraction.applies(Rule::UnnamedSenders);
        let wider = has_outsiders.then(|| {
            Layout::all(width + 1, &space.abstraction.landmarks, subject.is_ring, subject.by_ids)
        });
        for (layout, outsider) in wider.into_iter().flatten().cartesian_product(0..=width) {
            let without = |slot| {
                space
                    .layouts
                    .get_index_of(&layout.projected(Naming::without(slot)))
                    .expect("every layout is listed")
            };
            let others = layout.slots().filter(|&slot| slot != outsider);
            let views = others
                .map(|slot| (without(slot) as u16, outsider - Slot::from(slot < outsider)))
                .collect();
            let narrow = without(outsider);
            let neighbours =
                subject.is_ring.then(|| (layout.predecessor(outsider), layout.successor(outsider)));
            let outlook =
                outlooks.insert_full((outsider, layout.landmarks.clone(), neighbours)).0 as u32;
            extensions[narrow].push(Rc::new(Extension { layout, outsider, outlook, views }));
        }
        space.watch.work += 40 * WORK_OF_LOOKUP * extensions.iter().flatten().count() as u64;
        Self { extensions, round: 1, ..Self::default() }
    }

    /// For each slot, the *face* of `view` without that process. Two views of one state have the same face
    /// where they overlap.
    pub(super) fn faces(&mut self, space: &mut Space, view: &View) -> Flow<BySlot> {
        let mut faces = BySlot::new();
        for naming in (0..space.width()).map(Naming::without) {
            let mut face = SmallVec::from_iter([u32::from(naming.of_bits(view.leaders))]);
            let locals = (0..).zip(&view.locals).filter(|&(slot, _)| naming.of(slot).is_some());
            face.extend(locals.map(|(_, local)| space.blurred(local.value, naming)));
            let start = face.len();
            for letter in &view.letters {
                let Some(to) = naming.of(letter.to) else { continue };
                let message = space.blurred(letter.message.value, naming);
                let code = 4 * message + u32::from(to);
                if let (true, Err(at)) = (space.keeps(message), face[start..].binary_search(&code))
                {
                    face.insert(start + at, code);
                }
            }
            faces.push(self.faces.insert_full(face).0 as u32);
        }
        self.grown.resize(self.faces.len(), 0);
        space.charge(16 * WORK_OF_LOOKUP).map(|()| faces)
    }

    /// Notes that a process of `view` can take an outward step.
    pub(super) fn add(
        &mut self,
        space: &mut Space,
        (view, faces): (&View, &BySlot),
        Outward { slot, trigger, is_telling }: Outward,
    ) {
        let local = space.blurred(view.locals[usize::from(slot)].value, Naming::SAME);
        let (act, is_new) = self.acts.insert_full((local, trigger));
        if is_new {
            let namings = (0..space.width()).map(Naming::without);
            let outline = |naming| {
                let outline = (
                    space.blurred(local, naming),
                    trigger.map(|message| space.blurred(message, naming)),
                );
                self.outline_table.insert_full(outline).0 as u32
            };
            self.outlines.push(namings.map(outline).collect());
        }
        let face = faces[usize::from(slot)];
        let company = self.companies.entry((face, (view.layout, slot))).or_default();
        for acts in &mut company.acts[..=usize::from(is_telling)] {
            if let Err(at) = acts.binary_search(&(act as u32)) {
                acts.insert(at, act as u32);
                (company.grown, self.grown[face as usize]) = (self.round, self.round);
            }
        }
    }

    /// Makes the steps that have been added since the last round count. Returns the number of that round.
    pub(super) fn end_round(&mut self) -> u32 {
        for company in self.companies.values_mut().filter(|company| company.grown == self.round) {
            company.stored = self.stored.insert_full(company.acts.clone()).0 as u32;
        }
        self.round += 1;
        self.round - 1
    }

    /// Gives the sequels of `view` by steps of unnamed processes. It may skip those that it gave before the round `since`.
    pub(super) fn steps(
        &mut self,
        space: &mut Space,
        (view, faces): (&View, &BySlot),
        since: u32,
        sequels: &mut Vec<Sequel>,
    ) -> Flow<()> {
        if faces.iter().all(|&face| self.grown[face as usize] < since)
            || faces.iter().any(|&face| self.grown[face as usize] == 0)
        {
            return space.charge(WORK_OF_LOOKUP);
        }
        let (layout, mut found) = (usize::from(view.layout), SmallVec::<[u32; 8]>::new());
        for position in 0..self.extensions[layout].len() {
            let keys =
                faces.iter().copied().zip(self.extensions[layout][position].views.iter().copied());
            let companies = keys
                .map(|key| self.companies.get(&key))
                .collect::<Option<SmallVec<[&Company; 3]>>>();
            space.charge(WORK_OF_LOOKUP)?;
            let Some(companies) = companies.filter(|all| {
                all.iter().any(|company| company.grown >= since)
                    && all.iter().any(|company| !company.acts[1].is_empty())
            }) else {
                continue;
            };
            let extension = self.extensions[layout][position].clone();
            let key =
                (extension.outlook, companies.into_iter().map(|company| company.stored).collect());
            let moves = match self.of_companies.get(&key) {
                Some(known) => known.clone(),
                None => self
                    .join(space, &extension, &key.1)
                    .map(|moves| self.of_companies.entry(key).or_insert(moves).clone())?,
            };
            found.extend(moves.iter().copied());
        }
        found.sort_unstable();
        found.dedup();
        found
            .iter()
            .try_for_each(|&step| space.apply(view, None, 0, &self.moves[step as usize], sequels))
    }

    /// The moves of every choice of one act from each company, where the acts agree and one is telling.
    fn join(
        &mut self,
        space: &mut Space,
        extension: &Extension,
        companies: &BySlot,
    ) -> Flow<Rc<[u32]>> {
        let slots = extension
            .layout
            .slots()
            .filter(|&slot| slot != extension.outsider)
            .map(usize::from)
            .collect_vec();
        let (mut choices, mut work) = (Vec::<BySlot>::new(), 0);
        // The outline that the act from one company has without the process that another lacks.
        let outline = |act: u32, own: usize, other: usize| {
            self.outlines[act as usize][slots[other] - usize::from(other > own)]
        };
        for lead in 0..slots.len() {
            let telling = self.stored[companies[lead] as usize][1].iter();
            let mut partial = telling.map(|&act| BySlot::from_elem(act, slots.len())).collect_vec();
            for next in (0..slots.len()).filter(|&next| next != lead) {
                let acts = &self.stored[companies[next] as usize][0];
                work += (partial.len() * acts.len()) as u64;
                for choice in std::mem::take(&mut partial) {
                    let agrees = |&&act: &&u32| {
                        [lead].into_iter().chain(0..next).all(|other| {
                            outline(act, next, other) == outline(choice[other], other, next)
                        })
                    };
                    for &act in acts.iter().filter(agrees) {
                        partial.push(choice.clone());
                        partial.last_mut().expect("it has been added")[next] = act;
                    }
                }
            }
            choices.extend(partial);
        }
        space.charge(4 * work + 4 * WORK_OF_LOOKUP * (4 + choices.len() as u64))?;
        let mut moves = Vec::new();
        for acts in choices {
            let key = (extension.outlook, acts);
            if !self.of_acts.contains_key(&key) {
                let glued = self.glue(space, extension, &key.1)?;
                self.of_acts.insert(key.clone(), glued);
            }
            moves.extend(self.of_acts[&key].iter());
        }
        Ok(moves.into_iter().sorted().dedup().collect())
    }

    fn glue(
        &mut self,
        space: &mut Space,
        Extension { layout, outsider, .. }: &Extension,
        acts: &BySlot,
    ) -> Flow<Rc<[u32]>> {
        let namings =
            layout.slots().filter(|slot| slot != outsider).map(Naming::without).collect_vec();
        let acts = acts.iter().map(|&act| self.acts[act as usize]).collect_vec();
        let value = |value: u32| space.values[value as usize].clone();
        let locals = acts.iter().map(|act| value(act.0)).collect_vec();
        let messages = acts
            .iter()
            .filter_map(|act| {
                if let Trigger::Receive(message) = act.1 { Some(value(message)) } else { None }
            })
            .collect_vec();
        let [locals, messages] = [&locals, &messages]
            .map(|values| values.iter().zip(namings.iter().copied()).collect_vec());
        let trigger = acts[0].1.map(|_| &messages[..]);
        let outcomes =
            space.interpret((layout, *outsider), Purpose::Interference, 0, |machine| {
                machine.interferences(&locals, trigger)
            })?;
        let moves = outcomes
            .iter()
            .map(|outcome| space.stored(acts[0].1, outcome))
            .filter(Move::has_effect);
        let position = |step: Move| {
            let (sends, leaders) = step.effect();
            *self.effects.entry((sends.to_vec(), leaders)).or_insert_with(|| {
                self.moves.push(step);
                self.moves.len() as u32 - 1
            })
        };
        Ok(moves.map(position).collect())
    }
}
