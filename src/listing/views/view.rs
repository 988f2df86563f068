//! A view: the local states and inboxes of a few named processes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::value::Slot;

const MAX_MERGERS: usize = 50_000;

/// Distinct things, each with a number.
pub(super) type Table<T> = IndexSet<T, FxBuildHasher>;

/// A local state or a message. Its value is stored once, with stamps numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Item {
    pub(super) value: u32,
    /// One bit for each of its stamps, at the rank which that has among all those of the view.
    pub(super) stamps: u32,
}

impl Item {
    /// This item once the stamps of its view have moved, in order, to the bits of `ranks`.
    pub(super) fn spread(self, ranks: u32) -> Self {
        Self { stamps: spread(self.stamps, ranks), ..self }
    }

    /// This item once only the stamps at the bits of `ranks` are counted.
    pub(super) fn packed(self, ranks: u32) -> Self {
        let rank = |bit: u8| (ranks & ((1 << bit) - 1)).count_ones();
        Self { stamps: bits(self.stamps).fold(0, |packed, bit| packed | 1 << rank(bit)), ..self }
    }
}

/// The position of each bit that is set, in ascending order.
pub(super) fn bits(mut set: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        bit
    })
}

fn spread(stamps: u32, ranks: u32) -> u32 {
    let places = bits(ranks).take((u32::BITS - stamps.leading_zeros()) as usize).enumerate();
    places.fold(0, |spread, (rank, bit)| spread | (stamps >> rank & 1) << bit)
}

/// A message in the inbox of a named process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Letter {
    pub(super) to: Slot,
    /// The FIFO channel in which it stands in line, if any.
    pub(super) channel: Option<Slot>,
    pub(super) message: Item,
    /// Whether it stands for two or more copies. In a FIFO channel those are next to each other.
    pub(super) is_repeated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct View {
    /// The position of its layout among all those of its width.
    pub(super) layout: u16,
    /// One bit for each named process that someone has announced as the leader.
    pub(super) leaders: u8,
    pub(super) locals: SmallVec<[Item; 3]>,
    /// These are sorted by receiver and channel. Each FIFO channel has its oldest first.
    pub(super) letters: SmallVec<[Letter; 4]>,
}

impl View {
    /// One bit for each rank that some item has.
    pub(super) fn stamps(&self) -> u32 {
        let items = self.locals.iter().chain(self.letters.iter().map(|letter| &letter.message));
        items.fold(0, |stamps, item| stamps | item.stamps)
    }

    pub(super) fn restamp(&mut self, change: impl Fn(Item) -> Item) {
        let items =
            self.locals.iter_mut().chain(self.letters.iter_mut().map(|letter| &mut letter.message));
        items.for_each(|item| *item = change(*item));
    }

    /// The position of each letter that may be delivered next.
    pub(super) fn deliverable(&self) -> impl Iterator<Item = usize> {
        let line = |at: usize| (self.letters[at].to, self.letters[at].channel);
        (0..self.letters.len())
            .filter(move |&at| at == 0 || line(at).1.is_none() || line(at - 1) != line(at))
    }

    pub(super) fn post(&mut self, letter: Letter) {
        let place = |letter: &Letter| {
            (letter.to, letter.channel, letter.channel.is_none().then_some(letter.message))
        };
        let end = self.letters.partition_point(|other| place(other) <= place(&letter));
        match self.letters[..end].last_mut() {
            Some(last) if place(last) == place(&letter) && last.message == letter.message => {
                last.is_repeated = true
            }
            _ => self.letters.insert(end, letter),
        }
    }
}

/// One way to put the stamps that a step has made among those of its view.
#[derive(Clone, Copy, Default)]
pub(super) struct Merger {
    /// The new ranks of the stamps of the view, and those of the stamps of the step.
    pub(super) view: u32,
    pub(super) step: u32,
}

/// A series of stamps in ascending order, with one bit for each that the other series has too.
pub(super) type Series = (u32, u32);

/// Every merger of the stamps of a view and those of a step. Each series is a length, and the shared ones.
/// `None` if there are too many.
pub(super) fn mergers(view: Series, step: Series, may_be_equal: bool) -> Option<Vec<Merger>> {
    let (mut all, mut pending) = (Vec::new(), vec![(0, 0, 0, Merger::default())]);
    while let Some((i, j, rank, merger)) = pending.pop() {
        let is_shared =
            |(length, shared): Series, at: u32| (at < length).then(|| shared >> at & 1 == 1);
        let mut take = |of_view: u32, of_step: u32| {
            let merger =
                Merger { view: merger.view | of_view << rank, step: merger.step | of_step << rank };
            pending.push((i + of_view, j + of_step, rank + 1, merger));
        };
        let next = (is_shared(view, i), is_shared(step, j));
        match next {
            (None, None) if all.len() == MAX_MERGERS => return None,
            (None, None) => all.push(merger),
            (Some(true), Some(true)) => take(1, 1),
            (Some(false), Some(false)) if may_be_equal => take(1, 1),
            _ => {}
        }
        if next.0 == Some(false) {
            take(1, 0);
        }
        if next.1 == Some(false) {
            take(0, 1);
        }
    }
    Some(all)
}
