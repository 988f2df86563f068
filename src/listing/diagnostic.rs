//! Mistakes in a listing, and how they are printed under an excerpt of their file.

use unicode_width::UnicodeWidthStr;

use super::source::{Source, Sources, Span};
use crate::error::Error;
use crate::text::{self, printable};

/// No more diagnostics than this are shown, because later ones mostly follow from the first.
pub(super) const MAX_DIAGNOSTICS: usize = 20;
/// How many characters of a long line are quoted before the mark.
const CONTEXT: usize = 70;

#[derive(Clone, Debug)]
pub(super) struct Diagnostic {
    pub(super) span: Span,
    message: String,
    help: String,
}

impl Span {
    /// A diagnostic that says what is wrong here, and what to write instead.
    pub(super) fn wrong(self, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic { span: self, message: message.into(), help: help.into() }
    }
}

/// Sorts `diagnostics` by place, and keeps one for each place. It keeps one more than are shown, so
/// that [`error`] can tell that there are more.
pub(super) fn in_order(mut diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    // A file is read once more for each layer in it.
    let mut places = std::collections::HashSet::new();
    diagnostics.retain(|Diagnostic { span, .. }| {
        places.insert((&sources[span.file].name, span.start, span.end))
    });
    diagnostics.truncate(MAX_DIAGNOSTICS + 1);
    diagnostics
}

/// The error for one or more diagnostics. Its message is the first of them, and its details are
/// all of them, each with an excerpt of the file that it is about.
pub(super) fn error(sources: &Sources, diagnostics: &[Diagnostic]) -> Error {
    let more = diagnostics
        .get(MAX_DIAGNOSTICS)
        .map(|next| say!("more-errors", file = sources[next.span.file].name));
    let shown = diagnostics.iter().take(MAX_DIAGNOSTICS);
    let details = shown.map(|one| one.render(&sources[one.span.file])).chain(more).collect();
    let first @ Diagnostic { span, message, help } = &diagnostics[0];
    Error::new(message).with_help(help).at(first.place(&sources[span.file])).with_details(details)
}

impl Diagnostic {
    /// The message and, on a second line, the help.
    pub(super) fn text(&self) -> String {
        format!("{}\n{}", printable(&self.message), printable(&self.help))
    }

    /// The same mistake, marked at `span` of another file. The message then begins with its true place.
    pub(super) fn moved_to(&self, span: Span, sources: &Sources) -> Self {
        span.wrong(
            format!("{}: {}", self.place(&sources[self.span.file]), self.message),
            &self.help,
        )
    }

    fn place(&self, source: &Source) -> String {
        format!("{}:{}:{}", source.name, source.line(self.span), source.column(self.span))
    }

    fn render(&self, source: &Source) -> String {
        let [before, marked, after] = source
            .around(self.span)
            .map(|part| printable(&part.replace('\t', "    ")).into_owned());
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before,
        };
        let (marked, after, line) =
            (text::excerpt(&marked), text::excerpt(&after), source.line(self.span).to_string());
        let [margin, gap] = [line.len(), before.width()].map(|columns| " ".repeat(columns));
        let heading = printable(&format!("{}: {}", self.place(source), self.message)).into_owned();
        let quoted = format!("{before}{marked}{after}");
        let carets = "^".repeat(marked.width().max(1));
        format!(
            "{heading}\n {line} | {}\n {margin} | {gap}{carets}\n {margin} = {}",
            quoted.trim_end(),
            printable(&self.help)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_diagnostic_is_printed_against_its_own_file() {
        let mut sources = Sources::default();
        let model = sources.add("model.jeton", "one\ntwo");
        let mine = sources.add("mine.jeton", "un deux");
        let found =
            vec![mine.span(4..7).wrong("mine", "b"), model.span(4..7).wrong("the model's", "a")];
        assert_eq!(
            error(&sources, &in_order(found, &sources)).to_string(),
            "model.jeton:2:1: the model's\n 2 | two\n   | ^^^\n   = a\n\n\
             mine.jeton:1:5: mine\n 1 | un deux\n   |     ^^^\n   = b"
        );
    }
}
