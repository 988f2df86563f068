//! The graph of the states that a search has found, whichever search it was.

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;

use super::components::components;
use crate::check::finding::Halt;
use crate::check::search::store::StateId;
use crate::check::space::handlers::MessageId;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::{Locals, StepId};
use crate::check::witness::trail::Trail;
use crate::model::choice::Fork;
use crate::model::limits::Watch;
use crate::model::{Input, Pid};
use crate::problem::{HistoryId, Moment, Promise, Response, StatusId};

/// The most memory that a pass over the graph needs for each state.
const BYTES_PER_STATE: u64 = 48;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// `None` if the search has not yet stored the target.
    pub(crate) to: Option<StateId>,
    /// The search's own number for what happens. If the edge is a chain, this is its first transition.
    pub(crate) transition: u32,
}

/// What a transition costs, and whether a fair run may do without it.
pub(crate) struct Effect {
    pub(crate) is_optional: bool,
    pub(crate) messages: u64,
    /// The rounds or the steps that it counts for.
    pub(crate) ticks: u64,
    /// Its process, if it makes an announcement whose order is the run's outcome.
    pub(crate) entering: Option<Pid>,
}

/// A step that fairness owes, named in a way that stays the same from one state to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Obligation {
    Step(StepId),
    /// An input, with any fields.
    Input(Pid, Input),
    /// The delivery of any message of one type on one channel. Used when each step renames the stamps.
    Delivery {
        from: Pid,
        to: Pid,
        kind: usize,
    },
    /// A fair daemon owes each enabled process a move.
    Move(Pid),
}

pub(crate) type Statuses = (SmallVec<[StatusId; 16]>, HistoryId);

pub(crate) trait Explored {
    fn locals(&self) -> &Locals<'_>;

    fn roots(&self) -> &[StateId];

    /// An upper bound on every [`StateId`], which is not much larger than the number of states.
    fn id_bound(&self) -> usize;

    /// The edges out of `state`, with the work of finding them. There are none if it has yet to be expanded.
    fn edges(&self, state: StateId) -> (Vec<Edge>, u64);

    fn effect(&self, transition: u32) -> Effect;

    /// The obligations that `transition` meets.
    fn serves(&self, transition: u32) -> SmallVec<[Obligation; 1]>;

    /// With coins, the choices that lead to `transition`, of which the first is the scheduler's. The edges of a state
    /// that share some first choices come together.
    fn forks(&self, transition: u32) -> Vec<Fork>;

    /// `None` in the middle of a round, where nothing is judged.
    fn snapshot(&self, state: StateId) -> Option<Snapshot<'_>>;

    fn statuses(&self, state: StateId) -> Option<Statuses> {
        self.snapshot(state).map(|snapshot| (self.locals().statuses(&snapshot), snapshot.history))
    }

    /// Whether only optional steps are possible. This is false if `state` has yet to be expanded.
    fn owes_nothing(&self, state: StateId) -> bool;

    /// The length of the path by which `state` was first reached.
    fn distance(&self, state: StateId) -> usize;

    /// The trail to `state` and on through `transitions`, with the number of its steps before the one at `mark`.
    fn trail_through(
        &mut self,
        state: StateId,
        transitions: &[u32],
        mark: usize,
    ) -> Result<(Trail<MessageId>, usize), Halt>;
}

pub(crate) struct Graph<'a> {
    explored: &'a dyn Explored,
    /// The number counts the calls of `edges`, so that limits are checked only now and then.
    watch: RefCell<(&'a mut Watch, u32)>,
}

impl<'a> std::ops::Deref for Graph<'a> {
    type Target = dyn Explored + 'a;

    fn deref(&self) -> &Self::Target {
        self.explored
    }
}

impl<'a> Graph<'a> {
    pub(crate) fn new(explored: &'a dyn Explored, watch: &'a mut Watch) -> Result<Self, Halt> {
        if explored.id_bound() > 100_000 {
            watch.has_room_for(explored.id_bound() as u64 * BYTES_PER_STATE)?;
        }
        Ok(Self { explored, watch: RefCell::new((watch, 0)) })
    }

    pub(crate) fn edges(&self, state: StateId) -> Result<Vec<Edge>, Halt> {
        let (watch, asked) = &mut *self.watch.borrow_mut();
        *asked = asked.wrapping_add(1);
        if asked.is_multiple_of(256) {
            watch.visit(256)?;
        }
        let (edges, work) = self.explored.edges(state);
        Ok(watch.charge(work).map(|()| edges)?)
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
