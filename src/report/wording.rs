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
use crate::text::{self, count, grouped};

/// A line for each note.
pub(crate) fn notes(notes: &[String]) -> String {
    notes
        .iter()
        .map(|note| format!("{} {}\n", paint(UNSURE, "note:"), text::printable(note)))
        .collect()
}

/// A note as a sentence of its own.
pub(crate) fn sentence(note: &str) -> String {
    let mut rest = note.chars();
    let first = rest.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default();
    text::printable(&format!("{first}{}.", rest.as_str())).into_owned()
}

/// What was run, and where.
pub(crate) fn subject(algorithm: &str, system: &System) -> String {
    let network = &system.network;
    let title = format!("{algorithm} on {}", text::excerpt(network.title()));
    let channels = system.medium();
    let (processes, links) =
        (count(network.size(), "process"), count(network.link_count(), "link"));
    format!("{}: {processes}, {links}, {channels}", paint(STRONG, text::printable(&title)))
}

/// Why a run or a search stopped, and the remedy.
pub(crate) fn stopped(what: &str, limit: Limit) -> String {
    let flag = limit.flag().or((limit == Limit::Work).then(|| "--effort thorough".to_owned()));
    let remedy = flag.map(|flag| format!("; {flag} raises it"));
    format!("The {what} came to {limit}{}.", remedy.unwrap_or_default())
}

pub(crate) fn repeat(command: &str) -> String {
    format!("To repeat it: {command}\n")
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
            None => ("-".to_owned(), "not judged".to_owned()),
        };
        [format!("{mark} {}", property.name), word, paint(FAINT, &property.description)]
    }))
}

/// `textbook: 4m − 2(n − 1), here 18`, or a warning if the measured cost is not `within` the bounds.
pub(crate) fn textbook(
    Bounds { described: formula, min, max, remark, letters, .. }: &Bounds,
    within: bool,
) -> String {
    let lead =
        if within { "textbook:".to_owned() } else { paint(UNSURE, "differs from the textbook:") };
    let formula = if letters.is_empty() {
        formula.clone()
    } else {
        format!("{formula} with {}", letters.join(", "))
    };
    let here = match max {
        Some(max) if max == min => grouped(min),
        Some(max) => format!("{} to {}", grouped(min), grouped(max)),
        None => format!("{} or more", grouped(min)),
    };
    let remark = remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
    format!("{lead} {formula}, here {here}{remark}")
}

/// What time measures in `job`, in a few words.
pub(crate) fn time(job: &Job) -> &'static str {
    match job.task.system.timing {
        Timing::Asynchronous if job.stabilises() => {
            "that change a variable, until it is legitimate for good"
        }
        _ if job.stabilises() => "until it is legitimate for good",
        Timing::Rounds => "up to the last in which a message is received",
        Timing::SharedState { .. } => "of the daemon, until nothing is enabled",
        Timing::Asynchronous => "the longest chain of messages",
    }
}
