//! Works out what separates a table's cells.

use std::collections::HashSet;

use super::headings;
use super::number::{is_nan_or_infinite, is_number};
use super::rows::{Row, SAMPLE_ROWS, Separator, Style, Table};
use crate::error::{Error, Result};
use crate::format::draft::Draft;
use crate::format::source::Source;
use crate::text;

/// The characters that may separate cells. In a tie the earliest wins, and the comma is last
/// because it is the likeliest to be inside a name or a number.
const CANDIDATES: [u8; 4] = *b"\t;|,";

/// The table as the user's `separator` splits it. A space stands for any run of blanks.
pub(super) fn given(source: Source<'_>, style: Style, separator: char) -> Result<Table<'_>> {
    let separator = match separator {
        ' ' => Separator::Blanks,
        '\t' | '!' | '#'..='~' => Separator::Byte(separator as u8),
        _ => {
            let error = Error::new(say!("separator-unusable", separator))
                .with_help(say!("separator-unusable-help"));
            return Err(error.at(source.path.display()));
        }
    };
    let start = declared(source.text).map_or(0, |(_, start)| start);
    Ok(Table { source, style, separator, start })
}

/// The table split at the separator that its first rows suggest, or an error if two would fit.
///
/// `asks_columns` is whether the user named columns other than the first two as the ends.
pub(super) fn detected<'a>(
    source: Source<'a>,
    style: Style,
    asks_columns: bool,
    draft: &mut Draft,
) -> Result<Table<'a>> {
    let with = |separator| Table { source, style, separator, start: 0 };
    if let Some((byte, start)) = declared(source.text) {
        return Ok(with(Separator::Byte(byte)).starting_at(start));
    }
    let samples = CANDIDATES.map(|byte| Reading::new(with(Separator::Byte(byte))));
    let has_header = |rows: &[Row]| rows.iter().any(|row| headings::names_ends(&row.cells));
    let split = |rows: &[Row]| rows.iter().filter(|row| is_split(source, row)).count();
    let best = samples.iter().rev().max_by_key(|it| (has_header(&it.rows), split(&it.rows)));
    let best = best.expect("there are candidates");
    let Reading { table, rows } = best;
    if has_header(rows) && !is_aligned(table, rows) {
        return Ok(*table);
    }
    if 2 * split(rows) < rows.len().max(1) || is_spaced(table, rows) {
        return Ok(with(Separator::Blanks));
    }
    if table.separator == Separator::Byte(b'\t') {
        return Ok(*table);
    }

    // The character that splits most rows may be part of the names, as in `Paris,FR Lyon,FR`.
    let blanks = Reading::new(with(Separator::Blanks));
    let could_replace = |other: &Reading| {
        2 * other.link_rows() >= other.rows.len().max(1)
            && !other.has_cell_edged_by(table.separator)
    };
    let mut others = samples.iter().chain([&blanks]).filter(|other| could_replace(other));
    let chosen = match (best.is_confirmed(), others.find(|other| other.is_confirmed())) {
        (false, Some(other)) => other,
        _ if !could_replace(&blanks) || best.link_rows() > blanks.link_rows() => best,
        (true, _) if !blanks.is_confirmed() => best,
        _ if asks_columns => best,
        _ if best.link_rows() < blanks.link_rows() && blanks.has_weights() => &blanks,
        _ if style == Style::Csv => best,
        _ => return Err(ambiguity(best, &blanks)),
    };
    if chosen.table.separator != table.separator {
        let (taken, other) = (chosen.table.separator, table.separator);
        draft.note(say!("separator-chosen", taken, other));
    }
    Ok(chosen.table)
}

/// The first rows of a table, split at one possible separator.
struct Reading<'a> {
    table: Table<'a>,
    rows: Vec<Row>,
}

impl<'a> Reading<'a> {
    fn new(table: Table<'a>) -> Self {
        Self { table, rows: table.preview().take(SAMPLE_ROWS).collect() }
    }

    /// How many rows have two ends and then either nothing or a weight.
    fn link_rows(&self) -> usize {
        let splits_dictionary = |row: &Row| row.cell(0).contains("{'");
        let is_link =
            |row: &&Row| row.cells.len() == 2 && !splits_dictionary(row) || has_weight(row);
        self.rows.iter().filter(is_link).count()
    }

    /// Whether every row but the first, which may be a header, has a weight.
    fn has_weights(&self) -> bool {
        self.rows.iter().skip(usize::from(self.rows.len() > 1)).all(has_weight)
    }

    /// Whether the first row has usual headings, or some name is in both of the first two columns.
    /// Rows that are split at the wrong character hardly ever give either.
    fn is_confirmed(&self) -> bool {
        let links = || self.rows.iter().filter(|row| row.cells.len() >= 2);
        let firsts: HashSet<&str> = links().map(|row| row.cell(0)).collect();
        self.rows.first().is_some_and(|row| headings::names_ends(&row.cells))
            || links().any(|row| !row.cell(1).is_empty() && firsts.contains(row.cell(1)))
    }

    /// Whether a cell starts or ends with `separator`, as when `a, b` is split at its blank.
    fn has_cell_edged_by(&self, separator: Separator) -> bool {
        let Separator::Byte(byte) = separator else { return false };
        let mut cells = self.rows.iter().flat_map(Row::filled);
        cells.any(|cell| cell.starts_with(char::from(byte)) || cell.ends_with(char::from(byte)))
    }
}

fn has_weight(row: &Row) -> bool {
    is_number(row.cell(2)) || is_nan_or_infinite(row.cell(2)) || row.dictionary().is_some()
}

/// The error for two possible separators. It quotes the first row that both of them split.
fn ambiguity(delimited: &Reading, blanks: &Reading) -> Error {
    let twin = |row: &Row| blanks.rows.iter().find(|other| other.offset == row.offset);
    let pairs = delimited.rows.iter().filter_map(|row| Some([row, twin(row)?]));
    let mut pairs = pairs.filter(|rows| rows.iter().all(|row| row.cells.len() >= 2));
    let rows = pairs.next().unwrap_or([&delimited.rows[0], &blanks.rows[0]]);
    let [[a, b], [c, d]] = rows.map(|row| [0, 1].map(|column| text::excerpt(row.cell(column))));
    let option = delimited.table.separator.to_string().replace('`', "'");
    let error = Error::new(say!("separator-ambiguous", a, b, c, d))
        .with_help(say!("separator-ambiguous-help", option));
    delimited.table.source.place(rows[0].offset, error)
}

/// Excel's `sep=;` line, and the offset after it.
fn declared(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\n', '\r']).next()?;
    let (key, rest) = line.trim_start_matches('"').split_at_checked("sep=".len())?;
    let byte = rest.bytes().next().filter(u8::is_ascii)?;
    key.eq_ignore_ascii_case("sep=").then_some((byte, line.len()))
}

/// Whether the separator splits the row. One inside a tuple, a dictionary or a quoted name of a
/// row that is separated by blanks does not count.
fn is_split(source: Source, row: &Row) -> bool {
    let first = row.cell(0);
    let is_quoted = source.text[row.offset..].starts_with('"');
    let in_tuple =
        !is_quoted && first.matches(['(', '[']).count() > first.matches([')', ']']).count();
    let in_quotes = first.contains(" \"") && first.matches('"').count() % 2 == 1;
    row.width >= 2 && !in_tuple && !in_quotes && !first.contains("{'")
}

/// Whether an edge list mixes tabs with spaces, or repeats them to line its columns up.
fn is_aligned(table: &Table, rows: &[Row]) -> bool {
    let has_space = |row: &Row| row.filled().any(|cell| cell.contains(' '));
    let gap_after_first = |row: &Row| row.cell(1).is_empty() && row.filled().count() >= 2;
    let spaced_numbers = |row: &Row| {
        row.filled().any(|cell| cell.contains(' ') && cell.split_whitespace().all(is_number))
    };
    let irregular = |row: &Row| row.width == 1 && has_space(row) || gap_after_first(row);
    let indented = |row: &Row| row.cell(0).is_empty() && !rows[0].cell(0).is_empty();
    // If every row has as many tabs as the header, an empty cell is intentional.
    let header = rows.iter().position(|row| headings::names_ends(&row.cells));
    let is_regular =
        header.is_some_and(|at| rows[at..].iter().all(|row| row.width == rows[at].width));
    table.style == Style::EdgeList
        && !is_regular
        && table.separator == Separator::Byte(b'\t')
        && rows.iter().all(|row| row.width == 1 || !has_space(row) || spaced_numbers(row))
        && rows.iter().any(|row| irregular(row) || spaced_numbers(row) || indented(row))
}

/// Whether blanks separate the cells after all, as in `a b 0,5`.
fn is_spaced(table: &Table, rows: &[Row]) -> bool {
    let ends_then_number =
        |row: &Row| row.cells.len() == 2 && row.cell(0).contains(' ') && is_number(row.cell(1));
    is_aligned(table, rows)
        || table.style == Style::EdgeList
            && rows.iter().filter(|row| is_split(table.source, row)).all(ends_then_number)
}
