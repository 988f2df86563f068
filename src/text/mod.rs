//! Wording shared by errors and reports.

#[macro_use]
mod messages;

use std::borrow::Cow;
use std::fmt::Display;

pub(crate) use self::messages::{Language, Phrase, grouped, said};

/// Escapes control characters, so that a user's text cannot drive a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let hidden = |c: char| c.is_control() || reorders(c);
    if !text.contains(hidden) {
        return text.into();
    }
    let escape = |c: char| if hidden(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// The start of a user's text, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    cut(text, 60)
}

/// The first `characters` of `text`, followed by an ellipsis if any were dropped.
pub(crate) fn cut(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The known name that `name` most likely misspells or abbreviates.
pub(crate) fn nearest<'a, S: AsRef<str>>(name: &str, known: &'a [S]) -> Option<&'a S> {
    let name = excerpt(name).to_lowercase();
    let length = name.chars().count();
    let distance = |candidate: &S| {
        let candidate = excerpt(candidate.as_ref()).to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let abbreviates = length >= 3 && candidate.contains(&name);
        (edits <= (length + 1) / 3 || abbreviates).then_some(edits)
    };
    let close = known.iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    close.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}

/// `a, b and c`; past `most` items, `a, b and 7 more`.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        rest => shown.push(say!("list-more", n = rest)),
    }
    match shown.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => say!("list-and", others = others.join(", "), last),
        None => say!("list-none"),
    }
}

/// `words` as a shell command, each quoted if it needs to be.
pub(crate) fn command(words: impl IntoIterator<Item = String>) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ",-./:=_".contains(c);
    let quoted =
        words.into_iter().map(|word| match !word.is_empty() && word.chars().all(is_plain) {
            true => word,
            false => shlex::try_quote(&word).map_or_else(|_| "''".to_owned(), Cow::into_owned),
        });
    printable(&quoted.collect::<Vec<_>>().join(" ")).into_owned()
}

/// `words` as the content of an element of HTML or SVG.
pub(crate) fn markup_escaped(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_and_abbreviations_find_their_name() {
        let known = ["echo", "ricart-agrawala", "flooding"];
        assert_eq!(nearest("ehco", &known), Some(&"echo"));
        assert_eq!(nearest("Ricart", &known), Some(&"ricart-agrawala"));
        assert_eq!(nearest("paxos", &known), None);
    }

    #[test]
    fn counts_and_lists_follow_the_language() {
        let said =
            || [0, 1, 1_234_567].map(|n| say!("n-states", n)).join("; ") + "; " + &list(1..=3, 2);
        assert_eq!(said(), "0 states; 1 state; 1,234,567 states; 1, 2 and 1 more");
        assert_eq!(
            Language::French.during(said),
            "0 état; 1 état; 1\u{a0}234\u{a0}567 états; 1, 2 et 1 autre"
        );
        assert_eq!(list(1..=3, 5), "1, 2 and 3");
        assert_eq!(list(1..=9, 2), "1, 2 and 7 more");
    }

    #[test]
    fn escape_sequences_are_made_visible() {
        assert_eq!(printable("é\u{1b}[31m\n"), "é\\u{1b}[31m\\n");
    }
}
