//! GML's syntax: keys, each followed by a value or by a list of further keys.

use std::borrow::Cow;

use crate::error::Result;
use crate::format::entities;
use crate::format::limits::{MAX_DEPTH, too_deep};
use crate::format::source::Source;
use crate::text;

pub(super) struct Entry<'a> {
    pub(super) key: &'a str,
    pub(super) offset: usize,
    value: Value<'a>,
}

enum Value<'a> {
    /// A number or, from Gephi and NetworkX, a word such as `true` or `INF`.
    Bare(&'a str),
    Quoted(&'a str),
    List(Box<[Entry<'a>]>),
}

impl<'a> Entry<'a> {
    pub(super) fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// The value, unless it is a list.
    pub(super) fn text(&self) -> Option<Cow<'a, str>> {
        match self.value {
            Value::Bare(word) => Some(word.into()),
            Value::Quoted(string) => Some(entities::decode(string)),
            Value::List(_) => None,
        }
    }

    /// The value as an id: `+7`, `07` and `7` are one integer.
    pub(super) fn id(&self) -> Option<Cow<'a, str>> {
        match self.value {
            Value::Bare(word) if word.starts_with(['+', '0']) => {
                Some(word.parse::<u64>().map_or(word.into(), |number| number.to_string().into()))
            }
            _ => self.text(),
        }
    }

    pub(super) fn entries(&self) -> &[Entry<'a>] {
        if let Value::List(entries) = &self.value { entries } else { &[] }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().find(|entry| entry.is(key))
    }
}

pub(super) fn parse(source: Source<'_>) -> Result<Box<[Entry<'_>]>> {
    Parser { source, rest: source.text }.list(None, 0)
}

struct Parser<'a> {
    source: Source<'a>,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// The entries up to the `]` of the list whose key and offset are `owner`, or up to the end.
    fn list(&mut self, owner: Option<(&str, usize)>, depth: usize) -> Result<Box<[Entry<'a>]>> {
        let mut entries = Vec::new();
        loop {
            let offset = self.skip_blanks();
            let key = self.word();
            match (key, owner) {
                ("", None) | ("]", Some(_)) => return Ok(entries.into()),
                ("", Some((key, opened))) => {
                    let what = say!("gml-inside-list", key = text::excerpt(key));
                    return Err(self.source.truncated(opened, what));
                }
                _ if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                    entries.push(Entry { key, offset, value: self.value(key, offset, depth)? });
                }
                _ => {
                    let message = say!("gml-expected-key", found = text::excerpt(key));
                    return Err(self.source.error(offset, message));
                }
            }
        }
    }

    fn value(&mut self, key: &str, key_offset: usize, depth: usize) -> Result<Value<'a>> {
        let offset = self.skip_blanks();
        match self.word() {
            "[" if depth == MAX_DEPTH => Err(self.source.place(offset, too_deep())),
            "[" => self.list(Some((key, key_offset)), depth + 1).map(Value::List),
            "\"" => {
                let truncated = || self.source.truncated(offset, say!("graph-inside-string"));
                let (string, rest) = self.rest.split_once('"').ok_or_else(truncated)?;
                self.rest = rest;
                Ok(Value::Quoted(string))
            }
            "" => Err(self
                .source
                .truncated(key_offset, say!("gml-inside-entry", key = text::excerpt(key)))),
            "]" => {
                let message = say!("gml-no-value", key = text::excerpt(key));
                Err(self.source.error(key_offset, message))
            }
            word => Ok(Value::Bare(word)),
        }
    }

    /// Skips blanks and comments, and returns the offset reached.
    fn skip_blanks(&mut self) -> usize {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest =
                self.rest.split_once(['\n', '\r']).map_or("", |(_, rest)| rest.trim_start());
        }
        self.source.text.len() - self.rest.len()
    }

    /// A word, a bracket or an opening quote; empty at the end of the file.
    fn word(&mut self) -> &'a str {
        let ends = |c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"' | '#');
        let length = self.rest.find(ends).map_or(self.rest.len(), |length| length.max(1));
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }
}
