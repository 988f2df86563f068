//! `jeton draw` and `--draw`. What needs pdflatex or Graphviz is in tests/figures/run.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::commands::Folder;

const SCHEDULE: (&str, &str) =
    ("three.schedule", include_str!("../../examples/schedules/lamport-three.schedule"));
const NAMES: (&str, &str) = ("names.csv", include_str!("../figures/names.csv"));
const EXAM: (&str, &str) = ("exam.diagram", include_str!("../../examples/exam.diagram"));
const LAMPORT: &str = "lamport-mutex --on complete:3 --schedule three.schedule";

fn draw(folder: &Folder, line: &str, file: &str) -> String {
    let printed = folder.jeton(&format!("draw {line} -o {file}"));
    assert_eq!(printed.code, 0, "{line}: {}", printed.stderr);
    folder.read(file)
}

/// Each text of a well-formed SVG, with its place.
fn placed(svg: &str) -> Vec<(String, [String; 2])> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let place = |node: roxmltree::Node| ["x", "y"].map(|axis| node.attribute(axis).unwrap().into());
    texts.map(|node| (node.text().unwrap().to_owned(), place(node))).collect()
}

fn texts(svg: &str) -> Vec<String> {
    placed(svg).into_iter().map(|(text, _)| text).collect()
}

fn count(svg: &str, wanted: &str) -> usize {
    texts(svg).iter().filter(|text| *text == wanted).count()
}

fn exists(folder: &Folder, file: &str) -> bool {
    folder.command("").get_current_dir().unwrap().join(file).exists()
}

#[test]
fn the_figure_of_the_readme_is_what_its_command_draws() {
    let manual = include_str!("../../docs/draw.md");
    let line = manual.lines().find_map(|line| line.strip_suffix(" -o figure.svg")).unwrap();
    let drawn = draw(&Folder::with(&[]), line.trim_start_matches("$ jeton draw "), "figure.svg");
    assert!(drawn == include_str!("../../docs/figure.svg"), "in docs/, run {line} -o figure.svg");
}

#[test]
fn every_message_has_its_label_and_a_trace_draws_as_its_run() {
    let (folder, line) = (Folder::with(&[]), "echo --on grid:2x3 --seed 4");
    let report = folder.json(&format!("run {line} --trace t --save s.schedule --draw short.SVG"));
    let svg = draw(&folder, line, "a.svg");
    for (kind, sent) in report["messages"]["by_type"].as_object().unwrap() {
        assert_eq!(count(&svg, kind), *sent, "{kind}");
    }
    assert_eq!(svg, folder.read("short.SVG"));
    assert_eq!(svg, draw(&folder, "t", "b.svg"));
    assert_eq!(texts(&svg)[..20], texts(&draw(&folder, "s.schedule", "c.svg"))[..20]);
}

#[test]
fn a_counterexample_says_what_went_wrong() {
    let folder = Folder::with(&[]);
    let line =
        "check lamport-mutex --on complete:2 --effort quick --channels unordered --draw x.svg";
    assert_eq!(folder.jeton(line).code, 1);
    let words = texts(&folder.read("x.svg")).join(" ");
    assert!(words.contains("exclusion is violated: Processes 1 and 2 are inside"), "{words}");

    folder
        .write("unfair.jeton", include_str!("../../examples/mistakes/central-lowest-first.jeton"));
    assert_eq!(
        folder.jeton("check unfair.jeton --on complete:3 --effort quick --requests unbounded --draw y.svg").code,
        1
    );
    assert_eq!(count(&folder.read("y.svg"), "repeats for ever"), 1);
}

#[test]
fn frames_are_slides_in_which_nothing_moves() {
    let folder = Folder::with(&[SCHEDULE]);
    for network in ["--network", ""] {
        let printed =
            folder.jeton(&format!("draw {LAMPORT} --show kind,date --frames {network} -o s.svg"));
        assert_eq!(printed.stdout, "14 frames: s-01.svg to s-14.svg\n", "{}", printed.stderr);
        let frames: Vec<String> = (1..=14).map(|k| folder.read(&format!("s-{k:02}.svg"))).collect();
        let fixed = |svg: &str| {
            let names =
                placed(svg).into_iter().filter(|(text, _)| text == "kind" || text == "date");
            (svg.lines().next().unwrap().to_owned(), names.collect::<Vec<_>>())
        };
        assert_eq!(fixed(&frames[0]).1.len(), 6);
        assert!(frames.iter().all(|frame| fixed(frame) == fixed(&frames[0])));
        let asked: Vec<usize> = frames.iter().map(|frame| count(frame, "asked")).collect();
        assert_eq!(asked, [0, 1, 1, 2, 3, 3, 4, 5, 5, 6, 6, 5, 5, 4]);
        let heading = "Step 11 of 14: process 1 receives Ack(2) from 3; announces inside";
        assert_eq!(count(&frames[10], heading), 1);
    }
    let whole = draw(&folder, &format!("{LAMPORT} --show 'date, kind'"), "whole.svg");
    assert_eq!([count(&whole, "date[1] = 4"), count(&whole, "kind[2] = asked")], [2, 3]);
}

#[test]
fn a_part_of_a_run_has_the_stamps_and_the_messages_of_the_whole() {
    let folder = Folder::with(&[EXAM]);
    // Steps 3 to 5 are d, e and f. Of the earlier messages, m1 arrives in them; m2 arrives later.
    let part = texts(&draw(&folder, "exam.diagram --steps 3..5 --stamps both", "p.svg")).join(" ");
    assert!(part.starts_with("d 1 0 1 0 e 3 2 2 0 f 1 0 0 1 "), "{part}");
    for wanted in ["m1", "m2", "in flight", "earlier steps", "exam.diagram, steps 3 to 5 of 8"] {
        assert!(part.contains(wanted), "{wanted}: {part}");
    }
    assert!(!part.contains("m3"), "{part}");
    assert_eq!(
        draw(&folder, "exam.diagram --steps ..99", "a.svg"),
        draw(&folder, "exam.diagram", "b.svg")
    );
}

#[test]
fn a_part_of_a_run_starts_from_the_state_that_the_earlier_steps_left() {
    let folder = Folder::with(&[SCHEDULE]);
    let printed =
        folder.jeton(&format!("draw {LAMPORT} --show kind --frames --steps 10..12 -o s.svg"));
    assert_eq!(printed.stdout, "3 frames: s-10.svg to s-12.svg\n", "{}", printed.stderr);
    assert_eq!(
        [10, 11, 12].map(|k| count(&folder.read(&format!("s-{k}.svg")), "asked")),
        [6, 6, 5]
    );
    assert!(texts(&folder.read("s-11.svg")).iter().any(|text| text.starts_with("Step 11 of 14")));
    let still = draw(&folder, &format!("{LAMPORT} --show kind --steps 12"), "a.svg");
    assert_eq!([count(&still, "asked"), count(&still, "inside")], [6, 1]);
    for (step, inside) in [(10, 0), (11, 1)] {
        let network = draw(&folder, &format!("{LAMPORT} --network --steps ..{step}"), "n.svg");
        assert_eq!(count(&network, "inside"), inside);
    }
}

#[test]
fn a_message_to_a_crashed_process_is_drawn_as_lost() {
    let svg = draw(
        &Folder::with(&[]),
        "ring-broadcast --on ring:3 --crash 3@1 --delay uniform:5..5",
        "a.svg",
    );
    assert_eq!([count(&svg, "lost"), count(&svg, "crashed")], [1, 1]);
}

#[test]
fn a_perfect_detector_suspects_to_the_right_of_the_crash() {
    let line = "flooding-consensus --on complete:3 --crash 1@4 --seed 5";
    let labels = placed(&draw(&Folder::with(&[]), line, "a.svg"));
    let places = |wanted: &str| -> Vec<f64> {
        let found = labels.iter().filter(|(text, _)| text.starts_with(wanted));
        found.map(|(_, [x, _])| x.parse().unwrap()).collect()
    };
    let (crash, suspicions) = (places("crash")[0], places("suspects"));
    assert_eq!(suspicions.len(), 2);
    assert!(suspicions.iter().all(|&x| x > crash), "{crash}, {suspicions:?}");
}

#[test]
fn every_part_of_a_run_with_faults_or_a_cycle_is_drawn() {
    let folder = Folder::with(&[
        ("faults.schedule", include_str!("../fixtures/format-1/faults.schedule")),
        ("cycle.schedule", include_str!("../fixtures/format-1/cycle.schedule")),
    ]);
    for run in ["faults.schedule", "cycle.schedule", "chandy-lamport --on ring:3"] {
        for (first, last) in [(1, 1), (2, 4), (3, 99), (5, 6)] {
            let words = texts(&draw(&folder, &format!("{run} --steps {first}..{last}"), "p.svg"));
            assert_eq!(words.iter().any(|text| text == "earlier steps"), first > 1, "{run}");
            assert!(last == 99 || !words.iter().any(|text| text == "repeats for ever"), "{run}");
        }
    }
}

#[test]
fn a_figure_too_large_for_viewers_gets_a_range_of_steps_that_fits() {
    let (folder, run) = (Folder::with(&[]), "ricart-agrawala --on complete:2 --requests 200");
    let pixels = |svg: &str| {
        let width = svg.split_once("width=\"").unwrap().1.split_once("pt").unwrap().0;
        width.parse::<f64>().unwrap() * 4.0 / 3.0
    };
    let whole = folder.jeton(&format!("draw {run} -o whole.svg"));
    assert!(whole.code == 0 && whole.stderr.contains("more than 32,767"), "{}", whole.stderr);
    assert!(pixels(&folder.read("whole.svg")) > 32_767.0);
    let steps = whole.stderr.split_once("--steps ").unwrap().1.split(' ').next().unwrap();
    assert_eq!(folder.jeton(&format!("draw {run} --steps {steps} -o part.svg")).stderr, "");
    assert!(pixels(&folder.read("part.svg")) <= 32_767.0);
    // The limit of 5,000 steps counts only those that are drawn.
    let late = "ricart-agrawala --on complete:2 --requests 700 --steps 5500..5510";
    assert_eq!(count(&draw(&folder, late, "late.svg"), "earlier steps"), 1);
}

#[test]
fn a_cut_has_its_events_on_its_left_and_the_verdict_of_causality() {
    let folder = Folder::with(&[EXAM]);
    for counts in [[0, 0, 0], [2, 1, 0], [1, 2, 0], [3, 0, 1], [2, 2, 3], [3, 2, 3]] {
        let line = format!("exam.diagram --cut {},{},{}", counts[0], counts[1], counts[2]);
        let answer = folder.json(&format!("causality {line}"))["executions"][0]["cut"].take();
        let svg = draw(&folder, &line, "c.svg");
        assert_eq!(count(&svg, "a consistent cut") == 1, answer["consistent"]);
        assert_eq!(count(&svg, "an inconsistent cut") == 0, answer["consistent"]);
        assert_eq!(count(&svg, "received inside the cut, sent outside") == 0, answer["consistent"]);

        let document = roxmltree::Document::parse(&svg).unwrap();
        let cut = document.descendants().find(|node| node.has_attribute("stroke-dasharray"));
        let corners = cut.unwrap().attribute("points").unwrap().split([' ', ',']);
        let corners: Vec<f64> = corners.map(|number| number.parse().unwrap()).collect();
        let dots = document.descendants().filter(|node| node.has_tag_name("circle"));
        let dots: Vec<[f64; 2]> = dots
            .map(|dot| ["cx", "cy"].map(|a| dot.attribute(a).unwrap().parse().unwrap()))
            .collect();
        let inside = corners.chunks(4).map(|upright| {
            dots.iter()
                .filter(|[x, y]| *x < upright[0] && (upright[1]..upright[3]).contains(y))
                .count()
        });
        assert_eq!(inside.collect::<Vec<_>>(), counts);
    }
    let exercise =
        texts(&draw(&folder, "exam.diagram --cut a,e --stamps blank", "e.svg")).join(" ");
    assert!(
        exercise.contains("the cut")
            && !exercise.contains("side")
            && !exercise.contains("consistent")
    );
}

#[test]
fn several_cuts_have_their_own_names_pens_and_places() {
    let folder = Folder::with(&[EXAM]);
    // Some coincide, some cross, and some pass before or after every event.
    let cuts =
        [[2, 1, 0], [1, 2, 0], [2, 1, 0], [3, 2, 3], [0, 0, 0], [2, 1, 0], [3, 2, 3], [0, 1, 3]];
    let options = cuts.iter().map(|counts| format!("--cut {}", counts.iter().join(","))).join(" ");
    let line = format!("exam.diagram {options}");
    let answers = folder.json(&format!("causality {line}"))["executions"][0]["cuts"].take();
    let svg = draw(&folder, &line, "c.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let dots = document.descendants().filter(|node| node.has_tag_name("circle"));
    let dots = dots
        .map(|dot| ["cx", "cy"].map(|a| dot.attribute(a).unwrap().parse::<f64>().unwrap()))
        .collect_vec();
    let corners = |node: &roxmltree::Node| -> Vec<f64> {
        let points = node.attribute("points").into_iter().flat_map(|all| all.split([' ', ',']));
        points.map(|number| number.parse().unwrap()).collect()
    };
    let lines = document.descendants().filter(|node| corners(node).len() == 12).collect_vec();
    let pens =
        lines.iter().map(|line| ["stroke-width", "stroke-dasharray"].map(|a| line.attribute(a)));
    assert_eq!(pens.unique().count(), cuts.len());
    for (rank, (line, counts)) in lines.iter().map(corners).zip(cuts).enumerate() {
        let inside = line.chunks(4).map(|upright| {
            dots.iter()
                .filter(|[x, y]| *x < upright[0] && (upright[1]..upright[3]).contains(y))
                .count()
        });
        assert_eq!(inside.collect_vec(), counts);
        for other in lines[..rank].iter().map(corners) {
            assert!(
                [0, 4, 8].iter().all(|&x| (line[x] - other[x]).abs() > 18.0),
                "{line:?}, {other:?}"
            );
        }
        let name = format!("C{}", rank + 1);
        let verdict =
            if answers[rank]["consistent"] == true { "a consistent" } else { "an inconsistent" };
        assert_eq!([count(&svg, &name), count(&svg, &format!("{name}: {verdict} cut"))], [1, 1]);
    }
    let exercise = texts(&draw(&folder, &format!("{line} --stamps blank"), "e.svg")).join(" ");
    assert!(
        exercise.contains("the cut C8")
            && !exercise.contains("side")
            && !exercise.contains("consistent")
    );
    for (more, cause) in
        [("--cut a", "up to 8 cuts"), ("--steps 2..7", "--steps 1..8 holds every cut")]
    {
        let refused = folder.jeton(&format!("draw {line} {more} -o x.svg")).stderr;
        assert!(refused.contains(cause), "{refused}");
    }
}

#[test]
fn a_figure_speaks_french_and_what_programs_read_does_not() {
    let folder = Folder::with(&[EXAM, NAMES]);
    let line = "exam.diagram --cut a,e --cut b,d --stamps lamport --steps ..7 --lang fr";
    let svg = draw(&folder, line, "a.svg");
    for wanted in [
        "C1 : une coupe incohérente",
        "estampille de Lamport",
        "en transit",
        "exam.diagram, pas 1 à 7 sur 8",
    ] {
        assert_eq!(count(&svg, wanted), 1, "{wanted}");
    }
    let tex = draw(&folder, line, "a.tex");
    assert!(tex.is_ascii() && tex.contains(r"re\c{c}u dans une coupe"));
    folder.jeton("draw exam.diagram --frames --lang fr -o s.svg");
    assert_eq!(
        count(&folder.read("s-04.svg"), "Pas 4 sur 8 : le processus 2 reçoit m1 de 1 (e)"),
        1
    );

    let in_both = |line: &str, file| {
        ["en", "fr"].map(|language| draw(&folder, &format!("{line} --lang {language}"), file))
    };
    for line in ["exam.diagram", "lamport-mutex --on complete:3"] {
        let [english, french] = in_both(line, "a.log");
        assert_eq!(english, french);
    }
    let [english, french] =
        in_both("bellman-ford --on names.csv --weight km", "a.dot").map(|dot| {
            let read = dot.lines().filter(|line| !line.starts_with("  graph"));
            read.map(|line| line.split(", xlabel=").next().unwrap()).join("\n")
        });
    assert_eq!(english, french);
}

#[test]
fn names_stay_text_in_every_format() {
    let (folder, line) = (Folder::with(&[NAMES]), "bellman-ford --on names.csv --weight km");
    let svg = draw(&folder, line, "a.svg");
    for name in ["東京", r"\end{tikzpicture}\", "<b>\"a\"|--;:?`&lt;", "Zürich & Łódź"] {
        assert_eq!(count(&svg, name), 1, "{name}");
    }
    assert!(folder.jeton(&format!("draw {line} -o a.tex")).stderr.contains("written as codes"));
    let tex = folder.read("a.tex");
    assert!(tex.is_ascii() && tex.contains(r"Orl\'{e}ans"));
    assert_eq!(tex.matches(r"\end{tikzpicture}").count(), 1);

    draw(&folder, line, "a.dot");
    let [first, again] =
        [line, "bellman-ford --on a.dot"].map(|l| folder.json(&format!("run {l}")));
    assert_eq!(first["network"], again["network"]);
    assert_eq!(first["outcome"]["distances"]["東京"], again["outcome"]["distances"]["東京"]);
}

#[test]
fn the_network_shows_the_outcome() {
    let folder = Folder::with(&[]);
    let parents = folder.json("run echo --on grid:3x3")["outcome"]["parents"].clone();
    let dot = draw(&folder, "echo --on grid:3x3", "tree.dot");
    for (child, parent) in parents.as_object().unwrap().iter().filter(|entry| !entry.1.is_null()) {
        let has = |link: String, way| dot.lines().any(|l| l.contains(&link) && l.contains(way));
        let up = has(format!("\"{child}\" -- {parent}"), "dir=forward");
        assert!(up || has(format!("{parent} -- \"{child}\""), "dir=back"), "{child}: {dot}");
    }
    assert_eq!(dot.matches("dir=").count(), 8);
    let ring = draw(&folder, "chang-roberts --on ring:3 --ids 5,9,7 --network --title ''", "r.svg");
    assert_eq!(texts(&ring), ["1", "2", "3", "id 5", "id 9", "id 7", "knows the leader", "leader"]);
}

#[test]
fn a_log_has_the_clocks_of_the_trace() {
    let folder = Folder::with(&[]);
    folder.jeton("run ricart-agrawala --on complete:3 --trace t --draw run.log");
    let (log, trace) = (folder.read("run.log"), folder.read("t"));
    assert!(log.starts_with("(?<host>\\S*) (?<clock>{.*})\\n(?<event>.*)\n\n"));
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let clocks = log.lines().skip(2).step_by(2).map(|line| json(line.split_once(' ').unwrap().1));
    let expected = trace.lines().skip(1).map(|line| json(line)["vector"].clone());
    assert_eq!(clocks.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn any_names_come_back_from_a_log_and_from_dot() {
    let sets: [&[&str]; 6] = [
        &["a ", "b"],
        &[" a", "a", "a ", " "],
        &["\u{a0}x\u{3000}", "\u{feff}y"],
        &["\"q\" ", "{\"a\":1}", "=== x ===", "(?<trace>"],
        &["Paris,FR", "a:1", "{", "}"],
        &["\u{e9}", "e"],
    ];
    for names in sets {
        let links: Vec<_> = names.windows(2).collect();
        let folder = Folder::with(&[("n.json", &json!({ "links": links }).to_string())]);
        draw(&folder, "flooding --on n.json", "r.log");
        let counts = vec!["1"; names.len()].join(",");
        let report = folder.json(&format!("causality r.log --cut {counts}"));
        let hosts = report["executions"][0]["cut"]["counts"].as_object().unwrap();
        assert!(hosts.len() == names.len() && names.iter().all(|name| hosts.contains_key(*name)));
        assert_eq!(report["notes"], json!([]));

        let events = [0, 1].map(|process| format!("{}:1", names[process]));
        let report = folder.json(&format!("causality r.log --compare '{}'", events.join(",")));
        assert_eq!(
            report["executions"][0]["compare"],
            json!({ "events": events, "relation": "before" })
        );

        draw(&folder, "flooding --on n.json", "r.dot");
        let parents = folder.json("run echo --on r.dot")["outcome"]["parents"].take();
        assert_eq!(parents.as_object().unwrap().keys().collect::<Vec<_>>(), names);
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_writes_nothing() {
    let folder = Folder::with(&[]);
    for (line, file, cause) in [
        ("draw no-such-algorithm -o", "x.png", "unknown format"),
        ("run echo --on nowhere --draw", "x", "unknown format"),
        ("check echo --on nowhere --effort quick --draw", "x.pdf", "compile it with pdflatex"),
        ("draw lamport-mutex --show knid -o", "x.svg", "did you mean `kind`?"),
        ("draw echo --frames -o", "x.html", "--frames is not for a page"),
        ("draw echo --stamps both -o", "x.dot", "for the space-time diagram"),
        ("draw echo --steps 0..3 -o", "x.svg", "counted from 1"),
        ("draw echo --steps 5..3 -o", "x.svg", "5..3 is empty"),
        ("draw echo --steps 3-5 -o", "x.svg", "as in 10..40"),
        ("draw echo --on path:2 --steps 9.. -o", "x.svg", "the run has only 3 steps"),
        ("draw echo --steps 1..2 -o", "x.log", "--steps is not for a log"),
        ("draw echo --cut 1:1 --network -o", "x.svg", "--cut is for the space-time diagram"),
        ("draw echo --on path:2 --cut 1,1,1 -o", "x.svg", "--cut: the cut has 3 counts"),
        ("draw echo --on path:2 --cut 2,1 --steps 1..2 -o", "x.svg", "--steps 1..3 holds it"),
        ("draw echo --on path:2 --cut 0,1 --steps 2..3 -o", "x.svg", "--steps 1..3 holds it"),
        ("draw echo --on ring:17 --stamps vector -o", "x.svg", "the limit is 16"),
        ("draw echo --on ring:201 -o", "x.svg", "the limit is 200"),
        ("draw echo --on complete:17 --frames -o", "x.svg", "the limit is 500"),
        ("draw ricart-agrawala --on complete:2 --requests 700 -o", "x.svg", "the limit is 5,000"),
        ("draw ricart-agrawala --on complete:2 --requests 150 -o", "x.tex", "too large for TeX"),
    ] {
        let printed = folder.jeton(&format!("{line} {file}"));
        assert!(printed.code == 2 && printed.stderr.contains(cause), "{line}: {}", printed.stderr);
        assert!(!exists(&folder, file) && !exists(&folder, "x-001.svg"));
    }
}

#[test]
fn no_figure_or_frame_is_written_over_an_input() {
    let network = "graph { a -- b -- c }";
    let folder = Folder::with(&[("net-03.dot", network)]);
    for output in ["-o net-03.dot", "--frames -o net.dot"] {
        let printed = folder.jeton(&format!("draw echo --on net-03.dot {output}"));
        assert!(printed.stderr.contains("would write over net-03.dot"), "{}", printed.stderr);
    }
    assert!(folder.read("net-03.dot") == network && !exists(&folder, "net-01.dot"));
}
