//! One attempt at a proof, with views of one precision.

use itertools::Itertools;

use super::abstraction::{Abstraction, Rule};
use super::certificate;
use super::search::{self, Cover, Doubt};
use super::space::Space;
use super::step::Stop;
use super::subject::Subject;
use crate::model::limits::Watch;

/// Searches until `watch` has been charged the work of `deadline`, and leaves a doubt for each goal that
/// is not proved. A goal that has one already is not tried. `see` is shown each cover that proves some goal.
///
/// A view says nothing of a system with fewer processes than it names, so each of those gets a cover of its own.
pub(super) fn attempt(
    subject: &Subject,
    abstraction: &mut Abstraction,
    (watch, deadline): (&mut Watch, u64),
    doubts: &mut Vec<Option<Doubt>>,
    see: &mut dyn FnMut(&mut Space, &Cover),
) {
    let most = abstraction.precision.width;
    let fewest =
        if abstraction.applies(Rule::SmallSystems) { subject.fewest().min(most) } else { most };
    let (mut widths, mut deadline) = ((fewest..=most).collect_vec(), deadline);
    while let Some(&width) = widths.last().filter(|_| doubts.iter().any(Option::is_none)) {
        let mut found = doubts.clone();
        let searched =
            Space::new(subject, abstraction, (watch, deadline), width).and_then(|mut space| {
                let cover = search::search(&mut space, &mut found)?;
                let goals = found.iter().positions(Option::is_none).collect_vec();
                if !goals.is_empty() {
                    // This pass takes no more work than the search did, and is never cut short for it.
                    let before = space.watch.work;
                    space.deadline = u64::MAX;
                    if !certificate::confirms(&mut space, &cover, &goals)? {
                        return Err(Stop::Unknown(say!("proof-unconfirmed")));
                    }
                    see(&mut space, &cover);
                    deadline = deadline.saturating_add(space.watch.work - before);
                }
                Ok(())
            });
        let doubt = match searched {
            Ok(()) => widths.pop().and(None),
            Err(Stop::Restart) => continue,
            Err(Stop::Unknown(reason)) => Some(Doubt::Beyond(reason)),
            Err(Stop::Limit(limit)) => Some(Doubt::Limit(limit)),
            Err(Stop::Dead | Stop::Fails) => unreachable!("these end only one run of the code"),
        };
        *doubts = found.into_iter().map(|own| own.or(doubt.clone())).collect();
    }
}
