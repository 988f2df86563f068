//! The runs that a file records.

use crate::trace::Recording;

/// What a file records. Only a log may hold several executions.
pub(crate) struct Record {
    pub(crate) executions: Vec<Execution>,
    /// What a reader should know about how the file was read.
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Execution {
    /// What the log's delimiter calls it.
    pub(crate) label: Option<String>,
    pub(crate) recording: Recording,
    /// Whether the file gives every message. A log gives only clocks, in which an overtaken one leaves no mark.
    pub(crate) lists_messages: bool,
}
