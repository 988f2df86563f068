//! Compares the views with true states, and shows that each rule of the abstraction is needed.

mod generated;
mod hard_cases;
mod projection;
mod world;

use itertools::Itertools;

use self::projection::Index;
use self::world::World;
use super::abstraction::{Abstraction, Precision, Rule};
use super::attempt::attempt;
use super::search::Cover;
use super::space::Space;
use super::subject::Subject;
use super::{Claim, LADDER, Terms, certificate, prove};
use crate::algorithm::Assumption;
use crate::api::{Algorithm, Listing};
use crate::check::plan::definition::Definition;
use crate::model::limits::{Limits, Watch};
use crate::model::random::Stream;

/// How many random listings each test takes.
const SEEDS: u64 = 300;

/// Each listing of the catalogue that is proved, with the step of the ladder that proves it.
const PROVED: [(&str, usize); 12] = [
    ("ricart-agrawala", 2),
    ("carvalho-roucairol", 2),
    ("lamport-mutex", 2),
    ("suzuki-kasami", 0),
    ("suzuki-kasami-queue", 0),
    ("central-mutex", 0),
    ("token-ring-mutex", 0),
    ("naimi-trehel", 0),
    ("raymond", 0),
    ("two-phase-commit", 0),
    ("chang-roberts", 4),
    ("le-lann", 4),
];

/// Ricart-Agrawala, with a counter in place of its set.
fn with_a_counter() -> String {
    let text = text_of("ricart-agrawala").replace("var waiting = {}", "var waiting = 0");
    let text = text
        .replace("waiting := neighbours", "waiting := n - 1")
        .replace("await waiting = {}", "await waiting = 0");
    text.replace("waiting - {j}", "waiting - 1")
}

/// Raft's election with one term, and its invariant.
fn with_a_majority() -> String {
    text_of("raft-election").replace("TERMS = 2", "TERMS = 1")
}

/// Each listing that is proved, with the step of the ladder that proves it.
fn provable() -> impl Iterator<Item = (String, usize)> {
    PROVED
        .map(|(name, step)| (text_of(name), step))
        .into_iter()
        .chain([(with_a_counter(), 2), (with_a_majority(), 4)])
}

fn text_of(name: &str) -> String {
    Algorithm::named(name).unwrap().listing().unwrap().to_owned()
}

fn compiled(text: &str) -> Option<Definition> {
    Listing::new(text).compile().ok().map(|algorithm| algorithm.definition)
}

fn subject(definition: &Definition) -> Subject<'_> {
    Subject::new(
        definition.listing.as_ref().unwrap(),
        &definition.spec,
        definition.spec.relies_on(Assumption::Fifo),
    )
}

fn claims(definition: &Definition, work: u64) -> Vec<Claim> {
    let terms = Terms {
        is_fifo: definition.spec.relies_on(Assumption::Fifo),
        names_initiators: false,
        lists_facts: true,
        work,
    };
    prove(
        definition.listing.as_ref().unwrap(),
        &definition.spec,
        terms,
        &mut Watch::start(&Limits::default()),
    )
    .claims
}

/// Shows `see` each cover of an attempt, and says of each goal whether it is proved.
fn covers(
    subject: &Subject,
    (precision, omitted): (Precision, Option<Rule>),
    work: u64,
    see: &mut dyn FnMut(&mut Space, &Cover),
) -> Vec<bool> {
    let abstraction = &mut Abstraction { omitted, ..Abstraction::new(subject, precision) };
    let mut doubts = vec![None; subject.goals.len()];
    attempt(subject, abstraction, (&mut Watch::start(&Limits::default()), work), &mut doubts, see);
    doubts.iter().map(Option::is_none).collect()
}

/// Whether the views of `text` cover the true states on up to 5 processes. `None` if they take too much work.
/// On each size, the `states` nearest to the first are tried, and as many in random runs.
fn is_covered(
    text: &str,
    rules: (Precision, Option<Rule>),
    work: u64,
    states: usize,
) -> Option<bool> {
    // With an invariant that holds, the search goes on past any bad view.
    let definition = &compiled(&format!("{text}\ninvariant \"any view\": true\n"))
        .unwrap_or_else(|| panic!("{text}"));
    let (subject, random, mut result) =
        (&subject(definition), &mut Stream::Choices.seeded(1), None);
    covers(subject, rules, work, &mut |space, cover| {
        let (index, width) = (Index::new(space, cover), usize::from(space.width()));
        let sizes =
            if space.is_whole { width..=width } else { width.max(subject.fewest().into())..=5 };
        for (size, round) in sizes.cartesian_product(0..8) {
            let world = World::drawn(definition, subject, size, random);
            let states = if round < 2 {
                world.nearest(states / 2, random)
            } else {
                world.walk(states / 6, random)
            };
            let is_covered =
                states.iter().all(|state| index.uncovered(space, world.system(), state).is_none());
            result = Some(result != Some(false) && is_covered);
        }
    });
    result
}

/// The properties that random runs on these `sizes` break.
fn broken(
    definition: &Definition,
    sizes: impl Iterator<Item = usize> + Clone,
    runs: usize,
) -> Vec<String> {
    let (subject, random) = (&subject(definition), &mut Stream::Choices.seeded(2));
    let sizes = sizes.filter(|&size| size >= subject.fewest().into()).cartesian_product(0..runs);
    let run = |(size, _)| {
        let world = World::drawn(definition, subject, size, random);
        world.walk(40 + 20 * size, random).iter().find_map(|state| world.broken(state))
    };
    sizes.filter_map(run).unique().collect()
}

#[test]
fn the_views_of_the_catalogue_cover_its_true_states() {
    for (text, step) in provable() {
        assert_eq!(is_covered(&text, (LADDER[step].0, None), u64::MAX, 1500), Some(true), "{text}");
    }
}

#[test]
fn the_views_of_random_listings_cover_their_true_states() {
    let mut compared = [0; LADDER.len()];
    for seed in 0..SEEDS {
        let (text, step) =
            (generated::listing(&mut Stream::Network.seeded(seed)), seed as usize % LADDER.len());
        let is_covered = is_covered(&text, (LADDER[step].0, None), 40_000_000, 120);
        assert_ne!(is_covered, Some(false), "seed {seed}\n{text}");
        compared[step] += u64::from(is_covered.is_some());
    }
    assert!(compared.iter().all(|&count| count > SEEDS / 20), "{compared:?}");
}

#[test]
fn no_random_invariant_that_is_false_is_proved() {
    let (mut proved, mut false_ones) = (0, 0);
    for seed in 0..SEEDS {
        let text = generated::listing(&mut Stream::Ids.seeded(seed));
        let definition = &compiled(&text).unwrap();
        let (is_proved, is_false) =
            (claims(definition, 20_000_000)[0].is_proved, !broken(definition, 1..=4, 4).is_empty());
        assert!(!(is_proved && is_false), "seed {seed}\n{text}");
        (proved, false_ones) = (proved + u64::from(is_proved), false_ones + u64::from(is_false));
    }
    assert!(proved > SEEDS / 5 && false_ones > SEEDS / 5, "{proved} proved, {false_ones} false");
}

/// `text` with one line left out or changed, in each way.
fn mutants(text: &str) -> Vec<String> {
    #[rustfmt::skip]
    const SLIPS: [(&str, &str); 18] = [
        ("> n", ">= n"), ("in {none, j}", "!= j"),
        (" < ", " > "), (" < ", " <= "), (" > ", " < "), (" != ", " = "), (" = ", " != "), (" and ", " or "), (" or ", " and "),
        ("true", "false"), ("false", "true"), ("not ", ""), ("max(", "min("), (" + 1", ""), ("n - 1", "min(n - 1, 5)"),
        ("neighbours", "{j for j in neighbours if j < 6}"), ("me = 1", "me mod 6 = 1"), ("= processes", ">= processes * (1..6)"),
    ];
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect_vec();
    let variants = |line: &str| {
        let indent = &line[..line.len() - line.trim_start().len()];
        let is_simple =
            !indent.is_empty() && !line.split('#').next().unwrap().trim_end().ends_with(':');
        let others =
            [format!("{indent}skip"), format!("{line}\n{line}")].into_iter().filter(|_| is_simple);
        SLIPS
            .iter()
            .filter(|slip| line.contains(slip.0))
            .map(|slip| line.replacen(slip.0, slip.1, 1))
            .chain(others)
            .collect_vec()
    };
    let changed = |(at, line): (usize, String)| {
        [&lines[..at], &[&line], &lines[at + 1..]].concat().join("\n")
    };
    lines
        .iter()
        .enumerate()
        .flat_map(|(at, line)| variants(line).into_iter().map(move |line| (at, line)))
        .map(changed)
        .collect()
}

#[test]
fn no_mutant_that_a_run_breaks_is_proved() {
    let (mut proved, mut wrong) = (0, 0);
    for (text, step) in provable() {
        for mutant in mutants(&text) {
            let Some(definition) = &compiled(&mutant) else { continue };
            if broken(definition, [1, 2, 2, 3, 3, 4, 5, 7, 12].into_iter(), 3).is_empty() {
                // The others are slow to prove, and add nothing here.
                proved += usize::from(
                    step == 0
                        && covers(
                            &subject(definition),
                            (LADDER[0].0, None),
                            20_000_000,
                            &mut |_, _| {},
                        )[0],
                );
            } else {
                assert!(!claims(definition, 600_000_000)[0].is_proved, "{mutant}");
                wrong += 1;
            }
        }
    }
    assert!(proved > 50 && wrong > 80, "{proved} proved, {wrong} wrong");
}

#[test]
fn the_views_miss_true_states_without_any_one_rule() {
    let twice = |text: String| {
        text.replace("send Permission to j", "send Permission to j\n        send Permission to j")
    };
    let cases = [
        (Rule::UnnamedSenders, text_of("token-ring-mutex"), 0),
        (Rule::UnkeptMessages, text_of("naimi-trehel"), 0),
        (Rule::UnnamedMembers, text_of("ricart-agrawala"), 2),
        (Rule::EqualStamps, text_of("ricart-agrawala"), 2),
        (Rule::Copies, twice(text_of("ricart-agrawala")), 1),
        (Rule::DistinctSenders, "algorithm a\nassumes complete\nmessage M\nvar heard = 0\nvar is_full = false\non start:\n  send M to [1, 1]\non M:\n  heard := heard + 1\n  is_full := heard > n\ninvariant \"few\": all(not p.is_full for p in processes)".to_owned(), 1),
    ];
    for (rule, text, step) in cases {
        let is_covered = |omitted| is_covered(&text, (LADDER[step].0, omitted), u64::MAX, 600);
        assert_eq!(
            (is_covered(None), is_covered(Some(rule))),
            (Some(true), Some(false)),
            "{rule:?}"
        );
    }
}

#[test]
fn a_system_smaller_than_a_view_is_proved_by_itself() {
    let definition = &compiled("algorithm a\nassumes complete\nvar alone = neighbours = {}\ninvariant \"company\": all(not p.alone for p in processes)").unwrap();
    let is_proved =
        |omitted| covers(&subject(definition), (LADDER[0].0, omitted), u64::MAX, &mut |_, _| {})[0];
    assert_eq!(broken(definition, 1..=3, 1), ["company"]);
    assert!(!is_proved(None) && is_proved(Some(Rule::SmallSystems)));
}

#[test]
fn a_view_is_passed_over_only_if_two_majorities_share_no_named_process() {
    let is_proved = |text: &str, omitted| {
        covers(&subject(&compiled(text).unwrap()), (LADDER[4].0, omitted), u64::MAX, &mut |_, _| {})
            [0]
    };
    let fickle = with_a_majority().replace(" and voted in {none, j}", "");
    assert!(!is_proved(&fickle, None) && is_proved(&fickle, Some(Rule::CommonMembers)));
    let test = |test| is_proved(&with_a_majority().replace("2 * size(voters) > n", test), None);
    for majority in [
        "size(voters) > n / 2",
        "n / 2 + 1 <= size(voters)",
        "size(voters) = (n + 2) / 2",
        "size(voters) * 2 >= n + 1",
    ] {
        assert!(test(majority), "{majority}");
    }
    for half in [
        "size(voters) >= n / 2",
        "size(voters) >= (n + 1) / 2",
        "size(voters) > (n - 1) / 2",
        "2 * size(voters) > n / 2",
        "size(voters) > 3",
    ] {
        assert!(!test(half), "{half}");
    }
}

#[test]
fn the_certificate_refuses_a_cover_that_lacks_any_view_or_is_unsafe() {
    let definition = &compiled(&format!(
        "{}invariant \"idle\": all(not p.busy for p in processes)",
        text_of("central-mutex")
    ))
    .unwrap();
    let proved =
        covers(&subject(definition), (LADDER[0].0, None), u64::MAX, &mut |space, cover| {
            let mut confirms =
                |cover: &Cover, goal| certificate::confirms(space, cover, &[goal]).unwrap();
            assert!(confirms(cover, 0) && !confirms(cover, 1));
            for missing in 0..cover.views.len() {
                let mut smaller =
                    Cover { views: cover.views.clone(), offers: cover.offers.clone() };
                smaller.views.shift_remove_index(missing);
                assert!(!confirms(&smaller, 0), "{missing}");
            }
            assert_eq!(
                confirms(&Cover { views: cover.views.clone(), ..Cover::default() }, 0),
                cover.offers.len() == 0
            );
        });
    assert_eq!(proved, [true, false]);
}
