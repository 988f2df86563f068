//! Fonts, the room that text takes, and users' text made fit for a figure.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::colour::Colour;
use super::latex;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Font {
    pub(super) size: f64,
    pub(super) is_bold: bool,
    pub(super) colour: Colour,
}

pub(super) const LARGE: Font = Font { size: 12.0, is_bold: false, colour: Colour::Black };
pub(super) const NORMAL: Font = Font { size: 10.0, ..LARGE };
pub(super) const SMALL: Font = Font { size: 9.0, ..LARGE };

/// A word narrower than this is never broken, even if it is wider than the line.
const LONGEST_WORD: f64 = 170.0;

impl Font {
    pub(super) const fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub(super) const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub(super) fn height(self) -> f64 {
        self.size * 1.2
    }

    /// An estimate of the width of `words` in points, which is enough for Helvetica and for TeX's
    /// sans serif.
    pub(super) fn width(self, words: &str) -> f64 {
        let ems = |c: char| match unaccented(c) {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '!' | '|' | '\'' | '[' | ']' => 0.28,
            '’' => 0.28,
            ' ' | '\u{a0}' | '\u{202f}' | 'f' | 't' | 'r' | '-' => 0.33,
            '(' | ')' => 0.38,
            'm' | 'M' | 'W' | '@' | '%' | '#' | '…' => 0.9,
            'w' | '=' | '+' | '<' | '>' | '&' | 'A'..='Z' => 0.73,
            '«' | '»' => 0.73,
            'œ' | 'æ' => 0.95,
            'Œ' | 'Æ' => 1.02,
            plain if plain.is_ascii() => 0.55,
            _ => [0.0, if c.is_uppercase() { 0.76 } else { 0.62 }, 1.05]
                [c.width().unwrap_or(1).min(2)],
        };
        words.chars().map(ems).sum::<f64>() * self.size * if self.is_bold { 1.08 } else { 1.0 }
    }

    /// Lines no wider than `width`, broken between words where that is possible.
    pub(super) fn wrap(self, words: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in unbreakable(words) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= width => {
                    *line += &format!(" {word}");
                }
                _ => {
                    let mut line = String::new();
                    for c in word.chars() {
                        if self.width(&format!("{line}{c}")) > width.max(LONGEST_WORD) {
                            lines.push(std::mem::take(&mut line));
                        }
                        line.push(c);
                    }
                    lines.push(line);
                }
            }
        }
        lines
    }
}

/// The Latin letter under the accents of `c`, which is as wide. Any other character stays as it is.
fn unaccented(c: char) -> char {
    if c.is_ascii() {
        return c;
    }
    std::iter::once(c).nfd().next().filter(char::is_ascii_alphabetic).unwrap_or(c)
}

/// The words of a text, each with the punctuation that French sets off from it by a space.
fn unbreakable(words: &str) -> impl Iterator<Item = String> {
    let words = words.split(' ').filter(|word| !word.is_empty()).map(str::to_owned);
    words.coalesce(|word, next| {
        let is_bound =
            word.ends_with('«') || next.starts_with('»') || [":", ";", "?", "!"].contains(&&*next);
        if is_bound { Ok(format!("{word} {next}")) } else { Err((word, next)) }
    })
}

/// The characters that a format can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Charset {
    #[default]
    Unicode,
    Latex,
}

impl Charset {
    /// The first `most` characters of a user's text, on one line, with a code for any that cannot
    /// be shown.
    pub(crate) fn displayable(self, words: &str, most: usize) -> String {
        let words = text::cut(words.trim(), most);
        let words = words.split(['\n', '\r', '\t']).filter(|part| !part.is_empty());
        let words = text::printable(&words.collect::<Vec<_>>().join(" ")).nfc().collect::<String>();
        let shows = |c: char| match self {
            Self::Unicode => !matches!(c, '\u{fffe}' | '\u{ffff}' | '\u{2028}' | '\u{2029}'),
            Self::Latex => latex::character(c).is_some(),
        };
        let displayable =
            |c: char| if shows(c) { c.into() } else { format!("[U+{:04X}]", c as u32) };
        words.chars().map(displayable).collect()
    }
}
