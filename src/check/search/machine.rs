//! The next-state interface: a state is one cell per process, and a step a few table look-ups.
//!
//! A cell is a local state with its inbox. [`Machine::expand`] only reads, so threads share it;
//! where a table lacks an entry it gives up, and [`Machine::prepare`] fills in what it needs.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::reduction::{CandidateId, Reduction};
use super::tallies::{Tallies, TallyId};
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{Local, LocalId, LocalTransitionId, Locals, StepId};
use crate::check::space::preconditions::{Precondition, Situation};
use crate::model::PidSet;
use crate::model::faults::{Budget, Fault};
use crate::problem::{HistoryId, Moment, StatusId};

pub(crate) type CellId = u32;

pub(crate) struct Cell {
    /// The transitions of every step that the cell can take; `None` until they are needed.
    pub(crate) transitions: Option<Range<u32>>,
    pub(crate) ample: Ample,
    pub(crate) status: StatusId,
    pub(crate) may_violate: bool,
    /// Whether any of its transitions is owed, whatever the other processes do.
    pub(crate) is_busy: bool,
}

/// Whether a cell has a step that may be taken before all others.
#[derive(Clone)]
pub(crate) enum Ample {
    Unknown,
    None,
    /// The transitions of that step, then those that lose or double its message.
    Set(CandidateId, Range<u32>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Global {
    /// `None` for every history that breaks a property.
    pub(crate) history: Option<HistoryId>,
    pub(crate) faults_left: Budget,
    pub(crate) may_crash: PidSet,
}

/// One way in which a step can go from a cell, with its choices made.
pub(crate) struct Transition {
    pub(crate) step_id: StepId,
    pub(crate) local: LocalTransitionId,
    /// The next cell, including any messages to itself; `None` if the step is a violation.
    pub(crate) next: Option<CellId>,
    /// A range of [`Machine::sends`]: the messages to other processes, then any words to the global cell.
    pub(crate) sends: Range<u32>,
    pub(crate) messages: u32,
    pub(crate) is_optional: bool,
    /// The fault whose budget it spends.
    pub(crate) fault: Option<Fault>,
    /// Whether it is an input that must wait for its turn, under a sequential load.
    pub(crate) is_input: bool,
    /// The position of the step's precondition in [`Machine::preconditions`]; 0 if it has none.
    pub(crate) precondition: u32,
}

/// The index of a process, and the new cell that a transition gives it.
pub(crate) type Change = (u32, CellId);

pub(crate) fn changed(state: &[CellId], changes: &[Change]) -> SmallVec<[CellId; 16]> {
    let mut state = SmallVec::from_slice(state);
    changes.iter().for_each(|&(index, cell)| state[index as usize] = cell);
    state
}

/// A transition, with the state that it gives.
pub(crate) type Successor = (u32, SmallVec<[CellId; 16]>);

pub(crate) struct Machine<'a> {
    pub(crate) locals: Locals<'a>,
    /// `None` for a plain search.
    pub(crate) reduction: Option<Reduction>,
    /// Whether a listing has an invariant about the whole system.
    pub(crate) has_invariants: bool,
    has_preconditions: bool,
    pub(crate) has_budget: bool,
    pub(crate) preconditions: IndexSet<Precondition, FxBuildHasher>,
    pub(crate) contents: IndexSet<(LocalId, Inbox, TallyId), FxBuildHasher>,
    /// `None` unless the search counts messages for quorum rules.
    pub(crate) tallies: Option<Tallies>,
    pub(crate) globals: IndexSet<Global, FxBuildHasher>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) transitions: Vec<Transition>,
    /// The most transitions that any one cell has.
    pub(crate) max_transitions: usize,
    /// Pairs of a receiver's index and a message. The messages of one transition are sorted by receiver.
    pub(crate) sends: Vec<(u32, StepId)>,
    /// The cell after a message has joined its inbox.
    pub(crate) arrivals: FxHashMap<(CellId, StepId), CellId>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(locals: Locals<'a>, reduction: Option<Reduction>) -> Self {
        Self {
            has_invariants: locals.job.first_own(Moment::Always).is_some(),
            has_preconditions: locals.system.has_preconditions(),
            has_budget: locals
                .system
                .faults
                .budget
                .entries()
                .any(|(fault, _)| fault != Fault::Liar),
            preconditions: [Precondition::None].into_iter().collect(),
            tallies: Tallies::new(&locals),
            locals,
            reduction,
            contents: IndexSet::default(),
            globals: IndexSet::default(),
            cells: Vec::new(),
            transitions: Vec::new(),
            max_transitions: 1,
            sends: Vec::new(),
            arrivals: FxHashMap::default(),
        }
    }

    /// A cell's local state and its inbox, which is in the order of its channels.
    pub(crate) fn content(&self, cell: CellId) -> (LocalId, &[StepId]) {
        let (local, inbox, _) = &self.contents[cell as usize];
        (*local, inbox)
    }

    pub(crate) fn local(&self, cell: CellId) -> Local {
        self.locals.local(self.content(cell).0)
    }

    /// The cells of the processes, without the global cell.
    pub(crate) fn of_processes<'s>(&self, state: &'s [CellId]) -> &'s [CellId] {
        &state[..self.locals.system.network.size()]
    }

    pub(crate) fn statuses(&self, state: &[CellId]) -> SmallVec<[StatusId; 16]> {
        self.of_processes(state).iter().map(|&cell| self.cells[cell as usize].status).collect()
    }

    /// Whether only optional steps are possible. This is false if `state` has not been prepared.
    pub(crate) fn owes_nothing(&self, state: &[CellId]) -> bool {
        state
            .iter()
            .map(|&cell| &self.cells[cell as usize])
            .all(|cell| cell.transitions.is_some() && !cell.is_busy)
            && self.situation(state).is_none_or(|situation| {
                !self
                    .transitions_of(state)
                    .any(|transition| !transition.is_optional && self.meets(transition, &situation))
            })
    }

    /// The transitions of those cells of `state` that have been prepared.
    fn transitions_of(&self, state: &[CellId]) -> impl Iterator<Item = &Transition> + Clone {
        let numbers = state
            .iter()
            .flat_map(|&cell| self.cells[cell as usize].transitions.clone().unwrap_or_default());
        numbers.map(|transition| &self.transitions[transition as usize])
    }

    #[inline]
    pub(crate) fn meets(&self, transition: &Transition, situation: &Situation) -> bool {
        transition.precondition == 0
            || self.preconditions[transition.precondition as usize].holds(situation)
    }

    /// `None` if no step of this system has a precondition.
    #[inline(always)]
    pub(crate) fn situation(&self, state: &[CellId]) -> Option<Situation> {
        self.has_preconditions.then(|| self.full_situation(state))
    }

    #[inline(never)]
    fn full_situation(&self, state: &[CellId]) -> Situation {
        let locals: SmallVec<[Local; 8]> =
            self.of_processes(state).iter().map(|&cell| self.local(cell)).collect();
        let detections = locals.iter().map(|&local| self.locals.detection(local));
        let mistakes: u32 = detections.clone().map(|detection| u32::from(detection.mistakes)).sum();
        let shortest = detections.flat_map(|detection| detection.delays.values().copied()).min();
        let suspicions_left = mistakes < self.locals.system.suspicions().into();
        let situation = Situation { locals, suspicions_left, due_delay_ticks: None };
        let is_calm = |_: &u64| {
            self.transitions_of(state)
                .all(|transition| transition.is_optional || !self.meets(transition, &situation))
        };
        Situation { due_delay_ticks: shortest.filter(is_calm), ..situation }
    }

    pub(crate) fn contents_of(
        &self,
        state: &[CellId],
    ) -> impl Iterator<Item = (LocalId, &[StepId])> + Clone {
        self.of_processes(state).iter().map(|&cell| self.content(cell))
    }
}
