//! Broadcast, and its mirror image, the gathering of values.

pub(crate) mod convergecast;
pub(crate) mod flooding;
pub(crate) mod retransmitting_broadcast;
pub(crate) mod ring_broadcast;
pub(crate) mod tree_broadcast;
pub(crate) mod tree_broadcast_ack;
