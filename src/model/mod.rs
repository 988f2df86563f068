//! Processes, networks and steps: what every engine shares.

pub(crate) mod network;
mod pid;
pub(crate) mod random;

pub use network::Network;
pub use pid::Pid;
