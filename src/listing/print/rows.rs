//! Lays lines and comments out in rows, and puts spaces between tokens.

use crate::listing::keywords::Language;
use crate::listing::lexer::{self, Kind, Line, Token};
use crate::listing::source::{Source, Span};

/// A line of code, a comment, or both.
pub(super) struct Row<'a> {
    pub(super) depth: usize,
    pub(super) tokens: &'a [Token],
    /// Its words, without the signs that make it a comment.
    pub(super) comment: Option<String>,
    /// Whether an empty line goes before it.
    pub(super) follows_gap: bool,
}

/// The spans of those of `tokens` that are written, and not implied.
fn written(tokens: &[Token]) -> impl DoubleEndedIterator<Item = Span> {
    tokens.iter().map(|token| token.span).filter(|span| !span.is_empty())
}

struct Layout<'a> {
    source: &'a Source,
    rows: Vec<Row<'a>>,
    /// The comments that have no row yet.
    comments: &'a [Span],
    /// The tokens of the file, which include the words that close blocks.
    tokens: &'a [Token],
}

pub(super) fn of<'a>(
    source: &'a Source,
    lines: &'a [Line],
    comments: &'a [Span],
    tokens: &'a [Token],
) -> Vec<Row<'a>> {
    let mut layout = Layout { source, rows: Vec::new(), comments, tokens };
    layout.add(lines, 0, true);
    layout.add_comments(usize::MAX, 0, true);
    layout.rows
}

impl<'a> Layout<'a> {
    fn add(&mut self, lines: &'a [Line], depth: usize, are_declarations: bool) {
        for line in lines {
            let first = written(&line.tokens).next();
            first.iter().for_each(|first| self.add_comments(first.start, depth, are_declarations));
            let before =
                self.rows.last().filter(|before| before.depth >= depth && are_declarations);
            // Declarations of one kind stay together.
            let is_other = |before: &Row| match before.tokens.first() {
                Some(_) if line.tokens[0].is("solves") || line.tokens[0].is("assumes") => false,
                Some(own) => {
                    before.depth > depth
                        || !line.block.is_empty()
                        || matches!(own.kind, Kind::Symbol(_)) && own.kind != line.tokens[0].kind
                }
                None => false,
            };
            let follows_gap = before.is_some_and(|before| {
                is_other(before) || first.is_some_and(|first| self.has_gap(first))
            });
            self.rows.push(Row { depth, tokens: &line.tokens, comment: None, follows_gap });
            let is_role = are_declarations && ["role", "rôle"].contains(&&*line.tokens[0].text);
            self.add(&line.block, depth + 1, is_role);
            if let Some(comment) =
                self.comments.first().filter(|_| line.has_comment && line.block.is_empty())
            {
                self.add_comments(comment.end, depth + 1, false);
            }
        }
    }

    /// Whether the line above `span` is empty.
    fn has_gap(&self, span: Span) -> bool {
        let line = self.source.line(span);
        line > 1 && self.source.whole_line(line - 1).trim().is_empty()
    }

    /// Gives a row to each comment that begins before `offset`.
    fn add_comments(&mut self, offset: usize, depth: usize, are_declarations: bool) {
        while let Some(&span) = self.comments.first().filter(|comment| comment.start < offset) {
            self.comments = &self.comments[1..];
            let (source, text) = (self.source, self.source.slice(span));
            let words = match text.strip_prefix('#') {
                Some(words) => words,
                None if text.starts_with("//") => &text[2..],
                None => &text[2..text.len() - 2],
            };
            let mut parts = words.trim().split('\n').map(|part| part.trim().to_owned());
            let above = self
                .rows
                .iter_mut()
                .rev()
                .find(|row| row.tokens.is_empty() || written(row.tokens).next().is_some());
            let is_beside = |row: &&mut Row| {
                row.comment.is_none()
                    && written(row.tokens)
                        .next_back()
                        .is_some_and(|last| source.line(last) == source.line(span))
            };
            if let Some(row) = above.filter(is_beside) {
                row.comment = parts.next();
            }
            // A comment stays in its block if a closing word follows it, or if it is indented as that block is.
            let next =
                self.tokens.get(self.tokens.partition_point(|token| token.span.start < span.end));
            let is_closed =
                next.is_some_and(|next| next.kind == Kind::Word && next.span.start < offset);
            let is_indented = lexer::margin(source, span)
                > next.map_or(0, |next| lexer::margin(source, next.span));
            let is_inside = (is_closed || is_indented)
                && self.rows.last().is_some_and(|last| last.depth > depth);
            let (depth, are_declarations) =
                (depth + usize::from(is_inside), are_declarations && !is_inside);
            let is_apart =
                |last: &Row| last.depth > depth || last.depth == depth && self.has_gap(span);
            let mut follows_gap = are_declarations && self.rows.last().is_some_and(is_apart);
            for part in parts {
                self.rows.push(Row {
                    depth,
                    tokens: &[],
                    comment: Some(part),
                    follows_gap: std::mem::take(&mut follows_gap),
                });
            }
        }
    }
}

/// What goes before each of `tokens`: a space, or nothing.
pub(super) fn spaces(tokens: &[Token], language: Language) -> impl Iterator<Item = &'static str> {
    let is_value = move |token: &Token| match token.kind {
        Kind::Word => language
            .reserved(&token.text)
            .is_none_or(|key| ["true", "false", "none", "infinity"].contains(&key)),
        Kind::Symbol(symbol) => token.opens() < 0 || ["∅", "infinity", "none"].contains(&symbol),
        _ => true,
    };
    let is_name = tokens.first().is_some_and(|first| {
        let keys = ["algorithm", "problem", "object", "solves", "assumes", "uses", "waives"];
        keys.iter().any(|key| first.is(key)) || language.find(&keys, &first.text).is_some()
    });
    (0..tokens.len()).map(move |at| {
        let (Some(before), token) = (at.checked_sub(1).map(|at| &tokens[at]), &tokens[at]) else {
            return "";
        };
        let is_among =
            |token: &Token, symbols: &[&'static str]| symbols.iter().any(|symbol| token.is(symbol));
        let is_prefix =
            before.text == "¬" || before.is("-") && (at < 2 || !is_value(&tokens[at - 2]));
        let is_tight = match is_name && at > 1 {
            // A unit's name may hold hyphens and spaces.
            true => before.span.end == token.span.start,
            false => {
                is_prefix
                    || is_among(before, &["(", "[", "{", ".", ".."])
                    || is_among(token, &[")", "]", "}", ",", ":", ".", ".."])
                    || is_among(token, &["(", "["])
                        && is_value(before)
                        && language.find(&["to", "from"], &before.text).is_none()
            }
        };
        if is_tight { "" } else { " " }
    })
}
