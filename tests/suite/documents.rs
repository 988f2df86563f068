//! The gallery's commands, and the listings and transcripts in the manual, really do what they say.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::commands::Folder;

pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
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
        let (folder, mut violations) = (Folder::with(&[(name, &text)]), 0);
        let comments: Vec<&str> =
            text.lines().map(|line| line.trim_start_matches('#').trim()).collect();
        for pair in comments.windows(2) {
            let Some(command) = pair[0].strip_prefix("$ jeton ") else { continue };
            let report = folder.json(&command.replace("examples/mistakes/", ""));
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

/// A folder with the files that the examples take for granted.
fn furnished() -> Folder {
    let (folder, root) = (Folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")));
    let copy = |from: &Path, to: &Path| {
        fs::create_dir_all(folder.path().join(to).parent().unwrap()).unwrap();
        fs::copy(root.join(from), folder.path().join(to)).unwrap();
    };
    for path in
        [files("examples/mistakes", "jeton"), files("examples/schedules", "schedule")].concat()
    {
        copy(&path, path.strip_prefix(root).unwrap());
    }
    for (from, to) in [
        ("examples/exam.diagram", "exam.diagram"),
        ("tests/listings/ricart-agrawala.jeton", "mine.jeton"),
        ("tests/listings/ricart-agrawala.jeton", "teacher.jeton"),
        ("tests/listings/ricart-agrawala.jeton", "submissions/first.jeton"),
        ("tests/listings/ricart-agrawala.jeton", "submissions/second.jeton"),
        ("tests/fixtures/format-1/election.trace", "run.trace"),
        ("examples/history.edn", "history.edn"),
        ("tests/fixtures/format-1/exclusion.schedule", "bug.schedule"),
    ] {
        copy(Path::new(from), Path::new(to));
    }
    crate::exercises::furnish(&folder, "examples/exercises");
    let roads = r#"<graphml><key id="k" for="edge" attr.name="length"/><graph><node id="a"/><node id="b"/>
        <edge source="a" target="b"><data key="k">2</data></edge></graph></graphml>"#;
    folder.write("roads.graphml", roads);
    folder.write("backbone.graphml", roads);
    folder.write("flights.csv", "airline,origin,destination,miles\nAF,CDG,LYS,256\n");
    folder.write("roads.txt", "1 Tours Blois D952 60\n2 Blois Orléans A10 62\n");
    folder.write("server.log", "a {\"a\":1}\nstarts\n");
    folder.write("akka.log", "[a] {\"a\":1} starts\n");
    folder
}

/// Gives each line that calls `jeton` to a shell, where it must not be refused. One that needs a
/// browser, other machines or the user's own folders is only parsed.
#[cfg(unix)]
fn try_out(folder: &Folder, lines: &str) -> usize {
    let binary = crate::commands::binary();
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let calls = lines
        .lines()
        .filter_map(|line| line.trim().trim_start_matches("mpirun -n 8 ").strip_prefix("jeton "));
    let attempt = |call: &str| {
        let is_local = !["view", "node", "agent", "lock", "man", "completions", "lsp"]
            .iter()
            .any(|command| call.starts_with(command))
            && !call.contains("--over mpi");
        let words = shlex::split(call)
            .unwrap()
            .into_iter()
            .take_while(|word| !["--", "&", ">", "|"].contains(&word.as_str()));
        let output = match is_local {
            true => Command::new("sh")
                .args(["-c", &format!("jeton {call}")])
                .env("PATH", &path)
                .current_dir(folder.path())
                .output(),
            false => folder.command("").args(words).arg("--help").output(),
        };
        let output = output.unwrap();
        assert!(
            matches!(output.status.code(), Some(0 | 1 | 3)),
            "jeton {call}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    };
    calls.map(attempt).count()
}

/// Writes each `jeton`, `python` or `text` block to the file that its first line names, and runs each
/// `console` and `sh` block.
fn follow(page: &str) -> usize {
    let (folder, mut commands) = (furnished(), 0);
    for (language, block) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if language == "jeton" {
            let name = block.lines().next().unwrap().trim_start_matches("# ");
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            folder.write(name, block);
            // A listing may be wrong only to show its diagnostic. A problem is compiled with its algorithm, and a
            // student's listing with its model.
            let is_whole = block.contains("\nalgorithm") && !name.contains('/');
            let error = jeton::Listing::read(&path).unwrap().compile().err().filter(|_| is_whole);
            assert!(error.is_none() || page.contains(&format!(": {name}:")), "{block}");
        }
        if let Some(name) =
            block.strip_prefix("# ").filter(|_| ["text", "python"].contains(&language))
        {
            folder.write(name.lines().next().unwrap(), block);
        }
        #[cfg(unix)]
        if language == "sh" {
            commands += try_out(&folder, block);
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
            let output = folder.jeton(command);
            file.into_iter().for_each(|file| folder.write(file, &output.stdout));
            (printed, commands) = (output.stdout + &output.stderr, commands + 1);
        }
    }
    commands
}

#[test]
fn the_manual_prints_what_the_commands_print() {
    let pages = files("docs", "md").into_iter().chain(files(".", "md"));
    assert!(pages.map(|path| follow(&fs::read_to_string(path).unwrap())).sum::<usize>() >= 40);
}

#[test]
fn the_table_of_faults_leaves_out_no_algorithm() {
    let page = include_str!("../../docs/faults.md");
    for algorithm in jeton::Algorithm::catalogue() {
        assert!(page.contains(&format!("\n  {}  ", algorithm.name())), "{algorithm:?}");
    }
}

#[cfg(unix)]
#[test]
fn each_command_s_help_has_examples_that_work_and_is_in_the_man_page() {
    let folder = furnished();
    let (help, man) = (folder.jeton("--help").stdout, folder.jeton("man").stdout);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = commands.filter(|command| !["", "help"].contains(command)).collect();
    assert!(commands.len() >= 16);
    for command in commands.into_iter().chain([""]) {
        let help = folder.jeton(&format!("{command} --help")).stdout;
        let examples = help.split_once("Examples:\n").unwrap().1;
        assert!(examples.starts_with(&format!("  jeton {command}")), "{command}");
        try_out(&furnished(), examples);
        assert!(man.contains(&format!(".SH JETON {}", command.to_uppercase())), "{command}");
    }
    assert!(folder.jeton("completions bash").stdout.contains("--no-reduction"));
}
