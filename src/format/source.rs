//! A file's text, and errors that name a line of it.

use std::fmt::Display;
use std::path::Path;

use crate::error::Error;

/// Readers keep byte offsets, and lines are counted only once something has gone wrong.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
}

impl Source<'_> {
    /// Prefixes `error` with the file and the line of `offset`.
    pub(super) fn place(self, offset: usize, error: Error) -> Error {
        let bytes = self.text.as_bytes();
        let ends_line =
            |&i: &usize| bytes[i] == b'\n' || bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n');
        // The end of the file belongs to its last written line.
        let offset = offset.min(self.text.trim_end().len());
        self.place_line((0..offset).filter(ends_line).count() + 1, error)
    }

    pub(super) fn place_line(self, line: usize, error: Error) -> Error {
        error.at(format_args!("{}:{line}", self.path.display()))
    }

    pub(super) fn error(self, offset: usize, message: impl AsRef<str>) -> Error {
        self.place(offset, Error::new(message))
    }

    /// The error for a file that ends inside `what`, which starts at `offset`.
    pub(super) fn truncated(self, offset: usize, what: impl Display) -> Error {
        let error = Error::new(say!("file-ends-inside", what));
        self.place(offset, error.with_help(say!("file-cut-short")))
    }
}
