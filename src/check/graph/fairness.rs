//! Fair cycles, in a graph that is not reduced: runs that never end, and starvation.
//!
//! Under weak fairness, a component holds a fair cycle exactly when each step that is owed in all of its states is
//! taken by one of its own edges. With coins, only an *end component* counts: a set of states in which a scheduler
//! can keep the run, whatever the coins give.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decisions::Decisions;
use super::traversal::Graph;
use crate::check::finding::Halt;
use crate::check::search::explored::{Edge, Obligation};
use crate::check::search::store::StateId;
use crate::check::witness::trail::TrailEnd;
use crate::check::workers::Workers;
use crate::problem::{Moment, Promise};

/// A path from a stored state that breaks a property. The position of a cycle is among these transitions.
pub(crate) struct Path {
    pub(crate) from: StateId,
    pub(crate) transitions: Vec<u32>,
    pub(crate) end: TrailEnd,
    /// With coins, the number of states in the end component that its cycle goes round.
    pub(crate) trap: Option<usize>,
}

impl Path {
    pub(crate) fn new(from: StateId, transitions: Vec<u32>, end: TrailEnd) -> Self {
        Self { from, transitions, end, trap: None }
    }
}

pub(super) struct Component {
    pub(super) members: FxHashSet<StateId>,
    /// The edges between members that a scheduler cannot take and be sure to stay, since a coin may fall otherwise.
    barred: FxHashSet<(StateId, u32)>,
}

impl Component {
    /// The target of an edge out of `state`, if the edge belongs to the component.
    fn target(&self, state: StateId, edge: Edge) -> Option<StateId> {
        edge.to.filter(|to| {
            self.members.contains(to) && !self.barred.contains(&(state, edge.transition))
        })
    }
}

/// The states where a cycle may begin, and their component. Lower ids are nearer the start.
type FairComponent = (Vec<StateId>, Component);

/// What makes a fair cycle a violation.
#[derive(Clone, Copy)]
enum CycleViolation {
    Endless,
    /// This promise is pending in every state of the cycle.
    Starving(Promise),
    /// A condition that must eventually stay true is false in some state of the cycle.
    Unsettled,
}

/// Finds the fair cycle nearest the start that breaks a property. `cyclic` must include all cyclic states.
pub(crate) fn lasso(
    graph: &Graph,
    cyclic: &[StateId],
    workers: &Workers,
) -> Result<Option<Path>, Halt> {
    let (locals, job) = (graph.locals(), graph.locals().job);
    let (must_end, has_liars) =
        (job.broken_if_endless().is_some(), !locals.system.liars.is_empty());
    let mut violations = Vec::from_iter(must_end.then_some(CycleViolation::Endless));
    // Liars can keep a run going that would end without them, and the other properties bind such a run too.
    if !must_end || has_liars {
        let may_settle =
            job.task.judges_cycles() && !must_end || job.first_own(Moment::Eventually).is_some();
        violations.extend(may_settle.then_some(CycleViolation::Unsettled));
        violations.extend(locals.judge.promises().into_iter().map(CycleViolation::Starving));
    }
    let is_without_lies = |violation| has_liars && matches!(violation, CycleViolation::Endless);
    let found = graph.each(&violations, workers, |graph, &violation| {
        let may_pass = |state| match violation {
            CycleViolation::Starving(promise) => graph.is_pending(promise, state),
            CycleViolation::Endless | CycleViolation::Unsettled => true,
        };
        let may_begin =
            |state| !matches!(violation, CycleViolation::Unsettled) || !graph.is_legitimate(state);
        graph.hides_lies.set(is_without_lies(violation));
        nearest_fair(graph, cyclic, may_pass, may_begin)
    })?;
    let found = violations
        .into_iter()
        .zip(found)
        .filter_map(|(violation, own)| Some((is_without_lies(violation), own?)));
    let nearest =
        found.min_by_key(|(is_without_lies, (entries, _))| (!is_without_lies, entries[0]));
    let Some((is_without_lies, component)) = nearest else { return Ok(None) };
    graph.hides_lies.set(is_without_lies);
    lasso_in(graph, component).map(Some)
}

/// Finds a fair cycle that is reachable from `roots`, using only states that pass `keep`.
pub(crate) fn fair_cycle(
    graph: &Graph,
    roots: &[StateId],
    keep: impl Fn(StateId) -> bool,
) -> Result<Option<Path>, Halt> {
    nearest_fair(graph, roots, keep, |_| true)?
        .map(|component| lasso_in(graph, component))
        .transpose()
}

/// Calls `found` with the members of each component that has a cycle, and with its barred edges.
pub(super) fn end_components(
    graph: &Graph,
    roots: &[StateId],
    keep: impl Fn(StateId) -> bool,
    mut found: impl FnMut(&[StateId], FxHashSet<(StateId, u32)>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    graph.components(roots.iter().copied(), keep, |members, is_cyclic| match is_cyclic {
        false => Ok(()),
        true if !graph.locals().system.has_coins => found(members, FxHashSet::default()),
        true => Decisions::of(graph, members, |_| false)?
            .traps(graph)?
            .into_iter()
            .try_for_each(|(members, barred)| found(&members, barred)),
    })
}

/// The component with these `members`, if it is fair.
pub(super) fn if_fair(
    graph: &Graph,
    members: &[StateId],
    barred: FxHashSet<(StateId, u32)>,
) -> Result<Option<Component>, Halt> {
    let mut neglected = owed(graph, &graph.edges(members[0])?);
    let component = Component { members: members.iter().copied().collect(), barred };
    for &member in members {
        if neglected.is_empty() {
            break;
        }
        let edges = graph.edges(member)?;
        // An obligation is excused where it is disabled, or can be met without leaving.
        neglected.retain(|obligation| {
            let mut own = edges
                .iter()
                .filter(|edge| graph.serves(edge.transition).contains(obligation))
                .peekable();
            own.peek().is_some() && own.all(|&edge| component.target(member, edge).is_none())
        });
    }
    Ok(neglected.is_empty().then_some(component))
}

/// The fair component nearest the start, among the states that pass `keep`.
fn nearest_fair(
    graph: &Graph,
    roots: &[StateId],
    keep: impl Fn(StateId) -> bool,
    may_begin: impl Fn(StateId) -> bool,
) -> Result<Option<FairComponent>, Halt> {
    let mut nearest = None::<FairComponent>;
    let is_lockstep = graph.locals().system.timing.is_lockstep();
    let may_begin = |state| may_begin(state) && (!is_lockstep || graph.snapshot(state).is_some());
    end_components(graph, roots, keep, |members, barred| {
        let entries =
            members.iter().copied().filter(|&state| may_begin(state)).k_smallest(64).collect_vec();
        if let Some(&entry) = entries.first()
            && nearest.as_ref().is_none_or(|(best, _)| entry < best[0])
            && let Some(component) = if_fair(graph, members, barred)?
        {
            nearest = Some((entries, component));
        }
        Ok(())
    })?;
    Ok(nearest)
}

fn lasso_in(graph: &Graph, (entries, component): FairComponent) -> Result<Path, Halt> {
    let entry = entries
        .into_iter()
        .min_by_key(|&state| graph.distance(state))
        .expect("a fair component has an entry");
    let judged =
        || component.members.iter().filter(|&&state| graph.snapshot(state).is_some()).count();
    let trap = graph.locals().system.has_coins.then(judged);
    Ok(Path {
        from: entry,
        transitions: tour(graph, entry, &component)?,
        end: TrailEnd::Cycle(0),
        trap,
    })
}

fn owed(graph: &Graph, edges: &[Edge]) -> Vec<Obligation> {
    let owed = edges.iter().filter(|edge| !graph.effect(edge.transition).is_optional);
    owed.flat_map(|edge| graph.serves(edge.transition)).unique().collect()
}

/// Builds a cycle through `entry` that takes or disables each step owed there, nearest first.
fn tour(graph: &Graph, entry: StateId, component: &Component) -> Result<Vec<u32>, Halt> {
    let (mut neglected, mut at, mut transitions) =
        (owed(graph, &graph.edges(entry)?), entry, Vec::new());
    while !neglected.is_empty() || at != entry || transitions.is_empty() {
        let remaining = |edge: Edge, to: StateId| -> Result<Vec<Obligation>, Halt> {
            let (still_owed, served) =
                (owed(graph, &graph.edges(to)?), graph.serves(edge.transition));
            let remains = |obligation: &&Obligation| {
                !served.contains(obligation) && still_owed.contains(obligation)
            };
            Ok(neglected.iter().filter(remains).copied().collect())
        };
        let helps = |edge, to| {
            Ok(if neglected.is_empty() {
                to == entry
            } else {
                remaining(edge, to)?.len() < neglected.len()
            })
        };
        let path = nearest(graph, at, component, helps)?;
        let &(last, end) = path.last().expect("a path has an edge");
        (neglected, at) = (remaining(last, end)?, end);
        transitions.extend(path.into_iter().map(|(edge, _)| edge.transition));
    }
    Ok(transitions)
}

/// The shortest path within `component` that starts at `from` and ends with an edge that passes `wanted`.
fn nearest(
    graph: &Graph,
    from: StateId,
    component: &Component,
    wanted: impl Fn(Edge, StateId) -> Result<bool, Halt>,
) -> Result<Vec<(Edge, StateId)>, Halt> {
    let mut reached: FxHashMap<StateId, (StateId, Edge)> = FxHashMap::default();
    let mut queue = VecDeque::from([from]);
    while let Some(mut state) = queue.pop_front() {
        for edge in graph.edges(state)? {
            let Some(to) = component.target(state, edge) else { continue };
            if wanted(edge, to)? {
                let mut path = vec![(edge, to)];
                while let Some(&(previous, edge)) = reached.get(&state) {
                    path.push((edge, std::mem::replace(&mut state, previous)));
                }
                path.reverse();
                return Ok(path);
            }
            if to != from && !reached.contains_key(&to) {
                reached.insert(to, (state, edge));
                queue.push_back(to);
            }
        }
    }
    unreachable!("a fair component has every edge that its tour needs")
}
