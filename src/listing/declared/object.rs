//! The rules of an `object`: its operations must be linearizable, and must end.
//!
//! The history is the set of the ways in which the operations so far can be put in one order. Each way is
//! kept as the state that it leaves the object in, with the results of the open operations that it has
//! already placed. At each reply the search of `problem::linearizability` finds the ways that give it, and there may be none.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::listing::expression::Statement;
use crate::listing::run::{Meter, Runnable};
use crate::listing::term::Call;
use crate::listing::value::{Parts, Value};
use crate::listing::walk::{self, Node};
use crate::model::failure::{Failure, Overrun};
use crate::model::{Announcement, Input, Pid, PidSet, Site};
use crate::problem::linearizability::{Nature, Operation, Progress, Search};
use crate::problem::rules::{Rules, When, survivors};
use crate::problem::{
    Inputs, Judgement, LINEARIZABLE, NO_ERROR, Observed, Outcome, Task, Violation, none_waiting,
};

/// The most ways that are kept. Their number can grow as the factorial of the open operations.
const MAX_WAYS: usize = 200_000;
/// Copying a way twice and filing it takes about as long as this many of the interpreter's units.
const WAY_WORK: u64 = 60;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    begun: u32,
    is_open: bool,
    /// Whether any of its operations has ended. It is noted only while a search looks for one.
    has_ended: bool,
}

/// An open operation: its process, and how many others of that process a crash has left open for ever.
type Open = (Pid, usize);
/// The object's variables, and the result of each open operation that has taken effect.
type Way = (Parts, BTreeMap<Open, Value>);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct History {
    /// For each open operation, its position in the object and its fields.
    open: BTreeMap<Open, (usize, Parts)>,
    /// This is empty until the first operation begins.
    ways: BTreeSet<Way>,
}

pub(super) struct Object {
    task: Task,
    program: Arc<Runnable>,
    /// For each process, the operations that it may begin.
    offers: Vec<Result<Inputs, Failure>>,
    /// For each operation, whether it returns a value. The reply to one that does not may carry anything.
    has_result: Vec<bool>,
    meter: Meter,
}

impl Object {
    pub(super) fn new(task: Task, program: &Arc<Runnable>) -> Self {
        let offers = task
            .system
            .network
            .processes()
            .map(|process| program.offers(Site::new(&task.system, process), &[], 0));
        let has_result = program.inputs.iter().map(|operation| {
            let nodes = walk::within(program.roots_of_handler(&operation.handler));
            nodes.iter().any(|node| matches!(node, Node::Statement(_, Statement::ReturnValue(_))))
        });
        Self {
            offers: offers.collect(),
            has_result: has_result.collect(),
            program: program.clone(),
            meter: Meter::default(),
            task,
        }
    }

    fn failed(&self, Failure { text, overrun }: &Failure) -> Violation {
        NO_ERROR
            .broken(say!("declared-object-fails", name = self.task.name(), text))
            .with_overrun(*overrun)
    }

    /// Keeps the ways that give `reply` to the open operation of `process`, each with as few others placed as it needs.
    fn end(&self, history: &mut History, process: Pid, reply: &Value) -> Judgement {
        let open = Vec::from_iter(history.open.clone());
        let Some(own) = open.iter().rposition(|open| open.0.0 == process) else { return Ok(()) };
        let (key, (position, fields)) = open[own].clone();
        history.open.remove(&key);
        let operation = |call| Operation {
            call: call as u32,
            nature: Nature::Other,
            begins: 0,
            ends: Some(if call == own { 1 } else { 2 + call }),
        };
        let (mut search, mut possible) =
            (Search::new(&Vec::from_iter((0..open.len()).map(operation)), 1), BTreeSet::new());
        let mut suits = |result: Value| {
            let suits = result.is_like(reply) || !self.has_result[position];
            possible.insert(result);
            suits
        };
        for way in std::mem::take(&mut history.ways) {
            if way.1.get(&key).cloned().is_none_or(&mut suits) {
                search.begin(way.clone(), |call| way.1.contains_key(&open[call as usize].0));
            }
        }
        let mut apply = |way: &Way, call: u32| {
            let ((key, (position, fields)), (mut variables, mut results)) =
                (&open[call as usize], way.clone());
            let (site, handler) =
                (Site::new(self.system(), key.0), &self.program.inputs[*position].handler);
            let result = self.program.handle(site, handler, fields, &mut variables, &self.meter);
            let result = result.map_err(|failure| self.failed(&failure))?;
            self.meter.add(WAY_WORK);
            results.insert(*key, result.clone());
            Ok::<_, Violation>(
                (call as usize != own || suits(result)).then_some((variables, results)),
            )
        };
        loop {
            match search.advance(1024, &mut apply)? {
                Progress::Found((variables, mut results)) => {
                    results.remove(&key);
                    history.ways.insert((variables, results));
                }
                Progress::Exhausted => break,
                Progress::Paused => {}
            }
            if search.ways() > MAX_WAYS {
                let sentence = say!("too-many-orders", most = MAX_WAYS);
                return Err(LINEARIZABLE.broken(sentence).with_overrun(Some(Overrun::Case)));
            }
        }
        if !history.ways.is_empty() {
            return Ok(());
        }
        let operation = Call::term(&self.program.inputs[position].word, position, fields).shown();
        let operation = operation.text(&|process| process.to_string());
        let possible = possible.iter().take(8).map(ToString::to_string);
        let possible =
            possible.reduce(|others, last| say!("results-or", others, last)).unwrap_or_default();
        let process = self.system().shown(process);
        Err(LINEARIZABLE.broken(say!(
            "no-order-of-operations",
            operation,
            process,
            reply,
            possible
        )))
    }
}

impl Rules for Object {
    type Status = Status;
    type Tally = ();
    type History = History;

    fn task(&self) -> &Task {
        &self.task
    }

    fn inputs(&self, process: Pid, status: &Status) -> Inputs {
        let is_ready = !status.is_open && Some(status.begun) < self.system().workload.each();
        self.offers[process.index()].as_ref().ok().filter(|_| is_ready).cloned().unwrap_or_default()
    }

    fn input(&self, status: &mut Status, _: Input) {
        (status.begun, status.is_open) = (status.begun + 1, true);
    }

    /// An operation that is open at a crash never ends, though it may take effect.
    fn crash(&self, status: &mut Status) {
        status.is_open = false;
    }

    fn announce(&self, process: Pid, status: &mut Status, _: &Announcement) -> Judgement {
        status.has_ended = self.task.sought.is_some();
        if std::mem::take(&mut status.is_open) {
            return Ok(());
        }
        let process = self.system().shown(process);
        Err(NO_ERROR.broken(say!("reply-without-operation", process)))
    }

    fn record(
        &self,
        history: &mut History,
        Observed { process, input, announced, .. }: Observed,
    ) -> Judgement {
        if let Some(term) = input.and_then(|input| self.system().term(input)) {
            if history.ways.is_empty() {
                let first = self.program.first_values(Site::new(self.system(), process), true);
                history
                    .ways
                    .insert((first.map_err(|failure| self.failed(&failure))?, BTreeMap::new()));
            }
            let Call { position, fields, .. } = Call::of(&term);
            let unended = history.open.keys().filter(|key| key.0 == process).count();
            history.open.insert((process, unended), (*position, fields.clone()));
        }
        announced.iter().try_for_each(|what| {
            let Announcement::Declared(reply) = what else { return self.foreign(process, what) };
            let reply = Call::of(reply).fields.first().map(|value| self.program.adopted(value));
            self.end(history, process, &reply.unwrap_or_default())
        })
    }

    fn always(&self, _: &[Status], _: &PidSet) -> Judgement {
        self.offers.iter().try_for_each(|offers| {
            offers.as_ref().map(drop).map_err(|failure| self.failed(failure))
        })
    }

    fn may_violate(&self, _: &Status) -> bool {
        self.offers.iter().any(Result::is_err)
    }

    fn may_hide(&self, _: &Status, _: &Status) -> bool {
        false
    }

    fn tally(&self, _: &mut (), _: &Status, _: &Status) -> bool {
        false
    }

    fn settled(&self, statuses: &[Status], crashed: &PidSet, when: When) -> Judgement {
        let waiting = survivors(statuses, crashed, |status| status.is_open);
        none_waiting(&self.task, &waiting, when)
    }

    fn is_achieved(&self, statuses: &[Status], _: &PidSet) -> bool {
        statuses.iter().any(|status| status.has_ended)
    }

    fn take_work(&self) -> u64 {
        self.meter.take()
    }

    fn outcome(&self, _: &[Status]) -> Outcome {
        Outcome::None
    }
}
