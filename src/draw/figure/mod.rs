//! Figures of a recording, for slides and paper.
//!
//! The space-time diagram and the network are each drawn once, as plain geometry on a canvas, which
//! SVG and TikZ then write down. DOT and ShiViz logs come straight from the recording.

mod canvas;
mod caption;
mod colour;
mod content;
mod cut;
mod dot;
mod excerpt;
pub(super) mod font;
#[cfg(feature = "cli")]
pub(crate) mod intervals;
mod label_placement;
pub(crate) mod latex;
mod latex_symbols;
mod network;
mod options;
pub(crate) mod plot;
mod shiviz;
mod spacetime;
#[cfg(feature = "cli")]
pub(crate) mod states;
mod svg;
#[cfg(test)]
mod tests;
mod tikz;
mod timeline;
mod variable_table;
mod variables;

pub(crate) use excerpt::StepRange;

pub(crate) use options::{Format, Options, Stamps};

use super::geometry::{Point, point};
use crate::error::{Error, Result};
use crate::text::Language;
use crate::trace::Recording;
use canvas::{Canvas, Frames, Shape};
use content::Content;

const MARGIN: f64 = 10.0;
/// `drawing` within its margins, and the size of the whole.
fn framed(drawing: Canvas) -> (Canvas, Point) {
    let (size, mut canvas) = (drawing.bounds().grown(MARGIN).size, Canvas::default());
    canvas.pin(drawing, [0.0, 0.0], point(MARGIN, MARGIN));
    (canvas, point(size.x.ceil(), size.y.ceil()))
}

/// A figure that is ready to be written, in any format but HTML.
pub(crate) struct Figure<'a> {
    content: Content<'a>,
    format: Format,
    canvas: Canvas,
    size: Point,
}

impl<'a> Figure<'a> {
    /// `places` are those of [`super::layout::places`].
    pub(crate) fn new(
        run: &'a Recording,
        places: &'a [[f64; 2]],
        options: &'a Options,
        format: Format,
    ) -> Result<Self> {
        let figure = Self::of_any_size(run, places, options, format)?;
        match figure.excess() {
            Some(excess) if format == Format::Tikz => {
                let help = match figure.smaller_part() {
                    Some(part) => say!("figure-part-or-svg", part),
                    None => say!("figure-write-svg"),
                };
                Err(Error::new(excess).with_help(help))
            }
            _ => Ok(figure),
        }
    }

    fn of_any_size(
        run: &'a Recording,
        places: &'a [[f64; 2]],
        options: &'a Options,
        format: Format,
    ) -> Result<Self> {
        let content = Content::new(run, places, options, format)?;
        let drawing = match format {
            Format::Svg | Format::Tikz if options.network => network::draw(&content),
            Format::Svg | Format::Tikz => spacetime::draw(&content),
            Format::Dot | Format::Html | Format::Log => Canvas::default(),
        };
        let (canvas, size) = framed(drawing);
        Ok(Self { content, format, canvas, size })
    }

    /// A sentence on why the figure is too large for programs that read its format, if it is.
    fn excess(&self) -> Option<String> {
        let side = self.size.x.max(self.size.y);
        if self.format != Format::Tikz {
            let pixels = (side * svg::PIXELS_PER_POINT).ceil();
            let (most, is_wide) = (svg::MAX_PIXELS, side == self.size.x);
            return (pixels > most).then(|| say!("figure-too-many-pixels", pixels, is_wide, most));
        }
        let shapes = self.frames().map(|frame| self.canvas.shapes(frame).count()).max();
        match shapes.unwrap_or(0) {
            _ if side > tikz::LONGEST_SIDE => {
                Some(say!("figure-too-long-for-tex", side, most = tikz::LONGEST_SIDE))
            }
            shapes if shapes <= tikz::MAX_SHAPES => None,
            shapes => Some(say!("figure-too-full-for-tex", shapes, most = tikz::MAX_SHAPES)),
        }
    }

    /// The advice to draw fewer steps, with a range that has been drawn and found to fit.
    fn smaller_part(&self) -> Option<String> {
        let Content { run, places, steps, is_network, .. } = &self.content;
        let halves = std::iter::successors(Some(steps.len() / 2), |length| Some(length / 2));
        halves.take_while(|&length| length > 0 && !is_network).find_map(|length| {
            let (first, last) = (steps.start as u64 + 1, (steps.start + length) as u64);
            let steps = Some(StepRange { first, last });
            let options = Options { steps, cuts: Vec::new(), ..self.content.options.clone() };
            let fits =
                Figure::of_any_size(run, places, &options, self.format).ok()?.excess().is_none();
            fits.then(|| say!("figure-part-fits", first, last))
        })
    }

    /// The frames to write. A frame's number is that of the last step that it shows.
    pub(crate) fn frames(&self) -> Frames {
        self.content.frames.clone()
    }

    pub(crate) fn document(&self, frame: usize) -> String {
        let shapes = self.canvas.shapes(frame);
        match self.format {
            Format::Svg => svg::document(
                &self.content.displayable(&self.content.title(), 300),
                self.size,
                shapes,
            ),
            Format::Tikz => tikz::document(self.size, shapes),
            Format::Dot => dot::document(&self.content, frame),
            // Programs read a log, so it is the same in every language.
            Format::Log => {
                Language::English.during(|| shiviz::document(&self.content.run.untranslated()))
            }
            Format::Html => unreachable!("the viewer writes pages"),
        }
    }

    /// A warning for the user about this figure, if there is cause for one.
    pub(crate) fn note(&self) -> Option<String> {
        if self.content.recording.steps.is_empty() && !self.content.options.network {
            return Some(say!("figure-no-steps"));
        }
        if let Some(excess) = self.excess() {
            return Some(self.smaller_part().into_iter().fold(excess, timeline::followed_by));
        }
        let has_code = |shape: &Shape| matches!(shape, Shape::Text(t) if t.words.contains("[U+"));
        let last = self.content.frames.end - 1;
        (self.format == Format::Tikz && self.canvas.shapes(last).any(has_code))
            .then(|| say!("figure-characters-as-codes"))
    }
}
