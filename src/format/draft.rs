//! A network being read, under the rules that all formats share.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::appearance::{Appearance, Coordinates};
use crate::error::{Error, Result, refuse};
use crate::model::Pid;
use crate::model::name::composed;
use crate::model::network::{Builder, Cleanup, Network, Weight};
use crate::text::{self, Phrase};

/// Attribute names are kept only to suggest one for a misspelt `--weight`, so few are needed.
const MAX_NAMES_KEPT: usize = 200;
const LONGEST_NAME_KEPT: usize = 200;
/// The value of `--weight` that asks for no weights, unless the links have such an attribute.
const NONE: &str = "none";
const IGNORE_WEIGHTS: Phrase = phrase!("weights-ignore-help");

pub(super) struct Draft<'a> {
    builder: Builder,
    weight_option: Option<&'a str>,
    /// The declared ids that may have accents, as they are written.
    spellings: HashSet<String>,
    /// How many nodes were declared again, with another Unicode form of the same accents.
    respelt: usize,
    link_attributes: IndexSet<String>,
    weighted: bool,
    positions: Vec<(Pid, Coordinates, [f64; 2])>,
    directed: bool,
    notes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(weight_option: Option<&'a str>) -> Self {
        Self {
            builder: Builder::default(),
            weight_option: weight_option.map(str::trim),
            spellings: HashSet::new(),
            respelt: 0,
            link_attributes: IndexSet::new(),
            weighted: false,
            positions: Vec::new(),
            directed: false,
            notes: Vec::new(),
        }
    }

    /// The process with this name, added if it is new. It serves formats with no list of nodes.
    pub(super) fn mention(&mut self, name: &str) -> Result<Pid> {
        self.builder.process(name)
    }

    pub(super) fn known(&self, name: &str) -> Option<Pid> {
        self.builder.known(name)
    }

    /// Adds a process from a file's list of nodes, and refuses a repeated id. Two ids that differ
    /// only in how an accent is stored are merged instead, since some tools list both.
    pub(super) fn declare(&mut self, id: &str) -> Result<Pid> {
        let is_new_spelling = !id.is_ascii() && self.spellings.insert(id.to_owned());
        match self.known(id) {
            Some(_) if is_new_spelling => self.respelt += 1,
            Some(_) => refuse!("graph-repeated-id", id = text::excerpt(id)),
            None => {}
        }
        self.builder.process(id)
    }

    /// The process that a link names, which must be in the file's list of nodes.
    pub(super) fn declared(&self, id: &str) -> Result<Pid> {
        let Some(process) = self.known(id) else {
            refuse!("graph-unknown-end", id = text::excerpt(id));
        };
        Ok(process)
    }

    pub(super) fn show(&mut self, process: Pid, appearance: &Appearance) {
        if let Some(label) = appearance.label() {
            self.builder.label(process, label);
        }
        self.positions.extend(appearance.position().map(|(system, at)| (process, system, at)));
    }

    /// Whether `--weight` is `none` or empty, so that the usual places of weights are not read.
    pub(super) fn is_unweighted(&self) -> bool {
        self.weight_option.is_some_and(|name| name.is_empty() || same_name(name, NONE))
    }

    /// The attribute that `--weight` names, and that some link must therefore have.
    pub(super) fn asked_weight(&self) -> Option<&'a str> {
        self.weight_option.filter(|_| !self.is_unweighted())
    }

    /// The attribute that holds the weights if the links have it.
    pub(super) fn weight_name(&self) -> Option<&'a str> {
        Some(self.weight_option.unwrap_or("weight")).filter(|name| !name.is_empty())
    }

    /// `error`, with other advice if it suggests `--weight none` and that was already given.
    pub(super) fn with_useful_help(&self, error: Error) -> Error {
        if self.is_unweighted() && error.help() == Some(&*IGNORE_WEIGHTS.to_string()) {
            return error.with_help(say!("weights-named-none-help"));
        }
        error
    }

    /// The value of the attribute that holds the weight. A name in the exact letter case is
    /// preferred, and among equals the last one.
    pub(super) fn pick_weight<N: AsRef<str>, V>(
        &mut self,
        attributes: impl IntoIterator<Item = (N, V)>,
    ) -> Option<V> {
        let (wanted, is_asked) = (self.weight_name()?, self.asked_weight().is_some());
        let (mut exact, mut loose) = (None, None);
        for (name, value) in attributes {
            let name = name.as_ref();
            if is_asked
                && self.link_attributes.len() < MAX_NAMES_KEPT
                && name.len() <= LONGEST_NAME_KEPT
                && !self.link_attributes.contains(name)
            {
                self.link_attributes.insert(name.to_owned());
            }
            if name == wanted {
                exact = Some(value);
            } else if same_name(name, wanted) {
                loose = Some(value);
            }
        }
        exact.or(loose)
    }

    pub(super) fn link(&mut self, [a, b]: [Pid; 2], weight: Option<Weight>) -> Result<()> {
        self.weighted |= weight.is_some();
        self.builder.link(a, b, weight)
    }

    /// Records whether the file gave the graph, or some link, a direction.
    pub(super) fn direct(&mut self, directed: bool) {
        self.directed |= directed;
    }

    pub(super) fn note(&mut self, phrase: impl AsRef<str>) {
        self.notes.push(text::printable(phrase.as_ref()).into_owned());
    }

    /// Notes that this `number` of things were skipped, if any were, in the words of `phrase`.
    pub(super) fn note_skipped(&mut self, number: usize, phrase: Phrase) {
        if number > 0 {
            self.note(phrase.counted(number));
        }
    }

    pub(super) fn note_further_graphs(&mut self) {
        self.note(say!("graph-only-first"));
    }

    pub(super) fn finish(mut self, title: &str) -> Result<(Network, Cleanup, Vec<String>)> {
        if let Some(asked) = self.asked_weight().filter(|_| !self.weighted) {
            if self.link_attributes.iter().any(|name| same_name(name, asked)) {
                refuse!("graph-empty-attribute", name = text::excerpt(asked));
            }
            let known = self.link_attributes.iter().map(|name| text::excerpt(name));
            let message = say!("graph-unknown-attribute", name = text::excerpt(asked));
            return Err(Error::new(message).suggesting(asked, known));
        }
        if self.is_unweighted() && self.weighted {
            self.note(say!("graph-weights-named-none"));
        }
        if self.respelt > 0 {
            self.note(say!("graph-merged-spellings", n = self.respelt));
        }
        // Positions in degrees and in pixels cannot be mixed, so only the best system is kept.
        let best = self.positions.iter().map(|&(_, system, _)| system).min();
        for &(process, system, position) in &self.positions {
            if Some(system) == best {
                self.builder.position(process, position);
            }
        }
        self.notes.extend(self.directed.then(|| say!("graph-ignored-directions")));
        let (network, cleanup) = self.builder.finish(title)?;
        self.notes.extend(look_alikes(&network));
        Ok((network, cleanup, self.notes))
    }
}

/// Parses a weight as a file writes it. A blank gives `None`.
pub(super) fn parse_weight(written: &str) -> Result<Option<Weight>> {
    // NetworkX writes a NumPy 2 number as `np.float64(0.5)`, and in GML in capitals.
    let call = written.strip_suffix(')').and_then(|call| call.split_once('('));
    let wrapped = call.filter(|(name, _)| name.starts_with("np.") || name.starts_with("NP."));
    let written = wrapped.map_or(written, |(_, number)| number);
    if written.trim().is_empty() {
        return Ok(None);
    }
    written.parse().map(Some).map_err(|error: Error| error.with_help(IGNORE_WEIGHTS.to_string()))
}

/// Whether two names are equal, ignoring letter case and how accents are stored.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    let (a, b) = (composed(a), composed(b));
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Turns `1.0` into `1`. pandas writes an integer that way if its row also has a fraction.
pub(super) fn whole_number(written: &str) -> Option<&str> {
    let (whole, fraction) = written.split_once(['.', ',']).unwrap_or((written, "0"));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_whole = !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    (is_whole && fraction == "0").then_some(whole)
}

/// A phrase for the first two names that differ only in letter case, which may be a slip.
fn look_alikes(network: &Network) -> Option<String> {
    let mut seen = std::collections::HashMap::new();
    let names = network.processes().map(|process| network.name(process));
    names.filter(|name| name.chars().count() > 1 && name.contains(char::is_alphabetic)).find_map(
        |name| {
            let first = seen.insert(name.to_lowercase(), name.clone())?;
            Some(say!(
                "graph-look-alikes",
                one = text::excerpt(&first),
                other = text::excerpt(&name)
            ))
        },
    )
}
