//! Makes a simple graph out of named processes and links as someone wrote them.

use super::names::{NameSet, Names};
use super::weight::{self, Weight};
use super::{Network, check_limits};
use crate::error::{Result, refuse};
use crate::memory;
use crate::model::Pid;
use crate::model::name::composed;

/// Collects processes and links. Processes are numbered in order of first mention.
#[derive(Default)]
pub(crate) struct Builder {
    names: NameSet,
    labels: Vec<Option<String>>,
    positions: Vec<Option<[f64; 2]>>,
    /// As (lower end, higher end, weight).
    links: Vec<(Pid, Pid, Option<Weight>)>,
    self_loops: usize,
}

/// What had to change for the links as written to form a simple graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cleanup {
    /// Links as written.
    pub(crate) records: usize,
    pub(crate) self_loops: usize,
    /// Links that repeat another, in either direction.
    pub(crate) merged: usize,
    /// Links that were given weight 1, because only others had a weight.
    pub(crate) unweighted: usize,
    /// The number of decimals kept, if the weights had to be rounded.
    pub(crate) rounded_to: Option<u32>,
}

impl Builder {
    /// The process with this name in any Unicode form. The process is added if it is new.
    pub(crate) fn process(&mut self, name: &str) -> Result<Pid> {
        self.known(name).map_or_else(|| self.process_as_written(&composed(name)), Ok)
    }

    /// The process with exactly this name, which is added if it is new. This is for a network that
    /// was built before, whose processes must all stay apart.
    pub(crate) fn process_as_written(&mut self, name: &str) -> Result<Pid> {
        if name.is_empty() {
            refuse!("network-empty-name");
        }
        let process = self.names.insert(name);
        check_limits(self.names.len() as u128, 0).map(|()| process)
    }

    pub(crate) fn known(&self, name: &str) -> Option<Pid> {
        self.names.get(name)
    }

    /// Sets the label, on one line; a blank label is none.
    pub(crate) fn label(&mut self, process: Pid, label: &str) {
        let label = composed(label).split_whitespace().collect::<Vec<_>>().join(" ");
        self.labels.resize(self.names.len(), None);
        self.labels[process.index()] = Some(label).filter(|label| !label.is_empty());
    }

    /// Sets the position, as (east, north), if it is finite.
    pub(crate) fn position(&mut self, process: Pid, position: [f64; 2]) {
        self.positions.resize(self.names.len(), None);
        self.positions[process.index()] =
            position.iter().all(|x| x.is_finite()).then_some(position);
    }

    pub(crate) fn link(&mut self, a: Pid, b: Pid, weight: Option<Weight>) -> Result<()> {
        check_limits(0, (self.links.len() + self.self_loops) as u128 + 1)?;
        if a == b {
            self.self_loops += 1;
        } else {
            self.links.push((a.min(b), a.max(b), weight));
        }
        Ok(())
    }

    /// The network, in which a repeated link keeps its smallest written weight.
    pub(crate) fn finish(mut self, title: &str) -> Result<(Network, Cleanup)> {
        if self.names.len() == 0 {
            refuse!("network-no-process");
        }
        let written = self.links.len();
        self.links.sort_unstable_by_key(|&(low, high, _)| (low, high));
        self.links.dedup_by(|repeat, kept| {
            let same = (repeat.0, repeat.1) == (kept.0, kept.1);
            if same {
                kept.2 = kept.2.into_iter().chain(repeat.2).reduce(Weight::lighter);
            }
            same
        });
        let mut cleanup = Cleanup {
            records: written + self.self_loops,
            self_loops: self.self_loops,
            merged: written - self.links.len(),
            ..Cleanup::default()
        };

        let pairs = self.links.iter().map(|&(low, high, _)| (low, high));
        let mut network = Network::from_sorted_links(self.names.len(), pairs);
        if self.links.iter().any(|link| link.2.is_some()) {
            self.weigh(&mut network, &mut cleanup)?;
        }
        let numbered = self.names.iter().zip(1u32..).all(|(name, p)| *name == p.to_string());
        if !numbered || self.labels.iter().any(Option::is_some) {
            network.names = Some(Names::new(self.names, self.labels));
        }
        network.positions = self.positions;
        network.title = title.to_owned();
        network.component_sizes = network.components().iter().map(Vec::len).collect();
        Ok((network, cleanup))
    }

    fn weigh(&self, network: &mut Network, cleanup: &mut Cleanup) -> Result<()> {
        let written = self.links.iter().map(|link| link.2.unwrap_or(Weight::ONE));
        let decimals = weight::common_decimals(written.clone())?;
        let mut weights = vec![0; network.channel_count()];
        for (&(a, b, _), weight) in self.links.iter().zip(written.clone()) {
            for channel in [network.channel(a, b), network.channel(b, a)].into_iter().flatten() {
                weights[channel] = weight.scaled(decimals) as u64;
            }
        }
        cleanup.unweighted = self.links.iter().filter(|link| link.2.is_none()).count();
        cleanup.rounded_to = written.clone().any(|w| w.decimals() > decimals).then_some(decimals);
        (network.weights, network.decimals) = (Some(weights), decimals);
        Ok(())
    }
}

impl Cleanup {
    /// One phrase for each thing that changed.
    pub(crate) fn phrases(&self) -> Vec<String> {
        let counted = [
            (self.merged, phrase!("network-merged-links")),
            (self.self_loops, phrase!("network-dropped-loops")),
            (self.unweighted, phrase!("network-default-weights")),
        ];
        let counted =
            counted.into_iter().filter(|&(n, _)| n > 0).map(|(n, phrase)| phrase.counted(n));
        let rounded = |n| say!("network-rounded-weights", n);
        counted.chain(self.rounded_to.map(rounded)).collect()
    }
}

impl Network {
    /// An unnamed network, taken to be connected, from distinct (lower, higher) pairs in order.
    pub(super) fn from_sorted_links(
        size: usize,
        links: impl Iterator<Item = (Pid, Pid)> + Clone,
    ) -> Self {
        let mut first_channel = memory::filled(0u32, size + 1);
        links.clone().for_each(|(low, high)| {
            first_channel[low.index() + 1] += 1;
            first_channel[high.index() + 1] += 1;
        });
        // After this loop, `first_channel[p + 1]` is where the channels of `p` start. Filling them
        // in advances it to where they end, which is its final value.
        let mut total = 0;
        for entry in &mut first_channel {
            total += std::mem::replace(entry, total);
        }
        let mut receivers = memory::filled(Pid::FIRST, total as usize);
        links.for_each(|(low, high)| {
            for (from, to) in [(low, high), (high, low)] {
                let next = &mut first_channel[from.index() + 1];
                receivers[*next as usize] = to;
                *next += 1;
            }
        });
        Self {
            first_channel,
            receivers,
            weights: None,
            decimals: 0,
            names: None,
            positions: Vec::new(),
            component_sizes: vec![size],
            title: String::new(),
            title_rebuilds: false,
        }
    }

    /// The largest connected part, its processes keeping their names and their order.
    pub fn largest_component(&self) -> Network {
        if self.component_sizes.len() == 1 {
            return self.clone();
        }
        self.part(&self.components()[0]).expect("a part of a network is within its limits")
    }

    /// The subnetwork on `members`, which must be sorted and have no neighbour outside.
    fn part(&self, members: &[Pid]) -> Result<Network> {
        let mut builder = Builder::default();
        let mut kept = vec![None; self.size()];
        for &old in members {
            let new = builder.process_as_written(&self.name(old))?;
            self.label(old).into_iter().for_each(|label| builder.label(new, label));
            self.position(old).into_iter().for_each(|position| builder.position(new, position));
            kept[old.index()] = Some(new);
        }
        for (a, b, weight) in self.links() {
            if let (Some(a), Some(b)) = (kept[a.index()], kept[b.index()]) {
                builder.link(a, b, self.is_weighted().then(|| self.quantity(weight).into()))?;
            }
        }
        Ok(builder.finish(&self.title)?.0)
    }
}
