//! Shared state: a state is the local state of each process, and a move is one step of the daemon.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::model::{Label, Model, Sink, State, Steps, each_combination};
use crate::check::finding::Halt;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::{Local, LocalId, LocalTransitionId, Locals};
use crate::check::work;
use crate::model::Pid;
use crate::model::step::Step;
use crate::model::timing::Daemon;

/// The transitions of each step that a process can take.
type Enabled = SmallVec<[Range<LocalTransitionId>; 2]>;

#[derive(Default)]
pub(crate) struct UnderDaemon {
    /// By the local states of a process and its neighbours. `None` if a guard fails there.
    enabled: FxHashMap<SmallVec<[LocalId; 6]>, Option<Enabled>>,
}

impl UnderDaemon {
    fn enabled(
        &mut self,
        locals: &mut Locals,
        state: &[LocalId],
        process: Pid,
    ) -> Result<Option<Enabled>, Halt> {
        let neighbours = || locals.system.network.neighbours(process);
        let key = SmallVec::from_iter(
            [process].into_iter().chain(neighbours()).map(|seen| state[seen.index()]),
        );
        if let Some(known) = self.enabled.get(&key) {
            return Ok(known.clone());
        }
        let (own, around) = (
            locals.local(key[0]),
            neighbours()
                .map(|seen| (seen, locals.local(state[seen.index()]).variables))
                .collect_vec(),
        );
        let variables = locals.handlers.seeing(own.variables, &around);
        locals.work += 2 * work::HANDLER;
        let enabled = locals.intern(Local { variables, ..own }, 0)?.map(|seeing| {
            locals
                .own_steps(seeing, |_| true)
                .into_iter()
                .map(|step_id| locals.take(seeing, step_id))
                .collect::<Result<Enabled, _>>()
        });
        Ok(self.enabled.entry(key).or_insert(enabled.transpose()?).clone())
    }
}

impl Model for UnderDaemon {
    fn first(&mut self, locals: &[LocalId]) -> State {
        locals.into()
    }

    fn moves(
        &mut self,
        locals: &mut Locals,
        state: &[u32],
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        // The starts all come together, before any guard is evaluated.
        let is_unstarted = |locals: &Locals, local| locals.local(local).lifecycle.is_unstarted();
        let is_starting = state.iter().any(|&local| is_unstarted(locals, local));
        let mut enabled = Vec::new();
        for process in locals.system.network.processes() {
            if is_starting && !is_unstarted(locals, state[process.index()]) {
                continue;
            }
            match self.enabled(locals, state, process)? {
                Some(steps) => enabled.extend((!steps.is_empty()).then_some((process, steps))),
                None => return Ok(sink.wants(None, Label::default())?.then(Vec::new)),
            }
        }
        let (locals, mut choice) = (&*locals, 0);
        let mut take = |picked: &[(Pid, Range<LocalTransitionId>)]| {
            choice += 1;
            each_combination(
                &picked.iter().map(|(_, ways)| ways.len()).collect::<SmallVec<[_; 12]>>(),
                |positions| {
                    let taken = SmallVec::<[_; 12]>::from_iter(
                        picked
                            .iter()
                            .zip(positions)
                            .map(|((_, ways), &position)| ways.start + position as u32),
                    );
                    let mut to = Some(State::from_slice(state));
                    for (&(process, _), &transition) in picked.iter().zip(&taken) {
                        match (&mut to, locals.transitions[transition as usize].next) {
                            (Some(to), Some(next)) => to[process.index()] = next,
                            _ => to = None,
                        }
                    }
                    let label =
                        Label { ticks: (!is_starting).into(), ..Label::of(locals, choice, &taken) };
                    Ok(sink.wants(to.as_deref(), label)?.then(|| together(locals, &taken)))
                },
            )
        };
        let daemon =
            locals.system.timing.daemon().filter(|_| !is_starting).unwrap_or(Daemon::Synchronous);
        if daemon == Daemon::Central {
            let mut alone = enabled
                .iter()
                .flat_map(|(process, steps)| steps.iter().map(|ways| [(*process, ways.clone())]));
            return alone.find_map(|picked| take(&picked).transpose()).transpose();
        }
        // Under the distributed daemon, a process's first option is to stay still.
        let still = usize::from(daemon == Daemon::Distributed);
        each_combination(
            &enabled.iter().map(|(_, steps)| still + steps.len()).collect_vec(),
            |positions| {
                let picked =
                    enabled.iter().zip(positions).filter_map(|((process, steps), position)| {
                        Some((*process, steps[position.checked_sub(still)?].clone()))
                    });
                let picked = SmallVec::<[_; 12]>::from_iter(picked);
                if picked.is_empty() { Ok(None) } else { take(&picked) }
            },
        )
    }

    fn snapshot(&self, state: &[u32]) -> Option<Snapshot<'_>> {
        Some(Snapshot {
            contents: state.iter().map(|&local| (local, &[][..])).collect(),
            history: 0,
        })
    }
}

/// The steps of processes that move at the same instant.
fn together(locals: &Locals, transitions: &[LocalTransitionId]) -> Steps {
    let mut steps =
        transitions.iter().map(|&transition| locals.chosen_step(transition)).collect_vec();
    for taken in steps.iter_mut().rev().skip(1) {
        if let Step::Action(action) = taken.step {
            taken.step = Step::JointAction(action);
        }
    }
    steps
}
