//! `jeton agent`: one member's part in the lock.

use std::path::PathBuf;

use clap::Args;

use super::cluster::config_path;
use super::lock::runtime;
use super::{Status, output};
use crate::error::Result;
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  jeton agent --config lab/a.toml
  jeton agent --config /etc/jeton/a.toml --allow-group";

/// Serve `jeton lock` on this member of a cluster, until stopped
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Agent {
    /// This member's file, from `jeton cluster init` [default: $JETON_CONFIG]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Let the socket's group lock too, and not only the agent's user
    #[arg(long)]
    allow_group: bool,
}

impl Agent {
    pub(super) fn execute(&self) -> Result<Status> {
        let file = config_path(&self.config)?;
        let mode = if self.allow_group { 0o660 } else { 0o600 };
        let log = |line: &str| output::aside(&format!("{}\n", printable(line)));
        match runtime()?.block_on(crate::lock::serve(&file, mode, log))? {}
    }
}
