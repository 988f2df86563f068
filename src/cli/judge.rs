//! `jeton judge`: whether a recorded history is linearizable.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::Limiting;
use super::{Status, draw, output};
use crate::api::library::{self, Shelves};
use crate::api::{Listing, PROBLEMS};
use crate::draw::figure::{Format, intervals};
use crate::error::{Error, Result, refuse};
use crate::history::{self, Judgement, Object};
use crate::listing::Sequential;
use crate::model::limits::Watch;
use crate::{file, report, text};

const EXAMPLES: &str = "\
Examples:
  jeton judge history.edn --object cas-register
  jeton judge history.edn --object cas-register --draw violation.svg";

/// Say whether the operations that a real system has recorded are linearizable
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("max_steps", |steps| steps.hide(true)))]
pub(super) struct Judge {
    /// A history as Jepsen writes it: in EDN, in JSON, or as lines of its log
    #[arg(value_name = "FILE")]
    history: PathBuf,

    /// cas-register, kv, queue, or a .jeton file with an object of your own
    #[arg(long, value_name = "NAME")]
    object: String,

    /// Give a constant of the object another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,

    /// Write the timeline of the violation, if there is one: .svg or .tex
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limiting: Limiting,
}

impl Judge {
    fn object(&self) -> Result<Object> {
        let (name, path) = (self.object.to_lowercase(), Path::new(&self.object));
        let is_object = |text: &&str| text.contains("\nobject ");
        let text = match library::problem(if name == "register" { "cas-register" } else { &name })
            .filter(is_object)
        {
            _ if name == "kv" => return Ok(Object::store()),
            Some(text) => text.to_owned(),
            None if path.exists() || path.extension().is_some() => library::text(path)?,
            None => {
                let error = Error::new(say!("judge-unknown-object", name = text::excerpt(&name)));
                let known = PROBLEMS.iter().filter(|own| is_object(&own.1)).map(|own| own.0);
                return Err(error.suggesting(&name, known));
            }
        };
        Listing::new(&text).language().follow();
        let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        let settings: Vec<_> = self
            .set
            .iter()
            .map(|setting| Listing::setting(setting).map(owned))
            .collect::<Result<_>>()?;
        Sequential::new(&self.object, &text, &Shelves::beside(Some(path)), &settings)
            .map(Object::of_listing)
    }

    pub(super) fn execute(&self) -> Result<Status> {
        let mut object = self.object()?;
        let inputs = [
            ("the history", Some(self.history.clone())),
            ("--object", Some(self.object.clone().into())),
        ];
        output::check_distinct(&inputs, &[("--draw", &self.draw)])?;
        let format = self.draw.as_deref().map(Format::of).transpose()?;
        if format.is_some_and(|format| !matches!(format, Format::Svg | Format::Tikz)) {
            refuse!("judge-timeline-format");
        }
        let (mut watch, name) =
            (Watch::start(&self.limiting.limits()), self.history.display().to_string());
        let text = file::decode(
            &self.history,
            &file::read(&self.history, history::MAX_MIB)?,
            encoding_rs::UTF_8,
        )?;
        let mut history = history::operations(&name, &text)?;
        history::separate_keys(&object, &name, &mut history)?;
        let judgement = history::judge(&mut object, &name, &history, &mut watch)?;
        let written = match (self.draw.as_ref().zip(format), &judgement) {
            (Some((path, format)), Judgement::Violated(excerpt)) => {
                let (rows, failing, caption) = report::history::timeline(excerpt);
                draw::save(path, &intervals::document(&rows, failing, &caption, format))
            }
            (Some((path, _)), _) => {
                output::aside(&report::notes(&[say!(
                    "judge-nothing-to-draw",
                    file = path.display()
                )]));
                Ok(())
            }
            (None, _) => Ok(()),
        };
        match self.json {
            true => output::json(&report::history::json(&self.object, &history, &judgement))?,
            false => {
                output::text(&report::history::report(&name, &self.object, &history, &judgement))?
            }
        }
        written.map(|()| report::history::verdict(&judgement).into())
    }
}
