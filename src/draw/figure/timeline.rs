//! Works out in which frames each role, tree link and message in flight is shown.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::canvas::{Frames, NEVER};
use crate::model::announcement::{STATE, TOTAL};
use crate::trace::Recording;
use crate::trace::recording::{Fate, Kind, Message, Role, Step};

/// Every frame from the first that shows `step`.
pub(super) fn since(step: usize) -> Frames {
    step + 1..NEVER
}

/// The frame that shows `step` as the latest.
pub(super) fn at(step: usize) -> Frames {
    step + 1..step + 2
}

/// Values, each with the frames in which it holds.
#[derive(Clone, Debug)]
pub(super) struct Spans<T>(pub(super) Vec<(Frames, T)>);

impl<T: PartialEq> Spans<T> {
    pub(super) fn new(first: T) -> Self {
        Self(vec![(0..NEVER, first)])
    }

    /// Makes `value` hold from `frame` on. Calls must come in ascending order of frames.
    pub(super) fn set(&mut self, frame: usize, value: T) {
        self.0.pop_if(|(frames, _)| frames.start == frame);
        match self.0.last_mut() {
            Some((frames, last)) if *last == value => frames.end = NEVER,
            last => {
                last.into_iter().for_each(|(frames, _)| frames.end = frame);
                self.0.push((frame..NEVER, value));
            }
        }
    }

    pub(super) fn get(&self, frame: usize) -> &T {
        &self.0[self.0.partition_point(|(frames, _)| frames.end <= frame)].1
    }
}

pub(super) fn roles(recording: &Recording) -> Vec<Spans<Role>> {
    let mut roles =
        Vec::from_iter(recording.processes.iter().map(|process| Spans::new(process.first_role())));
    for (step, frame) in recording.steps.iter().zip(1..) {
        step.roles.iter().for_each(|&(process, role)| roles[process].set(frame, role));
    }
    roles
}

pub(super) fn role_name(role: Role) -> String {
    match role {
        Role::Plain => String::new(),
        Role::Waiting => say!("figure-role-waiting"),
        Role::Inside => say!("figure-role-inside"),
        Role::Informed => say!("figure-role-informed"),
        Role::Decided => say!("figure-role-knows-leader"),
        Role::Leader => say!("figure-role-leader"),
        Role::Active => say!("figure-role-active"),
        Role::Recorded => say!("figure-role-recorded"),
        Role::Privileged => say!("figure-role-privileged"),
        Role::Done => say!("figure-role-done"),
        Role::Committed => say!("figure-role-decided"),
        Role::Aborted => say!("figure-role-aborted"),
        Role::Crashed => say!("figure-role-crashed"),
        Role::Liar => say!("figure-role-liar"),
    }
}

/// A link of the tree that an algorithm builds, with the frames in which it is in that tree.
pub(super) struct TreeLink {
    pub(super) frames: Frames,
    pub(super) ends: [usize; 2],
    /// Whether it leads from a child to its parent.
    pub(super) is_directed: bool,
}

pub(super) fn tree(recording: &Recording) -> Vec<TreeLink> {
    let mut parents: Vec<Spans<usize>> = (0..recording.processes.len()).map(Spans::new).collect();
    let mut branches = Vec::new();
    for (position, &Step { process, parent, branches: ref others, .. }) in
        recording.steps.iter().enumerate()
    {
        parent.into_iter().for_each(|parent| parents[process].set(position + 1, parent));
        branches.extend(others.iter().map(|&other| TreeLink {
            frames: since(position),
            ends: [process.min(other), process.max(other)],
            is_directed: false,
        }));
    }
    let rooted = parents.into_iter().enumerate().flat_map(|(child, spans)| {
        let spans = spans.0.into_iter().filter(move |span| span.1 != child);
        spans.map(move |(frames, parent)| TreeLink {
            frames,
            ends: [child, parent],
            is_directed: true,
        })
    });
    branches.into_iter().unique_by(|branch| branch.ends).chain(rooted).collect()
}

pub(super) fn in_flight(message: &Message) -> Frames {
    message.since + 1..message.ended.map_or(NEVER, |step| step + 1)
}

/// For each process, its latest announcement that carries a result, such as `total(6)`.
pub(super) fn results(recording: &Recording) -> Vec<Spans<&str>> {
    let is_result = |(key, text): &(&String, &String)| {
        [TOTAL.word, STATE.word].contains(&key.as_str()) && text.contains('(')
    };
    let mut results = vec![Spans::new(""); recording.processes.len()];
    for (step, frame) in recording.steps.iter().zip(1..) {
        let latest = step.announced_keys.iter().zip(&step.announced).rfind(is_result);
        latest.into_iter().for_each(|(_, text)| results[step.process].set(frame, text));
    }
    results
}

/// For each step, whether the labels of its arrows say all that its own text does.
pub(super) fn described_by_arrows(recording: &Recording) -> Vec<bool> {
    let mut described = vec![false; recording.steps.len()];
    for message in recording.messages.iter().filter(|message| !message.text.is_empty()) {
        described[message.sent] |=
            matches!(recording.steps[message.sent].kind, Kind::Send | Kind::Lie);
        if let Some(step) = message.ended.filter(|_| message.fate == Fate::Received) {
            described[step] |= recording.steps[step].kind == Kind::Receive;
        }
    }
    described
}

/// A step in words, without the name of its process.
pub(super) struct Account {
    pub(super) cause: String,
    /// Whether the cause begins with a verb, and so can follow the name of the process.
    pub(super) is_verb: bool,
    effects: Vec<String>,
}

impl Account {
    /// Such as `receives Ack(2) from 3; announces inside`.
    pub(super) fn sentence(self) -> String {
        self.effects.into_iter().fold(self.cause, followed_by)
    }
}

/// Two clauses with a semicolon between them.
pub(super) fn followed_by(first: String, second: String) -> String {
    say!("figure-clauses", first, second)
}

/// Each step's account. Sends and receipts are worded anew, whatever the language of the recording.
pub(super) fn accounts(recording: &Recording) -> impl Iterator<Item = Account> {
    let named = || recording.messages.iter().filter(|message| !message.text.is_empty());
    let mut sent = named().filter(|m| m.since == m.sent).into_group_map_by(|message| message.sent);
    let received = named().filter(|message| message.fate == Fate::Received);
    let received: FxHashMap<_, _> = received.map(|message| (message.ended, message)).collect();
    let shown = |process: usize| &recording.processes[process].shown;
    recording.steps.iter().enumerate().map(move |(position, step)| {
        let sent = sent.remove(&position).unwrap_or_default();
        let alike = sent.iter().chunk_by(|message| &message.text);
        let mut sends = alike.into_iter().map(|(message, all)| {
            let receivers = crate::text::list(all.map(|message| shown(message.to)), 8);
            say!("event-sends", message, receivers)
        });
        let transfer = match step.kind {
            Kind::Send => sends.next(),
            Kind::Receive => received.get(&Some(position)).map(|message| {
                say!("event-receives", message = message.text, sender = shown(message.from))
            }),
            _ => None,
        };
        // A log does not name its messages, but its own text may begin with one of these verbs.
        let is_verb = transfer.is_some()
            || step.kind == Kind::Receive && step.untranslated.is_some()
            || matches!(step.text.split([' ', ';']).next(), Some("receives" | "sends"));
        let text = transfer.unwrap_or_else(|| step.text.clone());
        let cause = match (&step.name, step.kind) {
            (Some(name), _) if text.is_empty() => name.clone(),
            (Some(name), _) => format!("{text} ({name})"),
            (None, _) if !text.trim().is_empty() => text,
            (None, Kind::Send) => say!("figure-a-send"),
            (None, Kind::Receive) => say!("figure-a-receipt"),
            (None, kind) => format!("{kind:?}").to_lowercase(),
        };
        let announced = step.announced.iter().map(|what| say!("figure-announces", what));
        let effects = step.remarks.iter().cloned().chain(announced).chain(sends).collect();
        Account { cause, is_verb, effects }
    })
}
