//! The limits that hold for network files of every format.

use crate::error::Error;

/// The size of the largest network file, in MiB.
pub(super) const MAX_FILE_MIB: u64 = 256;
/// How deep a file may nest its elements, lists, objects or subgraphs.
pub(super) const MAX_DEPTH: usize = 128;

pub(super) fn too_deep() -> Error {
    Error::new(say!("file-too-deep", limit = MAX_DEPTH))
}
