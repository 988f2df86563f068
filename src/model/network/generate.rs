//! Networks described in a few characters: `ring:5`, or `1-2,2-3`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::{Builder, Cleanup, Network, check_limits};
use crate::error::{Error, Result, refuse};
use crate::model::Pid;
use crate::model::name;
use crate::model::random::{Random, Stream};
use crate::text;

/// Each generator's name, and an example of its use.
const GENERATORS: [(&str, &str); 9] = [
    ("ring", "ring:5"),
    ("complete", "complete:4"),
    ("path", "path:4"),
    ("star", "star:5"),
    ("grid", "grid:3x4"),
    ("torus", "torus:3x4"),
    ("hypercube", "hypercube:3"),
    ("tree", "tree:10"),
    ("random", "random:10:15"),
];

impl FromStr for Network {
    type Err = Error;

    /// [`Network::generate`] with seed 0.
    fn from_str(description: &str) -> Result<Self> {
        Self::generate(description, 0)
    }
}

impl Network {
    /// The network that `description` stands for.
    ///
    /// That is `ring:N`, `complete:N`, `path:N`, `star:N`, `grid:RxC`, `torus:RxC`,
    /// `hypercube:D`, `tree:N`, `random:N:M`, or links typed out, as in `1-2,2-3=0.5`.
    /// Only `tree` and `random` use the seed.
    pub fn generate(description: &str, seed: u64) -> Result<Self, Error> {
        Ok(Self::described(description, seed)?.0)
    }

    pub(crate) fn described(description: &str, seed: u64) -> Result<(Self, Cleanup)> {
        Self::as_written(&name::composed(description), seed)
    }

    /// Like `described`, but names in different Unicode forms stay distinct, even if they look the same.
    pub(crate) fn as_written(description: &str, seed: u64) -> Result<(Self, Cleanup)> {
        let description = description.trim();
        let described = match description.split_once(':') {
            None if description.contains('-') => typed(description),
            named => {
                let (name, sizes) = named.unwrap_or((description, ""));
                generated(&name.trim().to_lowercase(), sizes, seed).map(|network| {
                    let cleanup = Cleanup { records: network.link_count(), ..Cleanup::default() };
                    (network, cleanup)
                })
            }
        };
        described.map_err(|error| error.at(text::excerpt(description)))
    }
}

fn generated(name: &str, sizes: &str, seed: u64) -> Result<Network> {
    let Some((_, example)) = GENERATORS.iter().find(|(known, _)| *known == name) else {
        let error = Error::new(say!("generator-unknown", name = text::excerpt(name)));
        return Err(error.suggesting(name, GENERATORS.map(|(known, _)| known)));
    };
    let misspelt = || {
        Error::new(say!("generator-misspelt", name))
            .with_help(say!("write-it-like", code = example))
    };
    let sizes = sizes.split([':', 'x', 'X', '×']).map(|size| size.trim().parse::<u64>());
    let sizes = sizes.collect::<Result<Vec<_>, _>>().map_err(|_| misspelt())?;
    let mut random = Stream::Network.seeded(seed);
    let mut network = match (name, sizes.as_slice()) {
        ("hypercube", &[dimension]) => hypercube(dimension),
        (_, [0, ..]) | ("grid" | "torus", [_, 0]) => refuse!("generator-no-process"),
        ("ring", &[size]) => ring(size),
        ("complete", &[size]) => complete(size),
        ("path", &[size]) => lattice(1, size, false),
        ("star", &[size]) => star(size),
        ("grid", &[rows, columns]) => lattice(rows, columns, false),
        ("torus", &[rows, columns]) => lattice(rows, columns, true),
        ("tree", &[size]) => connected(size, size - 1, &mut random),
        ("random", &[size, links]) => connected(size, links, &mut random),
        _ => Err(misspelt()),
    }?;
    let sizes: Vec<String> = sizes.iter().map(u64::to_string).collect();
    network.title = format!("{name}:{}", sizes.join(if name == "random" { ":" } else { "x" }));
    network.title_rebuilds = !matches!(name, "tree" | "random");
    Ok(network)
}

/// The network in which `higher` gives, in ascending order, each index's neighbours above itself.
fn from_higher<I>(size: u64, higher: impl Fn(usize) -> I + Copy) -> Network
where
    I: Iterator<Item = usize> + Clone,
{
    let links = (0..size as usize).flat_map(move |low| {
        higher(low).map(move |high| (Pid::from_index(low), Pid::from_index(high)))
    });
    Network::from_sorted_links(size as usize, links)
}

fn ring(size: u64) -> Result<Network> {
    if size < 3 {
        let help = say!("generator-small-ring-help");
        return Err(Error::new(say!("generator-small-ring")).with_help(help));
    }
    lattice(1, size, true)
}

fn complete(size: u64) -> Result<Network> {
    check_limits(size.into(), u128::from(size) * u128::from(size - 1) / 2)?;
    Ok(from_higher(size, |low| low + 1..size as usize))
}

fn star(size: u64) -> Result<Network> {
    check_limits(size.into(), 0)?;
    Ok(from_higher(size, |low| 1..if low == 0 { size as usize } else { 0 }))
}

fn lattice(rows: u64, columns: u64, wraps: bool) -> Result<Network> {
    // A lattice has at most two links for each process, so the limit on processes is enough.
    check_limits(u128::from(rows) * u128::from(columns), 0)?;
    let (height, width) = (rows as usize, columns as usize);
    Ok(from_higher(rows * columns, |low| {
        let (row, column) = (low / width, low % width);
        let higher = [
            (column + 1 < width).then_some(low + 1),
            (wraps && column == 0 && width > 2).then_some(low + width - 1),
            (row + 1 < height).then_some(low + width),
            (wraps && row == 0 && height > 2).then_some(low + (height - 1) * width),
        ];
        higher.into_iter().flatten()
    }))
}

fn hypercube(dimension: u64) -> Result<Network> {
    if dimension >= 64 {
        refuse!("generator-large-hypercube", dimension, limit = super::MAX_PROCESSES);
    }
    let size = 1u64 << dimension;
    check_limits(size.into(), u128::from(size) * u128::from(dimension) / 2)?;
    Ok(from_higher(size, |low| {
        (0..dimension).map(move |bit| low | 1 << bit).filter(move |&high| high != low)
    }))
}

/// A uniformly random tree, with uniformly random further links.
fn connected(size: u64, links: u64, random: &mut Random) -> Result<Network> {
    check_limits(size.into(), links.into())?;
    let pairs = size * (size - 1) / 2;
    if !(size - 1..=pairs).contains(&links) {
        refuse!("generator-link-count", n = size, least = size - 1, most = pairs, links);
    }
    let size = size as u32;
    let tree = random_tree(size, random);
    // Draw the links to add or those to leave out, whichever are fewer, so that draws seldom repeat.
    let dense = pairs - links < links - tree.len() as u64;
    let draws = if dense { pairs - links } else { links - tree.len() as u64 };
    let mut drawn = FxHashSet::default();
    while (drawn.len() as u64) < draws {
        let pair = ordered(random.random_range(0..size), random.random_range(0..size));
        if pair.0 != pair.1 && !tree.contains(&pair) {
            drawn.insert(pair);
        }
    }
    let mut chosen: Vec<(u32, u32)> = if dense {
        let all = (0..size).flat_map(|low| (low + 1..size).map(move |high| (low, high)));
        all.filter(|pair| !drawn.contains(pair)).collect()
    } else {
        tree.into_iter().chain(drawn).collect()
    };
    chosen.sort_unstable();
    let chosen = chosen.iter().map(|&(low, high)| (Pid::new(low + 1), Pid::new(high + 1)));
    Ok(Network::from_sorted_links(size as usize, chosen))
}

/// Decodes a random Prüfer sequence.
fn random_tree(size: u32, random: &mut Random) -> FxHashSet<(u32, u32)> {
    let sequence: Vec<u32> = (2..size).map(|_| random.random_range(0..size)).collect();
    let mut mentions = vec![0u32; size as usize];
    sequence.iter().for_each(|&node| mentions[node as usize] += 1);
    let mut leaves: BinaryHeap<_> =
        (0..size).filter(|&node| mentions[node as usize] == 0).map(Reverse).collect();
    let mut links = FxHashSet::default();
    for node in sequence {
        links.extend(leaves.pop().map(|Reverse(leaf)| ordered(leaf, node)));
        mentions[node as usize] -= 1;
        if mentions[node as usize] == 0 {
            leaves.push(Reverse(node));
        }
    }
    if let [Reverse(a), Reverse(b)] = leaves.into_vec()[..] {
        links.insert(ordered(a, b));
    }
    links
}

fn ordered(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

/// Links typed out. Names that are all numbers are taken in ascending order.
fn typed(description: &str) -> Result<(Network, Cleanup)> {
    let mut chains = Vec::new();
    for link in description.split([',', ';']).map(str::trim).filter(|link| !link.is_empty()) {
        let (chain, weight) = match link.split_once('=') {
            Some((chain, weight)) => (chain, Some(weight.parse()?)),
            None => (link, None),
        };
        let ends: Vec<&str> = chain.split('-').map(str::trim).collect();
        let is_name = |end: &&str| !end.is_empty() && end.chars().all(name::is_letter);
        if ends.len() < 2 || !ends.iter().all(is_name) {
            return Err(Error::new(say!("typed-link-malformed", link = text::excerpt(link)))
                .with_help(say!("typed-link-malformed-help")));
        }
        chains.push((ends, weight));
    }
    let mut names: Vec<&str> = chains.iter().flat_map(|(ends, _)| ends).copied().collect();
    if names.iter().all(|name| name.parse::<u64>().is_ok()) {
        names.sort_by_cached_key(|name| name.parse::<u64>().ok());
    }
    let mut builder = Builder::default();
    for name in names {
        builder.process_as_written(name)?;
    }
    for (ends, weight) in &chains {
        for pair in ends.windows(2) {
            let (a, b) = (builder.process(pair[0])?, builder.process(pair[1])?);
            builder.link(a, b, *weight)?;
        }
    }
    let (mut network, cleanup) = builder.finish(description)?;
    network.title_rebuilds = true;
    Ok((network, cleanup))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(description: &str) -> String {
        let network: Network = description.parse().unwrap();
        let link = |(a, b, _)| format!("{}-{}", network.name(a), network.name(b));
        network.links().map(link).collect::<Vec<_>>().join(",")
    }

    #[test]
    fn generators_number_their_processes_as_documented() {
        assert_eq!(links("ring:4"), "1-2,1-4,2-3,3-4");
        assert_eq!(links("path:3"), "1-2,2-3");
        assert_eq!(links("star:4"), "1-2,1-3,1-4");
        assert_eq!(links("Complete: 3"), "1-2,1-3,2-3");
        assert_eq!(links("grid:2x3"), "1-2,1-4,2-3,2-5,3-6,4-5,5-6");
        assert_eq!(links("torus:2x3"), "1-2,1-3,1-4,2-3,2-5,3-6,4-5,4-6,5-6");
        assert_eq!(links("hypercube:2"), "1-2,1-3,2-4,3-4");
        assert_eq!(links("3-1, 10-2-3"), "1-3,2-3,2-10");
    }

    #[test]
    fn random_networks_are_connected_at_every_density() {
        for size in 1..=8usize {
            for links in size - 1..=size * (size - 1) / 2 {
                let network = Network::generate(&format!("random:{size}:{links}"), 7).unwrap();
                assert_eq!((network.size(), network.link_count()), (size, links));
                assert_eq!(network.components().len(), 1);
            }
        }
    }

    #[test]
    fn every_tree_on_four_processes_is_drawn() {
        let tree = |seed| Network::generate("tree:4", seed).unwrap().links().collect::<Vec<_>>();
        assert_eq!((0..300).map(tree).collect::<FxHashSet<_>>().len(), 16);
    }

    #[test]
    fn channels_are_found_at_every_degree() {
        for description in ["complete:12", "star:12", "random:30:200", "grid:3x3"] {
            let network: Network = description.parse().unwrap();
            for from in network.processes() {
                for to in (1..=40).map(Pid::new) {
                    let plain = network.channels_from(from).find(|&c| network.receivers[c] == to);
                    assert_eq!(network.channel(from, to), plain);
                }
            }
        }
    }

    #[test]
    fn bad_descriptions_name_their_cause() {
        for (description, cause) in [
            ("rign:5", "did you mean `ring`"),
            ("ring", "like `ring:5`"),
            ("ring:2", "at least 3"),
            ("grid:0x4", "at least 1"),
            ("grid:4", "like `grid:3x4`"),
            ("complete:9999999", "limit of 25,000,000"),
            ("grid:4294967296x4294967296", "limit of 10,000,000"),
            ("hypercube:99", "limit"),
            ("random:5:11", "4 to 10 links"),
            ("1-2,3", "`3` is not a link"),
            ("1-2=-3", "negative"),
        ] {
            let error = description.parse::<Network>().unwrap_err().to_string();
            assert!(error.contains(cause), "{description}: {error}");
        }
    }
}
