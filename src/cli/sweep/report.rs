//! A sweep as tables, as CSV and as JSON.

use itertools::{Itertools, izip};
use serde_json::{Value as Json, json};

use super::runs::Runs;
use crate::algorithm::Assumption;
use crate::cli::output;
use crate::draw::style::{BAD, FAINT, STRONG, UNSURE, paint, width};
use crate::draw::table::aligned;
use crate::error::Result;
use crate::problem::Verdict;
use crate::report;
use crate::sweep::{Failures, Plan, Row, Series, Spread, Table, Tally};
use crate::text::{excerpt, grouped, printable};
use crate::trace::FORMAT;

#[rustfmt::skip]
const COLUMNS: [&str; 26] = [
    "algorithm", "ids", "network", "nodes", "edges", "per", "counted", "violated", "incomplete",
    "min_messages", "mean_messages", "max_messages",
    "min_bits", "mean_bits", "max_bits",
    "min_depth", "mean_depth", "max_depth",
    "min_textbook", "mean_textbook", "max_textbook", "textbook",
    "min_time", "mean_time", "max_time", "time_unit",
];

pub(super) fn text(options: &Runs, plan: &Plan, tally: &Tally) -> String {
    let seeds = match (plan.seeds.first, plan.seeds.last) {
        (first, last) if first == last => say!("sweep-seed", seed = first),
        (first, last) => say!("sweep-seeds", first, last),
    };
    let on = printable(&excerpt(plan.on)).into_owned();
    let heading = format!(
        "{}, {seeds}\n{}",
        paint(STRONG, say!("sweep-title", on)),
        crate::report::notes(&tally.notes)
    );
    let tables =
        plan.series.iter().zip(&tally.tables).map(|(series, rows)| table(plan, series, rows));
    let sections =
        [heading].into_iter().chain(tables).chain([failures(options, plan, tally), verdict(tally)]);
    sections.filter(|section| !section.is_empty()).join("\n")
}

fn verdict(tally: &Tally) -> String {
    let sum = |of: fn(&Row) -> u64| tally.rows().map(of).sum::<u64>();
    let n = sum(|row| row.counted + row.left_out());
    let failed = match tally.verdict() {
        Verdict::Holds => None,
        Verdict::Violated => Some(sum(|row| row.violated.count)),
        Verdict::Incomplete | Verdict::Waived => Some(sum(|row| row.incomplete.count)),
    };
    let verdict = paint(report::style(tally.verdict()), tally.verdict().word());
    let scope = match failed {
        None => say!("sweep-verdict-in-all", verdict, n),
        Some(failed) => say!("sweep-verdict-in-some", verdict, failed, n),
    };
    let left_out = match sum(Row::left_out) {
        0 => String::new(),
        n => format!(". {}", say!("sweep-figures-leave-out", n)),
    };
    format!("{} {scope}{left_out}\n", paint(STRONG, say!("verdict-title")))
}

fn table(plan: &Plan, series: &Series, table: &Table) -> String {
    let rows = &table.rows;
    let titles = [say!("sweep-least"), say!("sweep-mean"), say!("sweep-most")];
    let spreads = |place: usize| {
        [0, 1, 2].map(|part| {
            column(
                &titles[part],
                rows.iter().map(|row| figures(row.spreads()[place])[part]).collect(),
            )
        })
    };
    // Rounds and steps take the place of depth, and shared state has no messages.
    let time = spreads(if table.unit == "depth" { 2 } else { 3 });
    let has_messages = !series.algorithm.spec().relies_on(Assumption::SharedState);
    let [messages, bits] =
        [0, 1].map(|place| if has_messages { spreads(place).into() } else { Vec::new() });
    let least: Vec<_> = rows.iter().map(|row| Some(row.textbook?.0)).collect();
    let most: Vec<_> = rows.iter().map(|row| row.textbook?.1).collect();
    let mean: Vec<_> = rows.iter().map(|row| expected(table, row)).collect();
    let textbook: Vec<_> = match least == most {
        true => vec![("", least)],
        false => titles.iter().map(String::as_str).zip([least, mean, most]).collect(),
    };
    let textbook = textbook.into_iter().filter(|(_, values)| values.iter().any(Option::is_some));
    let textbook: Vec<_> = textbook.map(|(title, values)| column(title, values)).collect();

    let names = plan.sizes.iter().map(|size| printable(&excerpt(&size.description)).into_owned());
    let headed = |cells: Vec<String>| [String::new(), String::new()].into_iter().chain(cells);
    let lines = izip!(
        headed(names.collect()),
        group(&say!("sweep-column-messages"), &messages, rows.len()),
        group(&say!("sweep-column-textbook"), &textbook, rows.len()),
        group(&say!("sweep-column-bits"), &bits, rows.len()),
        group(&say!("time-unit", unit = table.unit), &time, rows.len()),
        headed(rows.iter().map(remarks).collect()),
    );
    let mut title = paint(STRONG, series.label());
    if series.is_per_entry() {
        title = say!("sweep-series-per-entry", series = title);
    }
    if let Some(formula) = table.textbook(series) {
        title = say!("sweep-series-with-textbook", series = title, formula = printable(&formula));
    }
    if let Some(average) = table.average {
        title = format!("{title}, {}", say!("sweep-on-average", formula = average.formula));
    }
    format!("{title}\n{}", aligned(lines.map(<[String; 6]>::from)))
}

fn figures(spread: Option<Spread>) -> [Option<f64>; 3] {
    [spread.map(|s| s.min), spread.map(|s| s.mean), spread.map(|s| s.max)]
}

fn expected(table: &Table, row: &Row) -> Option<f64> {
    table.average.map(|average| (average.at)(row.nodes))
}

/// A column of a table: its title and its values, flush right, all with the same number of decimals.
fn column(title: &str, values: Vec<Option<f64>>) -> Vec<String> {
    let decimals = match values.iter().flatten() {
        known if known.clone().all(|value| value.fract() == 0.0) => 0,
        known if known.clone().all(|&value| value < 100.0) => 2,
        _ => 1,
    };
    let figure = |value: &Option<f64>| {
        value.map_or("-".to_owned(), |value| grouped(format!("{value:.decimals$}")))
    };
    let cells: Vec<String> =
        [title.to_owned()].into_iter().chain(values.iter().map(figure)).collect();
    let width = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
    cells.iter().map(|cell| format!("{cell:>width$}")).collect()
}

/// `columns` side by side, under one title.
fn group(title: &str, columns: &[Vec<String>], rows: usize) -> Vec<String> {
    if columns.is_empty() {
        return vec![String::new(); rows + 2];
    }
    let line = |row: usize| columns.iter().map(|column| &column[row]).join("  ");
    let width = width(&line(0)).max(width(title));
    let line = |row| format!(" {:>width$}", line(row));
    let centred = format!(" {title:^width$}");
    let titles = [paint(STRONG, centred.trim_end()), paint(FAINT, line(0))];
    titles.into_iter().chain((1..=rows).map(line)).collect()
}

fn remarks(row: &Row) -> String {
    let remarks = [
        (row.violated.count, BAD, phrase!("sweep-remark-violated")),
        (row.incomplete.count, UNSURE, phrase!("sweep-remark-incomplete")),
        (row.without_entry, UNSURE, phrase!("sweep-remark-without-entry")),
        (row.differing, UNSURE, phrase!("sweep-remark-differing")),
    ];
    let remarks = remarks.into_iter().filter(|remark| remark.0 > 0);
    remarks.map(|(runs, style, what)| paint(style, what.counted(runs))).join(", ")
}

/// For each series, the smallest violated run and the smallest incomplete one.
pub(super) fn failures(options: &Runs, plan: &Plan, tally: &Tally) -> String {
    type Kind = (Verdict, fn(&Row) -> &Failures);
    let kinds: [Kind; 2] =
        [(Verdict::Violated, |row| &row.violated), (Verdict::Incomplete, |row| &row.incomplete)];
    let found = plan.series.iter().zip(&tally.tables).cartesian_product(kinds);
    let paragraphs = found.filter_map(|((series, table), (verdict, of))| {
        let (job, failure) = table.rows.iter().find_map(|row| of(row).first.as_ref())?;
        let n: u64 = table.rows.iter().map(|row| of(row).count).sum();
        let (name, word) =
            (paint(STRONG, series.label()), paint(report::style(verdict), verdict.word()));
        let why = match verdict {
            Verdict::Violated => say!("sweep-first-violated", property = failure.cause),
            _ => say!("sweep-first-incomplete"),
        };
        let why = format!("{why} {}", failure.message);
        let failed = say!("sweep-failed-runs", series = name, verdict = word, n);
        let repeat = report::repeat(&options.command(plan, *job));
        Some(format!("{failed} {}\n{repeat}", printable(&why)))
    });
    paragraphs.collect::<Vec<_>>().join("\n")
}

pub(super) fn csv(options: &Runs, plan: &Plan, tally: &Tally) -> Result<()> {
    let figure = |value: Option<f64>| {
        value.map(|value| ((value * 1e6).round() / 1e6).to_string()).unwrap_or_default()
    };
    let lines = plan.series.iter().zip(&tally.tables).flat_map(|(series, table)| {
        plan.sizes.iter().zip(&table.rows).map(move |(size, row)| {
            let names = [&series.name, &ids(options, series), &size.description];
            let [spreads @ .., time] = row.spreads();
            let (spreads, time) = (spreads.into_iter().flat_map(figures), figures(time));
            let (least, most) = row.textbook.unzip();
            let figures = spreads.chain([least, expected(table, row), most.flatten()]);
            let cells = names
                .into_iter()
                .map(|name| printable(name).into_owned())
                .chain([row.nodes, row.edges].map(|number| number.to_string()))
                .chain([per(series).to_owned()])
                .chain(
                    [row.counted, row.violated.count, row.incomplete.count]
                        .map(|runs| runs.to_string()),
                )
                .chain(figures.map(figure))
                .chain([table.fixed_textbook(series).unwrap_or_default()])
                .chain(time.map(figure))
                .chain([table.unit.clone()]);
            cells.collect_array().expect("there is a cell for each column")
        })
    });
    output::csv(COLUMNS, lines)
}

fn ids(options: &Runs, series: &Series) -> String {
    options.ids(series).unwrap_or_else(|| "ascending".to_owned())
}

fn per(series: &Series) -> &'static str {
    if series.is_per_entry() { "entry" } else { "run" }
}

pub(super) fn json(options: &Runs, plan: &Plan, tally: &Tally) -> Json {
    let first = |failures: &Failures, cause: &str| {
        failures.first.as_ref().map(|(job, failure)| {
            json!({ "seed": job.seed, cause: failure.cause, "message": failure.message, "command": options.command(plan, *job) })
        })
    };
    let series = plan.series.iter().zip(&tally.tables).map(|(series, table)| {
        let rows = plan.sizes.iter().zip(&table.rows).map(|(size, row)| {
            let [messages, bits, depth, time] = row.spreads();
let time = time.map(|Spread { min, mean, max }| json!({ "unit": table.unit, "min": min, "mean": mean, "max": max }));
            let mean = expected(table, row);
            let textbook =
                row.textbook.map(|(min, max)| json!({ "min": min, "mean": mean, "max": max }));
            json!({
                "on": size.description,
                "network": { "nodes": row.nodes, "edges": row.edges },
                "counted": row.counted,
                "violated": row.violated.count,
                "incomplete": row.incomplete.count,
                "without_entry": row.without_entry,
                "messages": messages,
                "bits": bits,
                "depth": depth,
                "time": time,
                "textbook": textbook,
                "unlike_textbook": row.differing,
                "first_violated": first(&row.violated, "property"),
                "first_incomplete": first(&row.incomplete, "limit"),
            })
        });
        json!({
            "algorithm": series.algorithm.name(),
            "file": series.name,
            "ids": ids(options, series),
            "per": per(series),
            "formula": table.formula,
            "rows": rows.collect::<Json>(),
        })
    });
    json!({
        "format": FORMAT,
        "on": plan.on,
        "seed": plan.seeds.first,
        "seeds": plan.seeds.count,
        "verdict": tally.verdict(),
        "series": series.collect::<Json>(),
        "notes": tally.notes,
    })
}
