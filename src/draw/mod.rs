//! Pictures: of characters for a terminal, and figures for slides and paper.

pub(crate) mod diagram;
pub(crate) mod figure;
pub(crate) mod final_states;
pub(crate) mod focus;
mod geometry;
#[cfg(feature = "cli")]
pub(crate) mod handout;
pub(crate) mod layout;
pub(crate) mod operations;
pub(crate) mod style;
pub(crate) mod table;
pub(crate) mod tree;
