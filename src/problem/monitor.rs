//! Follows one run, and judges it by a problem's rules.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::rules::{Rules, When};
use super::{Inputs, Judgement, Monitor, Observed, Outcome, PathPoint, Promise, Violation};
use crate::memory;
use crate::model::input::InputKind;
use crate::model::term::Term;
use crate::model::{Fault, Pid, PidSet};

pub(crate) fn new(rules: impl Rules) -> Box<dyn Monitor> {
    Box::new(Statuses::new(rules))
}

pub(super) struct Statuses<R: Rules> {
    pub(super) rules: R,
    pub(super) statuses: Vec<R::Status>,
    tally: R::Tally,
    history: R::History,
    ghosts: Option<Term>,
    /// The processes that are down, with the liars.
    pub(super) crashed: PidSet,
    /// In lockstep, whether any status has changed since the state was last judged.
    has_changed: bool,
}

impl<R: Rules> Statuses<R> {
    pub(super) fn new(rules: R) -> Self {
        let statuses = memory::filled(R::Status::default(), rules.system().network.size());
        let ((tally, history, ghosts), crashed) =
            (Default::default(), rules.system().liars.clone());
        Self { rules, statuses, tally, history, ghosts, crashed, has_changed: true }
    }

    /// Takes in a crash or a restart, which `crashed` already reflects.
    fn strike(&mut self, process: Pid, fault: Fault) -> Judgement {
        let Self { rules, statuses, tally, history, crashed, .. } = self;
        rules.strike(process, &mut statuses[process.index()], fault)?;
        rules.recount(tally, statuses, crashed);
        if rules.records_faults() {
            rules.record(
                history,
                Observed { fault: Some(fault), ..Observed::new(process, None, &[]) },
            )?;
        }
        Ok(())
    }

    fn judge_state(&self) -> Judgement {
        self.rules.always(&self.statuses, &self.crashed)?;
        self.rules.seek(&self.statuses, &self.crashed)
    }
}

impl<R: Rules> Monitor for Statuses<R> {
    fn begin(&self) -> Judgement {
        // A problem in Rust holds at first, and a large run is spared the scan.
        if self.rules.task().declaration.is_some() && !self.rules.system().timing.is_lockstep() {
            self.judge_state()
        } else {
            Ok(())
        }
    }

    fn end_step(&mut self) -> Judgement {
        if !std::mem::take(&mut self.has_changed) {
            return Ok(());
        }
        self.rules.recount(&mut self.tally, &self.statuses, &self.crashed);
        self.judge_state()
    }

    fn why_not(&self, process: Pid, input: &InputKind, to: Option<Pid>) -> String {
        let problem = self.rules.task().problem;
        if !problem.takes(input) {
            return input.refused(say!("input-absent", input = input.word, problem = problem.name));
        }
        if !self.rules.system().handles(process, input.word) {
            return input.refused(say!("input-not-of-role"));
        }
        self.rules.why_not(process, &self.statuses[process.index()], input, to)
    }

    fn inputs(&self, process: Pid) -> Inputs {
        self.rules
            .task()
            .handled(process, self.rules.inputs(process, &self.statuses[process.index()]))
    }

    fn observe(&mut self, step: Observed, point: PathPoint) -> Judgement {
        let Self { rules, statuses, tally, history, ghosts, crashed, has_changed } = self;
        if rules.system().timing.is_lockstep() {
            *has_changed = true;
            rules.fold(step, &mut statuses[step.process.index()])?;
            return rules
                .record(history, step)
                .and_then(|()| rules.task().update_ghosts(ghosts, step));
        }
        let judgement = rules
            .observe(step, tally, statuses, crashed)
            .and_then(|()| rules.record(history, step))
            .and_then(|()| rules.task().update_ghosts(ghosts, step))
            .and_then(|()| rules.seek(statuses, crashed));
        rules.follow(step, point, &judgement, tally);
        judgement
    }

    fn causal_violation(&self) -> Option<&(u64, Violation)> {
        self.rules.causal_violation(&self.tally)
    }

    fn disturb(&mut self, process: Pid) {
        self.rules.disturb(&mut self.statuses[process.index()]);
    }

    fn crash(&mut self, process: Pid) -> Judgement {
        self.crashed.insert(process);
        self.has_changed = true;
        self.strike(process, Fault::Crash).and_then(|()| self.begin())
    }

    fn restart(&mut self, process: Pid) -> Judgement {
        self.crashed.remove(process);
        self.strike(process, Fault::Restart).and_then(|()| self.judge_state())
    }

    fn eventually(&self, when: Option<&str>) -> Judgement {
        self.rules.eventually(&self.statuses, &self.crashed, when)?;
        self.rules.history_settled(&self.history, When::cycling(when))
    }

    fn caveat(&self) -> Option<String> {
        (!self.crashed.is_empty()).then(|| self.rules.caveat(&self.statuses, &self.crashed))?
    }

    fn promises(&self) -> Vec<Promise> {
        self.rules.promises()
    }

    fn is_pending(&self, promise: Promise) -> bool {
        self.rules.is_pending(promise, &self.statuses, &self.history, &self.crashed)
    }

    fn broken(&self, promise: Promise) -> Violation {
        self.rules.broken(promise)
    }

    fn ghosts(&self) -> Option<&Term> {
        self.ghosts.as_ref()
    }

    fn take_work(&self) -> u64 {
        self.rules.take_work()
    }

    fn variables(&self, process: Pid) -> Option<String> {
        self.rules.variables(process, &self.statuses[process.index()], &self.history)
    }

    fn digest(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((
            &self.statuses,
            &self.history,
            &self.ghosts,
        ))
    }

    fn in_the_end(&self) -> Judgement {
        if self.rules.is_settled(&self.tally, &self.statuses) {
            Ok(())
        } else {
            self.rules.in_the_end(&self.statuses, &self.crashed)?;
            self.rules.history_settled(&self.history, When::Ended)
        }
    }

    fn prefetch(&self, process: Pid) {
        memory::prefetch(&self.statuses, process.index());
    }

    fn outcome(&self) -> Outcome {
        self.rules.outcome_of_run(&self.statuses, &self.tally)
    }
}
