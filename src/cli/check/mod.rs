//! `jeton check`: every schedule.

mod files;
mod options;
mod plan;
mod several;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;

use self::files::Checked;
pub(super) use self::options::Check;
use self::plan::{Plan, Subjects};
use super::arguments::{self, agreed};
use super::output::{self, Spinner};
use super::{Status, destination};
use crate::api::{self, Algorithm};
use crate::error::Result;
use crate::grading::{Graded, Remarks};
use crate::report;
use crate::runtime::Ranks;
use crate::text::Language;

impl Check {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        self.grade.into_iter().for_each(Language::impose);
        let (ranks, interrupted) = (self.sharing.ranks()?, interruption());
        let (ranks, nothing_to_say) = (ranks.as_ref(), Ok(Status::Holds));
        let Some(plan) = agreed(ranks, self.plan(algorithms, &interrupted))? else {
            return nothing_to_say;
        };
        let plan = match plan {
            Subjects::One(plan) => *plan,
            Subjects::Several(roll) => return self.several(algorithms, roll, ranks, &interrupted),
        };
        let (name, focus) = (plan.name, self.focusing.focus(&plan.algorithm)?);
        let Some(mut checked) = self.check(plan, ranks, &interrupted)? else {
            return nothing_to_say;
        };
        // The search is over, so from here on one Ctrl-C ends the program.
        interrupted.store(true, Ordering::Relaxed);
        let written = self.write_files(&mut checked);
        if self.grade.is_some() {
            self.write_feedback(name, &checked)?;
            output::json(&Graded::of(&checked.check, checked.remarks.unwrap_or_default())?)?;
            return written.map(|()| checked.check.verdict().into());
        }
        let Checked { check, mut notes, remarks } = checked;
        notes.extend(remarks.iter().flat_map(Remarks::sentences));
        if self.json {
            output::aside(&report::notes(&[notes, check.findings.untried_faults()].concat()));
            let mut report = check.json()?;
            remarks.iter().for_each(|remarks| remarks.add_to(&mut report));
            output::json(&report)?;
        } else {
            let report = report::check::report(&check, &notes, &self.next_command(name), &focus)?;
            output::text(&(report + &self.advice(name, &check).unwrap_or_default()))?;
        }
        written.map(|()| check.verdict().into())
    }

    /// `None` on any rank but the first.
    fn check(
        &self,
        plan: Plan,
        ranks: Option<&Ranks>,
        interrupted: &Arc<AtomicBool>,
    ) -> Result<Option<Checked>> {
        let Plan { name, algorithm, mut scenario, search, note } = plan;
        let spinner = Spinner::new(&match self.random {
            Some(_) => say!("progress-runs", count = Spinner::COUNT),
            None => say!("progress-states", count = Spinner::COUNT),
        });
        scenario.limits.progress = Some(spinner.tally());
        scenario.limits.interrupted = Some(interrupted.clone());
        let check = match ranks {
            Some(ranks) => algorithm.check_across(ranks, &scenario, &search)?,
            None => Some(algorithm.check_with(&scenario, &search)?),
        };
        let Some(check) = check else { return Ok(None) };
        let alone = ranks.filter(|_| !check.findings.can_be_shared());
        let alone = alone.map(|_| say!("checking-not-shared"));
        let unused = self.setting.unused(&algorithm);
        let steps = self
            .limiting
            .max_steps
            .filter(|_| self.random.is_none())
            .map(|_| say!("checking-max-steps-unused"));
        let notes = note
            .into_iter()
            .chain(alone)
            .chain(unused)
            .chain(steps)
            .chain(check.findings.remarks())
            .collect();
        let is_submission = match &self.choice.like {
            // The model may lie among the submissions, and is no copy of itself.
            Some(model) => !destination::is_same(Path::new(model), Path::new(name)),
            None => self.grade.is_some(),
        };
        let remarks = is_submission.then(|| Remarks::of(&check, &scenario));
        Ok(Some(Checked { check, notes, remarks }))
    }

    /// Suggests a second request, since one request never meets the state that an earlier entry leaves.
    fn advice(&self, name: &str, check: &api::Check) -> Option<String> {
        let is_own = check.algorithm.listing().is_none() && check.algorithm.text().is_some();
        let is_shallow = is_own && check.findings.is_shallow() && self.setting.requests.is_none();
        let words = [
            vec!["check".to_owned(), name.to_owned()],
            self.words(),
            vec!["--requests".to_owned(), "2".to_owned()],
        ];
        is_shallow.then(|| {
            let command = output::command(&words.concat());
            format!("\n{}\n", say!("checking-try-second-request", command))
        })
    }

    /// The command that replays the saved counterexample, or that saves it.
    fn next_command(&self, name: &str) -> String {
        let replay = |file: String| {
            output::command(
                &[
                    vec!["run".to_owned(), name.to_owned()],
                    arguments::typed([("exec", &self.choice.exec), ("schedule", &Some(file))]),
                    arguments::typed_language(self.lang),
                ]
                .concat(),
            )
        };
        if let Some(saved) = &self.save {
            return say!("checking-how-to-replay", command = replay(saved.display().to_string()));
        }
        let file = Path::new(if name.is_empty() { "counterexample" } else { name })
            .with_extension("schedule")
            .file_name()
            .map(|file| file.to_string_lossy().into_owned());
        let words = [
            vec!["check".to_owned(), name.to_owned()],
            self.words(),
            arguments::typed([("save", &file)]),
        ];
        say!("checking-how-to-save", command = output::command(&words.concat()))
    }
}

/// A flag that Ctrl-C sets. A second Ctrl-C ends the program, in case a handler is looping.
fn interruption() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    // If the system refuses, Ctrl-C just keeps its usual effect.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, flag.clone())
        .and_then(|_| signal_hook::flag::register(SIGINT, flag.clone()));
    flag
}
