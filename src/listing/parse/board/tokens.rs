//! Makes the tokens and the lines of the ordinary listing, and reads names in them.

use crate::listing::keywords::{Key, Language};
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::source::Span;

pub(super) fn symbol(symbol: &'static str, span: Span) -> Token {
    Token { kind: Kind::Symbol(symbol), span, text: symbol.to_owned() }
}

pub(super) fn word(text: &str, span: Span) -> Token {
    Token { kind: Kind::Word, span, text: text.to_owned() }
}

/// A keyword that the parser cannot take for a name.
pub(super) fn keyword(language: Language, key: Key, span: Span) -> Token {
    Token { kind: Kind::Symbol(key), span, text: language.spell(key).to_owned() }
}

pub(super) fn line(tokens: Vec<Token>, block: Vec<Line>) -> Line {
    Line { tokens, block, has_comment: false }
}

/// Whether `token` is one of `keys`, as a symbol or as a word in any letter case.
pub(super) fn is_key(language: Language, token: &Token, keys: &[Key]) -> bool {
    keys.iter().any(|key| token.is(key))
        || language.find(keys, &token.text.to_lowercase()).is_some()
}

/// The word after the keyword `key`, if `line` begins with that.
pub(super) fn word_after(line: &Line, key: Key) -> Option<&Token> {
    line.tokens.get(1).filter(|name| line.tokens[0].is(key) && name.kind == Kind::Word)
}

/// The variable that `line` declares.
pub(super) fn variable(line: &Line) -> Option<&Token> {
    line.tokens.get(line.tokens.iter().take(3).position(|token| token.is("var"))? + 1)
}

/// A name and its subscript, which is empty if it has none: `h_i` and `hᵢ` both give `h` and `i`.
pub(super) fn subscripted(word: &str) -> (&str, &str) {
    let lowered = [('ᵢ', "i"), ('ⱼ', "j"), ('ₖ', "k")]
        .into_iter()
        .find_map(|(small, letter)| Some((word.strip_suffix(small)?, letter)));
    lowered
        .or(word.rsplit_once('_'))
        .filter(|parts| !parts.0.is_empty() && !parts.1.is_empty())
        .unwrap_or((word, ""))
}

pub(super) fn is_i(word: &str) -> bool {
    word == "i" || word == "I"
}

/// `h` for `h_i`.
pub(super) fn without_i(name: &str) -> &str {
    Some(subscripted(name)).filter(|parts| is_i(parts.1)).map_or(name, |parts| parts.0)
}

/// The subscript of `P_j` or `C_j`.
pub(super) fn process_of(word: &str) -> Option<&str> {
    let (letter, subscript) = word.split_once('_').unwrap_or(subscripted(word));
    (["P", "C", "p", "S"].contains(&letter) && !subscript.is_empty()).then_some(subscript)
}
