//! Schedules as people type them, and the steps that cannot be taken.

use jeton::{Algorithm, Error, Run, Schedule, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::scripted::on;

fn replay(name: &str, text: &str) -> Result<Run, Error> {
    let schedule: Schedule = text.parse()?;
    let scenario = schedule.scenario()?.unwrap_or_else(|| on("complete:3"));
    Algorithm::named(name)?.replay(&scenario, &schedule)
}

#[test]
fn case_spacing_and_line_ends_do_not_matter() {
    let clean =
        replay("ricart-agrawala", "1 start\n1 request\n2 receive 1\n1 receive 2\n").unwrap();
    for typed in [
        "# Title\r\n\r\n1\tREQUEST\r\n  2  Receive  1  request( 1 ) # picks\r\n1 receive \"2\"",
        "1 request\r2\u{a0}receive 1 Request\r1 receive 2 Permission\r",
    ] {
        assert_eq!(json!(replay("ricart-agrawala", typed).unwrap()), json!(clean), "{typed:?}");
    }
}

#[test]
fn liveness_is_judged_only_if_nothing_more_can_happen() {
    let judged =
        |text| replay("flooding", text).unwrap().properties().any(|(name, _)| name == "informed");
    assert!(!judged("1 start\n2 receive 1\n3 receive 1"));
    assert!(judged("1 start\n2 receive 1\n3 receive 1\n2 receive 3\n3 receive 2"));
}

#[test]
fn impossible_steps_name_their_line_and_cause() {
    let unordered = "#! on complete:2\n#! channels unordered\n1 request\n";
    for (name, text, expected) in [
        (
            "echo",
            "2 receive 1",
            ":1: process 2 cannot receive from 1: the channel is empty, and the sender",
        ),
        ("echo", "1 start\n\n1 start", ":3: process 1 has already started"),
        ("echo", "2 start", "not an initiator"),
        ("echo", "1 request", "`spanning-tree` has no requests"),
        ("echo", "#! on path:3\n3 receive 1", "not neighbours"),
        ("echo", "1 timer", "no timer set"),
        ("echo", "1 action 1", "guard does not hold"),
        ("echo", "7 start", "the processes are 1 to 3"),
        ("echo", "1 strat", "did you mean `start`"),
        ("echo", "1 start now", "`now` does not belong"),
        ("echo", "2 receive", "lacks its argument"),
        ("echo", "start", "not a step"),
        ("echo", "1 start choose 2", "no choice left"),
        ("echo", "#! format 2\n#! colour red", ":1: the schedule is in format 2"),
        ("echo", "#! chanels fifo", "did you mean `channels`"),
        ("dfs-tree", "1 start choose 1", "the options are 2 and 3"),
        ("dfs-tree", "1 start\n2 receive 1 Explore", "FIFO, and Seen comes first"),
        ("central-mutex", "2 release", "not inside"),
        ("central-mutex", "2 request\n2 request", "still waiting"),
        (
            "central-mutex",
            "1 request\n1 release\n1 request",
            "made the 1 request that --requests allows",
        ),
        ("lamport-mutex", &format!("{unordered}2 receive 1 Request(2)"), "which holds Request(1)"),
    ] {
        let error = replay(name, text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text:?}: {error}");
    }
}

#[test]
fn a_cycle_must_come_back_and_be_fair() {
    let cycle = |requests: &str, steps: &str| {
        let header = format!("#! on complete:2\n#! requests {requests}\n1 start\n2 start\n");
        replay("central-mutex", &(header + steps))
    };
    let lap = "cycle\n1 request\n1 release";
    assert_eq!(cycle("unbounded", lap).unwrap().verdict(), Verdict::Holds);
    for (requests, steps, expected) in [
        ("5", lap, "uses up requests"),
        ("unbounded", "cycle", "has no step"),
        ("unbounded", "cycle\n1 request", "does not lead back"),
        (
            "unbounded",
            &format!("2 request\n{lap}"),
            "not fair: `1 receive 2 Request` stays possible",
        ),
    ] {
        let error = cycle(requests, steps).unwrap_err().to_string();
        assert!(error.contains(expected), "{steps:?}: {error}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_give_a_run_or_an_error_with_its_line(
        words in prop::collection::vec(prop::sample::select(&[
            "1", "2", "\n1", "\n2", "\n", "start", "receive", "init", "choose", "copy", "cycle", "Seen", "\"", "(",
            "@", "@7", "#!", "\n#! link", "\n#! process", "\n#! ids", "é", "-1", "99999999999999999999",
        ][..]), 0..12)
    ) {
        if let Err(error) = replay("dfs-tree", &words.join(" ")) {
            prop_assert!(error.message().starts_with("schedule:") || error.message().contains("network") || error.message().starts_with("ids"), "{error}");
        }
    }
}
