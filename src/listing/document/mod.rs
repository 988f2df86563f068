//! What an editor asks of a file, which may well have errors. Places are byte offsets into the text as
//! it was written.

mod unit;

use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

pub(crate) use self::unit::WordKind;
use self::unit::{Completion, Unit};
use super::analysis::{Analysis, Request};
use super::diagnostic::{self, Diagnostic};
use super::load::Library;
use super::source::Span;
use super::{MAX_KIB, infer, stamps, too_large};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// The listing is refused.
    Error,
    /// The listing runs, but the marked code fails whenever it is reached.
    Warning,
}

pub(crate) struct Document {
    /// There is at least one.
    units: Vec<Unit>,
    diagnostics: Vec<(Range<usize>, Severity, String)>,
}

/// The diagnostics of one unit, each with a place in its own file.
fn diagnostics(analysis: &mut Analysis) -> Vec<(Range<usize>, Severity, String)> {
    let Analysis { resolved, diagnostics, source, tree, .. } = analysis;
    let mismatches = infer::infer(&mut resolved.program);
    let sources = &resolved.program.sources.clone();
    // A line with an error may give a variable other values, so no mismatch is certain then.
    let (found, severity) = if diagnostics.is_empty() {
        stamps::find(&mut resolved.program);
        (diagnostic::in_order(mismatches, sources), Severity::Warning)
    } else {
        (diagnostics.clone(), Severity::Error)
    };
    let placed = |found: Diagnostic| match sources[found.span.file].name == source.name {
        true => {
            (source.as_written(Span { file: source.file, ..found.span }), severity, found.text())
        }
        false => {
            (source.as_written(tree.header), severity, found.moved_to(tree.header, sources).text())
        }
    };
    found.into_iter().map(placed).collect()
}

impl Document {
    pub(crate) fn new(text: &str, library: &dyn Library) -> Self {
        let is_too_large = text.len() > MAX_KIB << 10;
        let mut units = Analysis::of_each_unit(Request::new(
            "listing",
            if is_too_large { "" } else { text },
            library,
        ));
        let diagnostics = match is_too_large {
            true => vec![(0..0, Severity::Error, too_large().to_string())],
            false => units
                .iter_mut()
                .flat_map(diagnostics)
                .unique_by(|found| (found.0.clone(), found.2.clone()))
                .collect(),
        };
        Self { units: units.into_iter().map(Unit::new).collect(), diagnostics }
    }

    #[cfg(test)]
    pub(crate) fn alone(text: &str) -> Self {
        Self::new(text, &super::load::Empty)
    }

    /// The text of each diagnostic says what is wrong and, on a second line, what to write instead.
    pub(crate) fn diagnostics(&self) -> Vec<(Range<usize>, Severity, String)> {
        self.diagnostics.clone()
    }

    fn unit_at(&self, offset: usize) -> &Unit {
        let has_begun = |Unit { analysis }: &&Unit| {
            analysis.source.as_written(analysis.tree.header).start <= offset
        };
        self.units.iter().rfind(has_begun).unwrap_or(&self.units[0])
    }

    /// The keywords and the declared names, in the order of the text.
    #[cfg(any(test, feature = "playground"))]
    pub(crate) fn highlights(&self) -> Vec<(Range<usize>, WordKind)> {
        self.units.iter().flat_map(Unit::highlights).collect()
    }

    pub(crate) fn definition(&self, offset: usize) -> Option<Range<usize>> {
        self.unit_at(offset).definition(offset)
    }

    pub(crate) fn hover(&self, offset: usize) -> Option<(Range<usize>, String)> {
        self.unit_at(offset).hover(offset)
    }

    pub(crate) fn completions(&self, offset: usize) -> Vec<Completion> {
        self.unit_at(offset).completions(offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::listing::in_french;

    const TEXT: &str = "algorithm a\nsolves election\nmessage Go(k)\n# The best so far.\nvar e\u{301}lu = 0\n\
        on Go(k) from j:\r\n    e\u{301}lu := max(k, size({j for j in neighbours}))\n    send Go(k) to j\n";

    fn after(prefix: &str) -> usize {
        TEXT.find(prefix).unwrap() + prefix.len()
    }

    #[test]
    fn a_name_leads_to_the_declaration_that_is_in_scope() {
        let document = Document::alone(TEXT);
        let defined = |prefix| document.definition(after(prefix)).map(|range| range.end);
        assert_eq!(defined("    e"), Some(after("var e\u{301}lu")));
        assert_eq!(defined("send G"), Some(after("message Go")));
        assert_eq!(defined("max("), Some(after("on Go(k")));
        assert_eq!(defined("size({"), Some(after("j for j")));
        assert_eq!(defined(") to j"), Some(after("from j")));
        assert_eq!(defined("neigh"), None);
    }

    #[test]
    fn hovering_shows_a_declaration_or_a_meaning() {
        let hover = |prefix| Document::alone(TEXT).hover(after(prefix)).unwrap().1;
        assert_eq!(hover("    e"), "# The best so far.\nvar élu = 0\nélu: integer");
        assert!(hover("neigh").starts_with("neighbours: the set of"));
    }

    #[test]
    fn hovering_shows_the_type_of_a_local_a_field_or_an_expression() {
        let text = "algorithm a\nmessage Go(k, ids)\nvar c = 0\nfunction f(p) = {p}\n\
            on start: send Go(c + 1, f(id)) to tree.parent\non Go(k, s) from j: c := max(c, k)\n";
        let hover = |text: &str, from: &str| Document::alone(text).hover(text.find(from).unwrap());
        let last_line = |from| hover(text, from).unwrap().1.lines().last().unwrap().to_owned();
        assert_eq!(hover(text, "Go(c").unwrap().1, "message Go(k, ids)\nk: stamp\nids: set of id");
        for (from, expected) in [
            ("ids)", "ids: set of id"),
            ("f(id)", "f: set of id"),
            ("p}", "p: id"),
            ("j:", "j: process"),
            ("+ 1", "c + 1: stamp"),
            ("max", "max(c, k): stamp"),
            ("tree", "tree.parent: process or none"),
        ] {
            assert_eq!(last_line(from), expected);
        }
        let unfinished = format!("{text}on timer: c :=");
        assert_eq!(hover(&unfinished, "ids)").unwrap().1, "ids: set of id");
    }

    #[test]
    fn completions_suit_their_place_and_the_language() {
        let labels = |text: &str| {
            let completions = Document::alone(text).completions(text.len());
            completions.into_iter().map(|completion| completion.label).collect_vec()
        };
        assert_eq!(labels(&format!("{TEXT}    send ")), ["Go"]);
        assert_eq!(labels(&format!("{TEXT}    announce le")), ["leader"]);
        assert_eq!(
            labels(&format!("{}    annoncer ", in_french(TEXT, &crate::listing::load::Empty))),
            ["élu"]
        );
        assert_eq!(labels(&format!("{TEXT}    if "))[..3], ["j", "k", "élu"]);
        assert!(!labels(&format!("{TEXT}on start:\n    if ")).contains(&"k".to_owned()));
        assert!(labels("algorithme a\nrésout ").contains(&"exclusion-mutuelle".to_owned()));
        assert!(labels(&format!("{TEXT}# send ")).is_empty());
    }

    #[test]
    fn what_the_board_only_implies_is_neither_coloured_nor_offered() {
        let text = "algorithme a\nvariables\n  vu_i : booléen init faux\n\
            lors de la réception de Go de j\ndébut\n  si non vu_i alors vu_i := vrai fin si\nfin\n";
        let document = Document::alone(text);
        assert!(document.highlights().iter().all(|(range, _)| !range.is_empty()));
        assert!(document.completions(text.len()).iter().all(|item| !item.label.is_empty()));
        assert!(document.hover(text.find("alors").unwrap()).unwrap().1.contains("the board"));
    }

    #[test]
    fn a_listing_cut_anywhere_has_answers_within_its_text() {
        for (end, _) in TEXT.char_indices() {
            let (text, document) = (&TEXT[..end], Document::alone(&TEXT[..end]));
            let found = document.diagnostics().into_iter().map(|found| found.0);
            let mut ranges =
                found.chain(document.highlights().into_iter().map(|word| word.0)).collect_vec();
            for offset in 0..=end + 1 {
                ranges.extend(
                    document
                        .hover(offset)
                        .map(|hover| hover.0)
                        .into_iter()
                        .chain(document.definition(offset)),
                );
                document.completions(offset);
            }
            assert!(ranges.into_iter().all(|range| text.get(range).is_some()), "{text}");
        }
    }
}
