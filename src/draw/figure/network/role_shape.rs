//! The shape that shows a process's role. No two roles look alike in black and white.

use crate::draw::figure::canvas::{Canvas, Frames, Shape};
use crate::draw::figure::colour::Colour;
use crate::draw::geometry::{Area, Point, point};
use crate::trace::recording::Role;

/// Draws a process in `role`, and returns the colour in which its name can be read on top.
pub(super) fn draw(
    canvas: &mut Canvas,
    frames: &Frames,
    role: Role,
    at: Point,
    radius: f64,
) -> Colour {
    let (thin, thick) = (Colour::Black.pen(1.1), Colour::Black.pen(2.6));
    let disc = |fill, pen| Shape::Circle(at, radius, Some(fill), Some(pen));
    let ring = Shape::Circle(at, radius + 2.8, Some(Colour::White), Some(thin));
    let square = Area::upright(at, point(1.8, 1.8) * radius).corners();
    let polygon = |sides: u32, reach: f64, fill: Colour| {
        let corner =
            |k: u32| at + Point::on_circle(f64::from(k) / f64::from(sides)) * (reach * radius);
        Shape::Polygon((0..sides).map(corner).collect(), Some(fill), Some(thin))
    };
    let shapes = match role {
        Role::Plain => vec![disc(Colour::White, thin)],
        Role::Waiting => vec![disc(Colour::White, Colour::Black.pen(1.8).dashed(3.0, 2.0))],
        Role::Inside => vec![disc(Colour::Amber, thick)],
        Role::Informed => vec![disc(Colour::Silver, thin)],
        Role::Decided => vec![polygon(6, 1.12, Colour::Silver)],
        Role::Leader => vec![ring, disc(Colour::Blue, thin)],
        Role::Active => vec![disc(Colour::White, thick)],
        Role::Recorded => vec![Shape::Polygon(square.into(), Some(Colour::Silver), Some(thin))],
        Role::Privileged => vec![polygon(4, 1.3, Colour::Amber)],
        Role::Done => vec![ring, disc(Colour::Silver, thin)],
        Role::Committed => vec![ring, disc(Colour::Amber, thin)],
        Role::Aborted => vec![polygon(3, 1.45, Colour::Silver)],
        Role::Liar => vec![ring, disc(Colour::White, Colour::Red.pen(2.2).dashed(2.0, 2.0))],
        Role::Crashed => {
            canvas.cross(frames, at, radius * 1.15, Colour::Red.pen(2.2));
            vec![Shape::Circle(at, radius * 0.85, Some(Colour::White), Some(Colour::Grey.pen(1.1)))]
        }
    };
    shapes.into_iter().for_each(|shape| canvas.add(frames, shape));
    if role == Role::Leader { Colour::White } else { Colour::Black }
}
