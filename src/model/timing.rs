//! How the steps of different processes are ordered: freely, in rounds, or by a daemon.

use super::options::words;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Timing {
    /// Any step that is possible may come next.
    #[default]
    Asynchronous,
    /// All processes send, and then all receive what was sent.
    Rounds,
    /// There are no messages. Some processes move together, and read their neighbours' variables.
    SharedState {
        daemon: Daemon,
        /// Whether a process that stays enabled must move at last.
        is_fair: bool,
    },
}

/// Which of the enabled processes move in one step, in an algorithm with shared state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Daemon {
    /// Any one of them.
    Central,
    /// Any set of them that is not empty.
    #[default]
    Distributed,
    /// All of them.
    Synchronous,
}

words!(
    Daemon,
    |name| say!("no-such-daemon", name),
    Central = "central",
    Distributed = "distributed",
    Synchronous = "synchronous"
);

impl Timing {
    /// Whether several steps make up one step of the whole system. Properties are then judged only between those.
    #[inline]
    pub(crate) fn is_lockstep(self) -> bool {
        self != Self::Asynchronous
    }

    pub(crate) fn daemon(self) -> Option<Daemon> {
        if let Self::SharedState { daemon, .. } = self { Some(daemon) } else { None }
    }

    pub(crate) fn has_fair_daemon(self) -> bool {
        matches!(self, Self::SharedState { is_fair: true, .. })
    }
}
