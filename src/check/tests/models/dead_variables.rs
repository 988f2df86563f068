//! The search that forgets dead variables, against the one that keeps them.

use serde_json::Value as Json;

use super::{Author, assert_each_is_needed, assert_many_of_each, on, report};
use crate::check::Search;
use crate::check::tests::protocols;
use crate::model::shortcut::Condition;
use crate::model::{Pid, Scenario};

fn statement(author: &mut Author, extra: &[&str]) -> String {
    let (name, value) = (author.pick(&["a", "b", "top"]), author.pick(&[0, 1, 2]));
    match author.pick(&[0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) {
        0 => author.change(extra),
        1 => format!("{name} := {}", value.max(1)),
        2 => format!("mode := {}", author.pick(&["idle", "busy"])),
        3 => format!("if mode = busy: {}", author.change(extra)),
        4 => format!("if {name} = {value}: send Note to 3 - me"),
        5 => format!("if is_busy() and {name} = {value}: send Note to 3 - me"),
        6 => format!("top := max(top, {})", author.pick(&[&["a", "1"], extra].concat())),
        7 => format!("seen := seen + {{{value}}}"),
        8 if author.one_in(2) => format!("{} := none", author.pick(&["top", "seen"])),
        9 if author.one_in(2) => format!("assert {name} != 2"),
        10 => format!("if {value} in seen: send Note to 3 - me"),
        _ => "skip".to_owned(),
    }
}

fn listing(seed: u64) -> (String, Scenario, Search) {
    let author = &mut Author::new(seed);
    let [request, resumed, release, recover] = [(); 4].map(|()| statement(author, &[]));
    let [first, second] = [(); 2].map(|()| statement(author, &["v"]));
    let text = format!(
        "algorithm random\nsolves mutual-exclusion\nenum idle, busy\nmessage M(v)\nmessage Note\n\
         var mode = idle\n{}var a = 0\nvar b = 0\nvar top = 0\nvar seen = {{}}\nvar heard = false\n\
         function is_busy() = mode = busy\n\
         on request:\n {request}\n heard := false\n send M(1) to 2\n {}\n {resumed}\n announce inside\n\
         on release:\n {release}\non recover:\n {recover}\n\
         on M(v) from j:\n {first}\n heard := true\n {second}\n if v > 0: send M({}) to j\non Note: skip\n{}",
        author.pick(&["", "stable "]),
        author.pick(&["await heard", "await heard", "skip"]),
        // One listing in eight goes on for ever.
        if author.one_in(8) { "v" } else { "v - 1" },
        if author.one_in(4) { author.property() } else { String::new() },
    );

    let scenario = on("complete:2").requesters([Pid::FIRST]).requests(author.pick(&[1, 2]));
    if seed.is_multiple_of(3) {
        (text.replace("await heard", "skip"), scenario.crashes(1).restarts(1), Search::new())
    } else {
        (text, scenario, Search::new().costs())
    }
}

/// The verdict and the costs, with the number of states.
fn found(seed: u64, is_plain: bool) -> Option<([Json; 2], u64)> {
    let (text, scenario, search) = listing(seed);
    let report = report(&text, &scenario, Search { plain: is_plain, skips_time: true, ..search })?;
    Some((["verdict", "messages"].map(|key| report[key].clone()), report["states"].as_u64()?))
}

#[test]
fn forgetting_dead_variables_changes_no_verdict_and_no_cost() {
    let compared = Vec::from_iter((0..protocols() / 8).filter_map(|seed| {
        let plain = found(seed, true)?.0;
        assert_eq!(found(seed, false)?.0, plain, "listing {seed}: {}", listing(seed).0);
        Some((seed, plain))
    }));
    assert_many_of_each(compared.iter().map(|entry| entry.1[0].clone()), 60);
    assert!(compared.iter().any(|entry| entry.1[1].is_object()));
    use Condition::{CannotFail, InputsSpent, Suspended, Unjudged, Volatile};
    let conditions = [Unjudged, Volatile, Suspended, InputsSpent, CannotFail];
    assert_each_is_needed(&conditions, &compared, |seed| found(seed, false).map(|own| own.0));
}

#[test]
fn a_cycle_that_repeats_only_once_its_dead_variables_have_settled_is_a_counterexample() {
    let text = "algorithm a\nmessage M\nvar last = 0\non start:\n if me = 1: send M to 2\n\
                on M from j:\n last := 7\n send M to j\nfinally \"it ends\": true";
    let found = report(text, &on("complete:2"), Search::new()).unwrap();
    assert_eq!(found["verdict"], "violated");
}
