//! Ends the copies of a program when one is too slow to answer, and when Jeton ends, however that happens.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::model::limits::Limits;

/// The longest wait for one answer, and the longest after Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_IF_INTERRUPTED: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug, Default)]
struct Watched {
    /// On Unix, a shell that leads the copies' process group, and kills all of it once its input closes.
    leader: Option<Child>,
    copies: Vec<Child>,
    asked_at: Option<Instant>,
    /// Why the copies have been ended during a question.
    overdue: Option<String>,
}

impl Watched {
    fn end(&mut self) {
        // Waiting for a child closes its input first.
        self.leader.take().into_iter().for_each(|mut leader| _ = leader.wait());
        for mut copy in self.copies.drain(..) {
            _ = copy.kill().and_then(|()| copy.wait());
        }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.end();
    }
}

#[derive(Debug)]
pub(super) struct Guard(Mutex<Watched>);

impl Guard {
    pub(super) fn new(limits: &Limits) -> io::Result<Arc<Self>> {
        let guard = Arc::new(Self(Mutex::default()));
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            use std::process::Stdio;
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
            guard.watched().leader = Some(
                shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?,
            );
        }
        let (weak, limits) = (Arc::downgrade(&guard), limits.clone());
        std::thread::Builder::new().spawn(move || watch(&weak, &limits))?;
        Ok(guard)
    }

    fn watched(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `command` must have a pipe for each stream.
    pub(super) fn spawn(
        &self,
        command: &mut Command,
    ) -> io::Result<(ChildStdin, ChildStdout, ChildStderr)> {
        let mut watched = self.watched();
        #[cfg(unix)]
        if let Some(leader) = &watched.leader {
            std::os::unix::process::CommandExt::process_group(command, leader.id() as i32);
        }
        let copy = watched.copies.push_mut(command.spawn()?);
        let streams = copy.stdin.take().zip(copy.stdout.take()).zip(copy.stderr.take());
        Ok(streams
            .map(|((input, output), errors)| (input, output, errors))
            .expect("they are pipes"))
    }

    /// The result of `exchange`, and why the copies were ended meanwhile, if they were.
    pub(super) fn timing<T>(&self, exchange: impl FnOnce() -> T) -> (T, Option<String>) {
        self.watched().asked_at = Some(Instant::now());
        let result = exchange();
        let mut watched = self.watched();
        watched.asked_at = None;
        (result, watched.overdue.clone())
    }

    pub(super) fn end(&self) {
        self.watched().end();
    }
}

fn watch(guard: &Weak<Guard>, limits: &Limits) {
    let patience = PATIENCE.min(limits.max_time()).max(PATIENCE_IF_INTERRUPTED);
    loop {
        std::thread::sleep(POLL_INTERVAL);
        let Some(guard) = guard.upgrade() else { return };
        let mut watched = guard.watched();
        let is_interrupted =
            limits.interrupted.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        watched.overdue = Some(match watched.asked_at.map(|asked_at| asked_at.elapsed()) {
            Some(waited) if waited > patience => {
                say!("program-too-slow", time = format_args!("{patience:?}"))
            }
            Some(waited) if is_interrupted && waited > PATIENCE_IF_INTERRUPTED => {
                say!("program-interrupted")
            }
            _ => continue,
        });
        return watched.end();
    }
}
