//! The options of a check.

use super::family::Family;
use crate::check::search::reduction::Proviso;
use crate::model::Fault;
use crate::model::options::words;

/// How far a check goes beyond its first case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// No further.
    #[default]
    Quick,
    /// Up the ladder of further cases, for a few seconds' work.
    Normal,
    /// The same, for about a minute's.
    Thorough,
}

words!(
    Effort,
    |name| say!("no-such-effort", name),
    Quick = "quick",
    Normal = "normal",
    Thorough = "thorough"
);

impl Effort {
    /// Scales a budget of work for normal effort. Sixteen times a few seconds is about a minute.
    pub(super) fn scaled(self, work: u64) -> u64 {
        if self == Self::Thorough { 16 * work } else { work }
    }
}

/// The options that the user gave, which the ladder must not vary even if they have default values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pinned {
    pub(crate) network: bool,
    pub(crate) requests: bool,
    pub(crate) ids: bool,
    pub(crate) faults: bool,
}

/// How to check an algorithm: by default every schedule of one scenario, on all cores.
///
/// Each method stands for an option of `jeton check`.
///
/// ```
/// use jeton::{Algorithm, Scenario, Search};
/// let scenario = Scenario::new("complete:4".parse()?);
/// let check = Algorithm::named("echo")?.check_with(&scenario, &Search::new().costs())?;
/// assert_eq!(check.costs().map(|costs| costs.outcomes()), Some(16));
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    pub(crate) costs: bool,
    /// Whether the costs leave out time.
    pub(crate) skips_time: bool,
    /// Whether a proof for every n comes with the facts that hold in its views.
    pub(crate) explains: bool,
    pub(crate) plain: bool,
    pub(crate) threads: Option<usize>,
    pub(crate) max_states: Option<u64>,
    pub(crate) random_runs: Option<u64>,
    pub(crate) family: Option<Family>,
    pub(crate) all_ids: bool,
    pub(crate) effort: Effort,
    pub(crate) pinned: Pinned,
    /// Whether the scenario's network is a default, because the user named none.
    pub(crate) has_default_network: bool,
    pub(crate) backlog: Option<usize>,
    /// A proviso that a test leaves out. Always `None` outside tests.
    pub(crate) omitted: Option<Proviso>,
    /// The number of states at which the search first pauses. Only tests set it.
    pub(crate) first_pause: Option<u64>,
}

impl Search {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The defaults for a command line. `gives` says whether the user gave the option of that name.
    pub(crate) fn given(gives: impl Fn(&str) -> bool) -> Self {
        let pinned = Pinned {
            network: gives("on"),
            requests: gives("requests"),
            ids: gives("ids"),
            faults: Fault::ALL.iter().any(|fault| gives(fault.option())) || gives("lying"),
        };
        Self {
            effort: Effort::Normal,
            pinned,
            has_default_network: !pinned.network,
            ..Self::default()
        }
    }

    /// Whether a case is left out if one that holds differs from it only by an exchange of processes.
    pub(crate) fn skips_alike(&self) -> bool {
        !self.plain && !self.costs && self.random_runs.is_none()
    }

    pub(crate) fn climbs(&self) -> bool {
        self.effort != Effort::Quick && self.random_runs.is_none()
    }

    /// Also finds the least and most messages and time, and counts the outcomes.
    pub fn costs(self) -> Self {
        Self { costs: true, ..self }
    }

    /// After the scenario itself, checks it with other sizes, shapes, requests, ids and initiators.
    /// An option of the scenario that is not at its default stays as it is.
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// With unbounded requests, a process makes no request while one of its channels holds this many
    /// messages (at least 1). The default is 2 if channels grow, and no bound otherwise.
    pub fn backlog(self, messages: usize) -> Self {
        Self { backlog: Some(messages.max(1)), ..self }
    }

    /// Takes every step in every state, even those that are known to commute, and keeps stamps exact.
    pub fn no_reduction(self) -> Self {
        Self { plain: true, ..self }
    }

    /// How many threads to use. The result is the same for any number.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Gives up as incomplete past this many states. Time and memory are limited by the scenario.
    pub fn max_states(self, states: u64) -> Self {
        Self { max_states: Some(states), ..self }
    }

    /// Takes this many random schedules instead of all. If none fails, the verdict is incomplete.
    pub fn random(self, runs: u64) -> Self {
        Self { random_runs: Some(runs), ..self }
    }

    /// In place of the scenario's network, checks every connected one of 2 to `most` processes
    /// that suits the algorithm, smallest first, with process 1 at each place up to isomorphism.
    pub fn all_networks(self, most: usize) -> Self {
        Self { family: Some(Family { most, only_trees: false }), ..self }
    }

    /// The same as [`Search::all_networks`], for trees alone.
    pub fn all_trees(self, most: usize) -> Self {
        Self { family: Some(Family { most, only_trees: true }), ..self }
    }

    /// In place of the scenario's ids, checks every way to give out distinct ids from 1 to n + 1.
    pub fn all_ids(self) -> Self {
        Self { all_ids: true, ..self }
    }
}
