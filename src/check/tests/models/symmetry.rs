//! The search that sorts interchangeable processes, and the skipping of alike cases, against plain search.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    Author, MAX_STATES, assert_each_is_needed, assert_many_of_each, compiled, on, report, verdict,
};
use crate::check::plan::symmetry::classes;
use crate::check::search::explore::{Exploration, Progress};
use crate::check::search::machine::Machine;
use crate::check::search::symmetry::Symmetry;
use crate::check::tests::{case, protocols};
use crate::check::{Mode, Search};
use crate::model::limits::Watch;
use crate::model::shortcut::Condition;
use crate::model::{Channels, Pid, Scenario};

fn listing(seed: u64) -> (String, Scenario) {
    let author = &mut Author::new(seed);
    let value = |author: &mut Author| author.pick(&[0, 1, 1, 2]);
    // Most of these tell some processes apart.
    let oddity = match seed % 10 {
        0 | 1 => format!(
            "if {} = {}: b := {}",
            author.pick(&["me", "j"]),
            author.pick(&[1, 2, 3]),
            author.pick(&[1, 2])
        ),
        2 => "last := j\n if last = 2: b := 2".to_owned(),
        3 | 4 => format!("if me < j: b := min(2, b + {})", author.pick(&["1", "v"])),
        5 => "send Plain(v) to j".to_owned(),
        6 => "for k in neighbours - {j}: send Reply(v) to k".to_owned(),
        _ => "send Reply(b mod 2) to j".to_owned(),
    };
    let plain = match seed % 10 {
        // The messages go to and fro for ever.
        5 => "on Plain(v) from j:\n send Plain(v) to j\n".to_owned(),
        _ => format!(
            "on Plain(v) from j when not heard:\n heard := {}\n {}\n {oddity}\n",
            author.pick(&["true", "b > 0"]),
            author.change(&["v"])
        ),
    };
    let count = |author: &mut Author| {
        format!(
            "size({{p for p in processes if p.a = {} and p.b = {}}})",
            value(author),
            value(author)
        )
    };
    let text = format!(
        "algorithm random\nmessage Plain(v in {{1}})\nmessage Reply(v in {{0, 1}})\nvar a = 0\nvar b = 0\nvar last = none\nvar heard = false\n\
         on start:\n send Plain(1) to neighbours\n{plain}\
         upon {} Reply({}:\n {}\n{} \"p\": {} != {} or {} != {}\n",
        author.pick(&[1, 1, 2]),
        author.pick(&["v) when a = 0", "v)", "_) as q"]),
        author.change(&[]),
        author.pick(&["invariant", "finally"]),
        count(author),
        author.pick(&[1, 1, 2]),
        count(author),
        author.pick(&[0, 1, 2]),
    );
    let scenario = on(author.pick(&["complete:3", "complete:3", "path:3"]));
    let scenario = scenario.channels(author.pick(&[Channels::Fifo, Channels::Unordered]));
    (
        text,
        match author.pick(&[0, 1, 2, 3, 4]) {
            0 => scenario.liars(1),
            1 => scenario.crashes(1),
            2 => scenario.initiators([Pid::new(2), Pid::new(3)]),
            _ => scenario,
        },
    )
}

/// The variables of the processes in each state that the search stores, without who has which.
fn censuses(seed: u64, sorts: bool) -> Option<(BTreeSet<Vec<String>>, u64)> {
    let (text, scenario) = listing(seed);
    let algorithm = compiled(&text[..text.trim_end().rfind('\n')?]);
    let (job, search) = (algorithm.job(&scenario).unwrap(), Search::new());
    let case = case(&algorithm, &job, &search, MAX_STATES);
    let locals = case.locals(Mode::Quorums { remembered: [1].into() });
    let mut exploration = Exploration::new(Machine::new(locals, None));
    exploration.symmetry = sorts.then(|| classes(&job).map(Symmetry::new)).flatten();
    let watch = &mut Watch::start(&scenario.limits);
    exploration.begin(MAX_STATES, watch).unwrap();
    let progress = exploration.advance(MAX_STATES, case.workers, watch).unwrap();
    let Exploration { machine, store, .. } = &exploration;
    let shown =
        |&cell: &u32| format!("{:?}", machine.locals.handlers.value(machine.local(cell).variables));
    let all = store
        .states()
        .map(|state| machine.of_processes(state).iter().map(shown).sorted().collect());
    (!matches!(progress, Progress::Paused)).then(|| (all.collect(), store.len()))
}

#[test]
fn sorting_processes_keeps_what_can_be_counted_in_each_state() {
    let mut halved = 0;
    let compared = Vec::from_iter((0..protocols() / 16).filter_map(|seed| {
        let ((plain, all), (sorted, fewer)) = (censuses(seed, false)?, censuses(seed, true)?);
        assert_eq!(sorted, plain, "listing {seed}: {}", listing(seed).0);
        halved += u32::from(2 * fewer < all);
        Some((seed, plain))
    }));
    assert!(halved > 20, "{halved}");
    use Condition::{GivenTheSame, NotStored, Unnamed, Unordered};
    let conditions = [Unnamed, NotStored, Unordered, GivenTheSame];
    assert_each_is_needed(&conditions, &compared, |seed| censuses(seed, true).map(|found| found.0));
}

#[test]
fn exchanging_processes_changes_no_verdict() {
    let found = |seed, search| {
        let (text, scenario) = listing(seed);
        verdict(&text, &scenario, search)
    };
    let compared = Vec::from_iter((0..protocols() / 10).filter_map(|seed| {
        let plain = found(seed, Search::new().no_reduction())?;
        assert_eq!(found(seed, Search::new())?, plain, "listing {seed}: {}", listing(seed).0);
        Some((seed, plain))
    }));
    assert_many_of_each(compared.iter().map(|entry| entry.1.clone()), 40);
    assert_each_is_needed(&[Condition::NoSymmetricCycle], &compared, |seed| {
        found(seed, Search::new())
    });
}

#[test]
fn a_liar_that_the_code_names_gets_a_case_of_its_own() {
    let text = "algorithm a\nmessage M(v in {0, 1})\nconst BOSS = 3\nvar x = 0\non start: send M(0) to neighbours\n\
                on M(v) from j:\n if j = BOSS: x := v\ninvariant \"obeyed\": all(p.x = 0 for p in processes)";
    let found = || verdict(text, &on("complete:3").liars(1), Search::new()).unwrap();
    assert_eq!([found(), Condition::Unnamed.without(found)], ["violated", "holds"]);
}

const VOTES: &str = "algorithm votes\nmessage Vote\nvar done = false\n\
                     on start: send Vote to processes\nupon 2 Vote when not done: done := true\n";

#[test]
fn a_counterexample_among_many_alike_processes_is_a_true_run() {
    // No search without symmetry has so few states.
    let text =
        format!("{VOTES}invariant \"some wait\": size({{p for p in processes if p.done}}) < n");
    let found = report(&text, &on("complete:14"), Search::new()).unwrap();
    assert_eq!(found["verdict"], "violated");
}

#[test]
fn each_use_that_can_tell_two_processes_apart_forbids_it() {
    let is_symmetric = |code: &str| {
        let text = format!(
            "{VOTES}message M(v)\nvar x = 0\nfunction f(p) = p + 1\non M(v) from j:\n {code}"
        );
        compiled(&text).job(&on("complete:3")).unwrap().symmetry.is_some()
    };
    #[rustfmt::skip]
    let apart = [
        "x := j", "x := me mod 2", "send M(j) to j", "send M(0) to v", "send M(0) to min(neighbours)", "x := id",
        "for k in neighbours: x := x + 1", "if j = v: skip", "if j in 2..n: skip", "x := [0, 0, 0, 0][j]", "x := f(j)",
        "skip\non M(v) from j after x = 1: send M(0) to j", "x := head([size({k}) for k in processes])", "x := weight(j)", "send M(0) to successor",
        "if any(k = j or 1 / v = 0 for k in processes): skip", "let k = 1\n k := j", "if (v, me) < (v, j): skip",
    ];
    #[rustfmt::skip]
    let alike = [
        "send M(v) to j", "if j = 1 or me in {2, 3}: skip", "x := size(neighbours - {j})", "choose k in neighbours\n send M(0) to k",
        "for k in processes:\n  if k != j: send M(v) to k", "x := sum(v for k in neighbours if k != j)",
    ];
    apart.iter().for_each(|code| assert!(!is_symmetric(code), "{code}"));
    alike.iter().for_each(|code| assert!(is_symmetric(code), "{code}"));
}
