//! Snapshots.

pub(crate) mod chandy_lamport;
pub(crate) mod lai_yang;
