//! Checks that the end of a schedule really is a fair cycle, and judges it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Ending;
use super::shift::Shift;
use super::world::{Steps, World};
use crate::error::{Error, Result, refuse};
use crate::model::automaton::Automaton;
use crate::model::detection::Detection;
use crate::model::lifecycle::Lifecycle;
use crate::model::stamps::{Renaming, Stamp};
use crate::model::step::Step;
use crate::model::term::Term;
use crate::model::{Input, Pid};
use crate::problem::{Inputs, Moment, Promise, Violation};

pub(super) struct Cycle<P: Automaton> {
    beginning: State<P>,
    /// The owed steps that have been possible throughout the cycle, and have not been taken.
    neglected: Steps<P::Message>,
    /// The promises that have been pending all along.
    waiting: Vec<Promise>,
    /// The positions of the `leads to` whose answer has been due all along.
    unanswered: Vec<usize>,
    steps: u64,
    has_input: bool,
    has_fault: bool,
    /// Whether it began between two rounds, or two steps of the daemon.
    is_whole: bool,
    /// Whether a liar takes part. The cycle then does not show that the run goes on once the liars stop.
    has_lie: bool,
    /// The violation of a condition that must eventually stay true, if it is false anywhere on the cycle.
    unsettled: Option<Violation>,
}

/// All that decides what can happen next.
#[derive(PartialEq)]
struct State<P: Automaton> {
    processes: Vec<(P, Inputs)>,
    /// How many of each message are at each place: (receiver, sender, position if FIFO).
    messages: FxHashMap<(Pid, Pid, usize, P::Message), usize>,
    lifecycles: Vec<Lifecycle>,
    detections: Vec<Detection>,
    /// A hash of the statuses. They must recur too, if the problem judges them throughout a cycle.
    statuses: Option<u64>,
    ghosts: Option<Term>,
    is_between: bool,
    lies_told: Vec<(Pid, Pid, usize)>,
}

impl<P: Automaton> State<P> {
    fn of(world: &World<P>) -> Self {
        let (execution, mut messages) = (&world.execution, FxHashMap::default());
        for (channel, position, message) in world.messages() {
            let position = if channel.is_fifo() { position } else { 0 };
            *messages.entry((channel.to, channel.from, position, message.clone())).or_default() +=
                1;
        }
        let local = |process| (execution.process(process).clone(), execution.run.inputs(process));
        Self {
            processes: execution.run.system.network.processes().map(local).collect(),
            messages,
            lifecycles: execution.run.lifecycles.clone(),
            detections: execution.run.detections.clone(),
            ghosts: execution.run.monitor.ghosts().cloned(),
            is_between: world.is_between(),
            lies_told: world.lies_told(),
            statuses: execution
                .run
                .job
                .task
                .judges_cycles()
                .then(|| execution.run.monitor.digest()),
        }
    }

    fn renamed(&self, renaming: &mut Renaming) -> Self {
        let any = &self.processes[0].0;
        let messages = self.messages.iter().map(|((to, from, position, message), &count)| {
            ((*to, *from, *position, any.renamed_message(message, renaming)), count)
        });
        Self {
            messages: messages.collect(),
            processes: self
                .processes
                .iter()
                .map(|(process, inputs)| (process.renamed(renaming), inputs.clone()))
                .collect(),
            lifecycles: self.lifecycles.clone(),
            detections: self.detections.clone(),
            statuses: self.statuses,
            ghosts: self.ghosts.clone(),
            is_between: self.is_between,
            lies_told: self.lies_told.clone(),
        }
    }

    fn stamps(&self) -> BTreeSet<Stamp> {
        let mut stamps = BTreeSet::new();
        self.renamed(&mut |stamp| {
            stamps.insert(stamp);
            stamp.1
        });
        stamps
    }
}

impl<P: Automaton> Cycle<P> {
    pub(super) fn begin(world: &World<P>) -> Result<Self, Ending> {
        let (waiting, timing) =
            (world.execution.run.monitor.promises(), world.execution.run.system.timing);
        let mut cycle = Self {
            beginning: State::of(world),
            neglected: if timing.is_lockstep() && !timing.has_fair_daemon() {
                Vec::new()
            } else {
                world.owed()?
            },
            waiting,
            unanswered: (0..world.execution.pending.len()).collect(),
            steps: 0,
            has_input: false,
            has_fault: false,
            is_whole: world.is_between(),
            has_lie: false,
            unsettled: None,
        };
        cycle.keep_waiting(world);
        cycle.judge_settled(world, || say!("cycle-at-beginning"));
        Ok(cycle)
    }

    /// Records a step of the cycle. `world` is the state after that step.
    pub(super) fn observe(
        &mut self,
        process: Pid,
        step: &Step<P::Message>,
        world: &World<P>,
    ) -> Result<(), Ending> {
        let system = world.execution.run.system;
        let serves = |step: &Step<P::Message>, owed: &Step<P::Message>| match (step, owed) {
            (Step::Input(a), Step::Input(b)) => system.owed_for(*a) == system.owed_for(*b),
            // A daemon owes a process that it moves, whatever its action.
            _ => step == owed || system.timing.is_lockstep(),
        };
        self.neglected.retain(|(owner, owed)| *owner != process || !serves(step, owed));
        self.steps += 1;
        if world.is_between() {
            self.excuse_disabled(process, world, serves)?;
            self.keep_waiting(world);
            let steps = self.steps;
            self.judge_settled(world, || say!("cycle-after-steps", n = steps));
        }
        self.has_lie |= matches!(step, Step::Lie { .. });
        // A process that stays down loses all that is sent to it, and that is no further fault.
        let is_unreceivable =
            matches!(step, Step::Lose(_)) && world.execution.run.down.contains(process);
        self.has_fault |= step.is_disturbance() && !is_unreceivable;
        // A declared problem counts its inputs in its statuses, which must recur.
        self.has_input |=
            matches!(step, Step::Input(input) if !matches!(input, Input::Declared(_)));
        Ok(())
    }

    /// Strikes out the neglected steps that a step of `process` has disabled.
    fn excuse_disabled(
        &mut self,
        process: Pid,
        world: &World<P>,
        serves: impl Fn(&Step<P::Message>, &Step<P::Message>) -> bool,
    ) -> Result<(), Ending> {
        // A step can disable only its process's steps, reads of what it writes, and patient timers.
        let system = world.execution.run.system;
        let reaches_all = system.has_patient_timers() || system.timing.is_lockstep();
        let others = self.neglected.iter().map(|owed| owed.0).take_while(|_| reaches_all);
        for affected in
            others.chain(world.addressed.iter().copied()).chain([process]).collect::<BTreeSet<_>>()
        {
            let possible = world.possible(affected)?;
            self.neglected.retain(|(owner, owed)| {
                *owner != affected || possible.iter().any(|step| serves(step, owed))
            });
        }
        Ok(())
    }

    /// Notes the first state of the cycle that breaks a condition which must eventually stay true.
    fn judge_settled(&mut self, world: &World<P>, when: impl Fn() -> String) {
        if self.unsettled.is_none() {
            let judged = world.execution.run.monitor.eventually(Some(&when()));
            self.unsettled =
                judged.and_then(|()| world.execution.judge_own(Moment::Eventually)).err();
        }
    }

    pub(super) fn is_fair(&self) -> bool {
        self.neglected.is_empty() && self.is_whole
    }

    /// Whether a run that repeats it for ever breaks no property.
    pub(super) fn is_benign(&self, world: &World<P>) -> bool {
        world.execution.run.job.broken_if_endless().is_none()
            && self.unsettled.is_none()
            && self.waiting.len() + self.unanswered.len() == 0
    }

    /// Whether the world is as it was when the cycle began.
    pub(super) fn is_closed(&self, world: &World<P>) -> bool {
        self.beginning == State::of(world)
    }
    /// Whether the world differs from the beginning only in its stamps, in a way that can repeat.
    fn is_closed_up_to_shift(&self, world: &World<P>) -> bool {
        let (execution, end) = (&world.execution, State::of(world));
        let shift = Shift::between(self.beginning.stamps(), end.stamps());
        shift.zip(execution.effects.sums.as_ref()).is_some_and(|(shift, sums)| {
            shift.can_repeat(&execution.run.job.stamps.classes, sums)
                && self.beginning.renamed(&mut |stamp| shift.of(stamp)) == end
        })
    }

    fn keep_waiting(&mut self, world: &World<P>) {
        self.waiting.retain(|&promise| world.execution.run.monitor.is_pending(promise));
        self.unanswered.retain(|&position| world.execution.pending[position]);
    }

    /// `describe` writes a step as a schedule would.
    pub(super) fn judge(
        self,
        world: &World<P>,
        describe: impl Fn(Pid, &Step<P::Message>) -> String,
    ) -> Result<Ending> {
        let system = world.execution.run.system;
        if self.steps == 0 {
            refuse!("cycle-empty");
        }
        if !self.is_whole {
            refuse!("cycle-begins-midway");
        }
        if self.has_fault {
            refuse!("cycle-has-fault");
        }
        if self.has_input && system.requesters.is_empty() {
            refuse!("cycle-uses-inputs");
        }
        if self.has_input && !system.is_unbounded() {
            return Err(
                Error::new(say!("cycle-uses-requests")).with_help(say!("cycle-uses-requests-help"))
            );
        }
        if !self.is_closed(world) && !self.is_closed_up_to_shift(world) {
            refuse!("cycle-not-closed");
        }
        if let Some((process, step)) = self.neglected.first() {
            refuse!("cycle-not-fair", step = describe(*process, step));
        }

        let endless = world
            .execution
            .run
            .job
            .broken_if_endless()
            .filter(|_| !self.has_lie)
            .map(|property| property.broken(say!("cycle-never-ends", n = self.steps)));
        let starved =
            self.waiting.first().map(|&promise| world.execution.run.monitor.broken(promise));
        let unanswered =
            self.unanswered.first().map(|&position| world.execution.run.job.unanswered(position));
        Ok(endless
            .or(self.unsettled)
            .or(starved)
            .or(unanswered)
            .map_or(Ending::Cycling, Ending::Violated))
    }
}
