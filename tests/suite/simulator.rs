//! The model's rules, as the simulator applies them.

use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use jeton::{
    Algorithm, Channels, Ids, Load, Network, Outcome, Pid, Problem, Run, Scenario, Spec, Verdict,
};
use serde_json::json;

use crate::scripted::Message::{Number, Ping, Pong};
use crate::scripted::{On, guarded, on, pid, scripted};
use crate::traces::lines;

/// The messages received in a run, in order.
fn received(run: &Run) -> Vec<String> {
    let texts = lines(run)
        .into_iter()
        .filter_map(|line| line["received"]["text"].as_str().map(str::to_owned));
    texts.collect()
}

fn counting_to(receiver: u32) -> Algorithm {
    scripted(Problem::None, move |on, _, cx| {
        if on == On::Start && cx.me() == Pid::FIRST {
            (0..9).for_each(|number| cx.send(pid(receiver), Number(number)));
        }
    })
}

#[test]
fn only_unordered_channels_reorder() {
    for delay in ["uniform:1..10", "uniform:0..100000", "exponential:9"] {
        let scenario = on("path:2").delay(delay.parse().unwrap());
        assert!(received(&counting_to(2).run(&scenario).unwrap()).is_sorted());
        assert!(
            !received(&counting_to(2).run(&scenario.channels(Channels::Unordered)).unwrap())
                .is_sorted()
        );
    }
}

#[test]
fn messages_to_oneself_keep_order_and_cost_nothing() {
    let run = counting_to(1).run(&on("path:2").channels(Channels::Unordered)).unwrap();
    assert!(received(&run).len() == 9 && received(&run).is_sorted());
    assert_eq!((run.messages(), run.bits(), run.depth()), (0, 0, 0));
}

#[test]
fn a_declined_message_waits_and_blocks_a_fifo_channel() {
    // Process 2 takes a `Ping` only after a `Pong`.
    let picky = guarded(
        Spec::new("picky", Problem::None),
        |on, ponged, _| matches!(on, On::Message(_, message) if message == Pong || ponged == 1),
        |on, ponged, cx| match on {
            On::Start if cx.me() == Pid::FIRST => {
                [Ping, Pong].into_iter().for_each(|m| cx.send(pid(2), m))
            }
            On::Message(..) => *ponged = 1,
            _ => {}
        },
    );
    let scenario = on("path:2").delay("unit".parse().unwrap());
    let blocked = picky.run(&scenario).unwrap();
    assert_eq!((received(&blocked).len(), blocked.verdict()), (0, Verdict::Holds));
    assert_eq!(json!(blocked)["notes"][1], "2 messages never accepted");
    assert_eq!(
        received(&picky.run(&scenario.channels(Channels::Unordered)).unwrap()),
        ["Pong", "Ping"]
    );
}

#[test]
fn timers_and_actions_are_steps() {
    let ticking = guarded(
        Spec::new("ticking", Problem::None),
        |on, state, _| on == On::Action(2) && state == 1,
        |on, state, cx| match on {
            On::Start => {
                cx.set_timer(5);
                cx.set_timer(100);
            }
            On::Timer => {
                *state = 1;
                cx.set_timer(1000);
            }
            _ => {
                *state = 2;
                cx.cancel_timer();
            }
        },
    );
    let scenario = on("path:1").delay("unit".parse().unwrap());
    let run = ticking.run(&scenario).unwrap();
    let schedule = run.schedule().unwrap();
    assert!(
        schedule.to_string().ends_with("1 start @0\n1 timer @100\n1 action 2 @101\n"),
        "{schedule}"
    );
    assert_eq!(lines(&ticking.replay(&scenario, &schedule).unwrap()), lines(&run));
}

#[test]
fn depth_and_time_follow_the_longest_chain() {
    let flooding = Algorithm::named("flooding").unwrap();
    let run =
        flooding.run(&on("1-2=0.5,2-3=2.25,1-4=1").delay("weights".parse().unwrap())).unwrap();
    assert_eq!((run.depth(), run.elapsed()), (2, 2.75));
}

#[test]
fn a_sequential_load_takes_turns() {
    let scenario = on("complete:4").requests(2).requesters([pid(4), pid(2)]).load(Load::Sequential);
    let run = Algorithm::named("ricart-agrawala").unwrap().run(&scenario).unwrap();
    assert_eq!(run.outcome(), &Outcome::Entries([2, 4, 2, 4].map(pid).to_vec()));
}

#[test]
fn a_seed_pins_the_network_the_ids_the_delays_and_the_choices() {
    let scenario =
        |network| Scenario::new(Network::generate(network, 5).unwrap()).ids(Ids::Random).seed(5);
    let run = |name, scenario| Algorithm::named(name).unwrap().run(&scenario).unwrap();
    insta::assert_snapshot!(run("dfs-tree", scenario("random:5:7")).schedule().unwrap());
    let leader = |delay: &str| {
        run("chang-roberts", scenario("ring:50").delay(delay.parse().unwrap())).outcome().clone()
    };
    assert_eq!(leader("unit"), leader("exponential:3"));
}

#[test]
fn a_limit_is_neither_a_pass_nor_a_deadlock() {
    let doubling = scripted(Problem::Election, |_, _, cx| cx.send_all(cx.neighbours(), Ping));
    let limited = |scenario: Scenario, limit: &str| {
        let run = doubling.run(&scenario).unwrap();
        assert!(run.properties().all(|(_, verdict)| verdict == Verdict::Incomplete));
        assert_eq!((run.verdict(), &json!(run)["limit"]), (Verdict::Incomplete, &json!(limit)));
    };
    limited(on("ring:3").max_steps(50), "steps");
    limited(on("ring:3").max_time(Duration::ZERO), "time");
    limited(on("ring:3").max_memory(1), "memory");

    let echo = Algorithm::named("echo").unwrap();
    let verdict = |steps| echo.run(&on("complete:4").max_steps(steps)).unwrap().verdict();
    assert_eq!((verdict(18), verdict(19)), (Verdict::Incomplete, Verdict::Holds));
}

#[test]
fn a_handler_with_hidden_state_is_reported() {
    static CALLS: AtomicU8 = AtomicU8::new(0);
    let fickle = scripted(Problem::None, |on, _, cx| {
        if on == On::Start && CALLS.fetch_add(1, Ordering::Relaxed) == 0 {
            cx.send_all(cx.neighbours(), Ping);
        }
    });
    let error = fickle.run(&on("path:2")).unwrap().schedule().unwrap_err();
    assert!(error.to_string().contains("deterministic"), "{error}");
}

#[test]
fn a_ring_runs_towards_the_lower_neighbour_of_process_one() {
    let run = Algorithm::named("ring-broadcast").unwrap().run(&on("1-4,4-2,2-3,3-1")).unwrap();
    let order: Vec<_> = lines(&run)[1..].iter().map(|line| line["process"].clone()).collect();
    assert_eq!(order, ["1", "3", "2", "4", "1"]);
}

#[test]
fn a_network_large_enough_to_look_ahead_runs_like_its_schedule() {
    let (echo, scenario) = (Algorithm::named("echo").unwrap(), on("star:20001"));
    let run = echo.run(&scenario).unwrap();
    assert_eq!(json!(echo.replay(&scenario, &run.schedule().unwrap()).unwrap()), json!(run));
}
