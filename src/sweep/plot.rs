//! What a sweep's plot shows.

use itertools::Itertools;

use super::jobs::Declared;
use super::plan::{Plan, Series};
use super::sizes;
use super::tally::{Row, Table, Tally};
use crate::draw::figure::plot::{self, Curve, Measured, Plot, Scale};
use crate::text::excerpt;

/// The cost that a plot shows. The variants are in the order of [`Row::spreads`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    Messages,
    Bits,
    Depth,
    Time,
}

/// The plot of `tally`, or `None` if no run counts. The caption quotes `options`.
pub(crate) fn of(
    plan: &Plan,
    tally: &Tally,
    quantity: Quantity,
    scales: [Scale; 2],
    options: &[String],
) -> Option<Plot> {
    tally.rows().find_map(|row| row.spreads()[quantity as usize])?;
    let by_links = plan.sizes.len() > 1 && tally.rows().map(|row| row.nodes).all_equal();
    let x = |row: &Row| if by_links { row.edges } else { row.nodes } as f64;
    let per_entry = plan.series.iter().all(Series::is_per_entry);
    let line = |(series, table): (&Series, &Table)| {
        let point = |row: &Row| {
            let spread = row.spreads()[quantity as usize]?;
            Some(Measured { x: x(row), least: spread.min, mean: spread.mean, most: spread.max })
        };
        let name = match series.is_per_entry() && !per_entry {
            true => say!("sweep-series-per-entry", series = series.label()),
            false => series.label(),
        };
        plot::Series {
            name,
            points: table.rows.iter().filter_map(point).collect(),
            curve: (quantity == Quantity::Messages)
                .then(|| curve(plan, series, table, x, scales))
                .flatten(),
        }
    };
    let name = name(quantity, tally);
    let name = if per_entry { say!("plot-cost-per-entry", cost = name) } else { name };
    let mut series = plan.series.iter().zip(&tally.tables).map(line).collect_vec();
    let is_hidden =
        |point: &mut Measured| !scales[0].shows(point.x) || !scales[1].shows(point.mean);
    let hidden = series.iter_mut().map(|one| one.points.extract_if(.., is_hidden).count()).sum();
    Some(Plot {
        title: say!("plot-title", cost = name, on = excerpt(plan.on)),
        caption: caption(
            plan,
            tally,
            series.iter().any(|one| one.curve.is_some()),
            hidden,
            options,
        ),
        axis_names: [
            if by_links { say!("plot-axis-links") } else { say!("plot-axis-processes") },
            name.to_lowercase(),
        ],
        scales,
        series,
    })
}

fn name(quantity: Quantity, tally: &Tally) -> String {
    match quantity {
        Quantity::Messages => say!("plot-messages"),
        Quantity::Bits => say!("plot-bits"),
        Quantity::Depth => say!("plot-depth"),
        Quantity::Time => {
            let units = tally.tables.iter().map(|table| &table.unit).unique();
            let units = units.map(|unit| say!("time-unit", unit));
            let units = units.reduce(|one, other| say!("plot-either-unit", one, other));
            say!("plot-time", units = units.unwrap_or_default())
        }
    }
}

fn caption(
    plan: &Plan,
    tally: &Tally,
    has_curves: bool,
    hidden: usize,
    options: &[String],
) -> Vec<String> {
    let mut key = match plan.seeds.count {
        1 => say!("plot-single-points"),
        n => say!("plot-mean-points", n),
    };
    key.extend(has_curves.then(|| format!(" {}", say!("plot-lines"))));
    let left_out = match tally.rows().map(Row::left_out).sum::<u64>() {
        0 => None,
        n => Some(say!("plot-left-out", n)),
    };
    let options = (!options.is_empty()).then(|| say!("plot-options", options = options.join(" ")));
    let hidden = (hidden > 0).then(|| say!("plot-hidden", n = hidden));
    vec![key, left_out.into_iter().chain(hidden).chain(options).join(" ")]
}

fn curve(
    plan: &Plan,
    series: &Series,
    table: &Table,
    x: impl Fn(&Row) -> f64,
    scales: [Scale; 2],
) -> Option<Curve> {
    let formula = table.textbook(series)?;
    let measured = table.rows.iter().filter_map(|row| Some((x(row), row.textbook?)));
    let further = sizes::between(&plan.sizes, scales[0]).into_iter().filter_map(|on| {
        let (nodes, declared) = declared(plan, series, &on)?;
        (table.formula.as_ref() == Some(&declared.formula)).then(|| (nodes, declared.bounds()))
    });
    let bounds = measured.chain(further).sorted_by(|a, b| a.0.total_cmp(&b.0));
    let mut curve = match table.average {
        Some(average) => {
            let at = |n: f64| (average.at)(n as u64);
            let bounds = bounds.map(|(n, _)| (n, at(n), Some(at(n)))).collect();
            Curve { formula: say!("sweep-on-average", formula = average.formula), bounds }
        }
        None => Curve { formula, bounds: bounds.map(|(x, (min, max))| (x, min, max)).collect() },
    };
    curve.bounds.retain(|&(x, min, max)| scales[0].shows(x) && scales[1].shows(max.unwrap_or(min)));
    Some(curve).filter(|curve| !curve.bounds.is_empty())
}

/// The size of the network `on` and the textbook's cost on it, if that is known without a run.
fn declared(plan: &Plan, series: &Series, on: &str) -> Option<(f64, Declared)> {
    let (spec, scenario) =
        (series.algorithm.spec(), plan.scenario(series, on, plan.seeds.first).ok()?);
    let system = spec.task(&scenario).ok()?.system;
    let cost = spec.cost_on(&system).filter(|cost| !cost.counts_transfers())?;
    Some((system.network.size() as f64, Declared::new(cost.on(&system, 0).ok()?, &system)))
}
