//! Shares a check's cases, or its random runs, over MPI ranks.
//!
//! The ranks find the longest prefix of the cases in which nothing breaks. One rank then goes on
//! from there as it would alone, so the result is the same as on one machine.

use super::cases::tries_liars;
use super::cases::{Case, assignments, scenarios, tries_mixes};
use super::checked_prefix::{CheckedPrefix, Passed};
use super::definition::Definition;
use super::options::Search;
use crate::check::workers::Workers;
use crate::model::Scenario;
use crate::model::limits::Watch;
use crate::runtime::Ranks;

const RUNS_A_JOB: u64 = 16;

impl Definition {
    /// An error only ends the prefix: the check that follows meets the same error and reports it.
    pub(crate) fn check_across_ranks(
        &self,
        scenario: &Scenario,
        search: &Search,
        ranks: &Ranks,
    ) -> CheckedPrefix {
        let (started, mut prefix) = (scenario.limits.host.now(), CheckedPrefix::default());
        let (workers, mut watch) =
            (Workers::new(scenario.limits.host, search.threads), Watch::start(&scenario.limits));
        let max_states = search.max_states.unwrap_or(u64::MAX);
        let mut attempt = |job: &_, runs| {
            let case = Case { job, code: &*self.code, search, workers: &workers, max_states };
            Passed::of(case.check(runs, &mut watch).ok()?)
        };
        if search.family.is_some()
            || search.all_ids
            || tries_mixes(self, scenario)
            || tries_liars(scenario)
        {
            let networks = scenarios(self, scenario, search.family).into_iter().flatten();
            let jobs = networks.flat_map(|scenario| {
                assignments(self, scenario, search.all_ids).map_while(|case| self.job(&case).ok())
            });
            let runs = search.random_runs.map(|runs| 0..runs);
            ranks.share_while(
                jobs,
                |job| attempt(&job, runs.clone()),
                |passed| prefix.cases.push(passed),
            );
        } else if let (Some(runs), Ok(job)) = (search.random_runs, self.job(scenario)) {
            let firsts = (0..runs).step_by(RUNS_A_JOB as usize);
            let attempt =
                |first: u64| attempt(&job, Some(first..runs.min(first.saturating_add(RUNS_A_JOB))));
            ranks.share_while(firsts, attempt, |passed| prefix.runs.extend(&passed));
        }
        CheckedPrefix { elapsed: scenario.limits.host.now() - started, ..prefix }
    }
}
