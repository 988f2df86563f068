//! The reduction and the threads, against plain search on one thread.

mod budgets;
mod faults;
mod history;
mod invariants;
mod models;
mod problems;
mod protocol;
mod stamps;
mod states;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::plan::cases::Case;
use super::plan::exhaustive::{Conclusion, FIRST_PAUSE};
use super::search::reduction::Proviso;
use super::workers::Workers;
use super::{Costs, Search};
use crate::api::Algorithm;
use crate::check::plan::measuring::Time;
use crate::host::Host;
use crate::model::limits::{Limit, Limits, Watch};
use crate::model::{Channels, Scenario};
use crate::problem::Verdict;
use crate::simulate::Job;

const MAX_STATES: u64 = 3000;
/// The most states that plain search may take for a large protocol.
const LARGE_STATES: u64 = 150_000;

#[derive(Debug, PartialEq)]
struct Seen {
    verdict: Verdict,
    costs: Option<Costs>,
    /// If all properties hold, a text for each state in which only optional steps remain.
    ends: BTreeSet<String>,
}

fn case<'a>(
    algorithm: &'a Algorithm,
    job: &'a Job,
    search: &'a Search,
    max_states: u64,
) -> Case<'a> {
    static ONE: LazyLock<Workers> = LazyLock::new(|| Workers::new(Limits::default().host, Some(1)));
    Case { job, code: &*algorithm.definition.code, search, workers: &ONE, max_states }
}

/// What a search concludes, and how many states it takes.
fn seen(algorithm: &Algorithm, scenario: &Scenario, search: &Search) -> (Seen, u64) {
    let job = algorithm.job(scenario).unwrap();
    let exhaustive = case(algorithm, &job, search, 10 * LARGE_STATES);
    let search = &Search {
        plain: search.plain || job.task.system.channels == Channels::Registers,
        ..search.clone()
    };
    let mut exploration = exhaustive.exploration(!search.plain);
    // The final states are compared with all their variables. The verdict and the costs come from a check that forgets.
    exploration.machine.locals.forgets_the_dead = false;
    let mut ends = BTreeSet::new();
    let concluded = exhaustive.conclude(&mut exploration, &mut Watch::start(&scenario.limits));
    if let Ok(Conclusion::NeedsPlainSearch) = concluded {
        return seen(algorithm, scenario, &Search { plain: true, ..search.clone() });
    }
    if let Ok(Conclusion::Holds) = concluded {
        let (machine, locals) = (&exploration.machine, &exploration.machine.locals);
        for cells in exploration.store.states() {
            let mut is_owed = false;
            let expansion =
                machine.expand(cells, !search.plain, &mut Default::default(), |transition, _| {
                    is_owed |= !machine.transitions[transition as usize].is_optional
                });
            assert!(
                expansion.is_some(),
                "a pass over the graph must find each state's edges again"
            );
            let written = machine.of_processes(cells).iter().map(|&cell| {
                let (local, inbox) = machine.content(cell);
                let deliveries = inbox
                    .iter()
                    .map(|&delivery| locals.step(delivery).1.map(|&m| locals.handlers.label(m)));
                let mut deliveries: Vec<String> =
                    deliveries.map(|delivery| format!("{delivery:?}")).collect();
                deliveries.sort();
                // The variables of a process that is down may have been forgotten.
                let up = Some(locals.local(local)).filter(|local| !local.lifecycle.is_down());
                format!("{:?} {deliveries:?}", up.map(|up| locals.handlers.value(up.variables)))
            });
            let outcome = || locals.judge.outcome(&machine.statuses(cells));
            ends.extend(
                (!is_owed).then(|| format!("{} {:?}", String::from_iter(written), outcome())),
            );
        }
    }
    let check =
        algorithm.check_with(scenario, &search.clone().max_states(10 * LARGE_STATES)).unwrap();
    (Seen { verdict: check.verdict(), costs: check.costs(), ends }, check.states())
}

/// The plain and the reduced search of a random protocol, unless it is too large for a quick test.
fn both(seed: u64, omitted: Option<Proviso>) -> Option<[(Seen, u64); 2]> {
    both_within(MAX_STATES, protocol::random(seed), omitted)
}

fn both_within(
    max_states: u64,
    (algorithm, scenario): (Algorithm, Scenario),
    omitted: Option<Proviso>,
) -> Option<[(Seen, u64); 2]> {
    // Costs are right only if cycles are detected, and are not computed under faults.
    let costs = omitted != Some(Proviso::NoCycle) && !scenario.faults.are_checked();
    let search = Search { costs, skips_time: true, ..Search::new() };
    let plain = search.clone().no_reduction();
    let fits =
        algorithm.check_with(&scenario, &plain.clone().max_states(max_states)).unwrap().verdict()
            != Verdict::Incomplete;
    fits.then(|| {
        [plain, Search { omitted, ..search }].map(|search| seen(&algorithm, &scenario, &search))
    })
}

/// `JETON_SOAK=1000000 cargo test --release reduction` tries that many protocols.
fn protocols() -> u64 {
    std::env::var("JETON_SOAK").map_or(4000, |count| count.parse().unwrap())
}

#[test]
fn the_reduction_changes_no_verdict_cost_outcome_or_end() {
    let (mut held, mut violated, mut reduced, mut unbounded) = (0, 0, 0, 0);
    for seed in 0..protocols() {
        let Some([(plain, all), (clever, fewer)]) = both(seed, None) else { continue };
        assert_eq!(clever, plain, "protocol {seed}");
        held += u64::from(plain.verdict == Verdict::Holds);
        violated += u64::from(plain.verdict == Verdict::Violated);
        reduced += u64::from(plain.verdict == Verdict::Holds && fewer < all);
        unbounded += u64::from(plain.costs.is_some_and(|costs| costs.max_messages().is_none()));
    }
    println!(
        "{held} held, {violated} were violated, {reduced} were reduced, {unbounded} had no most"
    );
    let tenth = protocols() / 10;
    assert!(held > tenth && violated > tenth && reduced > tenth && unbounded > 0);
}

#[test]
fn the_reduction_changes_no_depth() {
    let mut varied = 0;
    for seed in 0..protocols() / 4 {
        let (algorithm, scenario) = protocol::random(seed);
        let search = Search::new().costs().max_states(MAX_STATES);
        let time = |search| {
            algorithm
                .check_with(&scenario, &search)
                .map(|check| check.findings.time)
                .unwrap_or_default()
        };
        if let [Time::Known(plain), Time::Known(reduced)] =
            [search.clone().no_reduction(), search].map(time)
        {
            assert_eq!(reduced, plain, "protocol {seed}");
            varied += u64::from(plain.least < plain.most);
        }
    }
    assert!(varied > protocols() / 400, "{varied}");
}

/// Past its first pause, a search withdraws candidates while it still has states to expand.
#[test]
fn the_reduction_changes_nothing_where_it_is_repaired_in_mid_search() {
    let mut reduced = 0;
    for seed in 0..2 * protocols() {
        let (algorithm, scenario) = protocol::large(seed);
        let search = Search::new().max_states(FIRST_PAUSE);
        if algorithm.check_with(&scenario, &search).unwrap().verdict() != Verdict::Incomplete {
            continue;
        }
        let Some([(plain, all), (clever, fewer)]) =
            both_within(LARGE_STATES, (algorithm, scenario), None)
        else {
            continue;
        };

        assert_eq!(clever, plain, "protocol {seed}");
        reduced += u64::from(plain.verdict == Verdict::Holds && fewer < all);
    }
    assert!(reduced >= 5, "{reduced}");
}

#[test]
fn the_reduction_changes_nothing_where_it_pauses_early() {
    for seed in 0..protocols() {
        let Some([(plain, _), _]) = both(seed, None) else { continue };
        let (algorithm, scenario) = protocol::random(seed);
        let search = Search { first_pause: Some(1 + seed % 8), ..Search::new().costs() };
        assert_eq!(seen(&algorithm, &scenario, &search).0, plain, "protocol {seed}");
    }
}

/// From its second pause on, a search without costs follows chains.
#[test]
fn following_chains_changes_no_verdict_or_end() {
    let searches = |seed, omitted| {
        let (algorithm, scenario) = match seed % 3 {
            0 => protocol::random(seed),
            1 => protocol::with_invariant(seed),
            _ => protocol::under_faults(seed / 3),
        };
        let plain = Search::new().no_reduction();
        let probe = algorithm.check_with(&scenario, &plain.clone().max_states(MAX_STATES)).unwrap();
        let chains = Search { first_pause: Some(1 + seed % 4), omitted, ..Search::new() };
        (probe.verdict() != Verdict::Incomplete).then(|| {
            [plain, Search::new(), chains].map(|search| seen(&algorithm, &scenario, &search))
        })
    };
    let mut shortened = 0;
    for seed in 0..protocols() {
        let Some([(plain, _), (_, stored), (chained, found)]) = searches(seed, None) else {
            continue;
        };
        assert_eq!(chained, plain, "protocol {seed}");
        shortened += u64::from(plain.verdict == Verdict::Holds && found < stored);
    }
    assert!(shortened > 20, "{shortened}");
    let mut careless =
        (0..protocols()).filter_map(|seed| searches(seed, Some(Proviso::OneSuccessor)));
    assert!(careless.any(|[plain, _, chained]| plain.0 != chained.0));
}

/// A clock that jumps a minute each time that it is read.
struct Hurried(AtomicU64);

impl Host for Hurried {
    fn now(&self) -> Duration {
        Duration::from_secs(self.0.fetch_add(60, Ordering::Relaxed))
    }
}

/// A machine whose memory is full, with no clock to speak of.
struct Full;

impl Host for Full {
    fn used_bytes(&self) -> Option<u64> {
        Some(u64::MAX / 2)
    }
}

#[test]
fn time_and_memory_are_those_of_the_caller_s_host() {
    static HURRIED: Hurried = Hurried(AtomicU64::new(0));
    let mut scenario = Scenario::new("complete:5".parse().unwrap());
    scenario.limits = Limits::on(&HURRIED);
    let check = Algorithm::named("echo").unwrap().check(&scenario).unwrap();
    assert_eq!(check.findings.limit, Some(Limit::Time(Duration::from_secs(600))));
    assert_eq!(
        Watch::start(&Limits::on(&Full)).has_room_for(0),
        Err(Limit::Memory { bytes: 4 << 30 })
    );
}

#[test]
fn without_any_one_condition_that_comparison_fails() {
    use Proviso::*;
    let conditions = [
        SameState,
        SameMessages,
        StaysPossible,
        StaysAccepted,
        HidesNothing,
        Overtaking,
        Closure,
        NoCycle,
    ];
    let differs = |condition, seed| {
        both(seed, Some(condition)).is_some_and(|[plain, clever]| plain.0 != clever.0)
    };
    let caught = conditions
        .map(|condition| (condition, (0..protocols()).find(|&seed| differs(condition, seed))));
    println!("{caught:?}");
    assert!(caught.iter().all(|(_, seed)| seed.is_some()));
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn threads_change_nothing(seed: u64, plain: bool) {
        let (algorithm, scenario) = protocol::random(seed);
        let search = Search { plain, ..Search::new().costs().max_states(60_000) };
        let report = |threads| algorithm.check_with(&scenario, &search.clone().threads(threads)).unwrap().json().unwrap();
        prop_assert_eq!(report(1), report(3));
    }

    /// The simulator and the search store messages differently, so faults and registers could differ.
    #[test]
    fn no_run_with_faults_contradicts_a_check(seed: u64, kind in 0..5) {
        let (algorithm, scenario) = protocol::random(seed);
        let scenario = match kind {
            0 => scenario.losses(1),
            1 => scenario.duplicates(1),
            2 => scenario.crashes(1),
            3 => scenario.crashes(1).restarts(1),
            _ => scenario.channels(Channels::Registers),
        };
        // A counterexample that the simulator cannot replay is an error.
        let check = algorithm.check_with(&scenario, &Search::new().max_states(10 * MAX_STATES)).unwrap();
        let sampled = algorithm.check_with(&scenario.max_steps(300), &Search::new().random(50)).unwrap();
        prop_assert!(check.verdict() != Verdict::Holds || sampled.violation().is_none());
    }

    /// The simulator shares only the step with the search.
    #[test]
    fn no_run_contradicts_a_check(seed: u64) {
        let (algorithm, scenario) = protocol::random(seed);
        let check = algorithm.check_with(&scenario, &Search::new().costs().max_states(MAX_STATES)).unwrap();
        let Some(costs) = check.costs() else { return Ok(()) };
        let sampled = algorithm.check_with(&scenario, &Search::new().random(20)).unwrap();
        prop_assert_eq!(sampled.violation(), None);
        for seed in 0..20 {
            let run = algorithm.run(&scenario.clone().seed(seed).max_steps(10_000)).unwrap();
            if !run.summary.is_stuck && run.violation().is_none() && check.findings.job.broken_if_endless().is_none() {
                continue;
            }
            prop_assert!(run.is_complete());
            prop_assert!((costs.min_messages()..=costs.max_messages().unwrap_or(u64::MAX)).contains(&run.messages()));
        }
    }
}
