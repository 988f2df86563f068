//! Every algorithm of the catalogue, against its problem and its published cost.

use jeton::{
    Algorithm, Assumption, Channels, Ids, Load, Network, Outcome, Pid, Problem, Scenario, Search,
    Verdict,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::scripted::{on, pid};

/// The raw material of a scenario, before it is fitted to an algorithm.
#[derive(Clone, Debug)]
struct Draw {
    size: usize,
    density: f64,
    weights: Vec<u8>,
    chosen: Vec<bool>,
    everyone: bool,
    unordered: bool,
    sequential: bool,
    requests: u32,
    delay: &'static str,
    seed: u64,
}

fn draws() -> impl Strategy<Value = Draw> {
    let delays = prop::sample::select(
        &["uniform:1..10", "uniform:0..5000", "unit", "exponential:7", "weights"][..],
    );
    let lists = (prop::collection::vec(0..30u8, 66), prop::collection::vec(any::<bool>(), 12));
    (1..=12usize, 0.0..=1.0, lists, any::<[bool; 3]>(), 1..=3u32, delays, any::<u64>()).prop_map(
        |(
            size,
            density,
            (weights, chosen),
            [everyone, unordered, sequential],
            requests,
            delay,
            seed,
        )| {
            Draw {
                size,
                density,
                weights,
                chosen,
                everyone,
                unordered,
                sequential,
                requests,
                delay,
                seed,
            }
        },
    )
}

fn network(algorithm: &Algorithm, draw: &Draw) -> Network {
    let (size, assumes) = (draw.size, |assumption| algorithm.assumptions().contains(&assumption));
    let spare = (size - 1) * size.saturating_sub(2) / 2;
    let description = match () {
        () if assumes(Assumption::Complete) => format!("complete:{size}"),
        () if assumes(Assumption::Ring) => format!("ring:{}", size.max(3)),
        () => format!("random:{size}:{}", size - 1 + (spare as f64 * draw.density) as usize),
    };
    let plain = Network::generate(&description, draw.seed).unwrap();
    let links = plain
        .processes()
        .flat_map(|a| plain.neighbours(a).filter(move |&b| a < b).map(move |b| (a, b)));
    let links = links
        .zip(&draw.weights)
        .map(|((a, b), weight)| format!("{a}-{b}={}", f64::from(*weight) / 4.0));
    links.collect::<Vec<_>>().join(",").parse().unwrap_or(plain)
}

fn scenario(algorithm: &Algorithm, draw: &Draw) -> Scenario {
    let network = network(algorithm, draw);
    let one = pid((draw.seed % network.size() as u64) as u32 + 1);
    let some = |p: &Pid| draw.everyone || draw.chosen[p.index()] || *p == one;
    let some: Vec<Pid> = network.processes().filter(some).collect();
    let channels = match algorithm.assumptions().last() {
        Some(Assumption::Registers) => Channels::Registers,
        Some(Assumption::Fifo) => Channels::Fifo,
        _ if draw.unordered => Channels::Unordered,
        _ => Channels::Fifo,
    };
    let scenario = Scenario::new(network)
        .channels(channels)
        .transfers(draw.requests)
        .load(if draw.sequential { Load::Sequential } else { Load::Concurrent })
        .ids(Ids::Random)
        .requests(draw.requests)
        .delay(draw.delay.parse().unwrap())
        .seed(draw.seed);
    match algorithm.problem() {
        Problem::MutualExclusion => scenario.requesters(some),
        Problem::Election | Problem::Snapshot | Problem::MinimumSpanningTree => {
            scenario.initiators(some)
        }
        Problem::StabilisingRing | Problem::StabilisingTree | Problem::None | Problem::Declared => {
            scenario
        }
        Problem::AtomicCommit => {
            let votes =
                (0..scenario.network().size()).map(|index| draw.everyone || draw.chosen[index]);
            scenario.votes(votes)
        }

        Problem::Consensus | Problem::UniformConsensus | Problem::ReElection => scenario,
        Problem::ReliableBroadcast
        | Problem::UniformBroadcast
        | Problem::CausalBroadcast
        | Problem::TotalOrderBroadcast
        | Problem::UniformTotalOrderBroadcast => {
            scenario.senders(some).broadcasts(draw.requests.min(2))
        }
        Problem::Register => scenario.writers(some).operations(draw.requests),
        _ => scenario.initiators([one]),
    }
}

fn for_all(cases: u32, test: impl Fn(&Algorithm, &Scenario)) {
    for algorithm in Algorithm::catalogue() {
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let result = TestRunner::new(config).run(&draws(), |draw| {
            test(&algorithm, &scenario(&algorithm, &draw));
            Ok(())
        });
        assert!(result.is_ok(), "{}: {result:?}", algorithm.name());
    }
}

#[test]
fn each_solves_its_problem_at_its_declared_cost() {
    for_all(400, |algorithm, scenario| {
        let run = algorithm.run(scenario).unwrap();
        assert_eq!(run.violation(), None);
        assert!(
            run.properties()
                .all(|(_, verdict)| matches!(verdict, Verdict::Holds | Verdict::Waived))
        );
        assert_eq!(
            run.is_within_cost(),
            algorithm.cost().map(|_| true),
            "{} messages",
            run.messages()
        );
    });
}

#[test]
fn a_saved_schedule_replays_by_itself_to_the_same_trace() {
    for_all(25, |algorithm, scenario| {
        let run = algorithm.run(scenario).unwrap();
        let schedule = run.schedule().unwrap();
        let named = Algorithm::named(schedule.algorithm().unwrap()).unwrap();
        let replayed = named.replay(&schedule.scenario().unwrap().unwrap(), &schedule).unwrap();
        assert_eq!(crate::traces::lines(&replayed), crate::traces::lines(&run));
    });
}

#[test]
fn so_does_a_run_with_faults() {
    for_all(25, |algorithm, scenario| {
        let mut scenario = scenario.clone().max_steps(2000);
        let (steps, last) =
            (algorithm.run(&scenario).unwrap().steps(), scenario.network().size() as u32);
        let assumes = |assumption| algorithm.assumptions().contains(&assumption);
        if assumes(Assumption::SharedState) {
            return;
        }
        let restarts = steps % 3 > 0 && !assumes(Assumption::Synchronous);
        scenario = scenario.crash(pid(last), steps % 20, restarts.then_some(steps % 20 + 9));
        if !assumes(Assumption::Registers) {
            scenario = scenario.lose(0.05).duplicate(0.1);
        }
        let run = algorithm.run(&scenario).unwrap();
        let schedule = run.schedule().unwrap();
        let replayed = algorithm.replay(&schedule.scenario().unwrap().unwrap(), &schedule).unwrap();
        // A run that was cut short stops for another reason than its schedule does.
        let header = usize::from(run.verdict() == Verdict::Incomplete);
        assert_eq!(crate::traces::lines(&replayed)[header..], crate::traces::lines(&run)[header..]);
    });
}

#[test]
fn elections_and_stabilisation_hold_on_every_small_case() {
    for algorithm in Algorithm::catalogue() {
        let search = match algorithm.problem() {
            Problem::Election if algorithm.assumptions().is_empty() => {
                Search::new().all_networks(3).all_ids()
            }
            Problem::Election => Search::new().all_networks(4).all_ids(),
            Problem::StabilisingRing | Problem::StabilisingTree => Search::new().all_networks(4),
            _ => continue,
        };
        algorithm.check_with(&on("path:2"), &search).unwrap().assert_holds();
    }
}

fn messages(name: &str, scenario: &Scenario) -> u64 {
    Algorithm::named(name).unwrap().run(scenario).unwrap().messages()
}

#[test]
fn published_counts() {
    for (name, scenario, expected) in [
        ("flooding", on("complete:5"), 16),
        ("tree-broadcast", on("complete:5"), 4),
        ("tree-broadcast-ack", on("grid:3x3"), 16),
        ("convergecast", on("grid:3x3"), 16),
        ("ring-broadcast", on("ring:7"), 7),
        ("echo", on("complete:4"), 18),
        ("dfs-tree", on("path:4"), 12),
        ("bfs-waves", on("ring:4"), 18),
        ("bellman-ford", on("star:5"), 4),
        ("central-mutex", on("complete:4").requests(2), 18),
        ("lamport-mutex", on("complete:4").requests(2), 72),
        ("ricart-agrawala", on("complete:4").requests(2), 48),
        ("carvalho-roucairol", on("complete:4").requests(5).requesters([pid(4)]), 6),
        ("ricart-agrawala-token", on("complete:4").requests(5).requesters([pid(4)]), 4),
        ("chang-roberts", on("ring:8"), 23),
        ("chang-roberts", on("ring:8").ids(Ids::Descending), 44),
        ("le-lann", on("ring:8"), 64),
        ("franklin", on("ring:8").ids("1,5,2,7,3,6,4,8".parse().unwrap()), 72),
        ("hirschberg-sinclair", on("ring:8").initiators([pid(1)]), 7 * 8 - 4),
        ("tarry", on("complete:5"), 20),
        ("maekawa", on("complete:9").requesters([pid(5)]), 12),
        ("raymond", on("path:6").requesters([pid(6)]), 10),
        ("chandy-lamport", on("complete:4"), 16),
        ("dijkstra-scholten", on("path:2").transfers(3), 12),
    ] {
        assert_eq!(messages(name, &scenario), expected, "{name}");
    }
}

#[test]
fn delays_decide_the_cost_of_waves_and_the_tree_of_echo() {
    let waves = (0..50).map(|seed| messages("bfs-waves", &on("grid:2x3").seed(seed)));
    assert_eq!((waves.clone().min(), waves.max()), (Some(34), Some(36)));
    let echo = Algorithm::named("echo").unwrap();
    let scenario = |seed| on("complete:4").delay("exponential:100".parse().unwrap()).seed(seed);
    let trees: std::collections::HashSet<Outcome> =
        (0..2000).map(|seed| echo.run(&scenario(seed)).unwrap().outcome().clone()).collect();
    assert_eq!(trees.len(), 16);
}

#[test]
fn the_token_costs_nothing_or_n() {
    for seed in 0..50 {
        let scenario = on("complete:5").requests(3).channels(Channels::Unordered).seed(seed);
        assert_eq!(messages("suzuki-kasami", &scenario) % 5, 0);
    }
}

#[test]
fn ghs_wakes_on_a_message() {
    let rust = Algorithm::named("ghs").unwrap();
    let listing = jeton::Listing::new(rust.listing().unwrap()).compile().unwrap();
    for ghs in [rust, listing] {
        let scenario = on("path:2").initiators([pid(1)]);
        ghs.check_with(&scenario, &Search::new().all_networks(5)).unwrap().assert_holds();
        for initiator in 1..=4 {
            let weighted = on("1-2=1,2-3=4,3-4=2,1-4=3,1-3=5").initiators([pid(initiator)]);
            ghs.check(&weighted).unwrap().assert_holds();
        }
    }
}

#[test]
fn raymond_takes_up_to_twice_the_diameter_an_entry() {
    // From process 1, the far end is 3 links away, and the diameter is 4.
    let scenario = on("1-2,1-3,3-4,4-5").requesters([pid(2), pid(5)]).load(Load::Sequential);
    let run = Algorithm::named("raymond").unwrap().run(&scenario).unwrap();
    assert_eq!((run.messages(), &serde_json::json!(run)["textbook"]["max"]), (2 + 8, &16.into()));
}

#[test]
fn lamport_needs_fifo() {
    let steps = "1 request\n2 request\n1 receive 2\n2 receive 1 Ack".parse().unwrap();
    let lamport = Algorithm::named("lamport-mutex").unwrap();
    let run = lamport.replay(&on("complete:2").channels(Channels::Unordered), &steps).unwrap();
    assert_eq!(run.violation().unwrap().property(), "exclusion");
}

#[test]
fn path_reversal_costs_about_log_n_an_entry() {
    let scenario = on("complete:128").requests(20).delay("exponential:20".parse().unwrap());
    let per_entry = messages("naimi-trehel", &scenario) as f64 / (128.0 * 20.0);
    assert!((3.0..8.0).contains(&per_entry), "{per_entry}");
}

#[test]
fn dijkstras_ring_needs_n_minus_one_states() {
    for network in ["ring:4", "ring:5"] {
        let check = |states| {
            Algorithm::named("dijkstra-ring")
                .unwrap()
                .set("K", states)
                .unwrap()
                .check(&on(network))
                .unwrap()
        };
        check("n-1").assert_holds();
        assert_eq!(check("n-2").violation().unwrap().property(), "legitimacy");
    }
}

#[test]
fn dijkstras_ring_is_legitimate_within_quadratically_many_moves() {
    let (ring, n) = (Algorithm::named("dijkstra-ring").unwrap(), 12);
    let mut most = 0;
    for seed in 0..100 {
        let lines = crate::traces::lines(&ring.run(&on("ring:12").seed(seed)).unwrap());
        let (mut x, mut moves) = (vec![0; n], 0);
        for (taken, step) in lines[1..].iter().enumerate() {
            let process: usize = step["process"].as_str().unwrap().parse().unwrap();
            x[process - 1] = step["variables"]["x"].as_u64().unwrap();
            let privileges = (0..n).filter(|&i| (x[i] == x[(i + n - 1) % n]) == (i == 0)).count();
            moves += usize::from(taken + 1 >= n && privileges != 1);
        }
        most = most.max(moves);
    }
    assert!((n..3 * n * n / 2).contains(&most), "{most}");
}
