//! What the search of one case finds.

use crate::error::{Error, Result};
use crate::model::limits::Limit;
use crate::text::grouped;
use crate::trace::Schedule;
use serde::{Deserialize, Serialize};

pub(crate) enum Answer {
    Holds,
    /// The schedule is a counterexample that the simulator has yet to replay.
    Violated(Box<Schedule>),
    Unknown(Limit),
}

impl Answer {
    pub(crate) fn halted(halt: Halt) -> Result<Self> {
        match halt {
            Halt::Limit(limit) => Ok(Self::Unknown(limit)),
            Halt::Refused(error) => Err(error),
        }
    }
}
pub(crate) struct Finding {
    pub(crate) answer: Answer,
    /// How many states the search stored, or passed through on a chain.
    pub(crate) states: u64,
    pub(crate) costs: Option<Costs>,
    /// A run that takes the most messages.
    pub(crate) worst: Option<Schedule>,
    /// How many random runs were cut off at the limit on steps.
    pub(crate) cut_runs: u64,
    /// The bound on the backlog, if that bound withheld any request.
    pub(crate) backlog: Option<usize>,
    /// The expected messages, if costs were asked of an algorithm with coins.
    pub(crate) expected_messages: Option<Extremes>,
    /// With costs, whether some cycle of states sends a message.
    pub(crate) sends_in_cycle: bool,
    /// The probability of each `chance` of the job.
    pub(crate) chances: Vec<Extremes>,
    /// With coins, the number of states among which a scheduler can keep the counterexample going.
    pub(crate) trap: Option<usize>,
}

/// The least and the most of a measure, over all schedulers and first states. `most` may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extremes {
    pub(crate) least: f64,
    pub(crate) most: f64,
}

impl Extremes {
    pub(crate) fn joined(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// The least and the most, to the nine digits that are sure. The most is `None` if there is no bound.
    pub(crate) fn rounded(self) -> (f64, Option<f64>) {
        let rounded = |value: f64| format!("{value:.8e}").parse().unwrap_or(value);
        (rounded(self.least), self.most.is_finite().then(|| rounded(self.most)))
    }
}

impl Finding {
    pub(crate) fn new(answer: Answer) -> Self {
        Self {
            answer,
            states: 0,
            costs: None,
            worst: None,
            cut_runs: 0,
            backlog: None,
            expected_messages: None,
            sends_in_cycle: false,
            chances: Vec::new(),
            trap: None,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Halt {
    Limit(Limit),
    Refused(Error),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// Exact costs over all complete runs: those that end with every request made.
///
/// ```
/// use jeton::{Algorithm, Scenario, Search};
/// let scenario = Scenario::new("complete:4".parse()?);
/// let check = Algorithm::named("echo")?.check_with(&scenario, &Search::new().costs())?;
/// let costs = check.costs().expect("echo holds");
/// assert_eq!((costs.min_messages(), costs.max_messages(), costs.outcomes()), (18, Some(18), 16));
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    pub(crate) least: u64,
    pub(crate) most: Option<u64>,
    pub(crate) outcomes: u128,
}

impl Costs {
    /// The fewest messages in any run.
    pub fn min_messages(&self) -> u64 {
        self.least
    }

    /// The most messages in any run; `None` if runs can take any number, and still end.
    pub fn max_messages(&self) -> Option<u64> {
        self.most
    }

    /// How many distinct trees, leaders or orders of entry the runs give.
    /// Over several networks or ways to give out ids, the most in any one.
    pub fn outcomes(&self) -> u128 {
        self.outcomes
    }

    pub(crate) fn messages(&self) -> String {
        match self.most {
            Some(most) if most == self.least => grouped(most),
            Some(most) => say!("range-between", least = grouped(self.least), most = grouped(most)),
            None => say!("range-without-bound", least = grouped(self.least)),
        }
    }

    /// Whether the worst run here takes more messages than any of `other`.
    pub(crate) fn exceeds(&self, other: &Self) -> bool {
        self.most.unwrap_or(u64::MAX) > other.most.unwrap_or(u64::MAX)
    }

    pub(crate) fn joined(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.zip(other.most).map(|(a, b)| a.max(b)),
            outcomes: self.outcomes.max(other.outcomes),
        }
    }
}
