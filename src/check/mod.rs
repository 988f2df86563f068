//! Checks every schedule of an algorithm, or many random ones. `docs/checker.md` has the design and a glossary.

mod finding;
mod graph;
pub(crate) mod plan;
pub(crate) mod random;
mod search;
mod space;
#[cfg(test)]
mod tests;
mod witness;
mod work;
mod workers;

pub use finding::Costs;
pub(crate) use finding::{Extremes, Finding};
pub(crate) use plan::family::Family;
pub use plan::further_cases::Warning;
pub use plan::options::{Effort, Search};
pub(crate) use space::handlers::{Handlers, Mode};
pub(crate) use space::interned::Interned;
