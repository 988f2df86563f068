//! The states of the search, of which those that differ from another only in having fewer messages are dropped.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::local_graphs::{Nodes, SentId};
use super::message_set::MessageSet;
use crate::check::search::store::StateId;
use crate::check::work;
use crate::problem::{HistoryId, ObservationId};

pub(super) const SHARDS: usize = 16;

/// All of a state but its messages.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Control {
    pub(super) nodes: Nodes,
    pub(super) history: HistoryId,
    /// The messages after all, in a search that drops no state.
    pub(super) exact: Option<Box<MessageSet>>,
}

impl Control {
    /// The shard settles the order of the search, so it must not depend on the machine's word size, as the tables' hash does.
    pub(super) fn shard(&self) -> usize {
        let mixed = |hash: u64, &node: &u32| {
            (hash + u64::from(node)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
        };
        self.nodes.iter().fold(0, mixed) as usize % SHARDS
    }
}

/// The step by which a state was first reached.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) parent: StateId,
    pub(super) process: u32,
    pub(super) sent: SentId,
    pub(super) observation: Option<ObservationId>,
}

pub(super) struct State {
    pub(super) control: Control,
    pub(super) sent: MessageSet,
    pub(super) origin: Option<Origin>,
    /// States of a higher rank are expanded first.
    pub(super) rank: u32,
}

#[derive(Default)]
pub(super) struct Shard {
    /// No set of one list contains another.
    antichains: IndexMap<Control, SmallVec<[(MessageSet, u32); 1]>, FxBuildHasher>,
    /// For each state that was ever stored, the position of its antichain, and its origin.
    states: Vec<(u32, Option<Origin>)>,
    /// The rank and the position of each state that is yet to be queued.
    pub(super) new: Vec<(u32, u32)>,
    pub(super) work: u64,
}

impl Shard {
    pub(super) fn store(&mut self, State { control, sent, origin, rank }: &State) {
        let known = self.antichains.get_index_of(control);
        let position = known
            .unwrap_or_else(|| self.antichains.insert_full(control.clone(), SmallVec::new()).0);
        let rivals = &mut self.antichains[position];
        self.work += work::CELL + work::ARC * rivals.len() as u64;
        if rivals.iter().rev().any(|rival| sent.is_subset(&rival.0)) {
            return;
        }
        rivals.retain(|rival| !rival.0.is_subset(sent));
        rivals.push((sent.clone(), self.states.len() as u32));
        self.new.push((*rank, self.states.len() as u32));
        self.states.push((position as u32, *origin));
    }
}

#[derive(Default)]
pub(super) struct Antichains(pub(super) [Shard; SHARDS]);

impl Antichains {
    pub(super) fn id(shard: usize, position: u32) -> StateId {
        position * SHARDS as u32 + shard as u32
    }

    /// The messages are `None` if the state has been dropped.
    pub(super) fn get(&self, state: StateId) -> (&Control, Option<&MessageSet>, Option<Origin>) {
        let (shard, position) = (&self.0[state as usize % SHARDS], state / SHARDS as u32);
        let (antichain, origin) = shard.states[position as usize];
        let (control, rivals) =
            shard.antichains.get_index(antichain as usize).expect("it is stored");
        let at = rivals.binary_search_by_key(&position, |rival| rival.1).ok();
        (control, at.map(|at| &rivals[at].0), origin)
    }
}
