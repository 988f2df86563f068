//! Every diagnostic, as a learner sees it.

use std::sync::LazyLock;

use jeton::{Algorithm, Listing, Search};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::scripted::on;

fn transcript(prelude: &str, mistakes: &[&str]) -> String {
    let diagnosed = |mistake: &&str| match Listing::new(&format!("{prelude}{mistake}")).compile() {
        Ok(_) => panic!("accepted: {mistake}"),
        Err(error) => format!("{error}\n\n"),
    };
    mistakes.iter().map(diagnosed).collect()
}

const PRELUDE: &str =
    "algorithm a\nsolves mutual-exclusion\nmessage Ask(k)\nvar clock = 0\non Ask(k): skip\n";

#[test]
fn headers() {
    insta::assert_snapshot!(transcript(
        "",
        &[
            "# nothing",
            "var x = 0",
            "Algorithm a",
            "algorithm",
            "algorithm a\nsolves mutual exclusion\non request: announce inside",
            "algorithm a\nsolves election\nsolves gather",
            "algorithm a\nassumes anneau",
            "algorithm a\non transfer(v) to j: skip\non idle: skip",
            "algorithm a\nsolves snapshot\non transfer(j, v): announce state(v)",
            "algorithm a\non request: announce inside",
            "algorithm a\nsolves spanning-tree\non start: announce parent(tree.parent)",
        ]
    ));
}

#[test]
fn problems_roles_and_layers() {
    insta::assert_snapshot!(transcript(
        "problem p\nvar on_duty = false\ninput ask(k in 1..2):\n    on_duty := true\nannouncement serve:\n    on_duty := false\n",
        &[
            "",
            "algorithm a\nsolves q",
            "algorithm a\nsolves p\non ask: skip",
            "algorithm a\nsolves p\non ask(k): announce served",
            "algorithm a\nsolves p\non ask(k): announce serve(k)",
            "algorithm a\nsolves p\non ask(k): assert on_duty",
            "algorithm a\nsolves p\nrole server(1):\n    var x = 0",
            "algorithm a\nrole server(1):\n    var x = 0\nrole client(1):\n    on start: assert x = 0",
            "algorithm a\nrole server(n - 1):\n    var x = 0",
            "algorithm a\nrole server(0):\n    var x = 0",
            "algorithm a\nuses eager-brodcast as rb",
            "algorithm a\nuses a as again",
            "algorithm a\nuses paxos as slot[1..65]",
            "algorithm a\nuses paxos as slot[1..2]\non start: slot.propose(1)",
            "algorithm a\nuses paxos as c\non start: c.broadcast(1)",
            "algorithm a\nuses paxos as c\non c.deliver(v): skip",
            "algorithm a\nrecord View(number)\nvar v = View(1, 2)",
            "algorithm a\nrecord View(number)\nvar v = View(1).nombre",
            "algorithm a\nvar x = 0\nfunction f():\n    x := 1\n    return x",
            "algorithm a\nshared var x = 0",
            "algorithm a\nshared ghost var g = 0\nvar x = 0\non start: x := g",
            "problem q\nmessage M\nalgorithm a\nsolves q",
            "problem q\nshared var busy = false\ninput ask when not busy:\n    busy := true\nalgorithm a\nsolves q\non ask: skip",
            "object o\noperation put(v):\n    return v\nalgorithm a\nsolves o",
        ]
    ));
}

#[test]
fn declarations() {
    insta::assert_snapshot!(transcript(
        PRELUDE,
        &[
            "message reply",
            "message Yes, No",
            "var x",
            "var s = {j | j < 2}",
            "var s = {j in neighbours : j < 2}",
            "var x = i",
            "on start: send Tell(1, 2) to 1",
            "var if = 0",
            "var clock = 1",
            "x = 0",
            "send Ask(1) to me",
            "procedur p():\n    skip",
            "def f(a):\n    skip",
            "function f(a):\n    skip",
            "upon Ask(k):\n    skip",
            "on Ask(k) de j: skip",
            "on Ask: skip",
            "on Ask(clock): skip",
            "on Ask(k) from k: skip",
            "on request: skip\non request: skip",
            "invariant clock >= 0",
            "invariant \"a: true",
            "invariant \"a\": true\nfinally \"a\": true",
            "invariant \"a\": clock >= 0",
            "const K = me",
            "var a = b\nvar b = a",
            "function late() = b\nvar a = late()\nvar b = 0",
            "procedure p(): await true\non release: p()",
            "function f(p) = p.clock\nwhen f(1) > size(in_transit(Ask)): skip",
        ]
    ));
}

#[test]
fn statements() {
    insta::assert_snapshot!(transcript(
        &format!("{PRELUDE}on request:\n"),
        &[
            "",
            "  if clock > 0\n    skip",
            "  if clock > 0:\n    skip\n  end",
            "  if (clock > 0) {\n    skip\n  }",
            "  if true: skip\n  else if false: skip\n  else: skip",
            "  if true: if true: skip",
            "  else: skip",
            "  If true: skip",
            "  skip\n    skip",
            "    skip\n  skip",
            "        skip\n\tskip",
            "  clock = 1\n  clock += 1\n  clock++\n  clock <- 1",
            "  clok := 1\n  total := 1",
            "  let clock = 1\n  var x = 1",
            "  pass\n  continue\n  break\n  return 1",
            "  send Ask to 1\n  send Aks(1) to 1\n  send Ask(1)\n  Ask(1)\n  broadcast Ask(1)",
            "  announce dedans\n  announce leader(1)",
            "  greet()\n  greet\n  print(clock)\n  me := 1\n  x' := 1\n  for each j in processes: skip",
            "  pour tout j dans voisins:\n    skip",
        ]
    ));
}

#[test]
fn expressions() {
    let mistakes = [
        "True",
        "len([])",
        "voisins",
        "self.clock",
        "5 % 2",
        "true && true",
        "!true",
        "1 <> 2",
        "1 // 2",
        "1.5",
        "2n",
        "99999999999999999999",
        "\"out\"",
        "'out'",
        "(1 + 2",
        "[1 2]",
        "1 +",
        "1 2",
        "1 $ 2",
        "[1][0:1]",
        "{1}.add(2)",
        "size",
        "size(1, 2)",
        "n(1)",
        "Ask",
        "1 if true",
        "clock := 1",
        "tree.root",
        "Ø",
        "{1} | {2}",
        "{1} U {2}",
        "all",
    ];
    insta::assert_snapshot!(transcript(&format!("{PRELUDE}on request: clock := "), &mistakes));
}

#[test]
fn claims_about_faults() {
    insta::assert_snapshot!(transcript(
        "algorithm a\nsolves consensus\n",
        &[
            "tolerates restarts",
            "tolerates crashs",
            "tolerates crashes, crashes(1)",
            "tolerates crashes(-1), losses(true), duplicates(1, 2)",
            "tolerates crashes(-1), losses(true)",
            "var x = 1\ntolerates crashes(x + me)",
            "tolerates",
            "assumes registers\ntolerates losses",
            "waives agreement, total-order",
            "on suspect j: skip\non trust j: announce decide(min(suspected))",
            "assumes perfect-detector, eventual-detector",
            "assumes perfect-detector\non start: suspected := {}",
            "on start: announce commit",
            "on start:\n if vote: announce decide(proposal, 2)",
            "on broadcast(v): skip\non write: skip",
            "on start:\n set retry 10\n cancel retry",
            "timer retry, retry, start",
            "timer retry\non retry: skip\non retry: skip\non retyr: skip",
            "stable x = 0",
        ]
    ));
}

#[test]
fn french() {
    insta::assert_snapshot!(transcript(
        "algorithme a\nrésout exclusion-mutuelle\nmessage Oui\nvar h = 0\n",
        &[
            "sur demande:\n  si h = 0:\n    envoyer Oui a voisins\n  fsi",
            "sur request: h := me",
            "sur demande:\n  if h = 0: rien\n  envoyer Oui to voisins",
        ]
    ));
}

#[cfg(feature = "cli")]
#[test]
fn a_failure_in_code_that_comes_from_a_model_names_the_file_of_the_model() {
    for (declaration, used) in [("const K = 1 / 0", "K"), ("function f() = 1 / 0", "f()")] {
        let model = format!("algorithm model\n\n{declaration}\ninvariant \"i\": {used} = 0");
        let folder = crate::commands::Folder::with(&[
            ("model.jeton", &model),
            ("mine.jeton", "algorithm mine"),
        ]);
        let report = folder.json("run mine.jeton --like model.jeton --on path:2").to_string();
        assert!(report.contains("failed at model.jeton:3: 1 is divided by 0"), "{report}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let blocks: String = (1..200).map(|depth| format!("{}if true:\n", " ".repeat(depth))).collect();
    for (text, limit) in [
        (format!("var x = {}1", "(".repeat(50_000)), "limit of 100"),
        (format!("var x = 1{}", " + 1".repeat(50_000)), "limit of 100"),
        (format!("var x = {}1", "- ".repeat(20_000)), "limit of 100"),
        (format!("on start:\n{blocks}"), "limit of 100"),
        ("#".repeat(300_000), "limit of 256 KiB"),
    ] {
        let error =
            Listing::new(&format!("algorithm a\n{text}")).compile().unwrap_err().to_string();
        assert!(error.contains(limit) && error.len() < 20_000, "{error}");
    }
}

static LISTINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    Algorithm::catalogue().iter().map(|entry| entry.listing().unwrap().to_owned()).collect()
});

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// A listing with words swapped or dropped gets a placed diagnostic or a verdict; nothing in Jeton panics.
    #[test]
    fn a_damaged_listing_is_diagnosed_or_judged(pick: prop::sample::Index, edits: [(prop::sample::Index, prop::sample::Index, bool); 2]) {
        let original = pick.get(&LISTINGS);
        let mut words: Vec<&str> = original.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for (at, from, drops) in edits {
            let (at, other) = (at.index(words.len()), *from.get(&words));
            words[at] = if drops { "" } else { other };
        }
        match Listing::new(&words.concat()).compile() {
            Err(error) => prop_assert!(error.message().starts_with("listing:") && error.help().is_some_and(|help| !help.is_empty())),
            Ok(listing) => {
                let check = listing.check_with(&on("complete:3"), &Search::new().max_states(300)).unwrap();
                prop_assert!(check.violation().is_none_or(|violation| !violation.message().contains("panicked")));
            }
        }
    }
}

#[test]
fn models() {
    insta::assert_snapshot!(transcript(
        "algorithm a\nmessage M(v)\nvar x = 0\n",
        &[
            "assumes shared-state\nwhen x = 0: send M(1) to neighbours",
            "assumes shared-state\non M(v): x := v",
            "assumes shared-state\nmay x = 0: x := 1",
            "assumes central-daemon",
            "assumes shared-state, synchronous, central-daemon",
            "on start: await next round",
            "on round: x := round",
            "assumes synchronous\non start: set timer 1",
            "assumes synchronous\nwhen x = 0: x := 1",
            "assumes anonymous\non start: x := me",
            "assumes anonymous\non M(v) from j: send M(j) to neighbours",
            "on start:\n    toss b in {0: 1, 1: 0}",
            "on start:\n    toss b in {0: 1 / 4, 1: -3}",
            "upon x M(v): skip",
            "upon 2 M(v) as q when 1 in q: skip",
            "upon 2 M(v): skip\non M(v): skip",
            "upon M(v): skip",
        ]
    ));
}
