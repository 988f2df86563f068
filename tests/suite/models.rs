//! Rounds, daemons, coins, liars and quorum rules: published figures, pairs of features, and refusals.

use serde_json::{Value, json};

use crate::commands::Folder;

fn report(line: &str) -> Value {
    Folder::with(&[]).json(line)
}

fn time(case: &str) -> Value {
    report(&format!("check {case} --effort quick --costs"))["time"].clone()
}

/// The property that a check of `text` finds broken, or else its verdict. Any counterexample must replay.
fn found(text: &str, options: &str) -> String {
    let folder = Folder::with(&[("a.jeton", &format!("algorithm a\n{text}"))]);
    let report =
        folder.json(&format!("check a.jeton --effort quick --save bug.schedule {options}"));
    let Some(property) = report["counterexample"]["property"].as_str() else {
        return report["verdict"].as_str().unwrap().to_owned();
    };
    assert_eq!(
        folder.json("run --schedule bug.schedule")["violation"]["property"],
        property,
        "{text}"
    );
    property.to_owned()
}

fn refusal(text: &str, command: &str) -> String {
    let printed = Folder::with(&[("a.jeton", &format!("algorithm a\n{text}"))]).jeton(command);
    assert_eq!(printed.code, 2, "{text}\n{}", printed.stdout);
    printed.stderr
}

#[test]
fn dijkstras_ring_has_its_published_worst_times() {
    for (case, most) in [
        ("ring:4", 13),
        ("ring:5", 24),
        ("ring:4 --daemon synchronous", 5),
        ("ring:5 --daemon synchronous", 7),
    ] {
        assert_eq!(
            time(&format!("dijkstra --on {case}")),
            json!({ "unit": "steps", "min": 0, "max": most })
        );
    }
}

#[test]
fn coins_give_the_published_expectations() {
    let herman = [(3, 4.0 / 3.0), (5, 3.2), (7, 48.0 / 7.0), (9, 12.0)]
        .map(|(n, steps)| (format!("herman --on ring:{n}"), steps));
    let elections = [(3, 2, 4.0 / 3.0), (4, 2, 2.0), (4, 4, 32.0 / 27.0), (5, 2, 3.2)];
    let elections = elections.map(|(n, k, times)| {
        (format!("itai-rodeh --on ring:{n} --set K={k}"), times * f64::from(n - 1))
    });
    for (case, due) in herman.into_iter().chain(elections) {
        let time = time(&case);
        assert!(
            (time["max"].as_f64().unwrap() - due).abs() < 1e-7 && time["expected"] == true,
            "{case}: {time}"
        );
    }
}

#[test]
fn a_check_a_run_and_a_sweep_measure_the_same_time() {
    for (case, unit, due) in [
        ("floodset --set F=2 --on complete:4", "rounds", 3),
        ("synchronous-bfs --on path:5", "rounds", 4),
        ("ring-broadcast --on ring:5", "depth", 5),
    ] {
        assert_eq!(time(case), json!({ "unit": unit, "min": due, "max": due }), "{case}");
        assert_eq!(
            report(&format!("run {case}"))["time"],
            json!({ "unit": unit, "value": due }),
            "{case}"
        );
        let swept = &report(&format!("sweep {case} --seeds 2"))["series"][0]["rows"][0]["time"];
        assert_eq!(
            (&swept["unit"], swept["mean"].as_f64()),
            (&json!(unit), Some(due.into())),
            "{case}"
        );
    }
    let swept = report("sweep itai-rodeh --on ring:5 --set K=2 --seeds 2000");
    assert!((swept["series"][0]["rows"][0]["time"]["mean"].as_f64().unwrap() - 12.8).abs() < 0.8);
}

#[test]
fn f_rounds_are_too_few_for_f_crashes_on_f_plus_two_processes() {
    let short = include_str!("../../examples/mistakes/floodset-one-round-short.jeton")
        .split_once("-short\n")
        .unwrap()
        .1;
    for crashes in 1..=3 {
        let on = |size| {
            found(short, &format!("--on complete:{size} --crashes {crashes} --set F={crashes}"))
        };
        assert_eq!([on(crashes + 1), on(crashes + 2)], ["holds", "agreement"]);
    }
}

#[test]
fn each_algorithm_stands_the_liars_that_it_claims_and_no_more() {
    for (case, verdict) in [
        ("bracha --on complete:4 --liars 1", "holds"),
        ("bracha --on complete:4 --liars 2", "violated"),
        ("phase-king --on complete:5 --liars 1", "holds"),
        ("phase-king --on complete:4 --liars 1 --set F=1", "violated"),
        ("eig --on complete:4 --liars 1", "holds"),
        ("eig --on complete:3 --liars 1 --set F=1", "violated"),
        ("tendermint --on complete:4 --lying 2", "holds"),
        ("tendermint --on complete:4 --lying 1,2", "violated"),
    ] {
        assert_eq!(report(&format!("check {case} --effort quick"))["verdict"], verdict, "{case}");
    }
}

#[test]
fn the_ladder_goes_on_to_the_first_size_that_tolerates_a_liar() {
    let text = "algorithm a\nassumes complete\ntolerates liars((n - 1) / 6)\nmessage M\non M: assert false";
    let report = Folder::with(&[("a.jeton", text)]).json("check a.jeton");
    assert_eq!([&report["verdict"], &report["network"]["nodes"]], [&json!("violated"), &json!(7)]);
}

const THREE: &str = "--on complete:3";

#[test]
fn features_keep_their_meaning_in_pairs() {
    let all = |condition: &str| format!("all({condition} for p in processes)");
    let (none_has, all_have) = (
        format!("invariant \"none\": {}", all("not p.x")),
        format!("finally \"all\": {}", all("p.x")),
    );
    let retries = |draw: &str| {
        format!(
            "var x = false\non start:\n while not x:\n  {draw} b in {{false, true}}\n  x := b\n  await next round\n{all_have}"
        )
    };
    let spins = |draw: &str| {
        format!(
            "var x = false\nwhen not x:\n {draw} b in {{false, true}}\n x := b\neventually \"all\": {}",
            all("p.x")
        )
    };
    let votes = |threshold: u32| {
        format!(
            "message M\nvar x = false\non start: send M to processes\nupon {threshold} M: x := true\n"
        )
    };
    let silence = |threshold: u32| {
        format!(
            "message M(v in {{0}})\nvar x = false\nupon {threshold} M(v): x := true\n{none_has}"
        )
    };
    let roles = |who: &str| {
        format!(
            "message M\nrole server(2):\n {}\nrole client(1):\n {}\non M from j: assert j = 3",
            ["tolerates liars(1)", "var y = 0"][usize::from(who == "client")],
            ["var z = 0", "tolerates liars(1)"][usize::from(who == "client")]
        )
    };
    let twice = "message M\nghost var times = 0\non start: send M to me\nupon 1 M: times := times + 1\ninvariant \"once\": all(p.times <= 1 for p in processes)";
    let flag = "assumes synchronous\nmessage M\nvar x = false\non M: x := true\n";
    let late_input = "solves reliable-broadcast\nassumes synchronous\nmessage M(v)\nvar due = {}\non broadcast(v): due := due + {v}\n\
                      on M(v): announce deliver(v)\non round:\n for v in due:\n  if round <= 4: send M(v) to processes\n due := {}";
    let crash_and_lie = "role server(3):\n tolerates crashes(1), liars(1)\nrole client(2):\n tolerates crashes(1)\n\
                         invariant \"not both\": all(p > 3 for p in crashed) or liars = {}";
    let counts = "assumes synchronous\nmessage M\nvar count = 0\non M: count := count + 1\n";
    for (text, options, due) in [
        // Coins, in each model.
        (format!("assumes synchronous\n{}", retries("toss")), THREE, "holds"),
        (format!("assumes synchronous\n{}", retries("choose")), THREE, "all"),
        (format!("assumes synchronous\n{}", retries("toss")), "--on complete:3 --crashes 1", "holds"),
        (format!("assumes synchronous\n{}", retries("toss")), "--on complete:3 --liars 1", "holds"),
        (format!("assumes shared-state\n{}", spins("toss")), THREE, "holds"),
        (format!("assumes shared-state, fair-daemon\n{}", spins("choose")), THREE, "all"),
        (spins("toss"), "--on complete:2 --crashes 1 --restarts 1", "holds"),
        (spins("choose"), THREE, "all"),
        (format!("var x = false\non start:\n toss b in {{false: 999999, true: 1}}\n x := b\n{none_has}"), THREE, "none"),
        // The scheduler sees a coin before it picks an action, and a choice does not see a later one.
        ("var c = 0\nvar x = false\nwhen not x:\n toss b in {0, 1}\n choose g in {0, 1}\n x := b = g\nfinally \"all\": true".to_owned(), "--on path:1", "all"),
        ("var x = false\nwhen not x:\n choose g in {0, 1}\n toss b in {0, 1}\n x := b = g\nfinally \"all\": true".to_owned(), "--on path:1", "holds"),
        // An unfair daemon may neglect a process.
        (format!("assumes shared-state\nvar x = false\nvar y = 0\nwhen not x: x := true\nwhen x: y := 1 - y\neventually \"all\": {}", all("p.x")), THREE, "all"),
        (format!("assumes shared-state, fair-daemon\nvar x = false\nvar y = 0\nwhen not x: x := true\nwhen x: y := 1 - y\neventually \"all\": {}", all("p.x")), THREE, "holds"),
        // Rules, under each kind of fault.
        (votes(2) + &all_have, "--on complete:3 --crashes 1", "holds"),
        (votes(3) + &all_have, "--on complete:3 --crashes 1", "all"),
        (votes(3) + &all_have, "--on complete:3 --losses 1", "all"),
        (votes(3) + &all_have, "--on complete:3 --liars 1", "all"),
        (votes(2) + &all_have, "--on complete:3 --liars 1", "holds"),
        (votes(3) + &none_has, "--on complete:2 --duplicates 2", "holds"),
        (votes(3) + &none_has, "--on complete:2 --faults any", "holds"),
        (votes(2) + &none_has, "--on complete:2 --faults any", "none"),
        (votes(2) + &all_have, "--on complete:2 --crashes 1 --restarts 1", "all"),
        (twice.to_owned(), "--on complete:2 --crashes 1", "holds"),
        (twice.to_owned(), "--on complete:2 --crashes 1 --restarts 1", "once"),
        (silence(2), "--on complete:3 --liars 1", "holds"),
        (silence(2), "--on complete:3 --liars 2", "none"),
        (silence(2), "--on path:4 --lying 1,4", "holds"),
        // Liars, with roles and in rounds.
        (roles("server"), "--liars 1", "no-error"),
        (roles("client"), "--liars 1", "holds"),
        (format!("{counts}on start:\n await next round\n assert count <= 1"), "--on complete:2 --liars 1", "holds"),
        (format!("{counts}on round:\n if round = 3: assert count <= 1"), "--on complete:2 --liars 1", "no-error"),
        (format!("{counts}on round:\n if round = 3: assert count <= 2"), "--on complete:2 --liars 1", "holds"),
        (format!("{counts}on round: assert count <= 40"), "--on complete:2 --liars 1", "no-error"),
        (format!("{counts}invariant \"few\": {}", all("p.count <= 40")), "--on complete:2 --liars 1", "few"),
        (format!("{counts}message N\non N: assert count <= 40"), "--on complete:2 --liars 1", "no-error"),
        ("message M(v in {0})\non M(v): skip\non start: send M(1) to neighbours".to_owned(), "--on complete:3 --liars 1", "no-error"),
        // A run does not end while a later round has something to do.
        ("assumes synchronous\non round: assert ((round - 1) / 4) mod 4 != 3".to_owned(), THREE, "no-error"),
("assumes synchronous\non round: assert ((round - 1) / 3) mod n < n".to_owned(), THREE, "holds"),
("assumes synchronous\non round: assert {round} * {5} = {}".to_owned(), THREE, "no-error"),
("assumes synchronous\non round: assert (round - 5) * (round - 7) >= 0".to_owned(), THREE, "no-error"),
("assumes synchronous\non round: assert [0, 0, 0, 1][min(round / 3, 3)] * 2 * round >= 0".to_owned(), THREE, "holds"),
("assumes synchronous\nconst K = 4\ninvariant \"in time\": round < K + 1".to_owned(), THREE, "in time"),
("assumes synchronous\ninvariant \"in time\": round / 2 < 4".to_owned(), THREE, "in time"),
("assumes synchronous\ninvariant \"any time\": round < 5 or n = 3".to_owned(), THREE, "holds"),
// A lie or an input may come in any round.
(format!("{flag}on round:\n if x: assert round < 5\n x := false"), "--on complete:2 --liars 1", "no-error"),
(format!("{flag}invariant \"early\": round < 3 or {}", all("not p.x")), "--on complete:2 --liars 1", "early"),
(format!("{counts}on round:\n if round = 2: assert count < 2"), "--on complete:2 --liars 1", "holds"),
(format!("{flag}on round:\n if round = 2: x := false\nreachable \"r\": {}", all("p.x")), "--on complete:2 --liars 1", "holds"),
("assumes synchronous\nmessage V(v in {0, 1})\nvar x = 0\non V(v): x := 1 / v".to_owned(), "--on complete:2 --liars 1", "no-error"),
(late_input.to_owned(), "--on complete:2", "validity"),
// Only a run that goes on without the liars is endless.
("message M\nvar x = false\non M: x := true\nwhen x: x := false\nfinally \"ends\": true".to_owned(), "--on complete:3 --liars 1", "holds"),
("message M\nvar x = false\non M: x := true\nwhen x: skip\nfinally \"ends\": true".to_owned(), "--on complete:3 --liars 1", "ends"),
(format!("{flag}on round: x := false\nfinally \"ends\": true"), "--on complete:3 --liars 1", "holds"),
(crash_and_lie.to_owned(), "--liars 1 --crashes 2", "not both"),
("assumes synchronous\non round:\n if round = 50: assert false".to_owned(), THREE, "no-error"),
        ("assumes synchronous\non round:\n if round mod 7 = 6: assert false".to_owned(), THREE, "no-error"),
    ] {
        assert_eq!(found(&text, options), due, "{text}\n{options}");
    }
}

/// Without a liar this needs four processes, and more states than a rung usually gets.
#[test]
fn a_lock_that_only_the_proposer_obeys_forks_under_a_plain_check() {
    let right = jeton::Algorithm::named("tendermint").unwrap();
    let text = right.listing().unwrap().replace("v if locked = none else locked", "v");
    assert_eq!(
        Folder::with(&[("a.jeton", &text)]).json("check a.jeton")["counterexample"]["property"],
        "agreement"
    );
}

#[test]
fn features_that_do_not_go_together_are_refused_by_name() {
    let (rounds, shared, rule) =
        ("assumes synchronous", "assumes shared-state", "message M\nupon 1 M: skip");
    for (text, options, named) in [
        (rounds, "--crashes 1 --restarts 1", "synchronous rounds cannot be combined with restarts"),
        (rounds, "--faults any", "synchronous rounds cannot be combined with --faults"),
        (rounds, "--channels registers", "synchronous rounds cannot be combined with registers"),
        (
            "assumes synchronous, perfect-detector",
            "",
            "synchronous rounds cannot be combined with a failure detector",
        ),
        (
            "solves mutual-exclusion\nassumes synchronous",
            "",
            "synchronous rounds cannot be combined with inputs that are owed",
        ),
        (
            &format!("{rounds}\n{rule}"),
            "",
            "quorum rules cannot be combined with synchronous rounds",
        ),
        (
            &format!("{rounds}\nwhenever \"w\": true leads to true"),
            "--liars 1",
            "cannot be combined with `whenever`",
        ),
        (shared, "--liars 1", "shared state cannot be combined with liars"),
        (shared, "--crashes 1", "shared state cannot be combined with faults"),
        (
            "assumes shared-state\nwhen false:\n toss a in 0..1\n choose b in 0..1",
            "",
            "both `toss` and `choose`",
        ),
        ("tolerates liars(1)", "--faults any", "liars cannot be combined with --faults"),
        (
            "assumes perfect-detector",
            "--liars 1",
            "liars cannot be combined with a failure detector",
        ),
        ("solves election", "--liars 1", "liars cannot be combined with this built-in problem"),
        (rule, "--channels registers", "quorum rules cannot be combined with registers"),
        ("", "--daemon central", "it has no daemon"),
        ("", "--liars 3", "at least one process must be no liar"),
        ("message M(v)\non M(v): skip", "--liars 1", "this field has no domain"),
    ] {
        let refused = refusal(text, &format!("check a.jeton {THREE} {options}"));
        assert!(refused.contains(named), "{text} {options}: {refused}");
    }
    assert!(
        refusal(shared, "run a.jeton --over tcp")
            .contains("shared state cannot run on real machines")
    );
    assert!(
        refusal("", "run a.jeton --over tcp --liars 1").contains("a real run can have no liars")
    );
}

#[test]
fn a_domain_that_is_too_large_to_try_gives_no_verdict() {
    let text = "algorithm a\nmessage M(u in 1..1000, v in 1..1000)\non M(u, v): skip";
    let report = Folder::with(&[("a.jeton", text)]).json("check a.jeton --on complete:2 --liars 1");
    assert_eq!(report["verdict"], "incomplete");
    assert!(report["growth"].as_str().unwrap().contains("at most 10,000 messages"), "{report}");
}

#[test]
fn timers_that_stand_for_rounds_are_pointed_to_the_real_thing() {
    let text = "algorithm a\nsolves consensus\nassumes complete, patient-timers\ntolerates crashes(1)\nmessage V(s)\n\
                var known = {proposal}\nvar r = 1\non start:\n send V(known) to neighbours\n set timer 1\non V(s): known := known + s\n\
                on timer:\n r := r + 1\n if r > 2: announce decide(min(known))\n else:\n  send V(known) to neighbours\n  set timer 1";
    let printed = Folder::with(&[("a.jeton", text)]).jeton("check a.jeton");
    assert!(
        printed.code == 1 && printed.stdout.contains("write `assumes synchronous`"),
        "{}",
        printed.stdout
    );
}

#[test]
fn real_runs_take_rounds_and_coins_to_their_end() {
    for (case, rounds) in
        [("floodset --on complete:4", 2), ("synchronous-bfs --on path:5", 4), ("cole-vishkin", 7)]
    {
        assert_eq!(report(&format!("run {case} --over tcp"))["time"]["value"], rounds, "{case}");
    }
    for (name, seed) in ["itai-rodeh", "luby", "ben-or"].into_iter().cycle().zip(0..12) {
        let run = report(&format!("run {name} --over tcp --seed {seed}"));
        assert_eq!([&run["verdict"], &run["unjudged"]], [&json!("holds"), &json!([])], "{name}");
    }
}

#[test]
fn the_graph_of_configurations_marks_the_legitimate_ones() {
    let folder = Folder::with(&[]);
    for file in ["states.dot", "states.svg", "states.tex"] {
        assert_eq!(folder.jeton(&format!("draw dijkstra --on ring:3 --states -o {file}")).code, 0);
    }
    let dot = folder.read("states.dot");
    let boxes = dot.lines().filter(|line| line.contains(" [label=") && !line.contains("graph"));
    // One privilege means K rings of equal values, and K(K − 1)(n − 1) with one change of value.
    assert_eq!(
        (boxes.clone().count(), boxes.filter(|line| line.contains("filled")).count()),
        (27, 15)
    );
    assert_eq!(folder.read("states.svg"), include_str!("../../docs/states.svg"));
    for (case, cause) in [
        ("echo", "`assumes shared-state`"),
        ("dijkstra --on ring:9", "too many to draw"),
        ("dijkstra --on ring:5", "write a .dot file"),
    ] {
        assert!(
            folder.jeton(&format!("draw {case} --states -o states.svg")).stderr.contains(cause),
            "{case}"
        );
    }
}

#[test]
fn each_written_problem_of_the_catalogue_has_a_wrong_algorithm_for_each_property() {
    let start = |problem: &str, code: &str| format!("solves {problem}\non start:\n {code}");
    let relay = |code: &str| {
        format!(
            "solves byzantine-broadcast\nmessage M(v in {{0, 1}})\non broadcast(v): send M(v) to processes\nvar has = false\non M(v) from j:\n if has or j != 1: return\n has := true\n {code}"
        )
    };
    for (text, options, due) in [
        (start("colouring", "skip"), "", "coloured"),
        (start("colouring", "announce colour(0)"), "", "proper"),
        (start("colouring", "announce colour(me)"), "--on path:4", "few colours"),
        (start("independent-set", "skip"), "", "decided"),
        (start("independent-set", "announce member(true)"), "", "independent"),
        (start("independent-set", "announce member(false)"), "", "maximal"),
        (start("anonymous-election", "announce elected"), "", "unique"),
        (start("anonymous-election", "announce defeated"), "", "decided"),
        (start("synchroniser", "announce pulse"), "", "every pulse"),
        (
            start(
                "synchroniser",
                "announce pulse\n announce sent(min(neighbours))\n announce pulse",
            ),
            "",
            "in time",
        ),
        (start("validated-consensus", "announce decide(2)"), "", "validity"),
        (start("validated-consensus", "announce decide(me mod 2)"), "", "agreement"),
        (start("validated-consensus", "skip"), "", "decided"),
        (relay("announce deliver(1 - v)"), "", "integrity"),
        (relay("skip"), "", "validity"),
        (relay("announce deliver(v)"), "--lying 1", "totality"),
        (
            relay("announce deliver(me)").replace("has or j != 1", "has").replace(
                "on broadcast(v): send M(v) to processes",
                "on broadcast(v): skip\non start: send M(0) to me",
            ),
            "--lying 1",
            "agreement",
        ),
    ] {
        assert_eq!(found(&text, options), due, "{text}");
    }
    let silent = start("synchroniser", "announce pulse\n announce pulse");
    assert_eq!(found(&silent, ""), "violated", "no run reaches `some message`");
}

#[test]
fn a_listing_that_reads_the_round_may_go_on_for_ever() {
    let flood = |last: &str| {
        format!(
            "solves consensus\nassumes complete, synchronous\nmessage M(seen)\nvar known = {{proposal}}\n\
             on round:\n    send M(known) to neighbours\n    if round > {last}: announce decide(min(known))\n\
             on M(seen): known := known + seen"
        )
    };
    assert_eq!(found(&flood("2"), "--on complete:3 --crashes 1"), "holds");
    assert_eq!(found(&flood("1"), "--on complete:3 --crashes 1"), "agreement");
    for (test, verdict) in [
        ("round mod 3 = 3", "holds"),
        ("round mod 3 = 2 and round mod 5 = 4 and round > 20", "never"),
        ("(round - 7) mod 2 = 0 and round mod 2 = 0", "holds"),
        ("round - 30 = 10", "never"),
        ("round * round = 400", "never"),
    ] {
        let text = format!(
            "assumes synchronous\nvar tick = true\nvar is_hit = false\non round:\n    tick := not tick\n    \
             if {test}: is_hit := true\ninvariant \"never\": all(not p.is_hit for p in processes)"
        );
        assert_eq!(found(&text, "--on path:2"), verdict, "{test}");
    }
}
