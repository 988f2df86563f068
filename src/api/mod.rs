//! The public types: an algorithm of any process type, and the results of running and checking it.

mod algorithm;
mod catalogue;
mod check;
mod check_json;
mod engines;
mod json;
pub(crate) mod library;
mod listing;
mod predicate;
mod properties;
#[cfg(feature = "cli")]
mod real;
mod run;
mod trace;
#[cfg(test)]
mod twin_tests;
mod writing_budget;

pub use algorithm::Algorithm;
pub(crate) use catalogue::PROBLEMS;
pub use check::Check;
pub use listing::Listing;
#[cfg(feature = "cli")]
pub(crate) use listing::PROGRAM;
pub(crate) use listing::translated;
pub use predicate::Processes;
#[cfg(feature = "cli")]
pub(crate) use real::RealRun;
pub use run::Run;
