//! What users stored in format 1 must open, whole, in every version. Never rewrite these fixtures.
//! The agent's state is opened in `lock.rs`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::background::{Background, free_address};
use crate::commands::Folder;

fn stored() -> Folder {
    copy_of("format-1")
}

fn copy_of(name: &str) -> Folder {
    let folder = Folder::with(&[]);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    for entry in fs::read_dir(fixtures).unwrap().flatten().filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn schedules_replay() {
    let folder = stored();
    let exclusion = folder.json("run --schedule exclusion.schedule");
    assert_eq!(
        [&exclusion["violation"]["property"], &exclusion["steps"]],
        [&json!("exclusion"), &json!(6)]
    );
    let faults = folder.json("run --schedule faults.schedule");
    assert_eq!(
        faults["faults"],
        json!({ "losses": 6, "duplicates": 2, "crashes": 1, "restarts": 1 })
    );
    assert_eq!(faults["steps"], 31);
    let ring = folder.json("run --schedule cycle.schedule");
    assert_eq!(ring["violation"]["property"], "legitimacy");
    assert!(ring["cycle_from"].is_number());
    let roads = folder.json("run --schedule roads.schedule");
    assert_eq!(roads["outcome"]["distances"], json!({ "Le Mans": 0, "Tours": 1.5, "Blois": 1.75 }));
}

#[test]
fn schedules_with_faults_and_cycles_replay_to_their_last_step() {
    let folder = copy_of("format-1-faults");
    for (name, steps, messages, broken, cycle_from) in [
        ("any-faults", 24, 18, Some("agreement"), None),
        ("bully", 26, 15, None, None),
        ("chandra-toueg", 18, 15, None, None),
        ("crash-in-flight", 3, 0, Some("decided"), None),
        ("crash", 4, 3, Some("done"), None),
        ("raft", 22, 14, None, None),
        ("restart-loses-inbox", 7, 2, Some("no-error"), None),
        ("restarted-leader", 9, 3, None, None),
        ("shifted-stamps", 17, 1, Some("served"), Some(11)),
        ("starvation", 13, 4, Some("served"), Some(6)),
        ("suspicion", 7, 5, Some("agreement"), None),
        ("timed-restart", 9, 3, Some("served"), None),
    ] {
        let run = folder.json(&format!("run --schedule {name}.schedule"));
        let found = [&run["steps"], &run["messages"]["total"], &run["violation"]["property"]];
        assert_eq!(json!(found), json!([steps, messages, broken]), "{name}");
        assert_eq!(run["cycle_from"], json!(cycle_from), "{name}");
    }
    assert_eq!(folder.jeton("draw bully.trace -o run.svg").code, 0);
    assert!(folder.read("run.svg").contains("restart"));
}

#[test]
fn schedules_and_traces_of_rounds_liars_daemons_and_the_board_replay() {
    let folder = copy_of("format-1-models");
    for (name, steps, broken) in [
        ("board", 8, Some("exclusion")),
        ("liars", 57, Some("totality")),
        ("rounds", 21, None),
        ("coins", 21, None),
        ("daemon", 7, None),
    ] {
        let run = folder.json(&format!("run --schedule {name}.schedule"));
        assert_eq!(
            json!([run["steps"], run["violation"]["property"]]),
            json!([steps, broken]),
            "{name}"
        );
        let drawn = folder.jeton(&format!("draw {name}.trace -o run.svg"));
        assert!(drawn.code < 2 && folder.read("run.svg").contains("<svg"), "{}", drawn.stderr);
    }
}

#[test]
fn a_trace_opens() {
    let folder = stored();
    let counts = &folder.json("causality election.trace")["executions"][0];
    assert_eq!([&counts["events"], &counts["ordered_pairs"]], [11, 45]);
    assert_eq!(folder.jeton("draw election.trace -o run.svg").code, 0);
    assert!(folder.read("run.svg").contains("leader"));
}

#[test]
fn listings_hold() {
    let folder = stored();
    for (listing, messages) in [("ricart-agrawala", 12), ("exploration-parallele", 8)] {
        let check =
            folder.json(&format!("check {listing}.jeton --on complete:3 --effort quick --costs"));
        assert_eq!(check["messages"], json!({ "min": messages, "max": messages }));
    }
}

#[test]
fn members_files_make_a_cluster() {
    let (folder, [a, b]) = (stored(), [(); 2].map(|()| free_address().to_string()));
    let mut members = ["a", "b"].map(|name| {
        let file = format!("{name}.toml");
        folder.write(
            &file,
            &folder.read(&file).replace("127.0.0.1:7001", &a).replace("127.0.0.1:7002", &b),
        );
        Background::start(&folder, name, &format!("node echo --config {file}"))
    });
    assert_eq!(members.each_mut().map(Background::code), [0, 0]);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let folder = stored();
    for (command, file, written, kind) in [
        ("run --schedule", "exclusion.schedule", "#! format ", "schedule"),
        ("causality", "election.trace", "\"format\":", "trace"),
        ("check", "ricart-agrawala.jeton", "#! format ", "listing"),
        ("node echo --config", "a.toml", "format = ", "member's file"),
    ] {
        folder.write(
            file,
            &folder.read(file).replacen(&format!("{written}1"), &format!("{written}2"), 1),
        );
        let refused = folder.jeton(&format!("{command} {file}"));
        let reason = format!("the {kind} is in format 2, and this Jeton reads 1");
        assert!(refused.code == 2 && refused.stderr.contains(&reason), "{}", refused.stderr);
    }
}
