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
    let (call, process) = (text::cut(call, 120), process(recorded));
    let line = recorded.reply_line.unwrap_or(recorded.line);
    let fact = match result {
        Some(result) => say!("history-returned", line, call, process, result),
        None => say!("history-ended", line, call, process),
    };
    // A long text is cut short, so that several would look alike.
    let is_long = possible.iter().flatten().any(|value| written(value).len() > 30);
    let most = if is_long { 2 } else { 8 };
    let sentence = match possible.as_deref() {
        None | Some([]) => say!("history-no-reply-possible", fact),
        Some([only]) => say!("history-one-reply-possible", fact, reply = written(only)),
        Some([few @ .., last]) if few.len() < most => {
            let (others, last) = (few.iter().map(written).join(", "), written(last));
            say!("history-few-replies-possible", fact, others, last)
        }
        Some(many) => {
            let replies = text::list(many.iter().map(written), most);
            say!("history-many-replies-possible", fact, replies)
        }
    };
    text::printable(&sentence).into_owned()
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
        remark: match recorded.reply_line {
            Some(last) => say!("history-lines", first = recorded.line, last),
            None => say!("history-line-unanswered", line = recorded.line),
        },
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
        (early > 0).then(|| say!("history-earlier-calls", calls)),
        (shown > early).then(|| say!("history-further-operations", n = shown - early)),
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
        Some(say!("n-operations", n = history.len())),
        (keys > 0).then(|| say!("history-keys", n = keys)),
        (unanswered > 0).then(|| say!("history-unanswered", n = unanswered)),
    ];
    let facts = facts.into_iter().flatten().join(", ");
    let title = say!("history-title", file, object, facts);
    let verdict = paint(style(verdict(judgement)), verdict(judgement).word());
    let body = match judgement {
        Judgement::Linearizable if history.is_empty() => say!("history-verdict-empty", verdict),
        Judgement::Linearizable => say!("history-verdict-holds", verdict),
        Judgement::Unknown(limit) => {
            format!("{}. {}", say!("history-verdict", verdict), stopped("search", *limit))
        }
        Judgement::Violated(excerpt) => {
            let (intervals, _, sentences) = timeline(excerpt);
            let bars = bars(&say!("history-excerpt-title"), &intervals);
            format!("{bars}\n{}\n{}", say!("history-verdict", verdict), sentences.join("\n"))
        }
    };
    format!("{}\n\n{body}\n", text::printable(&title))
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
