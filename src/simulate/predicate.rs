//! A Rust algorithm's own properties. Unlike a problem's, they read variables.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::listing::Moment;
use crate::model::guard::guarded;
use crate::model::{Pid, PidSet, Process};
use crate::problem::{Judgement, Property};

/// Every process at one moment, for a property such as an [`invariant`](crate::Algorithm::invariant).
///
/// An invariant does not see those that are down, and the other kinds none that has ever crashed.
#[derive(Debug)]
pub struct Processes<'a, P>(Vec<(Pid, &'a P)>);

impl<'a, P> Processes<'a, P> {
    /// Each one with its number, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (Pid, &'a P)> + Clone + '_ {
        self.0.iter().copied()
    }

    /// `None` if it is not among them.
    pub fn get(&self, process: Pid) -> Option<&'a P> {
        self.0.binary_search_by_key(&process, |entry| entry.0).ok().map(|at| self.0[at].1)
    }
}

type Test = dyn Fn(&[(Pid, &dyn Any)]) -> bool + Send + Sync;

#[derive(Clone)]
pub(crate) struct Predicate {
    pub(crate) property: Property,
    pub(crate) moment: Moment,
    test: Arc<Test>,
}

impl Predicate {
    pub(crate) fn new<P: Process>(
        name: &'static str,
        moment: Moment,
        test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        let claim = match moment {
            Moment::Always => "true between any two steps",
            Moment::Finally => "true in the end",
            Moment::Eventually => "true from some step on",
        };
        let test = move |all: &[(Pid, &dyn Any)]| {
            let typed = all.iter().map(|&(number, process)| {
                (
                    number,
                    process.downcast_ref().expect("the property is of another type of process"),
                )
            });
            test(&Processes(typed.collect()))
        };
        Self {
            property: Property { name, claim, is_safety: moment == Moment::Always },
            moment,
            test: Arc::new(test),
        }
    }

    /// Judges it of the `size` processes, but for those that have `crashed`.
    pub(super) fn judge<'a>(
        &self,
        size: usize,
        process: &dyn Fn(Pid) -> &'a dyn Any,
        crashed: &PidSet,
    ) -> Judgement {
        let counted = (0..size).map(Pid::from_index).filter(|&number| !crashed.contains(number));
        let all: Vec<_> = counted.map(|number| (number, process(number))).collect();
        let name = self.property.name;
        Err(self.property.broken(match (guarded(|| (self.test)(&all)), self.moment) {
            (Ok(true), _) => return Ok(()),
            (Err(failure), _) => format!("The property \"{name}\" {failure}."),
            (_, Moment::Always) => format!("The invariant \"{name}\" is false."),
            (_, Moment::Finally) => format!("Nothing more can happen, and \"{name}\" is false."),
            (_, Moment::Eventually) => format!("The property \"{name}\" never comes to stay true."),
        }))
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.property.fmt(f)
    }
}
