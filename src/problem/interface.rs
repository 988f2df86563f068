//! What the engines ask of a problem: a monitor for one run, and a judge for a search.

use smallvec::SmallVec;

use super::{Judgement, Outcome, Violation};
use crate::model::input::InputKind;
use crate::model::term::Term;
use crate::model::{Announcement, Fault, Input, Pid};

pub(crate) type Inputs = SmallVec<[Input; 2]>;

/// What a problem sees of one step.
#[derive(Clone, Copy)]
pub(crate) struct Observed<'a> {
    pub(crate) process: Pid,
    pub(crate) input: Option<Input>,
    pub(crate) announced: &'a [Announcement],
    /// A crash or a restart. Only a problem that [asks for them](super::rules::Rules::records_faults) sees one.
    pub(crate) fault: Option<Fault>,
    pub(crate) ghost_updates: &'a [Term],
}

impl<'a> Observed<'a> {
    pub(crate) fn new(process: Pid, input: Option<Input>, announced: &'a [Announcement]) -> Self {
        Self { process, input, announced, fault: None, ghost_updates: &[] }
    }
}

/// Something that a process may wait for: the number of a `leads to`, or 0 in a problem written in
/// Rust, and the process. One that is pending throughout a fair cycle is broken.
pub(crate) type Promise = (usize, Pid);

/// Whether a change of status could hide a violation, by making a broken property true again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hiding {
    Never,
    /// It cannot beside the statuses that the other processes have had so far.
    NotSoFar,
    Possibly,
}

/// Where a step stands in its run.
pub(crate) struct PathPoint<'a> {
    /// How many steps have been taken, this one included.
    pub(crate) steps: u64,
    /// A number that the problem may raise, and that messages propagate by taking the maximum. It
    /// is therefore the largest that was set in the step's causal past.
    pub(crate) known: &'a mut u32,
}

/// Tracks the statuses of all processes during one run, whatever the problem.
pub(crate) trait Monitor {
    /// Judges the state before the first step.
    fn begin(&self) -> Judgement;

    /// In lockstep, judges the state after a round or a step of the daemon. The states within one are not judged.
    fn end_step(&mut self) -> Judgement;
    fn inputs(&self, process: Pid) -> Inputs;
    /// Why `process` cannot get this input now, such as "cannot request: it is inside".
    fn why_not(&self, process: Pid, input: &InputKind, to: Option<Pid>) -> String;
    /// Takes in a step that has an input or an announcement.
    fn observe(&mut self, step: Observed, point: PathPoint) -> Judgement;
    fn causal_violation(&self) -> Option<&(u64, Violation)>;
    fn disturb(&mut self, process: Pid);
    fn crash(&mut self, process: Pid) -> Judgement;
    /// Makes what the process announced before its crash count again, which may break a property.
    fn restart(&mut self, process: Pid) -> Judgement;
    fn in_the_end(&self) -> Judgement;
    /// Judges a state of a fair cycle. Unless `when` names that state, a violation may have no message.
    fn eventually(&self, when: Option<&str>) -> Judgement;
    fn caveat(&self) -> Option<String>;
    fn promises(&self) -> Vec<Promise>;
    fn is_pending(&self, promise: Promise) -> bool;
    fn broken(&self, promise: Promise) -> Violation;
    /// The values of a listing's shared ghosts, unless they still have their first ones.
    fn ghosts(&self) -> Option<&Term>;
    /// A hash of the statuses and the history, to be compared with others of the same run.
    fn digest(&self) -> u64;
    /// The variables that a declared problem keeps for `process`, in words.
    fn variables(&self, process: Pid) -> Option<String>;
    /// The interpreter's units of work since this was last called.
    fn take_work(&self) -> u64;
    fn outcome(&self) -> Outcome;
    fn prefetch(&self, process: Pid);
}

/// The number of a status. Every process begins with 0.
pub(crate) type StatusId = u32;
/// The number of a global history. A run begins with 0.
pub(crate) type HistoryId = u32;
/// The number of an observation: the process, input and announcements of one step.
pub(crate) type ObservationId = u32;

/// Tells a search whether a property is broken. The explanation comes later, from a replay.
pub(crate) trait Judge: Sync {
    /// The status after a step, or `None` if one of its announcements breaks a property.
    fn fold(&mut self, status: StatusId, step: Observed) -> Option<StatusId>;
    /// The status after a fault or a suspicion, before any handler runs.
    fn disturbed(&mut self, status: StatusId) -> StatusId;
    fn keeps_history(&self) -> bool;
    /// Interns what the problem sees of a step; `None` if that cannot affect the history.
    fn observation(&mut self, step: Observed) -> Option<ObservationId>;
    /// The history after a step, or `None` if that breaks a property.
    fn record(&mut self, history: HistoryId, step: ObservationId) -> Option<HistoryId>;
    /// The status after a crash or a restart, or `None` if that breaks a property.
    fn after_fault(&mut self, process: Pid, status: StatusId, fault: Fault) -> Option<StatusId>;
    /// The status once a message has come from another process.
    fn after_receipt(&mut self, status: StatusId) -> StatusId;
    fn inputs(&self, process: Pid, status: StatusId) -> Inputs;
    /// Whether `process` is sure to get no further request, broadcast, read or write.
    fn has_had_all_inputs(&self, process: Pid, status: StatusId) -> bool;
    /// Whether this state satisfies what must hold in every state of a fair cycle.
    fn is_legitimate(&self, statuses: &[StatusId], history: HistoryId) -> bool;
    fn promises(&self) -> Vec<Promise>;
    fn is_pending(&self, promise: Promise, statuses: &[StatusId], history: HistoryId) -> bool;
    fn ghosts(&self, history: HistoryId) -> Option<&Term>;
    /// Notes that `process` has had this status.
    fn meet(&mut self, process: Pid, status: StatusId);
    /// How many handlers and properties of a declared problem it has run since it was last asked, and how many
    /// of the interpreter's units its histories took.
    fn take_work(&mut self) -> (u64, u64);
    fn may_violate(&self, status: StatusId) -> bool;
    fn hiding(&self, process: Pid, old: StatusId, new: StatusId) -> Hiding;
    /// Whether this state breaks no property. `in_the_end` says that only optional steps remain.
    fn approves(&self, statuses: &[StatusId], history: HistoryId, in_the_end: bool) -> bool;
    fn outcome(&self, statuses: &[StatusId]) -> Outcome;
}
