//! What each part of a check is charged, in units of about a nanosecond on a recent machine.
//!
//! Work is counted and never timed, so a limit on it gives the same result everywhere. Each price is a rough
//! estimate from what the operation does, where a look-up in a cached table is 10 to 50, and an allocation 50.
//! Only their sum is measured: `docs/benchmarks.md` gives the time of the ladder over the whole catalogue.
//! A wrong price makes a check slower or shorter, and cannot make a verdict false.

/// Building the system and the empty tables of one case, which takes longer only on a large network.
pub(super) fn case(processes: usize) -> u64 {
    60_000 * (1 + processes as u64 / 16)
}

/// Copying, hashing and comparing one word of a successor, with its share of a cache miss.
pub(super) const WORD: u64 = 10;
/// One step along a chain, which is a few look-ups and stores nothing.
pub(super) const CHAIN_STEP: u64 = 40;
/// Bringing a successor into normal form, which takes several look-ups for each process.
pub(super) const ABSTRACT_SUCCESSOR: u64 = 900;
/// Working out an edge again and finding its target, which is usually a cache miss.
pub(super) const EDGE: u64 = 110;
/// Copying a process, running a handler and numbering its effects, which takes dozens of allocations and look-ups.
pub(super) const HANDLER: u64 = 1250;
/// Each unit that the interpreter counts, which is about one operator.
pub(super) const INTERPRETER_UNIT: u64 = 20;
/// Finding or adding a cell in a large table, and hashing each message in its inbox.
pub(super) const CELL: u64 = 250;
pub(super) const MESSAGE: u64 = 10;
/// Renaming the stamps of a process copies it and numbers the result, as running a handler does.
pub(super) const RENAMING: u64 = HANDLER;
/// Judging a listing's own properties in one state: about fifteen operators for each process.
pub(super) const PROPERTY: u64 = 15 * INTERPRETER_UNIT;
/// Comparing both orders of two steps, which takes four look-ups.
pub(super) const COMMUTATION: u64 = 150;
/// A step of a random run is a handler without the numbering, and an entry in the trail.
pub(super) const RANDOM_STEP: u64 = 1200;
/// Listing the possible steps of one process, which a swarm run does for all before each step.
pub(super) const SWARM_PROCESS: u64 = 100;

/// Finding which quorum rules of one process can fire, which groups the messages that it has counted.
pub(super) const RULES: u64 = 1500;
/// Showing a process its neighbours or judging it, after a step of a random run in lockstep.
pub(super) const LOCKSTEP_PROCESS: u64 = 400;

/// Numbering the target and the label of an edge that is stored.
pub(super) const STORED_EDGE: u64 = 150;

/// One way to go on from a point of a process's receipts in a round.
pub(super) const RECEIPT: u64 = 150;

/// One arc of a decision process, in one pass over it.
pub(super) const ARC: u64 = 4;
