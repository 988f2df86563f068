//! Trails: lists of steps with their choices, which can be followed again.

use crate::model::Pid;
use crate::model::automaton::{Automaton, Factory};
use crate::model::choice::{Chooser, Counting, Given};
use crate::model::step::Step;
use crate::problem::Violation;
use crate::simulate::{Ending, Execution, Job, World};
use crate::trace::Observer;

#[derive(Clone, Debug)]
pub(crate) struct ChosenStep<M> {
    pub(crate) process: Pid,
    pub(crate) step: Step<M>,
    /// The position of each option taken.
    pub(crate) choices: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Trail<M> {
    /// Per process, the choices made in creating it.
    pub(crate) first_choices: Vec<Vec<u32>>,
    pub(crate) steps: Vec<ChosenStep<M>>,
}

/// How a trail ends, and so what it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrailEnd {
    /// Its last step breaks a property.
    Safety,
    /// It ends where only optional steps remain, and that breaks a property.
    Deadlock,
    /// The steps from this position on are a fair cycle.
    Cycle(usize),
    /// The trail shows no violation, and must be kept as it is.
    Exact,
}

impl<M> Trail<M> {
    pub(crate) fn from_choices(first_choices: Vec<Vec<u32>>) -> Self {
        Self { first_choices, steps: Vec::new() }
    }

    pub(crate) fn map<N>(&self, convert: impl Fn(&M) -> N) -> Trail<N> {
        let convert = |ChosenStep { process, step, choices }: &ChosenStep<M>| ChosenStep {
            process: *process,
            step: step.map(&convert),
            choices: choices.clone(),
        };
        Trail {
            first_choices: self.first_choices.clone(),
            steps: self.steps.iter().map(convert).collect(),
        }
    }
}

impl<M: Clone + PartialEq> Trail<M> {
    /// This trail as the simulator takes it, with each lie told in one step and received in the next.
    pub(crate) fn with_lies_told(self, end: TrailEnd) -> (Self, TrailEnd) {
        let is_lie = |taken: &&ChosenStep<M>| matches!(taken.step, Step::Misled { .. });
        let end = match end {
            TrailEnd::Cycle(start) => {
                TrailEnd::Cycle(start + self.steps[..start].iter().filter(is_lie).count())
            }
            other => other,
        };
        let mut steps = Vec::new();
        for mut taken in self.steps {
            if let Step::Misled { from, message } = taken.step {
                steps.push(ChosenStep {
                    process: from,
                    step: Step::Lie { to: taken.process, message: message.clone() },
                    choices: Vec::new(),
                });
                taken.step = Step::Receive { from, message };
            }
            steps.push(taken);
        }
        (Self { steps, ..self }, end)
    }

    /// If `end` is a cycle, repeats it: `before` turns join the prefix, and `within` turns form the cycle.
    pub(crate) fn unrolled(&self, end: TrailEnd, before: usize, within: usize) -> (Self, TrailEnd) {
        let TrailEnd::Cycle(start) = end else { return (self.clone(), end) };
        let (cycle, mut unrolled) = (&self.steps[start..], self.clone());
        (1..before + within).for_each(|_| unrolled.steps.extend_from_slice(cycle));
        (unrolled, TrailEnd::Cycle(start + before * cycle.len()))
    }

    /// Takes the steps that are possible and skips the others, up to any violation. For a deadlock, goes
    /// on while any step is owed. Returns the steps taken, and any violation.
    pub(crate) fn follow<'a, P: Automaton<Message = M>>(
        &self,
        job: &'a Job,
        factory: &'a Factory<P>,
        end: TrailEnd,
        observer: Option<&'a mut dyn Observer>,
    ) -> (Self, Option<Violation>) {
        let mut walk = Walk::new(job, factory, observer);
        let mut follow = || {
            let choices = |process: Pid| {
                Given(self.first_choices.get(process.index()).map_or(&[], Vec::as_slice))
            };
            walk.create(choices)?;
            for (position, taken) in self.steps.iter().enumerate() {
                if end == TrailEnd::Cycle(position) {
                    walk.world.execution.run.begin_cycle();
                }
                // Once earlier steps are left out, a message may carry other numbers than it did.
                let kind =
                    |step: &Step<M>| step.map(|message| P::measure(&job.vocabulary, message).0);
                let is_alike = |step: &&Step<M>| match (step, &taken.step) {
                    (Step::Input(input), Step::Input(other)) => input.is_like(*other),
                    (Step::Suspect { other, .. }, Step::Suspect { other: meant, .. }) => {
                        other == meant
                    }
                    _ => kind(step) == kind(&taken.step),
                };
                // A step may be replaced only by a step that spends the same budget of faults.
                let (world, process) = (&walk.world, taken.process);
                let possible = match (&taken.step, taken.step.budgeted_fault()) {
                    (_, Some(fault)) => world.faults(process, fault),
                    (Step::Lose(_), _) => world.losses_due_to_crash(process),
                    (Step::Lie { .. }, _) => world.lies(process),
                    (Step::Suspect { is_false: true, .. }, _) => {
                        [world.possible(process)?, world.execution.run.false_suspicions(process)]
                            .concat()
                    }
                    _ => world.possible(process)?,
                };
                let alike = || possible.iter().find(is_alike);
                if let Some(step) = possible.iter().find(|&step| *step == taken.step).or_else(alike)
                {
                    walk.take(taken.process, step.clone(), &mut Given(&taken.choices))?;
                }
            }
            if end != TrailEnd::Deadlock {
                return Ok(());
            }
            loop {
                let owed = walk.world.owed()?;
                if owed.is_empty() {
                    return walk.world.execution.in_the_end();
                }
                for (process, step) in owed {
                    if walk.world.possible(process)?.contains(&step) {
                        walk.take(process, step, &mut Given(&[]))?;
                    }
                }
            }
        };
        let ended = follow();
        let violation = walk.violation(ended);
        (walk.trail, violation)
    }
}

/// A run that records its own steps.
pub(crate) struct Walk<'a, P: Automaton> {
    pub(crate) world: World<'a, P>,
    pub(crate) trail: Trail<P::Message>,
}

impl<'a, P: Automaton> Walk<'a, P> {
    pub(crate) fn new(
        job: &'a Job,
        factory: &'a Factory<P>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        Self {
            world: World::new(Execution::new(job, factory, observer)),
            trail: Trail::from_choices(Vec::new()),
        }
    }

    pub(crate) fn create<C: Chooser>(
        &mut self,
        mut chooser: impl FnMut(Pid) -> C,
    ) -> Result<(), Ending> {
        let processes = self.world.execution.run.system.network.processes();
        for process in processes.clone() {
            let choices = self.trail.first_choices.push_mut(Vec::new());
            self.world.create(process, &mut Counting(&mut chooser(process), choices))?;
        }
        processes.into_iter().try_for_each(|process| self.world.possible(process).map(drop))
    }

    /// Takes a step that is possible.
    pub(crate) fn take(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let taken = self.trail.steps.push_mut(ChosenStep {
            process,
            step: step.clone(),
            choices: Vec::new(),
        });
        self.world.take_oldest(process, step, &mut Counting(chooser, &mut taken.choices))
    }

    pub(crate) fn violation(&self, ended: Result<(), Ending>) -> Option<Violation> {
        match ended {
            Err(Ending::Violated(violation)) => Some(violation),
            _ => self
                .world
                .execution
                .run
                .monitor
                .causal_violation()
                .map(|(_, violation)| violation.clone()),
        }
    }
}
