//! Safety under any number of losses, duplicates, reorderings, crashes and restarts.
//!
//! A message that was once sent can then arrive at any time, again and again, so the network is a
//! set that only grows. `docs/checker.md` has the argument for each reduction.

mod antichains;
mod local_graphs;
mod message_set;
mod moves;
mod quotient;
mod search;
mod witness;

use self::local_graphs::LocalGraphs;
use self::quotient::Quotient;
use self::search::SetSearch;
use crate::check::finding::{Answer, Finding, Halt};
use crate::check::space::locals::Locals;
use crate::check::witness::trail::TrailEnd;
use crate::check::workers::Workers;
use crate::error::Result;
use crate::model::limits::Watch;

/// Which reductions the search makes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reductions {
    None,
    /// A state is dropped if another differs only in having more messages. This needs no closed graphs.
    Subsumption,
    /// All reductions, provided that the local graphs can be closed with this much work.
    All {
        work: u64,
    },
}

/// Returns `None` if the reductions need closed local graphs, and closing them did not finish.
pub(crate) fn search(
    locals: Locals,
    reductions: Reductions,
    max_states: u64,
    workers: &Workers,
    watch: &mut Watch,
) -> Result<Option<Finding>> {
    let mut states = 0;
    let answer =
        answer(&mut LocalGraphs::new(locals), reductions, max_states, &mut states, workers, watch);
    let answer = answer.or_else(|halt| Answer::halted(halt).map(Some))?;
    Ok(answer.map(|answer| Finding { states, ..Finding::new(answer) }))
}

fn answer(
    graphs: &mut LocalGraphs,
    reductions: Reductions,
    max_states: u64,
    states: &mut u64,
    workers: &Workers,
    watch: &mut Watch,
) -> Result<Option<Answer>, Halt> {
    let violated = |graphs: &LocalGraphs, trail, watch: &mut Watch| {
        let schedule = graphs.locals.handlers.schedule(&trail, TrailEnd::Safety, watch)?;
        Ok(Some(Answer::Violated(schedule.into())))
    };
    let mut firsts = match graphs.locals.first_states(graphs.locals.system, watch)? {
        Ok(firsts) => firsts,
        Err(failing) => return violated(graphs, failing, watch),
    };
    for first in firsts.iter_mut().flatten() {
        first.number = graphs.node(first.local, Default::default());
    }
    let mut quotient = None;
    if let Reductions::All { work } = reductions {
        // On the ladder, half of the work that is left is kept for the search.
        let left =
            graphs.locals.job.scenario.limits.work.unwrap_or(u64::MAX).saturating_sub(watch.work);
        if !graphs.close(work.min(left / 2), workers, watch)? {
            return Ok(None);
        }
        quotient = Some(Quotient::new(graphs, workers, watch)?);
    }
    let mut search = SetSearch::new(graphs, quotient, reductions != Reductions::None);
    let found = search.run(&firsts, max_states, workers, watch);
    *states = search.expanded;
    match found? {
        Some(found) => violated(search.graphs, search.trail(found, &firsts), watch),
        None => Ok(Some(Answer::Holds)),
    }
}
