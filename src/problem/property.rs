//! Properties, by name.

use std::borrow::Cow;

use super::Violation;
use crate::model::wording::Wording;
use crate::text::Phrase;

pub(crate) type Judgement = Result<(), Violation>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Property {
    pub(crate) name: Cow<'static, str>,
    /// What it demands, in a few words.
    pub(crate) description: Wording,
    pub(crate) class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A finite prefix of a run can break it.
    Safety,
    /// A safety property of a run's causal order. No state shows it, so a search cannot judge it.
    Causal,
    /// Only a whole run can break it.
    Liveness,
    /// It is a liveness property that the algorithm does not promise.
    Waived,
}

pub(crate) const NO_ERROR: Property = Property::safety("no-error", phrase!("demands-no-error"));
pub(crate) const TERMINATION: Property =
    Property::liveness("termination", phrase!("demands-termination"));

impl Property {
    pub(crate) const fn new(name: &'static str, description: Phrase, class: Class) -> Self {
        Self { name: Cow::Borrowed(name), description: Wording::Phrase(description), class }
    }

    pub(crate) const fn safety(name: &'static str, description: Phrase) -> Self {
        Self::new(name, description, Class::Safety)
    }

    pub(crate) const fn liveness(name: &'static str, description: Phrase) -> Self {
        Self::new(name, description, Class::Liveness)
    }

    pub(crate) fn is_safety(&self) -> bool {
        matches!(self.class, Class::Safety | Class::Causal)
    }

    #[cold]
    pub(crate) fn broken(&self, sentence: impl AsRef<str>) -> Violation {
        Violation::new(&self.name, sentence.as_ref())
    }
}
