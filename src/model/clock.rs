//! Logical clocks: Lamport's, and Fidge and Mattern's vectors.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::Pid;

/// Lamport's clock: a counter that rises along every chain of causes.
///
/// ```
/// use jeton::LamportClock;
/// let (mut alice, mut bob) = (LamportClock::new(), LamportClock::new());
/// let sent = alice.tick();
/// assert_eq!(bob.receive(sent), 2);
/// assert!(alice.stamp("alice") < bob.stamp("bob"));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct LamportClock(u64);

impl LamportClock {
    /// A clock at 0.
    pub const fn new() -> Self {
        Self(0)
    }

    /// The time of the latest event.
    pub const fn time(self) -> u64 {
        self.0
    }

    /// Counts a local event or a send, and returns its time.
    ///
    /// # Panics
    /// If the clock is at `u64::MAX`: wrapping round would put effects before their causes.
    pub fn tick(&mut self) -> u64 {
        self.0 = self.0.checked_add(1).expect("the clock overflowed");
        self.0
    }

    /// Catches up with a time heard from elsewhere, without counting an event.
    pub fn observe(&mut self, time: u64) {
        self.0 = self.0.max(time);
    }

    /// Counts the receipt of a message sent at `time`, and returns the receipt's time.
    pub fn receive(&mut self, time: u64) -> u64 {
        self.observe(time);
        self.tick()
    }

    /// The place of the latest event of `process` in Lamport's total order.
    pub fn stamp<K>(self, process: K) -> LamportStamp<K> {
        LamportStamp::new(self.0, process)
    }
}

impl From<u64> for LamportClock {
    fn from(time: u64) -> Self {
        Self(time)
    }
}

/// An event's place in Lamport's total order: by time, then by process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LamportStamp<K = Pid>(u64, K);

impl<K> LamportStamp<K> {
    /// The stamp of the event of `process` at `time`.
    pub const fn new(time: u64, process: K) -> Self {
        Self(time, process)
    }

    /// The time on the process's clock.
    pub const fn time(&self) -> u64 {
        self.0
    }

    /// The process, which breaks ties.
    pub const fn process(&self) -> &K {
        &self.1
    }
}

/// A vector clock: for each process, how many of its events lie in the causal past.
///
/// One event happened before another exactly when its clock is smaller. Clocks of concurrent
/// events are incomparable. A missing entry is 0, and keys may be of any ordered type.
///
/// ```
/// use jeton::VectorClock;
/// let (mut alice, mut bob) = (VectorClock::new(), VectorClock::new());
/// alice.tick("alice");
/// bob.tick("bob");
/// assert!(alice.is_concurrent_with(&bob));
/// bob.receive("bob", &alice);
/// assert!(alice < bob);
/// assert_eq!((bob.get(&"alice"), bob.get(&"bob"), bob.get(&"carol")), (1, 2, 0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct VectorClock<K = Pid> {
    /// No entry is 0, so that equal clocks are equal maps.
    counts: BTreeMap<K, u64>,
}

impl<K> VectorClock<K> {
    /// A clock with every entry at 0.
    pub const fn new() -> Self {
        Self { counts: BTreeMap::new() }
    }

    /// The entries that are not 0, in ascending order of process.
    pub fn iter(&self) -> impl Iterator<Item = (&K, u64)> {
        self.counts.iter().map(|(process, &count)| (process, count))
    }
}

impl<K: Ord> VectorClock<K> {
    /// The entry of `process`.
    pub fn get(&self, process: &K) -> u64 {
        self.counts.get(process).copied().unwrap_or(0)
    }

    /// Counts a local event or a send at `process`.
    ///
    /// # Panics
    /// If the entry is at `u64::MAX`.
    pub fn tick(&mut self, process: K) {
        let count = self.counts.entry(process).or_insert(0);
        *count = count.checked_add(1).expect("the clock overflowed");
    }

    /// Takes the entrywise maximum with `other`, without counting an event.
    pub fn merge(&mut self, other: &Self)
    where
        K: Clone,
    {
        other.iter().for_each(|(process, count)| self.raise(process.clone(), count));
    }

    /// Counts the receipt at `process` of a message sent at `sent`.
    pub fn receive(&mut self, process: K, sent: &Self)
    where
        K: Clone,
    {
        self.merge(sent);
        self.tick(process);
    }

    /// Whether this clock's event happened before the other's: `self < other`.
    pub fn happened_before(&self, other: &Self) -> bool {
        self < other
    }

    /// Whether the two events are distinct, and neither happened before the other.
    pub fn is_concurrent_with(&self, other: &Self) -> bool {
        self.partial_cmp(other).is_none()
    }

    fn raise(&mut self, process: K, count: u64) {
        if count > 0 {
            let own = self.counts.entry(process).or_insert(0);
            *own = count.max(*own);
        }
    }
}

impl<K> Default for VectorClock<K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Ord> PartialOrd for VectorClock<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let within = |a: &Self, b: &Self| a.iter().all(|(process, count)| count <= b.get(process));
        match (within(self, other), within(other, self)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        }
    }
}

/// A process that is given twice keeps its larger count.
impl<K: Ord> FromIterator<(K, u64)> for VectorClock<K> {
    fn from_iter<I: IntoIterator<Item = (K, u64)>>(entries: I) -> Self {
        let mut clock = Self::new();
        entries.into_iter().for_each(|(process, count)| clock.raise(process, count));
        clock
    }
}

impl<'de, K: Ord + Deserialize<'de>> Deserialize<'de> for VectorClock<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::<K, u64>::deserialize(deserializer)?.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lamport_stamps_order_by_time_then_process() {
        let stamp = |time, process| LamportStamp::new(time, Pid::new(process));
        assert!(stamp(1, 2) < stamp(2, 1));
        assert!(stamp(2, 1) < stamp(2, 2));
        let mut clock = LamportClock::from(5);
        assert_eq!((clock.receive(3), clock.receive(9)), (6, 10));
    }

    #[test]
    fn a_zero_entry_is_a_missing_one() {
        let read: VectorClock<String> = serde_json::from_str(r#"{"a": 2, "b": 0}"#).unwrap();
        assert_eq!(read, [("a".to_owned(), 2)].into_iter().collect());
        assert!(!read.happened_before(&read) && !read.is_concurrent_with(&read));
        assert!(VectorClock::new().happened_before(&read));
    }
}
