//! The search for an order of the operations of one key, a turn at a time.

use super::objects::Object;
use super::operations::Recorded;
use crate::error::Result;
use crate::problem::linearizability::{Operation, Progress, Search};

const STEPS_A_TURN: u64 = 4096;
/// A search that has taken this many steps for each operation is joined by a generous one.
const STEPS_AN_OPERATION: u64 = 16;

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
    /// The time of the latest reply that the exact search has come to, and for how many turns it has come no further.
    furthest: usize,
    turns_stuck: u64,
}

/// The search that has found no order, if the attempt ends so.
pub(super) type Ending = Option<Search<u32>>;

impl Attempt {
    pub(super) fn new(operations: &[Operation]) -> Self {
        let has_unanswered = operations.iter().any(|own| own.ends.is_none());
        let patience = has_unanswered.then_some(STEPS_AN_OPERATION * operations.len() as u64);
        Self { searches: Vec::new(), patience, steps: 0, furthest: 0, turns_stuck: 0 }
    }

    /// The time of the reply at which it is stuck, and the steps that it has spent there. It says so each time that those have doubled.
    pub(super) fn stuck_at(&self) -> Option<(usize, u64)> {
        self.turns_stuck
            .is_power_of_two()
            .then_some((self.furthest, self.turns_stuck * STEPS_A_TURN))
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
        let before = std::mem::replace(&mut self.furthest, self.searches[0].furthest());
        self.turns_stuck = if before == self.furthest { self.turns_stuck + 1 } else { 0 };
        Ok(None)
    }
}
