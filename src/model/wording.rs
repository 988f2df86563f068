//! Words that a value keeps until they are shown.

use std::fmt;

use crate::text::Phrase;

/// A message of Jeton's, which is shown in the language then spoken, or a text that is shown as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Wording {
    Phrase(Phrase),
    Text(String),
}

impl From<String> for Wording {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phrase(phrase) => phrase.fmt(f),
            Self::Text(text) => f.pad(text),
        }
    }
}
