//! Four built-in problems, written again in the language, give the same verdicts.

use std::fs;

use jeton::{Algorithm, Listing, Scenario, Search, Verdict};

use crate::documents::files;

const PROBLEMS: [(&str, &str); 5] = [
    ("mutual-exclusion", include_str!("../listings/problems/mutual-exclusion.jeton")),
    ("election", include_str!("../listings/problems/election.jeton")),
    ("consensus", include_str!("../listings/problems/consensus.jeton")),
    ("uniform-consensus", include_str!("../listings/problems/consensus.jeton")),
    ("register", include_str!("../listings/problems/register.jeton")),
];

/// The listing followed by its problem, which then takes the place of the built-in one.
fn rewritten(listing: &str) -> Option<String> {
    let solved = listing.lines().find_map(|line| line.strip_prefix("solves "))?;
    // In the written consensus, each process proposes its id.
    let problem = PROBLEMS
        .iter()
        .find(|problem| problem.0 == solved.trim() && !listing.contains(", binary"))?
        .1;
    let listing = listing
        .replace("proposal", "id")
        .replace("announce written", "announce reply")
        .replace("announce read(", "announce reply(");
    Some(format!("{listing}\n{problem}"))
}

/// The verdicts that both problems give, in the cases that both searches finish.
fn verdicts(listing: &str, max_states: u64) -> Vec<Verdict> {
    let (Ok(built_in), Some(text)) = (Listing::new(listing).compile(), rewritten(listing)) else {
        return Vec::new();
    };
    let declared = Listing::new(&text).compile().unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut verdicts = Vec::new();
    for network in ["complete:2", "ring:3"] {
        let plain = Scenario::new(network.parse().unwrap());
        let unordered = plain.clone().channels(jeton::Channels::Unordered);
        let twice = [plain.clone().requests(2), plain.clone().inputs(2)];
        let crashing = plain.clone().crashes(1);
        let cases = [plain, unordered, crashing].map(|case| [case.clone(), case]);
        for [first, second] in
            cases.into_iter().chain(listing.contains("on request").then_some(twice))
        {
            let search = Search::new().max_states(max_states);
            let Ok(expected) = built_in.check_with(&first, &search) else { continue };
            let found = declared
                .check_with(&second, &search)
                .unwrap_or_else(|error| panic!("{error}\n{text}"));
            if [&expected, &found].iter().all(|check| check.verdict() != Verdict::Incomplete) {
                assert_eq!(
                    found.verdict(),
                    expected.verdict(),
                    "{second:?}\n{:?}\n{:?}\n{text}",
                    found.violation(),
                    expected.violation()
                );
                verdicts.push(found.verdict());
            }
        }
    }
    verdicts
}

fn assert_many_of_each(verdicts: impl Iterator<Item = Verdict>, least: usize) {
    let (held, violated): (Vec<_>, Vec<_>) =
        verdicts.partition(|&verdict| verdict == Verdict::Holds);
    assert!(
        held.len() >= least && violated.len() >= least,
        "{} held, {} failed",
        held.len(),
        violated.len()
    );
}

fn catalogue() -> impl Iterator<Item = String> {
    Algorithm::catalogue().into_iter().filter_map(|algorithm| Some(algorithm.listing()?.to_owned()))
}

#[test]
fn on_the_catalogue() {
    assert_many_of_each(catalogue().flat_map(|listing| verdicts(&listing, 50_000)), 25);
}

#[test]
fn on_the_classic_mistakes() {
    let mistakes = files("examples/mistakes", "jeton")
        .into_iter()
        .map(|path| fs::read_to_string(path).unwrap());
    assert_many_of_each(mistakes.flat_map(|listing| verdicts(&listing, 50_000)), 15);
}

/// Each copy of `listing` that has one statement left out, or one operator changed.
fn mutants(listing: &str) -> Vec<String> {
    let lines: Vec<&str> = listing.lines().collect();
    let mut mutants = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|line| line.1.starts_with(' ')) {
        let indent = &line[..line.len() - line.trim_start().len()];
        let swaps =
            [(" < ", " > "), (" > ", " < "), (" = ", " != "), (" and ", " or "), (" + 1", "")];
        let swapped =
            swaps.iter().filter(|swap| line.contains(swap.0)).map(|(a, b)| line.replacen(a, b, 1));
        for changed in swapped.chain((!line.ends_with(':')).then(|| format!("{indent}skip"))) {
            mutants.push([&lines[..index], &[&changed], &lines[index + 1..]].concat().join("\n"));
        }
    }
    mutants
}

#[test]
fn on_a_sample_of_mutants() {
    let all = catalogue()
        .filter(|listing| rewritten(listing).is_some())
        .flat_map(|listing| mutants(&listing));
    assert_many_of_each(all.step_by(3).flat_map(|mutant| verdicts(&mutant, 3000)), 70);
}
