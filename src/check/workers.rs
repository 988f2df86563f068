//! The threads of a check, started only once there is work for them.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More would have nothing to do: a batch has this many chunks, and the store this many shards.
const MOST_THREADS: usize = 16;
/// As much as a main thread has, since a listing's properties are evaluated on these.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Workers {
    /// `None` is one per core.
    threads: Option<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub(crate) fn new(threads: Option<usize>) -> Self {
        Self { threads, pool: OnceLock::new() }
    }

    /// `None` if the calling thread is to do the work, as it also is if no other can be had.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let threads =
                self.threads.or(std::thread::available_parallelism().ok().map(usize::from));
            let threads = threads.filter(|&threads| threads > 1)?;
            ThreadPoolBuilder::new()
                .num_threads(threads.min(MOST_THREADS))
                .stack_size(STACK_BYTES)
                .build()
                .ok()
        };
        self.pool.get_or_init(start).as_ref()
    }
}
