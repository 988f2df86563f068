//! Every connected network, or tree, of up to N processes, up to isomorphisms that fix process 1.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::Network;
use crate::model::options::whole;

/// The largest N: past these, there are too many networks to check.
const MAX_FOR_ALL: usize = 8;
const MAX_FOR_TREES: usize = 12;
const MAX_FOR_ONE_SHAPE: usize = 1000;

/// Networks of up to `most` processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    pub(crate) most: usize,
    pub(crate) only_trees: bool,
}

/// For each process, a bit per neighbour. Process 1, the root, has index 0.
type Rows = Vec<u16>;

impl Family {
    /// The family that `description` names, if it names one.
    pub(crate) fn named(description: &str) -> Result<Option<Self>> {
        let Some((name, most)) = description.split_once(':') else { return Ok(None) };
        let only_trees = match name.trim().to_lowercase().as_str() {
            "all" => false,
            "trees" => true,
            _ => return Ok(None),
        };
        let most = whole(most, u32::MAX.into()).map_err(|error| error.at("--on"))? as usize;
        Ok(Some(Self { most, only_trees }))
    }

    /// A network to use while parsing options, which name a family's processes by their numbers.
    pub(crate) fn stand_in(self) -> String {
        format!("path:{}", self.most.clamp(1, 1000))
    }

    pub(crate) fn title(self) -> String {
        format!("{}:{}", if self.only_trees { "trees" } else { "all" }, self.most)
    }

    /// The networks, sorted by size and then by number of links. `generator` restricts them to one kind.
    ///
    /// A lone process has nobody to talk to, so sizes start at two unless N is 1.
    pub(crate) fn networks(
        self,
        generator: Option<&'static str>,
    ) -> Result<Box<dyn Iterator<Item = Network>>> {
        let limit = match generator {
            Some(_) => MAX_FOR_ONE_SHAPE,
            None if self.only_trees => MAX_FOR_TREES,
            None => MAX_FOR_ALL,
        };
        if !(1..=limit).contains(&self.most) {
            return Err(Error::new(say!("family-size-out-of-range", limit)).at(self.title()));
        }
        let sizes = self.most.min(2)..=self.most;
        if let Some(generator) = generator.or((self.most == 1).then_some("path")) {
            let networks =
                sizes.filter_map(move |size| format!("{generator}:{size}").parse::<Network>().ok());
            return Ok(Box::new(
                networks.filter(move |n| !self.only_trees || n.link_count() + 1 == n.size()),
            ));
        }
        let generations = sizes.scan(vec![vec![0]], move |smaller, _| {
            *smaller = grown(smaller, self.only_trees);
            Some(smaller.clone())
        });
        Ok(Box::new(generations.flatten().map(|rows| network(&rows))))
    }
}

/// The networks with one more process. Every connected network stays connected without some process
/// other than its root, so adding a process in every way to every smaller network finds them all.
fn grown(smaller: &[Rows], only_trees: bool) -> Vec<Rows> {
    let mut larger = BTreeSet::new();
    for rows in smaller {
        for neighbours in
            (1u16..1 << rows.len()).filter(|bits| !only_trees || bits.is_power_of_two())
        {
            let joined = rows
                .iter()
                .enumerate()
                .map(|(index, row)| row | (neighbours >> index & 1) << rows.len());
            let rows = canonical(&joined.chain([neighbours]).collect_vec());
            larger.insert((rows.iter().map(|row| row.count_ones()).sum::<u32>(), rows));
        }
    }
    larger.into_iter().map(|(_, rows)| rows).collect()
}

/// The numbering that keeps the root first, and links each process in turn to the lowest
/// numbers possible. Isomorphic rooted networks get the same one.
fn canonical(rows: &[u16]) -> Rows {
    let linked = |a: usize, b: usize| rows[a] >> b & 1;
    let mut orders = vec![vec![0]];
    for _ in 1..rows.len() {
        let mut extensions = Vec::new();
        for order in &orders {
            let free = || (0..rows.len()).filter(|next| !order.contains(next));
            // Two processes with the same other neighbours are interchangeable, so only one is tried.
            let is_twin = |a: usize, b: usize| (rows[a] ^ rows[b]) & !(1 << a | 1 << b) == 0;
            for next in
                free().filter(|&next| !free().any(|other| other < next && is_twin(other, next)))
            {
                let code = order.iter().fold(0, |code, &placed| code << 1 | linked(next, placed));
                extensions.push((code, order, next));
            }
        }
        let best = extensions.iter().map(|extension| extension.0).max();
        let kept = extensions.into_iter().filter(|extension| Some(extension.0) == best);
        orders = kept.map(|(_, order, next)| [order, &[next][..]].concat()).collect();
    }
    let row = |&old: &usize| {
        orders[0].iter().enumerate().map(|(new, &other)| linked(old, other) << new).sum::<u16>()
    };
    orders[0].iter().map(row).collect()
}

fn network(rows: &[u16]) -> Network {
    let links = (0..rows.len()).array_combinations().filter(|&[a, b]| rows[a] >> b & 1 == 1);
    let links = links.map(|[a, b]| format!("{}-{}", a + 1, b + 1)).join(",");
    links.parse().expect("these are links")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(most: usize, only_trees: bool) -> Vec<usize> {
        let networks = Family { most, only_trees }.networks(None).unwrap();
        networks.map(|network| network.size()).dedup_with_count().map(|(count, _)| count).collect()
    }

    #[test]
    fn there_are_as_many_as_rooted_graphs_and_trees() {
        assert_eq!(counts(7, false), [1, 3, 11, 58, 407, 4306]);
        assert_eq!(counts(10, true), [1, 2, 4, 9, 20, 48, 115, 286, 719]);
    }
}
