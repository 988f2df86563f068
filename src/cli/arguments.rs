//! The options that several commands share.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use crate::api::Algorithm;
use crate::error::{Error, Result, refuse};
use crate::format::{Loaded, NetworkFile, is_network_file, separator};
use crate::model::limits::Limits;
use crate::model::options::whole;
use crate::model::workload::Demand;
use crate::model::{Network, Scenario};
use crate::runtime::Ranks;
use crate::text::{self, Language};

/// How to read a network.
#[derive(Args, Clone)]
#[command(next_help_heading = "Network files")]
pub(super) struct Reading {
    /// The link attribute or column that holds weights, or none to ignore them [default: weight]
    #[arg(long, value_name = "ATTR")]
    weight: Option<String>,

    /// The two columns of a table that hold a link's ends, by heading or by number
    #[arg(long, value_name = "A,B")]
    columns: Option<String>,

    /// What separates a table's cells: space, tab, or a character such as , [default: detected]
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    separator: Option<char>,

    /// Keep only the largest connected part
    #[arg(long)]
    largest_component: bool,
}

impl Reading {
    /// The network that `description` names: a file, a generator, or links typed out.
    pub(super) fn load(&self, description: &str, seed: u64) -> Result<Loaded> {
        let path = Path::new(description);
        let is_file = path.is_file() || is_network_file(path) || description.contains(['/', '\\']);
        let (network, cleanup, phrases) = if is_file {
            let file = NetworkFile::with_options(
                description,
                self.weight.as_deref(),
                self.columns.as_deref(),
            )?;
            self.separator.into_iter().fold(file, NetworkFile::separator).read_with_notes()?
        } else if self.weight.is_some() || self.columns.is_some() {
            refuse!("option-columns-need-file", name = text::excerpt(description));
        } else if self.separator.is_some() {
            refuse!("option-separator-needs-file", name = text::excerpt(description));
        } else {
            let (network, cleanup) = Network::described(description, seed)?;
            (network, cleanup, Vec::new())
        };
        Ok(Loaded::new(network, cleanup, phrases, self.largest_component))
    }

    /// These options as they would be typed.
    pub(super) fn words(&self) -> Vec<String> {
        let separator = self.separator.map(|separator| match separator {
            ' ' => "space".to_owned(),
            '\t' => "tab".to_owned(),
            other => other.to_string(),
        });
        let mut words = typed([
            ("weight", &self.weight),
            ("columns", &self.columns),
            ("separator", &separator),
        ]);
        words.extend(self.largest_component.then(|| "--largest-component".to_owned()));
        words
    }
}

/// Who does what, and over which channels.
#[derive(Args, Clone)]
#[command(next_help_heading = "Scenario")]
pub(super) struct Setting {
    /// fifo, unordered or registers [default: fifo, unless the algorithm assumes registers]
    #[arg(long, value_name = "KIND")]
    pub(super) channels: Option<String>,

    /// Who starts: names between commas, or all [default: as the problem has it]
    #[arg(long, value_name = "NAMES")]
    pub(super) initiators: Option<String>,

    /// Ids for elections: ascending, descending, random, a list; for check also all [default: ascending]
    #[arg(long, value_name = "IDS", allow_hyphen_values = true)]
    pub(super) ids: Option<String>,

    /// How often each process asks for the critical section; for check also unbounded [default: 1]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    pub(super) requests: Option<String>,

    /// Who asks, or makes operations on a register: names between commas [default: all]
    #[arg(long, value_name = "NAMES")]
    pub(super) requesters: Option<String>,

    /// concurrent, or sequential for requesters that take turns [default: concurrent]
    #[arg(long, value_name = "LOAD")]
    pub(super) load: Option<String>,

    /// The most transfers by each process [default: 1 in a snapshot, 2 in termination detection]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    transfers: Option<String>,

    /// What is proposed in a consensus: ids, binary or a list [default: ids]
    #[arg(long, value_name = "VALUES")]
    proposals: Option<String>,

    /// The votes in an atomic commit, as in yes,no,yes [default: all yes; a check tries every mix]
    #[arg(long, value_name = "VOTES")]
    votes: Option<String>,

    /// The most broadcasts by each sender [default: 1]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    broadcasts: Option<String>,

    /// Who broadcasts: names between commas [default: all]
    #[arg(long, value_name = "NAMES")]
    senders: Option<String>,

    /// The most reads and writes of a register by each process [default: 1]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    operations: Option<String>,

    /// Who may write the register: names between commas [default: all]
    #[arg(long, value_name = "NAMES")]
    writers: Option<String>,

    /// The most inputs that each process gets from a problem of your own, apart from owed ones [default: 1]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    inputs: Option<String>,

    /// patient, for timers that expire only when nothing else is owed, or any [default: as the algorithm assumes]
    #[arg(long, value_name = "KIND")]
    timers: Option<String>,

    /// What a crash loses of what its process has sent: in-flight, or nothing [default: in-flight]
    #[arg(long, value_name = "WHAT")]
    crash_loses: Option<String>,

    /// For a check of safety alone: any, for any number of faults of every kind; channels, for all but crashes
    #[arg(long, value_name = "KINDS")]
    faults: Option<String>,

    /// For a check: let the failure detector suspect a live process up to K times [default: 1 if it is eventual]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    suspicions: Option<String>,

    /// For a check: lose up to K messages, at every possible point
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    losses: Option<String>,

    /// For a check: double up to K messages
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    duplicates: Option<String>,

    /// For a check: have up to K crashes
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    crashes: Option<String>,

    /// For a check: let up to K of the crashes end in a restart
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    restarts: Option<String>,

    /// For a check: have at most K processes down at once
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    down: Option<String>,

    /// Make up to K processes Byzantine: a check tries every such set, and a run draws K
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    liars: Option<String>,
    /// Make just these processes Byzantine: names between commas
    #[arg(long, value_name = "NAMES")]
    lying: Option<String>,
    /// In shared state, who moves in one step: central, distributed or synchronous [default: as the algorithm assumes]
    #[arg(long, value_name = "KIND")]
    daemon: Option<String>,
    /// Seeds random networks, ids, delays, choices and faults [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) seed: Option<String>,
}

impl Setting {
    fn given(&self) -> [(&'static str, &Option<String>); 27] {
        [
            ("channels", &self.channels),
            ("initiators", &self.initiators),
            ("ids", &self.ids),
            ("requests", &self.requests),
            ("requesters", &self.requesters),
            ("load", &self.load),
            ("transfers", &self.transfers),
            ("proposals", &self.proposals),
            ("votes", &self.votes),
            ("broadcasts", &self.broadcasts),
            ("senders", &self.senders),
            ("operations", &self.operations),
            ("writers", &self.writers),
            ("inputs", &self.inputs),
            ("timers", &self.timers),
            ("crash-loses", &self.crash_loses),
            ("faults", &self.faults),
            ("suspicions", &self.suspicions),
            ("losses", &self.losses),
            ("duplicates", &self.duplicates),
            ("crashes", &self.crashes),
            ("restarts", &self.restarts),
            ("down", &self.down),
            ("liars", &self.liars),
            ("lying", &self.lying),
            ("daemon", &self.daemon),
            ("seed", &self.seed),
        ]
    }

    pub(super) fn gives(&self, option: &str) -> bool {
        self.given().iter().any(|(name, value)| *name == option && value.is_some())
    }

    pub(super) fn seed(&self) -> Result<u64> {
        self.seed
            .as_ref()
            .map_or(Ok(0), |seed| whole(seed, u64::MAX).map_err(|error| error.at("--seed")))
    }

    pub(super) fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        self.given().into_iter().try_for_each(|(option, value)| set(scenario, option, value))
    }

    /// Notes on the options that were set for a problem that has no use for them.
    pub(super) fn unused(&self, algorithm: &Algorithm) -> Vec<String> {
        let (problem, name) = (algorithm.problem(), algorithm.problem_name());
        let has_clients =
            matches!(problem.descriptor().demand, Demand::Operations | Demand::Inputs);
        let given = ["requests", "requesters", "load"].into_iter();
        let given =
            given.filter(|&option| self.gives(option) && !(has_clients && option == "requesters"));
        let flags: Vec<String> = given.map(|option| format!("--{option}")).collect();
        let requests = (!problem.descriptor().has_requests() && !flags.is_empty())
            .then(|| say!("option-only-for-exclusion", flags = text::list(flags, 3)));
        let transfers = (problem.descriptor().needs().transfers.is_none()
            && self.gives("transfers"))
        .then(|| say!("option-transfers-unused"));
        let demands = [
            Demand::Proposals,
            Demand::Votes,
            Demand::Broadcasts,
            Demand::Operations,
            Demand::Inputs,
        ];
        let foreign = demands
            .into_iter()
            .filter(|&demand| demand != problem.descriptor().demand)
            .flat_map(Demand::options);
        let foreign = foreign
            .filter(|option| self.gives(option))
            .map(|option| say!("option-unused-by-problem", name, option));
        requests.into_iter().chain(transfers).chain(foreign).collect()
    }

    pub(super) fn words(&self) -> Vec<String> {
        typed(self.given())
    }
}

/// The delays and the faults of a simulated run.
#[derive(Args, Clone)]
#[command(next_help_heading = "Simulation")]
pub(super) struct Simulating {
    /// uniform:A..B, unit, exponential:MEAN or weights [default: uniform:1..10]
    #[arg(long, value_name = "DELAY")]
    delay: Option<String>,

    /// Lose each message with this chance, as in 0.1
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    lose: Option<String>,

    /// Double each message with this chance
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    duplicate: Option<String>,

    /// Crash a process: 2@15, or 2@15..40 to restart it at time 40; may be repeated
    #[arg(long, value_name = "NAME@TIME")]
    crash: Vec<String>,
}

impl Simulating {
    fn given(&self) -> [(&'static str, Option<String>); 4] {
        [
            ("delay", self.delay.clone()),
            ("lose", self.lose.clone()),
            ("duplicate", self.duplicate.clone()),
            ("crash", (!self.crash.is_empty()).then(|| self.crash.join(","))),
        ]
    }

    pub(super) fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        self.given().iter().try_for_each(|(option, value)| set(scenario, option, value))
    }

    pub(super) fn words(&self) -> Vec<String> {
        self.given().iter().flat_map(|(option, value)| typed([(option, value)])).collect()
    }
}

fn set(scenario: &mut Scenario, option: &str, value: &Option<String>) -> Result<()> {
    let set = value.as_ref().map_or(Ok(()), |value| scenario.set(option, value));
    set.map_err(|error| error.at(format_args!("--{option}")))
}

/// The options that were given, as they would be typed.
pub(super) fn typed<const N: usize>(options: [(&str, &Option<String>); N]) -> Vec<String> {
    let words = |(option, value): (&str, &Option<String>)| match value {
        Some(value) if value.starts_with('-') => vec![format!("--{option}={value}")],
        Some(value) => vec![format!("--{option}"), value.clone()],
        None => Vec::new(),
    };
    options.into_iter().flat_map(words).collect()
}

/// `--lang` as it would be typed, if it was given.
pub(super) fn typed_language(language: Option<Language>) -> Vec<String> {
    typed([("lang", &language.map(|language| language.code().to_owned()))])
}

/// Whether to share independent jobs between machines.
#[derive(Args)]
pub(super) struct Sharing {
    /// Share the work over the ranks of mpirun
    #[arg(long, value_name = "MEANS", value_parser = ["mpi"], ignore_case = true)]
    over: Option<String>,
}

impl Sharing {
    pub(super) fn ranks(&self) -> Result<Option<Ranks>> {
        self.over.as_ref().map(|_| Ranks::join()).transpose()
    }
}

/// Under MPI, has the ranks agree on whether all are prepared. If one has an error, only the first
/// rank reports it, and the others get `None`.
pub(super) fn agreed<T>(ranks: Option<&Ranks>, prepared: Result<T>) -> Result<Option<T>> {
    match ranks {
        Some(ranks) => ranks.agree(prepared),
        None => prepared.map(Some),
    }
}

/// When to give up, with the verdict "incomplete".
#[derive(Args, Clone)]
#[command(next_help_heading = "Limits")]
pub(super) struct Limiting {
    /// Steps in a run [default: 10 million, and more on a large network]
    #[arg(long, value_name = "N", value_parser = count)]
    pub(super) max_steps: Option<u64>,

    /// Real time, as in 30 (seconds), 500ms or 2h [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = time)]
    max_time: Option<Duration>,

    /// Memory, as in 500MB or 4GiB [default: half the machine's, at most 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    max_memory: Option<u64>,
}

impl Limiting {
    /// The limit on time for each check, in a command that makes several.
    pub(super) fn time_for_each(&self) -> Duration {
        self.max_time.unwrap_or(Duration::from_secs(30))
    }

    /// These options as they would be typed, with the defaults for each of several checks.
    pub(super) fn words_for_each(&self) -> Vec<String> {
        let time = self.time_for_each().as_secs_f64().to_string();
        let memory = format!("{}B", self.max_memory.unwrap_or(1_000_000_000));
        typed([
            ("max-steps", &self.max_steps.map(|steps| steps.to_string())),
            ("max-time", &Some(time)),
            ("max-memory", &Some(memory)),
        ])
    }

    /// The limits on time and memory, for work that has no scenario.
    pub(super) fn limits(&self) -> Limits {
        Limits { time: self.max_time, memory_bytes: self.max_memory, ..Limits::default() }
    }

    pub(super) fn apply(&self, scenario: &mut Scenario) {
        let limits = &mut scenario.limits;
        (limits.steps, limits.time, limits.memory_bytes) =
            (self.max_steps, self.max_time, self.max_memory);
    }
}

pub(super) fn count(written: &str) -> Result<u64> {
    whole(written, u64::MAX)
}

fn time(written: &str) -> Result<Duration> {
    let time = match written.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(written).ok(),
    };
    time.ok_or_else(|| Error::new(say!("option-not-a-time")))
}

/// Reads a size. A bare number is megabytes if it is below a million, and bytes otherwise.
fn memory(written: &str) -> Result<u64> {
    match written.parse::<u64>() {
        Ok(megabytes @ ..1_000_000) => Ok(megabytes * 1_000_000),
        _ => match written.parse::<bytesize::ByteSize>() {
            Ok(size) => Ok(size.as_u64()),
            Err(_) => refuse!("option-not-a-size"),
        },
    }
}
