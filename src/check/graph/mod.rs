//! Passes over the graph that a search has found: fair cycles, `leads to`, costs and probabilities.

pub(super) mod acyclic;
mod components;
pub(super) mod costs;
mod decisions;
mod edges;
pub(super) mod fairness;
pub(super) mod measures;
mod orders;
pub(super) mod response;
pub(super) mod traversal;
mod values;
