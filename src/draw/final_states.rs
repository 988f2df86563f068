//! The state of each process at the end of a run: what it waits for, and its variables.

use std::collections::HashSet;

use super::focus::Focus;
use super::style::{FAINT, STRONG, UNSURE, clipped, paint};
use super::table;
use crate::model::announcement::Role;
use crate::model::{Channels, Pid, System};
use crate::text::{self, printable};
use crate::trace::History;

const MAX_PROCESSES: usize = 12;
const WIDEST_VALUE: usize = 80;

/// The table of final states, or `None` if there is nothing to say of any process.
pub(crate) fn final_states(system: &System, history: &History, focus: &Focus) -> Option<String> {
    const CRASHED: &str = "has crashed";
    const LIAR: &str = "is a liar";
    let mut stages = vec![""; history.variables.len()];
    stages
        .iter_mut()
        .zip(system.network.processes())
        .filter(|(_, process)| system.liars.contains(*process))
        .for_each(|(stage, _)| *stage = LIAR);
    for event in &history.events {
        stages[event.process.index()] = match event.role() {
            Some(Role::Inside) => "is inside",
            Some(Role::Waiting) if system.requesters.is_empty() => "has an operation under way",
            Some(Role::Waiting) => "waits to enter",
            Some(Role::Plain) => "",
            Some(Role::Crashed) => CRASHED,
            _ => continue,
        };
    }
    let naming = |process| system.shown(process);
    let mut unread = vec![Vec::new(); stages.len()];
    for transfer in history.undelivered.values().filter(|sent| !focus.hides(&sent.label.kind)) {
        let label = clipped(&transfer.label.text(&naming), WIDEST_VALUE);
        unread[transfer.to.index()].push(format!("{label} from {}", system.shown(transfer.from)));
    }
    // Only a few processes are listed. Those that wait, are inside or have crashed are picked
    // first, then the one that took the last step, then those with messages to receive.
    let last = history.events.last().map(|event| event.process);
    let mut processes: Vec<Pid> = system.network.processes().take(stages.len()).collect();
    processes.sort_by_key(|&p| {
        (stages[p.index()].is_empty(), Some(p) != last, unread[p.index()].is_empty())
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
            field.0 != "suspended at"
                && stages[process.index()] != LIAR
                && focus.shows(field.0)
                && !is_idle_in_a_layer(process, field.0)
        });
        let variables = variables.map(|(name, value)| {
            format!("{name} = {}", clipped(&value.text(&naming), WIDEST_VALUE))
        });
        let unread = &unread[process.index()];
        let verb = match system.channels {
            Channels::Registers => "can read",
            _ if stages[process.index()] == CRASHED => "has not received",
            _ if history.is_stuck => "declines",
            _ => "has yet to receive",
        };
        let lines = [
            paint(UNSURE, stages[process.index()]),
            printable(&variables.collect::<Vec<_>>().join(", ")).into_owned(),
            if unread.is_empty() {
                String::new()
            } else {
                format!("{verb} {}", printable(&text::list(unread, 4)))
            },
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
        (hidden > 0)
            .then(|| ["…".to_owned(), paint(FAINT, format!("and {} more", text::grouped(hidden)))]),
    );
    Some(format!("{}\n{}", paint(STRONG, "After the last step"), table::aligned(rows)))
}
