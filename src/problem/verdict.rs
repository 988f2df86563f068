//! Verdicts, and the violations behind them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::failure::Overrun;
use crate::text::{self, Phrase};

/// What is known about a property, or about all of them together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// True in every run that was to be judged.
    Holds,
    /// Broken by a run.
    Violated,
    /// Unknown: a limit, or the violation of another property, came first.
    Incomplete,
    /// The algorithm does not promise this property. An overall verdict is never this.
    Waived,
}

impl Verdict {
    /// For a person, as the verdict on a whole run or check.
    pub(crate) fn word(self) -> Phrase {
        match self {
            Self::Holds => phrase!("verdict-word-holds"),
            Self::Violated => phrase!("verdict-word-violated"),
            Self::Incomplete => phrase!("verdict-word-incomplete"),
            Self::Waived => phrase!("verdict-word-waived"),
        }
    }

    /// For a person, as the verdict on one property.
    pub(crate) fn word_for_property(self) -> Phrase {
        match self {
            Self::Holds => phrase!("property-word-holds"),
            Self::Violated => phrase!("property-word-violated"),
            Self::Incomplete => phrase!("property-word-unknown"),
            Self::Waived => phrase!("property-word-waived"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::Incomplete => "incomplete",
            Self::Waived => "waived",
        })
    }
}

/// A broken property, and what went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Violation {
    property: Box<str>,
    message: Box<str>,
    #[serde(skip)]
    overrun: Option<Overrun>,
}

impl Violation {
    pub(crate) fn new(property: &str, sentence: &str) -> Self {
        Self { property: property.into(), message: text::printable(sentence).into(), overrun: None }
    }

    /// Marks it as an *overrun*: the code hit a limit on work or size, and may still be correct. A
    /// search stops there as at any violation, but the verdict is incomplete.
    pub(crate) fn with_overrun(self, overrun: Option<Overrun>) -> Self {
        Self { overrun, ..self }
    }

    pub(crate) fn overrun(&self) -> Option<Overrun> {
        self.overrun
    }

    pub(crate) fn is_overrun(&self) -> bool {
        self.overrun.is_some()
    }

    /// The name of the property.
    pub fn property(&self) -> &str {
        &self.property
    }

    /// What went wrong, in a sentence.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.property(), self.message())
    }
}
