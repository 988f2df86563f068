//! An algorithm with all that it names: its problem and its layers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::declared::Declared;
use super::keywords::Language;
use super::source::Span;
use super::syntax::Tree;
use crate::model::announcement::Constructor;
use crate::model::role::Group;
use crate::model::workload::Demand;
use crate::problem::{Declaration, Descriptor, Problem};

pub(super) struct Assembly {
    pub(super) tree: Tree,
    pub(super) problem: Solved,
    /// The processes of each of its roles, in the order written.
    pub(super) roles: Vec<Group>,
    pub(super) layers: Vec<Layers>,
}

/// What one `uses` line brings.
pub(super) struct Layers {
    /// Where the line gives the layers their name.
    pub(super) name: Span,
    /// Their numbers, if the line has a range.
    pub(super) numbers: Option<RangeInclusive<i64>>,
    /// This is empty if the line has an error.
    pub(super) instances: Vec<Assembly>,
}

/// The problem that an algorithm solves.
#[derive(Clone, Debug)]
pub(super) enum Solved {
    BuiltIn(Problem),
    Declared(Arc<Declared>),
    /// The line that names it has an error, so nothing that depends on it is reported.
    Unknown,
}

/// An input or an announcement, as an algorithm sees it.
pub(super) struct Signature {
    pub(super) word: String,
    /// How many fields it may be written with.
    pub(super) fields: RangeInclusive<usize>,
    /// Whether its last field is a neighbour, which a handler names after `to`.
    pub(super) is_addressed: bool,
}

impl Signature {
    pub(super) fn new(word: &str, fields: usize) -> Self {
        Self { word: word.to_owned(), fields: fields..=fields, is_addressed: false }
    }
}

impl Solved {
    pub(super) fn kind(&self) -> Problem {
        match self {
            Self::BuiltIn(problem) => *problem,
            Self::Declared(_) => Problem::Declared,
            Self::Unknown => Problem::None,
        }
    }

    pub(super) fn descriptor(&self) -> &'static Descriptor {
        self.kind().descriptor()
    }

    pub(super) fn declared(&self) -> Option<&Arc<Declared>> {
        if let Self::Declared(declared) = self { Some(declared) } else { None }
    }

    pub(super) fn name(&self) -> &str {
        self.declared().map_or(self.descriptor().name, |declared| declared.name())
    }

    /// Its name as a listing in `language` writes it.
    pub(super) fn name_in(&self, language: Language) -> &str {
        self.declared().map_or(language.spell(self.descriptor().name), |declared| declared.name())
    }

    /// The language that its inputs and announcements are named in.
    pub(super) fn language(&self) -> Language {
        self.declared().map_or(Language::English, |declared| declared.language)
    }

    /// Whether each process is given a proposal or a vote. As a layer, it gets that as the input `propose`.
    pub(super) fn has_proposals(&self) -> bool {
        matches!(self.descriptor().demand, Demand::Proposals | Demand::Votes)
    }

    pub(super) fn inputs(&self) -> Vec<Signature> {
        let declared = self.declared().into_iter().flat_map(|declared| &declared.program.inputs);
        let built_in = self.descriptor().inputs.iter().map(|kind| {
            let fields = usize::from(kind.has_value) + usize::from(kind.is_addressed);
            Signature { is_addressed: kind.is_addressed, ..Signature::new(kind.word, fields) }
        });
        declared
            .map(|port| Signature::new(&port.word, port.handler.parameters.len()))
            .chain(built_in)
            .collect()
    }

    pub(super) fn announcements(&self) -> Vec<Signature> {
        if self.declared().is_some_and(|declared| declared.is_object()) {
            return vec![Signature {
                fields: 0..=1,
                ..Signature::new(self.language().spell("reply"), 0)
            }];
        }
        let declared =
            self.declared().into_iter().flat_map(|declared| &declared.program.announcements);
        let built_in = self.descriptor().announcements.iter().map(|kind| {
            Signature::new(
                kind.word,
                usize::from(!matches!(kind.constructor, Constructor::Bare(_))),
            )
        });
        declared
            .map(|port| Signature::new(&port.word, port.handler.parameters.len()))
            .chain(built_in)
            .collect()
    }
}
