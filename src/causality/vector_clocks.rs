//! Recovers a run from its vector clocks, and refuses clocks that no run could have.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::assemble::{self, Arrow};
use crate::error::{Error, Result, refuse};
use crate::model::name::composed;
use crate::text::excerpt;
use crate::trace::MAX_TRACED_PROCESSES;
use crate::trace::recording::{Kind, Recording, Step};

/// An event as a log writes it.
pub(super) struct Entry<'a> {
    pub(super) line: usize,
    pub(super) host: &'a str,
    pub(super) clock: &'a str,
    pub(super) text: &'a str,
}

struct Event<'a> {
    entry: &'a Entry<'a>,
    host: usize,
    /// The event's number among those of its host, counted from 1.
    rank: usize,
    /// The entries of the clock that are not zero, as (host, count).
    clock: Vec<(usize, usize)>,
    /// The sum of the clock, which is larger than that of each of its causes.
    sum: u64,
}

struct Log<'a> {
    file: &'a str,
    hosts: Vec<&'a str>,
    /// Sorted by the sums of their clocks, so that each comes after its causes.
    events: Vec<Event<'a>>,
    /// For each host, its events in order, as positions in `events`.
    of_host: Vec<Vec<usize>>,
}

pub(super) fn recording(file: &str, entries: &[Entry]) -> Result<Recording> {
    let log = Log::new(file, entries)?;
    log.check_ranks()?;
    let step = |event: &Event| Step {
        process: event.host,
        text: event.entry.text.to_owned(),
        ..Step::default()
    };
    let (mut steps, mut arrows) = (log.events.iter().map(step).collect_vec(), Vec::new());
    for (position, event) in log.events.iter().enumerate() {
        for sent in log.senders(event).map_err(|error| log.at(event, error))? {
            arrows.push(Arrow { sent, to: event.host, received: Some(position), text: "".into() });
            steps[position].kind = Kind::Receive;
            if steps[sent].kind == Kind::Local {
                steps[sent].kind = Kind::Send;
            }
        }
    }
    Ok(assemble::recording(file, &log.hosts, steps, arrows))
}

/// The count that a written clock gives each host.
pub(super) fn counts(clock: &str) -> Result<BTreeMap<String, u32>> {
    // A logger that quotes its lines escapes the clock's quotes.
    let json: Cow<str> = match clock.trim_start_matches(['{', ' ']).starts_with('\\') {
        true => clock.replace("\\\"", "\"").into(),
        false => clock.into(),
    };
    let written: BTreeMap<String, u32> = serde_json::from_str(&json).map_err(|_| {
        Error::new(say!("log-bad-clock", clock = excerpt(clock)))
            .with_help(say!("log-bad-clock-help", example = r#"{"a":2, "b":1}"#))
    })?;
    // A JSON escape such as `\u0301` can yield a combining accent, which must be normalised too.
    if !json.contains("\\u") {
        return Ok(written);
    }
    let by_count = written.into_iter().sorted_by_key(|&(_, count)| count);
    Ok(by_count.map(|(host, count)| (composed(&host).into_owned(), count)).collect())
}

impl<'a> Event<'a> {
    fn new(entry: &'a Entry, hosts: &FxHashMap<&str, usize>) -> Result<Self> {
        let counts = counts(entry.clock)?;
        let counted = counts.iter().filter(|(_, count)| **count > 0).map(|(name, &count)| {
            let Some(&host) = hosts.get(name.as_str()) else {
                refuse!("log-clock-unknown-host", host = excerpt(name));
            };
            Ok((host, count as usize))
        });
        let (host, clock): (_, Vec<_>) = (hosts[entry.host], counted.try_collect()?);
        let Some(&(_, rank)) = clock.iter().find(|(other, _)| *other == host) else {
            refuse!("log-clock-lacks-own-host", host = excerpt(entry.host));
        };
        Ok(Self {
            entry,
            host,
            rank,
            sum: clock.iter().map(|&(_, count)| count as u64).sum(),
            clock,
        })
    }
}

impl<'a> Log<'a> {
    fn new(file: &'a str, entries: &'a [Entry]) -> Result<Self> {
        let hosts = assemble::in_order(entries.iter().map(|entry| entry.host));
        if hosts.len() > MAX_TRACED_PROCESSES {
            refuse!("log-too-many-hosts", file, most = MAX_TRACED_PROCESSES);
        }
        let positions = hosts.iter().copied().zip(0..).collect();
        let event = |entry: &'a Entry| {
            Event::new(entry, &positions).map_err(|e| e.at(format_args!("{file}:{}", entry.line)))
        };
        let mut events: Vec<Event> = entries.iter().map(event).try_collect()?;
        events.sort_by_key(|event| (event.sum, event.host));
        let mut of_host = vec![Vec::new(); hosts.len()];
        events.iter().enumerate().for_each(|(position, event)| of_host[event.host].push(position));
        for own in &mut of_host {
            own.sort_by_key(|&event| (events[event].rank, events[event].entry.line));
        }
        Ok(Self { file, hosts, events, of_host })
    }

    fn at(&self, event: &Event, error: Error) -> Error {
        error.at(format_args!("{}:{}", self.file, event.entry.line))
    }

    fn name(&self, host: usize) -> String {
        format!("`{}`", excerpt(self.hosts[host]))
    }

    /// Checks that each host's own entry in its clocks counts 1, 2, 3 with no gap.
    fn check_ranks(&self) -> Result<()> {
        for own in &self.of_host {
            let Some(at) = (0..own.len()).find(|&at| self.events[own[at]].rank != at + 1) else {
                continue;
            };
            let event = &self.events[own[at]];
            let (rank, host) = (event.rank, self.name(event.host));
            let error = if rank > at {
                Error::new(say!("log-event-missing", rank, host, missing = at + 1))
            } else {
                let line = self.events[own[at - 1]].entry.line;
                Error::new(say!("log-event-repeated", rank, host, line))
                    .with_help(say!("log-event-repeated-help"))
            };
            return Err(self.at(event, error));
        }
        Ok(())
    }

    /// The events that sent a message to `event`. These are the fewest events of other hosts whose
    /// clocks, with that of the host's previous event, account for the clock of `event`.
    fn senders(&self, event: &Event) -> Result<Vec<usize>> {
        let mut latest = Vec::new();
        for &(host, count) in &event.clock {
            let rank = if host == event.host { count - 1 } else { count };
            let Some(index) = rank.checked_sub(1) else { continue };
            let Some(&cause) = self.of_host[host].get(index) else {
                let (host, has) = (self.name(host), self.of_host[host].len());
                refuse!("log-clock-too-high", events = say!("n-events", n = rank), host, has);
            };
            latest.push(cause);
        }
        // Try the host's previous event first, and then the others from the largest clock down. An
        // event that an earlier candidate already knows of needs no message of its own.
        latest.sort_by_key(|&cause| (self.events[cause].host != event.host, Reverse(cause)));
        let mut unexplained: FxHashMap<usize, (usize, bool)> =
            event.clock.iter().map(|&(host, count)| (host, (count, true))).collect();
        let mut senders = Vec::new();
        for position in latest {
            let cause = &self.events[position];
            if !unexplained[&cause.host].1 {
                continue;
            }
            for &(host, count) in &cause.clock {
                match unexplained.get_mut(&host) {
                    _ if host == event.host && count >= event.rank => {
                        refuse!("log-clocks-follow-each-other", line = cause.entry.line);
                    }
                    Some((own, is_open)) if count <= *own => *is_open &= count < *own,
                    own => refuse!(
                        "log-clock-too-low",
                        own = own.map_or(0, |(own, _)| *own),
                        host = self.name(host),
                        line = cause.entry.line,
                        count
                    ),
                }
            }
            senders.extend((cause.host != event.host).then_some(position));
        }
        Ok(senders)
    }
}
