//! Enforces limits on time and memory from another thread, so that the job need not check them itself.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::model::limits::{Limit, Limits, Watch};

/// As much stack as a main thread has, since an algorithm's handlers may run on the thread.
const STACK_BYTES: usize = 8 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(super) fn spawn<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let thread = Builder::new().stack_size(STACK_BYTES).spawn(job);
    thread.map_err(|cause| Error::new(say!("command-cannot-start", cause)))
}

/// Runs `job` on a thread of its own, and returns its result or the limit that came first.
///
/// A thread cannot be stopped. After a limit it is left behind, and ends with the program.
pub(super) fn within<T: Send + 'static>(
    limits: &Limits,
    job: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Result<T, Limit>> {
    let (mut watch, (sender, finished)) = (Watch::start(limits), mpsc::channel::<()>());
    let thread = spawn(move || {
        // This closes the channel when the job returns, and also when it panics.
        let _sender = sender;
        job()
    })?;
    while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Err(limit) = watch.look_again() {
            return Ok(Err(limit));
        }
    }
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(Ok)
}

/// Runs a `job` that makes a picture. It is an error if one of the `limits` comes first.
pub(super) fn drawing<T: Send + 'static>(
    limits: &Limits,
    job: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    within(limits, job)?.map_err(|limit| limit.error(say!("limit-while-drawing", limit)))
}
