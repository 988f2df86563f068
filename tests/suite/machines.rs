//! Runs on real processes: over TCP on this machine, and as the members of a cluster.

use std::io::Write;
use std::net::{SocketAddr, TcpListener, TcpStream};

use jeton::Algorithm;
use serde_json::json;

use crate::background::{Background, free_address, until};
use crate::commands::Folder;

/// Every process is busy for ever.
const ENDLESS: &str = "ricart-agrawala --requests 1000000 --max-steps 1000000000";

fn replays(folder: &Folder, options: &str) -> serde_json::Value {
    let real = folder.json(&format!("run {options} --over tcp --save real.schedule"));
    assert_eq!(real, folder.json("run --schedule real.schedule"), "{options}");
    real
}

#[test]
fn a_real_run_of_each_algorithm_holds_and_replays() {
    let folder = Folder::with(&[]);
    let sends =
        |algorithm: &Algorithm| !algorithm.assumptions().contains(&jeton::Assumption::SharedState);
    for algorithm in Algorithm::catalogue().into_iter().filter(sends) {
        let name = algorithm.name();
        folder.write("twin.jeton", &folder.jeton(&format!("show {name}")).stdout);
        for algorithm in [name, "twin.jeton"] {
            let real = replays(&folder, algorithm);
            assert_eq!(
                [&real["verdict"], &real["unjudged"]],
                [&json!("holds"), &json!([])],
                "{name}"
            );
        }
    }
}

#[test]
fn a_real_run_takes_the_options_of_a_simulated_one() {
    let folder = Folder::with(&[("roads.csv", "from,to,km\na,b,1.5\nb,c,0.25\nc,a,4\n")]);
    let turns = replays(&folder, "ricart-agrawala --requests 2 --load sequential --requesters 1,3");
    assert_eq!(turns["outcome"]["entries"], json!(["1", "3", "1", "3"]));
    let roads = replays(&folder, "bellman-ford --on roads.csv --weight km --initiators c");
    assert_eq!(roads["outcome"]["distances"], json!({ "a": 1.75, "b": 0.25, "c": 0 }));
    assert_eq!(replays(&folder, "chang-roberts --ids descending")["outcome"]["leader"], "1");
    assert_eq!(
        replays(&folder, "echo --on grid:4x4 --channels unordered")["messages"]["total"],
        66
    );

    folder.write("slow.jeton", "algorithm slow\non start: set timer 600000\non timer: skip");
    assert_eq!(replays(&folder, "slow.jeton --on path:2 --channels registers")["steps"], 4);

    let cut = folder.jeton("run ricart-agrawala --over tcp --requests 1000 --max-steps 40");
    assert_eq!(cut.code, 3, "{}", cut.stderr);
    for (options, cause) in [("--lose 0.1", "faults"), ("--on ring:257", "256 processes")] {
        let refused = folder.jeton(&format!("run echo --over tcp {options}"));
        assert!(refused.code == 2 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn a_wrong_algorithm_fails_for_real_too() {
    let head = "algorithm wrong\nsolves mutual-exclusion\n";
    for (body, property) in [
        ("var x = 0\non request:\n    await x = 1\n", "served"),
        ("var x = 0\non request:\n    x := 1 / x\n", "no-error"),
    ] {
        let folder = Folder::with(&[("wrong.jeton", &format!("{head}{body}"))]);
        assert_eq!(replays(&folder, "wrong.jeton")["violation"]["property"], property);
    }
}

#[cfg(unix)]
mod limits {
    use super::*;
    use crate::background::after_setup;

    /// The exit code and standard error.
    fn outcome(folder: &Folder, setup: &str, line: &str) -> (Option<i32>, String) {
        let output = after_setup(folder, setup, line).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn a_low_soft_limit_on_open_files_is_raised() {
        let ended =
            outcome(&Folder::with(&[]), "ulimit -Sn 24", "run echo --on ring:16 --over tcp");
        assert_eq!(ended, (Some(0), String::new()));
    }

    #[test]
    fn a_low_hard_limit_is_refused_with_one_that_is_enough() {
        let (folder, _) = cluster();
        let refusal = |line| {
            let (code, stderr) = outcome(&folder, "ulimit -n 14", line);
            assert!(
                code == Some(2) && stderr.contains("open files, and the limit is 14"),
                "{stderr}"
            );
            stderr
        };
        refusal("node echo --config lab/a.toml");
        refusal("agent --config lab/a.toml");
        let run = "run echo --on complete:12 --over tcp";
        let refusal = refusal(run);
        let needed = refusal.split_once("needs ").unwrap().1.split(' ').next().unwrap();
        assert_eq!(outcome(&folder, &format!("ulimit -n {needed}"), run), (Some(0), String::new()));
    }

    #[test]
    fn a_cluster_that_cannot_be_written_leaves_no_file() {
        let (folder, init) = (Folder::with(&[]), "cluster init lab a=127.0.0.1:1 b=127.0.0.1:2");
        let (code, stderr) = outcome(&folder, "trap '' XFSZ && ulimit -f 1", init);
        assert!(code == Some(2) && stderr.contains("lab/a.toml: cannot write"), "{stderr}");
        assert_eq!(folder.path().join("lab").read_dir().unwrap().count(), 0);
        assert_eq!(folder.jeton(init).code, 0);
    }
}

#[cfg(target_os = "linux")]
mod children {
    use std::fs;
    use std::process::Command;

    use super::*;

    /// Starts an endless run, and returns it with its three children once they are all linked.
    fn start_with_children(folder: &Folder) -> (Background, Vec<String>) {
        let parent = Background::start(folder, "parent", &format!("run {ENDLESS} --over tcp"));
        let sockets = |child: &String| {
            let files = fs::read_dir(format!("/proc/{child}/fd")).into_iter().flatten().flatten();
            let targets = files.filter_map(|file| fs::read_link(file.path()).ok());
            targets.filter(|target| target.to_string_lossy().starts_with("socket:")).count()
        };
        let mut children = Vec::new();
        until("three children are linked", || {
            let processes = fs::read_dir("/proc").unwrap().flatten();
            let is_child = |id: &String| {
                fs::read_to_string(format!("/proc/{id}/status"))
                    .is_ok_and(|status| status.contains(&format!("PPid:\t{}\n", parent.id())))
            };
            children = processes
                .map(|entry| entry.file_name().into_string().unwrap())
                .filter(is_child)
                .collect();
            children.len() == 3 && children.iter().all(|child| sockets(child) >= 4)
        });
        (parent, children)
    }

    fn have_ended(children: &[String]) -> bool {
        let state = |child| fs::read_to_string(format!("/proc/{child}/stat")).ok();
        children.iter().filter_map(state).all(|state| state.contains(") Z"))
    }

    #[test]
    fn a_dead_node_is_named() {
        let folder = Folder::with(&[]);
        let (mut parent, children) = start_with_children(&folder);
        Command::new("sh").args(["-c", &format!("kill -9 {}", children[1])]).status().unwrap();
        assert_eq!(parent.code(), 2);
        assert!(parent.printed().contains("process 2 is dead"), "{}", parent.printed());
        assert!(have_ended(&children));
    }

    #[test]
    fn a_frozen_node_is_named() {
        let folder = Folder::with(&[]);
        let (mut parent, children) = start_with_children(&folder);
        Command::new("sh").args(["-c", &format!("kill -STOP {}", children[1])]).status().unwrap();
        assert_eq!(parent.code(), 2);
        assert!(parent.printed().contains("process 2 is dead or cut off"), "{}", parent.printed());
        assert!(have_ended(&children));
    }

    #[test]
    fn no_child_outlives_a_killed_command() {
        let folder = Folder::with(&[]);
        let (parent, children) = start_with_children(&folder);
        drop(parent);
        until("the children end", || have_ended(&children));
    }
}

/// Writes `lab/a.toml`, `lab/b.toml` and `lab/c.toml`, and the same members under other keys.
/// Returns the first one's address.
fn cluster() -> (Folder, SocketAddr) {
    let (folder, [a, b, c]) = (Folder::with(&[]), [(); 3].map(|()| free_address()));
    for cluster in ["lab", "other"] {
        let init = format!("cluster init {cluster} a={a} b={b} c={c}");
        assert_eq!(folder.jeton(&init).code, 0);
    }
    (folder, a)
}

fn member(folder: &Folder, name: &str, options: &str) -> Background {
    Background::start(folder, name, &format!("node {options} --config lab/{name}.toml"))
}

#[test]
fn members_start_in_any_order_and_the_first_reports() {
    let (folder, _) = cluster();
    let mut c = member(&folder, "c", "chang-roberts");
    c.await_words("waiting for a");
    let mut a = member(&folder, "a", "chang-roberts --save real.schedule");
    a.await_words("waiting for b");
    let mut b = member(&folder, "b", "chang-roberts");
    assert_eq!([a.code(), b.code(), c.code()], [0; 3]);
    assert!(a.printed().contains("Verdict: holds") && !b.printed().contains("Verdict"));
    assert_eq!(folder.json("run --schedule real.schedule")["outcome"]["leader"], "c");
}

#[test]
fn a_member_s_file_may_be_indented() {
    let (folder, _) = cluster();
    for (name, indent, end) in [("a", "    ", "\n"), ("b", "\t", " \r\n")] {
        let file = format!("lab/{name}.toml");
        let text = folder.read(&file);
        folder.write(&file, &String::from_iter(text.lines().flat_map(|line| [indent, line, end])));
    }
    let members = ["a", "b", "c"].map(|name| member(&folder, name, "echo"));
    assert_eq!(members.map(|mut member| member.code()), [0; 3]);
}

#[test]
fn strangers_and_garbage_are_refused_and_harm_no_one() {
    let (folder, first) = cluster();
    let mut a = member(&folder, "a", "echo");
    a.await_words("waiting for");
    let connect = || TcpStream::connect(first).unwrap();
    let _silent: Vec<_> = (0..20).map(|_| connect()).collect();
    connect().write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    _ = connect().write_all(&[0xff; 100_000]);

    for (line, theirs, ours) in [
        ("echo --config other/b.toml", "another cluster", "another cluster"),
        ("tarry --config lab/b.toml", "it runs echo, not tarry", "it runs tarry, not echo"),
        ("echo --on path:3 --config lab/b.toml", "network or options", "network or options"),
    ] {
        let refused = folder.jeton(&format!("node {line}"));
        assert!(refused.code == 2 && refused.stderr.contains(theirs), "{}", refused.stderr);
        a.await_words(ours);
    }
    let (mut b, mut c) = (member(&folder, "b", "echo"), member(&folder, "c", "echo"));
    assert_eq!([a.code(), b.code(), c.code()], [0; 3]);
}

#[test]
fn a_member_s_file_is_private_and_never_replaced() {
    let (folder, _) = cluster();
    let text = folder.read("lab/a.toml");
    let again = folder.jeton("cluster init lab a=127.0.0.1:1");
    assert_eq!((again.code, folder.read("lab/a.toml")), (2, text.clone()));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            folder.path().join("lab/a.toml").metadata().unwrap().permissions().mode() & 0o077,
            0
        );
    }
    for (damaged, cause) in [
        (text.replace("format = 1", "format = 2"), "format 2"),
        (text.replacen("name = \"a\"", "name = \"z\"", 1), "unknown member"),
        (text.replace("key = ", "key "), "line"),
        (text.replace("BEGIN PRIVATE", "BEGIN"), "`tls.key` is not valid PEM"),
        (text.replacen("BEGIN CERTIFICATE", "", 1), "`tls.authority` is not valid PEM"),
        (text.replacen("name = \"a\"", "name = \"b\"", 1), "not that of member number 2"),
    ] {
        folder.write("bad.toml", &damaged);
        let refused = folder.jeton("node echo --config bad.toml");
        assert!(refused.stderr.starts_with("error: bad.toml: "), "{}", refused.stderr);
        assert!(refused.code == 2 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn a_member_that_never_starts_is_named_at_the_earliest_time_limit() {
    for (first, second) in [("--max-time 3", ""), ("", "--max-time 3")] {
        let (folder, _) = cluster();
        let b = member(&folder, "b", &format!("echo {second}"));
        b.await_words("waiting for a");
        for mut member in [member(&folder, "a", &format!("echo {first}")), b] {
            assert_eq!(member.code(), 3, "{}", member.printed());
            member.await_words("the time limit of 3s came while waiting for c");
        }
    }
}

#[test]
fn a_first_member_that_never_starts_or_never_answers_is_named() {
    let (folder, first) = cluster();
    let alone = |cause: &str| {
        let mut b = member(&folder, "b", "echo --max-time 500ms");
        assert_eq!(b.code(), 3);
        b.await_words(&format!(
            "the time limit of 500ms came while waiting for a at {first}: {cause}"
        ));
    };
    alone("");
    let _deaf = TcpListener::bind(first).unwrap();
    alone("it does not answer");
}

#[test]
fn the_time_limit_of_any_member_ends_the_run_for_all() {
    let (folder, _) = cluster();
    folder.write("slow.jeton", "algorithm slow\non start: set timer 600000\non timer: skip");
    let [a, b] = ["a", "b"].map(|name| member(&folder, name, "slow.jeton"));
    a.await_words("waiting for c");
    for mut member in [a, b, member(&folder, "c", "slow.jeton --max-time 2")] {
        assert_eq!(member.code(), 3, "{}", member.printed());
        member.await_words("the time limit of 2s");
    }
}

/// The timer outlasts the silence after which a link counts as broken.
#[test]
fn links_that_are_merely_idle_stay_open() {
    let folder = Folder::with(&[(
        "idle.jeton",
        "algorithm idle\non start: set timer 18000\non timer: skip",
    )]);
    assert_eq!(replays(&folder, "idle.jeton --on path:2")["steps"], 4);
}
