//! What a process tells the application, and how each kind of announcement is written and drawn.
//!
//! What an announcement must satisfy is up to the problem that lists it.

use serde::Serialize;

use super::term::Term;
use super::value::Value;
use super::{Pid, PidSet};
use crate::text::Language;

/// What a process tells the application. Problems judge these, and never the variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Announcement {
    /// Broadcast: this process has the information.
    Informed,
    /// Broadcast and trees: the whole job is finished. Termination detection: the computation
    /// has ended. Snapshots: this process has recorded its state and all its channels.
    Done,
    /// Trees: this process's parent. The latest counts, and the root may name itself.
    Parent(Pid),
    /// Trees: this process's children. The latest counts.
    Children(PidSet),
    /// Gather: the sum of all ids.
    Total(u64),
    /// Mutual exclusion: this process enters the critical section.
    Inside,
    /// Election: the leader's id.
    Leader(u64),
    /// Minimum spanning tree: the link to this neighbour is in the tree.
    Branch(Pid),
    /// Snapshots and termination detection: this transfer is handed to the computation here.
    Delivered(u64),
    /// Snapshots: this process records its state, as it is at this point of the step.
    Recorded,
    /// Snapshots: this transfer is recorded as on its way to this process.
    InChannel(u64),
    /// Stabilising ring: the number that this process now holds.
    State(u64),
    /// Consensus: this process decides this value.
    Decide(u64),
    /// Atomic commit: this process commits.
    Commit,
    /// Atomic commit: this process aborts.
    Abort,
    /// Reliable broadcast and its kin: this broadcast is handed to the application here.
    Deliver(u64),
    /// Register: the pending read returns this, which is `None` for the first value.
    Read(Option<u64>),
    /// Register: the pending write has ended.
    Written,
    /// An announcement of a problem that is written in the listing language. Only a listing makes one.
    #[doc(hidden)]
    Declared(Term),
}

/// What a picture says about a process. Each starts `Plain`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    #[default]
    Plain,
    /// The process waits for the critical section.
    Waiting,
    Inside,
    Informed,
    /// It knows that another is the leader.
    Decided,
    Leader,
    /// Its underlying computation is at work.
    Active,
    /// It has recorded its state for a snapshot.
    Recorded,
    /// It holds a privilege of a stabilising ring.
    Privileged,
    Done,
    /// It has decided a value, or to commit.
    Committed,
    Aborted,
    Crashed,
    Liar,
}

/// All that the language, traces and pictures need to know about one variant of [`Announcement`].
#[derive(Debug)]
pub(crate) struct AnnouncementKind {
    /// Its word in listings, reports and traces.
    pub(crate) word: &'static str,
    pub(crate) french: &'static str,
    pub(crate) constructor: Constructor,
    pub(crate) depiction: Depiction,
}

/// Makes an announcement from its argument. There is one variant for each type of argument.
#[derive(Debug)]
pub(crate) enum Constructor {
    Bare(fn() -> Announcement),
    Process(fn(Pid) -> Announcement),
    Processes(fn(PidSet) -> Announcement),
    Number(fn(u64) -> Announcement),
    NumberOrNone(fn(Option<u64>) -> Announcement),
    /// The argument is a tuple: the announcement's position in its declared problem, then its fields.
    Declared,
}

/// What an announcement changes in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depiction {
    Nothing,
    Role(Role),
    /// The process is the leader if the argument is its id, and has decided if not.
    Leader,
    Parent,
    Branch,
    /// The process is handed a transfer, which may make it active or put it after a snapshot's cut.
    Delivery,
    /// A snapshot's cut crosses the process's line here.
    Cut,
    /// The argument decides who holds the privileges of a stabilising ring.
    State,
}

macro_rules! kinds {
    ($($name:ident: $word:literal, $french:literal, $constructor:expr, $depiction:expr;)*) => {
        $(pub(crate) const $name: AnnouncementKind = AnnouncementKind {
            word: $word,
            french: $french,
            constructor: { use Constructor::*; $constructor },
            depiction: $depiction,
        };)*
        pub(crate) const ANNOUNCEMENTS: &[&AnnouncementKind] = &[$(&$name),*];
    };
}

kinds! {
    INFORMED: "informed", "informé", Bare(|| Announcement::Informed), Depiction::Role(Role::Informed);
    DONE: "done", "terminé", Bare(|| Announcement::Done), Depiction::Role(Role::Done);
    PARENT: "parent", "père", Process(Announcement::Parent), Depiction::Parent;
    CHILDREN: "children", "fils", Processes(Announcement::Children), Depiction::Nothing;
    TOTAL: "total", "total", Number(Announcement::Total), Depiction::Role(Role::Done);
    INSIDE: "inside", "dedans", Bare(|| Announcement::Inside), Depiction::Role(Role::Inside);
    LEADER: "leader", "élu", Number(Announcement::Leader), Depiction::Leader;
    BRANCH: "branch", "branche", Process(Announcement::Branch), Depiction::Branch;
    DELIVERED: "delivered", "livré", Number(Announcement::Delivered), Depiction::Delivery;
    RECORDED: "recorded", "enregistré", Bare(|| Announcement::Recorded), Depiction::Cut;
    IN_CHANNEL: "in_channel", "en_canal", Number(Announcement::InChannel), Depiction::Nothing;
    STATE: "state", "état", Number(Announcement::State), Depiction::State;
    DECIDE: "decide", "décision", Number(Announcement::Decide), Depiction::Role(Role::Committed);
    COMMIT: "commit", "validation", Bare(|| Announcement::Commit), Depiction::Role(Role::Committed);
    ABORT: "abort", "abandon", Bare(|| Announcement::Abort), Depiction::Role(Role::Aborted);
    DELIVER: "deliver", "remise", Number(Announcement::Deliver), Depiction::Role(Role::Informed);
    READ: "read", "lecture", NumberOrNone(Announcement::Read), Depiction::Role(Role::Plain);
    WRITTEN: "written", "écrit", Bare(|| Announcement::Written), Depiction::Role(Role::Plain);
}

/// The announcements of declared problems have words of their own, which this kind does not know.
pub(crate) const DECLARED: AnnouncementKind = AnnouncementKind {
    word: "announcement",
    french: "annonce",
    constructor: Constructor::Declared,
    depiction: Depiction::Nothing,
};

impl AnnouncementKind {
    /// Its word in the language of messages.
    pub(crate) fn spoken(&self) -> &'static str {
        if Language::spoken() == Language::French { self.french } else { self.word }
    }

    pub(crate) fn named(word: &str) -> Option<&'static Self> {
        ANNOUNCEMENTS.iter().copied().find(|kind| kind.word == word)
    }
}

impl Announcement {
    fn parts(&self) -> (&'static AnnouncementKind, Option<&dyn erased_serde::Serialize>) {
        match self {
            Self::Informed => (&INFORMED, None),
            Self::Done => (&DONE, None),
            Self::Parent(parent) => (&PARENT, Some(parent)),
            Self::Children(children) => (&CHILDREN, Some(children)),
            Self::Total(total) => (&TOTAL, Some(total)),
            Self::Inside => (&INSIDE, None),
            Self::Leader(id) => (&LEADER, Some(id)),
            Self::Branch(end) => (&BRANCH, Some(end)),
            Self::Delivered(value) => (&DELIVERED, Some(value)),
            Self::Recorded => (&RECORDED, None),
            Self::InChannel(value) => (&IN_CHANNEL, Some(value)),
            Self::State(state) => (&STATE, Some(state)),
            Self::Decide(value) => (&DECIDE, Some(value)),
            Self::Commit => (&COMMIT, None),
            Self::Abort => (&ABORT, None),
            Self::Deliver(value) => (&DELIVER, Some(value)),
            Self::Read(value) => (&READ, Some(value)),
            Self::Written => (&WRITTEN, None),
            Self::Declared(_) => (&DECLARED, None),
        }
    }

    pub(crate) fn kind(&self) -> &'static AnnouncementKind {
        self.parts().0
    }

    /// The announcement as a listing would write it.
    pub(crate) fn value(&self) -> Value {
        if let Self::Declared(term) = self {
            return term.shown();
        }
        let (kind, argument) = self.parts();
        Value::Symbol(kind.word.to_owned(), argument.map(Value::of).into_iter().collect())
    }
}
