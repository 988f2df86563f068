//! The table of faults, for a person and as JSON.

use serde_json::{Value as Json, json};

use super::style;
use crate::api::Check;
use crate::draw::style::{FAINT, STRONG, paint};
use crate::draw::table::aligned;
use crate::fault_table::{COLUMNS, Row};
use crate::problem::{Verdict, Violation};
use crate::text::printable;

pub(crate) fn entry(row: &Row) -> Json {
    let cell = |check: &Check| json!({ "verdict": check.verdict(), "property": check.violation().map(Violation::property) });
    let cells = COLUMNS
        .iter()
        .zip(&row.checks)
        .map(|(column, check)| (column.1, json!(check.as_ref().map(cell))));
    let option = row.option.map(|(option, value)| (option, json!(value)));
    let heading = [("algorithm", json!(row.name)), ("on", json!(row.network))];
    heading.into_iter().chain(option).chain(cells).collect()
}

pub(crate) fn table(network: &str, rows: &[Row]) -> String {
    let cell = |check: &Option<Check>| {
        let Some(check) = check else { return "-".to_owned() };
        let word = if check.verdict() == Verdict::Holds {
            Verdict::Holds.word().to_string()
        } else {
            "?".to_owned()
        };
        paint(style(check.verdict()), check.violation().map_or(&*word, Violation::property))
    };
    let line = |name: &str, [a, b, c, d]: [String; 4], remark: Option<String>| {
        [printable(name).into_owned(), a, b, c, d, remark.unwrap_or_default()]
    };
    let headings = line("", COLUMNS.map(|column| paint(STRONG, column.0)), None);
    let lines = rows.iter().map(|row| {
        let option =
            row.option.map(|(option, value)| say!("fault-table-with-option", option, value));
        let other = (row.network != network).then(|| say!("fault-table-on", network = row.network));
        line(row.name, row.checks.each_ref().map(cell), other.or(option))
    });
    let title = paint(STRONG, printable(&say!("fault-table-title", network)));
    let key = format!("{}\n{}", say!("fault-table-key-names"), say!("fault-table-key-marks"));
    format!("{title}\n{}\n{}\n", aligned([headings].into_iter().chain(lines)), paint(FAINT, key))
}
