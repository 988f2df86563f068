//! Happened-before, in a trace, in someone's log, or in a typed diagram.

mod assemble;
mod delivery;
mod diagram;
mod events;
mod log;
mod pattern;
mod record;
mod vector_clocks;

use std::path::Path;

pub(crate) use delivery::{Overtaking, Overtakings};
pub(crate) use events::{Cut, Events, Relation};
pub(crate) use log::Expressions;
pub(crate) use record::{Execution, Record};

use crate::error::{Error, Result};
use crate::file;
use crate::model::name::composed;
use crate::trace::{MAX_MIB, Recorder};

impl Record {
    pub(crate) fn read(path: &Path, expressions: &Expressions) -> Result<Self> {
        let text = file::decode(path, &file::read(path, MAX_MIB)?, encoding_rs::UTF_8)?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let file = path.display().to_string();
        let has = |wanted: &str| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(wanted));
        let only = |recording| Self {
            executions: vec![Execution { label: None, recording, lists_messages: true }],
            notes: Vec::new(),
        };
        if has("schedule") || has("jeton") {
            let error = Error::new(say!("no-record-of-run"));
            return Err(error.with_help(say!("no-record-of-run-help")).at(file));
        }
        // Logs and diagrams may store the accents of one name in two ways, so they are normalised.
        // A trace is read exactly as it is written.
        if expressions.event.is_none() && Recorder::recognises(&text) {
            return Recorder::read(&file, &text).map(only);
        }
        let text = composed(&text);
        if expressions.event.is_none() && (has("diagram") || diagram::recognises(&text)) {
            diagram::read(&file, &text).map(only)
        } else {
            log::read(&file, &text, expressions)
        }
    }
}
