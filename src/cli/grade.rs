//! `jeton check` on several algorithms: a row for each.
//!
//! Each is checked by a run of this same program, so that its memory is its own and nothing
//! that it does can stop the others.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::output::{self, Spinner};
use super::{Status, report};
use crate::draw::style::{BAD, STRONG, paint};
use crate::draw::table;
use crate::error::{Error, Result};
use crate::problem::Verdict;
use crate::text::{self, printable};
use crate::trace::FORMAT;

/// How long past its time limit a check may take to report.
const GRACE: Duration = Duration::from_secs(10);
const COLUMNS: [&str; 9] = [
    "file",
    "verdict",
    "property",
    "case",
    "min_messages",
    "max_messages",
    "outcomes",
    "detail",
    "covered",
];

/// The report of `check --json` on each of `names`, with its `file`. `options` are those to pass on,
/// which limit each to `time`.
pub(super) fn results(
    names: &[PathBuf],
    options: &[String],
    jobs: usize,
    time: Duration,
    interrupted: &AtomicBool,
) -> Result<Vec<Json>> {
    let cannot =
        |cause: &dyn std::fmt::Display| Error::new(format!("cannot start the checks: {cause}"));
    let program = std::env::current_exe().map_err(|cause| cannot(&cause))?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs)
        .build()
        .map_err(|cause| cannot(&cause))?;
    let (spinner, done) = (Spinner::new(&format!("of {}", names.len())), AtomicU64::new(0));
    let check = |name: &PathBuf| {
        let mut result = if interrupted.load(Ordering::Relaxed) {
            incomplete("interrupted")
        } else {
            let mut command = Command::new(&program);
            command.args(["check", "--json"]).args(options).arg("--").arg(name);
            result(output_within(command.env("NO_COLOR", "1"), time.saturating_add(GRACE)))
        };
        result["file"] = name.to_string_lossy().into();
        spinner.progress()(done.fetch_add(1, Ordering::Relaxed) + 1);
        result
    };
    Ok(pool.install(|| names.par_iter().with_max_len(1).map(check).collect()))
}

/// `None` if the command had to be ended, since it had not stopped by itself in `time`.
fn output_within(command: &mut Command, time: Duration) -> io::Result<Option<Output>> {
    fn read(pipe: Option<impl Read>) -> Vec<u8> {
        pipe.and_then(|pipe| io::read_to_string(pipe).ok()).unwrap_or_default().into_bytes()
    }
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, stderr, (sender, closed)) =
        (child.stdout.take(), child.stderr.take(), mpsc::channel());
    std::thread::scope(|scope| {
        scope.spawn(move || sender.send(read(stdout)));
        let stderr = scope.spawn(move || read(stderr));
        let Ok(stdout) = closed.recv_timeout(time) else {
            return child.kill().and_then(|()| child.wait()).map(|_| None);
        };
        Ok(Some(Output {
            status: child.wait()?,
            stdout,
            stderr: stderr.join().unwrap_or_default(),
        }))
    })
}

fn incomplete(limit: &str) -> Json {
    json!({ "format": FORMAT, "verdict": "incomplete", "limit": limit })
}

fn result(output: io::Result<Option<Output>>) -> Json {
    let error = match output {
        Ok(None) => return incomplete("time"),
        Ok(Some(output)) => match (
            serde_json::from_slice::<Json>(&output.stdout),
            String::from_utf8_lossy(&output.stderr),
        ) {
            (Ok(report), _) if report.is_object() => return report,
            (_, stderr) if stderr.trim().is_empty() => {
                format!("the check ended with {}", output.status)
            }
            (_, stderr) => stderr.trim().trim_start_matches("error: ").to_owned(),
        },
        Err(cause) => format!("cannot start the check: {cause}"),
    };
    json!({ "format": FORMAT, "verdict": "error", "error": error })
}

fn verdict(result: &Json) -> Option<Verdict> {
    [Verdict::Holds, Verdict::Violated, Verdict::Incomplete]
        .into_iter()
        .find(|verdict| result["verdict"] == verdict.to_string())
}

/// The first of 2, 1, 3 and 0 that occurs.
pub(super) fn status(results: &[Json]) -> Status {
    let occurs = |wanted: &Status| {
        results
            .iter()
            .any(|result| verdict(result).map_or(Status::BadInput, Status::from) == *wanted)
    };
    [Status::BadInput, Status::Violated, Status::Incomplete]
        .into_iter()
        .find(occurs)
        .unwrap_or(Status::Holds)
}

/// What a grader should know about an algorithm that holds.
fn remark(result: &Json) -> String {
    let (messages, textbook) = (&result["messages"], &result["textbook"]);
    let most = |bounds: &Json| bounds["max"].as_u64().unwrap_or(u64::MAX);
    let differs = messages.is_object()
        && (messages["min"].as_u64() < textbook["min"].as_u64() || most(messages) > most(textbook));
    let cost = textbook["formula"]
        .as_str()
        .filter(|_| differs)
        .map(|formula| format!("differs from the textbook: {formula}"));
    let notes = result["notes"].as_array().into_iter().flatten().filter_map(Json::as_str);
    cost.as_deref().into_iter().chain(notes).join("; ")
}

/// The text under each of [`COLUMNS`].
fn cells(result: &Json) -> [String; 9] {
    let text = |value: &Json| match value {
        Json::Null => String::new(),
        Json::String(text) => printable(text).into_owned(),
        other => other.to_string(),
    };
    let (found, messages) = (&result["counterexample"], &result["messages"]);
    let requests = result["requests"]
        .as_u64()
        .filter(|&requests| requests > 1)
        .map(|requests| format!(", {requests} requests each"));
    let case = found["steps"].as_array().map(|steps| {
        format!(
            "{} on {}{}",
            text::count(steps.len(), "step"),
            text(&found["on"]),
            requests.unwrap_or_default()
        )
    });
    let limit = result["limit"]
        .as_str()
        .map(|limit| format!("limit: {limit}. {}", text(&result["growth"])));
    let error = result["error"].as_str().and_then(|error| error.lines().next());
    let remark = remark(result);
    let detail = limit.as_deref().or(error).or(found["message"].as_str()).unwrap_or(&remark);
    [
        text(&result["file"]),
        text(&result["verdict"]),
        text(&found["property"]),
        case.unwrap_or_default(),
        text(&messages["min"]),
        if messages.is_object() && messages["max"].is_null() {
            "unbounded".to_owned()
        } else {
            text(&messages["max"])
        },
        text(&result["outcomes"]),
        printable(detail.trim_end_matches(['.', ' '])).into_owned(),
        text(&result["covered"]),
    ]
}

pub(super) fn csv(results: &[Json]) -> Result<()> {
    output::csv(COLUMNS, results.iter().map(cells))
}

pub(super) fn table(results: &[Json]) -> Result<()> {
    let row = |result: &Json| {
        let [file, word, property, case, least, most, _, detail, _] = cells(result);
        let messages = if least == most { least } else { format!("{least} to {most}") };
        let detail = if property.is_empty() { detail } else { format!("{property}: {case}") };
        [file, paint(verdict(result).map_or(BAD, report::style), word), messages, detail]
    };
    let has_costs = results.iter().any(|result| result["messages"].is_object());
    let heading = ["file", "verdict", if has_costs { "messages" } else { "" }, "why"]
        .map(|title| paint(STRONG, title));
    let rows = table::aligned([heading].into_iter().chain(results.iter().map(row)));
    let verdicts =
        results.iter().filter_map(|result| result["verdict"].as_str()).sorted().dedup_with_count();
    let counts = verdicts.map(|(count, verdict)| format!("{verdict} {count}")).join(", ");
    let held = results.iter().filter(|result| verdict(result) == Some(Verdict::Holds));
    let scopes = held.filter_map(|result| result["covered"].as_str()).unique();
    let scopes: String =
        scopes.map(|scope| format!("Checked on {}.\n", printable(scope))).collect();
    output::text(&format!("{rows}\n{scopes}Verdicts: {counts}.\n"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_check_that_does_not_stop_is_ended_and_incomplete() {
        let output = output_within(Command::new("sleep").arg("60"), Duration::from_millis(10));
        assert_eq!(result(output), incomplete("time"));
    }
}
