//! What can befall a process from outside: faults, the changes of its failure detector, and lies.

use itertools::iproduct;

use super::handlers::MessageId;
use super::locals::{Local, Locals};
use crate::check::finding::Halt;
use crate::check::work;
use crate::model::faults::{Fault, Unlimited};
use crate::model::step::Step;

impl Locals<'_> {
    /// Whether `fault` can happen at all. Only a global state knows how much of the budget is left.
    pub(crate) fn may_suffer(&self, fault: Fault) -> bool {
        let faults = &self.system.faults;
        faults.budget[fault] > 0
            || faults.unlimited == Some(Unlimited::All) && !fault.is_of_channel()
    }

    /// The steps that a failure detector could take, for some state of the other processes.
    pub(super) fn detector_steps(&self, local: Local) -> impl Iterator<Item = Step<MessageId>> {
        let (system, detection) = (self.system, self.detection(local));
        let others = system.network.processes().take_while(|_| system.detector.is_some());
        let states =
            [true, false].into_iter().skip(usize::from(system.faults.budget[Fault::Crash] == 0));
        iproduct!(others.filter(move |&other| other != local.process), states)
            .filter_map(|(other, is_down)| detection.change(system, other, is_down))
            .filter(|step| !step.is_optional() || detection.mistakes < system.suspicions())
    }

    /// The lies that the process accepts in this state, but for those that the search counts.
    pub(super) fn lies(
        &mut self,
        Local { process, variables, .. }: Local,
    ) -> Result<Vec<Step<MessageId>>, Halt> {
        let mut lies = self.handlers.lies(process);
        lies.retain(|&(_, lie)| !self.handlers.is_counted(process, lie));
        let ignored = if lies.is_empty() {
            Vec::new()
        } else {
            self.handlers.ignored(process, variables).to_vec()
        };
        lies.retain(|&(from, message)| {
            let is_ignored = ignored.get(self.handlers.kind(message)) == Some(&true);
            let ways = is_ignored
                .then(|| self.handlers.take(process, variables, &Step::Misled { from, message }));
            // A lie that makes its handler fail matters even so.
            !matches!(ways, Some(Ok(ways)) if ways.iter().all(|way| way.variables.is_some()))
        });
        self.work += work::MESSAGE * lies.len() as u64;
        let declined = self.handlers.declined(process, variables, &lies)?;
        let accepted = lies
            .into_iter()
            .enumerate()
            .filter(|(position, _)| declined.binary_search(position).is_err());
        Ok(accepted.map(|(_, (from, message))| Step::Misled { from, message }).collect())
    }
}
