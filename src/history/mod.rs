//! Judges whether the operations that a real system has recorded are linearizable.

mod attempt;
mod excerpt;
mod judge;
mod keys;
mod objects;
mod operations;
mod read;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use excerpt::Excerpt;
pub(crate) use judge::{Judgement, judge};
pub(crate) use keys::separate_keys;
pub(crate) use objects::Object;
pub(crate) use operations::{Recorded, operations, written};
pub(crate) use read::MAX_MIB;
