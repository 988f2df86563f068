//! Commands that run beside a test.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};

use crate::commands::Desk;

/// Waits until `is_so`. The deadline only keeps a failure from hanging.
pub fn soon(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn free_ports<const N: usize>() -> [u16; N] {
    let listeners = [(); N].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    listeners.each_ref().map(|listener| listener.local_addr().unwrap().port())
}

/// Killed when dropped.
pub struct Background {
    child: Child,
    log: PathBuf,
}

impl Background {
    pub fn start(desk: &Desk, name: &str, line: &str) -> Self {
        let log = desk.path().join(format!("{name}.log"));
        let file = File::create(&log).unwrap();
        let child = desk.command(line).stdout(file.try_clone().unwrap()).stderr(file).spawn();
        Self { child: child.unwrap(), log }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// On both its outputs.
    pub fn printed(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn await_words(&self, words: &str) {
        soon(&format!("`{words}` is printed"), || self.printed().contains(words));
    }

    pub fn code(&mut self) -> i32 {
        soon("it ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
