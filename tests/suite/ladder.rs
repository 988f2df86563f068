//! A check with no options: the slips that it must find, and what it says of the rest.

use serde_json::{Value, json};

use crate::commands::Folder;

/// The listing of a catalogue algorithm, with one piece of text replaced.
pub fn slipped(name: &str, right: &str, wrong: &str) -> String {
    let algorithm = jeton::Algorithm::named(name).unwrap();
    assert!(algorithm.listing().unwrap().contains(right), "{name}: {right}");
    algorithm.listing().unwrap().replacen(right, wrong, 1)
}

fn checked(text: &str, options: &str) -> Value {
    Folder::with(&[("mine.jeton", text)]).json(&format!("check mine.jeton {options}"))
}

fn kinds(report: &Value) -> Vec<&str> {
    report["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning["kind"].as_str().unwrap())
        .collect()
}

fn verdicts<'a>(report: &'a Value, covered: &str) -> Vec<&'a str> {
    let rungs = report["ladder"].as_array().unwrap().iter();
    let rungs = rungs.filter(|rung| rung["covered"].as_str().unwrap().contains(covered));
    rungs.map(|rung| rung["verdict"].as_str().unwrap()).collect()
}

#[test]
fn slips_that_pass_the_first_case_fail_on_the_ladder_and_replay() {
    let without_invariant = |text: String| text.split("\ninvariant").next().unwrap().to_owned();
    for text in [
        without_invariant(slipped("ricart-agrawala", "    deferred := {}\n", "")),
        slipped("carvalho-roucairol", "    missing := deferred\n", ""),
        slipped("suzuki-kasami", "heard[me] := heard[me] + 1", "heard[me] := 1"),
        slipped("central-mutex", "pending + [j]", "[j] + pending"),
        slipped("chang-roberts", "k > id", "k > me"),
        slipped("flooding", "on start:", "on start:\n    if me != 1: return"),
    ] {
        let folder = Folder::with(&[("mine.jeton", &text)]);
        let report = folder.json("check mine.jeton --save bug.schedule");
        assert_eq!(report["verdict"], "violated", "{text}");
        assert!(report["counterexample"]["steps"].as_array().unwrap().len() <= 40, "{text}");
        let replayed = folder.json("run --schedule bug.schedule");
        assert_eq!(
            replayed["violation"]["property"], report["counterexample"]["property"],
            "{text}"
        );
    }
}

#[test]
fn an_option_pins_its_dimension() {
    let starving = slipped("central-mutex", "pending + [j]", "[j] + pending");
    for options in ["--effort quick", "--on complete:3 --effort quick"] {
        let report = checked(&starving, options);
        assert_eq!((&report["verdict"], &report["ladder"]), (&json!("holds"), &json!([])));
    }
    for network in ["complete:3", "all:3"] {
        assert_eq!(checked(&starving, &format!("--on {network}"))["verdict"], "violated");
    }
    let report = checked(&starving, "--requests 1");
    assert_eq!((&report["verdict"], verdicts(&report, "requests").len()), (&json!("holds"), 0));
    let by_number = slipped("chang-roberts", "k > id", "k > me");
    assert_eq!(checked(&by_number, "--ids ascending --initiators all")["verdict"], "holds");
}

#[test]
fn a_reliance_that_is_not_stated_is_a_violation_whose_last_line_states_it() {
    let pair = "algorithm pair\nassumes complete\nmessage Hello\nvar heard = 0\non start: send Hello to neighbours\n\
                on Hello: heard := heard + 1\ninvariant \"few\": all(p.heard <= 3 for p in processes)\n";
    let three = "algorithm three\nassumes complete\nmessage Hello\non start: send Hello to 3\non Hello: skip\n";
    for (text, line) in [
        (slipped("chandy-lamport", "assumes fifo", ""), "assumes fifo"),
        (slipped("chang-roberts", " or not initiator", ""), "assumes all-initiate"),
        (slipped("ring-broadcast", "assumes ring", ""), "assumes ring"),
        (slipped("central-mutex", "assumes complete", ""), "assumes complete"),
        (pair.to_owned(), "assumes size(3)"),
        (three.to_owned(), "assumes size(3)"),
    ] {
        let folder = Folder::with(&[("a.jeton", &text), ("b.jeton", &format!("{text}\n{line}\n"))]);
        let printed = folder.jeton("check a.jeton --max-states 20000");
        let last = printed.stdout.lines().last().unwrap();
        assert!(
            printed.code == 1 && last.ends_with(&format!("add `{line}`.")),
            "{}",
            printed.stdout
        );
        let report = folder.json("check a.jeton --max-states 20000");
        assert_eq!(report["counterexample"]["ruled_out_by"], line);
        assert_eq!(folder.jeton("check b.jeton --max-states 20000").code, 0, "{line}");
    }
}

#[test]
fn no_assumption_is_offered_for_a_plain_mistake() {
    let report =
        checked(include_str!("../../examples/mistakes/ricart-agrawala-no-tie-break.jeton"), "");
    assert_eq!(report["verdict"], "violated");
    assert_eq!(report["counterexample"]["ruled_out_by"], Value::Null);
}

#[test]
fn a_counterexample_is_on_the_smallest_network_that_has_one() {
    for (text, on) in [
        (slipped("flooding", "announce informed", "skip"), "1-2"),
        (slipped("central-mutex", "assumes complete", ""), "1-2,2-3"),
        (
            include_str!("../../examples/mistakes/ricart-agrawala-no-tie-break.jeton").to_owned(),
            "complete:2",
        ),
    ] {
        assert_eq!(checked(&text, "")["counterexample"]["on"], on, "{text}");
    }
}

#[test]
fn what_a_model_achieves_is_demanded_and_what_it_relies_on_is_put_down_to_it() {
    let everyone = slipped("chang-roberts", " or not initiator", "");
    let report = checked(&everyone, "--like chang-roberts");
    assert_eq!(report["verdict"], "violated");
    assert_eq!(report["counterexample"]["ruled_out_by"], Value::Null);
    let printed = Folder::with(&[("a.jeton", &everyone)]).jeton("check a.jeton --like a.jeton");
    assert!(
        printed
            .stdout
            .ends_with("add `assumes all-initiate` to the model, which fails here too.\n")
    );
}

#[test]
fn a_holds_says_what_it_rests_on_and_which_tolerated_faults_it_left_out() {
    let folder = Folder::with(&[]);
    let check = "check paxos --on complete:3 --effort quick --losses 1 --set BALLOTS=1";
    let printed = folder.jeton(check).stdout;
    let beside = printed.lines().skip_while(|line| !line.starts_with("Verdict:")).skip(1);
    assert_eq!(
        Vec::from_iter(beside.take(2)),
        [
            "  It rests on BALLOTS = 1.",
            "  It tolerates crashes, restarts and duplicates, but those were never checked on 3 processes."
        ]
    );
    let report = folder.json(check);
    assert_eq!(report["constants"], json!({ "BALLOTS": "1" }));
    assert_eq!(
        report["unchecked_faults"][0],
        json!({ "fault": "crashes", "processes": 3, "checked": "never" })
    );
    let quorum = "algorithm a\nassumes complete\ntolerates crashes((n - 1) / 3)\n";
    assert_eq!(checked(quorum, "--effort quick")["unchecked_faults"][0]["processes"], 4);
    assert_eq!(checked(quorum, "")["unchecked_faults"], json!([]));
}

#[test]
fn code_that_no_case_runs_is_named_by_line() {
    let text = "algorithm a\nsolves broadcast\nassumes size(2)\nmessage Info\nmessage Spare\n\
                on start: send Info to neighbours\non Spare: announce informed\non Info:\n    if n > 2:\n        \
                send Info to me\n    else:\n        announce informed\n";
    let report = checked(text, "");
    let messages =
        report["warnings"].as_array().unwrap().iter().map(|w| w["message"].as_str().unwrap());
    let places: Vec<_> = messages.map(|message| message.split(" never").next().unwrap()).collect();
    assert_eq!(places, ["the handler at line 7", "the branch at line 10"]);
    assert_eq!(Folder::with(&[("a.jeton", text)]).jeton("check a.jeton --on ring:3").code, 2);
}

#[test]
fn the_report_says_what_was_checked_and_is_the_same_on_any_threads() {
    let folder = Folder::with(&[]);
    let [one, three] =
        [1, 3].map(|threads| folder.jeton(&format!("check ricart-agrawala --threads {threads}")));
    assert_eq!((one.code, &one.stdout), (0, &three.stdout));
    insta::assert_snapshot!(one.stdout);
    let circling = folder.json("check token-ring-mutex --max-states 20000");
    assert_eq!(circling["notes"], json!(["it sends messages for ever, even while nobody asks"]));
}

/// It takes minutes without full optimisation, so CI runs it on the release build alone.
#[test]
#[ignore = "for the release build"]
fn the_whole_catalogue_holds_with_no_warning() {
    let mut proved = Vec::new();
    for algorithm in jeton::Algorithm::catalogue() {
        let report = checked(algorithm.listing().unwrap(), "");
        assert_eq!(
            (report["verdict"].as_str(), kinds(&report)),
            (Some("holds"), vec![]),
            "{algorithm:?}"
        );
        assert!(verdicts(&report, "").contains(&"holds"), "{algorithm:?}");
        let is_proved = crate::every_n::claims(&report).iter().any(|claim| claim.1 == "proved");
        proved.extend(is_proved.then(|| algorithm.name().to_owned()));
    }
    proved.sort();
    assert_eq!(
        proved.join(" "),
        "carvalho-roucairol central-mutex chang-roberts lamport-mutex le-lann naimi-trehel raymond ricart-agrawala \
         suzuki-kasami suzuki-kasami-queue token-ring-mutex two-phase-commit"
    );
}
