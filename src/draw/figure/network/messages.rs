//! Messages in flight on the network. Each channel has an arrow on the right-hand side of its link,
//! with the texts of its messages.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::drawing::Drawing;
use crate::draw::figure::canvas::{ALWAYS, Canvas, Frames, Shape, Text};
use crate::draw::figure::colour::Colour;
use crate::draw::figure::content::Content;
use crate::draw::figure::font::{Font, SMALL};
use crate::draw::figure::label_placement::reading_direction;
use crate::draw::figure::timeline;
use crate::draw::geometry::{Area, Point, point};
use crate::trace::recording::Message;

const FONT: Font = SMALL.coloured(Colour::Blue);
const MAX_LINES: usize = 3;

fn in_transit<'a>(content: &'a Content) -> impl Iterator<Item = &'a Message> {
    content.recording.messages.iter().filter(|message| content.shows(&timeline::in_flight(message)))
}

fn words(content: &Content, message: &Message) -> String {
    content.displayable(&message.text, 28)
}

/// The length of link that the messages need.
pub(super) fn room(content: &Content) -> f64 {
    let widest =
        in_transit(content).map(|m| FONT.width(&words(content, m)) + 16.0).fold(0.0, f64::max);
    widest * if content.recording.processes.len() <= 12 { 2.2 } else { 1.0 }
}

/// The lines that list a channel's messages, oldest first, for each range of frames in which it
/// holds some.
fn contents(content: &Content, messages: &[&Message]) -> Vec<(Frames, Vec<String>)> {
    let Frames { start, end } = content.frames;
    let moments = messages.iter().map(|message| timeline::in_flight(message));
    let moments =
        moments.flat_map(|frames| [frames.start, frames.end].map(|f| f.clamp(start, end)));
    let held = moments.sorted().dedup().tuple_windows().map(|(from, to)| {
        let held = messages.iter().filter(|m| timeline::in_flight(m).contains(&from)).collect_vec();
        let shown = if held.len() > MAX_LINES { MAX_LINES - 1 } else { held.len() };
        let more = (shown < held.len()).then(|| say!("figure-and-more", n = held.len() - shown));
        (from..to, held[..shown].iter().map(|m| words(content, m)).chain(more).collect_vec())
    });
    held.filter(|(_, lines)| !lines.is_empty()).collect()
}

impl Drawing {
    /// Reserves room for the messages before any label is placed, and returns their drawing, which
    /// the caller pastes on top of everything else.
    pub(super) fn messages(&mut self, content: &Content) -> Canvas {
        let mut channels: BTreeMap<[usize; 2], Vec<&Message>> = BTreeMap::new();
        in_transit(content).for_each(|m| channels.entry([m.from, m.to]).or_default().push(m));
        let (mut canvas, pen) = (Canvas::default(), Colour::Blue.pen(1.1));
        for (ends, messages) in channels {
            let contents = contents(content, &messages);
            let lines = contents.iter().flat_map(|(_, lines)| lines);
            let width = lines.map(|line| FONT.width(line)).fold(22.0, f64::max);
            let rows = contents.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
            let [from, mut to] = ends.map(|end| self.places[end]);
            if ends[0] == ends[1] {
                to = from + point(2.0 * self.radius + width + 12.0, 0.0);
            }
            let (way, length) = ((to - from).unit(), (to - from).length());
            let depth = 5.0 + rows as f64 * FONT.size;
            let slack = (length - 2.0 * self.radius - width - 10.0).max(0.0);
            let options = [0.0, -0.15, 0.15, -0.3, 0.3, -0.5, 0.5].map(|shift| Area {
                centre: from
                    + way * (length / 2.0 + shift * slack)
                    + way.right() * (5.0 + depth / 2.0),
                size: point(width, depth),
                along: way,
            });
            let area = self.placer.take(&options).0;
            let middle = area.at(0.5, 0.0) + way.right();
            for (frames, lines) in contents {
                for (row, line) in lines.iter().enumerate() {
                    let at = middle + way.right() * (9.0 + row as f64 * FONT.size);
                    let mut text = Text::centred(line, FONT, at);
                    text.area.along = reading_direction(way);
                    canvas.rectangle(&frames, text.area.grown(-1.0), Colour::White, None);
                    canvas.add(&frames, Shape::Text(text));
                }
                canvas.arrow(&frames, &[middle - way * 12.0, middle + way * 12.0], pen);
            }
            self.legend.explain(phrase!("legend-channel"), |sample| {
                sample.arrow(&ALWAYS, &[Point::default(), point(24.0, 0.0)], pen);
            });
        }
        canvas
    }
}
