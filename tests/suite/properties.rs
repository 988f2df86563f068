//! A Rust algorithm's own properties, on two-phase commit.

use jeton::{
    Algorithm, Context, Pid, Problem, Process, Processes, Scenario, Search, Spec, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::scripted::{on, pid};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Commit {
    vote: bool,
    /// How many yes votes the coordinator still waits for.
    missing: usize,
    decision: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Message {
    Vote(bool),
    Decision(bool),
}

impl Process for Commit {
    type Message = Message;

    fn on_start(&mut self, cx: &mut Context<Message>) {
        self.decision = (!self.vote).then_some(false);
        cx.send(Pid::FIRST, Message::Vote(self.vote));
    }

    fn on_message(&mut self, _: Pid, message: Message, cx: &mut Context<Message>) {
        match message {
            Message::Vote(_) if self.missing == 0 => {}
            Message::Vote(vote) => {
                self.missing = if vote { self.missing - 1 } else { 0 };
                if self.missing == 0 {
                    cx.send_all(cx.processes(), Message::Decision(vote));
                }
            }
            Message::Decision(decision) => _ = self.decision.get_or_insert(decision),
        }
    }
}

/// The coordinator does without the last `spared` votes.
fn commit(spared: usize) -> Algorithm {
    Algorithm::new(Spec::new("commit", Problem::None), move |init| Commit {
        vote: init.choose([true, false]),
        missing: init.n() - spared,
        decision: None,
    })
}

fn agree(all: &Processes<Commit>) -> bool {
    ![true, false].iter().all(|&decision| all.iter().any(|(_, p)| p.decision == Some(decision)))
}

fn decide(all: &Processes<Commit>) -> bool {
    all.iter().all(|(_, process)| process.decision.is_some())
}

fn broken(algorithm: &Algorithm, scenario: &Scenario) -> Option<String> {
    let [reduced, plain] = [Search::new(), Search::new().no_reduction()].map(|search| {
        let check = algorithm.check_with(scenario, &search).unwrap();
        assert_ne!(check.verdict(), Verdict::Incomplete);
        check.violation().map(|violation| violation.property().to_owned())
    });
    assert_eq!(reduced, plain);
    plain
}

#[test]
fn each_kind_holds_of_the_right_algorithm_and_breaks_in_a_wrong_one() {
    let (three, crash) = (on("complete:3"), on("complete:3").crashes(1));
    let right =
        commit(0).invariant("agree", agree).finally("end", decide).eventually("stay", decide);
    assert_eq!(broken(&right, &three), None);
    assert_eq!(broken(&commit(0).invariant("agree", agree), &crash), None);

    let hasty = commit(1).invariant("agree", agree);
    assert_eq!(broken(&hasty, &three).as_deref(), Some("agree"));
    assert_eq!(broken(&commit(0).finally("end", decide), &crash).as_deref(), Some("end"));
    assert_eq!(broken(&commit(0).eventually("stay", decide), &crash).as_deref(), Some("stay"));

    let fails = |algorithm: &Algorithm| {
        (0..50).any(|seed| {
            algorithm.run(&three.clone().seed(seed)).unwrap().verdict() == Verdict::Violated
        })
    };
    assert!(fails(&hasty) && !fails(&right));
}

#[test]
fn an_invariant_sees_every_order_of_independent_steps() {
    for (first, second) in [(2, 3), (3, 2)] {
        let in_order = move |all: &Processes<Commit>| {
            let has_committed = |number| all.get(pid(number)).unwrap().decision == Some(true);
            has_committed(first) || !has_committed(second)
        };
        assert!(broken(&commit(0).invariant("order", in_order), &on("complete:3")).is_some());
    }
}

#[test]
fn a_property_that_panics_or_is_of_another_type_is_violated() {
    let panics =
        commit(0).invariant("panics", |all: &Processes<Commit>| all.get(pid(9)).unwrap().vote);
    assert_eq!(broken(&panics, &on("complete:2")).as_deref(), Some("panics"));
    let echo = Algorithm::named("echo").unwrap().invariant("agree", agree);
    let check = echo.check(&on("complete:2")).unwrap();
    assert!(check.violation().unwrap().message().contains("another type of process"));
}
