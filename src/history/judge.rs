//! Searches the operations of each key for an order. The searches take turns, so that a hard key hides no violation at another.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::excerpt::{self, Excerpt};
use super::objects::Object;
use super::operations::Recorded;
use crate::error::Result;
use crate::model::limits::{Limit, Watch};
use crate::problem::linearizability::{Operation, Progress, Search};

const STEPS_A_TURN: u64 = 4096;
/// A search that has taken this many steps for each operation is joined by a generous one.
const STEPS_AN_OPERATION: u64 = 16;

pub(crate) enum Judgement {
    Linearizable,
    Violated(Excerpt),
    Unknown(Limit),
}

/// The operations of one key.
pub(super) struct Part<'a> {
    pub(super) recorded: Vec<&'a Recorded>,
    pub(super) operations: Vec<Operation>,
    pub(super) takes_key: bool,
}

/// An exact search, and after a while a generous one. If even that finds no order, there is none.
pub(super) struct Attempt {
    searches: Vec<Search<u32>>,
    /// The steps to take before the generous search begins, unless it has.
    patience: Option<u64>,
    pub(super) steps: u64,
}

/// The search that has found no order, if the attempt ends so.
pub(super) type Ending = Option<Search<u32>>;

impl Attempt {
    pub(super) fn new(operations: &[Operation]) -> Self {
        let has_unanswered = operations.iter().any(|own| own.ends.is_none());
        let patience = has_unanswered.then_some(STEPS_AN_OPERATION * operations.len() as u64);
        Self { searches: Vec::new(), patience, steps: 0 }
    }

    /// `None` if it is not over.
    pub(super) fn take_turn(
        &mut self,
        object: &mut Object,
        operations: &[Operation],
        until: usize,
    ) -> Result<Option<Ending>> {
        if self.searches.is_empty()
            || self.patience.take_if(|patience| self.steps > *patience).is_some()
        {
            let mut search = Search::new(operations, until);
            search.is_generous = !self.searches.is_empty();
            search.begin(0, |_| false);
            self.searches.push(search);
        }
        for position in 0..self.searches.len() {
            self.steps += STEPS_A_TURN;
            match self.searches[position]
                .advance(STEPS_A_TURN, &mut |&state, call| object.apply(state, call))?
            {
                Progress::Exhausted => return Ok(Some(Some(self.searches.swap_remove(position)))),
                Progress::Found(_) if position == 0 => return Ok(Some(None)),
                Progress::Found(_) => self.searches.truncate(1),
                Progress::Paused => {}
            }
        }
        Ok(None)
    }
}

/// `file` is where the `history` has been read.
pub(crate) fn judge(
    object: &mut Object,
    file: &str,
    history: &[Recorded],
    watch: &mut Watch,
) -> Result<Judgement> {
    let takes_key = history.iter().all(|own| !own.key.is_null())
        && history
            .iter()
            .any(|own| own.value.is_null() && own.reply.is_some() && object.takes_key(own))
        || !history.is_empty()
            && history.iter().all(|own| !own.key.is_null() && object.takes_key(own));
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
        match attempt.take_turn(object, &part.operations, usize::MAX)? {
            Some(Some(failed)) => {
                let time = failed.furthest();
                drop((failed, open));
                return excerpt::of(object, part, time, watch).map(Judgement::Violated);
            }
            Some(None) => {}
            None => open.push_back((part, attempt)),
        }
        if let Some(limit) = watch.visit(1).err().filter(|_| !open.is_empty()) {
            return Ok(Judgement::Unknown(limit));
        }
    }
    Ok(Judgement::Linearizable)
}
