//! Operations as bars on one line of time, a row each.

use super::canvas::{ALWAYS, Canvas};
use super::colour::Colour;
use super::font::{Charset, NORMAL, SMALL};
use super::{Format, framed, svg, tikz};
use crate::draw::geometry::{Area, point};
use crate::draw::operations::{Interval, columns};

const ROW: f64 = 18.0;
const COLUMN: f64 = 16.0;

/// The figure, in SVG unless the `format` is TikZ. The interval at `failing` is in red.
pub(crate) fn document(
    intervals: &[Interval],
    failing: usize,
    caption: &[String],
    format: Format,
) -> String {
    let charset = if format == Format::Tikz { Charset::Latex } else { Charset::Unicode };
    let shown = |words: &str| charset.displayable(words, 400);
    let (mut canvas, columns) = (Canvas::default(), columns(intervals));
    let widest = |words: &dyn Fn(&Interval) -> String| {
        intervals.iter().map(|own| NORMAL.bold().width(&words(own))).fold(0.0, f64::max)
    };
    let process = |own: &Interval| shown(&say!("figure-process", name = own.process));
    let labels = widest(&process) + 14.0;
    let bars = labels + widest(&|own| shown(&own.text)) + 14.0;
    let remarks = bars + COLUMN * columns.iter().map(|own| own.1).max().unwrap_or(0) as f64 + 14.0;
    for (row, (own, (left, right))) in intervals.iter().zip(columns).enumerate() {
        let (y, colour) =
            (ROW * row as f64, if row == failing { Colour::Red } else { Colour::Blue });
        let [left, right] = [left, right].map(|column| bars + COLUMN * column as f64);
        canvas.line(&ALWAYS, &[point(bars, y), point(remarks - 14.0, y)], Colour::Mist.pen(1.0));
        canvas.flush_left(&ALWAYS, &process(own), NORMAL.coloured(Colour::Slate), point(0.0, y));
        canvas.flush_left(
            &ALWAYS,
            &shown(&own.text),
            if row == failing { NORMAL.bold().coloured(colour) } else { NORMAL },
            point(labels, y),
        );
        canvas.flush_left(
            &ALWAYS,
            &shown(&own.remark),
            SMALL.coloured(Colour::Slate),
            point(remarks, y),
        );
        match own.ends {
            Some(_) => canvas.rectangle(
                &ALWAYS,
                Area::upright(point((left + right) / 2.0, y), point(right - left, 9.0)),
                colour,
                None,
            ),
            None => canvas.arrow(
                &ALWAYS,
                &[point(left, y), point(right, y)],
                colour.pen(1.2).dashed(3.0, 2.0),
            ),
        }
    }
    // A reader who lacks the font gets a wider one, so the caption leaves room for that.
    let (mut text, width) = (Canvas::default(), 0.85 * canvas.bounds().size.x.max(360.0));
    for (row, line) in
        caption.iter().flat_map(|sentence| NORMAL.wrap(&shown(sentence), width)).enumerate()
    {
        text.flush_left(&ALWAYS, &line, NORMAL, point(0.0, NORMAL.height() * row as f64));
    }
    canvas.pin(text, [0.0, 0.0], canvas.bounds().at(0.0, 1.0) + point(0.0, 12.0));
    let (canvas, size) = framed(canvas);
    match format {
        Format::Tikz => tikz::document(size, canvas.shapes(0)),
        _ => svg::document(&shown(&caption.join(" ")), size, canvas.shapes(0)),
    }
}
