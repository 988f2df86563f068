//! Termination detection.

pub(crate) mod dijkstra_scholten;
pub(crate) mod safra;
