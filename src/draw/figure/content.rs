//! What a figure is to show: the run, the user's options, and what follows from the two.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::canvas::Frames;
use super::cut::Cut;
use super::excerpt;
use super::font::Charset;
use super::options::{Format, Options, Stamps};
use super::variables::Variables;
use crate::error::{Result, refuse};

use crate::trace::recording::{Process, Recording, Step};

/// Longer names are abbreviated and given whole in footnotes, unless there are too many of them.
const LONGEST_NAME: usize = 28;
const MAX_FOOTNOTES: usize = 6;

pub(super) struct Content<'a> {
    /// The whole run, from which stamps and the numbers of steps come.
    pub(super) run: &'a Recording,
    /// The run up to the last step drawn. It keeps earlier steps, but not their messages.
    pub(super) recording: Cow<'a, Recording>,
    /// The positions of the steps that are drawn.
    pub(super) steps: Range<usize>,
    pub(super) cuts: Vec<Cut>,
    pub(super) places: &'a [[f64; 2]],
    pub(super) options: &'a Options,
    pub(super) variables: Variables<'a>,
    pub(super) charset: Charset,
    /// Whether the network is drawn, in place of the space-time diagram.
    pub(super) is_network: bool,
    /// The processes whose names are abbreviated.
    pub(super) footnotes: Vec<usize>,
    /// The frames that will be written: only the last, or with `--frames` one for each step drawn.
    pub(super) frames: Frames,
}

impl<'a> Content<'a> {
    pub(super) fn new(
        run: &'a Recording,
        places: &'a [[f64; 2]],
        options: &'a Options,
        format: Format,
    ) -> Result<Self> {
        let length = run.steps.len();
        let steps = options.steps.map_or(Ok(0..length), |range| range.positions(length))?;
        let recording = excerpt::recording(run, &steps);
        options.check_size(format, &recording, steps.len())?;
        if options.frames && steps.is_empty() {
            refuse!("figure-no-frames");
        }
        let is_long = |process: &Process| process.shown.chars().count() > LONGEST_NAME;
        let long = Some(recording.processes.iter().positions(is_long).collect_vec());
        Ok(Self {
            footnotes: long.filter(|long| long.len() <= MAX_FOOTNOTES).unwrap_or_default(),
            variables: Variables::new(run, &options.show)?,
            charset: if format == Format::Tikz { Charset::Latex } else { Charset::Unicode },
            is_network: options.network || format == Format::Dot,
            frames: if options.frames { steps.start + 1 } else { steps.end }..steps.end + 1,
            cuts: Cut::all(run, &options.cuts, &steps)?,
            steps,
            run,
            recording,
            places,
            options,
        })
    }

    pub(super) fn has_frames(&self) -> bool {
        self.options.frames
    }

    /// Whether any of `frames` will be written.
    pub(super) fn shows(&self, frames: &Frames) -> bool {
        frames.start.max(self.frames.start) < frames.end.min(self.frames.end)
    }

    pub(super) fn displayable(&self, words: &str, most: usize) -> String {
        self.charset.displayable(words, most)
    }

    /// The user's title, or else the run's with the steps that are drawn.
    pub(super) fn title(&self) -> String {
        let title = &self.run.title;
        let [first, last, all] = [self.steps.start + 1, self.steps.end, self.run.steps.len()];
        match &self.options.title {
            Some(title) => title.clone(),
            None if self.has_frames() || self.steps.len() == self.run.steps.len() => title.clone(),
            None if self.is_network => say!("figure-title-after", title, last, all),
            None if first == last => say!("figure-title-step", title, last, all),
            None => say!("figure-title-steps", title, first, last, all),
        }
    }

    /// The steps that are drawn, each with its position in the run.
    pub(super) fn drawn_steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.recording.steps.iter().enumerate().skip(self.steps.start)
    }

    /// Whether the figure is an exercise, which must not say whether its cuts are consistent.
    pub(super) fn is_exercise(&self) -> bool {
        self.options.stamps.is_some_and(Stamps::is_blank)
    }

    pub(super) fn name(&self, process: usize) -> String {
        let name = &self.recording.processes[process].shown;
        match self.footnotes.iter().position(|&other| other == process) {
            Some(rank) => {
                let start: String = name.chars().take(9).collect();
                format!(
                    "{}… [{}]",
                    self.displayable(start.trim_end_matches([' ', ',']), 9),
                    rank + 1
                )
            }
            None => self.displayable(name, 100),
        }
    }

    /// The text that gives the id of `process`, unless every process's name is its id already.
    pub(super) fn id(&self, process: usize) -> Option<String> {
        let all = &self.recording.processes;
        let differs = all.iter().any(|p| p.id.is_some_and(|id| p.shown.parse() != Ok(id)));
        all[process].id.filter(|_| differs).map(|id| say!("figure-id", id))
    }
}
