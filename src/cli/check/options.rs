//! The options of `jeton check`.

use std::path::PathBuf;

use clap::Args;

use crate::check::Effort;
use crate::cli::arguments::{self, Limiting, Reading, Setting, Sharing, count};
use crate::cli::choice::Choice;
use crate::cli::focusing::Focusing;
use crate::text::Language;

const EXAMPLES: &str = "\
Examples:
  jeton check mine.jeton
  jeton check echo --on complete:5 --costs --effort quick
  jeton check lamport-mutex --on complete:2 --channels unordered --save bug.schedule
  jeton check ricart-agrawala --requests unbounded
  jeton check bfs-waves --on all:5
  jeton check chang-roberts --on ring:4 --ids all --costs
  jeton check submissions --like teacher.jeton --csv --feedback returned
  jeton check suzuki-kasami --on complete:20 --random 1000";

/// Check every schedule, and give a verdict on each property or a short counterexample
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Check {
    /// Names from `jeton list`, listings, or folders and zips of them. Several get a row each, and 30 s and 1 GB by default
    #[arg(value_name = "ALGO", required_unless_present = "exec")]
    pub(super) algorithms: Vec<PathBuf>,

    /// As for `run`; also all:N and trees:N, for every network or tree of up to N processes
    #[arg(long, value_name = "NETWORK")]
    pub(super) on: Option<String>,

    /// How far to go past the first case: quick, normal or thorough [default: normal]
    #[arg(long, value_name = "EFFORT", conflicts_with = "random")]
    pub(super) effort: Option<Effort>,

    /// With unbounded requests, make none while one of the requester's channels holds K messages
    /// [default: 2 where channels grow]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) backlog: Option<u16>,

    /// Also find the least and most messages, and count the outcomes
    #[arg(long)]
    pub(super) costs: bool,

    /// After a proof for every n, list the simple facts that hold in all its views
    #[arg(long, conflicts_with_all = ["on", "random"])]
    pub(super) explain: bool,

    /// Take N random schedules in place of all; finding nothing is "incomplete"
    #[arg(long, value_name = "N", value_parser = count, conflicts_with_all = ["costs", "save_worst"])]
    pub(super) random: Option<u64>,

    /// Write the counterexample's schedule, if there is one
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,

    /// Write the counterexample's trace, if there is one
    #[arg(long, value_name = "FILE")]
    pub(super) trace: Option<PathBuf>,

    /// Write the counterexample's figure, if there is one: .svg, .tex, .html, .dot or .log
    #[arg(long, value_name = "FILE")]
    pub(super) draw: Option<PathBuf>,

    /// Write a schedule that takes the most messages; implies --costs
    #[arg(long, value_name = "FILE")]
    pub(super) save_worst: Option<PathBuf>,

    /// Write a schedule that reaches the state which a `reachable` property asks for
    #[arg(long, value_name = "FILE")]
    pub(super) witness: Option<PathBuf>,

    /// Write an offline page for each file: its verdict, and any counterexample to step through
    #[arg(long, value_name = "FOLDER")]
    pub(super) feedback: Option<PathBuf>,

    #[command(flatten)]
    pub(super) focusing: Focusing,

    /// Plain search: take every step in every state
    #[arg(long)]
    pub(super) no_reduction: bool,

    /// Threads to search with [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) threads: Option<u16>,

    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,

    /// Print a row for each algorithm, as CSV
    #[arg(long, conflicts_with = "json")]
    pub(super) csv: bool,

    /// Print the grade and the report in this language, for the check of several algorithms that started this one
    #[arg(long, hide = true, value_name = "LANG")]
    pub(super) grade: Option<Language>,

    #[arg(from_global)]
    pub(super) lang: Option<Language>,

    #[command(flatten)]
    pub(super) sharing: Sharing,

    #[command(flatten)]
    pub(super) choice: Choice,

    #[command(flatten)]
    pub(super) setting: Setting,

    #[command(flatten)]
    pub(super) reading: Reading,

    #[command(flatten)]
    pub(super) limiting: Limiting,

    /// States found [default: as many as memory allows]
    #[arg(long, value_name = "N", value_parser = count)]
    pub(super) max_states: Option<u64>,
}

impl Check {
    /// The options that say what is checked and in which language, as they would be typed.
    pub(super) fn words(&self) -> Vec<String> {
        let random = self.random.map(|runs| runs.to_string());
        let network = arguments::typed([("on", &self.on)]);
        [
            self.choice.words(),
            network,
            self.reading.words(),
            self.setting.words(),
            arguments::typed([
                ("random", &random),
                ("effort", &self.effort.map(|effort| effort.to_string())),
                ("backlog", &self.backlog.map(|most| most.to_string())),
            ]),
            arguments::typed_language(self.lang),
        ]
        .concat()
    }
}
