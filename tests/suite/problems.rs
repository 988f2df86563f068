//! For each property of each problem, a wrong algorithm that breaks it.

use jeton::Announcement::{self, Children, Done, Informed, Inside, Leader, Parent, Total};
use jeton::{Algorithm, Listing, Load, Pid, Problem, Scenario, Verdict};

use crate::scripted::Message::{Number, Ping, Pong};
use crate::scripted::{Cx, On, on, pid, scripted, with_done};

/// The run breaks just this property, says so in these words, and its schedule does the same.
#[track_caller]
fn breaks(algorithm: &Algorithm, scenario: &Scenario, property: &str, words: &str) {
    let run = algorithm.run(scenario).unwrap();
    let violated = run.properties().filter(|&(_, verdict)| verdict == Verdict::Violated);
    assert_eq!(violated.map(|(name, _)| name).collect::<Vec<_>>(), [property]);
    let violation = run.violation().unwrap();
    assert!(violation.message().contains(words), "{violation}");
    assert_eq!(run.verdict(), Verdict::Violated);
    let replayed = algorithm.replay(scenario, &run.schedule().unwrap()).unwrap();
    assert_eq!(replayed.violation(), Some(violation));
}

/// Floods the network, and calls `reached` once at each process.
fn flood(reached: impl Fn(&mut Cx) + Send + Sync) -> impl Fn(On, &mut u32, &mut Cx) + Send + Sync {
    move |_, seen, cx| {
        if std::mem::replace(seen, 1) == 0 {
            reached(cx);
            cx.send_all(cx.neighbours(), Ping);
        }
    }
}

/// Each process announces its entry of `parents`, unless that is 0.
fn tree(problem: Problem, parents: &'static [u32]) -> Algorithm {
    scripted(
        problem,
        flood(|cx| match parents[cx.me().index()] {
            0 => {}
            parent => cx.announce(Parent(pid(parent))),
        }),
    )
}

fn at_start(problem: Problem, announce: fn(&Cx) -> Vec<Announcement>) -> Algorithm {
    scripted(problem, move |on, _, cx| {
        if on == On::Start {
            announce(cx).into_iter().for_each(|what| cx.announce(what));
        }
    })
}

#[test]
fn broadcast() {
    let one_hop = scripted(Problem::Broadcast, |on, _, cx| match on {
        On::Start => cx.send_all(cx.neighbours(), Ping),
        _ => cx.announce(Informed),
    });
    breaks(&one_hop, &on("path:3"), "informed", "process 3 is not informed");
    let hasty = at_start(Problem::Broadcast, |_| vec![Done]);
    breaks(&hasty, &on("path:3"), "done-last", "processes 2 and 3 are not informed yet");
    let usurper = scripted(
        Problem::Broadcast,
        flood(|cx| {
            if !cx.is_initiator() {
                cx.announce(Informed);
                cx.announce(Done);
            }
        }),
    );
    breaks(&usurper, &on("path:2"), "done-last", "is not the initiator");
    let silent = with_done(Problem::Broadcast, flood(|cx| cx.announce(Informed)));
    breaks(&silent, &on("path:3"), "done", "never came");
}

#[test]
fn spanning_trees() {
    let spanning = |parents| tree(Problem::SpanningTree, parents);
    breaks(&spanning(&[0, 1, 0]), &on("path:3"), "spanning", "process 3 has no parent");
    breaks(&spanning(&[0, 3, 2]), &on("path:3"), "spanning", "2 and 3 are each other's ancestors");
    breaks(&spanning(&[0, 1, 3]), &on("path:3"), "spanning", "3 is its own parent");
    breaks(&spanning(&[0, 1, 1]), &on("path:3"), "spanning", "is not its neighbour");
    breaks(&spanning(&[2, 1, 2]), &on("path:3"), "spanning", "the initiator, 1, has taken 2");
    breaks(&spanning(&[0, 1, 9]), &on("path:3"), "spanning", "no process");
    assert_eq!(spanning(&[1, 1, 2]).run(&on("path:3")).unwrap().verdict(), Verdict::Holds);

    let silent = with_done(Problem::SpanningTree, flood(|cx| cx.announce(Parent(Pid::FIRST))));
    breaks(&silent, &on("star:3"), "done", "never came");
    let childless = scripted(
        Problem::SpanningTree,
        flood(|cx| {
            cx.announce(Parent(Pid::FIRST));
            cx.announce(Children(jeton::PidSet::new()));
        }),
    );
    breaks(&childless, &on("star:3"), "children", "but is the parent of 2 and 3");
}

#[test]
fn a_tree_must_hold_from_done_on() {
    let hasty = at_start(Problem::SpanningTree, |_| vec![Done]);
    breaks(&hasty, &on("path:2"), "spanning", "`done` has come, but process 2 has no parent");
    // Right at `done` and right in the end, but not in between.
    let fickle = with_done(Problem::SpanningTree, |on, _, cx| match on {
        On::Start => cx.send(pid(2), Ping),
        On::Message(from, Ping) => {
            cx.announce(Parent(from));
            cx.send(from, Pong);
        }
        On::Message(from, Pong) => {
            cx.announce(Done);
            cx.send(from, Number(2));
            cx.send(from, Number(1));
        }
        On::Message(_, Number(parent)) => cx.announce(Parent(pid(parent.into()))),
        _ => {}
    });
    breaks(&fickle, &on("path:2"), "spanning", "`done` has come, but process 2 is its own parent");
}

#[test]
fn kinds_of_tree() {
    let (star, path) = (&[0, 1, 1], &[0, 1, 2]);
    let (triangle, detour) = (on("complete:3"), on("1-2=0.5,2-3=1,1-3=1.75"));
    breaks(&tree(Problem::DepthFirstTree, star), &triangle, "depth-first", "between 2 and 3");
    breaks(
        &tree(Problem::BreadthFirstTree, path),
        &detour,
        "breadth-first",
        "distance 2 in the tree, but 1",
    );
    breaks(
        &tree(Problem::ShortestPathTree, star),
        &detour,
        "shortest-paths",
        "1.75 in the tree, but 1.5",
    );
    for (problem, parents) in [
        (Problem::DepthFirstTree, path),
        (Problem::BreadthFirstTree, star),
        (Problem::ShortestPathTree, path),
    ] {
        assert_eq!(tree(problem, parents).run(&detour).unwrap().verdict(), Verdict::Holds);
    }
}

#[test]
fn gather() {
    let selfish = at_start(Problem::Gather, |cx| vec![Total(cx.id())]);
    breaks(&selfish, &on("path:3"), "right-total", "the ids add up to 6");
    let everyone = scripted(Problem::Gather, flood(|cx| cx.announce(Total(3))));
    breaks(&everyone, &on("path:2"), "right-total", "is not the initiator");
    breaks(&at_start(Problem::Gather, |_| vec![]), &on("path:3"), "gathered", "no total came");
}

#[test]
fn election() {
    let vain = at_start(Problem::Election, |cx| vec![Leader(cx.id())]);
    breaks(
        &vain,
        &on("ring:3"),
        "agreement",
        "process 1 announced the id 1, and process 2 the id 2",
    );
    let fickle = at_start(Problem::Election, |_| vec![Leader(1), Leader(1), Leader(2)]);
    breaks(&fickle, &on("ring:3"), "agreement", "and then the id 2");
    breaks(
        &at_start(Problem::Election, |_| vec![Leader(4)]),
        &on("ring:3"),
        "validity",
        "nobody has",
    );
    let private =
        at_start(Problem::Election, |cx| (cx.id() == 3).then_some(Leader(3)).into_iter().collect());
    breaks(&private, &on("ring:3"), "decided", "processes 1 and 2 have announced no leader");
}

fn barging() -> Algorithm {
    scripted(Problem::MutualExclusion, |on, _, cx| {
        if on == On::Request {
            cx.announce(Inside);
        }
    })
}

#[test]
fn mutual_exclusion() {
    let together = on("complete:2").delay("unit".parse().unwrap());
    breaks(&barging(), &together, "exclusion", "Processes 1 and 2 are inside");
    breaks(
        &at_start(Problem::MutualExclusion, |_| vec![Inside]),
        &together,
        "asked",
        "without asking",
    );
    let deaf = scripted(Problem::MutualExclusion, |_, _, _| {});
    breaks(&deaf, &together.requesters([pid(2)]), "served", "Deadlock: process 2 waits");
}

#[test]
fn sections_that_never_overlap_may_still_be_causally_independent() {
    let in_turn = on("complete:2").load(Load::Sequential);
    breaks(&barging(), &in_turn, "causal-exclusion", "Process 2 entered with no chain");
    // Hearing of the entry is not hearing of the exit.
    let on_entry = scripted(Problem::MutualExclusion, |on, _, cx| {
        if on == On::Request {
            cx.announce(Inside);
            cx.send_all(cx.neighbours(), Ping);
        }
    });
    let steps = "1 request\n2 receive 1\n1 release\n2 request".parse().unwrap();
    let run = on_entry.replay(&in_turn, &steps).unwrap();
    assert_eq!(run.violation().unwrap().property(), "causal-exclusion");
}

#[test]
fn a_request_must_be_served_even_if_nobody_else_asks() {
    // Process 1 enters only once process 2 has left, which a later request would bring about.
    let dependent =
        scripted(Problem::MutualExclusion, |on, heard, cx| match (cx.me().number(), on) {
            (2, On::Request) => cx.announce(Inside),
            (2, On::Release) => cx.send(pid(1), Ping),
            (1, On::Request | On::Message(..)) => {
                *heard += 1;
                if *heard == 2 {
                    cx.announce(Inside);
                }
            }
            _ => {}
        });
    let verdict = |seed| dependent.run(&on("complete:2").seed(seed)).unwrap().violation().cloned();
    let (lucky, unlucky): (Vec<_>, Vec<_>) = (0..20).map(verdict).partition(Option::is_none);
    assert!(!lucky.is_empty() && !unlucky.is_empty());
    assert!(unlucky.iter().flatten().all(|violation| violation.property() == "served"));
}

#[test]
fn errors_in_handlers() {
    let failing = |fail: fn(&mut Cx)| scripted(Problem::SpanningTree, move |_, _, cx| fail(cx));
    for (fail, words) in [
        ((|_| panic!("oh {}", "no")) as fn(&mut Cx), "problems.rs"),
        (|_| panic!("oh no"), ": oh no."),
        (|cx| cx.send(pid(3), Ping), "to 3, which is not its neighbour"),
        (|cx| cx.send(pid(99), Ping), "not its neighbour"),
        (|cx| cx.choose(0..0u8).to_string().clear(), "nothing to choose from"),
        (|cx| cx.send(cx.successor(), Ping), "not a ring"),
        (|cx| cx.send_all(cx.tree_children(), Ping), "its problem is to build one"),
        (|cx| assert!(cx.weight(pid(3)) > 0), "weight of a link to 3"),
        (|cx| cx.announce(Inside), "`spanning-tree` does not have"),
    ] {
        breaks(&failing(fail), &on("path:3"), "no-error", words);
    }
}

#[test]
fn a_fair_cycle_breaks_termination() {
    let rally = scripted(Problem::None, |on, _, cx| match on {
        On::Start if cx.me() == Pid::FIRST => cx.send(pid(2), Ping),
        On::Message(from, _) => cx.send(from, Ping),
        _ => {}
    });
    let steps = "1 start\n2 start\ncycle\n2 receive 1\n1 receive 2".parse().unwrap();
    let run = rally.replay(&on("path:2"), &steps).unwrap();
    assert_eq!(run.violation().unwrap().property(), "termination");
    assert_eq!(
        rally.replay(&on("path:2"), &run.schedule().unwrap()).unwrap().violation(),
        run.violation()
    );
}

/// A listing of the catalogue with `old` replaced by `new` breaks `property`, in these words.
#[track_caller]
fn edited(name: &str, (old, new): (&str, &str), network: &str, property: &str, words: &str) {
    let text = Algorithm::named(name).unwrap().listing().unwrap().to_owned();
    assert!(text.contains(old), "{old}");
    let check =
        Listing::new(&text.replace(old, new)).compile().unwrap().check(&on(network)).unwrap();
    let violation = check.violation().unwrap();
    assert!(violation.property() == property && violation.message().contains(words), "{violation}");
}

#[test]
fn minimum_spanning_trees() {
    let broken = |edit, network, words| edited("ghs", edit, network, "minimum", words);
    broken(("weight(j)", "(9 - weight(j))"), "1-2=1,2-3=2,1-3=3", "1 and 3 is a branch, but not");
    broken(("announce branch(j)", "skip"), "path:2", "is in the minimum tree, but no branch");
    broken(("branch(j)\n\np", "branch(me)\n\np"), "path:2", "not its neighbour");
    // Of equal links, the one with the highest ends is left out.
    broken(
        ("announce branch(j)", "announce branch(me mod 3 + 1)"),
        "ring:3",
        "2 and 3 is a branch",
    );
}

#[test]
fn snapshots() {
    let broken = |edit, property, words| edited("chandy-lamport", edit, "path:2", property, words);
    let late =
        ("    record()\n    announce delivered(v)", "    announce delivered(v)\n    record()");
    let text = Algorithm::named("lai-yang").unwrap().listing().unwrap().replace(late.0, late.1);
    let late = Listing::new(&text).compile().unwrap();
    let check = late.check(&on("path:2").channels(jeton::Channels::Unordered)).unwrap();
    assert!(
        check.violation().unwrap().to_string().starts_with("consistent: The snapshot is wrong")
    );

    broken(
        ("announce recorded", "announce recorded\n        announce recorded"),
        "consistent",
        "twice",
    );
    broken(("announce in_channel(v)", "skip"), "channels", "`done` without recording it");
    broken(("recorded and j in open", "recorded"), "channels", "made after the cut");
    broken(("recorded and j in open", "j in open"), "channels", "delivered before the cut");
    broken(("in_channel(v)", "in_channel(9)"), "channels", "nobody has transferred");
    broken(
        ("send Marker to neighbours", "skip"),
        "completes",
        "process 2 has not announced `recorded`",
    );
    broken(
        ("if open = {}", "if open = {} and me = 1"),
        "done",
        "process 2 has not announced `done`",
    );
    broken(("send Basic(v) to j", "send Basic(v) to [j, j]"), "faithful", "twice");
    broken(("delivered(v)", "delivered(v + 2)"), "faithful", "nobody has transferred");
    broken(
        ("announce delivered(v)", "if not recorded: announce delivered(v)"),
        "delivered",
        "never delivered",
    );
}

#[test]
fn termination_detection() {
    let broken = |edit, property, words| edited("safra", edit, "ring:3", property, words);
    broken(("total = 0 and not spoilt", "not spoilt"), "not-early", "is in flight");
    broken(("    black := true\n", ""), "not-early", "`done` came too early");
    broken((" and not active", ""), "not-early", "is active");
    broken(("announce done", "skip"), "detected", "never came");
    broken(("delivered(v)", "delivered(v + 1)"), "faithful", "nobody has transferred");
    broken(("send Basic(v) to j", "skip"), "termination", "never ends");
    edited(
        "dijkstra-scholten",
        ("send Basic(v) to j", "skip"),
        "path:2",
        "delivered",
        "never delivered",
    );
}

#[test]
fn stabilisation() {
    let ring = |edit, property, words| edited("dijkstra-ring", edit, "ring:4", property, words);
    ring(("K = n", "K = 2"), "legitimacy", "never stabilises");
    ring(("me = 1 and before = x", "false"), "circulation", "Deadlock");
    ring(("x := (x + 1) mod K", "skip"), "circulation", "never privileged");
    let tree = |edit, words| edited("stabilising-bfs", edit, "path:3", "legitimacy", words);
    tree((" or j = parent and through(d) != distance", ""), "Nothing more can happen");
    tree(("through(d) < distance or", "me != 1 or"), "never stabilises");
}
