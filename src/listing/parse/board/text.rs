//! The tokens of a unit in one row, without what only decorates them, and with each sign spelt in one way.

use std::collections::HashSet;

use super::tokens::{subscripted, symbol};
use super::words::{PROCEDURE, is_among};
use crate::listing::keywords::Language;
use crate::listing::lexer::{self, Kind, Line, Token};
use crate::listing::source::{Source, Span};

const BULLETS: &str = "•●▪◦·➢►\u{f0b7}";

/// A token, and where it stands on its line.
pub(super) struct Placed {
    pub(super) token: Token,
    pub(super) lower: String,
    pub(super) starts_line: bool,
    /// The indentation of its line.
    pub(super) margin: usize,
}

pub(super) struct Text<'a> {
    pub(super) source: &'a Source,
    pub(super) language: Language,
    pub(super) tokens: Vec<Placed>,
    /// The colons under which there is a comment.
    pub(super) commented: HashSet<Span>,
    pub(super) has_bullets: bool,
    /// Each word, with and without its subscript.
    words: HashSet<String>,
    /// The names of the procedures.
    pub(super) procedures: HashSet<String>,
}

/// The one token that the first of `tokens` stand for, and how many those are.
fn joined(tokens: &[&Token]) -> (Token, usize) {
    let texts = Vec::from_iter(tokens.iter().take(4).map(|token| &*token.text));
    let is_tight = |count: usize| {
        tokens[..count].windows(2).all(|pair| pair[0].span.end == pair[1].span.start)
    };
    let sign =
        |sign, count: usize| (symbol(sign, tokens[0].span.to(tokens[count - 1].span)), count);
    let word = |text, count: usize| {
        (Token { text, span: tokens[0].span.to(tokens[count - 1].span), kind: Kind::Word }, count)
    };
    match texts[..] {
        [".", ".", ".", ..] => sign("..", 3),
        ["..", ".", ..] if is_tight(2) => sign("..", 2),
        ["…" | "⋯", ..] => sign("..", 1),
        [":", "=", ..] => sign(":=", 2),
        ["≔" | "⟵", ..] => sign(":=", 1),
        ["<>", ..] => sign("!=", 1),
        [";", ..] => sign(";", 1),
        ["/", "\\", ..] if is_tight(2) => (Token { text: "∧".to_owned(), ..sign("and", 2).0 }, 2),
        ["\\", "/", ..] if is_tight(2) => (Token { text: "∨".to_owned(), ..sign("or", 2).0 }, 2),
        [name, "{", subscript, "}"]
            if name.ends_with('_') && is_tight(4) && tokens[2].kind == Kind::Word =>
        {
            word(format!("{name}{subscript}"), 4)
        }
        [end, "-", block, ..]
            if is_among(end, "fin|end")
                && is_among(block, "si|pour|if|for|while")
                && is_tight(3) =>
        {
            word(format!("{end}{block}"), 3)
        }
        _ => (tokens[0].clone(), 1),
    }
}

impl<'a> Text<'a> {
    pub(super) fn new(source: &'a Source, language: Language, lines: &[Line]) -> Self {
        let (tokens, commented, has_bullets, words, procedures) = Default::default();
        let mut text = Self { source, language, tokens, commented, has_bullets, words, procedures };
        text.commented.extend(
            Line::all(lines)
                .filter(|line| line.has_comment)
                .flat_map(|line| line.tokens.last())
                .map(|colon| colon.span),
        );
        let all = Vec::from_iter(Line::all(lines).flat_map(|line| &line.tokens));
        let is_bullet = |token: &Token| token.kind == Kind::Stray && BULLETS.contains(&token.text);
        // A bullet begins a line, even in a text whose lines have been joined.
        let is_same_line = |a: &&Token, b: &&Token| {
            source.line(a.span) == source.line(b.span) && !(is_bullet(b) && b.text != "·")
        };
        for line in all.chunk_by(is_same_line) {
            text.has_bullets |= is_bullet(line[0]);
            let decoration = line
                .iter()
                .take_while(|token| is_bullet(token) || ["|", "||", "│"].contains(&&*token.text))
                .count();
            text.add_line(&line[decoration..]);
        }
        text
    }

    fn add_line(&mut self, mut tokens: &[&Token]) {
        let Some(first) = tokens.first() else { return };
        let (margin, start) = (lexer::margin(self.source, first.span), self.tokens.len());
        // No subtraction goes on with an assignment, a type or a `send`, so there the dash is a bullet.
        if let [dash, word, next, ..] = tokens
            && dash.is("-")
            && (next.is(":=")
                || next.is(":")
                || self
                    .language
                    .find(&["send", "await", "if", "for"], &word.text.to_lowercase())
                    .is_some())
        {
            tokens = &tokens[1..];
        }
        while !tokens.is_empty() {
            let (mut token, length) = joined(tokens);
            tokens = &tokens[length..];
            // A full stop at the end of a line ends a statement.
            if tokens.is_empty() && token.is(".") {
                token.kind = Kind::Symbol(";");
            }
            if self.tokens.last().is_some_and(|last| is_among(&last.lower, PROCEDURE)) {
                self.procedures.insert(token.text.clone());
            }
            self.words.extend([&token.text, subscripted(&token.text).0].map(str::to_owned));
            let lower = token.text.to_lowercase().replace('’', "'");
            self.tokens.push(Placed {
                token,
                lower,
                starts_line: self.tokens.len() == start,
                margin,
            });
        }
    }

    /// A name for something implied: `name`, with a number if the user has that name.
    pub(super) fn unused(&self, name: &str) -> String {
        let mut names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
        names.find(|name| !self.words.contains(name)).expect("numbers are endless")
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }
}
