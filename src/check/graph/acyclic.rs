//! Proves from the local graphs alone that no run can loop, which spares a second search.
//!
//! In a cycle of the whole system, each process goes round a local cycle, and every message received is
//! also sent. So a transition is struck out if it lies on no local cycle, or if it receives a message
//! that no remaining transition sends. If no transition is left, there is no cycle.

use std::convert::Infallible;

use super::components::components;
use crate::check::space::locals::{LocalId, Locals, StepId};
use crate::model::Channels;
use crate::model::step::Step;

struct Edge<'a> {
    from: LocalId,
    step_id: StepId,
    to: LocalId,
    sent: &'a [StepId],
}

/// A result of `false` does not mean that there is a cycle, only that this argument cannot exclude one.
pub(crate) fn rules_out_cycles(locals: &Locals) -> bool {
    let mut edges = Vec::new();
    for (from, facts) in (0..).zip(&locals.facts) {
        // Faults are left out: each spends a budget, or loses a message that another step must send again.
        for &step_id in
            facts.edges.iter().filter(|&&step_id| locals.step(step_id).1.fault().is_none())
        {
            let transitions = locals.edge(from, step_id).iter();
            edges.extend(transitions.filter_map(|transition| {
                Some(Edge { from, step_id, to: transition.next?, sent: locals.sent(transition) })
            }));
        }
    }
    // The search takes no lie that changes nothing.
    edges.retain(|edge| {
        !matches!(locals.step(edge.step_id).1, Step::Misled { .. })
            || locals.known(edge.from, edge.step_id).and_then(|memo| memo.simple)
                != Some((edge.from, 0))
    });
    loop {
        let before = edges.len();
        keep_local_cycles(&mut edges, locals.facts.len());
        // A register can be read for ever, with nothing sent.
        if locals.system.channels != Channels::Registers {
            keep_supplied(&mut edges, locals);
        }
        if edges.is_empty() || edges.len() == before {
            return edges.is_empty();
        }
    }
}

/// Keeps the edges that lie on a cycle of their local graph. `edges` must be sorted by `from`.
fn keep_local_cycles(edges: &mut Vec<Edge>, locals: usize) {
    let mut starts = vec![0; locals + 1];
    edges.iter().for_each(|edge| starts[edge.from as usize + 1] += 1);
    (0..locals).for_each(|local| starts[local + 1] += starts[local]);
    let mut component = vec![0; locals];
    let successors = |local: u32, out: &mut Vec<u32>| {
        out.extend(
            edges[starts[local as usize]..starts[local as usize + 1]].iter().map(|edge| edge.to),
        );
        Ok::<(), Infallible>(())
    };
    let Ok(()) =
        components(locals, edges.iter().map(|edge| edge.from), successors, |members, _| {
            members.iter().for_each(|&member| component[member as usize] = members[0]);
            Ok(())
        });
    edges.retain(|edge| component[edge.from as usize] == component[edge.to as usize]);
}

fn keep_supplied(edges: &mut Vec<Edge>, locals: &Locals) {
    let mut senders = vec![0usize; locals.step_count()];
    let mut receivers = vec![Vec::new(); locals.step_count()];
    for edge in edges.iter() {
        edge.sent.iter().for_each(|&delivery| senders[delivery as usize] += 1);
        receivers[edge.step_id as usize].push(edge.sent);
    }
    let is_never_sent = |senders: &[usize], step_id: StepId| {
        senders[step_id as usize] == 0 && locals.step(step_id).1.sender().is_some()
    };
    let mut never_sent: Vec<StepId> =
        (0..locals.step_count() as StepId).filter(|&e| is_never_sent(&senders, e)).collect();
    while let Some(delivery) = never_sent.pop() {
        for &sent in receivers[delivery as usize].iter().copied().flatten() {
            senders[sent as usize] -= 1;
            never_sent.extend((senders[sent as usize] == 0).then_some(sent));
        }
    }
    edges.retain(|edge| !is_never_sent(&senders, edge.step_id));
}
