//! The steps that a process can take, and the faults that can befall it.

use super::faults::Fault;
use super::timer::TimerId;
use super::{Input, Pid};
use crate::error::Error;

/// One atomic step of one process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step<M> {
    Start,
    Input(Input),
    Receive {
        from: Pid,
        message: M,
    },
    Action(u32),
    /// An action that fairness does not owe.
    OptionalAction(u32),
    /// In shared state, an action that is taken at the same instant as the next step of the run.
    JointAction(u32),
    /// The first step of a process in a round, unless that is its start.
    Round,
    /// A liar sends this message.
    Lie {
        to: Pid,
        message: M,
    },
    /// A lie together with its receipt. Only a search takes the two as one step.
    Misled {
        from: Pid,
        message: M,
    },
    /// A quorum rule fires on messages that a search has not delivered. The search has numbered the quorum.
    Quorum {
        number: u32,
        is_owed: bool,
    },
    Timer(TimerId),
    /// The first step after a restart, in place of the start, if the algorithm has a recovery handler.
    Recover,
    /// The failure detector begins to suspect `other`, which is down unless the suspicion `is_false`.
    Suspect {
        other: Pid,
        is_false: bool,
    },
    Trust(Pid),
    /// The process stops.
    Crash,
    /// The process is created again, and keeps only its stable variables.
    Restart,
    /// A loss or a duplicate counts as a step of the channel's receiver.
    Lose(Envelope<M>),
    Duplicate(Envelope<M>),
}

/// A message in a channel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Envelope<M> {
    pub(crate) from: Pid,
    pub(crate) message: M,
    /// How many equal messages are ahead of it in its channel.
    pub(crate) older_copies: u32,
    /// Whether a crash at one end of the channel causes this loss, which then spends no budget.
    pub(crate) is_due_to_crash: bool,
}

impl<M> Envelope<M> {
    /// The oldest copy of `message` in the channel from `from`.
    pub(crate) fn new(from: Pid, message: M) -> Self {
        Self { from, message, older_copies: 0, is_due_to_crash: false }
    }

    /// The step by which `fault` strikes it, if that is a fault of channels.
    pub(crate) fn struck_by(self, fault: Fault) -> Option<Step<M>> {
        match fault {
            Fault::Lose => Some(Step::Lose(self)),
            Fault::Duplicate => Some(Step::Duplicate(self)),
            Fault::Crash | Fault::Restart | Fault::Liar => None,
        }
    }

    fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Envelope<N> {
        Envelope {
            from: self.from,
            message: convert(&self.message),
            older_copies: self.older_copies,
            is_due_to_crash: self.is_due_to_crash,
        }
    }
}

impl<M> Step<M> {
    /// Whether a fair run need never take this step.
    pub(crate) fn is_optional(&self) -> bool {
        match self {
            Self::Input(input) => input.kind().is_optional,
            Self::Suspect { is_false, .. } => *is_false,
            Self::OptionalAction(_) | Self::Lie { .. } | Self::Misled { .. } => true,
            Self::Quorum { is_owed, .. } => !is_owed,
            _ => self.fault().is_some(),
        }
    }

    /// The fault whose budget it spends.
    pub(crate) fn budgeted_fault(&self) -> Option<Fault> {
        self.fault().filter(|_| !matches!(self, Self::Lose(envelope) if envelope.is_due_to_crash))
    }

    /// Whether it is a fault or a suspicion, either of which may excuse an abort.
    pub(crate) fn is_disturbance(&self) -> bool {
        self.fault().is_some() || matches!(self, Self::Suspect { .. })
    }

    #[inline]
    pub(crate) fn fault(&self) -> Option<Fault> {
        match self {
            Self::Crash => Some(Fault::Crash),
            Self::Restart => Some(Fault::Restart),
            Self::Lose(_) => Some(Fault::Lose),
            Self::Duplicate(_) => Some(Fault::Duplicate),
            _ => None,
        }
    }

    /// The message that it receives, loses or doubles, as (sender, message, older copies).
    pub(crate) fn envelope(&self) -> Option<(Pid, &M, usize)> {
        match self {
            Self::Receive { from, message } => Some((*from, message, 0)),
            Self::Lose(envelope) | Self::Duplicate(envelope) => {
                Some((envelope.from, &envelope.message, envelope.older_copies as usize))
            }
            _ => None,
        }
    }

    pub(crate) fn sender(&self) -> Option<Pid> {
        match self {
            Self::Receive { from, .. } => Some(*from),
            _ => None,
        }
    }

    /// The same step, with its message in another form.
    pub(crate) fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Step<N> {
        match self {
            Self::Start => Step::Start,
            Self::Input(input) => Step::Input(*input),
            Self::Receive { from, message } => {
                Step::Receive { from: *from, message: convert(message) }
            }
            Self::Action(action) => Step::Action(*action),
            Self::OptionalAction(action) => Step::OptionalAction(*action),
            Self::JointAction(action) => Step::JointAction(*action),
            Self::Round => Step::Round,
            Self::Lie { to, message } => Step::Lie { to: *to, message: convert(message) },
            Self::Misled { from, message } => {
                Step::Misled { from: *from, message: convert(message) }
            }
            &Self::Quorum { number, is_owed } => Step::Quorum { number, is_owed },
            Self::Timer(timer) => Step::Timer(*timer),
            Self::Recover => Step::Recover,
            &Self::Suspect { other, is_false } => Step::Suspect { other, is_false },
            Self::Trust(other) => Step::Trust(*other),
            Self::Crash => Step::Crash,
            Self::Restart => Step::Restart,
            Self::Lose(envelope) => Step::Lose(envelope.map(convert)),
            Self::Duplicate(envelope) => Step::Duplicate(envelope.map(convert)),
        }
    }
}

/// The error for code that gave two different results from the same state.
pub(crate) fn not_deterministic(evidence: &str) -> Error {
    Error::new(evidence).with_help(say!("determinism-help"))
}
