//! The graph of each process alone, given the messages that others may have sent it.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::message_set::MessageSet;
use crate::check::finding::Halt;
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{
    Local, LocalId, LocalTransition, LocalTransitionId, Locals, StepId,
};
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::Pid;
use crate::model::limits::{Limit, Watch};
use crate::model::step::Step;
use crate::problem::{HistoryId, Moment, ObservationId};

/// The number of a local state together with its messages to itself, which no fault touches.
pub(super) type NodeId = u32;
pub(super) type Nodes = SmallVec<[NodeId; 5]>;
/// The number of a set of messages that one step sends to others. The empty set is 0.
pub(super) type SentId = u32;

/// How many nodes are extended at a time, while the graphs are being closed.
const NODES_A_WAVE: usize = 1024;

/// A transition of a node, reduced to what the rest of the system can observe.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Transition {
    /// The message from another process that it receives, if any.
    pub(super) needs: Option<StepId>,
    /// `None` if the step is a violation.
    pub(super) to: Option<NodeId>,
    pub(super) sent: SentId,
    pub(super) observation: Option<ObservationId>,
    pub(super) is_crash: bool,
}

impl Transition {
    #[inline]
    pub(super) fn is_enabled(&self, sent: &MessageSet) -> bool {
        self.needs.is_none_or(|message| sent.contains(message))
    }

    pub(super) fn does_nothing(&self, at: NodeId) -> bool {
        (self.to, self.sent, self.observation) == (Some(at), 0, None)
    }
}

/// The position of a transition, and the content of the node that it leads to.
type Target = (usize, LocalId, Inbox);

#[derive(Default)]
pub(super) struct Node {
    pub(super) transitions: Vec<Transition>,
    /// For each of `transitions`, the local transition that it comes from.
    pub(super) origins: Vec<LocalTransitionId>,
    /// How many of the known messages have been tried here; `None` if the node is not yet expanded.
    tried: Option<usize>,
}

pub(super) struct LocalGraphs<'a> {
    pub(super) locals: Locals<'a>,
    contents: IndexSet<(LocalId, Inbox), FxBuildHasher>,
    pub(super) nodes: Vec<Node>,
    pub(super) sent: IndexSet<MessageSet, FxBuildHasher>,
    /// The members of each set in `sent`, until `make_known` moves them to `known`.
    unknown: Vec<Vec<StepId>>,
    /// Per process, the messages to try.
    known: Vec<IndexSet<StepId, FxBuildHasher>>,
    /// For each list of messages that a step sends, those to others as a set, and those to the process itself.
    sorted: Vec<(SentId, Inbox)>,
    /// For each local state, how many of the known messages have been tried there.
    tried_at: FxHashMap<LocalId, usize>,
}

impl<'a> LocalGraphs<'a> {
    pub(super) fn new(locals: Locals<'a>) -> Self {
        Self {
            known: vec![IndexSet::default(); locals.system.network.size()],
            locals,
            contents: IndexSet::default(),
            nodes: Vec::new(),
            sent: [MessageSet::default()].into_iter().collect(),
            unknown: vec![Vec::new()],
            sorted: Vec::new(),
            tried_at: FxHashMap::default(),
        }
    }

    pub(super) fn local_id(&self, node: NodeId) -> LocalId {
        self.contents[node as usize].0
    }

    pub(super) fn local(&self, node: NodeId) -> Local {
        self.locals.local(self.local_id(node))
    }

    fn is_down(&self, node: NodeId) -> bool {
        self.local(node).lifecycle.is_down()
    }

    /// Whether only so many processes may be down at once, so that a crash at one can forbid a crash at another.
    pub(super) fn bounds_crashes(&self) -> bool {
        self.locals.system.faults.most_down.is_some()
            || !self.locals.system.role_bounds().is_empty()
    }

    /// Whether the bounds on crashes let the process at `index` among `nodes` crash.
    pub(super) fn may_crash(&self, nodes: &[NodeId], index: usize) -> bool {
        let (system, is_down) =
            (self.locals.system, |process: Pid| self.is_down(nodes[process.index()]));
        !self.bounds_crashes()
            || system.faults.allows_crash(nodes.iter().filter(|&&node| self.is_down(node)).count())
                && system.role_allows_crash(Pid::from_index(index), is_down)
    }

    pub(super) fn is_safe(&self, nodes: &[NodeId], history: HistoryId) -> bool {
        let each = nodes.iter().map(|&node| self.local_id(node));
        let statuses: Nodes = each.clone().map(|local| self.locals.local(local).status).collect();
        self.locals.judge.approves(&statuses, history, false)
            && self.locals.own_properties_hold(
                each.map(|local| (local, &[][..])),
                history,
                Moment::Always,
            )
    }

    pub(super) fn node(&mut self, local: LocalId, own_messages: Inbox) -> NodeId {
        let node = self.contents.insert_full((local, own_messages)).0;
        self.nodes.resize_with(self.contents.len(), Node::default);
        node as NodeId
    }

    /// From now on, these messages are tried at their receivers.
    pub(super) fn make_known(&mut self, sent: SentId) {
        for message in std::mem::take(&mut self.unknown[sent as usize]) {
            self.known[self.locals.step(message).0.index()].insert(message);
        }
    }

    /// The steps at `node` that need no message from another process, unless they have been tried.
    fn own_steps(&self, node: NodeId) -> impl Iterator<Item = StepId> {
        let (local, own_messages) = &self.contents[node as usize];
        let steps =
            self.locals.facts[*local as usize].spontaneous.iter().chain(own_messages.first());
        steps.copied().filter(move |_| self.nodes[node as usize].tried.is_none())
    }

    /// Adds the transitions out of `nodes` that have yet to be tried.
    pub(super) fn extend(
        &mut self,
        nodes: &[NodeId],
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<(), Halt> {
        let (mut open, mut steps, mut tries) = (Vec::new(), Vec::new(), 0);
        for &node in nodes {
            let (local, known) =
                (self.local_id(node), &self.known[self.local(node).process.index()]);
            let tried = self.nodes[node as usize].tried;
            if tried != Some(known.len()) {
                open.push(node);
                tries += (known.len() - tried.unwrap_or(0)) as u64;
                let untried = &known[self.tried_at.insert(local, known.len()).unwrap_or(0)..];
                steps.extend(
                    self.own_steps(node)
                        .chain(untried.iter().copied())
                        .map(|step_id| (local, step_id)),
                );
            }
        }
        self.locals.prepare(&steps, workers)?;
        self.sort_new_lists();
        watch.charge(tries * work::EDGE + std::mem::take(&mut self.locals.work))?;
        for (&node, found) in
            open.iter().zip(workers.map(&open, 32, |&node| self.new_transitions(node)))
        {
            let (mut new, unknown_targets) = found?;
            for (position, local, own_messages) in unknown_targets {
                new.transitions[position].to = Some(self.node(local, own_messages));
            }
            let own = &mut self.nodes[node as usize];
            own.transitions.append(&mut new.transitions);
            own.origins.append(&mut new.origins);
            own.tried = new.tried;
        }
        Ok(watch.visit(open.len() as u64)?)
    }

    fn sort_new_lists(&mut self) {
        for list in self.locals.sent_lists().skip(self.sorted.len()) {
            let (to_itself, to_others): (Vec<_>, Vec<_>) = list.iter().partition(|&&message| {
                let (to, step) = self.locals.step(message);
                step.sender() == Some(*to)
            });
            let mut set = MessageSet::default();
            to_others.iter().for_each(|&message| set.insert(message));
            let (sent, is_new) = self.sent.insert_full(set);
            self.unknown.extend(is_new.then_some(to_others));
            self.sorted.push((sent as SentId, to_itself.into()));
        }
    }

    /// What is to be added to `node`, whose steps have been prepared. A target that is not yet a node comes apart.
    fn new_transitions(&self, node: NodeId) -> Result<(Node, Vec<Target>), Limit> {
        let ((local, before), known) =
            (&self.contents[node as usize], &self.known[self.local(node).process.index()]);
        let deliveries = known[self.nodes[node as usize].tried.unwrap_or(0)..]
            .iter()
            .map(|&step_id| (step_id, Some(step_id)));
        let (mut new, mut unknown_targets) =
            (Node { tried: Some(known.len()), ..Node::default() }, Vec::new());
        for (step_id, needs) in
            self.own_steps(node).map(|step_id| (step_id, None)).chain(deliveries)
        {
            let memo = self.locals.known(*local, step_id).expect("it has been prepared");
            for origin in
                memo.transitions().filter(|_| needs.is_none() || memo.simple != Some((*local, 0)))
            {
                let LocalTransition { next, sent, observation, .. } =
                    self.locals.transitions[origin as usize];
                let ((sent, to_itself), mut after) =
                    (&self.sorted[sent as usize], Inbox::from_slice(before));
                if needs.is_none() {
                    self.locals.consume(&mut after, step_id);
                }
                to_itself
                    .iter()
                    .try_for_each(|&message| self.locals.post(&mut after, message, false))?;
                let to = next.and_then(|next| {
                    let content = (next, after);
                    let to = self.contents.get_index_of(&content);
                    unknown_targets.extend(to.is_none().then_some((
                        new.transitions.len(),
                        next,
                        content.1,
                    )));
                    to.map(|to| to as NodeId)
                });
                let found = Transition {
                    needs,
                    to,
                    sent: *sent,
                    observation,
                    is_crash: self.locals.step(step_id).1 == Step::Crash,
                };
                if !found.does_nothing(node) {
                    new.transitions.push(found);
                    new.origins.push(origin);
                }
            }
        }
        Ok((new, unknown_targets))
    }

    /// Tries at every node every message that could ever be sent to its process. Returns whether that
    /// finished within this much work.
    pub(super) fn close(
        &mut self,
        work: u64,
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<bool, Halt> {
        let last = watch.work.saturating_add(work);
        loop {
            (0..self.sent.len() as SentId).for_each(|sent| self.make_known(sent));
            let (before, mut node) = (self.sent.len(), 0);
            while node < self.nodes.len() {
                let wave = Vec::from_iter(
                    node as NodeId..self.nodes.len().min(node + NODES_A_WAVE) as NodeId,
                );
                match self.extend(&wave, workers, watch) {
                    Ok(()) if watch.work > last => return Ok(false),
                    // The state with too many choices or messages may be one that no run reaches.
                    Err(Halt::Limit(limit)) if limit.is_local() => return Ok(false),
                    extended => extended?,
                }
                node += wave.len();
            }
            if self.sent.len() == before {
                return Ok(true);
            }
        }
    }
}
