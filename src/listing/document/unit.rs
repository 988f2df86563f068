//! What an editor asks about one unit of a file.

use std::fmt::Display;
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use crate::listing::analysis::Analysis;
use crate::listing::assembly::Signature;
use crate::listing::glossary::{self, GLOSSARY};
use crate::listing::keywords::Key;
use crate::listing::load::stated_problems;
use crate::listing::source::Span;
use crate::listing::syntax::{Declaration, Name};
use crate::text;

/// What a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WordKind {
    Keyword,
    /// A built-in value or function.
    Builtin,
    Message,
    Constant,
    Variable,
    Function,
}

#[derive(Serialize)]
pub(crate) struct Completion {
    pub(crate) label: String,
    pub(crate) kind: WordKind,
    pub(crate) detail: String,
}

pub(super) struct Unit {
    pub(super) analysis: Analysis,
}

/// Whether `span` has any text. That of a token which the board's notation only implies has none.
fn is_written(span: Span) -> bool {
    span.start < span.end
}

/// A line of a hover.
fn entry(subject: &str, description: impl Display) -> String {
    say!("hover-entry", subject, description)
}

fn detail(key: &str) -> String {
    glossary::meaning(key).map(|meaning| meaning.to_string()).unwrap_or_default()
}

/// Whether `line` begins with a comment.
fn is_comment(line: &str) -> bool {
    ["#", "//", "/*", "(*"].iter().any(|opening| line.trim_start().starts_with(opening))
}

impl Unit {
    /// Keeps of `analysis` what is about the text of the file, and not about a layer or another file.
    pub(super) fn new(mut analysis: Analysis) -> Self {
        let (resolved, whole) =
            (&mut analysis.resolved, analysis.source.span(0..analysis.source.text.len()));
        resolved.keywords.retain(|word| whole.contains(word.0));
        resolved.locals.retain(|&local| whole.contains(local) && is_written(local));
        resolved
            .references
            .retain(|&(used, declared)| whole.contains(used) && whole.contains(declared));
        resolved.program.types.0.retain(|&span, _| whole.contains(span));
        Self { analysis }
    }

    /// The keywords and the declared names, in the order of the text.
    #[cfg(any(test, feature = "playground"))]
    pub(super) fn highlights(&self) -> Vec<(Range<usize>, WordKind)> {
        let Analysis { tree, resolved, source, .. } = &self.analysis;
        let declared = self
            .declared()
            .map(|(name, kind)| (name.span, kind))
            .sorted_by_key(|name| name.0)
            .collect_vec();
        let uses = resolved.references.iter().filter_map(|&(used, declaration)| {
            let position = declared.binary_search_by_key(&declaration, |name| name.0).ok()?;
            Some((used, declared[position].1))
        });
        (tree.keywords.iter().map(|word| (word.0, WordKind::Keyword)))
            .chain(resolved.keywords.iter().map(|word| (word.0, WordKind::Builtin)))
            .chain(declared.iter().copied())
            .chain(uses)
            .filter(|word| is_written(word.0))
            .sorted_by_key(|word| word.0)
            .dedup_by(|a, b| a.0 == b.0)
            .map(|(span, kind)| (source.as_written(span), kind))
            .collect()
    }

    /// Where the name at `offset` is declared.
    pub(super) fn definition(&self, offset: usize) -> Option<Range<usize>> {
        self.reference(offset).map(|(_, declaration)| self.analysis.source.as_written(declaration))
    }

    /// Describes what is at `offset`: a name by its declaration and its type, a keyword by its
    /// meaning, and an operator, a bracket or a number by the type of its expression.
    pub(super) fn hover(&self, offset: usize) -> Option<(Range<usize>, String)> {
        let Analysis { tree, resolved, source, .. } = &self.analysis;
        let meaning = |words: &[(Span, Key)]| {
            let &(span, key) = words.iter().find(|word| self.touches(word.0, offset))?;
            Some((span, entry(source.slice(span), glossary::meaning(key)?)))
        };
        let built_in = || {
            let (span, meaning) = meaning(&resolved.keywords)?;
            let typed = self.expression_at(source.as_written(span).start);
            Some((span, [meaning].into_iter().chain(typed.map(|typed| typed.1)).join("\n")))
        };
        let name = || {
            let (used, declaration) = self.reference(offset)?;
            let lines = [self.commented(declaration)].into_iter().chain(self.types_of(declaration));
            Some((used, lines.collect_vec().join("\n")))
        };
        let found = built_in().or_else(|| meaning(&tree.keywords)).or_else(name);
        let (span, text) = found.or_else(|| self.expression_at(offset))?;
        Some((source.as_written(span), text))
    }

    /// The lines that give the type of a declared name, or of each field if it names a message.
    fn types_of(&self, declaration: Span) -> Vec<String> {
        let program = &self.analysis.resolved.program;
        let message = program.messages.iter().find(|message| message.span == declaration);
        let names = message.map_or(std::slice::from_ref(&declaration), |message| &message.fields);
        let line = |&name: &Span| {
            let found = program.types.0.get(&name).filter(|found| !found.is_never())?;
            Some(entry(program.sources.slice(name), found))
        };
        names.iter().filter(|&&name| is_written(name)).filter_map(line).collect()
    }

    /// The innermost expression at `offset`, with a line that gives its type.
    fn expression_at(&self, offset: usize) -> Option<(Span, String)> {
        let Analysis { resolved, source, .. } = &self.analysis;
        source.written().get(offset..).filter(|rest| !rest.starts_with(char::is_whitespace))?;
        let types = resolved.program.types.0.iter();
        let around = types.filter(|(span, _)| source.as_written(**span).contains(&offset));
        let (&span, found) = around.min_by_key(|(span, _)| span.end - span.start)?;
        let written = source.slice(span).split_whitespace().join(" ");
        (!found.is_never()).then(|| (span, entry(&text::excerpt(&written), found)))
    }

    /// What may be written at `offset`. The editor picks those that fit the letters typed.
    pub(super) fn completions(&self, offset: usize) -> Vec<Completion> {
        let Analysis { tree, problem, source, .. } = &self.analysis;
        let line = source.written().get(..offset).and_then(|text| text.rsplit(['\n', '\r']).next());
        let line = line.unwrap_or_default();
        if line.contains('#') || is_comment(line) {
            return Vec::new();
        }
        let words = line
            .trim_end_matches(|c: char| c.is_alphanumeric() || "_-".contains(c))
            .split_whitespace();
        let is = |word: Option<&str>, key: Key| {
            word.is_some_and(|word| tree.language.find(&[key], word).is_some())
        };
        let (first, last) = (words.clone().next(), words.last());
        let keywords = |keys: &mut dyn Iterator<Item = Key>, kind| {
            let completion = |key| Completion {
                label: tree.language.spell(key).to_owned(),
                kind,
                detail: detail(key),
            };
            keys.map(completion).collect_vec()
        };
        let named = |label: &str, span, kind| Completion {
            label: label.to_owned(),
            kind,
            detail: source.whole_line(source.line(span)).trim().to_owned(),
        };
        let declared = self.declared().map(|(name, kind)| named(&name.text, name.span, kind));
        let (messages, others): (Vec<_>, Vec<_>) =
            declared.partition(|name| name.kind == WordKind::Message);
        let ports = |signatures: Vec<Signature>| {
            let completion = |Signature { word, .. }| Completion {
                label: tree.language.translated(&word, problem.language()).to_owned(),
                kind: WordKind::Keyword,
                detail: detail(&word),
            };
            signatures.into_iter().map(completion).collect_vec()
        };
        let lists = match last {
            _ if is(last, "solves") => {
                vec![keywords(
                    &mut stated_problems().map(|problem| problem.descriptor().name),
                    WordKind::Keyword,
                )]
            }
            _ if is(first, "assumes") => {
                vec![keywords(&mut glossary::keys(glossary::ASSUMPTIONS), WordKind::Keyword)]
            }
            _ if is(first, "tolerates") => {
                vec![keywords(&mut glossary::TOLERATED.into_iter(), WordKind::Keyword)]
            }
            _ if is(last, "announce") => vec![ports(problem.announcements())],
            _ if is(last, "send") => vec![messages],
            _ if is(last, "on") => vec![
                messages,
                keywords(&mut glossary::keys(glossary::EVENTS), WordKind::Keyword),
                ports(problem.inputs()),
            ],
            _ => vec![
                self.locals_before(offset)
                    .map(|span| named(source.slice(span), span, WordKind::Variable))
                    .collect(),
                others,
                keywords(&mut glossary::keys(glossary::BUILT_INS), WordKind::Builtin),
                keywords(&mut glossary::keys(GLOSSARY), WordKind::Keyword),
            ],
        };
        lists.into_iter().flatten().unique_by(|completion| completion.label.clone()).collect()
    }

    fn declared(&self) -> impl Iterator<Item = (&Name, WordKind)> {
        self.analysis.tree.all_declarations().flat_map(|declaration| {
            let (names, kind) = match declaration {
                Declaration::Message(name, _) => (std::slice::from_ref(name), WordKind::Message),
                Declaration::Timers(names) => (&names[..], WordKind::Constant),
                Declaration::Variable { .. } => (declaration.names(), WordKind::Variable),
                Declaration::Function(..)
                | Declaration::Procedure(..)
                | Declaration::Record(..) => (declaration.names(), WordKind::Function),
                _ => (declaration.names(), WordKind::Constant),
            };
            names.iter().map(move |name| (name, kind))
        })
    }

    /// The locals that are named before `offset`, in the same handler or routine.
    fn locals_before(&self, offset: usize) -> impl Iterator<Item = Span> {
        let source = &self.analysis.source;
        let before = source.written().get(..offset).unwrap_or_default();
        let line_starts = before.rmatch_indices(['\n', '\r']).map(|(at, _)| at + 1);
        let mut headings = line_starts.filter(|&at| before[at..].starts_with(char::is_alphabetic));
        let within = headings.next().unwrap_or(0)..offset;
        let locals = self.analysis.resolved.locals.iter().rev().copied();
        locals.filter(move |&span| within.contains(&source.as_written(span).start))
    }

    /// Whether a cursor at `offset` is on `span`. A cursor just after a word is on it too.
    fn touches(&self, span: Span, offset: usize) -> bool {
        let written = self.analysis.source.as_written(span);
        is_written(span) && (written.start..=written.end).contains(&offset)
    }

    /// The name at `offset`, and its declaration, which may be itself.
    fn reference(&self, offset: usize) -> Option<(Span, Span)> {
        let resolved = &self.analysis.resolved;
        let declarations =
            self.declared().map(|(name, _)| name.span).chain(resolved.locals.iter().copied());
        let mut all =
            resolved.references.iter().copied().chain(declarations.map(|span| (span, span)));
        all.find(|reference| self.touches(reference.0, offset))
    }

    /// The line of `span`, under the comments just above it.
    fn commented(&self, span: Span) -> String {
        let (source, line) = (&self.analysis.source, self.analysis.source.line(span));
        let has_comment = |&above: &u32| is_comment(source.whole_line(above));
        let first = (1..line).rev().take_while(has_comment).last().unwrap_or(line);
        (first..=line).map(|number| source.whole_line(number).trim()).join("\n")
    }
}
