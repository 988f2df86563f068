//! The referee replays a real run in the simulator while it happens. It takes each reported step as
//! soon as the steps that caused it have been reported too.
//!
//! The steps replayed so far form a consistent cut of the real run. If no step is possible after
//! that cut, the real run has ended, so its end is detected exactly and with no timeout.

use std::cell::Cell;
use std::collections::VecDeque;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::record::{self, Decode, Permit, Record, StepKind};
use crate::error::{Error, Result};
use crate::model::automaton::{Automaton, Factory};
use crate::model::choice::Given;
use crate::model::limits::{Limit, Watch};
use crate::model::step::{Step, not_deterministic};
use crate::model::value::Value;
use crate::model::{Channels, Input, Pid};
use crate::simulate::{CycleDetector, Ending, Execution, Job, Stop, World};
use crate::trace::schedule::ScheduleWriter;
use crate::trace::{Event, Observer, Schedule};

/// The limit on records that wait for the steps that caused them to be reported.
const MAX_PENDING: usize = 4_000_000;

/// The referee's links to the nodes.
pub(crate) trait Reports {
    /// The next record, or `None` after a short wait without one. Each node's records come in order.
    fn next(&mut self) -> Result<Option<(Pid, Record)>>;
    fn permit(&mut self, to: Pid, permit: Permit);

    /// A limit that some node has reached, if nodes have limits of their own.
    fn limit_reached(&self) -> Option<Limit> {
        None
    }
}

/// The schedule of a real run, and the limit that ended it, if one did.
pub(crate) struct RefereeOutcome {
    pub(crate) schedule: Schedule,
    pub(crate) limit: Option<Limit>,
}

/// Writes the run's schedule. It also keeps, in `latest`, the number of steps so far and the digest
/// of the last one.
struct ScheduleRecorder<'a> {
    writer: ScheduleWriter<'a>,
    latest: &'a Cell<(usize, u64)>,
}

impl Observer for ScheduleRecorder<'_> {
    fn wants_variables(&self) -> bool {
        false
    }

    fn created(&mut self, process: Pid, choices: Vec<Value>, variables: Value) {
        self.writer.created(process, choices, variables);
    }

    fn event(&mut self, event: Event) {
        let sent = event.sent.iter().map(|sent| (sent.to, sent.label.value()));
        self.latest.set((self.latest.get().0 + 1, record::digest(sent, &event.announced)));
        self.writer.event(event);
    }
}

pub(crate) fn referee<P: Automaton>(
    job: &Job,
    factory: &Factory<P>,
    decode: Decode<P>,
    reports: &mut dyn Reports,
) -> Result<RefereeOutcome> {
    let (system, mut text, latest) = (&job.task.system, Vec::new(), Cell::new((0, 0)));
    let writer = ScheduleWriter::new(&mut text, &job.origin, &job.scenario, system);
    let mut recorder = ScheduleRecorder { writer, latest: &latest };
    let mut referee = Referee {
        world: World::new(Execution::new(job, factory, Some(&mut recorder))),
        reports,
        decode,
        latest: &latest,
        watch: Watch::start(&job.scenario.limits),
        pending: system.network.processes().map(|_| VecDeque::new()).collect(),
        backlog: 0,
        busy: system.network.processes().collect(),
        addressed: vec![0; system.network.size()],
        permitted: None,
        next_in_line: 0,
        granted: (0, true),
        cycle_detector: CycleDetector::new(job),
        served_at: None,
    };
    let ending = match referee.follow() {
        Ok(()) => Ending::Finished,
        Err(Stop::Ended(ending)) => ending,
        Err(Stop::Refused(error)) => return Err(error),
    };
    let (served_at, cycle_from) = (referee.served_at, referee.cycle_detector.found());

    let text = String::from_utf8_lossy(&text);
    let mut lines = text.lines().collect_vec();
    let first_step = lines.len() - latest.get().0;
    match ending {
        Ending::Served => lines.truncate(first_step + served_at.unwrap_or(0)),
        Ending::Cycling => lines.insert(first_step + cycle_from, "cycle"),
        _ => {}
    }
    let limit = if let Ending::Limit(limit) = ending { Some(limit) } else { None };
    Ok(RefereeOutcome { schedule: lines.join("\n").parse()?, limit })
}

struct Referee<'a, 'r, P: Automaton> {
    world: World<'a, P>,
    reports: &'r mut dyn Reports,
    decode: Decode<P>,
    latest: &'r Cell<(usize, u64)>,
    watch: Watch,
    /// For each process, the records that have arrived but are not yet replayed. `backlog` is their total.
    pending: Vec<VecDeque<Record>>,
    backlog: usize,
    /// Includes every process that has a possible step, and may include others.
    busy: IndexSet<Pid, FxBuildHasher>,
    /// How many messages each process has been sent by others.
    addressed: Vec<u64>,
    /// The process that holds the permit. There is at most one permit at a time.
    permitted: Option<Pid>,
    /// On registers, the index of the next process to be offered the permit.
    next_in_line: usize,
    /// In rounds, the latest round whose permits have been given, and whether those were for its second part.
    granted: (u64, bool),
    cycle_detector: CycleDetector<P>,
    /// The number of steps after which every request was served.
    served_at: Option<usize>,
}

impl<P: Automaton> Referee<'_, '_, P> {
    fn follow(&mut self) -> Result<(), Stop> {
        let processes = self.world.execution.run.system.network.processes();
        for process in processes.clone() {
            while self.pending[process.index()].is_empty() {
                self.wait()?;
            }
            let record = self.pop(process);
            self.world.create(process, &mut Given(&record.choices))?;
        }
        processes.clone().try_for_each(|process| self.world.possible(process).map(drop))?;
        self.world.execution.run.stop_when_served();
        let mut ready = processes.collect_vec();
        loop {
            while let Some(process) = ready.pop() {
                if let Some(step) = self.next_step(process)? {
                    self.take(process, step)?;
                    ready.extend(self.world.addressed.iter().chain([&process]));
                }
            }
            // In a round, a step of one process can let any other go on.
            if self.world.round().is_some() {
                self.busy.extend(self.world.execution.run.system.network.processes());
            }
            while let Some(&last) = self.busy.last()
                && self.world.possible(last)?.is_empty()
            {
                self.busy.pop();
            }
            if self.busy.is_empty() {
                let stray = self.pending.iter().position(|records| !records.is_empty());
                return stray.map_or(Ok(()), |index| Err(self.impossible(Pid::from_index(index))));
            }
            self.grant()?;
            ready.extend(self.wait()?);
        }
    }

    /// Checks the limits and waits briefly for a record. Returns its process, if one came.
    fn wait(&mut self) -> Result<Option<Pid>, Stop> {
        if let Some(limit) = self.reports.limit_reached() {
            return Err(Ending::Limit(limit).into());
        }
        self.watch.look(self.latest.get().0 as u64).map_err(Ending::Limit)?;
        let Some((process, record)) = self.reports.next()? else { return Ok(None) };
        self.pending[process.index()].push_back(record);
        self.backlog += 1;
        if self.backlog > MAX_PENDING {
            return Err(Error::new(say!("referee-backlog")).into());
        }
        Ok(Some(process))
    }

    fn pop(&mut self, process: Pid) -> Record {
        self.backlog -= 1;
        self.pending[process.index()].pop_front().expect("a record is pending")
    }

    /// The next step of `process` to replay. `None` if it has not been reported yet, or if it
    /// receives a message whose sending has not been replayed yet.
    fn next_step(&self, process: Pid) -> Result<Option<Step<P::Message>>, Stop> {
        let Some(record) = self.pending[process.index()].front() else { return Ok(None) };
        let step = match &record.step_kind {
            StepKind::Create => None,
            StepKind::Start => Some(Step::Start),
            StepKind::Round => Some(Step::Round),
            StepKind::Input(position) => {
                self.world.execution.run.inputs(process).get(*position).copied().map(Step::Input)
            }
            StepKind::Receive { from, message } => match (self.decode)(message) {
                Ok(message) if self.world.find(*from, process, &message, 0).is_none() => {
                    return Ok(None);
                }
                message => message.ok().map(|message| Step::Receive { from: *from, message }),
            },
            StepKind::Action(action) => Some(self.world.execution.run.system.action(*action)),
            StepKind::Timer => Some(Step::Timer(0)),
            StepKind::NamedTimer(timer @ 1..32) => Some(Step::Timer(*timer)),
            StepKind::NamedTimer(_) => None,
        };
        let possible = self.world.possible(process)?;
        step.filter(|step| possible.contains(step))
            .map(Some)
            .ok_or_else(|| self.impossible(process))
    }

    fn impossible(&self, process: Pid) -> Stop {
        let process = self.world.execution.run.system.shown(process);
        let evidence = say!("referee-impossible-step", process);
        not_deterministic(&evidence).into()
    }

    fn take(&mut self, process: Pid, step: Step<P::Message>) -> Result<(), Stop> {
        let (record, system) = (self.pop(process), self.world.execution.run.system);
        self.world.take_oldest(process, step.clone(), &mut Given(&record.choices))?;
        let (steps, digest) = self.latest.get();
        if digest != record.digest {
            return Err(self.impossible(process));
        }
        for &to in self.world.addressed.iter().filter(|&&to| to != process) {
            self.addressed[to.index()] += 1;
        }
        self.busy.extend(
            self.world
                .addressed
                .iter()
                .copied()
                .chain([process])
                .chain(self.world.execution.run.turn()),
        );
        if step == Step::Input(Input::Request) || system.channels == Channels::Registers {
            self.permitted = None;
        }
        let may_serve = step == Step::Input(Input::Release)
            || self.served_at.is_none() && self.world.execution.run.job.task.declaration.is_some();
        if may_serve && self.world.execution.run.is_served() {
            self.served_at = Some(steps);
        }
        Ok(self.cycle_detector.observe(process, &step, &self.world)?)
    }

    /// Lets all processes receive once all have begun the round, and begin the next once nothing else is left to do.
    fn grant_round(&mut self, round @ (number, is_receiving): (u64, bool)) {
        let processes = self.world.execution.run.system.network.processes();
        if is_receiving && self.granted == (number, false) {
            for to in processes.clone() {
                let due = self.world.due(to).map(|(from, _)| from).collect();
                self.reports.permit(to, Permit { due, ..Permit::default() });
            }
            self.granted = round;
        }
        let has_input = |process| !self.world.execution.run.inputs(process).is_empty();
        if self.granted == (number, true)
            && self.world.is_between()
            && (number == 0 || !processes.clone().any(has_input))
        {
            processes.for_each(|to| {
                self.reports.permit(to, Permit { begins_round: true, ..Permit::default() })
            });
            self.granted = (number + 1, false);
        }
    }

    /// Gives out the permit, if no process holds it and one needs it.
    fn grant(&mut self) -> Result<(), Ending> {
        if let Some(round) = self.world.round() {
            self.grant_round(round);
            return Ok(());
        }
        let (execution, size) = (&self.world.execution, self.pending.len());
        let may_request = |process| execution.run.inputs(process).contains(&Input::Request);
        if self.permitted.is_some() {
            return Ok(());
        }
        if execution.run.system.channels == Channels::Registers {
            // This loop ends, because the caller has found a process with a possible step.
            while self.permitted.is_none() {
                let process = Pid::from_index(self.next_in_line);
                self.next_in_line = (self.next_in_line + 1) % size;
                self.permitted = (!self.world.possible(process)?.is_empty()).then_some(process);
            }
        } else {
            self.permitted = execution.run.turn().filter(|&process| may_request(process));
        }
        if let Some(to) = self.permitted {
            self.reports.permit(
                to,
                Permit {
                    arrivals: self.addressed[to.index()],
                    may_request: may_request(to),
                    ..Permit::default()
                },
            );
        }
        Ok(())
    }
}
