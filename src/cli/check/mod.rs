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
use super::Status;
use super::arguments::{self, agreed};
use super::output::{self, Spinner};
use crate::api::{self, Algorithm};
use crate::error::Result;
use crate::grading::Graded;
use crate::report;
use crate::runtime::Ranks;

impl Check {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let (ranks, interrupted) = (self.sharing.ranks()?, interruption());
        let (ranks, nothing_to_say) = (ranks.as_ref(), Ok(Status::Holds));
        let Some(plan) = agreed(ranks, self.plan(algorithms, &interrupted))? else {
            return nothing_to_say;
        };
        let plan = match plan {
            Subjects::One(plan) => *plan,
            Subjects::Several(roll) => return self.several(&roll, ranks, &interrupted),
        };
        let (name, focus) = (plan.name, self.focusing.focus(&plan.algorithm)?);
        let Some(mut checked) = self.check(plan, ranks, &interrupted)? else {
            return nothing_to_say;
        };
        // The search is over, so from here on one Ctrl-C ends the program.
        interrupted.store(true, Ordering::Relaxed);
        let written = self.write_files(&mut checked);
        if self.grade {
            self.write_feedback(name, &checked)?;
            output::json(&Graded::of(&checked.check)?)?;
        } else if self.json {
            output::aside(&report::notes(
                &[checked.notes, checked.check.findings.untried_faults()].concat(),
            ));
            output::json(&checked.check)?;
        } else {
            let report = report::check::report(
                &checked.check,
                &checked.notes,
                &self.next_command(name),
                &focus,
            )?;
            output::text(&(report + &self.advice(name, &checked.check).unwrap_or_default()))?;
        }
        written.map(|()| checked.check.verdict().into())
    }

    /// `None` on any rank but the first.
    fn check(
        &self,
        plan: Plan,
        ranks: Option<&Ranks>,
        interrupted: &Arc<AtomicBool>,
    ) -> Result<Option<Checked>> {
        let Plan { algorithm, mut scenario, search, note, .. } = plan;
        let spinner = Spinner::new(if self.random.is_some() { "runs" } else { "states visited" });
        scenario.limits.progress = Some(spinner.tally());
        scenario.limits.interrupted = Some(interrupted.clone());
        let check = match ranks {
            Some(ranks) => algorithm.check_across(ranks, &scenario, &search)?,
            None => Some(algorithm.check_with(&scenario, &search)?),
        };
        let Some(check) = check else { return Ok(None) };
        let alone = ranks.filter(|_| !check.findings.can_be_shared());
        let alone = alone.map(|_| "one search is not shared: only rank 0 has worked".to_owned());
        let unused = self.setting.unused(&algorithm);
        let steps = self
            .limiting
            .max_steps
            .filter(|_| self.random.is_none())
            .map(|_| "only --random uses --max-steps; see --max-states".to_owned());
        let notes = note
            .into_iter()
            .chain(alone)
            .chain(unused)
            .chain(steps)
            .chain(check.findings.remarks())
            .collect();
        Ok(Some(Checked { check, notes }))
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
            format!("\nMany mistakes need a second request: {}\n", output::command(&words.concat()))
        })
    }

    /// The command that replays the saved counterexample, or that saves it.
    fn next_command(&self, name: &str) -> String {
        let replay = |file: String| {
            output::command(
                &[
                    vec!["run".to_owned(), name.to_owned()],
                    arguments::typed([("exec", &self.choice.exec), ("schedule", &Some(file))]),
                ]
                .concat(),
            )
        };
        if let Some(saved) = &self.save {
            return format!("To replay it: {}", replay(saved.display().to_string()));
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
        format!("To save it: {}", output::command(&words.concat()))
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
