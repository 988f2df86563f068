//! Families of networks: `ring:8,16,64`, `complete:2..16`, `grid:4x2..9`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::algorithm::Assumption;
use crate::api::Algorithm;
use crate::draw::figure::plot::Scale;
use crate::error::{Error, Result, refuse};
use crate::model::Network;
use crate::model::network::{MAX_LINKS, MAX_PROCESSES};
use crate::model::options::whole;

const MAX_SIZES: usize = 1000;
/// A plot's curve is worked out at about this many sizes.
const CURVE_SIZES: u64 = 48;

pub(crate) struct Size {
    /// The network as `jeton run` takes it after `--on`.
    pub(crate) description: String,
    pub(crate) processes: u64,
    /// An upper bound on its number of links.
    pub(crate) links: u64,
}

/// A family of networks on which all of `algorithms` can run, if they need no conflicting shapes.
pub(crate) fn suiting<'a>(algorithms: impl Iterator<Item = &'a Algorithm> + Clone) -> &'static str {
    let ranges = [
        (Assumption::Complete, "complete:2..16"),
        (Assumption::Ring, "ring:4,8,16,32,64"),
        (Assumption::Path, "path:4,8,16,32,64"),
        (Assumption::Tree, "tree:4,8,16,32,64"),
    ];
    let is_needed = |shape| algorithms.clone().any(|algorithm| algorithm.spec().relies_on(shape));
    ranges.into_iter().find(|range| is_needed(range.0)).map_or("grid:2..8", |range| range.1)
}

/// The networks of `written`, smallest first, or `None` if it names no generator.
pub(crate) fn family(written: &str) -> Result<Option<Vec<Size>>> {
    let Some((name, items)) = written.split_once(':') else { return Ok(None) };
    let name = name.trim().to_lowercase();
    if size(&name, &[1]).is_none() {
        return Ok(None);
    }
    let items: Vec<Vec<RangeInclusive<u64>>> = items
        .split(',')
        .map(|item| item.split([':', 'x', 'X', '×']).map(range).collect())
        .collect::<Result<_>>()?;
    let misspelt = |cause: String| {
        let examples = match name.as_str() {
            "grid" | "torus" => ["2..8", "4x2..9", "2x3,4x6"],
            "random" => ["8..64", "20:19..60", "10:15,20:30"],
            _ => ["4", "3..8", "3,6,9"],
        };
        let [a, b, c] = examples.map(|sizes| format!("`{name}:{sizes}`"));
        Error::new(cause).with_help(say!("sweep-sizes-help", a, b, c))
    };
    if !items.iter().map(Vec::len).all_equal() {
        return Err(misspelt(say!("sweep-mixed-sizes")));
    }
    let mut sizes = Vec::new();
    for item in items {
        if item.iter().filter(|range| range.start() < range.end()).count() > 1 {
            return Err(misspelt(say!("sweep-several-ranges")));
        }
        for numbers in item.into_iter().multi_cartesian_product() {
            if sizes.len() == MAX_SIZES {
                return Err(Error::new(say!("sweep-too-many-sizes", limit = MAX_SIZES))
                    .with_help(say!("sweep-too-many-sizes-help")));
            }
            let size =
                size(&name, &numbers).ok_or_else(|| misspelt(say!("sweep-too-many-numbers")))?;
            if size.processes > MAX_PROCESSES || size.links > MAX_LINKS {
                // For a network past the limits, this fails at once with the generator's usual
                // error.
                Network::generate(&size.description, 0)?;
            }
            sizes.push(size);
        }
    }
    sizes.sort_by_key(|size| (size.processes, size.links));
    Ok(Some(sizes.into_iter().unique_by(|size| size.description.clone()).collect()))
}

/// Further networks, evenly spaced on `scale`, at which to evaluate the textbook's curve. There are
/// none unless the number of processes alone determines the network.
pub(crate) fn between(sizes: &[Size], scale: Scale) -> Vec<String> {
    let [first, .., last] = sizes else { return Vec::new() };
    let Some((name @ ("ring" | "complete" | "path" | "star"), _)) =
        first.description.split_once(':')
    else {
        return Vec::new();
    };
    let (first, last) = (first.processes as f64, last.processes as f64);
    let shares = (0..CURVE_SIZES).map(|step| step as f64 / CURVE_SIZES as f64);
    let steps = shares.map(|share| match scale {
        Scale::Linear => first + (last - first) * share,
        Scale::Logarithmic => first * libm::pow(last / first, share),
    });
    let steps = steps.map(|processes| processes.round() as u64).dedup();
    let new = steps.filter(|&n| sizes.iter().all(|size| size.processes != n));
    new.map(|n| format!("{name}:{n}")).collect()
}

fn range(written: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = written.split_once("..").unwrap_or((written, written));
    let (first, last) = (whole(first, u32::MAX.into())?, whole(last, u32::MAX.into())?);
    if first > last {
        refuse!("sweep-empty-range", first, last);
    }
    Ok(first..=last)
}

/// The size of the generator `name` with these numbers, if it takes so many. Each number is below
/// 2^32, so that a product of two fits in a `u64`.
fn size(name: &str, numbers: &[u64]) -> Option<Size> {
    let pairs = |n: u64| n * n.saturating_sub(1) / 2;
    let (processes, links) = match (name, numbers) {
        ("ring" | "path" | "star" | "tree", &[n]) => (n, n),
        ("complete", &[n]) => (n, pairs(n)),
        ("hypercube", &[dimension]) => {
            let n = 2u64.saturating_pow(dimension as u32);
            (n, n.saturating_mul(dimension) / 2)
        }
        ("grid" | "torus", &[side]) => return size(name, &[side, side]),
        ("grid" | "torus", &[rows, columns]) => {
            (rows * columns, (rows * columns).saturating_mul(2))
        }
        ("random", &[n]) => return size(name, &[n, pairs(n).min(2 * n)]),
        ("random", &[n, m]) => (n, m),
        _ => return None,
    };
    let numbers = numbers.iter().join(if name == "random" { ":" } else { "x" });
    Some(Size { description: format!("{name}:{numbers}"), processes, links })
}
