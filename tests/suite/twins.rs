//! Each listing of the catalogue against its twin in Rust.

use jeton::{Algorithm, Assumption, Channels, Listing, Problem, Search, Verdict};
use serde_json::{Value, json};

use crate::scripted::on;

fn twins() -> impl Iterator<Item = [Algorithm; 2]> {
    Algorithm::catalogue()
        .into_iter()
        .map(|rust| [Listing::new(rust.listing().unwrap()).compile().unwrap(), rust])
}

fn keys<const N: usize>(report: Value, keys: [&str; N]) -> [Value; N] {
    keys.map(|key| report[key].clone())
}

#[test]
fn twins_agree_over_every_schedule() {
    for [listing, rust] in twins() {
        assert_eq!(
            (listing.name(), listing.problem(), listing.assumptions()),
            (rust.name(), rust.problem(), rust.assumptions())
        );
        let assumes = |assumption| rust.assumptions().contains(&assumption);
        let is_ring = assumes(Assumption::Ring);
        let kinds: &[_] = match assumes(Assumption::Registers) {
            true => &[Channels::Registers],
            false => &[Channels::Fifo, Channels::Unordered],
        };
        let cases: &[(&str, u32)] = match rust.problem() {
            _ if rust.name() == "lamport-mutex" => {
                &[("complete:1", 2), ("complete:2", 1), ("complete:2", 2)]
            }
            Problem::Snapshot | Problem::TerminationDetection if !is_ring => {
                &[("path:1", 1), ("path:2", 2), ("complete:3", 1)]
            }
            Problem::MutualExclusion | Problem::TerminationDetection if is_ring => &[("ring:3", 1)],
            Problem::MutualExclusion => &[("complete:1", 2), ("complete:2", 3), ("complete:3", 1)],
            _ if ["echo-extinction", "retransmitting-broadcast", "ghs", "stabilising-bfs"]
                .contains(&rust.name()) =>
            {
                &[("path:1", 1), ("complete:3", 1), ("1-2=3,2-3=1,1-3=1,2-4=2", 1)]
            }
            _ if is_ring => &[("ring:3", 1), ("ring:4", 1), ("1-3,3-2,2-5,5-4,4-1", 1)],
            _ => {
                &[("path:1", 1), ("complete:4", 1), ("grid:2x3", 1), ("1-2=3,2-3=1,1-3=1,2-4=2", 1)]
            }
        };
        for (&(network, requests), channels) in
            cases.iter().flat_map(|case| kinds.iter().map(move |&kind| (case, kind)))
        {
            let scenario = on(network).requests(requests).transfers(requests).channels(channels);
            let [first, second] = [&listing, &rust].map(|twin| {
                let report = json!(twin.check_with(&scenario, &Search::new().costs()).unwrap());
                let promises_done = report["properties"].to_string().contains("\"done\"");
                (keys(report, ["verdict", "messages", "outcomes"]), promises_done)
            });
            assert_eq!(first, second, "{rust:?} on {network}, {channels}");
        }
    }
}

#[test]
fn twins_take_the_same_run_from_the_same_seed() {
    for [listing, rust] in twins() {
        let network = match rust.assumptions().first().map(ToString::to_string).as_deref() {
            Some(shape @ ("ring" | "complete")) => format!("{shape}:9"),
            _ => "random:30:70".to_owned(),
        };
        for seed in 0..5 {
            let scenario = on(&network).requests(3).ids(jeton::Ids::Random).seed(seed);
            let [first, second] = [&listing, &rust].map(|twin| {
                keys(
                    json!(twin.run(&scenario).unwrap()),
                    ["verdict", "messages", "bits", "depth", "elapsed", "outcome"],
                )
            });
            assert_eq!(first, second, "{rust:?}");
        }
    }
}

#[test]
fn the_reference_listings_hold() {
    for (name, network, messages) in [
        ("chang-roberts", "ring:4", 11),
        ("exploration-parallele", "complete:4", 18),
        ("lamport-mutex", "complete:2", 6),
        ("ricart-agrawala", "complete:3", 12),
        ("tarry", "complete:4", 12),
    ] {
        let listing =
            Listing::read(format!("{}/tests/listings/{name}.jeton", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let check =
            listing.compile().unwrap().check_with(&on(network), &Search::new().costs()).unwrap();
        assert_eq!(json!(check)["messages"], json!({ "min": messages, "max": messages }), "{name}");
    }
}

/// Leaves out one line at a time, which gives algorithms that are nearly right.
#[test]
fn the_reduction_changes_no_verdict_on_a_damaged_listing() {
    let (mut held, mut violated) = (0, 0);
    for name in
        ["chandy-lamport", "lai-yang", "dijkstra-scholten", "safra", "ghs", "token-ring-mutex"]
    {
        let algorithm = Algorithm::named(name).unwrap();
        let lines: Vec<&str> = algorithm.listing().unwrap().lines().collect();
        for gap in (0..lines.len()).filter(|&line| lines[line].starts_with(' ')) {
            let text = [&lines[..gap], &lines[gap + 1..]].concat().join("\n");
            let Ok(damaged) = Listing::new(&text).compile() else { continue };
            let [plain, reduced] = [Search::new().no_reduction(), Search::new()].map(|search| {
                let check = damaged
                    .check_with(&on("ring:3").transfers(1), &search.costs().max_states(30_000))
                    .unwrap();
                (check.verdict(), check.costs())
            });
            if plain.0 != Verdict::Incomplete {
                assert_eq!(reduced, plain, "{name} without line {}", gap + 1);
            }
            held += u32::from(plain.0 == Verdict::Holds);
            violated += u32::from(plain.0 == Verdict::Violated);
        }
    }
    assert!(held > 5 && violated > 50, "{held} {violated}");
}
