//! The minimum spanning tree, with ties broken by (weight, lower end, higher end).

use std::collections::BTreeSet;

use super::rules::{BuiltIn, Rules};
use super::tree::{building_a_tree, through_crashed};
use super::{Descriptor, Judgement, Observed, Outcome, Property, Task};
use crate::model::{Announcement, Initiators, Network, Pid, PidSet, announcement};

const MINIMUM: Property = Property::liveness("minimum", phrase!("demands-minimum"));

pub(super) const MINIMUM_TREE: Descriptor = Descriptor {
    initiators: Initiators::AllByDefault,
    allows_few_initiators: true,
    announcements: &[&announcement::BRANCH],
    uses_weights: true,
    ..building_a_tree::<MinimumTree>("minimum-spanning-tree", "arbre-couvrant-minimal")
};

type Link = (Pid, Pid);

pub(super) struct MinimumTree {
    task: Task,
    tree: BTreeSet<Link>,
}

fn link(a: Pid, b: Pid) -> Link {
    (a.min(b), a.max(b))
}

struct UnionFind(Vec<usize>);

impl UnionFind {
    fn new(network: &Network) -> Self {
        Self((0..network.size()).collect())
    }

    /// Joins the two ends of a branch, and says whether they were in different sets.
    fn join(&mut self, (a, b): Link) -> bool {
        let above = &mut self.0;
        let [a, b] = [a.index(), b.index()].map(|mut member| {
            while above[member] != member {
                above[member] = above[above[member]];
                member = above[member];
            }
            member
        });
        above[a] = b;
        a != b
    }
}

fn survives((a, b): Link, crashed: &PidSet) -> bool {
    !crashed.contains(a) && !crashed.contains(b)
}

/// The minimum forest of the processes that have not `crashed`.
fn kruskal(network: &Network, crashed: &PidSet) -> BTreeSet<Link> {
    let mut links: Vec<_> = network.links().map(|(a, b, weight)| (weight, link(a, b))).collect();
    links.sort_unstable();
    let mut components = UnionFind::new(network);
    links
        .into_iter()
        .map(|(_, link)| link)
        .filter(|&link| survives(link, crashed) && components.join(link))
        .collect()
}

/// Two survivors with no path of `branches` between them.
fn apart(network: &Network, branches: &BTreeSet<Link>, crashed: &PidSet) -> Option<Link> {
    let mut components = UnionFind::new(network);
    branches.iter().for_each(|&link| _ = components.join(link));
    let mut survivors = network.processes().filter(|&process| !crashed.contains(process));
    let first = survivors.next()?;
    survivors.map(|other| (first, other)).find(|&pair| components.join(pair))
}

fn branches(statuses: &[PidSet]) -> BTreeSet<Link> {
    let numbered = statuses.iter().enumerate();
    numbered
        .flat_map(|(at, ends)| ends.iter().map(move |end| link(Pid::from_index(at), end)))
        .collect()
}

impl BuiltIn for MinimumTree {
    fn new(task: Task) -> Self {
        Self { tree: kruskal(&task.system.network, &PidSet::new()), task }
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![MINIMUM]
    }
}

impl Rules for MinimumTree {
    /// The other ends of the branches announced.
    type Status = PidSet;
    type Tally = ();
    type History = ();

    fn task(&self) -> &Task {
        &self.task
    }

    fn announce(&self, process: Pid, status: &mut PidSet, what: &Announcement) -> Judgement {
        let &Announcement::Branch(end) = what else { return self.foreign(process, what) };
        if self.system().network.channel(process, end).is_none() {
            let [process, end] = [process, end].map(|p| self.system().shown(p));
            return Err(MINIMUM.broken(say!("branch-to-stranger", process, end)));
        }
        status.insert(end);
        Ok(())
    }

    /// After a crash, either tree is accepted: that of the whole network, or that of the survivors.
    /// The second contains every link of the first that joins two survivors.
    fn in_the_end(&self, statuses: &[PidSet], crashed: &PidSet) -> Judgement {
        let (branches, network) = (branches(statuses), &self.system().network);
        let of_survivors = (!crashed.is_empty()).then(|| kruskal(network, crashed));
        let counts = |link: &&Link| survives(**link, crashed);
        let spare = branches.difference(of_survivors.as_ref().unwrap_or(&self.tree)).find(counts);
        let missing = self.tree.difference(&branches).find(counts);
        let ends = |(a, b): Link| [a, b].map(|end| self.system().shown(end));
        let flaw = match (spare.copied().map(ends), missing.copied().map(ends)) {
            (Some([a, b]), _) => say!("flaw-spare-branch", a, b),
            (_, Some([a, b])) => say!("flaw-missing-branch", a, b),
            _ => match of_survivors.and_then(|_| apart(network, &branches, crashed)).map(ends) {
                Some([a, b]) => say!("flaw-no-path", a, b),
                None => return Ok(()),
            },
        };
        Err(MINIMUM.broken(say!("tree-ends-flawed", flaw)))
    }

    fn may_violate(&self, _: &PidSet) -> bool {
        false
    }

    fn may_hide(&self, _: &PidSet, _: &PidSet) -> bool {
        false
    }

    fn observe(
        &self,
        step: Observed,
        (): &mut (),
        statuses: &mut [PidSet],
        _: &PidSet,
    ) -> Judgement {
        self.fold(step, &mut statuses[step.process.index()])
    }

    fn caveat(&self, statuses: &[PidSet], crashed: &PidSet) -> Option<String> {
        let ends = branches(statuses).into_iter().flat_map(|(a, b)| [a, b]);
        through_crashed(self.system(), ends, crashed)
    }

    fn outcome(&self, statuses: &[PidSet]) -> Outcome {
        Outcome::Branches(branches(statuses).into_iter().collect())
    }
}
