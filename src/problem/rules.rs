//! The trait by which a problem judges the announcements of its processes.

use std::fmt;
use std::hash::Hash;

use super::{
    Inputs, Judgement, NO_ERROR, Observed, Outcome, PathPoint, Promise, Property, Task, Violation,
};
use crate::model::input::InputKind;
use crate::model::{Announcement, Fault, Input, Pid, PidSet, System};

pub(super) const DONE: Property = Property::liveness("done", phrase!("demands-done"));

/// Why liveness is being judged now. It is displayed as the beginning of a sentence.
#[derive(Clone, Copy)]
pub(crate) enum When {
    Ended,
    Cycling,
    /// As on a cycle, but nobody will read the message. A search asks this of many states that fail.
    Probing,
}

impl When {
    /// For a state of a fair cycle, which has a `name` only if a violation will be read.
    pub(super) fn cycling(name: Option<&str>) -> Self {
        if name.is_some() { Self::Cycling } else { Self::Probing }
    }

    /// Fails with a violation of `property`, which is put into words only if it may be read.
    pub(crate) fn breaks(
        self,
        property: &Property,
        sentence: impl FnOnce() -> String,
    ) -> Judgement {
        Err(property.broken(if matches!(self, Self::Probing) { String::new() } else { sentence() }))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Ended => say!("when-ended"),
            Self::Cycling | Self::Probing => say!("when-cycling"),
        })
    }
}

/// A problem's rules. Each process has a status, which sums up its own inputs and announcements so
/// far. Properties are predicates over the statuses of all processes.
///
/// `crashed` holds the processes that are down, of which nothing is demanded. One that has
/// restarted is correct again.
pub(crate) trait Rules: Send + Sync + 'static {
    type Status: Clone + Default + Eq + Hash + Send + Sync;
    /// Extra state of a single run: a summary that avoids scanning all statuses at every step, and
    /// facts about the path taken, such as the order of entries.
    type Tally: Default;
    /// Global state that no single status can hold, such as the order of operations at different
    /// processes; usually `()`. A search stores it in each state, and postpones no step for one
    /// that adds to it.
    type History: Clone + Default + Eq + Hash + Send + Sync;

    fn task(&self) -> &Task;

    /// Adds to the history a step that has an input or an announcement, and judges the result.
    fn record(&self, _history: &mut Self::History, _step: Observed) -> Judgement {
        Ok(())
    }

    fn keeps_history(&self) -> bool {
        size_of::<Self::History>() > 0
    }

    /// The variables that the rules keep for `process`, as a report shows them. The first process has the shared ones.
    fn variables(&self, _process: Pid, _: &Self::Status, _: &Self::History) -> Option<String> {
        None
    }

    /// The interpreter's units of work since this was last called, if the rules are written in the language.
    fn take_work(&self) -> u64 {
        0
    }

    /// Whether [`Rules::record`] is also shown crashes and restarts.
    fn records_faults(&self) -> bool {
        false
    }

    /// What the history must satisfy, both when a run ends and in every state of a fair cycle.
    fn history_settled(&self, _history: &Self::History, _when: When) -> Judgement {
        Ok(())
    }

    /// The inputs that a process in this status may get, ignoring the turns of a sequential load.
    fn inputs(&self, _process: Pid, _status: &Self::Status) -> Inputs {
        Inputs::new()
    }

    /// Whether `process` is sure to get no further request, broadcast, read or write, even after a restart.
    fn has_had_all_inputs(&self, _process: Pid, _status: &Self::Status) -> bool {
        false
    }

    /// Why `process` cannot get this kind of input now, though the problem has it.
    fn why_not(
        &self,
        _process: Pid,
        _status: &Self::Status,
        input: &InputKind,
        _to: Option<Pid>,
    ) -> String {
        say!("input-refused-now", input = input.word)
    }

    /// Forgets what no longer counts once the process has crashed.
    fn crash(&self, _status: &mut Self::Status) {}

    /// Updates a status with a crash or a restart.
    fn strike(&self, _process: Pid, status: &mut Self::Status, fault: Fault) -> Judgement {
        if fault == Fault::Crash {
            self.crash(status);
        }
        Ok(())
    }

    /// Notes a suspicion by the process, or a fault that hits it or a message to it. The reduction
    /// requires that once this leaves a status unchanged, it leaves every later status unchanged.
    fn disturb(&self, _status: &mut Self::Status) {}

    fn input(&self, _status: &mut Self::Status, _input: Input) {}

    /// Updates a status with an announcement. Fails if the announcement alone breaks a property.
    fn announce(&self, process: Pid, status: &mut Self::Status, what: &Announcement) -> Judgement;

    /// Updates a status with one step: first its input, if any, then its announcements.
    fn fold(
        &self,
        Observed { process, input, announced, .. }: Observed,
        status: &mut Self::Status,
    ) -> Judgement {
        input.into_iter().for_each(|input| self.input(status, input));
        announced.iter().try_for_each(|what| self.announce(process, status, what))
    }

    /// What must be true between any two steps.
    fn always(&self, _statuses: &[Self::Status], _crashed: &PidSet) -> Judgement {
        Ok(())
    }

    /// Applies one step of a run, and judges [`Rules::always`], assuming that it held before.
    ///
    /// A problem whose statuses grow with the network replaces this, so that a step takes constant time.
    fn observe(
        &self,
        step: Observed,
        tally: &mut Self::Tally,
        statuses: &mut [Self::Status],
        crashed: &PidSet,
    ) -> Judgement {
        let status = &mut statuses[step.process.index()];
        let old = status.clone();
        self.fold(step, status)?;
        if *status != old && self.tally(tally, &old, status) {
            return self.always(statuses, crashed);
        }
        Ok(())
    }

    /// Records facts about the run's path. `judgement` is what [`Rules::observe`] said of the step.
    fn follow(
        &self,
        _step: Observed,
        _point: PathPoint,
        _judgement: &Judgement,
        _tally: &mut Self::Tally,
    ) {
    }

    /// The run's first violation of a [causal](super::Class::Causal) property, with the number of
    /// its step. Such a violation does not end the run.
    fn causal_violation<'a>(&self, _tally: &'a Self::Tally) -> Option<&'a (u64, Violation)> {
        None
    }

    /// Recomputes the tally after a crash or a restart.
    fn recount(&self, tally: &mut Self::Tally, statuses: &[Self::Status], _crashed: &PidSet) {
        *tally = Self::Tally::default();
        let first = Self::Status::default();
        for status in statuses.iter().filter(|&status| *status != first) {
            self.tally(tally, &first, status);
        }
    }

    /// What must be true both when a run ends and in every state of a fair cycle.
    fn settled(&self, _statuses: &[Self::Status], _crashed: &PidSet, _when: When) -> Judgement {
        Ok(())
    }

    /// What must be true whenever only optional steps remain.
    fn in_the_end(&self, statuses: &[Self::Status], crashed: &PidSet) -> Judgement {
        self.settled(statuses, crashed, When::Ended)
    }

    /// What must be true in every state of a fair cycle. `when` names this state, if the message will be read.
    fn eventually(
        &self,
        statuses: &[Self::Status],
        crashed: &PidSet,
        when: Option<&str>,
    ) -> Judgement {
        self.settled(statuses, crashed, When::cycling(when))
    }

    /// Whether the goal is reached. An algorithm that waives liveness must reach it in some run.
    fn is_achieved(&self, _statuses: &[Self::Status], _crashed: &PidSet) -> bool {
        false
    }

    /// Reports a reached goal as a violation if one is sought, so that the search stops there.
    fn seek(&self, statuses: &[Self::Status], crashed: &PidSet) -> Judgement {
        let sought = self.task().sought.as_ref().filter(|_| self.is_achieved(statuses, crashed));
        sought.map_or(Ok(()), |name| Err(Violation::new(name, &say!("goal-achieved"))))
    }

    /// Whether `process` is waiting. One that waits throughout a fair cycle is starving.
    fn waits(&self, _process: Pid, _statuses: &[Self::Status]) -> bool {
        false
    }

    /// The violation for a fair cycle on which `process` waits throughout.
    fn starvation(&self, _process: Pid) -> Violation {
        unreachable!("nobody waits in this problem")
    }

    /// Everything that a process may wait for.
    fn promises(&self) -> Vec<Promise> {
        let may_wait =
            |&process: &Pid| self.task().stabilises() || self.system().is_requester(process);
        self.system().network.processes().filter(may_wait).map(|process| (0, process)).collect()
    }

    fn is_pending(
        &self,
        (_, process): Promise,
        statuses: &[Self::Status],
        _history: &Self::History,
        crashed: &PidSet,
    ) -> bool {
        !crashed.contains(process) && self.waits(process, statuses)
    }

    /// The violation for a fair cycle throughout which `promise` is pending.
    fn broken(&self, (_, process): Promise) -> Violation {
        self.starvation(process)
    }

    /// [`Rules::always`] can fail only while some process has a status for which this is true.
    fn may_violate(&self, _status: &Self::Status) -> bool {
        true
    }

    /// Whether this change could mask a violation of [`Rules::always`], by making it true again.
    fn may_hide(&self, old: &Self::Status, new: &Self::Status) -> bool {
        old != new
    }

    /// The part of a status that [`Rules::always`] reads. If this is given, a search finds by trial
    /// which changes could mask a violation, and does not ask [`Rules::may_hide`].
    fn view(&self, _process: Pid, _status: &Self::Status) -> Option<Self::Status> {
        None
    }

    /// Updates the tally for a change of status. False means that [`Rules::always`] still holds.
    fn tally(&self, _tally: &mut Self::Tally, _old: &Self::Status, _new: &Self::Status) -> bool {
        true
    }

    /// A quick test: if it is true, [`Rules::in_the_end`] is sure to hold.
    fn is_settled(&self, _tally: &Self::Tally, _statuses: &[Self::Status]) -> bool {
        false
    }

    /// The outcome as far as the statuses show it, which leaves out the order of entries.
    fn outcome(&self, statuses: &[Self::Status]) -> Outcome;

    /// The outcome of a run, which may also depend on its path.
    fn outcome_of_run(&self, statuses: &[Self::Status], _tally: &Self::Tally) -> Outcome {
        self.outcome(statuses)
    }

    /// A note on how crashes have weakened the outcome, in a way that the problem allows.
    fn caveat(&self, _statuses: &[Self::Status], _crashed: &PidSet) -> Option<String> {
        None
    }

    fn system(&self) -> &System {
        &self.task().system
    }

    /// The violation for an announcement that belongs to another problem.
    fn foreign(&self, process: Pid, what: &Announcement) -> Judgement {
        let (process, problem) = (self.system().shown(process), self.task().problem.name);
        Err(NO_ERROR.broken(say!(
            "foreign-announcement",
            process,
            word = what.kind().spoken(),
            problem
        )))
    }
}

/// The rules of a problem that is written in Rust, which need nothing but a task.
pub(crate) trait BuiltIn: Rules {
    fn new(task: Task) -> Self;

    /// The problem's own properties, to which `no-error` and `termination` are added.
    fn properties(task: &Task) -> Vec<Property>;
}

pub(super) fn those<S>(statuses: &[S], test: impl Fn(&S) -> bool) -> Vec<Pid> {
    let passing = statuses.iter().enumerate().filter(|(_, status)| test(status));
    passing.map(|(index, _)| Pid::from_index(index)).collect()
}

/// The processes that are not in `crashed` and whose status passes `test`.
pub(crate) fn survivors<S>(
    statuses: &[S],
    crashed: &PidSet,
    test: impl Fn(&S) -> bool,
) -> Vec<Pid> {
    let mut passing = those(statuses, test);
    passing.retain(|&process| !crashed.contains(process));
    passing
}

/// `process 2`, or `processes 2 and 3`.
pub(crate) fn named(system: &System, processes: &[Pid]) -> String {
    say!(
        "named-processes",
        n = processes.len(),
        names = system.shown_all(processes.iter().copied())
    )
}
