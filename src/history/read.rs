//! Reads the events of a history as Jepsen writes them: in EDN, in JSON, or as lines of its log.

use clojure_reader::edn::{self, Edn};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::error::{Error, Result};
use crate::text;

pub(crate) const MAX_MIB: u64 = 256;
const MAX_DEPTH: usize = 64;
const TYPES: [&str; 4] = [":invoke", ":ok", ":fail", ":info"];

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a map with `process`, `type` and `f`")]
pub(super) struct Event {
    #[serde(alias = ":process")]
    pub(super) process: Json,
    #[serde(rename = "type", alias = ":type")]
    pub(super) kind: Json,
    #[serde(alias = ":f")]
    pub(super) f: Json,
    #[serde(alias = ":key")]
    pub(super) key: Json,
    #[serde(alias = ":value")]
    pub(super) value: Json,
}

/// Gives `take` each event with its line. An error comes with the line too.
pub(super) fn events(
    text: &str,
    mut take: impl FnMut(Event, usize) -> Result<()>,
) -> Result<(), (Error, usize)> {
    let text = &*if text.contains('\n') {
        text.into()
    } else {
        std::borrow::Cow::Owned(text.replace('\r', "\n"))
    };
    // A title may stand above the first event.
    let mut start = 0;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let opening =
            skipped(&text[start..]).strip_prefix(['[', '(']).map_or(line.trim_start(), skipped);
        let untagged = opening.strip_prefix('#').map_or(opening, |tagged| {
            tagged.trim_start_matches(|c: char| c.is_alphanumeric() || "./- ".contains(c))
        });
        if let Some(inside) = untagged.strip_prefix('{') {
            return maps(text, start, inside.trim_start().starts_with('"'), &mut take);
        } else if line.split_whitespace().any(|word| TYPES.contains(&word)) && !is_comment(line) {
            return log(text[start..].lines().zip(number..), &mut take);
        } else if skipped(&text[start..])
            .strip_prefix(['[', '('])
            .and_then(|inside| skipped(inside).strip_prefix([']', ')']))
            .is_some_and(|after| skipped(after).is_empty())
        {
            return Ok(());
        } else if line.contains('{') && line.contains("invoke") && !is_comment(line) {
            return Err((Error::new(say!("history-text-before-event")), number));
        }
        start += line.len();
    }
    let help = say!("history-no-event-help");
    Err((Error::new(say!("history-no-event")).with_help(help), 1))
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(';') || line.starts_with("# ")
}

/// `text` without the blanks, commas and comments at its beginning.
fn skipped(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let Some(comment) = text.strip_prefix(';') else { return text };
        text = comment.split_once('\n').map_or("", |parts| parts.1);
    }
}

fn maps(
    text: &str,
    start: usize,
    is_json: bool,
    take: &mut dyn FnMut(Event, usize) -> Result<()>,
) -> Result<(), (Error, usize)> {
    let mut rest = skipped(&text[start..]);
    let (is_listed, mut counted, mut line) = (rest.starts_with(['[', '(']), 0, 1);
    rest = &rest[usize::from(is_listed)..];
    loop {
        rest = skipped(rest);
        let read = text.len() - rest.len();
        line += text[std::mem::replace(&mut counted, read)..read].matches('\n').count();
        match rest.strip_prefix([']', ')']).filter(|_| is_listed).map(skipped) {
            Some("") => return Ok(()),
            Some(_) => {
                return Err((Error::new(say!("history-text-after-end")), line));
            }
            None if rest.is_empty() && is_listed => {
                return Err((
                    Error::new(say!("history-unclosed")).with_help(say!("file-cut-short")),
                    line,
                ));
            }
            None if rest.is_empty() => return Ok(()),
            None => {}
        }
        let (event, after) = if is_json { json_event(rest) } else { edn_event(rest) }
            .map_err(|error| (error, line))?;
        take(event, line).map_err(|error| (error, line))?;
        rest = after;
    }
}

fn json_event(text: &str) -> Result<(Event, &str)> {
    let mut events = serde_json::Deserializer::from_str(text).into_iter();
    let event = events.next().expect("the text is not blank").map_err(|cause| {
        let cause = cause.to_string();
        Error::new(say!(
            "history-invalid-json",
            cause = cause.split(" at line ").next().unwrap_or_default()
        ))
    })?;
    Ok((event, &text[events.byte_offset()..]))
}

fn form(text: &str) -> Result<(Edn<'_>, &str)> {
    edn::read(text).map_err(|cause| {
        use clojure_reader::error::Code;
        Error::new(match cause.code {
            Code::UnexpectedEOF => say!("history-edn-unclosed"),
            Code::UnmatchedDelimiter(mark) => {
                say!("history-edn-unmatched", mark)
            }
            Code::HashMapDuplicateKey => say!("history-edn-repeated-key"),
            other => say!("history-invalid-edn", cause = format_args!("{other:?}")),
        })
    })
}

fn edn_event(text: &str) -> Result<(Event, &str)> {
    let (found, rest) = form(text)?;
    let Edn::Map(entries) = (if let Edn::Tagged(_, inner) = &found { inner } else { &found })
    else {
        return Err(Error::new(say!(
            "history-event-not-a-map",
            found = text::excerpt(text.lines().next().unwrap_or_default())
        )));
    };
    let mut event = Event::default();
    for (key, value) in entries {
        let Edn::Key(key) = key else { continue };
        *match &**key {
            "process" => &mut event.process,
            "type" => &mut event.kind,
            "f" => &mut event.f,
            "key" => &mut event.key,
            "value" => &mut event.value,
            _ => continue,
        } = converted(value, 0)?;
    }
    Ok((event, rest))
}

fn converted(value: &Edn, depth: usize) -> Result<Json> {
    if depth > MAX_DEPTH {
        return Err(Error::new(say!("history-too-deep", limit = MAX_DEPTH)));
    }
    let all = |parts: &mut dyn Iterator<Item = &Edn>| {
        parts.map(|part| converted(part, depth + 1)).collect::<Result<Json>>()
    };
    Ok(match value {
        Edn::Nil => Json::Null,
        Edn::Bool(truth) => json!(truth),
        Edn::Int(number) => json!(number),
        Edn::Double(number) => json!(number.0),
        Edn::Key(text) | Edn::Symbol(text) | Edn::Str(text) => json!(text),
        Edn::Vector(parts) | Edn::List(parts) => all(&mut parts.iter())?,
        Edn::Set(parts) => json!({ "$set": all(&mut parts.iter())? }),
        Edn::Map(entries) => {
            json!({ "$map": entries.iter().map(|(key, part)| all(&mut [key, part].into_iter())).collect::<Result<Json>>()? })
        }
        Edn::Tagged(_, inner) => converted(inner, depth + 1)?,
        other => json!(other.to_string()),
    })
}

/// Whether `word` may name a process in a log: a number, a plain name, or a keyword such as `:nemesis`.
fn is_process(word: &str) -> bool {
    if word.starts_with(':') {
        !TYPES.contains(&word)
    } else {
        word.chars().all(char::is_alphanumeric)
    }
}

/// Reads lines such as `INFO jepsen.util - 3 :invoke :cas [1 2]`. The log's other lines are passed over.
fn log<'t>(
    lines: impl Iterator<Item = (&'t str, usize)>,
    take: &mut dyn FnMut(Event, usize) -> Result<()>,
) -> Result<(), (Error, usize)> {
    for (line, number) in lines {
        let words = Vec::from_iter(line.split_whitespace());
        let is_level = |word: &&str| ["INFO", "WARN", "DEBUG", "ERROR"].contains(word);
        let is_other = words.iter().take(4).any(is_level) && !line.contains("jepsen.util");
        let mut kinds =
            (1..words.len()).filter(|&at| TYPES.contains(&words[at]) && is_process(words[at - 1]));
        let event = match kinds.next() {
            _ if words.is_empty() || is_comment(line) => continue,
            None if is_other => continue,
            // A line of another logger may quote an event as a map.
            Some(at) if is_other && words[at - 1].starts_with(':') => continue,
            Some(at)
                if at + 2 < words.len()
                    && kinds.all(|other| words[other - 1].parse::<u64>().is_err()) =>
            {
                let process = words[at - 1].parse::<u64>().map_or(json!(words[at - 1]), Json::from);
                // The nemesis's values are not always EDN.
                let rest = &line[words[at + 2].as_ptr().addr() - line.as_ptr().addr()..];
                let value = if words[at - 1] == ":nemesis" {
                    Ok(Json::Null)
                } else {
                    form(rest).and_then(|found| converted(&found.0, 0))
                };
                value.map(|value| Event {
                    process,
                    kind: json!(words[at]),
                    f: json!(words[at + 1]),
                    key: Json::Null,
                    value,
                })
            }
            _ => Err(Error::new(say!("history-malformed-line"))
                .with_help(say!("history-malformed-line-help"))),
        };
        event.and_then(|event| take(event, number)).map_err(|error| (error, number))?;
    }
    Ok(())
}
