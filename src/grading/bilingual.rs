//! A message that is made before its reader is known, since the language of a class depends on what is found in it.

use std::{fmt, io};

use crate::text::Language;

/// It is shown in the language that is spoken then.
#[derive(Clone, Debug)]
pub(crate) struct Bilingual([String; 2]);

impl Bilingual {
    pub(super) fn new(message: impl Fn() -> String) -> Self {
        Self([Language::English, Language::French].map(|language| language.during(&message)))
    }

    pub(super) fn error(message: impl Fn() -> String) -> io::Error {
        io::Error::other(Self::new(message))
    }

    /// Whether `text` holds it, in either language.
    pub(super) fn is_in(&self, text: &str) -> bool {
        self.0.iter().any(|message| text.contains(message))
    }
}

impl fmt::Display for Bilingual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0[Language::spoken() as usize])
    }
}

impl std::error::Error for Bilingual {}
