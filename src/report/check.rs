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
use crate::text::{grouped, printable};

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
            let title = wording::title(name, &family.title());
            say!(
                "report-subject-family",
                title,
                n = check.findings.networks,
                medium = system.medium()
            )
        }
        None => wording::subject(name, system),
    };
    format!("{subject}{}\n", check.findings.conditions())
}

/// The verdict, and how much it covers.
fn verdict(check: &Check) -> String {
    let verdict = paint(wording::style(check.verdict()), check.verdict().word());
    let (states, n) = (say!("n-states", n = check.states()), check.findings.cases);
    match check.findings.limit {
        None if check.verdict() != Verdict::Holds => verdict,
        None if n > 1 => say!("verdict-on-several-cases", verdict, n, states),
        None if check.findings.ladder.rungs.is_empty() => {
            say!("verdict-on-every-schedule", verdict, states)
        }
        None => say!("verdict-on-this-case", verdict, states),
        Some(Limit::Runs(runs)) => {
            let schedules = say!("n-random-schedules", n = runs);
            if n > 1 {
                say!("verdict-after-random-runs-of-cases", verdict, schedules, n)
            } else {
                say!("verdict-after-random-runs", verdict, schedules)
            }
        }
        Some(limit) => {
            let stopped = wording::stopped("search", limit);
            if n > 1 {
                say!("verdict-after-states-of-cases", verdict, states, n, stopped)
            } else {
                say!("verdict-after-states", verdict, states, stopped)
            }
        }
    }
}

fn verdicts(check: &Check) -> String {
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
        "{} {}\n{bounds}{rows}{}",
        paint(STRONG, say!("verdict-title")),
        verdict(check),
        growth.unwrap_or_default()
    )
}

/// The case and the length of a counterexample, in a few words.
fn case(check: &Check, run: &Run) -> String {
    let (system, mut case) = (run.system(), say!("n-steps", n = run.steps()));
    if check.findings.search.family.is_some() {
        case = say!("report-steps-on", steps = case, network = system.network.title());
    }
    if check.findings.search.all_ids {
        case = say!("report-case-with-ids", case, ids = check.findings.job.scenario.ids);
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
        _ => format!("  {}\n", paint(FAINT, say!("report-run-too-large"))),
    };
    let title = format!("{} {}\n", paint(STRONG, say!("report-counterexample")), case(check, run));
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
                .map(|messages| [say!("report-messages"), range(messages), remark]),
        );
    } else if let Some(costs) = costs {
        let beside = findings.textbook().map(|bounds| {
            wording::textbook(&bounds, bounds.cover(costs.min_messages(), costs.max_messages()))
        });
        let formula = || {
            check
                .algorithm
                .cost()
                .map(|cost| format!("{} {}", say!("report-textbook"), cost.with_remark()))
        };

        rows.push([
            say!("report-messages"),
            costs.messages(),
            beside.or_else(formula).unwrap_or_default(),
        ]);
    }
    if let (Time::Known(time), Verdict::Holds) = (findings.time, check.verdict()) {
        rows.push([
            say!("time-unit", unit = findings.job.unit()),
            range(time),
            paint(FAINT, wording::time(&findings.job)),
        ]);
    }
    let kind = findings.job.task.problem.outcomes;
    if let Some((costs, kind)) = check.costs().zip(kind) {
        let meaning = if findings.cases > 1 {
            say!("report-outcomes-in-one-case", kind)
        } else {
            kind.to_string()
        };
        rows.push([say!("report-outcomes"), grouped(costs.outcomes()), paint(FAINT, meaning)]);
    }
    let title = match () {
        () if findings.system().has_coins => {
            say!("report-expected-cost")
        }
        () if findings.job.stabilises() => say!("report-cost-from-any-state"),
        () => say!("report-cost-of-complete-runs"),
    };
    (!rows.is_empty()).then(|| format!("{}\n{}", paint(STRONG, title), table::aligned(rows)))
}

fn chances(check: &Check) -> Option<String> {
    let rows = check
        .findings
        .chances()
        .into_iter()
        .map(|(name, chance)| [printable(&name).into_owned(), range(chance)]);
    let title = paint(STRONG, say!("report-chances"));
    (rows.len() > 0).then(|| format!("{title}\n{}", table::aligned(rows)))
}

fn range(values: Extremes) -> String {
    match values.rounded() {
        (least, Some(most)) if least == most => grouped(most),
        (least, Some(most)) => say!("range-between", least = grouped(least), most = grouped(most)),
        (least, None) => say!("range-without-bound", least = grouped(least)),
    }
}
