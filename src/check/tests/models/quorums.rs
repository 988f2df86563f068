//! Quorum rules, with and without their shortcut, against the same rules counted by hand.

use serde_json::Value as Json;

use super::{Author, assert_many_of_each, assert_runs_agree, on, report, verdict};
use crate::check::Search;
use crate::check::tests::protocols;
use crate::model::{Channels, Pid, Scenario};

/// How the rules that are counted by hand differ from the true ones.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    None,
    OneMore,
    FiresAgain,
    IgnoresTheField,
}

/// One rule, both as a rule and as an action.
fn rule(author: &mut Author, number: u32, kind: &str, then: &str, slip: Slip) -> [String; 2] {
    let (threshold, guard) = (
        author.pick(&[1, 2, 2, 3]),
        if author.one_in(2) { author.condition(&[]) } else { "true".to_owned() },
    );
    let (form, body) = (author.pick(&[0, 0, 1, 2]), format!("{}\n{then}", author.change(&["v"])));
    let (head, named, value) = [
        ("(v)", true, "skip"),
        ("(_)", false, "let v = 1"),
        ("(_) as q", false, "let v = sum(j * q[j][0] for j in q)"),
    ][form];
    let (keys, agrees) = (
        if named { "{0, 1}" } else { "{0}" },
        if named && slip != Slip::IgnoresTheField { "w = k" } else { "true" },
    );
    let (needed, is_new) = (
        threshold + usize::from(slip == Slip::OneMore),
        if slip == Slip::FiresAgain {
            "true".to_owned()
        } else {
            format!("({number}, k) not in fired")
        },
    );
    let ready = format!(
        "{{k for k in {keys} if {is_new} and size({{j for (t, j, w) in heard if t = {kind}_ and {agrees}}}) >= {needed}}}"
    );
    let picks = format!(
        "let q = {{:}}\n for i in 1..{threshold}:\n  choose m in {{(j, w) for (t, j, w) in heard if t = {kind}_ and j not in q}}\n  q[m[0]] := [m[1]]\n {value}"
    );
    [
        format!("upon {threshold} {kind}{head} when {guard}:\n {value}\n {body}"),
        format!(
            "when {guard} and {ready} != {{}}:\n choose key in {ready}\n fired := fired + {{({number}, key)}}\n {}\n {body}",
            ["let v = key", value, &picks][form]
        ),
    ]
}

fn listings(seed: u64, slip: Slip) -> ([String; 2], Scenario) {
    let author = &mut Author::new(seed);
    let send = |author: &mut Author, kind: &str| {
        format!(
            " if {}: send {kind}({} mod 2) to {}\n",
            author.condition(&[]),
            author.pick(&["a", "b", "me", "1"]),
            author.pick(&["1", "1", "2", "1..2"])
        )
    };
    let coin = if author.one_in(6) { " toss c in {0, 1}\n b := c\n" } else { "" };
    let plain = if author.one_in(2) {
        format!(" if me = {}: send Plain(1) to 1\n", author.pick(&[2, 3]))
    } else {
        String::new()
    };
    let common = format!(
        "algorithm random\nmessage M(v in {{0, 1}})\nmessage N(v in {{0, 1}})\nmessage Plain(v in {{1}})\nvar a = me mod 2\n{}var b = 0\n\
         on start:\n{coin}{plain} send M({} mod 2) to 1\n{}on Plain(v){}:\n if {}: {}\n{}",
        author.pick(&["", "stable "]),
        author.pick(&["me", "1", "b"]),
        send(author, "M"),
        author.pick(&["", "", " when b = 1"]),
        author.condition(&[]),
        author.change(&[]),
        author.property(),
    );
    let onward = send(author, "N");
    let rules = [(1, "M", onward.as_str()), (2, "M", ""), (3, "N", "")]
        .map(|(number, kind, then)| rule(author, number, kind, then, slip));
    let counting = "const M_ = 0\nconst N_ = 1\nvar heard = {}\nvar fired = {}\n\
                    on M(v) from j: heard := heard + {(M_, j, v)}\non N(v) from j: heard := heard + {(N_, j, v)}\n";
    let scenario = on("complete:3").channels(author.pick(&[Channels::Fifo, Channels::Unordered]));
    let scenario = match seed % 8 {
        0 | 1 => scenario.crashes(1),
        2 => scenario.crashes(1).restarts(1),
        3 => scenario.lying([Pid::new(3)]),
        4 => scenario.losses(1),
        _ => scenario,
    };
    let whole = |way: usize| {
        format!(
            "{common}{}{}",
            ["", counting][way],
            rules.iter().map(|rule| rule[way].as_str()).collect::<String>()
        )
    };
    ([whole(0), whole(1)], scenario)
}

fn by_hand(seed: u64, slip: Slip) -> Option<Json> {
    let ([_, text], scenario) = listings(seed, slip);
    verdict(&text, &scenario, Search::new())
}

#[test]
fn rules_give_the_verdicts_of_counting_by_hand() {
    let mut shortened = 0;
    let compared = Vec::from_iter((0..protocols() / 25).filter_map(|seed| {
        let ([text, _], scenario) = listings(seed, Slip::None);
        let counted = report(&text, &scenario, Search::new())?;
        assert_runs_agree(&text, &scenario, &counted);
        if let Some(plain) = report(&text, &scenario, Search::new().no_reduction()) {
            assert_eq!(counted["verdict"], plain["verdict"], "listing {seed}: {text}");
            shortened += u32::from(
                plain["verdict"] == "holds"
                    && 4 * counted["states"].as_u64()? < plain["states"].as_u64()?,
            );
        }
        assert_eq!(counted["verdict"], by_hand(seed, Slip::None)?, "listing {seed}: {text}");
        Some((seed, counted["verdict"].clone()))
    }));
    assert_many_of_each(compared.iter().map(|entry| entry.1.clone()), 25);
    assert!(shortened >= 15, "{shortened}");
    for slip in [Slip::OneMore, Slip::FiresAgain, Slip::IgnoresTheField] {
        assert!(
            compared
                .iter()
                .any(|(seed, due)| by_hand(*seed, slip).is_some_and(|found| found != *due)),
            "{slip:?}"
        );
    }
}
