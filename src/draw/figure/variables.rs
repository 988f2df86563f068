//! The variables that a figure shows: as a table for each process, and as changes beside events.

use itertools::Itertools;

use super::Brief;
use super::canvas::{ALWAYS, Canvas, Frames, Ink};
use super::lettering::{NORMAL, SMALL};
use super::timeline::Spans;
use crate::draw::geometry::{Area, point};
use crate::error::{Error, Result};
use crate::trace::Recording;

const LONGEST_VALUE: usize = 40;
/// A map with more keys is written on one line.
const MOST_COLUMNS: usize = 8;
const ROW: f64 = 14.0;

pub(super) struct Variables<'a> {
    /// For each process, each chosen variable's name and values.
    values: Vec<Vec<(&'a str, Spans<&'a str>)>>,
    /// The names of processes, and the lists that always have an entry for each.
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
                true => Error::new("the input records no variables"),
                false => Error::unknown("variable", name, known),
            };
            return Err(error.at("--show"));
        }
        let processes = recording.processes.iter().map(|process| &*process.shown).collect_vec();
        let is_array = |&(rank, _): &(usize, &str)| {
            let mut all = values.iter().flat_map(|own| &own[rank].1.0);
            all.all(|(_, value)| {
                items(value, ['[', ']']).is_some_and(|all| all.len() == processes.len())
            })
        };
        let arrays = names.into_iter().enumerate().filter(is_array).map(|(_, name)| name).collect();
        Ok(Self { values, processes, arrays })
    }

    /// The keys and values of an array, or of a map such as `{1: asked, 2: (3, 4)}`.
    fn entries(&self, name: &str, shown: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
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

    /// What `step` changed; of a map, only the entries, as in `date[2] = 1`.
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

    /// The values of `process` in `frames`. Maps are rows under their keys.
    pub(super) fn table(&self, brief: &Brief, process: usize, frames: &Frames) -> Canvas {
        let rows_of = |process: usize| {
            self.values[process].iter().map(|(name, spans)| Row::new(self, name, spans, frames))
        };
        let rows = rows_of(process).collect_vec();
        // The tables of a few processes are compared at a glance, so their columns are alike.
        let peers = if self.values.len() <= MOST_COLUMNS {
            0..self.values.len()
        } else {
            process..process + 1
        };
        let peers = peers.flat_map(rows_of).collect_vec();
        let (mut canvas, mut y) = (Canvas::default(), 0.0);
        let spell = |words: &str| brief.spell(words, LONGEST_VALUE);
        let (faint, edge) = (SMALL.inked(Ink::Slate), Some(Ink::Grey.pen(0.6)));
        for group in rows.chunk_by(|a, b| a.keys == b.keys) {
            let keys = &group[0].keys;
            let alike = peers.iter().filter(|peer| group.iter().any(|row| row.name == peer.name));
            let values = alike.flat_map(|row| &row.cells).flat_map(|cell| &cell.0);
            let widths = values.map(|v| v.1).chain(keys.clone()).map(|v| NORMAL.width(&spell(v)));
            let width = widths.fold(8.0, f64::max) * 1.08 + 7.0;
            let middle = |column: usize, y: f64| point((column as f64 + 0.5) * width, y);
            for (column, key) in keys.iter().enumerate() {
                canvas.centred(&ALWAYS, &spell(key), faint, middle(column, y + 1.0));
            }
            y += if keys.is_empty() { 0.0 } else { ROW };
            for row in group {
                let name = spell(row.name);
                canvas.centred(&ALWAYS, &name, NORMAL, point(-NORMAL.width(&name) / 2.0 - 4.0, y));
                for (column, cell) in row.cells.iter().enumerate() {
                    let area = Area::upright(middle(column, y), point(width, ROW));
                    canvas.rectangle(&ALWAYS, area, Ink::White, edge);
                    for (frames, value) in &cell.0 {
                        let is_news = brief.is_film() && frames.start > 0;
                        let fresh = frames.start..frames.start + usize::from(is_news);
                        canvas.rectangle(&fresh, area, Ink::Cream, edge);
                        canvas.centred(&fresh, &spell(value), NORMAL.bold(), area.centre);
                        canvas.centred(
                            &(fresh.end..frames.end),
                            &spell(value),
                            NORMAL,
                            area.centre,
                        );
                    }
                }
                y += ROW;
            }
        }
        canvas
    }
}

struct Row<'a> {
    name: &'a str,
    /// None unless the variable is a small map.
    keys: Vec<&'a str>,
    cells: Vec<Spans<&'a str>>,
}

impl<'a> Row<'a> {
    fn new(
        variables: &Variables<'a>,
        name: &'a str,
        spans: &Spans<&'a str>,
        frames: &Frames,
    ) -> Self {
        // The value just before tells which cells are news in the first frame.
        let first = frames.start.saturating_sub(usize::from(frames.len() > 1));
        let seen = spans.0.iter().filter(|(own, _)| own.end > first && own.start < frames.end);
        let seen =
            seen.map(|(own, value)| (if own.start <= first { 0 } else { own.start }, *value));
        let seen = seen.collect_vec();
        let maps: Option<Vec<_>> =
            seen.iter().map(|(_, value)| variables.entries(name, value)).collect();
        let maps = maps.unwrap_or_default();
        let mut keys = maps.iter().flatten().map(|entry| entry.0).unique().collect_vec();
        if keys.len() > MOST_COLUMNS {
            keys.clear();
        }
        let mut cells = vec![Spans::new(""); keys.len().max(1)];
        for (rank, &(frame, whole)) in seen.iter().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                let entry =
                    |key: &&str| maps[rank].iter().find(|e| e.0 == *key).map_or("", |e| e.1);
                cell.set(frame, keys.get(column).map_or(whole, entry));
            }
        }
        Self { name, keys, cells }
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
