//! Reads declarations, and the headings of handlers and procedures.

use super::phrases::Place;
use super::reader::Reader;
use super::tokens::{line, process_of, symbol, word};
use super::words::{BEGIN, CONSTANTS, Closer, FROM, ON_CALL, PROCEDURE, VARIABLES};
use crate::listing::keywords::{OPENINGS, capitalised};
use crate::listing::lexer::{self, Kind, Line, MAX_NESTING, Token};
use crate::listing::parse::Parsed;
use crate::listing::syntax::Unit;

/// `tokens`, which end with parameters in brackets, without the types of those.
fn untyped(mut tokens: Vec<Token>) -> Vec<Token> {
    let (mut depth, mut is_type) = (0, false);
    tokens.retain(|token| {
        depth += token.opens();
        is_type =
            depth == 1 && token.is(":") || is_type && depth > 0 && !(depth == 1 && token.is(","));
        !is_type
    });
    tokens
}

impl Reader<'_> {
    /// Reads the header. A title such as `1 - Algo …` may stand in its place, or under it.
    pub(super) fn header(&mut self) -> Option<Line> {
        let mut read = || {
            let is_numbered = self.token().is_some_and(|token| token.kind == Kind::Number)
                && self.ahead(1).sees("-|.|)");
            let mut title = self.ahead(if is_numbered { 2 } else { 0 });
            let keyword = if title.sees("algo") && title.ahead(1).is_word() {
                title.as_keyword("algorithm", 1)
            } else {
                title.eat_key(&Unit::ALL.map(Unit::key))?
            };
            self.at = title.at;
            let name = self.rest_of_line();
            self.skip_separators();
            Some(line([vec![keyword], name].concat(), Vec::new()))
        };
        let header = read()?;
        read();
        Some(header)
    }

    pub(super) fn declaration(&mut self) -> Parsed<Vec<Line>> {
        let margin = self.margin();
        if self.sees_declaration() {
            self.eat("-|*");
        }
        if let Some(length) = self.receipt() {
            return Ok(vec![self.receipt_handler(length, margin)?]);
        }
        if let Some(length) = self.event() {
            let heading = vec![self.as_keyword("on", length), self.next()];
            return Ok(vec![self.body(heading, margin)?]);
        }
        if let Some(length) = self.opening(PROCEDURE).or(self.length(ON_CALL)) {
            let mut heading = vec![self.as_keyword("procedure", length)];
            heading.extend(untyped(self.phrase(Place::Heading, "")));
            return Ok(vec![self.body(heading, margin)?]);
        }
        for (words, key) in [(VARIABLES, "var"), (CONSTANTS, "const")] {
            if let Some(length) = self.opening(words) {
                let keyword = self.as_keyword(key, length);
                return Ok(self.entries(vec![keyword]));
            }
        }
        let Some(keyword) = self.eat_key(&OPENINGS) else { return Ok(self.undeclared()) };
        let (kind, mut tokens) = (keyword.kind, vec![keyword]);
        let Kind::Symbol(key) = kind else { unreachable!("it is a keyword") };
        match key {
            "var" | "const" => return Ok(self.entries(tokens)),
            "ghost" | "stable" | "shared" => {
                tokens.extend(self.eat_key(&["ghost"]).into_iter().chain(self.eat_key(&["var"])));
                return Ok(self.entries(tokens));
            }
            "solves" | "assumes" | "uses" | "waives" | "tolerates" => {
                tokens.extend(self.rest_of_line())
            }
            "message" => {
                tokens.extend(untyped(self.phrase(Place::Heading, "")));
                tokens
                    .iter_mut()
                    .skip(1)
                    .take(1)
                    .for_each(|name| name.text = capitalised(&name.text));
            }
            _ => tokens.extend(self.phrase(Place::Heading, "")),
        }
        let has_block = self.is(":") || self.sees(BEGIN);
        match key {
            "on" | "when" | "may" | "upon" => return Ok(vec![self.body(tokens, margin)?]),
            "function" | "input" | "owed input" | "announcement" | "operation" if has_block => {
                return Ok(vec![self.body(untyped(tokens), margin)?]);
            }
            "role" if self.is(":") => return self.role(tokens, margin),
            _ if self.is(":") => {
                tokens.push(self.next());
                tokens.extend(self.phrase(Place::Heading, ""));
            }
            _ => {}
        }
        Ok(vec![line(tokens, Vec::new())])
    }

    /// Reads what begins with no keyword. If it is no variable, the parser will say what is wrong with its first line.
    fn undeclared(&mut self) -> Vec<Line> {
        if self.sees_entry(false) {
            let keyword = self.keyword("var", self.opening_here(Closer::Any).span.beginning());
            return self.entries(vec![keyword]);
        }
        let start = self.at;
        let tokens = [vec![self.next()], self.rest_of_line()].concat();
        self.give_up(start, Self::sees_declaration);
        vec![line(tokens, Vec::new())]
    }

    fn role(&mut self, mut heading: Vec<Token>, margin: usize) -> Parsed<Vec<Line>> {
        heading.push(self.next());
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(lexer::too_deep(self.last()));
        }
        let mut block = Vec::new();
        while self.margin() > margin {
            block.extend(self.declaration()?);
            self.skip_separators();
        }
        self.depth -= 1;
        Ok(vec![line(heading, block)])
    }

    /// Reads `upon receiving m(k) from j`, whose first `length` tokens come before the message, and its block.
    fn receipt_handler(&mut self, length: usize, margin: usize) -> Parsed<Line> {
        let mut heading = vec![self.as_keyword("on", length)];
        heading.extend(untyped(self.message()));
        let mut check = None;
        if let Some(from) = self.length(FROM).filter(|_| !self.starts_line()) {
            heading.push(self.as_keyword("from", from));
            let sender = (self.is_word() && !self.starts_line()).then(|| self.next());
            if !self.starts_line() && self.token().is_some_and(|next| next.opens() > 0) {
                return Err(self
                    .last()
                    .wrong(say!("computed-sender"), say!("computed-sender-help")));
            }
            let (sender, assertion) =
                sender.map(|sender| self.distinct_sender(&heading, sender)).unzip();
            heading.extend(sender);
            check = assertion.flatten();
        }
        if !self.is_at_break() && self.which(&["when", "after"]).is_some() {
            heading.extend(self.phrase(Place::Heading, ""));
        }
        let mut handler = self.body(heading, margin)?;
        handler.block.splice(..0, check);
        Ok(handler)
    }

    /// `m(k, j) from j` says that the last field is the sender. The sender then gets a name of its own, and an
    /// assertion checks the claim.
    fn distinct_sender(&self, heading: &[Token], sender: Token) -> (Token, Option<Line>) {
        let bare = process_of(&sender.text).unwrap_or(&sender.text);
        let Some(field) =
            heading.iter().skip(2).find(|field| field.text == bare || field.text == sender.text)
        else {
            return (word(bare, sender.span), None);
        };
        let (claim, name) = (
            heading[1].span.to(sender.span),
            &self.text.unused(["sender", "émetteur"][self.text.language as usize]),
        );
        let tokens = vec![
            self.keyword("assert", claim.beginning()),
            symbol("(", claim.beginning()),
            word(&field.text, field.span.beginning()),
            symbol("=", field.span.ending()),
            word(name, sender.span.beginning()),
            symbol(")", claim.ending()),
        ];
        (word(name, sender.span), Some(line(tokens, Vec::new())))
    }
}
