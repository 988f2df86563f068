//! The report of a run, for a person.

use super::outcome::outcome;
use super::wording;
use super::wording::{properties, stopped, style, subject, textbook};
use crate::api::Run;
use crate::draw::style::{BAD, FAINT, STRONG, UNSURE, paint, width};
use crate::draw::table;
use crate::model::PidSet;

use crate::problem::Verdict;
use crate::simulate::Ending;
use crate::text::{self, grouped};

/// `order` says where the order of the steps came from.
pub(crate) fn heading(run: &Run, order: &str) -> String {
    format!("{}, {order}\n", subject(run.algorithm.name(), run.system()))
}

/// The verdicts, the outcome and the cost. `again` is the line on how to repeat a violation.
pub(crate) fn sections(run: &Run, again: Option<&str>) -> Vec<String> {
    let violations =
        run.summary.violations().map(|violation| paint(BAD, violation.message()) + "\n");
    let failure = again.map(|again| violations.collect::<String>() + again);
    [Some(verdicts(run)), failure, faults(run), outcome(run), Some(cost(run))]
        .into_iter()
        .flatten()
        .collect()
}

fn verdicts(run: &Run) -> String {
    let summary = &run.summary;
    let verdict = paint(style(run.verdict()), run.verdict().word());
    let verdict = match &summary.ending {
        Ending::Limit(limit) => format!("{verdict}. {}", stopped("run", *limit)),
        _ if run.verdict() == Verdict::Violated => verdict,
        Ending::Paused => say!("verdict-so-far", verdict),
        Ending::Served => say!("verdict-in-served-run", verdict),
        Ending::Settled => say!("verdict-in-settled-run", verdict),
        Ending::Cycling => say!("verdict-in-cycling-run", verdict),
        _ => say!("verdict-in-run", verdict),
    };
    let rows = properties(
        summary.properties.iter().map(|property| (property, summary.verdict_on(property))),
    );
    let emptiness = run
        .emptiness()
        .map(|remark| paint(UNSURE, format!(", {}", say!("verdict-reservation", remark))));
    let overrun = summary.overrun.as_ref().map(|sentence| paint(UNSURE, sentence) + "\n");
    let (emptiness, overrun) = (emptiness.unwrap_or_default(), overrun.unwrap_or_default());
    format!("{} {verdict}{emptiness}\n{rows}{overrun}", paint(STRONG, say!("verdict-title")))
}

fn faults(run: &Run) -> Option<String> {
    let faults: Vec<String> =
        run.summary.faults().map(|(fault, times)| fault.counted(times)).collect();
    let excused = PidSet::from_iter(run.summary.crashed.iter().chain(&run.system().liars));
    (!faults.is_empty()).then(|| {
        let faults = text::list(faults, 4);
        let faults = match excused.len() {
            0 => faults,
            n => say!("report-faults-excuse", faults, n, names = run.system().shown_all(&excused)),
        };
        format!("{} {faults}\n", paint(STRONG, say!("report-faults")))
    })
}

fn cost(run: &Run) -> String {
    let beside = match (&run.textbook, run.is_within_cost()) {
        (Some(bounds), Some(within)) => textbook(bounds, within),
        (Some(bounds), None) => say!("report-textbook-of-whole-run", formula = bounds.described),
        (None, _) => String::new(),
    };
    let mut rows = vec![(say!("report-messages"), grouped(run.messages()), beside)];
    let types = run.messages_by_type();
    rows.extend(types.map(|(name, sent)| {
        (format!("  {}", text::printable(name)), grouped(sent), String::new())
    }));
    let explained = [
        (say!("report-bits"), grouped(run.bits()), phrase!("report-bits-meaning")),
        (say!("time-unit", unit = "depth"), grouped(run.depth()), phrase!("time-of-chain")),
    ];
    let timing = run.system().timing;
    let time = run.summary.time.filter(|_| run.job.unit() != "depth").map(|time| {
        (say!("time-unit", unit = run.job.unit()), grouped(time), wording::time(&run.job))
    });
    let elapsed = (!run.is_real && !timing.is_lockstep()).then(|| {
        (say!("report-time"), grouped(run.summary.elapsed), phrase!("report-time-meaning"))
    });
    let has_messages = timing.daemon().is_none();
    rows.retain(|_| has_messages);
    rows.extend(
        explained
            .into_iter()
            .filter(|_| has_messages)
            .chain(time)
            .chain(elapsed)
            .map(|(name, figure, meaning)| (name, figure, paint(FAINT, meaning))),
    );
    let digits = rows.iter().map(|row| width(&row.1)).max().unwrap_or(0);
    let rows =
        rows.into_iter().map(|(name, figure, note)| [name, format!("{figure:>digits$}"), note]);
    format!("{}\n{}", paint(STRONG, say!("report-cost")), table::aligned(rows))
}
