//! The graph of configurations. Steps lead downwards, but for those of a cycle, which is drawn as a ring.

use itertools::Itertools;

use super::canvas::{ALWAYS, Canvas};
use super::colour::{Colour, Pen};
use super::font::{Charset, LARGE, NORMAL, SMALL};
use super::{Format, framed, svg, tikz};
use crate::draw::geometry::{Area, Point, point};
use crate::error::{Error, Result};

use crate::trace::configurations::Configurations;

/// The most configurations and steps that are laid out here. Graphviz lays out a DOT file, so that may have more.
const MAX_CONFIGURATIONS: usize = 256;
const MAX_STEPS: usize = 1500;
const ROW_GAP: f64 = 34.0;
const STEP: Pen = Colour::Slate.pen(0.6);

pub(crate) fn document(graph: &Configurations, format: Format) -> Result<String> {
    let (size, steps) =
        (graph.all.len(), graph.all.iter().map(|one| one.successors.len()).sum::<usize>());
    let charset = match format {
        Format::Dot => return Ok(dot(graph)),
        Format::Html | Format::Log => {
            return Err(
                Error::new(say!("states-needs-figure")).with_help(say!("states-needs-figure-help"))
            );
        }
        _ if size > MAX_CONFIGURATIONS || steps > MAX_STEPS => {
            let [found, most] = [(size, steps), (MAX_CONFIGURATIONS, MAX_STEPS)]
                .map(|(n, steps)| say!("states-size", n, steps = say!("n-steps", n = steps)));
            return Err(Error::new(say!("states-too-large", found, most))
                .with_help(say!("states-too-large-help")));
        }
        Format::Svg => Charset::Unicode,
        Format::Tikz => Charset::Latex,
    };
    let (canvas, size) = framed(drawn(graph, charset));
    Ok(match format {
        Format::Tikz if size.x.max(size.y) > tikz::LONGEST_SIDE => {
            return Err(
                Error::new(say!("states-too-large-for-tex")).with_help(say!("figure-write-svg"))
            );
        }
        Format::Tikz => tikz::document(size, canvas.shapes(0)),
        _ => svg::document(&charset.displayable(&graph.title, 300), size, canvas.shapes(0)),
    })
}

fn key(graph: &Configurations) -> Vec<String> {
    let marks =
        graph.all.iter().any(|one| one.is_legitimate).then(|| say!("states-key-legitimate"));
    [say!("states-key", variables = graph.variables.join(", "))].into_iter().chain(marks).collect()
}

fn drawn(graph: &Configurations, charset: Charset) -> Canvas {
    let labels = graph.all.iter().map(|one| charset.displayable(&one.label, 80)).collect_vec();
    let size =
        point(labels.iter().map(|label| NORMAL.width(label)).fold(0.0, f64::max) + 8.0, 16.0);
    let (places, mut canvas) = (places(graph, size), Canvas::default());
    for (from, one) in graph.all.iter().enumerate() {
        for &to in &one.successors {
            canvas.arrow(&ALWAYS, &route(&places, [from, to], size), STEP);
        }
    }
    for ((one, label), &at) in graph.all.iter().zip(&labels).zip(&places) {
        let (fill, pen) = if one.is_legitimate {
            (Colour::Cream, Colour::Black.pen(1.8))
        } else {
            (Colour::White, Colour::Black.pen(0.7))
        };
        canvas.rectangle(&ALWAYS, Area::upright(at, size), fill, Some(pen));
        canvas.centred(&ALWAYS, label, NORMAL, at);
    }
    let bounds = canvas.bounds();
    canvas.flush_left(
        &ALWAYS,
        &charset.displayable(&graph.title, 300),
        LARGE.bold(),
        bounds.at(0.0, 0.0) - point(0.0, 18.0),
    );
    for (line, row) in key(graph).iter().zip(1..) {
        canvas.flush_left(
            &ALWAYS,
            &charset.displayable(line, 300),
            SMALL.coloured(Colour::Slate),
            bounds.at(0.0, 1.0) + point(0.0, 13.0 * f64::from(row)),
        );
    }
    canvas
}

/// The centre of each box of this `size`. A group stands one row above the highest that it leads to.
fn places(graph: &Configurations, size: Point) -> Vec<Point> {
    let successors = |group: &[usize]| {
        group.iter().flat_map(|&member| &graph.all[member].successors).copied().collect_vec()
    };
    let mut heights = vec![None; graph.all.len()];
    for group in &graph.groups {
        let height = successors(group)
            .into_iter()
            .filter_map(|to| heights[to])
            .max()
            .map_or(0, |below: usize| below + 1);
        group.iter().for_each(|&member| heights[member] = Some(height));
    }
    let radius = |group: &[usize]| {
        if group.len() == 1 {
            0.0
        } else {
            (size.x + 22.0) / (2.0 * libm::sin(std::f64::consts::PI / group.len() as f64))
        }
    };
    let width = |group: &[usize]| 2.0 * radius(group) + size.x + 30.0;
    let (mut places, mut bottom) = (vec![Point::default(); heights.len()], 0.0);
    let rows = graph.groups.iter().into_group_map_by(|group| heights[group[0]]);
    for (_, mut row) in rows.into_iter().sorted_by_key(|row| row.0) {
        let pull = |group: &[usize]| {
            successors(group).iter().map(|&to| places[to].x).sum::<f64>()
                / successors(group).len().max(1) as f64
        };
        row.sort_by(|a, b| pull(a).total_cmp(&pull(b)));
        let half = row.iter().map(|group| radius(group)).fold(0.0, f64::max);
        let mut left = -row.iter().map(|group| width(group)).sum::<f64>() / 2.0;
        for group in row {
            let centre = point(left + width(group) / 2.0, bottom - half);
            for (position, &member) in group.iter().enumerate() {
                places[member] =
                    centre + Point::on_circle(position as f64 / group.len() as f64) * radius(group);
            }
            left += width(group);
        }
        bottom -= 2.0 * half + size.y + ROW_GAP;
    }
    places
}

/// The points of the arrow of one step. It bends as little as it must to pass no other box.
fn route(places: &[Point], ends: [usize; 2], size: Point) -> Vec<Point> {
    const POINTS: u32 = 256;
    let [from, to] = ends.map(|end| places[end]);
    if ends[0] == ends[1] {
        let centre = from + point(size.x / 2.0, -size.y / 2.0);
        return (0..=12)
            .map(|part| centre + Point::on_circle(0.75 + f64::from(part) / 16.0) * 6.0)
            .collect();
    }
    let is_in = |at: Point, centre: Point, margin: f64| {
        (at.x - centre.x).abs() < size.x / 2.0 + margin
            && (at.y - centre.y).abs() < size.y / 2.0 + margin
    };
    let curve = |bend: f64| {
        let control = from.towards(to, 0.5) + (to - from).unit().right() * bend;
        let shares = (0..=POINTS).map(|part| f64::from(part) / f64::from(POINTS));
        let points = shares
            .map(|share| from.towards(control, share).towards(control.towards(to, share), share));
        let points =
            points.filter(|&at| !is_in(at, from, 0.0) && !is_in(at, to, 0.0)).collect_vec();
        // So many points serve only to find where it meets the two boxes.
        points
            .iter()
            .step_by(points.len() / 24 + 1)
            .chain(points.last())
            .copied()
            .dedup()
            .collect_vec()
    };
    let hits = |points: &Vec<Point>| {
        let others = places.iter().enumerate().filter(|other| !ends.contains(&other.0));
        others.filter(|other| points.iter().any(|&at| is_in(at, *other.1, 2.0))).count()
    };
    // Even the first bend is slight, so that two opposite steps lie apart.
    let bends = (0..12)
        .flat_map(|far| [1.0, -1.0].map(|side| side * (8.0 + f64::from(far) * size.x * 0.4)));
    let curves = bends.map(curve);
    curves
        .clone()
        .find(|points| hits(points) == 0)
        .or_else(|| curves.min_by_key(hits))
        .unwrap_or_default()
}

fn dot(graph: &Configurations) -> String {
    let quoted = |words: &str| super::dot::escaped(&Charset::Unicode.displayable(words, 300));
    let mut lines = vec![
        format!(
            "  graph [fontname=Helvetica, labelloc=t, label=\"{}\\n{}\"];",
            quoted(&graph.title),
            quoted(&key(graph).join(" "))
        ),
        "  node [fontname=Helvetica, fontsize=11, shape=box, height=0.25];".to_owned(),
    ];
    for (from, one) in graph.all.iter().enumerate() {
        let mark = one
            .is_legitimate
            .then(|| format!(", style=filled, fillcolor=\"#{}\", penwidth=2", Colour::Cream.hex()));
        lines.push(format!(
            "  {from} [label=\"{}\"{}];",
            quoted(&one.label),
            mark.unwrap_or_default()
        ));
        lines.extend(one.successors.iter().map(|to| format!("  {from} -> {to};")));
    }
    format!("digraph {{\n{}\n}}\n", lines.join("\n"))
}
