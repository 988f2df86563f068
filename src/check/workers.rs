//! The threads of a check, started only once there is work for them.

use std::sync::OnceLock;

use crate::host::{Host, Task, Threads};

/// More threads would be idle: a batch has this many chunks, and the store this many shards.
const MAX_THREADS: usize = 16;

pub(crate) struct Workers {
    host: &'static dyn Host,
    /// `None` is one per core.
    wanted: Option<usize>,
    threads: OnceLock<Option<Box<dyn Threads>>>,
}

impl Workers {
    pub(crate) fn new(host: &'static dyn Host, wanted: Option<usize>) -> Self {
        Self { host, wanted, threads: OnceLock::new() }
    }

    /// Does both, side by side if there are threads.
    pub(crate) fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let (mut a, mut b) = (None, None);
        let mut tasks: [Option<Task>; 2] =
            [Some(Box::new(|| a = Some(first()))), Some(Box::new(|| b = Some(second())))];
        self.for_each(&mut tasks, true, |_, task| task.take().into_iter().for_each(|task| task()));
        drop(tasks);
        a.zip(b).expect("both have run")
    }

    /// The result of `work` on each item. A thread takes at least `least` items at a time.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        least: usize,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let chunks = items.chunks(items.len().div_ceil(MAX_THREADS).max(least));
        let mut chunks = Vec::from_iter(chunks.map(|chunk| (chunk, Vec::new())));
        let is_large = chunks.len() > 1;
        self.for_each(&mut chunks, is_large, |_, (chunk, results)| {
            results.extend(chunk.iter().map(&work))
        });
        let mut all = Vec::with_capacity(items.len());
        chunks.iter_mut().for_each(|chunk| all.append(&mut chunk.1));
        all
    }

    /// Does `work` on each item, with its position: on several threads if the work `is_large`.
    pub(crate) fn for_each<T: Send>(
        &self,
        items: &mut [T],
        is_large: bool,
        work: impl Fn(usize, &mut T) + Sync,
    ) {
        let start = || self.host.threads(self.wanted, MAX_THREADS);
        let (items, work) = (items.iter_mut().enumerate(), &work);
        match is_large.then(|| self.threads.get_or_init(start).as_ref()).flatten() {
            Some(threads) => threads
                .run(items.map(|(at, item)| Box::new(move || work(at, item)) as Task).collect()),
            None => items.for_each(|(at, item)| work(at, item)),
        }
    }
}
