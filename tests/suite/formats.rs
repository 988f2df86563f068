//! What users stored in format 1 must open, whole, in every version. Never rewrite these fixtures.
//! The agent's state is opened in `lock.rs`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::background::{Background, free_address};
use crate::commands::Desk;

fn stored() -> Desk {
    let desk = Desk::with(&[]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    for entry in fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), desk.path().join(entry.file_name())).unwrap();
    }
    desk
}

#[test]
fn schedules_replay() {
    let desk = stored();
    let exclusion = desk.json("run --schedule exclusion.schedule");
    assert_eq!(
        [&exclusion["violation"]["property"], &exclusion["steps"]],
        [&json!("exclusion"), &json!(6)]
    );
    let faults = desk.json("run --schedule faults.schedule");
    assert_eq!(
        faults["faults"],
        json!({ "losses": 6, "duplicates": 2, "crashes": 1, "restarts": 1 })
    );
    assert_eq!(faults["steps"], 31);
    let ring = desk.json("run --schedule cycle.schedule");
    assert_eq!(ring["violation"]["property"], "legitimacy");
    assert!(ring["cycle_from"].is_number());
    let roads = desk.json("run --schedule roads.schedule");
    assert_eq!(roads["outcome"]["distances"], json!({ "Le Mans": 0, "Tours": 1.5, "Blois": 1.75 }));
}

#[test]
fn a_trace_opens() {
    let desk = stored();
    let counts = &desk.json("causality election.trace")["executions"][0];
    assert_eq!([&counts["events"], &counts["ordered_pairs"]], [11, 45]);
    assert_eq!(desk.jeton("draw election.trace -o run.svg").code, 0);
    assert!(desk.read("run.svg").contains("leader"));
}

#[test]
fn listings_hold() {
    let desk = stored();
    for (listing, messages) in [("ricart-agrawala", 12), ("exploration-parallele", 8)] {
        let check = desk.json(&format!("check {listing}.jeton --on complete:3 --costs"));
        assert_eq!(check["messages"], json!({ "min": messages, "max": messages }));
    }
}

#[test]
fn members_files_make_a_cluster() {
    let (desk, [a, b]) = (stored(), [(); 2].map(|()| free_address().to_string()));
    let mut members = ["a", "b"].map(|name| {
        let file = format!("{name}.toml");
        desk.write(
            &file,
            &desk.read(&file).replace("127.0.0.1:7001", &a).replace("127.0.0.1:7002", &b),
        );
        Background::start(&desk, name, &format!("node echo --config {file}"))
    });
    assert_eq!(members.each_mut().map(Background::code), [0, 0]);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let desk = stored();
    for (command, file, written, kind) in [
        ("run --schedule", "exclusion.schedule", "#! format ", "schedule"),
        ("causality", "election.trace", "\"format\":", "trace"),
        ("check", "ricart-agrawala.jeton", "#! format ", "listing"),
        ("node echo --config", "a.toml", "format = ", "member's file"),
    ] {
        desk.write(
            file,
            &desk.read(file).replacen(&format!("{written}1"), &format!("{written}2"), 1),
        );
        let refused = desk.jeton(&format!("{command} {file}"));
        let reason = format!("the {kind} is in format 2, and this Jeton reads 1");
        assert!(refused.code == 2 && refused.stderr.contains(&reason), "{}", refused.stderr);
    }
}
