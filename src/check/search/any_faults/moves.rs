//! What one process can do next, once the steps that no other process can notice are passed through.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::local_graphs::{LocalGraphs, NodeId, Transition};
use super::message_set::MessageSet;
use super::quotient::Quotient;
use crate::model::shortcut::Condition;

#[derive(Default)]
pub(super) struct Moves {
    /// The transitions that are not silent, each of which may follow some that are.
    pub(super) exits: Vec<Transition>,
    /// The views of the nodes that silent transitions lead to.
    pub(super) views: SmallVec<[u32; 4]>,
    /// How many transitions were tried to find these.
    pub(super) tried: u64,
}

/// A process among the messages of one state.
pub(super) struct Surroundings<'s> {
    pub(super) graphs: &'s LocalGraphs<'s>,
    pub(super) quotient: &'s Quotient,
    /// The messages that it can receive, and those that it could send and that another process still lacks.
    pub(super) messages: &'s MessageSet,
}

impl Surroundings<'_> {
    fn enabled(&self, node: NodeId) -> impl Iterator<Item = &Transition> {
        let transitions = self.quotient.transitions[node as usize].iter();
        transitions.filter(|transition| transition.is_enabled(self.messages))
    }

    fn sent(&self, transition: &Transition) -> &MessageSet {
        &self.graphs.sent[transition.sent as usize]
    }

    /// The nodes that silent transitions lead to from `node`. Each other transition from them goes to `exit`.
    fn closure(
        &self,
        node: NodeId,
        tried: &mut u64,
        mut exit: impl FnMut(&Transition),
    ) -> FxHashSet<NodeId> {
        let (mut reached, mut queue, mut next) = (FxHashSet::from_iter([node]), vec![node], 0);
        while let Some(&at) = queue.get(next) {
            next += 1;
            *tried += self.quotient.transitions[at as usize].len() as u64;
            for transition in self.enabled(at) {
                let is_silent = |&to: &NodeId| {
                    (transition.observation.is_none() || !Condition::Unobserved.is_kept())
                        && self.quotient.may_postpone(at, to)
                        && (transition.sent == 0
                            || !self.sent(transition).meets(self.messages)
                            || !Condition::SendsNothingNew.is_kept())
                };
                match transition.to.filter(is_silent) {
                    Some(to) => queue.extend(reached.insert(to).then_some(to)),
                    None => exit(transition),
                }
            }
        }
        reached
    }

    /// An exit is left out if another sends as much, and can then go silently to the same node.
    pub(super) fn moves(&self, node: NodeId) -> Moves {
        let (mut all, mut tried) = (Vec::new(), 0);
        let reached = self.closure(node, &mut tried, |exit| all.push(*exit));
        let covers = |(better, onward): &(Transition, FxHashSet<NodeId>), exit: &Transition| {
            exit.to.is_some_and(|to| onward.contains(&to) || !Condition::ReachesTheSame.is_kept())
                && better.observation == exit.observation
                && (better.sent == exit.sent
                    || self.sent(exit).intersection(self.messages).is_subset(self.sent(better))
                    || !Condition::SendsAsMuch.is_kept())
        };
        let mut kept = Vec::new();
        for exit in all {
            tried += kept.len() as u64;
            // A crash that fails may be one that the bound forbids, so the other exits are needed even then.
            let Some(to) = exit.to else {
                kept.push((exit, FxHashSet::default()));
                continue;
            };
            if !kept.iter().any(|better| covers(better, &exit)) {
                let new = (exit, self.closure(to, &mut tried, |_| {}));
                kept.retain(|(older, _)| !covers(&new, older));
                kept.push(new);
            }
        }
        let seen = reached.into_iter().filter(|&at| at == node || Condition::EveryView.is_kept());
        let mut views = SmallVec::from_iter(seen.map(|at| self.quotient.views[at as usize]));
        views.sort_unstable();
        views.dedup();
        views.shrink_to_fit();
        Moves { exits: kept.iter().map(|kept| kept.0).collect(), views, tried }
    }
}
