//! The search in which the network is the set of the messages that were ever sent.

use std::collections::{BTreeMap, VecDeque};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::antichains::{Antichains, Control, Origin, SHARDS, State};
use super::local_graphs::{LocalGraphs, NodeId, Nodes, Transition};
use super::message_set::MessageSet;
use super::moves::{Moves, Surroundings};
use super::quotient::Quotient;
use crate::check::finding::Halt;
use crate::check::search::store::StateId;
use crate::check::space::first_states::FirstStates;
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::Pid;
use crate::model::limits::{Limit, Watch};

/// The most states of a chunk, and the number of chunks in a batch. No result depends on the number of threads.
const CHUNK_STATES: usize = 128;
const CHUNKS: usize = 16;
/// The moves that have been found are dropped once they are this many.
const MAX_KNOWN_MOVES: usize = 2_000_000;

/// How a state breaks a property.
pub(super) enum Breach {
    /// Its processes can go silently to nodes that look like these.
    Views(Nodes),
    Failing(Pid, Transition),
}

pub(super) type Found = (StateId, Breach);

type KnownMoves = FxHashMap<(NodeId, MessageSet), Moves>;

/// The results of one thread's expansion of some states.
#[derive(Default)]
struct Chunk {
    /// The successors for each shard.
    outbox: [Vec<State>; SHARDS],
    /// The successors whose history has yet to be worked out.
    observed: Vec<State>,
    moves: KnownMoves,
    found: Option<Found>,
    expanded: u64,
    work: u64,
}

pub(super) struct SetSearch<'g, 'a> {
    pub(super) graphs: &'g mut LocalGraphs<'a>,
    /// `None` if the local graphs are extended as the search goes.
    pub(super) quotient: Option<Quotient>,
    subsumes: bool,
    pub(super) states: Antichains,
    moves: KnownMoves,
    /// The states left to expand, by rank.
    queue: BTreeMap<u32, VecDeque<StateId>>,
    pub(super) expanded: u64,
}

impl<'g, 'a> SetSearch<'g, 'a> {
    pub(super) fn new(
        graphs: &'g mut LocalGraphs<'a>,
        quotient: Option<Quotient>,
        subsumes: bool,
    ) -> Self {
        let (states, moves, queue) = Default::default();
        Self { graphs, quotient, subsumes, states, moves, queue, expanded: 0 }
    }

    pub(super) fn representative(&self, node: NodeId) -> NodeId {
        self.quotient.as_ref().map_or(node, |quotient| quotient.representatives[node as usize])
    }

    pub(super) fn run(
        &mut self,
        firsts: &FirstStates,
        max_states: u64,
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<Option<Found>, Halt> {
        let firsts = firsts
            .iter()
            .map(|own| own.iter().map(|first| self.representative(first.number)).collect_vec());
        for nodes in firsts.collect_vec().into_iter().multi_cartesian_product() {
            let exact = (!self.subsumes).then(Box::default);
            let control = Control { nodes: nodes.into(), history: 0, exact };
            let shard = &mut self.states.0[control.shard()];
            shard.store(&State { control, sent: MessageSet::default(), origin: None, rank: 0 });
            watch.visit(1)?;
        }
        let mut chunks = Vec::from_iter((0..CHUNKS).map(|_| Chunk::default()));
        loop {
            // A small batch keeps the order of the queue, which matters most while there are few states.
            let size = (self.expanded / 32).min(max_states - self.expanded);
            let batch = self.next_batch((size as usize).clamp(1, CHUNK_STATES * CHUNKS), watch)?;
            let Some(&first) = batch.first() else { return Ok(None) };
            if self.expanded == max_states && self.states.get(first).1.is_some() {
                return Err(Limit::States(max_states).into());
            }
            if self.quotient.is_none() {
                let open = batch
                    .iter()
                    .map(|&state| self.states.get(state))
                    .filter(|state| state.1.is_some());
                let nodes = open.flat_map(|state| state.0.nodes.clone()).unique().collect_vec();
                self.graphs.extend(&nodes, workers, watch)?;
            }
            let size = batch.len().div_ceil(CHUNKS).max(8);
            let chunks = &mut chunks[..batch.len().div_ceil(size)];
            let is_large = chunks.len() > 1;
            workers.for_each(chunks, is_large, |number, chunk| {
                chunk.outbox.iter_mut().for_each(Vec::clear);
                let mut own = batch.iter().skip(number * size).take(size);
                chunk.found = own.find_map(|&state| Some((state, self.expand(state, chunk)?)));
            });
            for chunk in chunks.iter_mut() {
                if let Some(found) = self.gather(chunk, watch)? {
                    return Ok(Some(found));
                }
            }
            workers.for_each(&mut self.states.0, is_large, |number, shard| {
                chunks
                    .iter()
                    .flat_map(|chunk| &chunk.outbox[number])
                    .for_each(|state| shard.store(state))
            });
        }
    }

    /// Queues the states that are new, and takes up to `size` of the highest rank.
    fn next_batch(&mut self, size: usize, watch: &mut Watch) -> Result<Vec<StateId>, Halt> {
        for (number, shard) in self.states.0.iter_mut().enumerate() {
            for (rank, position) in shard.new.drain(..) {
                self.queue.entry(rank).or_default().push_back(Antichains::id(number, position));
            }
            watch.charge(std::mem::take(&mut shard.work))?;
        }
        let mut batch = Vec::new();
        while let Some(mut highest) = self.queue.last_entry().filter(|_| batch.len() < size) {
            let count = highest.get().len().min(size - batch.len());
            batch.extend(highest.get_mut().drain(..count));
            if highest.get().is_empty() {
                highest.remove();
            }
        }
        Ok(batch)
    }

    /// Does what a thread could not do for `chunk`, since it changes a table.
    fn gather(&mut self, chunk: &mut Chunk, watch: &mut Watch) -> Result<Option<Found>, Halt> {
        self.expanded += chunk.expanded;
        if chunk.found.is_some() {
            return Ok(chunk.found.take());
        }
        for mut state in chunk.observed.drain(..) {
            let Some(Origin { parent, process, sent, observation: Some(observation) }) =
                state.origin
            else {
                unreachable!("it has been observed")
            };
            let Some(history) = self.graphs.locals.judge.record(state.control.history, observation)
            else {
                let (to, observation) =
                    (Some(state.control.nodes[process as usize]), Some(observation));
                let failing = Transition { needs: None, to, sent, observation, is_crash: false };
                return Ok(Some((
                    parent,
                    Breach::Failing(Pid::from_index(process as usize), failing),
                )));
            };
            state.control.history = history;
            chunk.outbox[state.control.shard()].push(state);
        }
        if self.quotient.is_none() {
            let origins = chunk.outbox.iter().flatten().filter_map(|state| state.origin);
            origins.for_each(|origin| self.graphs.make_known(origin.sent));
        }
        if self.moves.len() > MAX_KNOWN_MOVES {
            self.moves.clear();
        }
        self.moves.extend(chunk.moves.drain());
        self.graphs.locals.charge_the_judge();
        watch.charge(
            std::mem::take(&mut chunk.work) + std::mem::take(&mut self.graphs.locals.work),
        )?;
        watch.visit(std::mem::take(&mut chunk.expanded))?;
        Ok(None)
    }

    /// Judges `state`, and posts its successors.
    fn expand(&self, state: StateId, chunk: &mut Chunk) -> Option<Breach> {
        let (control @ Control { nodes, history, .. }, sent, _) = self.states.get(state);
        let (sent, graphs) = (sent?, &*self.graphs);
        (chunk.expanded, chunk.work) = (chunk.expanded + 1, chunk.work + work::PROPERTY);
        let Some(quotient) = &self.quotient else {
            if !graphs.is_safe(nodes, *history) {
                return Some(Breach::Views(nodes.clone()));
            }
            return nodes.iter().enumerate().find_map(|(index, &node)| {
                let transitions = graphs.nodes[node as usize].transitions.iter();
                let enabled = transitions.filter(|transition| transition.is_enabled(sent));
                self.post((state, control, sent), index, enabled, None, chunk)
            });
        };
        let live = nodes
            .iter()
            .fold(MessageSet::default(), |all, &node| all.union(&quotient.live[node as usize]));
        let (lacking, mut views) = (live.difference(sent), SmallVec::<[_; 5]>::new());
        let mut fresh = std::mem::take(&mut chunk.moves);
        let breach = nodes.iter().enumerate().find_map(|(index, &node)| {
            let (own, outgoing) =
                (&quotient.live[node as usize], &quotient.outgoing[node as usize]);
            let key = (node, sent.intersection(own).union(&lacking.intersection(outgoing)));
            let moves = self.moves.get(&key).unwrap_or_else(|| {
                fresh.entry(key).or_insert_with_key(|(_, messages)| {
                    let moves = Surroundings { graphs, quotient, messages }.moves(node);
                    chunk.work += work::CELL + moves.tried * work::ARC;
                    moves
                })
            });
            views.push(moves.views.clone());
            let elsewhere = Some((quotient, &live.difference(own)));
            self.post((state, control, sent), index, moves.exits.iter(), elsewhere, chunk)
        });
        chunk.moves = fresh;
        breach.or_else(|| {
            quotient.unsafe_among(graphs, &views, *history, &mut chunk.work).map(Breach::Views)
        })
    }

    /// Posts the successors by `transitions` of the process at `index`, unless one fails. With a quotient, that comes
    /// with the messages that are live at the other processes.
    fn post<'t>(
        &self,
        (parent, Control { nodes, history, .. }, sent): (StateId, &Control, &MessageSet),
        index: usize,
        transitions: impl Iterator<Item = &'t Transition>,
        elsewhere: Option<(&Quotient, &MessageSet)>,
        chunk: &mut Chunk,
    ) -> Option<Breach> {
        let may_crash = self.graphs.may_crash(nodes, index);
        for &transition in transitions.filter(|transition| may_crash || !transition.is_crash) {
            let Some(to) = transition.to else {
                return Some(Breach::Failing(Pid::from_index(index), transition));
            };

            let (mut after, mut rank) =
                (sent.union(&self.graphs.sent[transition.sent as usize]), 0);
            // Large sets subsume the most, but putting them first is safe only if the search must end.
            if let Some((quotient, elsewhere)) = elsewhere {
                let live = elsewhere.union(&quotient.live[to as usize]);
                after = after.intersection(&live);
                rank = after.len();
            }
            let mut control = Control {
                nodes: Nodes::from_slice(nodes),
                history: *history,
                exact: (!self.subsumes).then(|| after.clone().into()),
            };
            control.nodes[index] = to;
            let Transition { sent, observation, .. } = transition;
            let origin = Some(Origin { parent, process: index as u32, sent, observation });
            let list = if observation.is_some() {
                &mut chunk.observed
            } else {
                &mut chunk.outbox[control.shard()]
            };
            list.push(State { control, sent: after, origin, rank });
            chunk.work += work::EDGE;
        }
        None
    }
}
