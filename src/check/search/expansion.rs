//! The successors of a state, from the tables alone.

use std::ops::Range;

use super::machine::{Ample, CellId, Change, Global, Machine, Transition};
use super::reduction::{CandidateId, Proviso};
use crate::model::faults::Fault;
use crate::model::{Load, Pid};
use crate::problem::Moment;

/// A chain is cut after this many steps, so that even an endless chain has stored states.
const MAX_CHAIN: u32 = 32;

/// What expanding a state found out about it.
pub(crate) enum Expansion {
    Full,
    Reduced,
    /// The state breaks a property. `in_the_end` is set if that is only because no step is owed there.
    Violating {
        in_the_end: bool,
    },
    /// The transition with this number breaks a property.
    Failing(u32),
}

#[derive(Default)]
pub(crate) struct Scratch {
    changes: Vec<Change>,
    /// The candidates that were used or passed over. If one is withdrawn, the state is expanded again.
    pub(crate) consulted: Vec<CandidateId>,
}

/// Which optional steps a state allows.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'m> {
    /// Under a sequential load, the only process that may make a request.
    turn: Option<Pid>,
    /// `None` if there is no budget of faults.
    faults: Option<&'m Global>,
    machine: &'m Machine<'m>,
    state: &'m [CellId],
}

impl Allowance<'_> {
    /// `index` is that of the transition's process.
    #[inline]
    pub(crate) fn allows(self, transition: &Transition, index: usize) -> bool {
        !transition.is_optional
            || match transition.fault.zip(self.faults) {
                Some((Fault::Crash, faults)) => {
                    let (system, process) = (self.machine.locals.system, Pid::from_index(index));
                    let is_down = |other: Pid| {
                        self.machine.local(self.state[other.index()]).lifecycle.is_down()
                    };
                    let spent = system.faults.budget.less(faults.faults_left);
                    let down = spent[Fault::Crash] - spent[Fault::Restart];
                    faults.may_crash.contains(process)
                        && system.faults.allows_crash(down.into())
                        && system.role_allows_crash(process, is_down)
                }
                Some((fault, faults)) => faults.faults_left[fault] > 0,
                None => !transition.is_input || self.turn.is_none_or(|turn| turn.index() == index),
            }
    }
}

/// The steps that the reduction takes from a state.
pub(crate) enum AmpleSet {
    /// The ample set of the cell at this index has yet to be computed.
    Unknown(usize),
    All,
    /// These transitions of the process at `index`, as far as the budget of faults allows them.
    Transitions {
        index: usize,
        transitions: Range<u32>,
    },
}

impl Machine<'_> {
    #[inline(always)]
    pub(crate) fn ample_set(
        &self,
        state: &[CellId],
        mut consult: impl FnMut(CandidateId),
    ) -> AmpleSet {
        let mut first = AmpleSet::All;
        for (index, &cell) in state.iter().enumerate() {
            let transitions = match &self.cells[cell as usize].ample {
                Ample::None => continue,
                _ if self.has_budget && !self.is_safe_from_crashes(state, index) => continue,
                Ample::Unknown => return AmpleSet::Unknown(index),
                Ample::Set(candidate, transitions) => {
                    consult(*candidate);
                    transitions.clone()
                }
            };
            if self.has_budget
                && self.may_be_lost_in_flight(
                    state,
                    self.transitions[transitions.start as usize].step_id,
                )
            {
                continue;
            }
            // Faults add transitions to some ample sets. A set with one transition is preferred.
            if transitions.len() == 1 || !self.has_budget {
                return AmpleSet::Transitions { index, transitions };
            } else if matches!(first, AmpleSet::All) {
                first = AmpleSet::Transitions { index, transitions };
            }
        }
        first
    }

    /// Calls `emit` with each transition that the search takes from `state`, and the cells it changes.
    /// `None` means that the state must be prepared first; the transitions emitted so far are valid.
    #[inline(always)]
    pub(crate) fn expand(
        &self,
        state: &[CellId],
        reduce: bool,
        Scratch { changes, consulted }: &mut Scratch,
        mut emit: impl FnMut(u32, &[Change]),
    ) -> Option<Expansion> {
        let cell = |cell: CellId| &self.cells[cell as usize];
        let approves = |in_the_end| {
            !self.has_broken_history(state)
                && self.locals.judge.approves(
                    &self.statuses(state),
                    self.history(state),
                    in_the_end,
                )
        };
        if state.iter().any(|&number| cell(number).may_violate) && !approves(false)
            || self.has_invariants && !self.own_properties_hold(state, Moment::Always)
        {
            return Some(Expansion::Violating { in_the_end: false });
        }
        let (allowance, mut is_busy) = (self.allowance(state), false);
        match if reduce {
            self.ample_set(state, |candidate| consulted.push(candidate))
        } else {
            AmpleSet::All
        } {
            AmpleSet::Unknown(_) => return None,
            AmpleSet::All => {}
            AmpleSet::Transitions { index, transitions } => {
                for transition in transitions.filter(|&transition| {
                    allowance.allows(&self.transitions[transition as usize], index)
                }) {
                    self.apply(state, index, &self.transitions[transition as usize], changes)?;
                    emit(transition, changes);
                }
                return Some(Expansion::Reduced);
            }
        }
        let situation = self.situation(state);
        if situation.is_some() && state.iter().any(|&number| cell(number).transitions.is_none()) {
            return None;
        }
        for (index, &number) in state.iter().enumerate() {
            is_busy |= cell(number).is_busy;
            for number in cell(number).transitions.clone()? {
                let transition = &self.transitions[number as usize];
                if !allowance.allows(transition, index) {
                    continue;
                }
                if let Some(situation) = &situation {
                    if !self.meets(transition, situation) {
                        continue;
                    }
                    is_busy |= !transition.is_optional;
                }
                if transition.next.is_none() {
                    return Some(Expansion::Failing(number));
                }
                self.apply(state, index, transition, changes)?;
                emit(number, changes);
            }
        }
        let ends_well = || {
            approves(true)
                && [Moment::Finally, Moment::Eventually]
                    .into_iter()
                    .all(|moment| self.own_properties_hold(state, moment))
        };
        Some(if is_busy || ends_well() {
            Expansion::Full
        } else {
            Expansion::Violating { in_the_end: true }
        })
    }

    /// Advances `state` while the reduction leaves it one successor, and counts the `steps` of this
    /// chain. Such a step hides no violation, so the states on the way need not be judged or stored.
    /// `None` means that the chain has stopped at a state that must be prepared.
    #[inline(always)]
    pub(crate) fn follow_chain(
        &self,
        state: &mut [CellId],
        steps: &mut u32,
        Scratch { changes, consulted }: &mut Scratch,
        mut emit: impl FnMut(u32),
    ) -> Option<()> {
        while *steps < MAX_CHAIN {
            let (index, transitions) =
                match self.ample_set(state, |candidate| consulted.push(candidate)) {
                    AmpleSet::Unknown(_) => return None,
                    AmpleSet::All => break,
                    AmpleSet::Transitions { index, transitions } => (index, transitions),
                };
            let is_allowed = |transition| {
                self.allowance(state).allows(&self.transitions[transition as usize], index)
            };
            if (transitions.start + 1..transitions.end).any(is_allowed)
                && self.demands(Proviso::OneSuccessor)
            {
                break;
            }
            self.apply(state, index, &self.transitions[transitions.start as usize], changes)?;
            changes.iter().for_each(|&(index, cell)| state[index as usize] = cell);
            emit(transitions.start);
            *steps += 1;
        }
        Some(())
    }

    #[inline(always)]
    pub(crate) fn apply(
        &self,
        state: &[CellId],
        index: usize,
        transition: &Transition,
        changes: &mut Vec<Change>,
    ) -> Option<()> {
        changes.clear();
        changes.push((index as u32, transition.next?));
        for &(to, delivery) in
            &self.sends[transition.sends.start as usize..transition.sends.end as usize]
        {
            let before =
                changes.pop_if(|last| last.0 == to).map_or(state[to as usize], |last| last.1);
            changes.push((to, *self.arrivals.get(&(before, delivery))?));
        }
        Some(())
    }

    #[inline]
    pub(crate) fn allowance<'m>(&'m self, state: &'m [CellId]) -> Allowance<'m> {
        let system = self.locals.system;
        let ended = self.of_processes(state).iter().map(|&cell| self.local(cell).requests_ended);
        let turn = match system.load {
            Load::Sequential => system.turn(ended.map(u64::from).sum()),
            _ => None,
        };
        Allowance {
            turn,
            faults: self.has_budget.then(|| self.global(state)),
            machine: self,
            state,
        }
    }
}
