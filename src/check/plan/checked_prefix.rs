//! The first part of a check, which MPI ranks have already done without finding a violation.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::check::finding::Extremes;
use crate::check::finding::{Answer, Costs, Finding};
use crate::model::limits::Limit;

#[derive(Clone, Debug, Default)]
pub(crate) struct CheckedPrefix {
    /// The first cases, if the check has several cases.
    pub(crate) cases: Vec<Passed>,
    /// The sum of the first random runs, if the check has one case.
    pub(crate) runs: Passed,
    pub(crate) elapsed: Duration,
}

impl CheckedPrefix {
    /// Nothing has been checked, but this much of the time has been spent.
    pub(super) fn after(elapsed: Duration) -> Self {
        Self { elapsed, ..Self::default() }
    }
}

/// A finding with no violation, from a search that finished or that took all its random runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Passed {
    /// The number of the next random run; `None` for a search of every schedule.
    pub(crate) runs: Option<u64>,
    pub(crate) states: u64,
    pub(crate) cut_runs: u64,
    backlog: Option<usize>,
    costs: Option<(u64, Option<u64>, u128)>,
    worst: Option<String>,
    expected_messages: Option<Extremes>,
    sends_in_cycle: bool,
}

impl Passed {
    pub(crate) fn of(
        Finding {
            answer,
            states,
            costs,
            worst,
            cut_runs,
            backlog,
            expected_messages,
            sends_in_cycle,
            ..
        }: Finding,
    ) -> Option<Self> {
        let runs = match answer {
            Answer::Holds => None,
            Answer::Unknown(Limit::Runs(runs)) => Some(runs),
            _ => return None,
        };
        let costs = costs.map(|Costs { least, most, outcomes }| (least, most, outcomes));
        Some(Self {
            runs,
            states,
            cut_runs,
            backlog,
            costs,
            expected_messages,
            sends_in_cycle,
            worst: worst.map(|run| run.to_string()),
        })
    }

    pub(crate) fn finding(&self) -> Finding {
        Finding {
            states: self.states,
            cut_runs: self.cut_runs,
            backlog: self.backlog,
            expected_messages: self.expected_messages,
            sends_in_cycle: self.sends_in_cycle,
            costs: self.costs.map(|(least, most, outcomes)| Costs { least, most, outcomes }),
            worst: self.worst.as_ref().and_then(|text| text.parse().ok()),
            ..Finding::new(
                self.runs.map_or(Answer::Holds, |runs| Answer::Unknown(Limit::Runs(runs))),
            )
        }
    }

    /// Adds the random runs that come next.
    pub(crate) fn extend(&mut self, next: &Self) {
        (self.runs, self.states, self.cut_runs) =
            (next.runs, self.states + next.states, self.cut_runs + next.cut_runs);
    }
}
