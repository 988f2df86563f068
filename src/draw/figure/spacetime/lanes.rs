//! The line of each process, with bars for its roles and a dot for each event.

use itertools::Itertools;

use super::drawing::Drawing;
use crate::draw::figure::canvas::{ALWAYS, Canvas, Frames, NEVER, Shape};
use crate::draw::figure::colour::Colour;
use crate::draw::figure::timeline::{self, role_name, since};
use crate::draw::geometry::{Area, Point, point};
use crate::trace::recording::{Kind, Role};

pub(super) const EVENT_RADIUS: f64 = 3.2;

/// The height of a role's bar, if it has one.
fn thickness(role: Role) -> Option<f64> {
    match role {
        Role::Inside | Role::Privileged => Some(10.0),
        Role::Active => Some(7.0),
        Role::Waiting | Role::Crashed | Role::Liar => Some(4.0),
        _ => None,
    }
}

fn bar(canvas: &mut Canvas, frames: &Frames, role: Role, area: Area) {
    let edge = Some(Colour::Black.pen(0.7));
    match role {
        Role::Crashed => {
            canvas.rectangle(frames, area, Colour::White, None);
            let dots = Colour::Slate.pen(1.0).dashed(1.0, 3.0);
            canvas.line(frames, &[area.at(0.0, 0.5), area.at(1.0, 0.5)], dots);
        }
        Role::Liar => canvas.rectangle(
            frames,
            area,
            Colour::White,
            Some(Colour::Red.pen(1.2).dashed(3.0, 2.0)),
        ),
        Role::Waiting => canvas.rectangle(frames, area, Colour::White, edge),
        Role::Active => canvas.rectangle(frames, area, Colour::Silver, edge),
        _ => canvas.rectangle(frames, area, Colour::Amber, edge),
    }
}

impl Drawing<'_> {
    pub(super) fn lanes(&mut self) {
        let (spacing, frames) = (self.spacing, &self.content.frames);
        for (process, roles) in timeline::roles(&self.content.recording).into_iter().enumerate() {
            let y = spacing.lane(process);
            let line = [point(0.0, y), point(spacing.end, y)];
            self.canvas.arrow(
                &ALWAYS,
                &line,
                if spacing.rows.len() <= 8 { Colour::Black } else { Colour::Grey }.pen(1.0),
            );
            self.placer.add_line(&line);
            for (span, role) in
                roles.0.into_iter().filter(|span| span.0.end > self.content.steps.start)
            {
                let Some(height) = thickness(role) else { continue };
                let left = span.start.checked_sub(1).map_or(0.0, |step| spacing.steps[step]);
                let reaching = |right: f64| {
                    Area::around([point(left, y - height / 2.0), point(right, y + height / 2.0)])
                };
                // With `--frames`, the bar grows from frame to frame until its role ends.
                let last = span.end.min(frames.end - 1);
                for frame in span.start.max(frames.start).max(1)..last {
                    let right = spacing.steps[frame - 1].max(left) + 20.0;
                    let limit = spacing.steps.get(span.end - 1).copied().unwrap_or(right);
                    let area = reaching(right.min(limit.max(left + 6.0)));
                    bar(&mut self.canvas, &(frame..frame + 1), role, area);
                }
                let right = spacing.steps.get(span.end - 1).copied().unwrap_or(spacing.end - 11.0);
                let area = reaching(right.max(left + 6.0));
                bar(&mut self.canvas, &(last..NEVER), role, area);
                self.placer.add_line(&area.corners());
                self.placer.add_line(&[area.at(0.0, 1.0), area.at(0.0, 0.0)]);
                self.legend.explain(role_name(role), |sample| {
                    bar(
                        sample,
                        &ALWAYS,
                        role,
                        Area::upright(Point::default(), point(24.0, height)),
                    );
                });
            }
        }
    }

    /// A diamond at the start of each line whose process took steps before those that are drawn.
    /// The messages that it sent then, and that had not arrived, leave from there.
    fn earlier_steps(&mut self) {
        let diamond = |at: Point| {
            let corners = (0..4).map(|k| at + Point::on_circle(f64::from(k) / 4.0) * 5.0);
            Shape::Polygon(corners.collect(), Some(Colour::Silver), Some(Colour::Black.pen(0.8)))
        };
        let earlier = self.content.recording.steps[..self.content.steps.start].iter();
        for process in earlier.filter(|step| step.kind.is_event()).map(|step| step.process).unique()
        {
            let at = point(0.0, self.spacing.lane(process));
            self.canvas.add(&ALWAYS, diamond(at));
            self.placer.add_obstacle(Area::upright(at, point(10.0, 10.0)));
            self.legend.explain(phrase!("legend-earlier-steps"), |sample| {
                sample.add(&ALWAYS, diamond(Point::default()))
            });
        }
    }

    pub(super) fn events(&mut self) {
        self.earlier_steps();
        self.highlights();
        for (position, step) in self.content.drawn_steps() {
            let (at, frames) = (self.event(position), since(position));
            let dot = |fill: Colour| {
                Shape::Circle(at, EVENT_RADIUS, Some(fill), Some(Colour::Black.pen(0.8)))
            };
            match step.kind {
                Kind::Lose | Kind::Duplicate => continue,
                Kind::Crash => self.canvas.cross(&frames, at, 5.0, Colour::Red.pen(2.2)),
                Kind::Restart => self.canvas.add(&frames, dot(Colour::White)),
                Kind::Lie => self.canvas.add(&frames, dot(Colour::Red)),
                _ => self.canvas.add(&frames, dot(Colour::Black)),
            }
            if step.roles.contains(&(step.process, Role::Leader)) {
                let ring = |at: Point| Shape::Circle(at, 6.0, None, Some(Colour::Black.pen(1.2)));
                self.canvas.add(&frames, ring(at));
                self.legend.explain(phrase!("legend-elected"), |sample| {
                    sample.add(&ALWAYS, ring(Point::default()))
                });
            }
            self.placer.add_obstacle(Area::upright(at, point(9.0, 9.0)));
        }
    }
}
