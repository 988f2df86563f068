//! What the ladder finds that is no violation: code that never runs, and messages that never stop.

use std::collections::BTreeSet;

use crate::check::Search;
use crate::check::plan::definition::Definition;
use crate::check::plan::findings::Findings;
use crate::check::plan::further_cases::Warning;
use crate::model::Scenario;
use crate::problem::TERMINATION;

pub(super) fn never_run(parts: &BTreeSet<(u32, &str)>) -> impl Iterator<Item = Warning> {
    parts.iter().map(|(line, part)| Warning {
        kind: "never-runs",
        message: say!("warning-never-runs", part, line),
    })
}

/// A note if messages are sent for ever although no process makes a request, as when a token circles.
pub(super) fn idle_traffic(algorithm: &Definition, first: &Scenario, work: u64) -> Option<String> {
    let must_end = Definition { spec: algorithm.spec.clone().terminates(), ..algorithm.clone() };
    let mut idle = first.clone().requests(0);
    idle.limits.work = Some(work);
    let has_requests = algorithm.problem().has_requests();
    let check = has_requests
        .then(|| Findings::of_cases(&must_end, &idle, &Search::new(), &Default::default()))?
        .ok()?;
    (check.violation()?.property() == TERMINATION.name
        && check.counterexample?.summary.messages() > 0)
        .then(|| say!("note-idle-traffic"))
}
