//! Closed local graphs, with bisimilar states merged, and the messages that still matter at each.

use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use smallvec::{SmallVec, smallvec};

use super::local_graphs::{LocalGraphs, NodeId, Nodes, Transition};
use super::message_set::MessageSet;
use crate::check::finding::Halt;
use crate::check::space::handlers::Variables;
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::limits::Watch;
use crate::model::shortcut::Condition;
use crate::problem::{HistoryId, Moment};

/// A step that the properties could notice is postponed only if the views have at most this many combinations.
const MAX_COMBINATIONS: usize = 1 << 18;

/// Each table of nodes is filled in only for representatives, but for the first two.
pub(super) struct Quotient {
    /// The first node of each node's bisimulation class.
    pub(super) representatives: Vec<NodeId>,
    /// For each node, the number of its view among those of its process. The properties see the same in nodes with one view.
    pub(super) views: Vec<u32>,
    /// For each process, a node with each view.
    pub(super) examples: Vec<Vec<NodeId>>,
    /// Whether each combination of views is known to be safe. It is empty if no step that changes a view is postponed.
    is_safe: Vec<AtomicBool>,
    /// For each node, whether it is down, if that can keep another process from crashing.
    bars_crashes: Vec<bool>,
    pub(super) transitions: Vec<Vec<Transition>>,
    /// The messages that can still have an effect, at this node or at a later one.
    pub(super) live: Vec<MessageSet>,
    /// The messages that can still be sent.
    pub(super) outgoing: Vec<MessageSet>,
}

/// For each key, the position of the first that is equal to it.
fn first_equal<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<NodeId> {
    let mut firsts = FxHashMap::default();
    (0..).zip(keys).map(|(node, key)| *firsts.entry(key).or_insert(node)).collect()
}

fn views(graphs: &LocalGraphs, watch: &mut Watch) -> Result<Vec<NodeId>, Halt> {
    let (locals, mut keys) = (&graphs.locals, Vec::new());
    let has_invariants = locals.job.first_own(Moment::Always).is_some();
    let sees_crashes = has_invariants || graphs.bounds_crashes();
    // For each process, one example of each class of variables that the invariants can tell apart.
    let mut distinct =
        vec![IndexSet::<Variables, FxBuildHasher>::default(); locals.system.network.size()];
    let mut known = FxHashMap::default();
    for local in (0..graphs.nodes.len() as NodeId).map(|node| graphs.local(node)) {
        let (distinct, mut comparisons) = (&mut distinct[local.process.index()], 0);
        let seen = has_invariants.then(|| {
            let position = known.entry((local.process, local.variables)).or_insert_with(|| {
                let alike = distinct
                    .iter()
                    .position(|&other| locals.handlers.look_alike(other, local.variables));
                comparisons = alike.unwrap_or(distinct.len()) as u64;
                alike.unwrap_or_else(|| distinct.insert_full(local.variables).0)
            });
            *position
        });
        let is_down = sees_crashes && local.lifecycle.is_down();
        watch.charge(comparisons * work::EDGE)?;
        watch.visit(1)?;
        keys.push((local.process, local.status, seen, is_down));
    }
    Ok(first_equal(keys.into_iter()))
}

/// The transitions of `node` between `classes`, without those that do nothing.
fn transitions_of(graphs: &LocalGraphs, node: NodeId, classes: &[NodeId]) -> Vec<Transition> {
    let transitions = graphs.nodes[node as usize].transitions.iter();
    let transitions = transitions
        .map(|&found| Transition { to: found.to.map(|to| classes[to as usize]), ..found });
    let mut all =
        transitions.filter(|found| !found.does_nothing(classes[node as usize])).collect_vec();
    all.sort_unstable();
    all.dedup();
    all
}

/// Splits `classes` until the members of each have the same transitions.
fn bisimulation(
    graphs: &LocalGraphs,
    mut classes: Vec<NodeId>,
    workers: &Workers,
    watch: &mut Watch,
) -> Result<Vec<NodeId>, Halt> {
    let mut has_moved = vec![true; classes.len()];
    let mut groups = (0..classes.len() as NodeId)
        .into_group_map_by(|&node| classes[node as usize])
        .into_values()
        .collect_vec();
    while has_moved.contains(&true) {
        let transitions = |&node: &NodeId| &graphs.nodes[node as usize].transitions;
        // A class can split only if one of its members is new there, or leads to a node that has changed its class.
        let splits = workers.map(&groups, 1, |group| {
            let targets = group.iter().flat_map(transitions).filter_map(|found| found.to);
            let is_touched =
                group.iter().copied().chain(targets).any(|node| has_moved[node as usize]);
            let mut parts = IndexMap::<_, Vec<NodeId>, FxBuildHasher>::default();
            for &node in group.iter().filter(|_| is_touched) {
                parts.entry(transitions_of(graphs, node, &classes)).or_default().push(node);
            }
            (
                parts.into_values().collect_vec(),
                group
                    .iter()
                    .filter(|_| is_touched)
                    .map(|node| transitions(node).len())
                    .sum::<usize>(),
            )
        });
        watch.charge(
            (splits.iter().map(|split| split.1).sum::<usize>() / 4 + classes.len()) as u64
                * work::EDGE,
        )?;
        watch.visit(classes.len() as u64)?;
        has_moved.fill(false);
        for (group, (parts, _)) in std::mem::take(&mut groups).into_iter().zip(splits) {
            for part in parts.iter().skip(1) {
                part.iter().for_each(|&node| {
                    (classes[node as usize], has_moved[node as usize]) = (part[0], true)
                });
            }
            groups.extend(
                if parts.is_empty() { vec![group] } else { parts }
                    .into_iter()
                    .filter(|part| part.len() > 1),
            );
        }
    }
    Ok(classes)
}

impl Quotient {
    pub(super) fn new(
        graphs: &LocalGraphs,
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<Self, Halt> {
        let (alike, mut views) = (views(graphs, watch)?, Vec::new());
        let mut examples = vec![Vec::new(); graphs.locals.system.network.size()];
        for (node, &first) in (0..).zip(&alike) {
            let own = &mut examples[graphs.local(node).process.index()];
            views.push(if first == node { own.len() as u32 } else { views[first as usize] });
            own.extend((first == node).then_some(node));
        }
        let combinations = examples.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let is_small = combinations <= MAX_COMBINATIONS && !graphs.locals.judge.keeps_history();
        let representatives = bisimulation(graphs, alike, workers, watch)?;
        let nodes = Vec::from_iter(0..representatives.len() as NodeId);
        let transitions = workers.map(&nodes, 1024, |&node| {
            let is_first = representatives[node as usize] == node;
            if is_first { transitions_of(graphs, node, &representatives) } else { Vec::new() }
        });
        let received = |transition: &Transition, all: &mut MessageSet| {
            transition.needs.into_iter().for_each(|message| all.insert(message))
        };
        let sent = |transition: &Transition, all: &mut MessageSet| {
            *all = all.union(&graphs.sent[transition.sent as usize])
        };
        let (live, outgoing) =
            (from_here_on(&transitions, &received), from_here_on(&transitions, &sent));
        Ok(Self {
            live,
            outgoing,
            is_safe: (0..if is_small { combinations } else { 0 }).map(|_| false.into()).collect(),
            bars_crashes: nodes
                .iter()
                .map(|&node| graphs.bounds_crashes() && graphs.local(node).lifecycle.is_down())
                .collect(),
            representatives,
            views,
            examples,
            transitions,
        })
    }

    /// Whether a step between these nodes can wait until its process next sends something.
    #[inline]
    pub(super) fn may_postpone(&self, from: NodeId, to: NodeId) -> bool {
        let [from, to] = [from, to].map(|node| node as usize);
        (self.bars_crashes[from] == self.bars_crashes[to] || !Condition::BoundOnCrashes.is_kept())
            && (!self.is_safe.is_empty() || self.views[from] == self.views[to])
    }

    /// A node for each process, with one of its `views`, such that together they break a property.
    pub(super) fn unsafe_among(
        &self,
        graphs: &LocalGraphs,
        views: &[SmallVec<[u32; 4]>],
        history: HistoryId,
        work: &mut u64,
    ) -> Option<Nodes> {
        let mut picks: SmallVec<[usize; 8]> = smallvec![0; views.len()];
        loop {
            *work += work::WORD;
            let picked = || {
                picks.iter().zip(views).map(|(&pick, own)| own[pick] as usize).zip(&self.examples)
            };
            let position = picked().fold(0usize, |position, (view, all)| {
                position.wrapping_mul(all.len()).wrapping_add(view)
            });
            let known = self.is_safe.get(position);
            if !known.is_some_and(|known| known.load(Ordering::Relaxed)) {
                let nodes = Nodes::from_iter(picked().map(|(view, all)| all[view]));
                if !graphs.is_safe(&nodes, history) {
                    return Some(nodes);
                }
                known.into_iter().for_each(|known| known.store(true, Ordering::Relaxed));
            }
            let turning = picks.iter().zip(views).position(|(pick, own)| pick + 1 < own.len())?;
            picks[turning] += 1;
            picks[..turning].fill(0);
        }
    }
}

/// For each node, the messages that `add` gives for its transitions and for those of all later nodes.
fn from_here_on(
    transitions: &[Vec<Transition>],
    add: &dyn Fn(&Transition, &mut MessageSet),
) -> Vec<MessageSet> {
    let (mut sets, mut has_changed) = (vec![MessageSet::default(); transitions.len()], true);
    for (set, own) in sets.iter_mut().zip(transitions) {
        own.iter().for_each(|transition| add(transition, set));
    }
    while std::mem::take(&mut has_changed) {
        for (node, own) in transitions.iter().enumerate().rev() {
            for to in own.iter().filter_map(|transition| transition.to) {
                if !sets[to as usize].is_subset(&sets[node]) {
                    (sets[node], has_changed) = (sets[node].union(&sets[to as usize]), true);
                }
            }
        }
    }
    sets
}
