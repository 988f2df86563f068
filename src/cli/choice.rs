//! Which algorithm a command is about: one of the catalogue, or a listing.

use std::path::Path;

use clap::Args;

use super::arguments::typed;
use super::destination;
use crate::api::{Algorithm, Listing, PROGRAM};
use crate::error::{Error, Result, refuse};
use crate::exec::Program;
use crate::grading::archive;
use crate::model::limits::Limits;
use crate::text::Language;
use crate::trace::Schedule;

/// In the command of `--exec`, this stands for a file.
pub(super) const PLACE: &str = "{}";

/// How to read a listing.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Listings")]
pub(super) struct Choice {
    /// Impose the problem, assumptions and `done` of this algorithm or listing
    #[arg(long, value_name = "MODEL")]
    pub(super) like: Option<String>,

    /// Give a constant or a parameter another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub(super) set: Vec<String>,

    /// Ask this program for each step, in place of ALGO. With {} in it, ALGO is the file that goes there
    #[arg(long, value_name = "COMMAND")]
    pub(super) exec: Option<String>,

    /// Whether what that program prints is kept from the terminal.
    #[arg(skip)]
    pub(super) is_quiet: bool,
}

pub(super) fn is_file(name: &str) -> bool {
    Path::new(name).is_file()
        || name.contains(['/', '\\'])
        || name.to_lowercase().ends_with(".jeton")
}

/// The listing in a file, or in a member of a zip, as in `tp.zip/tp1.jeton`.
fn read(name: &str) -> Result<Listing> {
    match archive::around(Path::new(name)) {
        Some(zip) => Ok(Listing::named(name, &archive::listing(zip, Path::new(name))?)),
        None => Listing::read(name),
    }
}

/// The language of the listing that `name` stands for, if that is a file. A stream is left unread.
fn language(algorithms: &[Algorithm], name: &str) -> Option<Language> {
    let may_read = is_file(name) && !destination::is_stream(Path::new(name));
    let listing = may_read.then(|| read(name).ok())??;
    Algorithm::find(algorithms, name).is_err().then(|| listing.language())
}

/// The words of `command`, with the file `name` in each place for one. No shell reads them.
fn command_for(command: &str, name: &str) -> Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::new(say!("choice-exec-unreadable")))?;
    match (command.contains(PLACE), name.is_empty()) {
        (true, true) => refuse!("choice-exec-lacks-file", place = PLACE),
        (false, false) => Err(Error::new(say!("choice-exec-and-name", name))
            .with_help(say!("choice-exec-and-name-help", place = PLACE))),
        _ => {
            // A bare name could be taken for an option, or for a command on the path.
            let file = Path::new(".").join(name).display().to_string();
            Ok(words.iter().map(|word| word.replace(PLACE, &file)).collect())
        }
    }
}

impl Choice {
    /// The language of the user's listing of this name. An algorithm of the catalogue has none, and nor has a program.
    pub(super) fn language(&self, algorithms: &[Algorithm], name: &str) -> Option<Language> {
        self.exec.is_none().then(|| language(algorithms, name))?
    }

    pub(super) fn language_of_model(&self, algorithms: &[Algorithm]) -> Option<Language> {
        language(algorithms, self.like.as_ref()?)
    }

    /// Speaks the language of the listing before it is compiled, for the mistakes in the other options.
    pub(super) fn follow(&self, algorithms: &[Algorithm], name: &str) {
        let language =
            self.language(algorithms, name).or_else(|| self.language_of_model(algorithms));
        language.into_iter().for_each(Language::follow);
    }

    /// A name of the catalogue comes before a file of that name.
    pub(super) fn algorithm(
        &self,
        algorithms: &[Algorithm],
        name: &str,
        limits: &Limits,
    ) -> Result<Algorithm> {
        if let Some(command) = &self.exec {
            let program = Program::start(&command_for(command, name)?, limits, !self.is_quiet)?;
            return self.compile(algorithms, Listing::of_program(program)?);
        } else if name.starts_with(PROGRAM) {
            return Err(Error::new(say!("choice-schedule-of-program"))
                .with_help(say!("choice-schedule-of-program-help")));
        }
        match Algorithm::find(algorithms, name) {
            Ok(_) if self.like.is_some() => refuse!("choice-like-needs-listing", name),
            Ok(found) => {
                self.settings()?.into_iter().try_fold(found, |algorithm, (name, value)| {
                    algorithm.set(name, value).map_err(|error| error.at("--set"))
                })
            }
            Err(_) if Path::new(name).is_dir() => Err(Error::new(say!("choice-folder"))
                .with_help(say!("choice-folder-help"))
                .at(name)),
            Err(_) if is_file(name) => {
                let listing = read(name)?;
                listing.language().follow();
                self.compile(algorithms, listing).map_err(|error| match name.ends_with(".py") {
                    true => Error::new(say!("choice-program"))
                        .with_help(say!("choice-program-help", place = PLACE))
                        .at(name),
                    false => error,
                })
            }
            found => found,
        }
    }

    pub(super) fn model(&self, algorithms: &[Algorithm]) -> Result<Option<Algorithm>> {
        let model = |name: &String| match Algorithm::find(algorithms, name) {
            Err(_) if is_file(name) => read(name)?.compile(),
            found => found,
        };
        self.like.as_ref().map(model).transpose().map_err(|error| error.at("--like"))
    }

    pub(super) fn compile(
        &self,
        algorithms: &[Algorithm],
        mut listing: Listing,
    ) -> Result<Algorithm> {
        if let Some(model) = self.model(algorithms)? {
            listing = listing.like(&model);
        }
        self.settings()?
            .into_iter()
            .fold(listing, |listing, (name, value)| listing.set(name, value))
            .compile()
    }

    fn settings(&self) -> Result<Vec<(&str, &str)>> {
        self.set.iter().map(|setting| Listing::setting(setting)).collect()
    }

    /// The options that `schedule` was saved with, overridden by these options.
    pub(super) fn over(&self, schedule: &Schedule) -> Self {
        let like = self.like.clone().or_else(|| schedule.origin("like").last().map(str::to_owned));
        Self {
            like,
            set: schedule
                .origin("set")
                .map(str::to_owned)
                .chain(self.set.iter().cloned())
                .collect(),
            ..self.clone()
        }
    }

    pub(super) fn words(&self) -> Vec<String> {
        let settings = self.set.iter().flat_map(|setting| typed([("set", &Some(setting.clone()))]));
        typed([("exec", &self.exec), ("like", &self.like)]).into_iter().chain(settings).collect()
    }
}
