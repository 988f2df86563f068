//! Faults and registers: as steps of a schedule, by chance in a run, and by budget in a check.

use jeton::{Algorithm, Channels, Listing, Scenario, Search, Verdict};
use serde_json::json;

#[cfg(feature = "cli")]
use crate::commands::Folder;
use crate::scripted::{on, pid};
use crate::traces::lines;

fn named(name: &str) -> Algorithm {
    Algorithm::named(name).unwrap()
}

fn listing(text: &str) -> Algorithm {
    Listing::new(&format!("algorithm a\n{text}")).compile().unwrap()
}

fn broken(algorithm: &Algorithm, scenario: &Scenario) -> Option<String> {
    let check = algorithm.check(scenario).unwrap();
    assert_ne!(check.verdict(), Verdict::Incomplete);
    check.violation().map(|violation| violation.property().to_owned())
}

/// Process 1 sends 1, 2, 1, and process 2 lists what it gets.
fn heard(claim: &str) -> Algorithm {
    listing(&format!(
        "message M(k)\nvar got = []\non start:\n if me = 1:\n  for k in [1, 2, 1]: send M(k) to 2\n\
         on M(k): got := got + [k]\n{claim}"
    ))
}

#[test]
fn a_budget_is_spent_at_every_point_and_never_overspent() {
    let ends_with = |got: &str, scenario: &Scenario| {
        broken(
            &heard(&format!("finally \"other\": all(p.got != {got} for p in processes if p = 2)")),
            scenario,
        )
        .is_some()
    };
    let pair = || on("path:2");
    for (scenario, possible, impossible) in [
        (pair().losses(1), &["[1, 2, 1]", "[2, 1]", "[1, 1]", "[1, 2]"][..], "[1]"),
        (pair().losses(2), &["[1]", "[2]"], "[]"),
        (
            pair().duplicates(1),
            &["[1, 1, 2, 1]", "[1, 2, 2, 1]", "[1, 2, 1, 1]"],
            "[1, 1, 2, 2, 1]",
        ),
        (pair().duplicates(1).channels(Channels::Unordered), &["[2, 1, 1, 2]"], "[1, 1, 1]"),
        (pair().crashes(1).restarts(1), &["[1, 2, 1, 1, 2, 1]"], "[1, 2, 1, 1]"),
    ] {
        possible.iter().for_each(|got| assert!(ends_with(got, &scenario), "{got}"));
        assert!(!ends_with(impossible, &scenario), "{impossible}");
    }
    // The budget is the system's, not each process's.
    assert_eq!(broken(&named("flooding"), &on("complete:3").losses(1)), None);
    assert_eq!(broken(&named("flooding"), &on("complete:3").losses(2)).unwrap(), "informed");
}

#[test]
fn properties_speak_of_the_survivors() {
    assert_eq!(broken(&named("flooding"), &on("complete:3").crashes(2)), None);
    assert_eq!(broken(&named("flooding"), &on("path:3").crashes(1)).unwrap(), "informed");
    let all_heard = heard("finally \"all\": all(size(p.got) = 3 for p in processes if p = 2)");
    let crashing = on("path:2").crashes(1);
    assert_eq!(broken(&all_heard, &crashing).unwrap(), "all");
    assert_eq!(broken(&all_heard, &crashing.crash_loses(jeton::CrashLoses::Nothing)), None);

    let replay =
        |name, steps: &str| named(name).replay(&on("complete:2"), &steps.parse().unwrap()).unwrap();
    let waiter_dies =
        replay("central-mutex", "1 request\n2 request\n2 crash\n1 release\n1 receive 2");
    assert_eq!(
        json!(waiter_dies)["properties"][3],
        json!({ "name": "served", "verdict": "holds" })
    );
    let holder_dies = replay("suzuki-kasami", "1 request\n2 request\n1 crash");
    assert_eq!(holder_dies.violation().unwrap().property(), "served");
    // Restarted, it has a token again; safety still counts it.
    let forgets = replay(
        "suzuki-kasami",
        "2 request\n1 receive 2\n2 receive 1\n1 crash\n1 restart\n1 request",
    );
    assert_eq!(forgets.violation().unwrap().property(), "exclusion");
}

#[test]
fn a_timer_lets_a_broadcast_survive_loss() {
    let (plain, patient) = (named("flooding"), named("retransmitting-broadcast"));
    for losses in 1..=3 {
        assert_eq!(broken(&patient, &on("path:3").losses(losses)), None);
    }
    let holds = |algorithm: &Algorithm| {
        let runs = (0..50).map(|seed| algorithm.run(&on("tree:30").lose(0.3).seed(seed)).unwrap());
        runs.filter(|run| run.verdict() == Verdict::Holds).count()
    };
    assert_eq!((holds(&plain), holds(&patient)), (0, 50));
}

#[test]
fn a_run_refuses_a_budget_that_it_would_not_spend() {
    let refusal = |scenario| named("flooding").run(&scenario).err().map(|error| error.to_string());
    assert!(refusal(on("path:3").losses(1)).unwrap().contains("`losses`"));
    assert!(refusal(on("path:3").lose(0.1).crashes(1)).unwrap().contains("`crashes`"));
    assert_eq!(refusal(on("path:3").lose(0.1).losses(3)), None);
}

#[test]
fn a_process_that_crashes_at_time_0_never_starts() {
    for name in ["chang-roberts", "dijkstra-ring"] {
        let scenario = on("ring:3").crash(pid(3), 0, None);
        let schedule = named(name).run(&scenario).unwrap().schedule().unwrap();
        let text = schedule.to_string();
        assert!(text.contains("3 crash before start") && !text.contains("3 start"), "{text}");
        let replayed = named(name).replay(&scenario, &schedule).unwrap();
        assert_eq!(replayed.schedule().unwrap().to_string(), text);
    }
    let messages = |steps: &str| {
        let replayed = named("chang-roberts").replay(&on("ring:3"), &steps.parse().unwrap());
        replayed.map(|run| run.messages()).map_err(|error| error.to_string())
    };
    assert_eq!((messages("3 crash"), messages("3 crash before start")), (Ok(1), Ok(0)));
    assert!(messages("3 start\n3 crash before start").unwrap_err().contains("already started"));
}

#[test]
fn a_verdict_that_holds_says_what_the_crashes_leave_wrong() {
    let naming = listing("solves election\non start: announce leader(3)");
    let run = naming.run(&on("path:3").crash(pid(3), 5, None)).unwrap();
    assert_eq!(run.verdict(), Verdict::Holds);
    assert!(run.notes().concat().contains("the leader, 3, has crashed"));
    assert!(naming.run(&on("path:3").crash(pid(2), 5, None)).unwrap().notes().is_empty());
    let check = naming.check(&on("path:3").crashes(1)).unwrap();
    assert!(check.notes().concat().contains("may be one that has crashed"));

    let run = named("echo").run(&on("path:3").crash(pid(2), 500, None)).unwrap();
    assert!(run.notes().concat().contains("process 2 has crashed, and the tree is not mended"));
}

#[test]
fn chances_are_kept_to() {
    let run = named("flooding").run(&on("complete:60").lose(0.2).duplicate(0.5)).unwrap();
    let share = |kind: &str| json!(run)["faults"][kind].as_f64().unwrap() / run.messages() as f64;
    assert!((share("losses") - 0.2).abs() < 0.03 && (share("duplicates") - 0.4).abs() < 0.03);
}

#[test]
fn random_runs_spend_budgets_too() {
    for (scenario, name, verb) in [
        (on("grid:4x4").losses(1), "echo", " lose "),
        (on("grid:4x4").crashes(1), "echo", " crash"),
        (on("complete:6").duplicates(1), "naimi-trehel", " duplicate "),
    ] {
        let check = named(name).check_with(&scenario, &Search::new().random(200)).unwrap();
        let schedule = check.counterexample().unwrap().schedule().unwrap().to_string();
        assert_eq!(
            schedule.lines().filter(|line| !line.starts_with('#') && line.contains(verb)).count(),
            1,
            "{schedule}"
        );
    }
}

#[test]
fn a_stabilising_algorithm_recovers_from_a_restart() {
    for name in ["dijkstra-ring", "stabilising-bfs"] {
        for seed in 0..20 {
            let run =
                named(name).run(&on("ring:6").crash(pid(3), 30, Some(60)).seed(seed)).unwrap();
            assert_eq!((run.verdict(), &json!(run)["crashed"]), (Verdict::Holds, &json!([])));
        }
    }
}

#[test]
fn a_register_is_overwritten_and_not_consumed() {
    let scenario = on("path:2").channels(Channels::Registers);
    let run =
        heard("").replay(&scenario, &"1 start\n2 receive 1\n2 receive 1".parse().unwrap()).unwrap();
    let lines = lines(&run);
    assert_eq!((&lines[1]["overwritten"], &lines[4]["kept"]), (&json!([1, 2]), &json!(true)));
    assert_eq!(lines[4]["variables"]["got"], json!([1, 1]));
    let never_two = heard(
        "invariant \"no 2\": all(2 not in p.got for p in processes)\ninvariant \"short\": all(size(p.got) < 4 for p in processes)",
    );
    assert_eq!(broken(&never_two, &scenario).unwrap(), "short");
}

#[test]
fn a_trace_follows_each_message_to_its_fate() {
    let steps = "1 start\n2 duplicate 1 M(1) copy 2\n2 lose 1\n2 receive 1\n2 crash\n2 restart";
    let lines = lines(&heard("").replay(&on("path:2"), &steps.parse().unwrap()).unwrap());
    assert_eq!((&lines[2]["original"], &lines[2]["sent"][0]["id"]), (&json!(3), &json!(4)));
    assert_eq!((&lines[3]["lost"], &lines[3]["lamport"]), (&json!([1]), &json!(null)));
    assert_eq!((&lines[6]["lost"], &lines[6]["variables"]["got"]), (&json!([3, 4]), &json!([2])));
    assert_eq!(lines[7]["variables"]["got"], json!([]));
}

#[test]
fn impossible_faults_are_explained() {
    for (steps, words) in [
        ("2 lose 1", "cannot lose a message from 1: the channel is empty"),
        ("2 restart", "it has not crashed"),
        ("1 start\n2 crash\n2 receive 1", "has crashed"),
        ("1 start\ncycle\n2 duplicate 1\n2 lose 1", "a cycle has no faults"),
        ("1 transfer 2", "has no transfers"),
    ] {
        let error = heard("").replay(&on("path:2"), &steps.parse().unwrap()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    for (scenario, words) in [
        (on("path:2").lose(1.5), "from 0 to 1"),
        (on("path:2").crash(pid(3), 1, None), "not in the network"),
        (on("path:2").crash(pid(2), 5, Some(5)), "must restart after"),
        (on("path:2").crash(pid(2), 5, None).crash(pid(2), 9, None), "still down at 9"),
        (on("path:2").restarts(1), "more restarts than crashes"),
        (on("path:2").losses(1).channels(Channels::Registers), "neither loses nor duplicates"),
    ] {
        let error = named("echo").run(&scenario).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_circling_token_stops_a_run_at_the_last_exit() {
    let run = named("token-ring-mutex").run(&on("ring:5").requests(3)).unwrap();
    assert_eq!(
        (run.verdict(), &lines(&run).last().unwrap()["kind"]),
        (Verdict::Holds, &json!("release"))
    );
    let passes_by = Algorithm::named("token-ring-mutex")
        .unwrap()
        .listing()
        .unwrap()
        .replace("if wanting", "if wanting and me != 2");
    let check = Listing::new(&passes_by).compile().unwrap().check(&on("ring:3")).unwrap();
    assert!(check.violation().unwrap().message().starts_with("Starvation: process 2"));
}

#[test]
fn a_crash_excuses_no_survivor_and_blames_no_dead_process() {
    let verdict = |text: &str, network: &str, schedule: &str| {
        let run = listing(text).replay(&on(network), &schedule.parse().unwrap()).unwrap();
        run.violation().map_or("holds".to_owned(), |violation| violation.property().to_owned())
    };
    let line = "solves spanning-tree\nvar told = false\nwhen not told:\n told := true\n announce parent(max(me - 1, 1))";

    let told = "1 action 1\n3 action 1\n";
    assert_eq!(verdict(line, "complete:3", &format!("{told}2 crash")), "spanning");
    assert_eq!(verdict(line, "complete:3", &format!("{told}2 action 1\n2 crash")), "holds");
    assert_eq!(verdict(line, "star:3", &format!("{told}2 action 1")), "spanning");
    assert_eq!(verdict(line, "star:3", &format!("{told}2 action 1\n3 crash")), "holds");

    let (triangle, crash) = ("1-2=1,2-3=2,1-3=5", "1 start\n2 start\n3 start\n2 crash");
    for (branches, expected) in [("{}", "minimum"), ("{3}", "holds"), ("{2}", "holds")] {
        let text = format!(
            "solves minimum-spanning-tree\non start:\n for j in {branches} - {{me}}: announce branch(j)"
        );
        assert_eq!(verdict(&text, triangle, crash), expected, "{branches}");
    }

    let early = "solves termination-detection\nmessage Basic(v)\non transfer(v) to j: send Basic(v) to j\n\
        on Basic(v):\n announce delivered(v)\n announce done";
    let restart = "2 crash\n2 restart\n1 transfer 2\n1 idle\n2 receive 1";
    assert_eq!(verdict(early, "path:2", restart), "not-early");

    let boss =
        listing("var boss = 1\ninvariant \"up\": all(p.boss in processes for p in processes)");
    assert_eq!(broken(&boss, &on("path:2").crashes(1)).as_deref(), Some("up"));
}

#[cfg(feature = "cli")]
#[test]
fn a_liveness_property_that_a_random_run_breaks_is_not_also_unjudged() {
    let folder = Folder::with(&[("a.jeton", "algorithm a\nsolves consensus\non start: skip")]);
    let check = "check a.jeton --on complete:2 --faults any --random 5";
    let report = folder.json(check);
    assert_eq!(
        (&report["counterexample"]["property"], &report["unjudged"]),
        (&json!("decided"), &json!([]))
    );
    assert!(!folder.jeton(check).stdout.contains("not judged"));
}
