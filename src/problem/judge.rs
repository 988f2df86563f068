//! Applies a problem's rules to interned statuses, so that a search handles only integers.

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::hiding::Trials;
use super::rules::{Rules, When};
use super::{
    Hiding, HistoryId, Inputs, Judge, ObservationId, Observed, Outcome, Promise, StatusId,
};
use crate::model::term::Term;
use crate::model::{Announcement, Fault, Input, Pid, PidSet};

/// The size of the cache of safe statuses, which is a power of two. More processes have more combinations.
fn approved_slots(processes: usize) -> usize {
    1 << (2 * processes).clamp(12, 16)
}

/// Packs the statuses into one nonzero word, or returns `None` if they do not fit.
fn packed(statuses: &[StatusId], in_the_end: bool) -> Option<u64> {
    let width = 62 / statuses.len();
    statuses.iter().try_fold(2 + u64::from(in_the_end), |word: u64, &status| {
        (u64::from(status) >> width == 0).then(|| word << width | u64::from(status))
    })
}

pub(crate) fn new(rules: impl Rules) -> Box<dyn Judge> {
    Box::new(Numbered {
        notes_receipts: rules.task().may_go_unheard(),
        approved: (0..approved_slots(rules.system().network.size()))
            .map(|_| AtomicU64::new(0))
            .collect(),
        rules,
        trials: Trials::new(),
        evaluations: 0,
        units: 0,
        statuses: [Default::default()].into_iter().collect(),
        histories: [Default::default()].into_iter().collect(),
        observations: IndexSet::default(),
    })
}

/// What every problem tracks of a process, to decide whether liveness is demanded.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Standing {
    is_down: bool,
    has_heard: bool,
}

/// The fields of an [`Observed`], in order.
type Observation = (Pid, Option<Input>, Vec<Announcement>, Option<Fault>, Vec<Term>);

struct Numbered<R: Rules> {
    rules: R,
    /// Whether all the initiators can crash, in which case it matters who has received a message.
    notes_receipts: bool,
    statuses: IndexSet<(R::Status, Standing), FxBuildHasher>,
    /// Each history of the problem, with the values of the algorithm's shared ghosts.
    histories: IndexSet<(R::History, Option<Term>), FxBuildHasher>,
    observations: IndexSet<Observation, FxBuildHasher>,
    trials: Trials<R::Status>,
    evaluations: u64,
    units: u64,
    /// A cache of the combinations of statuses that were found safe, each packed into one word.
    approved: Box<[AtomicU64]>,
}

impl<R: Rules> Numbered<R> {
    fn status(&self, status: StatusId) -> &R::Status {
        &self.statuses[status as usize].0
    }

    fn history(&self, history: HistoryId) -> &R::History {
        &self.histories[history as usize].0
    }

    fn standing(&self, status: StatusId) -> Standing {
        self.statuses[status as usize].1
    }

    fn crashed(&self, statuses: &[StatusId]) -> PidSet {
        let down = statuses.iter().positions(|&status| self.standing(status).is_down);
        down.map(Pid::from_index).chain(&self.rules.system().liars).collect()
    }

    fn gather(&self, statuses: &[StatusId]) -> SmallVec<[R::Status; 8]> {
        statuses.iter().map(|&status| self.status(status).clone()).collect()
    }
}

impl<R: Rules> Judge for Numbered<R> {
    fn fold(&mut self, status: StatusId, step: Observed) -> Option<StatusId> {
        // Most steps show the problem nothing. A declared one may fail even so, if its first state is wrong.
        if step.input.is_none()
            && step.announced.is_empty()
            && self.rules.task().declaration.is_none()
        {
            return Some(status);
        }
        let (mut status, standing) = self.statuses[status as usize].clone();
        self.evaluations += u64::from(step.input.is_some()) + step.announced.len() as u64;
        self.rules.fold(Observed { fault: None, ..step }, &mut status).ok()?;
        Some(self.statuses.insert_full((status, standing)).0 as StatusId)
    }

    fn disturbed(&mut self, status: StatusId) -> StatusId {
        let mut status = self.statuses[status as usize].clone();
        self.rules.disturb(&mut status.0);
        self.statuses.insert_full(status).0 as StatusId
    }

    fn keeps_history(&self) -> bool {
        self.rules.keeps_history() || self.rules.task().shared_ghosts.is_some()
    }

    fn observation(&mut self, step: Observed) -> Option<ObservationId> {
        let (input, announced) =
            if self.rules.keeps_history() { (step.input, step.announced) } else { (None, &[][..]) };
        let fault = step.fault.filter(|_| self.rules.records_faults());
        let is_seen =
            input.is_some() || fault.is_some() || announced.len() + step.ghost_updates.len() > 0;
        let observation =
            || (step.process, input, announced.to_vec(), fault, step.ghost_updates.to_vec());
        is_seen.then(|| self.observations.insert_full(observation()).0 as u32)
    }

    fn record(&mut self, history: HistoryId, step: ObservationId) -> Option<HistoryId> {
        let (process, input, ref announced, fault, ref ghost_updates) =
            self.observations[step as usize];
        let step = Observed { process, input, announced, fault, ghost_updates };
        let (mut history, mut ghosts) = self.histories[history as usize].clone();
        // A step is recorded with a handler, and then judged at every process.
        self.evaluations += 1 + self.rules.system().network.size() as u64;
        // Threads have judged states meanwhile. How often depends on their timing, so that work is not charged.
        self.rules.take_work();
        self.rules.record(&mut history, step).ok()?;
        self.units += self.rules.take_work();
        self.rules.task().update_ghosts(&mut ghosts, step).ok()?;
        Some(self.histories.insert_full((history, ghosts)).0 as HistoryId)
    }

    fn after_fault(&mut self, process: Pid, status: StatusId, fault: Fault) -> Option<StatusId> {
        let (mut status, mut standing) = self.statuses[status as usize].clone();
        self.rules.strike(process, &mut status, fault).ok()?;
        let task = self.rules.task();
        // Under unlimited faults only safety is judged, and uniform safety ignores who is down.
        let is_asked = !task.problem.is_uniform || task.system.faults.unlimited.is_none();
        standing.is_down = fault == Fault::Crash && is_asked;
        Some(self.statuses.insert_full((status, standing)).0 as StatusId)
    }

    fn after_receipt(&mut self, status: StatusId) -> StatusId {
        if !self.notes_receipts {
            return status;
        }
        let (status, standing) = self.statuses[status as usize].clone();
        self.statuses.insert_full((status, Standing { has_heard: true, ..standing })).0 as StatusId
    }

    fn inputs(&self, process: Pid, status: StatusId) -> Inputs {
        self.rules.task().handled(process, self.rules.inputs(process, self.status(status)))
    }

    fn has_had_all_inputs(&self, process: Pid, status: StatusId) -> bool {
        self.rules.has_had_all_inputs(process, self.status(status))
    }

    fn is_legitimate(&self, statuses: &[StatusId], history: HistoryId) -> bool {
        self.rules.eventually(&self.gather(statuses), &self.crashed(statuses), None).is_ok()
            && self.rules.history_settled(self.history(history), When::Probing).is_ok()
    }

    fn promises(&self) -> Vec<Promise> {
        self.rules.promises()
    }

    fn is_pending(&self, promise: Promise, statuses: &[StatusId], history: HistoryId) -> bool {
        self.rules.is_pending(
            promise,
            &self.gather(statuses),
            self.history(history),
            &self.crashed(statuses),
        )
    }

    fn ghosts(&self, history: HistoryId) -> Option<&Term> {
        self.histories[history as usize].1.as_ref()
    }

    fn meet(&mut self, process: Pid, status: StatusId) {
        if let Some(view) = self.rules.view(process, self.status(status)) {
            self.trials.meet(process, view, self.standing(status).is_down);
        }
    }

    fn take_work(&mut self) -> (u64, u64) {
        let evaluations = std::mem::take(&mut self.evaluations) + self.trials.take_evaluations();
        let task = self.rules.task();
        let is_interpreted = task.declaration.is_some() || task.shared_ghosts.is_some();
        (if is_interpreted { evaluations } else { 0 }, std::mem::take(&mut self.units))
    }

    fn may_violate(&self, status: StatusId) -> bool {
        self.rules.task().sought.is_some() || self.rules.may_violate(self.status(status))
    }

    fn hiding(&self, process: Pid, old: StatusId, new: StatusId) -> Hiding {
        let (before, after) = (self.status(old), self.status(new));
        match self.rules.view(process, before).zip(self.rules.view(process, after)) {
            Some((before, after)) => self.trials.hiding(&self.rules, process, before, after),
            None if self.rules.task().sought.is_some() && old != new => Hiding::Possibly,
            None if self.rules.may_hide(before, after) => Hiding::Possibly,
            None => Hiding::Never,
        }
    }

    fn approves(&self, statuses: &[StatusId], history: HistoryId, in_the_end: bool) -> bool {
        let slot = |word: u64| {
            &self.approved[(word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
                & (self.approved.len() - 1)]
        };
        let word =
            packed(statuses, in_the_end).filter(|_| !in_the_end || !self.rules.keeps_history());
        if word.is_some_and(|word| slot(word).load(Ordering::Relaxed) == word) {
            return true;
        }
        let crashed = self.crashed(statuses);
        let has_heard = |process: Pid| self.standing(statuses[process.index()]).has_heard;
        let is_due = in_the_end && !self.rules.task().is_unheard(&crashed, has_heard);
        let statuses = self.gather(statuses);
        let is_approved = self.rules.always(&statuses, &crashed).is_ok()
            && self.rules.seek(&statuses, &crashed).is_ok()
            && (!is_due || self.rules.in_the_end(&statuses, &crashed).is_ok())
            && (!is_due || self.rules.history_settled(self.history(history), When::Ended).is_ok());
        word.filter(|_| is_approved)
            .into_iter()
            .for_each(|word| slot(word).store(word, Ordering::Relaxed));
        is_approved
    }

    fn outcome(&self, statuses: &[StatusId]) -> Outcome {
        self.rules.outcome(&self.gather(statuses))
    }
}
