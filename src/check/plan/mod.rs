//! The plan of a check: which cases it takes, and how it searches each.

pub(super) mod cases;
pub(crate) mod checked_prefix;
#[cfg(feature = "cli")]
mod configurations;
pub(crate) mod definition;
mod each_case;
pub(super) mod exhaustive;
pub(super) mod family;
pub(crate) mod findings;
pub(crate) mod further_cases;
mod goals;
mod ladder;
pub(super) mod lockstep;
pub(crate) mod measuring;
mod method;
pub(super) mod options;
#[cfg(feature = "cli")]
mod ranks;
mod scope;
pub(super) mod symmetry;
pub(crate) mod traffic;

use self::checked_prefix::CheckedPrefix;
use self::definition::Definition;
use self::findings::Findings;
use self::options::Search;
use crate::error::Result;
use crate::model::Scenario;
use crate::problem::Verdict;

/// Checks the cases that were asked for, then climbs any ladder, and at last judges the `reachable`
/// properties over all those cases.
pub(crate) fn check(
    algorithm: &Definition,
    scenario: &Scenario,
    search: &Search,
    prefix: &CheckedPrefix,
) -> Result<Findings> {
    let host = scenario.limits.host;
    let started = host.now().saturating_sub(prefix.elapsed);
    let (mut check, ref scenario) = ladder::first_case(algorithm, scenario, search, prefix)?;
    if check.counterexample.is_none() {
        check.seek_witnesses(scenario, search, &CheckedPrefix::after(host.now() - started))?;
    }
    if search.climbs() {
        check = ladder::climb(check, scenario, started)?;
    }
    if check.verdict() == Verdict::Holds {
        check.judge_goals();
    }
    Ok(check)
}
