//! Reads statements.

use super::blocks::Style;
use super::phrases::Place;
use super::reader::{Reader, line, symbol, word};
use super::words::{ARTICLE, Closer, DO, EVERY, FROM, IN, SUCH_THAT, THE_OTHERS, THEN, TO};
use crate::listing::keywords::{SIMPLE, capitalised};
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::parse::Parsed;
use crate::listing::source::Span;

impl Reader<'_> {
    pub(super) fn statement(&mut self, lines: &mut Vec<Line>) -> Parsed<()> {
        match self.which(&["if", "for", "while"]) {
            Some("if") => lines.extend(self.conditional()?),
            Some(key) => lines.push(self.repetition(key == "for")?),
            None if let Some(block) = self.bracketed() => lines.extend(block?),
            None => lines.push(line(self.simple()?, Vec::new())),
        }
        Ok(())
    }

    /// One line for each branch.
    fn conditional(&mut self) -> Parsed<Vec<Line>> {
        let opening = self.opening_here(Closer::If);
        let (mut lines, mut style, mut next) = (Vec::new(), Style::Open, self.eat_key(&["if"]));
        while let Some(keyword) = next.take() {
            let (is_else, mut heading) = (keyword.is("else"), vec![keyword]);
            let (due, inherited) = if is_else { ("", Some(style)) } else { (THEN, None) };
            let is_else_if = is_else && !self.starts_line() && self.which(&["if"]).is_some();
            if !is_else {
                heading.extend(self.phrase(Place::Statement, ""));
            }
            let branch;
            (branch, style) = self.branch(heading, opening, due, inherited)?;
            lines.extend(if is_else_if { self.unnested(branch) } else { vec![branch] });
            self.skip_separators();
            if !is_else && (style != Style::Indented || self.margin() == opening.margin) {
                next = self.next_branch(style);
            }
        }
        self.close(opening, style).map(|()| lines)
    }

    /// Takes the keyword of the next branch, after a block of this `style`.
    fn next_branch(&mut self, style: Style) -> Option<Token> {
        let keyword = self.eat_key(&["elif", "else"])?;
        if keyword.is("elif") || self.starts_line() || self.which(&["if"]).is_none() {
            return Some(keyword);
        }
        let span = keyword.span.to(self.token()?.span);
        self.else_if.get_or_insert(span);
        if self.closes_each_if && style != Style::Indented {
            return Some(keyword);
        }
        self.at += 1;
        Some(self.keyword("elif", span))
    }

    /// An `else` that holds one conditional and nothing more, as further branches.
    fn unnested(&self, mut branch: Line) -> Vec<Line> {
        if !branch
            .block
            .iter()
            .skip(1)
            .all(|line| line.tokens[0].is("elif") || line.tokens[0].is("else"))
        {
            return vec![branch];
        }
        let first = &mut branch.block[0].tokens[0];
        *first = self.keyword("elif", branch.tokens[0].span.to(first.span));
        branch.block
    }

    fn repetition(&mut self, is_for: bool) -> Parsed<Line> {
        let opening = self.opening_here(if is_for { Closer::For } else { Closer::While });
        let mut heading = Vec::from_iter(self.eat_key(&["for", "while"]));
        heading.extend(if is_for { self.members() } else { self.phrase(Place::Statement, "") });
        let filter = self.eat(",").or_else(|| self.eat_mark(SUCH_THAT)).filter(|_| is_for);
        let filter = filter.map(|span| {
            [vec![self.keyword("if", span)], self.phrase(Place::Statement, "")].concat()
        });
        let (mut whole, style) = self.branch(heading, opening, DO, None)?;
        if let Some(mut filter) = filter {
            filter.extend(whole.tokens.last().cloned());
            whole.block =
                vec![Line { has_comment: whole.has_comment, ..line(filter, whole.block) }];
        }
        self.close(opening, style).map(|()| whole)
    }

    /// Reads `j in S`, `j from 1 to n` or `j ≠ i`.
    fn members(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while !self.is_at_break()
            && (tokens.is_empty()
                || !(self.sees(IN) || self.is("!=") || self.sees(DO) || self.is(":")))
        {
            tokens.push(self.next());
        }
        let until = format!(",|{SUCH_THAT}");
        if self.is("!=") {
            let span = self.take(1);
            let excluded = self.phrase(Place::Statement, &until);
            return [
                tokens,
                vec![self.keyword("in", span.beginning())],
                self.all_but(span, excluded),
            ]
            .concat();
        }
        if let Some(span) = self.eat(IN) {
            tokens.push(self.keyword("in", span));
            tokens.extend(self.phrase(Place::Statement, &format!("{TO}|{until}")));
        }
        if let Some(span) = self.eat_mark(TO) {
            tokens.push(symbol("..", span));
            tokens.extend(self.phrase(Place::Statement, &until));
        }
        tokens
    }

    /// `processes - {excluded}`, for the words at `span`.
    fn all_but(&self, span: Span, excluded: Vec<Token>) -> Vec<Token> {
        let opening = vec![
            word(self.text.language.spell("processes"), span),
            symbol("-", span.ending()),
            symbol("{", span.ending()),
        ];
        [opening, excluded, vec![symbol("}", self.last().ending())]].concat()
    }

    fn simple(&mut self) -> Parsed<Vec<Token>> {
        let Some(keyword) = self.eat_key(&SIMPLE) else { return Ok(self.assignment_or_call()) };
        let is_bare = self.is_at_break() || self.sees_block_mark() || self.sees_statement();
        let rest = match keyword.kind {
            Kind::Symbol("send") => self.send()?,
            Kind::Symbol("skip" | "break") => Vec::new(),
            Kind::Symbol("return") if is_bare => Vec::new(),
            _ => self.phrase(Place::Statement, ""),
        };
        Ok([vec![keyword], rest].concat())
    }

    fn assignment_or_call(&mut self) -> Vec<Token> {
        let mut tokens = self.phrase(Place::Statement, "");
        // What begins no statement is left to the parser, which says so.
        if tokens.is_empty() || self.is(":") {
            tokens.push(self.next());
            tokens.extend(self.rest_of_line());
        }
        let mut depth = 0;
        let is_past_target = |token: &Token| {
            depth += token.opens();
            depth == 0 && token.kind != Kind::Word && !token.is("]") && !token.is(".")
        };
        // At the start of a statement, `=` and `<-` can only assign.
        match tokens.iter().position(is_past_target).map(|at| (at, &tokens[at..])) {
            Some((at, [sign, ..])) if sign.text == "=" => tokens[at] = symbol(":=", sign.span),
            Some((at, [less, minus, ..]))
                if less.is("<") && minus.is("-") && less.span.end == minus.span.start =>
            {
                let arrow = symbol(":=", less.span.to(minus.span));
                tokens.splice(at..at + 2, [arrow]);
            }
            _ => {}
        }
        tokens
    }

    /// Reads `m(a, b)`, which may also be written `(m, a, b)` or `<m, a, b>`.
    pub(super) fn message(&mut self) -> Vec<Token> {
        let names_one = |next: Self| {
            next.is_word()
                && !next.starts_line()
                && !next.sees(TO)
                && !next.sees(FROM)
                && !next.sees(DO)
        };
        while let Some(length) =
            self.length(ARTICLE).filter(|&length| names_one(self.ahead(length)))
        {
            self.at += length;
        }
        let brackets = [("(", ")"), ("<", ">"), ("⟨", "⟩")];
        let closing = brackets
            .into_iter()
            .find(|pair| self.sees(pair.0) && self.ahead(1).is_word())
            .map(|pair| pair.1);
        self.at += usize::from(closing.is_some());
        if !self.is_word() || self.starts_line() {
            return Vec::new();
        }
        let name = self.next();
        let mut tokens = vec![word(&capitalised(&name.text), name.span)];
        match closing {
            Some(closing) if self.is(",") => return [tokens, self.group(closing)].concat(),
            _ if self.is("(") && !self.starts_line() => tokens.extend(self.group(")")),
            _ => {}
        }
        closing.and_then(|closing| self.eat(closing));
        tokens
    }

    /// Reads what follows `send`.
    fn send(&mut self) -> Parsed<Vec<Token>> {
        let mut tokens = self.message();
        let Some(to) = self.eat(TO) else { return Ok([tokens, self.rest_of_line()].concat()) };
        tokens.push(self.keyword("to", to));
        if let Some(span) = self.eat(THE_OTHERS) {
            let me = word(self.text.language.spell("me"), self.last());
            return Ok([tokens, self.all_but(self.text.source.first_word(span), vec![me])].concat());
        }
        if let Some(length) = self.length(EVERY).filter(|&length| !self.ahead(length).is("(")) {
            let span = self.take(length);
            if self.is_at_break() || self.sees_block_mark() || self.sees_statement() {
                return Err(span.wrong(
                    say!("ambiguous-everyone"),
                    self.text.language.filled(phrase!("ambiguous-everyone-help")),
                ));
            }
            // `to every j in S` is `to S`.
            self.at += self
                .ahead(1)
                .length(IN)
                .filter(|_| !self.ahead(1).starts_line())
                .map_or(0, |length| 1 + length);
        }
        Ok([tokens, self.phrase(Place::Statement, "")].concat())
    }
}
