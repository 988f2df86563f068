//! The options for reading a record of a run: a trace, a log or a typed diagram.

use std::path::Path;

use clap::Args;

use crate::error::Result;
use crate::file;
use crate::trace::{Recorder, Recording};

#[derive(Args, Clone)]
#[command(next_help_heading = "Logs")]
pub(super) struct LogReading {}

impl LogReading {
    /// The one execution that is meant, with notes on how it was read.
    pub(super) fn recording(&self, path: &Path) -> Result<(Recording, Vec<String>)> {
        let text = file::decode(path, &file::read(path, 1024)?, encoding_rs::UTF_8)?;
        Ok((Recorder::read(&path.display().to_string(), &text)?, Vec::new()))
    }
}
