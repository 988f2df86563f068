//! The algorithms, one file each, and what an algorithm declares about itself.
//!
//! A counter that is ever decreased is signed, as in a listing. A duplicate or a restart can take
//! it below zero, where an unsigned one would panic in one build profile and wrap in another.

pub(crate) mod broadcast;
mod combinations;
mod cost;
pub(crate) mod election;
mod fault_model;
mod formula;
pub(crate) mod mutex;
pub(crate) mod snapshot;
mod spec;
pub(crate) mod special_costs;
pub(crate) mod stabilisation;
pub(crate) mod termination;
pub(crate) mod tree;

pub use cost::Cost;
pub(crate) use cost::{Average, Bounds};
pub use spec::{Assumption, Spec};

mod prelude {
    pub(super) use serde::{Deserialize, Serialize};

    pub(super) use crate::model::{Announcement, Context, Init, Pid, PidSet, Process, Site};
}
