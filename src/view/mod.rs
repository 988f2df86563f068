//! The viewer: one handler of requests, for a page that only draws. A server or the playground's
//! worker carries the requests to it.

mod checked;
#[cfg(feature = "cli")]
mod feedback;
mod handler;
#[cfg(feature = "cli")]
mod page;
mod scene;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod watched;

pub(crate) use handler::Handler;
pub(crate) use scene::{Scene, confine};
#[cfg(feature = "cli")]
pub(crate) use {
    feedback::{feedback_page, unchecked_page},
    page::offline_page,
    server::Server,
    watched::{Loaded, Watched},
};
