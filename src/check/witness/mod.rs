//! The runs that a check shows: how they are followed again, shrunk and written down.

pub(super) mod receipts;
pub(super) mod schedule;
mod shrink;
pub(super) mod trail;
