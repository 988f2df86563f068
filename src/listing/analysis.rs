//! Parses and resolves one unit of a file, and collects its errors.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::assembly::{Assembly, Solved};
use super::built_in_names::is_built_in;
use super::diagnostic::{self, Diagnostic};
use super::keywords::Language;
use super::load::{Library, Loader};
use super::resolve::{self, Resolved};
use super::source::{Source, Sources};
use super::syntax::{Tree, Unit};
use crate::algorithm::Assumption;
use crate::error::{Error, Result};

/// What is to be analysed.
#[derive(Clone)]
pub(super) struct Request<'a> {
    /// The files that a model has been read from.
    pub(super) sources: Sources,
    pub(super) file: &'a str,
    pub(super) text: &'a str,
    /// The position of the unit in the file. By default it is the last algorithm.
    pub(super) unit: Option<usize>,
    pub(super) library: &'a dyn Library,
    pub(super) settings: &'a [(String, String)],
    /// The problem that replaces the one which the algorithm says it solves.
    pub(super) imposed: Option<Solved>,
    /// The assumptions that replace its own.
    pub(super) assumptions: Option<&'a [Assumption]>,
    /// Whether the text has declarations only, and a program has its handlers.
    pub(super) is_header: bool,
}

impl<'a> Request<'a> {
    pub(super) fn new(file: &'a str, text: &'a str, library: &'a dyn Library) -> Self {
        Self {
            sources: Sources::default(),
            file,
            text,
            unit: None,
            library,
            settings: &[],
            imposed: None,
            assumptions: None,
            is_header: false,
        }
    }
}

/// A unit's syntax tree, its program and its errors. If there are errors, the tree and the program
/// hold what could be understood.
pub(super) struct Analysis {
    pub(super) source: Arc<Source>,
    pub(super) tree: Tree,
    pub(super) problem: Solved,
    pub(super) resolved: Resolved,
    /// The errors are in the order of the text, with one at most for each place.
    pub(super) diagnostics: Vec<Diagnostic>,
    /// How many units the file has.
    pub(super) units: usize,
    /// The names of the file's other algorithms that this one does not stand on.
    pub(super) unused: Vec<String>,
    /// Each name by which a setting can reach some constant.
    pub(super) constants: BTreeSet<String>,
}

impl Analysis {
    pub(super) fn new(request: Request) -> Self {
        let mut loader = Loader::new(request.sources, request.library, request.settings);
        let trees = loader.read(request.file, request.text);
        let (units, algorithm) =
            (trees.len(), trees.iter().rposition(|tree| tree.unit == Unit::Algorithm));
        let others =
            trees.iter().take(algorithm.unwrap_or(0)).filter(|tree| tree.unit == Unit::Algorithm);
        let mut unused = Vec::from_iter(others.map(|tree| tree.name.clone()));
        let mut assembly = loader.assemble(
            trees,
            request.unit.or(algorithm).unwrap_or(units - 1),
            "",
            request.imposed,
        );
        assembly.tree.is_header = request.is_header;
        if assembly.tree.unit != Unit::Algorithm {
            loader.declared(&assembly);
        }
        let Loader { sources, mut diagnostics, undecoded, constants, .. } = loader;
        let resolved = resolve::resolve(&sources, &assembly, request.assumptions, &mut diagnostics);
        let Assembly { tree, problem, .. } = assembly;
        unused.retain(|name| !resolved.layers.contains(name));
        if request.unit.or(algorithm).is_none() {
            let [algorithm, solves] = ["algorithm", "solves"].map(|key| tree.language.spell(key));
            let help = say!("no-algorithm-help", algorithm, solves, problem = tree.name);
            diagnostics.push(tree.header.wrong(say!("no-algorithm"), help));
        }
        // A byte that could not be decoded is the cause of whatever else seems wrong.
        let diagnostics =
            diagnostic::in_order(undecoded.map_or(diagnostics, |only| vec![only]), &sources);
        Self {
            source: tree.source.clone(),
            tree,
            problem,
            resolved,
            diagnostics,
            units,
            unused,
            constants,
        }
    }

    /// The analysis of each unit of a file.
    pub(super) fn of_each_unit(request: Request) -> Vec<Self> {
        let of = |unit| Self::new(Request { unit: Some(unit), ..request.clone() });
        let first = of(0);
        let others = (1..first.units).map(of);
        [first].into_iter().chain(others).collect()
    }

    pub(super) fn without_errors(self) -> Result<Self> {
        if self.diagnostics.is_empty() {
            Ok(self)
        } else {
            Err(diagnostic::error(&self.resolved.program.sources, &self.diagnostics))
        }
    }
}

/// `text`, with French keywords and built-in names in each English unit. All else stays as it was written.
pub(crate) fn in_french(text: &str, library: &dyn Library) -> String {
    let units = Analysis::of_each_unit(Request::new("", text, library));
    let english = units.iter().filter(|unit| unit.tree.language == Language::English);
    let words = english.flat_map(|unit| {
        let words = unit.resolved.keywords.iter().chain(&unit.tree.keywords);
        words.filter(|word| unit.tree.extent.contains(word.0))
    });
    let mut french = text.to_owned();
    for (span, key) in BTreeSet::from_iter(words).into_iter().rev() {
        french.replace_range(units[0].source.as_written(*span), Language::French.spell(key));
    }
    french
}

/// Refuses a listing whose French would have another meaning, because one of its own names is a word of that language.
#[cfg(feature = "cli")]
pub(crate) fn check_translatable(text: &str, library: &dyn Library) -> Result<()> {
    for unit in Analysis::of_each_unit(Request::new("", text, library)) {
        let Analysis { tree, resolved, source, .. } = &unit;
        let used = BTreeSet::from_iter(resolved.keywords.iter().map(|word| word.1));
        let used =
            Vec::from_iter(used.into_iter().filter(|key| Language::French.spell(key) != *key));
        let declared = tree
            .all_declarations()
            .flat_map(|declaration| declaration.names())
            .map(|name| name.span);
        let own = declared
            .chain(resolved.locals.iter().copied())
            .filter(|span| tree.extent.contains(*span));
        let is_built_in = |name: &str| {
            is_built_in(Language::French, name) && Language::French.find(&used, name).is_some()
        };
        let clashes = |name: &&str| Language::French.reserved(name).is_some() || is_built_in(name);
        if let Some(name) = own
            .map(|span| source.slice(span))
            .find(clashes)
            .filter(|_| tree.language == Language::English)
        {
            return Err(Error::new(say!("french-name-clash", name))
                .with_help(say!("french-name-clash-help")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagnostic_points_into_the_text_as_it_was_written() {
        let written = "\u{feff}algorithm a\r\nvar e\u{301}tat\u{a0}= 0\r\non start:\u{200b}\r\n  e\u{301}tat := ﬁnie\u{301} + b\r\n";
        let Analysis { source, tree, diagnostics, .. } =
            Analysis::new(Request::new("a.jeton", written, &crate::listing::load::Empty));
        let found = diagnostics.iter().map(|&Diagnostic { span, .. }| {
            (&written[source.as_written(span)], source.line(span), source.column(span))
        });
        assert_eq!(found.collect::<Vec<_>>(), [("ﬁnie\u{301}", 4, 12), ("b", 4, 20)]);
        assert_eq!(tree.declarations.len(), 2);
    }
}
