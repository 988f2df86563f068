//! DOT's tokens.

use std::borrow::Cow;
use std::fmt;

use crate::error::{Error, Result};
use crate::format::source::Source;
use crate::text;

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SYMBOLS: [&str; 10] = ["--", "->", "{", "}", "[", "]", ";", ",", "=", ":"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Id(Id<'a>),
    /// A symbol, or a keyword in lower case.
    Fixed(&'static str),
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Id<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) is_html: bool,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Token::Id(id) => write!(f, "`{}`", text::excerpt(&id.text)),
            Token::Fixed(fixed) => write!(f, "`{fixed}`"),
            Token::End => f.write_str(&say!("dot-end-of-file")),
        }
    }
}

pub(super) struct Lexer<'a> {
    source: Source<'a>,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, rest: source.text }
    }

    /// The next token, and its offset.
    pub(super) fn token(&mut self) -> Result<(Token<'a>, usize)> {
        self.skip_blanks()?;
        let offset = self.offset();
        if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.rest.starts_with(symbol)) {
            self.take(symbol.len());
            return Ok((Token::Fixed(symbol), offset));
        }
        let plain = |text| Token::Id(Id { text, is_html: false });
        let token = match self.rest.chars().next() {
            None => Token::End,
            Some('"') => plain(self.strings()?),
            Some('<') => Token::Id(Id { text: self.html()?.into(), is_html: true }),
            Some('0'..='9' | '-' | '.') => plain(self.numeral()?.into()),
            Some(first) if in_word(first) => {
                let word = self.take(self.rest.find(|c| !in_word(c)).unwrap_or(self.rest.len()));
                let keyword = KEYWORDS.into_iter().find(|known| word.eq_ignore_ascii_case(known));
                keyword.map_or(plain(word.into()), Token::Fixed)
            }
            Some(other) => return Err(self.needs_quotes(say!("dot-unexpected", character = other))),
        };
        Ok((token, offset))
    }

    fn offset(&self) -> usize {
        self.source.text.len() - self.rest.len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn needs_quotes(&self, message: String) -> Error {
        let help = say!("dot-needs-quotes");
        self.source.place(self.offset(), Error::new(message).with_help(help))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.take(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let truncated = || self.source.truncated(self.offset(), say!("dot-inside-comment"));
                self.rest = comment.split_once("*/").ok_or_else(truncated)?.1;
            } else {
                return Ok(());
            }
        }
    }

    /// Graphviz splits `1a` into two names, with a warning. Nobody means that, so it is an error.
    fn numeral(&mut self) -> Result<&'a str> {
        let bytes = self.rest.as_bytes();
        let signs_exponent =
            |at: usize| matches!(bytes[at - 1..], [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]);
        let mut later = self.rest.char_indices().skip(1);
        let end = later.find(|&(at, c)| !(in_word(c) || c == '.' || signs_exponent(at)));
        let numeral = &self.rest[..end.map_or(self.rest.len(), |(at, _)| at)];
        if numeral.parse::<f64>().is_err() {
            return Err(
                self.needs_quotes(say!("dot-not-a-number", numeral = text::excerpt(numeral)))
            );
        }
        Ok(self.take(numeral.len()))
    }

    /// Quoted strings joined by `+`.
    fn strings(&mut self) -> Result<Cow<'a, str>> {
        let mut joined = self.string()?;
        loop {
            self.skip_blanks()?;
            let Some(rest) = self.rest.strip_prefix('+') else { return Ok(joined) };
            self.rest = rest;
            self.skip_blanks()?;
            if !self.rest.starts_with('"') {
                return Err(self.source.error(self.offset(), say!("dot-expected-string")));
            }
            joined.to_mut().push_str(&self.string()?);
        }
    }

    /// Only `\"` and a continued line are resolved here: other escapes belong to labels.
    fn string(&mut self) -> Result<Cow<'a, str>> {
        let start = self.offset();
        self.take(1);
        let mut string = Cow::Borrowed("");
        loop {
            let truncated = || self.source.truncated(start, say!("graph-inside-string"));
            let length = self.rest.find(['"', '\\']).ok_or_else(truncated)?;
            string += self.take(length);
            let (length, meaning) = match self.rest.as_bytes() {
                [b'"', ..] => {
                    self.take(1);
                    return Ok(string);
                }
                [_, b'"', ..] => (2, "\""),
                [_, b'\\', ..] => (2, "\\\\"),
                [_, b'\r', b'\n', ..] => (3, ""),
                [_, b'\n' | b'\r', ..] => (2, ""),
                _ => (1, "\\"),
            };
            self.take(length);
            string += meaning;
        }
    }

    fn html(&mut self) -> Result<&'a str> {
        let mut depth = 0usize;
        for (at, bracket) in self.rest.match_indices(['<', '>']) {
            depth = if bracket == "<" { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return Ok(&self.take(at + 1)[1..at]);
            }
        }
        Err(self.source.truncated(self.offset(), say!("dot-inside-html")))
    }
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}
