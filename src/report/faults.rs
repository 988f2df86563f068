//! The table of faults, for a person and as JSON.

use serde_json::{Value as Json, json};

use super::style;
use crate::api::Check;
use crate::draw::style::{FAINT, STRONG, paint};
use crate::draw::table::aligned;
use crate::fault_table::{COLUMNS, Row};
use crate::problem::{Verdict, Violation};
use crate::text::printable;

const KEY: &str = "A name is a property that some schedule breaks; `jeton check` shows how.
? is a check that came to a limit, and - a fault that registers or shared state cannot have.";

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
        let word = if check.verdict() == Verdict::Holds { "holds" } else { "?" };
        paint(style(check.verdict()), check.violation().map_or(word, Violation::property))
    };
    let line = |name: &str, [a, b, c, d]: [String; 4], remark: Option<String>| {
        [printable(name).into_owned(), a, b, c, d, remark.unwrap_or_default()]
    };
    let headings = line("", COLUMNS.map(|column| paint(STRONG, column.0)), None);
    let lines = rows.iter().map(|row| {
        let option = row.option.map(|(option, value)| format!("with --{option} {value}"));
        let other = (row.network != network).then(|| format!("on {}", row.network));
        line(row.name, row.checks.each_ref().map(cell), other.or(option))
    });
    let title =
        paint(STRONG, printable(&format!("Every schedule on {network}, with one input each")));
    format!("{title}\n{}\n{}\n", aligned([headings].into_iter().chain(lines)), paint(FAINT, KEY))
}
