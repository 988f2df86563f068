//! What the search asks of a way to go in lockstep, and what all those ways share.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::check::finding::Halt;
use crate::check::space::handlers::MessageId;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::{LocalId, LocalTransitionId, Locals, StepId};
use crate::check::witness::trail::ChosenStep;
use crate::check::work;
use crate::model::choice::Fork;
use crate::model::step::Step;
use crate::model::{Fault, Pid};

/// Only the model knows what the numbers of a state mean.
pub(super) type State = SmallVec<[u32; 12]>;

pub(super) type Steps = Vec<ChosenStep<MessageId>>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub(super) is_optional: bool,
    pub(super) is_lie: bool,
    pub(super) messages: u32,
    /// The rounds, or the steps of the daemon, that the move counts for.
    pub(super) ticks: u32,
    /// Under a fair daemon, the processes that move.
    pub(super) movers: SmallVec<[Pid; 2]>,
    /// With coins, the adversary's choice and then those of the handlers.
    pub(super) forks: Vec<Fork>,
}

impl Label {
    /// The label of a move that takes these `transitions`, which the adversary has picked as its `choice`.
    pub(super) fn of(locals: &Locals, choice: u32, transitions: &[LocalTransitionId]) -> Self {
        let mut label = Self::default();
        label
            .forks
            .extend(locals.system.has_coins.then_some(Fork { position: choice, odds: None }));
        for transition in
            transitions.iter().map(|&transition| &locals.transitions[transition as usize])
        {
            let (process, ref step) = *locals.step(transition.step_id);
            label.is_lie |= matches!(step, Step::Misled { .. });
            label.messages += locals
                .sent(transition)
                .iter()
                .filter(|&&sent| locals.step(sent).0 != process)
                .count() as u32;
            label.forks.extend(locals.forks(transition));
            label.movers.extend(locals.system.timing.has_fair_daemon().then_some(process));
        }
        label
    }
}

/// Takes the moves of a state, one after another.
pub(crate) trait Sink {
    /// Takes a move to this state, or a move that breaks a property. Returns whether its steps are wanted, in which
    /// case the model gives them and stops. They are always wanted for a move that breaks a property.
    fn wants(&mut self, to: Option<&[u32]>, label: Label) -> Result<bool, Halt>;

    /// Counts work that gives no move, and checks the limits.
    fn charge(&mut self, work: u64) -> Result<(), Halt>;
}

pub(crate) trait Model: Sync {
    /// The state in which the processes begin with these local states.
    fn first(&mut self, locals: &[LocalId]) -> State;

    /// Gives `sink` the moves of `state`, always in the same order, and returns the steps of the one that it wants.
    /// The moves of a path are asked for from its first state on.
    fn moves(
        &mut self,
        locals: &mut Locals,
        state: &[u32],
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt>;

    /// `None` in the middle of a round.
    fn snapshot(&self, state: &[u32]) -> Option<Snapshot<'_>>;

    /// Whether it has met something that it cannot search soundly.
    fn has_given_up(&self) -> bool {
        false
    }
}

/// Calls `visit` with each list that has one position below each of `counts`, the last turning fastest, until it
/// returns something.
pub(super) fn each_combination<T>(
    counts: &[usize],
    mut visit: impl FnMut(&[usize]) -> Result<Option<T>, Halt>,
) -> Result<Option<T>, Halt> {
    let mut positions = SmallVec::<[usize; 12]>::from_elem(0, counts.len());
    loop {
        if let Some(found) = visit(&positions)? {
            return Ok(Some(found));
        }
        let Some(turning) = (0..counts.len()).rfind(|&at| positions[at] + 1 < counts[at]) else {
            return Ok(None);
        };
        positions[turning] += 1;
        positions[turning + 1..].fill(0);
    }
}

impl Locals<'_> {
    /// The steps that need no message at `local`, and are `wanted`.
    pub(super) fn own_steps(
        &self,
        local: LocalId,
        wanted: impl Fn(&Step<MessageId>) -> bool,
    ) -> SmallVec<[StepId; 2]> {
        self.facts[local as usize]
            .spontaneous
            .iter()
            .copied()
            .filter(|&step_id| wanted(&self.step(step_id).1))
            .collect()
    }

    /// The step by which the process at `local` begins a round, unless it is down.
    pub(super) fn round_step(&self, local: LocalId) -> Option<StepId> {
        self.own_steps(local, |step| matches!(step, Step::Start | Step::Round)).first().copied()
    }

    /// The step by which the process at `local` can crash, while those that are `down` are.
    pub(super) fn crash_step(&self, local: LocalId, down: &[bool]) -> Option<StepId> {
        let (system, process) = (self.system, self.local(local).process);
        let crashed = down.iter().filter(|&&is_down| is_down).count() - system.liars.len();
        let is_allowed = crashed < system.faults.budget[Fault::Crash].into()
            && system.faults.allows_crash(crashed)
            && system.role_allows_crash(process, |other| down[other.index()]);
        is_allowed.then(|| self.own_steps(local, |step| *step == Step::Crash).first().copied())?
    }

    pub(super) fn is_down(&self, local: LocalId) -> bool {
        self.local(local).lifecycle.is_down()
    }
}

/// Remembers at which local states no later round would change anything.
#[derive(Default)]
pub(super) struct Resting(FxHashMap<LocalId, bool>);

impl Resting {
    pub(super) fn rests(&mut self, locals: &mut Locals, local: LocalId) -> bool {
        *self.0.entry(local).or_insert_with(|| {
            let optional = locals
                .own_steps(local, |step| matches!(step, Step::Misled { .. } | Step::Input(_)));
            let optional =
                Vec::from_iter(optional.into_iter().map(|step_id| locals.step(step_id).1.clone()));
            let own = locals.local(local);
            locals.work += work::HANDLER;
            own.lifecycle.is_down() || locals.handlers.rests(own.process, own.variables, &optional)
        })
    }
}
