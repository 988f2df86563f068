//! The first case of a check, which may have to be smaller than the usual network.

use super::faults::Tolerance;
use crate::check::plan::cases::{moved_to, scenarios};
use crate::check::plan::checked_prefix::CheckedPrefix;
use crate::check::plan::definition::Definition;
use crate::check::plan::findings::Findings;
use crate::check::{Family, Search};
use crate::error::Result;
use crate::model::Scenario;
use crate::model::limits::Limit;

/// The work allowed for a first case of three processes, at normal effort. It is about twice a rung's
/// share, since the verdict names the first case.
const WORK: u64 = 700_000_000;

/// Checks the first case, and returns the findings with the scenario that was actually checked.
///
/// Three processes are too many to search for some fault-tolerant algorithms. Unless the user chose the
/// network, the check then falls back on two processes, so that it can go on to the ladder.
pub(crate) fn first_case(
    algorithm: &Definition,
    scenario: &Scenario,
    search: &Search,
    prefix: &CheckedPrefix,
) -> Result<(Findings, Scenario)> {
    if let Some(smallest) = smallest(algorithm, scenario, search) {
        return Ok((
            Findings::of_cases(algorithm, &smallest, search, &CheckedPrefix::default())?,
            smallest,
        ));
    }
    let smaller = moved_to(scenario, "complete:2".parse()?);
    let may_shrink = algorithm.spec.is_fault_tolerant()
        && search.climbs()
        && !search.pinned.network
        && search.family.is_none()
        && scenario.network.size() == 3
        && algorithm.job(&smaller).is_ok()
        && Tolerance::suits(algorithm, scenario, &smaller);
    let mut bounded = scenario.clone();
    if may_shrink {
        bounded.limits.work = Some(search.effort.scaled(WORK));
    }
    let check = Findings::of_cases(algorithm, &bounded, search, prefix)?;
    if may_shrink && matches!(check.limit, Some(Limit::Work)) {
        return Ok((
            Findings::of_cases(algorithm, &smaller, search, &CheckedPrefix::default())?,
            smaller,
        ));
    }
    Ok((check, scenario.clone()))
}

/// The smallest case that suits the algorithm and the options, if neither a problem nor a network is
/// named. With no problem, nothing predicts how fast the states grow, so the check starts small.
fn smallest(algorithm: &Definition, scenario: &Scenario, search: &Search) -> Option<Scenario> {
    if algorithm.problem().is_stated
        || algorithm.spec.example.is_some()
        || !search.has_default_network
        || search.random_runs.is_some()
    {
        return None;
    }
    let family = Family { most: 3, only_trees: false };
    let mut cases = scenarios(algorithm, scenario, Some(family)).ok()?;
    cases.find(|case| {
        algorithm.spec.size.is_none()
            && algorithm.job(case).is_ok()
            && Tolerance::suits(algorithm, scenario, case)
    })
}
