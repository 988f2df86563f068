//! Reads lines into a tree. A line that cannot be read gets a diagnostic, and reading goes on.

mod board;
mod declarations;
mod expressions;
mod foreign_syntax;
mod handlers;
mod statements;
mod units;

use std::fmt::Display;
use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::keywords::{Key, Language, spells};
use super::lexer::{self, Kind, Line, Token};
use super::source::{Source, Sources, Span};
use super::syntax::{Expression, Name, Pattern, Tree};
use crate::text::{Phrase, excerpt};

type Parsed<T> = Result<T, Diagnostic>;

struct Parser<'a> {
    source: &'a Source,
    language: Language,
    diagnostics: &'a mut Vec<Diagnostic>,
    unread: Vec<String>,
    /// The words of the lines that declare timers.
    timers: Vec<&'a str>,
    keywords: Vec<(Span, Key)>,
    /// What is left of the line being read, and the last token taken from it.
    rest: &'a [Token],
    last: Span,
    /// Whether that token is a comma, and whether one stands before it, as in `(a,)`.
    is_comma: bool,
    follows_comma: bool,
    nesting: usize,
}

/// The units of a file, of which there is at least one.
pub(super) fn parse(source: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Tree> {
    let mut misaligned = Vec::new();
    let lines = lexer::lines(source, &mut misaligned);
    let read = |lines: &[Line]| {
        let language = units::language(lines);
        let mut own = Vec::new();
        let mut tree = unit(source, language, lines, &mut own);
        own.extend(misaligned.iter().filter(|found| tree.extent.contains(found.span)).cloned());
        // Only what is no ordinary listing is read as the board's notation, so that no listing has two meanings.
        if let Some(board) =
            (!own.is_empty()).then(|| board::read(source, language, lines)).flatten()
        {
            own = board.diagnostics;
            let rewritten = unit(source, language, &board.lines, &mut own);
            tree = Tree {
                header: tree.header,
                extent: tree.extent,
                rewritten: Some(board.lines),
                ..rewritten
            };
            tree.unread.extend(board.unread);
            tree.keywords.extend(board.marks.into_iter().map(|mark| (mark, board::MARK)));
        }
        (tree, own)
    };
    let (trees, found): (_, Vec<_>) =
        units::split(&lines, diagnostics).into_iter().map(read).unzip();
    diagnostics.extend(found.into_iter().flatten());
    trees
}

fn unit(
    source: &Arc<Source>,
    language: Language,
    lines: &[Line],
    diagnostics: &mut Vec<Diagnostic>,
) -> Tree {
    let mut parser = Parser::new(source, language, diagnostics);
    let (unit, name, rest) = parser.header(lines);
    let declarations = rest.iter().map(|line| parser.declaration(line)).collect();
    let header = lines.first().map_or(source.span(0..0), Line::span);
    let extent = lines.last().map_or(header, |last| header.to(last.with_block()));
    let Parser { unread, keywords, .. } = parser;
    Tree {
        source: source.clone(),
        unit,
        header,
        extent,
        language,
        name,
        declarations,
        unread,
        keywords,
        is_header: false,
        rewritten: None,
    }
}

/// The language of a file, which is that of its last unit.
pub(crate) fn language_of(text: &str) -> Language {
    let (source, mut ignored) = (Sources::default().add("", text), Vec::new());
    let lines = lexer::lines(&source, &mut ignored);
    let units = units::split(&lines, &mut ignored);
    units::language(units[units.len() - 1])
}

/// Parses a text that is one expression, such as the value after `--set`.
pub(super) fn lone_expression(source: &Source, language: Language) -> Parsed<Expression> {
    let mut diagnostics = Vec::new();
    let lines = lexer::lines(source, &mut diagnostics);
    let mut parser = Parser::new(source, language, &mut diagnostics);
    parser.rest = lines.first().map_or(&[], |line| &line.tokens);
    let expression = parser.expression()?;
    parser.end().map(|()| expression)
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, language: Language, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            source,
            language,
            diagnostics,
            unread: Vec::new(),
            timers: Vec::new(),
            keywords: Vec::new(),
            rest: &[],
            last: source.span(0..0),
            is_comma: false,
            follows_comma: false,
            nesting: 0,
        }
    }

    fn begin(&mut self, line: &'a Line) {
        (self.rest, self.last, self.nesting) = (&line.tokens, line.tokens[0].span, 0);
    }

    fn give_up(&mut self, line: &Line, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
        self.note_unread(line);
    }

    fn note_unread(&mut self, line: &Line) {
        let words = line.tokens.iter().filter(|token| token.kind == Kind::Word);
        self.unread.extend(words.map(|word| word.text.clone()));
    }

    fn spell(&self, key: Key) -> &'static str {
        self.language.spell(key)
    }

    /// The text of the token that is `ahead` places after the next one. It is empty past the end of the line.
    fn text(&self, ahead: usize) -> &'a str {
        self.rest.get(ahead).map_or("", |token| &token.text)
    }

    fn kind(&self, ahead: usize) -> Option<Kind> {
        self.rest.get(ahead).map(|token| token.kind)
    }

    /// The span of the next token, or else of the end of the line.
    fn here(&self) -> Span {
        self.rest.first().map_or(Span { start: self.last.end, ..self.last }, |token| token.span)
    }

    /// Takes `count` tokens. The caller has checked that so many are left.
    fn take(&mut self, count: usize) -> Span {
        let span = self.rest[0].span.to(self.rest[count - 1].span);
        self.follows_comma = self.is_comma;
        self.is_comma = self.rest[count - 1].is(",");
        (self.last, self.rest) = (self.rest[count - 1].span, &self.rest[count..]);
        span
    }

    /// Takes `count` tokens as one name, which may hold hyphens and keywords.
    fn take_name(&mut self, count: usize) -> Name {
        let (first, span) = (self.text(0), self.take(count));
        Name { text: if count == 1 { first } else { self.source.slice(span) }.to_owned(), span }
    }

    /// If the keyword or symbol `key` begins `ahead` places after the next token, how many tokens it has.
    fn length_at(&self, ahead: usize, key: Key) -> Option<usize> {
        match self.kind(ahead)? {
            Kind::Symbol(symbol) => (symbol == key).then_some(1),
            Kind::Word => self.language.spellings(key).find_map(|spelling| {
                let words = spelling.split(' ');
                let length = words.clone().count();
                // In `pour tout dans S`, `tout` is a name.
                let is_name =
                    key == "for" && length == 2 && self.length_at(ahead + 2, "in").is_some();
                (!is_name && words.zip(ahead..).all(|(word, at)| spells(self.text(at), word)))
                    .then_some(length)
            }),
            _ => None,
        }
    }

    fn sees(&self, key: Key) -> bool {
        self.length_at(0, key).is_some()
    }

    fn eat(&mut self, key: Key) -> bool {
        let Some(length) = self.length_at(0, key) else { return false };
        let is_word = self.text(0).starts_with(char::is_alphabetic);
        let span = self.take(length);
        self.keywords.extend((is_word && !span.is_empty()).then_some((span, key)));
        true
    }

    fn eat_any(&mut self, keys: &[Key]) -> Option<Key> {
        keys.iter().copied().find(|key| self.eat(key))
    }

    /// Takes `key`, or else fails with `example` as the help. In an example, `<key>` stands for that
    /// keyword in the listing's language.
    fn expect(&mut self, key: Key, example: impl Display) -> Parsed<()> {
        if self.eat(key) {
            Ok(())
        } else {
            Err(self.expected(format!("`{}`", self.spell(key)), example))
        }
    }

    fn example(&self, example: impl Display) -> String {
        self.language.filled(example)
    }

    fn write_like(&self, example: impl Display) -> String {
        say!("write-it-like", code = self.example(example))
    }

    fn expected(&self, wanted: impl Display, example: impl Display) -> Diagnostic {
        self.foreign_syntax().unwrap_or_else(|| {
            let message = match self.text(0) {
                "" => say!("expected-at-end", wanted),
                text => say!("expected", wanted, found = excerpt(text)),
            };
            self.here().wrong(message, self.write_like(example))
        })
    }

    fn end(&self) -> Parsed<()> {
        if self.rest.is_empty() {
            return Ok(());
        }
        let message = say!("cannot-follow", found = excerpt(self.text(0)));
        Err(self
            .foreign_syntax()
            .unwrap_or_else(|| self.here().wrong(message, say!("cannot-follow-help"))))
    }

    /// Reads any word, even a reserved one.
    fn word(&mut self, what: Phrase, example: impl Display + Copy) -> Parsed<Name> {
        if self.kind(0) != Some(Kind::Word) {
            return Err(self.expected(what, example));
        }
        Ok(Name { text: self.text(0).to_owned(), span: self.take(1) })
    }

    fn name(&mut self, what: Phrase, example: impl Display + Copy) -> Parsed<Name> {
        let name = self.word(what, example)?;
        if self.language.reserved(&name.text).is_some() {
            let message = say!("reserved-word", what, word = name.text);
            return Err(name
                .span
                .wrong(message, say!("reserved-word-help", code = self.example(example))));
        }
        Ok(name)
    }

    /// Reads items between commas, up to the bracket that closes the one just taken.
    fn items<T>(
        &mut self,
        closing: Key,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let (opening, mut items) = (self.last, Vec::new());
        while !self.sees(closing) && !self.rest.is_empty() {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(opening, closing).map(|()| items)
    }

    fn close(&mut self, opening: Span, closing: Key) -> Parsed<()> {
        if self.eat(closing) {
            return Ok(());
        }
        if self.rest.iter().all(|token| token.kind != Kind::Symbol(closing)) {
            return Err(opening.wrong(say!("unclosed-bracket"), say!("add-closing", closing)));
        }
        Err(self.foreign_syntax().unwrap_or_else(|| {
            let message = say!("missing-comma", closing, found = excerpt(self.text(0)));
            self.here().wrong(message, say!("missing-comma-help"))
        }))
    }

    /// Goes one level deeper. The caller restores `nesting`, unless the line is given up.
    fn descend(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting <= lexer::MAX_NESTING {
            return Ok(());
        }
        let message = say!("too-deep", limit = lexer::MAX_NESTING);
        Err(self.here().wrong(message, self.example(phrase!("too-deep-help"))))
    }

    fn pattern(&mut self) -> Parsed<Pattern> {
        if !self.eat("(") {
            return self.name(phrase!("a-name"), "<for> j <in> <neighbours>").map(Pattern::Name);
        }
        self.descend()?;
        let mut parts = self.items(")", Self::pattern)?;
        self.nesting -= 1;
        let is_bracketed = parts.len() == 1 && !self.follows_comma;
        Ok(if is_bracketed { parts.remove(0) } else { Pattern::Tuple(parts) })
    }

    /// Reads a pattern, or a tuple of patterns that is written without brackets.
    fn patterns(&mut self) -> Parsed<Pattern> {
        let mut parts = vec![self.pattern()?];
        while self.eat(",") {
            parts.push(self.pattern()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Pattern::Tuple(parts) })
    }

    /// Reads items in round brackets. The brackets may be left out if there are no items.
    fn bracketed<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.eat("(") { self.items(")", item) } else { Ok(Vec::new()) }
    }

    /// Takes the `=` of a declaration, which may be written `:=` or `←`.
    fn becomes(&mut self, example: impl Display) -> Parsed<()> {
        if self.eat(":=") { Ok(()) } else { self.expect("=", example) }
    }

    fn quoted(&mut self, example: impl Display) -> Parsed<Name> {
        if self.kind(0) != Some(Kind::Text) {
            return Err(self.expected(phrase!("quoted-words"), example));
        }
        let mut inner = self.text(0).chars();
        let _quotes = (inner.next(), inner.next_back());
        Ok(Name { text: inner.as_str().trim().to_owned(), span: self.take(1) })
    }
}
