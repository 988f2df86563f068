//! Searches the operations of each key for an order. The searches take turns, so that a hard key hides no violation at another.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::attempt::{Attempt, Part};
use super::excerpt::{self, Excerpt};
use super::keys;
use super::objects::Object;
use super::operations::Recorded;
use crate::error::Result;
use crate::model::limits::{Limit, Watch};

pub(crate) enum Judgement {
    Linearizable,
    Violated(Excerpt),
    Unknown(Limit),
}

/// `file` is where the `history` has been read.
pub(crate) fn judge(
    object: &mut Object,
    file: &str,
    history: &[Recorded],
    watch: &mut Watch,
) -> Result<Judgement> {
    let takes_key = keys::takes_key(object, history);
    let mut parts = IndexMap::<_, Part>::new();
    for recorded in history {
        let part = parts.entry((!takes_key).then_some(&recorded.key)).or_insert(Part {
            recorded: Vec::new(),
            operations: Vec::new(),
            takes_key,
        });
        let operation = object
            .operation(recorded, takes_key)
            .map_err(|error| error.at(format_args!("{file}:{}", recorded.line)))?;
        part.operations.push(operation);
        part.recorded.push(recorded);
    }
    object.merge_states(true);
    let mut open =
        VecDeque::from_iter(parts.values().map(|part| (part, Attempt::new(&part.operations))));
    while let Some((part, mut attempt)) = open.pop_front() {
        let ending = attempt.take_turn(object, &part.operations, usize::MAX)?;
        let failure = match (ending, attempt.stuck_at()) {
            (Some(ending), _) => ending.map(|failed| failed.furthest()),
            (None, Some((time, steps)))
                if excerpt::is_refuted_nearby(object, part, time, steps, watch)? =>
            {
                Some(time)
            }
            (None, _) => {
                open.push_back((part, attempt));
                None
            }
        };
        if let Some(time) = failure {
            drop(open);
            return excerpt::of(object, part, time, watch).map(Judgement::Violated);
        }
        if let Some(limit) = watch.visit(1).err().filter(|_| !open.is_empty()) {
            return Ok(Judgement::Unknown(limit));
        }
    }
    Ok(Judgement::Linearizable)
}
