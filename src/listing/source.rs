//! A listing's text, places in it, and the diagnostics that point at them.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

use crate::error::Error;
use crate::text::{self, printable};

/// Past this many, the rest would mostly follow from the first.
pub(super) const MOST_DIAGNOSTICS: usize = 20;
/// How many characters of a long line are quoted on each side of the mark.
const CONTEXT: usize = 70;

/// Byte offsets into the cleaned text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    pub(super) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// What is wrong here, and what to write instead.
    pub(super) fn wrong(self, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic { span: self, message: message.into(), help: help.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Diagnostic {
    span: Span,
    message: String,
    help: String,
}

#[derive(Debug)]
pub(super) struct Source {
    pub(super) file: String,
    pub(super) text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Undoes what editors and PDF readers do to text: line ends, odd spaces, dashes, ligatures.
    pub(super) fn new(file: &str, written: &str) -> Self {
        let mut text = String::new();
        for c in written.replace("\r\n", "\n").nfc() {
            match c {
                '\r' | '\u{2028}' | '\u{2029}' => text.push('\n'),
                '\u{feff}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2060}'
                | '\u{ad}'
                | '\u{c}'
                | '\u{1a}' => {}
                '\u{2010}'..='\u{2013}' => text.push('-'),
                'ﬀ'..='ﬆ' => text.extend(c.nfkc()),
                '\n' | '\t' => text.push(c),
                _ => text.push(if c.is_whitespace() { ' ' } else { c }),
            }
        }
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { file: file.to_owned(), text, line_starts }
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// From 1.
    pub(super) fn line(&self, span: Span) -> u32 {
        self.line_starts.partition_point(|&start| start <= span.start) as u32
    }

    /// The error for one or more diagnostics: the first in a line, and all of them in full.
    pub(super) fn error(&self, mut diagnostics: Vec<Diagnostic>) -> Error {
        diagnostics.sort();
        diagnostics.dedup_by_key(|diagnostic| diagnostic.span);
        let more = (diagnostics.len() > MOST_DIAGNOSTICS)
            .then(|| format!("{}: there are more errors below these", self.file));
        let shown =
            diagnostics.iter().take(MOST_DIAGNOSTICS).map(|diagnostic| self.render(diagnostic));
        let details: Vec<String> = shown.chain(more).collect();
        let Diagnostic { span, message, help } = &diagnostics[0];
        Error::new(message).with_help(help).at(self.place(*span)).with_details(details)
    }

    /// The text of the span's first line: before it, within it, and after it.
    fn around(&self, span: Span) -> [&str; 3] {
        let start = self.line_starts[self.line(span) as usize - 1];
        let end = self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let cut = span.end.min(end);
        [&self.text[start..span.start], &self.text[span.start..cut], &self.text[cut..end]]
    }

    fn place(&self, span: Span) -> String {
        format!("{}:{}:{}", self.file, self.line(span), self.around(span)[0].chars().count() + 1)
    }

    fn render(&self, Diagnostic { span, message, help }: &Diagnostic) -> String {
        let [before, marked, after] =
            self.around(*span).map(|part| printable(&part.replace('\t', "    ")).into_owned());
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before,
        };
        let (marked, after, line) =
            (text::excerpt(&marked), text::excerpt(&after), self.line(*span).to_string());
        let [margin, gap] = [line.len(), before.width()].map(|columns| " ".repeat(columns));
        let heading = printable(&format!("{}: {message}", self.place(*span))).into_owned();
        let quoted = format!("{before}{marked}{after}");
        let carets = "^".repeat(marked.width().max(1));
        format!(
            "{heading}\n {line} | {}\n {margin} | {gap}{carets}\n {margin} = {}",
            quoted.trim_end(),
            printable(help)
        )
    }
}
