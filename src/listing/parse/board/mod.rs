//! Reads the notation of a blackboard or a handout, which `docs/board.md` describes.
//!
//! It rewrites a unit's tokens into the lines of an ordinary listing, which the parser then reads. Each token
//! keeps its span, so diagnostics and counterexamples point at the user's own lines. A token that is implied
//! has an empty span.

mod blocks;
mod exclusion;
mod headings;
mod messages;
mod misreadings;
mod names;
mod phrases;
mod reader;
mod sets;
mod statements;
mod text;
mod tokens;
mod variables;
pub(super) mod words;

use self::reader::Reader;
use self::text::Text;
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::{Key, Language};
use crate::listing::lexer::Line;
use crate::listing::source::{Source, Span};

/// The key of the words that only the board has.
pub(super) const MARK: Key = "begin";

/// A unit as an ordinary listing.
#[derive(Default)]
pub(super) struct Board {
    pub(super) lines: Vec<Line>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Where the words stand that only the board has.
    pub(super) marks: Vec<Span>,
    /// The words of what could not be read.
    pub(super) unread: Vec<String>,
}

/// The unit with these `lines`, unless nothing in it is of the board.
pub(super) fn read(source: &Source, language: Language, lines: &[Line]) -> Option<Board> {
    let text = Text::new(source, language, lines);
    if !(0..text.len()).any(|at| Reader::new(&text, at).sees_board()) {
        return None;
    }
    let (mut board, mut reader) = (Board::default(), Reader::new(&text, 0));
    board.lines.extend(reader.header());
    let mut at = reader.at;
    while at < text.len() {
        let (mut reader, declared) = declaration(&text, at);
        match declared {
            Ok(lines) => board.lines.extend(lines),
            Err(diagnostic) => {
                reader.diagnostics.push(diagnostic);
                reader.give_up(at, Reader::sees_declaration);
            }
        }
        reader.skip_separators();
        at = reader.at;
        board.diagnostics.extend(reader.diagnostics);
        board.marks.extend(reader.marks);
        board.unread.extend(reader.unread);
    }
    messages::declare(&mut board.lines, source, language);
    exclusion::solve(&mut board, language);
    misreadings::check(&mut board, source, language);
    names::rewrite(&mut board, source, language);
    Some(board)
}

/// Reads the declaration at `at`. Some authors close each `if` of an `else if`, and others close the whole chain
/// once, so both readings are tried.
fn declaration<'a>(text: &'a Text, at: usize) -> (Reader<'a>, Result<Vec<Line>, Diagnostic>) {
    let read = |closes_each_if| {
        let mut reader = Reader { closes_each_if, ..Reader::new(text, at) };
        let lines = reader.declaration();
        (reader, lines)
    };
    let chained = read(false);
    let Some(else_if) = chained.0.else_if else { return chained };
    let nested = read(true);
    match (&chained.1, &nested.1) {
        (Ok(one), Ok(other)) if !are_alike(one, other) => (
            chained.0,
            Err(else_if.wrong(
                say!("ambiguous-else-if"),
                text.language.filled(phrase!("ambiguous-else-if-help")),
            )),
        ),
        (Err(_), Ok(_)) => nested,
        _ => chained,
    }
}

fn are_alike(one: &[Line], other: &[Line]) -> bool {
    let is_alike = |(one, other): (&Line, &Line)| {
        one.span().end == other.span().end && are_alike(&one.block, &other.block)
    };
    one.len() == other.len() && one.iter().zip(other).all(is_alike)
}
