//! Self-stabilisation.

pub(crate) mod dijkstra_ring;
pub(crate) mod stabilising_bfs;
