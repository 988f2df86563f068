//! State that belongs to no process: a problem's global history, and the remaining budget of faults.
//!
//! If either is needed, a state has one more cell, the *global cell*. That cell takes no step. A step
//! changes it by sending it a *word*, which arrives as a message would.

use itertools::Itertools;

use super::machine::{Ample, Cell, CellId, Global, Machine};
use super::reduction::Proviso;
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{LocalId, StepId};
use crate::model::faults::{Budget, Fault};
use crate::model::{Pid, PidSet};
use crate::problem::{HistoryId, Moment};

/// The local state of a global cell. Such a cell's inbox holds only the number of its [`Global`].
pub(crate) const GLOBAL: LocalId = LocalId::MAX;
/// A reduced search chooses beforehand who may crash, unless there are more ways to choose than this.
const MAX_CRASH_SETS: usize = 64;

/// The word that tells the global cell of a fault. Any lower word is the number of an observation.
pub(crate) fn word_of(fault: Fault) -> u32 {
    u32::MAX - fault as u32
}

impl Machine<'_> {
    pub(crate) fn has_global_cell(&self) -> bool {
        self.has_budget || self.locals.judge.keeps_history()
    }

    /// The content of the global cell, which `state` must have.
    #[inline]
    pub(crate) fn global(&self, state: &[CellId]) -> &Global {
        self.global_in(state[state.len() - 1])
    }

    #[inline]
    fn global_in(&self, cell: CellId) -> &Global {
        &self.globals[self.content(cell).1[0] as usize]
    }

    /// The history of `state`. One that breaks a property has no number, and counts as the first.
    #[inline]
    pub(crate) fn history(&self, state: &[CellId]) -> HistoryId {
        let has_one = state.len() > self.of_processes(state).len();
        has_one.then(|| self.global(state).history).flatten().unwrap_or(0)
    }

    /// Whether a listing's properties about the whole system that are due at `moment` hold.
    pub(crate) fn own_properties_hold(&self, state: &[CellId], moment: Moment) -> bool {
        self.locals.own_properties_hold(self.contents_of(state), self.history(state), moment)
    }

    pub(crate) fn has_broken_history(&self, state: &[CellId]) -> bool {
        state.len() > self.of_processes(state).len() && self.global(state).history.is_none()
    }

    /// One cell for each set of processes that may crash. Every run crashes only members of some such
    /// set, and the reduction still applies to the processes outside that set.
    pub(crate) fn first_global_cells(&mut self) -> Vec<CellId> {
        let system = self.locals.system;
        let everyone = || {
            system.network.processes().filter(|&process| system.may_suffer(process, Fault::Crash))
        };
        let faults_left = system.faults.budget;
        let crashes = usize::from(faults_left[Fault::Crash]).min(everyone().count());
        let mut sets: Vec<PidSet> = (everyone().combinations(crashes).take(MAX_CRASH_SETS + 1))
            .map(PidSet::from_iter)
            .collect();
        let is_in_vain = self.reduction.is_none() || self.may_restart_without_inbox(faults_left);
        if crashes > 0 && is_in_vain || sets.len() > MAX_CRASH_SETS {
            sets = vec![everyone().collect()];
        }
        let global = |may_crash| Global { history: Some(0), faults_left, may_crash };
        sets.into_iter().map(|may_crash| self.global_cell(global(may_crash))).collect()
    }

    /// The global cell once `word` has arrived.
    pub(crate) fn global_cell_after(&mut self, cell: CellId, word: u32) -> CellId {
        let mut global = self.global_in(cell).clone();
        match Fault::ALL.into_iter().find(|&fault| word_of(fault) == word) {
            Some(fault) => global.faults_left = global.faults_left.less(Budget::of([(fault, 1)])),
            None => global.history = global.history.and_then(|h| self.locals.judge.record(h, word)),
        }
        self.locals.charge_the_judge();
        if global.faults_left[Fault::Crash] == 0 {
            global.may_crash = PidSet::new();
        }
        self.global_cell(global)
    }

    fn global_cell(&mut self, global: Global) -> CellId {
        let may_violate = global.history.is_none();
        let number = self.globals.insert_full(global).0 as u32;
        let (cell, is_new) = self.contents.insert_full((GLOBAL, Inbox::from_slice(&[number]), 0));
        self.cells.extend(is_new.then_some(Cell {
            transitions: Some(0..0),
            ample: Ample::None,
            status: 0,
            may_violate,
            is_busy: false,
        }));
        cell as CellId
    }

    /// Whether a restart can make it matter when a message is sent: one sent while its receiver is down
    /// is lost, and one sent after the restart arrives.
    fn may_restart_without_inbox(&self, faults_left: Budget) -> bool {
        faults_left[Fault::Restart] > 0
            && !self.locals.system.faults.spares_inbox()
            && self.demands(Proviso::NoRestartLosesMessages)
    }

    /// Whether no crash or restart can interfere with the steps of the process at `index`.
    #[inline]
    pub(crate) fn is_safe_from_crashes(&self, state: &[CellId], index: usize) -> bool {
        let Global { faults_left, may_crash, .. } = self.global(state);
        !(self.may_restart_without_inbox(*faults_left)
            || may_crash.contains(Pid::from_index(index)) && self.demands(Proviso::CannotCrash))
    }

    /// Whether a crash of its sender can lose the message that `step_id` receives.
    #[inline]
    pub(crate) fn may_be_lost_in_flight(&self, state: &[CellId], step_id: StepId) -> bool {
        let is_exposed = |sender: Pid| {
            self.global(state).may_crash.contains(sender)
                || self.local(state[sender.index()]).lifecycle.is_down()
        };
        self.locals.system.faults.loses_in_flight()
            && self.locals.step(step_id).1.sender().is_some_and(is_exposed)
            && self.demands(Proviso::SenderStaysUp)
    }

    pub(crate) fn demands(&self, proviso: Proviso) -> bool {
        self.reduction.as_ref().is_none_or(|reduction| reduction.demands(proviso))
    }
}
