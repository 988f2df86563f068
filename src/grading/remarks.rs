//! Remarks on whether a submission is its author's own work, and the algorithm that was asked for. None changes a verdict.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::pattern;
use crate::api::{Algorithm, Check};
use crate::check::plan::definition::Definition;
use crate::model::Scenario;
use crate::problem::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Remarks {
    /// Submissions that have the same code share this number.
    fingerprint: Option<u64>,
    original: Option<Original>,
    /// The first other submission that has the same code, and how many more do.
    same_as: Option<(String, usize)>,
    /// A sentence on a pattern of messages that the model cannot have.
    pub(crate) pattern: Option<String>,
}

/// What a submission is a copy of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Original {
    /// Its name in the catalogue, or the model's as `--like` gives it.
    name: String,
    is_model: bool,
}

fn fingerprint(algorithm: &Definition) -> Option<u64> {
    algorithm.listing.as_ref()?.fingerprint()
}

impl Remarks {
    /// The keys in JSON and the columns in CSV, for what [`Self::values`] gives.
    pub(crate) const KEYS: [&str; 3] = ["copy_of", "same_as", "pattern"];

    /// All that can be said of one submission alone, which has been checked in `scenario`.
    pub(crate) fn of(check: &Check, scenario: &Scenario) -> Self {
        let submission = &check.algorithm;
        let own = fingerprint(&submission.definition).filter(|_| submission.listing().is_none());
        let original = own.and_then(|own| {
            let catalogue = Algorithm::catalogue();
            let entries = catalogue.iter().map(|entry| (&entry.definition, false));
            let model = submission.definition.model.as_deref().map(|model| (model, true));
            let (original, is_model) =
                entries.chain(model).find(|(other, _)| fingerprint(other) == Some(own))?;
            Some(Original { name: original.spec.origin[0].1.clone(), is_model })
        });
        let holds = check.verdict() == Verdict::Holds;
        let pattern = holds.then(|| pattern::remark(submission, scenario)).flatten();
        Self { fingerprint: own, original, same_as: None, pattern }
    }

    /// Notes which of the `rows`, each with its file, have the same code.
    pub(crate) fn compare<'a>(rows: impl Iterator<Item = (&'a str, &'a mut Self)>) {
        // A command may name one file twice.
        let place = |file: &str| std::path::absolute(file).ok();
        let groups = rows.filter_map(|row| Some((row.1.fingerprint?, row))).into_group_map();
        for group in groups.into_values() {
            let files = group.iter().map(|row| row.0).unique_by(|file| place(file)).collect_vec();
            let [first, second, ref more @ ..] = files[..] else { continue };
            for (file, remarks) in group {
                let other = if place(file) == place(first) { second } else { first };
                remarks.same_as = Some((other.to_owned(), more.len()));
            }
        }
    }

    /// A sentence on what it is a copy of. It may name another student.
    pub(crate) fn copy(&self) -> Option<String> {
        Some(match (&self.original, &self.same_as) {
            (Some(Original { is_model: true, .. }), _) => say!("copy-of-model"),
            (Some(Original { name, .. }), _) => say!("copy-of-catalogue", name),
            (None, Some((file, 0))) => say!("copy-of-submission", file),
            (None, Some((file, n))) => say!("copy-of-submissions", file, n),
            (None, None) => return None,
        })
    }

    pub(crate) fn sentences(&self) -> Vec<String> {
        self.copy().into_iter().chain(self.pattern.clone()).collect()
    }

    pub(crate) fn values(&self) -> [Option<&str>; 3] {
        [
            self.original.as_ref().map(|original| original.name.as_str()),
            self.same_as.as_ref().map(|(file, _)| file.as_str()),
            self.pattern.as_deref(),
        ]
    }

    /// Adds its keys to the JSON of a check, and its sentences to the notes there.
    pub(crate) fn add_to(&self, report: &mut Json) {
        for (key, value) in Self::KEYS.into_iter().zip(self.values()) {
            report[key] = json!(value);
        }
        if let Some(Json::Array(notes)) = report.get_mut("notes") {
            notes.extend(self.sentences().into_iter().map(Json::from));
        }
    }
}
