//! Finds where an expression ends, now that a line may hold several statements or only part of one.

use super::reader::Reader;
use super::tokens::{symbol, word};
use super::words::{ARROW, BEGIN, DO};
use crate::listing::keywords::Key;
use crate::listing::lexer::{Kind, MAX_NESTING, Token};

/// The keywords that a value must follow.
const OPERATORS: [Key; 8] = ["and", "or", "not", "in", "mod", "if", "else", "for"];

/// What closes a brace, or a square bracket that is not that of an index.
const SET: &str = "}";

/// What is being read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Statement,
    /// A declaration, in which `for` and the like begin no statement.
    Heading,
    /// The first value of a set of processes.
    Processes,
}

/// A run of tokens that is being read.
#[derive(Default)]
struct Phrase {
    tokens: Vec<Token>,
    /// The position of each bracket that is open, and what closes it.
    open: Vec<(usize, &'static str)>,
    follows_value: bool,
    /// How many conditional expressions still lack their `else`.
    conditionals: usize,
}

impl Reader<'_> {
    /// Reads up to the end of the statement, a colon, or any of the words `until`.
    pub(super) fn phrase(&mut self, place: Place, until: &str) -> Vec<Token> {
        let mut phrase = Phrase::default();
        while !self.ends(&phrase, place, until) {
            self.extend(&mut phrase, place);
        }
        // A range that stands alone needs none of the brackets that its braces have become.
        let is_brace =
            |token: &Token| token.opens() != 0 && self.text.source.slice(token.span) != token.text;
        match &phrase.tokens[..] {
            [first, range @ .., last]
                if is_brace(first)
                    && is_brace(last)
                    && range.iter().all(|token| token.opens() == 0) =>
            {
                range.to_vec()
            }
            _ => phrase.tokens,
        }
    }

    /// Takes the next token for a round bracket, and reads up to `closing`, which stands for the other one.
    pub(super) fn group(&mut self, closing: &'static str) -> Vec<Token> {
        let mut phrase = Phrase {
            tokens: vec![symbol("(", self.take(1))],
            open: vec![(0, closing)],
            ..Phrase::default()
        };
        while !phrase.open.is_empty() && !self.ends(&phrase, Place::Statement, "") {
            self.extend(&mut phrase, Place::Statement);
        }
        phrase.tokens
    }

    fn ends(&self, phrase: &Phrase, place: Place, until: &str) -> bool {
        let Some(token) = self.token().filter(|token| !token.is(";")) else { return true };
        let is_outside = phrase.open.is_empty();
        if self.starts_line() && !phrase.tokens.is_empty() {
            let is_operator = matches!(
                token.kind,
                Kind::Symbol("and" | "or" | "+" | "-" | "*" | "<" | "<=" | "=" | "!=" | ">" | ">=")
            ) || self.which(&["and", "or"]).is_some();
            let is_statement = self.sees_block_mark()
                || self.ahead(1).is(":=")
                || self.sees_statement() && self.which(&OPERATORS).is_none();
            // `#S` looks like a size, but begins a comment.
            let gap = self.text.source.text[self.last().end..].trim_start_matches(' ');
            let is_cut = !phrase.follows_value
                && gap.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            if is_cut
                || self.sees_declaration()
                || is_statement
                || is_outside && phrase.follows_value && !is_operator
            {
                return true;
            }
        }
        if is_outside && (token.is(":") || token.opens() < 0) {
            return true;
        }
        let is_branch = || {
            self.which(&["if"]).is_some()
                || phrase.conditionals > 0 && self.which(&["else"]).is_some()
        };
        phrase.follows_value
            && match place {
                _ if is_outside && self.sees(until) => true,
                Place::Heading => self.sees(BEGIN) || self.sees(DO) || self.sees(ARROW),
                _ => self.sees_block_mark() || is_outside && self.sees_statement() && !is_branch(),
            }
    }

    fn extend(&mut self, phrase: &mut Phrase, place: Place) {
        let is_infix = phrase.follows_value && !self.starts_line();
        let operator = self
            .which(&OPERATORS)
            .filter(|_| self.is_word() && !phrase.tokens.last().is_some_and(|last| last.is(".")));
        let (mut token, closing) = (self.next(), phrase.open.last().map(|open| open.1));
        if phrase.open.is_empty() {
            phrase.conditionals += usize::from(operator == Some("if"));
            phrase.conditionals =
                phrase.conditionals.saturating_sub(usize::from(operator == Some("else")));
        }
        match &*token.text {
            "U" if is_infix => token = Token { text: "∪".to_owned(), ..symbol("+", token.span) },
            "V" if is_infix => token = Token { text: "∨".to_owned(), ..symbol("or", token.span) },
            "Ø" | "ø" | "⌀" => token = symbol("∅", token.span),
            "⊥" => token = self.keyword("none", token.span),
            "|" if !phrase.follows_value => {
                phrase.tokens.push(word(self.text.language.spell("size"), token.span));
                phrase.open.push((phrase.tokens.len(), "|"));
                return phrase.tokens.push(symbol("(", token.span.ending()));
            }
            text if phrase.follows_value && token.opens() == 0 && closing == Some(text) => {
                token = symbol(")", token.span)
            }
            _ => {}
        }
        phrase.follows_value = match token.kind {
            Kind::Word => operator.is_none(),
            Kind::Symbol(symbol) => {
                token.opens() < 0 || ["∅", "infinity", "none", "++"].contains(&symbol)
            }
            Kind::Number | Kind::Text => true,
            Kind::Stray => token.text != "|",
        };
        let opens = token.opens();

        let closing = if token.is("{") || token.is("[") && !is_infix { SET } else { "" };
        phrase.open.extend((opens > 0).then_some((phrase.tokens.len(), closing)));
        phrase.tokens.push(token);
        if opens < 0
            && let Some((start, SET)) = phrase.open.pop()
            && phrase.open.len() < MAX_NESTING
        {
            let set = phrase.tokens.split_off(start);
            phrase.tokens.extend(self.set(set, place == Place::Processes));
        }
    }
}
