//! Reads blocks, which a closing word ends, or else the indentation under a colon.

use super::reader::Reader;
use super::tokens::{line, symbol};
use super::words::{AFTER_END, ARROW, BEGIN, Closer, DO};
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::Language;
use crate::listing::lexer::{self, Line, MAX_NESTING, Token};
use crate::listing::parse::Parsed;
use crate::listing::source::Span;
use crate::listing::stack;

/// The keyword that opens a block, and the indentation of its line.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) span: Span,
    pub(super) margin: usize,
    pub(super) closer: Closer,
}

/// How a block is delimited.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// By a colon and the indentation, as in an ordinary listing.
    Indented,
    /// By `begin` and `end`.
    Bracketed,
    /// By a closing word that is still to come.
    Open,
}

impl Reader<'_> {
    pub(super) fn opening_here(&self, closer: Closer) -> Opening {
        Opening {
            span: self.token().map_or(self.last(), |token| token.span),
            margin: self.margin(),
            closer,
        }
    }

    /// Reads statements up to a closing word, a branch or a declaration, or until `goes_on` is false.
    pub(super) fn statements(
        &mut self,
        mut goes_on: impl FnMut(&mut Self) -> bool,
    ) -> Parsed<Vec<Line>> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(lexer::too_deep(self.last()));
        }
        let mut lines = Vec::new();
        loop {
            self.skip_separators();
            let ends = self.closer().is_some() || self.which(&["elif", "else"]).is_some();
            if self.token().is_none() || ends || self.sees_declaration() || !goes_on(self) {
                self.depth -= 1;
                return Ok(lines);
            }
            stack::with_room(|| self.statement(&mut lines))?;
        }
    }

    /// Reads `begin … end`, if it stands here.
    pub(super) fn bracketed(&mut self) -> Option<Parsed<Vec<Line>>> {
        let opening = self.opening_here(Closer::Any);
        self.opening(BEGIN).and_then(|_| self.eat_mark(BEGIN))?;
        Some(
            self.statements(|_| true)
                .and_then(|lines| self.close(opening, Style::Open).map(|()| lines)),
        )
    }

    /// Reads what follows the `heading` of a branch or a loop, from the word `due`, such as `then`. An `else` has
    /// no such word, and takes the style of its `if` for `inherited`.
    pub(super) fn branch(
        &mut self,
        mut heading: Vec<Token>,
        opening: Opening,
        due: &str,
        inherited: Option<Style>,
    ) -> Parsed<(Line, Style)> {
        heading.pop_if(|last| last.is(","));
        let (place, mark) = (self.here(), self.eat_mark(due));
        let colon = self.is(":").then(|| self.take(1));
        heading
            .push(symbol(":", colon.or(mark).unwrap_or(heading[heading.len() - 1].span.ending())));
        if let Some(block) = self.bracketed() {
            return Ok((self.filled(heading, block?), Style::Bracketed));
        }
        match (mark, colon, inherited) {
            (Some(_), ..) | (_, _, Some(Style::Bracketed | Style::Open)) => {
                let block = self.statements(|_| true)?;
                Ok((self.filled(heading, block), Style::Open))
            }
            (None, Some(colon), _) => {
                let block = self.indented(opening.margin)?;
                Ok((
                    Line {
                        has_comment: self.text.commented.contains(&colon),
                        ..line(heading, block)
                    },
                    Style::Indented,
                ))
            }
            (None, None, Some(Style::Indented)) => {
                Err(place.wrong(say!("missing-colon"), say!("missing-colon-help")))
            }
            (None, None, None) => {
                let word = due
                    .split('|')
                    .nth(usize::from(self.text.language == Language::English))
                    .unwrap_or(due);
                Err(place.wrong(say!("missing-mark", word), say!("missing-mark-help", word)))
            }
        }
    }

    /// The statements after a colon, on its line or indented by more than `margin`.
    fn indented(&mut self, margin: usize) -> Parsed<Vec<Line>> {
        let mut first: Option<(usize, Span)> = None;
        self.statements(|this| {
            let Some(token) = this.token().filter(|_| this.starts_line()) else { return true };
            let (own, above) = *first.get_or_insert((this.margin(), token.span));
            if this.margin() > margin && this.margin() != own {
                let help = say!("misaligned-help", line = this.text.source.line(above));
                this.diagnostics.push(token.span.wrong(say!("misaligned"), help));
            }
            this.margin() > margin
        })
    }

    /// A block with explicit ends may be empty.
    fn filled(&self, heading: Vec<Token>, mut block: Vec<Line>) -> Line {
        let skip = self.keyword("skip", self.last().ending());
        block.extend(block.is_empty().then(|| line(vec![skip], Vec::new())));
        line(heading, block)
    }

    /// Takes the word that closes a block of this `style`. After `begin … end` it may be left out.
    pub(super) fn close(&mut self, opening: Opening, style: Style) -> Parsed<()> {
        self.skip_separators();
        let is_own = |found| {
            found == opening.closer
                || found == Closer::Loop && matches!(opening.closer, Closer::For | Closer::While)
        };
        let length = match (self.closer(), style) {
            (Some((found, length)), Style::Open) if is_own(found) => length,
            (Some((found, length)), Style::Bracketed)
                if is_own(found) && !self.is_left_of(opening) =>
            {
                length
            }
            (_, Style::Indented | Style::Bracketed) => return Ok(()),
            (Some((Closer::Any, length)), Style::Open) => length,
            (Some((_, length)), Style::Open) if self.outdented.is_none() => {
                let (source, span) = (self.text.source, self.take(length));
                let (found, opened, line) =
                    (source.slice(span), source.slice(opening.span), source.line(opening.span));
                let help = say!("wrong-closer-help", closer = self.closing_word(opening.closer));
                return Err(span.wrong(say!("wrong-closer", found, opened, line), help));
            }
            (_, Style::Open) => {
                let (span, closer, _) = self.outdented.unwrap_or((opening.span, opening.closer, 0));
                return Err(self.unclosed(span, closer));
            }
        };
        let (is_bare, margin) =
            (self.closer().is_some_and(|closer| closer.0 == Closer::Any), self.margin());
        if is_bare && self.is_left_of(opening) {
            self.outdented.get_or_insert((opening.span, opening.closer, margin));
        }
        let (span, source) = (self.take(length), self.text.source);
        let is_plain = opening.closer == Closer::Any
            || source.line(span) == source.line(opening.span)
            || margin > self.outer_margin;
        self.doubtful = (is_bare && !is_plain).then_some((opening.span, opening.closer, self.at));
        self.marks.push(span);
        Ok(())
    }

    /// Whether the next token begins a line further left than that of `opening`.
    pub(super) fn is_left_of(&self, opening: Opening) -> bool {
        self.starts_line() && self.margin() < opening.margin
    }

    fn closing_word(&self, closer: Closer) -> &'static str {
        let words = match closer {
            Closer::If => ["end if", "fin si"],
            Closer::For => ["end for", "fin pour"],
            Closer::While => ["end while", "ftq"],
            Closer::Loop | Closer::Any => ["end", "fin"],
        };
        words[self.text.language as usize]
    }

    fn unclosed(&self, span: Span, closer: Closer) -> Diagnostic {
        let (opened, closer) = (self.text.source.slice(span), self.closing_word(closer));
        span.wrong(say!("unclosed-block", opened), say!("unclosed-block-help", closer))
    }

    /// Reads the block of a handler or a routine. Without `begin`, it lasts up to the next declaration.
    pub(super) fn body(&mut self, mut heading: Vec<Token>, margin: usize) -> Parsed<Line> {
        let mark = self.eat_mark(DO).or_else(|| self.eat(ARROW));
        let colon = self.is(":").then(|| self.take(1));
        let name = heading.get(1).map(|name| name.text.to_lowercase()).unwrap_or_default();
        heading
            .push(symbol(":", colon.or(mark).unwrap_or(heading[heading.len() - 1].span.ending())));
        self.skip_separators();
        if let Some(local) = self.token().filter(|_| self.sees("var") && self.margin() > margin) {
            return Err(local.span.wrong(
                say!("no-statement", found = local.text),
                self.text.language.filled(phrase!("local-variable-help")),
            ));
        }
        let (start, heading_end) = (self.at, self.last().end);
        self.outer_margin = margin;
        let (block, is_closed) = match self.bracketed() {
            Some(block) => (block?, true),
            None => (self.statements(|_| true)?, self.close_body(mark.is_some())),
        };
        if !is_closed {
            self.check_open_body(margin)?;
        }
        let gap = &self.text.source.text
            [heading_end..self.token().map_or(self.text.source.text.len(), |next| next.span.start)];
        let is_commented = colon.is_none()
            && self.at == start
            && ["#", "/*", "(*", "//"].iter().any(|sign| gap.contains(sign));
        while is_closed && !self.is_at_break() && (self.sees(AFTER_END) || self.sees(&name)) {
            self.at += 1;
        }
        let end = self.last();
        self.skip_separators();
        if let Some(next) =
            self.token().filter(|_| !self.sees_declaration() && !self.sees_entry(false))
        {
            let span = next.span.to(self.ahead(self.closer().map_or(1, |closer| closer.1)).last());
            let (found, line) = (self.text.source.slice(span), self.text.source.line(end));
            return Err(match is_closed {
                true => span.wrong(say!("after-end", found, line), say!("after-end-help")),
                false => span.wrong(say!("stray-mark", found), say!("stray-mark-help")),
            });
        }
        let has_comment = colon.is_some_and(|colon| self.text.commented.contains(&colon));
        Ok(if is_closed || is_commented {
            self.filled(heading, block)
        } else {
            Line { has_comment, ..line(heading, block) }
        })
    }

    /// Refuses a handler without a closing word, if its layout leaves a doubt about where it ends.
    fn check_open_body(&self, margin: usize) -> Parsed<()> {
        // Its last `end` may have been meant for the handler, and then nothing says where that block ends.
        let is_last = |doubtful: &(Span, Closer, usize)| {
            self.text.tokens[doubtful.2..self.at].iter().all(|next| next.token.is(";"))
        };
        if let Some((span, closer, _)) = self
            .outdented
            .filter(|outdented| outdented.2 <= margin)
            .or(self.doubtful.filter(is_last))
        {
            return Err(self.unclosed(span, closer));
        }
        match self.token().filter(|_| self.margin() > margin && self.sees_declaration()) {
            Some(next) => Err(next
                .span
                .wrong(say!("no-statement", found = next.text), say!("indented-declaration-help"))),
            None => Ok(()),
        }
    }

    /// Takes the closing word of a handler that has no `begin`, if it has one. After `do`, that may be `done`.
    fn close_body(&mut self, follows_do: bool) -> bool {
        let closer = self
            .closer()
            .filter(|closer| closer.0 == Closer::Any || follows_do && closer.0 == Closer::Loop);
        let span = closer.map(|(_, length)| self.take(length));
        self.marks.extend(span);
        span.is_some()
    }
}
