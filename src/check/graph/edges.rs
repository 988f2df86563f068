//! The graph that the search of an asynchronous system has found. Its edges are not stored, but worked out again.

use smallvec::{SmallVec, smallvec};

use crate::check::finding::Halt;
use crate::check::search::expansion::{Expansion, Scratch};
use crate::check::search::explore::Exploration;
use crate::check::search::explored::{Edge, Effect, Explored, Obligation, Statuses};
use crate::check::search::machine::changed;
use crate::check::search::store::StateId;
use crate::check::space::handlers::MessageId;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::Locals;
use crate::check::witness::trail::Trail;
use crate::check::work;
use crate::model::choice::Fork;
use crate::model::step::Step;

impl Explored for Exploration<'_> {
    fn locals(&self) -> &Locals<'_> {
        &self.machine.locals
    }

    fn roots(&self) -> &[StateId] {
        &self.roots
    }

    fn id_bound(&self) -> usize {
        self.store.id_bound()
    }

    fn edges(&self, state: StateId) -> (Vec<Edge>, u64) {
        let Exploration { machine, store, .. } = self;
        if self.keeps_edges() {
            let recorded = self.edges.of(state).iter();
            return (
                recorded.map(|&(to, transition)| Edge { to: Some(to), transition }).collect(),
                work::EDGE,
            );
        }
        let (cells, mut edges) = (store.cells(state), Vec::new());
        let expansion = machine.expand(
            cells,
            machine.reduction.is_some(),
            &mut Scratch::default(),
            |transition, changes| {
                let (mut to, steps) = (changed(cells, changes), &mut 0);
                let is_known = !self.follows_chains
                    || machine
                        .follow_chain(&mut to, steps, &mut Scratch::default(), drop)
                        .is_some();
                edges.push(Edge { to: store.find(&to).filter(|_| is_known), transition });
            },
        );
        let work = edges.len() as u64 * work::EDGE;
        (
            if matches!(expansion, Some(Expansion::Full | Expansion::Reduced)) {
                edges
            } else {
                Vec::new()
            },
            work,
        )
    }

    fn effect(&self, transition: u32) -> Effect {
        let (transition, locals) =
            (&self.machine.transitions[transition as usize], &self.machine.locals);
        let own = &locals.transitions[transition.local as usize];
        let variables = |local| locals.local(local).variables;
        Effect {
            is_optional: transition.is_optional,
            is_lie: matches!(locals.step(transition.step_id).1, Step::Misled { .. }),
            messages: transition.messages.into(),
            ticks: (own.next.map(variables) != Some(variables(own.local))).into(),
            entering: own.is_ordered.then(|| locals.step(transition.step_id).0),
        }
    }

    fn serves(&self, transition: u32) -> SmallVec<[Obligation; 1]> {
        let (step_id, locals) =
            (self.machine.transitions[transition as usize].step_id, &self.machine.locals);
        let renames = self.abstraction.is_some() && !locals.job.stamps.classes.is_empty();
        smallvec![match *locals.step(step_id) {
            (to, Step::Receive { from, message }) if renames =>
                Obligation::Delivery { from, to, kind: locals.handlers.kind(message) },
            (to, Step::Input(input)) => Obligation::Input(to, locals.system.owed_for(input)),
            _ => Obligation::Step(step_id),
        }]
    }

    fn forks(&self, transition: u32) -> Vec<Fork> {
        let (transition, locals) =
            (&self.machine.transitions[transition as usize], &self.machine.locals);
        [
            &[Fork { position: transition.step_id, odds: None }],
            locals.forks(&locals.transitions[transition.local as usize]),
        ]
        .concat()
    }

    fn snapshot(&self, state: StateId) -> Option<Snapshot<'_>> {
        let cells = self.store.cells(state);
        Some(Snapshot {
            contents: self.machine.contents_of(cells).collect(),
            history: self.machine.history(cells),
        })
    }

    fn statuses(&self, state: StateId) -> Option<Statuses> {
        let cells = self.store.cells(state);
        Some((self.machine.statuses(cells), self.machine.history(cells)))
    }

    fn owes_nothing(&self, state: StateId) -> bool {
        self.machine.owes_nothing(self.store.cells(state))
    }

    fn distance(&self, state: StateId) -> usize {
        self.store.path_to(state).len()
    }

    fn trail_through(
        &mut self,
        state: StateId,
        transitions: &[u32],
        mark: usize,
    ) -> Result<(Trail<MessageId>, usize), Halt> {
        self.trail_along(state, transitions).map(|(trail, before)| (trail, before + mark))
    }
}
