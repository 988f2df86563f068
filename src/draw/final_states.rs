//! The state of each process at the end of a run: what it waits for, and its variables.

use std::collections::HashSet;

use super::focus::Focus;
use super::style::{FAINT, STRONG, UNSURE, clipped, paint};
use super::table;
use crate::model::announcement::Role;
use crate::model::{Channels, Pid, System};
use crate::text::{self, Phrase, printable};
use crate::trace::{History, words};

const MAX_PROCESSES: usize = 12;
const WIDEST_VALUE: usize = 80;

/// The table of final states, or `None` if there is nothing to say of any process.
pub(crate) fn final_states(system: &System, history: &History, focus: &Focus) -> Option<String> {
    const CRASHED: Option<Phrase> = Some(phrase!("final-crashed"));
    const LIAR: Option<Phrase> = Some(phrase!("final-liar"));
    let mut stages = vec![None; history.variables.len()];
    stages
        .iter_mut()
        .zip(system.network.processes())
        .filter(|(_, process)| system.liars.contains(*process))
        .for_each(|(stage, _)| *stage = LIAR);
    for event in &history.events {
        stages[event.process.index()] = match event.role() {
            Some(Role::Inside) => Some(phrase!("final-inside")),
            Some(Role::Waiting) if system.requesters.is_empty() => Some(phrase!("final-operating")),
            Some(Role::Waiting) => Some(phrase!("final-waiting")),
            Some(Role::Plain) => None,
            Some(Role::Crashed) => CRASHED,
            _ => continue,
        };
    }
    let naming = |process| system.shown(process);
    let mut unread = vec![Vec::new(); stages.len()];
    for transfer in history.undelivered.values().filter(|sent| !focus.hides(&sent.label.kind)) {
        let label = clipped(&transfer.label.text(&naming), WIDEST_VALUE);
        let sender = system.shown(transfer.from);
        unread[transfer.to.index()].push(say!("final-message-from", label, sender));
    }
    // Only a few processes are listed. Those that wait, are inside or have crashed are picked
    // first, then the one that took the last step, then those with messages to receive.
    let last = history.events.last().map(|event| event.process);
    let mut processes: Vec<Pid> = system.network.processes().take(stages.len()).collect();
    processes.sort_by_key(|&p| {
        (stages[p.index()].is_none(), Some(p) != last, unread[p.index()].is_empty())
    });
    let hidden = processes.split_off(processes.len().min(MAX_PROCESSES)).len();
    processes.sort_unstable();

    // A range of layers has many variables, and most have never changed.
    let changes = history.events.iter().zip(&history.changes);
    let changed: HashSet<(Pid, &str)> = changes
        .flat_map(|(event, changes)| changes.iter().map(|change| (event.process, &*change.name)))
        .collect();
    let is_idle_in_a_layer = |process, name: &str| {
        name.contains('.')
            && history.changes.len() == history.events.len()
            && !changed.contains(&(process, name))
    };

    let mut rows = Vec::new();
    for process in processes {
        let variables = history.variables[process.index()].fields().into_iter().filter(|field| {
            field.0 != words::SUSPENDED
                && stages[process.index()] != LIAR
                && focus.shows(field.0)
                && !is_idle_in_a_layer(process, field.0)
        });
        let variables = variables.map(|(name, value)| {
            format!("{} = {}", words::variable(name), clipped(&value.text(&naming), WIDEST_VALUE))
        });
        let unread = &unread[process.index()];
        let messages = printable(&text::list(unread, 4)).into_owned();
        let unread = match system.channels {
            _ if unread.is_empty() => String::new(),
            Channels::Registers => say!("final-can-read", messages),
            _ if stages[process.index()] == CRASHED => say!("final-never-received", messages),
            _ if history.is_stuck => say!("final-declines", messages),
            _ => say!("final-yet-to-receive", messages),
        };
        let lines = [
            stages[process.index()].map(|stage| paint(UNSURE, stage)).unwrap_or_default(),
            printable(&variables.collect::<Vec<_>>().join(", ")).into_owned(),
            unread,
        ];
        let obstacles = history
            .obstacles
            .get(process.index())
            .filter(|_| stages[process.index()] != LIAR)
            .into_iter()
            .flatten();
        let obstacles = obstacles.take(6).map(|obstacle| paint(UNSURE, printable(obstacle)));
        let lines = lines.into_iter().chain(obstacles).filter(|line| super::style::width(line) > 0);
        let names = std::iter::once(system.shown(process)).chain(std::iter::repeat(String::new()));
        rows.extend(names.zip(lines).map(|(name, line)| [name, line]));
    }
    if rows.is_empty() {
        return None;
    }
    rows.extend(
        (hidden > 0).then(|| ["…".to_owned(), paint(FAINT, say!("final-more", n = hidden))]),
    );
    Some(format!("{}\n{}", paint(STRONG, say!("final-title")), table::aligned(rows)))
}
