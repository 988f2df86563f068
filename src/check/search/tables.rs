//! Fills in the machine's tables, as the search comes to need each entry.

use std::ops::Range;

use smallvec::SmallVec;

use super::expansion::{AmpleSet, Scratch};
use super::global::{self, GLOBAL};
use super::machine::{Ample, Cell, CellId, Change, Machine, Transition, changed};
use super::reduction::Proviso;
use super::tallies::TallyId;
use crate::check::finding::Halt;
use crate::check::space::inbox::Inbox;
use crate::check::space::locals::{LocalId, LocalTransition, StepId};
use crate::check::space::preconditions::Precondition;
use crate::check::work;
use crate::model::limits::Watch;
use crate::model::step::Step;

impl Machine<'_> {
    /// Fills in the tables, so that `state` can be expanded.
    pub(crate) fn prepare(
        &mut self,
        state: &[CellId],
        reduce: bool,
        watch: &mut Watch,
    ) -> Result<(), Halt> {
        watch.charge(std::mem::take(&mut self.locals.work))?;
        if reduce && self.prepare_ample_set(state, watch)? {
            return Ok(());
        }
        for &cell in state {
            if self.cells[cell as usize].transitions.is_none() {
                watch.look_again()?;
                let step_ids = self.possible(cell)?;
                let transitions = self.add_transitions(cell, &step_ids)?;
                let known = &mut self.cells[cell as usize];
                let is_owed = |transition: &Transition| {
                    !transition.is_optional && transition.precondition == 0
                };
                known.is_busy = transitions
                    .clone()
                    .any(|transition| is_owed(&self.transitions[transition as usize]));
                known.transitions = Some(transitions);
            }
            self.prepare_arrivals(
                state,
                self.cells[cell as usize].transitions.clone().unwrap_or_default(),
            )?;
        }
        Ok(())
    }

    /// Fills in the tables for the ample set of `state`. Returns false if all steps must be taken.
    pub(crate) fn prepare_ample_set(
        &mut self,
        state: &[CellId],
        watch: &mut Watch,
    ) -> Result<bool, Halt> {
        watch.charge(std::mem::take(&mut self.locals.work))?;
        loop {
            match self.ample_set(state, drop) {
                AmpleSet::Unknown(index) => {
                    self.cells[state[index] as usize].ample =
                        self.find_ample(state[index], watch)?
                }
                AmpleSet::All => return Ok(false),
                AmpleSet::Transitions { transitions, .. } => {
                    return self.prepare_arrivals(state, transitions).map(|()| true);
                }
            }
        }
    }

    /// The state that `transition` gives; `None` if it is a violation, or has yet to be prepared.
    pub(crate) fn after(
        &self,
        state: &[CellId],
        transition: u32,
    ) -> Option<SmallVec<[CellId; 16]>> {
        let (transition, mut changes) = (&self.transitions[transition as usize], Vec::new());
        let index = self.locals.step(transition.step_id).0.index();
        self.apply(state, index, transition, &mut changes).map(|()| changed(state, &changes))
    }

    /// The transitions by which the search went from one stored state to another, including any chain.
    pub(crate) fn transitions_between(
        &mut self,
        (from, to): (&[CellId], &[CellId]),
        follows_chains: bool,
        watch: &mut Watch,
    ) -> Result<Vec<u32>, Halt> {
        // The candidate that was used here may have been withdrawn since, so all transitions are tried.
        self.prepare(from, false, watch)?;
        let (allowance, situation) = (self.allowance(from), self.situation(from));
        let transitions = from.iter().enumerate().flat_map(|(index, &cell)| {
            self.cells[cell as usize]
                .transitions
                .clone()
                .unwrap_or_default()
                .map(move |transition| (index, transition))
        });
        let mut leading = transitions.filter_map(|(index, number)| {
            let (transition, mut changes) = (&self.transitions[number as usize], Vec::new());
            let is_possible = allowance.allows(transition, index)
                && situation.as_ref().is_none_or(|situation| self.meets(transition, situation));
            self.apply(from, index, transition, &mut changes).filter(|()| is_possible)?;
            let (mut state, mut path) = (changed(from, &changes), vec![number]);
            if follows_chains {
                self.follow_chain(&mut state, &mut 0, &mut Scratch::default(), |transition| {
                    path.push(transition)
                })?;
            }
            (state[..] == *to).then_some(path)
        });
        Ok(leading.next().expect("a state is reached from its parent"))
    }

    /// Resets the ample set of each cell whose candidate was withdrawn, and says whether there was any.
    pub(crate) fn forget_withdrawn(&mut self) -> bool {
        let (Some(reduction), mut was_any) = (&self.reduction, false) else { return false };
        for cell in &mut self.cells {
            if matches!(cell.ample, Ample::Set(candidate, _) if reduction.is_withdrawn(candidate)) {
                (cell.ample, was_any) = (Ample::Unknown, true);
            }
        }
        was_any
    }

    fn find_ample(&mut self, cell: CellId, watch: &mut Watch) -> Result<Ample, Halt> {
        let local = self.content(cell).0;
        let mut smallest = None;
        for step_id in self.possible(cell)? {
            let step = &self.locals.step(step_id).1;
            let is_conditional =
                self.locals.precondition(self.locals.local(local), step) != Precondition::None;
            if step.is_optional() || is_conditional && self.demands(Proviso::Unconditional) {
                continue;
            }
            // The local graph lacks the rules that a step would disable, so only a receipt that does nothing is safe.
            if self.tallies.is_some()
                && (step.sender().is_none()
                    || self.locals.memo(local, step_id)?.simple != Some((local, 0)))
            {
                continue;
            }
            let step = &self.locals.step(step_id).1;
            let mut step_ids = Inbox::from_slice(&[step_id]);
            if self.has_budget
                && step.sender().is_some()
                && self.demands(Proviso::FaultsOfTheMessage)
            {
                step_ids.extend(self.locals.channel_faults(local, &[step_id], false));
            }
            if !self.are_unnoticed(local, &step_ids[1..])? {
                continue;
            }
            // To lose or double a message that does nothing would only waste the budget.
            if step_ids.len() > 1 && self.locals.memo(local, step_id)?.simple == Some((local, 0)) {
                step_ids.truncate(1);
            }
            if (smallest.is_none() || step_ids.len() == 1)
                && let Some(reduction) = &mut self.reduction
                && let Some(candidate) = reduction.guess(&mut self.locals, local, step_id, watch)?
                && smallest.insert((candidate, step_ids)).1.len() == 1
            {
                break;
            }
        }
        let Some((candidate, step_ids)) = smallest else { return Ok(Ample::None) };
        Ok(Ample::Set(candidate, self.add_transitions(cell, &step_ids)?))
    }

    /// Whether these steps are all losses or duplicates that leave `local`, including its status, as it is.
    fn are_unnoticed(&mut self, local: LocalId, step_ids: &[StepId]) -> Result<bool, Halt> {
        for &step_id in step_ids {
            if !self.locals.step(step_id).1.fault().is_some_and(|fault| fault.is_of_channel())
                || self.locals.memo(local, step_id)?.simple != Some((local, 0))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The distinct steps that a cell can take.
    fn possible(&mut self, cell: CellId) -> Result<Inbox, Halt> {
        let (local, inbox, tally) = &self.contents[cell as usize];
        let mut step_ids = Inbox::from_slice(&self.locals.facts[*local as usize].spontaneous);
        let mut previous = None;
        for &delivery in inbox {
            let place = Some(self.locals.channel_order(delivery));
            if std::mem::replace(&mut previous, place) != place
                && self.locals.is_possible(*local, delivery)?
            {
                step_ids.push(delivery);
            }
        }
        if self.has_budget {
            step_ids.extend(self.locals.channel_faults(*local, inbox, true));
        }
        if let Some(tallies) = &mut self.tallies {
            step_ids.extend(tallies.firings(&mut self.locals, *local, *tally)?);
        }
        Ok(step_ids)
    }

    pub(crate) fn add_transitions(
        &mut self,
        cell: CellId,
        step_ids: &[StepId],
    ) -> Result<Range<u32>, Halt> {
        let first = self.transitions.len() as u32;
        for &step_id in step_ids {
            let (local, mut inbox, tally) = self.contents[cell as usize].clone();
            let transitions = self.locals.take(local, step_id)?;
            let is_unnoticed = self.are_unnoticed(local, &[step_id])?;
            match &mut self.reduction {
                _ if is_unnoticed => {}
                Some(reduction) => reduction.add_edge(&mut self.locals, local, step_id),
                None => _ = self.locals.add_edge(local, step_id),
            }
            self.locals.consume(&mut inbox, step_id);
            let (process, step) = self.locals.step(step_id);
            // A lie that changes nothing would only give the graph a cycle.
            if matches!(step, Step::Misled { .. })
                && self.locals.known(local, step_id).and_then(|memo| memo.simple)
                    == Some((local, 0))
            {
                continue;
            }
            let tally = if *step == Step::Crash { 0 } else { tally };
            let (process, is_optional, fault) =
                (*process, step.is_optional(), step.budgeted_fault());
            let (is_input, precondition) = (
                matches!(step, Step::Input(_)),
                self.locals.precondition(self.locals.local(local), step),
            );
            let precondition = self.preconditions.insert_full(precondition).0 as u32;
            for way in transitions {
                let LocalTransition { next, observation, .. } =
                    self.locals.transitions[way as usize];
                let (mut inbox, start) = (inbox.clone(), self.sends.len() as u32);
                for &delivery in self.locals.sent(&self.locals.transitions[way as usize]) {
                    match self.locals.step(delivery).0 {
                        to if to == process => self.locals.post(&mut inbox, delivery, false)?,
                        to => self.sends.push((to.index() as u32, delivery)),
                    }
                }
                let messages = self.sends.len() as u32 - start;
                let words = observation.into_iter().chain(fault.map(global::word_of));
                let last = self.locals.system.network.size() as u32;
                self.sends.extend(words.map(|word| (last, word)));
                let next = next.map(|next| self.counting_cell(next, inbox, tally));
                self.transitions.push(Transition {
                    step_id,
                    local: way,
                    next,
                    sends: start..self.sends.len() as u32,
                    messages,
                    is_optional,
                    fault,
                    is_input,
                    precondition,
                });
            }
        }
        self.max_transitions = self.max_transitions.max(self.transitions.len() - first as usize);
        Ok(first..self.transitions.len() as u32)
    }

    pub(crate) fn prepare_arrivals(
        &mut self,
        state: &[CellId],
        transitions: Range<u32>,
    ) -> Result<(), Halt> {
        for transition in transitions {
            let mut last: Option<Change> = None;
            for send in self.transitions[transition as usize].sends.clone() {
                let (to, delivery) = self.sends[send as usize];
                let before =
                    last.filter(|last| last.0 == to).map_or(state[to as usize], |last| last.1);
                last = Some((to, self.arrival(before, delivery)?));
            }
        }
        Ok(())
    }

    fn arrival(&mut self, before: CellId, delivery: StepId) -> Result<CellId, Halt> {
        if let Some(&after) = self.arrivals.get(&(before, delivery)) {
            return Ok(after);
        }
        let (local, mut inbox, tally) = self.contents[before as usize].clone();
        let after = if local == GLOBAL {
            self.global_cell_after(before, delivery)
        } else {
            self.locals.post(&mut inbox, delivery, self.local(before).lifecycle.is_down())?;
            self.counting_cell(local, inbox, tally)
        };
        self.arrivals.insert((before, delivery), after);
        Ok(after)
    }

    pub(crate) fn cell(&mut self, local: LocalId, inbox: Inbox) -> CellId {
        self.counting_cell(local, inbox, 0)
    }

    pub(crate) fn counting_cell(
        &mut self,
        local: LocalId,
        mut inbox: Inbox,
        tally: TallyId,
    ) -> CellId {
        let tally = self
            .tallies
            .as_mut()
            .map_or(0, |tallies| tallies.absorb(&self.locals, &mut inbox, tally));
        self.locals.work += work::CELL + work::MESSAGE * inbox.len() as u64;
        let (cell, is_new) = self.contents.insert_full((local, inbox, tally));
        if is_new {
            self.locals.reach(local);
            let status = self.locals.local(local).status;
            let may_violate = self.locals.judge.may_violate(status);
            self.cells.push(Cell {
                transitions: None,
                ample: Ample::Unknown,
                status,
                may_violate,
                is_busy: false,
            });
        }
        cell as CellId
    }
}
