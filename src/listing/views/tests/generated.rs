//! Random listings, which use every kind of value that a view can hold.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::model::random::Random;

/// A variable, with statements and conditions about it. In those, `J` is a process and `K` is an integer
/// from a message. A claim is about the processes `p` and `q`.
struct Trait {
    declaration: &'static str,
    statements: &'static [&'static str],
    conditions: &'static [&'static str],
    claims: &'static [&'static str],
}

#[rustfmt::skip]
const TRAITS: [Trait; 13] = [
    Trait {
        declaration: "var token = me = 1",
        statements: &["token := false", "token := true", "if token and J != me:\n  token := false\n  send A to J"],
        conditions: &["token", "not token"],
        claims: &["not (p.token and q.token)", "p.token or q.token"],
    },
    Trait {
        declaration: "var mode in {calm, busy}",
        statements: &["mode := calm", "mode := busy", "choose other in {calm, busy}\nmode := other"],
        conditions: &["mode = calm", "mode > calm"],
        claims: &["p.mode <= q.mode or p > q"],
    },
    Trait {
        declaration: "var who = n",
        statements: &["who := J", "who := none", "who := 1", "if who != none:\n  send C(who) to J", "if who != none:\n  who := max(who, J)"],
        conditions: &["who = me", "who = J", "who = n", "who in neighbours"],
        claims: &["p.who != q or q.who != p", "p.who = none or p.who >= 1", "p.who = q.who"],
    },
    Trait {
        declaration: "var crowd = {}",
        statements: &[
            "crowd := crowd + {J}", "crowd := crowd - {J}", "crowd := neighbours", "crowd := crowd * {me, J}", "send A to crowd * neighbours",
            "crowd := {x for x in processes if x < J}", "crowd := processes - crowd", "crowd := J + 1..n", "send D(crowd) to J",
            "for x in crowd:\n  if x > me:\n    crowd := crowd - {x}\n    break", "if crowd != {}:\n  crowd := tail(crowd) + {max(crowd)}",
        ],
        conditions: &["crowd = {}", "J in crowd", "crowd = neighbours", "size(crowd) > 1", "size(crowd) = n", "crowd <= {me, J}", "all(x > me for x in crowd)"],
        claims: &["not (q in p.crowd and p in q.crowd)", "p not in p.crowd", "p.crowd * q.crowd = {}", "size(p.crowd) < n"],
    },
    Trait {
        declaration: "var line = []",
        statements: &[
            "if J not in line:\n  line := line + [J]", "line := [J] + line", "if line != []:\n  line := tail(line)", "line := line - [J]", "line := sorted(line)",
            "if line != []:\n  send C(head(line)) to J", "if line != []:\n  line[0] := me", "for x in line:\n  send A to x",
        ],
        conditions: &["line = []", "line != [] and line[0] = me", "line != [] and last(line) = J", "size(line) < 2"],
        claims: &["p.line = [] or head(p.line) != q", "q not in p.line"],
    },
    Trait {
        declaration: "var table = {x: false for x in processes}",
        statements: &["table[J] := true", "table[J] := not table[J]", "for x in neighbours:\n  table[x] := false", "table[me] := table[J]"],
        conditions: &["table[J]", "any(table[x] for x in neighbours)", "all(table[x] for x in table)"],
        claims: &["not (p.table[q] and q.table[p])", "not p.table[p]"],
    },
    Trait {
        declaration: "var clock = 0",
        statements: &["clock := clock + 1", "clock := max(clock, K)", "clock := max(clock, K) + 2", "send B(clock) to J", "clock := 0"],
        conditions: &["clock < K", "(clock, me) < (K, J)", "clock = 0", "clock = K"],
        claims: &["p.clock >= 0", "p.clock != q.clock or p.clock = 0"],
    },
    Trait {
        declaration: "var tally = 0",
        statements: &["tally := tally + 1", "tally := 0", "tally := n - 1", "tally := tally - 1", "tally := size(neighbours)"],
        conditions: &["tally = 0", "tally = n - 1", "tally < n", "2 * tally > n", "tally mod 2 = 0"],
        claims: &["p.tally <= n", "p.tally >= 0"],
    },
    Trait {
        declaration: "var best = id",
        statements: &["send E(best) to J", "send E(id) to J"],
        conditions: &["best = id", "best > id"],
        claims: &["p.best >= p.id", "p.best != q.id or q.id > p.id"],
    },
    Trait {
        declaration: "var queue = {}",
        statements: &[
            "queue := {(t, x) for (t, x) in queue if x != J} + {(K, J)}", "if queue != {}:\n  queue := queue - {min(queue)}",
            "if queue != {}:\n  send B(min(queue)[0] + 1) to J",
        ],
        conditions: &["queue != {} and min(queue)[1] = me", "(K, J) in queue"],
        claims: &["all(x != q for (t, x) in p.queue)"],
    },
    Trait {
        declaration: "var pair = Pair(false, me)",
        statements: &["pair.second := J", "pair := Pair(not pair.first, pair.second)", "let (one, two) = pair\nsend C(two) to J"],
        conditions: &["pair.first", "pair < Pair(true, J)"],
        claims: &["p.pair != q.pair"],
    },
    Trait {
        declaration: "var found = {:}",
        statements: &["found[J] := me", "found := found - {J}", "found[me] := J"],
        conditions: &["J in found and found[J] = me", "found = {:}", "size(found) = n"],
        claims: &["q not in p.found or p.found[q] = p", "p.found[q] = p"],
    },
    Trait {
        declaration: "var rung = false",
        statements: &["set timer 1", "cancel timer", "rung := false"],
        conditions: &["rung", "is_first(J)"],
        claims: &["not p.rung"],
    },
];

const SENDS: [&str; 5] = [
    "send A to J",
    "send B(K) to J",
    "send C(J) to J",
    "send C(me) to neighbours",
    "send A to J\nsend A to J",
];

const PREAMBLE: &str = "\
enum calm, busy
record Pair(first, second)
message A
message B(k)
message C(x)
message D(s)
message E(i)
function is_first(y):
  for x in processes:
    if x < y:
      return false
  return true
";

struct Writer<'r> {
    random: &'r mut Random,
    traits: Vec<&'static Trait>,
    is_ring: bool,
}

impl Writer<'_> {
    fn among(&mut self, part: fn(&Trait) -> &'static [&'static str]) -> &'static str {
        part(self.traits.choose(self.random).unwrap()).choose(self.random).unwrap()
    }

    /// A block, in which `processes` and `integer` are what `J` and `K` may be.
    fn block(&mut self, processes: &[&str], integer: &str) -> String {
        let mut lines = Vec::new();
        for _ in 0..self.random.random_range(1..=2) {
            let statement = if self.random.random_ratio(1, 4) {
                SENDS.choose(self.random).unwrap()
            } else {
                self.among(|own| own.statements)
            };
            let condition = if self.random.random_bool(0.5) {
                self.among(|own| own.conditions)
            } else {
                "true"
            };
            let mut text = format!("if {condition}:\n{}", indented(statement));
            if self.is_ring {
                text = text
                    .replace(" to J", " to successor")
                    .replace(" to neighbours", " to successor");
            }
            lines.push(
                text.replace('J', processes.choose(self.random).unwrap()).replace('K', integer),
            );
        }
        indented(&lines.join("\n"))
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}")).join("\n")
}

/// A listing whose invariant `claim` may well be false.
pub(super) fn listing(random: &mut Random) -> String {
    let (count, is_ring) = (random.random_range(1..=2), random.random_ratio(1, 4));
    let mut writer = Writer { traits: TRAITS.sample(random, count).collect(), random, is_ring };
    let shape = if is_ring { "ring" } else { "complete" };
    let order = if writer.random.random_bool(0.5) { ", fifo" } else { "" };
    let mut text = format!("algorithm drawn\nassumes {shape}{order}\n{PREAMBLE}");
    let declarations = writer.traits.iter().map(|own| own.declaration).join("\n");
    let when_declared = |name: &str, statement: &str| {
        if declarations.contains(name) { statement.to_owned() } else { "skip".to_owned() }
    };
    let anyone: &[&str] =
        if is_ring { &["me", "successor", "predecessor"] } else { &["me", "1", "n"] };
    text += &format!("{declarations}\non start:\n{}\n", writer.block(anyone, "1"));
    if writer.random.random_ratio(1, 3) {
        text += &format!(
            "  await {}\n{}\n",
            writer.among(|own| own.conditions).replace('J', "me").replace('K', "1"),
            writer.block(anyone, "1")
        );
    }
    if writer.random.random_ratio(1, 2) {
        text += &format!(
            "may {}:\n{}\n",
            writer.among(|own| own.conditions).replace(['J', 'K'], "1"),
            writer.block(anyone, "0")
        );
    }
    let wait = ["", "", "", " when ", " after "].choose(writer.random).unwrap();
    let condition = if wait.is_empty() { "" } else { writer.among(|own| own.conditions) };
    text += &format!(
        "on A from j{wait}{}:\n{}\n",
        condition.replace('J', "j").replace('K', "1"),
        writer.block(&["j"], "0")
    );
    text += &format!("on B(k) from j:\n{}\n", writer.block(&["j", "me"], "k"));
    text += &format!("on C(z) from j:\n{}\n", writer.block(&["j", "z"], "1"));
    text += &format!("on D(s): {}\n", when_declared("crowd", "crowd := crowd + s"));
    text += &format!("on E(i): {}\n", when_declared("best", "best := max(best, i)"));
    text += &format!("on timer: {}\n", when_declared("rung", "rung := true"));
    let claim = writer.among(|own| own.claims);
    let claim = match writer.random.random_range(0..3) {
        0 => format!("all({claim} for p in processes for q in processes if p != q)"),
        1 => format!("not any(not ({claim}) for p in 1..n for q in 1..p - 1)"),
        _ => format!("size([p for p in processes for q in {{p}} if not ({claim})]) <= 1"),
    };
    text + &format!("invariant \"claim\": {claim}\n")
}
