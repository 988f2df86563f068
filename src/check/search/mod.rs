//! The searches of every schedule, and their reductions.

pub(super) mod any_faults;
pub(super) mod expansion;
pub(super) mod explore;
pub(super) mod explored;
mod global;
pub(super) mod lockstep;
pub(super) mod machine;
pub(super) mod normal_forms;
pub(super) mod reduction;
pub(super) mod stamps;
pub(super) mod store;
pub(super) mod symmetry;
mod tables;
pub(super) mod tallies;
