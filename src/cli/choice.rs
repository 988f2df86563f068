//! Which algorithm a command is about: one of the catalogue, or a listing.

use std::path::Path;

use clap::Args;

use super::arguments::typed;
use crate::api::{Algorithm, Listing, PROGRAM};
use crate::error::{Error, Result, bail};
use crate::exec::Program;
use crate::grading::archive;
use crate::model::limits::Limits;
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

/// The words of `command`, with the file `name` in each place for one. No shell reads them.
fn command_for(command: &str, name: &str) -> Result<Vec<String>> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words =
        words.ok_or_else(|| Error::new("--exec needs a command, with all its quotes closed"))?;
    match (command.contains(PLACE), name.is_empty()) {
        (true, true) => bail!("--exec has a place for a file, {PLACE}, and no file is named"),
        (false, false) => Err(Error::new(format!("both --exec and `{name}` say what to run"))
            .with_help(format!(
                "leave out the name, or write {PLACE} where it goes in the command"
            ))),
        _ => {
            // A bare name could be taken for an option, or for a command on the path.
            let file = Path::new(".").join(name).display().to_string();
            Ok(words.iter().map(|word| word.replace(PLACE, &file)).collect())
        }
    }
}

impl Choice {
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
            return Err(Error::new("this is the schedule of a program, which only you can start")
                .with_help("give its command with --exec"));
        }
        match Algorithm::find(algorithms, name) {
            Ok(_) if self.like.is_some() => bail!("--like is for listings, and {name} is not one"),
            Ok(found) => {
                self.settings()?.into_iter().try_fold(found, |algorithm, (name, value)| {
                    algorithm.set(name, value).map_err(|error| error.at("--set"))
                })
            }
            Err(_) if Path::new(name).is_dir() => Err(Error::new("this is a folder")
                .with_help("name one listing; only `jeton check` takes a folder")
                .at(name)),
            Err(_) if is_file(name) => {
                let listing = read(name)?;
                listing.language().follow();
                self.compile(algorithms, listing).map_err(|error| match name.ends_with(".py") {
                    true => Error::new("this is a program, which only --exec starts")
                        .with_help("add --exec 'python3 {}'")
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
