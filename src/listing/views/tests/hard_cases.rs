//! Listings that combine two features, and listings as other people write them.

use super::{broken, claims, compiled, text_of, with_a_counter};

const WORK: u64 = 2_000_000_000;

/// In each, the invariant is false on 3 processes.
const FALSE: [&str; 9] = [
    // A function with a loop is called twice.
    r#"var a = [1]
var b = [1]
function has_zero(l):
  for v in l:
    if v = 0:
      return true
  return false
invariant "i": all(has_zero(p.a) or has_zero(p.b) for p in processes)"#,
    // Its loop is slow to settle.
    r#"var x = 0
function f(k):
  let t = 0
  while t < 10:
    t := t + 1
  return k = 1
invariant "i": all(f(p.x) for p in processes)"#,
    // The calls nest too deep.
    r#"function f(k) = k = 0 or f(k - 1)
invariant "i": f(250)"#,
    // A map of sets is glued from views that each lack a name.
    r#"assumes complete
message Go
var m = {j: {j} for j in processes}
var got = false
on start:
  if me = 1:
    for j in neighbours:
      if m[j] = {j}:
        send Go to j
on Go:
  got := true
invariant "i": size({p for p in processes if p.got}) <= 1"#,
    // So is a map of maps.
    r#"assumes complete
message Go
var m = {j: {j: 0} for j in processes}
var got = false
on start:
  if me = 1:
    for j in neighbours:
      if j in m[j]:
        send Go to j
on Go:
  got := true
invariant "i": size({p for p in processes if p.got}) <= 1"#,
    // A handler waits in a loop, whose slots a comprehension has used.
    r#"assumes complete
message Req
message Go
var ok = false
var got = false
on start:
  if me != 1:
    if {a for a in processes for b in processes} != {}:
      send Req to 1
    for j in {1}:
      await ok
    got := true
on Req from j:
  send Go to j
on Go:
  ok := true
invariant "i": size({p for p in processes if p.got}) <= 1"#,
    // It waits in a loop over a value that only some views know.
    r#"assumes complete
message Req
message Go
var m = {j: ({0}, j, j, j) for j in processes}
var ok = false
var got = false
on start:
  if me != 1:
    send Req to 1
    for k in m[1][0]:
      k := 0
      await ok
      got := true
on Req from j:
  send Go to j
on Go:
  ok := true
invariant "i": size({p for p in processes if p.got}) <= 1"#,
    // The invariant never ends.
    r#"var x = 0
function f(k):
  while k = 0:
    skip
  return true
invariant "i": all(f(p.x) for p in processes)"#,
    // A set of mixed kinds can be sorted.
    r#"var x = 0
on start:
  let l = sorted({1, (1, 2)})
  x := 1
invariant "i": all(p.x = 0 for p in processes)"#,
];

fn proved(text: &str) -> Vec<bool> {
    let definition = compiled(text).unwrap_or_else(|| panic!("{text}"));
    claims(&definition, WORK).iter().map(|claim| claim.is_proved).collect()
}

#[test]
fn no_false_invariant_is_proved_between_two_features() {
    for text in FALSE.map(|text| format!("algorithm a\n{text}")) {
        assert_eq!(broken(&compiled(&text).unwrap(), 3..=3, 8), ["i"], "{text}");
        assert_eq!(proved(&text), [false], "{text}");
    }
}

#[test]
fn a_leader_that_is_no_id_is_not_proved_unique() {
    assert_eq!(
        proved(
            "algorithm a\nsolves election\non start:\n  if n = 1:\n    announce leader(id)\n    announce leader(id + 1)"
        ),
        [false]
    );
}

#[test]
fn such_a_leader_hides_no_step_of_an_unnamed_process() {
    let text = r#"algorithm a
solves election
assumes complete
message Go
var got = false
var ready = false
on start:
  if me = 1:
    announce leader(1)
    ready := true
when ready:
  ready := false
  send Go to neighbours
on Go:
  got := true
invariant "i": size({p for p in processes if p.got}) <= 1"#;
    assert_eq!(broken(&compiled(text).unwrap(), 3..=3, 8), ["i"]);
    assert_eq!(proved(text), [false, false]);
}

#[test]
fn a_listing_with_very_many_stamps_is_given_up() {
    let clocks = String::from_iter((1..14).map(|at| format!("var c{at} = c{} + 1\n", at - 1)));
    let text = format!(
        "algorithm a\nassumes complete\nmessage M(k)\nvar c0 = me + 1\n{clocks}on start: send M(c13) to neighbours\nvar got = false\non M(k): got := true\ninvariant \"i\": all(not p.got or p.c0 < p.c13 for p in processes)"
    );
    assert_eq!(claims(&compiled(&text).unwrap(), WORK)[0].reason, "a view has too many stamps");
}

#[test]
fn what_is_beyond_the_method_is_unknown_with_its_line() {
    let cases = [
        (
            "on start:\n  let t = (0, 0)\n  while true: t := (t, t)\ninvariant \"i\": true",
            "a value grows too large (listing:4)",
        ),
        (
            "on start:\n  let t = (0, 0)\n  while true: t := t + t\ninvariant \"i\": true",
            "a value grows too large (listing:4)",
        ),
        (
            "message M\non M: skip\ninvariant \"i\": in_transit(M) = []",
            "a view does not hold every message in transit (listing:4)",
        ),
        (
            "shared ghost var g = 0\ninvariant \"i\": g = 0",
            "a view does not hold shared ghosts (listing:3)",
        ),
        (
            "var x = me\ninvariant \"i\": any(p.x = 1 for p in processes)",
            "it speaks of more processes than a view names (listing:3)",
        ),
        (
            "message M\nupon 2 M: skip\ninvariant \"i\": true",
            "the method does not cover a quorum rule (listing:3)",
        ),
        (
            "assumes synchronous\ninvariant \"i\": true",
            "the method does not cover `assumes synchronous`",
        ),
    ];
    for (text, reason) in cases {
        let claim = &claims(&compiled(&format!("algorithm a\n{text}")).expect(text), WORK)[0];
        assert_eq!((claim.is_proved, &claim.reason[..]), (false, reason));
    }
}

#[test]
fn other_ways_to_write_the_catalogue_are_proved() {
    let changed = |name: &str, changes: &[(&str, &str)]| {
        changes.iter().fold(text_of(name), |text, (old, new)| {
            assert!(text.contains(old), "{name} lacks {old}");
            text.replace(old, new)
        })
    };
    let twice = |name, line: &str| changed(name, &[(line, &format!("for copy in 1..2: {line}"))]);
    let at_the_last_permission = [
        ("    await waiting = {}\n    state := inside\n    announce inside\n", ""),
        (
            "waiting := waiting - {j}",
            "waiting := waiting - {j}\n    if waiting = {}:\n        state := inside\n        announce inside",
        ),
    ];
    let with_lists = [
        ("deferred = {}", "deferred = []"),
        ("deferred := {}", "deferred := []"),
        ("deferred + {j}", "deferred + [j]"),
    ];
    let counting_up = with_a_counter()
        .replace(":= n - 1", ":= 0")
        .replace("await waiting = 0", "await waiting >= n - 1")
        .replace("waiting - 1", "waiting + 1");
    let all_votes_first = [
        ("var ready = {}", "var votes = 0"),
        ("var decided = false", "var agreed = true"),
        (
            "    if yes:\n        ready := ready + {j}\n",
            "    votes := votes + 1\n    agreed := agreed and yes\n",
        ),
        (
            "not decided and (not yes or ready = processes):\n        decided := true\n        send Decision(yes)",
            "votes = n:\n        send Decision(agreed)",
        ),
    ];
    let texts = [
        counting_up,
        changed("ricart-agrawala", &at_the_last_permission),
        changed("ricart-agrawala", &with_lists),
        changed("central-mutex", &[("coordinator = 1", "coordinator = n")]),
        changed("central-mutex", &[("coordinator = 1", "coordinator = 2")]),
        changed("two-phase-commit", &[("COORDINATOR = 1", "COORDINATOR = n")]),
        changed("two-phase-commit", &all_votes_first),
        changed(
            "le-lann",
            &[("largest := max(largest, k)", "if k > largest:\n        largest := k")],
        ),
        twice("chang-roberts", "send Candidate(id) to successor"),
        twice("chang-roberts", "send Elected(id) to successor"),
        twice("two-phase-commit", "send Decision(yes) to processes"),
        twice("suzuki-kasami", "send Request(heard[me]) to neighbours"),
        twice("lamport-mutex", "send Ack(clock) to j"),
        crate::api::translated(&text_of("carvalho-roucairol"), true),
    ];
    let unknown = Vec::from_iter(texts.into_iter().filter(|text| proved(text) != [true]));
    assert!(unknown.is_empty(), "{}", unknown.join("\n"));
}

#[test]
fn an_invariant_of_two_processes_is_proved_if_it_is_true() {
    let invariants = [
        ("all(q not in p.deferred or p in q.waiting for p in processes for q in processes)", true),
        ("all(all(p in j.waiting for j in p.deferred) for p in processes)", true),
        ("size({p for p in processes if p.state = inside}) <= 1", true),
        ("all(p.last <= p.clock for p in processes)", true),
        ("all(q not in p.waiting or p in q.deferred for p in processes for q in processes)", false),
        ("size({p for p in processes if p.state = trying}) <= 6", false),
        ("all(size(p.deferred) < 9 for p in processes)", false),
        ("all(min(p.waiting) > 0 for p in processes)", false),
    ];
    let lines = invariants
        .iter()
        .enumerate()
        .map(|(number, own)| format!("invariant \"{number}\": {}\n", own.0));
    let text = text_of("ricart-agrawala") + &String::from_iter(lines);
    assert_eq!(proved(&text)[1..], invariants.map(|own| own.1));
}

#[test]
fn the_invariant_of_a_written_problem_is_proved_if_it_is_true() {
    let problem = r#"problem printer
enum idle, waiting, printing
var stage = idle
input request when stage = idle:
    stage := waiting
owed input release when stage = printing:
    stage := idle
announcement inside:
    stage := printing
invariant "one job": all(p = q or p.stage != printing or q.stage != printing for p in processes for q in processes)
"#;
    let text = problem.to_owned()
        + &text_of("ricart-agrawala").replace("solves mutual-exclusion", "solves printer");
    assert_eq!(proved(&text), [true]);
    assert_eq!(
        proved(&text.replace("waiting := neighbours", "waiting := neighbours * (1..7)")),
        [false]
    );
}
