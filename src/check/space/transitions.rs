//! Works out the transitions of a step from a local state, the first time that they are needed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::handlers::{MessageId, NumberedEffects};
use super::locals::{Local, LocalId, LocalTransition, LocalTransitionId, Locals, Memo, StepId};
use crate::check::finding::Halt;
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::automaton::Prospect;
use crate::model::faults::Fault;
use crate::model::step::Step;
use crate::model::{Input, Load, Site};
use crate::problem::Observed;

impl Locals<'_> {
    #[inline(never)]
    pub(super) fn compute(&mut self, local: LocalId, step_id: StepId) -> Result<Memo, Halt> {
        if !self.is_possible(local, step_id)? {
            return self.record(local, step_id, &[]);
        }
        let (before, step) = (self.local(local), self.step(step_id).1.clone());
        let keeping = |variables| vec![NumberedEffects { variables, ..NumberedEffects::default() }];
        let ways = match step.fault() {
            None => self.handlers.take(before.process, before.variables, &step)?,
            Some(Fault::Restart) => self.handlers.restart(before.process, before.variables)?,
            Some(Fault::Crash) if self.forgets_the_crashed => {
                keeping(self.handlers.create(Site::new(self.system, before.process))?[0].variables)
            }
            Some(_) => keeping(Some(before.variables)),
        };
        self.charge_for(&ways);
        self.record(local, step_id, &ways)
    }

    /// Tries all `steps`, and runs their handlers on several threads.
    pub(crate) fn prepare(
        &mut self,
        steps: &[(LocalId, StepId)],
        workers: &Workers,
    ) -> Result<(), Halt> {
        // Local states that differ only in their statuses or timers run the same handlers.
        let (mut calls, mut due) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
        for &(local, step_id) in steps {
            if self.known(local, step_id).is_some() {
                continue;
            } else if self.step(step_id).1.fault().is_none() && self.is_possible(local, step_id)? {
                due.push((
                    local,
                    step_id,
                    calls.insert_full((self.local(local).variables, step_id)).0,
                ));
            } else {
                self.compute(local, step_id)?;
            }
        }
        let calls = Vec::from_iter(calls.into_iter().map(|(variables, step_id)| {
            let (process, step) = self.step(step_id).clone();
            (process, variables, step)
        }));
        let all = self.handlers.take_all(&calls, workers)?;
        all.iter().for_each(|ways| self.charge_for(ways));
        for (local, step_id, call) in due {
            if self.known(local, step_id).is_none() {
                self.record(local, step_id, &all[call])?;
            }
        }
        Ok(())
    }

    fn charge_for(&mut self, ways: &[NumberedEffects]) {
        self.work +=
            ways.iter().map(|way| work::HANDLER + work::INTERPRETER_UNIT * way.work).sum::<u64>();
    }

    /// Keeps the `ways` in which a step goes from `local`.
    fn record(
        &mut self,
        local: LocalId,
        step_id: StepId,
        ways: &[NumberedEffects],
    ) -> Result<Memo, Halt> {
        let (first, step) =
            (self.transitions.len() as LocalTransitionId, self.step(step_id).1.clone());
        for way in ways {
            let transition = self.transition((local, step_id), &step, way)?;
            self.transitions.push(transition);
        }
        let results = &self.transitions[first as usize..];
        for next in results.iter().filter_map(|transition| transition.next) {
            self.facts[next as usize].predecessors.push(first);
        }
        let simple = match *results {
            [LocalTransition { next: Some(next), sent, observation: None, .. }] => {
                Some((next, sent))
            }
            _ => None,
        };
        let memo = Memo { first, results: results.len() as u32, edge: u32::MAX, simple };
        self.facts[local as usize].memos.insert(step_id, memo);
        Ok(memo)
    }

    fn transition(
        &mut self,
        (local, step_id): (LocalId, StepId),
        step: &Step<MessageId>,
        way: &NumberedEffects,
    ) -> Result<LocalTransition, Halt> {
        let (before, distance) = (self.local(local), self.facts[local as usize].distance + 1);
        let process = before.process;
        self.work += work::CELL;
        let input = if let Step::Input(input) = step { Some(*input) } else { None };
        let fault = step.fault().filter(|fault| !fault.is_of_channel());
        let observed = Observed {
            process,
            input,
            announced: &way.announced,
            fault,
            ghost_updates: &way.ghost_updates,
        };
        let counts = input.is_some_and(Input::ends_request) && self.system.load == Load::Sequential;
        let status = match step.sender() {
            Some(from) if from != process => self.judge.after_receipt(before.status),
            _ if step.is_disturbance() => self.judge.disturbed(before.status),
            _ => before.status,
        };
        let (status, mut detection) = (self.judge.fold(status, observed), before.detection);
        if self.system.has_detection() {
            let mut after = self.detection(before).clone();
            after.begin(self.system, step);
            after.change_timers(self.system, &way.timers);
            detection = self.detections.insert_full(after).0 as u32;
        }
        let status = match fault {
            Some(fault) => status.and_then(|status| self.judge.after_fault(process, status, fault)),
            None => status,
        };
        self.charge_the_judge();
        let after = way.variables.zip(status).map(|(variables, status)| {
            let lifecycle = before.lifecycle.after(step).with_timers(&way.timers);
            let requests_ended = before.requests_ended + u32::from(counts);
            self.without_dead(Local {
                process,
                variables,
                status,
                requests_ended,
                lifecycle,
                detection,
            })
        });
        let ordered = self.job.task.problem.ordered_by.map(|kind| kind.word);
        let delivery =
            |&(to, message)| self.intern_step(to, Step::Receive { from: process, message });
        let sent = way.sent.iter().map(delivery).collect();
        let details = match way.choices.is_empty() && way.sums.is_empty() {
            true => 0,
            false => {
                self.details
                    .insert_full((way.choices.clone(), way.sums.clone(), way.forks.clone()))
                    .0 as u32
            }
        };
        Ok(LocalTransition {
            local,
            step_id,
            next: after.map(|after| self.intern(after, distance)).transpose()?.flatten(),
            sent: self.intern_sent(sent),
            is_ordered: way.announced.iter().any(|what| Some(what.kind().word) == ordered),
            observation: self.judge.observation(observed),
            is_visible: way.is_visible,
            details,
        })
    }

    /// `local`, with fixed values in the variables that can no longer matter, if the search forgets those.
    pub(crate) fn without_dead(&mut self, local: Local) -> Local {
        let prospect = match () {
            () if !self.forgets_the_dead => return local,
            () if local.lifecycle.is_down() => Prospect::Restart,
            () if self.judge.has_had_all_inputs(local.process, local.status) => Prospect::NoInput,
            () => Prospect::Anything,
        };
        Local { variables: self.handlers.without_dead(local.variables, prospect), ..local }
    }
}
