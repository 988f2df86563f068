//! The options for reading a record of a run: a trace, a log or a typed diagram.

use std::path::Path;

use clap::Args;

use crate::causality::{Expressions, Record};
use crate::error::{Error, Result};
use crate::model::name::composed;
use crate::text::excerpt;
use crate::trace::Recording;

#[derive(Args, Clone)]
#[command(next_help_heading = "Logs")]
pub(super) struct LogReading {
    /// A JavaScript expression for one event, with the groups host, clock and event
    /// [default: the log's first line, or either of ShiViz's standard two]
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    regex: Option<String>,

    /// An expression for what separates executions, whose group trace labels the next
    /// [default: the log's second line, or lines such as `=== label ===`]
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    delimiter: Option<String>,

    /// Take one execution of several, by its label or its number from 1
    #[arg(long, value_name = "LABEL|N")]
    execution: Option<String>,
}

impl LogReading {
    /// Every execution, or the one that was asked for.
    pub(super) fn record(&self, path: &Path) -> Result<Record> {
        let given = Expressions { event: self.regex.clone(), delimiter: self.delimiter.clone() };
        let mut record = Record::read(path, &given)?;
        let Some(wanted) = self.execution.as_deref().map(composed) else { return Ok(record) };
        let all = &record.executions;
        let labelled = all.iter().position(|execution| execution.label.as_deref() == Some(&wanted));
        let numbered = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&n| n < all.len());
        let position = labelled.or_else(numbered).ok_or_else(|| {
            let names = (1..).zip(all).map(|(n, one)| one.label.clone().unwrap_or(format!("{n}")));
            Error::new(say!("log-unknown-execution", name = excerpt(&wanted)))
                .suggesting(&wanted, names)
        })?;
        record.executions = vec![record.executions.swap_remove(position)];
        Ok(record)
    }

    /// The one execution that is meant, with notes on how it was read.
    pub(super) fn recording(&self, path: &Path) -> Result<(Recording, Vec<String>)> {
        let Record { mut executions, mut notes } = self.record(path)?;
        if executions.len() > 1 {
            notes.push(say!("log-first-execution", n = executions.len()));
        }
        Ok((executions.swap_remove(0).recording, notes))
    }
}
