//! The least and most messages over all complete runs, and how many outcomes they have.

use rustc_hash::FxHashSet;

use super::orders::{self, Orders};
use super::traversal::Graph;
use crate::check::finding::{Costs, Halt};
use crate::check::search::explored::Edge;
use crate::check::search::store::StateId;

const UNBOUNDED: u64 = u64::MAX;

/// The costs of the rest of a run, from one state.
#[derive(Clone, Copy)]
struct Remaining {
    least: u64,
    most: u64,
    /// The orders of entry that lie ahead; [`orders::NONE`] if no run from this state ends.
    orders: orders::Set,
    is_known: bool,
}

/// The root and the transitions of a run that takes the most messages.
pub(crate) type WorstRun = (StateId, Vec<u32>);

/// The graph must be fully explored. Returns `None` if no run ends. Sets `sends_in_cycle` if some cycle sends a message.
pub(crate) fn costs(
    graph: &Graph,
    sends_in_cycle: &mut bool,
) -> Result<Option<(Costs, Option<WorstRun>)>, Halt> {
    let (locals, roots) = (graph.locals(), graph.roots());
    let unknown = Remaining { least: UNBOUNDED, most: 0, orders: orders::NONE, is_known: false };
    let mut remaining = vec![unknown; graph.id_bound()];
    let (mut orders, mut outcomes) = (Orders::new(), FxHashSet::default());
    graph.components(
        roots.iter().copied(),
        |_| true,
        |members, _| {
            // The states of a component reach each other, so they share `most` and `orders`.
            let (mut shared, mut inner) = (unknown, Vec::new());
            for &state in members {
                let edges = graph.edges(state)?;
                let mut least = UNBOUNDED;
                if edges.is_empty() {
                    outcomes.extend(
                        graph.statuses(state).map(|(statuses, _)| locals.judge.outcome(&statuses)),
                    );
                    (least, shared.orders) = (0, orders::EMPTY_ORDER);
                }
                for edge in edges {
                    let (transition, to) = (graph.effect(edge.transition), target(edge));
                    let further = remaining[to as usize];
                    if !further.is_known {
                        inner.push((state, to, transition.messages));
                        *sends_in_cycle |= transition.messages > 0;
                        shared.most = if transition.messages > 0 { UNBOUNDED } else { shared.most };
                        continue;
                    }
                    if further.orders == orders::NONE {
                        continue;
                    }
                    least = least.min(further.least + transition.messages);
                    shared.most = shared.most.max(further.most.saturating_add(transition.messages));
                    let these = transition
                        .entering
                        .map_or(further.orders, |first| orders.prefixed(first, further.orders));
                    shared.orders = orders.union(shared.orders, these);
                }
                remaining[state as usize].least = least;
            }
            shared.is_known = true;
            members.iter().for_each(|&state| {
                remaining[state as usize] =
                    Remaining { least: remaining[state as usize].least, ..shared }
            });
            settle_least(&mut remaining, &inner);
            Ok(())
        },
    )?;

    let roots =
        roots.iter().copied().filter(|&root| remaining[root as usize].orders != orders::NONE);
    let firsts = || roots.clone().map(|root| remaining[root as usize]);
    let Some(root) = roots.clone().max_by_key(|&root| remaining[root as usize].most) else {
        return Ok(None);
    };
    let most = Some(remaining[root as usize].most).filter(|&most| most != UNBOUNDED);
    let all_orders = firsts().fold(orders::NONE, |all, first| orders.union(all, first.orders));
    let counts_orders = locals.job.task.problem.ordered_by.is_some();
    let outcomes = if counts_orders { orders.count(all_orders) } else { outcomes.len() as u128 };
    let least = firsts().map(|first| first.least).min().expect("there is a root");
    let worst = most.map(|_| worst(graph, &remaining, root)).transpose()?;
    Ok(Some((Costs { least, most, outcomes }, worst)))
}

fn target(edge: Edge) -> StateId {
    edge.to.expect("the whole graph has been found")
}

/// Relaxes the edges (from, to, messages) within a component until no path is cheaper.
fn settle_least(remaining: &mut [Remaining], inner: &[(StateId, StateId, u64)]) {
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for &(from, to, messages) in inner.iter().rev() {
            let offered = remaining[to as usize].least.saturating_add(messages);
            improved |= offered < remaining[from as usize].least;
            remaining[from as usize].least = offered.min(remaining[from as usize].least);
        }
    }
}

/// Finds a run with the most messages, by depth-first search along the edges that keep that maximum.
fn worst(graph: &Graph, remaining: &[Remaining], root: StateId) -> Result<WorstRun, Halt> {
    let (mut path, mut seen) = (vec![(root, 0)], FxHashSet::from_iter([root]));
    loop {
        let &(state, _) = path.last().expect("some worst run ends");
        let edges = graph.edges(state)?;
        if edges.is_empty() {
            return Ok((root, path[1..].iter().map(|&(_, transition)| transition).collect()));
        }
        let is_tight = |&edge: &Edge| {
            let further = remaining[target(edge) as usize];
            further.orders != orders::NONE
                && further.most + graph.effect(edge.transition).messages
                    == remaining[state as usize].most
        };
        match edges.into_iter().filter(is_tight).find(|&edge| seen.insert(target(edge))) {
            Some(edge) => path.push((target(edge), edge.transition)),
            None => _ = path.pop(),
        }
    }
}
