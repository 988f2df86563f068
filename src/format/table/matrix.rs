//! Adjacency matrices, which Gephi and pandas also write as CSV.

use std::collections::HashSet;

use super::number::{Weights, is_nan_or_infinite, is_number, is_zero};
use super::rows::{Row, SAMPLE_ROWS, Table};
use crate::error::{Error, Result, refuse};
use crate::format::draft::{Draft, same_name};
use crate::text;

/// The processes, if the first row and the first column of `sample` both name them.
pub(super) fn names(sample: &[Row]) -> Option<&[String]> {
    let (header, body) = sample.split_first()?;
    // R, and any table aligned with blanks, has no cell in the corner.
    let has_corner = body.first()?.cell(0) != header.cell(0) || body[0].width != header.width + 1;
    let names = &header.cells[usize::from(has_corner)..];
    let known: HashSet<&str> = names.iter().map(String::as_str).collect();
    let is_value = |cell: &str| is_number(cell) || is_nan_or_infinite(cell);
    let is_line = |row: &Row| known.contains(row.cell(0)) && row.filled().skip(1).all(is_value);
    if names.len() < 2 || has_corner && is_number(header.cell(0)) {
        return None;
    }
    // If the names are all numbers, the row may instead be pandas' default headings or a first
    // link, so more evidence is needed.
    let numbered = names.iter().all(|name| is_number(name));
    let named_corner = has_corner && !header.cell(0).is_empty();
    if named_corner && names.len() == 2 && names.iter().any(|name| is_number(name)) {
        return None;
    }
    let doubtful = numbered && (names.len() <= 3 || named_corner);
    let fits = if doubtful {
        body.iter().all(|row| is_line(row) && row.width > names.len())
            && is_adjacency(body, 1, names.len())
    } else {
        // Only two rows are tested, so that a bad cell further down is an error in the matrix.
        body.iter().take(2).all(is_line) && body[0].width > 2
    };
    fits.then_some(names)
}

/// Whether `sample` is a square of numbers that does not name its rows.
pub(super) fn is_bare(sample: &[Row]) -> bool {
    [sample, sample.get(1..).unwrap_or_default()].into_iter().any(|rows| {
        let size = rows.first().map_or(0, |row| row.cells.len());
        let numeric = |row: &Row| row.cells.len() == size && row.cells.iter().all(|c| is_number(c));
        size >= 3 && rows.iter().all(numeric) && is_adjacency(rows, 0, size)
    })
}

/// Whether the cells from column `first` on form a square that a list of links would hardly form by
/// chance: a large one, a symmetric one, or one with zeros on its diagonal.
fn is_adjacency(rows: &[Row], first: usize, size: usize) -> bool {
    let cell = |i: usize, j: usize| rows[i].cell(first + j);
    let seen = 0..rows.len();
    let is_square = rows.len() == size || (SAMPLE_ROWS / 2..size).contains(&rows.len());
    is_square
        && (size > 4
            || seen.clone().all(|i| is_zero(cell(i, i)))
            || size > 2 && seen.clone().all(|i| (0..i).all(|j| cell(i, j) == cell(j, i))))
}

pub(super) fn read(body: Table, names: &[String], draft: &mut Draft) -> Result<()> {
    let source = body.source;
    if let Some(name) = draft.asked_weight().filter(|name| !same_name(name, "weight")) {
        let message = say!("matrix-weight-column", name = text::excerpt(name));
        return Err(source.error(0, message).with_help(say!("matrix-weight-column-help")));
    }
    let declared: Result<Vec<_>> = names.iter().map(|name| draft.declare(name)).collect();
    let processes = declared.map_err(|error| source.place(body.start.saturating_sub(1), error))?;
    let weights = Weights::new(body, 1..names.len() + 1);
    let mut listed = HashSet::new();
    let mut add = |row: &Row| {
        let Some(from) = draft.known(row.cell(0)).filter(|&from| listed.insert(from)) else {
            refuse!("matrix-unknown-row", name = text::excerpt(row.cell(0)));
        };
        if row.cells.len() > names.len() + 1 {
            refuse!("matrix-long-row", n = names.len());
        }
        for (cell, &to) in row.cells[1..].iter().zip(&processes).filter(|(c, _)| !is_zero(c)) {
            // Even without weights, a cell must say whether there is a link.
            if !is_number(cell) {
                let message = say!("weight-not-a-number", weight = text::excerpt(cell));
                return Err(Error::new(message).with_help(say!("matrix-not-a-number-help")));
            }
            let weight = if draft.is_unweighted() { None } else { weights.parse(cell)? };
            draft.link([from, to], weight)?;
        }
        Ok::<_, Error>(())
    };
    for row in body.rows() {
        let row = row?;
        add(&row).map_err(|error| source.place(row.offset, error))?;
    }
    if listed.len() < names.len() {
        let what = say!("matrix-inside", read = listed.len(), rows = names.len());
        return Err(source.truncated(source.text.len(), what));
    }
    draft.note(say!("matrix-read"));
    Ok(())
}
