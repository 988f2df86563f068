//! The kinds of rung: what each changes in the first case, and what it costs.

use crate::model::Fault;
use crate::model::faults::{Budget, Unlimited};

/// What a series of rungs changes in the first case, beside its size and shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variation {
    /// This many requests, transfers, broadcasts or operations each, where the problem has them.
    Inputs(u32),
    Unbounded,
    Ids,
    Initiator,
    Weights,
    /// Channels that do not keep order, with this many inputs.
    Unordered(u32),
    SomeInitiate,
    BinaryProposals,
    Faults(Budget),
    /// Any number of these faults, for safety.
    Unlimited(Unlimited),
    /// Each process in turn is the only sender, or each pair are the only clients, which keeps the case small.
    FewSources {
        inputs: u32,
        is_unordered: bool,
        faults: Budget,
    },
}

impl Variation {
    pub(super) fn one_liar() -> Self {
        Self::Faults(Budget::of([(Fault::Liar, 1)]))
    }

    /// The ladder takes its rungs in ascending order of this number.
    ///
    /// The weights are chosen for the order that they give. The plainest rung weighs 10, so a variation
    /// that weighs less than 34 is tried on two processes before the plainest is tried on three. Most
    /// mistakes show on two.
    pub(super) fn rank(self, size: usize) -> usize {
        let weight = match self {
            // These come before all budgets of faults, since they can make the budgets needless.
            Self::Unlimited(Unlimited::Channels) => 7,
            Self::Unlimited(Unlimited::All) => 9,
            // Each further input counts like the first, and each fault for a little more than an input.
            Self::Inputs(count) => 10 * count as usize,
            // Liars are tolerated only from four processes on, where the other rungs would use up the work.
            Self::Faults(budget) if budget[Fault::Liar] > 0 => 3 * budget.total(),
            Self::Faults(budget) => 10 + 11 * budget.total(),
            // With few sources, everything counts about half.
            Self::FewSources { inputs, is_unordered, faults } => {
                5 * inputs as usize + 4 * usize::from(is_unordered) + 6 * faults.total()
            }
            // These repeat the plainest case, and are sorted by how often: about n times, about n!
            // times, 2ⁿ times with a larger search each, and 2ⁿ · n! times.
            Self::Initiator | Self::Weights => 15,
            Self::Ids => 20,
            Self::BinaryProposals => 22,
            Self::SomeInitiate => 30,
            // Each of these has all the runs of a plainer rung, and so comes after it.
            Self::Unordered(count) => 25 * count as usize,
            Self::Unbounded => 32,
        };
        size.pow(3) * weight
    }

    /// Whether this variation lets messages overtake each other, unlike the first case.
    pub(super) fn reorders(self) -> bool {
        matches!(
            self,
            Self::Unordered(_) | Self::Unlimited(_) | Self::FewSources { is_unordered: true, .. }
        )
    }

    pub(super) fn has_few_sources(self) -> bool {
        matches!(self, Self::FewSources { .. })
    }

    /// Whether the search under any number of faults, with one input each, covers all runs of this rung.
    pub(super) fn is_within_unlimited(self) -> bool {
        !matches!(self, Self::Faults(budget) if budget[Fault::Liar] > 0)
            && matches!(
                self,
                Self::Faults(_) | Self::Unordered(1) | Self::FewSources { inputs: 1, .. }
            )
    }

    /// Whether a rung of this kind is sure to be at least as much work as an `other` rung of equal size.
    pub(super) fn includes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Inputs(more), Self::Inputs(fewer)) => more >= fewer,
            (Self::Unordered(more), Self::Inputs(fewer) | Self::Unordered(fewer)) => more >= fewer,
            (Self::Unlimited(Unlimited::All), Self::Unlimited(_)) => true,
            (Self::Unbounded | Self::Unlimited(_) | Self::FewSources { .. }, _) => other == self,
            (Self::Faults(more), Self::Faults(fewer)) => fewer.less(more).is_empty(),
            _ => other == self || other == Self::Inputs(1),
        }
    }
}
