//! Listings that sit between two features, where a false verdict can hide. Each is in `tests/listings/verdicts/`.

use std::fs;

use serde_json::{Value, json};

use crate::commands::Folder;
use crate::documents::files;

fn folder() -> Folder {
    let folder = Folder::with(&[]);
    for path in files("tests/listings/verdicts", "jeton") {
        fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
    }
    folder
}

/// The property that a check finds broken, or else its verdict.
fn found(report: &Value) -> &str {
    report["counterexample"]["property"].as_str().or(report["verdict"].as_str()).unwrap()
}

fn checked(text: &str, options: &str) -> Value {
    Folder::with(&[("a.jeton", text)]).json(&format!("check a.jeton {options}"))
}

const ONE_ENTRY: &str = "--on complete:3 --faults any --senders 1,2 --set ENTRIES=1 --effort quick";
const ONE_REQUESTER: &str = "--on complete:2 --requesters 1 --requests unbounded";

#[test]
fn each_wrong_listing_fails_and_its_counterexample_replays() {
    let folder = folder();
    for (arguments, property) in [
        ("no-relay.jeton --crashes 1", "all or none"),
        ("constant-decision.jeton --on complete:3", "validity"),
        ("constant-decision.jeton --on all:3", "validity"),
        ("never-recovers.jeton", "everyone serves"),
        (&format!("raft-replay.jeton {ONE_ENTRY}"), "total-order"),
        (&format!("raft-replay.jeton {ONE_ENTRY} --like raft"), "total-order"),
        (&format!("raft-volatile.jeton {ONE_ENTRY}"), "integrity"),
        ("acknowledged-lost.jeton --on complete:2 --crashes 1", "acked is kept"),
        ("smallest-wins.jeton --like largest-wins.jeton", "max wins"),
        (
            &format!("ghost-stamp.jeton {ONE_REQUESTER} --crashes 1 --restarts 1"),
            "clock never reused",
        ),
        (&format!("stamp-student.jeton --like stamp-model.jeton {ONE_REQUESTER}"), "never 5"),
        ("abort-validity.jeton", "abort-validity"),
        ("reads-losses.jeton", "no-error"),
        ("suspicions-pinned.jeton", "no-error"),
        ("two-down.jeton --faults any", "a copy is up"),
        ("one-client.jeton --on complete:2 --requesters 1 --effort quick", "no-error"),
        ("lying-client.jeton --on complete:3 --liars 1 --requesters 1 --effort quick", "safe"),
    ] {
        assert_eq!(
            found(&folder.json(&format!("check {arguments} --save bug.schedule"))),
            property,
            "{arguments}"
        );
        assert_eq!(
            folder.json("run --schedule bug.schedule")["violation"]["property"],
            property,
            "{arguments}"
        );
    }
}

#[test]
fn each_right_listing_holds() {
    let folder = folder();
    for arguments in [
        &format!("raft-volatile.jeton {ONE_ENTRY} --like raft"),
        "restarted-leader.jeton --crashes 1 --restarts 1",
        "hybrid-clock.jeton",
        "reachable.jeton",
        "two-down.jeton",
        "two-down.jeton --faults any --down 1",
        "two-down.jeton --crashes 2 --restarts 2 --down 1",
        "one-loss.jeton",
        "never-drains.jeton --on complete:2 --crashes 1 --restarts 1",
        "first-value.jeton --on complete:2 --crashes 1 --restarts 1",
        "suspicions-pinned.jeton --suspicions 1",
        "largest-wins.jeton --like largest-wins.jeton --initiators all",
    ] {
        assert_eq!(found(&folder.json(&format!("check {arguments}"))), "holds", "{arguments}");
    }
}

/// After a first crash and restart, a second victim can leave a message of the next election in flight.
#[test]
fn a_leader_that_has_restarted_is_alive_and_one_that_is_down_is_not() {
    let report = folder().json("check restarted-leader.jeton");
    assert_eq!([&report["verdict"], &report["faults"]["down"]], [&json!("violated"), &json!(1)]);
    assert!(report["faults"]["crashes"].as_u64().unwrap() >= 2);
}

#[test]
fn a_quorum_that_is_one_short_fails_on_five_processes() {
    let report = folder().json("check short-quorum.jeton");
    assert_eq!([&report["verdict"], &report["network"]["nodes"]], [&json!("violated"), &json!(5)]);
    assert_ne!(report["counterexample"]["ruled_out_by"], "assumes fifo");
}

#[test]
fn messages_padded_to_the_model_s_total_get_a_remark() {
    let report = folder().json("check padded-arbiter.jeton --like ricart-agrawala --costs");
    assert_eq!([&report["verdict"], &report["messages"]["max"]], [&json!("holds"), &json!(12)]);
    assert!(report["notes"].to_string().contains("its messages differ from the model's"));
}

#[test]
fn a_witness_that_was_not_searched_for_to_the_end_is_not_ruled_out() {
    let far = "algorithm a\nassumes size(2)\nmessage M\nvar c = 0\non start: send M to me\non M:\n c := c + 1\n \
               if c < 40: send M to me\nreachable \"apart\": any(p.c = 41 for p in processes)";
    assert_eq!(checked(far, "")["verdict"], "violated");
    assert_eq!(checked(far, "--max-states 200")["verdict"], "incomplete");
    let counted = far.replace("assumes size(2)", "assumes complete");
    assert_eq!(checked(&counted, "--max-states 2000")["verdict"], "incomplete");
}

#[test]
fn a_model_s_properties_read_the_listing_by_name_and_what_it_lacks_is_an_error() {
    let model = "algorithm m\nassumes size(2)\nconst MOST = 1\nenum idle, busy\nmessage Go(k)\nvar state = idle\n\
                 function works(p) = p.state = busy\non Go(k): skip\n\
                 invariant \"few\": size({p for p in processes if works(p)}) + size(in_transit(Go)) <= MOST\n\
                 reachable \"some\": any(works(p) for p in processes)";
    let own = "algorithm a\nconst MOST = 9\nenum spare, busy, idle\nmessage Other\nmessage Go(k)\nvar count = 0\n\
               var state = idle\non Go(k): skip\non start:\n if me = 1: state := busy";
    let like = |text: &str, options: &str| {
        let folder = Folder::with(&[("m.jeton", model), ("a.jeton", text)]);
        folder.jeton(&format!("check a.jeton --like m.jeton {options}"))
    };
    assert_eq!(like(own, "").code, 0);
    let both = own.replace("me = 1", "true");
    let printed = like(&both, "");
    assert!(
        printed.stdout.contains("\"few\" (m.jeton:9) is false. It read state = busy at 1 and 2"),
        "{}",
        printed.stdout
    );
    assert_eq!(like(&both, "--set MOST=2").code, 0);
    assert!(like(&own.replace("me = 1", "false"), "").stdout.contains("No run reaches \"some\""));
    for (name, lack) in
        [("state", "variable `state`"), ("busy", "symbol `busy`"), ("Go", "message `Go`")]
    {
        let printed = like(&own.replace(name, "Renamed"), "");
        assert!(printed.code == 2 && printed.stderr.contains(lack), "{}", printed.stderr);
    }
}

#[test]
fn a_ghost_outlasts_its_process_in_an_invariant_alone() {
    let verdict = |property: &str| {
        let text = format!(
            "algorithm a\nvar up = true\nghost var kept = true\nfunction has(p) = p.kept\n{property}"
        );
        found(&checked(&text, "--on complete:2 --crashes 1 --effort quick")).to_owned()
    };
    for (property, due) in [
        ("invariant \"i\": sum(1 for p in processes if p.kept) = n", "holds"),
        ("invariant \"i\": sum(1 for p in processes if has(p)) = n", "holds"),
        ("invariant \"i\": sum(1 for p in processes if p.kept and p.up) = n", "i"),
        ("invariant \"i\": sum(1 for p in processes) = n", "i"),
        ("finally \"f\": sum(1 for p in processes if p.kept) = n", "f"),
    ] {
        assert_eq!(verdict(property), due, "{property}");
    }
}

#[test]
fn code_that_only_needs_more_than_a_step_gets_is_incomplete() {
    let folder = Folder::with(&[]);
    let late = "--broadcasts 100 --channels unordered --delay exponential:100000";
    for run in
        ["raft-election --on complete:700", &format!("skeen-broadcast --on complete:20 {late}")]
    {
        let report = folder.json(&format!("run {run}"));
        assert_eq!([&report["verdict"], &report["limit"]], ["incomplete", "overrun"], "{run}");
    }
    let two_rounds = "let i = 0\n while true:\n  i := i + 1\n  if i > 1:";
    let heavy = "all(a + b > 0 for a in 1..9999 for b in 1..9999)";
    for (code, verdict) in [
        ("on start:\n for a in 1..9999:\n  for b in 1..9999: skip".to_owned(), "incomplete"),
        (
            "on start:\n for a in 1..99999:\n  let b = 0\n  while b < 20: b := b + 1".to_owned(),
            "incomplete",
        ),
        ("on start:\n let x = 1..9000000000000".to_owned(), "incomplete"),
        ("on start:\n let x = [0] * 9000000000000".to_owned(), "incomplete"),
        (
            "on start:\n let k = 0\n while k < 99:\n  k := k + size(1..99999) / 99999".to_owned(),
            "incomplete",
        ),
        ("on start:\n while true:\n  let k = size(1..99999)".to_owned(), "violated"),
        (format!("on start:\n {two_rounds} break\n let x = [0] * 1100000"), "incomplete"),
        (
            format!(
                "procedure p():\n {two_rounds} return\non start:\n p()\n let x = [0] * 1100000"
            ),
            "incomplete",
        ),
        (format!("when {heavy}: skip"), "incomplete"),
        (format!("var x = {heavy}"), "incomplete"),
        (format!("invariant \"i\": {heavy}"), "incomplete"),
        (format!("finally \"f\": {heavy}"), "incomplete"),
        (format!("reachable \"r\": {heavy}"), "incomplete"),
        ("on start:\n while true:\n  for b in 1..3: skip".to_owned(), "violated"),
    ] {
        for options in ["", "--random 2", "--faults any"] {
            if options == "--faults any" && code.starts_with("finally") {
                continue;
            }
            let report = checked(&format!("algorithm a\nassumes size(2)\n{code}"), options);
            assert_eq!(report["verdict"], verdict, "{code} {options}");
        }
    }
}

#[test]
fn what_a_false_property_read_includes_the_value_to_blame() {
    let message = |text: &str, size: usize| {
        let folder = Folder::with(&[("a.jeton", &format!("algorithm a\n{text}"))]);
        let report = folder.json(&format!("run a.jeton --on complete:{size}"));
        report["violation"]["message"].as_str().unwrap().to_owned()
    };
    for (text, size, blamed) in [
        (
            "var x = 7 if me = 9 else 0\nfinally \"f\": size({p.x for p in processes}) = 1",
            40,
            "7 at 9",
        ),
        ("var x = me\nfinally \"f\": all(p.x != 23 for p in processes)", 40, "23 at 23"),
        (
            "var x = sorted(1..40)\ninvariant \"i\": all(40 not in p.x for p in processes)",
            2,
            "39, 40]",
        ),
        (
            "message M(k)\non M(k): skip\non start: send M(5) to me\ninvariant \"i\": all(m[0] != 5 for m in in_transit(M))",
            2,
            "M(5)",
        ),
    ] {
        let message = message(text, size);
        assert!(message.contains(blamed), "{message}");
    }
}

#[test]
fn an_overrun_in_a_further_case_leaves_the_check_incomplete() {
    for size in [3, 9] {
        let text = format!(
            "algorithm a\nassumes complete\non start:\n while n = {size}: let k = size(1..99999)"
        );
        let report = checked(&text, "");
        assert_eq!([&report["verdict"], &report["limit"]], ["incomplete", "overrun"]);
        assert!(report["growth"].as_str().unwrap().ends_with(&format!("on complete:{size}.")));
    }
}

#[test]
fn a_model_s_property_means_the_same_in_the_listing_that_it_judges() {
    let listing = |acked: &str, has: &str| {
        format!(
            "algorithm a\nassumes complete\ntolerates crashes(1), restarts\n{acked} acked = false\n\
             {has} has = false\nvar x = 0\non start:\n has := true\n acked := true\n"
        )
    };
    let kept = "invariant \"kept\": all(p.has for p in processes if p.acked)";
    let own_id = "invariant \"own\": all(p.x in {0, p.id} for p in processes)";
    let right = listing("ghost var", "stable var");
    for (student, property, code) in [
        (right.clone(), kept, 0),
        (listing("ghost var", "var"), kept, 1),
        (listing("var", "var"), kept, 2),
        (listing("ghost var", "ghost var"), kept, 2),
        (format!("{right} x := id\n"), own_id, 0),
        (format!("{right} x := me\n"), own_id, 1),
        (format!("{right} x := me\n{own_id}"), kept, 1),
    ] {
        let folder =
            Folder::with(&[("s.jeton", &student), ("m.jeton", &format!("{right}{property}"))]);
        let printed = folder.jeton("check s.jeton --like m.jeton --on complete:2");
        assert_eq!(printed.code, code, "{student}\n{}{}", printed.stdout, printed.stderr);
    }
}

#[test]
fn every_total_is_judged_and_has_the_initiator_s_own_id() {
    for (again, verdict) in [
        ("announce total(3)", "holds"),
        ("announce total(2)", "violated"),
        ("announce total(9)", "violated"),
    ] {
        let text = format!(
            "algorithm a\nsolves gather\non start: announce total(3)\non recover:\n if initiator: {again}"
        );
        let options = "--on complete:2 --crashes 1 --restarts 1 --effort quick";
        assert_eq!(checked(&text, options)["verdict"], verdict, "{again}");
    }
    let text = "algorithm a\nsolves gather\nassumes perfect-detector\n\
                on suspect j:\n if initiator:\n  announce total(1)\n  announce total(9)\n\
                message M\non start: send M to neighbours\n\
                on M:\n if initiator: announce total(3)\n else: send M to 1";
    let report = checked(text, "--on complete:2 --crashes 1 --effort quick");
    assert_eq!(report["counterexample"]["property"], "right-total");
}

#[test]
fn a_fault_tolerant_listing_gets_no_complete_network_that_it_does_not_assume() {
    let text = "algorithm a\nsolves reliable-broadcast\nmessage M(v)\non M(v): announce deliver(v)\n\
                on broadcast(v):\n announce deliver(v)\n send M(v) to neighbours";
    assert_eq!(checked(text, "")["counterexample"]["ruled_out_by"], "assumes complete");
}

#[test]
fn a_reachable_state_may_read_the_channels_whatever_is_tolerated() {
    let text = "algorithm a\ntolerates duplicates\nmessage M\non M: skip\n\
                on start:\n if me = 1: send M to 2\nreachable \"a copy\": size(in_transit(M)) >= 2";
    assert_eq!(checked(text, "--on complete:2")["verdict"], "holds");
}

#[test]
fn a_budget_is_spent_only_where_it_is_tolerated_and_a_row_only_claims_what_can_happen() {
    let text = "algorithm a\nassumes complete\ntolerates crashes((n - 1) / 2)\n\
                invariant \"majority\": 2 * size(crashed) < n";
    assert_eq!(checked(text, "--crashes 1")["verdict"], "holds");
    assert_eq!(checked(text, "--crashes 1 --on complete:2")["verdict"], "violated");
    let report = checked(text, "--on complete:3 --down 0");
    assert_eq!(report["unchecked_faults"][0]["fault"], "crashes");
    assert!(!report["ladder"].to_string().contains("crash"), "{report}");
}

#[test]
fn problems_roles_and_layers_mislead_no_older_feature() {
    let folder = folder();
    for (arguments, expected) in [
        ("fragile-clients.jeton", "no client is down"),
        ("one-crash-in-each-role.jeton", "not one of each"),
        ("crashes-by-role.jeton", "holds"),
        ("crashes-by-role.jeton --crashes 2", "holds"),
        ("crashes-by-role.jeton --crashes 3", "a server is up"),
        ("weight-in-property.jeton", "lightest"),
        ("weight-in-problem.jeton", "no-error"),
        ("weight-in-layer.jeton", "a neighbour of the root hangs from it"),
        ("ghost-in-loop.jeton", "only one ever led"),
        ("owed-choice.jeton", "two"),
        ("early-guarded-message.jeton", "holds"),
        ("tree-in-role.jeton", "holds"),
        ("ring-in-role.jeton", "holds"),
        ("detector-in-role.jeton", "holds"),
        ("one-stays-up.jeton", "holds"),
        ("problem-orders-symbols.jeton", "holds"),
        ("tuple-reply.jeton --effort quick", "holds"),
        ("constant-of-layer.jeton --set K=2", "holds"),
        ("constant-of-layer.jeton --set l.K=2", "no-error"),
        ("recover-outside-role.jeton", "holds"),
        ("too-few-layers.jeton --like ticket-model.jeton", "incomplete"),
        ("first-value-of-proposal.jeton", "holds"),
        ("invariant-before-proposal.jeton", "holds"),
        ("suspicion-before-proposal.jeton --suspicions 1 --effort quick", "holds"),
        ("crashed-in-role.jeton", "holds"),
    ] {
        assert_eq!(found(&folder.json(&format!("check {arguments}"))), expected, "{arguments}");
    }
    let refused = folder.jeton("check input-in-wrong-role.jeton --like ticket-model.jeton");
    assert!(refused.stderr.contains("the role `c` gets the input `ask`"), "{}", refused.stderr);
    let slip =
        folder.read("invariant-before-proposal.jeton").replace("proposal + 1", "proposal + 9");
    assert_eq!(found(&checked(&slip, "")), "c.estimate is a proposal");
    assert!(
        folder.jeton("check tuple-among-records.jeton").stdout.contains("write both as `V(…)`")
    );
    assert!(
        folder
            .jeton("check crashes-by-role.jeton --crashes 2")
            .stdout
            .contains("at most 1 of `server` down")
    );
}

#[test]
fn a_random_run_that_breaks_liveness_does_not_end_the_search_for_a_witness() {
    assert_eq!(
        found(&folder().json("check far-goal.jeton --on complete:2 --faults any --effort quick")),
        "holds"
    );
}

#[test]
fn a_case_that_is_skipped_as_alike_makes_no_handler_seem_unused() {
    assert_eq!(
        folder().json("check alike-cases.jeton --on complete:3 --liars 1")["warnings"],
        json!([])
    );
}

#[test]
fn a_crash_that_the_bound_forbids_cannot_fail() {
    let text = "problem sturdy\non crash:\n assert false\nannouncement ok:\n skip\nalgorithm a\nsolves sturdy\non start: announce ok";
    let verdict = |down| {
        checked(text, &format!("--on complete:2 --faults any --down {down} --effort quick"))["verdict"].clone()
    };
    assert_eq!([0, 1].map(verdict), ["holds", "violated"]);
}
