//! Reads typed declarations, such as `h_i : entier init 0`. Several may follow one `var`.

use super::phrases::Place;
use super::reader::Reader;
use super::sets::items;
use super::tokens::{line, subscripted, symbol, word};
use super::words::{ARRAY, BOOLEAN, EMPTY, INIT, INTEGER, LIST, PROCESS, SET, TO, is_among};
use crate::listing::lexer::{self, Kind, Line, MAX_NESTING, Token};
use crate::listing::parse::Parsed;

/// The most variables that may share one first value, which is copied for each.
const MAX_NAMES: usize = 16;

/// A type, as it is written. Only its first words matter, since a listing's types are inferred.
#[derive(Default)]
struct Type {
    /// For an array, the range of each index.
    ranges: Vec<Vec<Token>>,
    /// The type of its cells, or else of the variable itself.
    cell: Vec<Token>,
}

impl Type {
    fn new(tokens: Vec<Token>) -> Self {
        let opening = tokens.iter().take(2).position(|token| token.is("["));
        let closing = tokens.iter().rposition(|token| token.is("]"));
        let is_array = |opening: &usize| {
            *opening == 0 && closing != Some(tokens.len() - 1) || is_among(&tokens[0].text, ARRAY)
        };
        let Some((opening, closing)) =
            opening.filter(is_array).zip(closing).filter(|(opening, closing)| opening < closing)
        else {
            return Self { cell: tokens, ..Self::default() };
        };
        let indices = tokens[opening + 1..closing]
            .split(|token| token.is("[") || token.is("]"))
            .flat_map(items);
        let cell = tokens[closing + 1..]
            .iter()
            .skip_while(|token| token.is(":") || is_among(&token.text, "de|d|'|’|of"));
        Self { ranges: indices.map(<[Token]>::to_vec).collect(), cell: cell.cloned().collect() }
    }

    fn is(&self, words: &str) -> bool {
        self.cell.first().is_some_and(|first| is_among(&first.text, words))
    }

    /// The symbols of a type such as `(dehors, demandeur, dedans)`, with commas between them.
    fn symbols(&self, is_reserved: impl Fn(&str) -> bool) -> Option<Vec<Token>> {
        let start = self.cell.iter().position(|token| token.opens() > 0)?;
        let [inside @ .., closing] = &self.cell[start + 1..] else { return None };
        let fits = |(position, token): (usize, &Token)| match position % 2 {
            0 => {
                token.kind == Kind::Word
                    && !is_reserved(&token.text)
                    && ![INTEGER, BOOLEAN, PROCESS].iter().any(|words| is_among(&token.text, words))
            }
            _ => token.is(",") || token.is(";"),
        };
        let is_enum = closing.opens() < 0
            && inside.len() >= 3
            && inside.len() % 2 == 1
            && inside.iter().enumerate().all(fits);
        let comma =
            |token: &Token| if token.is(";") { symbol(",", token.span) } else { token.clone() };
        (is_enum && !self.is(INTEGER) && !self.is(PROCESS))
            .then(|| inside.iter().map(comma).collect())
    }
}

impl Reader<'_> {
    /// Whether the declaration of a variable begins here. Unless it `follows_var`, it must have a type.
    pub(super) fn sees_entry(&self, follows_var: bool) -> bool {
        let next = self.ahead(1);
        let is_declared = next.is(":") && !self.ahead(2).starts_line()
            || next.sees(INIT)
            || follows_var && next.sees(",|=|:=|←|∈|[|in|dans");
        self.is_word()
            && !next.starts_line()
            && is_declared
            && !self.sees_declaration()
            && !self.sees_statement()
    }

    /// Reads the declarations after `keywords`, such as `stable var`.
    pub(super) fn entries(&mut self, mut keywords: Vec<Token>) -> Vec<Line> {
        let mut lines = Vec::new();
        self.eat(":");
        loop {
            let start = self.at;
            if let Err(diagnostic) = self.entry(&keywords, &mut lines) {
                self.diagnostics.push(diagnostic);
                self.give_up(start, Self::starts_line);
            }
            self.skip_separators();
            self.eat(",");
            if self.ahead(1).sees_entry(true) {
                self.eat("-");
            }
            let Some(next) = self.token().filter(|_| self.sees_entry(true)) else { return lines };
            keywords.iter_mut().for_each(|keyword| keyword.span = next.span.beginning());
        }
    }

    fn entry(&mut self, keywords: &[Token], lines: &mut Vec<Line>) -> Parsed<()> {
        let mut names = Vec::new();
        while self.is_word() && (names.is_empty() || self.last_is_comma()) {
            names.push(self.next());
            self.eat(",");
        }
        if let Some(excess) = names.get(MAX_NAMES) {
            return Err(excess
                .span
                .wrong(say!("too-many-names", limit = MAX_NAMES), say!("too-many-names-help")));
        }
        let Some(last) = names.last().cloned() else {
            let message = say!("expected-at-end", wanted = phrase!("the-variable-name"));
            return Err(self
                .here()
                .wrong(message, say!("write-it-like", code = phrase!("example-entry"))));
        };
        let is_typed = self.sees(":|[") || self.has_init();
        let (written, sign) = match is_typed {
            true => (self.written_type(), self.init()),
            false => (Vec::new(), (!self.is_at_break()).then(|| self.next())),
        };
        if let Some(ditto) =
            written.iter().find(|token| token.text.starts_with(['"', '“', '〃', '″']))
        {
            return Err(ditto.span.wrong(
                say!("ditto-marks"),
                say!("write-it-like", code = phrase!("example-entry")),
            ));
        }
        let (declared, language) = (Type::new(written), self.text.language);
        let symbols = declared.symbols(|word| language.reserved(&word.to_lowercase()).is_some());
        if let Some(symbols) = symbols {
            let keyword = self.keyword("enum", symbols[0].span.beginning());
            lines.push(line([vec![keyword], symbols].concat(), Vec::new()));
        }
        let Some(sign) = sign else {
            return Err(last
                .span
                .wrong(say!("no-first-value", name = last.text), say!("no-first-value-help")));
        };
        let is_of_processes =
            declared.is(SET) && declared.cell.iter().any(|token| is_among(&token.text, PROCESS));
        let value =
            self.phrase(if is_of_processes { Place::Processes } else { Place::Statement }, ",");
        let value = self.first_value(&declared, value)?;
        for (position, name) in names.into_iter().enumerate() {
            let mut tokens = keywords.to_vec();
            tokens
                .iter_mut()
                .filter(|_| position > 0)
                .for_each(|keyword| keyword.span = name.span.beginning());
            // A constant of process i differs from one process to the next.
            if tokens[0].is("const") && subscripted(&name.text).1 == "i" {
                tokens[0] = self.keyword("var", tokens[0].span);
            }
            lines
                .push(line([tokens, vec![name, sign.clone()], value.clone()].concat(), Vec::new()));
        }
        Ok(())
    }

    fn last_is_comma(&self) -> bool {
        self.text.source.slice(self.last()) == ","
    }

    /// Whether this declaration gives its first value after `init`.
    fn has_init(&self) -> bool {
        let mut reader = self.ahead(0);
        reader.eat(":=|←|=|∈|in|dans");
        let is_value = reader.at > self.at && reader.sees(INIT);
        reader.type_tokens();
        reader.sees(INIT) && !is_value
    }

    fn written_type(&mut self) -> Vec<Token> {
        // In `t[1..n] : entier`, the brackets say that it is an array.
        self.eat(":|:=|←|=|∈|in|dans");
        self.type_tokens()
    }

    fn type_tokens(&mut self) -> Vec<Token> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        while !self.starts_line()
            && !self.sees(INIT)
            && (depth > 0 || !(self.is(";") || self.sees(",|:=|←|=")))
        {
            depth += self.token().map_or(0, Token::opens);
            tokens.push(self.next());
        }
        self.at += usize::from(self.is(",") && self.ahead(1).sees(INIT));
        tokens
    }

    /// Takes `init`, `init à` or `:=`, as the sign of a declaration.
    fn init(&mut self) -> Option<Token> {
        let span = self.eat_mark(INIT).or_else(|| self.eat(":=|←|="))?;
        let next = self.ahead(1);
        // In `init a + 1`, `a` is a name.
        let is_value = |token: &Token| {
            !matches!(token.kind, Kind::Symbol(_))
                || token.opens() > 0
                || token.is("∅")
                || token.is("infinity")
        };
        if !self.sees("a")
            || self.token().is_some_and(|token| token.text == "à")
            || !next.is_at_break() && next.token().is_some_and(is_value)
        {
            self.eat(TO).or_else(|| self.eat(":=|←|="));
        } else if self.sees("a -")
            && self.ahead(2).token().is_some_and(|token| token.kind == Kind::Number)
            && self.ahead(1).is_tight()
        {
            self.at += 1;
        }
        Some(symbol("=", span))
    }

    /// Whether the next two tokens have no space between them, and one before.
    fn is_tight(&self) -> bool {
        let pair = self.token().zip(self.ahead(1).token());
        pair.is_some_and(|(first, second)| {
            first.span.end == second.span.start && self.last().end < first.span.start
        })
    }

    /// The first value of a variable of this type. That of an array is the value of each cell.
    fn first_value(&self, declared: &Type, mut value: Vec<Token>) -> Parsed<Vec<Token>> {
        let language = self.text.language;
        if declared.is(ARRAY) {
            return Err(declared.cell[0].span.wrong(
                say!("array-without-range"),
                say!("write-it-like", code = phrase!("example-array")),
            ));
        }
        let is_empty = |token: &Token| {
            token.is("∅") || token.is("{") || token.is("}") || is_among(&token.text, EMPTY)
        };
        let is_filler = |token: &Token| {
            token.is("(")
                || token.is(")")
                || is_among(&token.text, SET)
                || is_among(&token.text, LIST)
        };
        // `∅ (ensemble vide)` says the same twice.
        if let Some(empty) = value.iter().find(|token| is_empty(token)).map(|token| token.span)
            && value.iter().all(|token| is_empty(token) || is_filler(token))
            && value.iter().filter(|token| token.is("{") || token.is("∅")).count() <= 1
            && (declared.is(SET) || declared.is(LIST))
        {
            value = if declared.is(SET) {
                vec![symbol("∅", empty)]
            } else {
                vec![symbol("[", empty), symbol("]", empty.ending())]
            };
        }
        if let Some(range) = declared.ranges.get(MAX_NESTING) {
            return Err(lexer::too_deep(range[0].span));
        }
        let Some((first, last)) = value.first().cloned().zip(value.last().map(|last| last.span))
        else {
            return Ok(value);
        };
        let written = match first.kind {
            Kind::Symbol("∅" | "{" | "[") => Some(SET),
            Kind::Number if value.len() == 1 => Some(INTEGER),
            _ if value.len() == 1 => {
                language.find(&["true", "false"], &first.text.to_lowercase()).map(|_| BOOLEAN)
            }
            _ => None,
        };
        let due = [INTEGER, BOOLEAN, SET].into_iter().find(|words| declared.is(words));
        if let Some((_, due)) = written.zip(due).filter(|(written, due)| written != due) {
            let code = [(INTEGER, "0"), (BOOLEAN, language.spell("false")), (SET, "∅")]
                .into_iter()
                .find(|pair| pair.0 == due);
            let help = say!(
                "mistyped-value-help",
                code = code.map_or("", |pair| pair.1),
                is_array = !declared.ranges.is_empty()
            );
            return Err(first
                .span
                .to(last)
                .wrong(say!("mistyped-value", written = declared.cell[0].text), help));
        }
        for (number, range) in declared.ranges.iter().enumerate().rev() {
            let (start, end) = (range[0].span.beginning(), range[range.len() - 1].span.ending());
            let index = self.text.unused(&"k".repeat(number + 1));
            let opening = vec![symbol("{", start), word(&index, end), symbol(":", end)];
            let binding =
                vec![self.keyword("for", end), word(&index, start), self.keyword("in", end)];
            value =
                [opening, value, binding, range.clone(), vec![symbol("}", last.ending())]].concat();
        }
        Ok(value)
    }
}
