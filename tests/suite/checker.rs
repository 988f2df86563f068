//! The checker as a library: verdicts, counterexamples, costs and limits.

use std::sync::atomic::{AtomicU32, Ordering};

use jeton::Announcement::{Informed, Inside, Leader};
use jeton::{
    Algorithm, Assumption, Channels, Check, Ids, Pid, Problem, Scenario, Search, Spec, Verdict,
};
use serde_json::json;

use crate::scripted::Message::{Number, Ping, Pong};
use crate::scripted::{On, guarded, on, pid, scripted};

fn check(name: &str, scenario: &Scenario, search: Search) -> Check {
    Algorithm::named(name).unwrap().check_with(scenario, &search).unwrap()
}

fn costs(check: &Check) -> (u64, Option<u64>, u128) {
    check.assert_holds();
    let costs = check.costs().unwrap();
    assert_eq!(check.worst_run().map(jeton::Run::messages), costs.max_messages());
    (costs.min_messages(), costs.max_messages(), costs.outcomes())
}

/// Both searches find this property broken, and the schedule shows it by itself.
#[track_caller]
fn breaks(algorithm: &Algorithm, scenario: &Scenario, property: &str) -> serde_json::Value {
    let [_, reduced] = [Search::new().no_reduction(), Search::new()].map(|search| {
        let check = algorithm.check_with(scenario, &search).unwrap();
        assert_eq!(check.violation().map(|violation| violation.property()), Some(property));
        let schedule = check.counterexample().unwrap().schedule().unwrap();
        let replayed = algorithm.replay(&schedule.scenario().unwrap().unwrap(), &schedule).unwrap();
        assert_eq!(replayed.violation(), check.violation());
        json!(check)["counterexample"].take()
    });
    reduced
}

#[test]
fn plain_search_finds_as_many_states_as_spin() {
    let plain = || Search::new().no_reduction();
    assert_eq!(check("ricart-agrawala", &on("complete:3").requests(2), plain()).states(), 25_674);
    assert_eq!(check("ricart-agrawala", &on("complete:4"), plain()).states(), 1_402_298);
}

#[test]
fn the_catalogue_holds_at_the_same_costs_with_and_without_reduction() {
    for algorithm in Algorithm::catalogue() {
        let needs = |assumption| algorithm.assumptions().contains(&assumption);
        let (most, requests) = match algorithm.name() {
            "lamport-mutex" => (2, 2),
            "abd" | "raft" | "chandra-toueg" | "skeen-broadcast" | "ben-or" | "tendermint"
            | "alpha-synchroniser" | "bracha" => (2, 1),
            "luby" | "itai-rodeh" => (3, 1),
            _ if algorithm.assumptions().contains(&Assumption::Complete) => (3, 1),
            _ if needs(Assumption::Registers) => continue,
            "retransmitting-broadcast" | "echo-extinction" | "ghs" => (3, 1),
            _ if matches!(
                algorithm.problem(),
                Problem::MutualExclusion | Problem::Snapshot | Problem::TerminationDetection
            ) =>
            {
                (3, 1)
            }
            _ => (4, 1),
        };
        for channels in [Channels::Fifo, Channels::Unordered]
            .into_iter()
            .take(2 - usize::from(needs(Assumption::Fifo)))
        {
            let scenario = on("path:2").channels(channels).requests(requests).transfers(1);
            let search = Search::new().all_networks(most).costs().max_states(2_000_000);
            let [reduced, plain] = [search.clone(), search.no_reduction()]
                .map(|search| algorithm.check_with(&scenario, &search).unwrap());
            reduced.assert_holds();
            plain.assert_holds();
            assert_eq!(reduced.costs(), plain.costs(), "{algorithm:?}");
            assert!(reduced.states() <= plain.states());
        }
    }
}

#[test]
fn all_means_all_on_each_network_of_a_family() {
    let scenario = on("path:5").initiators((1..=5).map(pid));
    assert_eq!(
        json!(check("chang-roberts", &scenario, Search::new().all_networks(5)))["networks"],
        3
    );
}

#[test]
fn exact_costs_are_the_published_ones() {
    let exact = |name, scenario| costs(&check(name, &scenario, Search::new().costs()));
    assert_eq!(exact("echo", on("complete:5")), (32, Some(32), 125));
    assert_eq!(exact("echo", on("complete:6")), (50, Some(50), 1296));
    assert_eq!(exact("bfs-waves", on("grid:2x3")), (34, Some(36), 4));
    assert_eq!(exact("dfs-tree", on("complete:4")), (18, Some(24), 6));
    assert_eq!(
        exact("dfs-tree", on("complete:4").channels(Channels::Unordered)),
        (18, Some(30), 6)
    );
    assert_eq!(exact("ricart-agrawala", on("complete:3").requests(2)), (24, Some(24), 90));
    assert_eq!(exact("chang-roberts", on("ring:64").ids(Ids::Descending)), (2144, Some(2144), 1));
    assert_eq!(
        costs(&check("chang-roberts", &on("ring:4"), Search::new().all_ids().costs())),
        (11, Some(14), 1)
    );
}

#[test]
fn threads_change_nothing_in_a_search_large_enough_to_share() {
    for search in [Search::new().costs(), Search::new().costs().no_reduction()] {
        let scenario = on("complete:3").requests(3);
        let [one, three] = [1, 3]
            .map(|threads| check("suzuki-kasami", &scenario, search.clone().threads(threads)));
        assert!(one.states() > 50_000, "{}", one.states());
        assert_eq!(json!(one), json!(three));
        assert_eq!(
            one.worst_run().unwrap().schedule().unwrap().to_string(),
            three.worst_run().unwrap().schedule().unwrap().to_string()
        );
    }
}

#[test]
fn two_inside_takes_four_steps_after_the_starts() {
    let lamport = Algorithm::named("lamport-mutex").unwrap();
    let found = breaks(&lamport, &on("complete:2").channels(Channels::Unordered), "exclusion");
    assert_eq!(found["steps"].as_array().unwrap().len(), 6);
}

/// Flooding that never remembers having seen the message.
fn forgetful() -> Algorithm {
    scripted(Problem::Broadcast, |on, _, cx| {
        cx.announce(Informed);
        let from = if let On::Message(from, _) = on { from } else { cx.me() };
        cx.send_all(cx.neighbours_except(from), Ping);
    })
}

#[test]
fn a_run_that_never_ends_is_a_marked_cycle_on_the_smallest_network() {
    let found = breaks(&forgetful(), &on("ring:3"), "termination");
    assert!(
        found["cycle_from"].as_u64().unwrap() < found["steps"].as_array().unwrap().len() as u64
    );
    let smallest = forgetful().check_with(&on("path:2"), &Search::new().all_networks(5)).unwrap();
    assert_eq!(json!(smallest)["counterexample"]["network"], "1-2,1-3,2-3");
    forgetful().check_with(&on("path:2"), &Search::new().all_trees(6)).unwrap().assert_holds();
}

/// A coordinator, process 1, that serves the lowest number first. Its state is a bit per
/// waiting client, and bit 0 for "busy".
fn unjust() -> Algorithm {
    scripted(Problem::MutualExclusion, |on, state, cx| {
        match on {
            On::Request => cx.send(Pid::FIRST, Ping),
            On::Release => cx.send(Pid::FIRST, Pong),
            On::Message(from, Ping) => *state |= 1 << from.number(),
            On::Message(_, Pong) => *state &= !1,
            On::Message(_, Number(_)) => cx.announce(Inside),
            _ => {}
        }
        if *state != 0 && *state & 1 == 0 {
            let next = state.trailing_zeros();
            *state ^= 1 << next | 1;
            cx.send(pid(next), Number(0));
        }
    })
}

#[test]
fn starvation_needs_unbounded_requests() {
    unjust().check(&on("complete:3").requests(2)).unwrap().assert_holds();
    let found = breaks(&unjust(), &on("complete:3").unbounded_requests(), "served");
    assert!(found["message"].as_str().unwrap().starts_with("Starvation: process 3"));
    check("central-mutex", &on("complete:3").unbounded_requests(), Search::new()).assert_holds();
}

/// Process 1 rallies with process 2 until it has taken `Pong`, which it accepts if `accepts` says so.
fn rally(accepts: fn(u32) -> bool) -> Algorithm {
    guarded(
        Spec::new("rally", Problem::None).terminates(),
        move |on, state, _| matches!(on, On::Message(_, message) if message != Pong || accepts(state)),
        |on, state, cx| match (cx.me().number(), on) {
            (1, On::Start) => [(2, Ping), (1, Pong)]
                .into_iter()
                .for_each(|(to, message)| cx.send(pid(to), message)),
            (1, On::Message(_, Pong)) => *state = 2,
            (_, On::Message(from, Ping)) if *state < 2 => {
                *state ^= 1;
                cx.send(from, Ping);
            }
            _ => {}
        },
    )
}

#[test]
fn fairness_is_weak() {
    // A message that stays acceptable ends the rally at last, after any number of strokes.
    let fair = rally(|_| true).check_with(&on("path:2"), &Search::new().costs()).unwrap();
    assert_eq!(costs(&fair), (2, None, 1));
    // One that is acceptable only every other stroke may be passed over for ever.
    breaks(&rally(|state| state == 0), &on("path:2"), "termination");
}

#[test]
fn a_choice_is_owed_nothing() {
    let gambler = scripted(Problem::None, |_, _, cx| {
        if cx.choose([false, true]) {
            cx.send(cx.me(), Ping);
        }
    });
    let found = breaks(&gambler, &on("path:1"), "termination");
    assert_eq!(found["steps"], json!(["1 start choose true", "1 receive 1 choose true"]));
}

#[test]
fn a_deadlock_is_found_even_if_another_request_would_end_it() {
    let dependent = scripted(Problem::MutualExclusion, |on, _, cx| {
        if (cx.me(), on) == (pid(2), On::Request) {
            cx.announce(Inside);
        }
    });
    let found = breaks(&dependent, &on("complete:2"), "served");
    assert_eq!(found["steps"], json!(["1 start", "2 start", "1 request"]));
}

#[test]
fn every_first_state_is_tried() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
    struct Drawn(u8);
    impl jeton::Process for Drawn {
        type Message = u8;

        fn on_start(&mut self, cx: &mut jeton::Context<u8>) {
            cx.send_all(cx.neighbours(), self.0);
        }

        fn on_message(&mut self, _: Pid, theirs: u8, _: &mut jeton::Context<u8>) {
            assert!((self.0, theirs) != (3, 5));
        }
    }
    let drawn = Algorithm::new(Spec::new("drawn", Problem::None), |init| Drawn(init.choose(0..6)));
    let steps = breaks(&drawn, &on("path:2"), "no-error")["steps"].to_string();
    assert!(steps.contains("init choose 3") && steps.contains("init choose 5"), "{steps}");
}

#[test]
fn all_ids_finds_the_assignment_that_fails() {
    let presuming = scripted(Problem::Election, |_, _, cx| cx.announce(Leader(cx.n() as u64)));
    presuming.check(&on("ring:3")).unwrap().assert_holds();
    let check = presuming.check_with(&on("ring:3"), &Search::new().all_ids()).unwrap();
    assert_eq!(json!(check)["counterexample"]["ids"], json!([1, 2, 4]));
}

#[test]
fn an_endless_space_is_incomplete_and_names_what_grows() {
    let grows = |check: Check, what: &str| {
        assert!(check.properties().all(|(_, verdict)| verdict == Verdict::Incomplete));
        assert!(
            json!(check)["growth"].as_str().is_some_and(|growth| growth.contains(what)),
            "{}",
            json!(check)
        );
    };
    let small = || Search::new().max_states(20_000);
    let exact_stamps = small().no_reduction();
    grows(
        check("ricart-agrawala", &on("complete:2").unbounded_requests(), exact_stamps),
        "`clock`",
    );
    grows(forgetful().check_with(&on("complete:4"), &small()).unwrap(), "the channel from");
    let finite = check("echo", &on("complete:8"), small());
    assert_eq!((finite.verdict(), &json!(finite)["growth"]), (Verdict::Incomplete, &json!(null)));
}

#[test]
fn an_endless_reduced_run_does_not_hide_a_bug_elsewhere() {
    let counting = scripted(Problem::None, |_, count, cx| {
        assert_eq!(cx.me(), Pid::FIRST);
        *count += 1;
        cx.send(cx.me(), Ping);
    });
    let check = counting.check_with(&on("path:2"), &Search::new().max_states(5000)).unwrap();
    assert_eq!(check.violation().unwrap().property(), "no-error");
}

#[test]
fn random_runs_find_and_shrink_what_a_search_cannot_reach() {
    let large = on("complete:12");
    let broken = check(
        "lamport-mutex",
        &large.clone().channels(Channels::Unordered),
        Search::new().random(200),
    );
    let steps = broken.counterexample().unwrap().steps();
    assert!(steps <= 12 + 2 * (2 + 3 * 11), "{steps} steps are more than two rivals need");
    let sound = check("lamport-mutex", &large, Search::new().random(20));
    assert_eq!((sound.verdict(), &json!(sound)["limit"]), (Verdict::Incomplete, &json!("runs")));
}

#[test]
fn a_handler_that_is_not_deterministic_is_an_error() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let fickle =
        scripted(Problem::None, |_, state, _| *state = CALLS.fetch_add(1, Ordering::Relaxed));
    assert!(fickle.check(&on("path:2")).unwrap_err().to_string().contains("deterministic"));
}

#[test]
#[should_panic(expected = "2 receive 1 Ack(2)")]
fn a_failed_assertion_prints_the_schedule() {
    check("lamport-mutex", &on("complete:2").channels(Channels::Unordered), Search::new())
        .assert_holds();
}
