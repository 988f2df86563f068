//! The limit on open files. Every link counts against it, and macOS sets it as low as 256.

use crate::error::Result;

/// Raises the soft limit as far as the system allows, and checks that `count` more files can then
/// be opened. `user` says what needs them, for the error. Child processes inherit the new limit.
#[cfg(unix)]
pub(crate) fn reserve(count: usize, user: &str) -> Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    use crate::error::Error;

    /// Room for an event loop, a listener, and the pipes of a child process that is starting.
    const OVERHEAD: usize = 8;
    /// macOS reports no hard limit, but may refuse a soft limit above this.
    const MACOS_OPEN_MAX: u64 = 10_240;

    let Rlimit { current: Some(soft), maximum: hard } = getrlimit(Resource::Nofile) else {
        return Ok(());
    };
    let raise = |current| setrlimit(Resource::Nofile, Rlimit { current, maximum: hard });
    _ = raise(hard).or_else(|_| raise(Some(soft.max(MACOS_OPEN_MAX))));

    // The directory's entries include the descriptor that is opened to read it.
    let open = std::fs::read_dir("/dev/fd").map_or(3, |files| files.count().saturating_sub(1));
    let needed = (open + OVERHEAD + count) as u64;
    match getrlimit(Resource::Nofile).current {
        Some(limit) if limit < needed => {
            Err(Error::new(say!("open-files-too-few", user, needed, limit))
                .with_help(say!("open-files-too-few-help")))
        }
        _ => Ok(()),
    }
}

/// Other systems set no such limit on sockets.
#[cfg(not(unix))]
pub(crate) fn reserve(_count: usize, _user: &str) -> Result<()> {
    Ok(())
}
