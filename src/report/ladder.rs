//! What the ladder checked, sampled and left out of reach, for a person.

use itertools::Itertools;

use super::wording::clauses;
use crate::check::plan::further_cases::{Ladder, Networks, Rung};
use crate::draw::style::{FAINT, STRONG, UNSURE, paint, width};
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
    let is_first = ladder.networks == Networks::First;
    let row = |condition: &String| {
        let result = |verdict| {
            let rungs = searched
                .iter()
                .filter(|rung| rung.description == *condition && rung.verdict == verdict);
            let sizes = rungs.filter_map(|rung| rung.size).sorted().join(", ");
            (!sizes.is_empty()).then(|| match verdict {
                Verdict::Holds => say!("ladder-holds", is_first, sizes),
                Verdict::Violated => say!("ladder-fails", is_first, sizes),
                Verdict::Incomplete | Verdict::Waived => {
                    say!("ladder-out-of-reach", is_first, sizes)
                }
            })
        };
        let rest = [Verdict::Violated, Verdict::Incomplete].into_iter().filter_map(result);
        let rest = clauses(rest.map(|part| paint(FAINT, part)));
        [condition.clone(), result(Verdict::Holds).unwrap_or_default(), rest]
    };
    let mut rows = searched.iter().map(|rung| &rung.description).unique().map(row).collect_vec();
    if rows.len() > MAX_ROWS {
        rows = merged(rows);
    }
    let sampled = sampled.iter().map(|rung| say!("ladder-only-sampled", cases = rung.description));
    let disclaimer = if ladder.proofs.claims.iter().any(|claim| claim.is_proved) {
        say!("ladder-no-claim-but-proof")
    } else {
        say!("ladder-no-other-claim")
    };
    let networks = ladder.networks.described();
    let networks = if is_first { networks.to_string() } else { say!("ladder-by-size", networks) };
    (!ladder.rungs.is_empty()).then(|| {
        format!(
            "{} {networks}\n{}{}\n",
            paint(STRONG, say!("ladder-title")),
            table::aligned(rows),
            sampled.chain([disclaimer]).join(" ")
        )
    })
}

/// Merges rows that have the same result, as long as their conditions fit on one line.
fn merged(rows: Vec<[String; 3]>) -> Vec<[String; 3]> {
    let mut merged = Vec::<[String; 3]>::new();
    for row in rows {
        match merged.iter_mut().find(|other| {
            other[1..] == row[1..] && width(&other[0]) + width(&row[0]) <= MAX_CONDITIONS_WIDTH
        }) {
            Some(other) => other[0] = say!("report-clauses", first = other[0], second = row[0]),
            None => merged.push(row),
        }
    }
    merged
}

pub(super) fn warnings(ladder: &Ladder) -> Option<String> {
    let lines = ladder.warnings.iter().map(|warning| {
        format!(
            "{} {}\n",
            paint(UNSURE, say!("report-warning")),
            text::printable(warning.message())
        )
    });
    (!ladder.warnings.is_empty()).then(|| lines.collect())
}
