//! Reads statements.

use super::blocks::Style;
use super::phrases::Place;
use super::reader::Reader;
use super::sets::{goes_down, items, outermost};
use super::tokens::{line, process_of, symbol, word};
use super::words::{
    ARTICLE, Closer, DO, EVERY, EVERYONE, FROM, IN, SUCH_THAT, THE_OTHERS, THEN, TO,
};
use crate::listing::keywords::{SIMPLE, capitalised};
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::parse::Parsed;

impl Reader<'_> {
    pub(super) fn statement(&mut self, lines: &mut Vec<Line>) -> Parsed<()> {
        match self.which(&["if", "for", "while"]) {
            Some("if") => lines.extend(self.conditional()?),
            Some(key) => lines.push(self.repetition(key == "for")?),
            None if let Some(block) = self.bracketed() => lines.extend(block?),
            None if let Some(keyword) = self.eat_key(&["send"]) => lines.push(self.send(keyword)?),
            None => lines.push(line(self.simple(), Vec::new())),
        }
        Ok(())
    }

    /// One line for each branch.
    fn conditional(&mut self) -> Parsed<Vec<Line>> {
        let opening = self.opening_here(Closer::If);
        let (mut lines, mut style, mut next) = (Vec::new(), Style::Open, self.eat_key(&["if"]));
        while let Some(keyword) = next.take() {
            let (is_else, mut heading) = (keyword.is("else"), vec![keyword]);
            let inherited = is_else.then_some(style);
            let is_else_if = is_else && !self.starts_line() && self.which(&["if"]).is_some();
            if !is_else {
                heading.extend(self.phrase(Place::Statement, ""));
            }
            let branch;
            (branch, style) = self.branch(heading, opening, THEN, inherited)?;
            lines.extend(if is_else_if { self.unnested(branch) } else { vec![branch] });
            self.skip_separators();
            let is_own = match style {
                Style::Indented => self.margin() == opening.margin,
                Style::Bracketed => !self.is_left_of(opening),
                Style::Open => true,
            };
            if !is_else && is_own {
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
        heading.extend(if is_for { self.members()? } else { self.phrase(Place::Statement, "") });
        let filter = self.eat(",").or_else(|| self.eat_mark(SUCH_THAT)).filter(|_| !self.sees(DO));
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

    /// Reads `j in S`, `j from 1 to n`, `j ≠ i` or `j ≠ i in S`.
    fn members(&mut self) -> Parsed<Vec<Token>> {
        let names_one = self.ahead(1).is_word() && !self.ahead(1).sees(IN);
        self.at += usize::from(names_one && self.sees("site|processus|process"));
        let mut name = Vec::new();
        while !self.is_at_break()
            && (name.is_empty()
                || !(self.sees(IN) || self.is("!=") || self.sees(DO) || self.is(":")))
        {
            name.push(self.next());
        }
        let (until, place) = (format!(",|{SUCH_THAT}"), self.here());
        let excluded =
            self.eat("!=|≠").map(|_| self.phrase(Place::Statement, &format!("{IN}|{until}")));
        let mut members = match self.eat(IN) {
            Some(_) => self.phrase(Place::Statement, &format!("{TO}|{until}")),
            None if excluded.is_some() => vec![word(self.text.language.spell("processes"), place)],
            None => return Ok(name),
        };
        let last = self
            .eat_mark(TO)
            .map(|span| (symbol("..", span), self.phrase(Place::Statement, &until)));
        let is_interval = matches!(&members[..], [opening, inside @ .., _] if opening.is("[") && matches!(items(inside)[..], [_, [n, ..]] if n.text == "n"));
        if is_interval || last.as_ref().is_some_and(|last| goes_down(&members, &last.1)) {
            return Err(place
                .to(self.last())
                .wrong(say!("unclear-range"), say!("write-it-like", code = "1..n")));
        }
        members.extend(last.into_iter().flat_map(|(dots, last)| [vec![dots], last].concat()));
        if let Some(excluded) = excluded {
            members = self.all_but(members, excluded);
        }
        Ok([name, vec![self.keyword("in", place)], members].concat())
    }

    /// `(members) - {excluded}`.
    fn all_but(&self, mut members: Vec<Token>, excluded: Vec<Token>) -> Vec<Token> {
        let end = self.last().ending();
        if let [first, _, ..] = &members[..] {
            members = [vec![symbol("(", first.span.beginning())], members, vec![symbol(")", end)]]
                .concat();
        }
        [members, vec![symbol("-", end), symbol("{", end)], excluded, vec![symbol("}", end)]]
            .concat()
    }

    fn is_at_end(&self) -> bool {
        self.is_at_break() || self.sees_block_mark() || self.sees_statement()
    }

    fn simple(&mut self) -> Vec<Token> {
        let Some(keyword) = self.eat_key(&SIMPLE) else { return self.assignment_or_call() };
        let is_bare =
            keyword.is("skip") || keyword.is("break") || keyword.is("return") && self.is_at_end();
        [vec![keyword], if is_bare { Vec::new() } else { self.phrase(Place::Statement, "") }]
            .concat()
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
        // At the start of a statement, `=` and `<-` can only assign. A second `=` might too, so that is left to be refused.
        match tokens.iter().position(is_past_target).map(|at| (at, &tokens[at..])) {
            Some((at, [sign, value @ ..]))
                if sign.text == "=" && !outermost(value).any(|at| value[at].is("=")) =>
            {
                tokens[at] = symbol(":=", sign.span)
            }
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

    /// Reads what follows the `keyword` of a `send`.
    fn send(&mut self, keyword: Token) -> Parsed<Line> {
        let (language, mut tokens) = (self.text.language, [vec![keyword], self.message()].concat());
        let Some(to) = self.eat("au site|au processus").or_else(|| self.eat(TO)) else {
            return Ok(line([tokens, self.rest_of_line()].concat(), Vec::new()));
        };
        tokens.push(self.keyword("to", to));
        let is_whole = |length: &usize| self.ahead(*length).is_at_end();
        if let Some(length) = self.length(EVERYONE).filter(is_whole) {
            return Err(self.take(length).wrong(
                say!("ambiguous-everyone"),
                language.filled(phrase!("ambiguous-everyone-help")),
            ));
        }
        if let Some(length) = self.length(THE_OTHERS).filter(is_whole) {
            let processes =
                word(language.spell("processes"), self.text.source.first_word(self.take(length)));
            tokens.extend(
                self.all_but(vec![processes], vec![word(language.spell("me"), self.last())]),
            );
            return Ok(line(tokens, Vec::new()));
        }
        let every =
            self.length(EVERY).filter(|&length| self.ahead(length).is_word() && !is_whole(&length));
        let every = every.map(|length| self.take(length));
        let name = self
            .token()
            .filter(|name| process_of(&name.text).unwrap_or(&name.text).chars().count() == 1);
        // `to every j in S` is a loop, since the message may hold j.
        if let Some((every, name)) =
            every.zip(name).filter(|_| self.ahead(1).sees(IN) || self.ahead(1).is("!="))
        {
            let mut heading = [vec![self.keyword("for", every)], self.members()?].concat();
            heading.push(symbol(":", self.last().ending()));
            tokens.push(word(&name.text, name.span.ending()));
            return Ok(line(heading, vec![line(tokens, Vec::new())]));
        }
        let mut receivers = self.phrase(Place::Statement, "de i|de p_i|of i|of p_i|sauf|except");
        self.eat("de i|de p_i|of i|of p_i");
        if self.eat_mark("sauf|except").is_some() {
            let excluded = self.phrase(Place::Statement, "");
            receivers = self.all_but(receivers, excluded);
        }
        Ok(line([tokens, receivers].concat(), Vec::new()))
    }
}
