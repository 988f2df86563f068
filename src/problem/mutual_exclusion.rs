//! Mutual exclusion: each request is served, and never two at once.

use smallvec::smallvec;

use super::rules::{BuiltIn, Rules, named, survivors, those};
use super::{
    Class, Descriptor, Inputs, Judgement, Observed, Outcome, PathPoint, Property, Runs, Task,
    Violation,
};
use crate::model::input::{self, InputKind};
use crate::model::{Announcement, Initiators, Input, Pid, PidSet, announcement};

const EXCLUSION: Property = Property::safety("exclusion", phrase!("demands-exclusion"));
const ASKED: Property = Property::safety("asked", phrase!("demands-asked"));
const SERVED: Property = Property::liveness("served", phrase!("demands-served"));
const CAUSAL: Property =
    Property::new("causal-exclusion", phrase!("demands-causal-exclusion"), Class::Causal);

pub(super) const MUTUAL_EXCLUSION: Descriptor = Descriptor {
    noun: phrase!("noun-mutual-exclusion"),
    initiators: Initiators::AllByDefault,
    inputs: &[&input::REQUEST, &input::RELEASE],
    announcements: &[&announcement::INSIDE],
    runs: Runs::MayGoOn,
    is_symmetric: true,
    outcomes: Some(phrase!("outcomes-entries")),
    ordered_by: Some(&announcement::INSIDE),
    ..Descriptor::new::<MutualExclusion>("mutual-exclusion", "exclusion-mutuelle")
};

pub(super) struct MutualExclusion(Task);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Stage {
    #[default]
    Out,
    Waiting,
    Inside,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    stage: Stage,
    /// It stays 0 when requests are unbounded, so that states can repeat.
    requests_made: u32,
}

#[derive(Default)]
pub(super) struct Tally {
    /// How many processes are at each of these stages.
    waiting: usize,
    inside: usize,
    /// Who has entered, in order.
    entries: Vec<Pid>,
    /// Whether the last process to enter has since crashed, so that it may never exit.
    has_lost_holder: bool,
    /// The first violation of causal exclusion, with the number of its step.
    independent: Option<(u64, Violation)>,
}

impl BuiltIn for MutualExclusion {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![EXCLUSION, CAUSAL, ASKED, SERVED]
    }
}

impl Rules for MutualExclusion {
    type Status = Status;
    type Tally = Tally;
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn inputs(&self, process: Pid, status: &Status) -> Inputs {
        match status.stage {
            Stage::Out if !self.has_had_all_inputs(process, status) => smallvec![Input::Request],
            Stage::Inside => smallvec![Input::Release],
            _ => Inputs::new(),
        }
    }

    fn has_had_all_inputs(&self, process: Pid, status: &Status) -> bool {
        let system = self.system();
        !system.is_requester(process)
            || system.requests.is_some_and(|most| status.requests_made >= most)
    }

    fn why_not(&self, process: Pid, status: &Status, kind: &InputKind, _: Option<Pid>) -> String {
        let cause = match status.stage {
            _ if *kind == input::RELEASE => say!("input-not-inside"),
            Stage::Inside => say!("input-while-inside"),
            _ if !self.system().is_requester(process) => {
                say!("input-not-among", option = "requesters")
            }
            Stage::Waiting => say!("input-while-waiting"),
            Stage::Out => {
                let made = say!("n-requests", n = self.system().requests.unwrap_or(0));
                say!("inputs-spent", made, option = "requests")
            }
        };
        kind.refused(cause)
    }

    fn crash(&self, status: &mut Status) {
        status.stage = Stage::Out;
    }

    fn input(&self, status: &mut Status, input: Input) {
        status.stage = if input == Input::Request { Stage::Waiting } else { Stage::Out };
        status.requests_made +=
            u32::from(input == Input::Request && self.system().requests.is_some());
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let name = || self.system().shown(process);
        let sentence = match (what, status.stage) {
            (Announcement::Inside, Stage::Waiting) => {
                status.stage = Stage::Inside;
                return Ok(());
            }
            (Announcement::Inside, Stage::Out) => say!("entered-unasked", process = name()),
            (Announcement::Inside, Stage::Inside) => say!("entered-twice", process = name()),
            _ => return self.foreign(process, what),
        };
        Err(ASKED.broken(sentence))
    }

    fn always(&self, statuses: &[Status], _: &PidSet) -> Judgement {
        let inside = those(statuses, |status| status.stage == Stage::Inside);
        if inside.len() < 2 {
            return Ok(());
        }
        let inside = self.system().shown_all(inside);
        Err(EXCLUSION.broken(say!("several-inside", inside)))
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let waiting = survivors(statuses, crashed, |status| status.stage == Stage::Waiting);
        if waiting.is_empty() {
            return Ok(());
        }
        let (who, n) = (named(self.system(), &waiting), waiting.len());
        Err(SERVED.broken(say!("request-deadlocked", who, n)))
    }

    fn waits(&self, process: Pid, statuses: &[Status]) -> bool {
        statuses[process.index()].stage == Stage::Waiting
    }

    fn starvation(&self, process: Pid) -> Violation {
        let process = self.system().shown(process);
        SERVED.broken(say!("request-starves", process))
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.stage == Stage::Inside
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.stage == Stage::Inside && new.stage != Stage::Inside
    }

    fn tally(&self, tally: &mut Tally, old: &Status, new: &Status) -> bool {
        for (count, stage) in
            [(&mut tally.waiting, Stage::Waiting), (&mut tally.inside, Stage::Inside)]
        {
            *count = *count + usize::from(new.stage == stage) - usize::from(old.stage == stage);
        }
        tally.inside > 1
    }

    fn is_settled(&self, tally: &Tally, _: &[Status]) -> bool {
        tally.waiting == 0
    }

    fn recount(&self, tally: &mut Tally, statuses: &[Status], crashed: &PidSet) {
        tally.has_lost_holder |= tally.entries.last().is_some_and(|&last| crashed.contains(last));
        let count = |stage| statuses.iter().filter(|status| status.stage == stage).count();
        (tally.waiting, tally.inside) = (count(Stage::Waiting), count(Stage::Inside));
    }

    /// Critical sections that never overlap are causally ordered exactly when each entry has the
    /// previous exit in its past. So the number of the latest exit does the work of a vector clock.
    fn follow(&self, step: Observed, point: PathPoint, judgement: &Judgement, tally: &mut Tally) {
        if step.input == Some(Input::Release) {
            *point.known = tally.entries.len() as u32;
        }
        if !step.announced.contains(&Announcement::Inside) {
            return;
        }
        // Causal exclusion is not checked for this entry if it already breaks exclusion, or if the
        // previous holder crashed.
        if !std::mem::take(&mut tally.has_lost_holder)
            && let Some(&previous) = tally.entries.last()
            && judgement.is_ok()
            && *point.known != tally.entries.len() as u32
            && tally.independent.is_none()
        {
            let [process, previous] = [step.process, previous].map(|p| self.system().shown(p));
            let violation = CAUSAL.broken(say!("entries-independent", process, previous));
            tally.independent = Some((point.steps, violation));
        }
        tally.entries.push(step.process);
    }

    fn causal_violation<'a>(&self, tally: &'a Tally) -> Option<&'a (u64, Violation)> {
        tally.independent.as_ref()
    }

    fn outcome(&self, _: &[Status]) -> Outcome {
        Outcome::Entries(Vec::new())
    }

    fn outcome_of_run(&self, _: &[Status], tally: &Tally) -> Outcome {
        Outcome::Entries(tally.entries.clone())
    }
}
