//! Process numbers.

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

/// A process's number, from 1 to n.
///
/// It is not the identifier used in elections, which a run may permute.
///
/// ```
/// let second = jeton::Pid::new(2);
/// assert_eq!((second.number(), second.index()), (2, 1));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "jeton::Pid")]
pub struct Pid(NonZeroU32);

impl Pid {
    /// Process 1.
    pub const FIRST: Pid = Pid::new(1);

    /// The process with this number.
    ///
    /// # Panics
    /// If `number` is 0.
    #[inline]
    pub const fn new(number: u32) -> Self {
        Self(NonZeroU32::new(number).expect("processes are numbered from 1"))
    }

    /// From 1 to n.
    #[inline]
    pub const fn number(self) -> u32 {
        self.0.get()
    }

    /// From 0 to n − 1, to index a table that has one entry per process.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

impl fmt::Display for Pid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Pid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
