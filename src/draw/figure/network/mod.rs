//! The network and its outcome: the tree, each process's role, and messages in flight.

mod drawing;
mod messages;
mod role_shape;

use itertools::Itertools;

use self::drawing::Drawing;
use super::canvas::{ALWAYS, Canvas, Shape};
use super::caption;
use super::colour::{Colour, Pen};
use super::content::Content;
use super::font::{LARGE, NORMAL, SMALL};
use super::timeline::{self, Spans, role_name};
use super::variable_table;
use crate::draw::geometry::{Area, Point, point};
use crate::trace::recording::Role;

const TREE: Pen = Colour::Black.pen(2.2);
/// If some name is wider than this, all names are written beside their processes, not inside them.
const WIDEST_NAME_INSIDE: f64 = 24.0;
const WIDEST_NAME: f64 = 72.0;

pub(super) fn draw(content: &Content) -> Canvas {
    let size = content.recording.processes.len();
    let widest = (0..size).map(|p| LARGE.bold().width(&content.name(p))).fold(0.0, f64::max);
    let has_names_inside = widest <= WIDEST_NAME_INSIDE;
    let radius = if has_names_inside { (widest / 2.0 + 4.0).max(12.0) } else { 6.5 };
    let results = timeline::results(&content.recording);
    let label = |process: usize| label(content, process, &results[process], has_names_inside);
    let labels: Vec<Canvas> = (0..size).map(label).collect();
    let places = scaled(content, radius, &labels);
    let mut drawing = Drawing { places, radius, ..Drawing::default() };
    drawing.links(content);
    drawing.processes(content, has_names_inside);
    let in_flight = drawing.messages(content);
    drawing.labels(labels, if content.has_frames() { 8.0 } else { 4.5 });
    drawing.weights(content);
    drawing.canvas.paste(in_flight, Point::default());
    caption::captioned(content, drawing.canvas.during(&content.frames), drawing.legend)
}

fn label(
    content: &Content,
    process: usize,
    results: &Spans<&str>,
    has_name_inside: bool,
) -> Canvas {
    let (mut label, mut result) = (Canvas::default(), Canvas::default());
    if !has_name_inside {
        let lines = NORMAL.wrap(&content.name(process), WIDEST_NAME);
        lines.iter().for_each(|line| label.write(line, NORMAL));
    }
    content.id(process).iter().for_each(|id| label.write(id, NORMAL));
    if content.recording.processes[process].is_initiator {
        label.write(&say!("figure-initiator"), SMALL.coloured(Colour::Slate).bold());
    }
    for (frames, words) in results.0.iter().filter(|span| content.shows(&span.0)) {
        result.centred(
            frames,
            &content.displayable(words, 40),
            SMALL.coloured(Colour::Slate),
            Point::default(),
        );
    }
    label.stack(result, -1.0);
    label.stack(variable_table::draw(content, process, &content.frames), 1.0);
    label
}

/// The places in points: far enough apart for the processes, their labels and their messages.
fn scaled(content: &Content, radius: f64, labels: &[Canvas]) -> Vec<Point> {
    let places = content.places.iter().map(|&[x, y]| point(x, y)).collect_vec();
    let apart = |a: usize, b: usize| (places[a] - places[b]).length();
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let nearest = pairs.map(|(a, b)| apart(a, b)).fold(1.0, f64::min).max(0.004);
    let lengths = content.recording.links.iter().map(|link| apart(link.ends[0], link.ends[1]));
    let lengths = lengths.sorted_by(f64::total_cmp).collect_vec();
    let typical = lengths.get(lengths.len() / 3).copied().unwrap_or(1.0).max(nearest);
    let sides = labels.iter().map(|label| label.bounds().size).map(|size| (size.x + size.y) / 2.0);
    let label = sides.sum::<f64>() / labels.len().max(1) as f64;
    let link =
        2.0 * radius + messages::room(content).max(if places.len() <= 12 { 66.0 } else { 36.0 });
    let scale = ((2.0 * radius + 8.0 + 0.7 * label) / nearest).max(link / typical);
    // A link that passes very near a process seems to end there, so enlarge the figure a little.
    let ends = content.recording.links.iter().map(|link| link.ends);
    let grazes = ends.cartesian_product(0..places.len()).filter(|(ends, p)| !ends.contains(p));
    let gaps = grazes.filter_map(|([a, b], p)| places[p].beside([places[a], places[b]]));
    let narrowest = gaps.take(1 << 20).map(f64::abs).fold(1.0, f64::min);
    let scale = ((radius + 6.0) / narrowest).clamp(scale, 1.3 * scale);
    places.into_iter().map(|place| place * scale).collect()
}

impl Drawing {
    fn links(&mut self, content: &Content) {
        for link in &content.recording.links {
            let line = link.ends.map(|end| self.places[end]);
            self.canvas.line(&ALWAYS, &line, Colour::Grey.pen(0.9));
            self.placer.add_line(&line);
        }
        let sample = [point(0.0, 0.0), point(26.0, 0.0)];
        for tree_link in
            timeline::tree(&content.recording).iter().filter(|b| content.shows(&b.frames))
        {
            let [from, to] = tree_link.ends.map(|end| self.places[end]);
            if tree_link.is_directed {
                let tip = to - (to - from).unit() * (self.radius + 2.0);
                self.canvas.arrow(&tree_link.frames, &[from, tip], TREE);
                self.legend.explain(phrase!("legend-to-parent"), |canvas| {
                    canvas.arrow(&ALWAYS, &sample, TREE)
                });
            } else {
                self.canvas.line(&tree_link.frames, &[from, to], TREE);
                self.legend.explain(phrase!("legend-in-tree"), |canvas| {
                    canvas.line(&ALWAYS, &sample, TREE)
                });
            }
        }
    }

    fn processes(&mut self, content: &Content, has_names_inside: bool) {
        for (position, step) in content.drawn_steps() {
            if content.has_frames() && step.kind.is_event() {
                let (at, edge) = (self.places[step.process], Some(Colour::Slate.pen(0.6)));
                let halo = Shape::Circle(at, self.radius + 6.0, Some(Colour::Cream), edge);
                self.canvas.add(&timeline::at(position), halo);
            }
        }
        for (process, roles) in timeline::roles(&content.recording).into_iter().enumerate() {
            let at = self.places[process];
            for (frames, role) in roles.0.into_iter().filter(|span| content.shows(&span.0)) {
                let colour = role_shape::draw(&mut self.canvas, &frames, role, at, self.radius);
                if has_names_inside {
                    self.canvas.centred(
                        &frames,
                        &content.name(process),
                        LARGE.bold().coloured(colour),
                        at,
                    );
                }
                if role != Role::Plain {
                    self.legend.explain(role_name(role), |sample| {
                        role_shape::draw(sample, &ALWAYS, role, Point::default(), 6.0);
                    });
                }
            }
            self.placer.add_obstacle(Area::upright(at, point(2.0, 2.0) * self.radius));
        }
    }

    /// Places each label beside its process, on the free side that faces most away from the middle.
    fn labels(&mut self, labels: Vec<Canvas>, gap: f64) {
        let middle = Area::around(self.places.iter().copied()).centre + point(0.0, 1.0);
        for (label, &at) in labels.into_iter().zip(&self.places) {
            let (half, outwards) = (label.bounds().size * 0.5, (at - middle).unit());
            let ways = (0..16).map(|hour| Point::on_circle(f64::from(hour) / 16.0));
            let ways = ways.sorted_by(|a, b| b.dot(outwards).total_cmp(&a.dot(outwards)));
            let ways = ways.collect_vec();
            let centres = [gap, gap + 6.0].into_iter().cartesian_product(ways).map(|(gap, way)| {
                let edge = |part: f64| (part * 2.0).clamp(-1.0, 1.0);
                at + way * (self.radius + gap) + point(edge(way.x) * half.x, edge(way.y) * half.y)
            });
            self.placer.place(&mut self.canvas, &ALWAYS, label, centres);
        }
    }

    fn weights(&mut self, content: &Content) {
        for link in &content.recording.links {
            let Some(weight) = &link.weight else { continue };
            let [from, to] = link.ends.map(|end| self.places[end]);
            let mut label = Canvas::default();
            label.write(&content.displayable(weight, 16), NORMAL);
            let mut padded = Canvas::default();
            padded.rectangle(&ALWAYS, label.bounds().grown(1.5), Colour::White, None);
            padded.paste(label, Point::default());
            let centres = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74].map(|t| from.towards(to, t));
            self.placer.place(&mut self.canvas, &ALWAYS, padded, centres);
        }
    }
}
