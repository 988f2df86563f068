//! Networks: simple undirected graphs, stored flat.

mod builder;
mod generate;
mod graph;
mod names;
mod weight;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use builder::{Builder, Cleanup};
pub(crate) use graph::Shape;
pub(crate) use weight::{Quantity, Weight};

use self::names::Names;
use super::Pid;
use crate::error::{Error, Result, refuse};
use crate::{memory, text};

/// The most processes that a network may have.
pub(crate) const MAX_PROCESSES: u64 = 10_000_000;
/// The most links that a network may have, counted before merging.
pub(crate) const MAX_LINKS: u64 = 25_000_000;

/// Up to this many neighbours, `channel` compares them all at once rather than searching.
const WINDOW: usize = 4;

/// Processes 1 to n and the links between them, with one channel each way per link.
///
/// ```
/// let network: jeton::Network = "grid:2x3".parse()?;
/// assert_eq!((network.size(), network.link_count()), (6, 7));
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Network {
    /// The channels out of process `p` are `first_channel[p]..first_channel[p + 1]`.
    first_channel: Vec<u32>,
    /// For each channel, its receiver. The receivers of each sender are in ascending order.
    receivers: Vec<Pid>,
    /// For each channel, its weight in units of 10^-`decimals`. `None` means that every link weighs 1.
    weights: Option<Vec<u64>>,
    decimals: u32,
    /// If this is `None`, each process is named by its number.
    names: Option<Names>,
    /// For each process, its position as (east, north). This is empty if no process has one.
    positions: Vec<Option<[f64; 2]>>,
    /// The number of processes in each connected component, largest first.
    component_sizes: Vec<usize>,
    /// What the user called it: `ring:5`, or a file's name.
    title: String,
    /// Whether parsing the title gives this network, whatever the seed and the version.
    title_rebuilds: bool,
}

impl Network {
    /// The number of processes, n.
    #[inline]
    pub fn size(&self) -> usize {
        self.first_channel.len() - 1
    }

    /// The number of links, m.
    pub fn link_count(&self) -> usize {
        self.receivers.len() / 2
    }

    /// Every process, in ascending order.
    pub fn processes(
        &self,
    ) -> impl ExactSizeIterator<Item = Pid> + DoubleEndedIterator + Clone + use<> {
        (0..self.size()).map(Pid::from_index)
    }

    /// The neighbours of `process`, in ascending order.
    #[inline]
    pub fn neighbours(&self, process: Pid) -> impl ExactSizeIterator<Item = Pid> + Clone + '_ {
        self.receivers[self.channels_from(process)].iter().copied()
    }

    /// The name of `process`: its id in the file that it came from, or else its number.
    pub fn name(&self, process: Pid) -> Cow<'_, str> {
        match &self.names {
            Some(names) => names.name(process).into(),
            None => process.to_string().into(),
        }
    }

    /// The process with this name or, failing that, the only one with this label.
    pub fn process(&self, name: &str) -> Result<Pid, Error> {
        if let Some(names) = &self.names {
            return names.find(name);
        }
        match name.parse::<usize>() {
            Ok(number) if (1..=self.size()).contains(&number) => Ok(Pid::from_index(number - 1)),
            _ => Err(Error::new(say!("network-unknown-process", name = text::excerpt(name)))
                .with_help(say!("network-unknown-process-help", last = self.size()))),
        }
    }

    /// The name of `process` for reports and figures: its label, if that identifies it.
    pub(crate) fn shown(&self, process: Pid) -> String {
        match &self.names {
            Some(names) => text::printable(&names.shown(process)).into_owned(),
            None => process.to_string(),
        }
    }

    pub(crate) fn with_labels(&self, labels: Vec<Option<String>>) -> Self {
        let mut names = names::NameSet::default();
        self.processes().for_each(|process| _ = names.insert(&self.name(process)));
        Self { names: Some(Names::new(names, labels)), ..self.clone() }
    }

    pub(crate) fn label(&self, process: Pid) -> Option<&str> {
        self.names.as_ref()?.label(process)
    }

    pub(crate) fn position(&self, process: Pid) -> Option<[f64; 2]> {
        *self.positions.get(process.index())?
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    /// The `--on` value that always gives this network, if there is one.
    pub(crate) fn recipe(&self) -> Option<&str> {
        self.title_rebuilds.then_some(&self.title)
    }

    /// Its links as `--on` takes them, such as `1-2,2-3`; its title if it has none.
    pub(crate) fn typed_links(&self) -> String {
        let link = |(a, b, weight)| {
            let weight = self.is_weighted().then(|| format!("={}", self.quantity(weight)));
            format!("{}-{}{}", self.name(a), self.name(b), weight.unwrap_or_default())
        };
        let links: Vec<String> = self.links().map(link).collect();
        if links.is_empty() { self.title.clone() } else { links.join(",") }
    }

    pub(crate) fn contains(&self, process: Pid) -> bool {
        process.index() < self.size()
    }

    pub(crate) fn channel_count(&self) -> usize {
        self.receivers.len()
    }

    #[inline]
    pub(crate) fn channels_from(&self, process: Pid) -> Range<usize> {
        let index = process.index();
        self.first_channel[index] as usize..self.first_channel[index + 1] as usize
    }

    /// The number of the channel from `from` to `to`, if they are neighbours.
    #[inline(always)]
    pub(crate) fn channel(&self, from: Pid, to: Pid) -> Option<usize> {
        let Range { start, end } = self.channels_from(from);
        match self.receivers[start..].first_chunk::<WINDOW>() {
            // A window of fixed width is compared at once, with no branch to mispredict.
            Some(window) if end - start <= WINDOW => {
                let matches = (0..WINDOW).map(|port| u32::from(window[port] == to) << port);
                let channel = start + matches.sum::<u32>().trailing_zeros() as usize;
                (channel < end).then_some(channel)
            }
            _ => self.search_channel(from, to),
        }
    }

    fn search_channel(&self, from: Pid, to: Pid) -> Option<usize> {
        let channels = self.channels_from(from);
        let receivers = &self.receivers[channels.clone()];
        let port = if receivers.len() + 1 == self.size() {
            to.index() - usize::from(to > from)
        } else {
            receivers.partition_point(|&receiver| receiver < to)
        };
        (receivers.get(port) == Some(&to)).then_some(channels.start + port)
    }

    #[inline]
    pub(crate) fn prefetch_process(&self, process: Pid) {
        memory::prefetch(&self.first_channel, process.index());
    }

    #[inline]
    pub(crate) fn prefetch_channels(&self, channels: Range<usize>) {
        memory::prefetch(&self.receivers, channels.start);
        memory::prefetch(&self.receivers, channels.start + WINDOW - 1);
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The weight of a channel, as a scaled integer.
    #[inline]
    pub(crate) fn weight(&self, channel: usize) -> u64 {
        self.weights.as_ref().map_or(1, |weights| weights[channel])
    }

    /// A scaled weight or distance, in the unit that the user wrote.
    pub(crate) fn quantity(&self, scaled: u64) -> Quantity {
        Quantity { scaled, decimals: self.decimals }
    }

    /// The neighbours of `process`, each with the weight of its link.
    pub(crate) fn weighted_neighbours(&self, process: Pid) -> impl Iterator<Item = (Pid, u64)> {
        self.channels_from(process).map(|channel| (self.receivers[channel], self.weight(channel)))
    }

    /// Every link once, as (lower end, higher end, weight).
    pub(crate) fn links(&self) -> impl Iterator<Item = (Pid, Pid, u64)> {
        self.processes().flat_map(|low| {
            let higher = self.weighted_neighbours(low).filter(move |&(high, _)| low < high);
            higher.map(move |(high, weight)| (low, high, weight))
        })
    }
}

pub(crate) fn check_limits(processes: u128, links: u128) -> Result<()> {
    if processes > MAX_PROCESSES.into() {
        refuse!(
            "network-too-many-processes",
            count = text::grouped(processes),
            limit = MAX_PROCESSES
        );
    }
    if links > MAX_LINKS.into() {
        refuse!("network-too-many-links", count = text::grouped(links), limit = MAX_LINKS);
    }
    Ok(())
}
