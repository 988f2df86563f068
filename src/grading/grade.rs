//! What a grader is told about one algorithm.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::api::Check;
use crate::model::{Channels, Fault};
use crate::problem::Verdict;
use crate::text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grade {
    pub(crate) file: String,
    /// `None` if it could not be checked.
    pub(crate) verdict: Option<Verdict>,
    /// The property that is broken, and the case in which it is.
    pub(crate) failure: Option<(String, String)>,
    pub(crate) costs: Option<GradedCosts>,
    /// A sentence on the violation, the limit or the error, or else remarks on the "holds".
    pub(crate) detail: String,
    pub(crate) covered: String,
    /// The properties that are proved for every n.
    pub(crate) proved: Vec<String>,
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
            let system = run.system();
            let requests = match system.requests {
                _ if system.is_unbounded() => ", unbounded requests".to_owned(),
                Some(each) if each > 1 && !system.requesters.is_empty() => {
                    format!(", {each} requests each")
                }
                _ => String::new(),
            };
            let faults = Fault::ALL.into_iter().zip(run.summary.faults).filter(|spent| spent.1 > 0);
            let faults: String =
                faults.map(|(fault, count)| format!(", {}", fault.counted(count))).collect();
            let order = (system.channels == Channels::Unordered && !system.timing.is_lockstep())
                .then_some(", unordered channels");
            let faults = format!("{}{faults}", order.unwrap_or_default());
            let case = format!(
                "{} on {}{requests}{faults}",
                text::count(run.steps(), "step"),
                system.network.title()
            );
            (check.findings.assertion().unwrap_or(violation.property()).to_owned(), case)
        });
        let detail = match (check.findings.limit, check.violation()) {
            (Some(limit), _) => {
                format!(
                    "limit: {}. {}",
                    limit.name(),
                    check.findings.growth.as_deref().unwrap_or_default()
                )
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
            _ => remarks(check),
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
        }
    }
}

/// What a grader should know about an algorithm that holds.
fn remarks(check: &Check) -> String {
    let textbook = check.findings.textbook().filter(|bounds| {
        check.costs().is_some_and(|costs| !bounds.cover(costs.min_messages(), costs.max_messages()))
    });
    let cost = textbook.map(|bounds| format!("differs from the textbook: {}", bounds.described));
    let warnings = check
        .warnings()
        .iter()
        .map(|warning| warning.kind())
        .unique()
        .map(|kind| format!("warning: {kind}"));
    cost.into_iter().chain(check.notes()).chain(warnings).join("; ")
}
