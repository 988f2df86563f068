//! All the ways in which one process can get through its receipts of a round, whatever their order.
//!
//! What is left to receive is a bag of *sources*, each a message, a FIFO channel or a liar's one message of a type.
//! Sources that the handlers cannot tell apart are equal, so equal messages from many senders add few states.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::model::{Sink, Steps};
use crate::check::finding::Halt;
use crate::check::space::handlers::MessageId;
use crate::check::space::locals::{LocalId, LocalTransitionId, Locals, SentId, StepId};
use crate::check::witness::trail::ChosenStep;
use crate::check::work;
use crate::model::Pid;
use crate::model::step::{Envelope, Step};

/// The local state at the end of the round, and what has been sent for the next. `None` if a step breaks a property.
pub(super) type Outcome = Option<(LocalId, SentId)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// Deliveries that must come in this order. If their sender has crashed, any last few may be lost.
    Channel { deliveries: SmallVec<[StepId; 1]>, is_exposed: bool },
    /// The lies of one liar that have one type, of which at most one comes.
    Liar(Arc<[StepId]>),
}

impl Source {
    fn is_optional(&self) -> bool {
        !matches!(self, Self::Channel { is_exposed: false, .. })
    }

    /// Each step that it offers, and what is left of it afterwards.
    fn offers(&self) -> (&[StepId], Option<Self>) {
        match self {
            Self::Liar(lies) => (lies, None),
            Self::Channel { deliveries, is_exposed } => {
                let rest =
                    Self::Channel { deliveries: deliveries[1..].into(), is_exposed: *is_exposed };
                (&deliveries[..1], (deliveries.len() > 1).then_some(rest))
            }
        }
    }
}

/// The numbers of some sources, in order.
pub(super) type Bag = SmallVec<[u32; 12]>;

pub(super) struct Receipts {
    /// For each kind of message, whether a handler can tell who sent it.
    names_senders: Vec<bool>,
    /// For each receiver and message whose sender does not matter, the step that stands for all that bring it.
    stand_ins: FxHashMap<(Pid, Step<MessageId>), StepId>,
    sources: IndexSet<Source, FxBuildHasher>,
    outcomes: FxHashMap<(LocalId, Bag), Arc<[Outcome]>>,
    /// Whether a receipt tosses a coin. The order of different processes' receipts then matters to a scheduler.
    pub(super) has_tossed: bool,
}

/// The sources of the process at `local`. `is_down` says which senders have crashed.
pub(super) fn sources(
    locals: &Locals,
    local: LocalId,
    inbox: &[StepId],
    is_down: impl Fn(Pid) -> bool,
) -> Vec<Source> {
    let channels = inbox.chunk_by(|&a, &b| {
        locals.channel(a).is_fifo() && locals.channel_order(a) == locals.channel_order(b)
    });
    let is_exposed =
        |delivery| locals.system.faults.loses_in_flight() && is_down(locals.channel(delivery).from);
    let mut sources = channels
        .map(|held| Source::Channel { deliveries: held.into(), is_exposed: is_exposed(held[0]) })
        .collect_vec();
    let kind = |&lie: &StepId| locals.step(lie).1.map(|&message| locals.handlers.kind(message));
    let lies = locals.own_steps(local, |step| matches!(step, Step::Misled { .. }));
    sources.extend(lies.chunk_by(|a, b| kind(a) == kind(b)).map(|lies| Source::Liar(lies.into())));
    sources
}

impl Receipts {
    pub(super) fn new(names_senders: Vec<bool>) -> Self {
        let (stand_ins, sources, outcomes) = Default::default();
        Self { names_senders, stand_ins, sources, outcomes, has_tossed: false }
    }

    fn stand_in(&mut self, locals: &Locals, step_id: StepId) -> StepId {
        let (to, step) = locals.step(step_id);
        let anonymous = match *step {
            Step::Receive { from, message } if from != *to => Step::Receive { from: *to, message },
            Step::Misled { message, .. } => Step::Misled { from: *to, message },
            _ => return step_id,
        };
        let is_named = matches!(anonymous, Step::Receive { message, .. } | Step::Misled { message, .. } if self.names_senders[locals.handlers.kind(message)]);
        if is_named { step_id } else { *self.stand_ins.entry((*to, anonymous)).or_insert(step_id) }
    }

    pub(super) fn bag(&mut self, locals: &Locals, sources: &[Source]) -> Bag {
        let mut bag = Bag::new();
        for source in sources {
            let source = match source {
                Source::Liar(lies) => {
                    Source::Liar(lies.iter().map(|&lie| self.stand_in(locals, lie)).collect())
                }
                Source::Channel { deliveries, is_exposed } => Source::Channel {
                    deliveries: deliveries.iter().map(|&one| self.stand_in(locals, one)).collect(),
                    is_exposed: *is_exposed,
                },
            };
            bag.push(self.sources.insert_full(source).0 as u32);
        }
        bag.sort_unstable();
        bag
    }

    /// Every way in which the round can end. If it can end at once, that outcome comes first.
    pub(super) fn outcomes(
        &mut self,
        locals: &mut Locals,
        local: LocalId,
        bag: Bag,
        sink: &mut dyn Sink,
    ) -> Result<Arc<[Outcome]>, Halt> {
        let key = (local, bag);
        if let Some(known) = self.outcomes.get(&key) {
            return Ok(known.clone());
        }
        let (bag, mut outcomes) = (&key.1, IndexSet::<Outcome, FxBuildHasher>::default());
        outcomes.extend(
            bag.iter()
                .all(|&source| self.sources[source as usize].is_optional())
                .then_some(Some((local, 0))),
        );
        let mut steps = locals
            .own_steps(local, |step| matches!(step, Step::Input(_)))
            .into_iter()
            .map(|input| (input, bag.clone()))
            .collect_vec();
        for (position, &source) in bag.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            let (source, mut others) = (self.sources[source as usize].clone(), bag.clone());
            let (offered, rest) = source.offers();
            others.remove(position);
            others.extend(rest.map(|rest| self.sources.insert_full(rest).0 as u32));
            others.sort_unstable();
            steps.extend(offered.iter().map(|&step_id| (step_id, others.clone())));
        }
        for (step_id, others) in steps {
            for transition in locals.take(local, step_id)? {
                let transition = locals.transitions[transition as usize];
                self.has_tossed |= locals.forks(&transition).iter().any(|fork| fork.odds.is_some());
                let Some(next) = transition.next else {
                    outcomes.insert(None);
                    continue;
                };
                let later = stacker::maybe_grow(64 << 10, 1 << 20, || {
                    self.outcomes(locals, next, others.clone(), sink)
                })?;
                locals.work += work::RECEIPT + work::WORD * later.len() as u64;
                outcomes.extend(later.iter().map(|outcome| {
                    outcome.map(|(last, sent)| (last, locals.joined(transition.sent, sent)))
                }));
            }
        }
        if self.outcomes.len().is_multiple_of(64) {
            sink.charge(std::mem::take(&mut locals.work))?;
        }
        Ok(self.outcomes.entry(key).or_insert(outcomes.into_iter().collect()).clone())
    }

    /// The steps from `local` to the `wanted` outcome, which must be one of those of `sources`.
    pub(super) fn steps(
        &mut self,
        locals: &mut Locals,
        mut local: LocalId,
        mut sources: Vec<Source>,
        mut wanted: Outcome,
        sink: &mut dyn Sink,
    ) -> Result<Steps, Halt> {
        let (process, mut steps) = (locals.local(local).process, Steps::new());
        while wanted != Some((local, 0)) || !sources.iter().all(Source::is_optional) {
            let (transition, others, rest) =
                self.first_step(locals, local, &sources, wanted, sink)?;
            steps.push(locals.chosen_step(transition));
            let Some(next) = locals.transitions[transition as usize].next else { return Ok(steps) };
            (local, sources, wanted) = (next, others, rest);
        }
        let lost = sources
            .iter()
            .flat_map(|source| {
                if let Source::Channel { deliveries, .. } = source { &deliveries[..] } else { &[] }
            })
            .collect_vec();
        let losses = lost.iter().enumerate().rev().filter_map(|(position, &&delivery)| {
            let (from, &message, _) = locals.step(delivery).1.envelope()?;
            let older_copies =
                lost[..position].iter().filter(|&&&older| older == delivery).count() as u32;
            Some(ChosenStep {
                process,
                step: Step::Lose(Envelope { from, message, older_copies, is_due_to_crash: true }),
                choices: Vec::new(),
            })
        });
        Ok(steps.into_iter().chain(losses).collect())
    }

    /// A transition on the way to the `wanted` outcome, with the sources that it leaves and the outcome wanted of those.
    fn first_step(
        &mut self,
        locals: &mut Locals,
        local: LocalId,
        sources: &[Source],
        wanted: Outcome,
        sink: &mut dyn Sink,
    ) -> Result<(LocalTransitionId, Vec<Source>, Outcome), Halt> {
        let mut steps = Vec::new();
        // What must be received is tried first, so that no lie is told in vain.
        for (position, source) in
            sources.iter().enumerate().sorted_by_key(|(_, source)| source.is_optional())
        {
            let ((offered, rest), mut others) = (source.offers(), sources.to_vec());
            others.splice(position..=position, rest);
            steps.extend(offered.iter().map(|&step_id| (step_id, others.clone())));
        }
        steps.extend(
            locals
                .own_steps(local, |step| matches!(step, Step::Input(_)))
                .into_iter()
                .map(|input| (input, sources.to_vec())),
        );
        for (step_id, others) in steps {
            for number in locals.take(local, step_id)? {
                let transition = locals.transitions[number as usize];
                let Some(next) = transition.next else {
                    if wanted.is_none() { return Ok((number, others, None)) } else { continue }
                };
                let bag = self.bag(locals, &others);
                let later = self.outcomes(locals, next, bag, sink)?;
                if let Some(&rest) = later.iter().find(|outcome| {
                    outcome.map(|(last, sent)| (last, locals.joined(transition.sent, sent)))
                        == wanted
                }) {
                    return Ok((number, others, rest));
                }
            }
        }
        unreachable!("an outcome is reached by some step")
    }
}
