//! What `draw` and `view` show: a run made for the purpose, or one that a file records.

use std::path::{Path, PathBuf};

use clap::Args;

use super::logs::LogReading;
use super::running::{Plan, Running};
use crate::api::Algorithm;
use crate::error::{Error, Result};
use crate::model::limits::Limits;
use crate::view::{self, Handler, Loaded, Scene};

#[derive(Args, Clone)]
pub(super) struct Subject {
    /// A name from `jeton list` or a .jeton file, to run; or a trace, a .schedule, a ShiViz or
    /// GoVector log, or a .diagram
    #[arg(value_name = "ALGO|FILE", required_unless_present_any = ["schedule", "exec"])]
    name: Option<String>,

    #[command(flatten)]
    running: Running,

    #[command(flatten)]
    logs: LogReading,
}

/// Where the steps come from.
pub(super) enum Origin {
    /// An algorithm by name or path, and how to run it.
    Run(String, Box<Running>),
    File(PathBuf),
}

impl Origin {
    /// The files that may be read, each with the option that names it.
    pub(super) fn inputs(&self) -> Vec<(&'static str, Option<PathBuf>)> {
        match self {
            Self::Run(name, running) => {
                [&running.inputs(name)[..], &[("the model", running.saved_model())]].concat()
            }
            Self::File(path) => vec![("the input", Some(path.clone()))],
        }
    }
}

impl Subject {
    pub(super) fn limits(&self) -> Limits {
        self.running.limits()
    }

    pub(super) fn origin(&self, algorithms: &[Algorithm]) -> Result<Origin> {
        let run = |running: Running, name| {
            let name = running.name(name)?;
            running.follow(algorithms, &name);
            Ok(Origin::Run(name, Box::new(running)))
        };
        let Some(name) = self.name.as_deref() else { return run(self.running.clone(), None) };
        let path = Path::new(name);
        let extension = path.extension().map(|text| text.to_string_lossy().to_lowercase());
        let is_file = path.exists() || extension.is_some() || name.contains(['/', '\\']);
        match extension.as_deref() {
            Some("schedule") => run(self.running.following(path), None),
            Some("jeton") => run(self.running.clone(), Some(name)),
            _ if self.running.has_program() => run(self.running.clone(), Some(name)),
            _ if !is_file || Algorithm::find(algorithms, name).is_ok() => {
                run(self.running.clone(), Some(name))
            }
            _ => match self.running.words().first() {
                Some(flag) => Err(Error::new(say!("subject-flag-needs-algorithm", flag))
                    .with_help(say!("subject-flag-needs-algorithm-help", name))),
                None => Ok(Origin::File(path.to_owned())),
            },
        }
    }

    /// If `may_stop_short`, a schedule that no longer fits its listing is followed as far as possible.
    pub(super) fn loaded(&self, algorithms: &[Algorithm], may_stop_short: bool) -> Result<Loaded> {
        let (name, running) = match self.origin(algorithms)? {
            Origin::Run(name, running) => (name, running),
            Origin::File(path) => {
                let (recording, notes) = self.logs.recording(&path)?;
                return Ok(Loaded { scene: Scene::new(recording, notes)?, handler: None });
            }
        };
        let mut plan = running.plan(algorithms, &name)?;
        view::confine(&mut plan.scenario)?;
        let strict =
            (plan.schedule.is_some() && !may_stop_short).then(|| plan.run()).transpose()?;
        let search = running.search();
        let Plan { algorithm, scenario, schedule, notes } = plan;
        let handler = Handler { algorithm, scenario, search, notes };
        let scene = match strict {
            Some(run) => Scene::of(&run, handler.notes.clone())?,
            None => handler.first_scene(schedule.as_ref())?,
        };
        Ok(Loaded { scene, handler: Some(handler) })
    }
}
