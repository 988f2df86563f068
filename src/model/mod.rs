//! Processes, networks and steps: what every engine shares.

pub(crate) mod choice;
mod clock;
pub(crate) mod context;
pub(crate) mod erased;
pub(crate) mod faults;
pub(crate) mod forest;
pub(crate) mod guard;
pub(crate) mod limits;
pub(crate) mod message;
pub(crate) mod name;
pub(crate) mod network;
pub(crate) mod options;
mod pid;
mod pid_set;
mod process;
pub(crate) mod random;
mod scenario;
mod site;
pub(crate) mod step;
mod system;
pub(crate) mod value;
mod walk;

pub use clock::{LamportClock, LamportStamp, VectorClock};
pub use context::{Context, Init};
pub use network::Network;
pub use options::{Channels, Delay, Ids, Load};
pub use pid::Pid;
pub use pid_set::{Members, PidSet};
pub use process::{Announcement, Input, Process};
pub use scenario::Scenario;
pub use site::Site;
pub(crate) use system::{Needs, Starters, System};
