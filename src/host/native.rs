//! The host of a program that runs on an operating system.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

use super::{Host, Task, Threads};

/// Workers get a main thread's stack size, since a Rust algorithm's properties run on them.
const STACK_BYTES: usize = 8 << 20;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
/// It is created when memory is first measured, so that a short run never pays for it.
static MACHINE: LazyLock<Option<Mutex<sysinfo::System>>> =
    LazyLock::new(|| sysinfo::System::new().ok().map(Mutex::new));

pub(super) struct Native;

fn ask<T>(question: impl FnOnce(&mut sysinfo::System) -> Option<T>) -> Option<T> {
    question(&mut MACHINE.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
}

fn this_program(machine: &mut sysinfo::System) -> Option<&sysinfo::Process> {
    let program = sysinfo::get_current_pid().ok()?;
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    machine.refresh_processes_specifics(ProcessesToUpdate::Some(&[program]), false, memory);
    machine.process(program)
}

impl Host for Native {
    fn now(&self) -> Duration {
        EPOCH.elapsed()
    }

    fn used_bytes(&self) -> Option<u64> {
        ask(|machine| this_program(machine).map(sysinfo::Process::memory))
    }

    fn installed_bytes(&self) -> Option<u64> {
        ask(|machine| {
            machine.refresh_memory();
            // A container's limit is on the root of the cgroups that it sees. That of a service or a
            // batch job is on the program's own cgroup, or on one above it.
            let cgroups = [
                machine.cgroup_limits(),
                this_program(machine).and_then(sysinfo::Process::cgroup_limits),
            ];
            let limits = cgroups.into_iter().flatten().map(|limits| limits.total_memory);
            limits.chain([machine.total_memory()]).filter(|&bytes| bytes > 0).min()
        })
    }

    fn threads(&self, wanted: Option<usize>, max: usize) -> Option<Box<dyn Threads>> {
        let threads = wanted.or(std::thread::available_parallelism().ok().map(usize::from));
        let threads = threads.filter(|&threads| threads > 1)?.min(max);
        // The calling thread is one of them.
        let pool =
            ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(STACK_BYTES).build();
        Some(Box::new(pool.ok()?))
    }
}

impl Threads for ThreadPool {
    fn run(&self, tasks: Vec<Task>) {
        let (helpers, queue) = (
            self.current_num_threads().min(tasks.len().saturating_sub(1)),
            Mutex::new(tasks.into_iter()),
        );
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(next).for_each(|task| task());
        self.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}
