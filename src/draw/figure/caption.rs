//! The words around a figure: its title, the latest step, the legend and what went wrong.

use std::fmt::Display;

use indexmap::IndexMap;

use super::canvas::{ALWAYS, Canvas, Frames, NEVER};
use super::colour::Colour;
use super::content::Content;
use super::font::{Font, LARGE, NORMAL, SMALL};
use super::timeline;
use crate::draw::geometry::point;
use crate::trace::Recording;
use crate::trace::recording::{Kind, Step};

const NARROWEST_TEXT: f64 = 320.0;

/// What each kind of mark means, with a sample.
#[derive(Default)]
pub(super) struct Legend(IndexMap<String, Canvas>);

impl Legend {
    pub(super) fn explain(&mut self, meaning: impl Display, draw: impl FnOnce(&mut Canvas)) {
        self.0.entry(meaning.to_string()).or_insert_with(|| {
            let mut sample = Canvas::default();
            draw(&mut sample);
            sample
        });
    }

    fn drawn(self, width: f64) -> Canvas {
        let (mut canvas, mut at) = (Canvas::default(), point(0.0, 0.0));
        for (meaning, sample) in self.0 {
            let indent = sample.bounds().size.x + 5.0;
            let length = indent + SMALL.width(&meaning);
            if at.x > 0.0 && at.x + length > width {
                at = point(0.0, at.y + 20.0);
            }
            canvas.pin(sample, [0.0, 0.5], at);
            canvas.flush_left(
                &ALWAYS,
                &meaning,
                SMALL.coloured(Colour::Slate),
                at + point(indent, 0.0),
            );
            at.x += length + 14.0;
        }
        canvas
    }
}

/// For each violated property, the frames that show it and a sentence.
pub(super) fn violations(recording: &Recording) -> impl Iterator<Item = (Frames, String)> {
    recording.properties.iter().filter_map(|property| {
        let (after, sentence) = property.violation.as_ref()?;
        Some((*after..NEVER, say!("figure-violated", property = property.name, sentence)))
    })
}

/// For each step, the sentence that heads its frame.
pub(super) fn headings(recording: &Recording) -> impl Iterator<Item = String> {
    timeline::accounts(recording).enumerate().map(|(position, mut account)| {
        let step = &recording.steps[position];
        if let Some(verb) = verb(step) {
            (account.cause, account.is_verb) = (verb, true);
        }
        let name = &recording.processes[step.process].shown;
        let (is_number, is_verb) = (name.starts_with(char::is_numeric), account.is_verb);
        let action = match is_verb {
            true => say!("figure-process-does", is_number, name, action = account.sentence()),
            false => say!("figure-process-has", is_number, name, action = account.sentence()),
        };
        let repeats = recording.cycle_from.is_some_and(|from| position >= from);
        say!("figure-heading", step = position + 1, all = recording.steps.len(), repeats, action)
    })
}

/// The verb for a step that one word describes. In a log, that word is the event's whole text.
fn verb(step: &Step) -> Option<String> {
    match (step.kind, step.text.as_str()) {
        (Kind::Start, _) | (_, "start") => Some(say!("figure-starts")),
        (Kind::Request, _) | (_, "request") => Some(say!("figure-requests")),
        (Kind::Release, _) | (_, "release") => Some(say!("figure-releases")),
        (Kind::Restart, _) | (_, "restart") => Some(say!("figure-restarts")),
        _ => None,
    }
}

pub(super) fn captioned(content: &Content, mut body: Canvas, legend: Legend) -> Canvas {
    let bounds = body.bounds();
    let width = bounds.size.x.max(NARROWEST_TEXT);
    let paragraph = |canvas: &mut Canvas, frames: &Frames, words: &str, font: Font| {
        for (row, line) in font.wrap(&content.displayable(words, 520), width).iter().enumerate() {
            canvas.flush_left(frames, line, font, point(0.0, row as f64 * font.height()));
        }
    };
    let (mut title, mut heading) = (Canvas::default(), Canvas::default());
    paragraph(&mut title, &ALWAYS, &content.title(), LARGE.bold());
    let headings = headings(content.run).enumerate().take_while(|_| content.has_frames());
    for (step, words) in headings.take(content.steps.end).skip(content.steps.start) {
        paragraph(&mut heading, &timeline::at(step), &words, LARGE);
    }
    let mut footers = vec![legend.drawn(width)];
    for (&process, number) in content.footnotes.iter().zip(1..) {
        let (mut footer, name) = (Canvas::default(), &content.recording.processes[process].shown);
        paragraph(
            &mut footer,
            &ALWAYS,
            &format!("[{number}] {name}"),
            SMALL.coloured(Colour::Slate),
        );
        footers.push(footer);
    }
    for (frames, sentence) in violations(&content.recording) {
        let mut footer = Canvas::default();
        paragraph(&mut footer, &frames, &sentence, NORMAL.bold().coloured(Colour::Red));
        footers.push(footer);
    }
    let (mut top, mut bottom) = (bounds.at(0.0, 0.0) - point(0.0, 10.0), bounds.at(0.0, 1.0));
    for head in [heading, title].into_iter().filter(|head| !head.is_empty()) {
        let height = head.bounds().size.y;
        body.pin(head, [0.0, 1.0], top);
        top.y -= height + 4.0;
    }
    for footer in footers.into_iter().filter(|footer| !footer.is_empty()) {
        let height = footer.bounds().size.y;
        body.pin(footer, [0.0, 0.0], bottom + point(0.0, 10.0));
        bottom.y += height + 5.0;
    }
    body
}
