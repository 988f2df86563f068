//! Declares the messages, which the board leaves unsaid.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::sets::items;
use super::tokens::{is_key, keyword, line, symbol, word, word_after};
use super::words::{RECEIPT, is_among};

use crate::listing::keywords::{EVENTS, Language, capitalised};
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::source::Source;
use crate::model::input::INPUTS;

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
pub(super) fn declare(lines: &mut Vec<Line>, source: &Source, language: Language) {
    let named =
        |key| Line::all(lines).filter_map(move |line| Some(word_after(line, key)?.text.clone()));
    let declared = HashSet::<String>::from_iter(named("message"));
    let mut spellings = HashMap::new();
    for name in named("message").chain(named("send")) {
        spellings.entry(name.to_lowercase()).or_insert(name);
    }
    let events = [&EVENTS[..], &INPUTS.map(|kind| kind.word)].concat();
    let is_from = |token: &Token| is_key(language, token, &["from"]);
    Line::change_all(lines, &mut |line| {
        let is_handler = line.tokens[0].is("on");
        let Some(name) = word_after(line, if is_handler { "on" } else { "send" }) else { return };

        let is_receipt =
            source.slice(line.tokens[0].span).split(' ').any(|word| is_among(word, RECEIPT))
                || line.tokens.iter().any(is_from);
        let lower = name.text.to_lowercase();
        let is_event = is_handler && !is_receipt && language.find(&events, &lower).is_some();
        line.tokens[1].text = match spellings.get(&lower) {
            _ if declared.contains(&name.text) => return,
            Some(spelling) if name.text != lower || !is_event => spelling.clone(),
            _ if is_event => lower,
            _ if is_receipt => capitalised(&name.text),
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
