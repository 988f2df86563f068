//! Problems: each supplies the inputs, and judges the announcements.
//!
//! A problem is one file, with its [`Rules`](rules::Rules) and its [`Descriptor`], and one row below.

mod atomic_commit;
mod broadcast;
mod consensus;
mod declared;
mod defaults;
mod descriptor;
mod detection;
mod election;
mod free;
mod gather;
mod hiding;
mod interface;
pub(crate) mod judge;
pub(crate) mod linearizability;
mod minimum_tree;
pub(crate) mod monitor;
mod mutual_exclusion;
mod outcome;
mod own;
mod property;
mod re_election;
mod register;
#[cfg(test)]
mod register_tests;
mod reliable_broadcast;
pub(crate) mod rules;
mod snapshot;
mod stabilising_ring;
mod stabilising_tree;
mod task;
#[cfg(test)]
mod tests;
mod transfers;
mod tree;
mod verdict;

use std::fmt;
use std::str::FromStr;

pub(crate) use descriptor::{Declaration, Descriptor, Runs, SharedGhosts, Task};
pub(crate) use interface::{
    Hiding, HistoryId, Inputs, Judge, Monitor, ObservationId, Observed, PathPoint, Promise,
    StatusId,
};
pub use outcome::Outcome;
pub(crate) use own::{Change, GlobalState, Moment, Negation, OwnProperties, Response};
pub(crate) use property::{Class, Judgement, NO_ERROR, Property, TERMINATION};
pub(crate) use register::{COMPLETED, LINEARIZABLE, none_waiting};
pub(crate) use stabilising_ring::is_privileged;
pub(crate) use task::UNHEARD;
pub use verdict::{Verdict, Violation};

use crate::error::Error;
use crate::model::options::unknown;

/// Declares [`Problem`], with one row for each: its variant, and its descriptor.
macro_rules! problems {
    ($($(#[$doc:meta])* $variant:ident = $descriptor:path,)*) => {
        /// What an algorithm is for. It decides the inputs, and the properties that are judged.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Problem {
            $($(#[$doc])* $variant,)*
            /// A `problem` or an `object` that is written in the listing language.
            Declared,
        }

        impl Problem {
            /// The problems that are written in Rust.
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn descriptor(self) -> &'static Descriptor {
                match self {
                    $(Self::$variant => &$descriptor,)*
                    Self::Declared => &declared::DECLARED,
                }
            }
        }
    };
}

problems! {
    /// Every process announces `Informed`; the initiator may announce `Done` after that.
    Broadcast = broadcast::BROADCAST,
    /// The announced parents form a tree rooted at the initiator.
    SpanningTree = tree::SPANNING_TREE,
    /// A spanning tree in which every link joins a process to one of its ancestors.
    DepthFirstTree = tree::DEPTH_FIRST_TREE,
    /// A spanning tree whose paths from the root have the fewest links.
    BreadthFirstTree = tree::BREADTH_FIRST_TREE,
    /// A spanning tree whose paths from the root weigh least.
    ShortestPathTree = tree::SHORTEST_PATH_TREE,
    /// Each link of the minimum spanning tree is announced as a `Branch`, at either end or both.
    /// Links of equal weight are ordered by their lower-numbered end, and then by the other.
    MinimumSpanningTree = minimum_tree::MINIMUM_TREE,
    /// The initiator announces the `Total` of all ids.
    Gather = gather::GATHER,
    /// Each request is answered by `Inside`, and never at two processes at once.
    MutualExclusion = mutual_exclusion::MUTUAL_EXCLUSION,
    /// Every process announces the same `Leader`.
    Election = election::ELECTION,
    /// Each transfer is `Delivered`. Every process announces `Recorded`, so that the cut is
    /// consistent, and `InChannel` for each transfer to it that crosses the cut.
    Snapshot = snapshot::SNAPSHOT,
    /// Each transfer is `Delivered`, and `Done` comes once all are idle and none is in flight.
    TerminationDetection = detection::DETECTION,
    /// From any initial `State`s on a ring, eventually one privilege is left, and circulates.
    /// Process 1 is privileged if its state equals its predecessor's, and any other if it differs.
    StabilisingRing = stabilising_ring::STABILISING_RING,
    /// From any initial states, the parents settle into a breadth-first tree rooted at process 1.
    StabilisingTree = stabilising_tree::STABILISING_TREE,
    /// No problem: everyone starts, and no handler may fail.
    None = free::NONE,
    /// All correct processes `Decide` the same one of the [proposals](crate::Site::proposal).
    Consensus = consensus::CONSENSUS,
    /// Consensus in which no two processes decide differently, even if one of them crashes.
    UniformConsensus = consensus::UNIFORM_CONSENSUS,
    /// All `Commit` or all `Abort`, as their [votes](crate::Site::vote) allow.
    AtomicCommit = atomic_commit::ATOMIC_COMMIT,
    /// If one correct process announces `Deliver` for a value, all correct processes do.
    ReliableBroadcast = reliable_broadcast::RELIABLE,
    /// If any process delivers a value, even one that then crashes, all correct processes do.
    UniformBroadcast = reliable_broadcast::UNIFORM,
    /// Reliable broadcast, in each sender's order.
    FifoBroadcast = reliable_broadcast::FIFO,
    /// Reliable broadcast, in causal order.
    CausalBroadcast = reliable_broadcast::CAUSAL,
    /// Reliable broadcast, in one order at all correct processes.
    TotalOrderBroadcast = reliable_broadcast::TOTAL,
    /// Each read is answered by `Read` and each write by `Written`, linearizably.
    Register = register::REGISTER,
    /// Eventually all correct processes name the same `Leader`, which is itself correct.
    ReElection = re_election::RE_ELECTION,
    /// Uniform broadcast in which all processes, even those that crash, deliver in the same order.
    /// After a restart, a process may repeat its earlier deliveries, in that order.
    UniformTotalOrderBroadcast = reliable_broadcast::UNIFORM_TOTAL,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.descriptor().name)
    }
}

/// Reads a problem's name in any letter case.
impl FromStr for Problem {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let (all, name) = (Self::ALL.iter().copied(), |problem: Self| problem.descriptor().name);
        let found = all.clone().find(|&problem| name(problem).eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| {
            unknown(|name| say!("no-such-built-in-problem", name), word, all.map(name))
        })
    }
}
