//! Names as people write them. In a line of text, a name is bare if possible, and else quoted as in JSON.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{Error, Result, refuse};
use crate::text;

/// `text` in Unicode's form NFC. An `é` can be stored as one character, or as an `e` and an accent,
/// which macOS often does. The two look the same, and this makes them equal.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// The position of `wanted` among `names`. An exact match comes before one in another Unicode form.
pub(crate) fn position<'a>(
    mut names: impl Iterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Option<usize> {
    let (exact, wanted) = (names.clone().position(|name| name == wanted), composed(wanted));
    exact.or_else(|| names.position(|name| composed(name) == wanted))
}

/// Whether `c` can be part of a name that is typed without quotes.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// `name` in a form that [`split`] keeps whole and [`unquoted`] gives back.
pub(crate) fn quoted(name: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    if !name.is_empty() && name.chars().all(plain) && !name.eq_ignore_ascii_case("all") {
        return name.into();
    }
    serde_json::Value::from(name).to_string().into()
}

pub(crate) fn unquoted(word: &str) -> Result<Cow<'_, str>> {
    if !word.starts_with('"') {
        return Ok(word.into());
    }
    let badly = |_| Error::new(say!("badly-quoted", word = text::excerpt(word)));
    serde_json::from_str::<String>(word).map(Cow::from).map_err(badly)
}

/// Each character of `line` that stands outside double quotes, with its position.
pub(crate) fn outside_quotes(line: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quoted, mut escaped) = (false, false);
    line.char_indices().filter(move |&(_, c)| {
        let inside = quoted;
        quoted ^= c == '"' && !escaped;
        escaped = inside && !escaped && c == '\\';
        !inside && !quoted
    })
}

/// The trimmed, non-empty words between separators that are outside quotes and brackets.
pub(crate) fn split(line: &str, separates: impl Fn(char) -> bool) -> Result<Vec<&str>> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, c) in outside_quotes(line) {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && separates(c) => {
                words.push(line[start..at].trim());
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    if depth > 0 {
        refuse!("name-bracket-unclosed");
    }
    words.push(line[start..].trim());
    words.retain(|word| !word.is_empty());
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_names_survive_a_line() {
        let names = ["7", "5th Edition", "a\"b\\", "x,(y", "#", "all", "é\n"];
        let line = names.map(quoted).join(" ");
        let words = split(&line, char::is_whitespace).unwrap();
        assert_eq!(words.iter().map(|word| unquoted(word).unwrap()).collect::<Vec<_>>(), names);
    }
}
