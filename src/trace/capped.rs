//! Keeps a trace or a schedule that is being written to the size that Jeton reads.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Error;

/// The largest trace, schedule or log that is read, and so the largest that is written.
pub(crate) const MAX_MIB: u64 = 1024;

/// A writer that refuses to pass a size.
pub(crate) struct Capped<W> {
    output: W,
    max_mib: u64,
    bytes: u64,
    /// Set once a write has failed for any reason, so that the run being written can be stopped.
    pub(crate) has_failed: Arc<AtomicBool>,
}

impl<W: Write> Capped<W> {
    pub(crate) fn new(output: W, max_mib: u64) -> Self {
        Self { output, max_mib, bytes: 0, has_failed: Arc::default() }
    }

    fn is_exceeded(&self) -> bool {
        self.bytes > self.max_mib << 20
    }

    /// The error for a file of this `kind`, `trace` or `schedule`, if it has exceeded the size.
    pub(crate) fn refusal(&self, kind: &str) -> Option<Error> {
        self.is_exceeded().then(|| Error::new(say!("record-too-large", kind, most = self.max_mib)))
    }
}

impl<W: Write> Write for Capped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.bytes += bytes.len() as u64;
        let written = match self.is_exceeded() {
            true => Err(io::ErrorKind::FileTooLarge.into()),
            false => self.output.write_all(bytes),
        };
        written.inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_byte_that_is_read_is_the_last_that_is_written() {
        let mut capped = Capped::new(Vec::new(), 1);
        capped.write_all(&vec![0; 1 << 20]).unwrap();
        assert!(capped.refusal("trace").is_none() && !capped.has_failed.load(Ordering::Relaxed));
        capped.write_all(&[0]).unwrap_err();
        assert!(capped.refusal("trace").is_some() && capped.has_failed.load(Ordering::Relaxed));
        assert_eq!(capped.output.len(), 1 << 20);
    }
}
