//! Which processes of a case are interchangeable, and which cases are the same but for an exchange of processes.

use itertools::Itertools;

use crate::model::shortcut::Condition;
use crate::model::workload::Workload;
use crate::model::{Load, Pid, System};
use crate::simulate::Job;

/// Finding the classes takes quadratic time, and a larger case is out of reach with or without them.
const MAX_PROCESSES: usize = 64;

/// Whether a process lies, initiates, makes requests and gets other inputs, and what it proposes.
type Given = ([bool; 4], Option<u64>);

/// The links of a case, and what is given to the processes of each class, in any order.
pub(super) type Likeness = (String, Vec<(Pid, Given)>);

fn given(system: &System, process: Pid) -> Given {
    let (is_client, proposal) = match system.workload {
        Workload::Nothing => (false, None),
        Workload::Proposals(_) => (false, Some(system.proposal(process))),
        Workload::Inputs { .. } => (system.workload.is_client(process), None),
        Workload::Votes(_) | Workload::Broadcasts { .. } | Workload::Operations { .. } => {
            unreachable!("no such problem is symmetric")
        }
    };
    (
        [
            system.liars.contains(process),
            system.initiators.contains(process),
            system.is_requester(process),
            is_client,
        ],
        proposal,
    )
}

/// For each process, the first with the same code and the same neighbours that `are_alike`.
fn firsts(job: &Job, are_alike: impl Fn(Pid, Pid) -> bool) -> Option<Vec<Pid>> {
    let (system, network) = (&job.task.system, &job.task.system.network);
    let is_covered = network.size() <= MAX_PROCESSES
        && !system.timing.is_lockstep()
        && !system.has_coins
        && system.detector.is_none()
        && system.load != Load::Sequential
        && !job.features.has_history;
    let named = &job.symmetry.as_ref().filter(|_| is_covered)?.named;
    let role = |process| system.role(process).map(|role| role.group);
    let are_twins = |one: Pid, other: Pid| {
        let around = |own, twin| network.neighbours(own).filter(move |&next| next != twin);
        [one, other].iter().all(|process| !named.contains(&process.number().into()))
            && role(one) == role(other)
            && (around(one, other).eq(around(other, one)) && are_alike(one, other)
                || !Condition::GivenTheSame.is_kept())
    };
    let first =
        |process| network.processes().find(|&first| first == process || are_twins(first, process));
    network.processes().map(first).collect()
}

/// For each process, the first that it is interchangeable with; `None` if no two are.
pub(crate) fn classes(job: &Job) -> Option<Vec<Pid>> {
    let (system, proposers) = (&job.task.system, &job.symmetry.as_ref()?.proposers);
    let seen = |process| {
        let ((flags, proposal), role) =
            (given(system, process), system.role(process).map(|role| role.group));
        (flags, proposal.filter(|_| proposers.contains(&role)))
    };
    firsts(job, |one, other| seen(one) == seen(other) && !system.liars.contains(one))
        .filter(|firsts| !firsts.iter().all_unique())
}

/// Equal for two cases with the same options if one becomes the other by an exchange of processes.
pub(super) fn likeness(job: &Job) -> Option<Likeness> {
    let (system, firsts) = (&job.task.system, firsts(job, |_, _| true)?);
    let given =
        system.network.processes().map(|process| (firsts[process.index()], given(system, process)));
    Some((system.network.typed_links(), given.sorted().collect()))
}
