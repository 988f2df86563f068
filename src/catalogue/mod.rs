//! Algorithms by name, with their types erased, and the results of running them.

mod algorithm;
mod cases;
mod check;
mod json;
mod listing;
mod run;
mod scope;
mod table;
mod trace;

pub use algorithm::Algorithm;
pub use check::Check;
pub use listing::Listing;
pub use run::Run;
