//! Checks each algorithm in a separate OS process, so that none can crash or starve the others.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Grade, Remarks, Submission};
use crate::api::Check;
use crate::error::{Error, Result};
use crate::model::limits::Progress;
use crate::problem::Verdict;
use crate::text::Language;
use crate::trace::FORMAT;

/// How long past its time limit a check may take to report.
const GRACE: Duration = Duration::from_secs(10);

/// What a checking process prints: the grade, and the whole report of `check --json`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Graded {
    pub(crate) grade: Grade,
    pub(crate) report: Json,
    /// If the check gave no report, and so wrote no page of feedback, what that page should say.
    pub(crate) excuse: Option<String>,
}

impl Graded {
    pub(crate) fn of(check: &Check, remarks: Remarks) -> Result<Self> {
        let grade = Grade { remarks, ..Grade::of(check) };
        Ok(Self { grade, report: check.json()?, excuse: None })
    }

    fn incomplete(limit: &str) -> Self {
        let (verdict, detail) = (Some(Verdict::Incomplete), say!("grade-limit", limit));
        let report = json!({ "format": FORMAT, "verdict": verdict, "limit": limit });
        let excuse = Some(detail.clone());
        Self { grade: Grade { verdict, detail, ..Grade::default() }, report, excuse }
    }

    fn error(error: &str) -> Self {
        let detail = error.lines().next().unwrap_or_default().to_owned();
        let report = json!({ "format": FORMAT, "verdict": "error", "error": error });
        Self { grade: Grade { detail, ..Grade::default() }, report, excuse: Some(error.to_owned()) }
    }

    /// The process must have spoken the language that is spoken here.
    fn from_output(output: io::Result<Option<Output>>) -> Self {
        match output {
            Ok(None) => Self::incomplete("time"),
            Ok(Some(output)) => serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
                match String::from_utf8_lossy(&output.stderr).trim() {
                    "" => Self::error(&say!("grading-check-ended", status = output.status)),
                    stderr => Self::error(
                        stderr.trim_start_matches(&say!("command-error-label")).trim_start(),
                    ),
                }
            }),
            Err(cause) => Self::error(&say!("grading-cannot-start-one", cause)),
        }
    }
}

pub(crate) struct Isolation<'a> {
    /// The command that checks one algorithm, and prints its [`Graded`] in this language. If the flag is set, it
    /// writes the page of feedback too.
    pub(crate) command: &'a (dyn Fn(&Path, Language, bool) -> Command + Sync),
    /// How many run at once.
    pub(crate) jobs: usize,
    /// The time limit that the command is given.
    pub(crate) time: Duration,
    pub(crate) interrupted: &'a AtomicBool,
}

impl Isolation<'_> {
    /// The results are in the order of `rows`.
    pub(crate) fn grade(&self, rows: &[Submission], progress: &Progress) -> Result<Vec<Graded>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        let pool = pool.map_err(|cause| Error::new(say!("grading-cannot-start", cause)))?;
        let (done, spoken) = (AtomicU64::new(0), Language::spoken());
        let check = |row: &Submission| {
            let mut graded = self.check(row, spoken);
            // A check words its findings as it goes, so a page in the other language takes a second one.
            if let Some(other) = row.page.filter(|&page| page != spoken) {
                graded.excuse = self.check(row, other).excuse;
            }
            graded.grade.file = row.path.to_string_lossy().into();
            graded.report["file"] = graded.grade.file.clone().into();
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            graded
        };
        Ok(pool.install(|| rows.par_iter().with_max_len(1).map(check).collect()))
    }

    fn check(&self, row: &Submission, language: Language) -> Graded {
        language.during(|| match &row.error {
            Some(error) => Graded::error(&error.to_string()),
            None if self.interrupted.load(Ordering::Relaxed) => Graded::incomplete("interrupted"),
            None => {
                let mut command = (self.command)(&row.path, language, row.page == Some(language));
                Graded::from_output(output_within(&mut command, self.time.saturating_add(GRACE)))
            }
        })
    }
}

/// Runs `command`. If it has not ended within `time`, kills it and returns `None`.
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_check_that_does_not_stop_is_ended_and_incomplete() {
        let output = output_within(Command::new("sleep").arg("60"), Duration::from_millis(10));
        assert_eq!(Graded::from_output(output), Graded::incomplete("time"));
    }
}
