//! Counts the messages that quorum rules are about, so that a search need not deliver them.
//!
//! Such a message joins its receiver's *tally* as soon as its channel could deliver it. `docs/checker.md` has the argument.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::check::finding::Halt;
use crate::check::space::handlers::Mode;
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{Local, LocalId, Locals, StepId};
use crate::check::work;
use crate::model::Pid;
use crate::model::limits::Watch;
use crate::model::step::Step;

/// The number of a tally. The empty one is 0.
pub(crate) type TallyId = u32;
/// The number of a set of counted messages of one type. The empty set is 0.
type SetId = u32;

pub(crate) struct Tallies {
    /// Each has a set for each type of message. Tallies are many, and those sets are few.
    tallies: IndexSet<SmallVec<[SetId; 4]>, FxBuildHasher>,
    /// Each is sorted.
    sets: IndexSet<Vec<StepId>, FxBuildHasher>,
    added: FxHashMap<(SetId, StepId), SetId>,
    quorums: FxHashMap<(Pid, SetId), Vec<StepId>>,
}

impl Tallies {
    /// `None` unless the search counts messages.
    pub(crate) fn new(locals: &Locals) -> Option<Self> {
        let (added, quorums) = Default::default();
        matches!(locals.handlers.mode(), Mode::Quorums { .. }).then(|| Self {
            tallies: IndexSet::from_iter([smallvec![0; locals.job.vocabulary.names().len()]]),
            sets: IndexSet::from_iter([Vec::new()]),
            added,
            quorums,
        })
    }

    /// Moves into `tally` each counted message of `inbox` that no other message holds back.
    pub(crate) fn absorb(
        &mut self,
        locals: &Locals,
        inbox: &mut Inbox,
        mut tally: TallyId,
    ) -> TallyId {
        let mut blocked = None;
        inbox.retain(|&mut delivery| {
            let place = Some(locals.channel_order(delivery));
            if place == blocked || !locals.is_counted[delivery as usize] {
                blocked = place;
                return true;
            }
            tally = self.with(locals, tally, delivery);
            false
        });
        tally
    }

    fn with(&mut self, locals: &Locals, tally: TallyId, delivery: StepId) -> TallyId {
        let mut sets = self.tallies[tally as usize].clone();
        let set = &mut sets[kind(locals, delivery)];
        *set = *self.added.entry((*set, delivery)).or_insert_with(|| {
            let larger =
                self.sets[*set as usize].iter().copied().merge([delivery]).dedup().collect();
            self.sets.insert_full(larger).0 as SetId
        });
        self.tallies.insert_full(sets).0 as TallyId
    }

    /// The tally of these different `deliveries`.
    pub(crate) fn of(&mut self, locals: &Locals, deliveries: &[StepId]) -> TallyId {
        let sets = (0..self.tallies[0].len()).map(|wanted| {
            let own =
                deliveries.iter().copied().filter(|&delivery| kind(locals, delivery) == wanted);
            self.sets.insert_full(own.sorted_unstable().collect()).0 as SetId
        });
        let sets = sets.collect();
        self.tallies.insert_full(sets).0 as TallyId
    }

    pub(crate) fn members(&self, tally: TallyId) -> impl Iterator<Item = StepId> {
        self.tallies[tally as usize].iter().flat_map(|&set| &self.sets[set as usize]).copied()
    }

    /// The steps by which a rule can fire at `local`.
    pub(crate) fn firings(
        &mut self,
        locals: &mut Locals,
        local: LocalId,
        tally: TallyId,
    ) -> Result<Inbox, Halt> {
        let (process, mut possible) = (locals.local(local).process, Inbox::new());
        for &set in &self.tallies[tally as usize] {
            let quorums = self.quorums.entry((process, set)).or_insert_with(|| {
                let counted = self.sets[set as usize]
                    .iter()
                    .filter_map(|&delivery| locals.step(delivery).1.envelope());
                let counted = counted.map(|(from, &message, _)| (from, message)).collect_vec();
                locals.work += 2 * work::HANDLER;
                locals
                    .handlers
                    .quorums(process, &counted)
                    .into_iter()
                    .map(|step| locals.intern_step(process, step))
                    .collect()
            });
            for &step_id in quorums.iter() {
                if locals.memo(local, step_id)?.results > 0 && !possible.contains(&step_id) {
                    possible.push(step_id);
                }
            }
        }
        Ok(possible)
    }
}

fn kind(locals: &Locals, delivery: StepId) -> usize {
    locals.handlers.kind(locals.message(delivery).expect("a delivery has a message"))
}

/// The rules that are not remembered, though some local graph lets them fire twice for the same values.
///
/// Interchangeable processes share one graph here, since the search moves local states from one to another.
pub(crate) fn refiring(locals: &Locals, firsts: Option<&[Pid]>) -> BTreeSet<u32> {
    let Mode::Quorums { remembered } = locals.handlers.mode() else { return BTreeSet::new() };
    let instance = |step_id| match locals.step(step_id).1 {
        Step::Quorum { number, .. } => {
            Some(locals.handlers.quorum(number)).map(|firing| (firing.action, &firing.key))
        }
        _ => None,
    };
    let node = |local: LocalId| {
        let own = locals.local(local);
        Local { process: firsts.map_or(own.process, |firsts| firsts[own.process.index()]), ..own }
    };
    let targets = |&(local, step_id): &(LocalId, StepId)| {
        locals.edge(local, step_id).iter().filter_map(|transition| transition.next.map(node))
    };
    let edges = (0..)
        .zip(&locals.facts)
        .flat_map(|(local, facts)| facts.edges.iter().map(move |&step_id| (local, step_id)));
    let onward = edges.clone().into_group_map_by(|edge| node(edge.0));
    let firings = edges
        .filter_map(|(local, step_id)| Some((instance(step_id)?, (local, step_id))))
        .into_group_map();
    let fires_again = |edges: &[(LocalId, StepId)]| {
        let sources = FxHashSet::from_iter(edges.iter().map(|edge| node(edge.0)));
        let (mut pending, mut seen) =
            (Vec::from_iter(edges.iter().flat_map(targets)), FxHashSet::default());
        while let Some(local) = pending.pop() {
            if sources.contains(&local) {
                return true;
            } else if seen.insert(local) {
                pending.extend(onward.get(&local).into_iter().flatten().flat_map(targets));
            }
        }
        false
    };
    let open = firings.into_iter().filter(|((action, _), _)| !remembered.contains(action));
    open.filter(|(_, edges)| fires_again(edges)).map(|((action, _), _)| action).collect()
}

/// Whether some rule needs no message at all. Its process then lists it among its actions, and must remember it.
pub(crate) fn has_empty_quorum(locals: &mut Locals, watch: &mut Watch) -> bool {
    let (system, Ok(Ok(_))) = (locals.system, locals.first_states(locals.system, watch)) else {
        return true;
    };
    system.network.processes().any(|process| {
        let mut steps = locals.handlers.quorums(process, &[]).into_iter();
        steps.any(|step| matches!(step, Step::Quorum { is_owed: true, .. }))
    })
}
