//! The messages that may arrive in a view which does not keep them.
//!
//! If some other view would keep such a message, it arrives only where that view lets it: at a process in
//! a state in which it was next in the inbox. Any other arrives at any time, once it has been sent.

use rustc_hash::FxHashMap;

use super::view::Table;

/// A process as it is seen with no other named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Receiver {
    /// One bit for each landmark that it is.
    pub(super) titles: u8,
    /// Its local state, or `None` for any.
    pub(super) state: Option<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Offers {
    all: Table<(Receiver, u32)>,
    /// The positions in `all` of the offers to each receiver.
    positions: FxHashMap<Receiver, Vec<usize>>,
}

impl Offers {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn contains(&self, receiver: Receiver, message: u32) -> bool {
        self.all.contains(&(receiver, message))
    }

    pub(super) fn add(&mut self, receiver: Receiver, message: u32) {
        if let (position, true) = self.all.insert_full((receiver, message)) {
            self.positions.entry(receiver).or_default().push(position);
        }
    }

    /// The messages for `receiver` that were added after the first `since` offers.
    pub(super) fn to(&self, receiver: Receiver, since: usize) -> impl Iterator<Item = u32> {
        let positions = self.positions.get(&receiver).into_iter().flatten().rev();
        positions
            .take_while(move |&&position| position >= since)
            .map(|&position| self.all[position].1)
    }
}
