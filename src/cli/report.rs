//! The report of a run, for a person.

use anstyle::Style;

use crate::algorithm::Bounds;
use crate::catalogue::Run;
use crate::draw::style::{BAD, FAINT, GOOD, STRONG, UNSURE, paint};
use crate::draw::{table, tree};
use crate::model::forest::Forest;
use crate::model::limits::Limit;
use crate::model::{Pid, System};
use crate::problem::{Outcome, Property, Verdict};
use crate::simulate::Ending;
use crate::text::{self, count, grouped};

/// The largest tree that is drawn, and the most entries that are listed.
const MOST_DRAWN: usize = 120;
const HIGHEST_DRAWN: u64 = 30;
const MOST_ENTRIES: usize = 40;

pub(super) fn heading(run: &Run, followed: bool) -> String {
    let order = if followed {
        "along a schedule".to_owned()
    } else {
        format!("seed {}", run.job.scenario.seed)
    };
    format!("{}, {order}\n", subject(run.algorithm.name(), run.system()))
}

/// What was run, and where.
pub(super) fn subject(algorithm: &str, system: &System) -> String {
    let network = &system.network;
    let title = format!("{algorithm} on {}", text::excerpt(network.title()));
    let channels = system.channels.described();
    let (processes, links) =
        (count(network.size(), "process"), count(network.link_count(), "link"));
    format!("{}: {processes}, {links}, {channels}", paint(STRONG, text::printable(&title)))
}

/// Why a run or a search stopped, and the remedy.
pub(super) fn stopped(what: &str, limit: Limit) -> String {
    let remedy = limit.flag().map(|flag| format!("; {flag} raises it"));
    format!("The {what} came to {limit}{}.", remedy.unwrap_or_default())
}

/// The verdicts, the outcome and the cost. `again` is the command that repeats a violation.
pub(super) fn sections(run: &Run, again: Option<&str>) -> Vec<String> {
    let violations =
        run.summary.violations().map(|violation| paint(BAD, violation.message()) + "\n");
    let failure = again.map(|command| violations.collect::<String>() + &repeat(command));
    [Some(verdicts(run)), failure, outcome(run), Some(cost(run))].into_iter().flatten().collect()
}

pub(super) fn repeat(command: &str) -> String {
    format!("To repeat it: {command}\n")
}

pub(super) fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Holds => GOOD,
        Verdict::Violated => BAD,
        Verdict::Incomplete => UNSURE,
    }
}

/// A line for each property; one without a verdict was not judged.
pub(super) fn properties<'a>(
    verdicts: impl Iterator<Item = (&'a Property, Option<Verdict>)>,
) -> String {
    table::aligned(verdicts.map(|(property, verdict)| {
        let (mark, word) = match verdict {
            Some(Verdict::Holds) => (paint(GOOD, "✓"), "holds".to_owned()),
            Some(Verdict::Violated) => (paint(BAD, "✗"), paint(BAD, "violated")),
            Some(Verdict::Incomplete) => (paint(UNSURE, "?"), "unknown".to_owned()),
            None => ("-".to_owned(), "not judged".to_owned()),
        };
        [format!("{mark} {}", property.name), word, paint(FAINT, property.claim)]
    }))
}

fn verdicts(run: &Run) -> String {
    let summary = &run.summary;
    let scope = match &summary.ending {
        Ending::Limit(limit) => format!(". {}", stopped("run", *limit)),
        _ if run.verdict() == Verdict::Violated => String::new(),
        Ending::Paused => {
            " so far. The schedule stops before the end, so only safety is judged.".to_owned()
        }
        _ => " in this run".to_owned(),
    };
    let rows = properties(
        summary.properties.iter().map(|property| (property, summary.verdict_on(property))),
    );
    format!(
        "{} {}{scope}\n{rows}",
        paint(STRONG, "Verdict:"),
        paint(style(run.verdict()), run.verdict())
    )
}

fn outcome(run: &Run) -> Option<String> {
    let system = run.system();
    let none = if run.summary.is_stuck { "none" } else { "none yet" };
    let (title, body) = match run.outcome() {
        Outcome::None => return None,
        Outcome::Parents(parents) => return Some(parentage(run, parents)),
        Outcome::Informed(informed) => (
            "Informed:",
            format!("{} of {}", grouped(informed), count(system.network.size(), "process")),
        ),
        Outcome::Total(total) => ("Total:", total.map_or(none.to_owned(), grouped)),
        Outcome::Leader(leader) => {
            let describe = |leader| {
                format!("process {}, whose id is {}", system.shown(leader), system.id(leader))
            };
            ("Leader:", leader.map_or(none.to_owned(), describe))
        }
        Outcome::Entries(entries) if entries.is_empty() => ("Entries:", none.to_owned()),
        Outcome::Entries(entries) => {
            let mut shown: Vec<String> =
                entries.iter().take(MOST_ENTRIES).map(|&p| system.shown(p)).collect();
            shown.extend(
                (entries.len() > MOST_ENTRIES)
                    .then(|| format!("… ({} in all)", grouped(entries.len()))),
            );
            ("Entries:", shown.join(", "))
        }
    };
    Some(format!("{} {body}\n", paint(STRONG, title)))
}

/// The tree, drawn if it is small, and the processes that are not in it.
fn parentage(run: &Run, parents: &[Option<Pid>]) -> String {
    let (system, root) = (run.system(), run.system().root());
    let (title, too_large) =
        (paint(STRONG, "Tree:"), paint(FAINT, "too large to draw; --json gives every parent"));
    if parents.len() > MOST_DRAWN && run.is_complete() {
        // The monitor has seen that it spans, and a second walk would cost a twentieth of the run.
        return format!(
            "{title} {} under {}\n  {too_large}\n",
            count(parents.len(), "process"),
            system.shown(root)
        );
    }
    let mut rooted = parents.to_vec();
    rooted[root.index()] = None;
    let levels = Forest::new(rooted).distances(root, None);
    let (members, height) =
        (levels.iter().flatten().count(), levels.iter().flatten().max().unwrap_or(&0));
    let members_text = count(members, "process");
    let mut text = format!(
        "{title} {members_text} under {}, of height {}\n",
        system.shown(root),
        grouped(height)
    );
    if members <= MOST_DRAWN && *height <= HIGHEST_DRAWN {
        let distances = run.distances();
        text += &tree::tree(parents, root, |process| {
            let distance = distances.as_ref().and_then(|distances| distances[process.index()]);
            let distance = distance.map(|distance| paint(FAINT, format!("  at {distance}")));
            system.shown(process) + &distance.unwrap_or_default()
        });
    } else {
        text += &format!("  {too_large}\n");
    }
    if members < parents.len() {
        let outside =
            system.network.processes().filter(|process| levels[process.index()].is_none());
        text += &format!("  not in the tree: {}\n", system.shown_all(outside));
    }
    text
}

/// `textbook: 4m − 2(n − 1), here 18`, or a warning if what was measured is not `within` that.
pub(super) fn textbook(Bounds { formula, min, max, letters }: &Bounds, within: bool) -> String {
    let lead =
        if within { "textbook:".to_owned() } else { paint(UNSURE, "differs from the textbook:") };
    let formula = if letters.is_empty() {
        formula.clone()
    } else {
        format!("{formula} with {}", letters.join(", "))
    };
    match max {
        Some(max) if max == min => format!("{lead} {formula}, here {}", grouped(min)),
        Some(max) => format!("{lead} {formula}, here {} to {}", grouped(min), grouped(max)),
        None => format!("{lead} {formula}, here {} or more", grouped(min)),
    }
}

fn cost(run: &Run) -> String {
    let beside = match (&run.textbook, run.is_within_cost()) {
        (Some(bounds), Some(within)) => textbook(bounds, within),
        (Some(bounds), None) => format!("textbook, for a whole run: {}", bounds.formula),
        (None, _) => String::new(),
    };
    let mut rows = vec![("messages".to_owned(), grouped(run.messages()), beside)];
    let types = run.messages_by_type();
    rows.extend(types.map(|(name, sent)| {
        (format!("  {}", text::printable(name)), grouped(sent), String::new())
    }));
    let explained = [
        ("bits", grouped(run.bits()), "types and numbers carried"),
        ("depth", grouped(run.depth()), "the longest chain of messages"),
        ("time", grouped(run.summary.elapsed), "simulated"),
    ];
    rows.extend(
        explained.map(|(name, figure, meaning)| (name.to_owned(), figure, paint(FAINT, meaning))),
    );
    let digits = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
    let rows =
        rows.into_iter().map(|(name, figure, note)| [name, format!("{figure:>digits$}"), note]);
    format!("{}\n{}", paint(STRONG, "Cost"), table::aligned(rows))
}
