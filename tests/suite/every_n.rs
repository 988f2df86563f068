//! Proofs for every number of processes, as a user of `jeton check` meets them.

use serde_json::{Value, json};

use crate::commands::Folder;
use crate::ladder::slipped;

/// A token that process 1 hands to one other process.
const GIFT: &str = r#"algorithm gift
assumes complete
message Token
var has_token = me = 1
may has_token and neighbours != {}:
    choose j in neighbours
    has_token := false
    send Token to j
on Token:
    has_token := true
invariant "one holder": all(not (p.has_token and q.has_token) for p in processes for q in 1..p - 1)
"#;

/// Each property that `report` speaks of for every n, with its verdict.
pub fn claims(report: &Value) -> Vec<(&str, &str)> {
    let claims = report["every_n"].as_array().unwrap().iter();
    claims
        .map(|claim| (claim["property"].as_str().unwrap(), claim["verdict"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_proof_names_its_property_and_its_assumptions_and_can_be_explained() {
    let output = Folder::with(&[]).jeton("check ricart-agrawala --explain");
    for line in [
        "  `exclusion` is proved for every n and any number of requests, assuming a complete network and no faults.\n",
        "Proof: 238 views of 2 processes cover every reachable state.",
        "  if j is in p.deferred, then p is in j.waiting\n",
    ] {
        assert!(output.stdout.contains(line), "{line}\n{}", output.stdout);
    }
}

#[test]
fn a_proof_is_tried_only_after_a_ladder_with_no_network_pinned() {
    let folder = Folder::with(&[("gift.jeton", GIFT)]);
    assert_eq!(claims(&folder.json("check gift.jeton")), [("one holder", "proved")]);
    for options in
        ["--on complete:3", "--on all:3", "--effort quick", "--random 5", "--channels registers"]
    {
        assert_eq!(
            folder.json(&format!("check gift.jeton {options}"))["every_n"],
            json!([]),
            "{options}"
        );
    }
}

#[test]
fn a_proof_covers_the_initiators_and_the_channels_that_are_asked_for() {
    let report = Folder::with(&[]).json("check token-ring-mutex --initiators 1,2 --channels fifo");
    let scope =
        "any number of requests and any initiators, assuming a ring, FIFO channels and no faults";
    assert!(report["every_n"][0]["reason"].as_str().unwrap().ends_with(scope), "{report}");
}

#[test]
fn an_unknown_gives_its_line_and_leaves_the_exit_code_alone() {
    let text = format!("{GIFT}invariant \"one on its way\": size(in_transit(Token)) <= 1\n");
    let folder = Folder::with(&[("gift.jeton", &text)]);
    let output = folder.jeton("check gift.jeton");
    let line = "  `one on its way` is unknown for every n: a view does not hold every message in transit (gift.jeton:12).\n";
    assert!(
        output.code == 0
            && output.stdout.contains(line)
            && output.stdout.contains("`one holder` is proved"),
        "{}",
        output.stdout
    );
}

#[test]
fn a_slip_that_needs_many_processes_comes_with_its_run() {
    for size in [7, 20] {
        let text = slipped(
            "token-ring-mutex",
            "tree.parent = none:",
            &format!("me mod {} = 1:", size - 1),
        );
        let folder = Folder::with(&[("mine.jeton", &text)]);
        let report = folder.json("check mine.jeton --save bug.schedule");
        assert_eq!(
            (&report["counterexample"]["on"], &report["every_n"]),
            (&json!(format!("ring:{size}")), &json!([]))
        );
        assert_eq!(
            folder.json("run --schedule bug.schedule")["violation"]["property"],
            report["counterexample"]["property"]
        );
    }
}

#[test]
fn a_grade_says_what_is_proved() {
    let unknown = GIFT.replace("var has_token = me = 1", "var has_token = me * me = 1");
    let folder = Folder::with(&[("ada.jeton", GIFT), ("bob.jeton", &unknown)]);
    let rows = folder.jeton("check ada.jeton bob.jeton --csv").stdout;
    let ends = Vec::from_iter(rows.lines().map(|row| row.rsplit(',').nth(3).unwrap()));
    assert_eq!(ends, ["every_n", "one holder", ""], "{rows}");
    assert!(folder.jeton("check ada.jeton bob.jeton").stdout.contains("proved for every n"));
}
