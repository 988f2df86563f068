//! Adds what the board leaves unsaid: the declarations of messages, and the problem of mutual exclusion.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::Board;
use super::reader::{keyword, line, subscripted, symbol, word};
use super::sets::items;
use super::words::{ACQUIRE, RELEASE, is_among};
use crate::listing::keywords::{EVENTS, Language, capitalised};
use crate::listing::lexer::{Kind, Line, Token};
use crate::model::input::INPUTS;

/// The word after the keyword `key`, if `line` begins with that.
fn word_after<'a>(line: &'a Line, key: &'static str) -> Option<&'a Token> {
    line.tokens.get(1).filter(|name| line.tokens[0].is(key) && name.kind == Kind::Word)
}

/// The fields in the brackets after a line's second token.
fn fields(line: &Line) -> Vec<&[Token]> {
    let mut depth = 0;
    let is_inside = |token: &&Token| {
        depth += token.opens();
        depth > 0
    };
    match line.tokens.iter().skip(2).take_while(is_inside).count() {
        0 => Vec::new(),
        length => items(&line.tokens[3..2 + length]),
    }
}

/// Gives each message one spelling, and declares those that are not declared.
pub(super) fn declare_messages(lines: &mut Vec<Line>, language: Language) {
    let named =
        |key| Line::all(lines).filter_map(move |line| Some(word_after(line, key)?.text.clone()));
    let declared = HashSet::<String>::from_iter(named("message"));
    let mut spellings = HashMap::new();
    for name in named("message").chain(named("send")) {
        spellings.entry(name.to_lowercase()).or_insert(name);
    }
    let events = [&EVENTS[..], &INPUTS.map(|kind| kind.word)].concat();
    let is_from = |token: &Token| {
        token.is("from") || language.find(&["from"], &token.text.to_lowercase()).is_some()
    };
    Line::change_all(lines, &mut |line| {
        let is_handler = line.tokens[0].is("on");
        let Some(name) = word_after(line, if is_handler { "on" } else { "send" }) else { return };
        let (lower, has_sender) = (name.text.to_lowercase(), line.tokens.iter().any(is_from));
        let (is_event, is_capital) = (
            is_handler && !has_sender && language.find(&events, &lower).is_some(),
            name.text != lower,
        );
        line.tokens[1].text = match spellings.get(&lower) {
            _ if declared.contains(&name.text) => return,
            Some(spelling) if is_capital || !is_event => spelling.clone(),
            _ if is_event => lower,
            _ if has_sender => capitalised(&name.text),
            _ => return,
        };
    });
    // A handler names the fields best, so the handlers come first.
    let mut missing = IndexMap::new();
    for key in ["on", "send"] {
        for (used, name) in Line::all(lines).filter_map(|line| Some((line, word_after(line, key)?)))
        {
            let is_of_layer = used.tokens.get(2).is_some_and(|next| next.is(".") || next.is("["));
            if name.text.starts_with(char::is_uppercase)
                && !is_of_layer
                && !declared.contains(&name.text)
            {
                missing.entry(name.text.clone()).or_insert_with(|| declaration(used, language));
            }
        }
    }
    let is_code = |line: &Line| {
        ["var", "stable", "ghost", "shared", "role"].iter().any(|key| line.tokens[0].is(key))
            || !line.block.is_empty()
    };
    let place = lines.iter().position(is_code).unwrap_or(lines.len());
    lines.splice(place..place, missing.into_values());
}

/// The declaration of the message that `used` handles or sends.
fn declaration(used: &Line, language: Language) -> Line {
    let (name, fields) = (&used.tokens[1], fields(used));
    let mut tokens = vec![
        keyword(language, "message", name.span.beginning()),
        word(&name.text, name.span.beginning()),
    ];
    for (position, field) in fields.iter().enumerate() {
        let span = field[0].span.ending();
        let text = match field {
            [only] if only.kind == Kind::Word && used.tokens[0].is("on") && only.text != "_" => {
                only.text.clone()
            }
            _ => format!("v{}", position + 1),
        };
        tokens.extend([symbol(if position == 0 { "(" } else { "," }, span), word(&text, span)]);
    }
    tokens.extend(fields.last().map(|last| symbol(")", last[0].span.ending())));
    line(tokens, Vec::new())
}

/// The name of the procedure that `line` calls, if it is a call.
fn called(line: &Line) -> Option<&str> {
    let is_call =
        line.tokens[0].kind == Kind::Word && line.tokens.get(1).is_none_or(|next| next.is("("));
    is_call.then(|| without_index(&line.tokens[0].text))
}

fn without_index(name: &str) -> &str {
    match subscripted(name) {
        (base, "i" | "I") => base,
        _ => name,
    }
}

/// Makes `proc acquérir` and `proc libérer` the handlers of mutual exclusion. Any other procedure that is never
/// called is refused, since its author most likely takes it for a handler too.
pub(super) fn solve_exclusion(board: &mut Board, language: Language) {
    let Board { lines, diagnostics, unread, .. } = board;
    let calls =
        HashSet::<String>::from_iter(Line::all(lines).filter_map(called).map(str::to_owned));
    let procedures = Line::all(lines).filter_map(|line| word_after(line, "procedure"));
    let procedures =
        HashSet::<String>::from_iter(procedures.map(|name| without_index(&name.text).to_owned()));
    let is_inside = |name: &Token| language.find(&["inside"], &name.text.to_lowercase()).is_some();
    let announces =
        Line::all(lines).any(|line| word_after(line, "announce").is_some_and(is_inside));
    let mut first = None;
    Line::change_all(lines, &mut |line| {
        if line.tokens.len() == 1 && called(line).is_some_and(|name| procedures.contains(name)) {
            line.tokens.extend(["(", ")"].map(|bracket| symbol(bracket, line.span().ending())));
        }
        let Some(name) = word_after(line, "procedure")
            .filter(|name| !calls.contains(without_index(&name.text)))
            .cloned()
        else {
            return;
        };
        let handlers = [(ACQUIRE, "request"), (RELEASE, "release")];
        let Some((_, input)) =
            handlers.into_iter().find(|handler| is_among(without_index(&name.text), handler.0))
        else {
            let help = language.filled(phrase!("uncalled-procedure-help"));
            let error = name.span.wrong(say!("uncalled-procedure", name = name.text), help);
            return diagnostics.extend((!unread.contains(&name.text)).then_some(error));
        };
        first.get_or_insert(name.span.beginning());
        line.tokens.splice(
            ..2,
            [keyword(language, "on", line.tokens[0].span), word(language.spell(input), name.span)],
        );
        if line.tokens.len() == 5 && line.tokens[3].is(")") {
            line.tokens.drain(2..4);
        }
        if input == "request" && !announces {
            enter_at_exits(&mut line.block, language);
            let end = line.with_block().ending();
            line.block.extend(
                line.block
                    .last()
                    .is_none_or(|last| !last.tokens[0].is("return"))
                    .then(|| entry(end, language)),
            );
        }
    });
    let Some(span) = first else { return };
    let place = usize::from(lines[0].tokens[0].is("algorithm"));
    let shapes = ["complete", "ring", "path", "tree"];
    let assumed =
        lines.iter().filter(|line| line.tokens[0].is("assumes")).flat_map(|line| &line.tokens);
    let has_shape = assumed.into_iter().any(|token| language.find(&shapes, &token.text).is_some());
    let has_problem = lines.iter().any(|line| line.tokens[0].is("solves"));
    let implied = [("solves", "mutual-exclusion", has_problem), ("assumes", "complete", has_shape)]
        .into_iter()
        .filter(|line| !line.2);
    let implied = implied.map(|(key, what, _)| {
        line(vec![keyword(language, key, span), word(language.spell(what), span)], Vec::new())
    });
    lines.splice(place..place, implied);
}

/// `announce inside`.
fn entry(span: crate::listing::source::Span, language: Language) -> Line {
    line(
        vec![keyword(language, "announce", span), word(language.spell("inside"), span)],
        Vec::new(),
    )
}

/// Enters the critical section before each `return` in `block`.
fn enter_at_exits(block: &mut Vec<Line>, language: Language) {
    for mut statement in std::mem::take(block) {
        enter_at_exits(&mut statement.block, language);
        block.extend(
            statement.tokens[0].is("return").then(|| entry(statement.span().beginning(), language)),
        );
        block.push(statement);
    }
}
