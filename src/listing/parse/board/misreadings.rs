//! Finds what an ordinary listing would accept, but with another meaning than it has on the board.

use std::collections::{HashMap, HashSet};

use super::Board;
use super::tokens::{is_key, symbol, variable, without_i, word_after};
use crate::listing::built_in_names::{FACTS, is_built_in};
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::Language;
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::source::Source;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Array,
    List,
    Other,
}

struct Declared<'a> {
    source: &'a Source,
    language: Language,
    /// The symbols and the constants.
    values: HashSet<String>,
    /// Each variable by its name without the subscript, with whether it is declared with one.
    variables: HashMap<String, (Shape, bool)>,
}

pub(super) fn check(board: &mut Board, source: &Source, language: Language) {
    let mut declared =
        Declared { source, language, values: HashSet::new(), variables: HashMap::new() };
    Line::all(&board.lines).for_each(|line| declared.add(line));
    for line in Line::all(&board.lines) {
        board.diagnostics.extend(declared.arrays(line));
        if word_after(line, "on").is_some_and(|name| name.text.starts_with(char::is_uppercase)) {
            board
                .diagnostics
                .extend(declared.patterns(line).into_iter().chain(declared.nameless_message(line)));
        }
    }
    Line::change_all(&mut board.lines, &mut |line| declared.empty_lists(line));
}

impl Declared<'_> {
    fn add(&mut self, line: &Line) {
        let values = if line.tokens[0].is("enum") { &line.tokens[1..] } else { &[] };
        self.values
            .extend(values.iter().chain(word_after(line, "const")).map(|name| name.text.clone()));
        let Some(name) = variable(line) else { return };
        let shape = match line.tokens.iter().skip_while(|token| token.span != name.span).nth(2) {
            Some(first) if first.is("{") && first.span.is_empty() => Shape::Array,
            Some(first) if first.is("[") => Shape::List,
            _ => Shape::Other,
        };
        self.variables
            .insert(without_i(&name.text).to_owned(), (shape, without_i(&name.text) != name.text));
    }

    fn has_shape(&self, token: &Token, shape: Shape) -> bool {
        self.variables.get(without_i(&token.text)).is_some_and(|variable| variable.0 == shape)
    }

    fn is(&self, token: &Token, keys: &[&'static str]) -> bool {
        is_key(self.language, token, keys)
    }

    /// An array is a map, whose members are its indices. On the board, they would be its cells.
    fn arrays(&self, line: &Line) -> Option<Diagnostic> {
        const OF_MEMBERS: [&str; 8] = ["min", "max", "sum", "all", "any", "sorted", "head", "last"];
        let (tokens, is) = (&line.tokens, |at: usize, symbol| {
            line.tokens.get(at).is_some_and(|token| token.is(symbol))
        });
        let is_misread = |&at: &usize| {
            let is_argument = at >= 2
                && is(at - 1, "(")
                && is(at + 1, ")")
                && self.is(&tokens[at - 2], &OF_MEMBERS);
            self.has_shape(&tokens[at], Shape::Array)
                && (is_argument || !is(at + 1, "[") && self.is(&tokens[at - 1], &["in", "not in"]))
        };
        let array = &tokens[(1..tokens.len()).find(is_misread)?];
        let cells = format!("[{}[k] {}]", array.text, self.language.filled("<for> k <in> 1..n"));
        Some(
            array.span.wrong(
                say!("array-members", array = array.text),
                say!("array-members-help", cells),
            ),
        )
    }

    /// A handler's heading gives names to the fields and the sender. On the board, a known value there would select.
    fn patterns(&self, handler: &Line) -> Option<Diagnostic> {
        let heading = Vec::from_iter(
            handler.tokens[1..].iter().take_while(|token| !self.is(token, &["when", "after"])),
        );
        let selects = |pair: &&[&Token]| {
            let is_fact = || FACTS.iter().any(|fact| self.is(pair[1], &[fact.0]));
            let is_known_sender = self.is(pair[0], &["from"])
                && (self.variables.contains_key(&pair[1].text) || is_fact());
            pair[1].kind == Kind::Word && (is_known_sender || self.values.contains(&pair[1].text))
        };
        let name = heading.windows(2).find(selects)?[1];
        Some(name.span.wrong(
            say!("selecting-name", name = name.text),
            say!("selecting-name-help", name = name.text),
        ))
    }

    /// In `send id to …`, `id` is the name of a message. Its handler would read the receiver's own `id`.
    fn nameless_message(&self, handler: &Line) -> Option<Diagnostic> {
        let name = self.source.slice(handler.tokens[1].span);
        let is_own = self
            .variables
            .get(name)
            .map_or(is_built_in(self.language, name), |variable| variable.1);
        let is_bound = handler.tokens[2..].iter().any(|token| token.text == name);
        let is_read = |token: &&Token| {
            is_own && !is_bound && token.text == name && !self.values.contains(name)
        };
        let read = Line::all(&handler.block)
            .filter(|line| !line.tokens[0].is("announce"))
            .flat_map(|line| &line.tokens)
            .find(is_read)?;
        Some(read.span.wrong(say!("nameless-message", name), say!("nameless-message-help", name)))
    }

    /// Beside a queue, `∅` is the empty list.
    fn empty_lists(&self, line: &mut Line) {
        let mut tokens = Vec::<Token>::new();
        for token in std::mem::take(&mut line.tokens) {
            match &tokens[..] {
                [.., list, sign]
                    if token.is("∅")
                        && self.has_shape(list, Shape::List)
                        && ["=", "!=", ":="].iter().any(|known| sign.is(known)) =>
                {
                    tokens.extend([symbol("[", token.span), symbol("]", token.span.ending())]);
                }
                _ => tokens.push(token),
            }
        }
        line.tokens = tokens;
    }
}
