//! A listing's declarations, with its handlers and procedures left empty.

use std::ops::Range;

use crate::error::Result;
use crate::listing::lexer::{self, Line};
use crate::listing::source::Source;
use crate::listing::syntax::Unit;

/// The skeleton of the last algorithm in `text`, which is an ordinary listing. The other units are its problem and its
/// layers, and stay whole.
pub(crate) fn skeleton(file: &str, text: &str) -> Result<String> {
    let (source, trees) = super::units(file, text)?;
    let Some(tree) = trees.iter().rfind(|tree| tree.unit == Unit::Algorithm) else {
        return Ok(text.to_owned());
    };
    let lines = lexer::lines(&source, &mut Vec::new());
    let own = lines.iter().filter(|line| tree.extent.contains(line.span()));
    let is = |line: &Line, keys| tree.language.find(keys, &line.tokens[0].text).is_some();
    let declarations = own.flat_map(|line| {
        if is(line, &["role"]) { &line.block[..] } else { std::slice::from_ref(line) }
    });
    let (mut printed, task) =
        (source.text.clone(), tree.language.during(|| say!("skeleton-comment")));
    for line in Vec::from_iter(
        declarations.filter(|line| is(line, &["on", "when", "may", "upon", "procedure"])),
    )
    .into_iter()
    .rev()
    {
        let indent = source.indent(line.span());
        body(&source, line)
            .into_iter()
            .for_each(|body| printed.replace_range(body, &format!("\n{indent}    # {task}")));
    }
    Ok(printed)
}

/// All that follows the colon of a heading, with the comments at the end of its block.
fn body(source: &Source, line: &Line) -> Option<Range<usize>> {
    let mut depth = 0;
    let colon = line.tokens.iter().find(|token| {
        depth += token.opens();
        depth == 0 && token.is(":")
    })?;
    let (margin, mut end) = (lexer::margin(source, line.span()), line.with_block().end);
    let mut at = end;
    for text in source.text[end..].split('\n') {
        let is_inside = at == end
            || !text.trim().is_empty() && lexer::margin(source, source.span(at..at)) > margin;
        if !is_inside && !text.trim().is_empty() {
            break;
        }
        at += text.len() + 1;
        end = if is_inside { at - 1 } else { end };
    }
    Some(colon.span.end..end)
}
