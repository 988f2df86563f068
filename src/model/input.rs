//! What the application gives a process, and how each kind of input is written.

use std::fmt;

use super::Pid;
use super::announcement::Role;

/// What the application gives a process. The problem decides when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Input {
    /// Asks for the critical section.
    Request,
    /// Leaves the critical section.
    Release,
    /// The underlying computation sends something to a neighbour.
    Transfer {
        /// The neighbour.
        to: Pid,
        /// A number that no other transfer of the run has.
        value: u64,
    },
    /// The underlying computation goes idle.
    Idle,
    /// Broadcasts this number, which no other broadcast of the run has.
    Broadcast(u64),
    /// Reads the register.
    Read,
    /// Writes this number, which no other write of the run has.
    Write(u64),
    /// An input of a problem that is written in the listing language. Only a listing gets one.
    #[doc(hidden)]
    Declared(Declared),
}

/// Stands for a term that the system keeps, so that an input stays small and can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Declared {
    pub(super) number: u32,
    pub(super) is_owed: bool,
}

/// All that the language, schedules and pictures need to know about one variant of [`Input`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InputKind {
    /// Its word in listings, schedules and traces.
    pub(crate) word: &'static str,
    pub(crate) french: &'static str,
    pub(crate) has_value: bool,
    /// Whether it also names a neighbour.
    pub(crate) is_addressed: bool,
    /// Whether a fair run need never take this input.
    pub(crate) is_optional: bool,
    /// How a picture shows the process from then on, if that changes.
    pub(crate) role: Option<Role>,
}

pub(crate) const REQUEST: InputKind = InputKind {
    word: "request",
    french: "demande",
    has_value: false,
    is_addressed: false,
    is_optional: true,
    role: Some(Role::Waiting),
};
pub(crate) const RELEASE: InputKind = InputKind {
    word: "release",
    french: "sortie",
    is_optional: false,
    role: Some(Role::Plain),
    ..REQUEST
};
pub(crate) const TRANSFER: InputKind = InputKind {
    word: "transfer",
    french: "transfert",
    has_value: true,
    is_addressed: true,
    is_optional: true,
    role: None,
};
pub(crate) const IDLE: InputKind = InputKind {
    word: "idle",
    french: "repos",
    has_value: false,
    is_addressed: false,
    is_optional: false,
    role: Some(Role::Plain),
};

pub(crate) const BROADCAST: InputKind =
    InputKind { word: "broadcast", french: "diffusion", is_addressed: false, ..TRANSFER };
pub(crate) const READ: InputKind = InputKind { word: "read", french: "lecture", ..REQUEST };
pub(crate) const WRITE: InputKind =
    InputKind { word: "write", french: "écriture", has_value: true, ..REQUEST };

/// The inputs of declared problems have words of their own, which these two kinds do not know.
const DECLARED: InputKind = InputKind { word: "input", french: "entrée", role: None, ..REQUEST };
const DECLARED_OWED: InputKind = InputKind { is_optional: false, ..DECLARED };

pub(crate) const INPUTS: [&InputKind; 7] =
    [&REQUEST, &RELEASE, &TRANSFER, &IDLE, &BROADCAST, &READ, &WRITE];

impl InputKind {
    /// Why a process cannot get this input, as the end of a sentence that starts with its name.
    pub(crate) fn refused(&self, cause: String) -> String {
        say!("input-refused", input = self.word, cause)
    }

    pub(crate) fn named(word: &str) -> Option<&'static Self> {
        INPUTS.into_iter().find(|kind| kind.word == word)
    }
}

impl Input {
    #[inline]
    pub(crate) fn kind(self) -> &'static InputKind {
        match self {
            Self::Request => &REQUEST,
            Self::Release => &RELEASE,
            Self::Transfer { .. } => &TRANSFER,
            Self::Idle => &IDLE,
            Self::Broadcast(_) => &BROADCAST,
            Self::Read => &READ,
            Self::Write(_) => &WRITE,
            Self::Declared(Declared { is_owed: false, .. }) => &DECLARED,
            Self::Declared(_) => &DECLARED_OWED,
        }
    }

    pub(crate) fn value(self) -> Option<u64> {
        match self {
            Self::Transfer { value, .. } | Self::Broadcast(value) | Self::Write(value) => {
                Some(value)
            }
            _ => None,
        }
    }

    /// Whether the two differ at most in their values.
    pub(crate) fn is_like(self, other: Self) -> bool {
        if let Self::Declared(_) = self {
            return self == other;
        }
        let receiver = |input: Self| input.address().map(|address| address.1);
        (self.kind(), receiver(self)) == (other.kind(), receiver(other))
    }

    /// Its value and its neighbour, if its kind is addressed.
    pub(crate) fn address(self) -> Option<(u64, Pid)> {
        if let Self::Transfer { to, value } = self { Some((value, to)) } else { None }
    }

    /// Whether it begins a request, which under a sequential load must wait for its turn.
    pub(crate) fn begins_request(self) -> bool {
        self == Self::Request
    }

    /// Whether it ends a request, and so passes the turn on.
    pub(crate) fn ends_request(self) -> bool {
        self == Self::Release
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind().word)
    }
}
