//! All that a check has found, over all its cases.

use std::sync::Arc;

use super::definition::{Definition, Replayed};
use super::further_cases::Ladder;
use super::measuring::Time;
use super::method::{CAUSAL_RUNS, takes_turns};
use super::options::Search;
use crate::algorithm::Bounds;
use crate::check::finding::Costs;
use crate::check::finding::Extremes;
use crate::model::System;
use crate::model::faults::Fault;
use crate::model::limits::Limit;
use crate::problem::{Class, NO_ERROR, OwnProperties, Property, UNHEARD, Verdict, Violation};
use crate::simulate::Job;
use itertools::Itertools;

#[derive(Clone, Debug)]
pub(crate) struct Findings {
    pub(crate) algorithm: Definition,
    pub(crate) search: Search,
    /// The last case that was checked.
    pub(crate) job: Job,
    pub(crate) networks: u64,
    pub(crate) cases: u64,
    pub(crate) states: u64,
    pub(crate) counterexample: Option<Replayed>,
    pub(crate) limit: Option<Limit>,
    /// A sentence on what keeps growing, which may explain why the search reached its limit.
    pub(crate) growth: Option<String>,
    pub(super) cut_runs: u64,
    pub(super) costs: Option<Costs>,
    pub(crate) time: Time,
    /// The probability of each `chance`, unless that is out of reach.
    pub(super) chances: Option<Vec<Extremes>>,
    /// The work that measuring those two has taken.
    pub(super) measuring_work: u64,
    /// The expected messages, if costs were asked of an algorithm with coins.
    pub(crate) expected_messages: Option<Extremes>,
    /// With coins, the number of states among which a scheduler can keep the counterexample going.
    pub(crate) trap: Option<usize>,
    pub(crate) worst: Option<Replayed>,
    /// The bound on the backlog, if that bound withheld any request.
    pub(crate) backlog: Option<usize>,
    pub(super) work: u64,
    pub(crate) goals: Vec<Goal>,
    /// The violation of the first `reachable` that has no witness, once all cases are checked.
    pub(super) unreached: Option<Violation>,
    pub(crate) ladder: Ladder,
    /// Whether its cases have every mix of votes, or of binary proposals.
    pub(super) tries_mixes: bool,
    /// Whether they have every set of liars.
    pub(super) tries_liars: bool,
}

/// A property that is `reachable` or waived, and what is known of it.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub(crate) property: Property,
    /// `None` for a waived property, since the problem itself tells when that is achieved.
    pub(super) condition: Option<Arc<dyn OwnProperties>>,
    /// A run that reaches the goal.
    pub(crate) witness: Option<Replayed>,
    /// The limit that stopped a search before it could find a witness or rule one out.
    pub(super) cut_short: Option<Limit>,
}

impl Findings {
    pub(crate) fn verdict(&self) -> Verdict {
        match (self.violation(), self.limit) {
            (Some(_), _) => Verdict::Violated,
            (None, Some(_)) => Verdict::Incomplete,
            (None, None) => Verdict::Holds,
        }
    }

    pub(crate) fn verdicts(&self) -> Vec<(&Property, Verdict)> {
        let verdict = |property| match self.verdict() {
            Verdict::Violated if self.unreached.is_some() => (property, Verdict::Holds),
            Verdict::Violated if !self.is_broken(property) => (property, Verdict::Incomplete),
            verdict => (property, verdict),
        };
        let properties = self.job.properties.iter();
        let goals = self.goals.iter().map(|goal| (&goal.property, self.verdict_on_goal(goal)));
        properties
            .filter(|p| p.class != Class::Waived && (self.is_searched(p) || self.is_broken(p)))
            .map(verdict)
            .chain(goals)
            .collect()
    }

    /// The message of the listing's `assert`, if the violation is a failed assertion.
    pub(crate) fn assertion(&self) -> Option<&str> {
        let violation =
            self.violation().filter(|violation| violation.property() == NO_ERROR.name)?;
        self.algorithm.listing.as_ref()?.assertion(violation.message())
    }

    fn is_broken(&self, property: &Property) -> bool {
        self.violation().is_some_and(|violation| violation.property() == property.name)
    }

    fn is_searched(&self, property: &Property) -> bool {
        property.class == Class::Safety
            || property.class == Class::Liveness && self.system().faults.unlimited.is_none()
    }

    /// Causal exclusion, if requesters take turns. Every algorithm then satisfies `exclusion`, which
    /// therefore says nothing about causal exclusion.
    fn unjudged_causal(&self) -> Option<&Property> {
        let causal = self.job.properties.iter().find(|property| property.class == Class::Causal);
        causal.filter(|_| self.verdict() == Verdict::Holds && takes_turns(self.system()))
    }

    /// The properties that a "holds" does not cover. A random run may still break one, which is then judged.
    pub(crate) fn unjudged(&self) -> Vec<&Property> {
        let liveness =
            self.job.properties.iter().filter(|property| property.class == Class::Liveness);
        liveness
            .filter(|property| !self.is_searched(property) && !self.is_broken(property))
            .chain(self.unjudged_causal())
            .collect()
    }

    pub(crate) fn violation(&self) -> Option<&Violation> {
        let shown = self.counterexample.as_ref().and_then(|run| run.summary.violations().next());
        shown.or(self.unreached.as_ref())
    }

    pub(crate) fn costs(&self) -> Option<Costs> {
        self.costs.filter(|_| self.verdict() == Verdict::Holds)
    }

    /// The name of each `chance` with its probability, if the check holds.
    pub(crate) fn chances(&self) -> Vec<(String, Extremes)> {
        let names = self
            .algorithm
            .chances
            .iter()
            .flat_map(|condition| condition.properties())
            .map(|property| property.name.to_string());
        names
            .zip(self.chances.iter().flatten().copied())
            .filter(|_| self.verdict() == Verdict::Holds)
            .collect()
    }

    /// Sentences that explain the counterexample, or say what may have been meant.
    pub(crate) fn explanations(&self) -> Vec<String> {
        let (Some(run), Some(listing)) = (&self.counterexample, &self.algorithm.listing) else {
            return Vec::new();
        };
        let [choose, toss] = ["choose", "toss"].map(|key| listing.spell(key));
        let steps = run.schedule.steps().collect_vec();
        let cycle = run.summary.cycle_from.map_or(0, |from| (run.summary.steps - from) as usize);
        let has_choice = self.job.features.chooses
            && steps[steps.len() - cycle..].iter().any(|step| step.contains(" choose "));
        let has_timer = self.system().has_patient_timers()
            && listing.paces_itself_by_timers()
            && steps.iter().any(|step| step.split(' ').nth(1) == Some("timer"));
        let trap = self.trap.map(|n| say!("explanation-trap", n));
        let coin = has_choice.then(|| say!("explanation-choice", choose, toss));
        let rounds =
            has_timer.then(|| say!("explanation-timers", line = listing.assumption("synchronous")));
        [trap, coin, rounds].into_iter().flatten().collect()
    }

    /// Whether the check holds for a problem with requests, but has tried only one number of requests.
    pub(crate) fn is_shallow(&self) -> bool {
        self.verdict() == Verdict::Holds
            && self.job.task.problem.has_requests()
            && self.ladder.rungs.is_empty()
    }

    /// Whether the check has several cases or random runs, which MPI ranks can share.
    pub(crate) fn can_be_shared(&self) -> bool {
        let Search { family, all_ids, random_runs, .. } = self.search;
        family.is_some() || all_ids || random_runs.is_some() || self.tries_mixes || self.tries_liars
    }

    pub(crate) fn system(&self) -> &System {
        &self.job.task.system
    }

    /// The cost that the algorithm declares, if the check has only one network to evaluate it on.
    pub(crate) fn textbook(&self) -> Option<Bounds> {
        let spec = &self.algorithm.spec;
        let cost =
            if self.search.all_ids { spec.cost.clone() } else { spec.cost_on(self.system()) };
        cost.filter(|cost| self.networks == 1 && !cost.counts_transfers())?
            .on(self.system(), 0)
            .ok()
    }

    /// The notes for a report, except those that are printed beside the verdict.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut notes = self.algorithm.notes(&self.job);
        notes.extend(
            self.unjudged_causal()
                .map(|Property { name, .. }| say!("note-turns", name, runs = CAUSAL_RUNS)),
        );
        if self.verdict() == Verdict::Holds && self.system().faults.budget[Fault::Crash] > 0 {
            notes.extend(self.job.task.problem.crash_caveat.map(|caveat| caveat.to_string()));
            notes.extend(self.job.task.may_go_unheard().then(|| UNHEARD.to_string()));
        }
        if self.search.costs
            && self.verdict() == Verdict::Holds
            && self.costs.is_none()
            && self.time == Time::None
        {
            notes.push(say!("note-no-costs"));
        }
        if self.verdict() == Verdict::Holds && self.time == Time::OutOfReach {
            notes.push(say!("note-time-out-of-reach", unit = self.job.unit()));
        }
        if self.verdict() == Verdict::Holds
            && !self.algorithm.chances.is_empty()
            && self.chances().is_empty()
        {
            notes.push(if self.system().faults.unlimited.is_some() {
                say!("note-chances-need-budgets")
            } else {
                say!("note-chances-out-of-reach")
            });
        }
        if self.cut_runs > 0 && !self.system().is_unbounded() {
            notes.push(say!("note-runs-cut", n = self.cut_runs));
        }
        notes.extend(self.ladder.notes.iter().cloned());
        notes
    }
}
