//! The timers of a process.

/// 0 for the timer that has no name, and then the named ones in the order of their declarations.
pub(crate) type TimerId = u8;

pub(crate) const MAX_NAMED_TIMERS: usize = 31;

/// What a step did to a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timer {
    Set { delay_ticks: u64 },
    Cancelled,
}

impl Timer {
    /// In words, for the timer that is called `name`.
    pub(crate) fn remark(self, name: &str) -> String {
        match self {
            Self::Set { delay_ticks } => say!("remark-timer-set", name, delay_ticks),
            Self::Cancelled => say!("remark-timer-cancelled", name),
        }
    }
}
