//! Breadth-first search, which expands a state again if its reduction turns out to be unsound.

use std::collections::BTreeSet;

use itertools::Itertools;
use smallvec::SmallVec;

use super::expansion::{Expansion, Scratch};
use super::machine::{CellId, Machine};
use super::normal_forms::Edges;
use super::reduction::CandidateId;
use super::store::{self, NO_PARENT, Outbox, StateId, Store, with_constant};
use super::symmetry::Symmetry;
use super::tallies;
use crate::check::finding::Halt;
use crate::check::search::stamps::abstraction::Abstraction;
use crate::check::space::first_states::FirstStates;
use crate::check::space::handlers::MessageId;
use crate::check::witness::trail::{ChosenStep, Trail, TrailEnd};
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::limits::{Limit, Watch};
use crate::model::workload::Workload;

/// The number of chunks in a batch. It is fixed, so that no result depends on the number of threads.
const CHUNKS: usize = 16;
/// Waking the threads takes longer than expanding this many states.
const LEAST_CHUNK: usize = 64;
/// If the store grows by less than this, the periodic check of the memory limit is enough.
const NOTABLE_BYTES: u64 = 16 << 20;

/// A run that ends in a violation.
pub(crate) type Found = (Trail<MessageId>, TrailEnd);

pub(crate) enum Progress {
    /// Every state has been expanded, and every reduction candidate in use verified.
    Exhausted,
    /// As many states as were asked for have been found.
    Paused,
    Violation(Found),
}

/// The results of one thread's expansion of one chunk of states.
#[derive(Default)]
struct Chunk {
    outbox: Outbox,
    scratch: Scratch,
    /// The positions in the batch of the states for which a table lacked an entry.
    unprepared: Vec<usize>,
    reduced: Vec<(StateId, CandidateId)>,
    violation: Option<(StateId, Expansion)>,
    follows_chains: bool,
    chain_scratch: Scratch,
    /// The chains for which a table lacked an entry.
    unfinished: Vec<Chain>,
}

struct Chain {
    /// The position in the batch of the state at which the chain began.
    place: u32,
    steps: u32,
    state: SmallVec<[CellId; 8]>,
}

impl Chunk {
    fn expand(&mut self, machine: &Machine, store: &Store, batch: &[StateId], place: usize) {
        let cells = store.cells(batch[place]);
        if let Some(&soon) = batch.get(place + 8) {
            store.prefetch(soon);
        }
        if self.follows_chains {
            return self.post_chains(machine, batch[place], cells, place);
        }
        with_constant!(
            width = cells.len(),
            self.post_successors(machine, batch[place], &cells[..width], place)
        );
    }

    #[inline(always)]
    fn post_successors(
        &mut self,
        machine: &Machine,
        state: StateId,
        cells: &[CellId],
        place: usize,
    ) {
        let (outbox, hash) = (&mut self.outbox, store::hash(cells));
        let expansion = machine.expand(
            cells,
            machine.reduction.is_some(),
            &mut self.scratch,
            #[inline(always)]
            |_, changes| outbox.post(place as u32, cells, hash, changes),
        );
        self.note(state, place, expansion);
    }

    /// Posts the state at the end of the chain from each successor.
    fn post_chains(&mut self, machine: &Machine, state: StateId, cells: &[CellId], place: usize) {
        let (mut next, place_in_batch) = (SmallVec::<[CellId; 8]>::from_slice(cells), place as u32);
        let expansion = machine.expand(cells, true, &mut self.scratch, |_, changes| {
            let (next, mut steps) = (&mut next[..], 0);
            next.copy_from_slice(cells);
            changes.iter().for_each(|&(index, cell)| next[index as usize] = cell);
            if machine.follow_chain(next, &mut steps, &mut self.chain_scratch, drop).is_some() {
                self.outbox.post_after_chain(place_in_batch, next, steps);
            } else {
                self.unfinished.push(Chain {
                    place: place_in_batch,
                    steps,
                    state: next[..].into(),
                });
            }
        });
        self.note(state, place, expansion);
    }

    /// Goes on with the states and the chains that lacked an entry.
    fn resume(&mut self, machine: &Machine, store: &Store, batch: &[StateId]) {
        self.unfinished.retain_mut(|Chain { place, steps, state }| {
            let is_over = machine.follow_chain(state, steps, &mut self.scratch, drop).is_some();
            if is_over {
                self.outbox.post_after_chain(*place, state, *steps);
            }
            let consulted = self.scratch.consulted.drain(..);
            self.reduced.extend(consulted.map(|candidate| (batch[*place as usize], candidate)));
            !is_over
        });
        for place in std::mem::take(&mut self.unprepared) {
            self.expand(machine, store, batch, place);
        }
    }

    #[inline]
    fn note(&mut self, state: StateId, place: usize, expansion: Option<Expansion>) {
        for Scratch { consulted, .. } in [&mut self.scratch, &mut self.chain_scratch] {
            if !consulted.is_empty() {
                self.reduced.extend(consulted.drain(..).map(|candidate| (state, candidate)));
            }
        }
        match expansion {
            None => self.unprepared.push(place),
            Some(Expansion::Full | Expansion::Reduced) => {}
            Some(violation) => _ = self.violation.get_or_insert((state, violation)),
        }
    }
}

pub(crate) struct Exploration<'a> {
    pub(crate) machine: Machine<'a>,
    pub(crate) store: Store,
    /// `None` if stamps are kept exact, and no request is withheld.
    pub(crate) abstraction: Option<Abstraction>,
    /// `None` unless interchangeable processes are sorted.
    pub(crate) symmetry: Option<Symmetry>,
    /// They are kept only with an abstraction or a symmetry.
    pub(crate) edges: Edges,
    firsts: FirstStates,
    pub(crate) roots: Vec<StateId>,
    /// The states left to expand on this level.
    frontier: Vec<StateId>,
    next_level: Vec<StateId>,
    /// Pairs of a stored state and a candidate that its expansion consulted.
    reduced: Vec<(StateId, CandidateId)>,
    chunks: Vec<Chunk>,
    /// Whether a state with only one successor under the reduction is passed through, and not stored.
    pub(crate) follows_chains: bool,
    /// Whether some state was reached by a chain that used a candidate which is now withdrawn.
    has_stale_chains: bool,
}

impl<'a> Exploration<'a> {
    /// The rules that could fire twice on one quorum.
    pub(crate) fn refiring(&self) -> BTreeSet<u32> {
        let firsts = self.symmetry.as_ref().map(|symmetry| &symmetry.firsts[..]);
        tallies::refiring(&self.machine.locals, firsts)
    }

    pub(crate) fn new(machine: Machine<'a>) -> Self {
        Self {
            store: Store::new(
                machine.locals.system.network.size() + usize::from(machine.has_global_cell()),
            ),
            machine,
            abstraction: None,
            symmetry: None,
            edges: Edges::default(),
            firsts: Vec::new(),
            roots: Vec::new(),
            frontier: Vec::new(),
            next_level: Vec::new(),
            reduced: Vec::new(),
            chunks: Vec::new(),
            follows_chains: false,
            has_stale_chains: false,
        }
    }

    pub(crate) fn keeps_edges(&self) -> bool {
        self.abstraction.is_some() || self.symmetry.is_some()
    }

    /// Stores every combination of first states. Returns a violation if creating a process fails.
    pub(crate) fn begin(
        &mut self,
        max_states: u64,
        watch: &mut Watch,
    ) -> Result<Option<Found>, Halt> {
        self.firsts = match self.machine.locals.first_states(self.machine.locals.system, watch)? {
            Ok(firsts) => firsts,
            Err(failing) => return Ok(Some((failing, TrailEnd::Safety))),
        };
        for first in self.firsts.iter_mut().flatten() {
            first.number = self.machine.cell(first.local, Default::default());
        }
        self.store_roots(max_states, watch).map(|()| None)
    }

    /// Forgets the states, keeps the tables, and from now on follows chains.
    pub(crate) fn restart_with_chains(&mut self, watch: &mut Watch) -> Result<(), Halt> {
        self.store = Store::new(self.store.cells(self.roots[0]).len());
        (self.roots, self.next_level, self.reduced, self.chunks) = Default::default();
        (self.follows_chains, self.has_stale_chains) = (true, false);
        self.store_roots(u64::MAX, watch)
    }

    fn store_roots(&mut self, max_states: u64, watch: &mut Watch) -> Result<(), Halt> {
        let globals = self.machine.has_global_cell().then(|| self.machine.first_global_cells());
        let cells = self
            .firsts
            .iter()
            .map(|firsts| firsts.iter().map(|first| first.number).unique().collect_vec());
        for batch in &cells.chain(globals).multi_cartesian_product().chunks(1024) {
            let mut outbox = Outbox::default();
            batch.for_each(|state| outbox.post(0, &state, store::hash(&state), &[]));
            self.store.shards.iter_mut().for_each(|shard| shard.absorb(&[&outbox], &[NO_PARENT]));
            let known = self.roots.len();
            self.store.take_new(1, &mut self.roots);
            watch.visit((self.roots.len() - known) as u64)?;
            if self.store.len() > max_states {
                return Err(Limit::States(max_states).into());
            }
        }
        self.frontier = self.roots.clone();
        Ok(())
    }

    /// Searches on until there are more than `until` states.
    pub(crate) fn advance(
        &mut self,
        until: u64,
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<Progress, Halt> {
        let mut expanded = 0;
        loop {
            // Limits are checked only between batches, so slow states get smaller batches.
            let most = if self.machine.has_invariants {
                32
            } else if self.keeps_edges() {
                256
            } else {
                2048
            };
            // A chunk's outbox must fit in the cache, however many successors a state has.
            let chunk =
                (200_000 / self.firsts.len().pow(2) / self.machine.max_transitions).clamp(1, most);
            let states = self.store.found();
            watch.visit(std::mem::take(&mut expanded))?;
            if states > until {
                return Ok(Progress::Paused);
            }
            if self.frontier.is_empty() {
                std::mem::swap(&mut self.frontier, &mut self.next_level);
            }
            if self.frontier.is_empty() && !self.repair(watch)? {
                return Ok(Progress::Exhausted);
            }
            let size = ((until - states) / 8).clamp(1, (chunk * CHUNKS) as u64) as usize;
            let batch = self.frontier.split_off(self.frontier.len().saturating_sub(size));
            expanded = batch.len() as u64;
            let chunk = batch.len().div_ceil(CHUNKS).max(LEAST_CHUNK).min(chunk);
            // Transfers and broadcasts are judged from whole sets, which takes about as long as a listing's invariant.
            let system = self.machine.locals.system;
            let has_sets = system.transfers.is_some()
                || matches!(system.workload, Workload::Broadcasts { .. });
            let judgements = u64::from(self.machine.has_invariants) + u64::from(has_sets);
            watch.charge(judgements * (batch.len() * self.firsts.len()) as u64 * work::PROPERTY)?;
            let (machine, store, chunks) =
                (&mut self.machine, &mut self.store, (&batch[..], chunk));
            let violation = match (&mut self.abstraction, &mut self.symmetry) {
                (Some(form), _) => {
                    self.edges.expand((machine, form, store), chunks, workers, watch)?
                }
                (_, Some(form)) => {
                    self.edges.expand((machine, form, store), chunks, workers, watch)?
                }
                _ => self.expand(&batch, chunk, workers, watch)?,
            };
            match violation {
                // The path to the violation cannot be retraced, so the search must find it again.
                Some(_) if self.has_stale_chains => self.restart_with_chains(watch)?,
                Some((state, how)) => return Ok(Progress::Violation(self.found(state, how)?)),
                None => self.store.take_new(batch.len(), &mut self.next_level),
            }
        }
    }

    /// Verifies the candidates, and queues again each state whose candidate was withdrawn.
    /// Returns whether there was such a state.
    pub(crate) fn repair(&mut self, watch: &mut Watch) -> Result<bool, Halt> {
        let states = self.store.found();
        let Some(reduction) = &mut self.machine.reduction else { return Ok(false) };
        reduction.states = reduction.states.max(states);
        reduction.verify(&mut self.machine.locals, watch)?;
        if !self.machine.forget_withdrawn() {
            return Ok(false);
        }
        let (reduction, queued) = (self.machine.reduction.as_ref(), self.frontier.len());
        let is_withdrawn = |candidate| reduction.is_some_and(|known| known.is_withdrawn(candidate));
        let fallen = self.reduced.extract_if(.., |&mut (_, candidate)| is_withdrawn(candidate));
        self.frontier.extend(fallen.map(|(state, _)| state).unique());
        self.has_stale_chains |= self.follows_chains && self.frontier.len() > queued;
        Ok(self.frontier.len() > queued)
    }

    fn expand(
        &mut self,
        batch: &[StateId],
        chunk: usize,
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<Option<(StateId, Expansion)>, Halt> {
        let used = batch.len().div_ceil(chunk);
        self.chunks.resize_with(self.chunks.len().max(used), Chunk::default);
        let (states, follows_chains) = (self.store.found(), self.follows_chains);
        let (chunks, machine, store) =
            (&mut self.chunks[..used], &mut self.machine, &mut self.store);
        workers.for_each(chunks, used > 1, |number, chunk_output| {
            chunk_output.outbox.clear();
            chunk_output.follows_chains = follows_chains;
            let places = number * chunk..batch.len().min((number + 1) * chunk);
            places.for_each(|place| chunk_output.expand(machine, store, batch, place));
        });

        if let Some(reduction) = &mut machine.reduction {
            reduction.states = reduction.states.max(states);
        }
        // One thread adds the entries that are missing, and then all go on as far as they can.
        loop {
            let mut stalled = 0;
            for Chunk { violation, unprepared, unfinished, .. } in chunks.iter_mut() {
                if violation.is_some() {
                    return Ok(violation.take());
                }
                for &place in unprepared.iter() {
                    machine.prepare(
                        store.cells(batch[place]),
                        machine.reduction.is_some(),
                        watch,
                    )?;
                }
                for chain in unfinished.iter() {
                    machine.prepare_ample_set(&chain.state, watch)?;
                }
                stalled += unprepared.len() + unfinished.len();
            }
            if stalled == 0 {
                break;
            }
            watch.look_again()?;
            workers.for_each(chunks, stalled > 2 * LEAST_CHUNK, |_, chunk| {
                chunk.resume(machine, store, batch)
            });
        }
        for chunk_output in chunks.iter_mut() {
            watch.charge(
                u64::from(follows_chains) * chunk_output.reduced.len() as u64 * work::CHAIN_STEP,
            )?;
            self.reduced.append(&mut chunk_output.reduced);
        }

        let outboxes = chunks.iter().map(|chunk_output| &chunk_output.outbox).collect_vec();
        watch.charge(
            outboxes.iter().map(|outbox| outbox.words() as u64).sum::<u64>() * work::WORD,
        )?;
        let growth = store.growth_bytes(&outboxes);
        if growth > NOTABLE_BYTES {
            watch.has_room_for(growth)?;
        }
        workers.for_each(&mut store.shards, used > 1, |_, shard| shard.absorb(&outboxes, batch));
        Ok(None)
    }

    fn found(&mut self, state: StateId, mut violation: Expansion) -> Result<Found, Halt> {
        let path = self.store.path_to(state);
        let mut trail = match &mut self.symmetry {
            Some(symmetry) => {
                let watch = &mut Watch::start(&self.machine.locals.job.scenario.limits.lifted());
                let cells = path.iter().map(|&state| self.store.cells(state)).collect_vec();
                let (transitions, last) = symmetry.true_run(&mut self.machine, &cells, watch)?;
                violation = last.unwrap_or(Expansion::Full);
                self.trail_along(path[0], &transitions)?.0
            }
            None => self.trail_to(state)?,
        };
        if let Expansion::Failing(transition) = violation {
            trail.steps.push(self.chosen_step(transition));
        }
        let in_the_end = matches!(violation, Expansion::Violating { in_the_end: true });
        Ok((trail, if in_the_end { TrailEnd::Deadlock } else { TrailEnd::Safety }))
    }

    /// The trail to `state` and on through `transitions`, with the number of its steps before those.
    pub(crate) fn trail_along(
        &mut self,
        state: StateId,
        transitions: &[u32],
    ) -> Result<(Trail<MessageId>, usize), Halt> {
        let mut trail = self.trail_to(state)?;
        let before = trail.steps.len();
        trail.steps.extend(transitions.iter().map(|&transition| self.chosen_step(transition)));
        Ok((trail, before))
    }

    fn chosen_step(&self, transition: u32) -> ChosenStep<MessageId> {
        self.machine.locals.chosen_step(self.machine.transitions[transition as usize].local)
    }

    /// The steps by which `state` was first reached.
    pub(crate) fn trail_to(&mut self, state: StateId) -> Result<Trail<MessageId>, Halt> {
        let path = self.store.path_to(state);
        let root = self.store.cells(path[0]);
        let firsts = self.firsts.iter().zip(root);
        let firsts =
            firsts.filter_map(|(own, &cell)| own.iter().find(|first| first.number == cell));
        let mut trail = self.machine.locals.trail_from(&firsts.collect_vec());
        // Limits are lifted, so that a violation that has been found is always reported.
        let watch = &mut Watch::start(&self.machine.locals.job.scenario.limits.lifted());
        for pair in path.windows(2) {
            let transitions = match self.edges.of(pair[0]).iter().find(|edge| edge.0 == pair[1]) {
                Some(edge) => vec![edge.1],
                None => self.machine.transitions_between(
                    (self.store.cells(pair[0]), self.store.cells(pair[1])),
                    self.follows_chains,
                    watch,
                )?,
            };
            trail
                .steps
                .extend(transitions.into_iter().map(|transition| self.chosen_step(transition)));
        }
        Ok(trail)
    }
}
