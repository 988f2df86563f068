//! What the application asks of a fault-tolerant algorithm: proposals, votes, broadcasts and operations.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use rand::RngExt;

use super::options::{unknown, whole};
use super::random::Stream;
use super::{Network, Pid, PidSet};
use crate::error::{Error, Result, refuse};
use crate::text::Phrase;

/// The most broadcasts or operations of one process, since its status may list them all.
const MAX_EACH: u32 = 1000;

/// What the processes propose in a consensus.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proposals {
    /// Each proposes its id.
    #[default]
    Ids,
    /// Each proposes 0 or 1. A check tries every mix, and a run draws one.
    Binary,
    /// One for each process, in order.
    Listed(Vec<u32>),
}

impl fmt::Display for Proposals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ids => f.write_str("ids"),
            Self::Binary => f.write_str("binary"),
            Self::Listed(values) => f.write_str(&values.iter().join(",")),
        }
    }
}

impl FromStr for Proposals {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "ids" => Ok(Self::Ids),
            "binary" => Ok(Self::Binary),
            word if word.starts_with(char::is_alphabetic) => {
                Err(unknown(|name| say!("no-such-proposals", name), text, ["ids", "binary"]))
            }
            list => {
                let values = items(list).map(|value| Ok(whole(value, u32::MAX.into())? as u32));
                values.collect::<Result<_>>().map(Self::Listed)
            }
        }
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', ' ']).filter(|item| !item.is_empty())
}

/// Reads votes such as `yes,no,yes`.
pub(super) fn votes(list: &str) -> Result<Vec<bool>> {
    let vote = |word: &str| match word.to_lowercase().as_str() {
        "yes" | "true" | "1" => Ok(true),
        "no" | "false" | "0" => Ok(false),
        _ => Err(unknown(|name| say!("no-such-vote", name), word, ["yes", "no"])),
    };
    items(list).map(vote).collect()
}

pub(crate) fn written_votes(votes: &[bool]) -> String {
    votes.iter().map(|&vote| if vote { "yes" } else { "no" }).join(",")
}

/// The kind of workload that a problem gives its algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    Nothing,
    Proposals,
    Votes,
    Broadcasts,
    Operations,
    /// The inputs of a declared problem.
    Inputs,
}

impl Demand {
    /// The options that apply only to this kind of workload.
    pub(crate) fn options(self) -> &'static [&'static str] {
        match self {
            Self::Nothing => &[],
            Self::Proposals => &["proposals"],
            Self::Votes => &["votes"],
            Self::Broadcasts => &["broadcasts", "senders"],
            Self::Operations => &["operations", "writers"],
            Self::Inputs => &["inputs"],
        }
    }
}

/// The options as a scenario holds them. `None` is the default.
#[derive(Clone, Debug, Default)]
pub(crate) struct WorkloadOptions {
    pub(crate) proposals: Option<Proposals>,
    pub(crate) votes: Option<Vec<bool>>,
    pub(crate) broadcasts: Option<u32>,
    pub(crate) senders: Option<PidSet>,
    pub(crate) operations: Option<u32>,
    pub(crate) writers: Option<PidSet>,
    pub(crate) inputs: Option<u32>,
}

/// The workload of a system, with its options settled for one problem and one network.
#[derive(Debug)]
pub(crate) enum Workload {
    Nothing,
    /// `None` if each process proposes its id.
    Proposals(Option<Vec<u32>>),
    Votes(Vec<bool>),
    Broadcasts {
        each: u32,
        senders: PidSet,
    },
    Operations {
        each: u32,
        /// The processes that make operations.
        clients: PidSet,
        writers: PidSet,
    },
    /// `each` bounds the inputs that are not owed, which only the `clients` get.
    Inputs {
        each: u32,
        clients: PidSet,
    },
}

impl WorkloadOptions {
    pub(super) fn settled(
        &self,
        demand: Demand,
        network: &Network,
        requesters: &Option<PidSet>,
        seed: u64,
    ) -> Result<Workload> {
        let size = network.size();
        let one_each = |given: usize, noun: Phrase| {
            if given != size {
                let message = say!("not-one-for-each", given = noun.counted(given), n = size);
                return Err(Error::new(message).with_help(say!("not-one-for-each-help")));
            }
            Ok(())
        };
        let each = |given: Option<u32>, noun: Phrase| match given.unwrap_or(1) {
            each if each > MAX_EACH => {
                refuse!("too-many-for-one-process", most = noun.counted(MAX_EACH))
            }
            each => Ok(each),
        };
        let members = |given: &Option<PidSet>, role: &str| {
            let members = given.clone().unwrap_or_else(|| network.processes().collect());
            match members.iter().find(|&member| !network.contains(member)) {
                Some(stranger) => refuse!("member-outside-network", role, stranger),
                None => Ok(members),
            }
        };
        Ok(match demand {
            Demand::Nothing => Workload::Nothing,
            Demand::Proposals => Workload::Proposals(match &self.proposals {
                None | Some(Proposals::Ids) => None,
                Some(Proposals::Binary) => {
                    let random = &mut Stream::Ids.seeded(seed);
                    Some((0..size).map(|_| random.random_range(0..=1)).collect())
                }
                Some(Proposals::Listed(values)) => {
                    one_each(values.len(), phrase!("n-proposals")).map(|()| Some(values.clone()))?
                }
            }),
            Demand::Votes => {
                let votes = self.votes.clone().unwrap_or_else(|| vec![true; size]);
                one_each(votes.len(), phrase!("n-votes")).map(|()| Workload::Votes(votes))?
            }
            Demand::Broadcasts => Workload::Broadcasts {
                each: each(self.broadcasts, phrase!("n-broadcasts"))?,
                senders: members(&self.senders, "sender")?,
            },
            Demand::Operations => Workload::Operations {
                each: each(self.operations, phrase!("n-operations"))?,
                clients: members(requesters, "requester")?,
                writers: members(&self.writers, "writer")?,
            },
            Demand::Inputs => Workload::Inputs {
                each: each(self.inputs, phrase!("n-inputs"))?,
                clients: members(requesters, "requester")?,
            },
        })
    }
}

impl Workload {
    /// The most broadcasts, operations or inputs of one process, if the problem has such inputs.
    #[inline]
    pub(crate) fn each(&self) -> Option<u32> {
        match self {
            Self::Broadcasts { each, .. }
            | Self::Operations { each, .. }
            | Self::Inputs { each, .. } => Some(*each),
            _ => None,
        }
    }

    /// Whether `process` may make operations on a register, or get the optional inputs of a declared problem.
    pub(crate) fn is_client(&self, process: Pid) -> bool {
        matches!(self, Self::Operations { clients, .. } | Self::Inputs { clients, .. } if clients.contains(process))
    }

    /// Whether `process` may broadcast, or write.
    pub(crate) fn is_source(&self, process: Pid) -> bool {
        matches!(self, Self::Broadcasts { senders: sources, .. } | Self::Operations { writers: sources, .. } if sources.contains(process))
    }

    /// The value of the broadcast or the write that `process` makes after `earlier` inputs.
    pub(crate) fn value(&self, process: Pid, earlier: u32) -> u64 {
        process.index() as u64 * u64::from(self.each().unwrap_or(0)) + u64::from(earlier) + 1
    }

    /// The inverse of [`Workload::value`], among `size` processes.
    pub(crate) fn source(&self, value: u64, size: usize) -> Option<(Pid, u32)> {
        let (rank, each) = (value.checked_sub(1)?, u64::from(self.each()?));
        let index = rank.checked_div(each).filter(|&index| index < size as u64)?;
        Some((Pid::from_index(index as usize), (rank % each) as u32))
    }

    /// The options that reproduce this workload. `list` writes a set of processes.
    pub(super) fn options(&self, list: impl Fn(Vec<Pid>) -> String) -> Vec<(&'static str, String)> {
        match self {
            Self::Nothing | Self::Proposals(None) => Vec::new(),
            Self::Proposals(Some(values)) => vec![("proposals", values.iter().join(","))],
            Self::Votes(votes) => vec![("votes", written_votes(votes))],
            Self::Broadcasts { each, senders } => {
                vec![("broadcasts", each.to_string()), ("senders", list(senders.iter().collect()))]
            }
            Self::Operations { each, clients, writers } => vec![
                ("operations", each.to_string()),
                ("requesters", list(clients.iter().collect())),
                ("writers", list(writers.iter().collect())),
            ],
            Self::Inputs { each, clients } => {
                vec![("inputs", each.to_string()), ("requesters", list(clients.iter().collect()))]
            }
        }
    }
}
