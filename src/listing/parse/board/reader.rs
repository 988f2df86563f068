//! A place in a unit's tokens, and the words that can be seen from it. Letter case plays no part.

use super::text::{Placed, Text};
use super::tokens::{keyword, subscripted};
use super::words::{self, BEGIN, CLOSERS, Closer, DO, ELIF, END, FOR, INIT, THEN, WHILE};
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::{EVENTS, Key, OPENINGS, SIMPLE, spells};
use crate::listing::lexer::{Kind, Token};
use crate::listing::source::Span;
use crate::model::input::INPUTS;

pub(super) struct Reader<'a> {
    pub(super) text: &'a Text<'a>,
    /// The position of the next token.
    pub(super) at: usize,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) marks: Vec<Span>,
    pub(super) unread: Vec<String>,
    /// How many blocks are open.
    pub(super) depth: usize,
    /// The indentation of the heading of the handler.
    pub(super) outer_margin: usize,
    /// Whether the `if` of an `else if` has a closing word of its own, and the first such pair that was met.
    pub(super) closes_each_if: bool,
    pub(super) else_if: Option<Span>,
    /// The first block that a bare `end` has closed further left than it was opened, with the margin of that `end`.
    /// If a closing word turns out to be missing, it is most likely this block's.
    pub(super) outdented: Option<(Span, Closer, usize)>,
    /// The last block that a bare `end` has closed, unless the layout makes it plain that this `end` is its own.
    /// It comes with the position of the token after that.
    pub(super) doubtful: Option<(Span, Closer, usize)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a Text, at: usize) -> Self {
        let (diagnostics, marks, unread, depth, closes_each_if, else_if, outdented, doubtful) =
            Default::default();
        Self {
            text,
            at,
            outer_margin: 0,
            diagnostics,
            marks,
            unread,
            depth,
            closes_each_if,
            else_if,
            outdented,
            doubtful,
        }
    }

    /// A reader that stands `count` tokens further on, to look from there.
    pub(super) fn ahead(&self, count: usize) -> Self {
        Self::new(self.text, self.at + count)
    }

    pub(super) fn token(&self) -> Option<&'a Token> {
        self.text.tokens.get(self.at).map(|placed| &placed.token)
    }

    pub(super) fn is_word(&self) -> bool {
        self.token().is_some_and(|token| token.kind == Kind::Word)
    }

    pub(super) fn is(&self, symbol: &'static str) -> bool {
        self.token().is_some_and(|token| token.is(symbol))
    }

    /// Whether the last token ended its line.
    pub(super) fn starts_line(&self) -> bool {
        self.text.tokens.get(self.at).is_none_or(|placed| placed.starts_line)
    }

    pub(super) fn is_at_break(&self) -> bool {
        self.starts_line() || self.is(";")
    }

    pub(super) fn margin(&self) -> usize {
        self.text.tokens.get(self.at).map_or(0, |placed| placed.margin)
    }

    /// The span of the last token taken.
    pub(super) fn last(&self) -> Span {
        self.text.tokens[self.at.saturating_sub(1)].token.span
    }

    /// The span of the next token if it is on this line, and otherwise that of the end of the line.
    pub(super) fn here(&self) -> Span {
        self.token()
            .filter(|_| !self.starts_line())
            .map_or(self.last().ending(), |token| token.span)
    }

    /// Takes one token. The caller has seen it.
    pub(super) fn next(&mut self) -> Token {
        self.at += 1;
        self.text.tokens[self.at - 1].token.clone()
    }

    /// Takes `count` tokens, which the caller has seen.
    pub(super) fn take(&mut self, count: usize) -> Span {
        self.at += count;
        self.text.tokens[self.at - count].token.span.to(self.last())
    }

    /// Takes the rest of the line, up to a `;`.
    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        std::iter::from_fn(|| (!self.is_at_break()).then(|| self.next())).collect()
    }

    pub(super) fn skip_separators(&mut self) {
        while self.is(";") {
            self.at += 1;
        }
    }

    /// The lengths of those of the `spellings` that stand here, on one line.
    fn lengths<'s>(&self, spellings: impl Iterator<Item = &'s str>) -> impl Iterator<Item = usize> {
        let rest = &self.text.tokens[self.at.min(self.text.len())..];
        spellings.filter_map(move |spelling| {
            let fits = |(position, due): (usize, &str)| {
                let is_spelt = |lower: &str| spells(lower, due) || (lower, due) == ("a", "à");
                rest.get(position).is_some_and(|next| {
                    is_spelt(&next.lower) && (position == 0 || !next.starts_line)
                })
            };
            spelling.split(' ').enumerate().all(fits).then(|| spelling.split(' ').count())
        })
    }

    /// If one of the board's `words` stands here, how many tokens it has.
    pub(super) fn length(&self, words: &str) -> Option<usize> {
        self.lengths(words.split('|')).next()
    }

    pub(super) fn sees(&self, words: &str) -> bool {
        self.length(words).is_some()
    }

    /// Takes one of the board's `words`.
    pub(super) fn eat(&mut self, words: &str) -> Option<Span> {
        self.length(words).map(|length| self.take(length))
    }

    /// The same, for a word that leaves no keyword in its place, and that an editor should still colour.
    pub(super) fn eat_mark(&mut self, words: &str) -> Option<Span> {
        self.eat(words).inspect(|&span| self.marks.push(span))
    }

    /// Whether what stands here is assigned to or called, and so is a name whatever it spells.
    fn is_name(&self) -> bool {
        let next = self.ahead(1);
        let is_procedure =
            || self.token().is_some_and(|token| self.text.procedures.contains(&token.text));
        !next.starts_line() && (next.sees(":=|←|=|[|< -") || next.is("(") && is_procedure())
    }

    /// If a statement begins here with one of `words`, how many tokens that has.
    pub(super) fn opening(&self, words: &str) -> Option<usize> {
        self.length(words).filter(|_| !self.is_name())
    }

    /// If the keyword `key` stands here, how many tokens it has.
    pub(super) fn key_length(&self, key: Key) -> Option<usize> {
        let also = match key {
            "for" => FOR,
            "while" => WHILE,
            "await" => words::WAIT,
            "elif" => return self.opening(ELIF),
            _ => "",
        };
        // `si non` is `sinon` if no condition follows it.
        if matches!(key, "if" | "else") && self.is_split_else() {
            return (key == "else").then_some(2);
        }
        let length = self
            .opening(also)
            .or_else(|| self.lengths(self.text.language.spellings(key)).next())?;
        // A keyword in capitals, or one that is not reserved, may be a name.
        let is_name = self.is_name()
            && !self.ahead(1).is("[")
            && self.text.language.reserved(&self.token()?.text).is_none();
        (!is_name).then_some(length)
    }

    fn is_split_else(&self) -> bool {
        let next = self.ahead(2);
        self.sees("si non")
            && (next.starts_line()
                || next.is(":")
                || next.ahead(1).is(":=")
                || next.sees(BEGIN)
                || next.which(&SIMPLE).is_some())
    }

    /// The one of `keys` that stands here.
    pub(super) fn which(&self, keys: &[Key]) -> Option<Key> {
        keys.iter().copied().find(|key| self.is_word() && self.key_length(key).is_some())
    }

    /// Takes one of `keys`, as its token.
    pub(super) fn eat_key(&mut self, keys: &[Key]) -> Option<Token> {
        let key = self.which(keys)?;
        let length = self.key_length(key)?;
        Some(self.as_keyword(key, length))
    }

    /// Takes `length` tokens, which stand for the keyword `key`.
    pub(super) fn as_keyword(&mut self, key: Key, length: usize) -> Token {
        let span = self.take(length);
        self.keyword(key, span)
    }

    pub(super) fn keyword(&self, key: Key, span: Span) -> Token {
        keyword(self.text.language, key, span)
    }

    /// The closing word that stands here, and how many tokens it has.
    pub(super) fn closer(&self) -> Option<(Closer, usize)> {
        // In `fin si x > 0 alors`, the `si` opens a block.
        let is_whole = |&length: &usize| {
            let mut next = self.ahead(length);
            while length > 1
                && !(next.is_at_break() || next.is(":=") || next.sees_statement() || next.sees(END))
            {
                if next.sees(THEN) || next.sees(DO) {
                    return false;
                }
                next.at += 1;
            }
            true
        };
        let found = |&(closer, words): &(Closer, &str)| {
            Some((closer, self.lengths(words.split('|')).find(is_whole)?))
        };
        self.is_word().then(|| CLOSERS.iter().find_map(found))?.filter(|_| !self.is_name())
    }

    /// Whether a keyword stands here that begins a statement or a branch.
    pub(super) fn sees_statement(&self) -> bool {
        self.which(&SIMPLE)
            .or_else(|| self.which(&["if", "elif", "else", "for", "while"]))
            .is_some()
    }

    /// Whether a word stands here that opens or closes a block.
    pub(super) fn sees_block_mark(&self) -> bool {
        self.sees(THEN) || self.sees(DO) || self.sees(BEGIN) || self.closer().is_some()
    }

    /// If the heading of a handler of messages begins here, how many tokens come before the message.
    pub(super) fn receipt(&self) -> Option<usize> {
        let upon = self.length(words::UPON)?;
        let length = upon + self.ahead(upon).length(words::RECEIPT)?;
        // `on receive(v):` handles an input of that name.
        let is_input = self.sees("on receive (|on receive :|sur réception (|sur réception :");
        (!is_input).then(|| length + self.ahead(length).length(words::OF).unwrap_or(0))
    }

    /// If `upon start` or the like stands here, how many tokens come before the event.
    pub(super) fn event(&self) -> Option<usize> {
        let length = self.length("lors de la|lors du|lors de l '|upon")?;
        let next = self.ahead(length);
        (next.which(&EVENTS).or_else(|| next.which(&INPUTS.map(|kind| kind.word))))
            .filter(|_| next.ahead(1).is_at_break() || next.ahead(1).sees_block_mark())
            .map(|_| length)
    }

    /// Whether a declaration begins here, perhaps after a dash.
    pub(super) fn sees_declaration(&self) -> bool {
        let is_first = self.starts_line() || self.text.tokens[self.at - 1].token.is(";");
        if !is_first {
            return false;
        }
        let this = self.ahead(usize::from(self.sees("-|*")));
        let (next, language) = (this.ahead(1), self.text.language);
        let is_keyword = |key| {
            let is_used = next.is_at_break() || next.is(".");
            language.reserved(language.spell(key)) == Some(key) || !is_used
        };
        let is_of_board = [words::PROCEDURE, words::ON_CALL, words::VARIABLES, words::CONSTANTS]
            .iter()
            .any(|words| this.opening(words).is_some());
        is_of_board
            || this.receipt().or(this.event()).is_some()
            || this.which(&OPENINGS).is_some_and(is_keyword)
    }

    /// Whether something stands here that only the board's notation has.
    pub(super) fn sees_board(&self) -> bool {
        let Some(token) = self.token() else { return false };
        let is_ellipsis = token.is("..") && self.text.source.slice(token.span) != "..";
        let is_sign = self.text.has_bullets || is_ellipsis || token.is(";") && token.text == ";";
        let is_word = match self.starts_line() {
            true => {
                let is_typed = self.sees("var") && self.ahead(2).sees(":|,");
                let is_alone = self.sees(BEGIN) && !self.is_name();
                is_typed
                    || is_alone
                    || self.sees(words::ON_CALL)
                    || self.opening("proc|variables").is_some()
                    || self.receipt().is_some()
            }
            false => self.sees(THEN) || self.sees(DO) || self.sees(BEGIN) || self.sees(INIT),
        };
        is_sign || is_word
    }

    /// Skips what began at `start` and could not be read, up to the next place at which `resumes` is true.
    pub(super) fn give_up(&mut self, start: usize, resumes: fn(&Self) -> bool) {
        self.at = self.at.max(start + 1).min(self.text.len());
        while self.token().is_some() && !resumes(self) {
            self.at += 1;
        }
        for Placed { token, .. } in
            self.text.tokens[start..self.at].iter().filter(|placed| placed.token.kind == Kind::Word)
        {
            self.unread.extend([&*token.text, subscripted(&token.text).0].map(str::to_owned));
        }
    }
}
