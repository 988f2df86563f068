//! What a step means for a picture: roles, branches and cuts, from its announcements.

use serde_json::Value as Json;

use super::recording::Process;
use super::recording::{Kind, Recording, Role, Side, Step};
use crate::model::announcement::{self, AnnouncementKind, Depiction};
use crate::model::input::{self, InputKind};
use crate::problem::{Problem, is_privileged};

#[derive(Default)]
pub(super) struct Roles {
    roles: Vec<Role>,
    ids: Vec<Option<u64>>,
    /// Whether a process is active from its start, or from a delivery, until it is idle.
    has_activity: bool,
    /// On a stabilising ring, each process's predecessor and successor.
    sides: Vec<[usize; 2]>,
    states: Vec<Option<u64>>,
}

impl Roles {
    pub(super) fn new(problem: Problem, recording: &Recording) -> Self {
        let (size, problem) = (recording.processes.len(), problem.descriptor());
        let has_states =
            problem.announcements.iter().any(|kind| kind.word == announcement::STATE.word);
        Self {
            roles: recording.processes.iter().map(Process::first_role).collect(),
            ids: recording.processes.iter().map(|process| process.id).collect(),
            has_activity: problem.takes(&input::IDLE),
            sides: has_states.then(|| sides(recording)).flatten().unwrap_or_default(),
            states: vec![None; size],
        }
    }

    /// Fills in the roles, tree and cut of `step`. `named` finds a process; unknown names are ignored.
    pub(super) fn cast(
        &mut self,
        step: &mut Step,
        announced: &[Json],
        named: impl Fn(&str) -> Option<usize>,
    ) {
        let process = step.process;
        let mut role = match step.kind {
            Kind::Start if self.has_activity => Role::Active,
            Kind::Restart => Role::Plain,
            Kind::Crash => Role::Crashed,
            kind => input_of(kind).and_then(|input| input.role).unwrap_or(self.roles[process]),
        };
        let mut side = if step.kind == Kind::Transfer { Side::After } else { Side::Before };
        for (word, argument) in announced.iter().filter_map(parts) {
            let other = argument.as_str().and_then(&named);
            match AnnouncementKind::named(word).map_or(Depiction::Nothing, |kind| kind.depiction) {
                Depiction::Role(announced) => role = announced,
                Depiction::Leader if argument.as_u64() == self.ids[process] => role = Role::Leader,
                Depiction::Leader => role = Role::Decided,
                Depiction::Parent => step.parent = other,
                Depiction::Branch => step.branches.extend(other),
                Depiction::Delivery if self.has_activity => role = Role::Active,
                Depiction::Delivery => side = Side::After,
                Depiction::Cut => (role, step.cut) = (Role::Recorded, Some(side)),
                Depiction::State => self.states[process] = argument.as_u64(),
                Depiction::Nothing => {}
            }
        }
        let Some(&[_, next]) = self.sides.get(process) else {
            return self.give(step, process, role);
        };
        for (process, role) in [(process, role), (next, self.roles[next])] {
            let (own, before) = (self.states[process], self.states[self.sides[process][0]]);
            let role = match role {
                Role::Crashed => role,
                _ if is_privileged(process == 0, own, before) => Role::Privileged,
                _ => Role::Plain,
            };
            self.give(step, process, role);
        }
    }

    fn give(&mut self, step: &mut Step, process: usize, role: Role) {
        if std::mem::replace(&mut self.roles[process], role) != role {
            step.roles.push((process, role));
        }
    }
}

/// The kind of input, if any, that a kind of step stands for. A trace writes both with the same word.
fn input_of(kind: Kind) -> Option<&'static InputKind> {
    InputKind::named(serde_json::to_value(kind).ok()?.as_str()?)
}

/// An announcement's word, and its argument.
fn parts(announcement: &Json) -> Option<(&str, &Json)> {
    match announcement {
        Json::Object(one) => one.iter().next().map(|(word, list)| (word.as_str(), &list[0])),
        word => Some((word.as_str()?, &Json::Null)),
    }
}

/// Each process's predecessor and successor, if the links make a ring.
fn sides(recording: &Recording) -> Option<Vec<[usize; 2]>> {
    let mut around = vec![Vec::new(); recording.processes.len()];
    for &[a, b] in recording.links.iter().map(|link| &link.ends) {
        around[a].push(b);
        around[b].push(a);
    }
    let mut sides = vec![[0, 0]; around.len()];
    let (mut before, mut at) = (*around.first()?.iter().max()?, 0);
    for _ in 0..around.len() {
        let next = *around[at].iter().find(|&&next| next != before)?;
        sides[at] = [before, next];
        (before, at) = (at, next);
    }
    Some(sides)
}
