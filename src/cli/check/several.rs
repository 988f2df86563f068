//! The check of several algorithms, each in a process of its own, with a row for each.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;

use serde_json::json;

use super::options::Check;
use crate::api::Algorithm;
use crate::cli::output::{self, Spinner};
use crate::cli::{Status, arguments};
use crate::error::{Error, Result};
use crate::grading::{Graded, Isolation, Remarks, Roll, Submission};
use crate::report::{self, grades};
use crate::runtime::Ranks;
use crate::text::Language;
use crate::trace::FORMAT;
use crate::view;

impl Check {
    pub(super) fn several(
        &self,
        algorithms: &[Algorithm],
        mut roll: Roll,
        ranks: Option<&Ranks>,
        interrupted: &AtomicBool,
    ) -> Result<Status> {
        self.settle_languages(algorithms, &mut roll.submissions);
        let rows = &roll.submissions;
        let cores = self
            .threads
            .map(usize::from)
            .or(std::thread::available_parallelism().ok().map(usize::from))
            .unwrap_or(1);
        let jobs = cores.min(rows.len());
        let (threads, states) =
            (Some((cores / jobs).to_string()), self.max_states.map(|states| states.to_string()));
        let flags = [
            ("--costs", self.costs),
            ("--explain", self.explain),
            ("--no-reduction", self.no_reduction),
        ]
        .into_iter()
        .filter(|flag| flag.1);
        let options = [
            self.words(),
            self.limiting.words_for_each(),
            arguments::typed([("threads", &threads), ("max-states", &states)]),
            flags.map(|flag| flag.0.to_owned()).collect(),
        ];
        let (options, time) = (options.concat(), self.limiting.time_for_each());
        let program = std::env::current_exe()
            .map_err(|cause| Error::new(say!("grading-cannot-start", cause)))?;
        let command = |name: &Path, language: Language, writes_page: bool| {
            let folder = self.feedback.iter().filter(|_| writes_page);
            let mut command = Command::new(&program);
            command
                .args(["check", "--grade", language.code()])
                .args(&options)
                .args(folder.flat_map(|folder| ["--feedback".as_ref(), folder.as_os_str()]))
                .arg("--")
                .arg(name)
                .env("NO_COLOR", "1");
            command
        };
        let isolation = Isolation { command: &command, jobs, time, interrupted };
        let grade = |rows: &[Submission]| {
            let spinner =
                Spinner::new(&say!("progress-rows", count = Spinner::COUNT, rows = rows.len()));
            isolation.grade(rows, &spinner.progress())
        };
        let mut results = Vec::new();
        if let Some(ranks) = ranks {
            // The ranks' own encoding cannot carry a report's free-form JSON, so results travel as text.
            let texts = |own: Vec<_>| {
                grade(&own).iter().flatten().map(|graded| json!(graded).to_string()).collect()
            };
            let texts: Vec<String> = ranks.share(rows.clone(), texts);
            results.extend(texts.iter().map_while(|text| serde_json::from_str(text).ok()));
            if !ranks.is_first() {
                return Ok(Status::Holds);
            }
        }
        results.extend(grade(&rows[results.len()..])?);
        // A check that gave no report has written no page, so write one here. If that fails, the other
        // pages and the table are still written.
        let mut written = Ok(());
        for (row, Graded { grade, excuse, .. }) in rows.iter().zip(&results) {
            if let Some((why, language)) = excuse.as_ref().zip(row.page) {
                let page = || Ok(language.during(|| view::unchecked_page(&grade.file, why)));
                written = written.and(self.write_page(&row.path, page));
            }
        }
        output::aside(&report::notes(roll.note().as_slice()));
        let (mut grades, mut reports): (Vec<_>, Vec<_>) =
            results.into_iter().map(|Graded { grade, report, .. }| (grade, report)).unzip();
        Remarks::compare(grades.iter_mut().map(|grade| (grade.file.as_str(), &mut grade.remarks)));
        grades.iter().zip(&mut reports).for_each(|(grade, report)| grade.remarks.add_to(report));
        match (self.json, self.csv) {
            (true, _) => output::json(&json!({ "format": FORMAT, "results": reports })),
            (_, true) => output::csv(grades::COLUMNS, grades.iter().map(grades::cells)),
            _ => output::text(&grades::table(&grades)),
        }?;
        written?;
        let occurs = |wanted: &Status| {
            grades
                .iter()
                .any(|grade| grade.verdict.map_or(Status::BadInput, Status::from) == *wanted)
        };
        Ok([Status::BadInput, Status::Violated, Status::Incomplete]
            .into_iter()
            .find(occurs)
            .unwrap_or(Status::Holds))
    }

    /// Speaks the language of the class, unless one is imposed, and gives each page that of its own listing.
    fn settle_languages(&self, algorithms: &[Algorithm], rows: &mut [Submission]) {
        let of_row = |row: &Submission| {
            let name = row.path.to_str().filter(|_| row.error.is_none())?;
            self.choice.language(algorithms, name)
        };
        let languages = Vec::from_iter(rows.iter().map(of_row));
        let count = |language| languages.iter().filter(|&&own| own == Some(language)).count();
        let is_french = self.choice.language_of_model(algorithms) == Some(Language::French)
            || count(Language::French) > count(Language::English);
        let of_class = if is_french { Language::French } else { Language::English };
        of_class.follow();
        for (row, own) in rows.iter_mut().zip(languages) {
            row.page = self.feedback.is_some().then(|| self.lang.or(own).unwrap_or(of_class));
        }
    }
}
