//! Breadth-first search of a [`Model`], which stores every state and every edge.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::model::{Label, Model, Sink, State, Steps, each_combination};
use crate::check::finding::Halt;
use crate::check::search::explore::{Found, Progress};
use crate::check::search::explored::{Edge, Effect, Explored, Obligation};
use crate::check::search::store::{NO_PARENT, StateId};
use crate::check::space::first_states::FirstStates;
use crate::check::space::handlers::MessageId;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::Locals;
use crate::check::witness::trail::{Trail, TrailEnd};
use crate::check::work;
use crate::model::System;
use crate::model::choice::Fork;
use crate::model::limits::{Limit, Watch};
use crate::problem::Moment;

/// States and edges are numbered in 32 bits.
const MAX_EDGES: usize = 4_000_000_000;

/// A transition is the position of its edge.
#[derive(Default)]
struct Tables {
    states: IndexSet<State, FxBuildHasher>,
    /// For each state, the transition by which it was first reached.
    parents: Vec<u32>,
    /// For each state that has been expanded, where its edges end.
    ends: Vec<u32>,
    /// The target and the label of each edge.
    edges: Vec<(StateId, u32)>,
    labels: IndexSet<Label, FxBuildHasher>,
}

impl Tables {
    fn number(&mut self, state: &[u32], parent: u32) -> StateId {
        let number = self.states.get_index_of(state).unwrap_or_else(|| {
            self.parents.push(parent);
            self.states.insert_full(state.into()).0
        });
        number as StateId
    }

    fn transitions(&self, state: StateId) -> std::ops::Range<u32> {
        let start = state
            .checked_sub(1)
            .and_then(|before| self.ends.get(before as usize).copied())
            .unwrap_or(0);
        start..self.ends.get(state as usize).copied().unwrap_or(start)
    }

    fn source(&self, transition: u32) -> StateId {
        self.ends.partition_point(|&end| end <= transition) as StateId
    }

    fn label(&self, transition: u32) -> &Label {
        &self.labels[self.edges[transition as usize].1 as usize]
    }

    /// The transitions by which `state` was first reached, from the last to the first.
    fn ancestry(&self, state: StateId) -> impl Iterator<Item = u32> {
        let parent = |state: StateId| {
            Some(self.parents[state as usize]).filter(|&parent| parent != NO_PARENT)
        };
        std::iter::successors(parent(state), move |&transition| parent(self.source(transition)))
    }
}

/// Stores the moves of the state that is being expanded.
struct Storing<'s> {
    tables: &'s mut Tables,
    max_states: u64,
    watch: &'s mut Watch,
}

impl Sink for Storing<'_> {
    fn wants(&mut self, to: Option<&[u32]>, label: Label) -> Result<bool, Halt> {
        let (Some(to), tables) = (to, &mut *self.tables) else { return Ok(true) };
        let edge = (
            tables.number(to, tables.edges.len() as u32),
            tables.labels.insert_full(label).0 as u32,
        );
        tables.edges.push(edge);
        if tables.states.len() as u64 > self.max_states || tables.edges.len() > MAX_EDGES {
            return Err(Limit::States(self.max_states.min(tables.states.len() as u64)).into());
        } else if tables.edges.len().is_multiple_of(1024) {
            self.charge(1024 * work::STORED_EDGE)?;
        }
        Ok(false)
    }

    fn charge(&mut self, work: u64) -> Result<(), Halt> {
        Ok(self.watch.charge(work).and_then(|()| self.watch.look_again())?)
    }
}

/// Wants the move that comes after this many others, or else the first that breaks a property.
struct Picking(u32);

impl Sink for Picking {
    fn wants(&mut self, to: Option<&[u32]>, _: Label) -> Result<bool, Halt> {
        let is_wanted = self.0 == 0 || to.is_none();
        self.0 = self.0.wrapping_sub(1);
        Ok(is_wanted)
    }

    fn charge(&mut self, _: u64) -> Result<(), Halt> {
        Ok(())
    }
}

pub(crate) struct Recorded<'a> {
    pub(crate) locals: Locals<'a>,
    pub(crate) model: Box<dyn Model>,
    tables: Tables,
    roots: Vec<StateId>,
    /// The first states in the job's own system. No trail can begin from those of any other.
    firsts: FirstStates,
    /// Whether a state that breaks a property ends the search.
    pub(crate) is_judged: bool,
}

impl<'a> Recorded<'a> {
    pub(crate) fn new(locals: Locals<'a>, model: Box<dyn Model>) -> Self {
        Self {
            locals,
            model,
            tables: Tables::default(),
            roots: Vec::new(),
            firsts: Vec::new(),
            is_judged: true,
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.tables.states.len() as u64
    }

    /// Stores every combination of the first states of `system`. Returns a violation if creating a process fails.
    pub(crate) fn begin(
        &mut self,
        system: &System,
        max_states: u64,
        watch: &mut Watch,
    ) -> Result<Option<Found>, Halt> {
        let firsts = match self.locals.first_states(system, watch)? {
            Ok(firsts) => firsts,
            Err(failing) => return Ok(Some((failing, TrailEnd::Safety))),
        };
        let distinct = firsts
            .iter()
            .map(|own| own.iter().map(|first| first.local).unique().collect_vec())
            .collect_vec();
        each_combination::<()>(&distinct.iter().map(Vec::len).collect_vec(), |positions| {
            let state = self.model.first(
                &distinct.iter().zip(positions).map(|(own, &position)| own[position]).collect_vec(),
            );
            let root = self.tables.number(&state, NO_PARENT);
            self.roots.extend((root as usize == self.roots.len()).then_some(root));
            watch.charge(work::STORED_EDGE)?;
            if root.is_multiple_of(1024) {
                watch.look_again()?;
            }
            if self.len() > max_states { Err(Limit::States(max_states).into()) } else { Ok(None) }
        })?;
        if self.firsts.is_empty() {
            self.firsts = firsts;
        }
        Ok(None)
    }

    /// Searches on until `until` states have been expanded. A violation is traced only if it `is_traced`.
    pub(crate) fn advance(
        &mut self,
        until: u64,
        max_states: u64,
        is_traced: bool,
        watch: &mut Watch,
    ) -> Result<Progress, Halt> {
        while self.tables.ends.len() < self.tables.states.len() {
            let number = self.tables.ends.len() as StateId;
            if u64::from(number) >= until || self.model.has_given_up() {
                return Ok(Progress::Paused);
            }
            let (state, mut end) = (self.tables.states[number as usize].clone(), TrailEnd::Safety);
            let mut is_sound = self.approves(&state, false, watch)?;
            let sink = &mut Storing { tables: &mut self.tables, max_states, watch };
            let has_failing_move =
                is_sound && self.model.moves(&mut self.locals, &state, sink)?.is_some();
            self.tables.ends.push(self.tables.edges.len() as u32);
            if is_sound
                && !has_failing_move
                && self.owes_nothing(number)
                && !self.approves(&state, true, watch)?
            {
                (is_sound, end) = (false, TrailEnd::Deadlock);
            }
            if !is_sound || has_failing_move {
                let mut trail = if is_traced {
                    self.trail_through(number, &[], 0)?.0
                } else {
                    Trail::from_choices(Vec::new())
                };
                if has_failing_move && is_traced {
                    trail.steps.extend(self.steps(number, u32::MAX)?);
                }
                return Ok(Progress::Violation((trail, end)));
            }
            watch.charge(std::mem::take(&mut self.locals.work))?;
            if number.is_multiple_of(64) {
                watch.visit(64)?;
            }
        }
        Ok(if self.model.has_given_up() { Progress::Paused } else { Progress::Exhausted })
    }

    /// Whether `state` breaks no property. `in_the_end` says that only optional steps remain.
    fn approves(&self, state: &[u32], in_the_end: bool, watch: &mut Watch) -> Result<bool, Halt> {
        let (locals, Some(snapshot)) =
            (&self.locals, self.model.snapshot(state).filter(|_| self.is_judged))
        else {
            return Ok(true);
        };
        let moments =
            if in_the_end { &[Moment::Finally, Moment::Eventually][..] } else { &[Moment::Always] };
        let judges = locals.job.own.len() + usize::from(locals.job.task.declaration.is_some());
        watch.charge((judges * state.len()) as u64 * work::PROPERTY)?;
        Ok(locals.judge.approves(&locals.statuses(&snapshot), snapshot.history, in_the_end)
            && moments.iter().all(|&moment| locals.holds_in(&snapshot, moment)))
    }

    /// The steps of the move at this `position` among those of `state`.
    pub(crate) fn steps(&mut self, state: StateId, position: u32) -> Result<Steps, Halt> {
        let state = self.tables.states[state as usize].clone();
        Ok(self
            .model
            .moves(&mut self.locals, &state, &mut Picking(position))?
            .expect("the state has that move"))
    }
}

impl Explored for Recorded<'_> {
    fn locals(&self) -> &Locals<'_> {
        &self.locals
    }

    fn roots(&self) -> &[StateId] {
        &self.roots
    }

    fn id_bound(&self) -> usize {
        self.tables.states.len()
    }

    fn edges(&self, state: StateId) -> (Vec<Edge>, u64) {
        let edge =
            |transition| Edge { to: Some(self.tables.edges[transition as usize].0), transition };
        let edges = self.tables.transitions(state).map(edge).collect_vec();
        let work = work::EDGE + 2 * work::ARC * edges.len() as u64;
        (edges, work)
    }

    fn effect(&self, transition: u32) -> Effect {
        let &Label { is_optional, is_lie, messages, ticks, .. } = self.tables.label(transition);
        Effect {
            is_optional,
            is_lie,
            messages: messages.into(),
            ticks: ticks.into(),
            entering: None,
        }
    }

    /// A round cannot end before all that it owes has been done, so only a fair daemon has obligations.
    fn serves(&self, transition: u32) -> SmallVec<[Obligation; 1]> {
        self.tables.label(transition).movers.iter().map(|&mover| Obligation::Move(mover)).collect()
    }

    fn forks(&self, transition: u32) -> Vec<Fork> {
        self.tables.label(transition).forks.clone()
    }

    fn snapshot(&self, state: StateId) -> Option<Snapshot<'_>> {
        self.model.snapshot(&self.tables.states[state as usize])
    }

    fn owes_nothing(&self, state: StateId) -> bool {
        (state as usize) < self.tables.ends.len()
            && self
                .tables
                .transitions(state)
                .all(|transition| self.tables.label(transition).is_optional)
            && self.snapshot(state).is_some()
    }

    fn distance(&self, state: StateId) -> usize {
        self.tables.ancestry(state).count()
    }

    fn trail_through(
        &mut self,
        state: StateId,
        transitions: &[u32],
        mark: usize,
    ) -> Result<(Trail<MessageId>, usize), Halt> {
        let mut path = self.tables.ancestry(state).collect_vec();
        path.reverse();
        let root = self
            .snapshot(path.first().map_or(state, |&first| self.tables.source(first)))
            .expect("a first state is judged");
        let firsts = self
            .firsts
            .iter()
            .zip(&root.contents)
            .filter_map(|(own, content)| own.iter().find(|first| first.local == content.0));
        let (mut trail, mut before) = (self.locals.trail_from(&firsts.collect_vec()), 0);
        drop(root);
        for (position, &transition) in path.iter().chain(transitions).enumerate() {
            let source = self.tables.source(transition);
            trail
                .steps
                .extend(self.steps(source, transition - self.tables.transitions(source).start)?);
            before = if position < path.len() + mark { trail.steps.len() } else { before };
        }
        Ok((trail, before))
    }
}
