//! Turns a path through sets of messages into ordinary steps, with the duplicates that it needs.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::antichains::Origin;
use super::local_graphs::{NodeId, Transition};
use super::message_set::MessageSet;
use super::search::{Breach, Found, SetSearch};
use crate::check::space::first_states::FirstStates;
use crate::check::space::handlers::MessageId;
use crate::check::space::locals::{LocalTransitionId, StepId};
use crate::check::witness::trail::{ChosenStep, Trail};
use crate::model::step::{Envelope, Step};

/// What one process must do next.
#[derive(Clone, Copy)]
enum Goal {
    /// Take a transition like this one, on any message.
    Take(Transition),
    /// Come to a node with the same view as this one.
    LookLike(NodeId),
}

impl SetSearch<'_, '_> {
    pub(super) fn trail(
        &self,
        (mut state, breach): Found,
        firsts: &FirstStates,
    ) -> Trail<MessageId> {
        let mut goals = match breach {
            Breach::Failing(process, transition) => vec![(process.index(), Goal::Take(transition))],
            Breach::Views(nodes) => nodes.into_iter().map(Goal::LookLike).enumerate().collect(),
        };
        while let (control, _, Some(Origin { parent, process, sent, observation })) =
            self.states.get(state)
        {
            let to = Some(control.nodes[process as usize]);
            goals.push((
                process as usize,
                Goal::Take(Transition { needs: None, to, sent, observation, is_crash: false }),
            ));
            state = parent;
        }
        let firsts =
            firsts.iter().zip(&self.states.get(state).0.nodes).filter_map(|(own, &root)| {
                own.iter().find(|first| self.representative(first.number) == root)
            });
        let firsts = Vec::from_iter(firsts);
        let mut trail = self.graphs.locals.trail_from(&firsts);
        let mut nodes = Vec::from_iter(firsts.iter().map(|first| first.number));
        let (mut sent, mut steps) = (MessageSet::default(), Vec::new());
        for (index, goal) in goals.into_iter().rev() {
            for (from, position) in self.local_path(nodes[index], goal, &sent) {
                let node = &self.graphs.nodes[from as usize];
                sent = sent.union(&self.graphs.sent[node.transitions[position].sent as usize]);
                nodes[index] = node.transitions[position].to.unwrap_or(from);
                steps.push(node.origins[position]);
            }
        }
        trail.steps.extend(self.with_duplicates(&steps));
        trail
    }

    /// The shortest path from `start` to `goal` whose other steps could be postponed. Each transition is given as its
    /// node and its position in that node.
    fn local_path(&self, start: NodeId, goal: Goal, sent: &MessageSet) -> Vec<(NodeId, usize)> {
        let view = |node: NodeId| {
            self.quotient.as_ref().map_or(node, |quotient| quotient.views[node as usize])
        };
        let (mut queue, mut parents) =
            (VecDeque::from([start]), FxHashMap::from_iter([(start, None)]));
        let mut last = None;
        'nodes: while let Some(at) = queue.pop_front() {
            if matches!(goal, Goal::LookLike(example) if view(example) == view(at)) {
                last = parents[&at];
                break;
            }
            let transitions = self.graphs.nodes[at as usize].transitions.iter().enumerate();
            for (position, &transition) in transitions.filter(|found| found.1.is_enabled(sent)) {
                let to = transition.to.map(|to| self.representative(to));
                if matches!(goal, Goal::Take(wanted) if (to.is_some() || wanted.is_crash == transition.is_crash) && wanted == Transition { needs: wanted.needs, to, is_crash: wanted.is_crash && transition.is_crash, ..transition })
                {
                    last = Some((at, position));
                    break 'nodes;
                }
                let may_wait = |to| {
                    self.quotient.as_ref().is_some_and(|quotient| quotient.may_postpone(at, to))
                };
                if let Some(to) = transition.to.filter(|&to| {
                    transition.observation.is_none() && may_wait(to) && !parents.contains_key(&to)
                }) {
                    parents.insert(to, Some((at, position)));
                    queue.push_back(to);
                }
            }
        }
        let mut path = Vec::from_iter(std::iter::successors(last, |later| parents[&later.0]));
        path.reverse();
        path
    }

    /// Inserts a duplication before the last copy of a message is received, if it is needed again later.
    fn with_duplicates(&self, steps: &[LocalTransitionId]) -> Vec<ChosenStep<MessageId>> {
        let (locals, mut copies) = (&self.graphs.locals, FxHashMap::<StepId, u32>::default());
        let (step_of, mut all) = (
            |&transition: &LocalTransitionId| locals.transitions[transition as usize].step_id,
            Vec::new(),
        );
        for (position, transition) in steps.iter().enumerate() {
            let (taken, step_id) = (locals.chosen_step(*transition), step_of(transition));
            if let Step::Receive { from, message } = taken.step
                && from != taken.process
            {
                let copies = copies.entry(step_id).or_default();
                if *copies == 1
                    && steps[position + 1..].iter().any(|later| step_of(later) == step_id)
                {
                    let step = Step::Duplicate(Envelope::new(from, message));
                    all.push(ChosenStep { process: taken.process, step, choices: Vec::new() });
                } else {
                    *copies -= 1;
                }
            }
            for &sent in locals.sent(&locals.transitions[*transition as usize]) {
                *copies.entry(sent).or_default() += 1;
            }
            all.push(taken);
        }
        all
    }
}
