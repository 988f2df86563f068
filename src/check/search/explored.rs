//! What the passes over a graph ask of the search that has found it, whichever search that was.

use smallvec::SmallVec;

use super::store::StateId;
use crate::check::finding::Halt;
use crate::check::space::handlers::MessageId;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::{Locals, StepId};
use crate::check::witness::trail::Trail;
use crate::model::choice::Fork;
use crate::model::{Input, Pid};
use crate::problem::{HistoryId, StatusId};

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
    /// Whether it is known to need a lie.
    pub(crate) is_lie: bool,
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

pub(crate) trait Explored: Sync {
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
