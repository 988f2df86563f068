//! What the page is given about a check.

use serde::Serialize;

use super::Scene;
use crate::api::Check;
use crate::error::Result;

use crate::problem::Verdict;
use crate::{report, text};

#[derive(Serialize)]
pub(super) struct Checked {
    verdict: Verdict,
    /// What was found, in a few sentences.
    summary: String,
    /// The counterexample.
    scene: Option<Scene>,
    /// The output of `jeton check`, first as text and then as JSON.
    report: String,
    json: Option<String>,
    /// With costs, the schedule of a run that takes the most messages.
    worst: Option<String>,
}

impl Checked {
    pub(super) fn new(check: &Check, notes: &[String], with_json: bool) -> Result<Self> {
        Ok(Self {
            verdict: check.verdict(),
            summary: summary(check),
            scene: check.counterexample().map(|run| Scene::of(run, Vec::new())).transpose()?,
            report: plain_report(check, &[notes, &check.findings.remarks()].concat())?,
            json: with_json.then(|| check.json()).transpose()?.map(|json| json.to_string()),
            worst: check.worst_run().map(|run| Ok(run.schedule()?.to_string())).transpose()?,
        })
    }
}

/// The report of `check`, without its colours.
pub(super) fn plain_report(check: &Check, notes: &[String]) -> Result<String> {
    Ok(anstream::adapter::strip_str(&report::check::report(check, notes, "", &Default::default())?)
        .to_string())
}

fn summary(check: &Check) -> String {
    let has_climbed = !check.findings.ladder.rungs.is_empty();
    match (check.violation(), check.findings.limit) {
        (Some(violation), _) if !has_climbed && check.findings.cases == 1 => {
            violation.message().to_owned()
        }
        (Some(violation), _) => {
            let advice =
                check.findings.ladder.advice.as_ref().map(|advice| format!(" {}", advice.sentence));
            let covered = check.findings.covered();
            say!("summary-violated", covered, violation = violation.message())
                + &advice.unwrap_or_default()
        }
        (None, Some(limit)) => {
            let growth = check.findings.growth.as_deref().unwrap_or_default();
            format!("{} {growth}", say!("summary-incomplete", n = check.states(), limit))
        }
        (None, None) => {
            let verdicts = check.findings.verdicts().into_iter();
            let waived =
                verdicts.filter(|judged| judged.1 == Verdict::Waived).map(|judged| judged.0);
            let open = Vec::from_iter(
                waived.chain(check.findings.unjudged()).map(|open| format!("`{}`", open.name)),
            );
            let covered = check.findings.covered();
            let mut sentences = vec![match open.is_empty() {
                true => say!("summary-holds", covered),
                false => say!("summary-holds-but", open = text::list(open, 6), covered),
            }];
            let suited = || say!("summary-suits", n = check.findings.networks);
            sentences.extend(check.findings.search.family.map(|_| suited()));
            sentences.extend(has_climbed.then(|| say!("summary-further-cases")));
            let bounds =
                check.findings.rests_on().into_iter().chain(check.findings.untried_faults());
            sentences.extend(bounds.map(|bound| report::sentence(&bound)));
            sentences.extend(report::proofs::sentences(&check.findings.ladder.proofs));
            sentences.extend(
                check.costs().map(|costs| say!("summary-messages", messages = costs.messages())),
            );
            sentences.extend(
                check
                    .warnings()
                    .iter()
                    .map(|warning| say!("summary-warning", warning = warning.message())),
            );
            sentences
                .extend(check.findings.remarks().iter().map(|note| say!("summary-note", note)));
            sentences.join(" ")
        }
    }
}
