//! Numbers as spreadsheets write them: `1234.5`, `1234,5`, `1,234.5`, `1 234,5`.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use super::rows::{Separator, Table};
use crate::error::{Error, Result};
use crate::format::draft::parse_weight;
use crate::model::network::Weight;

const MARKS: [char; 2] = ['.', ','];

pub(super) fn is_number(cell: &str) -> bool {
    MARKS.into_iter().any(|mark| plain(cell, mark).is_some())
}

/// Whether the cell is `nan`, `inf` or the like, which [`is_number`] takes for a name.
pub(super) fn is_nan_or_infinite(cell: &str) -> bool {
    cell.parse().is_ok_and(|number: f64| !number.is_finite())
}

pub(super) fn is_zero(cell: &str) -> bool {
    cell.is_empty() || plain(cell, ',').as_deref().unwrap_or(cell).parse() == Ok(0.0)
}

/// The number in Rust's notation, if it is well formed with this decimal mark.
fn plain(cell: &str, mark: char) -> Option<Cow<'_, str>> {
    let groups =
        |c: char| c != mark && matches!(c, '.' | ',' | ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’');
    let (whole, fraction) = cell.split_at(cell.find(mark).unwrap_or(cell.len()));
    let mut plain = Cow::from(cell);
    if whole.contains(groups) {
        let mut parts = whole.trim_start_matches(['+', '-']).split(groups);
        let leads = parts
            .next()
            .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
        if !leads || !parts.all(|part| part.len() == 3 && part.bytes().all(|b| b.is_ascii_digit()))
        {
            return None;
        }
        plain = (whole.replace(groups, "") + fraction).into();
    }
    if mark == ',' && !fraction.is_empty() {
        plain = plain.replace(',', ".").into();
    }
    // `nan` and `inf` parse too, but in a table they are more often names.
    (plain.contains(|c: char| c.is_ascii_digit()) && plain.parse::<f64>().is_ok()).then_some(plain)
}

/// Reads the weights in some columns of a table.
pub(super) struct Weights<'a> {
    body: Table<'a>,
    columns: Range<usize>,
    /// For each of [`MARKS`], whether some cell is a number only with that decimal mark. This takes
    /// a pass over the table, so it is worked out when first needed.
    proven: OnceCell<[bool; 2]>,
}

impl<'a> Weights<'a> {
    pub(super) fn new(body: Table<'a>, columns: Range<usize>) -> Self {
        Self { body, columns, proven: OnceCell::new() }
    }

    pub(super) fn parse(&self, cell: &str) -> Result<Option<Weight>> {
        match MARKS.map(|mark| plain(cell, mark)) {
            [Some(point), Some(comma)] if point != comma => {
                parse_weight(if self.decimal_mark(cell)? == '.' { &point } else { &comma })
            }
            [Some(plain), _] | [_, Some(plain)] => parse_weight(&plain),
            [None, None] => parse_weight(cell),
        }
    }

    /// Settles whether `1,234` or `1.234` is near one or near a thousand.
    fn decimal_mark(&self, cell: &str) -> Result<char> {
        let semicolons = self.body.separator == Separator::Byte(b';');
        match self.proven.get_or_init(|| self.prove()) {
            [true, false] => Ok('.'),
            [false, true] => Ok(','),
            [false, false] if semicolons && cell.contains(',') => Ok(','),
            [false, false] if !semicolons && cell.contains('.') => Ok('.'),
            _ => {
                let (whole, decimal) = (cell.replace(MARKS, ""), cell.replace(',', "."));
                Err(Error::new(say!("weight-ambiguous", weight = cell)).with_help(say!(
                    "weight-ambiguous-help",
                    decimal,
                    whole
                )))
            }
        }
    }

    fn prove(&self) -> [bool; 2] {
        let mut proven = [false; 2];
        for row in self.body.preview() {
            for cell in row.cells.iter().take(self.columns.end).skip(self.columns.start) {
                let [point, comma] = MARKS.map(|mark| plain(cell, mark).is_some());
                proven = [proven[0] || point && !comma, proven[1] || comma && !point];
            }
        }
        proven
    }
}
