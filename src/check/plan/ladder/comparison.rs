//! Compares an algorithm's messages with those of the model that it is judged like.

use super::Climb;
use super::rungs::Variation;
use crate::check::plan::findings::Findings;
use crate::error::Result;
use crate::model::Scenario;
use crate::simulate::Job;

const MAX_SIZE: usize = 4;

impl Climb<'_> {
    pub(super) fn compares(&self, job: &Job, variation: Variation) -> bool {
        let system = &job.task.system;
        self.algorithm.model.is_some()
            && !self.has_compared_unlike
            && !self.has_failed
            && system.network.size() <= MAX_SIZE
            && matches!(variation, Variation::Inputs(_))
            && !system.is_unbounded()
            && !system.faults.are_checked()
    }

    /// Adds a note if the messages differ from the model's in `case`, or with any one requester alone.
    /// Two algorithms may agree on the total and still differ for each requester.
    pub(super) fn compare_messages(
        &mut self,
        check: &Findings,
        case: &Scenario,
        work_left: &mut u64,
    ) -> Result<()> {
        self.compare(check, case, work_left)?;
        let requesters = &check.system().requesters;
        for &requester in requesters.iter().filter(|_| requesters.len() > 1) {
            let alone = case.clone().requesters([requester]);
            if !self.has_compared_unlike
                && let Some(check) = self.check(&alone, &check.search, work_left)?
            {
                self.compare(&check, &alone, work_left)?;
            }
        }
        Ok(())
    }

    fn compare(&mut self, check: &Findings, case: &Scenario, work_left: &mut u64) -> Result<()> {
        let model = self.model_check(case, &check.search, work_left)?;
        let costs = [Some(check), model.as_ref()].map(|check| check?.costs());
        if let [Some(own), Some(due)] = costs
            && (own.least, own.most) != (due.least, due.most)
        {
            self.has_compared_unlike = true;
            self.ladder.notes.push(say!(
                "note-unlike-model",
                own = own.messages(),
                due = due.messages(),
                covered = check.covered()
            ));
        }
        Ok(())
    }
}
