//! Schedules: the steps of a run as text that a person can type.

mod header;
mod line;
mod writer;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub(crate) use line::{Line, Verb, WrittenStep, squeezed, unknown_step};
pub(crate) use writer::ScheduleWriter;

use self::header::Header;
use super::MAX_MIB;
use crate::error::{Error, Result};
use crate::file;
use crate::model::{Network, Scenario};

/// These words follow `crash` if a replay must not first start or recover the process.
pub(crate) const BEFORE_START: &str = " before start";

/// These words follow an action that is taken at the same instant as the next step.
pub(crate) const WITH_NEXT: &str = " with next";

/// The steps of a run, with every choice: enough to repeat it exactly.
///
/// It is text, one step a line. A saved one opens with the options that it was made under.
///
/// ```
/// use jeton::{Algorithm, Scenario, Schedule};
/// let schedule: Schedule = "1 start\n2 receive 1\n1 receive 2".parse()?;
/// let run = Algorithm::named("echo")?.replay(&Scenario::new("path:2".parse()?), &schedule)?;
/// assert_eq!(run.messages(), 2);
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The name of its file, for errors.
    source: String,
    text: std::sync::Arc<str>,
    header: Header,
}

impl Schedule {
    /// Reads a schedule from a file of at most 1 GiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        // A byte that is not UTF-8 becomes U+FFFD, which does no harm in a comment.
        let bytes = file::read(path, MAX_MIB)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let is_undecoded = |text: &str| {
            line::uncommented(text.trim_start().trim_start_matches("#!"))
                .contains(char::REPLACEMENT_CHARACTER)
        };
        if std::str::from_utf8(&bytes).is_err()
            && let Some((number, _)) = numbered_lines(&text).find(|(_, line)| is_undecoded(line))
        {
            let error =
                Error::new(say!("schedule-not-utf8")).with_help(say!("schedule-not-utf8-help"));
            return Err(error.at(format_args!("{}:{number}", path.display())));
        }
        Self::new(path.display().to_string(), &text)
    }

    fn new(source: String, text: &str) -> Result<Self> {
        let header = Header::read(numbered_lines(text), &source)?;
        let schedule = Self { source, text: text.into(), header };
        if schedule.algorithm().is_none() && schedule.steps().next().is_none() {
            return Err(Error::new(say!("schedule-empty")).at(&schedule.source));
        }
        Ok(schedule)
    }

    /// The algorithm that it was made with, if it says: a name, or the path of a listing.
    pub fn algorithm(&self) -> Option<&str> {
        self.origin("algorithm").last()
    }

    /// The values of one of the keys that find the algorithm.
    pub(crate) fn origin(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.header.origin.iter().filter(move |entry| entry.0 == key).map(|entry| entry.1.as_str())
    }

    /// The scenario that it was made under, if it names its network.
    pub fn scenario(&self) -> Result<Option<Scenario>, Error> {
        let Some(network) = self.network() else { return Ok(None) };
        let mut scenario = Scenario::new(network.clone());
        self.apply_options(&mut scenario, |_| true)?;
        Ok(Some(scenario))
    }

    pub(crate) fn network(&self) -> Option<&Network> {
        self.header.network.as_ref()
    }

    /// Sets in `scenario` those options of the header that are `wanted`.
    pub(crate) fn apply_options(
        &self,
        scenario: &mut Scenario,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let mut options = self.header.options.iter().filter(|(_, option, _)| wanted(option));
        options.try_for_each(|(line, option, value)| {
            scenario.set(option, value).map_err(|error| self.locate(*line, error))
        })
    }

    /// Each line that holds a step or a mark, with its number.
    pub(crate) fn lines<'a>(
        &'a self,
        network: &'a Network,
    ) -> impl Iterator<Item = Result<(usize, Line<'a>)>> {
        numbered_lines(&self.text).filter_map(move |(number, text)| {
            let line = Line::read(text, network).map_err(|error| self.locate(number, error));
            line.map(|line| Some((number, line?))).transpose()
        })
    }

    /// The lines that start with `#!`.
    pub(crate) fn header_lines(&self) -> impl Iterator<Item = &str> {
        numbered_lines(&self.text).map(|(_, line)| line).filter(|line| line.starts_with("#!"))
    }

    /// The text of each line that holds a step or first values, without its comment.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &str> {
        let lines = numbered_lines(&self.text).map(|(_, line)| line::uncommented(line).trim());
        lines.filter(|line| !line.is_empty() && !line.eq_ignore_ascii_case("cycle"))
    }

    /// Its header and that many of its [steps](Self::steps), with no cycle.
    pub(crate) fn prefix(&self, lines: usize) -> Self {
        let text = itertools::join(self.header_lines().chain(self.steps().take(lines)), "\n");
        Self { text: text.into(), ..self.clone() }
    }

    /// The message of an error that was [located](Self::locate) in this schedule, without the location.
    pub(crate) fn cause<'e>(&self, error: &'e Error) -> &'e str {
        let placed = error.message().strip_prefix(&self.source);
        placed.and_then(|rest| rest.split_once(": ")).map_or(error.message(), |parts| parts.1)
    }

    pub(crate) fn locate(&self, line: usize, error: Error) -> Error {
        error.at(format_args!("{}:{line}", self.source))
    }
}

/// Lines end with LF, CRLF or CR.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

impl FromStr for Schedule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new("schedule".to_owned(), text)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
