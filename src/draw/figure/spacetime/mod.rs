//! The space-time diagram: a line for each process, with time from left to right.

mod arrows;
mod cut_places;
mod cuts;
mod drawing;
mod labels;
mod lanes;
mod order;
mod spacing;

use super::canvas::{ALWAYS, Canvas, NEVER, Shape};
use super::caption::{self, Legend};
use super::colour::Colour;
use super::content::Content;
use super::font::{LARGE, NORMAL};
use super::timeline::{self, since};
use crate::draw::geometry::{Area, Point, point};
use drawing::Drawing;
use spacing::Spacing;

const WIDEST_NAME: f64 = 220.0;
/// Up to this many steps, a crowded diagram is tried again with more room.
const MAX_STEPS_RETRIED: usize = 200;
/// The factors by which to stretch a diagram across and down, in the order in which they are tried.
const STRETCHES: [[f64; 2]; 8] = [
    [1.0, 1.0],
    [1.2, 1.0],
    [1.1, 1.2],
    [1.45, 1.0],
    [1.3, 1.25],
    [1.6, 1.25],
    [1.45, 1.5],
    [2.0, 1.5],
];

pub(super) fn draw(content: &Content) -> Canvas {
    let mut legend = Legend::default();
    let labels = labels::of_events(content, &mut legend);
    let is_small = content.steps.len() <= MAX_STEPS_RETRIED;
    let stretches = if is_small { &STRETCHES[..] } else { &STRETCHES[1..2] };
    let mut best: Option<(f64, Canvas)> = None;
    for &stretch in stretches {
        let spacing = Spacing::new(content, &labels, stretch);
        let mut drawing = Drawing::new(content, &spacing, &mut legend);
        drawing.draw(labels.clone());
        let faults =
            (drawing.placer.clashes * 8 + drawing.placer.crossings + spacing.near_misses) as f64;
        // Stretching has a cost too: on a slide, a larger figure has smaller letters.
        let price = 1.0 + content.steps.len() as f64 / 20.0;
        let cost = faults + price * (stretch[0] + stretch[1]);
        if best.as_ref().is_none_or(|best| cost < best.0) {
            best = Some((cost, drawing.canvas));
        }
        if faults == 0.0 {
            break;
        }
    }
    caption::captioned(content, best.unwrap_or_default().1.during(&content.frames), legend)
}

impl Drawing<'_> {
    fn draw(&mut self, labels: Vec<Canvas>) {
        self.lanes();
        self.snapshot_cuts();
        self.asked_cuts(&labels);
        let paths = self.arrows();
        self.events();
        self.label_events(labels);
        self.label_arrows(&paths);
        self.rounds();
        self.names();
        self.cycle();
    }

    /// Places each label above or below its event, and never so far aside that it could be taken
    /// for the label of the next event.
    fn label_events(&mut self, labels: Vec<Canvas>) {
        let recording = &self.content.recording;
        // For each event, the x of the event before it and of the event after it on the same line.
        let mut between = vec![[0.0, f64::INFINITY]; labels.len()];
        let mut latest: Vec<Option<usize>> = vec![None; recording.processes.len()];
        for (position, step) in self.content.drawn_steps().filter(|s| s.1.kind.is_event()) {
            if let Some(before) = latest[step.process].replace(position) {
                between[position][0] = self.spacing.steps[before];
                between[before][1] = self.spacing.steps[position];
            }
        }
        for (position, label) in labels.into_iter().enumerate().skip(self.content.steps.start) {
            let (at, half) = (self.event(position), label.bounds().size * 0.5);
            let is_low = self.spacing.rows[recording.steps[position].process] * 2 >= latest.len();
            let sides = if is_low { [1.0, -1.0] } else { [-1.0, 1.0] };
            let shifts = [0.0, 0.35, -0.35, 0.7, -0.7, 1.0, -1.0, 1.25, -1.25];
            let centres = shifts.into_iter().flat_map(|shift: f64| {
                let aside = (shift * half.x).clamp(-half.x - 4.0, half.x + 4.0);
                sides.map(|side| at + point(aside, side * (half.y + 8.5)))
            });
            let [before, after] = between[position];
            let leeway = |room: f64| (room - half.x - 5.0).min(room * 0.35).max(0.0);
            let allowed = at.x - leeway(at.x - before)..=at.x + leeway(after - at.x);
            let centres = centres.filter(|centre| allowed.contains(&centre.x));
            self.placer.place(&mut self.canvas, &since(position), label, centres);
        }
    }

    /// Writes each process's name and its table of variables to the left of its line.
    fn names(&mut self) {
        let content = self.content;
        let name = |process: usize| {
            let mut name = Canvas::default();
            for line in LARGE.bold().wrap(&content.name(process), WIDEST_NAME) {
                name.write(&line, LARGE.bold());
            }
            content.id(process).iter().for_each(|id| name.write(id, NORMAL));
            name
        };
        let names: Vec<Canvas> = (0..content.recording.processes.len()).map(name).collect();
        let indent = names.iter().map(|name| name.bounds().size.x).fold(0.0, f64::max) + 18.0;
        for (process, name) in names.into_iter().enumerate() {
            let y = self.spacing.lane(process);
            self.canvas.pin(name, [1.0, 0.5], point(-8.0, y));
            self.canvas.pin(labels::table(content, process), [1.0, 0.5], point(-indent, y));
        }
    }

    /// Draws a line before each round, or each step of a daemon, with its number above.
    fn rounds(&mut self) {
        let (recording, bounds, mut behind) =
            (&self.content.recording, self.canvas.bounds().grown(4.0), Canvas::default());
        let (top, bottom) = (bounds.at(0.0, 0.0).y - 14.0, bounds.at(0.0, 1.0).y);
        for &(step, x) in &self.spacing.rounds {
            let Some((unit, number @ 1..)) = recording.lockstep.zip(recording.steps[step].round)
            else {
                continue;
            };
            behind.line(
                &since(step),
                &[point(x, top), point(x, bottom)],
                Colour::Grey.pen(0.8).dashed(3.0, 3.0),
            );
            behind.flush_left(
                &since(step),
                &say!("figure-round", unit, number),
                NORMAL.coloured(Colour::Slate),
                point(x + 4.0, top + 6.0),
            );
        }
        behind.paste(std::mem::take(&mut self.canvas), Point::default());
        self.canvas = behind;
    }

    /// Draws a band behind the steps that repeat for ever, under a bracket.
    fn cycle(&mut self) {
        let (Some(step), Some(left)) = (self.content.recording.cycle_from, self.spacing.cycle)
        else {
            return;
        };
        let (bounds, frames) = (self.canvas.bounds().grown(6.0), since(step));
        let corners = [point(left, bounds.at(0.0, 0.0).y), bounds.at(1.0, 1.0)];
        let (band, mut behind) = (Area::around(corners), Canvas::default());
        behind.rectangle(
            &frames,
            band,
            Colour::Mist,
            Some(Colour::Slate.pen(0.9).dashed(2.0, 2.0)),
        );
        let (up, top) = (point(0.0, -9.0), [band.at(1.0, 0.0), band.at(0.0, 0.0)]);
        behind.arrow(&frames, &[top[0], top[0] + up, top[1] + up, top[1]], Colour::Black.pen(1.0));
        behind.centred(
            &frames,
            &say!("figure-repeats"),
            NORMAL.bold(),
            band.at(0.5, 0.0) + up * 2.0,
        );
        behind.paste(std::mem::take(&mut self.canvas), Point::default());
        self.canvas = behind;
    }

    /// Rings the step that breaks a safety property, and with `--frames` the latest step.
    fn highlights(&mut self) {
        let recording = &self.content.recording;
        let drawn = &self.content.steps;
        let is_event =
            |step: &usize| drawn.contains(step) && recording.steps[*step].kind.is_event();
        for step in drawn.clone().filter(is_event).filter(|_| self.content.has_frames()) {
            let halo = Shape::Circle(
                self.event(step),
                7.5,
                Some(Colour::Cream),
                Some(Colour::Black.pen(0.8)),
            );
            self.canvas.add(&timeline::at(step), halo);
        }
        let broken = recording.properties.iter().filter(|property| property.is_safety);
        let steps = broken.filter_map(|property| property.violation.as_ref()?.0.checked_sub(1));
        for step in steps.filter(is_event) {
            let ring = |at: Point| Shape::Circle(at, 7.5, None, Some(Colour::Red.pen(1.8)));
            self.canvas.add(&(step + 1..NEVER), ring(self.event(step)));
            self.legend.explain(phrase!("legend-violation"), |sample| {
                sample.add(&ALWAYS, ring(Point::default()))
            });
        }
    }
}
