//! What sequential graph algorithms say about a network.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Network;
use crate::error::{Error, Result};
use crate::model::Pid;
use crate::text;

/// A shape of network that an algorithm may assume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Complete,
    Ring,
    Tree,
    Path,
}

impl Shape {
    /// The name of the generator of such networks, which is also the word after `assumes`.
    pub(crate) fn word(self) -> &'static str {
        ["complete", "ring", "tree", "path"][self as usize]
    }
}

impl Network {
    /// The connected parts, largest first, each in ascending order.
    pub(super) fn components(&self) -> Vec<Vec<Pid>> {
        let mut hops = vec![None; self.size()];
        let mut components = Vec::new();
        for root in self.processes() {
            if hops[root.index()].is_none() {
                let mut members = self.explore(root, &mut hops);
                members.sort_unstable();
                components.push(members);
            }
        }
        components.sort_by_key(|members| Reverse(members.len()));
        components
    }

    pub(crate) fn component_sizes(&self) -> &[usize] {
        &self.component_sizes
    }

    pub(crate) fn check_connected(&self) -> Result<()> {
        let sizes = self.component_sizes();
        if sizes.len() == 1 {
            return Ok(());
        }
        let message = say!("network-disconnected", n = sizes.len(), sizes = text::list(sizes, 20));
        let help = say!("network-disconnected-help");
        Err(Error::new(message).with_help(help).at(text::excerpt(self.title())))
    }

    /// Breadth-first search: fills in `hops`, and returns the processes reached.
    fn explore(&self, root: Pid, hops: &mut [Option<u32>]) -> Vec<Pid> {
        let mut reached = vec![root];
        hops[root.index()] = Some(0);
        let mut next = 0;
        while let Some(&process) = reached.get(next) {
            let further = hops[process.index()].map(|hops| hops + 1);
            for neighbour in self.neighbours(process) {
                if hops[neighbour.index()].is_none() {
                    hops[neighbour.index()] = further;
                    reached.push(neighbour);
                }
            }
            next += 1;
        }
        reached
    }

    /// Each process's distance from `root` in links. The network must be connected.
    pub(crate) fn hops(&self, root: Pid) -> Vec<u32> {
        let mut hops = vec![None; self.size()];
        self.explore(root, &mut hops);
        hops.into_iter().map(|hops| hops.expect("the network is connected")).collect()
    }

    /// Each process's distance from `root` in scaled weights, by Dijkstra's algorithm.
    pub(crate) fn distances(&self, root: Pid) -> Vec<u64> {
        let mut distances = vec![u64::MAX; self.size()];
        let mut frontier = BinaryHeap::from([Reverse((0, root))]);
        while let Some(Reverse((distance, process))) = frontier.pop() {
            if distance < distances[process.index()] {
                distances[process.index()] = distance;
                let onward = self.weighted_neighbours(process);
                let onward = onward.filter(|(next, _)| distances[next.index()] == u64::MAX);
                frontier.extend(onward.map(|(next, weight)| Reverse((distance + weight, next))));
            }
        }
        distances
    }

    /// The scaled weight of a minimum spanning tree, by Prim's algorithm.
    pub(crate) fn minimum_tree_weight(&self) -> u64 {
        let mut joined = vec![false; self.size()];
        let mut frontier = BinaryHeap::from([Reverse((0, Pid::FIRST))]);
        let mut total = 0;
        while let Some(Reverse((weight, process))) = frontier.pop() {
            if !std::mem::replace(&mut joined[process.index()], true) {
                total += weight;
                let onward = self.weighted_neighbours(process);
                let onward = onward.filter(|(next, _)| !joined[next.index()]);
                frontier.extend(onward.map(|(next, weight)| Reverse((weight, next))));
            }
        }
        total
    }

    /// The parents in a breadth-first tree from `root`, each the lowest-numbered possible.
    pub(crate) fn breadth_first_parents(&self, root: Pid) -> Vec<Option<Pid>> {
        let hops = self.hops(root);
        let parent = |p: Pid| self.neighbours(p).find(|q| hops[q.index()] < hops[p.index()]);
        self.processes().map(parent).collect()
    }

    /// Why this connected network does not have `shape`; `None` if it does.
    pub(crate) fn lacks(&self, shape: Shape) -> Option<String> {
        let size = self.size();
        let degree_other_than = |expected: usize| {
            let process = self.processes().find(|&p| self.neighbours(p).len() != expected)?;
            let (n, process) = (self.neighbours(process).len(), self.shown(process));
            Some(say!("network-other-degree", process, n, expected))
        };
        match shape {
            Shape::Complete => degree_other_than(size - 1),
            Shape::Ring => degree_other_than(2),
            Shape::Path => self.lacks(Shape::Tree).or_else(|| {
                let fork = self.processes().find(|&process| self.neighbours(process).len() > 2)?;
                Some(say!("network-forks", process = self.shown(fork)))
            }),
            Shape::Tree => (self.link_count() != size - 1).then(|| {
                say!("network-other-link-count", n = self.link_count(), expected = size - 1)
            }),
        }
    }

    /// Each process's successor, if this is a ring. Process 1's is its lower-numbered neighbour.
    pub(crate) fn successors(&self) -> Option<Vec<Pid>> {
        if self.processes().any(|process| self.neighbours(process).len() != 2) {
            return None;
        }
        let mut successors = vec![Pid::FIRST; self.size()];
        let (mut previous, mut process) = (self.neighbours(Pid::FIRST).last()?, Pid::FIRST);
        for _ in self.processes() {
            let next = self.neighbours(process).find(|&next| next != previous)?;
            successors[process.index()] = next;
            (previous, process) = (process, next);
        }
        Some(successors)
    }
}
