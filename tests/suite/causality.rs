//! Happened-before in traces, logs and typed diagrams.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::commands::Folder;

const EXAM: &str = include_str!("../../examples/exam.diagram");
const LOG: &str = "a {\"a\":1}\nhello\nb {\"b\":1, \"a\":0}\nup\nb {\"a\":1, \"b\":2}\nheard\n\
                   a {\"a\":2}\nidle\n";

fn answer(name: &str, text: &str, options: &str) -> Value {
    Folder::with(&[(name, text)]).json(&format!("causality {name} {options}"))["executions"][0]
        .take()
}

#[test]
fn an_exam_diagram_gets_its_answers() {
    let folder = Folder::with(&[("exam.diagram", EXAM)]);
    let plain = folder.jeton("causality exam.diagram").stdout;
    let asked = folder.jeton("causality exam.diagram --history e --compare c e --cut a,e").stdout;
    insta::assert_snapshot!(
        plain + &asked + &folder.jeton("causality exam.diagram --cut 2,1,0").stdout
    );
    for (pair, relation) in
        [("a e", "before"), ("c,d", "after"), ("c e", "concurrent"), ("1:1 a", "same")]
    {
        assert_eq!(
            answer("e.diagram", EXAM, &format!("--compare {pair}"))["compare"]["relation"],
            relation
        );
    }
}

#[test]
fn a_diagram_reads_the_same_however_it_is_typed() {
    let stamps = |text| answer("d.diagram", text, "--stamps");
    let clean = stamps("a: 1 local\nb: 1 send m to 2\nc: 2 receive m\n");
    assert_eq!(clean["stamps"][2]["vector"], json!({ "1": 2, "2": 1 }));
    for text in [
        "\u{feff}2 RECEIVE m c\r\n\r\n1\tLocal a # first\r\n1 send m to 2 b",
        "1 local as a\r1 sends m to 2 as b\r2 receives m from 1 as c\r",
        "a = 1 interne\nb = 1 envoie m à 2\nc = 2 reçoit m de 1\n",
        "a;1;local;;;\nb;1;send;m;to;2\n;;;;;\nc;2;receive;m;;\n",
    ] {
        assert_eq!(stamps(text), clean, "{text}");
    }
    let order = answer("d.txt", "p10 send m to p2 and p9\np9 receive m\np2 receive m", "--order");
    assert_eq!(order["order"], json!(["p10:1", "p2:1", "p9:1"]));
}

#[test]
fn a_log_reads_the_same_in_every_convention() {
    let clean = answer("a.log", LOG, "--stamps");
    assert_eq!([&clean["events"], &clean["ordered_pairs"], &clean["concurrent_pairs"]], [4, 3, 3]);
    let events = LOG.lines().tuples().collect_vec();
    let joined = |write: fn(&(&str, &str)) -> String| events.iter().rev().map(write).join("");
    let one_line = joined(|(clock, text)| format!("[{text}] {clock}\n"));
    let expression = r"\[(?<event>.*)\] (?<host>\w+) (?<clock>.*)";
    for (text, options) in [
        (LOG.replace('\n', " \r\n\r\n").replace(" \r\n\r\n", "\r\n"), String::new()),
        (LOG.replace('\n', "\n\n").replace("}\n", "}  \n"), String::new()),
        (LOG.replace('"', "\\\""), String::new()),
        (joined(|(clock, text)| format!("{text}\n{clock}\n")), String::new()),
        (format!("{expression}\n\n{one_line}"), String::new()),
        (format!("{expression}\r\n{one_line}"), String::new()),
        (one_line.clone(), format!("--regex '{expression}'")),
    ] {
        let report =
            Folder::with(&[("a.log", &text)]).json(&format!("causality a.log --stamps {options}"));
        assert_eq!(
            (&report["executions"], &report["notes"]),
            (&json!([clean]), &json!([])),
            "{text}"
        );
    }
}

#[test]
fn executions_are_counted_apart_and_stray_lines_are_named() {
    let text = format!("-- one\n{LOG}stray\n-- two\na {{\"a\":1}}\nalone\n");
    let headed = format!("(?<host>\\S*) (?<clock>{{.*}})\\n(?<event>.*)\n^-- (?<trace>.*)\n{text}");
    let folder = Folder::with(&[("a.log", &text), ("b.log", &headed)]);
    let report = folder.json("causality a.log --delimiter '^-- (?<trace>.*)'");
    let second = json!({ "hosts": 1, "events": 1, "ordered_pairs": 0, "concurrent_pairs": 0, "label": "two", "fifo": null, "causal": null });
    assert_eq!(
        (&report["executions"][0]["events"], &report["executions"][1]),
        (&json!(4), &second)
    );
    assert_eq!(report["notes"], json!(["line 10 matches no event, and is skipped: `stray`"]));
    assert_eq!(folder.json("causality b.log")["executions"], report["executions"]);
    assert_eq!(folder.json("causality b.log --execution 2")["executions"], json!([second]));
    assert!(folder.jeton("causality b.log --history a:1").stderr.contains("--execution"));
}

#[test]
fn what_no_run_could_do_is_refused_by_line() {
    let log = |clocks: &str| {
        clocks.split(';').map(|clock| format!("{clock}\ntext\n")).join("").replace('\'', "\"")
    };
    let logs = [
        "a {'a':1};a {'a':3}",
        "a {'a':1};a {'a':1}",
        "a {'a':0}",
        "a {'a':1,'c':1}",
        "a {'a':1};b {'a':2,'b':1}",
        "a {'a':1,'b':1};b {'a':1,'b':1}",
        "a {'a':1};b {'a':1,'b':1};b {'b':2}",
        "a {'a':1};b {'a':1,'b':1};c {'b':1,'c':1}",
        "a {'a':-1}",
        "a {'a':1};a 'a':2;a {'a':3}",
        "nothing",
        "(?<clock>.*)",
        "(?<host>.*) (?<clock>[)",
    ];
    let diagrams = [
        "1 local\n1 receive n\n1 send m to 2\n2 receive m\n2 send n to 1",
        "1 send m to 2\n3 receive m",
        "1 send m to 2\n2 receive m\n2 receive m",
        "1 send m to 3\n2 send m to 3\n3 receive m",
        "1 send m to 2, 3",
        "1 local a\n2 local a",
        "Exercise 3\n1 local",
        "",
    ];
    let questions = ["--history z", "--history 1:9", "--cut a,b", "--cut 1,1", "--compare a"];
    let cases = (logs.map(|clocks| ("x.log", log(clocks), "")).into_iter())
        .chain(diagrams.map(|text| ("x.diagram", text.to_owned(), "")))
        .chain(questions.map(|question| ("x.diagram", EXAM.to_owned(), question)));
    let mut errors = cases.map(|(name, text, options)| {
        let printed = Folder::with(&[(name, &text)]).jeton(&format!("causality {name} {options}"));
        assert_eq!((printed.code, printed.stdout.as_str()), (2, ""), "{text}");
        printed.stderr
    });
    insta::assert_snapshot!(errors.join(""));
}

/// Every answer about a run, and about its log, against the plain comparison of its trace's vectors.
#[test]
fn answers_agree_with_comparing_every_pair_of_vectors() {
    type Vector = BTreeMap<String, u64>;
    let below = |a: &Vector, b: &Vector| a != b && a.iter().all(|(p, n)| b.get(p) >= Some(n));
    let folder = Folder::with(&[]);
    for seed in 0..4 {
        folder.jeton(&format!(
            "run ricart-agrawala --channels unordered --seed {seed} --trace r.trace"
        ));
        let trace = folder.read("r.trace");
        let steps = trace.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap());
        let events: BTreeMap<String, Vector> = steps
            .map(|step| {
                let process = step["process"].as_str().unwrap();
                let name = format!("{process}:{}", step["vector"][process]);
                (name, serde_json::from_value(step["vector"].clone()).unwrap())
            })
            .collect();
        let line = |(name, vector): (&String, _)| format!("{} {}\nx\n", &name[..1], json!(vector));
        folder.write("r.log", &events.iter().rev().map(line).join(""));
        let ordered =
            events.values().cartesian_product(events.values()).filter(|(a, b)| below(a, b));
        let ordered = ordered.count();
        let (name, edge) = (format!("2:{}", seed + 3), [seed + 2, 4, 5 - seed]);
        let past = events.keys().filter(|other| below(&events[*other], &events[&name]));
        let future = events.keys().filter(|other| below(&events[&name], &events[*other]));
        let expected = [past.cloned().collect_vec(), future.cloned().collect_vec()];
        let is_consistent = (1..).zip(edge).all(|(process, count)| {
            let vector = &events[&format!("{process}:{count}")];
            vector.iter().all(|(other, &n)| n <= edge[other.parse::<usize>().unwrap() - 1])
        });
        for file in ["r.trace", "r.log"] {
            let cut = edge.iter().join(",");
            let line = format!("causality {file} --stamps --history {name} --cut {cut}");
            let report = folder.json(&line)["executions"][0].take();
            assert_eq!(report["ordered_pairs"], ordered);
            assert_eq!(report["cut"]["consistent"], is_consistent);
            for stamp in report["stamps"].as_array().unwrap() {
                assert_eq!(stamp["vector"], json!(events[stamp["event"].as_str().unwrap()]));
            }
            let found = ["past", "future"].map(|key| {
                let names = report["history"][key].as_array().unwrap().iter();
                names.map(|name| name.as_str().unwrap().to_owned()).sorted().collect_vec()
            });
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn several_cuts_are_answered_by_name_as_each_would_be_alone() {
    let folder = Folder::with(&[("e.diagram", EXAM)]);
    let both = answer("e.diagram", EXAM, "--cut a,e --cut 2,1,0");
    for (rank, edge) in ["a,e", "2,1,0"].into_iter().enumerate() {
        let mut alone = answer("e.diagram", EXAM, &format!("--cut {edge}"))["cut"].take();
        assert_eq!(both["cut"] == alone, rank == 0);
        alone["name"] = json!(format!("C{}", rank + 1));
        assert_eq!(both["cuts"][rank], alone);
    }
    let report = folder.jeton("causality e.diagram --cut a,e --cut 2,1,0 --lang fr").stdout;
    assert!(report.contains("La coupe C1 = [1, 2, 0] est incohérente."), "{report}");
    assert!(report.contains("La coupe C2 = [2, 1, 0] est cohérente."), "{report}");
    let refused = folder.jeton("causality e.diagram --cut a --cut z").stderr;
    assert!(refused.contains("C2: unknown event `z`"), "{refused}");
}

#[test]
fn the_two_messages_that_break_an_order_are_named() {
    const CHAIN: &str =
        "1 send m to 4;1 send x to 2;2 receive x;2 send y to 3;3 receive y;3 send n to 4";
    for (lines, is_fifo, is_causal) in [
        ("1 local", true, true),
        ("1 send m to 2;1 send n to 2;2 receive m", true, true),
        ("1 send m to 3;2 send n to 3;3 receive n;3 receive m", true, true),
        ("1 send m to 2;1 send n to 2;2 receive n;2 receive m", false, false),
        ("1 send m to 2;1 send n to 2;2 receive n", false, false),
        ("1 send m to 1;1 send n to 1;1 receive n;1 receive m", false, false),
        ("1 send m to 2 and 3;2 receive m;2 send n to 3;3 receive n;3 receive m", true, false),
        ("1 send m to 1 and 2;2 receive m;2 send n to 1;1 receive n;1 receive m", true, false),
        (&format!("{CHAIN};4 receive m;4 receive n"), true, true),
        (&format!("{CHAIN};4 receive n;4 receive m"), true, false),
        (&format!("{CHAIN};4 receive n"), true, false),
    ] {
        let report = answer("d.diagram", &lines.replace(';', "\n"), "");
        for (key, holds) in [("fifo", is_fifo), ("causal", is_causal)] {
            let names =
                [0, 1].map(|rank| report[format!("{key}_witness")][rank]["message"].as_str());
            assert_eq!(report[key], holds, "{key}: {lines}");
            assert_eq!(names, ["m", "n"].map(|name| (!holds).then_some(name)), "{key}: {lines}");
        }
    }
}

#[test]
fn a_log_cannot_say_whether_its_messages_are_in_order() {
    let text = "1 send m to 2\n1 send n to 2\n2 receive n\n2 receive m";
    let folder = Folder::with(&[("d.diagram", text)]);
    folder.jeton("draw d.diagram -o d.log");
    let report = folder.json("causality d.log")["executions"][0].take();
    assert_eq!([report.get("fifo"), report.get("causal")], [Some(&Value::Null); 2]);
    assert!(folder.jeton("causality d.log").stdout.contains("cannot be known"));
}

/// A message that is not lost, for the definitions of the two orders.
#[derive(Clone)]
struct Sent {
    text: String,
    /// Each event is a process and a rank.
    send: (usize, usize),
    /// Orders the messages of one event.
    serial: u64,
    /// The events that happened before the send.
    past: BTreeSet<(usize, usize)>,
    to: usize,
    receipt: Option<usize>,
}

/// A run, in which each process knows the whole set of events in its past.
#[derive(Default)]
struct Run {
    pasts: BTreeMap<usize, BTreeSet<(usize, usize)>>,
    messages: BTreeMap<u64, Sent>,
}

impl Run {
    fn event(&mut self, process: usize, received: Option<u64>, sent: &[(u64, String, usize)]) {
        let past = self.pasts.entry(process).or_default();
        let rank = past.iter().filter(|event| event.0 == process).count() + 1;
        if let Some(message) = received.and_then(|id| self.messages.get_mut(&id)) {
            message.receipt.get_or_insert(rank);
            past.extend(message.past.iter().chain([&message.send]));
        }
        for (serial, text, to) in sent.iter().cloned() {
            let (send, past) = ((process, rank), past.clone());
            self.messages.insert(serial, Sent { text, send, serial, past, to, receipt: None });
        }
        past.insert((process, rank));
    }

    /// Compares `report` with what every pair of messages says. Returns whether each order holds.
    fn judge(&self, report: &Value, case: &str) -> [bool; 2] {
        let described = |one: &Sent| {
            json!({
                "message": one.text,
                "sent": format!("{}:{}", one.send.0, one.send.1),
                "to": one.to.to_string(),
                "received": one.receipt.map(|rank| format!("{}:{rank}", one.to)),
            })
        };
        ["fifo", "causal"].map(|key| {
            let breaks = |&(a, b): &(&Sent, &Sent)| {
                let is_before = b.past.contains(&a.send) || a.send == b.send && a.serial < b.serial;
                let overtakes = b.receipt.is_some_and(|b| a.receipt.is_none_or(|a| b < a));
                a.to == b.to && is_before && overtakes && (key == "causal" || a.send.0 == b.send.0)
            };
            let pairs = self.messages.values().cartesian_product(self.messages.values());
            let pairs = pairs
                .filter(breaks)
                .map(|(a, b)| json!([described(a), described(b)]))
                .collect_vec();
            let witness = report.get(format!("{key}_witness"));
            assert_eq!(report[key], pairs.is_empty(), "{key}: {case}");
            assert!(witness.map_or(pairs.is_empty(), |pair| pairs.contains(pair)), "{key}: {case}");
            pairs.is_empty()
        })
    }
}

#[test]
fn the_orders_of_random_diagrams_agree_with_their_definitions() {
    let verdicts = (0..300).map(|seed| {
        let (mut random, mut run, mut lines) =
            (Pcg64::seed_from_u64(seed), Run::default(), Vec::new());
        let (size, mut pending) = (random.random_range(1..=4), Vec::<(u64, String, usize)>::new());
        for event in 0..random.random_range(4..30) {
            if !pending.is_empty() && random.random_bool(0.55) {
                // Most receipts take the oldest message of their channel, so that many diagrams are FIFO.
                let mut chosen = random.random_range(0..pending.len());
                let channel = |one: &(u64, String, usize)| (run.messages[&one.0].send.0, one.2);
                if random.random_bool(0.85) {
                    chosen = pending
                        .iter()
                        .position(|one| channel(one) == channel(&pending[chosen]))
                        .unwrap();
                }
                let (id, text, to) = pending.remove(chosen);
                lines.push((to, format!("{to} receive {text}")));
                run.event(to, Some(id), &[]);
            } else {
                let (from, text) = (random.random_range(1..=size), format!("m{event}"));
                let receivers = [(); 2]
                    .map(|()| random.random_range(1..=size))
                    .into_iter()
                    .dedup()
                    .collect_vec();
                lines.push((
                    from,
                    format!("{from} send {text} to {}", receivers.iter().join(" and ")),
                ));
                let sent = receivers
                    .into_iter()
                    .zip(2 * event..)
                    .map(|(to, id)| (id, text.clone(), to))
                    .collect_vec();
                run.event(from, None, &sent);
                pending.extend(sent);
            }
        }
        let text = lines.into_iter().sorted_by_key(|line| line.0).map(|line| line.1).join("\n");
        run.judge(&answer("d.diagram", &text, ""), &text)
    });
    let counts = verdicts.counts();
    assert!(counts.len() == 3 && counts.values().all(|&count| count >= 20), "{counts:?}");
}

#[test]
fn the_orders_of_runs_with_faults_agree_with_their_definitions() {
    let listing = "algorithm pair\nmessage A\nmessage B\nmessage C\n\
                   on start:\n    send A to neighbours\n    send B to neighbours\n\
                   on A from j:\n    skip\non B from j:\n    send C to j\non C from j:\n    skip\n";
    let folder = Folder::with(&[("pair.jeton", listing)]);
    let runs = [
        "pair.jeton --on path:2",
        "pair.jeton --on path:2 --duplicate 0.3 --lose 0.3",
        "pair.jeton --on ring:3 --max-steps 9",
        "pair.jeton --on complete:4 --delay uniform:1..50",
        "ricart-agrawala --on complete:3 --crash 2@3",
    ];
    let channels = runs.into_iter().cartesian_product(["fifo", "unordered"]);
    let cases = channels.chain([("pair.jeton --on ring:3 --max-steps 20", "registers")]);
    let verdicts = cases.cartesian_product(0..8).map(|((options, channels), seed)| {
        let case = format!("run {options} --channels {channels} --seed {seed} --trace r.trace");
        let (printed, mut run) = (folder.jeton(&case), Run::default());
        assert_ne!(printed.code, 2, "{case}: {}", printed.stderr);
        for line in folder.read("r.trace").lines().skip(1) {
            let step: Value = serde_json::from_str(line).unwrap();
            let all = |key: &str| step[key].as_array().into_iter().flatten();
            let process = |name: &Value| name.as_str().unwrap().parse::<usize>().unwrap();
            let one = |sent: &Value| {
                (
                    sent["id"].as_u64().unwrap(),
                    sent["text"].as_str().unwrap().to_owned(),
                    process(&sent["to"]),
                )
            };
            let sent = all("sent").map(one).collect_vec();
            if let Some(original) = step["original"].as_u64() {
                run.messages.insert(sent[0].0, run.messages[&original].clone());
            } else if step["kind"] != "lose" {
                run.event(process(&step["process"]), step["received"]["id"].as_u64(), &sent);
            }
            let gone = all("lost").chain(all("overwritten")).collect_vec();
            run.messages.retain(|id, one| one.receipt.is_some() || !gone.contains(&&json!(id)));
        }
        let verdicts = run.judge(&folder.json("causality r.trace")["executions"][0], &case);
        assert!(verdicts[0] || channels == "unordered", "{case}");
        verdicts
    });
    assert_eq!(verdicts.counts().len(), 3);
}
