//! Consensus: the processes decide one of the values that they proposed.

use super::rules::{BuiltIn, Rules, When, named, survivors};
use super::{Descriptor, Judgement, Outcome, Property, Task};
use crate::model::workload::{Demand, Workload};
use crate::model::{Announcement, Pid, PidSet, announcement};

const AGREEMENT: Property = Property::safety("agreement", phrase!("demands-agreement"));
const UNIFORM_AGREEMENT: Property =
    Property::safety("agreement", phrase!("demands-uniform-agreement"));
const VALIDITY: Property = Property::safety("validity", phrase!("demands-validity"));
const VALIDITY_WITH_LIARS: Property =
    Property::safety("validity", phrase!("demands-validity-with-liars"));
pub(super) const INTEGRITY: Property = Property::safety("integrity", phrase!("demands-integrity"));
pub(super) const DECIDED: Property = Property::liveness("decided", phrase!("demands-decided"));

pub(super) const CONSENSUS: Descriptor = Descriptor {
    demand: Demand::Proposals,
    announcements: &[&announcement::DECIDE],
    waivable: &["decided"],
    is_symmetric: true,
    outcomes: Some(phrase!("outcomes-decisions")),
    crash_caveat: Some(phrase!("caveat-consensus")),
    ..Descriptor::fault_tolerant::<Consensus>("consensus", "consensus")
};

pub(super) const UNIFORM_CONSENSUS: Descriptor = Descriptor {
    name: "uniform-consensus",
    french: "consensus-uniforme",
    is_uniform: true,
    crash_caveat: None,
    ..CONSENSUS
};

pub(super) struct Consensus(Task);

/// The value that a process has decided. It outlasts a crash.
type Status = Option<u64>;

/// Fails if a correct process has not decided, unless the algorithm waives that property.
pub(super) fn all_decided<S>(
    task: &Task,
    statuses: &[S],
    crashed: &PidSet,
    when: When,
    has_decided: impl Fn(&S) -> bool,
) -> Judgement {
    let undecided = survivors(statuses, crashed, |status| !has_decided(status));
    if undecided.is_empty() || task.waives(&DECIDED) {
        return Ok(());
    }
    when.breaks(&DECIDED, || {
        say!("never-decided", when, who = named(&task.system, &undecided), n = undecided.len())
    })
}

impl BuiltIn for Consensus {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(task: &Task) -> Vec<Property> {
        vec![
            if task.problem.is_uniform { UNIFORM_AGREEMENT } else { AGREEMENT },
            if task.system.expects_liars { VALIDITY_WITH_LIARS } else { VALIDITY },
            INTEGRITY,
            DECIDED,
        ]
    }
}

impl Rules for Consensus {
    type Status = Status;
    /// The least and the greatest decision.
    type Tally = Option<(u64, u64)>;
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::Decide(value) = what else { return self.foreign(process, what) };
        let (system, name) = (self.system(), || self.system().shown(process));
        let is_proposed = match &system.workload {
            Workload::Proposals(Some(values)) => {
                values.iter().any(|&proposal| u64::from(proposal) == value)
            }
            _ => system.owner(value).is_some(),
        };
        if let Some(proposed) = system
            .unanimous_proposal()
            .filter(|&proposed| proposed != value && system.expects_liars)
        {
            return Err(VALIDITY.broken(say!(
                "decided-against-all",
                process = name(),
                value,
                proposed
            )));
        }
        if !is_proposed && !system.expects_liars {
            return Err(VALIDITY.broken(say!("decided-unproposed", process = name(), value)));
        }
        match *status.get_or_insert(value) {
            first if first == value => Ok(()),
            first => Err(INTEGRITY.broken(say!("decided-twice", process = name(), first, value))),
        }
    }

    fn always(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let mut decisions = self
            .0
            .counted(statuses, crashed)
            .filter_map(|(process, status)| Some((process, (*status)?)));
        let Some((a, first)) = decisions.next() else { return Ok(()) };
        decisions.find(|other| other.1 != first).map_or(Ok(()), |(b, second)| {
            let [a, b] = [a, b].map(|process| self.system().shown(process));
            Err(AGREEMENT.broken(say!("decisions-differ", a, first, b, second)))
        })
    }

    fn settled(&self, statuses: &[Status], crashed: &PidSet, when: When) -> Judgement {
        all_decided(&self.0, statuses, crashed, when, Option::is_some)
    }

    fn is_achieved(&self, statuses: &[Status], _: &PidSet) -> bool {
        survivors(statuses, &self.system().liars, Option::is_none).is_empty()
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.is_some()
    }

    fn may_hide(&self, _: &Status, _: &Status) -> bool {
        false
    }

    fn tally(&self, range: &mut Self::Tally, _: &Status, new: &Status) -> bool {
        let Some(value) = *new else { return false };
        let (least, greatest) = range.get_or_insert((value, value));
        (*least, *greatest) = (value.min(*least), value.max(*greatest));
        least != greatest
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Decisions(statuses.to_vec())
    }
}
