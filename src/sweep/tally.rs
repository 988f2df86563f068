//! The measures of a sweep, folded into a row for each series and size.

use itertools::Itertools;
use serde::Serialize;

use super::jobs::{Costs, Ending, Failure, Measure};
use super::plan::{Job, Plan, Series};
use crate::algorithm::Average;
use crate::model::Ids;
use crate::problem::Verdict;

pub(crate) struct Tally {
    /// In the order of the plan's series.
    pub(crate) tables: Vec<Table>,
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Table {
    /// In the order of the plan's sizes.
    pub(crate) rows: Vec<Row>,
    /// The formula of a declared cost that covers all the runs of the series.
    pub(crate) formula: Option<String>,
    /// That formula in words for a person.
    described: String,
    /// Whether it counts the messages of one entry.
    per_entry: bool,
    pub(crate) average: Option<Average>,
    /// What the time is counted in.
    pub(crate) unit: String,
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) nodes: u64,
    pub(crate) edges: u64,
    /// How many runs the costs come from, which excludes failed runs and those with no entry.
    pub(crate) counted: u64,
    /// The least, the sum and the most of messages, bits, depth and time. Each is `None` if some run lacks it.
    sums: [Option<(f64, f64, f64)>; 4],
    /// The lowest lower bound of those runs, and the highest upper one.
    pub(crate) textbook: Option<(f64, Option<f64>)>,
    pub(crate) violated: Failures,
    pub(crate) incomplete: Failures,
    /// Runs of mutual exclusion that held, and have no entry to divide by.
    pub(crate) without_entry: u64,
    /// Counted runs outside the textbook's bounds.
    pub(crate) differing: u64,
}

#[derive(Default)]
pub(crate) struct Failures {
    pub(crate) count: u64,
    pub(crate) first: Option<(Job, Failure)>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Spread {
    pub(crate) min: f64,
    pub(crate) mean: f64,
    pub(crate) max: f64,
}

/// Adds up `measures`. They must come in the order of their jobs, so that sums of fractions are
/// always rounded the same way.
pub(crate) fn fold(plan: &Plan, measures: impl Iterator<Item = (Job, Measure)>) -> Tally {
    let table = |series| Table {
        rows: plan.sizes.iter().map(|_| Row::default()).collect(),
        formula: None,
        described: String::new(),
        per_entry: false,
        average: average(plan, series),
        unit: String::new(),
    };
    let mut tables: Vec<Table> = plan.series.iter().map(table).collect();
    let (mut notes, mut faulty) = (plan.notes.clone(), 0u64);
    for (job, measure) in measures {
        let table = &mut tables[job.series];
        let row = &mut table.rows[job.size];
        (row.nodes, row.edges) = (measure.nodes, measure.edges);
        table.unit = measure.unit;
        notes.extend(measure.notes);
        match measure.ending {
            Ending::Violated(failure) => row.violated.add(job, failure),
            Ending::Incomplete(failure) => row.incomplete.add(job, failure),
            Ending::Held(costs) if costs.entries == Some(0) => row.without_entry += 1,
            Ending::Held(costs) => {
                row.add(&costs);
                faulty += u64::from(costs.has_faults);
                let Some(declared) = costs.declared else { continue };
                // If some runs had a special case's formula, the general one covers them all.
                let differs =
                    table.formula.as_ref().is_some_and(|known| *known != declared.formula);
                let general = plan.series[job.series].algorithm.cost().filter(|_| differs);
                (table.formula, table.described, table.per_entry) = match general {
                    Some(general) => {
                        (Some(general.to_string()), general.described(), general.per_entry)
                    }
                    None => (Some(declared.formula), declared.described, declared.per_entry),
                };
            }
        }
    }
    if faulty > 0 {
        notes.push(say!("sweep-faulty-runs", n = faulty));
    }
    Tally { tables, notes: notes.into_iter().unique().collect() }
}

fn average(plan: &Plan, series: &Series) -> Option<Average> {
    let applies = series.ids == Some(Ids::Random) && plan.all_initiate;
    series.algorithm.spec().average.filter(|_| applies)
}

impl Tally {
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tables.iter().flat_map(|table| &table.rows)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        if self.rows().any(|row| row.violated.count > 0) {
            Verdict::Violated
        } else if self.rows().any(|row| row.incomplete.count > 0) {
            Verdict::Incomplete
        } else {
            Verdict::Holds
        }
    }
}

impl Table {
    /// Whether the formula is for a whole run, while the costs are for one entry.
    fn is_total(&self, series: &Series) -> Option<bool> {
        self.formula.is_some().then(|| series.is_per_entry() && !self.per_entry)
    }

    /// The formula to show beside the costs, divided by the entries if it is a total and they are not.
    pub(crate) fn textbook(&self, series: &Series) -> Option<String> {
        let formula = self.described.clone();
        Some(if self.is_total(series)? {
            say!("sweep-divided-by-entries", formula)
        } else {
            formula
        })
    }

    /// The same for a program, so always in English.
    pub(crate) fn fixed_textbook(&self, series: &Series) -> Option<String> {
        let divisor = if self.is_total(series)? { " ÷ entries" } else { "" };
        Some(self.formula.clone()? + divisor)
    }
}

impl Row {
    fn add(&mut self, costs: &Costs) {
        for (sums, total) in self.sums.iter_mut().zip(costs.totals) {
            let value = total.map(|total| total as f64 / costs.entries.unwrap_or(1) as f64);
            let before = if self.counted == 0 { Some((f64::INFINITY, 0.0, 0.0)) } else { *sums };
            *sums = before
                .zip(value)
                .map(|((min, sum, max), value)| (min.min(value), sum + value, max.max(value)));
        }
        self.counted += 1;
        self.differing += u64::from(costs.differs_from_textbook);
        if let Some((min, max)) = costs.declared.as_ref().map(|declared| declared.bounds()) {
            let (lowest, highest) = self.textbook.unwrap_or((min, max));
            self.textbook = Some((lowest.min(min), highest.zip(max).map(|(a, b)| a.max(b))));
        }
    }

    /// The least, mean and most of messages, bits, depth and time. Each is `None` if no run counts.
    pub(crate) fn spreads(&self) -> [Option<Spread>; 4] {
        self.sums.map(|sums| {
            sums.map(|(min, sum, max)| Spread {
                min,
                mean: (sum / self.counted as f64).clamp(min, max),
                max,
            })
        })
    }

    pub(crate) fn left_out(&self) -> u64 {
        self.violated.count + self.incomplete.count + self.without_entry
    }
}

impl Failures {
    fn add(&mut self, job: Job, failure: Failure) {
        self.count += 1;
        self.first.get_or_insert((job, failure));
    }
}
