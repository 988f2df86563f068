//! The values that a false property has read, for the sentence that reports it.

use std::cell::RefCell;

use indexmap::IndexMap;
use itertools::Itertools;

use super::evaluator::{Evaluator, View};
use crate::listing::program::OwnProperty;
use crate::listing::value::Value;
use crate::model::Pid;
use crate::model::value::Value as Shown;
use crate::text;

/// The most values that are shown of one variable, or of one type of message.
const MAX_VALUES: usize = 12;
/// The most characters of one value. Only a value that has run away is so long.
const MAX_WIDTH: usize = 10_000;

/// A sentence that lists the values, with a space before it. It is empty if `property` reads no
/// variable and no message.
pub(super) fn values_read(property: &OwnProperty, evaluator: &mut Evaluator) -> String {
    let (program, site) = (evaluator.program, evaluator.site);
    let Some(view) = evaluator.view else { return String::new() };
    let read =
        if property.is_local() { Vec::new() } else { processes_read(property, evaluator, view) };
    let variables = property.variables.iter().filter_map(|&slot| {
        let (name, value) = (&program.variables[slot].name, |at| &(view.variables)(at)[slot]);
        if property.is_local() {
            let is_own = program.variables[slot].role.is_none_or(|role| role.contains(site.me()));
            return is_own.then(|| format!("{name} = {}", written(&value(site.me()).shown())));
        }
        let mut holders = IndexMap::<&Value, Vec<Pid>>::new();
        let has_it = |process: &&Pid| {
            program.variables[slot].role.is_none_or(|role| role.contains(**process))
        };
        read.iter()
            .filter(has_it)
            .for_each(|&process| holders.entry(value(process)).or_default().push(process));
        let is_read = !holders.is_empty();
        let holders = abridged(holders.into_iter().collect(), |(value, _)| value);
        let groups = holders.0.into_iter().map(|(value, processes)| {
            let (processes, others) = abridged(processes, |process| process);
            let shown = processes.into_iter().sorted().map(|process| site.system.shown(process));
            say!(
                "evidence-value-at",
                value = written(&value.shown()),
                processes = text::list(shown.chain(more(others)), usize::MAX)
            )
        });
        is_read.then(|| format!("{name} = {}", groups.chain(more(holders.1)).join(", ")))
    });
    let shared = property.shared.iter().map(|&slot| {
        format!("{} = {}", program.variables[slot].name, written(&view.shared[slot].shown()))
    });
    let variables = variables.chain(shared).collect_vec();
    let messages = property.messages.iter().filter_map(|&kind| {
        let (name, all) = (&program.messages[kind].name, evaluator.in_transit(kind as u32).ok()?);
        let all = all.collection().ok()?;
        let labels = all.members().dedup().filter_map(|fields| {
            let fields = fields.collection().ok()?.members().map(Value::shown).collect_vec();
            (!fields.is_empty()).then(|| written(&Shown::Symbol(name.clone(), fields)))
        });
        let labels = labels.enumerate().collect();
        let (labels, others) = abridged(labels, |(position, _)| position);
        let labels = labels.into_iter().map(|(_, label)| label).chain(more(others)).join(", ");
        Some(match labels.is_empty() {
            true => say!("evidence-in-transit", n = all.len(), name),
            false => say!("evidence-in-transit-listed", n = all.len(), name, labels),
        })
    });
    let all = variables.into_iter().chain(messages);
    all.reduce(|first, second| say!("evidence-both", first, second))
        .map(|values| format!(" {}", say!("evidence-read", values)))
        .unwrap_or_default()
}

/// The processes whose variables `property` reads, in the order of the latest read of each. `all` and
/// `any` stop at the member that settles them, so the last ones are to blame.
fn processes_read(property: &OwnProperty, evaluator: &Evaluator, view: &View) -> Vec<Pid> {
    let reads = RefCell::new(Vec::new());
    let variables = |process| {
        reads.borrow_mut().push(process);
        (view.variables)(process)
    };
    let noting = View { variables: &variables, ..*view };
    let mut again = Evaluator::new(evaluator.program, evaluator.site);
    (again.view, again.round) = (Some(&noting), evaluator.round);
    _ = again.function(&property.test, view.shared);
    let mut read = reads.take().into_iter().rev().unique().collect_vec();
    read.reverse();
    read
}

/// Shortens `items` if there are more than [`MAX_VALUES`], and returns how many it left out. It keeps
/// those that most likely break a property: the least, the greatest, and the last ones.
fn abridged<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> &K) -> (Vec<T>, usize) {
    let count = items.len();
    let extremes = [items.iter().map(&key).position_min(), items.iter().map(&key).position_max()];
    let is_kept = |position: usize| {
        count <= MAX_VALUES || extremes.contains(&Some(position)) || position + 4 >= count
    };
    let kept = items
        .into_iter()
        .enumerate()
        .filter(|item| is_kept(item.0))
        .map(|item| item.1)
        .collect_vec();
    let left_out = count - kept.len();
    (kept, left_out)
}

fn more(left_out: usize) -> Option<String> {
    (left_out > 0).then(|| say!("list-more", n = left_out))
}

fn written(value: &Shown) -> String {
    text::cut(&value.text(&|process| process.to_string()), MAX_WIDTH).into_owned()
}
