//! `jeton faults`: what reordering, a loss, a duplicate and a crash do to each algorithm.

use clap::Args;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::Status;
use super::arguments::{Limiting, Reading, count};
use super::choice::Choice;
use super::output::{self, Spinner};
use crate::api::Algorithm;
use crate::check::Search;
use crate::error::Result;
use crate::fault_table::{Row, USUAL_NETWORK};
use crate::model::Scenario;
use crate::problem::Verdict;
use crate::report::faults;
use crate::trace::FORMAT;

const EXAMPLES: &str = "\
Examples:
  jeton faults
  jeton faults flooding retransmitting-broadcast --on ring:4
  jeton faults mine.jeton --json";

/// Check what reordering, one loss, one duplicate and one crash do to each algorithm
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Faults {
    /// Names from `jeton list`, or .jeton files [default: the whole catalogue]
    #[arg(value_name = "ALGO")]
    algorithms: Vec<String>,

    /// As for `run` [default: complete:3, unless that is too large or shows too little]
    #[arg(long, value_name = "NETWORK")]
    on: Option<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    limiting: Limiting,

    /// States stored, for each check
    #[arg(long, value_name = "N", value_parser = count, default_value = "5000000")]
    max_states: u64,
}

impl Faults {
    /// Violations are the expected result of this command, so only a limit changes its exit code.
    pub(super) fn execute(&self, known: &[Algorithm]) -> Result<Status> {
        let names = self.algorithms.iter().map(String::as_str).pad_using(1, |_| "");
        let named = names.map(|name| self.choice.algorithm(known, name, &self.limiting.limits()));
        let algorithms = if self.algorithms.is_empty() && self.choice.exec.is_none() {
            known.to_vec()
        } else {
            named.collect::<Result<_>>()?
        };
        let spinner = Spinner::new(&say!("progress-states", count = Spinner::COUNT));
        let (progress, on) = (spinner.tally(), self.on.as_deref());
        let scenario_on = |network: &str| {
            let mut scenario = Scenario::new(self.reading.load(network, 0)?.network);
            self.limiting.apply(&mut scenario);
            scenario.limits.progress = Some(progress.clone());
            Ok(scenario)
        };
        let mut search = Search::new().max_states(self.max_states);
        // A thread that waits for others would meanwhile begin further rows, and could run out of stack.
        search.threads = (algorithms.len() > 1).then_some(1);
        let search = &search;
        let rows: Vec<_> =
            algorithms.par_iter().map(|each| Row::of(each, on, scenario_on, search)).collect();
        let rows = rows.into_iter().collect::<Result<Vec<_>>>()?;
        drop(spinner);
        if self.json {
            let results: Json = rows.iter().map(faults::entry).collect();
            output::json(&json!({ "format": FORMAT, "results": results }))?;
        } else {
            output::text(&faults::table(on.unwrap_or(USUAL_NETWORK), &rows))?;
        }
        let mut checks = rows.iter().flat_map(|row| &row.checks).flatten();
        let is_incomplete = checks.any(|check| check.verdict() == Verdict::Incomplete);
        Ok(if is_incomplete { Status::Incomplete } else { Status::Holds })
    }
}
