//! The values that the variables chosen with `--show` take in the course of a run.

use itertools::Itertools;

use super::timeline::Spans;
use crate::error::{Error, Result};
use crate::text::excerpt;
use crate::trace::Recording;

pub(super) struct Variables<'a> {
    /// For each process, each chosen variable's name and values.
    pub(super) values: Vec<Vec<(&'a str, Spans<&'a str>)>>,
    /// The name of each process. `arrays` names the lists that always have one entry for each
    /// process, and whose entries are therefore shown under these names.
    processes: Vec<&'a str>,
    arrays: Vec<&'a str>,
}

impl<'a> Variables<'a> {
    pub(super) fn new(recording: &'a Recording, names: &'a [String]) -> Result<Self> {
        let names: Vec<&str> = names.iter().map(String::as_str).unique().collect();
        let processes = recording.processes.iter().enumerate();
        let first = processes.map(|(position, process)| (0, position, &process.variables));
        let later =
            recording.steps.iter().zip(1..).map(|(s, frame)| (frame, s.process, &s.changes));
        let blank: Vec<_> = names.iter().map(|&name| (name, Spans::new(""))).collect();
        let mut values = vec![blank; recording.processes.len()];
        let mut known = indexmap::IndexSet::new();
        for (frame, process, changes) in first.chain(later).filter(|_| !names.is_empty()) {
            for (name, value) in changes {
                known.insert(name.as_str());
                let chosen = values[process].iter_mut().find(|chosen| chosen.0 == name);
                chosen.into_iter().for_each(|chosen| chosen.1.set(frame, value));
            }
        }
        if let Some(name) = names.iter().find(|name| !known.contains(**name)) {
            let error = match known.is_empty() {
                true => Error::new(say!("figure-no-variables")),
                false => Error::new(say!("figure-unknown-variable", name = excerpt(name)))
                    .suggesting(name, known),
            };
            return Err(error.at("--show"));
        }
        let processes = recording.processes.iter().map(|process| &*process.shown).collect_vec();
        let has_value = |spans: &Spans<&str>| spans.0.iter().any(|(_, value)| !value.is_empty());
        let is_array = |&(rank, _): &(usize, &str)| {
            let mut all = values
                .iter()
                .map(|own| &own[rank].1)
                .filter(|spans| has_value(spans))
                .flat_map(|spans| &spans.0);
            all.all(|(_, value)| {
                items(value, ['[', ']']).is_some_and(|all| all.len() == processes.len())
            })
        };
        let arrays = names.into_iter().enumerate().filter(is_array).map(|(_, name)| name).collect();
        // A process has only the variables of its own role.
        values.iter_mut().for_each(|own| own.retain(|(_, spans)| has_value(spans)));
        Ok(Self { values, processes, arrays })
    }

    /// The keys and values of an array, or of a map such as `{1: asked, 2: (3, 4)}`.
    pub(super) fn entries(&self, name: &str, shown: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
        if self.arrays.contains(&name) {
            return Some(self.processes.iter().copied().zip(items(shown, ['[', ']'])?).collect());
        }
        items(shown, ['{', '}'])?.into_iter().map(|item| item.split_once(": ")).collect()
    }

    pub(super) fn values(&self, process: usize, frame: usize) -> impl Iterator<Item = String> {
        self.values[process]
            .iter()
            .map(move |(name, spans)| format!("{name} = {}", spans.get(frame)))
    }

    /// The changes that `step` made. For a map these are single entries, as in `date[2] = 1`.
    pub(super) fn changes(&self, process: usize, step: usize) -> Vec<String> {
        let change = |(name, spans): &(&str, Spans<&'a str>)| {
            let (old, new) = (*spans.get(step), *spans.get(step + 1));
            let changed =
                self.entries(name, old).zip(self.entries(name, new)).and_then(|(old, new)| {
                    let has_same_keys = old.iter().map(|e| e.0).eq(new.iter().map(|e| e.0));
                    let changed = new.iter().zip(&old).filter(|(new, old)| new != old);
                    let lines = changed.map(|((key, value), _)| format!("{name}[{key}] = {value}"));
                    Some(lines.collect_vec()).filter(|lines| has_same_keys && lines.len() <= 3)
                });
            changed
                .unwrap_or_else(|| Vec::from_iter((old != new).then(|| format!("{name} = {new}"))))
        };
        self.values[process].iter().flat_map(change).collect()
    }
}

/// What stands between the commas of `shown`, if it has these brackets.
fn items(shown: &str, [open, close]: [char; 2]) -> Option<Vec<&str>> {
    let mut depth = 0;
    let parts = shown.strip_prefix(open)?.strip_suffix(close)?.split(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    });
    Some(parts.map(str::trim).filter(|part| !part.is_empty()).collect())
}
