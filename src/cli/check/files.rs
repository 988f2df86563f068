//! The files that a check writes: schedules, traces, figures and pages of feedback.

use std::path::Path;

use super::options::Check;
use crate::cli::{draw, output};
use crate::error::{Error, Result};
use crate::grading::{Remarks, submissions};
use crate::{api, text, view};

/// A check, with the notes on how its options were read.
pub(super) struct Checked {
    pub(super) check: api::Check,
    pub(super) notes: Vec<String>,
    /// `None` unless it is graded, or has a model.
    pub(super) remarks: Option<Remarks>,
}

impl Check {
    pub(super) fn write_files(&self, Checked { check, notes, .. }: &mut Checked) -> Result<()> {
        let files = [
            (&self.save, check.counterexample(), "counterexample"),
            (&self.trace, check.counterexample(), "counterexample"),
            (&self.draw, check.counterexample(), "counterexample"),
            (&self.save_worst, check.worst_run(), "worst"),
            (&self.witness, check.witnesses.iter().flatten().next(), "witness"),
        ];
        for (path, run, wanted) in files {
            match (path, run) {
                (Some(file), Some(run)) if *path == self.trace => {
                    output::file(file, |file| run.write_trace(file))?
                }
                (Some(file), Some(run)) if *path == self.draw => draw::short_cut(file, run)?,
                (Some(file), Some(run)) => output::file(file, |file| run.write_schedule(file))?,
                (Some(file), None) => {
                    notes.push(say!("checking-nothing-to-write", file = file.display(), wanted))
                }
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// The page says nothing of copies, which are for the teacher to judge.
    pub(super) fn write_feedback(
        &self,
        name: &str,
        Checked { check, notes, remarks }: &Checked,
    ) -> Result<()> {
        self.write_page(Path::new(name), || {
            let command = text::command(
                ["jeton", "check", name].map(str::to_owned).into_iter().chain(self.words()),
            );
            let pattern = remarks.iter().flat_map(|remarks| &remarks.pattern);
            let notes = Vec::from_iter(notes.iter().chain(pattern).cloned());
            view::feedback_page(name, check, &notes, &command)
        })
    }

    pub(super) fn write_page(
        &self,
        listing: &Path,
        page: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let Some(folder) = &self.feedback else { return Ok(()) };
        let path = submissions::feedback_path(folder, listing);
        let cannot_make =
            |cause| Error::new(say!("checking-cannot-make-folder", cause)).at(folder.display());
        std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(cannot_make)?;
        draw::save(&path, &page()?)
    }
}
