//! What is proved for every number of processes, and what is not, for a person.

use itertools::Itertools;

use super::wording::clauses;
use crate::draw::style::{STRONG, paint};
use crate::listing::Proofs;
use crate::text::{self, printable};

/// The most properties that one sentence names.
const MAX_NAMES: usize = 12;

/// A sentence on the properties that are proved, and then one for each reason why others are not.
pub(crate) fn sentences(proofs: &Proofs) -> Vec<String> {
    let reasons = proofs.claims.iter().map(|claim| (!claim.is_proved).then_some(&claim.reason));
    let sentence = |reason: Option<&String>| {
        let claims = proofs
            .claims
            .iter()
            .filter(|claim| (!claim.is_proved).then_some(&claim.reason) == reason);
        let names = claims.map(|claim| format!("`{}`", claim.property)).collect_vec();
        let (n, names) = (names.len(), text::list(names, MAX_NAMES));
        let sentence = match reason {
            None => say!("report-proved", names, n, scope = proofs.scope()),
            Some(reason) => say!("report-unproved", names, n, reason),
        };
        printable(&sentence).into_owned()
    };
    reasons.unique().sorted_by_key(Option::is_some).map(sentence).collect()
}

/// The section that `--explain` adds.
pub(super) fn explanation(proofs: &Proofs) -> String {
    let proved = proofs.claims.iter().filter(|claim| claim.is_proved).collect_vec();
    let title = paint(STRONG, say!("report-proof"));
    if proved.is_empty() {
        return format!("{title} {}\n", say!("report-no-proof"));
    }
    let facts: String =
        proofs.facts.iter().map(|fact| format!("  {}\n", printable(fact))).collect();
    let reasons = clauses(proved.iter().map(|claim| &claim.reason).unique().cloned());
    let heading =
        if facts.is_empty() { reasons + "." } else { say!("report-proof-facts", reasons) };
    format!("{title} {heading}\n{facts}")
}
