//! Time, expected messages, and the probability of reaching a state. The graph must be fully explored.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::decisions::{Arc, Decisions};
use super::fairness;
use super::traversal::Graph;
use super::values::Aim;
use crate::check::finding::{Extremes, Halt};
use crate::check::search::explored::Effect;
use crate::check::search::store::StateId;
use crate::error::Error;
use crate::problem::{GlobalState, Moment, OwnProperties};

/// The least and the most expected sum of `reward` until a state that `stops`, or that has no edge. `reward` is given
/// a transition and its target. Only the runs that are sure to get there count. `None` if there is none.
fn expected(
    graph: &Graph,
    stops: impl Fn(StateId) -> bool,
    reward: impl Fn(Effect, StateId) -> u64,
) -> Result<Option<Extremes>, Halt> {
    let states = graph.states(false)?;
    let decisions = Decisions::of(graph, &states, stops)?;
    let reward = |arc: &Arc| {
        arc.transition
            .map_or(0, |transition| reward(graph.effect(transition), states[arc.to as usize]))
            as f64
    };
    let (rewards, alive) =
        (decisions.arcs.iter().map(reward).collect_vec(), decisions.can_finish(graph)?);
    let roots = graph
        .roots()
        .iter()
        .map(|root| decisions.numbers[root] as usize)
        .filter(|&root| alive[root])
        .collect_vec();
    if roots.is_empty() {
        return Ok(None);
    }
    let [least, most] =
        [Aim::Least, Aim::Most].map(|aim| decisions.values(graph, aim, &rewards, &alive));
    let (least, most) = (least?, most?);
    Ok(roots
        .into_iter()
        .map(|root| Extremes { least: least[root], most: most[root] })
        .reduce(Extremes::joined))
}

/// For a stabilising algorithm, the messages until it is stable. A reduced search could pass that point by, so those are
/// counted only in lockstep.
pub(crate) fn expected_messages(graph: &Graph) -> Result<Option<Extremes>, Halt> {
    let stable = match graph.locals().job.stabilises() {
        true if !graph.locals().system.timing.is_lockstep() => return Ok(None),
        true => stable_states(graph)?,
        false => FxHashSet::default(),
    };
    expected(graph, |state| stable.contains(&state), |effect, _| effect.messages)
}

/// The time in the unit of the job. For `depth`, the search must have counted depths.
pub(crate) fn time(graph: &Graph) -> Result<Option<Extremes>, Halt> {
    let (locals, job) = (graph.locals(), graph.locals().job);
    if job.stabilises() {
        let stable = stable_states(graph)?;
        return expected(graph, |state| stable.contains(&state), |effect, _| effect.ticks);
    } else if locals.system.timing.is_lockstep() {
        return expected(graph, |_| false, |effect, _| effect.ticks);
    }
    let depth = |state| {
        let last = graph.snapshot(state).filter(|_| {
            graph.owes_nothing(state) && graph.edges(state).is_ok_and(|edges| edges.is_empty())
        })?;
        last.contents
            .iter()
            .map(|&(local, _)| locals.handlers.depth(locals.local(local).variables))
            .max()
    };
    expected(graph, |_| false, |_, to| depth(to).unwrap_or(0).into())
}

/// The states from which the system stays legitimate, whatever happens.
pub(crate) fn stable_states(graph: &Graph) -> Result<FxHashSet<StateId>, Halt> {
    let mut stable = FxHashSet::default();
    graph.components(
        graph.roots().iter().copied(),
        |_| true,
        |members, _| {
            stable.extend(members.iter().copied());
            let mut stays = true;
            for &state in members {
                // A run that has ended has been judged as one, which a `finally` needs.
                let edges = graph.edges(state)?;
                stays &= (edges.is_empty() || graph.is_legitimate(state))
                    && edges.iter().flat_map(|edge| edge.to).all(|to| stable.contains(&to));
            }
            members.iter().filter(|_| !stays).for_each(|state| _ = stable.remove(state));
            Ok(())
        },
    )?;
    // Time is counted up to the end of a round, so the middle of one is never stable.
    stable.retain(|&state| graph.snapshot(state).is_some());
    Ok(stable)
}

/// The least and the most probability, over the fair schedulers, of reaching a state where `condition` is true.
pub(crate) fn chance(graph: &Graph, condition: &dyn OwnProperties) -> Result<Extremes, Halt> {
    let (locals, states, mut met) = (graph.locals(), graph.states(false)?, FxHashSet::default());
    for &state in &states {
        let judge = |state: &GlobalState| Some(condition.judge(Moment::Always, state));
        match graph.snapshot(state).and_then(|snapshot| {
            locals.judged(snapshot.contents.iter().copied(), snapshot.history, judge)
        }) {
            Some(Ok(())) => _ = met.insert(state),
            Some(Err(failure)) if !failure.message().is_empty() => {
                return Err(Error::new(failure.message().trim_end_matches('.')).into());
            }
            _ => {}
        }
    }
    // A fair run misses the condition if it stops, or stays in a fair component, before it meets it.
    let mut missed = FxHashSet::from_iter(
        states.iter().copied().filter(|&state| !met.contains(&state) && graph.owes_nothing(state)),
    );
    fairness::end_components(
        graph,
        &states,
        |state| !met.contains(&state),
        |members, barred| {
            missed.extend(
                fairness::if_fair(graph, members, barred)?
                    .into_iter()
                    .flat_map(|component| component.members),
            );
            Ok(())
        },
    )?;
    let most = |targets: &FxHashSet<StateId>| {
        let decisions = Decisions::of(graph, &states, |state| {
            targets.contains(&state) || met.contains(&state)
        })?;
        let reward = |arc: &Arc| {
            f64::from(states.get(arc.to as usize).is_some_and(|to| targets.contains(to)))
        };
        let values = decisions.values(
            graph,
            Aim::Most,
            &decisions.arcs.iter().map(reward).collect_vec(),
            &vec![true; decisions.nodes.len()],
        )?;
        let of_root = |root| {
            if targets.contains(root) { 1.0 } else { values[decisions.numbers[root] as usize] }
        };
        Ok::<_, Halt>(graph.roots().iter().map(of_root).fold(0.0, f64::max))
    };
    // The subtraction keeps the absolute error, so the digits beyond it are dropped.
    Ok(Extremes {
        least: ((1.0 - most(&missed)?) * 1e9).round().max(0.0) / 1e9,
        most: most(&met)?.min(1.0),
    })
}
