//! `jeton show`: an algorithm's listing, ready to save and edit, or to typeset.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::{Status, choice, destination, output};
use crate::api::library::{self, Shelves};
use crate::api::{Algorithm, PROBLEMS, translated};
use crate::draw::handout;
use crate::error::{Error, Result, cannot_write};
use crate::exec::PYTHON;
use crate::listing::{self, Handout};
use crate::text::Language;
use crate::{file, report};

const EXAMPLES: &str = "\
Examples:
  jeton show echo -o mine.jeton
  jeton check mine.jeton
  jeton show ricart-agrawala --french
  jeton show mine.jeton --skeleton
  jeton show mine.jeton -o handout.tex";

/// Print an algorithm as pseudo-code, ready to save and edit, or typeset it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Show {
    /// A name from `jeton list`, of an algorithm, a problem or an object; a .jeton file; or python, for the module that programs in Python import
    #[arg(value_name = "NAME|FILE")]
    name: String,

    /// With French keywords, and for the first chapters of the catalogue, French names and comments
    #[arg(long)]
    french: bool,

    /// Keep the declarations, and leave the handlers and the procedures empty
    #[arg(long)]
    skeleton: bool,

    /// Write it to this file, in UTF-8, or for pdflatex if the name ends in .tex. A file that you have edited is kept as FILE.1.bak
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Show {
    /// The ordinary listing that is named. A name of the catalogue comes before a file of that name.
    fn listing(&self, algorithms: &[Algorithm]) -> Result<String> {
        let in_french = self.french || Language::imposed() == Some(Language::French);
        match (library::problem(&self.name.to_lowercase()), Algorithm::find(algorithms, &self.name))
        {
            (Some(problem), _) => Ok(translated(problem, in_french)),
            (_, Ok(algorithm)) => (algorithm.annotated_listing(in_french))
                .ok_or_else(|| Error::new(say!("rust-alone", algorithm = algorithm.name()))),
            (_, Err(_)) if choice::is_file(&self.name) => {
                let text = library::text(Path::new(&self.name))?;
                listing::language_of(&text).follow();
                let text = listing::ordinary(&self.name, &text)?;
                if !self.french {
                    return Ok(text);
                }
                listing::check_translatable(&text, &self.shelves())
                    .map_err(|error| error.at(&self.name))?;
                Ok(listing::in_french(&text, &self.shelves()))
            }
            (_, Err(unknown)) => Err(unknown),
        }
    }

    fn shelves(&self) -> Shelves {
        Shelves::beside(Some(Path::new(&self.name)).filter(|path| path.is_file()))
    }

    fn text(&self, algorithms: &[Algorithm]) -> Result<String> {
        let is_latex = self
            .output
            .iter()
            .flat_map(|path| path.extension())
            .any(|end| end.eq_ignore_ascii_case("tex"));
        if self.name.eq_ignore_ascii_case("python") {
            return if is_latex || self.skeleton {
                Err(Error::new(say!("python-is-no-listing")))
            } else {
                Ok(PYTHON.to_owned())
            };
        }
        let text = self.listing(algorithms)?;
        let text = if self.skeleton { listing::skeleton(&self.name, &text)? } else { text };
        Ok(if is_latex { handout::document(&Handout::of(&text, &self.shelves())) } else { text })
    }

    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let text = self.text(algorithms)?;
        let Some(path) = &self.output else { return output::text(&text).map(|()| Status::Holds) };
        output::file(path, |file| {
            // The copy is made here, once the file is known to be writable.
            if has_own_work(path, &text, algorithms) {
                let copy = back_up(path)?;
                let note = say!("former-file-kept", path = path.display(), copy = copy.display());
                output::aside(&report::notes(&[note]));
            }
            let written = file.write_all(text.as_bytes()).and_then(|()| file.flush());
            written.map_err(cannot_write)
        })?;
        Ok(Status::Holds)
    }
}

/// Whether `path` is a regular file whose contents `jeton show` could not print again.
fn has_own_work(path: &Path, text: &str, algorithms: &[Algorithm]) -> bool {
    let is_unedited = |old: Vec<u8>| {
        let algorithms = Algorithm::with_catalogue(algorithms);
        let variants = algorithms.iter().cartesian_product([false, true]);
        let problems = PROBLEMS
            .iter()
            .cartesian_product([false, true])
            .map(|(problem, french)| translated(problem.1, french));
        let mut texts =
            variants.filter_map(|(each, french)| each.annotated_listing(french)).chain(problems);
        ["", PYTHON, text].iter().any(|known| old == known.as_bytes())
            || texts.any(|text| text.as_bytes() == old)
    };
    path.is_file() && !destination::is_stream(path) && !file::read(path, 1).is_ok_and(is_unedited)
}

/// Copies the file to the first of `PATH.1.bak`, `PATH.2.bak`, … that is free, and returns that.
fn back_up(path: &Path) -> Result<PathBuf> {
    let mut copies = (1u64..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let copy = copies.find(|copy| copy.symlink_metadata().is_err()).expect("numbers are endless");
    if let Err(cause) = fs::copy(path, &copy) {
        _ = fs::remove_file(&copy);
        let message = say!("cannot-keep-copy", copy = copy.display(), cause);
        return Err(Error::new(message).with_help(say!("cannot-keep-copy-help")));
    }
    Ok(copy)
}
