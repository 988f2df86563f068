//! Cuts across the lines of the processes: those of a snapshot, and those that the user asks for.

use itertools::Itertools;

use super::cut_places::CUT_OFFSET;
use super::drawing::Drawing;
use crate::draw::figure::canvas::{ALWAYS, Canvas, Shape, Text};
use crate::draw::figure::colour::{Colour, Pen};
use crate::draw::figure::font::NORMAL;
use crate::draw::figure::options::MAX_CUTS;
use crate::draw::figure::timeline::since;
use crate::draw::geometry::{Point, point};
use crate::trace::recording::Side;

/// A cut is upright for this far above and below each line that it crosses.
const REACH: Point = point(0.0, 14.0);
const SAMPLE: [Point; 2] = [point(0.0, 0.0), point(27.0, 0.0)];

/// The pens of the cuts that the user asks for. No two look alike in black and white.
const PENS: [Pen; MAX_CUTS] = [
    Colour::Green.pen(2.2).dashed(2.5, 2.5),
    Colour::Purple.pen(1.8).dashed(11.0, 4.0),
    Colour::Ochre.pen(1.8),
    Colour::Black.pen(1.4).dashed(1.4, 4.0),
    Colour::Amber.pen(3.4).dashed(6.0, 3.0),
    Colour::Grey.pen(3.4),
    Colour::Slate.pen(4.0).dashed(1.2, 2.4),
    Colour::Blue.pen(2.2).dashed(5.0, 6.0),
];
/// How far a message to oneself rises above its line, with its label.
const LOOP_HEIGHT: f64 = 40.0;

impl Drawing<'_> {
    /// Draws the cuts of a snapshot algorithm. Each grows as the processes record their states.
    pub(super) fn snapshot_cuts(&mut self) {
        let pen = Colour::Red.pen(1.6).dashed(7.0, 3.0);
        let mut crossings = vec![Vec::new(); self.content.recording.processes.len()];
        for (position, step) in self.content.recording.steps.iter().enumerate() {
            if let Some(side) = step.cut {
                let aside = if side == Side::Before { -CUT_OFFSET } else { CUT_OFFSET };
                crossings[self.spacing.rows[step.process]]
                    .push((position, self.event(position) + point(aside, 0.0)));
            }
        }
        for round in 0..crossings.iter().map(Vec::len).max().unwrap_or(0) {
            let mut above: Option<(usize, Point)> = None;
            for crossing in crossings.iter().map(|own| own.get(round).copied()) {
                let Some((step, at)) =
                    crossing.filter(|(step, _)| *step >= self.content.steps.start)
                else {
                    above = None;
                    continue;
                };
                let joint = above.map(|(other, end)| (step.max(other), [end + REACH, at - REACH]));
                for (step, line) in joint.into_iter().chain([(step, [at - REACH, at + REACH])]) {
                    self.canvas.line(&since(step), &line, pen);
                    self.placer.add_line(&line);
                }
                above = crossing;
                self.legend.explain(phrase!("legend-snapshot"), |sample| {
                    sample.line(&ALWAYS, &SAMPLE, pen)
                });
            }
        }
    }

    /// Draws the cuts of `--cut`. One that has a name rises to it, above the `labels` of the top line.
    pub(super) fn asked_cuts(&mut self, labels: &[Canvas]) {
        let (content, spacing) = (self.content, self.spacing);
        for ((cut, places), pen) in content.cuts.iter().zip(&spacing.cuts).zip(PENS) {
            let crossings =
                places.iter().enumerate().map(|(process, &x)| point(x, spacing.lane(process)));
            let crossings = crossings.sorted_by(|a, b| a.y.total_cmp(&b.y));
            let mut line = crossings.flat_map(|at| [at - REACH, at + REACH]).collect_vec();
            if let Some(name) = &cut.name {
                line[0].y = -self.headroom(labels);
                let text = Text::centred(
                    name,
                    NORMAL.bold().coloured(pen.colour),
                    line[0] - point(0.0, 7.0),
                );
                self.placer.add_obstacle(text.area);
                self.canvas.add(&ALWAYS, Shape::Text(text));
            }
            self.canvas.line(&ALWAYS, &line, pen);
            self.placer.add_line(&line);
            let is_consistent = cut.is_consistent;
            let meaning = match (&cut.name, content.is_exercise()) {
                (None, true) => say!("legend-cut"),
                (None, false) => say!("legend-judged-cut", is_consistent),
                (Some(name), true) => say!("legend-named-cut", name),
                (Some(name), false) => say!("legend-named-judged-cut", name, is_consistent),
            };
            self.legend.explain(meaning, |sample| sample.line(&ALWAYS, &SAMPLE, pen));
        }
    }

    /// The height of all that may stand above the top line.
    fn headroom(&self, labels: &[Canvas]) -> f64 {
        let is_top = |process: usize| self.spacing.rows[process] == 0;
        let steps = self.content.drawn_steps().filter(|(_, step)| is_top(step.process));
        let heights = steps.map(|(position, _)| labels[position].bounds().size.y + 11.0);
        let has_loop =
            self.content.recording.messages.iter().any(|m| m.from == m.to && is_top(m.to));
        heights.fold(if has_loop { LOOP_HEIGHT } else { REACH.y }, f64::max)
    }
}
