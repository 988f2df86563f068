//! Where the processes of a network stand in a picture.

mod map;
mod shapes;
mod stress;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use super::geometry::{Area, Point, point};
use crate::trace::Recording;

/// For each process, (x, y) from 0 to 1 with y downwards, to be scaled alike.
pub(crate) fn places(recording: &Recording) -> Vec<[f64; 2]> {
    let graph = Graph::new(recording);
    let root = recording.processes.iter().position(|process| process.is_initiator).unwrap_or(0);
    let places = map::places(recording, &graph)
        .map(|places| spread(places, &graph, 1.0))
        .or_else(|| shapes::places(&graph, root))
        .unwrap_or_else(|| spread(stress::places(&graph), &graph, 1.6));
    fitted(places).into_iter().map(|place| [place.x, place.y]).collect()
}

struct Graph {
    /// Each process's, in ascending order.
    neighbours: Vec<Vec<usize>>,
    links: Vec<[usize; 2]>,
}

impl Graph {
    fn new(recording: &Recording) -> Self {
        let ends = recording.links.iter().map(|link| link.ends).filter(|[a, b]| a != b);
        let mut links: Vec<[usize; 2]> = ends.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        links.sort_unstable();
        links.dedup();
        let mut neighbours = vec![Vec::new(); recording.processes.len()];
        for &[a, b] in &links {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Self { neighbours, links }
    }

    fn size(&self) -> usize {
        self.neighbours.len()
    }

    fn with_degree(&self, degree: usize) -> impl Iterator<Item = usize> {
        (0..self.size()).filter(move |&process| self.neighbours[process].len() == degree)
    }

    /// The links from the nearest of `sources` to each process that they reach.
    fn hops(&self, sources: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
        let mut hops = vec![None; self.size()];
        let mut queue: VecDeque<(usize, usize)> = sources.into_iter().map(|s| (s, 0)).collect();
        queue.iter().for_each(|&(source, _)| hops[source] = Some(0));
        let mut unreached = self.size() - queue.len();
        while let Some((process, distance)) = queue.pop_front().filter(|_| unreached > 0) {
            for &next in &self.neighbours[process] {
                if hops[next].is_none() {
                    (hops[next], unreached) = (Some(distance + 1), unreached - 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        hops
    }
}

/// Centred in the unit square, and as large as fits.
fn fitted(places: Vec<Point>) -> Vec<Point> {
    let Area { centre, size, .. } = Area::around(places.iter().copied());
    let side = size.x.max(size.y).max(1e-100);
    let fit = |offset: f64| (0.5 + offset / side).clamp(0.0, 1.0);
    places.into_iter().map(|at| point(fit(at.x - centre.x), fit(at.y - centre.y))).collect()
}

/// Parts processes that would hide each other, or seem to be on a link that only passes by.
/// `freedom` widens the gaps, where the places are no map that has to stay true.
fn spread(places: Vec<Point>, graph: &Graph, freedom: f64) -> Vec<Point> {
    const ROUNDS: usize = 80;
    let mut places = fitted(places);
    let room = (0.42 / (places.len() as f64).sqrt()).min(0.12) * freedom;
    let is_sparse = graph.links.len() <= 3 * graph.size() && graph.size() <= 200;
    let mut order: Vec<usize> = (0..places.len()).collect();
    for round in 0..ROUNDS {
        if is_sparse && round < ROUNDS * 3 / 4 {
            graph.links.iter().for_each(|&link| clear_link(&mut places, link, room * 0.45));
        }
        order.sort_by(|&a, &b| places[a].x.total_cmp(&places[b].x));
        for (rank, &a) in order.iter().enumerate() {
            for &b in &order[rank + 1..] {
                let apart = places[b] - places[a];
                if apart.x > room {
                    break;
                }
                let distance = apart.length();
                if distance < room {
                    let any_way = || Point::on_dial((a + 2 * b) as f64 * 0.382);
                    let way = if distance > 1e-9 { apart.unit() } else { any_way() };
                    let push = way * ((room - distance) / 2.0);
                    (places[a], places[b]) = (places[a] - push, places[b] + push);
                }
            }
        }
    }
    places
}

fn clear_link(places: &mut [Point], [a, b]: [usize; 2], room: f64) {
    for other in (0..places.len()).filter(|&other| other != a && other != b) {
        let aside = places[other].beside([places[a], places[b]]);
        if let Some(aside) = aside.filter(|aside| aside.abs() < room) {
            let right = (places[b] - places[a]).unit().right();
            let push = right * ((room - aside.abs()).copysign(aside) / 4.0);
            places[other] = places[other] + push;
            (places[a], places[b]) = (places[a] - push * 0.5, places[b] - push * 0.5);
        }
    }
}
