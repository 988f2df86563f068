//! The lines that start with `#!`: the format's version, and the options of the run.

use std::io::{self, Write};

use super::line::words;
use crate::error::{Error, Result, refuse};
use crate::model::name::{self, quoted, unquoted};
use crate::model::network::Builder;
use crate::model::options::{unknown, whole};
use crate::model::{Network, Scenario, System};
use crate::trace::FORMAT;

const KEYS: [&str; 8] = ["format", "algorithm", "like", "set", "on", "title", "process", "link"];

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    /// The keys that find the algorithm, with their values.
    pub(super) origin: Vec<(String, String)>,
    pub(super) network: Option<Network>,
    /// As (line, option, value), for [`Scenario::set`].
    pub(super) options: Vec<(usize, String, String)>,
}

/// A header while it is read.
#[derive(Default)]
struct Reader {
    header: Header,
    /// The line and the value of `on`, which needs the seed.
    on: Option<(usize, String)>,
    seed: u64,
    /// Whether it names its format, as every saved schedule does.
    is_saved: bool,
    title: Option<String>,
    spelt_out: Option<Builder>,
}

impl Header {
    /// A saved schedule (one with a seed) may have restarts but no `crash-loses`. Its crashes then lost
    /// nothing, which matters for the messages that wait after a restart.
    fn state_what_a_crash_loses(&mut self) {
        let line = |key: &str| Some(self.options.iter().find(|option| option.1 == key)?.0);
        if let (Some(_), Some(line), None) = (line("seed"), line("restarts"), line("crash-loses")) {
            self.options.push((line, "crash-loses".to_owned(), "nothing".to_owned()));
        }
    }

    pub(super) fn read<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        source: &str,
    ) -> Result<Self> {
        let mut reader = Reader::default();
        let at = |line: usize| move |error: Error| error.at(format_args!("{source}:{line}"));
        for (line, text) in lines {
            if let Some(entry) = text.trim_start().strip_prefix("#!") {
                reader.entry(line, entry).map_err(at(line))?;
            }
        }
        reader.header.network = match (reader.on, reader.spelt_out) {
            (Some((line, _)), Some(_)) => {
                return Err(at(line)(Error::new(say!("schedule-network-twice"))));
            }
            (Some((line, on)), None) => {
                // A saved network may have both the letter `Ω` and the sign for ohms, and must keep
                // them apart. A loose accent is never saved here, so a person has typed it.
                let is_loose = |c: char| name::is_letter(c) && !c.is_alphanumeric() && c != '_';
                let is_exact = reader.is_saved && !on.contains(is_loose);
                let read = if is_exact { Network::as_written } else { Network::described };
                Some(read(&on, reader.seed).map_err(at(line))?.0)
            }
            (None, Some(builder)) => {
                let title = reader.title.as_deref().unwrap_or("the schedule's network");
                Some(builder.finish(title).map_err(|error| error.at(source))?.0)
            }
            (None, None) => None,
        };
        reader.header.state_what_a_crash_loses();
        Ok(reader.header)
    }
}

impl Reader {
    fn entry(&mut self, line: usize, entry: &str) -> Result<()> {
        let words = words(entry)?;
        let Some((key, values)) = words.split_first() else { return Ok(()) };
        let (key, value) = (key.to_lowercase(), values.join(" "));
        match (key.as_str(), values) {
            ("format", _) => {
                self.is_saved = true;
                Error::check_format("schedule", whole(&value, u32::MAX.into())?, FORMAT)?
            }
            ("algorithm" | "like" | "set", _) => {
                self.header.origin.push((key, unquoted(&value)?.into_owned()))
            }
            ("on", _) => self.on = Some((line, unquoted(&value)?.into_owned())),
            ("title", _) => self.title = Some(unquoted(&value)?.into_owned()),
            ("process", [name, rest @ ..]) => {
                let builder = self.spelt_out.get_or_insert_default();
                let process = builder.process_as_written(&unquoted(name)?)?;
                for detail in rest {
                    match detail.strip_prefix('@').and_then(|position| position.split_once(',')) {
                        Some((east, north)) => match (east.parse(), north.parse()) {
                            (Ok(east), Ok(north)) => builder.position(process, [east, north]),
                            _ => refuse!("schedule-bad-position", detail),
                        },
                        None => builder.label(process, &unquoted(detail)?),
                    }
                }
            }
            ("link", [a, b, weight @ ..]) if weight.len() < 2 => {
                let builder = self.spelt_out.get_or_insert_default();
                let (a, b) = (builder.process(&unquoted(a)?)?, builder.process(&unquoted(b)?)?);
                builder.link(a, b, weight.first().map(|weight| weight.parse()).transpose()?)?;
            }
            ("process" | "link", _) => {
                refuse!("schedule-bad-network-line")
            }
            (option, _) if Scenario::OPTIONS.contains(&option) => {
                if option == "seed" {
                    self.seed = whole(&value, u64::MAX)?;
                }
                self.header.options.push((line, key, value));
            }
            _ => {
                let known = KEYS.iter().chain(&Scenario::OPTIONS);
                return Err(unknown(|name| say!("no-such-scenario-option", name), &key, known));
            }
        }
        Ok(())
    }
}

/// Writes the header. A network from a file or a seed is spelt out, since its source could change.
pub(super) fn write(
    output: &mut dyn Write,
    origin: &[(&str, String)],
    scenario: &Scenario,
    system: &System,
) -> io::Result<()> {
    let network = &system.network;
    writeln!(output, "#! format {FORMAT}")?;
    origin.iter().try_for_each(|(key, value)| writeln!(output, "#! {key} {}", quoted(value)))?;
    match network.recipe() {
        Some(recipe) => {
            writeln!(output, "#! on {}", recipe.split_whitespace().collect::<String>())?
        }
        None => writeln!(output, "#! title {}", quoted(network.title()))?,
    }
    for (option, value) in system.options() {
        writeln!(output, "#! {option} {value}")?;
    }
    writeln!(output, "#! seed {}\n#! delay {}", scenario.seed, scenario.delay)?;
    if network.recipe().is_some() {
        return Ok(());
    }
    for process in network.processes() {
        let label = network.label(process).map(|label| format!(" {}", quoted(label)));
        let position = network.position(process).map(|[east, north]| format!(" @{east},{north}"));
        let details = [label, position].map(Option::unwrap_or_default).concat();
        writeln!(output, "#! process {}{details}", system.word(process))?;
    }
    for (a, b, weight) in network.links() {
        let weight = network.is_weighted().then(|| format!(" {}", network.quantity(weight)));
        writeln!(
            output,
            "#! link {} {}{}",
            system.word(a),
            system.word(b),
            weight.unwrap_or_default()
        )?;
    }
    Ok(())
}
