//! The graph that a search has found, as the passes walk it. Each walk is charged as work.

use std::cell::{Cell, RefCell};

use super::components::components;
use crate::check::finding::Halt;
use crate::check::search::explored::{Edge, Explored};
use crate::check::search::store::StateId;
use crate::check::workers::Workers;
use crate::model::limits::Watch;
use crate::problem::{Moment, Promise, Response};

/// The most memory that a pass over the graph needs for each state.
const BYTES_PER_STATE: u64 = 48;

/// A pass over more states than this takes a notable time and memory.
const LARGE: usize = 100_000;

pub(crate) struct Graph<'a> {
    explored: &'a dyn Explored,
    /// The number counts the calls of `edges`, so that limits are checked only now and then.
    watch: RefCell<(&'a mut Watch, u32)>,
    /// Whether the liars keep quiet for now, so that their edges are left out.
    pub(super) hides_lies: Cell<bool>,
}

impl<'a> std::ops::Deref for Graph<'a> {
    type Target = dyn Explored + 'a;

    fn deref(&self) -> &Self::Target {
        self.explored
    }
}

impl<'a> Graph<'a> {
    pub(crate) fn new(explored: &'a dyn Explored, watch: &'a mut Watch) -> Result<Self, Halt> {
        if explored.id_bound() > LARGE {
            watch.has_room_for(explored.id_bound() as u64 * BYTES_PER_STATE)?;
        }
        Ok(Self { explored, watch: RefCell::new((watch, 0)), hides_lies: Cell::new(false) })
    }

    pub(crate) fn edges(&self, state: StateId) -> Result<Vec<Edge>, Halt> {
        let (watch, asked) = &mut *self.watch.borrow_mut();
        *asked = asked.wrapping_add(1);
        if asked.is_multiple_of(256) {
            watch.visit(256)?;
        }
        let (mut edges, work) = self.explored.edges(state);
        if self.hides_lies.get() {
            edges.retain(|edge| !self.effect(edge.transition).is_lie);
        }
        Ok(watch.charge(work).map(|()| edges)?)
    }

    /// The result of `pass` for each of `items`. On a large graph, they run side by side.
    pub(crate) fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        workers: &Workers,
        pass: impl Fn(&Graph, &T) -> Result<R, Halt> + Sync,
    ) -> Result<Vec<R>, Halt> {
        let (watch, explored) = (&mut *self.watch.borrow_mut().0, self.explored);
        // A limit on work must stop the passes at the same point whatever the threads, so they then take turns.
        if explored.id_bound() <= LARGE || watch.limits_work() {
            return items.iter().map(|item| pass(&Graph::new(explored, watch)?, item)).collect();
        }
        let results = workers.map(items, 1, |item| {
            let mut own = watch.fork();
            (Graph::new(explored, &mut own).and_then(|graph| pass(&graph, item)), own.work)
        });
        watch.charge(results.iter().map(|result| result.1).sum())?;
        results.into_iter().map(|result| result.0).collect()
    }

    /// Counts the work of a pass that asks for no edges, and checks the limits.
    pub(crate) fn charge(&self, work: u64) -> Result<(), Halt> {
        let watch = &mut *self.watch.borrow_mut().0;
        Ok(watch.charge(work).and_then(|()| watch.look_again())?)
    }

    /// Whether all that must come to stay true is true in `state`. Nothing is false in the middle of a round.
    pub(crate) fn is_legitimate(&self, state: StateId) -> bool {
        let locals = self.locals();
        self.statuses(state)
            .is_none_or(|(statuses, history)| locals.judge.is_legitimate(&statuses, history))
            && (locals.job.first_own(Moment::Eventually).is_none()
                || self
                    .snapshot(state)
                    .is_none_or(|snapshot| locals.holds_in(&snapshot, Moment::Eventually)))
    }

    pub(crate) fn is_pending(&self, promise: Promise, state: StateId) -> bool {
        self.statuses(state).is_none_or(|(statuses, history)| {
            self.locals().judge.is_pending(promise, &statuses, history)
        })
    }

    /// The status of each `leads to`, or `None` if evaluating one fails. The list is empty in the middle of a round.
    pub(crate) fn responses(&self, state: StateId) -> Option<Vec<Response>> {
        let (locals, Some(snapshot)) = (self.locals(), self.snapshot(state)) else {
            return Some(Vec::new());
        };
        locals.judged(snapshot.contents.iter().copied(), snapshot.history, |state| {
            locals.job.responses(state).ok()
        })
    }

    /// Calls `found` with each component, in reverse topological order, and with whether it has a cycle.
    /// Only the states that pass `keep` are visited, starting from `roots`.
    pub(crate) fn components(
        &self,
        roots: impl IntoIterator<Item = StateId>,
        keep: impl Fn(StateId) -> bool,
        found: impl FnMut(&[StateId], bool) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        // A state is the target of many edges, and `keep` may be slow.
        let kept = vec![Cell::new(None); self.id_bound()];
        let keep = |state: StateId| {
            let is_kept = kept[state as usize].get().unwrap_or_else(|| keep(state));
            kept[state as usize].set(Some(is_kept));
            is_kept
        };
        let successors = |state, out: &mut Vec<StateId>| {
            out.extend(
                self.edges(state)?.into_iter().filter_map(|edge| edge.to).filter(|&to| keep(to)),
            );
            Ok(())
        };
        components(self.id_bound(), roots.into_iter().filter(|&root| keep(root)), successors, found)
    }

    /// The states that are reachable, or only those of them that lie on a cycle. Successors tend to come first.
    pub(crate) fn states(&self, only_cyclic: bool) -> Result<Vec<StateId>, Halt> {
        let mut states = Vec::new();
        self.components(
            self.roots().iter().copied(),
            |_| true,
            |members, is_cyclic| {
                states.extend(members.iter().filter(|_| is_cyclic || !only_cyclic));
                Ok(())
            },
        )?;
        Ok(states)
    }
}
