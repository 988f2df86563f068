//! Faults as steps of a run, and the order in which a simulation's crashes come.

use super::execution::{Execution, Header};
use super::{Ending, Job, delays};
use crate::model::automaton::Automaton;
use crate::model::choice::{Chooser, Noting};
use crate::model::faults::Fault;
use crate::model::step::Step;
use crate::model::{Pid, Site};
use crate::trace::recording::Fate;
use crate::trace::{Cause, TracedMessage};

impl<P: Automaton> Execution<'_, P> {
    /// Takes a step that is a fault. The scheduler must update the messages that it holds.
    #[cold]
    pub(super) fn take_fault(
        &mut self,
        process: Pid,
        step: &Step<P::Message>,
        header: Header,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let (fault, cause) =
            (step.fault().expect("it is a fault"), self.cause(process, step, header));
        let (run, mut noting) = (&mut self.run, Noting::new(chooser));
        let before = run.lifecycle(process);
        run.begin(process, &step.map(|_| ()));
        run.faults[fault as usize] += 1;
        self.effects.clear();
        let mut judgement = Ok(());
        match fault {
            Fault::Lose => {
                run.discard(1);
                run.transit.remove(header.serial, Fate::Lost);
            }
            Fault::Liar => unreachable!("liars are there from the start"),
            Fault::Duplicate => {
                run.sent += 1;
                if run.is_tracked {
                    run.transit.duplicate(header.serial, run.sent as u32);
                }
            }
            Fault::Crash => {
                run.down.insert(process);
                judgement = run.monitor.crash(process);
                run.transit.crash(run.system, process);
            }
            Fault::Restart => {
                run.down.remove(process);
                judgement = run.monitor.restart(process);
                let crashed = &self.slots[process.index()].process;
                match crashed.restarted(self.factory, Site::new(run.system, process), &mut noting) {
                    Ok(fresh) => self.slots[process.index()].process = fresh,
                    Err(failure) => self.effects.failure = Some(failure),
                }
            }
        }
        let copy = match &cause {
            Some(Cause::Duplicate(original)) => {
                vec![TracedMessage { serial: run.sent as u32, ..original.clone() }]
            }
            _ => Vec::new(),
        };
        self.report_step(process, before, cause, noting.chosen, copy)?;
        if let Some(failure) = &self.effects.failure {
            return Err(self.run.failed(process, failure));
        }
        judgement.map_err(Ending::Violated)?;
        if !fault.is_of_channel() {
            self.run.note_service();
        }
        self.judge_invariants(process)
    }

    /// The header of the copy that the latest step made, given the `header` of the original.
    pub(super) fn copied(&self, mut header: Header) -> Header {
        header.serial = self.run.sent as u32;
        header
    }
}

/// Each crash and restart of a simulated run, with its time in ticks, soonest first.
pub(super) fn outages<M>(job: &Job) -> Vec<(u64, Pid, Step<M>)> {
    let ticks =
        |time: u64| time.saturating_mul(10u64.saturating_pow(delays::tick(&job.scenario).0));
    let mut steps = Vec::new();
    for outage in &job.task.system.faults.outages {
        steps.push((ticks(outage.crash), outage.process, Step::Crash));
        steps.extend(outage.restart.map(|time| (ticks(time), outage.process, Step::Restart)));
    }
    steps.sort_by_key(|step| step.0);
    steps
}

/// Crashes and restarts, each with its time, soonest first.
pub(super) type Outages<M> = Vec<(u64, Pid, Step<M>)>;
