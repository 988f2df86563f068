//! A linearizable register.
//!
//! No value is written twice, so the operations on one value form a cluster: its write, then its
//! reads. A history is linearizable exactly when no read ends before its write begins, and no two
//! clusters must each come before the other (Gibbons and Korach, 1997).

use std::collections::BTreeMap;

use super::rules::{BuiltIn, Rules, When, named, survivors};
use super::{Descriptor, Inputs, Judgement, NO_ERROR, Observed, Outcome, Property, Task};
use crate::model::input::{self, InputKind};
use crate::model::workload::Demand;
use crate::model::{Announcement, Input, Pid, PidSet, announcement};

pub(crate) const LINEARIZABLE: Property =
    Property::safety("linearizable", phrase!("demands-linearizable"));
pub(crate) const COMPLETED: Property =
    Property::liveness("completed", phrase!("demands-completed"));

pub(super) const REGISTER: Descriptor = Descriptor {
    noun: phrase!("noun-register"),
    demand: Demand::Operations,
    inputs: &[&input::READ, &input::WRITE],
    announcements: &[&announcement::READ, &announcement::WRITTEN],
    waivable: &["completed"],
    is_uniform: true,
    outcomes: Some(phrase!("outcomes-results")),
    ..Descriptor::fault_tolerant::<Register>("register", "registre")
};

pub(super) struct Register(Task);

/// `None` is what the register holds at first.
type Value = Option<u64>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    begun: u32,
    pending: Option<Input>,
    /// What its latest read returned.
    latest: Option<Value>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct History {
    /// The values whose write, or one of whose reads, has ended, in the order in which that first
    /// happened. The flag is true if that first operation was a read.
    ended: Vec<(u64, bool)>,
    /// For each value, the length of `ended` when the latest operation on that value began. The
    /// values in that prefix must be linearized before it.
    after: BTreeMap<Value, usize>,
    /// For each process with an operation under way: the length of `ended` when it began, and the
    /// value if it is a write.
    pending: BTreeMap<Pid, (usize, Value)>,
}

impl History {
    fn position(&self, value: u64) -> Option<usize> {
        self.ended.iter().position(|ended| ended.0 == value)
    }

    fn end(&mut self, value: u64, is_read: bool) {
        if self.position(value).is_none() {
            self.ended.push((value, is_read));
        }
    }

    /// A value that would have to come both before and after `value`, if a read returned `value`.
    /// `begun` is the length of `ended` when that read began.
    fn rival(&self, value: Value, begun: usize) -> Option<(u64, bool)> {
        let position = value.map(|value| self.position(value));
        let is_later = |other| {
            position.is_none_or(|own| own.is_some_and(|own| own < self.after[&Some(other)]))
        };
        self.ended[..begun]
            .iter()
            .copied()
            .find(|&(other, _)| Some(other) != value && is_later(other))
    }
}

impl Register {
    fn read(&self, history: &mut History, process: Pid, begun: usize, value: Value) -> Judgement {
        let name = || self.system().shown(process);
        if let Some(value) = value.filter(|_| !history.after.contains_key(&value)) {
            return Err(LINEARIZABLE.broken(say!("read-unwritten", process = name(), value)));
        }
        if let Some((newer, is_read)) = history.rival(value, begun) {
            let value = value.map_or("none".to_owned(), |value| value.to_string());
            return Err(LINEARIZABLE.broken(say!(
                "read-stale",
                process = name(),
                value,
                is_read,
                newer
            )));
        }
        if let Some(written) = value {
            history.after.entry(value).and_modify(|after| *after = begun.max(*after));
            history.end(written, true);
        }
        Ok(())
    }
}

impl BuiltIn for Register {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![LINEARIZABLE, COMPLETED]
    }
}

impl Rules for Register {
    type Status = Status;
    type Tally = ();
    type History = History;

    fn task(&self) -> &Task {
        &self.0
    }

    fn record(
        &self,
        history: &mut History,
        Observed { process, input, announced, .. }: Observed,
    ) -> Judgement {
        if let Some(input) = input {
            history.pending.insert(process, (history.ended.len(), input.value()));
            history.after.extend(input.value().map(|value| (Some(value), history.ended.len())));
        }
        for what in announced {
            match (what, history.pending.remove(&process)) {
                (&Announcement::Read(value), Some((begun, _))) => {
                    self.read(history, process, begun, value)?
                }
                (_, Some((_, Some(written)))) => history.end(written, false),
                _ => {}
            }
        }
        Ok(())
    }

    fn inputs(&self, process: Pid, status: &Status) -> Inputs {
        let workload = &self.system().workload;
        if status.pending.is_some() || self.has_had_all_inputs(process, status) {
            return Inputs::new();
        }
        let write = workload
            .is_source(process)
            .then(|| Input::Write(workload.value(process, status.begun)));
        [Input::Read].into_iter().chain(write).collect()
    }

    fn has_had_all_inputs(&self, process: Pid, status: &Status) -> bool {
        let workload = &self.system().workload;
        Some(status.begun) == workload.each() || !workload.is_client(process)
    }

    fn why_not(&self, process: Pid, status: &Status, input: &InputKind, _: Option<Pid>) -> String {
        let cause = match status.pending {
            Some(pending) => say!("input-while-pending", pending),
            None if !self.system().workload.is_client(process) => {
                say!("input-not-among", option = "requesters")
            }
            None if Some(status.begun) == self.system().workload.each() => {
                let made = say!("n-operations", n = status.begun);
                say!("inputs-spent", made, option = "operations")
            }
            None => say!("input-not-among", option = "writers"),
        };
        input.refused(cause)
    }

    /// An operation that is under way at a crash never ends, though it may take effect.
    fn crash(&self, status: &mut Status) {
        status.pending = None;
    }

    fn input(&self, status: &mut Status, input: Input) {
        (status.begun, status.pending) = (status.begun + 1, Some(input));
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        match (what, status.pending.take()) {
            (&Announcement::Read(value), Some(Input::Read)) => status.latest = Some(value),
            (Announcement::Written, Some(Input::Write(_))) => {}
            (Announcement::Read(_) | Announcement::Written, _) => {
                let (name, word) = (self.system().shown(process), what.kind().spoken());
                return Err(NO_ERROR.broken(say!("answer-without-operation", name, word)));
            }
            _ => self.foreign(process, what)?,
        }
        Ok(())
    }

    fn settled(&self, statuses: &[Status], crashed: &PidSet, when: When) -> Judgement {
        let waiting = survivors(statuses, crashed, |status| status.pending.is_some());
        none_waiting(&self.0, &waiting, when)
    }

    fn is_achieved(&self, statuses: &[Status], _: &PidSet) -> bool {
        statuses.iter().any(|status| matches!(status.latest, Some(Some(_))))
    }

    fn may_violate(&self, _: &Status) -> bool {
        false
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        let reads = self.system().network.processes().zip(statuses);
        Outcome::Reads(
            reads.filter_map(|(process, status)| Some((process, status.latest?))).collect(),
        )
    }
}

/// Judges `completed`, given the processes that still wait for an operation to end.
pub(crate) fn none_waiting(task: &Task, waiting: &[Pid], when: When) -> Judgement {
    if waiting.is_empty() || task.waives(&COMPLETED) {
        return Ok(());
    }
    when.breaks(&COMPLETED, || {
        say!("operation-never-ends", when, who = named(&task.system, waiting), n = waiting.len())
    })
}
