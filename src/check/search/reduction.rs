//! Partial-order reduction: learns which steps commute with all that their process can still do.
//!
//! A candidate is a local state and a step that is owed there. Unless it is withdrawn, that step
//! alone is an ample set: the search takes it and postpones every other. Candidates are guessed,
//! verified against the local graph, and withdrawn for good if they fail.
//! `docs/checker.md` has the argument for soundness.

use std::ops::Range;

use smallvec::SmallVec;

use crate::check::finding::Halt;
use crate::check::space::locals::{
    LocalId, LocalTransition, LocalTransitionId, Locals, Memo, SentId, StepId,
};
use crate::check::work;
use crate::model::limits::Watch;
use crate::model::step::Step;
use crate::problem::{Hiding, ObservationId};

/// A candidate is identified by the first transition of its step.
pub(crate) type CandidateId = LocalTransitionId;

/// The work that verification may do at first, and for each state that the search finds.
/// Past that, whatever is not yet verified is withdrawn.
const FIRST_BUDGET: u64 = 200_000;
const BUDGET_PER_STATE: u64 = 200;
/// A walk can invent local states without end, by delivering one message again and again into a queue.
/// These bound the invented states: at first, per state reached, and by distance from a reached state.
const FIRST_INVENTIONS: usize = 300;
const INVENTIONS_PER_STATE: usize = 8;
const MAX_DISTANCE: u32 = 24;
/// Two steps are not compared if they have more pairs of transitions than this.
const MAX_PAIRS: u64 = 1024;

/// The provisos that make the reduction sound. Tests leave out each in turn, and require a wrong result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proviso {
    SameState,
    SameMessages,
    StaysPossible,
    StaysAccepted,
    HidesNothing,
    StillHidesNothing,
    Overtaking,
    Closure,
    NoCycle,
    Unconditional,
    FaultsOfTheMessage,
    CannotCrash,
    SenderStaysUp,
    NoRestartLosesMessages,
    OneSuccessor,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Standing {
    #[default]
    Unexamined,
    /// The step has passed `is_harmless`, but no walk through this candidate has succeeded yet.
    Examined,
    /// Verified so far, and to be verified again whenever the local graph grows.
    Kept,
    Withdrawn,
}

/// How far one transition has been verified. A step's first transition also stands for the candidate.
#[derive(Clone, Copy, Default)]
struct Record {
    /// How many edges out of the transition's target have been tried.
    tried: u32,
    /// How many of the tried edges have been copied to the transition's source, where they are possible.
    closed: u32,
    last_walk: u32,
    standing: Standing,
}

#[derive(Default)]
pub(crate) struct Reduction {
    /// One for each transition, as far as they have been needed.
    records: Vec<Record>,
    /// The local states that have gained an edge since the candidates that lead to them were walked.
    stale: Vec<LocalId>,
    is_stale: Vec<bool>,
    /// Candidates that could hide a violation. They are withdrawn once any status may be part of one.
    hiding: Vec<CandidateId>,
    /// The transitions of candidates that hide nothing beside the statuses met so far, each with its candidate.
    not_hiding: Vec<(LocalTransitionId, CandidateId)>,
    walks: u32,
    work: u64,
    next_look: u64,
    pub(crate) states: u64,
    /// A proviso that a test leaves out. Always `None` outside tests.
    omitted: Option<Proviso>,
}

impl Reduction {
    pub(crate) fn new(omitted: Option<Proviso>) -> Self {
        Self { omitted, ..Self::default() }
    }

    pub(crate) fn demands(&self, proviso: Proviso) -> bool {
        !cfg!(test) || self.omitted != Some(proviso)
    }

    fn standing(&self, candidate: CandidateId) -> Standing {
        self.records.get(candidate as usize).map_or(Standing::Unexamined, |record| record.standing)
    }

    fn record(&mut self, transition: LocalTransitionId) -> &mut Record {
        if self.records.len() <= transition as usize {
            self.records.resize(transition as usize + 256, Record::default());
        }
        &mut self.records[transition as usize]
    }

    pub(crate) fn is_withdrawn(&self, candidate: CandidateId) -> bool {
        self.standing(candidate) == Standing::Withdrawn
    }

    /// The candidate for `step_id`, which must be possible at `local`, unless the graph so far refutes it.
    pub(crate) fn guess(
        &mut self,
        locals: &mut Locals,
        local: LocalId,
        step_id: StepId,
        watch: &mut Watch,
    ) -> Result<Option<CandidateId>, Halt> {
        let candidate = locals.memo(local, step_id)?.first;
        if matches!(self.standing(candidate), Standing::Unexamined | Standing::Examined) {
            self.walk(locals, candidate, watch)?;
        }
        Ok((!self.is_withdrawn(candidate)).then_some(candidate))
    }

    pub(crate) fn add_edge(&mut self, locals: &mut Locals, local: LocalId, step_id: StepId) {
        if locals.add_edge(local, step_id) {
            self.is_stale.resize(locals.facts.len(), false);
            if !std::mem::replace(&mut self.is_stale[local as usize], true) {
                self.stale.push(local);
            }
        }
    }

    /// Walks again each candidate whose target has gained edges, until the local graph stops growing.
    fn catch_up(&mut self, locals: &mut Locals, watch: &mut Watch) -> Result<(), Halt> {
        // New edges flow back towards the first states, which have the lowest numbers.
        while !self.stale.is_empty() {
            self.stale.sort_unstable();
            for local in std::mem::take(&mut self.stale).into_iter().rev() {
                self.is_stale[local as usize] = false;
                for position in 0..locals.facts[local as usize].predecessors.len() {
                    let candidate = locals.facts[local as usize].predecessors[position];
                    if self.standing(candidate) == Standing::Kept {
                        self.walk(locals, candidate, watch)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Withdraws every candidate that the local graph refutes. The remaining candidates are sound if the
    /// search adds nothing more to that graph.
    pub(crate) fn verify(&mut self, locals: &mut Locals, watch: &mut Watch) -> Result<(), Halt> {
        self.catch_up(locals, watch)?;
        if self.demands(Proviso::StillHidesNothing) {
            let now_hides =
                |&mut (transition, _): &mut _| hiding(locals, transition) == Hiding::Possibly;
            self.hiding
                .extend(self.not_hiding.extract_if(.., now_hides).map(|(_, candidate)| candidate));
        }
        if locals.may_violate {
            std::mem::take(&mut self.hiding)
                .into_iter()
                .for_each(|candidate| self.withdraw(locals, candidate));
        }
        for after in 0..locals.facts.len() as LocalId {
            if after % 256 == 0 {
                watch.charge(std::mem::take(&mut locals.work))?;
                watch.visit(256)?;
            }
            for position in 0..locals.facts[after as usize].predecessors.len() {
                let candidate = locals.facts[after as usize].predecessors[position];
                if self.standing(candidate) != Standing::Kept {
                    continue;
                } else if locals.declined(after)?.is_empty() {
                    break;
                } else if !self.declines_no_more(locals, candidate, after)? {
                    self.withdraw(locals, candidate);
                }
            }
        }
        Ok(())
    }

    /// Visits the states at which the step of `root` could still be waiting. If it commutes
    /// at all of them, keeps their candidates and adds the walk to the local graph.
    fn walk(
        &mut self,
        locals: &mut Locals,
        root: CandidateId,
        watch: &mut Watch,
    ) -> Result<(), Halt> {
        self.walks += 1;
        self.record(root).last_walk = self.walks;
        let (mut visited, mut next) = (Visited::from_slice(&[root]), 0);
        while let Some(&candidate) = visited.get(next) {
            next += 1;
            self.work += 1;
            if self.work >= self.next_look {
                watch.charge(
                    (self.work + 256 - self.next_look) * work::COMMUTATION
                        + std::mem::take(&mut locals.work),
                )?;
                self.next_look = self.work + 256;
                watch.visit(256)?;
            }
            if self.work > FIRST_BUDGET + BUDGET_PER_STATE * self.states {
                self.withdraw(locals, root);
            } else if !self.is_withdrawn(candidate) {
                match self.examine(locals, candidate, &mut visited) {
                    Ok(true) => {}
                    // The step with too many choices may be one that no run takes.
                    Ok(false) | Err(Halt::Limit(_)) => self.withdraw(locals, candidate),
                    Err(refused) => return Err(refused),
                }
            }
            if self.is_withdrawn(root) {
                return Ok(());
            }
        }
        for candidate in visited {
            self.record(candidate).standing = Standing::Kept;
            if self.demands(Proviso::Closure) {
                self.close(locals, candidate);
            }
        }
        Ok(())
    }

    /// Adds to the local graph the candidate's step, and each step that was found able to precede it.
    fn close(&mut self, locals: &mut Locals, candidate: CandidateId) {
        let LocalTransition { local, step_id, .. } = locals.transitions[candidate as usize];
        self.add_edge(locals, local, step_id);
        for result in locals.known(local, step_id).expect("it has been examined").transitions() {
            let (after, record) = (after(locals, result), self.record(result));
            for edge in std::mem::replace(&mut record.closed, record.tried)..record.tried {
                let other = locals.facts[after as usize].edges[edge as usize];
                if self.may_precede(locals, other, step_id)
                    && locals.known(local, other).is_some_and(|memo| memo.results > 0)
                {
                    self.add_edge(locals, local, other);
                }
            }
        }
    }

    /// Withdraws a candidate, and every candidate whose verification relied on it.
    fn withdraw(&mut self, locals: &Locals, candidate: CandidateId) {
        let mut fallen = vec![candidate];
        self.record(candidate).standing = Standing::Withdrawn;
        while let Some(candidate) = fallen.pop() {
            let LocalTransition { local: later, step_id, .. } =
                locals.transitions[candidate as usize];
            for &step in &locals.facts[later as usize].predecessors {
                let LocalTransition { local, step_id: other, .. } =
                    locals.transitions[step as usize];
                let Some(earlier) = locals.known(local, step_id) else { continue };
                let has_tried = |result: LocalTransitionId| {
                    let tried = self.records.get(result as usize).map_or(0, |record| record.tried);
                    locals.known(after(locals, result), other).is_some_and(|memo| memo.edge < tried)
                };
                if earlier.results > 0
                    && matches!(self.standing(earlier.first), Standing::Examined | Standing::Kept)
                    && self.may_precede(locals, other, step_id)
                    && earlier.transitions().any(has_tried)
                {
                    self.record(earlier.first).standing = Standing::Withdrawn;
                    fallen.push(earlier.first);
                }
            }
        }
    }

    /// Tests a candidate against the edges added since its last test, and returns whether it passes.
    /// Adds to `visited` the candidates that it relies on and that are not yet kept.
    fn examine(
        &mut self,
        locals: &mut Locals,
        candidate: CandidateId,
        visited: &mut Visited,
    ) -> Result<bool, Halt> {
        let LocalTransition { local, step_id, .. } = locals.transitions[candidate as usize];
        let has_invented_enough =
            locals.facts.len() > FIRST_INVENTIONS + INVENTIONS_PER_STATE * locals.reached;
        if locals.facts[local as usize].distance
            > if has_invented_enough { 0 } else { MAX_DISTANCE }
        {
            return Ok(false);
        }
        let own = locals.memo(local, step_id)?;
        if self.standing(candidate) == Standing::Unexamined {
            if !self.is_harmless(locals, candidate, own.transitions()) {
                return Ok(false);
            }
            self.record(candidate).standing = Standing::Examined;
        }
        for result in own.transitions() {
            let after = after(locals, result);
            let (edges, record) =
                (locals.facts[after as usize].edges.len() as u32, self.record(result));
            let (closed, tried) = (record.closed, std::mem::replace(&mut record.tried, edges));
            for edge in closed..edges {
                let other = locals.facts[after as usize].edges[edge as usize];
                if !self.may_precede(locals, other, step_id) {
                    continue;
                }
                let others = locals.memo(local, other)?;
                let pairs = u64::from(own.results) * u64::from(others.results);
                self.work += pairs.max(1);
                if pairs > MAX_PAIRS
                    || pairs > 0
                        && edge >= tried
                        && !self.commute(locals, (step_id, own), (other, others))?
                {
                    return Ok(false);
                }
                for transition in others.transitions() {
                    let later = others
                        .simple
                        .map_or_else(|| self::after(locals, transition), |only| only.0);
                    let (onward, walk) = (locals.memo(later, step_id)?.first, self.walks);
                    let record = self.record(onward);
                    match record.standing {
                        Standing::Withdrawn => return Ok(false),
                        Standing::Kept => {}
                        _ if std::mem::replace(&mut record.last_walk, walk) == walk => {}
                        _ => visited.push(onward),
                    }
                }
            }
        }
        Ok(true)
    }

    /// Whether `other` can be taken while `step_id` waits. Nothing passes the head of a FIFO channel,
    /// and no candidate is used at a process that may crash.
    #[inline]
    fn may_precede(&self, locals: &Locals, other: StepId, step_id: StepId) -> bool {
        let ((_, sender, place), other_order) =
            (locals.channel_order(step_id), locals.channel_order(other));
        let is_behind = sender.is_some()
            && other_order.1 == sender
            && (other_order.2 == place || !self.demands(Proviso::Overtaking));
        other != step_id && !is_behind && !matches!(locals.step(other).1, Step::Crash)
    }

    /// Whether the step is possible, cannot fail, disables nothing spontaneous, and hides no violation.
    fn is_harmless(
        &mut self,
        locals: &Locals,
        number: CandidateId,
        transitions: Range<LocalTransitionId>,
    ) -> bool {
        let LocalTransition { local, step_id, .. } = locals.transitions[number as usize];
        let spontaneous = |local: LocalId| &locals.facts[local as usize].spontaneous;
        for (position, transition) in
            transitions.clone().zip(locals.transitions(transitions.clone()))
        {
            let Some(after) = transition.next else { return false };
            if (transition.is_visible || transition.observation.is_some())
                && self.demands(Proviso::HidesNothing)
            {
                return false;
            }
            let disables =
                |other: &StepId| *other != step_id && !spontaneous(after).contains(other);
            if self.demands(Proviso::StaysPossible) && spontaneous(local).iter().any(disables) {
                return false;
            }
            match hiding(locals, position) {
                Hiding::Possibly if !self.demands(Proviso::HidesNothing) => {}
                Hiding::Possibly if locals.may_violate => return false,
                Hiding::Possibly => self.hiding.push(number),
                Hiding::NotSoFar if self.demands(Proviso::HidesNothing) => {
                    self.not_hiding.push((position, number))
                }
                Hiding::NotSoFar | Hiding::Never => {}
            }
        }
        !transitions.is_empty()
    }

    /// Whether every known message that could come first is still accepted `after` the step.
    fn declines_no_more(
        &self,
        locals: &mut Locals,
        number: CandidateId,
        after: LocalId,
    ) -> Result<bool, Halt> {
        let LocalTransition { local, step_id, .. } = locals.transitions[number as usize];
        if locals.local(local).lifecycle.is_unstarted() || !self.demands(Proviso::StaysAccepted) {
            return Ok(true);
        }
        // Both lists are in the order in which the messages were met.
        let (mut newly, before) = (locals.declined(after)?.to_vec(), locals.declined(local)?);
        newly.retain(|delivery| before.binary_search(delivery).is_err());
        Ok(!newly.into_iter().any(|delivery| self.may_precede(locals, delivery, step_id)))
    }

    /// Whether both orders of two steps, each given with its results, can end in the same ways.
    #[inline]
    fn commute(
        &self,
        locals: &mut Locals,
        (a, results_of_a): (StepId, Memo),
        (b, results_of_b): (StepId, Memo),
    ) -> Result<bool, Halt> {
        if let (Some(first_a), Some(first_b)) = (results_of_a.simple, results_of_b.simple)
            && let Some(then_b) = locals.memo(first_a.0, b)?.simple
            && let Some(then_a) = locals.memo(first_b.0, a)?.simple
            && then_a.0 == then_b.0
            && locals.joined(first_a.1, then_b.1) == locals.joined(first_b.1, then_a.1)
        {
            return Ok(true);
        }
        let Some(one_way) = self.ends(locals, results_of_a.transitions(), b)? else {
            return Ok(false);
        };
        Ok(Some(one_way) == self.ends(locals, results_of_b.transitions(), a)?)
    }

    /// The outcomes (state, addition to the history, messages) of taking `second` after one of `firsts`.
    /// Returns `None` if either step can fail, or if `second` is not always possible.
    fn ends(
        &self,
        locals: &mut Locals,
        firsts: Range<LocalTransitionId>,
        second: StepId,
    ) -> Result<Option<Ends>, Halt> {
        let mut ends = Ends::new();
        for first in firsts {
            let Some(between) = locals.transitions[first as usize].next else { return Ok(None) };
            let seconds = locals.take(between, second)?;
            if seconds.is_empty() {
                return Ok(None);
            }
            let LocalTransition { sent, observation, .. } = locals.transitions[first as usize];
            for second in seconds {
                let second = locals.transitions[second as usize];
                let Some(end) = second.next else { return Ok(None) };
                let sent = locals.joined(sent, second.sent);
                ends.push((
                    if self.demands(Proviso::SameState) { end } else { 0 },
                    observation.or(second.observation),
                    if self.demands(Proviso::SameMessages) { sent } else { 0 },
                ));
            }
        }
        ends.sort_unstable();
        ends.dedup();
        Ok(Some(ends))
    }
}

type Ends = SmallVec<[(LocalId, Option<ObservationId>, SentId); 2]>;
type Visited = SmallVec<[CandidateId; 8]>;

/// The target of a transition that is known not to fail.
fn after(locals: &Locals, transition: LocalTransitionId) -> LocalId {
    locals.transitions[transition as usize].next.expect("the step does not fail")
}

/// Whether a transition that is known not to fail could hide a violation of the problem.
fn hiding(locals: &Locals, transition: LocalTransitionId) -> Hiding {
    let before = locals.local(locals.transitions[transition as usize].local);
    locals.judge.hiding(
        before.process,
        before.status,
        locals.local(after(locals, transition)).status,
    )
}
