//! The lines and phrases that several reports share.

use anstyle::Style;

use crate::algorithm::Bounds;
use crate::draw::style::{BAD, FAINT, GOOD, STRONG, UNSURE, paint};
use crate::draw::table;
use crate::model::System;
use crate::model::limits::Limit;
use crate::model::timing::Timing;
use crate::problem::{Property, Verdict};
use crate::simulate::Job;
use crate::text::{self, Phrase, grouped};

/// A line for each note.
pub(crate) fn notes(notes: &[String]) -> String {
    notes
        .iter()
        .map(|note| format!("{} {}\n", paint(UNSURE, say!("report-note")), text::printable(note)))
        .collect()
}

/// A note as a sentence of its own.
pub(crate) fn sentence(note: &str) -> String {
    let mut rest = note.chars();
    let first = rest.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default();
    text::printable(&format!("{first}{}.", rest.as_str())).into_owned()
}

/// `parts`, with semicolons between them.
pub(super) fn clauses(parts: impl IntoIterator<Item = String>) -> String {
    let joined = parts.into_iter().reduce(|first, second| say!("report-clauses", first, second));
    joined.unwrap_or_default()
}

/// Such as `echo on ring:5`, in bold.
pub(super) fn title(algorithm: &str, network: &str) -> String {
    paint(STRONG, text::printable(&say!("report-algorithm-on", algorithm, network)))
}

/// What was run, and where.
pub(crate) fn subject(algorithm: &str, system: &System) -> String {
    let network = &system.network;
    say!(
        "report-subject",
        title = title(algorithm, &text::excerpt(network.title())),
        processes = say!("n-processes", n = network.size()),
        links = say!("n-links", n = network.link_count()),
        medium = system.medium()
    )
}

/// Why a run or a search stopped, and the remedy. `what` is the key `run` or `search`.
pub(crate) fn stopped(what: &str, limit: Limit) -> String {
    match limit.flag().or((limit == Limit::Work).then(|| "--effort thorough".to_owned())) {
        Some(flag) => say!("report-stopped-with-remedy", what, limit, flag),
        None => say!("report-stopped", what, limit),
    }
}

pub(crate) fn repeat(command: &str) -> String {
    say!("report-repeat", command) + "\n"
}

pub(crate) fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Holds => GOOD,
        Verdict::Violated => BAD,
        Verdict::Incomplete | Verdict::Waived => UNSURE,
    }
}

/// A line for each property; one without a verdict was not judged.
pub(crate) fn properties<'a>(
    verdicts: impl Iterator<Item = (&'a Property, Option<Verdict>)>,
) -> String {
    table::aligned(verdicts.map(|(property, verdict)| {
        let (mark, word) = match verdict {
            Some(own @ Verdict::Holds) => (paint(GOOD, "✓"), own.word_for_property().to_string()),
            Some(own @ Verdict::Violated) => (paint(BAD, "✗"), paint(BAD, own.word_for_property())),
            Some(own @ Verdict::Incomplete) => {
                (paint(UNSURE, "?"), own.word_for_property().to_string())
            }
            Some(own @ Verdict::Waived) => ("-".to_owned(), paint(UNSURE, own.word_for_property())),
            None => ("-".to_owned(), say!("property-word-not-judged")),
        };
        [format!("{mark} {}", property.name), word, paint(FAINT, &property.description)]
    }))
}

/// `textbook: 4m − 2(n − 1), here 18`, or a warning if the measured cost is not `within` the bounds.
pub(crate) fn textbook(
    Bounds { described: formula, min, max, remark, letters, .. }: &Bounds,
    within: bool,
) -> String {
    let lead = if within {
        say!("report-textbook")
    } else {
        paint(UNSURE, say!("report-unlike-textbook"))
    };
    let formula = if letters.is_empty() {
        formula.clone()
    } else {
        say!("report-formula-with-letters", formula, letters = letters.join(", "))
    };
    let here = match max {
        Some(max) if max == min => grouped(min),
        Some(max) => say!("range-between", least = grouped(min), most = grouped(max)),
        None => say!("range-from", least = grouped(min)),
    };
    let remark = remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
    format!("{lead} {}{remark}", say!("report-formula-here", formula, here))
}

/// What time measures in `job`, in a few words.
pub(crate) fn time(job: &Job) -> Phrase {
    match job.task.system.timing {
        Timing::Asynchronous if job.stabilises() => phrase!("time-of-changes"),
        _ if job.stabilises() => phrase!("time-until-legitimate"),
        Timing::Rounds => phrase!("time-of-rounds"),
        Timing::SharedState { .. } => phrase!("time-of-daemon"),
        Timing::Asynchronous => phrase!("time-of-chain"),
    }
}
