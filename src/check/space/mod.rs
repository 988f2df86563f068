//! The state space: the states of single processes, and their steps. All exhaustive searches use it.

mod environment;
pub(super) mod first_states;
pub(super) mod handlers;
pub(super) mod inbox;
pub(super) mod interned;
pub(super) mod judging;
pub(super) mod locals;
pub(super) mod preconditions;
mod transitions;
