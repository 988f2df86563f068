//! Pairs each invocation in a history with its completion.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value as Json;

use super::read::{self, Event};
use crate::error::{Error, Result, refuse};
use crate::text;

const TYPES: [&str; 4] = ["invoke", "ok", "fail", "info"];

/// An operation that may have happened.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Recorded {
    pub(crate) process: Json,
    pub(crate) f: String,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub(crate) key: Json,
    pub(crate) value: Json,
    /// The value of its `:ok`, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reply: Option<Json>,
    pub(crate) line: usize,
    pub(crate) reply_line: Option<usize>,
    /// The positions of its two events among all.
    #[serde(skip)]
    pub(crate) begins: usize,
    #[serde(skip)]
    pub(crate) ends: Option<usize>,
}

impl Recorded {
    /// Its reply. If it `is_test`, Jepsen's `:ok` says that it has succeeded, and has no value or repeats the arguments.
    pub(super) fn result(&self, is_test: bool) -> Option<&Json> {
        let is_success = |reply: &Json| {
            is_test && !reply.is_boolean() && (reply.is_null() || *reply == self.value)
        };
        self.reply.as_ref().map(|reply| if is_success(reply) { &Json::Bool(true) } else { reply })
    }
}

/// A value as a report shows it.
pub(crate) fn written(value: &Json) -> String {
    match value {
        Json::Null => "nil".to_owned(),
        Json::Array(parts) => format!("[{}]", parts.iter().map(written).join(" ")),
        // A long text is most often told from another by its end.
        Json::String(long) if long.chars().count() > 40 => {
            let end = long.char_indices().rev().nth(35).map_or(0, |last| last.0);
            Json::from(format!("…{}", &long[end..])).to_string()
        }
        _ => value.to_string(),
    }
}

fn word(value: &Json) -> Option<&str> {
    value.as_str().map(|word| word.trim_start_matches(':'))
}

#[derive(Default)]
struct Pairing {
    /// Those that have failed are `None`.
    operations: Vec<Option<Recorded>>,
    /// For each process, the position of its open operation.
    open: FxHashMap<Json, usize>,
    events: usize,
}

impl Pairing {
    fn take(&mut self, Event { process, kind, f, key, value }: Event, line: usize) -> Result<()> {
        self.events += 1;
        let (Some(kind), Some(f), false) = (word(&kind), word(&f), process.is_null()) else {
            if word(&process) == Some("nemesis") {
                return Ok(());
            }
            refuse!("history-incomplete-event");
        };
        let Some(&kind) = TYPES.iter().find(|known| known.eq_ignore_ascii_case(kind)) else {
            let error = Error::new(say!("history-unknown-type", name = text::excerpt(kind)));
            return Err(error.suggesting(kind, TYPES));
        };
        let name = || text::excerpt(&process.to_string()).into_owned();
        let open = self.open.remove(&process).map(|position| &mut self.operations[position]);
        match (kind, open) {
            _ if word(&process) == Some("nemesis") => {}
            ("invoke", Some(Some(earlier))) => {
                refuse!(
                    "history-still-open",
                    process = name(),
                    operation = earlier.f,
                    line = earlier.line
                )
            }
            ("invoke", _) => {
                self.open.insert(process.clone(), self.operations.len());
                let (f, begins) = (f.to_owned(), self.events);
                self.operations.push(Some(Recorded {
                    process,
                    f,
                    key,
                    value,
                    reply: None,
                    line,
                    reply_line: None,
                    begins,
                    ends: None,
                }));
            }
            (_, Some(Some(own))) if own.f != f || !key.is_null() && own.key != key => {
                refuse!(
                    "history-completes-another",
                    operation = own.f,
                    process = name(),
                    line = own.line
                )
            }
            ("ok", Some(Some(own))) => {
                (own.reply, own.reply_line, own.ends) = (Some(value), Some(line), Some(self.events))
            }
            ("fail", Some(own)) => *own = None,
            ("info", _) => {}
            _ => refuse!("history-nothing-open", process = name()),
        }
        Ok(())
    }
}

/// The operations of the history in `file` that have not failed, in the order of their invocations.
pub(crate) fn operations(file: &str, text: &str) -> Result<Vec<Recorded>> {
    let mut pairing = Pairing::default();
    read::events(text, |event, line| pairing.take(event, line))
        .map_err(|(error, line)| error.at(format_args!("{file}:{line}")))?;
    Ok(pairing.operations.into_iter().flatten().collect())
}
