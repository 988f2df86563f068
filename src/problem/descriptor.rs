//! All that the rest of Jeton knows about one problem.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Judge, Monitor, Property, Violation};
use crate::model::announcement::AnnouncementKind;
use crate::model::input::{self, InputKind};
use crate::model::term::Term;
use crate::model::workload::Demand;
use crate::model::{Initiators, Needs, Site, System};
use crate::text::Phrase;

#[derive(Debug)]
pub(crate) struct Descriptor {
    /// What follows `solves` in a listing.
    pub(crate) name: &'static str,
    pub(crate) french: &'static str,
    /// Its name in an error message about inputs, such as "mutual exclusion".
    pub(crate) noun: Phrase,
    /// False for the stand-in that a listing with no `solves` gets.
    pub(crate) is_stated: bool,
    pub(crate) initiators: Initiators,
    /// Whether an algorithm must also work when only some of the processes initiate.
    pub(crate) allows_few_initiators: bool,
    pub(crate) inputs: &'static [&'static InputKind],
    /// How many transfers each process makes by default, if those are among its inputs.
    pub(crate) transfers: Option<u32>,
    /// The announcements that it accepts. Every algorithm must make the first one.
    pub(crate) announcements: &'static [&'static AnnouncementKind],
    pub(crate) demand: Demand,
    pub(crate) runs: Runs,
    /// The liveness properties that an algorithm may give up.
    pub(crate) waivable: &'static [&'static str],
    /// Whether its safety properties also count the processes that are down.
    pub(crate) is_uniform: bool,
    /// Whether its statuses hold no process, and its properties treat all processes alike.
    pub(crate) is_symmetric: bool,
    /// Whether its algorithms build a tree, in which case they are not given one.
    pub(crate) builds_tree: bool,
    /// Whether it can be posed only on a ring.
    pub(crate) needs_ring: bool,
    /// Whether its outcome gives each process's distance from the root of the tree.
    pub(crate) measures_distances: bool,
    pub(crate) uses_ids: bool,
    pub(crate) uses_weights: bool,
    /// What `--costs` calls the outcomes that it counts, such as "distinct trees". It is `None` if
    /// nothing tells one outcome from another.
    pub(crate) outcomes: Option<Phrase>,
    /// The announcement whose order is the outcome, if any, such as `inside` for a mutex.
    pub(crate) ordered_by: Option<&'static AnnouncementKind>,
    /// A warning on what "holds" does not promise when processes crash.
    pub(crate) crash_caveat: Option<Phrase>,
    pub(super) properties: fn(&Task) -> Vec<Property>,
    pub(super) monitor: fn(Task) -> Box<dyn Monitor>,
    pub(super) judge: fn(Task) -> Box<dyn Judge>,
}

/// What a problem asks of a fair run that goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    /// Such a run is a violation.
    MustEnd,
    /// Such a run is allowed, as when a token circles for ever.
    MayGoOn,
    /// It must reach legitimate states and stay in them, from any state and after any crashes.
    Stabilise,
    /// What must hold in the end must become true and stay true, as in consensus.
    Settle,
}

/// A problem, posed on one system.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) problem: &'static Descriptor,
    /// What the problem says, if it is written in the listing language.
    pub(crate) declaration: Option<Arc<dyn Declaration>>,
    pub(crate) shared_ghosts: Option<Arc<dyn SharedGhosts>>,
    pub(crate) system: Arc<System>,
    /// Whether the algorithm has a `done`, which must then come.
    pub(crate) promises_done: bool,
    /// Whether every fair run must end. It is ignored if requests are unbounded.
    pub(crate) must_end: bool,
    /// Whether the algorithm tolerates any fault, or the problem is one of fault tolerance.
    pub(crate) is_fault_tolerant: bool,
    /// The liveness properties that the algorithm gives up.
    pub(crate) waived: Vec<String>,
    /// A waived or `reachable` property whose success is reported as a violation, so that a search finds a run.
    pub(crate) sought: Option<String>,
}

/// A `problem` or an `object`.
pub(crate) trait Declaration: Debug + Send + Sync + RefUnwindSafe {
    fn name(&self) -> &str;
    /// Its properties, but for those that are `reachable`.
    fn properties(&self) -> Vec<Property>;
    fn reachable(&self) -> Vec<Property>;
    /// The word of each of its inputs.
    fn inputs(&self) -> Vec<&str>;
    /// Whether it has a property about the end of a run, or about the whole of an endless one.
    fn judges_the_end(&self) -> bool;

    fn monitor(&self, task: Task) -> Box<dyn Monitor>;
    fn judge(&self, task: Task) -> Box<dyn Judge>;
}

/// A listing's shared ghosts. Their values are kept with the problem's history.
pub(crate) trait SharedGhosts: Debug + Send + Sync + RefUnwindSafe {
    /// Their values after `update`, which a step at `site` has asked for. `None` stands for their first values.
    fn after(&self, site: Site, before: Option<&Term>, update: &Term) -> Result<Term, Violation>;
}

impl Descriptor {
    pub(crate) fn takes(&self, input: &InputKind) -> bool {
        self.inputs.contains(&input)
    }

    pub(crate) fn has_requests(&self) -> bool {
        self.takes(&input::REQUEST)
    }

    pub(crate) fn needs(&self) -> Needs {
        Needs {
            initiators: self.initiators,
            has_requests: self.has_requests(),
            transfers: self.transfers,
            gives_tree: !self.builds_tree,
            demand: self.demand,
        }
    }
}
