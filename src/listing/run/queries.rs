//! What a check asks about a listing in one system, apart from its steps.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use super::Runnable;
use super::evaluator::{Evaluator, Shared};
use crate::listing::code::Instruction;
use crate::listing::program::Function;
use crate::listing::value::Value;
use crate::model::role::Group;
use crate::model::{Fault, Pid, Site, System};

impl Runnable {
    /// The line of each handler and branch that no process of `system` has run, with the word
    /// "handler" or "branch".
    pub(in crate::listing) fn never_run(&self, system: &System) -> BTreeSet<(u32, &'static str)> {
        let has_run = &Shared::of(self, system).has_run;
        let branches = self.code.iter().enumerate().filter_map(|(position, (instruction, _))| {
            matches!(instruction, Instruction::Branch { is_expected: true })
                .then_some((position, (self.line_at(position)?, "branch")))
        });
        let all = self
            .handlers()
            .filter_map(|handler| {
                Some((self.code.starts[handler.body], (self.own_line(handler.heading)?, "handler")))
            })
            .chain(branches);
        all.filter(|(position, _)| !has_run[*position].load(Ordering::Relaxed))
            .map(|part| part.1)
            .collect()
    }

    /// The most faults of this kind that the listing tolerates in `system`.
    pub(in crate::listing) fn tolerance(
        &self,
        fault: Fault,
        system: &System,
    ) -> Result<u64, String> {
        let mut bounds = self.bounds(fault, system)?.into_iter().map(|bound| bound.1);
        let first = bounds.next().unwrap_or(0);
        // Crashes and liars are shared out among the roles. Any other budget may all fall on one of them.
        Ok(bounds.fold(
            first,
            if matches!(fault, Fault::Crash | Fault::Liar) {
                u64::saturating_add
            } else {
                u64::min
            },
        ))
    }

    /// Each bound on this kind of fault, with the role that it is written in.
    pub(in crate::listing) fn bounds(
        &self,
        fault: Fault,
        system: &System,
    ) -> Result<Vec<(Option<Group>, u64)>, String> {
        let stated = self.tolerances.iter().filter(|tolerance| tolerance.0 == fault);
        let bounds = stated.map(|(_, most, role)| {
            let most = most.as_ref().map_or(Ok(u64::MAX), |most| self.bound(most, system))?;
            let size = role
                .filter(|_| matches!(fault, Fault::Crash | Fault::Liar))
                .map_or(u64::MAX, |role| role.count.into());
            Ok((*role, most.min(size)))
        });
        bounds.collect()
    }

    fn bound(&self, most: &Function, system: &System) -> Result<u64, String> {
        let mut evaluator = Evaluator::new(self, Site::new(system, Pid::FIRST));
        match evaluator.settle_constants().and_then(|()| evaluator.function(most, &[])) {
            Ok(Value::Infinity) => Ok(u64::MAX),
            Ok(Value::Integer(most)) => Ok(most.max(0) as u64),
            Ok(other) => Err(say!(
                "tolerance-not-integer",
                place = self.sources.place(most.body.span),
                value = other.described()
            )),
            Err(run_error) => Err(say!("tolerance-failed", failure = run_error.failure(self).text)),
        }
    }
}
