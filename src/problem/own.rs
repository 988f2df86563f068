//! An algorithm's own properties. Unlike a problem's, they read variables and messages in transit.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::{Judgement, Property, Violation};
use crate::model::term::Term;
use crate::model::{Pid, PidSet, Site, System};

/// When a property must be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Between any two steps.
    Always,
    /// In the end. A run that never ends breaks it.
    Finally,
    /// From some step on, in a run that ends or not.
    Eventually,
    /// It is a `leads to`: in every fair run, B is true at or after each state where A is.
    InResponse,
}

/// What one state means for `A leads to B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Response {
    /// B is true.
    Answered,
    /// A is true, and B is not.
    Triggered,
    Neither,
}

/// The whole system between two steps. Processes and messages are of the algorithm's own types.
pub(crate) struct GlobalState<'a> {
    pub(crate) system: &'a System,
    pub(crate) process: &'a dyn Fn(Pid) -> &'a dyn Any,
    /// The processes that are down, which the property leaves out.
    pub(crate) excused: &'a PidSet,
    /// It may be left empty unless some property [reads the channels](OwnProperties::reads_channels).
    pub(crate) in_transit: &'a [&'a dyn Any],
    /// The values of the shared variables, unless they still have their first ones.
    pub(crate) shared: Option<&'a Term>,
}

/// Some of an algorithm's own properties: all those of a listing, or one Rust predicate.
pub(crate) trait OwnProperties: Debug + Send + Sync {
    fn properties(&self) -> Vec<Property>;

    /// The first property about the whole system that must be true at `moment`.
    fn first(&self, moment: Moment) -> Option<&Property>;

    /// Judges the properties about the whole system that must be true at `moment`.
    fn judge(&self, moment: Moment, state: &GlobalState) -> Judgement;

    /// Whether `judge` would find no violation. A search asks this of many states, and needs no words.
    fn hold(&self, moment: Moment, state: &GlobalState) -> bool {
        self.judge(moment, state).is_ok()
    }

    /// Judges, at this process, the invariants that read only one process at a time.
    fn judge_alone(&self, _site: Site, _process: &dyn Any) -> Judgement {
        Ok(())
    }

    /// The response of `state` to each `leads to`. One that is written `for p in processes` has an
    /// entry for each process. An error means that evaluating a condition failed.
    fn responses(&self, _state: &GlobalState) -> Result<Vec<Response>, Violation> {
        Ok(Vec::new())
    }

    /// For each entry of `responses`, the violation to report if B never becomes true.
    fn unanswered(&self, _system: &System) -> Vec<Violation> {
        Vec::new()
    }

    fn reads_channels(&self) -> bool {
        false
    }

    /// Whether an invariant about the whole system could notice a step. If it could not, the
    /// partial-order reduction may move that step.
    fn could_notice(&self, change: &Change) -> bool;
}

/// What one step did to its process and to the channels.
pub(crate) struct Change<'a> {
    pub(crate) before: &'a dyn Any,
    pub(crate) after: &'a dyn Any,
    /// Whether `before` and `after` differ at all.
    pub(crate) alters_variables: bool,
    /// The messages that it received and sent.
    pub(crate) messages: &'a [&'a dyn Any],
}

/// An invariant negated, so that a search for a violation finds a state where the original holds.
#[derive(Debug)]
pub(crate) struct Negation(pub(crate) Arc<dyn OwnProperties>);

impl OwnProperties for Negation {
    fn properties(&self) -> Vec<Property> {
        self.0.properties()
    }

    fn first(&self, moment: Moment) -> Option<&Property> {
        self.0.first(moment)
    }

    fn judge(&self, moment: Moment, state: &GlobalState) -> Judgement {
        let Some(property) = self.first(moment) else { return Ok(()) };
        match self.0.judge(moment, state) {
            Ok(()) => Err(property.broken(say!("goal-reached"))),
            Err(violation) if violation.is_overrun() => Err(violation),
            Err(_) => Ok(()),
        }
    }

    fn reads_channels(&self) -> bool {
        self.0.reads_channels()
    }

    fn could_notice(&self, change: &Change) -> bool {
        self.0.could_notice(change)
    }
}
