//! A liar, against a correct process that chooses what it sends.

use serde_json::Value as Json;

use super::{Author, assert_many_of_each, assert_runs_agree, on, report, verdict};
use crate::check::Search;
use crate::check::tests::protocols;
use crate::model::{Channels, Pid};

/// The others heed only the first two messages of process 3, so it need send no more.
fn asynchronous(author: &mut Author, values: &str) -> [String; 2] {
    let handler = |author: &mut Author, kind: &str, more: &str| {
        let guard = if author.one_in(4) {
            format!(" when {}", author.condition(&["v"]))
        } else {
            String::new()
        };
        format!(
            "on {kind}(v) from j{guard}:\n if j = 3:\n  if heard = 2: return\n  heard := heard + 1\n {}\n{more}",
            author.change(&["v", "j"])
        )
    };
    let reply = format!(" if {} and j != 3: send N(a mod 2) to 3 - me\n", author.condition(&[]));
    let start = format!(
        "var heard = 0\non start:\n if me != 3 and {}: send M(me mod 2) to 3 - me\n",
        author.condition(&[])
    );
    let chooser = format!(
        "var told = [0, 0, 0]\nmay me = 3 and told != [0, 2, 2]:\n choose j in {{j for j in 1..2 if told[j] < 2}}\n told[j] := told[j] + 1\n \
         choose v in {values}\n choose is_m in {{false, true}}\n if is_m: send M(v) to j\n else: send N(v) to j\n"
    );
    [start + &handler(author, "M", &reply) + &handler(author, "N", ""), chooser]
}

/// The others heed only the first two rounds.
fn synchronous(author: &mut Author, values: &str) -> [String; 2] {
    let [first, second, between] = [&["v", "j"][..], &["v"], &[]].map(|extra| author.change(extra));
    let code = format!(
        "assumes synchronous\nvar on_air = true\non start:\n if me = 3: return\n send M(a mod 2) to 3 - me\n await next round\n {between}\n \
         send N(b mod 2) to 3 - me\n await next round\n on_air := false\non M(v) from j when on_air: {first}\non N(v) when on_air: {second}\n"
    );
    let chooser = format!(
        "on round:\n if me != 3 or round > 2: return\n for j in 1..2:\n  choose v in {values} + {{none}}\n  if v != none: send M(v) to j\n  \
         choose w in {values} + {{none}}\n  if w != none: send N(w) to j\n"
    );
    [code, chooser]
}

/// The verdicts with a liar, and with a process that chooses among these `values`.
fn verdicts(seed: u64, values: &str) -> Option<[Json; 2]> {
    let author = &mut Author::new(seed);
    let has_rounds = seed.is_multiple_of(3);
    let [code, chooser] =
        if has_rounds { synchronous(author, values) } else { asynchronous(author, values) };
    let text = format!(
        "algorithm random\nmessage M(v in {{0, 1}})\nmessage N(v in {{0, 1}})\nvar a = me mod 2\nvar b = 0\n{code}{}",
        author.property()
    );
    if has_rounds && text.contains("whenever") {
        return None;
    }
    // A lie that must wait is one that the liar has yet to tell, unless it holds back the next.
    let scenario = on("complete:3").channels(Channels::Unordered);
    let with_liar = scenario.clone().lying([Pid::new(3)]);
    let lied = report(&text, &with_liar, Search::new())?;
    assert_runs_agree(&text, &with_liar, &lied);
    assert_eq!(
        verdict(&text, &with_liar, Search::new().no_reduction())?,
        lied["verdict"],
        "{text}"
    );
    Some([lied["verdict"].clone(), verdict(&(text + &chooser), &scenario, Search::new())?])
}

#[test]
fn a_liar_can_do_just_what_a_process_can_that_chooses_its_messages() {
    let seeds = 0..protocols() / 25;
    let agreed = seeds.clone().filter_map(|seed| {
        let [lied, chosen] = verdicts(seed, "{0, 1}")?;
        assert_eq!(lied, chosen, "listing {seed}");
        Some(lied)
    });
    assert_many_of_each(agreed, 25);
    for has_rounds in [false, true] {
        let mut weaker = seeds
            .clone()
            .filter(|seed| seed.is_multiple_of(3) == has_rounds)
            .filter_map(|seed| verdicts(seed, "{0}"));
        assert!(weaker.any(|[lied, chosen]| lied != chosen));
    }
}
