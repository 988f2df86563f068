//! Cuts a listing into lines of tokens, and nests the lines by their indentation.

use super::diagnostic::{Diagnostic, MAX_DIAGNOSTICS};
use super::source::{Source, Span, is_in_word};

/// How deep blocks, and expressions, may nest.
pub(super) const MAX_NESTING: usize = 100;

/// Each way to write a symbol, longest first, and what it stands for. Some are there only so
/// that the parser can say what to write instead.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 51] = [
    (":=", ":="), ("==", "="), ("!=", "!="), ("<=", "<="), (">=", ">="), ("..", ".."), ("+=", "+="),
    ("-=", "+="), ("*=", "+="), ("++", "++"), ("&&", "&&"), ("||", "||"), ("<>", "<>"), ("//", "//"),
    ("**", "**"), ("←", ":="), ("∅", "∅"), ("∪", "+"), ("∩", "*"), ("∈", "in"), ("∉", "not in"),
    ("⊆", "<="), ("≠", "!="), ("≤", "<="), ("⩽", "<="), ("≥", ">="), ("⩾", ">="), ("∧", "and"),
    ("∨", "or"), ("¬", "not"), ("−", "-"), ("∞", "infinity"), ("×", "*"), ("\\", "-"), ("∖", "-"),
    ("=", "="), ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), (":", ":"),
    (",", ","), (".", "."), ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// Words in double quotes. The span includes the quotes.
    Text,
    Symbol(&'static str),
    /// A character that means nothing, or a quote that is not closed.
    Stray,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
    /// What stands at its span, unless it has been rewritten from the board's notation.
    pub(super) text: String,
}

impl Token {
    pub(super) fn is(&self, symbol: &'static str) -> bool {
        self.kind == Kind::Symbol(symbol)
    }

    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub(super) fn opens(&self) -> isize {
        match self.kind {
            Kind::Symbol("(" | "[" | "{") => 1,
            Kind::Symbol(")" | "]" | "}") => -1,
            _ => 0,
        }
    }
}

/// A line, with those that continue it inside brackets, and the lines indented under it.
#[derive(Debug)]
pub(super) struct Line {
    /// A line has at least one token.
    pub(super) tokens: Vec<Token>,
    pub(super) block: Vec<Line>,
    /// Whether a comment stands where its block would.
    pub(super) has_comment: bool,
}

impl Line {
    pub(super) fn span(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }

    /// Its span, and that of the lines indented under it.
    pub(super) fn with_block(&self) -> Span {
        self.span().to(self.block.last().map_or(self.span(), Self::with_block))
    }

    /// `lines` and all those under them, in the order of the text.
    pub(super) fn all(lines: &[Self]) -> impl Iterator<Item = &Self> {
        let mut pending = Vec::from_iter(lines.iter().rev());
        std::iter::from_fn(move || {
            pending.pop().inspect(|line| pending.extend(line.block.iter().rev()))
        })
    }

    pub(super) fn change_all(lines: &mut [Self], change: &mut impl FnMut(&mut Self)) {
        for line in lines {
            change(line);
            Self::change_all(&mut line.block, change);
        }
    }

    /// How many brackets it leaves open.
    fn opens(&self) -> isize {
        self.tokens.iter().map(Token::opens).sum()
    }
}

/// The tokens of a file, and the places of its comments.
pub(super) struct Scan {
    pub(super) tokens: Vec<Token>,
    pub(super) comments: Vec<Span>,
}

impl Scan {
    pub(super) fn of(source: &Source) -> Self {
        let (mut tokens, mut comments) = (Vec::<Token>::new(), Vec::new());
        let (mut rest, mut is_closed) = (source.text.trim_start(), [true; 2]);
        while !rest.is_empty() {
            let start = source.text.len() - rest.len();
            let length = match comment(source, start, tokens.last(), &mut is_closed) {
                Some(length) => {
                    comments.push(source.span(start..start + length));
                    length
                }
                None => {
                    let (kind, length) = token(rest);
                    let (span, text) =
                        (source.span(start..start + length), rest[..length].to_owned());
                    tokens.push(Token { kind, span, text });
                    length
                }
            };
            rest = rest[length..].trim_start();
        }
        Self { tokens, comments }
    }

    /// Whether a comment stands where the block under the line that ends with `last` would. That is indented
    /// on the next line, or, since nothing else can be meant there, at the end of a line that is not indented.
    pub(super) fn has_comment_under(&self, source: &Source, last: Span) -> bool {
        let next =
            self.tokens.get(self.tokens.partition_point(|token| token.span.start < last.end));
        let comments =
            &self.comments[self.comments.partition_point(|comment| comment.start < last.end)..];
        let own = margin(source, last);
        let is_under = |comment: &Span| {
            margin(source, *comment) > own || own == 0 && source.line(*comment) == source.line(last)
        };
        comments
            .iter()
            .take_while(|comment| next.is_none_or(|next| comment.start < next.span.start))
            .any(is_under)
    }
}

/// Finds the first byte outside a comment that was not UTF-8. Decoding has replaced it by U+FFFD.
pub(super) fn undecoded(source: &Source) -> Option<Diagnostic> {
    let undecoded = char::REPLACEMENT_CHARACTER;
    let scan = source.text.contains(undecoded).then(|| Scan::of(source))?;
    let at = scan
        .tokens
        .iter()
        .find_map(|token| Some(token.span.start + token.text.find(undecoded)?))?;
    Some(
        source.span(at..at + undecoded.len_utf8()).wrong(say!("not-utf-8"), say!("not-utf-8-help")),
    )
}

pub(super) fn lines(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Vec<Line> {
    let scan = Scan::of(source);
    let physical =
        scan.tokens.chunk_by(|a, b| !source.text[a.span.end..b.span.start].contains('\n'));
    let physical = physical.map(|tokens| {
        let last = &tokens[tokens.len() - 1];
        let has_comment = last.is(":") && scan.has_comment_under(source, last.span);
        Line { tokens: tokens.to_vec(), block: Vec::new(), has_comment }
    });
    let mut lines = joined(physical.collect()).into_iter().peekable();
    let mut top = Vec::new();
    while lines.peek().is_some() {
        top.extend(block(source, &mut lines, None, 0, diagnostics));
    }
    top
}

/// The length of the comment at `start`, if one begins there. `is_closed` remembers, for each kind of brackets,
/// whether the rest of the file closes them.
fn comment(
    source: &Source,
    start: usize,
    before: Option<&Token>,
    is_closed: &mut [bool; 2],
) -> Option<usize> {
    const BEFORE_SLASHES: [&str; 11] =
        [";", ":", "début", "debut", "begin", "alors", "then", "faire", "do", "sinon", "else"];
    let rest = &source.text[start..];
    for ((opening, closing), is_closed) in [("/*", "*/"), ("(*", "*)")].into_iter().zip(is_closed) {
        if let Some(inside) = rest.strip_prefix(opening).filter(|_| *is_closed) {
            let end = inside.find(closing);
            *is_closed = end.is_some();
            return end.map(|end| opening.len() + end + closing.len());
        }
    }
    // After a value, `//` may be meant as a division.
    let follows_no_value = |before: &Token| {
        source.text[before.span.end..start].contains('\n')
            || BEFORE_SLASHES.contains(&&*before.text.to_lowercase())
    };
    let is_comment =
        rest.starts_with('#') || rest.starts_with("//") && before.is_none_or(follows_no_value);
    is_comment.then(|| rest.find('\n').unwrap_or(rest.len()))
}

/// The kind and the length of the token that `rest` begins with.
fn token(rest: &str) -> (Kind, usize) {
    let first = rest.chars().next().expect("some text is left");
    if is_in_word(first) {
        let kind = if first.is_ascii_digit() { Kind::Number } else { Kind::Word };
        (kind, rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()))
    } else if let Some(&(_, closing)) =
        [('"', '"'), ('“', '”'), ('«', '»')].iter().find(|quotes| quotes.0 == first)
    {
        match rest.char_indices().skip(1).find(|&(_, c)| c == closing || c == '\n') {
            Some((end, '\n')) => (Kind::Stray, end),
            Some((end, _)) => (Kind::Text, end + closing.len_utf8()),
            None => (Kind::Stray, rest.len()),
        }
    } else {
        let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.0));
        symbol.map_or((Kind::Stray, first.len_utf8()), |symbol| {
            (Kind::Symbol(symbol.1), symbol.0.len())
        })
    }
}

/// By how many columns the line of `span` is indented.
pub(super) fn margin(source: &Source, span: Span) -> usize {
    source.indent(span).chars().fold(0, |at, c| if c == '\t' { at / 8 * 8 + 8 } else { at + 1 })
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    span.wrong(say!("blocks-too-deep", limit = MAX_NESTING), say!("blocks-too-deep-help"))
}

/// Joins each line that leaves a bracket open with those up to its closing. A bracket that is
/// never closed joins nothing, so the lines after it are still read.
fn joined(physical: Vec<Line>) -> Vec<Line> {
    let opens: Vec<isize> = physical.iter().map(Line::opens).collect();
    let is_statement: Vec<bool> =
        physical.iter().map(|line| line.tokens.iter().any(|t| t.is(":="))).collect();
    let (mut lines, mut unclosed, mut physical) = (Vec::new(), 0, physical.into_iter().enumerate());
    while let Some((number, mut line)) = physical.next() {
        if opens[number] > 0 && unclosed < MAX_DIAGNOSTICS {
            let mut open = opens[number];
            let closing = (number + 1..opens.len())
                .take_while(|&later| !is_statement[later])
                .position(|later| {
                    open += opens[later];
                    open <= 0
                });
            unclosed += usize::from(closing.is_none());
            for (_, later) in physical.by_ref().take(closing.map_or(0, |last| last + 1)) {
                line.tokens.extend(later.tokens);
                line.has_comment = later.has_comment;
            }
        }
        lines.push(line);
    }
    lines
}

/// Takes the next lines for as long as they are indented by more than `outer` columns, and nests them.
fn block(
    source: &Source,
    lines: &mut std::iter::Peekable<impl Iterator<Item = Line>>,
    outer: Option<usize>,
    depth: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Line> {
    let columns = |line: &Line| margin(source, line.span());
    let indent = |line: &Line| source.indent(line.span());
    let mut siblings: Vec<Line> = Vec::new();
    while let Some(mut line) = lines.next_if(|line| Some(columns(line)) > outer) {
        if let Some(previous) = siblings.last().filter(|previous| indent(previous) != indent(&line))
        {
            let mixed = [previous, &line].map(|line| indent(line).contains('\t'));
            let help = match mixed[0] == mixed[1] {
                true => say!("misaligned-help", line = source.line(previous.span())),
                false => say!("mixed-indentation-help"),
            };
            diagnostics.push(line.tokens[0].span.wrong(say!("misaligned"), help));
        }
        if depth < MAX_NESTING {
            line.block = block(source, lines, Some(columns(&line)), depth + 1, diagnostics);
        } else {
            diagnostics.push(too_deep(line.span()));
        }
        siblings.push(line);
    }
    siblings
}
