//! The rules of a `problem`.
//!
//! Most problems need only a status for each process, and then a search may reorder their steps. If a problem
//! has shared variables, or a `leads to` about several processes, its whole state is kept as a history, and
//! judged there. A status then serves only to say which inputs its process may get.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use crate::listing::program::{Handler, OwnProperty};
use crate::listing::run::{Meter, Properties, Runnable};
use crate::listing::term::Call;
use crate::listing::value::{Parts, Value};
use crate::model::failure::Failure;
use crate::model::term::Term;
use crate::model::{Announcement, Fault, Pid, PidSet, Site};
use crate::problem::rules::{Rules, When};
use crate::problem::{
    GlobalState, Inputs, Judgement, Moment, NO_ERROR, Observed, Outcome, OwnProperties, Promise,
    Response, Task, Violation,
};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    variables: Parts,
    /// How many inputs it has had that were not owed, and which inputs it may get now.
    inputs: u32,
    offers: Inputs,
    /// The position of each `leads to` whose left side has been true, and whose right side has yet to be.
    pending: BTreeSet<usize>,
}

/// The whole state of a problem.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct History {
    variables: Vec<Parts>,
    shared: Term,
    crashed: PidSet,
    pending: BTreeSet<Promise>,
}

/// The part of a problem's code that has failed.
enum Part<'a> {
    FirstStatus,
    Offers,
    Input(&'a Term),
    Announcement(&'a Term),
    Crash,
}

pub(super) struct Statuses {
    task: Task,
    program: Arc<Runnable>,
    /// The code that a status follows.
    local: Arc<Runnable>,
    has_history: bool,
    /// The properties that are judged, and each `leads to` among them by itself.
    properties: Option<Properties>,
    promises: Vec<(Properties, bool)>,
    sought: Option<Properties>,
    /// The slots that the invariants read, and the goal if one is sought.
    viewed: Option<BTreeSet<usize>>,
    /// What `None` stands for, as a status and as a history.
    first_statuses: Vec<Status>,
    first_history: Option<History>,
    /// What is wrong before the first step.
    first_violation: Option<Violation>,
    meter: Meter,
}

impl Statuses {
    pub(super) fn new(task: Task, program: &Arc<Runnable>, local: Option<&Arc<Runnable>>) -> Self {
        let is_judged = |own: &OwnProperty| !own.is_reachable && !task.waives(&own.property);
        let judged = |moment| {
            program.properties.iter().filter(move |own| is_judged(own) && own.moment == moment)
        };
        let is_sought = |own: &OwnProperty| task.sought.as_deref() == Some(&own.property.name);
        let meter = Meter::default();
        let chosen = |wanted: &dyn Fn(&OwnProperty) -> bool| {
            Some(Properties::new(program, wanted)?.metered(&meter))
        };
        let alone = |one: &OwnProperty| {
            Some((chosen(&|own| std::ptr::eq(own, one))?, one.process.is_some()))
        };
        let viewers = Vec::from_iter(
            judged(Moment::Always).chain(program.properties.iter().filter(|own| is_sought(own))),
        );
        let viewed = viewers.iter().flat_map(|own| own.variables.clone()).collect();
        let mut rules = Self {
            properties: chosen(&is_judged),
            promises: judged(Moment::InResponse).filter_map(alone).collect(),
            sought: chosen(&is_sought),
            viewed: (local.is_none() && !viewers.is_empty()).then_some(viewed),
            program: program.clone(),
            local: local.unwrap_or(program).clone(),
            has_history: local.is_some(),
            first_statuses: vec![Status::default(); task.system.network.size()],
            first_history: None,
            first_violation: None,
            meter,
            task,
        };
        rules.first_violation = rules.begin().err();
        rules
    }

    fn begin(&mut self) -> Judgement {
        for process in self.task.system.network.processes() {
            let variables = self.program.first_values(self.site(process), false);
            let variables =
                variables.map_err(|failure| self.failed(Part::FirstStatus, process, failure))?;
            let mut status = Status { variables, ..Status::default() };
            self.settle(process, &mut status, self.system().liars.contains(process))?;
            self.first_statuses[process.index()] = status;
        }
        if self.has_history {
            let shared = self.program.first_values(self.site(Pid::FIRST), true);
            let shared =
                shared.map_err(|failure| self.failed(Part::FirstStatus, Pid::FIRST, failure))?;
            let variables =
                self.first_statuses.iter().map(|status| status.variables.clone()).collect();
            let (shared, crashed, pending) =
                (Call::term("", 0, shared), self.system().liars.clone(), BTreeSet::new());
            let mut history = History { variables, shared, crashed, pending };
            self.judge_history(&mut history)?;
            self.first_history = Some(history);
        }
        Ok(())
    }

    fn site(&self, process: Pid) -> Site<'_> {
        Site::new(&self.task.system, process)
    }

    fn failed(&self, part: Part, process: Pid, Failure { text, overrun }: Failure) -> Violation {
        let process = self.system().shown(process);
        let quoted = |term: &Term| term.shown().abridged().text(&|process| process.to_string());
        let sentence = match part {
            Part::FirstStatus => say!("first-status-fails", process, text),
            Part::Offers => say!("listing-inputs-fails", process, text),
            Part::Input(term) => say!("problem-input-fails", term = quoted(term), process, text),
            Part::Announcement(term) => {
                say!("problem-announcement-fails", term = quoted(term), process, text)
            }
            Part::Crash => say!("problem-crash-fails", process, text),
        };
        NO_ERROR.broken(sentence).with_overrun(overrun)
    }

    fn status<'a>(&'a self, process: Pid, status: &'a Option<Arc<Status>>) -> &'a Status {
        status.as_deref().unwrap_or(&self.first_statuses[process.index()])
    }

    /// Runs the handlers that `program` has for a step.
    fn run(&self, program: &Runnable, step: Observed, variables: &mut [Value]) -> Judgement {
        let mut run = |handler: &Handler, fields: &[Value], part: Part| {
            let ran =
                program.handle(self.site(step.process), handler, fields, variables, &self.meter);
            ran.map(drop).map_err(|failure| self.failed(part, step.process, failure))
        };
        if let Some(term) = step.input.and_then(|input| self.system().term(input)) {
            let Call { position, fields, .. } = Call::of(&term);
            run(&program.inputs[*position].handler, fields, Part::Input(&term))?;
        }
        for what in step.announced {
            let Announcement::Declared(term) = what else {
                return self.foreign(step.process, what);
            };
            let Call { position, fields, .. } = Call::of(term);
            let handler = &program.announcements[*position].handler;
            run(handler, fields, Part::Announcement(term))?;
        }
        let mut crashes = program.events.iter().filter(|_| step.fault == Some(Fault::Crash));
        crashes.try_for_each(|(_, handler)| run(handler, &[], Part::Crash))
    }

    /// Works out what follows from the variables of a status.
    fn settle(&self, process: Pid, status: &mut Status, is_down: bool) -> Judgement {
        let offers = self.local.offers(self.site(process), &status.variables, status.inputs);
        status.offers = offers.map_err(|failure| self.failed(Part::Offers, process, failure))?;
        let excused = PidSet::from_iter(is_down.then_some(process));
        for (position, (promise, _)) in
            self.promises.iter().enumerate().filter(|_| !self.has_history)
        {
            let state = self.state(&|_| &status.variables, &excused, None, |state| {
                promise.response(process, state)
            });
            note(&mut status.pending, position, state?);
        }
        Ok(())
    }

    /// Shows `judge` the state in which the processes have these `variables`.
    fn state<'a, T>(
        &self,
        variables: &dyn Fn(Pid) -> &'a Parts,
        excused: &PidSet,
        shared: Option<&Term>,
        judge: impl FnOnce(&GlobalState) -> T,
    ) -> T {
        let process = &|process| variables(process) as &dyn Any;
        judge(&GlobalState { system: self.system(), process, excused, in_transit: &[], shared })
    }

    fn of_statuses<T>(
        &self,
        statuses: &[Option<Arc<Status>>],
        crashed: &PidSet,
        judge: impl FnOnce(&GlobalState) -> T,
    ) -> T {
        self.state(
            &|process| &self.status(process, &statuses[process.index()]).variables,
            crashed,
            None,
            judge,
        )
    }

    fn of_history<T>(&self, history: &History, judge: impl FnOnce(&GlobalState) -> T) -> T {
        self.state(
            &|process| &history.variables[process.index()],
            &history.crashed,
            Some(&history.shared),
            judge,
        )
    }

    fn judge_invariants(&self, state: &GlobalState) -> Judgement {
        let Some(properties) = &self.properties else { return Ok(()) };
        let mut up =
            self.system().network.processes().filter(|&process| !state.excused.contains(process));
        up.try_for_each(|process| {
            properties.judge_alone(self.site(process), (state.process)(process))
        })?;
        properties.judge(Moment::Always, state)
    }

    fn judge_history(&self, history: &mut History) -> Judgement {
        let mut pending = std::mem::take(&mut history.pending);
        let judgement = self.of_history(history, |state| {
            self.judge_invariants(state)?;
            for promise @ (position, process) in self.promises() {
                note(&mut pending, promise, self.promises[position].0.response(process, state)?);
            }
            match self.task.sought.as_ref().zip(self.sought.as_ref()) {
                Some((name, sought)) if sought.is_met(state) => {
                    Err(Violation::new(name, &say!("goal-achieved")))
                }
                _ => Ok(()),
            }
        });
        history.pending = pending;
        judgement
    }

    /// Judges a state at the end of a run or on a fair cycle, in which the promises of `pending` are.
    fn judge_end(
        &self,
        state: &GlobalState,
        when: When,
        mut pending: impl Iterator<Item = Promise>,
    ) -> Judgement {
        let Some(properties) = &self.properties else { return Ok(()) };
        properties.judge(Moment::Eventually, state)?;
        match (when, properties.first(Moment::Finally)) {
            (When::Cycling | When::Probing, None) => Ok(()),
            (When::Cycling | When::Probing, Some(property)) => {
                when.breaks(property, || say!("cycle-so-no-end", when))
            }
            (When::Ended, _) => {
                properties.judge(Moment::Finally, state)?;
                pending.next().map_or(Ok(()), |promise| Err(self.broken(promise)))
            }
        }
    }
}

/// Keeps `promise` among those that are `pending` from when its left side is true until its right side is.
fn note<P: Ord>(pending: &mut BTreeSet<P>, promise: P, response: Response) {
    match response {
        Response::Triggered => _ = pending.insert(promise),
        Response::Answered => _ = pending.remove(&promise),
        Response::Neither => {}
    }
}

impl Rules for Statuses {
    type Status = Option<Arc<Status>>;
    type Tally = ();
    type History = Option<Arc<History>>;

    fn task(&self) -> &Task {
        &self.task
    }

    fn inputs(&self, process: Pid, status: &Self::Status) -> Inputs {
        self.status(process, status).offers.clone()
    }

    fn announce(&self, process: Pid, status: &mut Self::Status, what: &Announcement) -> Judgement {
        self.fold(Observed::new(process, None, std::slice::from_ref(what)), status)
    }

    fn fold(&self, step: Observed, status: &mut Self::Status) -> Judgement {
        let is_seen = step.input.is_some() || !step.announced.is_empty() || step.fault.is_some();
        self.first_violation.clone().map_or(Ok(()), Err)?;
        if is_seen {
            let mut after = self.status(step.process, status).clone();
            after.inputs += u32::from(step.input.is_some_and(|input| input.kind().is_optional));
            self.run(&self.local, step, &mut after.variables)?;
            self.settle(step.process, &mut after, step.fault == Some(Fault::Crash))?;
            *status = (after != self.first_statuses[step.process.index()]).then(|| Arc::new(after));
        }
        Ok(())
    }

    fn strike(&self, process: Pid, status: &mut Self::Status, fault: Fault) -> Judgement {
        self.fold(Observed { fault: Some(fault), ..Observed::new(process, None, &[]) }, status)
    }

    fn always(&self, statuses: &[Self::Status], crashed: &PidSet) -> Judgement {
        self.first_violation.clone().map_or(Ok(()), Err)?;
        if self.viewed.is_none() {
            Ok(())
        } else {
            self.of_statuses(statuses, crashed, |state| self.judge_invariants(state))
        }
    }

    fn settled(&self, statuses: &[Self::Status], crashed: &PidSet, when: When) -> Judgement {
        if self.has_history {
            return Ok(());
        }
        let pending = self
            .promises()
            .into_iter()
            .filter(|&promise| self.is_pending(promise, statuses, &None, crashed));
        self.of_statuses(statuses, crashed, |state| self.judge_end(state, when, pending))
    }

    fn is_achieved(&self, statuses: &[Self::Status], crashed: &PidSet) -> bool {
        let sought = self.sought.as_ref().filter(|_| !self.has_history);
        sought
            .is_some_and(|sought| self.of_statuses(statuses, crashed, |state| sought.is_met(state)))
    }

    fn may_violate(&self, _: &Self::Status) -> bool {
        self.viewed.is_some() || self.first_violation.is_some()
    }

    fn may_hide(&self, _: &Self::Status, _: &Self::Status) -> bool {
        false
    }

    fn view(&self, process: Pid, status: &Self::Status) -> Option<Self::Status> {
        let (viewed, variables) =
            (self.viewed.as_ref()?, self.status(process, status).variables.iter());
        let seen = |(slot, value): (usize, &Value)| {
            if viewed.contains(&slot) { value.clone() } else { Value::None }
        };
        Some(Some(Arc::new(Status {
            variables: variables.enumerate().map(seen).collect(),
            ..Status::default()
        })))
    }

    fn promises(&self) -> Vec<Promise> {
        let promises =
            self.promises.iter().enumerate().flat_map(|(position, &(_, is_for_each))| {
                let processes = self.system().network.processes().take(if is_for_each {
                    usize::MAX
                } else {
                    1
                });
                processes.map(move |process| (position, process))
            });
        promises.collect()
    }

    fn is_pending(
        &self,
        promise: Promise,
        statuses: &[Self::Status],
        history: &Self::History,
        _: &PidSet,
    ) -> bool {
        let (position, process) = promise;
        match history.as_deref().or(self.first_history.as_ref()) {
            Some(history) => history.pending.contains(&promise),
            None => self.status(process, &statuses[process.index()]).pending.contains(&position),
        }
    }

    fn broken(&self, (position, process): Promise) -> Violation {
        self.promises[position].0.unanswered(self.system()).swap_remove(process.index())
    }

    fn variables(
        &self,
        process: Pid,
        status: &Self::Status,
        history: &Self::History,
    ) -> Option<String> {
        let history = history.as_deref().or(self.first_history.as_ref());
        let own = history.map_or(&self.status(process, status).variables, |history| {
            &history.variables[process.index()]
        });
        let shared = history
            .filter(|_| process == Pid::FIRST)
            .map(|history| &Call::of(&history.shared).fields);
        let shown = self.program.variables.iter().enumerate().filter_map(|(slot, variable)| {
            let value = if variable.is_shared { shared?.get(slot)? } else { own.get(slot)? };
            let value = value.shown().abridged().text(&|process| process.to_string());
            let shown = format!("{} = {value}", variable.name);
            Some(if variable.is_shared { say!("shared-variable-shown", shown) } else { shown })
        });
        Some(shown.format(", ").to_string()).filter(|shown| !shown.is_empty())
    }

    fn take_work(&self) -> u64 {
        self.meter.take()
    }

    fn keeps_history(&self) -> bool {
        self.has_history
    }

    fn records_faults(&self) -> bool {
        self.has_history
    }

    fn record(&self, history: &mut Self::History, step: Observed) -> Judgement {
        let Some(before) = history.as_deref().or(self.first_history.as_ref()) else {
            return Ok(());
        };
        let (mut after, mut shared) = (before.clone(), Call::of(&before.shared).fields.clone());
        match step.fault {
            Some(Fault::Crash) => after.crashed.insert(step.process),
            Some(_) => after.crashed.remove(step.process),
            None => {}
        }
        let variables = &mut after.variables[step.process.index()];
        self.program.swap_shared(variables, &mut shared);
        self.run(&self.program, step, variables)?;
        self.program.swap_shared(variables, &mut shared);
        // A history is hashed and compared whole.
        self.meter.add(shared.iter().map(Value::weight).sum());
        after.shared = Call::term("", 0, shared);
        let judgement = self.judge_history(&mut after);
        *history = (Some(&after) != self.first_history.as_ref()).then(|| Arc::new(after));
        judgement
    }

    fn history_settled(&self, history: &Self::History, when: When) -> Judgement {
        let Some(history) = history.as_deref().or(self.first_history.as_ref()) else {
            return Ok(());
        };
        self.of_history(history, |state| {
            self.judge_end(state, when, history.pending.iter().copied())
        })
    }

    fn outcome(&self, _: &[Self::Status]) -> Outcome {
        Outcome::None
    }
}
