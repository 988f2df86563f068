//! The simulator's scheduler: everything happens after a delay drawn from the seed.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calendar::Calendar;
use super::delays::Delays;
use super::execution::{Execution, Postmark, Queue};
use super::{Ending, Job, Summary};
use crate::error::{Error, Result};
use crate::model::context::Timer;
use crate::model::random::{Random, Stream};
use crate::model::step::{Factory, Step};
use crate::model::{Input, Pid, Process};
use crate::trace::Observer;

/// Runs the job to its end, to a violation or to a limit.
pub(crate) fn simulate<'a, P: Process>(
    job: &'a Job,
    factory: &Factory<P>,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Summary> {
    let system = &job.task.system;
    if system.requests.is_none() && !system.requesters.is_empty() {
        return Err(Error::new("a run with unbounded requests would never end")
            .with_help("give --requests a number"));
    }
    let mut simulation = Simulation {
        execution: Execution::new(job, observer),
        calendar: Calendar::new(),
        delays: Delays::new(&job.scenario, system),
        choices: Stream::Choices.seeded(job.scenario.seed),
        declined: FxHashMap::default(),
        inputs_due: FxHashSet::default(),
        requests_due: 0,
        actions_due: FxHashSet::default(),
        timers: FxHashMap::default(),
        timers_set: 0,
    };
    let ending = simulation.run(factory).err().unwrap_or(Ending::Finished);
    if simulation.execution.time_ticks == u64::MAX {
        return Err(Error::new("simulated time overflowed").with_help("use shorter delays"));
    }
    Ok(simulation.execution.summary(ending))
}

enum Due<M> {
    Arrival {
        from: Pid,
        message: M,
        postmark: Postmark,
    },
    Input(Input),
    Action,
    /// Void unless this is still the number of the process's timer.
    Timer(u32),
}

/// A step that can be taken now.
type Ready<M> = (Step<M>, Postmark);

/// The messages that have arrived at a process and wait to be accepted, by sender.
type Declined<M> = BTreeMap<Pid, Queue<M>>;

/// The maps stay empty for an algorithm that does not use their feature.
struct Simulation<'a, P: Process> {
    execution: Execution<'a, P>,
    calendar: Calendar<(Pid, Due<P::Message>)>,
    delays: Delays<'a>,
    choices: Random,
    declined: FxHashMap<Pid, Declined<P::Message>>,
    inputs_due: FxHashSet<Pid>,
    requests_due: usize,
    actions_due: FxHashSet<Pid>,
    timers: FxHashMap<Pid, u32>,
    timers_set: u32,
}

impl<P: Process> Simulation<'_, P> {
    fn run(&mut self, factory: &Factory<P>) -> Result<(), Ending> {
        self.start(factory)?;
        loop {
            if self.calendar.len() == self.requests_due {
                self.execution.in_the_end()?;
            }
            let Some((process, due)) = self.calendar.pop() else { return Ok(()) };
            let Some((step, postmark)) = self.step_for(process, due)? else { continue };
            self.take(process, step, postmark)?;
            if !self.declined.is_empty() {
                self.retry_declined(process)?;
            }
        }
    }

    /// Creates the processes, and has every initiator start at time 0.
    fn start(&mut self, factory: &Factory<P>) -> Result<(), Ending> {
        let system = self.execution.system;
        for process in system.network.processes() {
            self.execution.create(process, factory, &mut self.choices)?;
        }
        for process in system.network.processes() {
            if system.initiators.contains(process) {
                self.take_rarely(process, Step::Start, Postmark::default())?;
            } else {
                self.plan_action(process)?;
            }
        }
        system.requesters.iter().for_each(|&process| self.plan_input(process));
        Ok(())
    }

    /// The step that `due` stands for, if it is possible now.
    #[inline]
    fn step_for(
        &mut self,
        process: Pid,
        due: Due<P::Message>,
    ) -> Result<Option<Ready<P::Message>>, Ending> {
        let step = match due {
            Due::Arrival { from, message, postmark } => {
                if !self.is_blocked(from, process)
                    && self.execution.accepts(process, from, &message)
                {
                    return Ok(Some((Step::Receive { from, message }, postmark)));
                }
                let channel = self.declined.entry(process).or_default().entry(from).or_default();
                channel.push_back((message, postmark));
                None
            }
            Due::Input(input) => {
                self.inputs_due.remove(&process);
                self.requests_due -= usize::from(input == Input::Request);
                Some(Step::Input(input))
            }
            Due::Action => {
                self.actions_due.remove(&process);
                self.execution
                    .actions(process)?
                    .choose(&mut self.choices)
                    .copied()
                    .map(Step::Action)
            }
            Due::Timer(number) if self.timers.get(&process) == Some(&number) => {
                self.timers.remove(&process);
                Some(Step::Timer)
            }
            Due::Timer(_) => None,
        };
        Ok(step.map(|step| (step, Postmark::default())))
    }

    /// Takes a step, and plans all that follows from it.
    #[inline(always)]
    fn take(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        postmark: Postmark,
    ) -> Result<(), Ending> {
        let now = self.calendar.now();
        let is_input = matches!(step, Step::Input(_));
        self.execution.step(process, step, postmark, now, &mut self.choices)?;
        for (to, channel, message, postmark) in self.execution.posted(process) {
            // A message to oneself takes one tick, so that a loop of them lets time pass.
            let delay = channel.map_or(1, |channel| self.delays.of_message(now, channel as usize));
            self.calendar.push(delay, (to, Due::Arrival { from: process, message, postmark }));
        }
        if let Some(timer) = self.execution.effects.timer {
            self.plan_timer(process, timer);
        }
        let has_inputs = !self.execution.system.requesters.is_empty();
        if has_inputs && (is_input || !self.execution.effects.announced.is_empty()) {
            self.plan_input(process);
            self.execution.turn().into_iter().for_each(|next| self.plan_input(next));
        }
        self.plan_action(process)
    }

    /// Keeps one copy of `take` out of line, for all callers but the main loop.
    #[inline(never)]
    fn take_rarely(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        postmark: Postmark,
    ) -> Result<(), Ending> {
        self.take(process, step, postmark)
    }

    fn plan_input(&mut self, process: Pid) {
        if let Some(input) = self.execution.next_input(process)
            && self.inputs_due.insert(process)
        {
            self.requests_due += usize::from(input == Input::Request);
            self.calendar.push(self.delays.of_pause(), (process, Due::Input(input)));
        }
    }

    #[inline]
    fn plan_action(&mut self, process: Pid) -> Result<(), Ending> {
        if !self.execution.actions(process)?.is_empty() && self.actions_due.insert(process) {
            self.calendar.push(self.delays.of_pause(), (process, Due::Action));
        }
        Ok(())
    }

    fn plan_timer(&mut self, process: Pid, timer: Timer) {
        self.timers.remove(&process);
        if let Timer::Set { delay_ticks } = timer {
            self.timers_set = self.timers_set.wrapping_add(1);
            self.timers.insert(process, self.timers_set);
            self.calendar.push(delay_ticks.max(1), (process, Due::Timer(self.timers_set)));
        }
    }

    /// Whether a declined message holds back this channel.
    #[inline]
    fn is_blocked(&self, from: Pid, to: Pid) -> bool {
        !self.declined.is_empty()
            && self.execution.system.is_fifo(from, to)
            && self.declined.get(&to).is_some_and(|channels| channels.contains_key(&from))
    }

    /// Delivers to `process` the declined messages that it now accepts.
    #[cold]
    fn retry_declined(&mut self, process: Pid) -> Result<(), Ending> {
        while let Some((step, postmark)) = self.accepted_at_last(process) {
            self.take_rarely(process, step, postmark)?;
        }
        Ok(())
    }

    fn accepted_at_last(&mut self, process: Pid) -> Option<Ready<P::Message>> {
        let channels = self.declined.get_mut(&process)?;
        let (from, (message, postmark)) = channels.iter_mut().find_map(|(&from, channel)| {
            let reach =
                if self.execution.system.is_fifo(from, process) { 1 } else { channel.len() };
            let mut reachable = channel.iter().take(reach);
            let accepted = reachable
                .position(|(message, _)| self.execution.accepts(process, from, message))?;
            Some((from, channel.remove(accepted)?))
        })?;
        if channels[&from].is_empty() {
            channels.remove(&from);
        }
        if channels.is_empty() {
            self.declined.remove(&process);
        }
        Some((Step::Receive { from, message }, postmark))
    }
}
