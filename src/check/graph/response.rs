//! Checks `A leads to B`, in a graph that is not reduced.
//!
//! The property is broken by a path that starts where A holds, never meets B, and ends either in a fair
//! cycle or in a state where no step is owed.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::fairness;
use super::fairness::Path;
use super::traversal::Graph;
use crate::check::finding::Halt;
use crate::check::search::store::StateId;
use crate::check::witness::trail::TrailEnd;
use crate::problem::Response;

/// Maps each state to the state and transition that first reached it, or to `None` for a source.
type Reached = IndexMap<StateId, Option<(StateId, u32)>, FxBuildHasher>;

pub(crate) fn unanswered(graph: &Graph) -> Result<Option<Path>, Halt> {
    let all = reached(graph, graph.roots().iter().copied(), |_| true)?;
    let mut responses = FxHashMap::<StateId, Vec<Response>>::default();
    for &state in all.keys() {
        match graph.responses(state) {
            Some(these) => _ = responses.insert(state, these),
            None => return Ok(Some(Path::new(state, Vec::new(), TrailEnd::Safety))),
        }
    }
    let response = |state: StateId, position: usize| {
        responses[&state].get(position).copied().unwrap_or(Response::Neither)
    };
    for position in 0..responses.values().map(Vec::len).max().unwrap_or(0) {
        let is = |state, wanted| response(state, position) == wanted;
        let triggered = all.keys().copied().filter(|&state| is(state, Response::Triggered));
        let pending = reached(graph, triggered, |state| !is(state, Response::Answered))?;
        if let Some(&end) = pending.keys().find(|&&state| graph.owes_nothing(state)) {
            let (source, transitions) = path_to(&pending, end);
            return Ok(Some(Path::new(source, transitions, TrailEnd::Deadlock)));
        }
        let states = Vec::from_iter(pending.keys().copied());
        if let Some(lasso) =
            fairness::fair_cycle(graph, &states, |state| pending.contains_key(&state))?
        {
            let (source, transitions) = path_to(&pending, lasso.from);
            let end = TrailEnd::Cycle(transitions.len());
            return Ok(Some(Path {
                from: source,
                transitions: [transitions, lasso.transitions].concat(),
                end,
                ..lasso
            }));
        }
    }
    Ok(None)
}

/// Breadth-first from `sources`, through the states that pass `keep`.
fn reached(
    graph: &Graph,
    sources: impl Iterator<Item = StateId>,
    keep: impl Fn(StateId) -> bool,
) -> Result<Reached, Halt> {
    let (mut reached, mut next) = (Reached::from_iter(sources.map(|source| (source, None))), 0);
    while let Some((&state, _)) = reached.get_index(next) {
        next += 1;
        for edge in graph.edges(state)? {
            if let Some(to) = edge.to.filter(|&to| keep(to)) {
                reached.entry(to).or_insert(Some((state, edge.transition)));
            }
        }
    }
    Ok(reached)
}

fn path_to(reached: &Reached, mut state: StateId) -> (StateId, Vec<u32>) {
    let mut transitions = Vec::new();
    while let Some((before, transition)) = reached[&state] {
        transitions.push(transition);
        state = before;
    }
    transitions.reverse();
    (state, transitions)
}
