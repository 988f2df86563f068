//! The grades of several algorithms, as a table for a person and as rows for a spreadsheet.

use itertools::Itertools;

use super::wording::style;
use crate::draw::style::{BAD, STRONG, paint};
use crate::draw::table;
use crate::grading::Grade;
use crate::problem::Verdict;
use crate::text::printable;

pub(crate) const COLUMNS: [&str; 10] = [
    "file",
    "verdict",
    "property",
    "case",
    "min_messages",
    "max_messages",
    "outcomes",
    "detail",
    "covered",
    "every_n",
];

fn word(grade: &Grade) -> String {
    grade.verdict.map_or("error".to_owned(), |verdict| verdict.to_string())
}

/// The text under each of [`COLUMNS`].
pub(crate) fn cells(grade: &Grade) -> [String; 10] {
    let costs = grade.costs.as_ref();
    let (property, case) = grade.failure.clone().unwrap_or_default();
    [
        grade.file.clone(),
        word(grade),
        property,
        case,
        costs.map(|costs| costs.min_messages.to_string()).unwrap_or_default(),
        costs
            .map(|costs| costs.max_messages.map_or("unbounded".to_owned(), |max| max.to_string()))
            .unwrap_or_default(),
        costs.map(|costs| costs.outcomes.clone()).unwrap_or_default(),
        grade.detail.trim_end_matches(['.', ' ']).to_owned(),
        grade.covered.clone(),
        grade.proved.join("; "),
    ]
    .map(|cell| printable(&cell).into_owned())
}

pub(crate) fn table(grades: &[Grade]) -> String {
    let row = |grade: &Grade| {
        let [file, word, property, case, least, most, _, detail, _, proved] = cells(grade);
        let messages = if least == most { least } else { format!("{least} to {most}") };
        let detail = if property.is_empty() { detail } else { format!("{property}: {case}") };
        [file, paint(grade.verdict.map_or(BAD, style), word), proved, messages, detail]
    };
    let has_costs = grades.iter().any(|grade| grade.costs.is_some());
    let heading =
        ["file", "verdict", "proved for every n", if has_costs { "messages" } else { "" }, "why"]
            .map(|title| paint(STRONG, title));
    let rows = [heading].into_iter().chain(grades.iter().map(row));
    let rows = if grades.iter().any(|grade| !grade.proved.is_empty()) {
        table::aligned(rows)
    } else {
        table::aligned(rows.map(|[file, word, _, messages, why]| [file, word, messages, why]))
    };
    let verdicts = grades.iter().map(word).sorted().dedup_with_count();
    let counts = verdicts.map(|(count, verdict)| format!("{verdict} {count}")).join(", ");
    let held = grades.iter().filter(|grade| grade.verdict == Some(Verdict::Holds));
    let scopes = held.map(|grade| &grade.covered).unique();
    let scopes: String =
        scopes.map(|scope| format!("Checked on {}.\n", printable(scope))).collect();
    format!("{rows}\n{scopes}Verdicts: {counts}.\n")
}
