//! Synchronous rounds. Every process takes its first step of the round, and then all that is due is received.

use rustc_hash::FxHashSet;

use crate::model::step::Step;
use crate::model::{Pid, System};
use crate::text::Phrase;

/// How far a process is in the current round.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Due,
    Begun,
    Receiving,
}

pub(in crate::simulate) struct Rounds {
    /// This is 0 until the first round begins.
    pub(in crate::simulate) number: u64,
    stages: Vec<Stage>,
    /// How many processes have yet to take their first step of this round.
    to_begin: usize,
    /// How many messages are to be received in this round, and in the next.
    pub(in crate::simulate) in_flight: [usize; 2],
    /// The liar, the receiver and the type of each lie of this round.
    pub(in crate::simulate) lied: FxHashSet<(Pid, Pid, usize)>,
    /// Whether no further round would change anything, unless a lie or an input comes.
    pub(in crate::simulate) is_quiet: bool,
    pub(in crate::simulate) last_receipt: u64,
}

impl Rounds {
    pub(in crate::simulate) fn new(system: &System) -> Self {
        let (number, to_begin, in_flight, lied, is_quiet, last_receipt) = Default::default();
        Self {
            number,
            stages: vec![Stage::Begun; system.network.size()],
            to_begin,
            in_flight,
            lied,
            is_quiet,
            last_receipt,
        }
    }

    pub(in crate::simulate) fn is_between(&self) -> bool {
        self.to_begin == 0 && self.in_flight[0] == 0
    }

    /// Whether every process has begun the round, so that messages and inputs can come.
    pub(in crate::simulate) fn is_receiving(&self) -> bool {
        self.to_begin == 0 && self.number > 0
    }

    /// In `step`, a message is given by its type.
    pub(in crate::simulate) fn objection(
        &self,
        process: Pid,
        step: &Step<usize>,
    ) -> Option<Phrase> {
        let stage = self.stages[process.index()];
        match *step {
            Step::Start | Step::Round if self.to_begin > 0 => {
                (stage != Stage::Due).then_some(phrase!("objection-round-begun"))
            }
            Step::Start | Step::Round if !self.is_between() => {
                Some(phrase!("objection-messages-due"))
            }
            Step::Start | Step::Round => self.is_quiet.then_some(phrase!("objection-quiet")),
            Step::Crash => (stage == Stage::Receiving && !self.is_between())
                .then_some(phrase!("objection-late-crash")),
            Step::Restart => Some(phrase!("objection-restart")),
            Step::Lose(_) | Step::Duplicate(_) => None,
            _ if !self.is_receiving() => Some(phrase!("objection-round-not-begun")),
            Step::Lie { to, message } => self
                .lied
                .contains(&(process, to, message))
                .then_some(phrase!("objection-second-lie")),
            _ => None,
        }
    }

    /// Takes note of a step that is about to be taken, and returns the round of any message that it sends.
    /// `live` is the number of processes that are up.
    pub(in crate::simulate) fn note(
        &mut self,
        process: Pid,
        step: &Step<usize>,
        live: usize,
    ) -> u64 {
        let is_first = matches!(step, Step::Start | Step::Round);
        if is_first && self.to_begin == 0 {
            (self.number, self.to_begin, self.in_flight) =
                (self.number + 1, live, [self.in_flight[1], 0]);
            self.stages.fill(Stage::Due);
            self.lied.clear();
        }
        let stage = &mut self.stages[process.index()];
        match *step {
            Step::Start | Step::Round | Step::Crash => {
                self.to_begin -= usize::from(std::mem::replace(stage, Stage::Begun) == Stage::Due)
            }
            Step::Receive { .. } => (*stage, self.last_receipt) = (Stage::Receiving, self.number),
            Step::Input(_) => *stage = Stage::Receiving,
            Step::Lie { to, message } => _ = self.lied.insert((process, to, message)),
            _ => {}
        }
        self.number + u64::from(matches!(step, Step::Receive { .. } | Step::Input(_)))
    }

    /// The count of the messages that are to be received in this `round`.
    pub(in crate::simulate) fn in_flight(&mut self, round: u64) -> &mut usize {
        &mut self.in_flight[usize::from(round > self.number)]
    }
}
