//! Works out what separates a table's cells.

use super::number::is_number;
use super::rows::{Row, Separator, Table};
use super::{SAMPLE_ROWS, Style, headings};
use crate::format::source::Source;

/// In a tie the comma comes last, as the likeliest to be inside a name or a number.
const CANDIDATES: [u8; 4] = *b"\t;|,";

pub(super) fn table(source: Source<'_>, style: Style) -> Table<'_> {
    let with = |separator| Table { source, style, separator, start: 0 };
    if let Some((byte, start)) = declared(source.text) {
        return with(Separator::Byte(byte)).starting_at(start);
    }
    let samples = CANDIDATES.map(|byte| {
        let table = with(Separator::Byte(byte));
        (table, table.preview().take(SAMPLE_ROWS).collect::<Vec<_>>())
    });
    let has_header = |rows: &[Row]| rows.iter().any(|row| headings::names_ends(&row.cells));
    let split = |rows: &[Row]| rows.iter().filter(|row| is_split(row)).count();
    let best = samples.iter().rev().max_by_key(|(_, rows)| (has_header(rows), split(rows)));
    match best {
        Some((table, rows)) if has_header(rows) && !is_aligned(table, rows) => *table,
        Some((table, rows)) if 2 * split(rows) >= rows.len().max(1) && !is_spaced(table, rows) => {
            *table
        }
        _ => with(Separator::Blanks),
    }
}

/// Excel's `sep=;` line, and the offset after it.
fn declared(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\n', '\r']).next()?;
    let (key, rest) = line.trim_start_matches('"').split_at_checked("sep=".len())?;
    let byte = rest.bytes().next().filter(u8::is_ascii)?;
    key.eq_ignore_ascii_case("sep=").then_some((byte, line.len()))
}

/// A comma inside NetworkX's `(0, 1)` or `{'a': 1, 'b': 2}` splits nothing.
fn is_split(row: &Row) -> bool {
    let first = row.cell(0);
    let in_tuple =
        first.starts_with('(') && first.matches('(').count() > first.matches(')').count();
    row.width >= 2 && !in_tuple && !first.contains("{'")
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
    // Where every row has as many tabs as the header, an empty cell is meant.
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
            && rows.iter().filter(|row| is_split(row)).all(ends_then_number)
}
