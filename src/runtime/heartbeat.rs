//! Notices a link whose other end is frozen or cut off.
//!
//! TCP does not notice in time: it sends data again for a quarter of an hour before it gives up. So
//! the writer of an idle link sends heartbeats, and the reader gives up after a long silence.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::time::{Interval, MissedTickBehavior, interval};

/// A link that has carried nothing for this long gets a heartbeat.
pub(super) const INTERVAL: Duration = Duration::from_secs(3);
const MAX_SILENT_SECONDS: u32 = 15;

/// A reader that fails once it has waited too long for a byte.
pub(super) struct Impatient<R> {
    reader: R,
    /// The seconds are counted one by one, and not read from the clock. Otherwise a run that is
    /// suspended as a whole, as by Ctrl-Z, would find every link silent when it resumes.
    seconds: Interval,
    silent_seconds: u32,
}

impl<R> Impatient<R> {
    pub(super) fn new(reader: R) -> Self {
        let mut seconds = interval(Duration::from_secs(1));
        seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { reader, seconds, silent_seconds: 0 }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Impatient<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Poll::Ready(read) = Pin::new(&mut self.reader).poll_read(context, buffer) {
            self.silent_seconds = 0;
            return Poll::Ready(read);
        }
        while self.silent_seconds <= MAX_SILENT_SECONDS {
            ready!(self.seconds.poll_tick(context));
            self.silent_seconds += 1;
        }
        let cause = say!("link-silent", seconds = MAX_SILENT_SECONDS);
        Poll::Ready(Err(io::Error::new(io::ErrorKind::TimedOut, cause)))
    }
}
