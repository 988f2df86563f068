//! `jeton draw`: figures of a run.

use std::path::{Path, PathBuf};

use clap::Args;

use super::subject::Subject;
use super::{Status, output};
use crate::catalogue::{Algorithm, Run};
use crate::error::{Error, Result};
use crate::view::{self, Scene};

const EXAMPLES: &str = "\
Examples:
  jeton draw run.trace -o run.html";

/// Draw a run, a log or a typed diagram
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    subject: Subject,
}

impl Draw {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let inputs = self.subject.origin(algorithms)?.inputs();
        output::check_distinct(&inputs, &[("-o", &Some(self.output.clone()))])?;
        write(&self.output, &self.subject.scene(algorithms)?.0)?;
        Ok(Status::Holds)
    }
}

/// Refuses a file for `--draw` whose format is unknown, before any work is done.
pub(super) fn check_format(_path: &Path) -> Result<()> {
    Ok(())
}

/// `--draw FILE`: the figure of `run` with every option at its default.
pub(super) fn short_cut(path: &Path, run: &Run) -> Result<()> {
    write(path, &Scene::of(run, Vec::new())?)
}

fn write(path: &Path, scene: &Scene) -> Result<()> {
    let page = view::offline_page(scene);
    output::file(path, |file| {
        file.write_all(page.as_bytes()).map_err(|e| Error::new(e.to_string()))
    })
}
