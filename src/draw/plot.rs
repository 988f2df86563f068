//! Measured points over the textbook's curves, as a slide. Colour only repeats a marker's shape.

use std::f64::consts::TAU;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{clipped, width};
use crate::error::{Error, Result};
use crate::text::{grouped, printable};

/// Six shapes, filled and then hollow.
pub(crate) const MOST_LINES: usize = 12;
/// As (corners, turn of the first from the top, radius).
const SHAPES: [(u32, f64, f64); 6] = [
    (24, 0.0, 1.0),
    (4, 0.125, 1.2),
    (3, 0.0, 1.35),
    (4, 0.0, 1.3),
    (3, 0.5, 1.35),
    (10, 0.0, 1.5),
];
const COLOURS: [RGBColor; 6] = [
    RGBColor(0x14, 0x53, 0x9A),
    RGBColor(0xB3, 0x26, 0x1E),
    RGBColor(0x00, 0x7A, 0x5A),
    RGBColor(0xB8, 0x6E, 0x00),
    RGBColor(0x7B, 0x3F, 0xA0),
    INK,
];
const INK: RGBColor = RGBColor(0x1A, 0x1A, 0x1A);
const SLATE: RGBColor = RGBColor(0x55, 0x5B, 0x63);
const MIST: RGBColor = RGBColor(0xE4, 0xE7, 0xEB);

const SHEET: (i32, i32) = (1920, 1080);
const MARGIN: i32 = 50;
/// The height of the title and the caption.
const HEAD: i32 = 200;
/// The most characters on a line of the legend, and the room for each.
const LEGEND_COLUMNS: usize = 44;
const COLUMN: i32 = 15;

type Sheet<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Pixel = (i32, i32);
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(crate) struct Plot {
    pub(crate) title: String,
    /// At most two lines.
    pub(crate) caption: Vec<String>,
    pub(crate) across: &'static str,
    pub(crate) up: String,
    /// At least one has a point.
    pub(crate) lines: Vec<Line>,
}

pub(crate) struct Line {
    pub(crate) name: String,
    pub(crate) points: Vec<Point>,
    pub(crate) curve: Option<Curve>,
}

pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) least: f64,
    pub(crate) mean: f64,
    pub(crate) most: f64,
}

pub(crate) struct Curve {
    pub(crate) formula: String,
    /// As (x, least, most), from left to right.
    pub(crate) bounds: Vec<(f64, f64, Option<f64>)>,
}

impl Plot {
    pub(crate) fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        let size = (SHEET.0 as u32, SHEET.1 as u32);
        self.draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area())
            .map_err(|cause| Error::new(format!("cannot draw the plot: {cause}")))?;
        Ok(svg)
    }

    fn draw(&self, sheet: &Sheet) -> Drawn {
        sheet.fill(&WHITE)?;
        write(sheet, &self.title, 70, (MARGIN, 65), font(46).style(FontStyle::Bold).color(&INK))?;
        for (line, y) in self.caption.iter().zip([122, 162]).filter(|line| !line.0.is_empty()) {
            write(sheet, line, 120, (MARGIN, y), font(28).color(&SLATE))?;
        }
        let formulas = self.lines.iter().flat_map(|line| &line.curve).map(|curve| &curve.formula);
        let labels = self.lines.iter().map(|line| &line.name).chain(formulas);
        let columns = labels.map(|label| width(label)).max().unwrap_or(0).min(LEGEND_COLUMNS);
        let legend = SHEET.0 - MARGIN - 80 - COLUMN * columns as i32;
        self.chart(sheet, legend - 40)?;
        self.legend(sheet, legend)?;
        sheet.present()
    }

    fn chart(&self, sheet: &Sheet, right_edge: i32) -> Drawn {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let bounds = || self.lines.iter().flat_map(|line| &line.curve).flat_map(|c| &c.bounds);
        let across = points().map(|point| point.x).chain(bounds().map(|bound| bound.0));
        let (left, right) = across.minmax().into_option().unwrap_or_default();
        let heights = points().map(|p| p.most).chain(bounds().map(|b| b.2.unwrap_or(b.1)));
        let top = heights.fold(1.0, f64::max) * 1.05;
        let room = if left == right { 1.0 } else { (right - left) * 0.03 };
        let figure = |value: &f64| grouped((value * 100.0).round().abs() / 100.0);
        let whole = |x: &f64| if (x - x.round()).abs() < 1e-6 { figure(x) } else { String::new() };

        let mut chart = ChartBuilder::on(sheet)
            .margin_top(HEAD)
            .margin_left(MARGIN)
            .margin_right(SHEET.0 - right_edge)
            .margin_bottom(30)
            .x_label_area_size(110)
            .y_label_area_size(80 + 17 * figure(&top.round()).len().max(3) as i32)
            .build_cartesian_2d(left - room..right + room, 0.0..top)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(MIST.stroke_width(2))
            .axis_style(SLATE.stroke_width(2))
            .set_all_tick_mark_size(10)
            .x_labels(if right < 1e5 { 10 } else { 6 })
            .x_label_formatter(&whole)
            .y_label_formatter(&figure)
            .label_style(font(30).color(&INK))
            .axis_desc_style(font(34).color(&INK))
            .x_desc(self.across)
            .y_desc(&self.up)
            .draw()?;

        let at = |x: f64, y: f64| chart.backend_coord(&(x, y));
        for (place, line) in self.lines.iter().enumerate() {
            let Some(curve) = &line.curve else { continue };
            let bounds = match curve.bounds[..] {
                [(x, min, max)] => vec![(x - room / 2.0, min, max), (x + room / 2.0, min, max)],
                _ => curve.bounds.clone(),
            };
            let lower = bounds.iter().map(|bound| at(bound.0, bound.1)).collect();
            let upper = bounds.iter().filter_map(|bound| Some(at(bound.0, bound.2?))).collect();
            stroke(sheet, place, lower, upper)?;
        }
        let most_points = self.lines.iter().map(|line| line.points.len()).max().unwrap_or(1);
        let radius = (400.0 / most_points as f64).clamp(5.0, 11.0);
        for (place, line) in self.lines.iter().enumerate() {
            for point in &line.points {
                let (low, high) = (at(point.x, point.least), at(point.x, point.most));
                if low != high {
                    let cap = |(x, y): Pixel| [(x - radius as i32, y), (x + radius as i32, y)];
                    for path in [[low, high], cap(low), cap(high)] {
                        sheet.draw(&PathElement::new(path, colour(place).stroke_width(2)))?;
                    }
                }
                marker(sheet, place, at(point.x, point.mean), radius)?;
            }
        }
        Ok(())
    }

    /// Beside the chart, in the order in which the lines end.
    fn legend(&self, sheet: &Sheet, x: i32) -> Drawn {
        let end = |line: &Line| line.points.last().map_or(-1.0, |point| point.mean);
        let lines = self.lines.iter().enumerate().sorted_by(|a, b| end(b.1).total_cmp(&end(a.1)));
        let step = ((SHEET.1 - HEAD - 20) / self.lines.len() as i32).min(110);
        for ((place, line), y) in lines.zip((HEAD + 20..).step_by(step as usize)) {
            marker(sheet, place, (x + 30, y), 11.0)?;
            write(sheet, &line.name, LEGEND_COLUMNS, (x + 80, y), font(30).color(&INK))?;
            let Some(curve) = &line.curve else { continue };
            let y = y + (step / 2 - 2).min(40);
            let edge = |y| vec![(x, y), (x + 60, y)];
            if curve.bounds.iter().all(|bound| bound.2 == Some(bound.1)) {
                stroke(sheet, place, edge(y), edge(y))?;
            } else if curve.bounds.iter().all(|bound| bound.2.is_none()) {
                stroke(sheet, place, edge(y), Vec::new())?;
            } else {
                stroke(sheet, place, edge(y + 9), edge(y - 9))?;
            }
            write(sheet, &curve.formula, LEGEND_COLUMNS, (x + 80, y), font(28).color(&SLATE))?;
        }
        Ok(())
    }
}

fn colour(place: usize) -> RGBColor {
    COLOURS[place % COLOURS.len()]
}

/// The library takes a font's size to be the height of its line.
fn font(size: u32) -> FontDesc<'static> {
    ("Helvetica, Arial, 'Liberation Sans', sans-serif", f64::from(size) * 1.24).into_font()
}

fn write(sheet: &Sheet, words: &str, columns: usize, at: Pixel, style: TextStyle) -> Drawn {
    // XML has no way to write these two.
    let words = printable(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    sheet.draw_text(&clipped(&words, columns), &style.pos(Pos::new(HPos::Left, VPos::Center)), at)
}

/// An exact cost is a solid line. Bounds are dashed, with a band between two.
fn stroke(sheet: &Sheet, place: usize, lower: Vec<Pixel>, upper: Vec<Pixel>) -> Drawn {
    let pen = colour(place).mix(0.5).stroke_width(4);
    if lower == upper {
        return sheet.draw(&PathElement::new(lower, pen));
    }
    if !upper.is_empty() {
        let outline: Vec<Pixel> = lower.iter().chain(upper.iter().rev()).copied().collect();
        sheet.draw(&Polygon::new(outline, colour(place).mix(0.08)))?;
    }
    [lower, upper]
        .into_iter()
        .try_for_each(|edge| sheet.draw(&DashedPathElement::new(edge, 16, 10, pen)))
}

fn marker(sheet: &Sheet, place: usize, (x, y): Pixel, radius: f64) -> Drawn {
    let (corners, turn, scale) = SHAPES[place % SHAPES.len()];
    let (colour, is_hollow) = (colour(place), place >= SHAPES.len());
    let (fill, pen) = (if is_hollow { WHITE } else { colour }.filled(), colour.stroke_width(3));
    if corners > 10 {
        return [fill, pen]
            .into_iter()
            .try_for_each(|style| sheet.draw(&Circle::new((x, y), radius as i32 - 1, style)));
    }
    let corner = |index: u32| {
        let is_notch = corners == 10 && index % 2 == 1;
        let reach = (radius - 1.0) * scale * if is_notch { 0.45 } else { 1.0 };
        let (sine, cosine) = libm::sincos(TAU * (turn + f64::from(index) / f64::from(corners)));
        (x + (reach * sine).round() as i32, y - (reach * cosine).round() as i32)
    };
    // The outline goes one corner further than round, so that it has no seam.
    let outline: Vec<Pixel> = (0..corners + 2).map(corner).collect();
    sheet.draw(&Polygon::new(&outline[..corners as usize], fill))?;
    sheet.draw(&PathElement::new(outline, pen))
}
