//! Questions about the events of a recording. An event is known by the position of its step.

use itertools::Itertools;
use serde::Serialize;

use crate::error::{Error, Result, refuse};
use crate::model::name::{composed, position};
use crate::text::excerpt;
use crate::trace::recording::{Fate, Message, Recording};

pub(crate) struct Events<'a> {
    pub(crate) recording: &'a Recording,
    /// For each process, its events in the order in which they happen.
    of_process: Vec<Vec<usize>>,
    /// For each step, its place among its process's events, from 1; 0 if it is no event.
    ranks: Vec<usize>,
}

/// How one event is related to another by happened-before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Relation {
    Before,
    Same,
    After,
    Concurrent,
}

pub(crate) struct Pairs {
    pub(crate) ordered: u64,
    pub(crate) concurrent: u64,
}

/// A cut: the first few events of each process, with the messages that cross it.
pub(crate) struct Cut<'a> {
    /// `C1` for the first of those that are asked for, `C2` for the second, and so on.
    pub(crate) name: String,
    /// For each process, how many of its events are inside the cut.
    pub(crate) counts: Vec<usize>,
    /// The messages received inside the cut and sent outside. It is consistent if there are none.
    pub(crate) orphans: Vec<&'a Message>,
    /// The messages sent inside the cut and not received inside it.
    pub(crate) in_transit: Vec<&'a Message>,
}

impl<'a> Events<'a> {
    pub(crate) fn new(recording: &'a Recording) -> Self {
        let mut of_process = vec![Vec::new(); recording.processes.len()];
        let mut ranks = vec![0; recording.steps.len()];
        for (event, step) in recording.steps.iter().enumerate().filter(|(_, s)| s.kind.is_event()) {
            of_process[step.process].push(event);
            ranks[event] = of_process[step.process].len();
        }
        Self { recording, of_process, ranks }
    }

    pub(crate) fn count(&self) -> usize {
        self.of_process.iter().map(Vec::len).sum()
    }

    /// Every event: all those of the first process, then all those of the second, and so on.
    pub(crate) fn all(&self) -> impl Iterator<Item = usize> {
        self.of_process.iter().flatten().copied()
    }

    /// The event's place among those of its process, from 1.
    pub(super) fn rank(&self, event: usize) -> usize {
        self.ranks[event]
    }

    /// The name that a diagram gives the event, or else `2:3` for the third event of process 2.
    pub(crate) fn name(&self, event: usize) -> String {
        let step = &self.recording.steps[event];
        let process = &self.recording.processes[step.process].name;
        step.name.clone().unwrap_or_else(|| format!("{process}:{}", self.ranks[event]))
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let Recording { steps, processes, .. } = self.recording;
        // Spaces before the name are padding, unless a process's own name starts with them.
        let named = |process| position(processes.iter().map(|known| &*known.name), process);
        let is_exact = |(process, _)| named(process).is_some();
        let name =
            if name.rsplit_once(':').is_some_and(is_exact) { name.trim_end() } else { name.trim() };
        let own_name = composed(name);
        if let Some(event) = steps.iter().position(|step| step.name.as_deref() == Some(&own_name)) {
            return Ok(event);
        }
        let ranked = name.rsplit_once(':').and_then(|(p, rank)| Some((p, rank.parse().ok()?)));
        let Some((process, rank)): Option<(_, usize)> = ranked else {
            let error = Error::new(say!("event-unknown", name = excerpt(name)))
                .suggesting(name, steps.iter().flat_map(|step| &step.name));
            let help = error.help().map_or_else(|| say!("event-unknown-help"), str::to_owned);
            return Err(error.with_help(help));
        };
        let own = named(process).or_else(|| position(processes.iter().map(|p| &*p.shown), process));
        let unknown = || {
            Error::new(say!("event-unknown-process", name = excerpt(process)))
                .suggesting(process, processes.iter().map(|p| &p.name))
        };
        let own = &self.of_process[own.ok_or_else(unknown)?];
        rank.checked_sub(1).and_then(|index| own.get(index).copied()).ok_or_else(|| {
            let events = say!("n-events", n = own.len());
            Error::new(say!("event-out-of-range", name = excerpt(name), events))
        })
    }

    /// The events in a list that was split at commas. Names that contain a comma are joined again.
    pub(crate) fn find_all(&self, mut pieces: &[&str]) -> Result<Vec<usize>> {
        let names =
            self.recording.processes.iter().flat_map(|process| [&process.name, &process.shown]);
        let commas = names.map(|name| name.matches(',').count()).max().unwrap_or(0);
        let mut events = Vec::new();
        while !pieces.is_empty() {
            let first = |length: usize| Ok((self.find(&pieces[..length].join(","))?, length));
            let longer =
                || (2..=pieces.len().min(commas + 1)).find_map(|length| first(length).ok());
            let (event, length) = first(1).or_else(|error: Error| longer().ok_or(error))?;
            events.push(event);
            pieces = &pieces[length..];
        }
        Ok(events)
    }

    /// Counts the ordered and the concurrent pairs of events without comparing any. The sum of a
    /// vector stamp is one more than the number of events that happened before its event.
    pub(crate) fn pairs(&self) -> Pairs {
        let sums = self.recording.stamps().flatten();
        let sums = sums.map(|stamps| stamps.vector.iter().map(|(_, count)| count).sum::<u64>());
        let (ordered, events) = (sums.map(|sum| sum - 1).sum(), self.count() as u64);
        Pairs { ordered, concurrent: events * events.saturating_sub(1) / 2 - ordered }
    }

    /// The events, sorted by Lamport stamp and then by process.
    pub(crate) fn total_order(&self) -> Vec<usize> {
        let times = self.recording.lamport_times();
        self.all().sorted_by_key(|&event| times[event]).collect()
    }

    /// For each step, how it is related to `event`.
    pub(crate) fn relations(&self, event: usize) -> Vec<Relation> {
        let mut causes = self.recording.senders();
        for (earlier, later) in self.of_process.iter().flat_map(|own| own.iter().tuple_windows()) {
            causes[*later].push(*earlier);
        }
        let mut relations = vec![Relation::Concurrent; causes.len()];
        relations[event] = Relation::Same;
        for step in (0..=event).rev() {
            if relations[step] != Relation::Concurrent {
                causes[step].iter().for_each(|&cause| relations[cause] = Relation::Before);
            }
        }
        for step in event + 1..causes.len() {
            let follows = |&cause: &usize| cause == event || relations[cause] == Relation::After;
            if causes[step].iter().any(follows) {
                relations[step] = Relation::After;
            }
        }
        relations
    }

    /// One cut for each of `edges`, which are lists with commas. An error names its cut if there are several.
    pub(crate) fn cuts(&self, edges: &[String]) -> Result<Vec<Cut<'a>>> {
        let cut = |(edge, number): (&String, usize)| {
            let (name, edge) = (format!("C{number}"), edge.split(',').collect_vec());
            self.cut(&name, &edge)
                .map_err(|error| if edges.len() > 1 { error.at(name) } else { error })
        };
        edges.iter().zip(1..).map(cut).collect()
    }

    /// The cut that `edge` describes. That is either the last event inside for each process that
    /// has one, or the number of events inside for every process.
    fn cut(&self, name: &str, edge: &[&str]) -> Result<Cut<'a>> {
        let counts = match edge.iter().map(|count| count.trim().parse()).try_collect() {
            Ok(counts) if edge.iter().any(|name| self.find(name).is_err()) => {
                self.checked(counts)?
            }
            _ => self.counts_up_to(edge)?,
        };
        let is_inside =
            |event: usize| self.ranks[event] <= counts[self.recording.steps[event].process];
        let (mut orphans, mut in_transit) = (Vec::new(), Vec::new());
        for message in &self.recording.messages {
            let is_received =
                message.fate == Fate::Received && message.ended.is_some_and(is_inside);
            match (is_inside(message.sent), is_received) {
                (false, true) => orphans.push(message),
                (true, false) => in_transit.push(message),
                _ => {}
            }
        }
        Ok(Cut { name: name.to_owned(), counts, orphans, in_transit })
    }

    fn checked(&self, counts: Vec<usize>) -> Result<Vec<usize>> {
        if counts.len() != self.of_process.len() {
            refuse!(
                "cut-wrong-length",
                n = counts.len(),
                processes = say!("n-processes", n = self.of_process.len())
            );
        }
        for (process, count) in self.recording.processes.iter().zip(&counts) {
            if *count > 0 {
                self.find(&format!("{}:{count}", process.name))?;
            }
        }
        Ok(counts)
    }

    fn counts_up_to(&self, edge: &[&str]) -> Result<Vec<usize>> {
        let mut counts = vec![0; self.of_process.len()];
        for event in self.find_all(edge)? {
            let process = self.recording.steps[event].process;
            if std::mem::replace(&mut counts[process], self.ranks[event]) > 0 {
                let process = excerpt(&self.recording.processes[process].shown);
                return Err(Error::new(say!("cut-two-events", process))
                    .with_help(say!("cut-two-events-help")));
            }
        }
        Ok(counts)
    }
}
