//! What a process knows about its place in the network.

use std::sync::atomic::Ordering;

use super::panics::abandon;
use super::timer::TimerId;
use super::workload::Workload;
use super::{Pid, System};

/// What a process knows without asking anyone: who it is, and who is around it.
///
/// [`Context`](super::Context) and [`Init`](super::Init) have all of these methods too.
/// Asking for what does not exist, such as a successor off a ring, is a violation.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub(crate) system: &'a System,
    me: Pid,
}

impl<'a> Site<'a> {
    #[inline]
    pub(crate) fn new(system: &'a System, me: Pid) -> Self {
        Self { system, me }
    }

    /// This process.
    #[inline]
    pub fn me(&self) -> Pid {
        self.me
    }

    /// The number of processes.
    #[inline]
    pub fn n(&self) -> usize {
        self.system.network.size()
    }

    /// This process's identifier for elections, distinct from every other.
    #[inline]
    pub fn id(&self) -> u64 {
        self.system.id(self.me)
    }

    /// What this process proposes in a consensus: its id, unless the scenario says otherwise.
    pub fn proposal(&self) -> u64 {
        self.system.proposal(self.me)
    }

    /// Whether this process votes to commit. Outside atomic commit, it does.
    pub fn vote(&self) -> bool {
        !matches!(&self.system.workload, Workload::Votes(votes) if !votes[self.me.index()])
    }

    pub(super) fn timer(&self, name: &str) -> TimerId {
        match self.system.timer_names.iter().position(|known| known == name) {
            Some(position) => position as TimerId + 1,
            None => abandon(say!("used-undeclared-timer", name)),
        }
    }

    /// Whether this process starts by itself.
    #[inline]
    pub fn is_initiator(&self) -> bool {
        self.system.initiators.contains(self.me)
    }

    /// The most messages that may be lost in this run, or `None` if losses are left to chance.
    /// It lets an algorithm bound its retries, without which no check of it could end.
    pub fn losses(&self) -> Option<u32> {
        self.system.has_read_losses.store(true, Ordering::Relaxed);
        self.system.faults.losses()
    }

    /// The value of a [parameter](crate::Spec::parameter) of the algorithm.
    pub fn parameter(&self, name: &str) -> u64 {
        match self.system.parameters.iter().find(|known| known.0 == name) {
            Some(&(_, value)) => value,
            None => abandon(say!("asked-for-no-parameter", name)),
        }
    }

    /// Every process, this one included, in ascending order.
    pub fn processes(
        &self,
    ) -> impl ExactSizeIterator<Item = Pid> + DoubleEndedIterator + Clone + use<> {
        self.system.network.processes()
    }

    /// The neighbours, in ascending order.
    #[inline]
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = Pid> + Clone + use<'a> {
        self.system.network.neighbours(self.me)
    }

    /// The neighbours other than `excluded`, in ascending order.
    #[inline]
    pub fn neighbours_except(&self, excluded: Pid) -> impl Iterator<Item = Pid> + Clone + use<'a> {
        self.neighbours().filter(move |&neighbour| neighbour != excluded)
    }

    /// The weight of the link to `neighbour`. Decimal weights are all scaled to integers.
    pub fn weight(&self, neighbour: Pid) -> u64 {
        let network = &self.system.network;
        match network.channel(self.me, neighbour) {
            Some(channel) => network.weight(channel),
            None => {
                abandon(say!("asked-for-weight-of-no-link", other = self.system.shown(neighbour)))
            }
        }
    }

    /// The next process round the ring.
    pub fn successor(&self) -> Pid {
        match self.system.successors() {
            Some(successors) => successors[self.me.index()],
            None => abandon(say!("asked-for-way-of-no-ring")),
        }
    }

    /// The previous process round the ring.
    pub fn predecessor(&self) -> Pid {
        self.neighbours_except(self.successor()).next().expect("a ring has two sides")
    }

    /// The parent in the given tree, or `None` at its root.
    ///
    /// That tree is breadth-first from the lowest-numbered initiator, each parent the
    /// lowest-numbered possible. It is not given to algorithms that are to build a tree.
    pub fn tree_parent(&self) -> Option<Pid> {
        self.given_tree()[self.me.index()]
    }

    /// The children in the tree of [`tree_parent`](Site::tree_parent), in ascending order.
    pub fn tree_children(&self) -> impl Iterator<Item = Pid> + Clone + use<'a> {
        let (parents, me) = (self.given_tree(), self.me);
        self.neighbours().filter(move |child| parents[child.index()] == Some(me))
    }

    fn given_tree(&self) -> &'a [Option<Pid>] {
        match self.system.given_tree() {
            Some(parents) => parents,
            None => abandon(say!("asked-for-tree-to-build")),
        }
    }
}
