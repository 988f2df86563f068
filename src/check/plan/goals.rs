//! `reachable` properties: each is searched for as a violation of its negation.

use std::sync::Arc;

use super::checked_prefix::CheckedPrefix;
use super::definition::Definition;
use super::findings::{Findings, Goal};
use super::options::{Effort, Search};
use crate::error::Result;
use crate::model::Scenario;
use crate::model::failure::Overrun;
use crate::model::limits::Limit;
use crate::problem::{Class, Negation, Verdict};
use crate::simulate::Job;

const FIRST_RUNS: u64 = 64;

impl Goal {
    pub(super) fn all(algorithm: &Definition, job: &Job) -> Vec<Self> {
        let goal =
            |property, condition| Self { property, condition, witness: None, cut_short: None };
        let reachable = algorithm.reachable.iter().flat_map(|condition| {
            condition
                .properties()
                .into_iter()
                .map(|property| goal(property, Some(condition.clone())))
        });
        let waived = job.properties.iter().filter(|property| property.class == Class::Waived);
        let declared = algorithm.spec.declaration.iter().flat_map(|problem| problem.reachable());
        reachable
            .chain(declared.chain(waived.cloned()).map(|property| goal(property, None)))
            .collect()
    }
}

impl Findings {
    /// Looks in the cases of `scenario` and `search` for each witness that is still lacking.
    pub(super) fn seek_witnesses(
        &mut self,
        scenario: &Scenario,
        search: &Search,
        prefix: &CheckedPrefix,
    ) -> Result<()> {
        let search = Search { costs: false, effort: Effort::Quick, ..search.clone() };
        let is_open = |goal: &&mut Goal| {
            goal.witness.is_none() && !matches!(goal.cut_short, Some(Limit::Overrun(Overrun::Step)))
        };
        for goal in self.goals.iter_mut().filter(is_open) {
            let mut negated = self.algorithm.without_goals();
            match &goal.condition {
                Some(condition) => negated.own.push(Arc::new(Negation(condition.clone()))),
                None => negated.spec.sought = Some(goal.property.name.to_string()),
            }
            let is_reached = |check: &Self| {
                check.violation().is_some_and(|found| found.property() == goal.property.name)
            };
            // Under unlimited faults a search must first close the local graphs, so a few random runs go before it.
            let is_sampled = scenario.faults.unlimited.is_some() && search.random_runs.is_none();
            let sampled = is_sampled.then(|| {
                Self::of_cases(&negated, scenario, &search.clone().random(FIRST_RUNS), prefix)
            });
            let check = match sampled.transpose()?.filter(is_reached) {
                Some(check) => check,
                None => Self::of_cases(&negated, scenario, &search, prefix)?,
            };
            let is_reached = is_reached(&check);
            if let Some(run) = check.counterexample.filter(|_| is_reached) {
                goal.witness = Some(self.algorithm.replay(&run.job.scenario, run.schedule)?);
            }
            if let Some(Limit::Overrun(Overrun::Step)) = check.limit {
                (goal.cut_short, self.growth) = (check.limit, check.growth);
            } else if search.random_runs.is_none() || self.search.random_runs.is_some() {
                goal.cut_short = goal.cut_short.or(check.limit);
            }
        }
        Ok(())
    }

    /// Call this once all cases hold. A goal with no witness is then a violation, unless a limit cut its
    /// search short.
    pub(super) fn judge_goals(&mut self) {
        let unreached = || self.goals.iter().filter(|goal| goal.witness.is_none());
        let Some(Goal { property, .. }) = unreached().find(|goal| goal.cut_short.is_none()) else {
            self.limit = unreached().find_map(|goal| goal.cut_short);
            return;
        };
        let name = &property.name;
        self.unreached = Some(property.broken(match property.class {
            Class::Waived => {
                say!("goal-never-achieved", name)
            }
            _ => say!("goal-never-reached", name),
        }));
    }

    pub(super) fn verdict_on_goal(&self, goal: &Goal) -> Verdict {
        match goal.witness {
            Some(_) if goal.property.class == Class::Waived => Verdict::Waived,
            Some(_) => Verdict::Holds,
            None if self.unreached.is_some() && goal.cut_short.is_none() => Verdict::Violated,
            None => Verdict::Incomplete,
        }
    }
}
