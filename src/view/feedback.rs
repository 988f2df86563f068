//! The page that a student gets back: one file, which needs no server.

use super::checked::plain_report;
use super::{Scene, offline_page};
use crate::api::Check;
use crate::error::Result;
use crate::text::{self, Language, markup_escaped};

/// `command` repeats the check.
pub(crate) fn feedback_page(
    file: &str,
    check: &Check,
    notes: &[String],
    command: &str,
) -> Result<String> {
    let repeat = say!("feedback-repeat", command);
    let Some((run, violation)) = check.counterexample().zip(check.violation()) else {
        let listing = check.algorithm.text().unwrap_or_default();
        let report = plain_report(check, notes)?;
        return Ok(plain_page(file, &format!("{report}\n{repeat}\n\n{listing}")));
    };
    let verdict = say!("feedback-violated", case = check.findings.covered());
    let note = format!("{verdict} {} {repeat}", violation.message());
    let page = offline_page(&Scene::of(run, vec![note])?);
    Ok(page.replacen(&opening(Language::English), &opening(Language::spoken()), 1))
}

/// The page of a submission that has no report, for the reason `why`.
pub(crate) fn unchecked_page(file: &str, why: &str) -> String {
    plain_page(file, &format!("{}\n\n{why}", say!("feedback-unchecked")))
}

/// The start of a page's first tag.
fn opening(language: Language) -> String {
    format!("<html lang=\"{}\"", language.code())
}

/// A page that shows `body` as it is.
fn plain_page(file: &str, body: &str) -> String {
    let opening = opening(Language::spoken());
    let [title, body] = [&text::printable(file), body].map(markup_escaped);
    format!(
        "<!doctype html>\n{opening}>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<h1>{title}</h1>\n\
         <pre style=\"white-space: pre-wrap\">{body}</pre>\n</html>\n"
    )
}
