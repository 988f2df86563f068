//! `jeton view`: a run in the browser.

use std::io::IsTerminal;

use clap::Args;
use serde_json::json;

use super::subject::{Origin, Subject};
use super::{Status, output, supervision};
use crate::api::Algorithm;
use crate::error::Result;
use crate::grading::archive;
use crate::report;
use crate::trace::FORMAT;
use crate::view::{Server, Watched};

const EXAMPLES: &str = "\
Examples:
  jeton view ricart-agrawala --requests 2
  jeton view echo --on roads.graphml
  jeton view mine.jeton --on ring:5
  jeton view bug.schedule
  jeton view run.trace --no-open --port 8000";

/// Show a run in the browser, where you can also pick each step yourself
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct View {
    /// Serve on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,

    /// Only print the address. A browser is opened only from a terminal anyway
    #[arg(long)]
    no_open: bool,

    /// Print the address as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

impl View {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let origin: Origin = self.subject.origin(algorithms)?;
        let paths = origin.inputs().into_iter().filter_map(|(_, path)| path);
        let watched =
            paths.map(|path| archive::around(&path).unwrap_or(&path).to_owned()).collect();
        let (subject, algorithms) = (self.subject.clone(), algorithms.to_vec());
        let watched = Watched::new(watched, move || {
            let (subject, algorithms) = (subject.clone(), algorithms.clone());
            supervision::drawing(&subject.limits(), move || subject.loaded(&algorithms, true))
        });
        match watched.loaded() {
            // Errors in a listing are shown on the page, so the user can fix them while the viewer runs.
            Err(error) if error.details().is_empty() => return Err(error),
            Err(error) => output::error(&error),
            Ok(loaded) => output::aside(&report::notes(&loaded.scene.notes)),
        }
        let server = Server::bind(self.port.unwrap_or(0))?;
        let url = server.url();
        match self.json {
            true => output::json(&json!({ "format": FORMAT, "url": url })),
            false => output::text(&(say!("view-address", url) + "\n")),
        }?;
        let opens = !self.no_open && std::io::stdout().is_terminal();
        if opens && open::that_detached(&url).is_err() {
            output::aside(&report::notes(&[say!("view-no-browser")]));
        }
        server.serve(watched).map(|()| Status::Holds)
    }
}
