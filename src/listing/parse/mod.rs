//! Reads lines into a tree. A line that cannot be read gets a diagnostic, and reading goes on.

mod declarations;
mod expressions;
mod foreign_syntax;
mod handlers;
mod statements;
mod units;

use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::keywords::{Key, Language, spells};
use super::lexer::{self, Kind, Line, Token};
use super::source::{Source, Sources, Span};
use super::syntax::{Expression, Name, Pattern, Tree};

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
    nesting: usize,
}

/// The units of a file, of which there is at least one.
pub(super) fn parse(source: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Tree> {
    let lines = lexer::lines(source, diagnostics);
    let units = units::split(source, &lines, diagnostics);
    let read = |lines: &[Line]| {
        let mut parser = Parser::new(source, Language::English, diagnostics);
        let (unit, name, rest) = parser.header(lines);
        let declarations = rest.iter().map(|line| parser.declaration(line)).collect();
        let header = lines.first().map_or(source.span(0..0), Line::span);
        let extent = lines.last().map_or(header, |last| header.to(last.with_block()));
        let Parser { language, unread, keywords, .. } = parser;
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
        }
    };
    units.into_iter().map(read).collect()
}

/// The language of a file, which is that of its last unit.
pub(crate) fn language_of(text: &str) -> Language {
    let (source, mut ignored) = (Sources::default().add("", text), Vec::new());
    let lines = lexer::lines(&source, &mut ignored);
    let units = units::split(&source, &lines, &mut ignored);
    units::language(&source, units[units.len() - 1])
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
        self.unread.extend(words.map(|word| self.source.slice(word.span).to_owned()));
    }

    fn spell(&self, key: Key) -> &'static str {
        self.language.spell(key)
    }

    /// The text of the token that is `ahead` places after the next one. It is empty past the end of the line.
    fn text(&self, ahead: usize) -> &'a str {
        self.rest.get(ahead).map_or("", |token| self.source.slice(token.span))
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
        (self.last, self.rest) = (self.rest[count - 1].span, &self.rest[count..]);
        span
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
        let is_word = self.kind(0) == Some(Kind::Word);
        let span = self.take(length);
        self.keywords.extend(is_word.then_some((span, key)));
        true
    }

    fn eat_any(&mut self, keys: &[Key]) -> Option<Key> {
        keys.iter().copied().find(|key| self.eat(key))
    }

    /// Takes `key`, or else fails with `example` as the help. In an example, `<key>` stands for that
    /// keyword in the listing's language.
    fn expect(&mut self, key: Key, example: &'static str) -> Parsed<()> {
        if self.eat(key) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", self.spell(key)), example))
        }
    }

    fn example(&self, example: &'static str) -> String {
        example
            .split(['<', '>'])
            .enumerate()
            .map(|(at, part)| if at % 2 == 1 { self.spell(part) } else { part })
            .collect()
    }

    fn expected(&self, wanted: &str, example: &'static str) -> Diagnostic {
        self.foreign_syntax().unwrap_or_else(|| {
            let found = match self.text(0) {
                "" => "the line ends".to_owned(),
                text => format!("found `{}`", crate::text::excerpt(text)),
            };
            self.here().wrong(
                format!("expected {wanted}, but {found}"),
                format!("write it like `{}`", self.example(example)),
            )
        })
    }

    fn end(&self) -> Parsed<()> {
        if self.rest.is_empty() {
            return Ok(());
        }
        let message = format!("`{}` cannot follow here", crate::text::excerpt(self.text(0)));
        let is_typed = (0..self.rest.len()).any(|ahead| self.text(ahead) == "init");
        let help = match is_typed {
            true => "a variable has no type, only a first value: write it like `var clock = 0`",
            false => "put an operator before it, or start a new line",
        };
        Err(self.foreign_syntax().unwrap_or_else(|| self.here().wrong(message, help)))
    }

    /// Reads any word, even a reserved one.
    fn word(&mut self, what: &str, example: &'static str) -> Parsed<Name> {
        if self.kind(0) != Some(Kind::Word) {
            return Err(self.expected(what, example));
        }
        Ok(Name { text: self.text(0).to_owned(), span: self.take(1) })
    }

    fn name(&mut self, what: &str, example: &'static str) -> Parsed<Name> {
        let name = self.word(what, example)?;
        if self.language.reserved(&name.text).is_some() {
            let message = format!("expected {what}, but `{}` is a reserved word", name.text);
            return Err(name
                .span
                .wrong(message, format!("use another name, as in `{}`", self.example(example))));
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
            return Err(opening.wrong("this bracket is never closed", format!("add `{closing}`")));
        }
        Err(self.foreign_syntax().unwrap_or_else(|| {
            let message = format!(
                "expected `,` or `{closing}`, but found `{}`",
                crate::text::excerpt(self.text(0))
            );
            self.here().wrong(message, "separate the items with commas")
        }))
    }

    /// Goes one level deeper. The caller restores `nesting`, unless the line is given up.
    fn descend(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting <= lexer::MAX_NESTING {
            return Ok(());
        }
        let message = format!("this nests deeper than the limit of {}", lexer::MAX_NESTING);
        Err(self.here().wrong(message, self.example("name its parts with `<let>`")))
    }

    fn pattern(&mut self) -> Parsed<Pattern> {
        if !self.eat("(") {
            return self.name("a name", "<for> j <in> <neighbours>").map(Pattern::Name);
        }
        self.descend()?;
        let mut parts = self.items(")", Self::pattern)?;
        self.nesting -= 1;
        let is_bracketed = parts.len() == 1 && !self.ends_with_comma();
        Ok(if is_bracketed { parts.remove(0) } else { Pattern::Tuple(parts) })
    }

    /// Whether a comma stands before the bracket just closed, as in `(a,)`.
    fn ends_with_comma(&self) -> bool {
        self.source.text[..self.last.start].trim_end().ends_with(',')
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
    fn becomes(&mut self, example: &'static str) -> Parsed<()> {
        if self.eat(":=") { Ok(()) } else { self.expect("=", example) }
    }

    fn quoted(&mut self, example: &'static str) -> Parsed<Name> {
        if self.kind(0) != Some(Kind::Text) {
            return Err(self.expected("words in double quotes", example));
        }
        let mut inner = self.text(0).chars();
        let _quotes = (inner.next(), inner.next_back());
        Ok(Name { text: inner.as_str().trim().to_owned(), span: self.take(1) })
    }
}
