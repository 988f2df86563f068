//! The scheduler that follows a schedule, and says why when a step is impossible.

use rustc_hash::FxHashMap;

use super::cycle::Cycle;
use super::execution::Execution;
use super::script::Script;
use super::settling::Settling;
use super::world::World;
use super::{Ending, Job, Stop, Summary};
use crate::error::{Error, Result, refuse};

use crate::model::automaton::{Automaton, Factory};
use crate::model::faults::Fault;
use crate::model::name::composed;
use crate::model::step::{Envelope, Step};
use crate::model::{Input, Pid};
use crate::text;
use crate::trace::schedule::{Line, Verb, WrittenStep, squeezed, unknown_step};
use crate::trace::{Cause, Observer, Schedule, TracedMessage};

/// Follows `schedule` to its end, to a violation or to a limit.
pub(crate) fn replay<'a, P: Automaton>(
    job: &'a Job,
    factory: &'a Factory<P>,
    schedule: &Schedule,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Summary> {
    let mut replay = Replay::new(job, factory, observer);
    match replay.follow(schedule).and_then(|()| replay.judge(schedule)) {
        Ok(ending) | Err(Stop::Ended(ending)) => Ok(replay.world.execution.summary(ending)),
        Err(Stop::Refused(error)) => Err(error),
    }
}

/// The world as `schedule` leaves it, unless a violation or a limit comes first.
pub(super) fn world_after<'a, P: Automaton>(
    job: &'a Job,
    factory: &'a Factory<P>,
    schedule: &Schedule,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Option<World<'a, P>>> {
    let mut replay = Replay::new(job, factory, observer);
    match replay.follow(schedule) {
        Ok(()) => Ok(Some(replay.world)),
        Err(Stop::Ended(_)) => Ok(None),
        Err(Stop::Refused(error)) => Err(error),
    }
}

impl Stop {
    fn at(self, schedule: &Schedule, line: usize) -> Self {
        match self {
            Self::Refused(error) => Self::Refused(schedule.locate(line, error)),
            ended => ended,
        }
    }
}

struct Replay<'a, P: Automaton> {
    job: &'a Job,
    world: World<'a, P>,
    /// The cycle that has begun, with the line of the word `cycle` in the schedule.
    cycle: Option<(usize, Cycle<P>)>,
    settling: Settling,
    /// Whether the run has stayed legitimate for long enough to stop here.
    has_settled: bool,
}

impl<'a, P: Automaton> Replay<'a, P> {
    fn new(job: &'a Job, factory: &'a Factory<P>, observer: Option<&'a mut dyn Observer>) -> Self {
        let world = World::new(Execution::new(job, factory, observer));
        Self { job, world, cycle: None, settling: Settling::default(), has_settled: false }
    }

    fn follow(&mut self, schedule: &Schedule) -> Result<(), Stop> {
        let system = self.world.execution.run.system;
        let mut lines = schedule.lines(&system.network).peekable();
        let mut inits = FxHashMap::default();
        let is_init = |line: &Result<_>| {
            matches!(line, Ok((_, Line::Step(WrittenStep { verb: Verb::Init, .. }))))
        };
        while let Some(Ok((number, Line::Step(init)))) = lines.next_if(is_init) {
            inits.insert(init.process, (number, init.choices));
        }
        for process in system.network.processes() {
            let (number, choices) = inits.remove(&process).unwrap_or_default();
            let mut script = Script::new(system, &choices);
            let created = self.world.create(process, &mut script);
            script.finish(created).map_err(|stop| stop.at(schedule, number))?;
        }
        for process in system.network.processes() {
            self.world.possible(process)?;
        }

        for line in lines {
            let (number, line) = line?;
            self.line(number, line).map_err(|stop| stop.at(schedule, number))?;
        }
        Ok(())
    }

    fn judge(&mut self, schedule: &Schedule) -> Result<Ending, Stop> {
        if let Some((number, cycle)) = self.cycle.take() {
            let judged = cycle.judge(&self.world, |process, step| self.describe(process, step));
            return Ok(judged.map_err(|error| schedule.locate(number, error))?);
        }
        if !self.world.owed()?.is_empty() {
            return Ok(if self.world.execution.run.is_served() {
                Ending::Served
            } else if self.has_settled {
                Ending::Settled
            } else {
                Ending::Paused
            });
        }
        self.world.execution.in_the_end()?;
        Ok(Ending::Finished)
    }

    fn line(&mut self, number: usize, line: Line) -> Result<(), Stop> {
        match line {
            Line::Cycle if self.cycle.is_some() => Err(Error::new(say!("cycle-repeated")).into()),
            Line::Cycle => {
                self.world.execution.run.begin_cycle();
                self.world.execution.effects.sums = Some(Vec::new());
                self.cycle = Some((number, Cycle::begin(&self.world)?));
                Ok(())
            }
            Line::Step(written) => {
                let process = written.process;
                let needs_start = self.world.round().is_none()
                    && !matches!(
                        written.verb,
                        Verb::Start
                            | Verb::Recover
                            | Verb::Channel { fault: Some(_), .. }
                            | Verb::Crash { before_start: true }
                    );
                let first = self.world.execution.run.lifecycle(process).first_step::<()>();
                if let Some(first) = first.filter(|_| needs_start) {
                    let verb = if first == Step::Start { Verb::Start } else { Verb::Recover };
                    self.take(WrittenStep {
                        process,
                        verb,
                        choices: Vec::new(),
                        is_joint: false,
                        ..written
                    })?;
                }
                self.take(written)
            }
        }
    }

    fn take(&mut self, written: WrittenStep) -> Result<(), Stop> {
        let (step, position) = self.resolve(written.process, written.verb)?;
        let step = if let (Step::Action(action), true) = (&step, written.is_joint) {
            Step::JointAction(*action)
        } else {
            step
        };
        if let Some(objection) = self.world.objection(written.process, &step) {
            let process = self.job.task.system.shown(written.process);
            return Err(Error::new(say!("step-not-allowed", process, objection)).into());
        }
        let now = self.world.execution.run.time_ticks;
        let time = written.time_ticks.map_or(now.saturating_add(1), |time| time.max(now));
        let mut script = Script::new(self.world.execution.run.system, &written.choices);
        let taken = self.world.take(written.process, step.clone(), position, time, &mut script);
        script.finish(taken)?;
        if let Some((_, cycle)) = &mut self.cycle {
            cycle.observe(written.process, &step, &self.world)?;
        }
        self.has_settled = self.job.task.system.timing.is_lockstep()
            && self.world.is_between()
            && self.settling.has_lasted(&self.world);
        Ok(())
    }

    /// The step that `verb` stands for and, if it is about a message, its place in the channel.
    fn resolve(&self, process: Pid, verb: Verb) -> Result<(Step<P::Message>, usize), Stop> {
        let execution = &self.world.execution;
        let (system, lifecycle) = (execution.run.system, execution.run.lifecycle(process));
        let cause = match verb {
            Verb::Init => {
                say!("cannot-step-init")
            }
            Verb::Lie { to, message } => return Ok((self.lie(process, to, message)?, 0)),
            _ if system.liars.contains(process) => say!("cannot-step-liar"),
            Verb::Declared(word)
                if self.world.round().is_some()
                    && word.eq_ignore_ascii_case("round")
                    && !lifecycle.is_down() =>
            {
                return Ok((lifecycle.first_step().unwrap_or(Step::Round), 0));
            }
            Verb::Crash { .. } if self.world.round().is_some() && !lifecycle.is_down() => {
                return Ok((Step::Crash, 0));
            }
            Verb::Restart if lifecycle.is_down() => return Ok((Step::Restart, 0)),
            Verb::Restart => say!("cannot-step-restart"),
            _ if lifecycle.is_down()
                && !matches!(verb, Verb::Channel { fault: Some(_), .. } if system.faults.spares_inbox()) =>
            {
                say!("cannot-step-crashed")
            }
            Verb::Recover if lifecycle.allows(&Step::<()>::Recover) => {
                return Ok((Step::Recover, 0));
            }
            Verb::Recover => {
                say!("cannot-step-recover")
            }
            Verb::Suspect(_) | Verb::Trust(_) if system.detector.is_none() => {
                say!("cannot-step-no-detector")
            }
            Verb::Suspect(other)
                if other == process
                    || execution.run.detections[process.index()].suspected.contains(other) =>
            {
                say!("cannot-step-suspect", other = system.shown(other))
            }
            Verb::Suspect(other) => {
                return Ok((
                    Step::Suspect { other, is_false: !execution.run.down.contains(other) },
                    0,
                ));
            }
            Verb::Trust(other) => match execution.run.correction(process, other) {
                Some(step @ Step::Trust(_)) => return Ok((step, 0)),
                _ => say!("cannot-step-trust", other = system.shown(other)),
            },
            Verb::Crash { before_start: true }
                if system.initiators.contains(process) && !lifecycle.is_unstarted() =>
            {
                say!("cannot-step-started")
            }
            Verb::Crash { .. } => return Ok((Step::Crash, 0)),
            Verb::Start if lifecycle.allows(&Step::<()>::Start) => return Ok((Step::Start, 0)),
            Verb::Start if system.initiators.contains(process) => say!("cannot-step-started"),
            Verb::Start => say!("cannot-step-start"),
            Verb::Declared(text) => {
                return Ok((Step::Input(self.declared_input(process, text)?), 0));
            }
            Verb::Input(kind, None) if self.job.task.declaration.is_some() => {
                return Ok((Step::Input(self.declared_input(process, kind.word)?), 0));
            }
            Verb::Input(kind, to) => {
                let is_meant = |input: &Input| {
                    input.kind() == kind && input.address().map(|address| address.1) == to
                };
                if let Some(input) = execution.run.inputs(process).into_iter().find(is_meant) {
                    return Ok((Step::Input(input), 0));
                }
                match execution
                    .run
                    .turn()
                    .filter(|_| execution.run.monitor.inputs(process).iter().any(is_meant))
                {
                    Some(turn) => {
                        kind.refused(say!("input-out-of-turn", other = system.shown(turn)))
                    }
                    None => execution.run.monitor.why_not(process, kind, to),
                }
            }
            Verb::Channel { fault, from, message, skipped } => {
                let found = self.find(process, from, message, skipped);
                match found.and_then(|position| {
                    Ok((self.about(process, from, position, fault)?, position))
                }) {
                    Ok(resolved) => return Ok(resolved),
                    Err(cause) => {
                        let sender = system.shown(from);
                        match fault {
                            Some(fault) => say!("cannot-step-fault", fault, sender, cause),
                            None => say!("cannot-step-receive", sender, cause),
                        }
                    }
                }
            }
            Verb::Action(action) if execution.actions(process)?.contains(&action) => {
                return Ok((system.action(action), 0));
            }
            Verb::Action(action) => say!("cannot-step-action", action),
            Verb::Timer(name) => match lifecycle.timers().find(|&timer| {
                name.map_or(timer == 0, |name| system.timer_name(timer) == composed(name))
            }) {
                Some(timer) if self.world.possible(process)?.contains(&Step::Timer(timer)) => {
                    return Ok((Step::Timer(timer), 0));
                }
                Some(_) => {
                    say!("cannot-step-patient-timer")
                }
                None => match name.map(text::excerpt) {
                    Some(name) => say!("cannot-step-named-timer", name),
                    None => say!("cannot-step-timer"),
                },
            },
        };
        Err(Error::new(say!("step-impossible", process = system.shown(process), cause)).into())
    }

    /// The step by which `liar` sends `to` the message that `text` means.
    fn lie(&self, liar: Pid, to: Pid, text: &str) -> Result<Step<P::Message>> {
        let (system, execution) = (&self.job.task.system, &self.world.execution);
        let [from, receiver] = [liar, to].map(|process| system.shown(process));
        if !system.liars.contains(liar) {
            return Err(Error::new(say!("replay-no-liar", from))
                .with_help(say!("replay-no-liar-help", liar = system.word(liar))));
        } else if system.network.channel(liar, to).is_none() {
            refuse!("replay-lie-to-stranger", from, receiver);
        }
        let wanted = squeezed(text, &system.network);
        let found = execution
            .alphabet()
            .iter()
            .find(|lie| squeezed(&self.label(lie), &system.network) == wanted);
        found.map(|message| Step::Lie { to, message: message.clone() }).ok_or_else(|| {
            let known = text::list(execution.alphabet().iter().map(|lie| self.label(lie)), 8);
            Error::new(say!("replay-no-such-lie", from, message = text::excerpt(text)))
                .with_help(say!("replay-no-such-lie-help", known))
        })
    }

    /// The input of a declared problem that `text` means, such as `put(1, 2)`.
    fn declared_input(&self, process: Pid, text: &str) -> Result<Input> {
        let (run, word) = (&self.world.execution.run, text.split('(').next().unwrap_or_default());
        let words =
            self.job.task.declaration.as_ref().map(|problem| problem.inputs()).unwrap_or_default();
        if !words.iter().any(|known| known.eq_ignore_ascii_case(&composed(word))) {
            return Err(unknown_step(&word.to_lowercase(), &words));
        }
        let system = run.system;
        let written = |input| {
            system.shown_input(input).map(|term| term.text(&|p| system.word(p))).unwrap_or_default()
        };
        let (inputs, wanted) = (run.inputs(process), squeezed(text, &system.network));
        let find = |same: fn(&str, &str) -> bool| {
            inputs
                .iter()
                .copied()
                .find(|&input| same(&wanted, &squeezed(&written(input), &system.network)))
        };
        find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)).ok_or_else(|| {
            let help = match inputs.len() {
                0 => {
                    say!("replay-no-input-help")
                }
                _ => say!(
                    "replay-no-such-input-help",
                    inputs = text::list(inputs.iter().copied().map(written), 8)
                ),
            };
            Error::new(say!(
                "replay-no-such-input",
                process = system.shown(process),
                input = text::excerpt(text)
            ))
            .with_help(help)
        })
    }

    /// The place in its channel of the message that a line means.
    fn find(&self, to: Pid, from: Pid, wanted: Option<&str>, skipped: usize) -> Result<usize> {
        let system = self.world.execution.run.system;
        let channel = self.world.channel(from, to);
        if channel.clone().next().is_none() {
            if from != to && system.network.channel(from, to).is_none() {
                refuse!("replay-no-channel");
            }
            if self.world.execution.run.lifecycle(from).is_unstarted() {
                refuse!("replay-sender-unstarted");
            }
            refuse!("replay-channel-empty");
        }
        let squeezed = |text: &str| squeezed(text, &system.network);
        let wanted = wanted.map(squeezed);
        // Letter case counts only where it tells two messages apart.
        let find = |same: fn(&str, &str) -> bool| {
            let is_wanted = |wanted: &String, message| {
                let label = squeezed(&self.label(message));
                same(wanted, &label)
                    || label.split('(').next().is_some_and(|kind| same(wanted, kind))
            };
            let numbered = channel.clone().enumerate();
            numbered
                .filter(|(_, message)| wanted.iter().all(|w| is_wanted(w, message)))
                .nth(skipped)
        };
        let Some((position, _)) = find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)) else {
            let held = text::list(channel.map(|message| self.label(message)), 6);
            refuse!("replay-no-such-message", held);
        };
        Ok(position)
    }

    /// The step that receives, or does `fault` to, the message at `position`.
    fn about(
        &self,
        to: Pid,
        from: Pid,
        position: usize,
        fault: Option<Fault>,
    ) -> Result<Step<P::Message>> {
        let (execution, channel) = (&self.world.execution, self.world.channel(from, to));
        let message = channel.clone().nth(position).expect("it was found").clone();
        let mut older = channel.take(position);
        if let Some(fault) = fault {
            if !execution.run.system.channel(from, to).can_fail() {
                refuse!("replay-channel-never-fails");
            }
            let older_copies = older.filter(|&other| *other == message).count() as u32;
            let envelope = Envelope { older_copies, ..Envelope::new(from, message) };
            return Ok(envelope.struck_by(fault).expect("the line is about a channel"));
        }
        if let Some(oldest) =
            older.next().filter(|_| execution.run.system.channel(from, to).is_fifo())
        {
            refuse!("replay-not-first", message = self.label(oldest));
        }
        if position >= self.world.due_from(from, to).count() {
            refuse!("replay-for-next-round", message = self.label(&message));
        }
        if !execution.accepts(to, from, &message) {
            refuse!("replay-declined", message = self.label(&message));
        }
        Ok(Step::Receive { from, message })
    }

    fn label(&self, message: &P::Message) -> String {
        P::label(&self.job.vocabulary, message).text(&|process| self.job.task.system.word(process))
    }

    fn describe(&self, process: Pid, step: &Step<P::Message>) -> String {
        let label = |message: &P::Message| P::label(&self.job.vocabulary, message);
        let transfer = |from, message: &_| TracedMessage {
            serial: 0,
            from,
            to: process,
            label: label(message).into(),
        };
        Cause::of(step, transfer).line(&self.job.task.system, process, Some(0), &[])
    }
}
