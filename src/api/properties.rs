//! The properties that a Rust algorithm adds to those of its problem.

use std::sync::Arc;

use super::Algorithm;
use super::predicate::{Predicate, Processes};
use crate::model::Process;
use crate::problem::Moment;

impl Algorithm {
    /// Adds a property that must be true between any two steps.
    ///
    /// `P` is the algorithm's type of process; with any other, the property is violated. Like a
    /// handler, `test` must be deterministic. A check has to try more orders of steps for it.
    ///
    /// ```
    /// use jeton::{Algorithm, Context, Pid, Problem, Process, Processes, Scenario, Spec};
    ///
    /// #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
    /// struct Relay {
    ///     has_baton: bool,
    /// }
    ///
    /// impl Process for Relay {
    ///     type Message = ();
    ///
    ///     fn on_start(&mut self, cx: &mut Context<()>) {
    ///         if cx.me() == Pid::FIRST {
    ///             self.has_baton = false;
    ///             cx.send(Pid::new(2), ());
    ///         }
    ///     }
    ///
    ///     fn on_message(&mut self, _: Pid, _: (), _: &mut Context<()>) {
    ///         self.has_baton = true;
    ///     }
    /// }
    ///
    /// let batons = |all: &Processes<Relay>| all.iter().filter(|(_, p)| p.has_baton).count();
    /// let spec = Spec::new("relay", Problem::None);
    /// let relay = Algorithm::new(spec, |init| Relay { has_baton: init.me() == Pid::FIRST })
    ///     .invariant("never two batons", move |all| batons(all) <= 1)
    ///     .finally("it is not dropped", move |all| batons(all) == 1);
    /// relay.check(&Scenario::new("path:2".parse()?))?.assert_holds();
    /// # Ok::<(), jeton::Error>(())
    /// ```
    #[must_use]
    pub fn invariant<P: Process>(
        self,
        name: &'static str,
        test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with(Predicate::new(name, Moment::Always, test))
    }

    /// Adds a property that must be true once only optional steps remain. An endless fair run breaks it.
    #[must_use]
    pub fn finally<P: Process>(
        self,
        name: &'static str,
        test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with(Predicate::new(name, Moment::Finally, test))
    }

    /// Adds a property that must be true from some step on, in every fair run, whether it ends or not.
    #[must_use]
    pub fn eventually<P: Process>(
        self,
        name: &'static str,
        test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with(Predicate::new(name, Moment::Eventually, test))
    }

    /// Adds a property that some run must make true at some point, in some case of a check. It shows
    /// that an algorithm does not pass by doing nothing. A single run does not judge it.
    #[must_use]
    pub fn reachable<P: Process>(
        mut self,
        name: &'static str,
        test: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.definition.reachable.push(Arc::new(
            Predicate::new(name, Moment::Always, test).described(phrase!("demands-reachable")),
        ));
        self
    }

    /// Adds the property that in every fair run, whenever `trigger` is true, `answer` is true then or later.
    #[must_use]
    pub fn leads_to<P: Process>(
        self,
        name: &'static str,
        trigger: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
        answer: impl Fn(&Processes<P>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with(Predicate::new(name, Moment::InResponse, answer).triggered_by(trigger))
    }

    fn with(mut self, predicate: Predicate) -> Self {
        self.definition.own.push(Arc::new(predicate));
        self
    }
}
