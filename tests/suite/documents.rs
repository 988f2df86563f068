//! The gallery's commands, and the listings and transcripts in the manual, really do what they say.

use std::fs;
use std::path::{Path, PathBuf};

use crate::commands::Desk;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|e| e == extension))
        .collect()
}

#[test]
fn each_classic_mistake_shows_as_its_comment_says() {
    let gallery = files("examples/mistakes", "jeton");
    assert!(gallery.len() >= 10);
    for path in gallery {
        let (text, name) =
            (fs::read_to_string(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        let (desk, mut violations) = (Desk::with(&[(name, &text)]), 0);
        let comments: Vec<&str> =
            text.lines().map(|line| line.trim_start_matches('#').trim()).collect();
        for pair in comments.windows(2) {
            let Some(command) = pair[0].strip_prefix("$ jeton ") else { continue };
            let report = desk.json(&command.replace("examples/mistakes/", ""));
            let property = report["counterexample"]["property"]
                .as_str()
                .map(|property| format!(": {property}"));
            violations += usize::from(property.is_some());
            assert_eq!(
                format!("{}{}", report["verdict"].as_str().unwrap(), property.unwrap_or_default()),
                pair[1],
                "{command}"
            );
        }
        assert!(violations > 0, "{name}");
    }
}

/// Writes each `jeton` or `text` block to the file that its first line names, and runs each
/// `console` block.
fn follow(page: &str) -> usize {
    let (desk, mut commands) = (Desk::with(&[]), 0);
    for (language, block) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if language == "jeton" {
            // A listing may be wrong only to show its diagnostic.
            let error = jeton::Listing::new(block).compile().err();
            assert!(error.is_none_or(|error| page.contains(error.help().unwrap())), "{block}");
            desk.write(block.lines().next().unwrap().trim_start_matches("# "), block);
        }
        if let Some(name) = block.strip_prefix("# ").filter(|_| language == "text") {
            desk.write(name.lines().next().unwrap(), block);
        }
        let mut printed = String::new();
        for line in block.lines().filter(|_| language == "console") {
            let Some(command) = line.strip_prefix("$ jeton ") else {
                assert!(
                    line.trim() == "…" || printed.contains(line.trim_end()),
                    "`{line}` is not in:\n{printed}"
                );
                continue;
            };
            let (command, file) = command
                .split_once(" > ")
                .map_or((command, None), |(command, file)| (command, Some(file)));
            let output = desk.jeton(command);
            file.into_iter().for_each(|file| desk.write(file, &output.stdout));
            (printed, commands) = (output.stdout + &output.stderr, commands + 1);
        }
    }
    commands
}

#[test]
fn the_manual_prints_what_the_commands_print() {
    let pages = files("docs", "md").into_iter().chain(files(".", "md"));
    assert!(pages.map(|path| follow(&fs::read_to_string(path).unwrap())).sum::<usize>() >= 8);
}

#[test]
fn the_table_of_faults_leaves_out_no_algorithm() {
    let page = include_str!("../../docs/faults.md");
    for algorithm in jeton::Algorithm::catalogue() {
        assert!(page.contains(&format!("\n  {}  ", algorithm.name())), "{algorithm:?}");
    }
}
