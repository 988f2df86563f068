//! Checks the cases that were asked for, one after another, and adds up what they find.

use super::cases::tries_liars;
use super::cases::{Case, assignments, scenarios, tries_mixes};
use super::checked_prefix::{CheckedPrefix, Passed};
use super::definition::{Definition, Replayed};
use super::findings::{Findings, Goal};
use super::measuring::Time;
use super::options::Search;
use super::symmetry::likeness;
use crate::check::finding::{Answer, Extremes, Finding};
use crate::check::workers::Workers;
use crate::error::{Error, Result, refuse};
use crate::model::Scenario;
use crate::model::limits::{Limit, Watch};
use crate::model::step::not_deterministic;
use crate::model::timing::Timing;
use crate::model::workload::Demand;
use crate::problem::Verdict;
use crate::simulate::{Ending, Job, Summary};
use crate::trace::Schedule;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The most cases that are searched together.
const MAX_MERGED: usize = 4096;

impl Definition {
    /// Whether cases that differ only in their proposals can be searched as one, from all their first states.
    fn may_merge_mixes(&self, scenario: &Scenario) -> bool {
        self.spec.timing(scenario) == Timing::Rounds
            && self.problem().demand == Demand::Proposals
            && self.chances.is_empty()
            && self.listing.as_ref().is_some_and(|listing| !listing.keeps_reading_proposal())
    }
}

impl Findings {
    /// Checks only the cases that `scenario` and `search` name, without the ladder.
    pub(super) fn of_cases(
        algorithm: &Definition,
        scenario: &Scenario,
        search: &Search,
        prefix: &CheckedPrefix,
    ) -> Result<Self> {
        if search.costs && search.random_runs.is_some() {
            refuse!("costs-of-random-runs");
        }
        if scenario.faults.are_simulated() {
            return Err(Error::new(say!("faults-by-chance-in-check"))
                .with_help(say!("faults-by-chance-in-check-help")));
        }
        if search.costs && scenario.faults.are_checked() {
            refuse!("costs-with-faults");
        }
        let (workers, mut watch) = (
            Workers::new(scenario.limits.host, search.threads),
            Watch::start(&scenario.limits).backdated(prefix.elapsed),
        );
        let mut check: Option<Self> = None;
        let (mut unsuited, tries_mixes) = (None, tries_mixes(algorithm, scenario));
        let merges = tries_mixes
            && search.random_runs.is_none()
            && !search.costs
            && !search.plain
            && prefix.cases.is_empty()
            && algorithm.may_merge_mixes(scenario);
        let tries_liars = tries_liars(scenario);
        'networks: for scenario in scenarios(algorithm, scenario, search.family)? {
            let batches = assignments(algorithm, scenario, search.all_ids).chunks(if merges {
                MAX_MERGED
            } else {
                1
            });
            let mut seen = FxHashSet::default();
            for (position, batch) in batches.into_iter().enumerate() {
                let jobs: Vec<Job> = match batch.map(|case| algorithm.job(&case)).collect() {
                    Ok(jobs) => jobs,
                    Err(error) => {
                        unsuited = Some(error);
                        continue 'networks;
                    }
                };
                let check = check.get_or_insert_with(|| Self::empty(algorithm, search, &jobs[0]));
                check.networks += u64::from(position == 0);
                (check.tries_mixes, check.tries_liars) = (tries_mixes, tries_liars);
                for job in check.add_alike(jobs, &workers, &mut watch) {
                    if search.skips_alike() && likeness(&job).is_some_and(|like| !seen.insert(like))
                    {
                        check.cases += 1;
                        continue;
                    }
                    check.add_case(job, prefix, &workers, &mut watch)?;
                    if check.counterexample.is_some()
                        || !matches!(check.limit, None | Some(Limit::Runs(_)))
                    {
                        break 'networks;
                    }
                }
            }
        }
        let none_suits = || Error::new(say!("family-unsuited", algorithm = algorithm.spec.name));
        check
            .map(|check| Self { work: watch.work, ..check })
            .ok_or_else(|| unsuited.unwrap_or_else(none_suits))
    }

    fn empty(algorithm: &Definition, search: &Search, job: &Job) -> Self {
        Self {
            algorithm: algorithm.clone(),
            search: search.clone(),
            job: job.clone(),
            networks: 0,
            cases: 0,
            states: 0,
            counterexample: None,
            limit: None,
            growth: None,
            cut_runs: 0,
            costs: None,
            worst: None,
            backlog: None,
            work: 0,
            goals: Goal::all(algorithm, job),
            unreached: None,
            ladder: Default::default(),
            tries_mixes: false,
            tries_liars: false,
            time: Time::None,
            chances: Some(Vec::new()),
            measuring_work: 0,
            expected_messages: None,
            trap: None,
        }
    }

    /// Searches together those of `jobs` that the problem judges alike, and returns those that are not known to hold.
    fn add_alike(&mut self, jobs: Vec<Job>, workers: &Workers, watch: &mut Watch) -> Vec<Job> {
        if jobs.len() == 1 {
            return jobs;
        }
        let (mut groups, mut open) = (IndexMap::<_, Vec<Job>>::new(), Vec::new());
        for job in jobs {
            let system = &job.task.system;
            groups
                .entry((
                    system.liars.clone(),
                    job.scenario.ids.to_string(),
                    system.unanimous_proposal(),
                ))
                .or_default()
                .push(job);
        }
        for group in groups.into_values() {
            let max_states = self.search.max_states.unwrap_or(u64::MAX).saturating_sub(self.states);
            let case = Case {
                job: &group[0],
                code: &*self.algorithm.code,
                search: &self.search,
                workers,
                max_states,
            };
            match (group.len() > 1).then(|| case.holds_with(&group[1..], watch)) {
                Some(Some(states)) => {
                    (self.states, self.cases, self.job) =
                        (self.states + states, self.cases + group.len() as u64, group[0].clone())
                }
                _ => open.extend(group),
            }
        }
        open
    }

    fn add_case(
        &mut self,
        job: Job,
        prefix: &CheckedPrefix,
        workers: &Workers,
        watch: &mut Watch,
    ) -> Result<()> {
        if self.search.costs && job.task.system.is_unbounded() {
            refuse!("costs-with-unbounded-requests");
        }
        let max_states = self.search.max_states.unwrap_or(u64::MAX).saturating_sub(self.states);
        let is_affordable = |known: &&Passed| known.runs.is_some() || known.states <= max_states;
        let case = Case {
            job: &job,
            code: &*self.algorithm.code,
            search: &self.search,
            workers,
            max_states,
        };
        let runs = self.search.random_runs.map(|runs| prefix.runs.runs.unwrap_or(0)..runs);
        let known = prefix.cases.get(self.cases as usize).filter(is_affordable);
        let Finding {
            answer,
            states,
            costs,
            worst,
            cut_runs,
            backlog,
            expected_messages,
            sends_in_cycle,
            trap,
            ..
        } = known.map_or_else(|| case.check(runs, watch), |known| Ok(known.finding()))?;
        let (states, cut_runs) = (states + prefix.runs.states, cut_runs + prefix.runs.cut_runs);
        if matches!(answer, Answer::Unknown(_)) {
            self.growth = case.growth();
        }
        if matches!(answer, Answer::Holds) {
            let is_timed = self.search.costs
                && !self.search.skips_time
                && (costs.is_some() || job.stabilises());
            if is_timed && self.time != Time::OutOfReach {
                case.add_time(&mut self.time, sends_in_cycle, watch, &mut self.measuring_work);
            }
            if let Some(before) = self.chances.take_if(|_| !self.algorithm.chances.is_empty()) {
                let found =
                    case.chances(&self.algorithm.chances, watch, &mut self.measuring_work)?;
                self.chances = found.map(|found| {
                    before
                        .into_iter()
                        .zip_longest(found)
                        .map(|both| both.reduce(Extremes::joined))
                        .collect()
                });
            }
        }
        self.expected_messages =
            self.expected_messages.into_iter().chain(expected_messages).reduce(Extremes::joined);
        self.trap = trap;
        self.backlog = self.backlog.or(backlog.filter(|_| !matches!(answer, Answer::Violated(_))));
        self.job = job;
        (self.cases, self.states, self.cut_runs) =
            (self.cases + 1, self.states + states, self.cut_runs + cut_runs);
        self.limit = match answer {
            Answer::Holds => None,
            Answer::Unknown(Limit::States(most)) => {
                Some(Limit::States(self.search.max_states.unwrap_or(most)))
            }
            Answer::Unknown(limit) => Some(limit),
            Answer::Violated(schedule) => {
                let run = self.confirmed(*schedule, Summary::has_failed)?;
                if run.summary.verdict() == Verdict::Violated {
                    self.counterexample = Some(run);
                    None
                } else {
                    self.growth = run.summary.overrun;
                    let Ending::Limit(limit) = run.summary.ending else {
                        unreachable!("a run that fails and breaks nothing ends in an overrun")
                    };
                    Some(limit)
                }
            }
        };
        if let Some(costs) = costs {
            if self.costs.is_none_or(|before| costs.exceeds(&before)) {
                let is_worst = |run: &Summary| {
                    run.ending == Ending::Finished && Some(run.messages()) == costs.max_messages()
                };
                self.worst =
                    worst.map(|schedule| self.confirmed(schedule, is_worst)).transpose()?;
                // The replay may fail, since it also judges causal exclusion, which the search does not.
                self.counterexample = self.worst.clone().filter(|run| run.summary.has_failed());
            }
            self.costs = Some(self.costs.map_or(costs, |before| before.joined(costs)));
        }
        Ok(())
    }

    /// Replays a schedule in the simulator, to confirm that it `shows` what the search has found.
    fn confirmed(&self, schedule: Schedule, shows: impl Fn(&Summary) -> bool) -> Result<Replayed> {
        let run = self.algorithm.replay(&self.job.scenario, schedule);
        run.ok()
            .filter(|run| shows(&run.summary))
            .ok_or_else(|| not_deterministic(&say!("replay-went-otherwise")))
    }
}
