//! Preconditions: what a step needs of other processes, which its own cell cannot tell.

use smallvec::SmallVec;

use super::handlers::MessageId;
use super::locals::{Local, Locals};
use crate::model::Pid;
use crate::model::step::Step;

/// What must be true of a state for a step to be possible in it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Precondition {
    None,
    Down(Pid),
    Up(Pid),
    /// At least this many of these processes are up.
    Quorate(usize, Vec<Pid>),
    /// That process is up, and a false suspicion is left in the budget.
    Mistaken(Pid),
    /// No other step is owed, and no timer that is set has a shorter delay.
    Patient {
        delay_ticks: u64,
    },
}

/// The parts of a state that preconditions read.
pub(crate) struct Situation {
    pub(crate) locals: SmallVec<[Local; 8]>,
    pub(crate) suspicions_left: bool,
    /// The delay of the patient timers that may expire; `None` while anything else is owed.
    pub(crate) due_delay_ticks: Option<u64>,
}

impl Precondition {
    pub(crate) fn holds(&self, situation: &Situation) -> bool {
        let is_down = |process: Pid| situation.locals[process.index()].lifecycle.is_down();
        match *self {
            Self::None => true,
            Self::Quorate(least, ref senders) => {
                senders.iter().filter(|&&sender| !is_down(sender)).count() >= least
            }
            Self::Down(process) => is_down(process),
            Self::Up(process) => !is_down(process),
            Self::Mistaken(process) => situation.suspicions_left && !is_down(process),
            Self::Patient { delay_ticks } => situation.due_delay_ticks == Some(delay_ticks),
        }
    }
}

impl Locals<'_> {
    pub(crate) fn precondition(&self, local: Local, step: &Step<MessageId>) -> Precondition {
        match *step {
            Step::Suspect { other, is_false: true } => Precondition::Mistaken(other),
            Step::Suspect { other, .. } => Precondition::Down(other),
            Step::Trust(other) => Precondition::Up(other),
            Step::Quorum { number, .. }
                if let Some((least, senders)) = &self.handlers.quorum(number).needs_up =>
            {
                Precondition::Quorate(*least, senders.clone())
            }
            Step::Lose(ref lost) if lost.is_due_to_crash && !local.lifecycle.is_down() => {
                Precondition::Down(lost.from)
            }
            Step::Timer(timer) if self.system.has_patient_timers() => {
                Precondition::Patient { delay_ticks: self.detection(local).delays[&timer] }
            }
            _ => Precondition::None,
        }
    }
}
