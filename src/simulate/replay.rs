//! The scheduler that follows a schedule, and says why when a step is impossible.

use rustc_hash::FxHashMap;

use super::cycle::Cycle;
use super::execution::Execution;
use super::world::World;
use super::{Ending, Job, Summary};
use crate::error::{Error, Result, bail};
use crate::model::choice::{Chooser, Options};
use crate::model::step::{Factory, Step};
use crate::model::{Input, Pid, PidSet, Process, System};
use crate::text;
use crate::trace::schedule::{Line, Move, Verb, squeezed};
use crate::trace::{Cause, Observer, Schedule, Transfer};

/// Follows `schedule` to its end, to a violation or to a limit.
pub(crate) fn replay<'a, P: Process>(
    job: &'a Job,
    factory: &Factory<P>,
    schedule: &Schedule,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Summary> {
    let mut replay = Replay::new(job, observer);
    match replay.follow(factory, schedule).and_then(|()| replay.judge(schedule)) {
        Ok(ending) | Err(Stop::Ended(ending)) => Ok(replay.world.execution.summary(ending)),
        Err(Stop::Refused(error)) => Err(error),
    }
}

/// The world as `schedule` leaves it, unless a violation or a limit comes first.
pub(super) fn world_after<'a, P: Process>(
    job: &'a Job,
    factory: &Factory<P>,
    schedule: &Schedule,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Option<World<'a, P>>> {
    let mut replay = Replay::new(job, observer);
    match replay.follow(factory, schedule) {
        Ok(()) => Ok(Some(replay.world)),
        Err(Stop::Ended(_)) => Ok(None),
        Err(Stop::Refused(error)) => Err(error),
    }
}

enum Stop {
    Ended(Ending),
    Refused(Error),
}

impl Stop {
    fn at(self, schedule: &Schedule, line: usize) -> Self {
        match self {
            Self::Refused(error) => Self::Refused(schedule.locate(line, error)),
            ended => ended,
        }
    }
}

impl From<Ending> for Stop {
    fn from(ending: Ending) -> Self {
        Self::Ended(ending)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

struct Replay<'a, P: Process> {
    job: &'a Job,
    world: World<'a, P>,
    /// Those that have asked and not yet released.
    waiting: PidSet,
    /// With the line of its mark.
    cycle: Option<(usize, Cycle<P>)>,
}

impl<'a, P: Process> Replay<'a, P> {
    fn new(job: &'a Job, observer: Option<&'a mut dyn Observer>) -> Self {
        let world = World::new(Execution::new(job, observer));
        Self { job, world, cycle: None, waiting: PidSet::new() }
    }

    fn follow(&mut self, factory: &Factory<P>, schedule: &Schedule) -> Result<(), Stop> {
        let system = self.world.execution.system;
        let mut lines = schedule.lines(&system.network).peekable();
        let mut inits = FxHashMap::default();
        let is_init =
            |line: &Result<_>| matches!(line, Ok((_, Line::Move(Move { verb: Verb::Init, .. }))));
        while let Some(Ok((number, Line::Move(init)))) = lines.next_if(is_init) {
            inits.insert(init.process, (number, init.choices));
        }
        for process in system.network.processes() {
            let (number, choices) = inits.remove(&process).unwrap_or_default();
            let mut script = Script::new(system, &choices);
            let created = self.world.execution.create(process, factory, &mut script);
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

    /// Judges the end of the schedule.
    fn judge(&mut self, schedule: &Schedule) -> Result<Ending, Stop> {
        if let Some((number, cycle)) = self.cycle.take() {
            let judged = cycle.judge(&self.world, |process, step| self.describe(process, step));
            return Ok(judged.map_err(|error| schedule.locate(number, error))?);
        }
        if !self.world.owed()?.is_empty() {
            return Ok(Ending::Paused);
        }
        self.world.execution.in_the_end()?;
        Ok(Ending::Finished)
    }

    fn line(&mut self, number: usize, line: Line) -> Result<(), Stop> {
        match line {
            Line::Cycle if self.cycle.is_some() => {
                Err(Error::new("a schedule has one cycle at most").into())
            }
            Line::Cycle => {
                self.world.execution.begin_cycle();
                self.cycle = Some((number, Cycle::begin(&self.world)?));
                Ok(())
            }
            Line::Move(written) => {
                let process = written.process;
                if self.world.unstarted.contains(process) && written.verb != Verb::Start {
                    self.take(Move { process, verb: Verb::Start, choices: Vec::new(), ..written })?;
                }
                self.take(written)
            }
        }
    }

    fn take(&mut self, written: Move) -> Result<(), Stop> {
        let (step, position) = self.resolve(written.process, written.verb)?;
        let now = self.world.execution.time_ticks;
        let time = written.time_ticks.map_or(now.saturating_add(1), |time| time.max(now));
        let mut script = Script::new(self.world.execution.system, &written.choices);
        let taken = self.world.take(written.process, step.clone(), position, time, &mut script);
        script.finish(taken)?;
        match step {
            Step::Input(Input::Request) => self.waiting.insert(written.process),
            Step::Input(Input::Release) => self.waiting.remove(written.process),
            _ => {}
        }
        if let Some((_, cycle)) = &mut self.cycle {
            cycle.observe(written.process, &step, &self.world)?;
        }
        Ok(())
    }

    /// The step that `verb` stands for and, for a delivery, its message's place in the channel.
    fn resolve(&self, process: Pid, verb: Verb) -> Result<(Step<P::Message>, usize), Stop> {
        let execution = &self.world.execution;
        let system = execution.system;
        let cause = match verb {
            Verb::Init => {
                "has taken its first values already: `init` lines come before all steps".into()
            }
            Verb::Start if self.world.unstarted.contains(process) => return Ok((Step::Start, 0)),
            Verb::Start if system.initiators.contains(process) => "has already started".into(),
            Verb::Start => "cannot start: it is not an initiator".into(),
            Verb::Input(input) if execution.next_input(process) == Some(input) => {
                return Ok((Step::Input(input), 0));
            }
            Verb::Input(input) => format!("cannot {input}: {}", self.why_no(input, process)),
            Verb::Receive { from, message, skipped } => match self
                .find(process, from, message, skipped)
            {
                Ok((position, message)) => return Ok((Step::Receive { from, message }, position)),
                Err(cause) => format!("cannot receive from {}: {cause}", system.shown(from)),
            },
            Verb::Action(action) if execution.actions(process)?.contains(&action) => {
                return Ok((Step::Action(action), 0));
            }
            Verb::Action(action) => format!("cannot take action {action}: its guard does not hold"),
            Verb::Timer if self.world.timers.contains(process) => return Ok((Step::Timer, 0)),
            Verb::Timer => "has no timer set".into(),
        };
        Err(Error::new(format!("process {} {cause}", system.shown(process))).into())
    }

    fn why_no(&self, input: Input, process: Pid) -> String {
        let execution = &self.world.execution;
        let system = execution.system;
        match (execution.monitor.next_input(process), execution.turn()) {
            _ if system.requesters.is_empty() => {
                format!("`{}` has no requests", self.job.task.problem)
            }
            _ if input == Input::Release => "it is not inside".to_owned(),
            (Some(Input::Release), _) => "it is inside".to_owned(),
            (Some(_), Some(turn)) => format!("it is the turn of {}", system.shown(turn)),
            _ if !system.is_requester(process) => "it is not among the --requesters".to_owned(),
            _ if self.waiting.contains(process) => "it is still waiting".to_owned(),
            _ => {
                let requests = text::count(system.requests.unwrap_or(0), "request");
                format!("it has made the {requests} that --requests allows")
            }
        }
    }

    /// The message that a delivery means, with its place in the channel.
    fn find(
        &self,
        to: Pid,
        from: Pid,
        wanted: Option<&str>,
        skipped: usize,
    ) -> Result<(usize, P::Message)> {
        let system = self.world.execution.system;
        let channel = self.world.channel(from, to);
        let Some(oldest) = channel.clone().next() else {
            if from != to && system.network.channel(from, to).is_none() {
                bail!("they are not neighbours");
            }
            let hint = if self.world.unstarted.contains(from) {
                ", and the sender has not started"
            } else {
                ""
            };
            bail!("the channel is empty{hint}");
        };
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
        let Some((position, message)) = find(str::eq).or_else(|| find(str::eq_ignore_ascii_case))
        else {
            let held = text::list(channel.map(|message| self.label(message)), 6);
            bail!("no such message is in the channel, which holds {held}");
        };
        if position > 0 && system.is_fifo(from, to) {
            bail!("the channel is FIFO, and {} comes first", self.label(oldest));
        }
        if !self.world.execution.accepts(to, from, message) {
            bail!("it declines {} for now", self.label(message));
        }
        Ok((position, message.clone()))
    }

    fn label(&self, message: &P::Message) -> String {
        self.job.vocabulary.label(message).text(&|process| self.job.task.system.word(process))
    }

    fn describe(&self, process: Pid, step: &Step<P::Message>) -> String {
        let label = |message: &P::Message| self.job.vocabulary.label(message);
        let transfer =
            |from, message: &_| Transfer { serial: 0, from, to: process, label: label(message) };
        Cause::of(step, transfer).line(&self.job.task.system, process, Some(0), &[])
    }
}

/// Picks the choices that a line gives, and after those the first option.
struct Script<'a> {
    system: &'a System,
    choices: std::slice::Iter<'a, &'a str>,
    error: Option<Error>,
}

impl<'a> Script<'a> {
    fn new(system: &'a System, choices: &'a [&'a str]) -> Self {
        Self { system, choices: choices.iter(), error: None }
    }

    /// The result of the step, unless the line's choices did not fit it.
    fn finish(mut self, result: Result<(), Ending>) -> Result<(), Stop> {
        self.error.map_or(Ok(()), Err)?;
        result?;
        match self.choices.next() {
            Some(spare) => Err(Error::new(format!(
                "this step has no choice left for `choose {}`",
                text::excerpt(spare)
            ))
            .into()),
            None => Ok(()),
        }
    }
}

impl Chooser for Script<'_> {
    fn pick(&mut self, options: &dyn Options) -> usize {
        let Some(&choice) = self.choices.next() else { return 0 };
        let texts =
            || options.values().map(|value| value.text(&|process| self.system.word(process)));
        let wanted = squeezed(choice);
        texts().position(|text| squeezed(&text) == wanted).unwrap_or_else(|| {
            let error = Error::new(format!("`{}` cannot be chosen here", text::excerpt(choice)));
            self.error.get_or_insert(
                error.with_help(format!("the options are {}", text::list(texts(), 12))),
            );
            0
        })
    }
}
