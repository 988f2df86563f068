//! Decides which row is the header and which columns are the ends, or refuses to guess.

use std::collections::HashSet;

use super::headings::{self, Pair};
use super::number::{is_nan_or_infinite, is_number};
use super::rows::{Row, Style, Table};
use crate::error::{Error, Result};
use crate::format::draft::{Draft, same_name};
use crate::text::{self, Phrase};

pub(super) struct Layout<'s> {
    pub(super) header: Option<&'s Row>,
    /// The sampled rows that are links.
    pub(super) body: &'s [Row],
    pub(super) ends: [usize; 2],
}

/// The first rows of a table, starting at the first one that has two cells.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a, 's> {
    pub(super) table: Table<'a>,
    /// There is at least one row.
    pub(super) rows: &'s [Row],
}

impl<'s> Sample<'_, 's> {
    fn under(self, header: usize, ends: [usize; 2]) -> Layout<'s> {
        Layout { header: Some(&self.rows[header]), body: &self.rows[header + 1..], ends }
    }

    fn headless(self, ends: [usize; 2]) -> Layout<'s> {
        Layout { header: None, body: self.rows, ends }
    }

    /// The layout that `--columns` asks for.
    pub(super) fn asked(self, columns: &[String; 2], draft: &mut Draft) -> Result<Layout<'s>> {
        let source = self.table.source;
        let columns = columns.each_ref().map(|column| column.trim());
        let named = |row: &Row| {
            let found = |name: &&&str| row.cells.iter().any(|cell| same_name(cell, name));
            columns.iter().filter(|name| column_number(name).is_none()).filter(found).count()
        };
        let layout = if let [Some(a), Some(b)] = columns.map(column_number) {
            let width = self.rows.iter().map(|row| row.width).max().unwrap_or(0);
            if a.max(b) >= width {
                let message = say!("columns-past-end", column = a.max(b) + 1, width);
                return Err(source.error(self.rows[0].offset, message));
            }
            match self.known_header() {
                Some((header, _)) => self.under(header, [a, b]),
                None if self.starts_with_header([a, b], draft) => self.under(0, [a, b]),
                None => self.doubtfully_headless([a, b], draft),
            }
        } else {
            let fit = |&(_, row): &(usize, &Row)| (named(row), headings::names_ends(&row.cells));
            let best = self.rows.iter().enumerate().rev().max_by_key(fit);
            let (index, header) = best.unwrap_or((0, &self.rows[0]));
            let find = |name| find_column(header, name).map_err(|e| source.place(header.offset, e));
            self.under(index, [find(columns[0])?, find(columns[1])?])
        };
        if layout.ends[0] == layout.ends[1] {
            return Err(source.error(self.rows[0].offset, say!("columns-same")));
        }
        Ok(layout)
    }

    /// The layout under a header with usual names for the ends, if there is one.
    pub(super) fn known(self, draft: &mut Draft) -> Result<Option<Layout<'s>>> {
        let Some((index, pairs)) = self.known_header() else { return Ok(None) };
        let header = &self.rows[index];
        let [Pair { columns, .. }] = pairs[..] else {
            return Err(self.refuse(header, phrase!("columns-several-pairs")));
        };
        if !same_name(header.cell(columns[0]), "source")
            || !same_name(header.cell(columns[1]), "target")
        {
            note_ends(header, columns, draft);
        }
        Ok(Some(self.under(index, columns)))
    }

    /// The layout of a table that has unusual headings, or none.
    pub(super) fn inferred(self, draft: &mut Draft) -> Result<Layout<'s>> {
        let first = &self.rows[0];
        let mut columns = (0..first.cells.len()).filter(|&c| !first.cell(c).is_empty());
        let ends = [columns.next().unwrap_or(0), columns.next().unwrap_or(1)];
        if self.starts_with_header(ends, draft) {
            let ends = self.ends_by_content(draft)?;
            note_ends(first, ends, draft);
            return Ok(self.under(0, ends));
        }
        if self.table.style == Style::Csv && self.could_be_header(ends) {
            let [a, b] = ends.map(|column| text::excerpt(first.cell(column)));
            let [one, other] = ends.map(|column| column + 1);
            let error = Error::new(say!("table-doubtful-header", a, b)).with_help(say!(
                "table-doubtful-header-help",
                a,
                b,
                one,
                other
            ));
            return Err(self.table.source.place(first.offset, error));
        }
        self.check_headless(ends)?;
        Ok(self.doubtfully_headless(ends, draft))
    }

    fn doubtfully_headless(self, ends: [usize; 2], draft: &mut Draft) -> Layout<'s> {
        if self.could_be_header(ends) {
            let [a, b] = ends.map(|column| text::excerpt(self.rows[0].cell(column)));
            draft.note(say!("table-took-processes", a, b));
        }
        self.headless(ends)
    }

    fn known_header(self) -> Option<(usize, Vec<Pair>)> {
        let candidates =
            self.rows.iter().enumerate().map(|(i, row)| (i, headings::pairs(&row.cells)));
        let candidates = candidates.filter(|(_, pairs)| !pairs.is_empty());
        // Only three candidates are tried: a header comes early, and each may cost a full pass.
        candidates.take(3).find(|(index, pairs)| {
            let (row, ends) = (&self.rows[*index], pairs[0].columns);
            let above = &self.rows[..*index];
            if pairs.iter().any(|pair| !pair.is_doubtful) {
                return !above.iter().any(|other| shares_an_end(row, other, ends));
            }
            let body = &self.rows[index + 1..];
            // `node1 node2` is a link if the next rows have `node3`.
            let stem = |row: &Row| row.cell(ends[0]).trim_end_matches(char::is_numeric).to_owned();
            let alike = body.iter().any(|other| stem(other) == stem(row));
            let as_wide = |other: &Row| other.cells.len() == row.cells.len();
            let has_weight = row.cells.iter().any(|cell| same_name(cell, "weight"));
            has_weight
                || !body.is_empty()
                    && !alike
                    && !row.filled().any(is_number)
                    && (above.len() < 3 || !above.iter().all(as_wide))
                    && !self.recurs(row, ends)
        })
    }

    /// Whether the first row differs from the others as only a header does.
    fn starts_with_header(self, ends: [usize; 2], draft: &Draft) -> bool {
        let (first, body) = (&self.rows[0], &self.rows[1..]);
        let weight = draft.asked_weight().filter(|name| column_number(name).is_none());
        let names_weight = |(column, cell): (usize, &String)| {
            !ends.contains(&column) && same_name(cell, weight.unwrap_or("weight"))
        };
        let heads_numbers = |c: usize| !first.cell(c).is_empty() && is_numeric(body, c);
        // pandas numbers the columns that have no name, and leaves the index's heading empty.
        let has_index = first.cell(0).is_empty() && is_numeric(body, 0);
        let numbered = first.filled().zip(0u32..).all(|(cell, number)| cell == number.to_string());
        let over_names = || ends.iter().all(|&c| !body.iter().any(|row| is_number(row.cell(c))));
        has_index
            || first.cells.iter().enumerate().any(names_weight)
            || numbered && !body.is_empty() && over_names()
            || (0..first.cells.len()).any(heads_numbers) && self.could_be_header(ends)
    }

    /// Whether the first row has no number and shares no end with another row. As a link it would
    /// be cut off from the rest of the network, so it may well be a header.
    fn could_be_header(self, ends: [usize; 2]) -> bool {
        let first = &self.rows[0];
        let has_values = first.filled().any(is_number) || first.dictionary().is_some();
        self.rows.len() > 1 && !has_values && !self.recurs(first, ends)
    }

    fn recurs(self, row: &Row, ends: [usize; 2]) -> bool {
        let mut others = self.table.preview().filter(|other| other.offset != row.offset);
        others.any(|other| shares_an_end(row, &other, ends))
    }

    /// The ends under headings that are not known. Exactly two columns must be left once weights
    /// and numbers are set aside, and in a CSV file some name must be in both.
    fn ends_by_content(self, draft: &Draft) -> Result<[usize; 2]> {
        let (header, body) = (&self.rows[0], &self.rows[1..]);
        let weight = draft.asked_weight().unwrap_or("weight");
        let eligible =
            |&c: &usize| !header.cell(c).is_empty() && !same_name(header.cell(c), weight);
        let mut columns: Vec<usize> = (0..header.cells.len()).filter(eligible).collect();
        let is_list = self.table.style == Style::EdgeList;
        if columns.len() == 3 && is_list && is_numeric(body, columns[2]) {
            columns.pop();
        } else if columns.len() > 2 {
            columns.retain(|&column| !is_numeric(body, column));
        }
        if let [a, b] = columns[..]
            && !same_name(header.cell(a), "id")
        {
            let names: HashSet<&str> = body.iter().map(|row| row.cell(a)).collect();
            if is_list || body.iter().any(|row| names.contains(row.cell(b))) {
                return Ok([a, b]);
            }
        }
        Err(self.refuse(header, phrase!("columns-unclear")))
    }

    /// Refuses a table with no header if its rows might not be two ends and a weight.
    fn check_headless(self, ends: [usize; 2]) -> Result<()> {
        let third = ends[1] + 1;
        let is_value = |row: &Row| {
            let cell = row.cell(third);
            is_number(cell) || is_nan_or_infinite(cell) || row.dictionary().is_some()
        };
        let wide = || self.rows.iter().filter(|row| row.cells.len() > third);
        let Some(first_wide) = wide().next() else { return Ok(()) };
        let ends_are_numbers = ends.iter().all(|&end| is_numeric(self.rows, end));
        if !wide().any(is_value) && !ends_are_numbers {
            return Err(self.refuse(first_wide, phrase!("columns-unclear")));
        }
        let first = &self.rows[0];
        let uneven = self.rows.iter().find(|row| row.width != first.width);
        if let Some(row) = uneven.filter(|_| wide().any(|row| row.cells.len() > third + 1)) {
            let message = say!("table-uneven-row", n = row.width, first = first.width);
            let help = say!("table-uneven-row-help");
            return Err(self.table.source.place(row.offset, Error::new(message).with_help(help)));
        }
        // pandas writes its index even without a header, so a first column that counts from 0 may
        // be row numbers. A path's first column counts that way too, but a path has at most three
        // columns and does not start with a self-loop.
        let counts_up = self.rows.iter().zip(0u32..).all(|(row, n)| row.cell(0).parse() == Ok(n));
        let is_odd = first.cells.len() > 3 || first.cell(1) == "0";
        if self.table.style == Style::Csv && self.rows.len() > 1 && counts_up && is_odd {
            return Err(self.refuse(first, phrase!("columns-unclear-index")));
        }
        let counts_the_rest = || {
            let rest = self.table.starting_at(first.offset).preview().skip(1).count();
            is_number(first.cell(0)) && first.cell(1).parse() == Ok(rest)
        };
        if first.cells.len() == 2 && wide().count() == self.rows.len() - 1 && counts_the_rest() {
            let error = Error::new(say!("table-doubtful-counts"));
            let help = say!("table-doubtful-counts-help");
            return Err(self.table.source.place(first.offset, error.with_help(help)));
        }
        Ok(())
    }

    fn refuse(self, row: &Row, cause: Phrase) -> Error {
        let cells = text::list(row.filled().map(|cell| format!("`{}`", text::excerpt(cell))), 8);
        let may_be_split_wrongly = row.filled().any(|cell| cell.contains([' ', ',', ';', '|']));
        let message = say!("columns-among", cause, cells);
        let help = match may_be_split_wrongly {
            false => say!("columns-help"),
            true => say!("columns-or-separator-help"),
        };
        let error = Error::new(message).with_help(help);
        self.table.source.place(row.offset, error)
    }
}

fn shares_an_end(row: &Row, other: &Row, ends: [usize; 2]) -> bool {
    ends.iter().any(|&a| ends.iter().any(|&b| row.cell(a) == other.cell(b)))
}

fn note_ends(header: &Row, ends: [usize; 2], draft: &mut Draft) {
    let [a, b] = ends.map(|column| text::excerpt(header.cell(column)));
    draft.note(say!("table-took-ends", a, b));
}

/// Whether a column has numbers, and otherwise only blanks, `nan` and `inf`.
fn is_numeric(rows: &[Row], column: usize) -> bool {
    let cells = rows.iter().map(|row| row.cell(column));
    let mut cells = cells.filter(|cell| !cell.is_empty() && !is_nan_or_infinite(cell));
    cells.next().is_some_and(is_number) && cells.all(is_number)
}

/// The index that `3` or `column 3` stands for.
pub(super) fn column_number(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    name.strip_prefix("column").unwrap_or(&name).trim().parse::<usize>().ok()?.checked_sub(1)
}

/// The column with this heading, in its exact letter case or else in any.
pub(super) fn headed(header: &Row, name: &str) -> Result<Option<usize>> {
    for same in [|a: &str, b: &str| a == b, same_name] {
        let mut columns = (0..header.cells.len()).filter(|&c| same(header.cell(c), name));
        match (columns.next(), columns.next()) {
            (Some(a), Some(b)) => {
                let message = say!("columns-shared-heading", name = text::excerpt(name));
                let help = say!("columns-shared-heading-help", one = a + 1, other = b + 1);
                return Err(Error::new(message).with_help(help));
            }
            (Some(column), None) => return Ok(Some(column)),
            _ => {}
        }
    }
    Ok(None)
}

/// The column with this heading or, failing that, this number.
pub(super) fn find_column(header: &Row, name: &str) -> Result<usize> {
    let numbered = column_number(name).filter(|&column| column < header.width);
    let unknown = || {
        let message = say!("columns-unknown", name = text::excerpt(name));
        Error::new(message).suggesting(name, header.filled().map(text::excerpt))
    };
    headed(header, name)?.or(numbered).ok_or_else(unknown)
}
