//! `jeton cluster init`: a private file for each member.

use std::env;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Status, output};
use crate::cluster::{Config, Member};
use crate::error::{Error, Result};
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  jeton cluster init lab a=10.0.0.1:7000 b=10.0.0.2:7000 c=pc3.example:7000
  jeton cluster init demo a=127.0.0.1:7001 b=127.0.0.1:7002";

/// Set up machines for `jeton node` and `jeton lock`
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Cluster {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a private file for each member, with its keys and everyone's address
    #[command(after_help = EXAMPLES)]
    Init {
        /// The folder to write DIR/NAME.toml in
        dir: PathBuf,

        /// The members, in the order of their process numbers
        #[arg(value_name = "NAME=HOST:PORT", required = true)]
        members: Vec<Member>,
    },
}

impl Cluster {
    pub(super) fn execute(&self) -> Result<Status> {
        let Action::Init { dir, members } = &self.action;
        let paths = Config::init(dir, members)?;
        let lines: String =
            paths.iter().map(|path| format!("{}\n", printable(&path.to_string_lossy()))).collect();
        output::text(&lines)?;
        output::aside(&(say!("cluster-files-written") + "\n"));
        Ok(Status::Holds)
    }
}

/// The member's file: the one `given`, or else that of `JETON_CONFIG`.
pub(super) fn config_path(given: &Option<PathBuf>) -> Result<PathBuf> {
    let inherited = || env::var_os("JETON_CONFIG").filter(|path| !path.is_empty());
    given
        .clone()
        .or_else(|| inherited().map(PathBuf::from))
        .ok_or_else(|| Error::new(say!("cluster-no-file")).with_help(say!("cluster-no-file-help")))
}
