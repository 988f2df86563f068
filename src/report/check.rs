//! The report of a check, for a person.

use super::{ladder, proofs, wording};
use crate::api::{Check, Run};
use crate::check::Extremes;
use crate::check::plan::measuring::Time;
use crate::draw::diagram::{self, diagram};
use crate::draw::focus::Focus;
use crate::draw::style::{BAD, FAINT, STRONG, UNSURE, paint};
use crate::draw::{final_states, operations, table};
use crate::error::Result;
use crate::model::limits::Limit;
use crate::problem::{LINEARIZABLE, NO_ERROR, Property, Verdict};
use crate::text::{count, grouped, printable};

/// The longest counterexample that is drawn.
const MAX_STEPS: u64 = 400;

/// `next` is the line that says how to keep or replay a counterexample.
pub(crate) fn report(check: &Check, notes: &[String], next: &str, focus: &Focus) -> Result<String> {
    let mut sections = vec![heading(check) + &wording::notes(notes)];
    if let Some(run) = check.counterexample() {
        sections.extend(counterexample(check, run, focus)?);
    }
    sections.push(verdicts(check));
    sections
        .extend(ladder::scope(&check.findings.ladder).filter(|_| check.counterexample().is_none()));
    sections.extend(ladder::warnings(&check.findings.ladder));
    let is_explained = check.findings.search.explains && check.violation().is_none();
    sections.extend(is_explained.then(|| proofs::explanation(&check.findings.ladder.proofs)));
    sections.extend(exact_costs(check));
    sections.extend(chances(check));
    sections.extend(check.violation().map(|violation| {
        let next = check.counterexample().map(|_| format!("{next}\n")).unwrap_or_default();
        let advice =
            check.findings.ladder.advice.as_ref().map(|advice| format!("{}\n", advice.sentence));
        let explanations: String =
            check.findings.explanations().iter().map(|sentence| format!("{sentence}\n")).collect();
        format!(
            "{}\n{explanations}{next}{}",
            paint(BAD, violation.message()),
            advice.unwrap_or_default()
        )
    }));
    Ok(sections.join("\n"))
}

fn heading(check: &Check) -> String {
    let (name, system) = (check.algorithm.name(), check.findings.system());
    let subject = match check.findings.search.family {
        Some(family) => {
            let title = paint(STRONG, printable(&format!("{name} on {}", family.title())));
            format!("{title}: {}, {}", count(check.findings.networks, "network"), system.medium())
        }
        None => wording::subject(name, system),
    };
    format!("{subject}{}\n", check.findings.conditions())
}

fn verdicts(check: &Check) -> String {
    let states = count(check.states(), "state");
    let cases = if check.findings.cases > 1 {
        format!(" of {}", count(check.findings.cases, "case"))
    } else {
        String::new()
    };
    let scope = match check.findings.limit {
        None if check.verdict() == Verdict::Holds => {
            let scope = if check.findings.ladder.rungs.is_empty() || check.findings.cases > 1 {
                cases
            } else {
                " of this case".to_owned()
            };
            format!(" on every schedule{scope} ({states})")
        }
        None => String::new(),
        Some(Limit::Runs(runs)) => {
            format!(
                ". Nothing broke in {}{cases}, which proves nothing of the others.",
                count(runs, "random schedule")
            )
        }
        Some(limit) => format!(", after {states}{cases}. {}", wording::stopped("search", limit)),
    };
    let verdict = paint(wording::style(check.verdict()), check.verdict().word());
    let assertion = check.findings.assertion().map(|words| Property {
        name: printable(words).into_owned().into(),
        description: say!("demands-assertion").into(),
        ..NO_ERROR
    });
    let judged = check.findings.verdicts().into_iter().map(|(property, verdict)| {
        (assertion.as_ref().filter(|_| *property == NO_ERROR).unwrap_or(property), Some(verdict))
    });
    let rows = wording::properties(
        judged.chain(check.findings.unjudged().into_iter().map(|property| (property, None))),
    );
    let growth =
        check.findings.growth.as_ref().map(|growth| paint(UNSURE, printable(growth)) + "\n");
    let bounds = check.findings.rests_on().map(|bounds| wording::sentence(&bounds));
    let gaps = check
        .findings
        .untried_faults()
        .into_iter()
        .map(|gap| paint(UNSURE, wording::sentence(&gap)));
    let bounds: String = bounds
        .into_iter()
        .chain(gaps)
        .chain(proofs::sentences(&check.findings.ladder.proofs))
        .map(|line| format!("  {line}\n"))
        .collect();
    format!(
        "{} {verdict}{scope}\n{bounds}{rows}{}",
        paint(STRONG, "Verdict:"),
        growth.unwrap_or_default()
    )
}

/// The case and the length of a counterexample, in a few words.
fn case(check: &Check, run: &Run) -> String {
    let (system, mut case) = (run.system(), count(run.steps(), "step"));
    if check.findings.search.family.is_some() {
        case += &format!(" on {}", system.network.title());
    }
    if check.findings.search.all_ids {
        case += &format!(", with ids {}", check.findings.job.scenario.ids);
    }
    case
}

fn counterexample(check: &Check, run: &Run, focus: &Focus) -> Result<Vec<String>> {
    let (system, history) = (run.system(), run.history()?);
    let drawing = match run.steps() {
        0 => String::new(),
        steps if steps <= MAX_STEPS && diagram::fits(&history) => {
            diagram(system, &history, false, Some(focus))
        }
        _ => format!("  {}\n", paint(FAINT, "too large to draw; --save writes its steps")),
    };
    let title = format!("{} {}\n", paint(STRONG, "Counterexample:"), case(check, run));
    let is_history = check.findings.job.properties.contains(&LINEARIZABLE)
        && run.violation().is_some_and(|violation| violation.property() == LINEARIZABLE.name);
    let intervals = is_history.then(|| operations::intervals(system, &history.events));
    Ok([Some(title + &drawing), intervals, final_states::final_states(system, &history, focus)]
        .into_iter()
        .flatten()
        .collect())
}

fn exact_costs(check: &Check) -> Option<String> {
    let (findings, mut rows) = (&check.findings, Vec::new());
    let costs = check.costs().filter(|_| findings.system().timing.daemon().is_none());
    if findings.system().has_coins {
        let remark = if findings.job.stabilises() {
            paint(FAINT, wording::time(&findings.job))
        } else {
            String::new()
        };
        rows.extend(
            findings
                .expected_messages
                .map(|messages| ["messages".to_owned(), range(messages), remark]),
        );
    } else if let Some(costs) = costs {
        let beside = findings.textbook().map(|bounds| {
            wording::textbook(&bounds, bounds.cover(costs.min_messages(), costs.max_messages()))
        });
        let formula =
            || check.algorithm.cost().map(|cost| format!("textbook: {}", cost.with_remark()));

        rows.push([
            "messages".to_owned(),
            costs.messages(),
            beside.or_else(formula).unwrap_or_default(),
        ]);
    }
    if let (Time::Known(time), Verdict::Holds) = (findings.time, check.verdict()) {
        rows.push([
            findings.job.unit().to_owned(),
            range(time),
            paint(FAINT, wording::time(&findings.job)),
        ]);
    }
    let kind = findings.job.task.problem.outcomes;
    if let Some((costs, kind)) = check.costs().zip(kind) {
        let scope = if findings.cases > 1 { ", at most, in one case" } else { "" };
        rows.push([
            "outcomes".to_owned(),
            grouped(costs.outcomes()),
            paint(FAINT, format!("{kind}{scope}")),
        ]);
    }
    let title = match () {
        () if findings.system().has_coins => {
            "Expected cost, from the best scheduler and first state to the worst"
        }
        () if findings.job.stabilises() => "Cost over all runs, from any first state",
        () => "Cost over all complete runs",
    };
    (!rows.is_empty()).then(|| format!("{}\n{}", paint(STRONG, title), table::aligned(rows)))
}

fn chances(check: &Check) -> Option<String> {
    let rows = check
        .findings
        .chances()
        .into_iter()
        .map(|(name, chance)| [printable(&name).into_owned(), range(chance)]);
    let title = paint(STRONG, "Chances in the first case, from the worst scheduler to the best");
    (rows.len() > 0).then(|| format!("{title}\n{}", table::aligned(rows)))
}

fn range(values: Extremes) -> String {
    match values.rounded() {
        (least, Some(most)) if least == most => grouped(most),
        (least, Some(most)) => format!("{} to {}", grouped(least), grouped(most)),
        (least, None) => format!("{} or more, without bound", grouped(least)),
    }
}
