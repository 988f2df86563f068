//! What the playground works on: a listing, a network, and options as the command line takes them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use crate::api::{Algorithm, Listing};
use crate::check::{Family, Search};
use crate::error::{Error, Result, refuse};
use crate::format::{self, Loaded, NetworkFile};
use crate::model::limits::Limits;
use crate::model::options::{unknown, whole};
use crate::model::{Network, Scenario};
use crate::text::{self, Language};
use crate::trace::Schedule;
use crate::view::Handler;

const SWITCHES: [&str; 3] = ["costs", "no-reduction", "largest-component"];
/// Those that take a value, beside [`Scenario::OPTIONS`].
const OPTIONS: [&str; 12] = [
    "on",
    "lang",
    "like",
    "set",
    "effort",
    "backlog",
    "random",
    "max-states",
    "max-steps",
    "weight",
    "columns",
    "separator",
];

#[derive(Deserialize)]
pub(super) struct Exercise {
    /// Of the listing's file.
    name: String,
    pub(super) listing: String,
    /// What `--on` would say, or nothing.
    network: String,
    /// In base64, the content of the file that `network` names, if it names one.
    file: Option<String>,
    options: String,
}

/// Each option that is given, with its value.
struct Options(Vec<(String, String)>);

impl Options {
    fn read(typed: &str) -> Result<Self> {
        let words =
            shlex::split(typed).ok_or_else(|| Error::new(say!("playground-quote-unclosed")))?;
        let (mut words, mut options) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let Some(option) = word.strip_prefix("--") else {
                return Err(Error::new(say!("playground-no-option", word = text::excerpt(&word)))
                    .with_help(say!("playground-no-option-help")));
            };
            let (option, joined) =
                option.split_once('=').map_or((option, None), |(a, b)| (a, Some(b)));
            let known = || SWITCHES.iter().chain(&OPTIONS).chain(&Scenario::OPTIONS);
            let value = match joined {
                _ if !known().any(|&known| known == option) => {
                    return Err(unknown(
                        |name| say!("no-such-scenario-option", name),
                        &word,
                        known().map(|known| format!("--{known}")),
                    ));
                }
                Some(_) if SWITCHES.contains(&option) => {
                    refuse!("playground-takes-no-value", option)
                }
                Some(value) => Some(value.to_owned()),
                None if SWITCHES.contains(&option) => Some(String::new()),
                None => words.next(),
            };
            let value = value.ok_or_else(|| Error::new(say!("playground-needs-value", option)))?;
            options.push((option.to_owned(), value));
        }
        Ok(Self(options))
    }

    fn all(&self, option: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |given| given.0 == option).map(|given| given.1.as_str())
    }

    fn get(&self, option: &str) -> Option<&str> {
        self.all(option).last()
    }

    fn language(&self) -> Result<Option<Language>> {
        let all = [Language::English, Language::French];
        let named = |code: &str| {
            let found = all.into_iter().find(|language| language.code().eq_ignore_ascii_case(code));
            let message = |name: &str| say!("playground-unknown-language", name);
            found.ok_or_else(|| unknown(message, code, all.map(Language::code)).at("--lang"))
        };
        self.get("lang").map(named).transpose()
    }

    fn number(&self, option: &str) -> Result<Option<u64>> {
        let read =
            |value| whole(value, u64::MAX).map_err(|error| error.at(format_args!("--{option}")));
        self.get(option).map(read).transpose()
    }
}

impl Exercise {
    /// The language that `--lang` asks for, unless the options cannot be read.
    pub(super) fn imposed_language(&self) -> Option<Language> {
        Options::read(&self.options).ok()?.language().ok()?
    }

    /// Only a check takes a whole family of networks. A run is then on the algorithm's usual one.
    pub(super) fn handler(&self, limits: Limits, is_for_check: bool) -> Result<Handler> {
        let mut options = Options::read(&self.options)?;
        options.language()?;
        match self.network.trim() {
            "" => {}
            _ if options.get("on").is_some() => refuse!("playground-network-twice"),
            network => options.0.push(("on".to_owned(), network.to_owned())),
        }
        let (algorithm, search) = (self.algorithm(&options)?, search(&options)?);
        let named = match search.family {
            Some(family) => is_for_check.then(|| family.stand_in()),
            None => options.get("on").map(str::to_owned),
        };
        let description = named.unwrap_or_else(|| algorithm.spec().default_network());
        let Loaded { network, note, .. } = self.network(&options, &description)?;
        let mut scenario = algorithm.spec().scenario(network);
        let is_of_scenario = |option: &str| {
            Scenario::OPTIONS.contains(&option) && !(option == "ids" && search.all_ids)
        };
        for (option, value) in options.0.iter().filter(|given| is_of_scenario(&given.0)) {
            scenario.set(option, value).map_err(|error| error.at(format_args!("--{option}")))?;
        }
        scenario.limits = Limits { steps: options.number("max-steps")?, ..limits };
        Ok(Handler { algorithm, scenario, search, notes: Vec::from_iter(note) })
    }

    fn algorithm(&self, options: &Options) -> Result<Algorithm> {
        let mut listing = Listing::named(&self.name, &self.listing);
        if let Some(model) = options.get("like") {
            listing = listing.like(&Algorithm::named(model).map_err(|error| error.at("--like"))?);
        }
        for setting in options.all("set") {
            let (name, value) = Listing::setting(setting)?;
            listing = listing.set(name, value);
        }
        listing.compile()
    }

    fn network(&self, options: &Options, description: &str) -> Result<Loaded> {
        let (network, cleanup, phrases) = match &self.file {
            Some(content) => {
                let bytes = STANDARD
                    .decode(content)
                    .map_err(|_| Error::new(say!("playground-file-damaged")))?;
                if description.to_lowercase().ends_with(".schedule") {
                    let schedule: Schedule = String::from_utf8_lossy(&bytes).parse()?;
                    let none =
                        || Error::new(say!("playground-schedule-lacks-network")).at(description);
                    let network = schedule.network().ok_or_else(none)?.clone();
                    return Ok(Loaded::new(network, Default::default(), Vec::new(), false));
                }
                let file = NetworkFile::with_options(
                    description,
                    options.get("weight"),
                    options.get("columns"),
                )?;
                let separator = options.get("separator").map(format::separator).transpose();
                let separator = separator.map_err(|error| error.at("--separator"))?;
                separator.into_iter().fold(file, NetworkFile::separator).parse(&bytes)?
            }
            None => {
                let (network, cleanup) =
                    Network::described(description, options.number("seed")?.unwrap_or(0))?;
                (network, cleanup, Vec::new())
            }
        };
        Ok(Loaded::new(network, cleanup, phrases, options.get("largest-component").is_some()))
    }
}

fn search(options: &Options) -> Result<Search> {
    let search = Search::given(|option| options.get(option).is_some());
    Ok(Search {
        costs: options.get("costs").is_some(),
        plain: options.get("no-reduction").is_some(),
        max_states: options.number("max-states")?,
        random_runs: options.number("random")?,
        family: options.get("on").map(Family::named).transpose()?.flatten(),
        all_ids: options.get("ids").is_some_and(|ids| ids.trim().eq_ignore_ascii_case("all")),
        effort: options.get("effort").map_or(Ok(search.effort), str::parse)?,
        backlog: options.number("backlog")?.map(|most| most.clamp(1, u16::MAX.into()) as usize),
        ..search
    })
}
