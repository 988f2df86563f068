//! The search under any number of faults, and the forgetting of crashed processes, against plain search.

use super::protocol;
use crate::api::{Algorithm, Listing};
use crate::check::Search;
use crate::check::finding::Answer;
use crate::check::search::any_faults::{Reductions, search};
use crate::model::limits::Watch;
use crate::model::{Channels, CrashLoses, Scenario};
use crate::problem::Verdict;

const MAX_STATES: u64 = 20_000;

/// Whether all properties hold by `method`, and its number of states; `None` if it cannot tell.
pub(super) fn holds(
    algorithm: &Algorithm,
    scenario: &Scenario,
    method: Reductions,
) -> Option<(bool, u64)> {
    let mut job = algorithm.job(scenario).unwrap();
    job.scenario.limits.work = Some(200_000_000);
    let (plain, watch) = (Search::new(), &mut Watch::start(&job.scenario.limits));
    let case = super::case(algorithm, &job, &plain, MAX_STATES);
    let finding = search(case.locals(crate::check::Mode::Plain), method, 5000, case.workers, watch)
        .unwrap()?;
    match finding.answer {
        Answer::Holds => Some((true, finding.states)),
        Answer::Violated(schedule) => {
            assert!(
                algorithm.replay(scenario, &schedule).unwrap().violation().is_some(),
                "{schedule}"
            );
            Some((false, finding.states))
        }
        Answer::Unknown(_) => None,
    }
}

#[test]
fn no_reduction_of_the_sets_of_messages_changes_a_verdict() {
    let (mut reduced, mut violated) = (0, 0);
    for seed in 0..600 {
        let (algorithm, scenario) = protocol::of_safety(seed);
        let scenario =
            if seed % 3 == 0 { scenario.any_channel_faults() } else { scenario.any_faults() };
        let Some((plain, all)) = holds(&algorithm, &scenario, Reductions::None) else { continue };
        for method in [Reductions::Subsumption, Reductions::All { work: u64::MAX }] {
            let Some((clever, fewer)) = holds(&algorithm, &scenario, method) else { continue };
            assert_eq!(clever, plain, "protocol {seed}");
            reduced += u32::from(method != Reductions::Subsumption && plain && fewer < all);
        }
        violated += u32::from(!plain);
    }
    assert!(reduced > 30 && violated > 30, "{reduced} were reduced, {violated} violated");
}

#[test]
fn any_number_of_faults_agrees_with_growing_budgets() {
    let (mut held, mut needed_faults) = (0, 0);
    for seed in 0..600 {
        let (algorithm, scenario) = protocol::of_safety(seed);
        let budgeted = |[losses, duplicates, crashes, restarts, _]: [u64; 5]| {
            let scenario =
                scenario.clone().channels(Channels::Unordered).crash_loses(CrashLoses::InFlight);
            let scenario = scenario
                .losses(losses as u8)
                .duplicates(duplicates as u8)
                .crashes(crashes as u8)
                .restarts(restarts as u8);
            algorithm
                .check_with(&scenario, &Search::new().no_reduction().max_states(MAX_STATES))
                .unwrap()
                .verdict()
        };
        let any = algorithm
            .check_with(&scenario.clone().any_faults(), &Search::new().max_states(1000))
            .unwrap();
        if let Some(run) = any.counterexample() {
            assert_ne!(budgeted(run.summary.faults), Verdict::Holds, "protocol {seed}");
            needed_faults += u32::from(budgeted([0; 5]) == Verdict::Holds);
        } else if any.verdict() == Verdict::Holds {
            let verdicts =
                [[0; 5], [1, 1, 0, 0, 0], [0, 3, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 2, 2, 0]]
                    .map(budgeted);
            assert!(!verdicts.contains(&Verdict::Violated), "protocol {seed}");
            held += u32::from(verdicts[3] == Verdict::Holds);
        }
    }
    assert!(held > 30 && needed_faults > 10, "{held} held, {needed_faults} needed faults");
}

#[test]
fn forgetting_a_crashed_process_changes_no_verdict() {
    let mut reduced = 0;
    for seed in 0..600 {
        let (algorithm, scenario) = protocol::random(seed);
        let (scenario, search) = (
            scenario.crashes(1).crash_loses(CrashLoses::InFlight),
            Search::new().max_states(MAX_STATES),
        );
        let [plain, clever] = [search.clone().no_reduction(), search]
            .map(|search| algorithm.check_with(&scenario, &search).unwrap());
        if plain.verdict() != Verdict::Incomplete {
            assert_eq!(clever.verdict(), plain.verdict(), "protocol {seed}");
            reduced +=
                u32::from(plain.verdict() == Verdict::Holds && clever.states() < plain.states());
        }
    }
    assert!(reduced > 30, "{reduced}");
}

/// A separate program that keeps every message in the set counts 31,329 states for this protocol. To
/// match it, each process keeps its messages to itself in a set, and takes any of them at any time.
const PAXOS: &str = "algorithm paxos
message M(m)
var promised = 0\nvar accepted = 0\nvar ballot = 0\nvar promises = {}\nvar best = 0
var value = 0\nvar acks = {}\nvar decision = 0\nvar own = {}
procedure post(m, receivers):
    if me in receivers: own := own + {m}
    send M(m) to receivers - {me}
when ballot = 0 and me <= 2:
    ballot := me
    best := me
    post((0, me, 0), processes)
when own != {}:
    choose m in own
    handle(m, me)
on M(m) from j: handle(m, j)
procedure handle((kind, b, v), j):
    if kind = 0 and b > promised:
        promised := b
        post((1, b, accepted), {j})
    elif kind = 1 and b = ballot and value = 0:
        promises := promises + {j}
        best := max(best, v)
        if 2 * size(promises) > n:
            value := best mod 8
            post((2, b, value), processes)
    elif kind = 2 and b >= promised:
        promised := b
        accepted := 8 * b + v
        post((3, b, 0), {j})
    elif kind = 3 and b = ballot and decision = 0 and value != 0:
        acks := acks + {j}
        if 2 * size(acks) > n: decision := value
invariant \"agreement\": size({p.decision for p in processes} - {0}) <= 1";

#[test]
fn the_sets_alone_give_the_states_that_another_program_counts() {
    let (paxos, scenario) = (
        Listing::new(PAXOS).compile().unwrap(),
        Scenario::new("complete:3".parse().unwrap()).any_channel_faults(),
    );
    let check = paxos.check_with(&scenario, &Search::new().no_reduction()).unwrap();
    assert_eq!((check.verdict(), check.states()), (Verdict::Holds, 31_329));
}
