//! Spanning trees: any, depth-first, breadth-first, or of shortest paths.

use std::sync::Arc;

use super::rules::{BuiltIn, DONE, Rules, named, survivors, those};
use super::{Descriptor, Judgement, Outcome, Property, Task};
use crate::model::forest::Forest;
use crate::model::{Announcement, Pid, PidSet, System, announcement};

const SPANNING: Property = Property::liveness("spanning", phrase!("demands-spanning"));
const DEPTH_FIRST: Property = Property::liveness("depth-first", phrase!("demands-depth-first"));
const BREADTH_FIRST: Property =
    Property::liveness("breadth-first", phrase!("demands-breadth-first"));
const SHORTEST: Property = Property::liveness("shortest-paths", phrase!("demands-shortest-paths"));
const CHILDREN: Property = Property::liveness("children", phrase!("demands-children"));

pub(super) const SPANNING_TREE: Descriptor =
    building_a_tree::<Tree>("spanning-tree", "arbre-couvrant");
pub(super) const DEPTH_FIRST_TREE: Descriptor =
    building_a_tree::<Tree>("depth-first-tree", "arbre-en-profondeur");
pub(super) const BREADTH_FIRST_TREE: Descriptor = Descriptor {
    measures_distances: true,
    ..building_a_tree::<Tree>("breadth-first-tree", "arbre-en-largeur")
};
pub(super) const SHORTEST_PATH_TREE: Descriptor = Descriptor {
    measures_distances: true,
    uses_weights: true,
    ..building_a_tree::<Tree>("shortest-path-tree", "arbre-des-plus-courts-chemins")
};

/// What the problems of building a tree have in common.
pub(super) const fn building_a_tree<R: BuiltIn>(
    name: &'static str,
    french: &'static str,
) -> Descriptor {
    Descriptor {
        announcements: &[&announcement::PARENT, &announcement::CHILDREN, &announcement::DONE],
        builds_tree: true,
        outcomes: Some(phrase!("outcomes-trees")),
        crash_caveat: Some(phrase!("caveat-tree")),
        ..Descriptor::new::<R>(name, french)
    }
}

/// What the task demands of the tree, beyond that it spans the network.
fn demand(task: &Task) -> Option<Property> {
    match task.problem.name {
        name if name == SPANNING_TREE.name => None,
        name if name == DEPTH_FIRST_TREE.name => Some(DEPTH_FIRST),
        name if name == SHORTEST_PATH_TREE.name => Some(SHORTEST),
        _ => Some(BREADTH_FIRST),
    }
}

pub(super) struct Tree(pub(super) Task);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Status {
    pub(super) parent: Option<Pid>,
    children: Option<Arc<PidSet>>,
    /// Any process may announce `done` to claim that the tree is complete; the initiator must.
    done: bool,
    /// If so, `done` need not wait for it, since nobody can know that it will restart.
    has_crashed: bool,
}

/// What is wrong with a tree: the property, and what gives the end of a sentence. A tree that has yet to
/// stabilise has a flaw in every state, and most of those are never read.
type Flaw<'a> = (Property, Box<dyn FnOnce() -> String + 'a>);

fn flawed<'a, T>(property: Property, clause: impl FnOnce() -> String + 'a) -> Result<T, Flaw<'a>> {
    Err((property, Box::new(clause)))
}

/// Each process's parent. A crashed process gets `None`, unless it is an ancestor of a survivor.
fn needed_parents(statuses: &[Status], crashed: &PidSet) -> Vec<Option<Pid>> {
    let mut parents: Vec<_> = statuses.iter().map(|status| status.parent).collect();
    if crashed.is_empty() {
        return parents;
    }
    crashed.iter().for_each(|process| parents[process.index()] = None);
    for survivor in survivors(statuses, crashed, |_| true) {
        let mut above = parents[survivor.index()];
        while let Some(index) = above.map(Pid::index).filter(|&index| parents[index].is_none()) {
            above = statuses[index].parent;
            parents[index] = above;
        }
    }
    parents
}

/// A warning that the tree passes through a crashed process, if any of its `members` is one.
pub(super) fn through_crashed(
    system: &System,
    members: impl Iterator<Item = Pid>,
    crashed: &PidSet,
) -> Option<String> {
    let dead: PidSet = members.filter(|&member| crashed.contains(member)).collect();
    let dead = Vec::from_iter(&dead);
    (!dead.is_empty()).then(|| say!("tree-not-mended", who = named(system, &dead), n = dead.len()))
}

impl Tree {
    /// Finds what is wrong with the tree. A crashed process may be in it, but need not be.
    pub(super) fn flaw(&self, statuses: &[Status], crashed: &PidSet) -> Result<(), Flaw<'_>> {
        let forest = self.spanning(statuses, crashed)?;
        match demand(&self.0) {
            Some(property) if property == DEPTH_FIRST => self.depth_first(&forest, crashed)?,
            Some(property) => self.shortest(&forest, property, crashed)?,
            None => {}
        }
        self.children(statuses, &forest, crashed)
    }

    fn spanning(&self, statuses: &[Status], crashed: &PidSet) -> Result<Forest, Flaw<'_>> {
        let (system, root) = (self.system(), self.system().root());
        let parents = needed_parents(statuses, crashed);
        if let Some(parent) = parents[root.index()] {
            return flawed(SPANNING, move || {
                say!(
                    "flaw-root-has-parent",
                    root = system.shown(root),
                    parent = system.shown(parent)
                )
            });
        }
        let mut orphans = survivors(statuses, crashed, |status| status.parent.is_none());
        orphans.retain(|&process| process != root);
        if !orphans.is_empty() {
            return flawed(SPANNING, move || {
                say!("flaw-orphans", who = named(system, &orphans), n = orphans.len())
            });
        }
        let forest = Forest::new(parents);
        if let Some(cycle) = forest.cycle() {
            return flawed(SPANNING, move || {
                say!("flaw-cycle", who = named(system, &cycle), n = cycle.len())
            });
        }
        let stranger =
            |&(child, parent): &(Pid, Pid)| system.network.channel(child, parent).is_none();
        if let Some((child, parent)) = forest.branches().find(stranger) {
            return flawed(SPANNING, move || {
                say!(
                    "flaw-distant-parent",
                    child = system.shown(child),
                    parent = system.shown(parent)
                )
            });
        }
        if !crashed.is_empty() {
            let distances = forest.distances(root, None);
            let cut_off = survivors(&distances, crashed, Option::is_none);
            if !cut_off.is_empty() {
                return flawed(SPANNING, move || {
                    say!("flaw-cut-off", who = named(system, &cut_off), n = cut_off.len())
                });
            }
        }
        Ok(forest)
    }

    fn depth_first(&self, forest: &Forest, crashed: &PidSet) -> Result<(), Flaw<'_>> {
        let spans = forest.spans();
        let above = |a: Pid, b: Pid| spans[a.index()].contains(&spans[b.index()].start);
        let root = self.system().root();
        let counts = |process| !crashed.contains(process) && above(root, process);
        let crosses = |a, b| counts(a) && counts(b) && !above(a, b) && !above(b, a);
        match self.system().network.links().find(|&(a, b, _)| crosses(a, b)) {
            Some((a, b, _)) => {
                let [a, b] = [a, b].map(|process| self.system().shown(process));
                flawed(DEPTH_FIRST, move || say!("flaw-cross-link", a, b))
            }
            None => Ok(()),
        }
    }

    /// Paths are shortest exactly when no link offers a short cut.
    fn shortest(
        &self,
        forest: &Forest,
        property: Property,
        crashed: &PidSet,
    ) -> Result<(), Flaw<'_>> {
        let (system, weighted) = (self.system(), property == SHORTEST);
        let distances = forest.distances(system.root(), weighted.then_some(&system.network));
        let distance =
            |process: Pid| distances[process.index()].filter(|_| !crashed.contains(process));
        for process in system.network.processes() {
            for (neighbour, weight) in system.network.weighted_neighbours(process) {
                let Some((own, other)) = distance(process).zip(distance(neighbour)) else {
                    continue;
                };
                let offered = other + if weighted { weight } else { 1 };
                if offered < own {
                    return flawed(property, move || {
                        let [has, could] = [own, offered].map(|distance| match weighted {
                            true => system.network.quantity(distance).to_string(),
                            false => distance.to_string(),
                        });
                        let [process, neighbour] = [process, neighbour].map(|p| system.shown(p));
                        say!("flaw-short-cut", process, has, could, neighbour)
                    });
                }
            }
        }
        Ok(())
    }

    fn children(
        &self,
        statuses: &[Status],
        forest: &Forest,
        crashed: &PidSet,
    ) -> Result<(), Flaw<'_>> {
        let (system, survives) = (self.system(), |process: &Pid| !crashed.contains(*process));
        for (process, status) in system.network.processes().zip(statuses) {
            let Some(announced) = &status.children else { continue };
            let children = system
                .network
                .neighbours(process)
                .filter(|&child| forest.parent(child) == Some(process));
            if survives(&process)
                && !announced.iter().filter(survives).eq(children.clone().filter(survives))
            {
                let flaw = say!(
                    "flaw-children",
                    process = system.shown(process),
                    announced = system.shown_all(&**announced),
                    children = system.shown_all(children)
                );
                return flawed(CHILDREN, || flaw);
            }
        }
        Ok(())
    }
}

impl BuiltIn for Tree {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(task: &Task) -> Vec<Property> {
        let kind = demand(task);
        let done = task.promises_done.then_some(DONE);
        [Some(SPANNING), kind, Some(CHILDREN), done].into_iter().flatten().collect()
    }
}

impl Rules for Tree {
    type Status = Status;
    /// Whether `done` has come.
    type Tally = bool;
    type History = ();

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, process: Pid, status: &mut Status, what: &Announcement) -> Judgement {
        match what {
            &Announcement::Parent(parent) if !self.system().network.contains(parent) => {
                let process = self.system().shown(process);
                let sentence = say!("parent-is-no-process", process, parent);
                return Err(SPANNING.broken(sentence));
            }
            &Announcement::Parent(parent) => {
                status.parent = Some(parent).filter(|&p| p != process || p != self.system().root());
            }
            Announcement::Children(children) => status.children = Some(Arc::new(children.clone())),
            Announcement::Done => status.done = true,
            _ => return self.foreign(process, what),
        }
        Ok(())
    }

    fn crash(&self, status: &mut Status) {
        status.has_crashed = true;
    }

    fn always(&self, statuses: &[Status], _: &PidSet) -> Judgement {
        if !statuses.iter().any(|status| status.done) {
            return Ok(());
        }
        let early =
            |(property, flaw): Flaw| property.broken(say!("tree-done-early", flaw = flaw()));
        let excused = PidSet::from_iter(those(statuses, |status| status.has_crashed));
        self.flaw(statuses, &excused).map_err(early)
    }

    fn in_the_end(&self, statuses: &[Status], crashed: &PidSet) -> Judgement {
        let root = self.system().root();
        let stuck = self.0.promises_done && !statuses[root.index()].done && !crashed.contains(root);
        let (property, flaw) = match self.flaw(statuses, crashed) {
            Err((property, flaw)) => (property, flaw()),
            Ok(()) if !stuck => return Ok(()),
            Ok(()) if statuses.iter().any(|status| status.done) => {
                (DONE, say!("flaw-root-never-done"))
            }
            Ok(()) => (DONE, say!("flaw-never-done")),
        };
        Err(property.broken(if stuck {
            say!("tree-stuck", flaw)
        } else {
            say!("tree-ends-flawed", flaw)
        }))
    }

    fn may_violate(&self, status: &Status) -> bool {
        status.done
    }

    fn may_hide(&self, old: &Status, new: &Status) -> bool {
        old.parent != new.parent || old.children.is_some() && old.children != new.children
    }

    fn tally(&self, done: &mut bool, old: &Status, new: &Status) -> bool {
        let was_done = std::mem::replace(done, *done || new.done);
        *done && (!was_done || (old.parent, &old.children) != (new.parent, &new.children))
    }

    fn is_settled(&self, _: &bool, statuses: &[Status]) -> bool {
        // Since `done`, `always` has judged the tree, except for processes that have crashed.
        statuses[self.system().root().index()].done
            && !statuses.iter().any(|status| status.has_crashed)
    }

    fn caveat(&self, statuses: &[Status], crashed: &PidSet) -> Option<String> {
        through_crashed(
            self.system(),
            needed_parents(statuses, crashed).into_iter().flatten(),
            crashed,
        )
    }

    fn outcome(&self, statuses: &[Status]) -> Outcome {
        Outcome::Parents(statuses.iter().map(|status| status.parent).collect())
    }
}
