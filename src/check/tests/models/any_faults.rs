//! The reductions of the search under any number of faults, on listings with a history and a bound on crashes.

use super::{Author, assert_each_is_needed, compiled, on};
use crate::check::search::any_faults::Reductions;
use crate::check::tests::{faults, protocols};
use crate::model::shortcut::Condition;

fn holds(seed: u64, reductions: Reductions) -> Option<bool> {
    let author = &mut Author::new(seed);
    let has_history = seed.is_multiple_of(4);
    let noted = if has_history { "g := (2 * g + v + me) mod 5" } else { "skip" };
    let send = |author: &mut Author| {
        let (value, to) =
            (author.pick(&["a", "b", "1", "2"]), author.pick(&["3 - me", "3 - me", "me"]));
        let guard = if to == "me" { "a = 0".to_owned() } else { author.condition(&[]) };
        format!(
            "if {guard}:\n  send M({value}) to {to}\n  {}",
            if to == "me" { "a := 1" } else { "skip" }
        )
    };
    let property = match seed % 8 {
        0 | 4 => format!("g != {}", author.pick(&[3, 4])),
        1 => format!("size(crashed) < 2 and {}", author.of_two()),
        _ => author.of_two(),
    };
    let text = format!(
        "algorithm random\nmessage M(v)\n{}{}var a = 0\nvar b = 0\nvar c = 0\n\
         when c = 0:\n choose k in {{1, 2}}\n c := {}\n if k = {}: send M(k) to 3 - me\n send M(0) to 3 - me\n\
         on M(v) from j:\n if v != c and {}:\n  {}\n  {noted}\n {}\ninvariant \"p\": {property}",
        if has_history { "shared ghost var g = 0\n" } else { "" },
        author.pick(&["", "stable "]),
        author.pick(&["k", "1"]),
        author.pick(&[1, 2, 3]),
        author.condition(&["v", "v"]),
        author.change(&["v", "c"]),
        send(author).replace("to me", if seed.is_multiple_of(2) { "to j" } else { "to me" }),
    );
    let scenario = match seed % 8 {
        1 | 2 => on("complete:2").any_faults().down(1),
        3 | 4 => on("complete:2").any_faults(),
        _ => on("complete:2").any_channel_faults(),
    };
    faults::holds(&compiled(&text), &scenario, reductions).map(|found| found.0)
}

#[test]
fn passing_through_silent_steps_changes_no_verdict() {
    let all = Reductions::All { work: 100_000_000 };
    let compared = Vec::from_iter((0..protocols() / 8).filter_map(|seed| {
        let plain = holds(seed, Reductions::None)?;
        assert_eq!(holds(seed, all)?, plain, "listing {seed}");
        Some((seed, plain))
    }));
    let held = compared.iter().filter(|entry| entry.1).count();
    assert!(held.min(compared.len() - held) > 60, "{held} of {}", compared.len());
    use Condition::{
        BoundOnCrashes, EveryView, ReachesTheSame, SendsAsMuch, SendsNothingNew, Unobserved,
    };
    let conditions =
        [Unobserved, SendsNothingNew, BoundOnCrashes, EveryView, ReachesTheSame, SendsAsMuch];
    assert_each_is_needed(&conditions, &compared, |seed| holds(seed, all));
}
