//! `jeton draw`: figures of a run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::subject::Origin;
use super::subject::Subject;
use super::{Status, output, supervision};
use crate::api::{Algorithm, Run};
use crate::causality::Events;
use crate::draw::figure::states;
use crate::draw::figure::{Figure, Format, Options, Stamps, StepRange};
use crate::draw::focus;
use crate::error::{Error, Result, cannot_write, refuse};
use crate::model::name::composed;
use crate::report;
use crate::text;
use crate::trace::recording::Message;
use crate::view::{self, Scene};

const EXAMPLES: &str = "\
Examples:
  jeton draw ricart-agrawala --on complete:3 -o mutex.svg
  jeton draw echo --on grid:3x4 --network -o tree.tex
  jeton draw lamport-mutex --on complete:3 --show kind,date --frames -o slide.svg
  jeton draw exam.diagram --stamps blank-vector --title '' -o exam.tex
  jeton draw exam.diagram --cut b,d --cut a,e -o cuts.svg
  jeton draw echo --on grid:4x4 --steps 10..30 -o part.svg
  jeton draw dijkstra --on ring:3 --states -o states.svg
  jeton draw run.trace -o run.html";

/// Draw a run, a log or a typed diagram
#[derive(Args, Clone)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    /// The file to write: .svg, .tex (TikZ), .dot (the network), .html (a replay) or .log (ShiViz)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Draw the network and its outcome, in place of the space-time diagram
    #[arg(long)]
    network: bool,

    /// Draw the graph of all configurations of an algorithm with shared state, and mark the legitimate ones
    #[arg(long, conflicts_with_all = ["network", "stamps", "hide", "steps", "cut", "frames"])]
    states: bool,

    /// Stamp each event, or leave blanks for an exercise
    #[arg(long, value_name = "KIND", ignore_case = true)]
    stamps: Option<Stamps>,

    /// Put these variables on the figure, such as kind,date
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    show: Vec<String>,

    /// Leave out the arrows of these messages or layers, such as Tick,rb
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    hide: Vec<String>,

    /// Draw only these steps, counted from 1: 10..40, 10.. or ..40
    #[arg(long, value_name = "A..B")]
    steps: Option<StepRange>,

    /// Draw a cut. Give the last event of each process that has one inside, or how many events of
    /// every process are inside. Repeat it for several cuts
    #[arg(long, value_name = "EVENTS")]
    cut: Vec<String>,

    /// Write one figure for each step, numbered: slide-01.svg, slide-02.svg and so on
    #[arg(long)]
    frames: bool,

    /// The figure's title, or '' for none [default: the algorithm and the network]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    subject: Subject,
}

impl ValueEnum for Stamps {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Lamport,
            Self::Vector,
            Self::Both,
            Self::BlankLamport,
            Self::BlankVector,
            Self::Blank,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Lamport => "lamport".into(),
            Self::Vector => "vector".into(),
            Self::Both => "both".into(),
            Self::BlankLamport => "blank-lamport".into(),
            Self::BlankVector => "blank-vector".into(),
            Self::Blank => PossibleValue::new("blank").alias("blank-both"),
        })
    }
}

impl Draw {
    pub(super) fn execute(&self, algorithms: &[Algorithm]) -> Result<Status> {
        let (draw, algorithms) = (self.clone(), algorithms.to_vec());
        supervision::drawing(&self.subject.limits(), move || draw.write_files(&algorithms))?;
        Ok(Status::Holds)
    }

    fn write_files(&self, algorithms: &[Algorithm]) -> Result<()> {
        let names = self.show.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        let mut options = Options {
            network: self.network,
            stamps: self.stamps,
            show: names.map(|name| composed(name).into_owned()).collect(),
            frames: self.frames,
            title: self.title.clone(),
            steps: self.steps,
            // Their counts are filled in once the run is known.
            cuts: vec![Vec::new(); self.cut.len()],
        };
        let inputs = self.subject.origin(algorithms)?.inputs();
        options.check(Format::of(&self.output)?)?;
        let check_not_input =
            |path: &Path| output::check_distinct(&inputs, &[("-o", &Some(path.into()))]);
        if !self.frames {
            check_not_input(&self.output)?;
        }
        if self.states {
            let Origin::Run(name, running) = self.subject.origin(algorithms)? else {
                refuse!("draw-states-needs-algorithm")
            };
            let plan = running.plan(algorithms, &name)?;
            let mut graph =
                plan.algorithm.definition.configurations(&plan.scenario, &options.show)?;
            graph.title = options.title.unwrap_or(graph.title);
            return save(&self.output, &states::document(&graph, Format::of(&self.output)?)?);
        }
        let mut scene = self.subject.loaded(algorithms, false)?.scene;
        output::aside(&report::notes(&scene.notes));
        if !self.cut.is_empty() {
            let cuts =
                Events::new(&scene.recording).cuts(&self.cut).map_err(|error| error.at("--cut"))?;
            options.cuts = cuts.into_iter().map(|cut| cut.counts).collect();
        }
        let kind =
            |message: &Message| message.text.split('(').next().unwrap_or_default().to_owned();
        let kinds = BTreeSet::from_iter(scene.recording.messages.iter().map(kind));
        let kinds = Vec::from_iter(kinds.iter().map(String::as_str));
        let hidden = focus::names(&self.hide, "message", Some(&kinds))
            .map_err(|error| error.at("--hide"))?;
        if !hidden.is_empty() && (self.stamps.is_some() || !self.cut.is_empty()) {
            return Err(
                Error::new(say!("draw-hide-conflicts")).with_help(say!("draw-hide-conflicts-help"))
            );
        }
        scene
            .recording
            .messages
            .retain(|message| !hidden.iter().any(|hidden| focus::is_named(&kind(message), hidden)));
        if self.frames {
            self.write_frames(&scene, &options, check_not_input)
        } else {
            save(&self.output, &document(&scene, &options, Format::of(&self.output)?)?)
        }
    }

    /// Writes one file for each frame, or none at all if `check_not_input` refuses one of their names.
    fn write_frames(
        &self,
        scene: &Scene,
        options: &Options,
        check_not_input: impl Fn(&Path) -> Result<()>,
    ) -> Result<()> {
        let format = Format::of(&self.output)?;
        let figure = Figure::new(&scene.recording, &scene.places, options, format)?;
        let last = scene.recording.steps.len();
        let path = |frame: usize| numbered(&self.output, frame, last);
        figure.frames().try_for_each(|frame| check_not_input(&path(frame)))?;
        figure.frames().try_for_each(|frame| save(&path(frame), &figure.document(frame)))?;
        let stale = Some(path(last + 1)).filter(|next| next.exists());
        let stale = stale.map(|next| say!("draw-stale-frame", file = next.display()));
        output::aside(&report::notes(&Vec::from_iter(figure.note().into_iter().chain(stale))));
        let frames = figure.frames();
        let [first, last] = [frames.start, frames.end - 1].map(path);
        let written = say!(
            "draw-frames-written",
            n = frames.len(),
            first = first.display(),
            last = last.display()
        );
        output::text(&format!("{}\n", text::printable(&written)))
    }
}

/// Refuses a file for `--draw` whose format is unknown, before any work is done.
pub(super) fn check_format(path: &Path) -> Result<()> {
    Format::of(path).map(drop)
}

/// `--draw FILE`: the figure of `run` with every option at its default.
pub(super) fn short_cut(path: &Path, run: &Run) -> Result<()> {
    let (format, own) = (Format::of(path)?, run.clone());
    let drawn = supervision::drawing(&run.trace_limits, move || {
        document(&Scene::of(&own, Vec::new())?, &Options::default(), format)
    });
    save(path, &drawn?)
}

fn document(scene: &Scene, options: &Options, format: Format) -> Result<String> {
    if format == Format::Html {
        return Ok(view::offline_page(scene));
    }
    let figure = Figure::new(&scene.recording, &scene.places, options, format)?;
    output::aside(&report::notes(figure.note().as_slice()));
    Ok(figure.document(figure.frames().end - 1))
}

/// `slide.svg` as `slide-07.svg`, padded so that the names sort.
fn numbered(path: &Path, frame: usize, last: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:0width$}.", width = last.to_string().len().max(2)));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

pub(super) fn save(path: &Path, document: &str) -> Result<()> {
    output::file(path, |file| {
        let written = file.write_all(document.as_bytes()).and_then(|()| file.flush());
        written.map_err(cannot_write)
    })
}
