//! Messages as arrows: dashed while in flight, and cut short if they never arrive.

use super::drawing::Drawing;
use super::labels::{self, MESSAGE_FONT};
use super::lanes::EVENT_RADIUS;
use crate::draw::figure::canvas::{ALWAYS, Canvas, Frames, NEVER};
use crate::draw::figure::colour::{Colour, Pen};
use crate::draw::figure::timeline::{self, since};
use crate::draw::geometry::{Point, point};
use crate::trace::recording::{Fate, Message};

const PEN: Pen = Colour::Blue.pen(1.0);
const ORPHAN: Pen = Colour::Red.pen(2.2);

fn arrow(canvas: &mut Canvas, frames: &Frames, fate: Fate, path: &[Point]) {
    let [.., before, tip] = *path else { return };
    match fate {
        Fate::InFlight => canvas.arrow(frames, path, PEN.dashed(4.0, 2.5)),
        Fate::Received => canvas.arrow(frames, path, PEN),
        Fate::Lost => {
            canvas.line(frames, path, PEN);
            canvas.cross(frames, tip, 4.0, Colour::Red.pen(1.8));
        }
        Fate::Overwritten => {
            let arm = (tip - before).unit().right() * 5.0;
            canvas.line(frames, path, PEN);
            canvas.line(frames, &[tip - arm, tip + arm], Colour::Blue.pen(2.0));
        }
    }
}

impl Drawing<'_> {
    /// Draws the arrows, and returns for each the straight segment along which its label may go.
    pub(super) fn arrows(&mut self) -> Vec<[Point; 2]> {
        let messages = self.content.recording.messages.iter().zip(&self.spacing.arrivals);
        messages.map(|(message, &x)| self.arrow(message, x)).collect()
    }

    fn arrow(&mut self, message: &Message, arrival: f64) -> [Point; 2] {
        let (from, to) = (self.event(message.sent), point(arrival, self.spacing.lane(message.to)));

        let (path, straight) = if message.from == message.to {
            let (rise, inset) = (point(0.0, -24.0), point(8.0, 0.0));
            let top = [from + rise + inset, to + rise - inset];
            let tip = if message.fate == Fate::Received { 0.8 } else { 0.5 };
            (vec![from, top[0], top[1], top[1].towards(to, tip)], top)
        } else {
            let tip = match message.fate {
                Fate::Received => to - (to - from).unit() * (EVENT_RADIUS + 1.5),
                Fate::InFlight => to - point(0.0, 10_f64.copysign(to.y - from.y)),
                Fate::Lost | Fate::Overwritten => {
                    from.towards(to, 1.0 - 0.25 / self.spacing.span(message))
                }
            };
            (vec![from, tip], [from, tip])
        };
        self.placer.add_line(&path);
        let flight = timeline::in_flight(message);
        for (frames, fate) in [(flight.end..NEVER, message.fate), (flight, Fate::InFlight)] {
            if !self.content.shows(&frames) {
                continue;
            }
            let sample = [point(0.0, 0.0), point(26.0, 0.0)];
            let cuts = &self.content.cuts;
            let is_orphan = fate == Fate::Received && cuts.iter().any(|cut| cut.is_orphan(message));
            if is_orphan && !self.content.is_exercise() {
                self.canvas.arrow(&frames, &path, ORPHAN);
                self.legend.explain(say!("legend-orphan", n = cuts.len()), |canvas| {
                    canvas.arrow(&ALWAYS, &sample, ORPHAN);
                });
                continue;
            }
            arrow(&mut self.canvas, &frames, fate, &path);
            let meaning = match fate {
                Fate::Received => continue,
                Fate::InFlight => phrase!("legend-in-flight"),
                Fate::Lost => phrase!("legend-lost"),
                Fate::Overwritten => phrase!("legend-overwritten"),
            };
            self.legend.explain(meaning, |canvas| arrow(canvas, &ALWAYS, fate, &sample));
        }
        straight
    }

    /// Labels the arrows. The shortest go first, since they have the fewest places for a label.
    pub(super) fn label_arrows(&mut self, paths: &[[Point; 2]]) {
        let mut arrows: Vec<_> = self.content.recording.messages.iter().zip(paths).collect();
        arrows.sort_by_key(|(_, [from, to])| (*to - *from).length() as u64);
        for (message, &path) in arrows {
            let words = labels::of_message(self.content, message);
            if !words.is_empty() {
                self.placer.write_along(
                    &mut self.canvas,
                    &since(message.since),
                    (&words, MESSAGE_FONT),
                    path,
                );
            }
        }
    }
}
