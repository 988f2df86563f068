//! A part of the graph as a Markov decision process, in which each node is a choice of the adversary or a toss.
//!
//! The first nodes are states. A step that chooses or tosses has further nodes, one for each point at which it does.

use std::convert::Infallible;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::components::components;
use super::traversal::Graph;
use crate::check::finding::Halt;
use crate::check::search::explored::Edge;
use crate::check::search::store::StateId;
use crate::check::work;
use crate::model::choice::Fork;

pub(super) type NodeId = u32;

/// The target of an arc that leaves the part, and the component of a node that is in none.
pub(super) const OUTSIDE: NodeId = NodeId::MAX;

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) to: NodeId,
    /// The graph's transition, if the arc completes a step.
    pub(super) transition: Option<u32>,
    /// Its probability, if it leaves a toss.
    pub(super) chance: f64,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) is_toss: bool,
    pub(super) arcs: Range<u32>,
    /// The node of the state that it belongs to.
    owner: NodeId,
}

pub(super) struct Decisions<'s> {
    pub(super) states: &'s [StateId],
    pub(super) nodes: Vec<Node>,
    pub(super) arcs: Vec<Arc>,
    pub(super) numbers: FxHashMap<StateId, NodeId>,
}

/// The states of an end component, and each edge between them that does not belong to it.
type Trap = (Vec<StateId>, FxHashSet<(StateId, u32)>);

impl<'s> Decisions<'s> {
    /// The part of `graph` with these `states`. A state that `stops` gets no arcs.
    pub(super) fn of(
        graph: &Graph,
        states: &'s [StateId],
        stops: impl Fn(StateId) -> bool,
    ) -> Result<Self, Halt> {
        let (nodes, numbers) =
            (vec![Node::default(); states.len()], states.iter().copied().zip(0..).collect());
        let mut decisions = Self { states, nodes, arcs: Vec::new(), numbers };
        let has_coins = graph.locals().system.has_coins;
        for (node, &state) in (0..).zip(states) {
            let edges = if stops(state) { Vec::new() } else { graph.edges(state)? };
            let forks =
                |edge: Edge| if has_coins { graph.forks(edge.transition) } else { Vec::new() };
            decisions.nodes[node as usize].owner = node;
            decisions.branch(
                node,
                &edges.into_iter().map(|edge| (forks(edge), edge)).collect_vec(),
                0,
            );
        }
        Ok(decisions)
    }

    /// Gives `node` the arcs for these `edges`, which agree in their first `depth` forks.
    fn branch(&mut self, node: NodeId, edges: &[(Vec<Fork>, Edge)], depth: usize) {
        let fork = |edge: &(Vec<Fork>, Edge)| edge.0.get(depth).copied();
        let (owner, mut arcs) = (self.nodes[node as usize].owner, Vec::new());
        for group in edges.chunk_by(|a, b| fork(a).is_some() && fork(a) == fork(b)) {
            let chance = fork(&group[0])
                .and_then(|fork| fork.odds)
                .map_or(1.0, |(weight, all)| weight as f64 / all as f64);
            arcs.push(match group {
                [(_, edge)] => {
                    let to =
                        edge.to.and_then(|to| self.numbers.get(&to).copied()).unwrap_or(OUTSIDE);
                    Arc { to, transition: Some(edge.transition), chance }
                }
                _ => {
                    let to = self.nodes.len() as NodeId;
                    self.nodes.push(Node { owner, ..Node::default() });
                    stacker::maybe_grow(32 << 10, 1 << 20, || self.branch(to, group, depth + 1));
                    Arc { to, transition: None, chance }
                }
            });
        }
        let (is_toss, first) = (
            edges.first().and_then(fork).is_some_and(|fork| fork.odds.is_some()),
            self.arcs.len() as u32,
        );
        self.arcs.extend(arcs);
        self.nodes[node as usize] = Node { is_toss, arcs: first..self.arcs.len() as u32, owner };
    }

    /// The arcs out of `node`, each with its position among all arcs.
    pub(super) fn arcs_of(&self, node: NodeId) -> impl Iterator<Item = (usize, &Arc)> + Clone {
        self.nodes[node as usize]
            .arcs
            .clone()
            .map(|position| (position as usize, &self.arcs[position as usize]))
    }

    pub(super) fn all_nodes(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    /// Whether the adversary at `node` can be sure to take an arc that is `good`.
    pub(super) fn can_ensure(&self, node: NodeId, good: impl FnMut((usize, &Arc)) -> bool) -> bool {
        if self.nodes[node as usize].is_toss {
            self.arcs_of(node).all(good)
        } else {
            self.arcs_of(node).any(good)
        }
    }

    /// For each node, a name of its greatest end component or else [`OUTSIDE`]. Only the arcs that are `usable` count.
    pub(super) fn end_components(
        &self,
        graph: &Graph,
        usable: impl Fn(usize) -> bool,
    ) -> Result<Vec<NodeId>, Halt> {
        let mut names = vec![0; self.nodes.len()];
        let stays = |names: &[NodeId], node: NodeId, (position, arc): (usize, &Arc)| {
            arc.to != OUTSIDE && names[arc.to as usize] == names[node as usize] && usable(position)
        };
        loop {
            graph.charge(4 * work::ARC * (self.arcs.len() + self.nodes.len()) as u64)?;
            let (mut finer, mut order) = (vec![OUTSIDE; names.len()], Vec::new());
            let successors = |node, out: &mut Vec<NodeId>| {
                out.extend(
                    self.arcs_of(node)
                        .filter(|&arc| stays(&names, node, arc))
                        .map(|(_, arc)| arc.to),
                );
                Ok::<_, Infallible>(())
            };
            let roots = self.all_nodes().filter(|&node| names[node as usize] != OUTSIDE);
            let Ok(()) = components(names.len(), roots, successors, |members, is_cyclic| {
                order.extend(members.iter().filter(|_| is_cyclic));
                members
                    .iter()
                    .filter(|_| is_cyclic)
                    .for_each(|&member| finer[member as usize] = members[0]);
                Ok(())
            });
            names = finer;
            let mut is_stable = true;
            for node in order.into_iter().rev() {
                if !self.can_ensure(node, |arc| stays(&names, node, arc)) {
                    (names[node as usize], is_stable) = (OUTSIDE, false);
                }
            }
            if is_stable {
                return Ok(names);
            }
        }
    }

    pub(super) fn traps(&self, graph: &Graph) -> Result<Vec<Trap>, Halt> {
        let names = self.end_components(graph, |_| true)?;
        let mut traps = indexmap::IndexMap::<NodeId, Trap>::new();
        // A node comes after the one that leads to it, so whether it is reached is known by then.
        let mut is_reached =
            Vec::from_iter(self.all_nodes().map(|node| (node as usize) < self.states.len()));
        for node in self.all_nodes() {
            let owner = self.nodes[node as usize].owner as usize;
            let Some(name) = Some(names[owner]).filter(|&name| name != OUTSIDE) else { continue };
            let (members, barred) = traps.entry(name).or_default();
            members.extend(self.states.get(node as usize));
            let is_inside = is_reached[node as usize] && names[node as usize] == name;
            for (_, arc) in self.arcs_of(node) {
                match arc.transition {
                    Some(transition) => {
                        barred.extend((!is_inside).then_some((self.states[owner], transition)))
                    }
                    None => is_reached[arc.to as usize] = is_inside,
                }
            }
        }
        Ok(traps.into_values().collect())
    }
}
