//! Names what keeps growing in a search that reached a limit. It is a hint, not a proof.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::explore::Exploration;
use super::machine::CellId;
use crate::model::Pid;
use crate::model::step::Step;
use crate::model::value::Value;
use crate::text;

/// How many of the latest cells are looked at, at each of three depths.
const SAMPLE: usize = 2000;
/// Fewer are, if their values are so large that it takes longer than this.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Channel { from: Pid, to: Pid },
    Variable(String),
    Field { kind: String },
}

/// A sentence on the things that are larger at each third of the search's depth than before.
pub(super) fn diagnosis(exploration: &Exploration) -> Option<String> {
    let (levels, system) = (&exploration.cells_by_level, exploration.machine.locals.system);
    let ends = [
        *levels.get(levels.len() / 3)?,
        levels[levels.len() * 2 / 3],
        exploration.machine.cell_count(),
    ];
    let [early, middle, late] = ends.map(|end| sizes(exploration, end));
    // In a finite system, counts up to the number of processes are the rule.
    let usual = if system.is_unbounded() { 2 } else { system.network.size().max(3) as u128 };
    let size = |sizes: &BTreeMap<Thing, u128>, thing| sizes.get(thing).copied().unwrap_or(0);
    let mut growing: Vec<(&Thing, u128)> = late
        .iter()
        .map(|(thing, &last)| (thing, last))
        .filter(|&(thing, last)| {
            size(&early, thing) < size(&middle, thing) && size(&middle, thing) < last
        })
        .filter(|&(thing, last)| {
            last > if matches!(thing, Thing::Channel { .. }) { 3 } else { usual }
        })
        .collect();
    growing.sort_by_key(|&(thing, last)| {
        (matches!(thing, Thing::Field { .. }), std::cmp::Reverse(last))
    });
    growing.dedup_by(|a, b| matches!((a.0, b.0), (Thing::Channel { .. }, Thing::Channel { .. })));
    let phrases = growing.iter().take(3).map(|&(thing, last)| match thing {
        &Thing::Channel { from, to } => {
            let (from, to, held) =
                (system.shown(from), system.shown(to), text::count(last, "message"));
            format!("the channel from {from} to {to} ({held} so far)")
        }
        Thing::Variable(name) => format!("the variable `{name}` ({} so far)", text::grouped(last)),
        Thing::Field { kind } => format!("what `{kind}` carries ({} so far)", text::grouped(last)),
    });
    let verb = if growing.len() == 1 { "keeps" } else { "keep" };
    (!growing.is_empty())
        .then(|| format!("The states may be endless: {} {verb} growing.", text::list(phrases, 3)))
}

/// The largest size of each thing, in the cells just before `end`.
fn sizes(exploration: &Exploration, end: usize) -> BTreeMap<Thing, u128> {
    let (machine, mut sizes) = (&exploration.machine, BTreeMap::new());
    let locals = &machine.locals;
    let mut note = |thing, size: u128| {
        let largest = sizes.entry(thing).or_insert(0);
        *largest = size.max(*largest);
    };
    let started = Instant::now();
    for cell in (end.saturating_sub(SAMPLE)..end).rev().take_while(|_| started.elapsed() < PATIENCE)
    {
        let (local, inbox) = machine.content(cell as CellId);
        for (name, value) in locals.handlers.value(locals.local(local).variables).fields() {
            note(Thing::Variable(name.to_owned()), magnitude(value));
        }
        for channel in
            inbox.chunk_by(|&a, &b| locals.event(a).1.sender() == locals.event(b).1.sender())
        {
            if let &(to, Step::Receive { from, message }) = locals.event(channel[channel.len() - 1])
            {
                note(Thing::Channel { from, to }, channel.len() as u128);
                let label = locals.handlers.label(message);
                note(
                    Thing::Field { kind: label.kind },
                    label.fields.iter().map(magnitude).max().unwrap_or(0),
                );
            }
        }
    }
    sizes
}

/// The largest number in `value`, or the length of its longest collection.
fn magnitude(value: &Value) -> u128 {
    let largest = |parts: &mut dyn Iterator<Item = &Value>| parts.map(magnitude).max().unwrap_or(0);
    match value {
        Value::Integer(number) => number.unsigned_abs(),
        Value::Real(number) => number.abs() as u128,
        Value::Text(text) => text.len() as u128,
        Value::List(parts) | Value::Set(parts) => {
            largest(&mut parts.iter()).max(parts.len() as u128)
        }
        Value::Tuple(parts) | Value::Symbol(_, parts) => largest(&mut parts.iter()),
        Value::Map(entries) => {
            largest(&mut entries.iter().map(|entry| &entry.1)).max(entries.len() as u128)
        }
        Value::Record(fields) => largest(&mut fields.iter().map(|field| &field.1)),
        Value::None | Value::Bool(_) | Value::Process(_) => 0,
    }
}
