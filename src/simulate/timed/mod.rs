//! The simulator's scheduler: everything happens after a delay drawn from the seed.

mod agenda;
mod declined;
mod faults;
mod patient;

use std::any::Any;

use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use self::agenda::Agenda;
use self::declined::Declined;
use super::calendar::Calendar;
use super::delays::Delays;
use super::execution::{Execution, Header};
use super::{Ending, Job, Summary};
use crate::error::{Error, Result};
use crate::model::automaton::{Automaton, Factory};
use crate::model::random::{Random, Stream};
use crate::model::step::Step;
use crate::model::timer::{Timer, TimerId};
use crate::model::{Input, Pid};
use crate::problem::Inputs;
use crate::trace::Observer;

/// With fewer processes than this, the caches hold them without help.
const MIN_PROCESSES_TO_PREFETCH: usize = 20_000;

/// Runs the job to its end, to a violation or to a limit.
pub(crate) fn simulate<'a, P: Automaton>(
    job: &'a Job,
    factory: &'a Factory<P>,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Summary> {
    let system = &job.task.system;
    let mut simulation = Simulation {
        execution: Execution::new(job, factory, observer),
        fault_draws: Stream::Faults.seeded(job.scenario.seed),
        restarted: FxHashMap::default(),
        crashed: FxHashMap::default(),
        cut: FxHashMap::default(),
        calendar: Calendar::new(),
        delays: Delays::new(&job.scenario, system),
        choices: Stream::Choices.seeded(job.scenario.seed),
        declined: Declined::default(),
        agenda: Agenda::default(),
    };
    let ending = simulation.run().err().unwrap_or(Ending::Finished);
    if simulation.execution.run.time_ticks == u64::MAX {
        return Err(
            Error::new(say!("run-time-overflows")).with_help(say!("run-time-overflows-help"))
        );
    }
    Ok(simulation.execution.summary(ending))
}

/// An entry of the calendar. It is flat, since moving nested enums stalls the processor.
struct Entry<M> {
    process: Pid,
    /// This field and the next describe an arriving message. A detection also uses `from`.
    from: Pid,
    header: Header,
    due: Due<M>,
}

enum Due<M> {
    Arrival(M),
    Input {
        is_optional: bool,
    },
    Action,
    /// The entry is ignored if the timer has since been cancelled or set again.
    Timer(TimerId),
    Crash,
    Restart,
    /// The liar sends the message at this position of the alphabet, to the process in the entry's `from` field.
    Lie(u32),
    /// The failure detector looks at the process in the entry's `from` field.
    Detection,
}

struct Simulation<'a, P: Automaton> {
    execution: Execution<'a, P>,
    calendar: Calendar<Entry<P::Message>>,
    delays: Delays<'a>,
    choices: Random,
    fault_draws: Random,
    /// For each process that has restarted, the serial number of the last message sent before its restart.
    restarted: FxHashMap<Pid, u32>,
    /// For each process that has crashed, the serial number of the last message sent before its crash.
    crashed: FxHashMap<Pid, u32>,
    /// For each FIFO channel cut by its sender's crash, the serial number up to which messages are lost.
    cut: FxHashMap<(Pid, Pid), u32>,
    declined: Declined,
    agenda: Agenda,
}

impl<P: Automaton> Simulation<'_, P> {
    fn run(&mut self) -> Result<(), Ending> {
        self.start()?;
        let system = self.execution.run.system;
        let has_outages = !system.faults.outages.is_empty() || !system.liars.is_empty();
        let prefetches = self.execution.run.system.network.size() >= MIN_PROCESSES_TO_PREFETCH;
        let mut prefetched_at = 0;
        loop {
            if !P::PLAIN_RUNS_ONLY {
                self.plan_patient_timer();
            }
            if self.calendar.len() == self.agenda.optional {
                self.execution.in_the_end()?;
            }
            let Some(Entry { process, from, header, due }) = self.calendar.pop() else {
                return Ok(());
            };
            if prefetches && self.calendar.now() != prefetched_at {
                prefetched_at = self.calendar.now();
                self.prefetch_upcoming();
            }
            match due {
                Due::Arrival(_)
                    if !P::PLAIN_RUNS_ONLY && has_outages && self.misses(process, header) =>
                {
                    self.execution.run.discard(1)
                }
                Due::Arrival(message)
                    if !P::PLAIN_RUNS_ONLY
                        && has_outages
                        && self.is_lost_in_flight(from, process, header) =>
                {
                    self.lose(from, process, message, header)?
                }
                Due::Arrival(message)
                    if !self.is_blocked(from, process)
                        && self.execution.accepts(process, from, &message) =>
                {
                    self.take(process, Step::Receive { from, message }, header)?;
                }
                due => self.take_other(Entry { process, from, header, due })?,
            }
            if !self.declined.is_empty() {
                self.retry_declined(process)?;
            }
        }
    }

    /// Fetches what the next ticks will need: first a process, then its channels and, for a
    /// listing, its variables and what they hold.
    fn prefetch_upcoming(&self) {
        let network = &self.execution.run.system.network;
        for entry in self.calendar.upcoming(2) {
            self.execution.prefetch(entry.process);
            network.prefetch_process(entry.process);
        }
        for entry in self.calendar.upcoming(1) {
            let channels = network.channels_from(entry.process);
            network.prefetch_channels(channels.clone());
            self.delays.prefetch(channels);
            self.execution.process(entry.process).prefetch(1);
        }
        if !P::PLAIN_RUNS_ONLY {
            self.calendar
                .upcoming(0)
                .for_each(|entry| self.execution.process(entry.process).prefetch(2));
        }
    }

    /// Creates the processes, and has every initiator start at time 0.
    fn start(&mut self) -> Result<(), Ending> {
        let system = self.execution.run.system;
        for process in system.network.processes() {
            self.execution.create(process, &mut self.choices)?;
        }
        if !P::PLAIN_RUNS_ONLY {
            self.plan_outages()?;
            self.plan_lies();
        }
        for process in system.network.processes() {
            let lifecycle = self.execution.run.lifecycle(process);
            if lifecycle.is_unstarted() {
                self.take_out_of_line(process, Step::Start, Header::default())?;
            } else if lifecycle.is_running() {
                self.plan_action(process)?;
            }
        }
        match system.has_other_inputs() {
            true => system.network.processes().for_each(|process| self.plan_input(process)),
            false => system.requesters.iter().for_each(|&process| self.plan_input(process)),
        }
        self.execution.run.stop_when_served();
        Ok(())
    }

    /// Deals with any entry but the arrival of a message that is accepted.
    #[inline(never)]
    fn take_other(
        &mut self,
        Entry { process, from, header, due }: Entry<P::Message>,
    ) -> Result<(), Ending> {
        let step = match due {
            Due::Arrival(message) => {
                let system = self.execution.run.system;
                self.declined.push(system, from, process, (Box::new(message), header));
                None
            }
            Due::Input { is_optional } => {
                let is_wanted = self.agenda.take_input(process, is_optional);
                let inputs =
                    if is_wanted { self.execution.run.inputs(process) } else { Inputs::new() };
                pick_input(inputs, &mut self.choices).map(Step::Input)
            }
            Due::Action if self.agenda.take_action(process) => self
                .execution
                .actions(process)?
                .choose(&mut self.choices)
                .copied()
                .map(|action| self.execution.run.system.action(action)),
            Due::Crash if !P::PLAIN_RUNS_ONLY => return self.crash(process),
            Due::Restart if !P::PLAIN_RUNS_ONLY => return self.restart(process),
            Due::Lie(position) if !P::PLAIN_RUNS_ONLY => return self.lie(process, from, position),
            Due::Detection if !P::PLAIN_RUNS_ONLY => self.execution.run.correction(process, from),
            Due::Timer(timer)
                if !P::PLAIN_RUNS_ONLY && self.execution.run.system.has_patient_timers() =>
            {
                self.patient_timer_expires(process, timer).then_some(Step::Timer(timer))
            }
            Due::Timer(timer)
                if self.agenda.timer_expires(
                    &self.execution.run,
                    process,
                    timer,
                    self.calendar.now(),
                ) =>
            {
                Some(Step::Timer(timer))
            }
            _ => None,
        };
        step.map_or(Ok(()), |step| self.take_out_of_line(process, step, header))
    }

    /// Takes a step, and plans all that follows from it.
    #[inline(always)]
    fn take(&mut self, process: Pid, step: Step<P::Message>, header: Header) -> Result<(), Ending> {
        let now = self.calendar.now();
        let is_input = matches!(step, Step::Input(_));
        self.execution.step(process, step, header, now, &mut self.choices)?;
        let has_announced = !self.execution.effects.announced.is_empty();
        // The timers are saved now, since a fault drawn for a message is a step that clears the effects.
        let timers = &mut self.execution.effects.timers;
        let timers = (!timers.is_empty()).then(|| std::mem::take(timers));
        if !P::PLAIN_RUNS_ONLY && self.execution.run.system.faults.are_drawn() {
            self.post_with_faults(process)?;
        }
        for (to, channel, message, header) in self.execution.posted(process) {
            // A message to oneself takes one tick, so that a loop of them lets time pass.
            let delay = match channel {
                Some(channel) => self.delays.of_message(now, channel as usize),
                None => 1,
            };
            self.calendar.push(
                delay,
                Entry { process: to, from: process, header, due: Due::Arrival(message) },
            );
        }
        if let Some(timers) = timers {
            self.plan_timers(process, timers);
        }
        let system = self.execution.run.system;
        if (is_input || has_announced)
            && (!system.requesters.is_empty() || system.has_other_inputs())
        {
            self.plan_input(process);
            self.execution.run.turn().into_iter().for_each(|next| self.plan_input(next));
        }
        self.plan_action(process)
    }

    /// Keeps one copy of `take` out of line, for all callers but the main loop.
    #[inline(never)]
    fn take_out_of_line(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        header: Header,
    ) -> Result<(), Ending> {
        self.take(process, step, header)
    }

    #[inline(never)]
    fn plan_timers(&mut self, process: Pid, changes: Vec<(TimerId, Timer)>) {
        for (timer, change) in changes {
            let Timer::Set { delay_ticks } = change else { continue };
            let delay_ticks = delay_ticks.max(1);
            self.agenda
                .expiries
                .insert((process, timer), self.calendar.now().saturating_add(delay_ticks));
            if !self.execution.run.system.has_patient_timers() {
                self.plan(delay_ticks, process, Due::Timer(timer));
            }
        }
    }

    #[inline(never)]
    fn plan_input(&mut self, process: Pid) {
        if let Some(is_optional) = self.agenda.plan_input(&self.execution.run, process) {
            self.plan_after_pause(process, Due::Input { is_optional });
        }
    }

    #[inline]
    fn plan_action(&mut self, process: Pid) -> Result<(), Ending> {
        if !self.execution.actions(process)?.is_empty() && self.agenda.plan_action(process) {
            self.plan_after_pause(process, Due::Action);
        }
        Ok(())
    }

    fn plan_after_pause(&mut self, process: Pid, due: Due<P::Message>) {
        let delay_ticks = self.delays.of_pause();
        self.plan(delay_ticks, process, due);
    }

    #[inline(never)]
    fn plan(&mut self, delay_ticks: u64, process: Pid, due: Due<P::Message>) {
        self.calendar
            .push(delay_ticks, Entry { process, from: process, header: Header::default(), due });
    }

    #[inline]
    fn is_blocked(&self, from: Pid, to: Pid) -> bool {
        !self.declined.is_empty() && self.declined.blocks(self.execution.run.system, from, to)
    }

    /// Delivers to `process` the declined messages that it now accepts.
    #[cold]
    fn retry_declined(&mut self, process: Pid) -> Result<(), Ending> {
        loop {
            let execution = &self.execution;
            let accepts = |from, message: &dyn Any| {
                message
                    .downcast_ref()
                    .is_some_and(|message| execution.accepts(process, from, message))
            };
            let taken = self.declined.take_accepted(execution.run.system, process, &accepts);
            let Some((from, (message, header))) = taken else { return Ok(()) };
            let message = *message.downcast().expect("it was accepted as this type");
            self.take_out_of_line(process, Step::Receive { from, message }, header)?;
        }
    }
}

/// A process goes idle only once it has made all its transfers, so that runs have some length.
fn pick_input(mut inputs: Inputs, random: &mut Random) -> Option<Input> {
    if inputs.len() > 1 {
        inputs.retain(|input| *input != Input::Idle);
        return inputs.choose(random).copied();
    }
    inputs.pop()
}
