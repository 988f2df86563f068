//! Pictures made of characters, for a terminal.

pub(crate) mod diagram;
pub(crate) mod layout;
pub(crate) mod standing;
pub(crate) mod style;
pub(crate) mod table;
pub(crate) mod tree;
