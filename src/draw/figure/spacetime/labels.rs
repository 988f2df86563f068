//! What is written on a diagram: a message's text, and an event's name, cause, effects and stamps.

use crate::draw::figure::canvas::{ALWAYS, Canvas, Shape};
use crate::draw::figure::caption::Legend;
use crate::draw::figure::colour::Colour;
use crate::draw::figure::content::Content;
use crate::draw::figure::font::{Font, LARGE, NORMAL, SMALL};
use crate::draw::figure::timeline::{self, since};
use crate::draw::figure::variable_table;
use crate::draw::geometry::{Area, Point, point};
use crate::trace::recording::{Kind, Message, Step};

const WIDEST: f64 = 130.0;
const MAX_ANNOUNCEMENTS: usize = 4;
const BOX: f64 = 15.0;
pub(super) const MESSAGE_FONT: Font = NORMAL.coloured(Colour::Blue);

pub(super) fn of_message(content: &Content, message: &Message) -> String {
    let is_copy = content.recording.steps[message.since].kind == Kind::Duplicate;
    let message = content.displayable(&message.text, 40);
    if is_copy { say!("figure-copy", message) } else { message }
}

/// The table of variables beside a process's name: their values before the first step drawn, or
/// with `--frames` their values in each frame.
pub(super) fn table(content: &Content, process: usize) -> Canvas {
    let before = content.steps.start..content.steps.start + 1;
    variable_table::draw(
        content,
        process,
        if content.has_frames() { &content.frames } else { &before },
    )
}

/// The label of each step. It is empty if the step is not drawn or has nothing to say.
pub(super) fn of_events(content: &Content, legend: &mut Legend) -> Vec<Canvas> {
    let described = timeline::described_by_arrows(&content.recording);
    let mut stamps = stamps(content, legend).into_iter();
    let label = |(position, step): (usize, &Step)| {
        let mut label = Canvas::default();
        for (words, font) in lines(content, position, described[position]) {
            label.write(&words, font);
        }
        label.stack(stamps.next().unwrap_or_default(), 1.0);
        if step.kind.is_event() { label.during(&since(position)) } else { Canvas::default() }
    };
    let earlier = std::iter::repeat_n(Canvas::default(), content.steps.start);
    earlier.chain(content.drawn_steps().map(label)).collect()
}

fn lines(content: &Content, position: usize, is_described: bool) -> Vec<(String, Font)> {
    let step = &content.recording.steps[position];
    let mut lines = Vec::new();
    let mut write = |words: &str, font: Font| {
        let wrapped = font.wrap(&content.displayable(words, 60), WIDEST);
        lines.extend(wrapped.into_iter().map(|line| (line, font)));
    };
    step.name.iter().for_each(|name| write(name, LARGE.bold()));
    if !is_described && step.text != "local" && step.kind != Kind::Round {
        write(&step.text, NORMAL);
    }
    write(&step.remarks.join(", "), SMALL.coloured(Colour::Slate));
    step.announced.iter().take(MAX_ANNOUNCEMENTS).for_each(|what| write(what, NORMAL.bold()));
    if let more @ 1.. = step.announced.len().saturating_sub(MAX_ANNOUNCEMENTS) {
        write(&say!("figure-and-more", n = more), NORMAL);
    }
    if !content.has_frames() {
        let changes = content.variables.changes(step.process, position);
        changes.iter().for_each(|change| write(change, SMALL.coloured(Colour::Slate)));
    }
    lines
}

/// Lamport's stamp in a circle, and the vector in a row of boxes. All are of one size, so that a
/// blank gives nothing away and an exercise has the same geometry as its answer.
fn stamps(content: &Content, legend: &mut Legend) -> Vec<Canvas> {
    let (recording, Some(asked)) = (content.run, content.options.stamps) else {
        return Vec::new();
    };
    let times = &recording.lamport_times()[content.steps.clone()];
    let widest = NORMAL.width(&times.iter().max().unwrap_or(&0).to_string());
    let (side, pen) = (BOX.max(widest + 5.0), Some(Colour::Slate.pen(0.7)));
    let circle = |at: Point| Shape::Circle(at, side / 2.0 + 0.5, Some(Colour::White), pen);
    let boxes = |canvas: &mut Canvas, entries: &[String]| {
        for (column, entry) in entries.iter().enumerate() {
            let area = Area::upright(point(column as f64 * side, 0.0), point(side, BOX));
            canvas.rectangle(&ALWAYS, area, Colour::White, pen);
            canvas.centred(&ALWAYS, entry, NORMAL, area.centre);
        }
    };
    let written = |count: u64| if asked.is_blank() { String::new() } else { count.to_string() };
    let mut stamps = vec![Canvas::default(); times.len()];
    if asked.has_lamport() {
        legend.explain(phrase!("legend-lamport"), |sample| {
            sample.add(&ALWAYS, circle(Point::default()))
        });
        for (canvas, &time) in stamps.iter_mut().zip(times) {
            let at = point(-side - 3.0, 0.0);
            canvas.add(&ALWAYS, circle(at));
            canvas.centred(&ALWAYS, &written(time), NORMAL, at);
        }
    }
    if asked.has_vector() {
        let size = recording.processes.len();
        legend.explain(phrase!("legend-vector"), |sample| {
            boxes(sample, &vec![String::new(); size.min(3)]);
        });
        for (canvas, stamps) in stamps.iter_mut().zip(recording.stamps().skip(content.steps.start))
        {
            let Some(stamps) = stamps else { continue };
            let mut entries = vec![written(0); size];
            stamps.vector.iter().for_each(|(&process, count)| entries[process] = written(count));
            boxes(canvas, &entries);
        }
    }
    stamps
}
