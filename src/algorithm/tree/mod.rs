//! Spanning trees.

pub(crate) mod bellman_ford;
pub(crate) mod bfs_waves;
pub(crate) mod dfs_tree;
pub(crate) mod echo;
pub(crate) mod ghs;
pub(crate) mod tarry;
