//! The states of single processes, and their steps. Each handler runs once per state and step.
//!
//! A system has millions of states where a process has thousands, so this cache makes the speed of an
//! algorithm's code hardly matter.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::handlers::{Handlers, MessageId, Variables};
use crate::check::finding::Halt;
use crate::check::witness::trail::ChosenStep;
use crate::check::work;
use crate::model::choice::Fork;
use crate::model::detection::Detection;
use crate::model::faults::Fault;
use crate::model::lifecycle::Lifecycle;
use crate::model::stamps::Sum;
use crate::model::step::Step;
use crate::model::timing::Timing;
use crate::model::{Pid, System};
use crate::problem::{Judge, ObservationId, StatusId};
use crate::simulate::Job;

pub(crate) type LocalId = u32;
/// The number of a pair of a process and a step. A message in flight is stored as the step that receives it.
pub(crate) type StepId = u32;
pub(crate) type LocalTransitionId = u32;
/// The number of a list of messages that one step sends. The empty list is 0.
pub(crate) type SentId = u32;

/// The state of one process, without its inbox.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Local {
    pub(crate) process: Pid,
    pub(crate) variables: Variables,
    pub(crate) status: StatusId,
    /// Counted only under a sequential load, where the sum says whose turn it is.
    pub(crate) requests_ended: u32,
    pub(crate) lifecycle: Lifecycle,
    /// The number of its [`Detection`].
    pub(crate) detection: u32,
}

#[derive(Default)]
pub(crate) struct Facts {
    /// The steps that are possible here, except those that receive, lose or duplicate a message.
    pub(crate) spontaneous: SmallVec<[StepId; 2]>,
    /// The edges out of this state in the local graph: the steps that some run may take here.
    pub(crate) edges: Vec<StepId>,
    /// The steps that have been tried here.
    pub(super) memos: FxHashMap<StepId, Memo>,
    /// For each step that is known to lead here, the first transition of that step.
    pub(crate) predecessors: Vec<LocalTransitionId>,
    /// The deliveries that this state declines, among the first `deliveries_tried` to its process.
    declined: Vec<StepId>,
    deliveries_tried: usize,
    /// The number of steps from a state that the search has reached to this one; 0 if it is reached.
    pub(crate) distance: u32,
}

/// One way in which a step can go from a local state.
#[derive(Clone, Copy)]
pub(crate) struct LocalTransition {
    pub(crate) local: LocalId,
    pub(crate) step_id: StepId,
    /// `None` if the step is a violation in itself.
    pub(crate) next: Option<LocalId>,
    pub(crate) sent: SentId,
    /// Whether the step makes an announcement whose order is the run's outcome, such as `inside`.
    pub(crate) is_ordered: bool,
    /// What it adds to the problem's global history, if that keeps one.
    pub(crate) observation: Option<ObservationId>,
    /// Whether an invariant about the whole system could notice it.
    pub(crate) is_visible: bool,
    /// The number of its choices and additions in `Locals::details`; 0 if it has neither.
    pub(super) details: u32,
}

/// Every message to one process that the search has met, both as a step and as a sender and content.
#[derive(Clone, Default)]
struct Deliveries {
    step_ids: Vec<StepId>,
    contents: Vec<(Pid, MessageId)>,
}

/// The transitions of one step from one local state.
#[derive(Clone, Copy)]
pub(crate) struct Memo {
    pub(crate) first: LocalTransitionId,
    pub(crate) results: u32,
    /// The step's position among the edges of the local state, or `u32::MAX` if it is not an edge.
    pub(crate) edge: u32,
    /// The target and the messages of the only transition, if that neither fails nor adds to a history.
    /// This is the usual case, and the reduction's fast path.
    pub(crate) simple: Option<(LocalId, SentId)>,
}

impl Memo {
    pub(crate) fn transitions(self) -> Range<LocalTransitionId> {
        self.first..self.first + self.results
    }
}

/// The sort key of a delivery in an inbox. After a stable sort, two inboxes are equal lists exactly when
/// their channels have the same contents.
pub(crate) type ChannelOrder = (Pid, Option<Pid>, StepId);

/// The choices of a transition, its additions, and its choices again with their odds.
pub(super) type Details = (Vec<u32>, Vec<Sum>, Vec<Fork>);

pub(crate) struct Locals<'a> {
    pub(crate) job: &'a Job,
    pub(crate) system: &'a System,
    pub(crate) handlers: Box<dyn Handlers + 'a>,
    pub(crate) judge: Box<dyn Judge>,
    locals: IndexSet<Local, FxBuildHasher>,
    pub(super) detections: IndexSet<Detection, FxBuildHasher>,
    pub(crate) facts: Vec<Facts>,
    steps: IndexSet<(Pid, Step<MessageId>), FxBuildHasher>,
    deliveries: Vec<Deliveries>,
    channel_orders: Vec<ChannelOrder>,
    /// Each list is sorted by [`Locals::channel_order`].
    sent_lists: IndexSet<SmallVec<[StepId; 4]>, FxBuildHasher>,
    joined: FxHashMap<(SentId, SentId), SentId>,
    pub(super) details: IndexSet<Details, FxBuildHasher>,
    /// For each step, whether it receives a message that the search counts in place of delivering it.
    pub(crate) is_counted: Vec<bool>,
    pub(crate) transitions: Vec<LocalTransition>,
    /// Whether some status met so far may be part of a violation, or such a status is sure to come.
    pub(crate) may_violate: bool,
    /// Whether a crash resets a process's variables, so that states which differ only in them are merged.
    pub(crate) forgets_the_crashed: bool,
    /// Whether the variables that can no longer matter get fixed values, for the same reason.
    pub(crate) forgets_the_dead: bool,
    /// How many local states the search has reached. The reduction invents the others.
    pub(crate) reached: usize,
    /// The work done on the tables that has yet to be charged.
    pub(crate) work: u64,
}

impl<'a> Locals<'a> {
    pub(crate) fn new(job: &'a Job, handlers: Box<dyn Handlers + 'a>) -> Self {
        let task = &job.task;
        Self {
            job,
            system: &task.system,
            handlers,
            judge: task.judge(),
            locals: IndexSet::default(),
            detections: [Detection::default()].into_iter().collect(),
            facts: Vec::new(),
            steps: IndexSet::default(),
            deliveries: vec![Deliveries::default(); task.system.network.size()],
            channel_orders: Vec::new(),
            sent_lists: [SmallVec::new()].into_iter().collect(),
            joined: FxHashMap::default(),
            details: [Default::default()].into_iter().collect(),
            transitions: Vec::new(),
            is_counted: Vec::new(),
            may_violate: task.promises_done,
            forgets_the_crashed: false,
            forgets_the_dead: false,
            reached: 0,
            work: 0,
        }
    }

    pub(crate) fn local(&self, local: LocalId) -> Local {
        self.locals[local as usize]
    }

    pub(crate) fn detection(&self, local: Local) -> &Detection {
        &self.detections[local.detection as usize]
    }

    pub(crate) fn step(&self, step_id: StepId) -> &(Pid, Step<MessageId>) {
        &self.steps[step_id as usize]
    }

    /// The message that `step_id` receives, loses or duplicates.
    pub(crate) fn message(&self, step_id: StepId) -> Option<MessageId> {
        self.step(step_id).1.envelope().map(|(_, &message, _)| message)
    }

    pub(crate) fn chosen_step(&self, transition: LocalTransitionId) -> ChosenStep<MessageId> {
        let transition = &self.transitions[transition as usize];
        let (process, step) = self.step(transition.step_id).clone();
        ChosenStep { process, step, choices: self.choices(transition).to_vec() }
    }

    pub(crate) fn reach(&mut self, local: LocalId) {
        self.reached += usize::from(std::mem::take(&mut self.facts[local as usize].distance) > 0);
    }

    pub(crate) fn step_count(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub(crate) fn channel_order(&self, delivery: StepId) -> ChannelOrder {
        self.channel_orders[delivery as usize]
    }

    pub(crate) fn sent(&self, transition: &LocalTransition) -> &[StepId] {
        &self.sent_lists[transition.sent as usize]
    }

    pub(crate) fn sent_lists(&self) -> impl Iterator<Item = &[StepId]> {
        self.sent_lists.iter().map(|list| &list[..])
    }

    pub(crate) fn sent_list(&self, sent: SentId) -> &[StepId] {
        &self.sent_lists[sent as usize]
    }

    /// The position of the option taken at each choice of `transition`.
    pub(crate) fn choices(&self, transition: &LocalTransition) -> &[u32] {
        &self.details[transition.details as usize].0
    }

    /// The choices of `transition` with their odds. There are none unless the algorithm has coins.
    pub(crate) fn forks(&self, transition: &LocalTransition) -> &[Fork] {
        &self.details[transition.details as usize].2
    }

    pub(crate) fn sums(&self, transition: &LocalTransition) -> &[Sum] {
        &self.details[transition.details as usize].1
    }

    /// What two steps send, one after the other.
    #[inline]
    pub(crate) fn joined(&mut self, first: SentId, second: SentId) -> SentId {
        if first == 0 || second == 0 {
            return first.max(second);
        }
        if let Some(&known) = self.joined.get(&(first, second)) {
            return known;
        }
        let both = [first, second].map(|sent| &self.sent_lists[sent as usize]);
        let both = self.intern_sent(both.into_iter().flatten().copied().collect());
        *self.joined.entry((first, second)).or_insert(both)
    }

    pub(super) fn intern_sent(&mut self, mut sent: SmallVec<[StepId; 4]>) -> SentId {
        if sent.is_empty() {
            return 0;
        }
        sent.sort_by_key(|&delivery| self.channel_order(delivery));
        self.sent_lists.insert_full(sent).0 as SentId
    }

    pub(crate) fn transitions(&self, transitions: Range<LocalTransitionId>) -> &[LocalTransition] {
        &self.transitions[transitions.start as usize..transitions.end as usize]
    }

    /// The transitions of `step_id` from `local`. The range is empty if the step is not possible there.
    pub(crate) fn take(
        &mut self,
        local: LocalId,
        step_id: StepId,
    ) -> Result<Range<LocalTransitionId>, Halt> {
        self.memo(local, step_id).map(Memo::transitions)
    }

    /// `None` if `step_id` has never been tried at `local`.
    #[inline]
    pub(crate) fn known(&self, local: LocalId, step_id: StepId) -> Option<Memo> {
        self.facts[local as usize].memos.get(&step_id).copied()
    }

    #[inline]
    pub(crate) fn memo(&mut self, local: LocalId, step_id: StepId) -> Result<Memo, Halt> {
        self.known(local, step_id).map_or_else(|| self.compute(local, step_id), Ok)
    }

    /// The transitions of an edge of the local graph.
    pub(crate) fn edge(&self, local: LocalId, step_id: StepId) -> &[LocalTransition] {
        self.transitions(self.facts[local as usize].memos[&step_id].transitions())
    }

    /// Adds to the local graph a step that has been computed, and says whether it is new there.
    pub(crate) fn add_edge(&mut self, local: LocalId, step_id: StepId) -> bool {
        let facts = &mut self.facts[local as usize];
        let memo = facts.memos.get_mut(&step_id).expect("the step has been computed");
        let is_new = memo.edge == u32::MAX;
        if is_new {
            memo.edge = facts.edges.len() as u32;
            facts.edges.push(step_id);
        }
        is_new
    }

    pub(crate) fn is_possible(&self, local: LocalId, step_id: StepId) -> Result<bool, Halt> {
        if let Some(memo) = self.known(local, step_id) {
            return Ok(memo.results > 0);
        }
        let (Local { process, variables, lifecycle, .. }, step) =
            (self.local(local), &self.step(step_id).1);
        Ok(match *step {
            // The caller has already checked that the message is in the inbox.
            Step::Lose(_) | Step::Duplicate(_) => true,
            // The caller has counted the messages, and the step has no transition if the guard is false.
            Step::Quorum { .. } => lifecycle.is_running(),
            Step::Receive { from, message } => {
                lifecycle.allows(step)
                    && self.handlers.declined(process, variables, &[(from, message)])?.is_empty()
            }
            _ => self.facts[local as usize].spontaneous.contains(&step_id),
        })
    }

    /// The messages that a started process declines at `local`, among all that it was ever sent.
    pub(crate) fn declined(&mut self, local: LocalId) -> Result<&[StepId], Halt> {
        let Local { process, variables, .. } = self.local(local);
        let (facts, deliveries) =
            (&mut self.facts[local as usize], &self.deliveries[process.index()]);
        let tried = std::mem::replace(&mut facts.deliveries_tried, deliveries.step_ids.len());
        if tried < deliveries.step_ids.len() {
            self.work += (deliveries.step_ids.len() - tried) as u64 * work::ARC;
            let declined =
                self.handlers.declined(process, variables, &deliveries.contents[tried..])?;
            facts
                .declined
                .extend(declined.into_iter().map(|position| deliveries.step_ids[tried + position]));
        }
        Ok(&facts.declined)
    }

    /// Adds the work that a declared problem has done since this was last called.
    pub(crate) fn charge_the_judge(&mut self) {
        let (evaluations, units) = self.judge.take_work();
        self.work += work::HANDLER * evaluations + work::INTERPRETER_UNIT * units;
    }

    /// `None` if a guard fails in that state.
    pub(crate) fn intern(&mut self, local: Local, distance: u32) -> Result<Option<LocalId>, Halt> {
        if let Some(known) = self.locals.get_index_of(&local) {
            return Ok(Some(known as LocalId));
        }
        let Local { process, variables, status, lifecycle, .. } = local;
        // The error is `None` for a guard that fails.
        let offered = || -> Result<_, Option<Halt>> {
            let actions = self.handlers.actions(process, variables).map_err(Some)?;
            Ok((self.judge.inputs(process, status), actions.ok_or(None)?))
        };
        let mut steps = match lifecycle.own_steps(self.system, offered) {
            Ok(steps) => steps,
            Err(halt) => return halt.map_or(Ok(None), Err),
        };
        let faults = Fault::ALL.into_iter().filter(|&fault| self.may_suffer(fault));
        steps.extend(faults.filter_map(|fault| lifecycle.struck_by(fault)));
        steps.extend(self.detector_steps(local).filter(|step| lifecycle.allows(step)));
        if lifecycle.is_running() {
            steps.extend((self.system.timing == Timing::Rounds).then_some(Step::Round));
            steps.extend(self.lies(local)?);
        }
        let spontaneous =
            steps.into_iter().map(|step| self.intern_step(local.process, step)).collect();
        self.facts.push(Facts { spontaneous, distance, ..Facts::default() });
        self.may_violate |= self.judge.may_violate(local.status);
        self.judge.meet(process, status);
        Ok(Some(self.locals.insert_full(local).0 as LocalId))
    }

    pub(crate) fn intern_step(&mut self, process: Pid, step: Step<MessageId>) -> StepId {
        let (step_id, is_new) = self.steps.insert_full((process, step.clone()));
        if is_new {
            let is_fifo =
                step.sender().is_some_and(|from| self.system.channel(from, process).is_fifo());
            let place = if is_fifo { 0 } else { step_id as StepId };
            self.channel_orders.push((process, step.sender(), place));
            self.is_counted.push(matches!(step, Step::Receive { message, .. } if self.handlers.is_counted(process, message)));
        }
        if is_new && let Step::Receive { from, message } = step {
            self.deliveries[process.index()].step_ids.push(step_id as StepId);
            self.deliveries[process.index()].contents.push((from, message));
        }
        step_id as StepId
    }
}
