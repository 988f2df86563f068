//! Rounds, with every order of the steps within one. This follows the simulator's rules one for one.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::model::{Label, Model, Resting, Sink, State, Steps};
use crate::check::finding::Halt;
use crate::check::space::inbox::Inbox;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::{LocalId, LocalTransitionId, Locals, StepId};
use crate::check::work;
use crate::model::faults::Budget;
use crate::model::step::Step;
use crate::model::{Fault, Pid};
use crate::problem::HistoryId;

/// How far a process is in the current round.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Stage {
    Due,
    #[default]
    Begun,
    Receiving,
}

/// A process, with the messages on their way to it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Place {
    local: LocalId,
    stage: Stage,
    /// The messages of this round, and those of the next.
    due: Inbox,
    later: Inbox,
    /// The liar and the type of each lie that it has had in this round, in order.
    lied: Vec<(Pid, usize)>,
}

/// The last word of a state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Global {
    has_begun: bool,
    history: HistoryId,
    spent: Budget,
    /// How many rounds have begun since a message was last received, if the search measures time.
    silent: u32,
}

#[derive(Default)]
pub(crate) struct StepAtATime {
    places: IndexSet<Place, FxBuildHasher>,
    globals: IndexSet<Global, FxBuildHasher>,
    resting: Resting,
    is_timed: bool,
}

fn is_between<'p>(mut places: impl Iterator<Item = &'p Place>) -> bool {
    places.all(|place| place.stage != Stage::Due && place.due.is_empty())
}

impl StepAtATime {
    pub(crate) fn new(is_timed: bool) -> Self {
        Self { is_timed, ..Self::default() }
    }

    fn is_quiet(&mut self, locals: &mut Locals, places: &[Place], global: Global) -> bool {
        global.has_begun
            && is_between(places.iter())
            && places
                .iter()
                .all(|place| place.later.is_empty() && self.resting.rests(locals, place.local))
    }

    fn state(&mut self, places: Vec<Place>, global: Global) -> State {
        let mut state = State::from_iter(
            places.into_iter().map(|place| self.places.insert_full(place).0 as u32),
        );
        state.push(self.globals.insert_full(global).0 as u32);
        state
    }

    /// The steps of the process at `index`, each with whether it is about a message of the next round.
    fn possible(
        &mut self,
        locals: &mut Locals,
        places: &[Place],
        global: Global,
        index: usize,
    ) -> Vec<(StepId, bool)> {
        let (place, is_between, mut steps) =
            (&places[index], is_between(places.iter()), Vec::new());
        let down = places.iter().map(|place| locals.is_down(place.local)).collect_vec();
        if place.stage == Stage::Due || is_between && !self.is_quiet(locals, places, global) {
            steps.extend(locals.round_step(place.local));
        }
        if global.has_begun && places.iter().all(|place| place.stage != Stage::Due) {
            steps.extend(
                place
                    .due
                    .iter()
                    .copied()
                    .dedup_by(|&a, &b| locals.channel_order(a) == locals.channel_order(b)),
            );
            steps.extend(locals.own_steps(place.local, |step| match *step {
                Step::Misled { from, message } => {
                    !place.lied.contains(&(from, locals.handlers.kind(message)))
                }
                _ => matches!(step, Step::Input(_)),
            }));
        }
        steps.extend(
            locals
                .crash_step(place.local, &down)
                .filter(|_| place.stage != Stage::Receiving || is_between),
        );
        let mut steps = steps.into_iter().map(|step_id| (step_id, false)).collect_vec();
        for (inbox, is_later) in [(&place.due, false), (&place.later, true)] {
            let faults =
                locals.channel_faults(place.local, inbox, true).into_iter().filter(|&step_id| {
                    let (step, channel) = (&locals.step(step_id).1, locals.channel(step_id));
                    // A crash loses the newest messages of a FIFO channel first.
                    let is_shielded = || {
                        !is_later
                            && channel.is_fifo()
                            && place
                                .later
                                .iter()
                                .any(|&other| locals.channel(other).from == channel.from)
                    };
                    match step.budgeted_fault() {
                        Some(fault) => global.spent[fault] < locals.system.faults.budget[fault],
                        None => down[channel.from.index()] && !is_shielded(),
                    }
                });
            steps.extend(faults.map(|step_id| (step_id, is_later)));
        }
        steps
    }

    /// The state after `transition`, unless that breaks a property, and the rounds that it counts for.
    fn after(
        &mut self,
        locals: &mut Locals,
        (mut places, mut global): (Vec<Place>, Global),
        transition: LocalTransitionId,
        is_later: bool,
    ) -> Result<(Option<State>, u32), Halt> {
        let transition = locals.transitions[transition as usize];
        let (process, step) = locals.step(transition.step_id).clone();
        let (is_first, stabilises, mut ticks) =
            (matches!(step, Step::Start | Step::Round), locals.job.stabilises(), 0);
        if is_first && is_between(places.iter()) {
            for place in &mut places {
                let stage = if locals.is_down(place.local) { Stage::Begun } else { Stage::Due };
                *place = Place {
                    local: place.local,
                    stage,
                    due: std::mem::take(&mut place.later),
                    ..Place::default()
                };
            }
            (global.has_begun, ticks) = (true, stabilises.into());
            global.silent += u32::from(self.is_timed && !stabilises);
        }
        let history = transition
            .observation
            .map_or(Some(global.history), |seen| locals.judge.record(global.history, seen));
        let (Some(next), Some(history), place) =
            (transition.next, history, &mut places[process.index()])
        else {
            return Ok((None, 0));
        };
        (place.local, global.history) = (next, history);
        locals
            .consume(if is_later { &mut place.later } else { &mut place.due }, transition.step_id);
        match step {
            Step::Crash => *place = Place { local: next, ..Place::default() },
            Step::Start | Step::Round => place.stage = Stage::Begun,
            Step::Lose(_) | Step::Duplicate(_) => {
                step.budgeted_fault().into_iter().for_each(|fault: Fault| global.spent[fault] += 1)
            }
            _ => place.stage = Stage::Receiving,
        }
        if let Step::Misled { from, message } = step {
            place.lied.push((from, locals.handlers.kind(message)));
            place.lied.sort_unstable();
        } else if let Step::Receive { .. } = step {
            ticks += std::mem::take(&mut global.silent);
        }
        for &delivery in locals.sent(&transition) {
            let Place { local, due, later, .. } = &mut places[locals.step(delivery).0.index()];
            locals.post(if is_first { due } else { later }, delivery, locals.is_down(*local))?;
        }
        let (is_between, is_quiet) =
            (is_between(places.iter()), self.is_quiet(locals, &places, global));
        // Between two rounds any process may crash, and nothing else depends on who has received.
        places.iter_mut().filter(|_| is_between).for_each(|place| place.stage = Stage::Begun);
        places.iter_mut().filter(|_| is_quiet).for_each(|place| place.lied.clear());
        locals.work += work::CELL * places.len() as u64;
        Ok((Some(self.state(places, global)), ticks))
    }
}

impl Model for StepAtATime {
    fn first(&mut self, locals: &[LocalId]) -> State {
        self.state(
            locals.iter().map(|&local| Place { local, ..Place::default() }).collect(),
            Global::default(),
        )
    }

    fn moves(
        &mut self,
        locals: &mut Locals,
        state: &[u32],
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        let (global, places) = state.split_last().expect("a state has a last word");
        let (global, places) = (
            self.globals[*global as usize],
            places.iter().map(|&place| self.places[place as usize].clone()).collect_vec(),
        );
        let steps = (0..places.len()).flat_map(|index| {
            self.possible(locals, &places, global, index).into_iter().map(move |step| (index, step))
        });
        for (choice, (index, (step_id, is_later))) in (0..).zip(steps.collect_vec()) {
            for transition in locals.take(places[index].local, step_id)? {
                let (to, ticks) =
                    self.after(locals, (places.clone(), global), transition, is_later)?;
                let (mut taken, is_optional) =
                    (locals.chosen_step(transition), locals.step(step_id).1.is_optional());
                if to.as_deref() == Some(state) && is_optional {
                    continue;
                }
                if sink.wants(
                    to.as_deref(),
                    Label { is_optional, ticks, ..Label::of(locals, choice, &[transition]) },
                )? {
                    // The simulator keeps the messages of both rounds in one channel.
                    if let (Step::Lose(struck) | Step::Duplicate(struck), true) =
                        (&mut taken.step, is_later)
                    {
                        let is_copy = |&&due: &&StepId| {
                            locals.step(due).1.envelope() == Some((struck.from, &struck.message, 0))
                        };
                        struck.older_copies +=
                            places[index].due.iter().filter(is_copy).count() as u32;
                    }
                    return Ok(Some(vec![taken]));
                }
            }
        }
        Ok(None)
    }

    fn snapshot(&self, state: &[u32]) -> Option<Snapshot<'_>> {
        let (global, places) = state.split_last()?;
        let places = places.iter().map(|&place| &self.places[place as usize]);
        let contents = || places.clone().map(|place| (place.local, &place.later[..])).collect();
        is_between(places.clone()).then(|| Snapshot {
            contents: contents(),
            history: self.globals[*global as usize].history,
        })
    }
}
