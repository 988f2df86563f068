//! Tables with a link in each row: CSV files and edge lists.
//!
//! Neither has a header that can be relied on, so the first rows are sampled to find the
//! separator and the layout. Where they allow two readings, the user is asked to choose.

mod dictionary;
mod headings;
mod layout;
mod links;
mod matrix;
mod number;
mod rows;
mod separator;

use self::layout::{Layout, Sample};
pub(super) use self::rows::Style;
use self::rows::{Row, SAMPLE_ROWS, Table};
use super::draft::Draft;
use super::source::Source;
use crate::error::{Error, Result};

pub(super) fn read(
    source: Source,
    style: Style,
    separator: Option<char>,
    columns: Option<&[String; 2]>,
    draft: &mut Draft,
) -> Result<()> {
    let is_further = |name: &String| !matches!(layout::column_number(name), Some(0 | 1));
    let asks_columns = columns.is_some_and(|columns| columns.iter().any(is_further));
    let table = match separator {
        Some(separator) => separator::given(source, style, separator),
        None => separator::detected(source, style, asks_columns, draft),
    }?;
    let mut rows: Vec<Row> = table.rows().take(SAMPLE_ROWS).collect::<Result<_>>()?;
    let Some(first) = rows.iter().position(|row| row.filled().count() >= 2) else {
        let help = match separator {
            Some(_) => say!("table-no-ends-given-help", separator = table.separator),
            None => say!("table-no-ends-help"),
        };
        let error = Error::new(say!("table-no-ends")).with_help(help);
        return Err(source.place(rows.first().map_or(0, |row| row.offset), error));
    };
    let commented = commented_header(table, &rows[first]);
    rows.splice(first..first, commented);
    let sample = Sample { table, rows: &rows[first..] };

    let layout = match columns {
        Some(columns) => sample.asked(columns, draft)?,
        None => match sample.known(draft)? {
            Some(layout) => layout,
            None if let Some(names) = matrix::names(sample.rows) => {
                draft.note_skipped(first, phrase!("table-skipped-titles"));
                return matrix::read(table.starting_at(sample.rows[1].offset), names, draft);
            }
            None if matrix::is_bare(sample.rows) => {
                let error = Error::new(say!("matrix-without-names"))
                    .with_help(say!("matrix-without-names-help"));
                return Err(source.place(sample.rows[0].offset, error));
            }
            None => sample.inferred(draft)?,
        },
    };
    let Layout { header, body, .. } = layout;
    let top = header.or(body.first()).map_or(0, |row| row.offset);
    let Some(first_link) = body.first() else {
        return Err(source.error(top, say!("table-only-header")));
    };
    let titles = rows.iter().filter(|row| row.offset < top && !row.is_comment);
    draft.note_skipped(titles.count(), phrase!("table-skipped-titles"));
    links::read(table.starting_at(first_link.offset), &layout, draft)
}

/// The comment just above the first row, if it names the columns, as those of NumPy and SNAP do.
fn commented_header(table: Table, first: &Row) -> Option<Row> {
    let above = table.rows_and_comments().map_while(Result::ok);
    let mut header = above.take_while(|row| row.offset < first.offset).last()?;
    header.cells[0] = header.cells[0].trim_start_matches(['#', '%', '/', ' ']).to_owned();
    if header.cells[0].is_empty() && header.cells.len() > first.cells.len() {
        header.cells.remove(0);
    }
    header.width = header.cells.len();
    let fits =
        header.is_comment && header.width == first.cells.len() && first.dictionary().is_none();
    (fits && headings::names_ends(&header.cells) && !headings::names_ends(&first.cells))
        .then_some(header)
}
