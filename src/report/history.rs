//! The report on a recorded history.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::wording::{stopped, style};
use crate::draw::operations::{Interval, bars};
use crate::draw::style::{clipped, paint};
use crate::history::{Excerpt, Judgement, Recorded, written};
use crate::problem::Verdict;
use crate::text;
use crate::trace::FORMAT;

/// Only this many operations are drawn, which are the last.
const MAX_ROWS: usize = 24;

pub(crate) fn verdict(judgement: &Judgement) -> Verdict {
    match judgement {
        Judgement::Linearizable => Verdict::Holds,
        Judgement::Violated(_) => Verdict::Violated,
        Judgement::Unknown(_) => Verdict::Incomplete,
    }
}

fn process(recorded: &Recorded) -> String {
    recorded.process.as_str().map_or_else(
        || recorded.process.to_string(),
        |name| text::printable(&text::excerpt(name)).into_owned(),
    )
}

fn sentence(Excerpt { operations, failing, possible }: &Excerpt) -> String {
    let (recorded, call, result) = &operations[*failing];
    let did = result.as_ref().map_or("ended".to_owned(), |result| format!("returned {result}"));
    // A long text is cut short, so that several would look alike.
    let is_long = possible.iter().flatten().any(|value| written(value).len() > 30);
    let most = if is_long { 2 } else { 8 };
    let instead = match possible.as_deref() {
        None | Some([]) => ", which no order of these operations allows".to_owned(),
        Some([few @ .., last]) if few.len() < most => {
            let few = few.iter().map(|value| format!("{}, ", written(value))).join("");
            let few = few.strip_suffix(", ").map_or(String::new(), |few| format!("{few} or "));
            format!(", and could only have returned {few}{}", written(last))
        }
        Some(many) => format!(
            ", and could only have returned one of {}",
            text::list(many.iter().map(written), most)
        ),
    };
    let line = recorded.reply_line.unwrap_or(recorded.line);
    text::printable(&format!(
        "On line {line}, {} by process {} {did}{instead}.",
        text::cut(call, 120),
        process(recorded)
    ))
    .into_owned()
}

/// The rows to draw, the position of the one that fails, and the sentences that go with them.
pub(crate) fn timeline(excerpt: &Excerpt) -> (Vec<Interval>, usize, Vec<String>) {
    let all = &excerpt.operations;
    let first = all.iter().position(|own| own.0.ends.is_some()).unwrap_or(0);
    // Old calls with no reply get a sentence in place of rows, if the rows would be many.
    let early = if all.len() > 12 { first } else { 0 };
    let shown = early.max(all.len().saturating_sub(MAX_ROWS)).min(excerpt.failing);
    let interval = |(recorded, call, result): &(Recorded, String, Option<String>)| Interval {
        process: process(recorded),
        text: clipped(&text::printable(&[call].into_iter().chain(result).join(" → ")), 70),
        begins: recorded.begins,
        ends: recorded.ends,
        remark: recorded.reply_line.map_or(format!("line {}, no reply", recorded.line), |last| {
            format!("lines {} to {last}", recorded.line)
        }),
    };
    let calls = text::list(
        all[..early]
            .iter()
            .map(|own| text::printable(&text::cut(&own.1, 40)).into_owned())
            .unique(),
        12,
    );
    let sentences = [
        Some(sentence(excerpt)),
        (early > 0)
            .then(|| format!("Earlier calls with no reply may also have taken effect: {calls}.")),
        (shown > early).then(|| {
            format!(
                "Before these come {}, which --json lists.",
                text::count(shown - early, "further operation")
            )
        }),
    ];
    (
        all[shown..].iter().take(3 * MAX_ROWS).map(interval).collect(),
        excerpt.failing - shown,
        sentences.into_iter().flatten().collect(),
    )
}

pub(crate) fn report(
    file: &str,
    object: &str,
    history: &[Recorded],
    judgement: &Judgement,
) -> String {
    let unanswered = history.iter().filter(|own| own.ends.is_none()).count();
    let keys = history.iter().map(|own| &own.key).filter(|key| !key.is_null()).unique().count();
    let facts = [
        Some(text::count(history.len(), "operation")),
        (keys > 0).then(|| format!("on {}", text::count(keys, "key"))),
        (unanswered > 0).then(|| format!("{} with no reply", text::grouped(unanswered))),
    ];
    let title =
        text::printable(&format!("{file} as {object}: {}", facts.into_iter().flatten().join(", ")))
            .into_owned();
    let word = |word: &str| format!("Verdict: {}", paint(style(verdict(judgement)), word));
    match judgement {
        Judgement::Linearizable if history.is_empty() => {
            format!(
                "{title}\n\n{}, but only because no operation can have happened.\n",
                word("holds")
            )
        }
        Judgement::Linearizable => format!(
            "{title}\n\n{}. This history is linearizable. Nothing is claimed of any other.\n",
            word("holds")
        ),
        Judgement::Unknown(limit) => {
            format!("{title}\n\n{}. {}\n", word("incomplete"), stopped("search", *limit))
        }
        Judgement::Violated(excerpt) => {
            let (intervals, _, sentences) = timeline(excerpt);
            let bars = bars("A part that is already not linearizable", &intervals);
            format!("{title}\n\n{bars}\n{}\n{}\n", word("violated"), sentences.join("\n"))
        }
    }
}

pub(crate) fn json(object: &str, history: &[Recorded], judgement: &Judgement) -> Json {
    let (limit, violation) = match judgement {
        Judgement::Linearizable => (None, None),
        Judgement::Unknown(limit) => (Some(limit.name()), None),
        Judgement::Violated(excerpt @ Excerpt { operations, failing, possible }) => {
            let part = Vec::from_iter(operations.iter().map(|own| &own.0));
            let violation = json!({
                "property": "linearizable", "message": sentence(excerpt), "operation": part[*failing], "possible": possible, "history": part,
            });
            (None, Some(violation))
        }
    };
    json!({ "format": FORMAT, "object": object, "verdict": verdict(judgement), "operations": history.len(), "limit": limit, "violation": violation })
}
