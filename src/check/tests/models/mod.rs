//! Random listings of each model, and each shortcut that needs a listing, against a plainer way to say the same.

mod any_faults;
mod coins;
mod daemons;
mod dead_variables;
mod liars;
mod quorums;
mod rounds;
mod symmetry;

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::Value as Json;

use crate::api::{Algorithm, Listing};
use crate::check::Search;
use crate::model::Scenario;
use crate::model::random::{Random, Stream};
use crate::model::shortcut::Condition;

const MAX_STATES: u64 = 20_000;

/// Draws the parts of a listing whose variables are `a` and `b`, which hold 0, 1 or 2.
struct Author(Random);

impl Author {
    fn new(seed: u64) -> Self {
        Self(Stream::Network.seeded(seed))
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.0).unwrap()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.0.random_ratio(1, times)
    }

    /// An assignment, which may read the `extra` names.
    fn change(&mut self, extra: &[&str]) -> String {
        let names = [&["a", "b", "1"], extra, extra].concat();
        let (target, [x, y]) = (self.pick(&["a", "a", "b"]), [(); 2].map(|()| self.pick(&names)));
        match self.pick(&[0, 1, 2, 3]) {
            0 => format!("{target} := {x} mod 3"),
            1 => format!("{target} := max({target}, {x} mod 3)"),
            2 => format!("{target} := min(2, {target} + {x})"),
            _ => format!("{target} := (2 * {x} + {y}) mod 3"),
        }
    }

    fn condition(&mut self, extra: &[&str]) -> String {
        let name = self.pick(&[&["a", "b", "me"], extra].concat());
        format!("{name} {} {}", self.pick(&["=", "!=", "<", ">="]), self.pick(&[0, 1, 1, 2]))
    }

    /// A condition on the processes 1 and 2, which is true if either is down.
    fn of_two(&mut self) -> String {
        let [x, y] = [(); 2].map(|()| self.pick(&["a", "a", "b"]));
        let [u, v] = [(); 2].map(|()| self.pick(&[0, 1, 2]));
        format!(
            "not any(p.{x} = {u} and q.{y} = {v} for p in processes for q in processes if (p, q) = (1, 2))"
        )
    }

    fn property(&mut self) -> String {
        match self.pick(&["invariant", "invariant", "finally", "finally", "eventually", "whenever"])
        {
            "whenever" => {
                format!("whenever \"p\": not ({}) leads to {}\n", self.of_two(), self.of_two())
            }
            kind => format!("{kind} \"p\": {}\n", self.of_two()),
        }
    }
}

fn compiled(text: &str) -> Algorithm {
    Listing::new(text).compile().unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn on(network: &str) -> Scenario {
    Scenario::new(network.parse().unwrap())
}

/// The report of a check, unless that is incomplete. A counterexample that does not replay is an error.
fn report(text: &str, scenario: &Scenario, search: Search) -> Option<Json> {
    let check = compiled(text).check_with(scenario, &search.threads(1).max_states(MAX_STATES));
    let report = check.unwrap_or_else(|error| panic!("{text}\n{error}")).json().unwrap();
    (report["verdict"] != "incomplete").then_some(report)
}

fn verdict(text: &str, scenario: &Scenario, search: Search) -> Option<Json> {
    report(text, scenario, search).map(|report| report["verdict"].clone())
}

fn assert_many_of_each(verdicts: impl Iterator<Item = Json>, least: usize) {
    let (held, violated): (Vec<_>, Vec<_>) = verdicts.partition(|verdict| verdict == "holds");
    assert!(
        held.len().min(violated.len()) >= least,
        "{} held, and {} did not",
        held.len(),
        violated.len()
    );
}

/// Without any one of the `conditions`, `found` must differ from plain search for some seed, or break down.
fn assert_each_is_needed<T: PartialEq>(
    conditions: &[Condition],
    plain: &[(u64, T)],
    found: impl Fn(u64) -> Option<T>,
) {
    let is_needed = |condition: &Condition| {
        let differs = |(seed, due): &(u64, T)| {
            let found = catch_unwind(AssertUnwindSafe(|| found(*seed)));
            found.map_or(true, |found| found.is_some_and(|found| found != *due))
        };
        condition.without(|| plain.iter().any(differs))
    };
    let needless = Vec::from_iter(conditions.iter().filter(|condition| !is_needed(condition)));
    assert!(needless.is_empty(), "no listing needs {needless:?}");
}

/// No random run may contradict a `report` that holds, nor take less or more time than it allows.
fn assert_runs_agree(text: &str, scenario: &Scenario, report: &Json) {
    let algorithm = compiled(text);
    if report["verdict"] != "holds" {
        return;
    }
    let sampled =
        algorithm.check_with(&scenario.clone().max_steps(300), &Search::new().random(10)).unwrap();
    assert_eq!(sampled.violation(), None, "{text}");
    for seed in (0..5).filter(|_| !scenario.faults.are_checked()) {
        let (run, time) =
            (algorithm.run(&scenario.clone().seed(seed).max_steps(2000)).unwrap(), &report["time"]);
        assert_eq!(run.violation(), None, "seed {seed} of {text}");
        if let (Some(least), Some(taken), true) =
            (time["min"].as_u64(), run.summary.time, run.summary.is_stuck)
        {
            assert!(
                (least..=time["max"].as_u64().unwrap_or(u64::MAX)).contains(&taken),
                "{taken} against {time}, with seed {seed} of {text}"
            );
        }
    }
}
