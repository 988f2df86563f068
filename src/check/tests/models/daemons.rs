//! The search under a daemon, against a table of the listing's own rules.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::RngExt;
use serde_json::{Value as Json, json};

use super::{Author, assert_many_of_each, assert_runs_agree, on, report};
use crate::check::Search;
use crate::check::tests::protocols;
use crate::model::Daemon;

/// The values of `x` on a ring of three.
type State = [usize; 3];

/// For each process, own value and predecessor's value, the next value. It is enabled if that is another.
struct Table(Vec<usize>);

impl Table {
    fn new(seed: u64) -> Self {
        let author = &mut Author::new(seed);
        // By default a process counts down, or else differs from its predecessor.
        let usual = |own: usize, before| {
            if seed.is_multiple_of(2) {
                own.saturating_sub(1)
            } else {
                (own + usize::from(own == before)) % 3
            }
        };
        Self(
            (0..27)
                .map(|at| {
                    if author.one_in(8) {
                        author.0.random_range(0..3)
                    } else {
                        usual(at / 3 % 3, at % 3)
                    }
                })
                .collect(),
        )
    }

    fn listing(&self) -> String {
        format!(
            "algorithm random\nassumes ring, shared-state\nconst NEXT = {:?}\nvar x in 0..2\n\
             function next() = NEXT[9 * (me - 1) + 3 * x + predecessor.x]\nwhen next() != x: x := next()\n\
             eventually \"no two 2s\": size({{p for p in processes if p.x = 2}}) < 2\n",
            self.0
        )
    }

    fn successors(&self, state: State, daemon: Daemon) -> Vec<State> {
        let next = |at: usize| self.0[9 * at + 3 * state[at] + state[(at + 2) % 3]];
        let enabled = (0..3).filter(|&at| next(at) != state[at]).collect_vec();
        let is_allowed = |movers: &Vec<&usize>| match daemon {
            Daemon::Central => movers.len() == 1,
            Daemon::Distributed => true,
            Daemon::Synchronous => movers.len() == enabled.len(),
        };
        let sets = enabled.iter().powerset().skip(1).filter(is_allowed);
        sets.map(|movers| {
            [0, 1, 2].map(|at| if movers.contains(&&at) { next(at) } else { state[at] })
        })
        .collect()
    }

    /// The verdict, and the most steps until it is legitimate for good. That is null if there is no most.
    fn solved(&self, daemon: Daemon) -> [Json; 2] {
        let all = (0..27).map(|at| [at / 9, at / 3 % 3, at % 3]).collect_vec();
        let after = |states: &BTreeSet<State>| {
            BTreeSet::from_iter(states.iter().flat_map(|&state| self.successors(state, daemon)))
        };
        let later = |state| {
            std::iter::successors(Some(BTreeSet::from([state])), |states| Some(after(states)))
                .take(28)
                .flatten()
                .collect_vec()
        };
        let is_bad = |state: &State| state.iter().filter(|&&x| x == 2).count() >= 2;
        let is_trapped = |&state: &State| {
            after(&[state].into()).is_empty() || later(state)[1..].contains(&state)
        };
        if all.iter().any(|state| is_bad(state) && is_trapped(state)) {
            return [json!("violated"), Json::Null];
        }
        let unstable =
            BTreeSet::from_iter(all.into_iter().filter(|&state| later(state).iter().any(is_bad)));
        let mut left = std::iter::successors(Some(unstable.clone()), |states| {
            Some(&after(states) & &unstable)
        });
        [json!("holds"), json!(left.by_ref().take(28).position(|states| states.is_empty()))]
    }
}

#[test]
fn each_daemon_gives_the_verdict_and_the_worst_time_of_brute_force() {
    let daemons = [Daemon::Central, Daemon::Distributed, Daemon::Synchronous];
    let mut told_apart = BTreeSet::new();
    let verdicts = (0..protocols() / 16).cartesian_product(0..3).map(|(seed, kind)| {
        let (table, scenario) = (Table::new(seed), on("ring:3").daemon(daemons[kind]));
        let report = report(&table.listing(), &scenario, Search::new().costs()).unwrap();
        let found = [report["verdict"].clone(), report["time"]["max"].clone()];
        assert_eq!(found, table.solved(daemons[kind]), "table {seed} under {:?}", daemons[kind]);
        assert_runs_agree(&table.listing(), &scenario, &report);
        told_apart.extend(
            (0..3)
                .filter(|&other| found != table.solved(daemons[other]))
                .map(|other| (kind, other)),
        );
        found[0].clone()
    });
    assert_many_of_each(verdicts, 100);
    assert_eq!(told_apart.len(), 6, "the comparison fails under any other daemon");
}
