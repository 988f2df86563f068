//! A round at a time, against a step at a time.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Author, MAX_STATES, assert_many_of_each, assert_runs_agree, compiled, on, report};
use crate::check::Search;
use crate::check::plan::lockstep::Stride;
use crate::check::search::explore::Progress;
use crate::check::search::explored::Explored;
use crate::check::tests::{case, protocols};
use crate::model::limits::Watch;
use crate::model::{CrashLoses, Pid, Scenario};
use crate::simulate::Job;

fn listing(seed: u64) -> (String, Scenario) {
    let author = &mut Author::new(seed);
    let send = |author: &mut Author, kind: &str| {
        let to = author.pick(&["neighbours", "neighbours", "processes", "me mod 3 + 1"]);
        format!(
            "if {}: send {kind}({} mod 2) to {to}",
            author.condition(&[]),
            author.pick(&["a", "b", "me"])
        )
    };
    let draw = author.pick(&["", "", "", "toss c in {0: 1, 1: 2}", "choose c in {0, 1}"]);
    let draw = if draw.is_empty() { "let c = 1" } else { draw };
    let (is_consensus, sender) = (author.one_in(3), author.pick(&["v", "v", "j"]));
    let from = if sender == "j" { " from j" } else { "" };
    let lines = [
        format!(
            "algorithm random\n{}assumes synchronous{}",
            if is_consensus { "solves consensus\n" } else { "" },
            author.pick(&["", "", ", fifo"])
        ),
        "message M(v in {0, 1})\nmessage N(v in {0, 1})\nvar a = me mod 2\nvar b = 0".to_owned(),
        format!(
            "on start:\n {draw}\n {}\n {}\n {}",
            author.change(&["c"]),
            send(author, "M"),
            send(author, "M")
        ),
        format!(" await next round\n {}\n await next round", send(author, "N")),
        if is_consensus {
            format!(" announce decide(1 + a / 2)\n {}", author.pick(&["skip", "b := 0"]))
        } else {
            format!(" {}", author.change(&[]))
        },
        format!("on M(v){from}:\n {}", author.change(&["v", sender])),
        if author.one_in(3) { format!(" {}", send(author, "N")) } else { String::new() },
        format!("on N(v) when {}:\n {}", author.condition(&["v"]), author.change(&["v"])),
        if author.one_in(8) { " toss d in {0, 1}\n b := d".to_owned() } else { String::new() },
        if author.one_in(4) {
            format!("on round:\n if round = {}: {}", author.pick(&[2, 4]), author.change(&[]))
        } else {
            String::new()
        },
        if is_consensus { String::new() } else { author.property() },
        if author.one_in(4) {
            format!("chance \"c\": not ({})", author.of_two())
        } else {
            String::new()
        },
    ];
    let scenario = on("complete:3");
    let has_response = lines.iter().any(|line| line.starts_with("whenever"));
    let scenario = match seed % 8 {
        0 | 1 => scenario.crashes(1),
        2 => scenario
            .crashes(2)
            .crash_loses(author.pick(&[CrashLoses::Nothing, CrashLoses::default()])),
        3 | 4 if !has_response => scenario.lying([Pid::new(3)]),
        _ => scenario,
    };
    (lines.join("\n") + "\n", scenario)
}

/// What the properties can see in each state between two rounds. `None` if the search does not finish.
fn states(seed: u64, stride: Stride, spoil: fn(&mut Job)) -> Option<BTreeSet<String>> {
    let ((text, scenario), search) = (listing(seed), Search::new());
    let (algorithm, watch) = (compiled(&text), &mut Watch::start(&scenario.limits));
    let mut job = algorithm.job(&scenario).unwrap();
    spoil(&mut job);
    let mut recorded = case(&algorithm, &job, &search, MAX_STATES).recorded(stride, false);
    recorded.is_judged = false;
    recorded.begin(&job.task.system, MAX_STATES, watch).ok()?;
    matches!(recorded.advance(u64::MAX, MAX_STATES, false, watch).ok()?, Progress::Exhausted)
        .then_some(())?;
    let (locals, all) = (&recorded.locals, 0..recorded.len() as u32);
    let described = all.filter_map(|state| recorded.snapshot(state)).map(|snapshot| {
        let each = snapshot.contents.iter().map(|&(local, _)| locals.local(local));
        let seen = each.map(|own| {
            (!own.lifecycle.is_down())
                .then(|| job.is_watched().then(|| locals.handlers.value(own.variables)))
        });
        format!("{:?} {:?}", seen.collect_vec(), locals.judge.outcome(&locals.statuses(&snapshot)))
    });
    Some(described.collect())
}

#[test]
fn both_strides_reach_the_same_states() {
    let pairs = |spoil| {
        (0..protocols() / 20).filter_map(move |seed| {
            Some((seed, states(seed, Stride::Step, |_| {})?, states(seed, Stride::Round, spoil)?))
        })
    };
    let mut compared = 0;
    for (seed, by_steps, by_rounds) in pairs(|_| {}) {
        assert_eq!(by_rounds, by_steps, "listing {seed}: {}", listing(seed).0);
        compared += 1;
    }
    assert!(compared > 100, "{compared}");
    let ignore_senders: fn(&mut Job) = |job| job.names_senders.fill(false);
    assert!(pairs(ignore_senders).any(|(_, by_steps, by_rounds)| by_steps != by_rounds));
}

#[test]
fn both_strides_and_the_simulator_give_the_same_verdicts_costs_and_chances() {
    let verdicts = (0..protocols() / 16).filter_map(|seed| {
        let (text, scenario) = listing(seed);
        let search = Search { costs: !scenario.faults.are_checked(), ..Search::new() };
        let (by_steps, by_rounds) = (
            report(&text, &scenario, search.clone().no_reduction())?,
            report(&text, &scenario, search)?,
        );
        for key in ["verdict", "messages", "outcomes", "time", "chances"] {
            // With a liar, only the longer stride gives chances.
            let is_comparable = key != "chances" || scenario.faults.lying.is_none();
            assert!(
                !is_comparable || by_rounds[key] == by_steps[key],
                "the {key} of listing {seed}: {text}"
            );
        }
        assert_runs_agree(&text, &scenario, &by_rounds);
        Some(by_rounds["verdict"].clone())
    });
    assert_many_of_each(verdicts, 40);
}
