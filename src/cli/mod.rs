//! The commands. Each returns an exit status, or an error that is printed here.

#[cfg(unix)]
mod agent;
mod arguments;
mod causality;
mod check;
mod choice;
mod cluster;
mod completions;
mod delivery;
mod destination;
mod draw;
mod faults;
mod focusing;
mod judge;
mod list;
#[cfg(unix)]
mod lock;
#[cfg(unix)]
mod lock_status;
mod logs;
mod lsp;
mod manual;
mod network;
mod node;
mod output;
mod peer;
mod run;
mod running;
mod show;
mod subject;
mod supervision;
mod sweep;
mod view;

use std::process::ExitCode;

use clap::builder::PossibleValue;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::api::Algorithm;
use crate::error::Result;
use crate::problem::Verdict;
use crate::text::Language;

const EXAMPLES: &str = "\
Examples:
  jeton list
  jeton run echo --on grid:2x3
  jeton run carvalho-roucairol --on complete:3 --requests 2
  jeton check ricart-agrawala --on complete:4 --costs
  jeton show echo -o mine.jeton && jeton check mine.jeton
  jeton sweep lamport-mutex ricart-agrawala --on complete:2..16 --plot costs.svg
  jeton view ricart-agrawala
  jeton draw echo --on ring:5 -o echo.svg
  jeton causality exam.diagram
  jeton network roads.graphml
  jeton run echo --on ring:5 --over tcp

Exit codes:
  0  every property holds    2  bad usage or input
  1  one is violated         3  incomplete: a limit came first";

/// A workbench for message-passing distributed algorithms
#[derive(Parser)]
#[command(name = "jeton", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The language of messages. By default it is the listing's, and English with --json or --csv
    #[arg(long, global = true, value_name = "LANG", ignore_case = true, help_heading = "Messages")]
    lang: Option<Language>,
}

impl ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::English, Self::French]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.code()))
    }
}

impl Cli {
    /// Reads the command line, and imposes the language that it asks for.
    fn read() -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches()?;
        let cli = Self::from_arg_matches(&matches)?;
        let has = |flag| {
            let options = matches.subcommand().map(|(_, options)| options.try_get_one(flag));
            matches!(options, Some(Ok(Some(true))))
        };
        // A program that reads a whole class's reports should not meet two languages.
        let for_programs = (has("json") || has("csv")).then_some(Language::English);
        cli.lang.or(for_programs).into_iter().for_each(Language::impose);
        Ok(cli)
    }
}

#[derive(Subcommand)]
enum Command {
    List(list::List),
    Show(show::Show),
    Run(Box<run::Run>),
    Check(Box<check::Check>),
    Faults(Box<faults::Faults>),
    Judge(judge::Judge),
    Sweep(Box<sweep::Sweep>),
    View(Box<view::View>),
    Draw(Box<draw::Draw>),
    Causality(causality::Causality),
    Network(network::Network),
    Cluster(cluster::Cluster),
    Node(Box<node::Node>),

    #[cfg(unix)]
    Agent(agent::Agent),
    #[cfg(unix)]
    Lock(lock::Lock),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
    Man(manual::Manual),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Holds = 0,
    Violated = 1,
    BadInput = 2,
    Incomplete = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Holds => Self::Holds,
            Verdict::Violated => Self::Violated,
            Verdict::Incomplete | Verdict::Waived => Self::Incomplete,
        }
    }
}

/// Runs the `jeton` command line, with `algorithms` added to the catalogue.
///
/// One of yours hides a catalogue entry of the same name.
///
/// ```no_run
/// # fn my_algorithm() -> jeton::Algorithm { jeton::Algorithm::named("echo").unwrap() }
/// fn main() -> std::process::ExitCode {
///     jeton::main([my_algorithm()])
/// }
/// ```
pub fn main(algorithms: impl IntoIterator<Item = Algorithm>) -> ExitCode {
    let algorithms: Vec<Algorithm> = algorithms.into_iter().collect();

    // clap does not know this command, because it would offer even a hidden one for completion.
    if std::env::args_os().skip(1).eq([peer::COMMAND]) {
        return exit_code(peer::execute(&algorithms));
    }
    let cli = match Cli::read() {
        Ok(cli) => cli,
        #[cfg(unix)]
        Err(misuse) if lock::is_misused(&misuse) => return lock::misused(&misuse),
        Err(misuse) => misuse.exit(),
    };
    let all = || Algorithm::with_catalogue(&algorithms);
    let status = match cli.command {
        Command::List(list) => list.execute(&all()),
        Command::Show(show) => show.execute(&algorithms),
        Command::Run(run) => run.execute(&algorithms),
        Command::Check(check) => check.execute(&algorithms),
        Command::Faults(faults) => faults.execute(&all()),
        Command::Judge(judge) => judge.execute(),
        Command::Sweep(sweep) => sweep.execute(&algorithms),
        Command::View(view) => view.execute(&algorithms),
        Command::Draw(draw) => draw.execute(&algorithms),
        Command::Causality(causality) => causality.execute(),
        Command::Network(network) => network.execute(),
        Command::Cluster(cluster) => cluster.execute(),
        Command::Node(node) => node.execute(&algorithms),

        #[cfg(unix)]
        Command::Agent(agent) => agent.execute(),
        #[cfg(unix)]
        Command::Lock(lock) => return lock.execute(),
        Command::Lsp(lsp) => lsp.execute(),
        Command::Completions(completions) => completions.execute(Cli::command(), &all()),
        Command::Man(man) => man.execute(Cli::command()),
    };
    exit_code(status)
}

/// Prints the error, if a command has ended with one.
fn exit_code(status: Result<Status>) -> ExitCode {
    let status = status.unwrap_or_else(|error| {
        output::error(&error);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}
