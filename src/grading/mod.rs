//! Grading: checking many algorithms, each for one row of a table.

#[cfg(feature = "cli")]
pub(crate) mod archive;
#[cfg(feature = "cli")]
mod entry;
mod grade;
#[cfg(feature = "cli")]
mod isolated;
mod pattern;
mod remarks;
#[cfg(feature = "cli")]
mod roll;
#[cfg(feature = "cli")]
pub(crate) mod submissions;

pub(crate) use grade::{Grade, joined};
#[cfg(feature = "cli")]
pub(crate) use isolated::{Graded, Isolation};
pub(crate) use remarks::Remarks;
#[cfg(feature = "cli")]
pub(crate) use roll::{Roll, Submission};
