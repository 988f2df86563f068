//! What the ladder has found, beside any violation.

use serde::Serialize;

use crate::listing::Proofs;
use crate::model::faults::ByFault;
use crate::model::network::Shape;
use crate::problem::Verdict;
use crate::text::Phrase;

/// A group of further cases, and their verdict.
#[derive(Clone, Debug)]
pub(crate) struct Rung {
    /// `None` for the random runs.
    pub(crate) size: Option<usize>,
    /// Says what is special about these cases. Only reports read this text.
    pub(crate) description: String,
    pub(crate) verdict: Verdict,
    pub(crate) states: u64,
    pub(super) tried: Tried,
}

/// The networks that the rungs of one size have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Networks {
    /// Only the network of the first case.
    #[default]
    First,
    Connected,
    Shaped(Shape),
}

impl Networks {
    pub(crate) fn described(self) -> Phrase {
        match self {
            Self::First => phrase!("rung-this-network"),
            Self::Connected => phrase!("rung-connected"),
            Self::Shaped(Shape::Complete) => phrase!("rung-complete"),
            Self::Shaped(Shape::Ring) => phrase!("rung-ring"),
            Self::Shaped(Shape::Tree) => phrase!("rung-trees"),
            Self::Shaped(Shape::Path) => phrase!("rung-path"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ladder {
    pub(crate) networks: Networks,
    pub(crate) rungs: Vec<Rung>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) notes: Vec<String>,
    pub(crate) advice: Option<Advice>,
    pub(crate) proofs: Proofs,
}

impl Ladder {
    pub(crate) fn covered(&self, rung: &Rung) -> String {
        let Some(size) = rung.size else { return rung.description.clone() };
        let networks = self.networks.described();
        say!("rung-covered", networks, n = size, conditions = rung.description)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// The line to add, such as `assumes fifo`.
    pub(crate) line: String,
    pub(crate) sentence: String,
}

/// How thoroughly a kind of fault was checked, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Extent {
    #[default]
    Never,
    OneSender,
    TwoClients,
    Safety,
    Whole,
}

/// For each kind of fault, how thoroughly a group of cases checks it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tried(pub(super) ByFault<Extent>);

/// Something that a check found, and that does not change its verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    pub(super) kind: &'static str,
    pub(super) message: String,
}

impl Warning {
    /// Such as `never-runs`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// What was found, and what to do about it.
    pub fn message(&self) -> &str {
        &self.message
    }
}
