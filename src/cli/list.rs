//! `jeton list`: the catalogue.

use clap::Args;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Status, output};
use crate::api::Algorithm;
use crate::api::PROBLEMS;
use crate::draw::style::{FAINT, STRONG, padded, paint, width};
use crate::error::Result;
use crate::text::Phrase;
use crate::text::printable;
use crate::trace::FORMAT;

const EXAMPLES: &str = "\
Examples:
  jeton list
  jeton list --json";

/// List the algorithms, with what each assumes and costs
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        if self.json {
            let algorithms: Json = algorithms.iter().map(entry).collect();
            let [problems, objects] = [false, true]
                .map(|are_objects| Json::from_iter(written(are_objects).map(|problem| problem.0)));
            output::json(
                &json!({ "format": FORMAT, "algorithms": algorithms, "problems": problems, "objects": objects }),
            )?;
        } else {
            output::text(&table(algorithms))?;
        }
        Ok(Status::Holds)
    }
}

/// The objects that are written in the language, or else the problems, each with its name.
fn written(are_objects: bool) -> impl Iterator<Item = (&'static str, &'static str, Phrase)> {
    PROBLEMS.into_iter().filter(move |problem| problem.1.contains("\nobject ") == are_objects)
}

fn assumptions(algorithm: &Algorithm) -> Vec<String> {
    algorithm.assumptions().iter().map(ToString::to_string).collect()
}

fn entry(algorithm: &Algorithm) -> Json {
    json!({
        "name": algorithm.name(),
        "aliases": algorithm.spec().aliases,
        "problem": algorithm.problem_name(),
        "assumes": assumptions(algorithm),
        "messages": algorithm.cost().map(ToString::to_string),
        "remark": algorithm.cost().and_then(|cost| cost.remark).map(|remark| remark.to_string()),
    "idea": algorithm.spec().idea.to_string(),
    })
}

fn table(algorithms: &[Algorithm]) -> String {
    let column = algorithms.iter().map(|algorithm| width(algorithm.name())).max().unwrap_or(0) + 2;
    let mut table = String::new();
    let families = algorithms.iter().into_group_map_by(|algorithm| algorithm.problem_name());
    for problem in algorithms.iter().map(Algorithm::problem_name).unique() {
        let family = &families[problem];
        let is_stated = family[0].problem().descriptor().is_stated;
        table += &format!(
            "{}\n",
            paint(
                STRONG,
                if is_stated { problem.to_owned() } else { say!("listed-without-problem") }
            )
        );
        for algorithm in family {
            let (spec, assumed) = (algorithm.spec(), assumptions(algorithm).join(", "));
            let facts = [
                algorithm.cost().map(|cost| say!("listed-cost", cost = cost.with_remark())),
                (!assumed.is_empty()).then(|| say!("listed-assumptions", assumed)),
                (!spec.aliases.is_empty())
                    .then(|| say!("listed-aliases", names = spec.aliases.join(", "))),
            ];
            let facts = facts
                .into_iter()
                .flatten()
                .reduce(|first, second| say!("listed-facts", first, second));
            table += &format!(
                "  {}{}\n",
                padded(&printable(&spec.name), column),
                printable(&spec.idea.to_string())
            );
            if let Some(facts) = facts {
                table += &format!("  {}{}\n", padded("", column), paint(FAINT, printable(&facts)));
            }
        }
    }
    for (heading, are_objects) in [(say!("listed-problems"), false), (say!("listed-objects"), true)]
    {
        table += &format!("{}\n", paint(STRONG, heading));
        for (name, _, idea) in written(are_objects) {
            table += &format!("  {}{idea}\n", padded(name, column));
        }
    }
    format!("{table}\n{}\n", paint(FAINT, say!("listed-letters")))
}
