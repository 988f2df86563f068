//! What a run achieved.

use crate::model::Pid;
use crate::text::Phrase;

/// What a run achieved, in the terms of its problem. Lists are indexed by [`Pid::index`].
///
/// ```
/// use jeton::{Algorithm, Ids, Outcome, Pid, Scenario};
/// let scenario = Scenario::new("ring:5".parse()?).ids(Ids::Descending);
/// let run = Algorithm::named("chang-roberts")?.run(&scenario)?;
/// assert_eq!(run.outcome(), &Outcome::Leader(Some(Pid::FIRST)));
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// How many processes are informed.
    Informed(usize),
    /// Each process's parent.
    Parents(Vec<Option<Pid>>),
    /// The total, if one was announced.
    Total(Option<u64>),
    /// Who entered the critical section, in order.
    Entries(Vec<Pid>),
    /// The process whose id was announced, if the announcements name just one.
    Leader(Option<Pid>),
    /// The links announced as branches, each as (lower end, higher end), in ascending order.
    Branches(Vec<(Pid, Pid)>),
    /// A snapshot.
    #[non_exhaustive]
    Snapshot {
        /// How many processes have recorded their state.
        recorded: usize,
        /// The transfers that were made and delivered before the cut, as (from, to, value).
        delivered: Vec<(Pid, Pid, u64)>,
        /// The transfers recorded as being in their channels, as (from, to, value).
        in_channels: Vec<(Pid, Pid, u64)>,
    },
    /// Whether termination has been announced.
    Detected(bool),
    /// Who holds a privilege of a stabilising ring.
    Privileged(Vec<Pid>),
    /// The algorithm solves no stated problem.
    None,
    /// The value that each process has decided.
    Decisions(Vec<Option<u64>>),
    /// For each process that has decided, whether it has committed.
    Commits(Vec<Option<bool>>),
    /// What each process has delivered: in order of delivery under total order, else ascending.
    Deliveries(Vec<Vec<u64>>),
    /// Each process that has finished a read, with the value that its latest read returned.
    Reads(Vec<(Pid, Option<u64>)>),
}

impl Outcome {
    /// A warning if nothing was achieved, since doing nothing satisfies every safety property.
    pub(crate) fn emptiness(&self) -> Option<Phrase> {
        match self {
            Self::Decisions(all) if all.iter().all(Option::is_none) => {
                Some(phrase!("nothing-decided"))
            }
            Self::Commits(all) if all.iter().all(Option::is_none) => {
                Some(phrase!("nothing-decided"))
            }
            Self::Deliveries(all) if all.iter().all(Vec::is_empty) => {
                Some(phrase!("nothing-delivered"))
            }
            Self::Reads(all) if all.is_empty() => Some(phrase!("nothing-read")),
            _ => None,
        }
    }
}
