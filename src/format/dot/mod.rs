//! DOT, the language of Graphviz.

mod lexer;
mod parser;
mod scope;

use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};

use self::lexer::{Id, Lexer, Token};
pub(super) use self::parser::read;
use super::appearance::MOST_LABEL_CHARS;
use super::entities;
use super::source::Source;

/// The encoding that the graph's `charset` attribute names.
pub(super) fn declared_encoding(path: &Path, bytes: &[u8]) -> Option<&'static Encoding> {
    // The attribute is ASCII, so it can be found before the rest is understood.
    let text = String::from_utf8_lossy(bytes);
    let last = text.rfind("charset")?;
    let mut lexer = Lexer::new(Source { path, text: &text });
    loop {
        let (token, _) = lexer.token().ok().filter(|(_, offset)| *offset <= last)?;
        if matches!(token, Token::Id(id) if id.text == "charset")
            && let (Token::Fixed("="), _) = lexer.token().ok()?
            && let (Token::Id(Id { text: label, .. }), _) = lexer.token().ok()?
        {
            let latin = label.eq_ignore_ascii_case("latin-1").then_some(WINDOWS_1252);
            let named = Encoding::for_label_no_replacement(label.as_bytes());
            return named.or(latin).map(Encoding::output_encoding);
        }
    }
}

/// A label as plain text, but for its backslash escapes, which depend on the node.
fn label_template(label: &Id) -> String {
    let text =
        if label.is_html { entities::without_tags(&label.text).into() } else { label.text.clone() };
    entities::decode(&text).trim().chars().take(MOST_LABEL_CHARS).collect()
}

/// What Graphviz would write in the node `name` of `graph`, on one line.
fn label(template: &str, name: &str, graph: &str) -> String {
    let mut label = String::new();
    let mut characters = template.chars();
    while let Some(character) = characters.next().filter(|_| label.len() < 4 * MOST_LABEL_CHARS) {
        match if character == '\\' { characters.next() } else { None } {
            Some('N') => label.extend(name.chars().take(MOST_LABEL_CHARS)),
            Some('G') => label.extend(graph.chars().take(MOST_LABEL_CHARS)),
            Some('n' | 'l' | 'r') => label.push(' '),
            escaped => label.push(escaped.unwrap_or(character)),
        }
    }
    label
}
