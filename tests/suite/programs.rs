//! `--exec`: programs in Python and JavaScript beside their listings, and programs that misbehave.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::commands::Folder;
use crate::documents::files;

fn folder() -> Folder {
    let folder = Folder::with(&[]);
    for path in
        files("examples/programs", "py").into_iter().chain(files("examples/programs", "mjs"))
    {
        fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
    }
    assert_eq!(folder.jeton("show python -o jeton.py").code, 0);
    folder
}

/// A folder with `a.py`, whose class has this `header` and these `methods`.
fn with_class(header: &str, methods: &str) -> Folder {
    let folder = folder();
    let methods = methods.replace('\n', "\n    ");
    let text = format!(
        "import os, random, sys, time\nfrom jeton import *\nclass A(Process):\n    header = {header:?}\n    {methods}\nrun(A)\n"
    );
    folder.write("a.py", &text);
    folder
}

const A: &str = "--exec 'python3 a.py'";
const PAIR: &str = "--on complete:2 --effort quick";
const PING: &str = "algorithm a\nmessage Ping(v)\n";

#[test]
fn each_example_has_the_verdicts_and_the_costs_of_its_listing() {
    let folder = folder();
    for (name, command, cases) in [
        (
            "ricart-agrawala",
            "python3 ricart_agrawala.py",
            &["--on complete:3 --requests 2 --costs", "--on complete:2 --losses 1"][..],
        ),
        (
            "chang-roberts",
            "python3 chang_roberts.py",
            &["--on ring:4 --ids all --costs", "--on ring:3 --crashes 1"],
        ),
        (
            "paxos",
            "python3 paxos.py",
            &[
                "--on complete:2 --costs",
                "--on complete:3 --faults any",
                "--on complete:2 --set BALLOTS=3 --costs",
            ],
        ),
        ("echo", "node echo.mjs", &["--on all:4 --costs", "--on ring:3 --losses 1"]),
    ] {
        for case in cases {
            let [own, listing] = [&format!("--exec '{command}'"), name]
                .map(|subject| folder.json(&format!("check {subject} {case} --effort quick")));
            for key in ["verdict", "properties", "messages", "outcomes"] {
                assert_eq!(own[key], listing[key], "{key} of {name} {case}");
            }
        }
    }
}

#[test]
fn a_counterexample_replays_and_is_drawn_but_only_with_exec() {
    let folder = folder();
    folder.write(
        "a.py",
        &folder
            .read("ricart_agrawala.py")
            .replace("(self.last, self.me) < (stamp, sender)", "self.last < stamp"),
    );
    let report = folder.json(&format!("check {A} --like ricart-agrawala --save bug.schedule"));
    assert_eq!(
        [&report["counterexample"]["property"], &report["every_n"]],
        [&json!("exclusion"), &json!([])]
    );
    assert!(!folder.read("bug.schedule").contains("python"));
    assert_eq!(
        folder.json(&format!("run {A} --schedule bug.schedule"))["violation"]["property"],
        "exclusion"
    );
    assert_eq!(folder.jeton(&format!("draw {A} --schedule bug.schedule -o bug.svg")).stderr, "");
    assert!(folder.read("bug.svg").contains("Request"));
    let refused = folder.jeton("run --schedule bug.schedule");
    assert!(refused.code == 2 && refused.stderr.contains("--exec"), "{}", refused.stderr);
    let swept = folder
        .jeton("sweep --exec 'python3 ricart_agrawala.py' --on complete:2..4 --seeds 2 --csv");
    assert!(
        swept.code == 0 && swept.stdout.lines().count() == 4,
        "{}{}",
        swept.stdout,
        swept.stderr
    );
}

#[test]
fn a_program_without_the_module_is_told_where_to_get_it() {
    let printed =
        Folder::with(&[("mine.py", "import jeton")]).jeton("check --exec 'python3 mine.py'");
    assert!(
        printed.code == 2 && printed.stderr.contains("jeton show python -o jeton.py"),
        "{}",
        printed.stderr
    );
}

#[test]
fn a_forgotten_promise_shows_only_with_restarts() {
    let folder = folder();
    folder.write(
        "a.py",
        &folder.read("paxos.py").replace(r#"("promised", "accepted", "next")"#, r#"("next",)"#),
    );
    let verdict = |faults| {
        folder.json(&format!("check {A} --on complete:3 --effort quick --faults {faults}"))["verdict"].clone()
    };
    assert_eq!(["channels", "any"].map(verdict), ["holds", "violated"]);
}

#[test]
fn values_come_back_as_they_were_sent_and_print_goes_to_the_terminal() {
    let methods = "def __init__(self): self.kept = None\n\
        def value(self): return {(1, 'a b'): [{frozenset({2, 10}), 'x'}, 1.5, float('inf'), None, 'none', {'$set': 1, 'k': ()}, '\"#,)\\n']}\n\
        def on_start(self):\n print('hello')\n self.kept = self.value()\n self.send(self.neighbours, 'Ping', self.kept)\n\
        def on_Ping(self, j, v):\n assert v == self.kept == self.value()\n if self.choose(['it, is', 2]) != 2: return {}[self.me]";
    let folder = with_class(PING, methods);
    let printed = folder.jeton(&format!("check {A} {PAIR} --save bug.schedule"));
    assert!(
        printed.code == 1
            && printed.stdout.contains("KeyError")
            && printed.stdout.contains("a.py:13"),
        "{}{}",
        printed.stdout,
        printed.stderr
    );
    assert!(printed.stderr.contains("hello"));
    assert!(folder.jeton(&format!("run {A} --schedule bug.schedule")).stdout.contains("KeyError"));
}

#[test]
fn timers_guards_properties_and_a_problem_of_one_s_own_work() {
    let header = "problem echoed\nvar got = none\nowed input say(v in {1, 2}) when got = none and me = 1:\n got := v\n\
                  announcement heard(v):\n assert v = 1, \"not one\"\nalgorithm a\nsolves echoed\ntimer later\nmessage Ping(v)\n\
                  var ready = false\nreachable \"ready\": all(p.ready for p in processes)";
    let methods = "def __init__(self): self.ready = False\ndef on_start(self): self.set_timer(3, 'later')\n\
        def on_later(self): self.ready = True\ndef on_say(self, v): self.send(2, 'Ping', VALUE)\n\
        def accepts_Ping(self, j, v): return self.ready\ndef on_Ping(self, j, v):\n assert self.ready\n self.announce('heard', v)";
    let found = |value| {
        with_class(header, &methods.replace("VALUE", value)).json(&format!("check {A} {PAIR}"))
    };
    assert_eq!(found("1")["verdict"], "holds");
    assert!(found("v")["counterexample"]["message"].as_str().unwrap().contains("not one"));
}

#[test]
fn a_program_that_misbehaves_gets_an_error_that_names_the_step() {
    for (body, cause) in [
        ("time.sleep(60)", "no answer within 1s"),
        ("os._exit(3)", "ended without an answer"),
        ("[os.write(3, b'x' * 9999) for _ in iter(int, 1)]", "limit of 1 MiB"),
        ("os.write(3, b'ready\\n')", "no JSON object"),
        ("self.send(j, 'Pong')", "`Pong`, which its header does not declare"),
        ("self.send(j, 'Ping')", "with 0 fields"),
        ("self.announce('leader', 1)", "its problem does not have"),
        ("self.set_timer(1, 'retry')", "the timer `retry`"),
        ("self.x = random.random()", "not deterministic"),
        ("A.header += '.'; self.x = len(A.header)", "not deterministic"),
    ] {
        let methods = format!(
            "def on_start(self): self.send(self.neighbours, 'Ping', 7)\ndef on_Ping(self, j, v): print('last words'); {body}"
        );
        let folder = with_class(PING, &methods);
        for command in [
            format!("check {A} {PAIR} --max-time 1"),
            format!("run {A} --on complete:2 --max-time 1"),
        ] {
            let printed = folder.jeton(&command);
            let says = ["`receive Ping(7) from", cause, "ends with:\n  last words"]
                .map(|words| printed.stderr.contains(words));
            assert!(
                printed.code == 2 && says == [true; 3] && printed.stdout.is_empty(),
                "{body}: {}",
                printed.stderr
            );
        }
    }
    for (command, cause) in [
        ("no-such-program", "cannot start"),
        ("echo hello", "asked for its header"),
        ("python3 {}", "no file is named"),
    ] {
        assert!(
            folder().jeton(&format!("check --exec '{command}'")).stderr.contains(cause),
            "{command}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_an_interruption_or_a_kill() {
    let methods = "def on_start(self):\n if os.fork() == 0: open('child.tmp', 'w').write(str(os.getpid())); os.rename('child.tmp', 'child')\n time.sleep(60)";
    let eventually = |test: &dyn Fn() -> bool| {
        (0..500).any(|_| {
            test() || {
                std::thread::sleep(Duration::from_millis(20));
                false
            }
        })
    };
    for signal in ["-INT", "-KILL"] {
        let folder = with_class(PING, methods);
        let mut jeton = folder
            .command(&format!("check {A} {PAIR}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let written = || fs::read_to_string(folder.path().join("child")).unwrap_or_default();
        assert!(eventually(&|| !written().is_empty()));
        let status = format!("/proc/{}/status", written());
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", jeton.id())])
            .status()
            .unwrap();
        assert!(!jeton.wait().unwrap().success());
        assert!(
            eventually(
                &|| fs::read_to_string(&status).map_or(true, |status| status.contains("zombie"))
            ),
            "{signal}"
        );
    }
}

#[test]
fn a_class_is_graded_with_a_place_for_each_file_and_never_without_exec() {
    let folder = folder();
    let right = folder.read("ricart_agrawala.py");
    fs::create_dir(folder.path().join("class")).unwrap();
    folder.write("class/jeton.py", &folder.read("jeton.py"));
    folder.write("class/ada $(touch no).py", &right);
    folder.write(
        "class/bob.py",
        &right.replace("self.send(self.deferred, \"Permission\")", "print('noise')"),
    );
    folder.write("class/cy.py", "open('ran', 'w')\nimport nothing");
    assert_eq!(folder.jeton("check class").code, 2);
    assert!(folder.jeton("check class/cy.py").stderr.contains("add --exec"));
    assert!(!folder.path().join("ran").exists());
    let report =
        folder.json(&format!("check class --exec 'python3 {{}}' --like ricart-agrawala {PAIR}"));
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(results.iter().map(|row| &row["verdict"])),
        ["holds", "violated", "error"]
    );
    assert!(
        results[2]["error"].as_str().unwrap().contains("ModuleNotFoundError")
            && !folder.path().join("no").exists()
    );
}

#[test]
fn a_step_finds_its_variables_as_python_would_have_left_them() {
    for (first, claim) in [
        ("2**64 + 1", "self.a % 2 == 1"),
        ("[k / 7 * 1e-9 for k in range(99)]", "self.a == [k / 7 * 1e-9 for k in range(99)]"),
        ("frozenset({1})", "{self.a} == {frozenset({1})}"),
        ("{10: 0, 9: 0}", "list(self.a) == [9, 10]"),
        ("self.b = []", "self.a is self.b"),
        ("[[0]] * 2 + [[0]]", "self.a[0] is self.a[1] is not self.a[2]"),
    ] {
        let methods = format!(
            "def __init__(self): self.a = {first}\ndef on_start(self): self.send(self.neighbours, 'Ping', self.a)\n\
             def on_Ping(self, j, v): assert {claim} and v == self.a"
        );
        assert_eq!(
            with_class(PING, &methods).json(&format!("check {A} {PAIR}"))["verdict"],
            "holds",
            "{first}"
        );
    }
}

#[test]
fn what_jeton_cannot_follow_never_holds() {
    let judged = |claim| {
        format!(
            "algorithm a\nvar a = 0\nvar b = 0\ninvariant \"i\": all({claim} for p in processes)"
        )
    };
    for (header, methods, code, cause) in [
        (judged("p.a < p.b"), "def __init__(self): self.a, self.b = 2.5, 1.5", 1, "no order"),
        (judged("p.a < p.b"), "def __init__(self): self.a, self.b = 'z', 'b'", 1, "no order"),
        (judged("p.a != 1"), "def __init__(self): self.a, self.b = 2 / 2, 0", 1, "violated"),
        ("algorithm a\nassumes anonymous".to_owned(), "def on_start(self): self.me", 1, "`me`"),
        (PING.to_owned(), "def on_start(self): self.set_timer(1)", 1, "on_timer"),
        (
            PING.to_owned(),
            "seen = set()\ndef on_start(self): self.seen.add(1)",
            2,
            "belongs to the class",
        ),
    ] {
        let printed = with_class(&header, methods).jeton(&format!("check {A} {PAIR}"));
        let text = printed.stdout + &printed.stderr;
        assert!(printed.code == code && text.contains(cause), "{methods}: {text}");
    }
}
