//! Runs the jobs of a sweep on several threads, and keeps the few figures that it needs of each.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::plan::{Job, Plan};
use crate::algorithm::Bounds;
use crate::api::Run;
use crate::error::{Error, Result};
use crate::model::System;
use crate::model::limits::Progress;
use crate::problem::Outcome;

/// Each thread gets as much stack as a main thread has, so that a sweep can take any run that
/// `jeton run` can.
const STACK_BYTES: usize = 8 << 20;

/// What is kept of a run. Its numbers are integers, so sending it between MPI ranks loses nothing.
#[derive(Serialize, Deserialize)]
pub(crate) struct Measure {
    pub(crate) nodes: u64,
    pub(crate) edges: u64,
    /// What its time is counted in.
    pub(crate) unit: String,
    pub(crate) ending: Ending,
    /// The run's notes. Only the first job of a series keeps them, so that they are not repeated.
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Ending {
    Held(Costs),
    Violated(Failure),
    Incomplete(Failure),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Costs {
    /// The run's messages, bits, depth and time. A run may be too large for its time to be measured.
    pub(crate) totals: [Option<u64>; 4],
    /// The number of entries into the critical section, if the problem is mutual exclusion.
    pub(crate) entries: Option<u64>,
    pub(crate) declared: Option<Declared>,
    pub(crate) differs_from_textbook: bool,
    pub(crate) has_faults: bool,
}

/// The textbook's messages for a whole run without faults.
#[derive(Serialize, Deserialize)]
pub(crate) struct Declared {
    pub(crate) formula: String,
    /// The formula in words for a person.
    pub(crate) described: String,
    /// Whether the formula counts the messages of one entry.
    pub(crate) per_entry: bool,
    pub(crate) min: u64,
    pub(crate) max: Option<u64>,
    /// The number of critical sections in such a run, or 1 for any other problem.
    pub(crate) entries: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Failure {
    /// The name of the property, or of the limit.
    pub(crate) cause: String,
    pub(crate) message: String,
}

/// The measure of each of `jobs`, in their order; or the error of the first that has one.
pub(crate) fn measure_all(
    plan: &Plan,
    jobs: &[Job],
    threads: Option<u16>,
    progress: &Progress,
) -> Result<Vec<Measure>> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, usize::from))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|cause| Error::new(say!("sweep-no-threads", cause)))?;
    let (done, first_error) = (AtomicU64::new(0), AtomicUsize::new(usize::MAX));
    let attempt = |(place, &job): (usize, &Job)| {
        (place < first_error.load(Relaxed)).then(|| {
            let measured = measure(plan, job);
            if measured.is_err() {
                first_error.fetch_min(place, Relaxed);
            }
            progress(done.fetch_add(1, Relaxed) + 1);
            measured
        })
    };
    let results: Vec<_> =
        pool.install(|| jobs.par_iter().enumerate().with_max_len(1).map(attempt).collect());
    results.into_iter().flatten().collect()
}

fn measure(plan: &Plan, job: Job) -> Result<Measure> {
    let series = &plan.series[job.series];
    let scenario = plan.scenario(series, &plan.sizes[job.size].description, job.seed)?;
    let run = series.algorithm.simulate(&scenario)?;
    let ending = match (run.violation(), run.summary.limit()) {
        (Some(violation), _) => Ending::Violated(Failure {
            cause: violation.property().to_owned(),
            message: violation.message().to_owned(),
        }),
        (None, Some(limit)) => Ending::Incomplete(Failure {
            cause: limit.name().to_owned(),
            message: (plan.describe_limit)(limit),
        }),
        (None, None) => Ending::Held(costs(&run)),
    };
    let is_first = job.size == 0 && job.seed == plan.seeds.first;
    Ok(Measure {
        nodes: scenario.network.size() as u64,
        edges: scenario.network.link_count() as u64,
        unit: run.job.unit().to_owned(),
        ending,
        notes: if is_first { run.notes() } else { Vec::new() },
    })
}

fn costs(run: &Run) -> Costs {
    Costs {
        totals: [Some(run.messages()), Some(run.bits()), Some(run.depth()), run.summary.time],
        entries: match run.outcome() {
            Outcome::Entries(entries) => Some(entries.len() as u64),
            _ => None,
        },
        declared: run.textbook.clone().map(|bounds| Declared::new(bounds, run.system())),
        differs_from_textbook: run.is_within_cost() == Some(false),
        has_faults: run.summary.faults().next().is_some(),
    }
}

impl Declared {
    pub(crate) fn new(
        Bounds { formula, described, per_entry, min, max, .. }: Bounds,
        system: &System,
    ) -> Self {
        let entries = system.requesters.len() as u64 * u64::from(system.requests.unwrap_or(0));
        Self { formula, described, per_entry, min, max, entries: entries.max(1) }
    }

    /// The lower and the upper bound, divided by the entries if the problem has entries.
    pub(crate) fn bounds(&self) -> (f64, Option<f64>) {
        let each = |messages: u64| messages as f64 / self.entries as f64;
        (each(self.min), self.max.map(each))
    }
}
