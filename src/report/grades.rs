//! The grades of several algorithms, as a table for a person and as rows for a spreadsheet.

use itertools::Itertools;

use super::wording::style;
use crate::draw::style::{BAD, STRONG, paint};
use crate::draw::table;
use crate::grading::{Grade, Remarks, joined};
use crate::problem::Verdict;
use crate::text::printable;

pub(crate) const COLUMNS: [&str; 13] = [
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
    Remarks::KEYS[0],
    Remarks::KEYS[1],
    Remarks::KEYS[2],
];

fn detail(grade: &Grade) -> String {
    grade.detail.trim_end_matches(['.', ' ']).to_owned()
}

/// The text under each of [`COLUMNS`].
pub(crate) fn cells(grade: &Grade) -> [String; 13] {
    let costs = grade.costs.as_ref();
    let (property, case) = grade.failure.clone().unwrap_or_default();
    let [copy_of, same_as, pattern] =
        grade.remarks.values().map(|value| value.unwrap_or_default().to_owned());
    [
        grade.file.clone(),
        grade.verdict.map_or("error".to_owned(), |verdict| verdict.to_string()),
        property,
        case,
        costs.map(|costs| costs.min_messages.to_string()).unwrap_or_default(),
        costs
            .map(|costs| costs.max_messages.map_or("unbounded".to_owned(), |max| max.to_string()))
            .unwrap_or_default(),
        costs.map(|costs| costs.outcomes.clone()).unwrap_or_default(),
        detail(grade),
        grade.covered.clone(),
        grade.proved.join("; "),
        copy_of,
        same_as,
        pattern,
    ]
    .map(|cell| printable(&cell).into_owned())
}

fn word(grade: &Grade) -> String {
    grade.verdict.map_or(phrase!("grades-error"), Verdict::word).to_string()
}

fn row(grade: &Grade) -> [String; 5] {
    let messages =
        grade.costs.as_ref().map(|costs| match (costs.min_messages, costs.max_messages) {
            (least, Some(most)) if least == most => least.to_string(),
            (least, Some(most)) => say!("grades-range", least, most),
            (least, None) => say!("grades-open-range", least),
        });
    let why = match &grade.failure {
        Some((property, case)) => say!("grades-failure", property, case),
        None => detail(grade),
    };
    let why = joined([why].into_iter().chain(grade.remarks.sentences()));
    let proved = joined(grade.proved.iter().cloned());
    let [file, proved, why] = [&grade.file, &proved, &why].map(|cell| printable(cell).into_owned());
    let word = paint(grade.verdict.map_or(BAD, style), word(grade));
    [file, word, proved, messages.unwrap_or_default(), why]
}

pub(crate) fn table(grades: &[Grade]) -> String {
    let has_costs = grades.iter().any(|grade| grade.costs.is_some());
    let heading = [
        say!("grades-file"),
        say!("grades-verdict"),
        say!("grades-proved"),
        if has_costs { say!("grades-messages") } else { String::new() },
        say!("grades-why"),
    ];
    let rows =
        [heading.map(|title| paint(STRONG, title))].into_iter().chain(grades.iter().map(row));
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
        scopes.map(|scope| say!("grades-scope", case = printable(scope)) + "\n").collect();
    format!("{rows}\n{scopes}{}\n", say!("grades-counts", counts))
}
