//! The minimum spanning tree, with ties broken by (weight, lower end, higher end).

use std::collections::BTreeSet;

use super::{Judgement, Outcome, Property, Rules, Task};
use crate::model::{Announcement, Network, Pid, PidSet};

const MINIMUM: Property = Property::liveness("minimum", "the branches form the minimum tree");

type Link = (Pid, Pid);

pub(super) struct MinimumTree {
    task: Task,
    tree: BTreeSet<Link>,
}

impl MinimumTree {
    pub(super) fn new(task: Task) -> Self {
        Self { tree: kruskal(&task.system.network), task }
    }
}

fn link(a: Pid, b: Pid) -> Link {
    (a.min(b), a.max(b))
}

fn kruskal(network: &Network) -> BTreeSet<Link> {
    let mut links: Vec<_> = network.links().map(|(a, b, weight)| (weight, link(a, b))).collect();
    links.sort_unstable();
    let mut above: Vec<usize> = (0..network.size()).collect();
    let mut joins = |(a, b): Link| {
        let [a, b] = [a.index(), b.index()].map(|mut member| {
            while above[member] != member {
                above[member] = above[above[member]];
                member = above[member];
            }
            member
        });
        above[a] = b;
        a != b
    };
    links.into_iter().map(|(_, link)| link).filter(|&link| joins(link)).collect()
}

fn branches(statuses: &[PidSet]) -> BTreeSet<Link> {
    let numbered = statuses.iter().enumerate();
    numbered
        .flat_map(|(at, ends)| ends.iter().map(move |end| link(Pid::from_index(at), end)))
        .collect()
}

impl Rules for MinimumTree {
    /// The other ends of the branches announced.
    type Status = PidSet;
    type Tally = ();

    fn task(&self) -> &Task {
        &self.task
    }

    fn properties(&self) -> Vec<Property> {
        vec![MINIMUM]
    }

    fn announce(&self, process: Pid, status: &mut PidSet, what: &Announcement) -> Judgement {
        let &Announcement::Branch(end) = what else { return self.foreign(process, what) };
        if self.system().network.channel(process, end).is_none() {
            let [process, end] = [process, end].map(|p| self.system().shown(p));
            return Err(MINIMUM.broken(format!(
                "Process {process} announced a branch to {end}, which is not its neighbour."
            )));
        }
        status.insert(end);
        Ok(())
    }

    fn in_the_end(&self, statuses: &[PidSet], crashed: &PidSet) -> Judgement {
        let branches = branches(statuses);
        let counts = |&&(a, b): &&Link| !crashed.contains(a) && !crashed.contains(b);
        let spare = branches.difference(&self.tree).find(counts);
        let missing = self.tree.difference(&branches).find(counts);
        let (&(a, b), flaw) = match (spare, missing) {
            (Some(link), _) => (link, "is a branch, but not in the minimum tree"),
            (_, Some(link)) => (link, "is in the minimum tree, but no branch"),
            (None, None) => return Ok(()),
        };
        let [a, b] = [a, b].map(|process| self.system().shown(process));
        Err(MINIMUM
            .broken(format!("Nothing more can happen, and the link between {a} and {b} {flaw}.")))
    }

    fn is_alarming(&self, _: &PidSet) -> bool {
        false
    }

    fn may_hide(&self, _: &PidSet, _: &PidSet) -> bool {
        false
    }

    fn outcome(&self, statuses: &[PidSet]) -> Outcome {
        Outcome::Branches(branches(statuses).into_iter().collect())
    }
}
