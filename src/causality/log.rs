//! Finds the executions and the events of a ShiViz or GoVector log.

use std::ops::Range;

use itertools::Itertools;

use super::pattern::{Found, Pattern, Source};
use super::record::{Execution, Record};
use super::vector_clocks::{self, Entry};
use crate::error::{Error, Result};
use crate::text;

// ShiViz's two standard expressions, loosened to allow stray spaces and empty lines.
const CLOCK_FIRST: &str =
    r"^[ \t]*(?<host>\S+)[ \t]+(?<clock>{.*})[ \t]*(?:$(?![^])|\n(?:\s*\n(?!\S+ {))?(?<event>.*))";
const CLOCK_LAST: &str = r"^(?:(?<event>.+)\n\s*)?(?<host>\S+)[ \t]+(?<clock>{.*})[ \t]*$";
/// The clock-first expression as GoVector writes it at the top of a log.
const GOVECTOR: &str = r"(?<host>\S*) (?<clock>{.*})\n(?<event>.*)";
const DELIMITER: &str = "^=== (?<trace>.*) ===[ \t]*$";
const GROUPS: [&str; 3] = ["host", "clock", "event"];

/// The expressions for an event and for the delimiter between executions. Those that the user gives
/// overrule those on the log's first two lines.
#[derive(Default)]
pub(crate) struct Expressions {
    pub(crate) event: Option<String>,
    pub(crate) delimiter: Option<String>,
}

pub(super) fn read(file: &str, text: &str, given: &Expressions) -> Result<Record> {
    let source = Source::new(file, text);
    let (own, body) = heading(&source)?;
    let expression = given.event.as_ref().or(own.event.as_ref());
    let delimiter = given.delimiter.as_ref().or(own.delimiter.as_ref());
    let delimiter = delimiter.map_or(DELIMITER, String::as_str);
    let (labels, parts) = split(&source, body, delimiter)?;
    let pattern = match expression {
        Some(expression) if expression == GOVECTOR => Pattern::new(CLOCK_FIRST),
        Some(expression) => event_pattern(expression),
        None => Pattern::new(standard(&source, &parts)),
    };
    let matches = pattern?.find(&source, &parts, GROUPS)?;
    if matches.iter().all(Vec::is_empty) {
        return Err(no_events(expression.is_some()).at(file));
    }
    let unmatched = parts.iter().zip(&matches).flat_map(|(part, all)| gaps(&source, part, all));
    let notes = Vec::from_iter(unmatched_note(&source, &unmatched.collect_vec()));
    let execution = |(label, matches): (Option<String>, Vec<Found<3>>)| {
        let entry = |Found { groups, .. }: Found<3>| {
            let line = source.line(groups[1].start);
            let [host, clock, text] = groups.map(|group| &source.text[group]);
            let (host, clock, text) = (host_name(host, clock), clock.trim(), text.trim());
            Entry { line, host, clock, text }
        };
        let mut recording =
            vector_clocks::recording(file, &matches.into_iter().map(entry).collect_vec())
                // A line that was skipped is the usual cause of a gap in the clocks.
                .map_err(|error| match notes.first() {
                    Some(note) => error.with_help(note),
                    None => error,
                })?;
        label.iter().for_each(|label| recording.title += &format!(", {label}"));
        Ok(Execution { label, recording, lists_messages: false })
    };
    let executions = labels.into_iter().zip(matches).filter(|(_, matches)| !matches.is_empty());
    Ok(Record { executions: executions.map(execution).try_collect()?, notes })
}

/// Spaces around a host are padding, unless its own clock has them too.
fn host_name<'a>(written: &'a str, clock: &str) -> &'a str {
    let is_in_clock =
        || vector_clocks::counts(clock.trim()).is_ok_and(|all| all.contains_key(written));
    if written.trim() != written && is_in_clock() { written } else { written.trim() }
}

fn event_pattern(expression: &str) -> Result<Pattern> {
    let pattern = Pattern::new(expression)?;
    match ["host", "clock"].iter().find(|name| !expression.contains(&format!("(?<{name}>"))) {
        Some(name) => Err(Error::new(say!("log-missing-group", name))
            .with_help(say!("log-missing-group-help", example = GOVECTOR))),
        None => Ok(pattern),
    }
}

/// The expressions on the first two lines, and where the log itself is.
fn heading(source: &Source) -> Result<(Expressions, Range<usize>)> {
    let (mut own, mut body) = (Expressions::default(), source.trimmed(0..source.text.len()));
    let first_line = |body: &Range<usize>| {
        source.text[body.clone()].split('\n').next().unwrap_or_default().to_owned()
    };
    let first = first_line(&body);
    let mut is_delimiter = first.contains("(?<trace>");
    if first.contains("(?<clock>") {
        let pattern = event_pattern(first.trim()).map_err(|e| e.at(source.place(body.start)))?;
        body.start = (body.start + first.len() + 1).min(body.end);
        own.event = Some(first.trim().to_owned());
        // The second line should be the delimiter or empty, but people leave an empty one out. So
        // it is taken for the delimiter only if no event starts on it.
        let second = first_line(&body);
        let opening = source.text[body.clone()].split_inclusive('\n').take(8).map(str::len);
        let opening = body.start..body.start + opening.sum::<usize>();
        let events = pattern.find(source, &[opening], [])?.remove(0);
        let is_event = events.iter().any(|event| event.whole.start < body.start + second.len());
        is_delimiter = second.contains("(?<trace>") || !is_event && !second.trim().is_empty();
    }
    if is_delimiter {
        let line = first_line(&body);
        Pattern::new(line.trim()).map_err(|error| error.at(source.place(body.start)))?;
        own.delimiter = Some(line.trim().to_owned());
        body.start += line.len();
    }
    Ok((own, body))
}

type Parts = (Vec<Option<String>>, Vec<Range<usize>>);

/// The label and the text of each execution.
fn split(source: &Source, body: Range<usize>, delimiter: &str) -> Result<Parts> {
    let found = Pattern::new(delimiter)?.find(source, std::slice::from_ref(&body), ["trace"])?;
    let label = |found: &Found<1>| {
        Some(source.text[found.groups[0].clone()].trim().to_owned()).filter(|it| !it.is_empty())
    };
    let labels = std::iter::once(None).chain(found[0].iter().map(label));
    Ok((labels.collect(), between(&body, &found[0]).map(|part| source.trimmed(part)).collect()))
}

/// What lies before, between and after the matches.
fn between<const N: usize>(
    part: &Range<usize>,
    matches: &[Found<N>],
) -> impl Iterator<Item = Range<usize>> {
    let bounds = matches.iter().flat_map(|found| [found.whole.start, found.whole.end]);
    [part.start].into_iter().chain(bounds).chain([part.end]).tuples().map(|(from, to)| from..to)
}

/// Picks the standard expression that fits. Both find the same clocks, but one pairs each with the
/// text after it and the other with the text before. An execution that starts with a text and ends
/// with a clock shows that the text comes first.
fn standard(source: &Source, parts: &[Range<usize>]) -> &'static str {
    let is_clock = |line: Option<&str>| {
        let (host, clock) = line.unwrap_or_default().split_once('{').unwrap_or_default();
        host.split_whitespace().count() == 1 && clock.contains(host.trim()) && clock.contains('}')
    };
    let ends_with_clock = |part: &Range<usize>| {
        let mut lines = source.text[part.clone()].lines();
        !is_clock(lines.next()) && is_clock(lines.next_back())
    };
    if parts.iter().any(ends_with_clock) { CLOCK_LAST } else { CLOCK_FIRST }
}

/// The offset of each line that is not blank and that no match touches.
fn gaps(source: &Source, part: &Range<usize>, matches: &[Found<3>]) -> Vec<usize> {
    let mut offsets = Vec::new();
    for gap in between(part, matches) {
        let mut start = gap.start;
        for line in source.text[gap.clone()].split('\n') {
            let (before, after) = (&source.text[..start], &source.text[start + line.len()..]);
            let opens = start == part.start || before.ends_with('\n');
            let closes = start + line.len() == part.end || after.starts_with('\n');
            offsets.extend((opens && closes && !line.trim().is_empty()).then_some(start));
            start += line.len() + 1;
        }
    }
    offsets
}

fn unmatched_note(source: &Source, offsets: &[usize]) -> Option<String> {
    let first = text::excerpt(source.text[*offsets.first()?..].lines().next()?.trim());
    let lines = text::list(offsets.iter().map(|&offset| source.line(offset)), 10);
    Some(say!("log-skipped-lines", n = offsets.len(), lines, first))
}

fn no_events(has_expression: bool) -> Error {
    match has_expression {
        true => Error::new(say!("log-no-match")).with_help(say!("log-no-match-help")),
        false => Error::new(say!("log-no-event")).with_help(say!("log-no-event-help")),
    }
}
