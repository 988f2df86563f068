//! The operations on a register or an object, as intervals of steps.

use super::style::clipped;
use super::style::{FAINT, STRONG, paint};
use super::table;
use crate::model::value::Value;
use crate::model::{Announcement, Input, System};
use crate::trace::{Cause, Event, words};

/// Only the latest operations are drawn, up to this many.
const MAX_OPERATIONS: usize = 24;

struct Operation<'a> {
    invocation: &'a Event,
    input: Input,
    /// The positions in the run's events at which the operation begins and ends.
    begins: usize,
    end: Option<(usize, &'a Announcement)>,
}

fn operations(events: &[Event]) -> Vec<Operation<'_>> {
    let mut operations = Vec::<Operation>::new();
    for (position, event) in events.iter().enumerate() {
        if let Cause::Input(input) = event.cause {
            operations.push(Operation { invocation: event, input, begins: position, end: None });
        }
        if let Some(response) = event.announced.first()
            && let Some(own) =
                operations.iter_mut().rfind(|own| own.invocation.process == event.process)
        {
            own.end = Some((position, response));
        }
    }
    operations.split_off(operations.len().saturating_sub(MAX_OPERATIONS))
}

/// An operation, between two moments that are only compared.
pub(crate) struct Interval {
    pub(crate) process: String,
    pub(crate) text: String,
    pub(crate) begins: usize,
    pub(crate) ends: Option<usize>,
    pub(crate) remark: String,
}

/// For each interval, the ranks of its two ends among all. One that never ends reaches past the others.
pub(super) fn columns(intervals: &[Interval]) -> Vec<(usize, usize)> {
    let mut ends =
        Vec::from_iter(intervals.iter().flat_map(|own| [Some(own.begins), own.ends]).flatten());
    ends.sort_unstable();
    let rank = |end| ends.partition_point(|&other| other < end);
    intervals.iter().map(|own| (rank(own.begins), rank(own.ends.unwrap_or(usize::MAX)))).collect()
}

/// Draws a row for each interval. The bars show the order of their ends, not durations.
pub(crate) fn bars(title: &str, intervals: &[Interval]) -> String {
    let width = if intervals.len() > 12 { 1 } else { 3 };
    let row = |(own, (left, right)): (&Interval, (usize, usize))| {
        let end = if own.ends.is_some() { "┤" } else { "…" };
        let bar =
            format!("{}├{}{end}", " ".repeat(width * left), "─".repeat(width * (right - left) - 1));
        [own.process.clone(), own.text.clone(), bar, paint(FAINT, &own.remark)]
    };
    format!(
        "{}\n{}",
        paint(STRONG, title),
        table::aligned(intervals.iter().zip(columns(intervals)).map(row))
    )
}

/// Draws the operations of a run.
pub(crate) fn intervals(system: &System, events: &[Event]) -> String {
    let interval = |Operation { invocation, input, begins, end }: &Operation| {
        let text = match (input.value(), end) {
            _ if let Some(operation) = system.shown_input(*input) => {
                let reply = end.and_then(|end| {
                    if let Value::Symbol(_, mut fields) = end.1.value() {
                        fields.pop()
                    } else {
                        None
                    }
                });
                let texts = [operation]
                    .into_iter()
                    .chain(reply)
                    .map(|value| value.abridged().text(&|p| system.shown(p)));
                clipped(&crate::text::printable(&itertools::join(texts, " → ")), 60)
            }
            (Some(value), _) => words::input(&format!("{input}({value})")),
            (_, Some((_, Announcement::Read(value)))) => {
                let value =
                    value.map_or_else(|| say!("operation-no-value"), |value| value.to_string());
                format!("{} → {value}", words::input(input.kind().word))
            }
            _ => words::input(input.kind().word),
        };
        let steps = match end {
            Some((last, _)) => say!("operation-steps", first = begins + 1, last = last + 1),
            None => say!("operation-from-step", first = begins + 1),
        };
        let (process, ends) = (system.shown(invocation.process), end.map(|end| 2 * end.0 + 1));
        Interval { process, text, begins: 2 * begins, ends, remark: steps }
    };
    bars(&say!("operations-title"), &Vec::from_iter(operations(events).iter().map(interval)))
}
