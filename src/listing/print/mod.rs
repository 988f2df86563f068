//! Prints a listing in other forms: as an ordinary listing, as a skeleton to fill in, and for typesetting.

mod rows;
mod skeleton;
mod typeset;

use std::sync::Arc;

use itertools::Itertools;

use self::rows::Row;
pub(crate) use self::skeleton::skeleton;
pub(crate) use self::typeset::{Face, Handout, Piece};
use super::diagnostic;
use super::lexer::{self, Scan};
use super::parse;
use super::source::{Source, Sources};
use super::syntax::Tree;
use crate::error::Result;

/// The units of a file, or else its errors of syntax. Its names are not resolved, since they may rest on a model.
fn units(file: &str, text: &str) -> Result<(Arc<Source>, Vec<Tree>)> {
    if text.len() > super::MAX_KIB << 10 {
        return Err(super::too_large().at(file));
    }
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let source = sources.add(file, text);
    let trees = parse::parse(&source, &mut found);
    let found =
        diagnostic::in_order(lexer::undecoded(&source).map_or(found, |only| vec![only]), &sources);
    if found.is_empty() { Ok((source, trees)) } else { Err(diagnostic::error(&sources, &found)) }
}

/// `text`, with each unit that is in the board's notation as an ordinary listing.
pub(crate) fn ordinary(file: &str, text: &str) -> Result<String> {
    let (source, trees) = units(file, text)?;
    if trees.iter().all(|tree| tree.rewritten.is_none()) {
        return Ok(text.to_owned());
    }
    let (Scan { tokens, comments }, mut printed) = (Scan::of(&source), source.text.clone());
    for tree in trees.iter().rev() {
        let Some(lines) = &tree.rewritten else { continue };
        let last_line = source.line(tree.extent.ending());
        let own = comments.iter().filter(|comment| {
            comment.start > tree.extent.start && source.line(**comment) <= last_line
        });
        let own = own.copied().collect_vec();
        let start = source.text[..tree.extent.start].trim_end_matches([' ', '\t']).len();
        let end = own.last().map_or(0, |last| last.end).max(tree.extent.end);
        let text = rows::of(&source, lines, &own, &tokens)
            .iter()
            .map(|row| row_text(row, tree))
            .join("\n");
        printed.replace_range(start..end, &text);
    }
    Ok(format!("{}\n", printed.trim_end()))
}

fn row_text(row: &Row, tree: &Tree) -> String {
    let spaces = rows::spaces(row.tokens, tree.language);
    let code: String =
        row.tokens.iter().zip(spaces).flat_map(|(token, space)| [space, &token.text]).collect();
    let comment = row.comment.as_ref().map(|comment| format!("# {comment}"));
    let whole =
        [Some(code).filter(|code| !code.is_empty()), comment].into_iter().flatten().join("  ");
    format!(
        "{}{}{}",
        if row.follows_gap { "\n" } else { "" },
        "    ".repeat(row.depth),
        whole.trim_end()
    )
}
