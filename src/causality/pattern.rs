//! Matches a JavaScript regular expression, as ShiViz takes them, within a limit on time.

use std::ops::Range;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use regress::{Match, Regex};

use crate::error::{Error, Result};
use crate::model::name::composed;
use crate::text;

/// The longest that one match may take. The engine backtracks, and has no budget of its own.
const MATCH_TIMEOUT: Duration = Duration::from_secs(10);

/// A log's text, with line ends made `\n`.
pub(super) struct Source<'a> {
    pub(super) file: &'a str,
    pub(super) text: Arc<str>,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(super) fn new(file: &'a str, text: &str) -> Self {
        let line_ends = text.match_indices('\n').map(|(end, _)| end).collect();
        Self { file, text: text.into(), line_ends }
    }

    /// The number of the line that holds the byte at `offset`.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub(super) fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.file, self.line(offset))
    }

    pub(super) fn trimmed(&self, part: Range<usize>) -> Range<usize> {
        let rest = self.text[part.clone()].trim_start();
        let start = part.end - rest.len();
        start..start + rest.trim_end().len()
    }
}

/// A match, in offsets of the whole text.
pub(super) struct Found<const N: usize> {
    pub(super) whole: Range<usize>,
    /// A group that took no part is empty.
    pub(super) groups: [Range<usize>; N],
}

pub(super) struct Pattern(Arc<Regex>);

impl Pattern {
    pub(super) fn new(expression: &str) -> Result<Self> {
        Regex::with_flags(&composed(expression), "m").map(|regex| Self(Arc::new(regex))).map_err(
            |cause| {
                let quoted = text::excerpt(expression);
                Error::new(say!("log-bad-expression", quoted, cause))
                    .with_help(say!("log-bad-expression-help"))
            },
        )
    }

    /// For each of `parts`, every match in it that is not empty, with the groups named.
    pub(super) fn find<const N: usize>(
        &self,
        source: &Source,
        parts: &[Range<usize>],
        groups: [&'static str; N],
    ) -> Result<Vec<Vec<Found<N>>>> {
        let (sender, receiver) = mpsc::channel();
        let (regex, text, all) = (self.0.clone(), source.text.clone(), parts.to_vec());
        std::thread::spawn(move || {
            all.into_iter().try_for_each(|part| {
                let shifted =
                    |range: Range<usize>| range.start + part.start..range.end + part.start;
                let found = |found: Match| Found {
                    groups: groups.map(|name| shifted(found.named_group(name).unwrap_or(0..0))),
                    whole: shifted(found.range),
                };
                let matches = regex.find_iter(&text[part.clone()]).map(found).map(Some);
                matches.chain([None]).try_for_each(|found| sender.send(found))
            })
        });
        let gather = |part: &Range<usize>| {
            let (mut matches, mut reached) = (Vec::new(), part.start);
            loop {
                let Some(found) = receiver.recv_timeout(MATCH_TIMEOUT).map_err(|_| {
                    let seconds = MATCH_TIMEOUT.as_secs();
                    Error::new(say!("log-slow-expression", seconds))
                        .with_help(say!("log-slow-expression-help"))
                        .at(source.place(reached))
                })?
                else {
                    return Ok(matches);
                };
                reached = found.whole.end;
                matches.extend((!found.whole.is_empty()).then_some(found));
            }
        };
        parts.iter().map(gather).collect()
    }
}
