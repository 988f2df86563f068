//! Tests of figures, drawn from recordings that are written out here.

use super::canvas::Text;
use super::colour::Colour;
use super::font::Charset;
use super::*;
use crate::draw::layout;
use crate::trace::recording::{Fate, Kind, Link, Message, Process, Property, Role, Side, Step};

fn step(process: usize, kind: Kind, text: &str) -> Step {
    Step { process, kind, text: text.to_owned(), ..Step::default() }
}

fn becoming(role: Role, step: Step) -> Step {
    Step { roles: vec![(step.process, role)], ..step }
}

fn recording(names: &[&str], steps: Vec<Step>) -> Recording {
    let process =
        |name: &&str| Process { name: (*name).into(), shown: (*name).into(), ..Process::default() };
    let link = |a| Link { ends: [a, (a + 1) % names.len()], weight: None };
    Recording {
        title: "by hand".to_owned(),
        processes: names.iter().map(process).collect(),
        links: (0..names.len()).map(link).collect(),
        steps,
        ..Recording::default()
    }
}

/// Adds a message. `steps` are the steps that send it, put it in flight and end it.
fn send(recording: &mut Recording, text: &str, to: usize, steps: [usize; 3], fate: Fate) {
    let ([sent, since, ended], id) = (steps, recording.messages.len() as u32);
    let (from, ended) = (recording.steps[sent].process, (fate != Fate::InFlight).then_some(ended));
    recording.messages.push(Message { id, from, to, text: text.into(), sent, since, ended, fate });
}

fn everything() -> Recording {
    let steps = vec![
        becoming(Role::Active, step(0, Kind::Start, "start")),
        step(1, Kind::Lose, "loses Gone"),
        step(1, Kind::Duplicate, "duplicates Twice"),
        Step { branches: vec![0], ..step(1, Kind::Receive, "receives Twice from p") },
        becoming(Role::Crashed, step(2, Kind::Crash, "crash")),
        Step { cut: Some(Side::After), ..becoming(Role::Recorded, step(0, Kind::Timer, "timer")) },
        Step { cut: Some(Side::Before), ..step(1, Kind::Receive, "receives Twice from p") },
        becoming(Role::Plain, step(2, Kind::Restart, "restart")),
        Step { cut: Some(Side::After), branches: vec![1], ..step(2, Kind::Action, "writes") },
        becoming(Role::Privileged, step(2, Kind::Action, "writes")),
        step(0, Kind::Receive, "receives Memo from p"),
        becoming(Role::Crashed, step(1, Kind::Crash, "crash")),
    ];
    let mut run = recording(&["p", "q", "r"], steps);
    send(&mut run, "Gone", 1, [0, 0, 1], Fate::Lost);
    send(&mut run, "Twice", 1, [0, 0, 3], Fate::Received);
    send(&mut run, "Twice", 1, [0, 2, 6], Fate::Received);
    send(&mut run, "Memo", 0, [5, 5, 10], Fate::Received);
    send(&mut run, "Old", 1, [8, 8, 9], Fate::Overwritten);
    send(&mut run, "New", 1, [9, 9, 0], Fate::InFlight);
    run.cycle_from = Some(9);
    run.properties.push(Property {
        name: "progress".into(),
        claim: String::new(),
        is_safety: false,
        verdict: None,
        violation: Some((12, "Nobody moves.".into())),
    });
    run
}

fn shapes(recording: &Recording, options: &Options, frame: usize) -> Vec<Shape> {
    let places = layout::places(recording);
    let figure = Figure::new(recording, &places, options, Format::Svg).unwrap();
    figure.canvas.shapes(frame).cloned().collect()
}

fn texts(shapes: &[Shape]) -> Vec<&Text> {
    shapes
        .iter()
        .filter_map(|s| if let Shape::Text(text) = s { Some(text) } else { None })
        .collect()
}

fn words(recording: &Recording, options: &Options, frame: usize) -> Vec<String> {
    texts(&shapes(recording, options, frame)).iter().map(|text| text.words.clone()).collect()
}

fn document(recording: &Recording, options: &Options, format: Format) -> String {
    let places = layout::places(recording);
    Figure::new(recording, &places, options, format).unwrap().document(recording.steps.len())
}

#[test]
fn faults_roles_cuts_and_cycles_are_drawn_and_explained() {
    let words = words(&everything(), &Options::default(), 12);
    for wanted in [
        "lost",
        "overwritten",
        "in flight",
        "Twice (copy)",
        "Memo",
        "active",
        "privileged",
        "crashed",
        "restart",
        "the snapshot's cut",
        "repeats for ever",
        "progress is violated: Nobody moves.",
    ] {
        assert!(words.iter().any(|words| words == wanted), "{wanted} is not in {words:?}");
    }
    assert!(!words.iter().any(|words| words.contains("loses")), "a fault is no event");
}

#[test]
fn a_cut_passes_on_the_right_side_of_each_event() {
    let shapes = shapes(&everything(), &Options::default(), 12);
    let upright = shapes.iter().filter_map(|shape| match shape {
        Shape::Line(ends, pen) if pen.colour == Colour::Red && pen.dash.is_some() => {
            (ends[0].x == ends[1].x).then(|| ends[0].towards(ends[1], 0.5))
        }
        _ => None,
    });
    let events_before = |cut: Point| {
        let is_before = |at: &Point| (at.y - cut.y).abs() < 0.1 && at.x < cut.x;
        shapes.iter().filter(|s| matches!(s, Shape::Circle(at, ..) if is_before(at))).count()
    };
    assert_eq!(upright.map(events_before).collect::<Vec<_>>(), [2, 1, 2]);
}

#[test]
fn the_network_shows_each_message_just_while_it_is_in_flight() {
    let (run, film) = (everything(), Options { network: true, frames: true, ..Options::default() });
    let counts = |text: &str| {
        let count = |frame| words(&run, &film, frame).iter().filter(|w| *w == text).count();
        (1..=12).map(count).collect::<Vec<_>>()
    };
    assert_eq!(counts("Gone"), [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(counts("Twice"), [1, 1, 2, 1, 1, 1, 0, 0, 0, 0, 0, 0]);
    assert_eq!(counts("Old"), [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
    for meaning in ["in the tree", "recorded", "privileged", "crashed"] {
        assert_eq!(counts(meaning), [1; 12], "{meaning}");
    }
    let dot = document(&run, &Options::default(), Format::Dot);
    assert_eq!(dot.matches("dir=none").count(), 2, "{dot}");
}

#[test]
fn bars_overlap_exactly_if_the_processes_were_inside_together() {
    let enter = |p| becoming(Role::Inside, step(p, Kind::Request, "request"));
    let leave = |p| becoming(Role::Plain, step(p, Kind::Release, "release"));
    let busy = || step(0, Kind::Local, "a long step that takes room");
    for (steps, overlap) in [
        (vec![enter(0), leave(0), enter(1), leave(1)], false),
        (vec![busy(), busy(), enter(0), enter(1), leave(1), leave(0)], true),
    ] {
        let (frame, run) = (steps.len(), recording(&["p", "q"], steps));
        let bars = shapes(&run, &Options::default(), frame).into_iter().filter_map(|s| match s {
            Shape::Polygon(corners, Some(Colour::Amber), _) => Some(corners[0].x..corners[1].x),
            _ => None,
        });
        let bars: Vec<_> = bars.collect();
        assert_eq!(bars[1].start < bars[0].end && bars[0].start < bars[1].end, overlap);
    }
}

#[test]
fn an_operation_that_begins_after_a_reply_is_drawn_after_it() {
    let busy = || step(0, Kind::Local, "a long step that takes room");
    let reply = Step { announced: vec!["reply".into()], ..busy() };
    let run = recording(
        &["p", "q"],
        vec![step(0, Kind::Input, "put"), busy(), reply, step(1, Kind::Input, "get")],
    );
    let left_of = |wanted: &str| {
        shapes(&run, &Options::default(), 4)
            .into_iter()
            .find_map(|shape| match shape {
                Shape::Text(text) if text.words == wanted => Some(text.area.centre.x),
                _ => None,
            })
            .unwrap()
    };
    assert!(left_of("reply") < left_of("get"));
}

/// A recording like those from a log or a typed diagram, in which one step receives two messages.
fn gathering() -> Recording {
    let named = |name: &str, step| Step { name: Some(name.into()), ..step };
    let long = "GET /timeline uid=alice location=kansas\nand a great deal more, on a second line";
    let steps = vec![
        named("a", step(0, Kind::Send, "send m to web server")),
        step(2, Kind::Send, long),
        named("b", step(1, Kind::Receive, "")),
        step(1, Kind::Local, "local"),
    ];
    let mut run = recording(&["client", "web server", "x {\"y"], steps);
    send(&mut run, "m", 1, [0, 0, 2], Fate::Received);
    send(&mut run, "", 1, [1, 1, 2], Fate::Received);
    run
}

#[test]
fn an_exercise_is_its_answer_without_the_numbers() {
    let draw = |stamps| shapes(&gathering(), &Options { stamps, ..Options::default() }, 4);
    let (answer, exercise) = (draw(Some(Stamps::Both)), draw(Some(Stamps::Blank)));
    let is_number = |text: &Text| text.words.parse::<u64>().is_ok();
    let numbers: String =
        texts(&answer).iter().filter(|t| is_number(t)).map(|t| &*t.words).collect();
    assert_eq!(numbers, "1100 1001 2111 3121".replace(' ', ""));
    let rest = answer.iter().filter(|shape| !matches!(shape, Shape::Text(t) if is_number(t)));
    assert_eq!(format!("{:?}", rest.collect::<Vec<_>>()), format!("{exercise:?}"));
    assert!(["a", "b", "m"].iter().all(|name| texts(&exercise).iter().any(|t| t.words == *name)));
}

#[test]
#[cfg(feature = "cli")]
fn a_log_gives_back_its_hosts_and_clocks_under_its_own_expression() {
    let log = document(&gathering(), &Options::default(), Format::Log);
    let (expression, events) = log.split_once("\n\n").unwrap();
    let expression = regress::Regex::with_flags(&format!("^{expression}$"), "m").unwrap();
    let found: Vec<[&str; 3]> = expression
        .find_iter(events)
        .map(|m| ["host", "clock", "event"].map(|name| &events[m.named_group(name).unwrap()]))
        .collect();
    let hosts: Vec<&str> = found.iter().map(|event| event[0]).collect();
    assert_eq!(hosts, ["client", "x {\"y", "web server", "web server"]);
    assert_eq!(found[2][1], r#"{"client":1, "web server":1, "x {\"y":1}"#);
    assert!(found[1][2].ends_with(r"kansas\nand a great deal more, on a second line"));
}

#[test]
fn latex_gets_only_what_it_can_set() {
    let set = |words| latex::escaped(&Charset::Latex.displayable(words, 99));
    assert_eq!(set("Orle\u{301}ans ï ç ệ"), r#"Orl\'{e}ans \"{\i} \c{c} \d{\^{e}}"#);
    assert_eq!(
        set("20° m² x₁ ½ ﬁ"),
        r"20$^\circ$ m\textsuperscript{2} x\textsubscript{1} \textsuperscript{1}/\textsubscript{2} fi"
    );
    assert_eq!(set("∉ ⇒ £ ℃"), r"$\not\in$ $\Rightarrow$ $\mathsterling$ $^\circ$C");
    // Latin-1, the letters of European languages and of Vietnamese, and usual punctuation.
    let latin = ('\u{a0}'..='ſ').chain('Ạ'..='ỹ').chain("€‰‹›„‚•†‡™ȘșȚțƠơƯư".chars());
    let lacking: String = latin.filter(|&c| latex::character(c).is_none()).collect();
    assert_eq!(lacking, "ĸŊŋ");
    assert_eq!(set("αΩ 東"), r"$\alpha$$\Omega$ [U+6771]");
    assert_eq!(set(r"\end{x}%"), r"$\backslash$end$\{$x$\}$\%");
    assert_eq!(set("a-b--c"), "a-b-{}-c");
    for c in ('\0'..='\u{2fff}').map(String::from) {
        let shown = Charset::Latex.displayable(&c, 9);
        assert!(shown.chars().all(|c| latex::character(c).is_some_and(|c| c.is_ascii())), "{c:?}");
    }
}

#[test]
fn french_text_is_measured_and_broken_as_it_is_set() {
    let width = |words| font::NORMAL.width(words);
    assert_eq!(width("Été, connaît, reçu, 1\u{a0}000"), width("Ete, connait, recu, 1 000"));
    assert!(width("œ") > 1.5 * width("o"));
    assert_eq!(font::NORMAL.wrap("violée : « un » ; deux", 1.0), ["violée :", "« un » ;", "deux"]);
}

#[test]
fn no_arrow_seems_to_touch_an_event_that_it_passes() {
    // A broadcast from the top, across a line that is thick with events.
    let mut steps = vec![step(0, Kind::Send, "")];
    steps.extend([Kind::Local, Kind::Local, Kind::Receive].map(|kind| step(1, kind, "")));
    steps.push(step(2, Kind::Receive, ""));
    let mut run = recording(&["p", "q", "r"], steps);
    send(&mut run, "", 1, [0, 0, 3], Fate::Received);
    send(&mut run, "", 2, [0, 0, 4], Fate::Received);
    let shapes = shapes(&run, &Options::default(), 5);
    let dots: Vec<Point> = shapes
        .iter()
        .filter_map(|s| if let Shape::Circle(at, ..) = s { Some(*at) } else { None })
        .collect();
    for passed in &dots[1..4] {
        assert!(passed.beside([dots[0], dots[4]]).unwrap().abs() > 8.0, "{dots:?}");
    }
}
