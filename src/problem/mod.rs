//! Problems: each supplies the inputs, and judges the announcements.

mod broadcast;
mod election;
mod free;
mod gather;
mod monitor;
pub(crate) mod mutual_exclusion;
mod outcome;
mod rules;
mod tree;
mod verdict;

use std::sync::Arc;

pub(crate) use monitor::Monitor;
pub use outcome::Outcome;
pub(crate) use rules::{Judgement, NO_ERROR, Property, Rules, TERMINATION, WithRules};
pub use verdict::{Verdict, Violation};

use crate::model::options::words;
use crate::model::{Needs, System};

/// What an algorithm is for. It decides the inputs, and the properties that are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Every process announces `Informed`; the initiator may announce `Done` after that.
    Broadcast,
    /// The announced parents form a tree rooted at the initiator.
    SpanningTree,
    /// A spanning tree in which every link joins a process to one of its ancestors.
    DepthFirstTree,
    /// A spanning tree whose paths from the root have the fewest links.
    BreadthFirstTree,
    /// A spanning tree whose paths from the root weigh least.
    ShortestPathTree,
    /// The initiator announces the `Total` of all ids.
    Gather,
    /// Each request is answered by `Inside`, and never at two processes at once.
    MutualExclusion,
    /// Every process announces the same `Leader`.
    Election,
    /// No problem: everyone starts, and no handler may fail.
    None,
}

words!(
    Problem,
    "problem",
    Broadcast = "broadcast",
    SpanningTree = "spanning-tree",
    DepthFirstTree = "depth-first-tree",
    BreadthFirstTree = "breadth-first-tree",
    ShortestPathTree = "shortest-path-tree",
    Gather = "gather",
    MutualExclusion = "mutual-exclusion",
    Election = "election",
    None = "none"
);

impl Problem {
    pub(crate) fn needs(self) -> Needs {
        Needs {
            one_initiator: !matches!(self, Self::MutualExclusion | Self::Election | Self::None),
            has_requests: self == Self::MutualExclusion,
            gives_tree: matches!(
                self,
                Self::Broadcast
                    | Self::Gather
                    | Self::MutualExclusion
                    | Self::Election
                    | Self::None
            ),
        }
    }
}

/// A problem, posed on one system.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) problem: Problem,
    pub(crate) system: Arc<System>,
    /// Whether the algorithm has a `done`, which must then come.
    pub(crate) promises_done: bool,
    /// Whether a fair run that never ends is a violation, unless requests are unbounded.
    pub(crate) must_end: bool,
}

impl Task {
    /// Hands this problem's rules to code that is generic over them.
    pub(crate) fn with_rules<W: WithRules>(&self, user: W) -> W::Output {
        let task = self.clone();
        match self.problem {
            Problem::Broadcast => user.apply(broadcast::Broadcast(task)),
            Problem::SpanningTree
            | Problem::DepthFirstTree
            | Problem::BreadthFirstTree
            | Problem::ShortestPathTree => user.apply(tree::Tree(task)),
            Problem::Gather => user.apply(gather::Gather::new(task)),
            Problem::MutualExclusion => user.apply(mutual_exclusion::MutualExclusion(task)),
            Problem::Election => user.apply(election::Election(task)),
            Problem::None => user.apply(free::Free(task)),
        }
    }
}
