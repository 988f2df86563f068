//! The viewer's server, and the traces that it reads. The page has its own tests, in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use jeton::Algorithm;
use serde_json::Value;

use crate::commands::Folder;

pub struct Viewer {
    child: Child,
    address: String,
}

impl Viewer {
    pub fn of(folder: &Folder, subject: &str) -> Self {
        let mut command = folder.command(&format!("view {subject} --json"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].take();
        let address = url.as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');
        Self { child, address: address.to_owned() }
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = body.len();
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub fn ask(&self, request: &str, body: &str) -> Value {
        serde_json::from_str(&self.send(request, &format!("Host: {}", self.address), body).1)
            .unwrap()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let folder = Folder::with(&[("secret.txt", "secret")]);
    let viewer = Viewer::of(&folder, "echo");
    assert!(viewer.address.starts_with("127.0.0.1:"));
    let own = format!("Host: {}", viewer.address);
    for (request, headers, status) in [
        ("GET /", own.clone(), 200),
        ("POST /api/check", format!("{own}\r\nOrigin: http://{}", viewer.address), 200),
        ("GET /api/run", "Host: example.org".to_owned(), 403),
        ("GET /api/run", "Host: 127.0.0.1.example.org".to_owned(), 403),
        ("POST /api/check", format!("{own}\r\nOrigin: http://example.org"), 403),
        ("POST /api/check", format!("{own}\r\nOrigin: null"), 403),
        ("GET /secret.txt", own.clone(), 404),
        ("GET /../secret.txt", own.clone(), 404),
    ] {
        assert_eq!(viewer.send(request, &headers, "").0, status, "{request} {headers}");
    }
}

#[test]
fn taking_offered_steps_makes_a_schedule_that_replays() {
    let folder = Folder::with(&[]);
    let viewer = Viewer::of(&folder, "dfs-tree --on complete:3 --channels unordered");
    let scene = viewer.ask("GET /api/run", "");
    let mut schedule = scene["schedule"]["header"].as_str().unwrap().to_owned();
    for _ in 0..100 {
        let offers = viewer.ask("POST /api/offers", &schedule);
        let is_step = |offer: &&Value| offer["kind"] == "start" || offer["kind"] == "receive";
        let Some(offer) = offers.as_array().unwrap().iter().rfind(is_step) else { break };
        schedule += &format!("{}\n", offer["line"].as_str().unwrap());
    }
    folder.write("mine.schedule", &schedule);
    let report = folder.json("run --schedule mine.schedule");
    assert!(report["properties"].as_array().unwrap().iter().all(|p| p["verdict"] == "holds"));
    assert_eq!(report["outcome"]["parents"]["3"], "1", "the last choice is taken first");
    let error = viewer.ask("POST /api/replay", &format!("{schedule}1 receive 2\n"));
    assert!(error["error"].as_str().unwrap().contains("the channel is empty"), "{error}");
}

#[test]
fn faults_are_offered_and_drawn() {
    let folder = Folder::with(&[]);
    let viewer = Viewer::of(&folder, "flooding --on path:2");
    let schedule =
        viewer.ask("GET /api/run", "")["schedule"]["header"].as_str().unwrap().to_owned()
            + "1 start\n";
    let offers = viewer.ask("POST /api/offers", &schedule);
    let lines: Vec<&str> =
        offers.as_array().unwrap().iter().map(|o| o["line"].as_str().unwrap()).collect();
    assert_eq!(
        lines,
        ["1 crash", "2 receive 1 Info", "2 lose 1 Info", "2 duplicate 1 Info", "2 crash"]
    );
    let scene =
        viewer.ask("POST /api/replay", &format!("{schedule}2 duplicate 1\n2 receive 1\n2 crash"));
    let fates = [0, 1].map(|message| scene["messages"][message]["fate"].as_str().unwrap());
    assert_eq!(
        (fates, &scene["steps"][3]["roles"][0][1]),
        (["received", "lost"], &"crashed".into())
    );
}

#[test]
fn a_trace_shows_all_that_its_run_does_and_points_into_the_listing() {
    let folder = Folder::with(&[]);
    for algorithm in Algorithm::catalogue() {
        let name = algorithm.name();
        folder.jeton(&format!("run {name} --trace run.trace"));
        let [mut live, read] =
            [name, "run.trace"].map(|subject| Viewer::of(&folder, subject).ask("GET /api/run", ""));
        assert!(live["schedule"].take().is_object());
        // A trace does not keep the note that no problem is named.
        if algorithm.problem() == jeton::Problem::None {
            live["notes"] = serde_json::json!([]);
        }
        assert_eq!(live, read, "{name}");
        let receipts = read["steps"].as_array().unwrap().iter().filter(|s| s["kind"] == "receive");
        let listing: Vec<&str> = read["listing"].as_str().unwrap().lines().collect();
        // A message that a rule counts has no handler, nor has one that is dropped in a round.
        let may_have_none =
            listing.iter().any(|line| line.starts_with("upon ")) || read["lockstep"] == "round";
        for step in receipts.filter(|step| !(may_have_none && step["lines"].is_null())) {
            let handler = listing[step["lines"][0].as_u64().unwrap() as usize - 1];
            assert!(handler.starts_with("on "), "{name}: {handler}");
        }
    }
}

#[test]
fn a_damaged_trace_and_a_huge_run_are_refused() {
    let folder = Folder::with(&[]);
    folder.jeton("run echo --on path:2 --trace whole.trace");
    let whole = folder.read("whole.trace");
    for (text, cause) in [
        (whole.replace("\"format\":1", "\"format\":2"), "t.trace:1: the trace is in format 2"),
        (whole[..whole.len() - 9].to_owned(), "this is no line of a trace"),
        (whole[..whole.trim_end().rfind('\n').unwrap()].to_owned(), "its header says"),
        (whole.replace("\"process\":\"2\"", "\"process\":\"7\""), "no process `7`"),
    ] {
        folder.write("t.trace", &text);
        let printed = folder.jeton("view t.trace");
        assert!(printed.code == 2 && printed.stderr.contains(cause), "{}", printed.stderr);
    }
    assert!(folder.jeton("view echo --on ring:1001").stderr.contains("too large to draw"));
}

#[test]
fn an_offered_crash_is_one_step_even_before_a_start_or_a_recovery() {
    let viewer = Viewer::of(&Folder::with(&[]), "raft");
    let mut schedule =
        viewer.ask("GET /api/run", "")["schedule"]["header"].as_str().unwrap().to_owned();
    let kinds = ["crash", "restart", "crash", "restart", "recover", "crash"];
    for kind in kinds {
        let offers = viewer.ask("POST /api/offers", &schedule);
        let is_meant = |offer: &&Value| offer["kind"] == kind && offer["process"] == 0;
        let offer = offers.as_array().unwrap().iter().find(is_meant).unwrap();
        schedule += &format!("{}\n", offer["line"].as_str().unwrap());
    }
    let scene = viewer.ask("POST /api/replay", &schedule);
    let taken = scene["steps"].as_array().unwrap().iter().map(|step| &step["kind"]);
    assert_eq!(Vec::from_iter(taken), kinds);
}

#[test]
fn what_the_catalogue_shows_is_among_its_variables() {
    let (folder, mut showing) = (Folder::with(&[]), 0);
    for algorithm in Algorithm::catalogue() {
        let lines = algorithm.listing().unwrap().lines();
        let Some(names) = lines.filter_map(|line| line.strip_prefix("show ")).next() else {
            continue;
        };
        let scene = Viewer::of(&folder, algorithm.name()).ask("GET /api/run", "");
        assert_eq!(scene["show"], Value::from_iter(names.split(", ")));
        let variables = scene["processes"][0]["variables"].as_array().unwrap();
        for name in names.split(", ") {
            assert!(variables.iter().any(|variable| variable[0] == name), "{algorithm:?}: {name}");
        }
        showing += 1;
    }
    assert!(showing > 10);
}

#[test]
fn the_progress_of_a_check_only_rises() {
    let folder = Folder::with(&[]);
    // The ladder makes many searches of this, and each begins with an empty store.
    let viewer = Viewer::of(&folder, "ricart-agrawala --on complete:3 --max-time 4");
    let mut counts = Vec::new();
    std::thread::scope(|scope| {
        let check = scope.spawn(|| viewer.ask("POST /api/check", ""));
        while !check.is_finished() {
            counts.push(viewer.ask("GET /api/progress", "").as_u64().unwrap());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    });
    counts.push(viewer.ask("GET /api/progress", "").as_u64().unwrap());
    assert!(counts.is_sorted() && counts.last() > Some(&0), "{counts:?}");
}

#[test]
fn a_trace_is_told_in_french_as_its_run_is() {
    let folder = Folder::with(&[]);
    let schedule = "1 start\n1 request\n2 duplicate 1\n2 lose 1\n2 receive 1\n1 receive 2\n2 crash";
    folder.write("a.schedule", schedule);
    let run = "ricart-agrawala --on complete:2 --schedule a.schedule";
    folder.jeton(&format!("run {run} --trace a.trace"));
    let [live, read] = [run, "a.trace"].map(|subject| {
        Viewer::of(&folder, &format!("{subject} --lang fr")).ask("GET /api/run", "")
    });
    assert_eq!(live["steps"], read["steps"]);
    let steps = read["steps"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(steps.iter().map(|step| step["text"].as_str().unwrap())),
        [
            "démarrage",
            "demande",
            "duplique Request(1) venant de 1",
            "perd Request(1) venant de 1",
            "démarrage",
            "reçoit Request(1) de 1",
            "reçoit Permission de 2",
            "panne"
        ]
    );
    assert_eq!([&steps[6]["announced"][0], &steps[6]["announced_keys"][0]], ["dedans", "inside"]);
    assert_eq!(steps[1]["changes"].as_array().unwrap().last().unwrap()[0], "suspendu en");
    assert_eq!(live["title"], "ricart-agrawala sur complete:2");
    assert_eq!(live["schedule"]["key"], "ricart-agrawala on complete:2");
}

#[test]
fn a_page_is_told_the_language_if_that_is_french_or_asked_for() {
    let folder = Folder::with(&[]);
    folder.jeton("show echo --french -o mine.jeton");
    for (subject, opening) in [
        ("echo", "<html lang=\"en\">"),
        ("mine.jeton", "<html lang=\"en\" data-spoken=\"fr\">"),
        ("mine.jeton --lang en", "<html lang=\"en\" data-spoken=\"en\">"),
    ] {
        folder.jeton(&format!("draw {subject} -o run.html"));
        assert!(folder.read("run.html").contains(opening), "{subject}");
    }
}
