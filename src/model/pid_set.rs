//! Sets of processes.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::Pid;

const BLOCK: usize = u32::BITS as usize;

/// A set of processes, which iterates in ascending order.
///
/// It is a sparse bit set: the few neighbours of a process need no allocation, however
/// large the network, and a set of thousands takes two bits a member.
///
/// ```
/// use jeton::{Pid, PidSet};
/// let mut awaited: PidSet = [3, 1].map(Pid::new).into_iter().collect();
/// awaited.remove(Pid::new(3));
/// assert_eq!(awaited.iter().collect::<Vec<_>>(), [Pid::FIRST]);
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PidSet {
    /// As (number of the block, its members' bits): ascending, and none empty.
    blocks: SmallVec<[(u32, u32); 4]>,
}

impl PidSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Whether `process` is a member.
    pub fn contains(&self, process: Pid) -> bool {
        let (block, bit) = place(process);
        self.find(block).is_ok_and(|at| self.blocks[at].1 & bit != 0)
    }

    /// Adds `process`, if it is not yet a member.
    pub fn insert(&mut self, process: Pid) {
        let (block, bit) = place(process);
        match self.find(block) {
            Ok(at) => self.blocks[at].1 |= bit,
            Err(at) => self.blocks.insert(at, (block, bit)),
        }
    }

    /// Removes `process`, if it is a member.
    pub fn remove(&mut self, process: Pid) {
        let (block, bit) = place(process);
        if let Ok(at) = self.find(block) {
            self.blocks[at].1 &= !bit;
            if self.blocks[at].1 == 0 {
                self.blocks.remove(at);
            }
        }
    }

    /// Empties the set, and returns what it held.
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    /// The members, in ascending order.
    pub fn iter(&self) -> Members<'_> {
        Members { current: (0, 0), rest: &self.blocks }
    }

    fn find(&self, block: u32) -> Result<usize, usize> {
        self.blocks.binary_search_by_key(&block, |&(block, _)| block)
    }
}

fn place(process: Pid) -> (u32, u32) {
    ((process.index() / BLOCK) as u32, 1 << (process.index() % BLOCK))
}

/// The members of a [`PidSet`], in ascending order.
#[derive(Clone, Debug)]
pub struct Members<'a> {
    current: (u32, u32),
    rest: &'a [(u32, u32)],
}

fn members(blocks: &[(u32, u32)]) -> usize {
    blocks.iter().map(|(_, bits)| bits.count_ones()).sum::<u32>() as usize
}

// `choose` counts the members and then skips to one, so both go by whole blocks.
impl Iterator for Members<'_> {
    type Item = Pid;

    fn next(&mut self) -> Option<Pid> {
        if self.current.1 == 0 {
            self.current = *self.rest.split_off_first()?;
        }
        let (block, bits) = self.current;
        self.current.1 &= bits - 1;
        Some(Pid::from_index(block as usize * BLOCK + bits.trailing_zeros() as usize))
    }

    fn count(self) -> usize {
        members(&[self.current]) + members(self.rest)
    }

    fn nth(&mut self, mut skipped: usize) -> Option<Pid> {
        while let Some(further) = skipped.checked_sub(members(&[self.current])) {
            self.current.1 = 0;
            (skipped, self.current) = (further, *self.rest.split_off_first()?);
        }
        (0..skipped).for_each(|_| self.current.1 &= self.current.1 - 1);
        self.next()
    }
}

impl<'a> IntoIterator for &'a PidSet {
    type Item = Pid;
    type IntoIter = Members<'a>;

    fn into_iter(self) -> Members<'a> {
        self.iter()
    }
}

impl Extend<Pid> for PidSet {
    fn extend<I: IntoIterator<Item = Pid>>(&mut self, processes: I) {
        processes.into_iter().for_each(|process| self.insert(process));
    }
}

impl FromIterator<Pid> for PidSet {
    fn from_iter<I: IntoIterator<Item = Pid>>(processes: I) -> Self {
        let mut set = Self::new();
        set.extend(processes);
        set
    }
}

impl fmt::Debug for PidSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

/// A set in serde's terms. Its name lets [`Value`](super::value::Value) tell it from a list.
#[derive(Serialize, Deserialize)]
#[serde(rename = "jeton::Set")]
struct Listed(Vec<Pid>);

impl Serialize for PidSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Listed(self.iter().collect()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PidSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Listed::deserialize(deserializer)?.0.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;
    use crate::model::random::Stream;

    #[test]
    fn behaves_like_a_plain_ordered_set() {
        let mut random = Stream::Choices.seeded(1);
        let (mut set, mut plain) = (PidSet::new(), BTreeSet::new());
        for round in 0..4000 {
            let process = Pid::new(random.random_range(1..300));
            if random.random_range(0..4000) > round {
                set.insert(process);
                plain.insert(process);
            } else {
                set.remove(process);
                plain.remove(&process);
            }
            assert_eq!(set, plain.iter().copied().collect());
            assert_eq!((set.len(), set.contains(process)), (plain.len(), plain.contains(&process)));
            let skipped = random.random_range(0..200u32) as usize;
            assert!(set.iter().skip(skipped).eq(plain.iter().copied().skip(skipped)));
        }
    }
}
