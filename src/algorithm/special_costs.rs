//! The costs of the catalogue's algorithms on systems where the general formula does not apply, or can be sharpened.

use super::{Average, Cost};
use crate::model::{Channels, Pid, System};

/// Chang and Roberts's best case has ids that ascend round the ring, and the worst has ids that descend.
pub(crate) const BEST: &str = "3n − 1";
pub(crate) const WORST: &str = "n(n + 1)/2 + n";
/// Under random ids, the k-th largest travels n/k links, and the news takes one lap.
pub(crate) const AVERAGE: Average = Average {
    formula: "n·H(n) + n = Θ(n log n)",
    at: |n| (1..=n).map(|k| n as f64 / k as f64).sum::<f64>() + n as f64,
};

/// A lone requester exchanges three messages with each other member of its quorum.
pub(crate) fn maekawa(system: &System) -> Option<Cost> {
    let n = system.network.size();
    (system.requesters.len() == 1 && n.isqrt().pow(2) == n)
        .then(|| Cost::exactly("6(√n − 1)").per_entry().remark(phrase!("cost-remark-grid")))
}

pub(crate) fn le_lann(system: &System) -> Option<Cost> {
    (system.initiators.len() < system.network.size()).then(|| Cost::exactly("kn + n"))
}

pub(crate) fn chang_roberts(system: &System) -> Option<Cost> {
    let n = system.network.size();
    if system.initiators.len() < n {
        return Some(Cost::between("2n + k − 1", "kn − k(k − 1)/2 + n"));
    }
    let hops = system.network.processes().zip(system.successors()?);
    match hops.filter(|&(process, &next)| system.id(process) > system.id(next)).count() {
        1 => Some(Cost::exactly(BEST)),
        descents => (descents == n - 1).then(|| Cost::exactly(WORST)),
    }
}

pub(crate) fn franklin(system: &System) -> Option<Cost> {
    (system.initiators.len() < system.network.size()).then(|| Cost::between("3n", "2n⌊log k⌋ + 3n"))
}

/// The coordinator, which is process 1, sends itself nothing.
pub(crate) fn central_mutex(system: &System) -> Option<Cost> {
    let formula = if system.is_requester(Pid::FIRST) { "3(q − 1)R" } else { "3qR" };
    (system.requesters.len() < system.network.size()).then(|| Cost::exactly(formula))
}

/// An `Explore` can overtake its sender's `Seen`, so a link may be tried from both ends.
pub(crate) fn dfs_tree(system: &System) -> Option<Cost> {
    (system.channels == Channels::Unordered)
        .then(|| Cost::between("2m + 2(n − 1)", "6m − 2(n − 1)"))
}
