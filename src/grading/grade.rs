//! What a grader is told about one algorithm.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::remarks::Remarks;
use crate::api::{Check, Run};
use crate::model::Channels;
use crate::problem::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grade {
    pub(crate) file: String,
    /// `None` if it could not be checked.
    pub(crate) verdict: Option<Verdict>,
    /// The property that is broken, and the case in which it is.
    pub(crate) failure: Option<(String, String)>,
    pub(crate) costs: Option<GradedCosts>,
    /// A sentence on the violation, the limit or the error, or else caveats on the "holds".
    pub(crate) detail: String,
    pub(crate) covered: String,
    /// The properties that are proved for every n.
    pub(crate) proved: Vec<String>,
    pub(crate) remarks: Remarks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradedCosts {
    pub(crate) min_messages: u64,
    /// `None` if there is no bound.
    pub(crate) max_messages: Option<u64>,
    /// The number of outcomes, as text, since a JSON number cannot hold every count.
    pub(crate) outcomes: String,
}

impl Grade {
    pub(crate) fn of(check: &Check) -> Self {
        let failure = check.counterexample().zip(check.violation()).map(|(run, violation)| {
            (check.findings.assertion().unwrap_or(violation.property()).to_owned(), case(run))
        });
        let detail = match (check.findings.limit, check.violation()) {
            (Some(limit), _) => {
                let growth = check.findings.growth.as_deref().unwrap_or_default();
                format!("{}. {growth}", say!("grade-limit", limit = limit.name()))
            }
            (_, Some(violation)) => {
                let advice =
                    check.findings.ladder.advice.iter().map(|advice| advice.sentence.as_str());
                let explanations = check.findings.explanations();
                [violation.message()]
                    .into_iter()
                    .chain(explanations.iter().map(String::as_str))
                    .chain(advice)
                    .join(" ")
            }
            _ => caveats(check),
        };
        let costs = check.costs().map(|costs| GradedCosts {
            min_messages: costs.min_messages(),
            max_messages: costs.max_messages(),
            outcomes: costs.outcomes().to_string(),
        });
        let proved = check.findings.ladder.proofs.claims.iter().filter(|claim| claim.is_proved);
        Self {
            file: String::new(),
            verdict: Some(check.verdict()),
            failure,
            costs,
            detail,
            covered: check.findings.covered(),
            proved: proved.map(|claim| claim.property.clone()).collect(),
            remarks: Remarks::default(),
        }
    }
}

/// `clauses` as one sentence.
pub(crate) fn joined(clauses: impl Iterator<Item = String>) -> String {
    let clauses = clauses.filter(|clause| !clause.is_empty());
    clauses.reduce(|first, second| say!("grade-clauses", first, second)).unwrap_or_default()
}

/// The length of a counterexample, and the case that it needs.
fn case(run: &Run) -> String {
    let system = run.system();
    let length = say!("grade-case", n = run.steps(), network = system.network.title());
    let requests = match system.requests {
        _ if system.is_unbounded() => Some(say!("grade-unbounded-requests")),
        Some(n @ 2..) if !system.requesters.is_empty() => Some(say!("grade-requests-each", n)),
        _ => None,
    };
    let order = (system.channels == Channels::Unordered && !system.timing.is_lockstep())
        .then(|| say!("grade-unordered-channels"));
    let faults = run.summary.faults().map(|(fault, count)| fault.counted(count));
    [length].into_iter().chain(requests).chain(order).chain(faults).join(", ")
}

/// What a grader should know about an algorithm that holds.
fn caveats(check: &Check) -> String {
    let textbook = check.findings.textbook().filter(|bounds| {
        check.costs().is_some_and(|costs| !bounds.cover(costs.min_messages(), costs.max_messages()))
    });
    let cost = textbook.map(|bounds| say!("grade-differs-from-textbook", cost = bounds.described));
    let warnings = check
        .warnings()
        .iter()
        .map(|warning| warning.kind())
        .unique()
        .map(|kind| say!("grade-warning", kind));
    joined(cost.into_iter().chain(check.notes()).chain(warnings))
}
