//! A program in any language that plays the part of a process. It reads one question a line, and writes one answer.
//!
//! Two copies get every question, and must agree. `docs/programs.md` has the protocol.

mod copy;
mod guard;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use self::copy::Copy;
use self::guard::Guard;
use crate::error::{Error, Result};
use crate::model::limits::Limits;
use crate::text;

/// The text of the module for programs in Python.
pub(crate) const PYTHON: &str = include_str!("jeton.py");

/// The answers are forgotten once they and their questions have this many bytes of text.
const MAX_KNOWN_BYTES: usize = 64 << 20;
/// The second copy gets this many questions twice. The copies then have different pasts, which shows if one keeps anything.
const ASKED_TWICE: usize = 256;

#[derive(Debug)]
struct Conversation {
    copies: [Copy; 2],
    known: FxHashMap<String, Arc<Json>>,
    known_bytes: usize,
    asked: usize,
}

#[derive(Debug)]
pub(crate) struct Program {
    command: String,
    /// It comes first, so that the copies are ended before their pipes close.
    guard: Arc<Guard>,
    conversation: Mutex<Conversation>,
    /// The first way in which it has misbehaved. It is asked nothing more after that.
    fault: OnceLock<Error>,
}

impl Program {
    /// Starts the command that has these `words`. If it `is_heard`, its standard error is passed on.
    pub(crate) fn start(words: &[String], limits: &Limits, is_heard: bool) -> Result<Self> {
        let command = text::command(words.iter().cloned());
        let cannot_start = |cause| Error::new(say!("program-cannot-start", command, cause));
        let guard = Guard::new(limits).map_err(cannot_start)?;
        let start = |is_heard| Copy::start(words, &guard, is_heard).map_err(cannot_start);
        let (copies, known) = ([start(is_heard)?, start(false)?], FxHashMap::default());
        let conversation = Conversation { copies, known, known_bytes: 0, asked: 0 }.into();
        Ok(Self { command, guard, conversation, fault: OnceLock::new() })
    }

    fn conversation(&self) -> MutexGuard<'_, Conversation> {
        self.conversation.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn fault(&self) -> Option<&Error> {
        self.fault.get()
    }

    /// The answer to `question`, with its keys and its sends sorted. The error says what the program did instead.
    pub(crate) fn ask(&self, question: &str) -> Result<Arc<Json>, String> {
        let conversation = &mut *self.conversation();
        if let Some(known) = conversation.known.get(question) {
            return Ok(known.clone());
        } else if self.fault().is_some() {
            return Err(say!("program-stopped-before"));
        }
        let (answer, overdue) = self.guard.timing(|| conversation.exchange(question));
        let (answer, bytes) = overdue.map_or(answer, Err)?;
        conversation.known_bytes += question.len() + bytes;
        if conversation.known_bytes > MAX_KNOWN_BYTES {
            (conversation.known, conversation.known_bytes) = Default::default();
        }
        Ok(conversation.known.entry(question.to_owned()).or_insert(answer.into()).clone())
    }

    /// Stops the program, which `did` something wrong when it was asked `question`, `when` that was.
    pub(crate) fn blame(&self, when: &str, question: &str, did: &str) -> Error {
        let error = || {
            self.guard.end();
            let lines = self
                .conversation()
                .copies
                .iter()
                .map(Copy::last_errors)
                .find(|lines| !lines.is_empty());
            let lacks_module = lines
                .iter()
                .flatten()
                .any(|line| line.starts_with("ModuleNotFoundError") && line.ends_with("'jeton'"));
            let did = if lacks_module { &say!("program-lacks-module") } else { did };
            let error = Error::new(say!("program-misbehaved", when, command = self.command, did));
            let mut details = format!(
                "{}\n{}\n  {}",
                error.message(),
                say!("program-question"),
                text::printable(&text::cut(question, 500))
            );

            details.extend(lines.map(|lines| {
                format!("\n{}\n  {}", say!("program-last-errors"), lines.join("\n  "))
            }));
            error.with_details(vec![details])
        };
        self.fault.get_or_init(error).clone()
    }
}

impl Conversation {
    /// The answer on which the copies agree, and its length.
    fn exchange(&mut self, question: &str) -> Result<(Json, usize), String> {
        let [first, second] = &mut self.copies;
        first.write(question);
        second.write(question);
        let line = first.read()?;
        let answer = parsed(&line)?;
        self.asked += 1;
        for again in [false, true].into_iter().take(1 + usize::from(self.asked <= ASKED_TWICE)) {
            if again {
                second.write(question);
            }
            let other = second.read()?;
            if other != line && parsed(&other)? != answer {
                let [one, other] = [&line, &other].map(|line| text::cut(line.trim(), 200));
                return Err(say!("program-not-deterministic", one, other));
            }
        }
        Ok((answer, line.len()))
    }
}

fn parsed(line: &str) -> Result<Json, String> {
    let mut answer =
        serde_json::from_str::<Json>(line).ok().filter(Json::is_object).ok_or_else(|| {
            let line = text::cut(line.trim(), 200);
            say!("program-not-json", line)
        })?;
    answer.sort_all_objects();
    // Only the order on each channel matters.
    if let Some(Json::Array(sends)) = answer.get_mut("send") {
        sends.sort_by_key(|send| send["to"].as_u64());
    }
    Ok(answer)
}
