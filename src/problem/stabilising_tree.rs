//! From any states, the parents must settle into a breadth-first tree rooted at process 1.

use super::rules::{BuiltIn, Rules};
use super::tree::{Status, Tree, building_a_tree};
use super::{Descriptor, Judgement, Outcome, Property, Runs, Task};
use crate::model::{Announcement, Initiators, Pid, PidSet, announcement};

const LEGITIMACY: Property = Property::liveness("legitimacy", phrase!("demands-legitimate-tree"));

pub(super) const STABILISING_TREE: Descriptor = Descriptor {
    initiators: Initiators::All,
    announcements: &[&announcement::PARENT],
    runs: Runs::Stabilise,
    measures_distances: true,
    ..building_a_tree::<StabilisingTree>("stabilising-tree", "arbre-stabilisant")
};

pub(super) struct StabilisingTree(Tree);

impl BuiltIn for StabilisingTree {
    fn new(task: Task) -> Self {
        Self(Tree(task))
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![LEGITIMACY]
    }
}

impl Rules for StabilisingTree {
    type Status = Status;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        self.0.task()
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        let &Announcement::Parent(parent) = what else { return self.foreign(process, what) };
        // Before stabilising, any parent may be announced. Itself or a non-process counts as none.
        status.parent = Some(parent).filter(|&p| p != process && self.system().network.contains(p));
        Ok(())
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let Err((_, flaw)) = self.0.flaw(statuses, crashed) else { return Ok(()) };
        Err(LEGITIMACY.broken(say!("tree-ends-flawed", flaw = flaw())))
    }

    fn eventually(&self, statuses: &[Status], crashed: &PidSet, when: Option<&str>) -> Judgement {
        let Err((_, flaw)) = self.0.flaw(statuses, crashed) else { return Ok(()) };
        let sentence = when.map(|when| say!("tree-never-stabilises", when, flaw = flaw()));
        Err(LEGITIMACY.broken(sentence.unwrap_or_default()))
    }

    fn caveat(&self, statuses: &[Status], crashed: &PidSet) -> Option<String> {
        self.0.caveat(statuses, crashed)
    }

    fn may_violate(&self, _: &Status) -> bool {
        false
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        self.0.outcome(statuses)
    }
}
