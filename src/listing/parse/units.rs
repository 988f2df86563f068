//! Cuts a file into units, and reads their headers and the lines that join units together.

use super::board::words::{BEGIN, is_among};
use super::{Parsed, Parser};
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::{Key, Language};
use crate::listing::lexer::{Kind, Line, Token};

use crate::listing::syntax::{Declaration, Port, Unit, Uses};
use crate::text;

const MAX_UNITS: usize = 32;

/// The language and the kind of the unit whose header begins with `word`.
fn header_word(word: &str) -> Option<(Language, Unit)> {
    let mut headers = itertools::iproduct!([Language::English, Language::French], Unit::ALL);
    headers.find(|(language, unit)| language.find(&[unit.key()], word).is_some())
}

/// The language of the unit with these lines: that of its header, or else of most of its keywords.
pub(super) fn language(lines: &[Line]) -> Language {
    let words = || {
        let tokens = lines.iter().flat_map(|line| &line.tokens);
        tokens.map(|token| token.text.to_lowercase())
    };
    let speaks = |language: Language| words().filter(|word| language.own(word).is_some()).count();
    match words().next().and_then(|word| header_word(&word)) {
        Some((language, _)) => language,
        _ if speaks(Language::French) > speaks(Language::English) => Language::French,
        _ => Language::English,
    }
}

/// The lines of each unit.
pub(super) fn split<'a>(lines: &'a [Line], diagnostics: &mut Vec<Diagnostic>) -> Vec<&'a [Line]> {
    let is_header = |line: &Line| {
        header_word(&line.tokens[0].text.to_lowercase()).is_some()
            && !matches!(line.tokens.get(1).map(|token| token.kind), Some(Kind::Symbol(_)))
    };
    let mut units = Vec::from_iter(lines.chunk_by(|_, next| !is_header(next)));
    if let Some(excess) = units.get(MAX_UNITS) {
        let message = say!("too-many-units", limit = MAX_UNITS);
        diagnostics.push(excess[0].span().wrong(message, say!("too-many-units-help")));
    }
    units.resize(units.len().clamp(1, MAX_UNITS), &[]);
    units
}

impl<'a> Parser<'a> {
    /// Returns the unit's kind, its name and the lines after its header.
    pub(super) fn header(&mut self, lines: &'a [Line]) -> (Unit, String, &'a [Line]) {
        self.note_timers(lines);
        let language = self.language;
        let help = |unit: Unit| say!("header-help", header = language.spell(unit.key()));
        let Some((first, rest)) = lines.split_first() else {
            self.diagnostics
                .push(self.source.span(0..0).wrong(say!("empty-listing"), help(Unit::Algorithm)));
            return (Unit::Algorithm, String::new(), lines);
        };
        self.begin(first);
        let Some(unit) = Unit::ALL.into_iter().find(|unit| self.eat(unit.key())) else {
            let is_meant = text::nearest(self.text(0), &["algorithm", "algorithme"]).is_some();
            self.diagnostics
                .push(self.here().wrong(self.example(phrase!("no-header")), help(Unit::Algorithm)));
            return (Unit::Algorithm, String::new(), if is_meant { rest } else { lines });
        };
        if self.rest.is_empty() {
            self.diagnostics
                .push(self.here().wrong(say!("nameless-unit", unit = unit.key()), help(unit)));
            return (unit, String::new(), rest);
        }
        self.no_block(first);
        let is_code =
            |token: &&Token| token.is(":=") || token.text == ";" || is_among(&token.text, BEGIN);
        if let Some(code) = self.rest.iter().find(is_code).filter(|_| rest.is_empty()) {
            self.diagnostics
                .push(code.span.wrong(say!("code-in-header"), say!("code-in-header-help")));
        }
        let name = self.take(self.rest.len());
        (unit, self.source.slice(name).trim_end_matches(':').to_owned(), rest)
    }

    /// Notes the names of the timers, since a handler may stand above its timer's declaration.
    fn note_timers(&mut self, lines: &'a [Line]) {
        for line in lines.iter().flat_map(|line| [line].into_iter().chain(&line.block)) {
            self.begin(line);
            if self.sees("timer") {
                self.timers.extend(line.tokens[1..].iter().map(|token| &*token.text));
            }
        }
    }

    pub(super) fn uses(&mut self) -> Parsed<Declaration> {
        let example = "<uses> eager-broadcast <as> rb";
        let length = (1..self.rest.len()).rfind(|&ahead| self.length_at(ahead, "as").is_some());
        if self.rest.is_empty() {
            return Err(self.expected(phrase!("an-algorithm"), example));
        }
        let algorithm = self.take_name(length.unwrap_or(self.rest.len()));
        self.expect("as", example)?;
        let (name, mut range) = (self.name(phrase!("a-layer-name"), example)?, None);
        if self.eat("[") {
            let opening = self.last;
            range = Some(self.expression()?);
            self.close(opening, "]")?;
        }
        Ok(Declaration::Uses(Uses { algorithm, name, range }))
    }

    /// Reads an input, an announcement or an operation, whose keyword `key` has been taken.
    pub(super) fn port(&mut self, key: Key, line: &'a Line) -> Parsed<Declaration> {
        let example = match key {
            "announcement" => phrase!("example-announcement"),
            "operation" => phrase!("example-operation"),
            _ => phrase!("example-input"),
        };
        let name = self.word(phrase!("a-name"), example)?;
        let fields = self.bracketed(|this| {
            let field = this.name(phrase!("a-field-name"), example)?;
            Ok((field, this.eat("in").then(|| this.expression()).transpose()?))
        })?;
        let when = self.eat("when").then(|| self.expression()).transpose()?;
        let heading = line.tokens[0].span.to(self.last);
        let is_bare = self.rest.is_empty() && line.block.is_empty();
        let block = if is_bare { Vec::new() } else { self.body(line)? };
        Ok(Declaration::Port(Port { key, heading, name, fields, when, block }))
    }
}
