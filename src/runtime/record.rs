//! What a node and the referee send each other, over TCP and MPI alike.

use serde::{Deserialize, Serialize};

use crate::model::automaton::Automaton;
use crate::model::value::Value;
use crate::model::{Announcement, Pid};

/// A function that decodes a message of the process type `P`.
pub(crate) type Decode<P> = fn(&[u8]) -> postcard::Result<<P as Automaton>::Message>;

/// One step that a node has taken.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub(super) step_kind: StepKind,
    /// For each choice that the handler made, the index of the option that it took.
    pub(super) choices: Vec<u32>,
    /// The [`digest`] of the step's effects, which the referee compares with the simulator's.
    pub(super) digest: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StepKind {
    Create,
    Start,
    /// An input, given by its index among those that are possible at the process.
    Input(usize),
    Receive {
        from: Pid,
        message: Vec<u8>,
    },
    Action(u32),
    Timer,
    NamedTimer(u8),
    Round,
}

/// The referee's permission to take one step that a node cannot decide on alone. A request needs
/// one when requesters take turns. On registers every step does, since a read must see the latest
/// write. In rounds, each of the two parts of a round does.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Permit {
    /// How many messages the node must have received in all, before it takes a step on registers.
    pub(super) arrivals: u64,
    pub(super) may_request: bool,
    /// Whether the node is to begin a round.
    pub(super) begins_round: bool,
    /// Otherwise, the sender of each message that it is to receive in this round.
    pub(super) due: Vec<Pid>,
}

/// The FNV-1a hash. Unlike the standard library's hashes, it is the same in every build.
pub(crate) fn hash(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// A hash of a step's messages, each with its receiver, and of its announcements.
pub(super) fn digest(sent: impl Iterator<Item = (Pid, Value)>, announced: &[Announcement]) -> u64 {
    let sent = sent.map(|(to, message)| Value::Tuple(vec![Value::Process(to), message]));
    let all = Value::List(sent.chain(announced.iter().map(Announcement::value)).collect());
    hash(&all.text(&|process| process.to_string()))
}
