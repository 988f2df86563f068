//! Cuts a history that is not linearizable down to a short part that is not either.
//!
//! Each cut only allows more orders, so the part would be linearizable if the whole were.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value as Json;

use super::attempt::{Attempt, Ending, Part};
use super::objects::Object;
use super::operations::{Recorded, written};
use crate::error::Result;
use crate::model::limits::Watch;
use crate::problem::linearizability::{Nature, Operation};

/// The steps that all the searches for a shorter part may take, and that one may.
const MAX_STEPS: u64 = 4_000_000;
const MAX_STEPS_EACH: u64 = 400_000;
const MAX_POSSIBLE: usize = 32;

pub(crate) struct Excerpt {
    /// Each has its call in words, such as `cas(1, 2)`, and its result if that matters.
    pub(crate) operations: Vec<(Recorded, String, Option<String>)>,
    /// The position of the one whose reply no order can give.
    pub(crate) failing: usize,
    /// All the replies that it could have got, if they are known.
    pub(crate) possible: Option<Vec<Json>>,
}

/// Some operations, each with its position in the part of the history that they come from.
type Kept = Vec<(usize, Operation)>;

struct Cutter<'a> {
    object: &'a mut Object,
    /// The time of the reply that fails.
    until: usize,
    steps_left: u64,
    watch: &'a mut Watch,
}

impl Cutter<'_> {
    /// `None` if the search does not end soon.
    fn search(&mut self, kept: &Kept) -> Result<Option<Ending>> {
        let operations = Vec::from_iter(kept.iter().map(|own| own.1));
        let (mut attempt, mut ending) = (Attempt::new(&operations), None);
        while ending.is_none()
            && attempt.steps < MAX_STEPS_EACH.min(self.steps_left)
            && self.watch.look_again().is_ok()
        {
            ending = attempt.take_turn(self.object, &operations, self.until)?;
        }
        self.steps_left = self.steps_left.saturating_sub(attempt.steps);
        Ok(ending)
    }

    fn fails(&mut self, kept: &Kept) -> Result<bool> {
        Ok(matches!(self.search(kept)?, Some(Some(_))))
    }

    /// The operations since some recent write, if even those fail.
    fn recent(&mut self, kept: &Kept, failing: Operation) -> Result<Option<Kept>> {
        let is_start = |own: &Operation| {
            own.nature == Nature::Overwrites && own.ends.is_some_and(|ends| ends < failing.begins)
        };
        let (starts, mut back) =
            (Vec::from_iter(kept.iter().rev().map(|own| own.1).filter(is_start)), 0);
        while let Some(&first) = starts.get(back).filter(|_| self.steps_left > 0) {
            let later = since(kept, first);
            if self.fails(&later)? {
                return Ok(Some(later));
            }
            back += 1 + back / 4;
        }
        Ok(None)
    }

    fn shortened(&mut self, kept: Kept, failing: Operation) -> Result<Kept> {
        let mut kept = self.recent(&kept, failing)?.unwrap_or(kept);
        // Reads are taken out in ever smaller groups.
        let is_read = |own: &&(usize, Operation)| {
            own.1.nature == Nature::Reads && own.1.begins != failing.begins
        };
        let mut size = kept.iter().filter(is_read).count();
        while size > 0 && self.steps_left > 0 {
            for group in kept.iter().filter(is_read).map(|own| own.0).collect_vec().chunks(size) {
                let fewer = Vec::from_iter(
                    kept.iter().copied().filter(|own| group.binary_search(&own.0).is_err()),
                );
                if self.steps_left == 0 {
                    break;
                } else if self.fails(&fewer)? {
                    kept = fewer;
                }
            }
            size /= 2;
        }
        Ok(kept)
    }

    fn possible(&mut self, mut kept: Kept, failing: usize) -> Result<Option<Vec<Json>>> {
        self.object.merge_states(false);
        self.steps_left = MAX_STEPS;
        let (own, Some(Some(search))) = (kept[failing].1, self.search(&kept)?) else {
            return Ok(None);
        };
        let states = BTreeSet::from_iter(search.states_after(own.begins).copied());
        let mut results: BTreeSet<u32> = states
            .into_iter()
            .map(|state| self.object.run(state, own.call).map(|found| found.1))
            .try_collect()?;
        // A write that nothing reads may never have been placed, so what each one leaves is tried too.
        for (_, other) in kept.iter().filter(|other| other.1.nature == Nature::Overwrites) {
            let state = self.object.run(0, other.call)?.0;
            results.insert(self.object.run(state, own.call)?.1);
        }
        let mut possible = Vec::new();
        for result in results {
            kept[failing].1.call = self.object.with_reply(own.call, Some(result));
            match self.search(&kept)? {
                Some(None) if possible.len() < MAX_POSSIBLE => {
                    possible.push(self.object.json(result))
                }
                Some(Some(_)) => {}
                _ => return Ok(None),
            }
        }
        possible.sort_by_cached_key(|value| (value.as_i64(), value.to_string()));
        Ok(Some(possible))
    }
}

/// The operations from `first` on, which overwrites the state. One that overlaps it may have come before, and so is optional.
fn since(kept: &Kept, first: Operation) -> Kept {
    let mut later = Kept::new();
    for &(position, own) in
        kept.iter().filter(|own| own.1.ends.is_none_or(|ends| ends > first.begins))
    {
        if own.begins == first.begins || Some(own.begins) > first.ends {
            later.push((position, own));
        } else if own.nature != Nature::Reads {
            later.push((position, Operation { ends: None, ..own }));
        }
    }
    later
}

/// The operations that bear on the replies up to the time `until`. A read that ends later, or never, does not.
fn up_to(part: &Part, until: usize) -> Kept {
    let matters = |own: &Operation| {
        own.begins < until
            && (own.nature != Nature::Reads || own.ends.is_some_and(|ends| ends <= until))
    };
    part.operations.iter().copied().enumerate().filter(|own| matters(&own.1)).collect()
}

fn position(kept: &Kept, until: usize) -> usize {
    kept.iter().position(|own| own.1.ends == Some(until)).expect("the reply is kept")
}

/// Whether this many `steps` show that no order comes past the reply at `until`, from the latest operations alone.
pub(super) fn is_refuted_nearby(
    object: &mut Object,
    part: &Part,
    until: usize,
    steps: u64,
    watch: &mut Watch,
) -> Result<bool> {
    let kept = up_to(part, until);
    let mut cutter = Cutter { object, until, steps_left: steps, watch };
    Ok(cutter.recent(&kept, kept[position(&kept, until)].1)?.is_some())
}

/// `until` is the time of a reply of `part` that no order comes past.
pub(super) fn of(
    object: &mut Object,
    part: &Part,
    until: usize,
    watch: &mut Watch,
) -> Result<Excerpt> {
    let kept = up_to(part, until);
    let (failing, mut cutter) =
        (kept[position(&kept, until)].1, Cutter { object, until, steps_left: MAX_STEPS, watch });
    let kept = cutter.shortened(kept, failing)?;
    let (failing, mut operations) = (position(&kept, until), Vec::new());
    for recorded in kept.iter().map(|own| part.recorded[own.0]) {
        let (signature, arguments) = (
            cutter.object.signature(recorded)?.1,
            cutter.object.arguments(recorded, part.takes_key)?,
        );
        let key = Some(&recorded.key).filter(|key| !key.is_null() && !part.takes_key);
        let call =
            format!("{}({})", recorded.f, key.into_iter().chain(arguments).map(written).join(", "));
        let result =
            recorded.result(signature.is_test).filter(|_| signature.has_result).map(written);
        operations.push((recorded.clone(), call, result));
    }
    Ok(Excerpt { operations, failing, possible: cutter.possible(kept, failing)? })
}
