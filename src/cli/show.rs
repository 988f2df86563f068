//! `jeton show`: an algorithm's listing, ready to save and edit.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::{Status, destination, output};
use crate::api::{Algorithm, PROBLEMS, library, translated};
use crate::error::{Error, Result, cannot_write};
use crate::exec::PYTHON;
use crate::{file, report};

const EXAMPLES: &str = "\
Examples:
  jeton show echo -o mine.jeton
  jeton check mine.jeton
  jeton show ricart-agrawala --french";

/// Print an algorithm as pseudo-code, ready to save and edit
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Show {
    /// A name from `jeton list`: of an algorithm, or of an object; or python, for the module that programs in Python import
    name: String,

    /// With French keywords
    #[arg(long)]
    french: bool,

    /// Write it to this file, in UTF-8. A file that you have edited is kept as FILE.1.bak
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Show {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let text = match library::problem(&self.name.to_lowercase()) {
            _ if self.name.eq_ignore_ascii_case("python") => PYTHON.to_owned(),
            Some(problem) => translated(problem, self.french),
            None => {
                let algorithm = Algorithm::find(algorithms, &self.name)?;
                algorithm.annotated_listing(self.french).ok_or_else(|| {
                    Error::new(format!("{} is written in Rust alone", algorithm.name()))
                })?
            }
        };
        let Some(path) = &self.output else { return output::text(&text).map(|()| Status::Holds) };
        output::file(path, |file| {
            // The copy is made here, once the file is known to be writable.
            if has_own_work(path, algorithms) {
                let copy = back_up(path)?;
                let note = format!("the former {} is kept as {}", path.display(), copy.display());
                output::aside(&report::notes(&[note]));
            }
            let written = file.write_all(text.as_bytes()).and_then(|()| file.flush());
            written.map_err(cannot_write)
        })?;
        Ok(Status::Holds)
    }
}

/// Whether `path` is a regular file whose contents `jeton show` could not print again.
fn has_own_work(path: &Path, algorithms: &[Algorithm]) -> bool {
    let is_unedited = |old: Vec<u8>| {
        let variants = algorithms.iter().cartesian_product([false, true]);
        let problems = PROBLEMS
            .iter()
            .cartesian_product([false, true])
            .map(|(problem, french)| translated(problem.1, french));
        let mut texts =
            variants.filter_map(|(each, french)| each.annotated_listing(french)).chain(problems);
        old.is_empty() || old == PYTHON.as_bytes() || texts.any(|text| text.as_bytes() == old)
    };
    path.is_file() && !destination::is_stream(path) && !file::read(path, 1).is_ok_and(is_unedited)
}

/// Copies the file to the first of `PATH.1.bak`, `PATH.2.bak`, … that is free, and returns that.
fn back_up(path: &Path) -> Result<PathBuf> {
    let mut copies = (1u64..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let copy = copies.find(|copy| copy.symlink_metadata().is_err()).expect("numbers are endless");
    if let Err(cause) = fs::copy(path, &copy) {
        _ = fs::remove_file(&copy);
        let message = format!("cannot keep a copy as {}: {cause}", copy.display());
        return Err(Error::new(message).with_help("move it, or name another file"));
    }
    Ok(copy)
}
