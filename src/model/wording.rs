//! Words that a value keeps until they are shown.

use std::{fmt, io};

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

    /// The same, as the cause of a failure to read.
    pub(crate) fn io_error(words: impl Fn() -> String) -> io::Error {
        io::Error::other(Self::in_both(words))
    }

    /// Whether `text` holds it, in either language.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        [Language::English, Language::French]
            .iter()
            .any(|language| text.contains(&language.during(|| self.to_string())))
    }
}

impl std::error::Error for Wording {}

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
