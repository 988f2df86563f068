//! Reliable broadcast, and its uniform and ordered forms.
//!
//! With K broadcasts each, the k-th of process p has the value (p − 1)K + k.

use std::collections::BTreeSet;

use super::rules::{BuiltIn, Rules, When};
use super::{Descriptor, Inputs, Judgement, Observed, Outcome, Property, Task, Violation};
use crate::model::input::{self, InputKind};
use crate::model::workload::Demand;
use crate::model::{Announcement, Input, Pid, PidSet, announcement};

const INTEGRITY: Property = Property::safety("integrity", phrase!("demands-delivery-integrity"));
const VALIDITY: Property = Property::liveness("validity", phrase!("demands-delivery-validity"));
const AGREEMENT: Property = Property::liveness("agreement", phrase!("demands-delivery-agreement"));
const UNIFORM_AGREEMENT: Property =
    Property::liveness("agreement", phrase!("demands-delivery-uniform-agreement"));
const FIFO_ORDER: Property = Property::safety("fifo-order", phrase!("demands-fifo-order"));
const CAUSAL_ORDER: Property = Property::safety("causal-order", phrase!("demands-causal-order"));
const TOTAL_ORDER: Property = Property::safety("total-order", phrase!("demands-total-order"));
const UNIFORM_TOTAL_ORDER: Property =
    Property::safety("total-order", phrase!("demands-uniform-total-order"));
const INTEGRITY_IN_EACH_LIFE: Property =
    Property::safety("integrity", phrase!("demands-delivery-integrity-in-each-life"));

pub(super) const RELIABLE: Descriptor = Descriptor {
    noun: phrase!("noun-reliable-broadcast"),
    demand: Demand::Broadcasts,
    inputs: &[&input::BROADCAST],
    announcements: &[&announcement::DELIVER],
    waivable: &["validity", "agreement"],
    outcomes: Some(phrase!("outcomes-deliveries")),
    crash_caveat: Some(phrase!("caveat-reliable-broadcast")),
    ..Descriptor::fault_tolerant::<Broadcast>("reliable-broadcast", "diffusion-fiable")
};
pub(super) const UNIFORM: Descriptor = Descriptor {
    name: "uniform-broadcast",
    french: "diffusion-uniforme",
    is_uniform: true,
    crash_caveat: None,
    ..RELIABLE
};
pub(super) const FIFO: Descriptor =
    Descriptor { name: "fifo-broadcast", french: "diffusion-fifo", ..RELIABLE };
pub(super) const CAUSAL: Descriptor =
    Descriptor { name: "causal-broadcast", french: "diffusion-causale", ..RELIABLE };
pub(super) const TOTAL: Descriptor = Descriptor {
    name: "total-order-broadcast",
    french: "diffusion-totalement-ordonnée",
    ..RELIABLE
};
pub(super) const UNIFORM_TOTAL: Descriptor = Descriptor {
    name: "uniform-total-order-broadcast",
    french: "diffusion-uniforme-totalement-ordonnée",
    ..UNIFORM
};

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Any,
    Fifo,
    Causal,
    Total,
}

impl Order {
    fn of(task: &Task) -> Self {
        let orders = [
            (FIFO.name, Self::Fifo),
            (CAUSAL.name, Self::Causal),
            (TOTAL.name, Self::Total),
            (UNIFORM_TOTAL.name, Self::Total),
        ];
        orders
            .into_iter()
            .find(|order| order.0 == task.problem.name)
            .map_or(Self::Any, |order| order.1)
    }
}

/// Whether a process that has restarted may repeat its earlier deliveries.
fn may_repeat(task: &Task) -> bool {
    task.problem.name == UNIFORM_TOTAL.name
}

pub(super) struct Broadcast {
    task: Task,
    order: Order,
}

/// Which deliveries a process may repeat. Only uniform total order allows any, after a restart.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Repetition {
    #[default]
    Nothing,
    /// It has delivered nothing since its crash, and may replay its sequence from any point.
    Allowed,
    /// It is replaying its sequence, and must deliver the value at this position next.
    At(usize),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    /// One entry per broadcast. Under causal order, it has the deliveries since the previous one.
    sent: Vec<BTreeSet<u64>>,
    /// How many broadcasts it made before its latest crash. It need not deliver those.
    forgotten: usize,
    delivered: BTreeSet<u64>,
    /// Under causal order, what it has delivered since its latest broadcast.
    unsent: BTreeSet<u64>,
    repetition: Repetition,
    /// Under total order, all its deliveries in order. Under causal order, only those of its latest
    /// step that delivered, and only if that step delivered several values.
    sequence: Vec<u64>,
}

impl Broadcast {
    fn source(&self, value: u64) -> Option<(Pid, u32)> {
        self.system().workload.source(value, self.system().network.size())
    }

    /// A value with its sender, such as `2 (from 1)`.
    fn described(&self, value: u64) -> String {
        match self.source(value) {
            Some((sender, _)) => {
                say!("value-with-sender", value, sender = self.system().shown(sender))
            }
            None => value.to_string(),
        }
    }

    /// Checks that `value`, which `process` has delivered, was broadcast and came after its causes.
    fn delivery(&self, statuses: &[Status], process: Pid, value: u64) -> Judgement {
        let (status, name) = (&statuses[process.index()], || self.system().shown(process));
        let past = self
            .source(value)
            .and_then(|(sender, earlier)| statuses[sender.index()].sent.get(earlier as usize));
        let Some(past) = past else {
            return Err(INTEGRITY.broken(say!("delivered-unsent", process = name(), value)));
        };
        let later = || status.sequence.iter().skip_while(|&&other| other != value);
        match past
            .iter()
            .find(|cause| !status.delivered.contains(cause) || later().any(|other| other == *cause))
        {
            Some(&cause) => Err(CAUSAL_ORDER.broken(say!(
                "delivered-before-cause",
                process = name(),
                value = self.described(value),
                cause = self.described(cause)
            ))),
            None => Ok(()),
        }
    }

    /// Whether delivering `value` replays an earlier delivery. A replay out of order is an error.
    fn repeats(&self, process: Pid, status: &mut Status, value: u64) -> Result<bool, Violation> {
        let position = match std::mem::take(&mut status.repetition) {
            Repetition::Nothing => None,
            Repetition::Allowed => status.sequence.iter().position(|&earlier| earlier == value),
            Repetition::At(position) if status.sequence[position] == value => Some(position),
            Repetition::At(position) => {
                return Err(TOTAL_ORDER.broken(say!(
                    "replayed-out-of-order",
                    process = self.system().shown(process),
                    value = self.described(value),
                    before = self.described(status.sequence[position])
                )));
            }
        };
        if let Some(position) = position.filter(|position| position + 1 < status.sequence.len()) {
            status.repetition = Repetition::At(position + 1);
        }
        Ok(position.is_some())
    }

    /// The sequence of each correct process must be a prefix of the longest.
    fn total_order(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let correct = || self.task.counted(statuses, crashed);
        let Some((a, longest)) = correct().max_by_key(|(_, status)| status.sequence.len()) else {
            return Ok(());
        };
        for (b, status) in correct() {
            if let Some(place) =
                status.sequence.iter().zip(&longest.sequence).position(|(x, y)| x != y)
            {
                let [a, b] = [a, b].map(|process| self.system().shown(process));
                let [of_a, of_b] = [longest, status].map(|status| {
                    itertools::join(&status.sequence[place.saturating_sub(5)..=place], ", ")
                });
                return Err(TOTAL_ORDER.broken(say!("orders-differ", a, of_a, b, of_b)));
            }
        }
        Ok(())
    }
}

impl BuiltIn for Broadcast {
    fn new(task: Task) -> Self {
        Self { order: Order::of(&task), task }
    }

    fn properties(task: &Task) -> Vec<Property> {
        let order = match Order::of(task) {
            Order::Any => None,
            Order::Fifo => Some(FIFO_ORDER),
            Order::Causal => Some(CAUSAL_ORDER),
            Order::Total if task.problem.is_uniform => Some(UNIFORM_TOTAL_ORDER),
            Order::Total => Some(TOTAL_ORDER),
        };
        let integrity = if may_repeat(task) { INTEGRITY_IN_EACH_LIFE } else { INTEGRITY };
        let agreement = if task.problem.is_uniform { UNIFORM_AGREEMENT } else { AGREEMENT };
        [integrity, VALIDITY, agreement].into_iter().chain(order).collect()
    }
}

impl Rules for Broadcast {
    type Status = Status;
    /// Under total order, the longest sequence so far.
    type Tally = Vec<u64>;
    type History = ();

    fn task(&self) -> &Task {
        &self.task
    }

    fn inputs(&self, process: Pid, status: &Status) -> Inputs {
        let (workload, earlier) = (&self.system().workload, status.sent.len() as u32);
        let may_send = !self.has_had_all_inputs(process, status);
        may_send.then(|| Input::Broadcast(workload.value(process, earlier))).into_iter().collect()
    }

    fn has_had_all_inputs(&self, process: Pid, status: &Status) -> bool {
        let workload = &self.system().workload;
        !workload.is_source(process) || Some(status.sent.len() as u32) >= workload.each()
    }

    fn why_not(&self, process: Pid, status: &Status, _: &InputKind, _: Option<Pid>) -> String {
        input::BROADCAST.refused(match self.system().workload.is_source(process) {
            true => {
                let made = say!("n-broadcasts", n = status.sent.len());
                say!("inputs-spent", made, option = "broadcasts")
            }
            false => say!("input-not-among", option = "senders"),
        })
    }

    fn crash(&self, status: &mut Status) {
        if !self.task.waives(&VALIDITY) {
            status.forgotten = status.sent.len();
        }
        if may_repeat(&self.task) && !status.sequence.is_empty() {
            status.repetition = Repetition::Allowed;
        }
    }

    fn input(&self, status: &mut Status, _: Input) {
        status.sent.push(std::mem::take(&mut status.unsent));
    }

    fn fold(
        &self,
        Observed { process, input, announced, .. }: Observed,
        status: &mut Status,
    ) -> Judgement {
        input.into_iter().for_each(|input| self.input(status, input));
        if self.order == Order::Causal && !announced.is_empty() {
            status.sequence.clear();
        }
        announced.iter().try_for_each(|what| self.announce(process, status, what))?;
        if self.order == Order::Causal && status.sequence.len() == 1 {
            status.sequence.clear();
        }
        Ok(())
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::Deliver(value) = what else { return self.foreign(process, what) };
        let name = || self.system().shown(process);
        if self.repeats(process, status, value)? {
            return Ok(());
        }
        if !status.delivered.insert(value) {
            return Err(INTEGRITY.broken(say!(
                "delivered-twice",
                process = name(),
                value = self.described(value)
            )));
        }
        let skips = self.source(value).is_some_and(|source| source.1 > 0)
            && !status.delivered.contains(&(value - 1));
        if skips && matches!(self.order, Order::Fifo | Order::Causal) {
            let property = if self.order == Order::Fifo { FIFO_ORDER } else { CAUSAL_ORDER };
            return Err(property.broken(say!(
                "delivered-before-earlier",
                process = name(),
                value = self.described(value),
                earlier = value - 1
            )));
        }
        status.unsent.extend((self.order == Order::Causal).then_some(value));
        status.sequence.extend(matches!(self.order, Order::Causal | Order::Total).then_some(value));
        Ok(())
    }

    fn always(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        for (process, status) in self.system().network.processes().zip(statuses) {
            status
                .delivered
                .iter()
                .try_for_each(|&value| self.delivery(statuses, process, value))?;
        }
        if self.order == Order::Total { self.total_order(statuses, crashed) } else { Ok(()) }
    }

    fn observe(
        &self,
        step: Observed,
        longest: &mut Vec<u64>,
        statuses: &mut [Status],
        crashed: &PidSet,
    ) -> Judgement {
        let (process, known) = (step.process, statuses[step.process.index()].sequence.len());
        self.fold(step, &mut statuses[process.index()])?;
        for what in step.announced {
            if let &Announcement::Deliver(value) = what {
                self.delivery(statuses, process, value)?;
            }
        }
        if self.order != Order::Total {
            return Ok(());
        }
        let sequence = &statuses[process.index()].sequence;
        longest.extend(sequence.iter().skip(longest.len()));
        if longest[known..].starts_with(&sequence[known..]) {
            Ok(())
        } else {
            self.total_order(statuses, crashed)
        }
    }

    fn recount(&self, longest: &mut Vec<u64>, statuses: &[Status], crashed: &PidSet) {
        let sequences = self.task.counted(statuses, crashed).map(|(_, status)| &status.sequence);
        *longest = sequences.max_by_key(|sequence| sequence.len()).cloned().unwrap_or_default();
    }

    fn settled(&self, statuses: &[Status], crashed: &PidSet, when: When) -> Judgement {
        let (system, name) = (self.system(), |process| self.system().shown(process));
        let correct = || {
            system
                .network
                .processes()
                .zip(statuses)
                .filter(|(process, _)| !crashed.contains(*process))
        };
        for (process, status) in correct().filter(|_| !self.task.waives(&VALIDITY)) {
            let mut own = (status.forgotten as u32..status.sent.len() as u32)
                .map(|earlier| system.workload.value(process, earlier));
            if let Some(value) = own.find(|value| !status.delivered.contains(value)) {
                return when.breaks(&VALIDITY, || {
                    say!("own-never-delivered", when, process = name(process), value)
                });
            }
        }
        if self.task.waives(&AGREEMENT) {
            return Ok(());
        }
        let due: BTreeSet<u64> = self
            .task
            .counted(statuses, crashed)
            .flat_map(|(_, status)| &status.delivered)
            .copied()
            .collect();
        let lack = correct().find_map(|(process, status)| {
            Some((process, *due.difference(&status.delivered).next()?))
        });
        lack.map_or(Ok(()), |(lacking, value)| {
            let holder = self
                .task
                .counted(statuses, crashed)
                .find(|(_, status)| status.delivered.contains(&value));
            let holder = name(holder.expect("someone has delivered it").0);
            when.breaks(&AGREEMENT, || {
                let value = self.described(value);
                say!("delivered-by-some", when, process = name(lacking), value, holder)
            })
        })
    }

    fn is_achieved(&self, statuses: &[Status], _: &PidSet) -> bool {
        statuses.iter().all(|status| !status.delivered.is_empty())
    }

    fn may_violate(&self, status: &Status) -> bool {
        !status.delivered.is_empty()
    }

    /// A later broadcast can mask a break of integrity, and a later delivery one of causal order.
    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.sent != new.sent || self.order == Order::Causal && old != new
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        let of = |status: &Status| match self.order {
            Order::Total => status.sequence.clone(),
            _ => status.delivered.iter().copied().collect(),
        };
        Outcome::Deliveries(statuses.iter().map(of).collect())
    }
}
