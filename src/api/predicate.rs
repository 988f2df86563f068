//! A Rust algorithm's own properties. Unlike a problem's, they read variables.

use std::any::Any;
use std::fmt;

use crate::model::panics::catching_panics;
use crate::model::wording::Wording;
use crate::model::{Pid, Process, System};
use crate::problem::{
    Change, Class, GlobalState, Judgement, Moment, OwnProperties, Property, Response, Violation,
};
use crate::text::Phrase;

/// Every process at one moment, for a property such as an [`invariant`](crate::Algorithm::invariant).
/// Processes that are down are left out.
#[derive(Debug)]
pub struct Processes<'a, P>(Vec<(Pid, &'a P)>);

impl<'a, P> Processes<'a, P> {
    /// Each one with its number, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (Pid, &'a P)> + Clone + '_ {
        self.0.iter().copied()
    }

    /// The process with this number, or `None` if it is down.
    pub fn get(&self, process: Pid) -> Option<&'a P> {
        self.0.binary_search_by_key(&process, |entry| entry.0).ok().map(|at| self.0[at].1)
    }
}

type Test = dyn Fn(&[(Pid, &dyn Any)]) -> bool + Send + Sync;

pub(super) struct Predicate {
    property: Property,
    moment: Moment,
    test: Box<Test>,
    /// For `A leads to B`, the test is B, and this is A.
    trigger: Option<Box<Test>>,
}

fn erased<P: Process>(test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static) -> Box<Test> {
    Box::new(move |all: &[(Pid, &dyn Any)]| {
        let typed = all.iter().map(|&(number, process)| {
            (number, process.downcast_ref().expect("the property is of another type of process"))
        });
        test(&Processes(typed.collect()))
    })
}

impl Predicate {
    pub(super) fn new<P: Process>(
        name: &'static str,
        moment: Moment,
        test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (description, class) = match moment {
            Moment::Always => (phrase!("demands-always"), Class::Safety),
            Moment::Finally => (phrase!("demands-finally"), Class::Liveness),
            Moment::Eventually => (phrase!("demands-eventually"), Class::Liveness),
            Moment::InResponse => (phrase!("demands-response"), Class::Liveness),
        };
        Self {
            property: Property::new(name, description, class),
            moment,
            test: erased(test),
            trigger: None,
        }
    }

    pub(super) fn described(mut self, description: Phrase) -> Self {
        self.property.description = Wording::Phrase(description);
        self
    }

    pub(super) fn triggered_by<P: Process>(
        self,
        trigger: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { trigger: Some(erased(trigger)), ..self }
    }

    fn truth(&self, test: &Test, state: &GlobalState) -> Result<bool, Violation> {
        let counted = state.system.network.processes().filter(|&p| !state.excused.contains(p));
        let all: Vec<_> = counted.map(|process| (process, (state.process)(process))).collect();
        catching_panics(|| test(&all)).map_err(|failure| {
            self.property.broken(say!("predicate-failed", name = self.property.name, failure))
        })
    }
}

impl OwnProperties for Predicate {
    fn properties(&self) -> Vec<Property> {
        vec![self.property.clone()]
    }

    fn first(&self, moment: Moment) -> Option<&Property> {
        (moment == self.moment).then_some(&self.property)
    }

    /// There is no telling which variables a closure reads, so any change may be noticed.
    fn could_notice(&self, change: &Change) -> bool {
        self.moment == Moment::Always && change.alters_variables
    }

    fn judge(&self, moment: Moment, state: &GlobalState) -> Judgement {
        if moment != self.moment || self.truth(&self.test, state)? {
            return Ok(());
        }
        let name = &self.property.name;
        Err(self.property.broken(match moment {
            Moment::Always => say!("predicate-invariant-false", name),
            Moment::Finally => say!("predicate-finally-false", name),
            _ => say!("predicate-eventually-false", name),
        }))
    }

    fn responses(&self, state: &GlobalState) -> Result<Vec<Response>, Violation> {
        Ok(match &self.trigger {
            None => Vec::new(),
            Some(_) if self.truth(&self.test, state)? => vec![Response::Answered],
            Some(trigger) if self.truth(trigger, state)? => vec![Response::Triggered],
            Some(_) => vec![Response::Neither],
        })
    }

    fn unanswered(&self, _: &System) -> Vec<Violation> {
        let sentence = say!("predicate-response-false", name = self.property.name);
        self.trigger.iter().map(|_| self.property.broken(&sentence)).collect()
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.property.fmt(f)
    }
}
