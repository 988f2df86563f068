//! Where the cuts of `--cut` cross the lines. Those that pass between the same two events run side by side.

use itertools::Itertools;

use crate::draw::figure::cut::Cut;

/// How far to the side of an event a cut passes.
pub(super) const CUT_OFFSET: f64 = 13.0;
/// How far apart two cuts pass, which leaves room for their names.
const CUT_GAP: f64 = 19.0;

/// The room that `cuts` need, beyond that of one cut, just before the `step` of `process`.
pub(super) fn room_before(cuts: &[Cut], process: usize, step: usize) -> f64 {
    let passing = cuts.iter().filter(|cut| cut.edges[process][1] == Some(step)).count();
    passing.saturating_sub(1) as f64 * CUT_GAP
}

/// For each cut and process, the x at which they cross, given the x of each of the `steps`. A cut is as near
/// to upright as the events on either side allow, and stays to the right of any cut that it contains.
pub(super) fn places(cuts: &[Cut], steps: &[f64]) -> Vec<Vec<f64>> {
    let x = |step: Option<usize>| steps.get(step?).copied();
    // A cut has a greater sum than those that it contains.
    let sum = |cut: &Cut| cut.edges.iter().filter_map(|edge| Some(edge[0]? + 1)).sum::<usize>();
    let order = (0..cuts.len()).sorted_by_key(|&cut| sum(&cuts[cut])).collect_vec();
    let mut places: Vec<Vec<f64>> = vec![Vec::new(); cuts.len()];
    for (rank, &cut) in order.iter().enumerate() {
        let edges = &cuts[cut].edges;
        let is_beside = |other: usize, process: usize| cuts[other].edges[process] == edges[process];
        let leftmost = |process: usize| match order[..rank]
            .iter()
            .rfind(|&&other| is_beside(other, process))
        {
            Some(&other) => places[other][process] + CUT_GAP,
            None => x(edges[process][0]).unwrap_or(0.0) + CUT_OFFSET,
        };
        let upright = (0..edges.len()).map(leftmost).fold(0.0, f64::max);
        let place = |process: usize| {
            let later =
                order[rank + 1..].iter().filter(|&&other| is_beside(other, process)).count();
            let rightmost = |outside: f64| outside - CUT_OFFSET - later as f64 * CUT_GAP;
            x(edges[process][1]).map_or(upright, |outside| upright.min(rightmost(outside)))
        };
        places[cut] = (0..edges.len()).map(place).collect();
    }
    places
}
