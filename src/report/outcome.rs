//! What a run achieved, for a person.

use indexmap::IndexMap;

use super::wording::clauses;
use crate::api::Run;
use crate::draw::style::{FAINT, STRONG, paint};
use crate::draw::{table, tree};
use crate::model::Pid;
use crate::model::forest::Forest;
use crate::problem::{Outcome, Verdict};
use crate::text::{self, grouped};

/// The largest tree that is drawn, and the most entries that are listed.
const MAX_DRAWN: usize = 120;
const HIGHEST_DRAWN: u64 = 30;
const MAX_ENTRIES: usize = 40;

pub(super) fn outcome(run: &Run) -> Option<String> {
    let system = run.system();
    let is_stuck = run.summary.is_stuck;
    let (none, nothing) = (say!("outcome-none", is_stuck), say!("outcome-nothing"));
    let (title, body) = match run.outcome() {
        Outcome::None => return None,
        Outcome::Parents(parents) => return Some(parentage(run, parents)),
        Outcome::Informed(informed) => (
            say!("outcome-informed"),
            say!("outcome-informed-count", informed, n = system.network.size()),
        ),
        Outcome::Total(total) => (say!("outcome-total"), total.map_or(none, grouped)),
        Outcome::Leader(leader) => {
            let describe = |leader| {
                say!(
                    "outcome-leader-with-id",
                    process = system.shown(leader),
                    id = system.id(leader)
                )
            };
            (say!("outcome-leader"), leader.map_or(none, describe))
        }
        Outcome::Branches(branches) => return Some(unrooted(run, branches)),
        Outcome::Snapshot { recorded, delivered, in_channels } => {
            let transfer = |&(from, to, value): &_| {
                format!("{value} ({} → {})", system.shown(from), system.shown(to))
            };
            let list = |all: &[_]| text::list(all.iter().map(transfer), 8);
            let rows = [
                [say!("outcome-before-cut"), list(delivered)],
                [say!("outcome-in-channels"), list(in_channels)],
            ];
            let states = say!("outcome-recorded-count", recorded, n = system.network.size());
            return Some(format!(
                "{} {states}\n{}",
                paint(STRONG, say!("outcome-snapshot")),
                table::aligned(rows)
            ));
        }
        Outcome::Detected(detected) => (
            say!("outcome-termination"),
            say!("outcome-detection", detected, n = run.summary.transfers),
        ),
        Outcome::Decisions(decisions) => {
            let results = decisions
                .iter()
                .map(|decision| decision.map_or(nothing.clone(), |value| value.to_string()));
            (
                say!("outcome-decided"),
                grouped_by_result(run, system.network.processes().zip(results)),
            )
        }
        Outcome::Commits(commits) => {
            let (commit, abort) = (say!("outcome-commit"), say!("outcome-abort"));
            let results = commits.iter().map(|commits| {
                commits.map_or(&nothing, |commits| if commits { &commit } else { &abort })
            });
            (
                say!("outcome-decided"),
                grouped_by_result(run, system.network.processes().zip(results.cloned())),
            )
        }
        Outcome::Deliveries(deliveries) => {
            let results = deliveries.iter().map(|values| {
                if values.is_empty() { nothing.clone() } else { text::list(values, 12) }
            });
            (
                say!("outcome-delivered"),
                grouped_by_result(run, system.network.processes().zip(results)),
            )
        }
        Outcome::Reads(reads) if reads.is_empty() => {
            (say!("outcome-last-read"), say!("outcome-no-read"))
        }
        Outcome::Reads(reads) => {
            let results = reads.iter().map(|&(reader, value)| {
                (reader, value.map_or_else(|| say!("outcome-no-value"), |value| value.to_string()))
            });
            (say!("outcome-last-read"), grouped_by_result(run, results))
        }
        Outcome::Privileged(holders) if holders.is_empty() => {
            (say!("outcome-privileged"), say!("outcome-nobody"))
        }
        Outcome::Privileged(holders) => {
            (say!("outcome-privileged"), system.shown_all(holders.iter().copied()))
        }
        Outcome::Entries(entries) if entries.is_empty() => {
            (say!("outcome-entries"), say!("outcome-no-entries", is_stuck))
        }
        Outcome::Entries(entries) => {
            let mut shown: Vec<String> =
                entries.iter().take(MAX_ENTRIES).map(|&p| system.shown(p)).collect();
            shown.extend(
                (entries.len() > MAX_ENTRIES)
                    .then(|| say!("outcome-entries-in-all", n = entries.len())),
            );
            (say!("outcome-entries"), shown.join(", "))
        }
    };
    Some(format!("{} {body}\n", paint(STRONG, title)))
}

/// Such as `2 at 1 and 3; nothing at 2`.
fn grouped_by_result(run: &Run, results: impl Iterator<Item = (Pid, String)>) -> String {
    let mut groups = IndexMap::<String, Vec<Pid>>::new();
    results.for_each(|(process, result)| groups.entry(result).or_default().push(process));
    let described = |(result, processes): (&String, &Vec<Pid>)| match processes.len() {
        all if all == run.system().network.size() => say!("outcome-everywhere", result),
        n => {
            say!("outcome-at", result, n, names = run.system().shown_all(processes.iter().copied()))
        }
    };
    let more = (groups.len() > 6).then(|| "…".to_owned());
    clauses(groups.iter().take(6).map(described).chain(more))
}

/// The branches and their weight; a small tree is drawn hanging from process 1.
fn unrooted(run: &Run, branches: &[(Pid, Pid)]) -> String {
    let (system, size) = (run.system(), run.system().network.size());
    let links =
        say!("outcome-branches", n = branches.len(), weight = grouped(run.weight(branches)));
    let title = format!("{} {links}\n", paint(STRONG, say!("outcome-tree")));
    if size > MAX_DRAWN || run.verdict() != Verdict::Holds || branches.len() + 1 != size {
        return format!("{title}  {}\n", paint(FAINT, say!("outcome-branches-in-json")));
    }
    let (mut parents, mut reached) = (vec![None; size], vec![Pid::FIRST]);
    while let Some(parent) = reached.pop() {
        for (end, child) in branches.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            if end == parent && child != Pid::FIRST && parents[child.index()].is_none() {
                parents[child.index()] = Some(parent);
                reached.push(child);
            }
        }
    }
    title
        + &tree::tree(&parents, Pid::FIRST, |process| {
            let parent = parents[process.index()].filter(|_| system.network.is_weighted());
            let weight = parent
                .map(|parent| paint(FAINT, format!("  {}", run.weight(&[(parent, process)]))));
            system.shown(process) + &weight.unwrap_or_default()
        })
}

/// The tree, drawn if it is small, and the processes that are not in it.
fn parentage(run: &Run, parents: &[Option<Pid>]) -> String {
    let (system, root) = (run.system(), run.system().root());
    let (title, too_large) =
        (paint(STRONG, say!("outcome-tree")), paint(FAINT, say!("outcome-tree-too-large")));
    if parents.len() > MAX_DRAWN && run.is_complete() {
        // The monitor has already checked that the tree spans, and another pass would add 5% to the time.
        let extent = say!("outcome-tree-under", n = parents.len(), root = system.shown(root));
        return format!("{title} {extent}\n  {too_large}\n");
    }
    let mut rooted = parents.to_vec();
    rooted[root.index()] = None;
    let levels = Forest::new(rooted).distances(root, None);
    let (members, height) =
        (levels.iter().flatten().count(), levels.iter().flatten().max().unwrap_or(&0));
    let extent = say!("outcome-tree-of-height", n = members, root = system.shown(root), height);
    let mut text = format!("{title} {extent}\n");
    if members <= MAX_DRAWN && *height <= HIGHEST_DRAWN {
        let distances = run.distances();
        text += &tree::tree(parents, root, |process| {
            let distance = distances.as_ref().and_then(|distances| distances[process.index()]);
            let distance = distance
                .map(|distance| paint(FAINT, format!("  {}", say!("outcome-distance", distance))));
            system.shown(process) + &distance.unwrap_or_default()
        });
    } else {
        text += &format!("  {too_large}\n");
    }
    if members < parents.len() {
        let outside =
            system.network.processes().filter(|process| levels[process.index()].is_none());
        text += &format!("  {}\n", say!("outcome-outside-tree", names = system.shown_all(outside)));
    }
    text
}
