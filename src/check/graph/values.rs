//! The least and the most expected reward in a Markov decision process, with a guaranteed error.
//!
//! Values are worked out one component at a time, successors first. Within a component, iteration from zero gives a
//! lower bound. A guess just above it is an upper bound once a whole sweep raises none of its values. This is known
//! as optimistic value iteration.

use std::convert::Infallible;

use itertools::Itertools;

use super::components::components;
use super::decisions::{Decisions, NodeId, OUTSIDE};
use super::traversal::Graph;
use crate::check::finding::Halt;
use crate::check::work;

/// The relative error allowed in each component.
const ERROR: f64 = 1e-10;

/// A rise of this share or less is put down to rounding.
const ROUNDING: f64 = 1e-15;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Least,
    Most,
}

impl Decisions<'_> {
    /// For each node, whether some scheduler is sure to reach a node without arcs from it, with probability 1.
    pub(super) fn can_finish(&self, graph: &Graph) -> Result<Vec<bool>, Halt> {
        let mut alive = vec![true; self.nodes.len()];
        loop {
            graph.charge(4 * work::ARC * (self.arcs.len() + self.nodes.len()) as u64)?;
            let is_safe = |node: NodeId| {
                alive[node as usize]
                    && (self.nodes[node as usize].arcs.is_empty()
                        || self.can_ensure(node, |(_, arc)| alive[arc.to as usize]))
            };
            let (is_safe, mut reaches) =
                (self.all_nodes().map(is_safe).collect_vec(), vec![false; alive.len()]);
            let successors = |node, out: &mut Vec<NodeId>| {
                out.extend(
                    self.arcs_of(node).map(|(_, arc)| arc.to).filter(|&to| is_safe[to as usize]),
                );
                Ok::<_, Infallible>(())
            };
            let Ok(()) = components(
                alive.len(),
                self.all_nodes().filter(|&node| is_safe[node as usize]),
                successors,
                |members, _| {
                    let is_near = |&node: &NodeId| {
                        self.nodes[node as usize].arcs.is_empty()
                            || self.arcs_of(node).any(|(_, arc)| reaches[arc.to as usize])
                    };
                    let is_reaching = members.iter().any(is_near);
                    members.iter().for_each(|&member| reaches[member as usize] = is_reaching);
                    Ok(())
                },
            );
            if reaches == alive {
                return Ok(alive);
            }
            alive = reaches;
        }
    }

    /// The expected sum of the `rewards` of the arcs taken from each node, using only the nodes that are `alive`.
    pub(super) fn values(
        &self,
        graph: &Graph,
        aim: Aim,
        rewards: &[f64],
        alive: &[bool],
    ) -> Result<Vec<f64>, Halt> {
        let is_usable = |position: usize| alive[self.arcs[position].to as usize];
        // To go round without reward changes no sum, so each end component that allows it becomes one node.
        let free =
            self.end_components(graph, |position| is_usable(position) && rewards[position] == 0.0)?;
        let merged =
            |node: NodeId| if free[node as usize] == OUTSIDE { node } else { free[node as usize] };
        let mut arcs = Vec::new();
        for node in self.all_nodes().filter(|&node| alive[node as usize]) {
            let is_inner = |position: usize, to| {
                free[node as usize] != OUTSIDE
                    && merged(to) == merged(node)
                    && rewards[position] == 0.0
            };
            let kept = self
                .arcs_of(node)
                .filter(|&(position, arc)| is_usable(position) && !is_inner(position, arc.to));
            arcs.extend(kept.map(|(position, arc)| Way {
                from: merged(node),
                to: merged(arc.to),
                chance: arc.chance,
                reward: rewards[position],
            }));
        }
        arcs.sort_by_key(|arc| arc.from);
        let starts = (0..=self.nodes.len()).scan(0, |start, node| {
            *start += arcs[*start..].iter().take_while(|arc| (arc.from as usize) < node).count();
            Some(*start)
        });
        let is_toss = self
            .all_nodes()
            .map(|node| self.nodes[node as usize].is_toss && free[node as usize] == OUTSIDE)
            .collect();
        let mut equations = Equations {
            aim,
            starts: starts.collect(),
            arcs,
            is_toss,
            values: vec![0.0; self.nodes.len()],
        };
        if aim == Aim::Most {
            let names = self.end_components(graph, is_usable)?;
            for node in self.all_nodes().filter(|&node| names[node as usize] != OUTSIDE) {
                if self.arcs_of(node).any(|(position, arc)| {
                    rewards[position] > 0.0 && names[arc.to as usize] == names[node as usize]
                }) {
                    equations.values[merged(node) as usize] = f64::INFINITY;
                }
            }
        }
        equations.solve(graph)?;
        Ok(self.all_nodes().map(|node| equations.values[merged(node) as usize]).collect())
    }
}

struct Way {
    from: NodeId,
    to: NodeId,
    chance: f64,
    reward: f64,
}

/// Bellman's equations.
struct Equations {
    aim: Aim,
    /// The arcs out of node k are those from `starts[k]` up to `starts[k + 1]`.
    starts: Vec<usize>,
    arcs: Vec<Way>,
    is_toss: Vec<bool>,
    values: Vec<f64>,
}

impl Equations {
    fn arcs_of(&self, node: NodeId) -> &[Way] {
        &self.arcs[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    fn solve(&mut self, graph: &Graph) -> Result<(), Halt> {
        let (mut order, mut ends) = (Vec::new(), Vec::new());
        let successors = |node, out: &mut Vec<NodeId>| {
            out.extend(self.arcs_of(node).iter().map(|arc| arc.to));
            Ok::<_, Infallible>(())
        };
        let Ok(()) = components(
            self.values.len(),
            0..self.values.len() as NodeId,
            successors,
            |members, is_cyclic| {
                order.extend(members.iter().rev());
                ends.push((order.len(), is_cyclic));
                Ok(())
            },
        );
        let mut start = 0;
        for (end, is_cyclic) in ends {
            let members = &order[std::mem::replace(&mut start, end)..end];
            let is_infinite = |node: NodeId| self.values[node as usize].is_infinite();
            if members.iter().any(|&node| {
                is_infinite(node) || self.arcs_of(node).iter().any(|arc| is_infinite(arc.to))
            }) {
                members.iter().for_each(|&node| self.values[node as usize] = f64::INFINITY);
            } else if is_cyclic {
                self.converge(graph, members)?;
            } else {
                self.sweep(members);
            }
        }
        Ok(())
    }

    /// Updates each of `members` in turn, and returns the greatest rise as a share of the new value.
    fn sweep(&mut self, members: &[NodeId]) -> f64 {
        let mut rise = 0.0;
        for &node in members {
            let sums = self
                .arcs_of(node)
                .iter()
                .map(|arc| arc.chance * (arc.reward + self.values[arc.to as usize]));
            let value = match self.aim {
                _ if self.is_toss[node as usize] => sums.sum(),
                Aim::Least => sums.reduce(f64::min).unwrap_or(0.0),
                Aim::Most => sums.fold(0.0, f64::max),
            };
            let old = std::mem::replace(&mut self.values[node as usize], value);
            rise = if value > old { f64::max(rise, (value - old) / value) } else { rise };
        }
        rise
    }

    fn converge(&mut self, graph: &Graph, members: &[NodeId]) -> Result<(), Halt> {
        let work =
            work::ARC * members.iter().map(|&node| self.arcs_of(node).len() as u64).sum::<u64>();
        let (mut threshold, mut sweeps) = (ERROR / 100.0, 1);
        loop {
            while self.sweep(members) > threshold {
                sweeps += 1;
                graph.charge(work)?;
            }
            let lower = members.iter().map(|&node| self.values[node as usize]).collect_vec();
            members.iter().for_each(|&node| self.values[node as usize] *= 1.0 + ERROR / 2.0);
            graph.charge(work * sweeps)?;
            let is_upper = (0..sweeps).any(|_| self.sweep(members) <= ROUNDING);
            let is_near = members
                .iter()
                .zip(&lower)
                .all(|(&node, lower)| self.values[node as usize] <= lower * (1.0 + ERROR));
            members.iter().zip(lower).for_each(|(&node, lower)| self.values[node as usize] = lower);
            if is_upper && is_near {
                return Ok(());
            }
            threshold /= 10.0;
        }
    }
}
