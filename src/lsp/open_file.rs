//! A listing that an editor has open, and the answers about it in the protocol's terms.

use std::ops::Range;
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::{Value as Json, json};

use crate::api::library::Shelves;
use crate::listing::{Document, Severity, WordKind, language_of};
use crate::text::Language;

pub(super) struct File {
    text: String,
    pub(super) language: Language,
    line_starts: Vec<usize>,
    document: Document,
}

impl File {
    /// The file's problem and layers are looked for on disk, beside the file that `uri` names.
    pub(super) fn new(uri: &str, text: &str) -> Self {
        let path =
            uri.strip_prefix("file://").map(|path| percent_decode_str(path).decode_utf8_lossy());
        // On Windows, the path in a URI has a slash before its drive.
        let path = path.as_deref().map(|path| {
            Path::new(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(path))
        });
        let ends =
            text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        // The diagnostics are worded as the document is made.
        let language = language_of(text);
        language.follow();
        Self {
            text: text.to_owned(),
            language,
            line_starts,
            document: Document::new(text, &Shelves::beside(path)),
        }
    }

    /// The protocol counts a line's characters in UTF-16 units.
    fn range(&self, bytes: Range<usize>) -> Json {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
            let character = self.text[self.line_starts[line]..offset].encode_utf16().count();
            json!({ "line": line, "character": character })
        });
        json!({ "start": start, "end": end })
    }

    /// A position past the end of its line is at that end.
    pub(super) fn offset(&self, line: u64, mut units: u64) -> Option<usize> {
        let start = *self.line_starts.get(usize::try_from(line).ok()?)?;
        let line = self.text[start..].split(['\n', '\r']).next()?;
        let before = line.chars().map_while(|c| {
            units = units.checked_sub(c.len_utf16() as u64)?;
            Some(c.len_utf8())
        });
        Some(start + before.sum::<usize>())
    }

    pub(super) fn diagnostics(&self) -> Json {
        let diagnostic = |(bytes, severity, message)| {
            // These are the protocol's numbers for severities.
            let severity = match severity {
                Severity::Error => 1,
                Severity::Warning => 2,
            };
            json!({ "range": self.range(bytes), "severity": severity, "source": "jeton", "message": message })
        };
        self.document.diagnostics().into_iter().map(diagnostic).collect()
    }

    pub(super) fn completions(&self, offset: usize, _: &str) -> Json {
        // These are the protocol's numbers for kinds of item.
        let number = |kind| match kind {
            WordKind::Builtin | WordKind::Function => 3,
            WordKind::Variable => 6,
            WordKind::Keyword => 14,
            WordKind::Constant => 21,
            WordKind::Message => 22,
        };
        let items = self.document.completions(offset).into_iter();
        items.map(|item| json!({ "label": item.label, "kind": number(item.kind), "detail": item.detail })).collect()
    }

    pub(super) fn hover(&self, offset: usize, _: &str) -> Json {
        json!(self.document.hover(offset).map(|(bytes, text)| {
            json!({ "range": self.range(bytes), "contents": { "kind": "plaintext", "value": text } })
        }))
    }

    pub(super) fn definition(&self, offset: usize, uri: &str) -> Json {
        json!(
            self.document
                .definition(offset)
                .map(|bytes| json!({ "uri": uri, "range": self.range(bytes) }))
        )
    }
}
