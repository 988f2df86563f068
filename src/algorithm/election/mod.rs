//! Election.

pub(crate) mod chang_roberts;
