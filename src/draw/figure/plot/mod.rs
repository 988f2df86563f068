//! A plot of measured costs over the textbook's curves, as a 16:9 slide.

mod axis;
mod marks;

use axis::Axis;
pub(crate) use axis::Scale;
use itertools::Itertools;
pub(crate) use marks::MAX_SERIES;

use super::canvas::{ALWAYS, Canvas, Shape, Text};
use super::colour::Colour;
use super::font::{Charset, Font, LARGE};
use super::svg;
use crate::draw::geometry::{Area, Point, point};
use crate::text::grouped;

const SIZE: Point = point(960.0, 540.0);
const MARGIN: f64 = 25.0;
/// Where the chart and the legend begin, under the title and the caption.
const TOP: f64 = 100.0;
/// Where the horizontal axis lies.
const BOTTOM: f64 = 470.0;
const MAX_LEGEND_TEXT_WIDTH: f64 = 320.0;
/// The width of a legend's sample, with the gap after it.
const SAMPLE_WIDTH: f64 = 40.0;

const TITLE: Font = Font { size: 23.0, ..LARGE.bold() };
const AXIS_NAME: Font = Font { size: 17.0, ..LARGE };
const LABEL: Font = Font { size: 15.0, ..LARGE };
const REMARK: Font = Font { size: 14.0, ..LARGE.coloured(Colour::Slate) };

pub(crate) struct Plot {
    pub(crate) title: String,
    /// The lines of the caption, of which there are at most two.
    pub(crate) caption: Vec<String>,
    /// The names of the horizontal axis and of the vertical one, in the same order as `scales`.
    pub(crate) axis_names: [String; 2],
    pub(crate) scales: [Scale; 2],
    /// At least one, and at most [`MAX_SERIES`].
    pub(crate) series: Vec<Series>,
}

pub(crate) struct Series {
    pub(crate) name: String,
    /// From left to right. The scales must be able to show each one's `x` and `mean`.
    pub(crate) points: Vec<Measured>,
    pub(crate) curve: Option<Curve>,
}

/// The costs of the runs at one size.
pub(crate) struct Measured {
    pub(crate) x: f64,
    pub(crate) least: f64,
    pub(crate) mean: f64,
    pub(crate) most: f64,
}

pub(crate) struct Curve {
    pub(crate) formula: String,
    /// As (x, lower bound, upper bound if there is one), from left to right.
    pub(crate) bounds: Vec<(f64, f64, Option<f64>)>,
}

impl Plot {
    pub(crate) fn svg(&self) -> String {
        let mut canvas = Canvas::default();
        let width = SIZE.x - 2.0 * MARGIN;
        write(&mut canvas, &self.title, TITLE, point(MARGIN, 32.0), width);
        for (line, y) in self.caption.iter().zip([60.0, 80.0]) {
            write(&mut canvas, line, REMARK, point(MARGIN, y), width);
        }
        let formulas = self.curves().map(|curve| REMARK.width(&curve.formula));
        let widths = self.series.iter().map(|series| LABEL.width(&series.name)).chain(formulas);
        let text_width = widths.fold(0.0, f64::max).min(MAX_LEGEND_TEXT_WIDTH);
        let legend = SIZE.x - MARGIN - text_width - SAMPLE_WIDTH;
        self.chart(&mut canvas, legend - 30.0);
        self.legend(&mut canvas, legend);
        svg::document(&Charset::Unicode.displayable(&self.title, 300), SIZE, canvas.shapes(0))
    }

    fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.series.iter().flat_map(|series| &series.curve)
    }

    fn chart(&self, canvas: &mut Canvas, right: f64) {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let bounds = || self.curves().flat_map(|curve| &curve.bounds);
        let sizes = points().map(|point| point.x).chain(bounds().map(|bound| bound.0));
        let costs = points().flat_map(|point| [point.least, point.mean, point.most]);
        let costs = costs.chain(bounds().flat_map(|bound| [bound.1].into_iter().chain(bound.2)));
        let axes = [Axis::for_sizes(self.scales[0], sizes), Axis::for_costs(self.scales[1], costs)];
        let area = self.axes(canvas, &axes, right);
        let at = |x: f64, y: f64| area.at(axes[0].share(x), 1.0 - axes[1].share(y));

        for (number, series) in self.series.iter().enumerate() {
            let Some(curve) = &series.curve else { continue };
            let lower = curve.bounds.iter().map(|bound| at(bound.0, bound.1));
            let upper = curve.bounds.iter().filter_map(|bound| Some(at(bound.0, bound.2?)));
            // A curve with a single point is drawn as a short horizontal stroke.
            let widened = |line: Vec<Point>| match line[..] {
                [only] => vec![only - point(25.0, 0.0), only + point(25.0, 0.0)],
                _ => line,
            };
            marks::curve(canvas, number, &widened(lower.collect()), &widened(upper.collect()));
        }
        let most_points = self.series.iter().map(|series| series.points.len()).max().unwrap_or(1);
        let radius = (180.0 / most_points as f64).clamp(2.0, 5.0);
        for (number, series) in self.series.iter().enumerate() {
            for &Measured { x, least, mean, most } in &series.points {
                let (pen, arm) = (marks::colour(number).pen(1.0), point(radius, 0.0));
                let cap =
                    |y: f64| self.scales[1].shows(y).then(|| [at(x, y) - arm, at(x, y) + arm]);
                if least < most {
                    let bar = [Some([at(x, least), at(x, most)]), cap(least), cap(most)];
                    bar.iter().flatten().for_each(|line| canvas.line(&ALWAYS, line, pen));
                }
                marks::marker(canvas, number, at(x, mean), radius);
            }
        }
    }

    /// Draws the axes with their ticks and names, and returns the area inside them.
    fn axes(&self, canvas: &mut Canvas, [across, up]: &[Axis; 2], right: f64) -> Area {
        let figure = |tick: f64| grouped((tick * 1000.0).round() / 1000.0);
        let widest = up.ticks.iter().map(|&tick| LABEL.width(&figure(tick))).fold(20.0, f64::max);
        let area = Area::around([point(MARGIN + 40.0 + widest, TOP), point(right, BOTTOM)]);
        let pen = Colour::Slate.pen(1.0);
        for &tick in &up.ticks {
            let [left, right] = [0.0, 1.0].map(|side| area.at(side, 1.0 - up.share(tick)));
            canvas.line(&ALWAYS, &[left, right], Colour::Silver.pen(0.6));
            canvas.line(&ALWAYS, &[left - point(5.0, 0.0), left], pen);
            let middle = left - point(9.0 + LABEL.width(&figure(tick)) / 2.0, 0.0);
            canvas.centred(&ALWAYS, &figure(tick), LABEL, middle);
        }
        for &tick in &across.ticks {
            let foot = area.at(across.share(tick), 1.0);
            canvas.line(&ALWAYS, &[foot, foot + point(0.0, 5.0)], pen);
            canvas.centred(&ALWAYS, &figure(tick), LABEL, foot + point(0.0, 17.0));
        }
        canvas.line(&ALWAYS, &[area.at(0.0, 0.0), area.at(0.0, 1.0), area.at(1.0, 1.0)], pen);

        let name = |axis: usize| match self.scales[axis] {
            Scale::Linear => self.axis_names[axis].clone(),
            Scale::Logarithmic => say!("figure-log-scale", axis = self.axis_names[axis]),
        };
        canvas.centred(&ALWAYS, &name(0), AXIS_NAME, point(area.centre.x, BOTTOM + 45.0));
        let mut upwards = Text::centred(&name(1), AXIS_NAME, point(MARGIN + 8.0, area.centre.y));
        upwards.area.along = point(0.0, -1.0);
        canvas.add(&ALWAYS, Shape::Text(upwards));
        area
    }

    /// Lists the series beside the chart, in the order in which they end there, highest first.
    fn legend(&self, canvas: &mut Canvas, x: f64) {
        let end = |series: &Series| series.points.last().map_or(-1.0, |point| point.mean);
        let all = self.series.iter().enumerate().sorted_by(|a, b| end(b.1).total_cmp(&end(a.1)));
        let step = ((SIZE.y - TOP - 10.0) / self.series.len() as f64).min(55.0);
        for (row, (number, series)) in all.enumerate() {
            let y = TOP + 10.0 + row as f64 * step;
            marks::marker(canvas, number, point(x + 15.0, y), 5.0);
            write(canvas, &series.name, LABEL, point(x + SAMPLE_WIDTH, y), MAX_LEGEND_TEXT_WIDTH);
            let Some(Curve { formula, bounds }) = &series.curve else { continue };
            let y = y + (step / 2.0 - 1.0).min(20.0);
            let edge = |y| [point(x, y), point(x + 30.0, y)];
            if bounds.iter().all(|bound| bound.2 == Some(bound.1)) {
                marks::curve(canvas, number, &edge(y), &edge(y));
            } else if bounds.iter().all(|bound| bound.2.is_none()) {
                marks::curve(canvas, number, &edge(y), &[]);
            } else {
                marks::curve(canvas, number, &edge(y + 4.5), &edge(y - 4.5));
            }
            write(canvas, formula, REMARK, point(x + SAMPLE_WIDTH, y), MAX_LEGEND_TEXT_WIDTH);
        }
    }
}

/// Writes `words` from `at` rightwards, cut short with an ellipsis if they are wider than `width`.
fn write(canvas: &mut Canvas, words: &str, font: Font, at: Point, width: f64) {
    let mut shortened = (0..=200).rev().map(|length| Charset::Unicode.displayable(words, length));
    let words = shortened.find(|words| font.width(words) <= width).unwrap_or_default();
    canvas.flush_left(&ALWAYS, &words, font, at);
}
