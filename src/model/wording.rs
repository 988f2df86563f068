//! Words that a value keeps until they are shown.

use std::fmt;

use crate::text::{Language, Phrase};

/// A message of Jeton's, which is shown in the language then spoken, or a text that is shown as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Wording {
    Phrase(Phrase),
    /// A message with its arguments, in English and in French.
    Both(Box<[String; 2]>),
    Text(String),
}

impl Wording {
    /// Keeps what `words` gives in each language.
    pub(crate) fn in_both(words: impl Fn() -> String) -> Self {
        Self::Both(
            [Language::English, Language::French].map(|language| language.during(&words)).into(),
        )
    }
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
            Self::Both(texts) => f.pad(&texts[Language::spoken() as usize]),
            Self::Text(text) => f.pad(text),
        }
    }
}
