//! What a problem demands of an algorithm on one system.

use super::{
    Class, Inputs, Judge, Judgement, Monitor, NO_ERROR, Observed, Property, Runs, TERMINATION, Task,
};
use crate::model::term::Term;
use crate::model::{Fault, Input, Pid, PidSet, Site};
use crate::text::Phrase;

/// What [`Task::is_unheard`] means, for a report.
pub(crate) const UNHEARD: Phrase = phrase!("caveat-unheard");

impl Task {
    pub(crate) fn properties(&self) -> Vec<Property> {
        let mut properties = (self.problem.properties)(self);
        let reachable = self.declaration.iter().flat_map(|declaration| declaration.reachable());
        properties.extend(reachable.filter(|goal| self.sought.as_deref() == Some(&goal.name)));
        properties.extend((self.must_end && !self.system.is_unbounded()).then_some(TERMINATION));
        properties.push(NO_ERROR);
        for property in
            properties.iter_mut().filter(|property| self.sought.is_none() && self.waives(property))
        {
            property.class = Class::Waived;
        }
        properties
    }

    pub(crate) fn name(&self) -> &str {
        self.declaration.as_deref().map_or(self.problem.name, |declaration| declaration.name())
    }

    /// Those of `inputs` that the role of `process` handles. A declared problem offers no others.
    pub(super) fn handled(&self, process: Pid, mut inputs: Inputs) -> Inputs {
        if !self.system.roles.is_empty() && self.declaration.is_none() {
            let is_handled = |input: &mut Input| {
                !input.kind().is_optional || self.system.handles(process, input.kind().word)
            };
            inputs.retain(is_handled);
        }
        inputs
    }

    /// Applies to the shared `ghosts` the updates that `step` has asked for.
    pub(super) fn update_ghosts(&self, ghosts: &mut Option<Term>, step: Observed) -> Judgement {
        for update in step.ghost_updates {
            let shared = self.shared_ghosts.as_ref().expect("only shared ghosts have updates");
            *ghosts = Some(shared.after(
                Site::new(&self.system, step.process),
                ghosts.as_ref(),
                update,
            )?);
        }
        Ok(())
    }

    pub(crate) fn waives(&self, property: &Property) -> bool {
        self.waived.iter().any(|name| *name == property.name)
    }

    /// The processes whose announcements count, with their statuses: all if the problem is uniform,
    /// and otherwise those that have not `crashed`.
    pub(super) fn counted<'a, S>(
        &self,
        statuses: &'a [S],
        crashed: &'a PidSet,
    ) -> impl Iterator<Item = (Pid, &'a S)> + use<'a, S> {
        let is_uniform = self.problem.is_uniform;
        self.system
            .network
            .processes()
            .zip(statuses)
            .filter(move |(process, _)| is_uniform || !crashed.contains(*process))
    }

    /// Whether nothing happens until an initiator's message arrives. That is false where there is
    /// an underlying computation, which goes on without the initiators.
    fn rests_on_initiators(&self) -> bool {
        self.problem.runs == Runs::MustEnd && self.problem.transfers.is_none()
    }

    /// Whether the budget lets every initiator crash, so that [`Task::is_unheard`] can be true.
    pub(crate) fn may_go_unheard(&self) -> bool {
        let crashes = self.system.faults.budget[Fault::Crash];
        self.rests_on_initiators() && self.system.initiators.len() <= crashes.into()
    }

    /// Whether the initiators are down and no survivor has received anything. Liveness is not
    /// demanded then, since the survivors cannot tell that the run has begun.
    pub(crate) fn is_unheard(&self, down: &PidSet, has_heard: impl Fn(Pid) -> bool) -> bool {
        let system = &self.system;
        self.rests_on_initiators()
            && system.initiators.iter().all(|initiator| down.contains(initiator))
            && system.network.processes().all(|other| down.contains(other) || !has_heard(other))
    }

    /// Whether the problem has a condition that must hold in every state of a fair cycle.
    pub(crate) fn judges_cycles(&self) -> bool {
        matches!(self.problem.runs, Runs::Stabilise | Runs::Settle)
    }

    pub(crate) fn stabilises(&self) -> bool {
        self.problem.runs == Runs::Stabilise
    }

    /// Judges one run.
    pub(crate) fn monitor(&self) -> Box<dyn Monitor> {
        (self.problem.monitor)(self.clone())
    }

    /// Judges the states of a search.
    pub(crate) fn judge(&self) -> Box<dyn Judge> {
        (self.problem.judge)(self.clone())
    }
}
