//! Turns each row of a table into a link.

use std::borrow::Cow;

use super::dictionary;
use super::layout::{Layout, column_number, find_column, headed};
use super::number::{Weights, is_number};
use super::rows::{Row, Separator, Table};
use crate::error::{Error, Result, refuse};
use crate::format::draft::{Draft, parse_weight, same_name, whole_number};
use crate::model::network::Weight;
use crate::text;

pub(super) fn read(body: Table, layout: &Layout, draft: &mut Draft) -> Result<()> {
    let source = body.source;
    let top = layout.header.unwrap_or(&layout.body[0]);
    let column = weight_column(layout, draft).map_err(|error| source.place(top.offset, error))?;
    if let Some(column) = column.filter(|&column| is_number(layout.body[0].cell(column)))
        && layout.header.is_none()
        && draft.asked_weight().is_none()
    {
        draft.note(say!("table-took-weights", column = column + 1));
    }
    let is_whole = |row: &Row| layout.ends.iter().all(|&end| whole_name(row.cell(end)).is_some());
    let widest = layout.body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let reader = Reader {
        layout,
        weights: column.map(|column| (column, Weights::new(body, column..column + 1))),
        whole_names: layout.body.iter().all(is_whole),
        most_cells: match layout.header {
            // With blanks as separators, an extra cell comes from a name with a space in it.
            Some(header) if body.separator == Separator::Blanks => header.cells.len(),
            Some(header) => header.width,
            None => widest.max(3),
        },
        direction: layout.header.and_then(|header| headed(header, "type").ok()?),
    };

    let (mut repeated_headers, mut short_rows, mut last_short) = (0, 0, None);
    for row in body.rows() {
        let row = row?;
        if layout.header.is_some_and(|header| header.cells == row.cells) {
            repeated_headers += 1;
            continue;
        }
        reader.link(&row, draft).map_err(|error| source.place(row.offset, error))?;
        last_short = (row.width < layout.body[0].width).then_some(row.offset);
        short_rows += usize::from(last_short.is_some());
    }
    // A table has no closing mark. The only sign that it was cut short is a last line that has no
    // line end and is the only one with too few cells.
    if let (1, Some(offset)) = (short_rows, last_short)
        && !source.text[offset..].contains(['\n', '\r'])
    {
        return Err(source.truncated(offset, say!("table-inside-row")));
    }
    draft.note_skipped(repeated_headers, phrase!("table-skipped-headers"));
    Ok(())
}

fn weight_column(layout: &Layout, draft: &mut Draft) -> Result<Option<usize>> {
    if draft.is_unweighted() {
        let named = layout.header.zip(draft.weight_name());
        let column = named.map_or(Ok(None), |(header, name)| headed(header, name))?;
        return Ok(column.filter(|column| !layout.ends.contains(column)));
    }
    let third = layout.ends[1].max(layout.ends[0]) + 1;
    let top = layout.header.unwrap_or(&layout.body[0]);
    let follows_ends = (0..third).all(|c| layout.ends.contains(&c) || top.cell(c).is_empty());
    let numeric_third = follows_ends && layout.body.iter().any(|row| is_number(row.cell(third)));
    let unnamed = numeric_third.then_some(third);
    let has_dictionary = layout.body.iter().any(|row| row.dictionary().is_some());
    let width = layout.body.iter().map(|row| row.width).max().unwrap_or(0);
    let column = match (draft.asked_weight(), layout.header) {
        (_, None) if has_dictionary => None,
        (None, Some(header)) => {
            // A header that is a comment, or pandas' default `0,1,2`, does not rule out that the
            // third column holds weights.
            let is_vague = header.is_comment || header.cell(third) == "2";
            headed(header, "weight")?.or(unnamed.filter(|_| is_vague))
        }
        // If no sampled row has a third cell, a later row may still have a weight there.
        (None, None) => unnamed.or((follows_ends && width <= third).then_some(third)),
        (Some(name), Some(header)) => Some(find_column(header, name)?),
        (Some(name), None) => {
            let by_default = unnamed.filter(|_| same_name(name, "weight"));
            let column = column_number(name).filter(|&column| column < width).or(by_default);
            let unknown = || {
                let help = say!("columns-unknown-headless-help", width);
                Error::new(say!("columns-unknown", name = text::excerpt(name))).with_help(help)
            };
            Some(column.ok_or_else(unknown)?)
        }
    };
    if let (Some(column), Some(name)) = (column, draft.asked_weight()) {
        if layout.ends.contains(&column) {
            refuse!("table-weight-is-end", column = column + 1);
        }
        // Tell the draft that the column exists, so that one with only blanks is reported as empty
        // and not as unknown.
        draft.pick_weight([(name, ())]);
    }
    Ok(column.filter(|column| !layout.ends.contains(column)))
}

/// The integer that pandas writes as `12.0`, or NumPy as `1.200000000000000000e+01`.
fn whole_name(name: &str) -> Option<Cow<'_, str>> {
    whole_number(name).map(Cow::from).or_else(|| {
        let number: f64 = name.parse().ok().filter(|_| name.contains('.') && name.contains('+'))?;
        (number.fract() == 0.0 && number.abs() < 1e15).then(|| number.to_string().into())
    })
}

struct Reader<'a> {
    layout: &'a Layout<'a>,
    weights: Option<(usize, Weights<'a>)>,
    /// Whether names are integers, so that `1.0` means `1`.
    whole_names: bool,
    most_cells: usize,
    /// The column that says whether a link is directed, which Gephi heads `Type`.
    direction: Option<usize>,
}

impl Reader<'_> {
    fn link(&self, row: &Row, draft: &mut Draft) -> Result<()> {
        let cells = row.cells.len() - usize::from(row.dictionary().is_some());
        if cells > self.most_cells || row.cells.iter().skip(3).any(|cell| self.is_stray(cell)) {
            let message = say!("table-long-row", cells = row.cells.len());
            let help = say!("table-long-row-help");
            return Err(Error::new(message).with_help(help));
        }
        let mut end = |column: usize| match row.cell(column) {
            "" => refuse!("table-missing-end", column = column + 1),
            name if self.whole_names => draft.mention(&whole_name(name).unwrap_or(name.into())),
            name => draft.mention(name),
        };
        let [a, b] = self.layout.ends;
        // Processes are numbered as the file mentions them, whichever column is the source.
        let ends = [end(a.min(b))?, end(a.max(b))?];
        let weight = self.weight(row, draft)?;
        draft.direct(self.direction.is_some_and(|column| same_name(row.cell(column), "directed")));
        draft.link(ends, weight)
    }

    /// Whether `cell` is a NetworkX dictionary. Beyond the third column, one shows that a name with
    /// a space was split in two.
    fn is_stray(&self, cell: &str) -> bool {
        self.layout.header.is_none() && (cell == "{}" || cell.starts_with("{'"))
    }

    fn weight(&self, row: &Row, draft: &mut Draft) -> Result<Option<Weight>> {
        match (&self.weights, row.dictionary()) {
            (Some((column, weights)), dictionary) if dictionary.is_none() || *column != 2 => {
                weights.parse(row.cell(*column))
            }
            (_, Some(dictionary)) if self.layout.header.is_none() || self.weights.is_some() => {
                draft.pick_weight(dictionary::entries(dictionary)?).map_or(Ok(None), parse_weight)
            }
            _ => Ok(None),
        }
    }
}
