//! The files that a program is read from, and places in them.

use std::ops::{Index, Range};
use std::sync::Arc;

use itertools::Itertools;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The position of a file among the [`Sources`] of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FileId(u32);

/// A range of bytes in the cleaned text of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Span {
    pub(super) file: FileId,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    pub(super) fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub(super) fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// The empty span at its start, for code that stands there without being written.
    pub(super) fn beginning(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span at its end.
    pub(super) fn ending(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub(super) fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The files that the spans of a program point into. A file that is added later changes no span,
/// so a program can take over the files of another one, and then copy its code as it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub(super) fn add(&mut self, name: &str, written: &str) -> Arc<Source> {
        let source = Arc::new(Source::new(FileId(self.0.len() as u32), name, written));
        self.0.push(source.clone());
        source
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        self[span.file].slice(span)
    }

    pub(super) fn line(&self, span: Span) -> u32 {
        self[span.file].line(span)
    }

    pub(super) fn first_word(&self, span: Span) -> Span {
        self[span.file].first_word(span)
    }

    /// The file and the line of `span`, as in `mine.jeton:12`.
    pub(super) fn place(&self, span: Span) -> String {
        format!("{}:{}", self[span.file].name, self.line(span))
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }
}

/// The text of one file, both as the user wrote it and cleaned for the lexer.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) file: FileId,
    pub(super) name: String,
    written: String,
    /// The cleaned text, which the lexer reads and spans point into.
    pub(super) text: String,
    line_starts: Vec<usize>,
    /// The text is cleaned in pieces, such as a letter with its accents. This holds the offset of
    /// each piece in `text` and in `written`.
    starts: Vec<(usize, usize)>,
}

pub(super) fn is_in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric() || is_combining_mark(c)
}

/// Whether `c` begins a new piece, because cleaning never joins it to the character before it.
fn begins_piece(before: char, c: char) -> bool {
    let stands_alone =
        || canonical_combining_class(c) == 0 && is_nfc_quick([c].into_iter()) == IsNormalized::Yes;
    (before, c) != ('\r', '\n') && (c.is_ascii() || stands_alone())
}

impl Source {
    /// Undoes what editors and PDF readers do to text: line ends, odd spaces, dashes, ligatures.
    fn new(file: FileId, name: &str, written: &str) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        let pairs = written.char_indices().tuple_windows();
        let cuts =
            pairs.filter(|&((_, before), (_, c))| begins_piece(before, c)).map(|(_, (at, _))| at);
        for (start, end) in [0].into_iter().chain(cuts).chain([written.len()]).tuple_windows() {
            starts.push((text.len(), start));
            let piece = &written[start..end];
            for c in piece
                .strip_prefix('\r')
                .filter(|rest| rest.starts_with('\n'))
                .unwrap_or(piece)
                .nfc()
            {
                match c {
                    '\r' | '\u{b}' | '\u{85}' | '\u{2028}' | '\u{2029}' => text.push('\n'),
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
        }
        starts.push((text.len(), written.len()));
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { file, name: name.to_owned(), written: written.to_owned(), text, line_starts, starts }
    }

    pub(super) fn span(&self, bytes: Range<usize>) -> Span {
        Span { file: self.file, start: bytes.start, end: bytes.end }
    }

    pub(super) fn written(&self) -> &str {
        &self.written
    }

    /// The text of a line, without its line break. Lines count from 1.
    pub(super) fn whole_line(&self, number: u32) -> &str {
        self.text[self.line_starts[number as usize - 1]..].lines().next().unwrap_or_default()
    }

    /// Where `span` is in the text as it was written.
    pub(super) fn as_written(&self, span: Span) -> Range<usize> {
        let start = self.starts[self.starts.partition_point(|piece| piece.0 <= span.start) - 1].1;
        let end = self.starts[self.starts.partition_point(|piece| piece.0 < span.end)].1;
        start..end.max(start)
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The number of the line on which `span` begins, from 1.
    pub(super) fn line(&self, span: Span) -> u32 {
        self.line_starts.partition_point(|&start| start <= span.start) as u32
    }

    /// The spaces and tabs that begin the line of `span`.
    pub(super) fn indent(&self, span: Span) -> &str {
        let rest = &self.text[self.line_starts[self.line(span) as usize - 1]..];
        &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()]
    }

    /// The first word within `span`. For a call, even one in brackets, that is the function's name.
    pub(super) fn first_word(&self, span: Span) -> Span {
        let rest = self.slice(span).trim_start_matches(|c| !is_in_word(c));
        let start = span.end - rest.len();
        self.span(start..start + rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()))
    }

    /// The column at which `span` begins, from 1, in characters of the text as it was written.
    pub(super) fn column(&self, span: Span) -> usize {
        let first = self.line_starts[self.line(span) as usize - 1];
        let line_start = self.as_written(self.span(first..first)).start;
        self.written[line_start..self.as_written(span).start].chars().count() + 1
    }

    /// The text of the span's first line: before it, within it, and after it.
    pub(super) fn around(&self, span: Span) -> [&str; 3] {
        let start = self.line_starts[self.line(span) as usize - 1];
        let end = self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let cut = span.end.min(end);
        [&self.text[start..span.start], &self.text[span.start..cut], &self.text[cut..end]]
    }
}
