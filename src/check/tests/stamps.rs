//! Every state and step of a search with true stamps must be in the search that keeps their order.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use crate::api::Listing;
use crate::check::Search;
use crate::check::graph::traversal::Graph;
use crate::check::search::explore::Progress;
use crate::check::search::normal_forms::{Successors, Tables};
use crate::check::search::stamps::abstraction::{Abstraction, normalise};
use crate::check::search::stamps::renaming::State;
use crate::model::Scenario;
use crate::model::limits::Watch;
use crate::model::random::Stream;

const TRUE_STATES: usize = 300;
const ABSTRACT_STATES: u64 = 3000;

/// Two processes that pass one message back and forth, and do random things to their stamps.
fn listing(seed: u64) -> String {
    let random = &mut Stream::Network.seeded(seed);
    let mut statement = |names: &[&'static str]| {
        let [x, y, z] = [(); 3].map(|()| *names.choose(random).unwrap());
        let (target, by) = (["a", "b"].choose(random).unwrap(), random.random_range(1..=2));
        match random.random_range(0..12) {
            9 => format!("if busy and {x} < {y}: flag := not flag"),
            10 => format!("if not busy: {target} := k + 1").replace('k', x),
            11 => format!("busy := {}", by == 1),
            0 => format!("{target} := {x} + {by}"),
            1 => format!("{target} := max({x}, {y}) + 1"),
            2 => format!("{target} := min({x}, {y})"),
            3 => format!("if {x} = {y} + {by}: flag := not flag"),
            4 => format!("if ({x}, me) < ({y}, 2): {target} := {z} + 1"),
            5 => format!("if flag: {target} := {by}"),
            6 => format!("for i in 1..2: {target} := 1 + {target}"),
            7 => format!("kept := {{({x}, me)}}\n    {target} := max(min(kept)[0], {y})"),
            _ => format!("choose c in [{x}, {y} + 1]\n    {target} := c"),
        }
    };
    let all = ["a", "b", "k"];
    format!(
        "algorithm random\nsolves mutual-exclusion\nmessage M(k)\nvar a = 0\nvar b = 0\nvar kept = {{}}\nvar flag = false\nvar busy = false\n\
         on start:\n    if me = 1: send M(a) to 2\n\
         on request:\n    let old = a\n    await a != old or flag\n    {}\n    announce inside\n\
         on M(k) from j:\n    {}\n    {}\n    send M(b) to j\n",
        statement(&["a", "b", "old"]),
        statement(&all),
        statement(&all),
    )
}

/// Whether the true search maps into the abstract one; `None` if it is too large, or has no stamps.
fn maps(seed: u64, gap: i64, branches: bool) -> Option<bool> {
    let algorithm = Listing::new(&listing(seed)).compile().unwrap();
    let scenario = Scenario::new("path:2".parse().unwrap())
        .unbounded_requests()
        .requesters([crate::model::Pid::new(2)]);
    let job = &algorithm.job(&scenario).unwrap();
    job.stamps.classes.first()?;
    let search = Search::new();
    let exhaustive = super::case(&algorithm, job, &search, u64::MAX);
    let (mut exploration, watch) =
        (exhaustive.exploration(false), &mut Watch::start(&scenario.limits));
    exploration.abstraction.insert(Abstraction::new(gap, None)).branches = branches;
    exploration.begin(u64::MAX, watch).unwrap();
    let Progress::Exhausted =
        exploration.advance(ABSTRACT_STATES, exhaustive.workers, watch).unwrap()
    else {
        return None;
    };

    let root = State::from_slice(exploration.store.cells(exploration.roots[0]));
    let (mut seen, mut queue) = (FxHashSet::from_iter([root.clone()]), VecDeque::from([root]));
    while let Some(state) = queue.pop_front().filter(|_| seen.len() < TRUE_STATES) {
        let mut all = Successors::new();
        let form = exploration.abstraction.as_mut().unwrap();
        let expanded =
            Tables::Own(&mut exploration.machine, form, watch).successors(&state, &mut all);
        assert!(matches!(expanded, Ok(None)));
        for (transition, next) in all {
            let form = exploration.abstraction.as_mut().unwrap();
            let tables = &mut Tables::Own(&mut exploration.machine, form, watch);
            let mut normal = [state.clone(), next.clone()];
            normal.iter_mut().for_each(|state| assert!(normalise(tables, state).is_ok()));
            let [Some(from), to @ Some(_)] = normal.map(|state| exploration.store.find(&state))
            else {
                return Some(false);
            };
            let graph = Graph::new(&exploration, watch).unwrap();
            let edges = graph.edges(from).unwrap();
            if !edges.iter().any(|edge| {
                edge.to == to && graph.serves(edge.transition) == graph.serves(transition)
            }) {
                return Some(false);
            }
            queue.extend(seen.insert(next.clone()).then_some(next));
        }
    }
    Some(true)
}

#[test]
fn every_true_state_and_step_is_in_the_abstract_search() {
    let mut compared = 0;
    for seed in 0..150 {
        let mapped = maps(seed, 1 + (seed % 3 == 0) as i64, true);
        assert_ne!(mapped, Some(false), "{}", listing(seed));
        compared += usize::from(mapped.is_some());
    }
    assert!(compared >= 40, "only {compared} were small enough");
}

#[test]
fn without_branching_on_gaps_some_are_not() {
    assert!((0..150).any(|seed| maps(seed, 1, false) == Some(false)));
}
