//! Makes a counterexample shorter, by leaving out steps for as long as it still fails.

use super::trail::Trail;
use crate::model::limits::{Limits, Watch};
use crate::problem::Violation;
use crate::problem::mutual_exclusion::CAUSAL;

/// How many steps all attempts may take together.
const BUDGET: usize = 5_000_000;

/// `follow` takes the steps that are still possible, and returns them with what they broke.
pub(super) fn shrink<M: Clone>(
    trail: Trail<M>,
    limits: &Limits,
    follow: impl Fn(&Trail<M>) -> (Trail<M>, Option<Violation>),
) -> Trail<M> {
    let (mut best, Some(mut broken)) = follow(&trail) else { return trail };
    let (mut watch, mut work, mut span) = (Watch::start(limits), 0, best.steps.len().div_ceil(2));
    while span > 0 {
        let (before, mut start) = (best.steps.len(), 0);
        while start < best.steps.len() {
            work += best.steps.len() + best.first_choices.len();
            if work > BUDGET || watch.look(0).is_err() {
                return best;
            }
            let mut attempt = best.clone();
            attempt.steps.drain(start..(start + span).min(best.steps.len()));
            // Independent critical sections may turn into the plainer sight of two inside.
            let is_same =
                |other: &Violation| [other.property(), CAUSAL.name].contains(&broken.property());
            match follow(&attempt) {
                (shorter, Some(other))
                    if shorter.steps.len() < best.steps.len() && is_same(&other) =>
                {
                    (best, broken) = (shorter, other);
                }
                _ => start += span,
            }
        }
        if span > 1 || best.steps.len() == before {
            span /= 2;
        }
    }
    best
}
