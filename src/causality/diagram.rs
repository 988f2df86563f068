//! A space-time diagram as a teacher types it: `1 local`, `1 send m to 2`, `2 receive m`.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::assemble::{self, Arrow};
use crate::error::{Error, Result, refuse};
use crate::text::{self, excerpt};
use crate::trace::recording::{Kind, Recording, Step};

/// The limit on events times processes, which is the total size of the vector stamps.
const MAX_ENTRIES: usize = 100_000_000;
const VERBS: [(Kind, &[&str]); 3] = [
    (Kind::Local, &["local", "internal", "interne"]),
    (Kind::Send, &["send", "sends", "envoie"]),
    (Kind::Receive, &["receive", "receives", "reçoit", "recoit"]),
];

struct Event<'a> {
    line: usize,
    name: Option<&'a str>,
    process: &'a str,
    kind: Kind,
    message: &'a str,
    /// The receivers of a send; the sender of a receipt, if it is given.
    peers: Vec<&'a str>,
}

/// Whether `text` is a typed diagram: it starts with an event, and has no `{` of a vector clock.
pub(super) fn recognises(text: &str) -> bool {
    lines(text).next().is_some_and(|(number, line)| event(number, line).is_ok())
        && !text.contains('{')
}

pub(super) fn read(file: &str, text: &str) -> Result<Recording> {
    let at = |line: usize| move |error: Error| error.at(format_args!("{file}:{line}"));
    let events: Vec<Event> =
        lines(text).map(|(number, line)| event(number, line).map_err(at(number))).try_collect()?;
    if events.is_empty() {
        return Err(Error::new(say!("typed-empty")).with_help(say!("typed-forms")).at(file));
    }
    let mentioned = events.iter().flat_map(|event| event.peers.iter().chain([&event.process]));
    let names = assemble::in_order(mentioned.copied());
    if events.len().saturating_mul(names.len()) > MAX_ENTRIES {
        refuse!("typed-too-large", file, most = MAX_ENTRIES);
    }
    let processes: FxHashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let placed = |(event, error): (usize, Error)| at(events[event].line)(error);
    check_names(&events).map_err(placed)?;
    let mut arrows = arrows(&events, &processes).map_err(placed)?;
    let order = causal_order(&events, &arrows).map_err(placed)?;
    let mut positions = vec![0; events.len()];
    order.iter().enumerate().for_each(|(position, &event)| positions[event] = position);
    let step = |event: &Event| Step {
        process: processes[event.process],
        kind: event.kind,
        name: event.name.map(str::to_owned),
        text: match event.kind {
            Kind::Send => say!(
                "event-sends",
                message = event.message,
                receivers = text::list(&event.peers, 8)
            ),
            _ => "local".to_owned(),
        },
        ..Step::default()
    };
    let mut steps = order.iter().map(|&event| step(&events[event])).collect_vec();
    for arrow in &mut arrows {
        let sender = events[arrow.sent].process;
        (arrow.sent, arrow.received) =
            (positions[arrow.sent], arrow.received.map(|r| positions[r]));
        if let Some(receipt) = arrow.received {
            steps[receipt].text = say!("event-receives", message = arrow.text, sender);
        }
    }
    Ok(assemble::recording(file, &names, steps, arrows))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let code = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    (1..).zip(code).filter(|(_, line)| words(line).next().is_some())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;:=".contains(c)).filter(|word| !word.is_empty())
}

fn is_any(word: &str, among: &[&str]) -> bool {
    among.contains(&word.to_lowercase().as_str())
}

fn event(line: usize, text: &str) -> Result<Event<'_>> {
    let malformed = || {
        Error::new(say!("typed-no-event", line = excerpt(text.trim())))
            .with_help(say!("typed-forms"))
    };
    let words = words(text).collect_vec();
    let verb = |at: usize| {
        let (kind, _) = VERBS.iter().find(|(_, verbs)| is_any(words[at], verbs))?;
        Some((at, *kind))
    };
    let (at, kind) = (1..words.len().min(3)).find_map(verb).ok_or_else(malformed)?;
    let (process, mut rest) = (words[at - 1], &words[at + 1..]);
    let (mut message, mut peers) = ("", Vec::new());
    match (kind, rest) {
        (Kind::Local, _) => {}
        (Kind::Send, [sent, to, first, more @ ..]) if is_any(to, &["to", "à", "a", "->"]) => {
            (message, peers, rest) = (sent, vec![*first], more);
            while let [and, next, more @ ..] = rest
                && is_any(and, &["and", "et"])
            {
                peers.push(next);
                rest = more;
            }
            // `to 2, 3` could be two receivers, or a receiver and the event's name.
            if text.matches(',').count() == 1 && matches!(rest, [_]) {
                return Err(malformed().with_help(say!("typed-join-receivers")));
            }
        }
        (Kind::Receive, [received, from, sender, more @ ..]) if is_any(from, &["from", "de"]) => {
            (message, peers, rest) = (received, vec![*sender], more);
        }
        (Kind::Receive, [received, more @ ..]) => (message, rest) = (received, more),
        _ => return Err(malformed()),
    }
    let name = match (at, rest) {
        (1, []) => None,
        (2, []) => Some(words[0]),
        (1, [name]) => Some(*name),
        (1, [word, name]) if is_any(word, &["as"]) => Some(*name),
        _ => return Err(malformed()),
    };
    Ok(Event { line, name, process, kind, message, peers })
}

/// An error, and the event that it is about.
type EventError = (usize, Error);

fn check_names(events: &[Event]) -> Result<(), EventError> {
    let mut lines = FxHashMap::default();
    for (position, event) in events.iter().enumerate() {
        let Some(name) = event.name else { continue };
        if let Some(line) = lines.insert(name, event.line) {
            let message = say!("typed-name-taken", line, name = excerpt(name));
            return Err((position, Error::new(message)));
        }
    }
    Ok(())
}

/// Joins each receipt to its send. Messages of one name on one channel are received in turn.
fn arrows(events: &[Event], processes: &FxHashMap<&str, usize>) -> Result<Vec<Arrow>, EventError> {
    let of_kind = |kind| events.iter().enumerate().filter(move |(_, event)| event.kind == kind);
    let mut arrows = Vec::new();
    // The arrows that are not received yet, by message and receiver, and then by sender.
    let mut waiting: FxHashMap<_, FxHashMap<&str, VecDeque<usize>>> = FxHashMap::default();
    for (sent, event) in of_kind(Kind::Send) {
        for &to in &event.peers {
            let senders = waiting.entry((event.message, to)).or_default();
            senders.entry(event.process).or_default().push_back(arrows.len());
            arrows.push(Arrow {
                sent,
                to: processes[to],
                received: None,
                text: event.message.into(),
            });
        }
    }
    for (position, event) in of_kind(Kind::Receive) {
        let (message, process) = (excerpt(event.message), excerpt(event.process));
        let at_event = |problem: String| (position, Error::new(problem));
        let senders = waiting.get_mut(&(event.message, event.process));
        let senders =
            senders.ok_or_else(|| at_event(say!("typed-nobody-sends", message, process)))?;
        let queue = match event.peers.first() {
            Some(sender) => senders.get_mut(sender).ok_or_else(|| {
                at_event(say!("typed-does-not-send", sender = excerpt(sender), message, process))
            })?,
            None => senders.values_mut().exactly_one().map_err(|_| {
                let error = Error::new(say!("typed-several-send", message, process));
                (position, error.with_help(say!("typed-several-send-help")))
            })?,
        };
        let again = || at_event(say!("typed-received-too-often", process, message));
        arrows[queue.pop_front().ok_or_else(again)?].received = Some(position);
    }
    Ok(arrows)
}

/// The events in the file's order, except that a receipt and the later events of its process are
/// put off until its message has been sent.
fn causal_order(events: &[Event], arrows: &[Arrow]) -> Result<Vec<usize>, EventError> {
    let (mut causes, mut latest) = (vec![Vec::new(); events.len()], FxHashMap::default());
    for (position, event) in events.iter().enumerate() {
        causes[position].extend(latest.insert(event.process, position));
    }
    arrows.iter().for_each(|arrow| arrow.received.iter().for_each(|&r| causes[r].push(arrow.sent)));
    let mut effects = vec![Vec::new(); events.len()];
    for (event, causes) in causes.iter().enumerate() {
        causes.iter().for_each(|&cause| effects[cause].push(event));
    }
    let mut awaited = causes.iter().map(Vec::len).collect_vec();
    let mut ready: BinaryHeap<_> = awaited.iter().positions(|&n| n == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(event)) = ready.pop() {
        order.push(event);
        for &effect in &effects[event] {
            awaited[effect] -= 1;
            ready.extend((awaited[effect] == 0).then_some(Reverse(effect)));
        }
    }
    let Some(stuck) = awaited.iter().position(|&n| n > 0) else { return Ok(order) };
    // Each event that is left waits for another, so walking back leads into a cycle.
    let back = |&event: &usize| causes[event].iter().copied().find(|&cause| awaited[cause] > 0);
    let inside = std::iter::successors(Some(stuck), back).nth(events.len()).unwrap_or(stuck);
    let others = std::iter::successors(back(&inside), back).take_while(|&event| event != inside);
    let mut cycle = others.chain([inside]).collect_vec();
    cycle.reverse();
    let first = cycle.iter().position_min().unwrap_or(0);
    cycle.rotate_left(first);
    let lines = text::list(cycle.iter().map(|&event| events[event].line), 20);
    let error = Error::new(say!("typed-cycle", lines));
    Err((cycle[0], error.with_help(say!("typed-cycle-help"))))
}
