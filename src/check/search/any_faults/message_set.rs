//! A set of messages, as one bit for each step that receives one.

use smallvec::SmallVec;

use crate::check::space::locals::StepId;

/// How many words are kept even if they are 0, and without an allocation.
const INLINE: usize = 4;

/// The last word of `rest` is never 0, so that equal sets have equal representations.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct MessageSet {
    first: [u64; INLINE],
    #[expect(clippy::box_collection, reason = "most sets have no further word, and must be small")]
    rest: Option<Box<Vec<u64>>>,
}

impl MessageSet {
    fn rest(&self) -> &[u64] {
        self.rest.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(super) fn contains(&self, message: StepId) -> bool {
        let position = message as usize / 64;
        let word = self.first.get(position).or_else(|| self.rest().get(position - INLINE));
        word.is_some_and(|word| word >> (message % 64) & 1 == 1)
    }

    pub(super) fn len(&self) -> u32 {
        self.first.iter().chain(self.rest()).map(|word| word.count_ones()).sum()
    }

    pub(super) fn insert(&mut self, message: StepId) {
        let position = message as usize / 64;
        let word = self.first.get_mut(position).unwrap_or_else(|| {
            let rest = self.rest.get_or_insert_default();
            rest.resize(rest.len().max(position - INLINE + 1), 0);
            &mut rest[position - INLINE]
        });
        *word |= 1 << (message % 64);
    }

    /// The pairs of the words that are not inline, with 0 for one that is missing.
    fn further<'s>(&'s self, other: &'s Self) -> impl Iterator<Item = (u64, u64)> {
        let word = |set: &Self, at| set.rest().get(at).copied().unwrap_or(0);
        let length = self.rest().len().max(other.rest().len());
        (0..length).map(move |at| (word(self, at), word(other, at)))
    }

    #[inline]
    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut rest = None;
        if self.rest.is_some() || other.rest.is_some() {
            let words: SmallVec<[u64; 16]> =
                self.further(other).map(|(a, b)| combine(a, b)).collect();
            rest = words
                .iter()
                .rposition(|&word| word != 0)
                .map(|last| Box::new(words[..=last].to_vec()));
        }
        Self { first: std::array::from_fn(|at| combine(self.first[at], other.first[at])), rest }
    }

    /// Whether `combine` gives 0 for every pair of words.
    #[inline]
    fn cancels(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> bool {
        (0..INLINE).fold(0, |all, at| all | combine(self.first[at], other.first[at])) == 0
            && self.further(other).all(|(a, b)| combine(a, b) == 0)
    }

    #[inline]
    pub(super) fn is_subset(&self, other: &Self) -> bool {
        self.cancels(other, |own, other| own & !other)
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        !self.cancels(other, |own, other| own & other)
    }

    #[inline]
    pub(super) fn union(&self, other: &Self) -> Self {
        self.combined(other, |own, other| own | other)
    }

    #[inline]
    pub(super) fn intersection(&self, other: &Self) -> Self {
        self.combined(other, |own, other| own & other)
    }

    #[inline]
    pub(super) fn difference(&self, other: &Self) -> Self {
        self.combined(other, |own, other| own & !other)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;
    use crate::model::random::Stream;

    #[test]
    fn agrees_with_a_set_of_numbers_on_both_sides_of_the_inline_words() {
        let of = |numbers: &BTreeSet<u32>| {
            let mut set = MessageSet::default();
            numbers.iter().for_each(|&number| set.insert(number));
            set
        };
        for seed in 0..500 {
            let mut random = Stream::Network.seeded(seed);
            let [a, b] = [3, 6].map(|count| {
                BTreeSet::from_iter((0..count).map(|_| 85 * random.random_range(0..8)))
            });
            let (x, y) = (of(&a), of(&b));
            assert!(x.union(&y) == of(&(&a | &b)) && x.intersection(&y) == of(&(&a & &b)));
            assert!(x.difference(&y) == of(&(&a - &b)));
            assert_eq!(
                (x.is_subset(&y), x.meets(&y), x.len() as usize),
                (a.is_subset(&b), !a.is_disjoint(&b), a.len())
            );
            assert!((0..700).all(|number| x.contains(number) == a.contains(&number)));
        }
    }
}
