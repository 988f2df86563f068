//! XML as a tree, within the limits and with errors that name their line.

use encoding_rs::Encoding;
use roxmltree::{Document, Error as XmlError, ParsingOptions};

use super::limits::{MAX_DEPTH, MAX_FILE_MIB, too_deep};
use super::source::Source;
use crate::error::{Error, Result};
use crate::text;

/// The encoding that the XML declaration names.
pub(super) fn declared_encoding(bytes: &[u8]) -> Result<Option<&'static Encoding>> {
    let declaration =
        bytes.strip_prefix(b"<?xml").and_then(|rest| rest.split(|&b| b == b'>').next());
    let label = declaration
        .and_then(|declaration| str::from_utf8(declaration).ok()?.split_once("encoding"))
        .and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let Some(label) = label else { return Ok(None) };
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Some(encoding) => Ok(Some(encoding.output_encoding())),
        None => Err(Error::new(say!("xml-unknown-encoding", name = text::excerpt(label)))
            .with_help(say!("xml-unknown-encoding-help"))),
    }
}

pub(super) fn parse(source: Source<'_>) -> Result<Document<'_>> {
    check_entities(source)?;
    // Without a resolver, a DOCTYPE makes the parser open no other file.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(source.text, options).map_err(|error| match error {
            XmlError::UnexpectedEndOfStream | XmlError::UnclosedRootNode | XmlError::NoRootNode => {
                source.truncated(source.text.len(), say!("xml-inside-document"))
            }
            _ => {
                let message = say!("xml-malformed", cause = text::excerpt(&error.to_string()));
                source.place_line(error.pos().row as usize, Error::new(message))
            }
        })?;
    // roxmltree parses without recursion, so the depth can be checked afterwards.
    let mut open = Vec::new();
    for element in document.descendants().filter(|node| node.is_element()) {
        let parent = element.parent().map(|parent| parent.id());
        while open.pop_if(|last| Some(*last) != parent).is_some() {}
        open.push(element.id());
        if open.len() > MAX_DEPTH {
            return Err(source.place(element.range().start, too_deep()));
        }
    }
    Ok(document)
}

/// Refuses a file whose entities could expand to more than the limit on size. roxmltree bounds what
/// one reference expands to, but not the total.
fn check_entities(source: Source) -> Result<()> {
    /// How many further references roxmltree follows from one.
    const MAX_NESTED: u64 = 256;
    let Some(first) = source.text.find("<!ENTITY") else { return Ok(()) };
    let (mut declared_bytes, mut nested) = (0, false);
    let mut rest = &source.text[first..];
    while let Some((_, declaration)) = rest.split_once("<!ENTITY") {
        let Some(opening) = declaration.find(['"', '\'']) else { break };
        let (quote, value) = declaration[opening..].split_at(1);
        // A stray quote in a comment could hide the next declaration: then assume the worst.
        let (value, after) = value.split_once(quote).unwrap_or((value, ""));
        if declaration[..opening + 1 + value.len()].contains("<!ENTITY") {
            (declared_bytes, nested) = (source.text.len() as u64, true);
            break;
        }
        declared_bytes += value.len() as u64 + 1;
        nested |= value.contains('&');
        rest = after;
    }
    let references = source.text.matches('&').count() as u64;
    let per_reference = declared_bytes * if nested { MAX_NESTED } else { 1 };
    if references.saturating_mul(per_reference) > MAX_FILE_MIB << 20 {
        let message = say!("xml-large-entities", limit = MAX_FILE_MIB);
        return Err(source.error(first, message));
    }
    Ok(())
}
