//! Expectations and chances, against an exact solver that tries every policy.

use itertools::Itertools;
use rand::RngExt;

use super::{Author, assert_many_of_each, on, report};
use crate::check::Search;
use crate::check::tests::protocols;

/// The states that have actions. The next is the goal, and the one after that is a dead end.
const OPEN: usize = 4;

/// For each state and each of its actions, the weight of each next state.
struct Process(Vec<Vec<[u32; OPEN + 2]>>);

impl Process {
    fn new(seed: u64, has_dead_end: bool) -> Self {
        let author = &mut Author::new(seed);
        let action = |author: &mut Author| {
            let mut weights = [0; OPEN + 2];
            for _ in 0..author.pick(&[1, 2, 3, 3]) {
                weights[author.0.random_range(0..=OPEN + usize::from(has_dead_end))] +=
                    author.pick(&[1, 2, 7]);
            }
            weights
        };
        Self(
            (0..OPEN)
                .map(|_| (0..author.pick(&[1, 2])).map(|_| action(author)).collect())
                .collect(),
        )
    }

    /// The adversary picks an action by `choose` in some states, and as the scheduler in the others.
    fn listing(&self, property: &str) -> String {
        let sides = |weights: &[u32; OPEN + 2]| {
            format!(
                "{{{}}}",
                (0..)
                    .zip(weights)
                    .filter(|side| *side.1 > 0)
                    .map(|(to, weight)| format!("{to}: {weight}"))
                    .join(", ")
            )
        };
        let handlers = self.0.iter().enumerate().map(|(state, actions)| match state % 2 {
            0 => format!(
                "when s = {state}:\n choose sides in [{}]\n toss t in sides\n s := t\n",
                actions.iter().map(sides).join(", ")
            ),
            _ => actions
                .iter()
                .map(|action| format!("when s = {state}:\n toss t in {}\n s := t\n", sides(action)))
                .collect(),
        });
        format!(
            "algorithm random\nassumes shared-state, central-daemon\nvar s = 0\n{}{property} \"goal\": all(p.s = {OPEN} for p in processes)\n",
            handlers.format("")
        )
    }

    /// Under each policy without memory, the chance of the goal, and the expected steps if that chance is 1.
    fn solved(&self) -> Vec<(f64, f64)> {
        let under = |policy: Vec<&[u32; OPEN + 2]>| {
            let chance = |from: usize, to: usize| {
                f64::from(policy[from][to]) / f64::from(policy[from].iter().sum::<u32>())
            };
            let mut is_hopeful = [false; OPEN];
            for from in (0..OPEN).cycle().take(OPEN * OPEN) {
                is_hopeful[from] = chance(from, OPEN) > 0.0
                    || (0..OPEN).any(|to| is_hopeful[to] && chance(from, to) > 0.0);
            }
            // Gaussian elimination, with the two right sides in the last columns.
            let entry = |from: usize, to: usize| match to {
                _ if !is_hopeful[from] => f64::from(from == to),
                OPEN => chance(from, OPEN),
                _ if to > OPEN => 1.0,
                _ => f64::from(from == to) - chance(from, to),
            };
            let mut rows = (0..OPEN)
                .map(|from| (0..OPEN + 2).map(|to| entry(from, to)).collect_vec())
                .collect_vec();
            for (pivot, row) in (0..OPEN).cartesian_product(0..OPEN).filter(|pair| pair.0 != pair.1)
            {
                let factor = rows[row][pivot] / rows[pivot][pivot];
                rows[row] = rows[row]
                    .iter()
                    .zip(&rows[pivot])
                    .map(|(own, other)| own - factor * other)
                    .collect();
            }
            (rows[0][OPEN] / rows[0][0], rows[0][OPEN + 1] / rows[0][0])
        };
        self.0.iter().multi_cartesian_product().map(under).collect()
    }

    fn with_fair_coins(&self) -> Self {
        Self(
            self.0
                .iter()
                .map(|actions| {
                    actions.iter().map(|weights| weights.map(|weight| weight.min(1))).collect()
                })
                .collect(),
        )
    }
}

fn agrees(found: &serde_json::Value, values: impl Iterator<Item = f64>) -> bool {
    let (least, most) = values.minmax().into_option().unwrap();
    [("min", least), ("max", most)]
        .iter()
        .all(|(key, due)| (found[key].as_f64().unwrap() - due).abs() <= 1e-8 * due.max(1.0))
}

#[test]
fn expected_steps_are_exact_and_liveness_holds_only_with_probability_one() {
    let mut needs_weights = false;
    let verdicts = (0..protocols() / 8).map(|seed| {
        let process = Process::new(seed, false);
        let report =
            report(&process.listing("eventually"), &on("path:1"), Search::new().costs()).unwrap();
        let is_sure = process.solved().iter().all(|policy| policy.0 > 1.0 - 1e-9);
        assert_eq!(report["verdict"] == "holds", is_sure, "process {seed}");
        let has_steps_of = |process: Process| {
            agrees(&report["time"], process.solved().into_iter().map(|policy| policy.1))
        };
        needs_weights |= is_sure && !has_steps_of(process.with_fair_coins());
        assert!(!is_sure || has_steps_of(process), "process {seed}: {}", report["time"]);
        report["verdict"].clone()
    });
    assert_many_of_each(verdicts, 100);
    assert!(needs_weights);
}

#[test]
fn chances_are_exact() {
    let mut needs_weights = false;
    for seed in 0..protocols() / 8 {
        let process = Process::new(seed, true);
        let report = report(&process.listing("chance"), &on("path:1"), Search::new()).unwrap();
        let has_chances_of = |process: Process| {
            agrees(&report["chances"][0], process.solved().into_iter().map(|policy| policy.0))
        };
        needs_weights |= !has_chances_of(process.with_fair_coins());
        assert!(has_chances_of(process), "process {seed}: {}", report["chances"]);
    }
    assert!(needs_weights);
}
