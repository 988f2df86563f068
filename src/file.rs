//! Reading a user's file, within a limit on its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use crate::error::{Error, Result};

/// The file's bytes, or an error if there are more than `max_mib` MiB.
pub(crate) fn read(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    let max_bytes = max_mib << 20;
    let failed = |cause: std::io::Error| Error::new(say!("file-unreadable", cause));
    let too_large = || Error::new(say!("file-too-large", limit = max_mib));
    let read = || {
        let file = File::open(path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > max_bytes {
            return Err(too_large());
        }
        // A pipe has no length to check beforehand.
        let mut bytes = Vec::new();
        file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 > max_bytes { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|error| error.at(path.display()))
}

/// The text of the file at `path`, in `encoding` unless a byte order mark names another.
pub(crate) fn decode(path: &Path, bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let (text, encoding, malformed) = encoding.decode(bytes);
    if malformed {
        let line = text.chars().take_while(|&c| c != '\u{fffd}').filter(|&c| c == '\n').count() + 1;
        let error = Error::new(say!("file-other-encoding", encoding = encoding.name()));
        let place = format!("{}:{line}", path.display());
        return Err(error.with_help(say!("file-other-encoding-help")).at(place));
    }
    Ok(text.into_owned())
}
