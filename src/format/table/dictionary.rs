//! The Python dictionary that NetworkX writes after each link: `{'weight': 3, 'via': [1, 2]}`.

use crate::error::{Result, refuse};
use crate::text;

/// Each key with its value, both without quotes.
pub(super) fn entries(written: &str) -> Result<Vec<(&str, &str)>> {
    let mut entries = Vec::new();
    let (mut depth, mut quote, mut escaped) = (0usize, None, false);
    let (mut start, mut key) = (1, None);
    for (at, c) in written.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => {}
            '\'' | '"' => quote = Some(c),
            '{' | '[' | '(' => depth += 1,
            ':' if depth == 1 && key.is_none() => {
                (key, start) = (Some(&written[start..at]), at + 1)
            }
            ',' | '}' if depth == 1 => {
                let value = written[start..at].trim();
                match key.take() {
                    Some(key) if value == "None" => entries.push((unquoted(key), "")),
                    Some(key) => entries.push((unquoted(key), unquoted(value))),
                    None if value.is_empty() => {}
                    None => break,
                }
                if c == '}' {
                    return Ok(entries);
                }
                start = at + 1;
            }
            '}' | ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    refuse!("table-malformed-attributes", attributes = text::excerpt(written))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}
