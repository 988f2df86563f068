//! Makes `proc acquérir` and `proc libérer` the handlers of mutual exclusion.

use std::collections::{HashMap, HashSet};

use super::Board;
use super::tokens::{keyword, line, symbol, without_i, word, word_after};
use super::words::{ACQUIRE, RELEASE, is_among};
use crate::listing::keywords::{Key, Language};
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::source::Span;

/// The name of the procedure that `line` calls, if it is a call.
fn called(line: &Line) -> Option<&str> {
    let is_call =
        line.tokens[0].kind == Kind::Word && line.tokens.get(1).is_none_or(|next| next.is("("));
    is_call.then(|| without_i(&line.tokens[0].text))
}

/// The input that a procedure of this name handles, unless a handler calls it.
fn input_of(name: &str) -> Option<Key> {
    [(ACQUIRE, "request"), (RELEASE, "release")]
        .into_iter()
        .find(|pair| is_among(name, pair.0))
        .map(|pair| pair.1)
}

/// For each procedure, those that it calls. The calls of all handlers are under the empty name.
struct Calls(HashMap<String, Vec<String>>);

impl Calls {
    fn of(lines: &[Line]) -> Self {
        let mut calls = HashMap::<_, Vec<_>>::new();
        let declarations = lines.iter().flat_map(|line| {
            if line.tokens[0].is("role") { &line.block } else { std::slice::from_ref(line) }
        });
        for declaration in declarations {
            let name =
                word_after(declaration, "procedure").map_or("", |name| without_i(&name.text));
            calls
                .entry(name.to_owned())
                .or_default()
                .extend(Line::all(&declaration.block).filter_map(called).map(str::to_owned));
        }
        Self(calls)
    }

    /// `roots`, and all that they lead to.
    fn reached<'a>(&'a self, roots: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
        let (mut reached, mut pending) = (HashSet::new(), Vec::from_iter(roots));
        while let Some(name) = pending.pop() {
            if reached.insert(name) {
                pending.extend(self.0.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        reached
    }
}

/// Any other procedure that never runs is refused, since its author most likely takes it for a handler too.
pub(super) fn solve(board: &mut Board, language: Language) {
    let Board { lines, diagnostics, unread, .. } = board;
    let calls = Calls::of(lines);
    let from_handlers = calls.reached([""].into_iter());
    let names = || calls.0.keys().map(String::as_str);
    let from_any =
        calls.reached(names().filter(|name| name.is_empty() || input_of(name).is_some()));
    let is_inside = |name: &Token| language.find(&["inside"], &name.text.to_lowercase()).is_some();
    let announces =
        Line::all(lines).any(|line| word_after(line, "announce").is_some_and(is_inside));
    let mut first = None;
    Line::change_all(lines, &mut |line| {
        if line.tokens.len() == 1 && called(line).is_some_and(|name| calls.0.contains_key(name)) {
            line.tokens.extend(["(", ")"].map(|bracket| symbol(bracket, line.span().ending())));
        }
        let Some(name) = word_after(line, "procedure").cloned() else { return };
        let bare = without_i(&name.text);
        match input_of(bare).filter(|_| !from_handlers.contains(bare)) {
            Some(input) => {
                first.get_or_insert(name.span.beginning());
                make_handler(line, input, language);
                if input == "request" && !announces {
                    enter_at_exits(line, language);
                }
            }
            // What could not be read may call it.
            None if from_any.contains(bare) || !unread.is_empty() => {}
            None => {
                let help = language.filled(phrase!("uncalled-procedure-help"));
                diagnostics
                    .push(name.span.wrong(say!("uncalled-procedure", name = name.text), help));
            }
        }
    });
    first.into_iter().for_each(|span| state_problem(lines, span, language));
}

fn make_handler(procedure: &mut Line, input: Key, language: Language) {
    let tokens = &mut procedure.tokens;
    tokens.splice(
        ..2,
        [keyword(language, "on", tokens[0].span), word(language.spell(input), tokens[1].span)],
    );
    let parameters = 2..tokens.len() - 1;
    if ["()", "(i)"]
        .contains(&&*String::from_iter(tokens[parameters.clone()].iter().map(|token| &*token.text)))
    {
        tokens.drain(parameters);
    }
}

/// Adds `solves` and `assumes`, unless they are there.
fn state_problem(lines: &mut Vec<Line>, span: Span, language: Language) {
    let mut assumed =
        lines.iter().filter(|line| line.tokens[0].is("assumes")).flat_map(|line| &line.tokens);
    let has_shape = assumed
        .any(|token| language.find(&["complete", "ring", "path", "tree"], &token.text).is_some());
    let has_problem = lines.iter().any(|line| line.tokens[0].is("solves"));
    let implied = [("solves", "mutual-exclusion", has_problem), ("assumes", "complete", has_shape)];
    let implied = implied
        .into_iter()
        .filter(|line| !line.2)
        .map(|(key, what, _)| implied_line(key, what, span, language));
    let place = usize::from(lines[0].tokens[0].is("algorithm"));
    lines.splice(place..place, implied);
}

fn implied_line(key: Key, what: Key, span: Span, language: Language) -> Line {
    line(vec![keyword(language, key, span), word(language.spell(what), span)], Vec::new())
}

/// Enters the critical section before each `return` of `handler`, and at its end.
fn enter_at_exits(handler: &mut Line, language: Language) {
    let entry = |span| implied_line("announce", "inside", span, language);
    let returns = |line: &Line| line.tokens[0].is("return");
    let last = handler
        .block
        .last()
        .is_none_or(|last| !returns(last))
        .then(|| entry(handler.with_block().ending()));
    Line::change_all(std::slice::from_mut(handler), &mut |line| {
        for statement in std::mem::take(&mut line.block) {
            line.block.extend(returns(&statement).then(|| entry(statement.span().beginning())));
            line.block.push(statement);
        }
    });
    handler.block.extend(last);
}
