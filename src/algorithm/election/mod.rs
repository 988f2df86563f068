//! Election.

pub(crate) mod chang_roberts;
pub(crate) mod echo_extinction;
pub(crate) mod franklin;
pub(crate) mod hirschberg_sinclair;
pub(crate) mod le_lann;
