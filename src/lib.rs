//! A workbench for message-passing distributed algorithms.

mod error;
mod file;
#[cfg(feature = "formats")]
mod format;
mod model;
mod text;

pub use error::Error;
#[cfg(feature = "formats")]
pub use format::NetworkFile;
pub use model::{Network, Pid};
