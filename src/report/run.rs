//! The report of a run, for a person.

use super::outcome::outcome;
use super::wording;
use super::wording::{properties, stopped, style, subject, textbook};
use crate::api::Run;
use crate::draw::style::{BAD, FAINT, STRONG, UNSURE, paint};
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
    let scope = match &summary.ending {
        Ending::Limit(limit) => format!(". {}", stopped("run", *limit)),
        _ if run.verdict() == Verdict::Violated => String::new(),
        Ending::Paused => {
            " so far. The schedule stops before the end, so only safety is judged.".to_owned()
        }
        Ending::Served => " in this run, which stops once every request is served".to_owned(),
        Ending::Settled => {
            " in this run, which stops once it has stayed legitimate for a while".to_owned()
        }
        Ending::Cycling => " in this run, whose last steps repeat for ever".to_owned(),
        _ => " in this run".to_owned(),
    };
    let rows = properties(
        summary.properties.iter().map(|property| (property, summary.verdict_on(property))),
    );
    let emptiness = run.emptiness().map(|remark| paint(UNSURE, format!(", but {remark}")));
    let overrun = summary.overrun.as_ref().map(|sentence| paint(UNSURE, sentence) + "\n");
    let (emptiness, overrun) = (emptiness.unwrap_or_default(), overrun.unwrap_or_default());
    format!(
        "{} {}{scope}{emptiness}\n{rows}{overrun}",
        paint(STRONG, "Verdict:"),
        paint(style(run.verdict()), run.verdict().word())
    )
}

fn faults(run: &Run) -> Option<String> {
    let faults: Vec<String> =
        run.summary.faults().map(|(fault, times)| fault.counted(times)).collect();
    let excused = PidSet::from_iter(run.summary.crashed.iter().chain(&run.system().liars));
    let excused = (!excused.is_empty())
        .then(|| format!("; nothing is demanded of {}", run.system().shown_all(&excused)));
    (!faults.is_empty()).then(|| {
        format!(
            "{} {}{}\n",
            paint(STRONG, "Faults:"),
            text::list(faults, 4),
            excused.unwrap_or_default()
        )
    })
}

fn cost(run: &Run) -> String {
    let beside = match (&run.textbook, run.is_within_cost()) {
        (Some(bounds), Some(within)) => textbook(bounds, within),
        (Some(bounds), None) => format!("textbook, for a whole run: {}", bounds.described),
        (None, _) => String::new(),
    };
    let mut rows = vec![("messages".to_owned(), grouped(run.messages()), beside)];
    let types = run.messages_by_type();
    rows.extend(types.map(|(name, sent)| {
        (format!("  {}", text::printable(name)), grouped(sent), String::new())
    }));
    let explained = [
        ("bits", grouped(run.bits()), "types and numbers carried"),
        ("depth", grouped(run.depth()), "the longest chain of messages"),
    ];
    let timing = run.system().timing;
    let time = run
        .summary
        .time
        .filter(|_| run.job.unit() != "depth")
        .map(|time| (run.job.unit(), grouped(time), wording::time(&run.job)));
    let elapsed = (!run.is_real && !timing.is_lockstep())
        .then(|| ("time", grouped(run.summary.elapsed), "simulated"));
    let has_messages = timing.daemon().is_none();
    rows.retain(|_| has_messages);
    rows.extend(
        explained
            .into_iter()
            .filter(|_| has_messages)
            .chain(time)
            .chain(elapsed)
            .map(|(name, figure, meaning)| (name.to_owned(), figure, paint(FAINT, meaning))),
    );
    let digits = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
    let rows =
        rows.into_iter().map(|(name, figure, note)| [name, format!("{figure:>digits$}"), note]);
    format!("{}\n{}", paint(STRONG, "Cost"), table::aligned(rows))
}
