//! Readers of network files.
