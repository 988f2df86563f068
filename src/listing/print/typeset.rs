//! A listing as a handout would print it: with the board's keywords, its symbols and its subscripts.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::rows;
use crate::listing::analysis::{Analysis, Request};
use crate::listing::infer;
use crate::listing::keywords::{Key, Language};
use crate::listing::lexer::{self, Kind, Scan, Token};
use crate::listing::load::Library;
use crate::listing::source::Span;
use crate::listing::syntax::Declaration;
use crate::listing::value::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Face {
    Keyword,
    Name,
    Message,
    /// Signs, numbers, spaces, and the names of functions.
    Plain,
    Comment,
}

pub(crate) struct Piece {
    pub(crate) face: Face,
    pub(crate) text: String,
    /// The process that a variable belongs to, or nothing.
    pub(crate) subscript: String,
}

/// The rows of a listing, each with its depth. A row without pieces is an empty line.
pub(crate) struct Handout(pub(crate) Vec<(usize, Vec<Piece>)>);

/// What is known of the tokens of a file, each by its start.
#[derive(Default)]
struct Meanings {
    /// Each word of a keyword, with the span of the whole.
    keywords: HashMap<usize, (Key, Span)>,
    built_ins: HashMap<usize, Key>,
    /// Where a variable of the process is declared or used, and the names of those.
    variables: HashSet<usize>,
    variable_names: HashSet<String>,
    /// Where the longest expression from there ends, and whether it is a set.
    expressions: HashMap<usize, (usize, bool)>,
    processes: HashSet<usize>,
    /// The letter that stands for this process.
    me: String,
}

fn piece(face: Face, text: &str) -> Piece {
    Piece { face, text: text.to_owned(), subscript: String::new() }
}

impl Handout {
    /// `text` is an ordinary listing without errors of syntax.
    pub(crate) fn of(text: &str, library: &dyn Library) -> Self {
        let mut units = Analysis::of_each_unit(Request::new("", text, library));
        let source = units[0].source.clone();
        let (scan, lines) = (Scan::of(&source), lexer::lines(&source, &mut Vec::new()));
        let is_free = |letter: &&str| scan.tokens.iter().all(|token| token.text != *letter);
        let me = ["i", "p", "u", "s", "r"].into_iter().find(is_free).unwrap_or("ι").to_owned();
        let mut meanings = Meanings { me, ..Meanings::default() };
        units.iter_mut().for_each(|unit| meanings.add(unit, &scan.tokens));
        let mut all = Vec::new();
        for row in rows::of(&source, &lines, &scan.comments, &scan.tokens) {
            let unit = units.iter().rfind(|unit| {
                row.tokens.first().is_some_and(|first| unit.tree.header.start <= first.span.start)
            });
            let mut pieces = meanings.pieces(row.tokens, unit.unwrap_or(&units[0]).tree.language);
            pieces.extend(
                row.comment
                    .filter(|comment| !comment.starts_with('!'))
                    .map(|comment| piece(Face::Comment, &comment)),
            );
            all.extend(row.follows_gap.then(|| (row.depth, Vec::new())));
            all.push((row.depth, pieces));
        }
        Self(all)
    }
}

impl Meanings {
    fn add(&mut self, unit: &mut Analysis, tokens: &[Token]) {
        infer::infer(&mut unit.resolved.program);
        let Analysis { tree, resolved, .. } = &*unit;
        let is_own = |span: &Span| tree.extent.contains(*span);
        for &(span, key) in &tree.keywords {
            let words =
                tokens[tokens.partition_point(|token| token.span.start < span.start)..].iter();
            self.keywords.extend(
                words
                    .take_while(|token| span.contains(token.span))
                    .map(|token| (token.span.start, (key, span))),
            );
        }
        self.built_ins.extend(
            resolved
                .keywords
                .iter()
                .filter(|word| is_own(&word.0))
                .map(|word| (word.0.start, word.1)),
        );
        let mut declared = HashSet::new();
        for declaration in tree.all_declarations() {
            if let Declaration::Variable { name, is_shared: false, .. } = declaration {
                declared.insert(name.span);
                self.variable_names.insert(name.text.clone());
            }
        }
        let uses = resolved
            .references
            .iter()
            .filter(|reference| declared.contains(&reference.1))
            .map(|reference| &reference.0);
        self.variables
            .extend(uses.chain(&declared).filter(|span| is_own(span)).map(|span| span.start));
        for (span, found) in resolved.program.types.0.iter().filter(|typed| is_own(typed.0)) {
            let is_set =
                !found.is_any() && found.may_have_shape(Shape::Set) && !found.may_be_integer();
            let longest = self.expressions.entry(span.start).or_default();
            *longest = (*longest).max((span.end, is_set));
            self.processes.extend(found.may_be_integer().then_some(span.start));
        }
    }

    fn pieces(&self, tokens: &[Token], language: Language) -> Vec<Piece> {
        let key = |token: &Token| match token.kind {
            Kind::Symbol(symbol) => symbol,
            _ => self.keywords.get(&token.span.start).map_or("", |keyword| keyword.0),
        };
        let opening = tokens.first().map_or("", key);
        let board = |english, french| if language == Language::French { french } else { english };
        let (spaces, mut pieces) = (rows::spaces(tokens, language).collect_vec(), Vec::new());
        let (mut at, mut depth, mut is_heading) = (0, 0, true);
        while let Some(token) = tokens.get(at) {
            let (rest, whole) =
                (&tokens[at + 1..], self.keywords.get(&token.span.start).map(|keyword| keyword.1));
            let mut length = whole.map_or(1, |whole| {
                1 + rest.iter().take_while(|next| whole.contains(next.span)).count()
            });
            let is_before_set = rest
                .first()
                .and_then(|next| self.expressions.get(&next.span.start))
                .is_some_and(|found| found.1);
            let sign = |text: &str| piece(Face::Plain, text);
            let keyword = |text: &str| piece(Face::Keyword, text);
            let is_outermost = depth == 0 && is_heading;
            depth += token.opens();
            let mut space = spaces[at];
            let next = match key(token) {
                _ if at > 0
                    && ["algorithm", "problem", "object", "solves", "assumes", "waives"]
                        .contains(&opening) =>
                {
                    length = 1;
                    sign(&token.text)
                }
                ":" if is_outermost
                    && ["if", "elif", "else", "for", "while"].contains(&opening) =>
                {
                    (is_heading, space) = (false, if opening == "else" { "" } else { " " });
                    keyword(match opening {
                        "if" | "elif" => board("then", "alors"),
                        "else" => "",
                        _ => board("do", "faire"),
                    })
                }
                "=" if is_outermost
                    && ["var", "ghost", "stable", "shared", "let"].contains(&opening) =>
                {
                    is_heading = false;
                    sign("←")
                }
                "on" if rest
                    .first()
                    .is_some_and(|next| next.text.starts_with(char::is_uppercase)) =>
                {
                    keyword(board("upon receiving", "à la réception de"))
                }
                "for" => keyword(board("for all", "pour tout")),
                // `¬` would seem to bind tighter than the comparison.
                "not" if is_comparison(rest.iter().map(|next| (next.opens(), key(next)))) => {
                    keyword(language.spell("not"))
                }
                "elif" => keyword(board("else if", "sinon si")),
                "{" if rest.first().is_some_and(|next| next.is("}")) => {
                    (length, depth) = (2, depth - 1);
                    sign("∅")
                }
                "+" if is_before_set => sign("∪"),
                "-" if is_before_set => sign("\\"),
                "*" if is_before_set => sign("∩"),
                "<=" if is_before_set => sign("⊆"),
                "-" if spaces.get(at + 1) == Some(&" ") || at == 0 || space == " " => sign("−"),
                key if let Some(&(_, symbol)) = SIGNS.iter().find(|known| known.0 == key) => {
                    sign(symbol)
                }
                _ if token.kind == Kind::Text => sign(&format!(
                    "“{}”",
                    token.text.trim_matches(['"', '“', '”', '«', '»']).trim()
                )),
                _ if token.kind != Kind::Word => sign(&token.text),
                _ if whole.is_some() => {
                    keyword(&tokens[at..at + length].iter().map(|word| &word.text).join(" "))
                }
                _ => {
                    let name;
                    (name, length) = self.name(&tokens[at..]);
                    name
                }
            };
            let follows_not = pieces.last().is_some_and(|last: &Piece| last.text == "¬");
            pieces.extend((!space.is_empty() && !follows_not).then(|| sign(space)));
            pieces.push(next);
            at += length;
        }
        pieces
    }

    /// The name that `tokens` begin with, and how many of them it has. `p.x` is x with the subscript p.
    fn name(&self, tokens: &[Token]) -> (Piece, usize) {
        let (token, start) = (&tokens[0], tokens[0].span.start);
        let of = |process: &str, name: &Token| Piece {
            subscript: process.to_owned(),
            ..piece(Face::Name, name.text.strip_suffix("_i").unwrap_or(&name.text))
        };
        match (self.built_ins.get(&start), tokens) {
            (Some(&"me"), _) => (piece(Face::Name, &self.me), 1),
            (Some(&("id" | "neighbours" | "neighbors" | "successor" | "predecessor")), _) => {
                (of(&self.me, token), 1)
            }
            _ if self.variables.contains(&start) => (of(&self.me, token), 1),
            (None, [_, dot, field, ..])
                if dot.is(".")
                    && self.processes.contains(&start)
                    && self.variable_names.contains(&field.text) =>
            {
                (of(&token.text, field), 3)
            }
            _ if token.text.chars().count() > 1 && token.text.starts_with(char::is_uppercase) => {
                (piece(Face::Message, &token.text), 1)
            }
            (_, [_, next, ..]) if next.is("(") => (piece(Face::Plain, &token.text), 1),
            _ => (piece(Face::Name, &token.text), 1),
        }
    }
}

/// Whether the operand that begins with these tokens is a comparison. Each has how it opens a bracket, and its key.
fn is_comparison(tokens: impl Iterator<Item = (isize, Key)>) -> bool {
    let mut depth = 0;
    let outermost = tokens.filter_map(|(opens, key)| {
        depth += opens;
        (depth <= 0).then_some(if depth < 0 { "," } else { key })
    });
    let mut operand =
        outermost.take_while(|key| !["and", "or", "if", "else", "for", ",", ":"].contains(key));
    operand.any(|key| ["=", "!=", "<", "<=", ">", ">=", "in", "not in"].contains(&key))
}

/// The board's sign for a keyword or a symbol.
#[rustfmt::skip]
const SIGNS: [(Key, &str); 13] = [
    (":=", "←"), ("!=", "≠"), ("<=", "≤"), (">=", "≥"), ("=", "="), ("in", "∈"), ("not in", "∉"), ("and", "∧"),
    ("or", "∨"), ("not", "¬"), ("infinity", "∞"), ("*", "×"), ("∅", "∅"),
];
