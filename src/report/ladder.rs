//! What the ladder checked, sampled and left out of reach, for a person.

use itertools::Itertools;

use crate::check::plan::further_cases::{Ladder, Networks, Rung};
use crate::draw::style::{FAINT, STRONG, UNSURE, paint};
use crate::draw::table;
use crate::problem::Verdict;
use crate::text;

/// In a table of more rows than this, rows with the same result are merged, up to the width below.
const MAX_ROWS: usize = 8;
const MAX_CONDITIONS_WIDTH: usize = 72;

/// `None` if the check took no further case.
pub(super) fn scope(ladder: &Ladder) -> Option<String> {
    let (searched, sampled): (Vec<&Rung>, Vec<&Rung>) =
        ladder.rungs.iter().partition(|rung| rung.size.is_some());
    let row = |condition: &String| {
        let sizes = |verdict| {
            let rungs = searched
                .iter()
                .filter(|rung| rung.description == *condition && rung.verdict == verdict);
            rungs.filter_map(|rung| rung.size).sorted().join(", ")
        };
        let labelled = |label: &str, joint: &str, sizes: String| match ladder.networks {
            _ if sizes.is_empty() => sizes,
            Networks::First => label.to_owned(),
            _ => format!("{label}{joint} {sizes}"),
        };
        let rest = [
            labelled("fails", " on", sizes(Verdict::Violated)),
            labelled("out of reach", ":", sizes(Verdict::Incomplete)),
        ];
        let rest =
            rest.iter().filter(|part| !part.is_empty()).map(|part| paint(FAINT, part)).join("; ");
        [condition.clone(), labelled("holds", " on", sizes(Verdict::Holds)), rest]
    };
    let mut rows = searched.iter().map(|rung| &rung.description).unique().map(row).collect_vec();
    if rows.len() > MAX_ROWS {
        rows = merged(rows);
    }
    let sampled =
        sampled.iter().map(|rung| format!("Only sampled: {}. ", rung.description)).join("");
    let order = if ladder.networks == Networks::First { "" } else { ", by number of processes" };
    let but = if ladder.proofs.claims.iter().any(|claim| claim.is_proved) {
        " but the proof"
    } else {
        ""
    };
    (!ladder.rungs.is_empty()).then(|| {
        format!(
            "{} {}{order}\n{}{sampled}Nothing{but} is claimed of any other case.\n",
            paint(STRONG, "Further cases:"),
            ladder.networks.described(),
            table::aligned(rows)
        )
    })
}

/// Merges rows that have the same result, as long as their conditions fit on one line.
fn merged(rows: Vec<[String; 3]>) -> Vec<[String; 3]> {
    let mut merged = Vec::<[String; 3]>::new();
    for row in rows {
        match merged.iter_mut().find(|other| {
            other[1..] == row[1..] && other[0].len() + row[0].len() <= MAX_CONDITIONS_WIDTH
        }) {
            Some(other) => other[0] += &format!("; {}", row[0]),
            None => merged.push(row),
        }
    }
    merged
}

pub(super) fn warnings(ladder: &Ladder) -> Option<String> {
    let lines = ladder.warnings.iter().map(|warning| {
        format!("{} {}\n", paint(UNSURE, "warning:"), text::printable(warning.message()))
    });
    (!ladder.warnings.is_empty()).then(|| lines.collect())
}
