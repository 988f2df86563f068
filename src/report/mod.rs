//! Reports for a person, as text with terminal styles. Nothing here prints.

pub(crate) mod check;
pub(crate) mod faults;
pub(crate) mod grades;
#[cfg(feature = "cli")]
pub(crate) mod history;
mod ladder;
mod outcome;
pub(crate) mod proofs;
pub(crate) mod run;
mod wording;

pub(crate) use wording::{notes, repeat, sentence, stopped, style};
