//! A workbench for message-passing distributed algorithms.
//!
//! Implement [`Process`], say in a [`Spec`] which [`Problem`] it solves, and run it in a
//! [`Scenario`]. The problem supplies the inputs and judges the announcements, so there is no
//! property to write.
//!
//! ```
//! use jeton::{Algorithm, Announcement, Context, Pid, Problem, Process, Scenario, Spec, Verdict};
//!
//! #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
//! struct Flooding {
//!     seen: bool,
//! }
//!
//! impl Process for Flooding {
//!     type Message = ();
//!
//!     fn on_start(&mut self, cx: &mut Context<()>) {
//!         self.seen = true;
//!         cx.send_all(cx.neighbours(), ());
//!     }
//!
//!     fn on_message(&mut self, from: Pid, _: (), cx: &mut Context<()>) {
//!         if !self.seen {
//!             self.seen = true;
//!             cx.announce(Announcement::Informed);
//!             cx.send_all(cx.neighbours_except(from), ());
//!         }
//!     }
//! }
//!
//! let flooding = Algorithm::new(Spec::new("flooding", Problem::Broadcast), |_| Flooding::default());
//! let run = flooding.run(&Scenario::new("grid:3x3".parse()?).seed(7))?;
//! assert_eq!((run.verdict(), run.messages()), (Verdict::Holds, 16));
//! # Ok::<(), jeton::Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `formats` | `NetworkFile`, which reads GraphML, GML, DOT, JSON, edge lists and CSV |
//! | `cluster` | On Unix, `LockClient`, which takes locks across machines |
//! | `cli` (default) | `formats`, `cluster`, the `jeton` command, and `jeton::main` for your own algorithms |

// Without the commands, what only they use is left over. The default build still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// It comes first, so that every module has its macros.
#[macro_use]
mod text;

mod algorithm;
mod api;
#[cfg(feature = "cli")]
mod causality;
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod draw;
mod error;
#[cfg(feature = "cli")]
mod exec;
mod fault_table;
mod file;
#[cfg(feature = "formats")]
mod format;
mod grading;
#[cfg(feature = "cli")]
mod history;
mod host;
mod listing;
#[cfg(all(unix, feature = "cluster"))]
mod lock;
#[cfg(feature = "cli")]
mod lsp;
mod memory;
mod model;
#[cfg(feature = "playground")]
#[doc(hidden)]
pub mod playground;
mod problem;
mod report;
#[cfg(feature = "cli")]
mod runtime;
mod simulate;
#[cfg(feature = "cli")]
mod sweep;

mod trace;
#[cfg(any(feature = "cli", feature = "playground"))]
mod view;

pub use algorithm::{Assumption, Cost, Spec};
pub use api::{Algorithm, Check, Listing, Processes, Run};
pub use check::{Costs, Effort, Search, Warning};
#[cfg(feature = "cli")]
pub use cli::main;
pub use error::Error;
#[cfg(feature = "formats")]
pub use format::NetworkFile;
#[cfg(all(unix, feature = "cluster"))]
pub use lock::{LockClient, LockGuard};
pub use model::{
    Announcement, Channels, Context, CrashLoses, Daemon, Delay, Fault, Ids, Init, Input,
    LamportClock, LamportStamp, Load, Members, Network, Pid, PidSet, Process, Proposals, Scenario,
    Site, Timers, VectorClock,
};
pub use problem::{Outcome, Problem, Verdict, Violation};
pub use trace::Schedule;

/// The Rust in these pages of the manual is compiled with the other examples.
#[cfg(all(doctest, unix, feature = "cluster"))]
#[doc = include_str!("../docs/check.md")]
#[doc = include_str!("../docs/language.md")]
#[doc = include_str!("../docs/lock.md")]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
