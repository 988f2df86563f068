//! Splits a table into rows of trimmed cells.

use std::fmt;
use std::io::Read;

use crate::error::{Error, Result};
use crate::format::source::Source;

/// How many rows are looked at to work out how a table is to be read.
pub(super) const SAMPLE_ROWS: usize = 200;

/// The two kinds of table. An edge list often has comments and seldom a header, and a CSV file
/// often has a header and seldom comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Style {
    Csv,
    EdgeList,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Byte(b'\t') => f.write_str(&say!("separator-tabs")),
            Self::Byte(byte) => write!(f, "`{}`", char::from(byte)),
            Self::Blanks => f.write_str(&say!("separator-blanks")),
        }
    }
}

/// A table whose rows can be walked any number of times, without being held in memory.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) source: Source<'a>,
    pub(super) style: Style,
    pub(super) separator: Separator,
    /// The offset of the first row to read.
    pub(super) start: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) offset: usize,
    /// The cells, without the empty ones at the end of the row. There is at least one.
    pub(super) cells: Vec<String>,
    /// The number of cells as written.
    pub(super) width: usize,
    pub(super) is_comment: bool,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// NetworkX's `{'weight': 3}` after the two ends.
    pub(super) fn dictionary(&self) -> Option<&str> {
        self.cells.get(2).map(String::as_str).filter(|cell| cell.starts_with('{'))
    }
}

impl<'a> Table<'a> {
    pub(super) fn starting_at(self, start: usize) -> Self {
        Self { start, ..self }
    }

    /// Every row that is neither empty nor a comment.
    pub(super) fn rows(self) -> impl Iterator<Item = Result<Row>> + 'a {
        self.rows_and_comments().filter(|row| !row.as_ref().is_ok_and(|row| row.is_comment))
    }

    /// The rows up to the first malformed one, which is reported when the links are read.
    pub(super) fn preview(self) -> impl Iterator<Item = Row> + 'a {
        self.rows().map_while(Result::ok)
    }

    pub(super) fn rows_and_comments(self) -> impl Iterator<Item = Result<Row>> + 'a {
        let split: Box<dyn Iterator<Item = Result<(usize, Vec<String>)>>> = match self.separator {
            Separator::Byte(byte) => Box::new(self.delimited(byte)),
            Separator::Blanks => Box::new(self.spaced()),
        };
        split.filter_map(move |row| row.map(|(offset, cells)| self.row(offset, cells)).transpose())
    }

    fn row(self, offset: usize, mut cells: Vec<String>) -> Option<Row> {
        let opens_dictionary = |cell: &String| cell.starts_with("{'") && !cell.ends_with('}');
        if self.separator == Separator::Byte(b',') && cells.get(2).is_some_and(opens_dictionary) {
            let dictionary = cells.split_off(2).join(",");
            cells.push(dictionary);
        }
        let width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        let line = self.source.text[offset..].trim_start_matches([' ', '\t']);
        let marked = line.strip_prefix(['#', '%']).or_else(|| line.strip_prefix("//"));
        // In CSV, `#rust` may be a name. So there a row is a comment only if it is a single cell,
        // or if a space or another `#` follows the mark.
        let is_comment = marked.is_some_and(|rest| {
            self.style == Style::EdgeList || cells.len() == 1 || rest.starts_with([' ', '#'])
        });
        Some(Row { offset, cells, width, is_comment })
    }

    fn delimited(self, separator: u8) -> impl Iterator<Item = Result<(usize, Vec<String>)>> + 'a {
        // The csv crate silently reads the rest of the file into a cell whose quote is never
        // closed. This line is appended to the text, so a cell that ends with it reveals that
        // mistake.
        const SENTINEL: &str = "\n\0";
        let text = &self.source.text[self.start..];
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        let mut reader = builder.from_reader(text.as_bytes().chain(SENTINEL.as_bytes()));
        let mut record = csv::StringRecord::new();
        std::iter::from_fn(move || {
            let rest =
                text.get(reader.position().byte() as usize..)?.trim_start_matches(['\r', '\n']);
            let offset = self.source.text.len() - rest.len();
            match reader.read_record(&mut record) {
                Ok(true) if rest.is_empty() => None,
                Ok(true) if record.as_slice().ends_with(SENTINEL) => {
                    Some(Err(self.unclosed(offset)))
                }
                Ok(true) if separator == b',' => {
                    Some(Ok((offset, with_whole_tuples(&record, rest))))
                }
                Ok(true) => Some(Ok((offset, record.iter().map(unpadded).collect()))),
                Ok(false) => None,
                Err(error) => Some(Err(self.source.error(offset, error.to_string()))),
            }
        })
    }

    fn spaced(self) -> impl Iterator<Item = Result<(usize, Vec<String>)>> + 'a {
        let mut next = self.start;
        self.source.text[self.start..].split(['\n', '\r']).map(move |line| {
            let offset = next;
            next += line.len() + 1;
            words(line).map(|cells| (offset, cells)).ok_or_else(|| self.unclosed(offset))
        })
    }

    fn unclosed(self, offset: usize) -> Error {
        self.source.error(offset, say!("table-unclosed-quote"))
    }
}

/// The cells of a row that was split at commas, with the unquoted tuples at its start put together
/// again. NetworkX writes `(0, 0),(0, 1),2`. `rest` is the file's text from the start of the row.
fn with_whole_tuples(record: &csv::StringRecord, mut rest: &str) -> Vec<String> {
    let (mut cells, mut fields) = (Vec::new(), record.iter());
    while let Some(field) = fields.next() {
        // If the remaining text does not start with the field, it was quoted and is not a tuple.
        let mut length = if cells.len() < 2 && rest.starts_with(field) { field.len() } else { 0 };
        if length > 0 && field.trim_start().starts_with(['(', '[']) {
            let line = rest.split(['\n', '\r']).next().unwrap_or_default();
            let end = tuple_length(line).unwrap_or(0);
            while length < end
                && let Some(next) = fields.next()
            {
                length += 1 + next.len();
            }
        }
        match rest.split_at_checked(length).filter(|_| length > 0) {
            Some((cell, after)) => {
                cells.push(unpadded(cell));
                rest = after.strip_prefix(',').unwrap_or_default();
            }
            None => {
                cells.push(unpadded(field));
                rest = "";
            }
        }
    }
    cells
}

/// Trims a cell, and removes quotes after padding, which the csv crate takes for plain text.
fn unpadded(cell: &str) -> String {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    quoted.filter(|_| !cell.starts_with('"')).unwrap_or(trimmed).to_owned()
}

/// Splits at blanks, but keeps a quoted name, a tuple or a final dictionary whole.
fn words(line: &str) -> Option<Vec<String>> {
    let mut rest = line.trim();
    if rest.starts_with(['#', '%']) || rest.starts_with("//") {
        return Some(rest.split_whitespace().map(str::to_owned).collect());
    }
    let mut words = Vec::new();
    while !rest.is_empty() {
        let blank = || rest.find(char::is_whitespace).unwrap_or(rest.len());
        let (word, after) = match rest.as_bytes()[0] {
            b'#' | b'%' if words.len() >= 2 => break,
            b'"' => rest[1..].split_once('"')?,
            b'{' if words.len() >= 2 => {
                rest.split_at(rest.rfind('}').map_or(rest.len(), |at| at + 1))
            }
            b'(' | b'[' if words.len() < 2 => {
                rest.split_at(tuple_length(rest).unwrap_or(0).max(blank()))
            }
            _ => rest.split_at(blank()),
        };
        words.push(word.to_owned());
        rest = after.trim_start();
    }
    Some(words)
}

/// The offset after the bracket that closes the first one in `text`.
fn tuple_length(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    text.match_indices(['(', '[', ')', ']']).find_map(|(at, bracket)| {
        depth = if matches!(bracket, "(" | "[") { depth + 1 } else { depth.checked_sub(1)? };
        (depth == 0).then_some(at + 1)
    })
}
