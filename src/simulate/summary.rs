//! How a run ended, and what it cost.

use crate::error::Error;
use crate::model::PidSet;
use crate::model::faults::{ByFault, Fault};
use crate::model::limits::Limit;
use crate::model::network::Quantity;
use crate::problem::{Class, Outcome, Property, Verdict, Violation};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Only optional steps remain, and all is well.
    Finished,
    /// The schedule ended while some step was still owed.
    Paused,
    /// The schedule ends in a fair cycle that starves nobody.
    Cycling,
    /// Every request is served, though messages may go on for ever.
    Served,
    /// The system has stayed legitimate for a while, though it may go on for ever.
    Settled,
    Violated(Violation),
    Limit(Limit),
}

/// Why the steps of a schedule or a real run cannot be followed further.
pub(crate) enum Stop {
    Ended(Ending),
    Refused(Error),
}

impl From<Ending> for Stop {
    fn from(ending: Ending) -> Self {
        Self::Ended(ending)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) properties: Vec<Property>,
    pub(crate) ending: Ending,
    /// If the run ended in an overrun, a sentence that says where.
    pub(crate) overrun: Option<String>,
    /// A violation of a causal property, which does not stop a run, with the number of its step.
    pub(crate) causal_violation: Option<(u64, Violation)>,
    pub(crate) outcome: Outcome,
    /// In the order of the vocabulary.
    pub(crate) messages_by_type: Vec<u64>,
    pub(crate) bits: u64,
    pub(crate) depth: u32,
    /// Its time as a cost, in the [unit](super::Job::unit) of its job. `None` if the run is too large to measure it.
    pub(crate) time: Option<u64>,
    pub(crate) steps: u64,
    pub(crate) elapsed: Quantity,
    /// Messages sent and not received, those to oneself included.
    pub(crate) undelivered: u64,
    /// How many faults of each kind happened.
    pub(crate) faults: ByFault<u64>,
    /// The processes that are down at the end, of which nothing is demanded.
    pub(crate) crashed: PidSet,
    /// A remark on a flaw in the outcome that crashes have caused, and that the problem allows.
    pub(crate) caveat: Option<String>,
    /// How many transfers, broadcasts or operations the application made.
    pub(crate) transfers: u64,
    /// Whether it ended where only optional steps remain.
    pub(crate) is_stuck: bool,
    /// How many steps come before the cycle, if the schedule marks one.
    pub(crate) cycle_from: Option<u64>,
}

impl Summary {
    /// Whether the run broke a property or ended in an overrun.
    pub(crate) fn has_failed(&self) -> bool {
        self.violations().next().is_some() || self.overrun.is_some()
    }

    pub(crate) fn violations(&self) -> impl Iterator<Item = &Violation> {
        self.dated_violations().map(|(_, violation)| violation)
    }

    pub(crate) fn messages(&self) -> u64 {
        self.messages_by_type.iter().sum()
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = (Fault, u64)> {
        Fault::ALL.into_iter().zip(self.faults).filter(|entry| entry.1 > 0)
    }

    /// Each violation, with the number of steps that led to it.
    pub(crate) fn dated_violations(&self) -> impl Iterator<Item = (u64, &Violation)> {
        let stopping = match &self.ending {
            Ending::Violated(violation) => Some((self.steps, violation)),
            _ => None,
        };
        stopping
            .into_iter()
            .chain(self.causal_violation.iter().map(|(step, violation)| (*step, violation)))
    }

    pub(crate) fn limit(&self) -> Option<Limit> {
        match self.ending {
            Ending::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match self.ending {
            _ if self.violations().next().is_some() => Verdict::Violated,
            Ending::Limit(_) => Verdict::Incomplete,
            _ => Verdict::Holds,
        }
    }

    /// `None` for a liveness property if the schedule stops before the end, since it cannot be judged yet.
    pub(crate) fn verdict_on(&self, property: &Property) -> Option<Verdict> {
        if self.violations().any(|violation| violation.property() == property.name) {
            return Some(Verdict::Violated);
        }
        match self.ending {
            _ if property.class == Class::Waived => Some(Verdict::Waived),
            Ending::Finished | Ending::Cycling | Ending::Served | Ending::Settled => {
                Some(Verdict::Holds)
            }
            Ending::Paused => property.is_safety().then_some(Verdict::Holds),
            Ending::Violated(_) | Ending::Limit(_) => Some(Verdict::Incomplete),
        }
    }
}
