//! One running copy of a program, and its three streams.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::guard::Guard;
use crate::text;

const MAX_LINE_BYTES: u64 = 1 << 20;
/// This much of its standard error is passed on, and this many of the last lines are kept for an error.
const MAX_HEARD_BYTES: usize = 1 << 20;
const KEPT_LINES: usize = 12;

type LastLines = Arc<Mutex<VecDeque<String>>>;

#[derive(Debug)]
pub(super) struct Copy {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    errors: LastLines,
    /// It closes once the standard error has been read to its end.
    listening: Receiver<()>,
}

impl Copy {
    pub(super) fn start(words: &[String], guard: &Guard, is_heard: bool) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (input, output, errors) = guard.spawn(&mut command)?;
        let ((open, listening), last) = (mpsc::channel::<()>(), LastLines::default());
        let kept = last.clone();
        std::thread::Builder::new().spawn(move || {
            listen(errors, &kept, if is_heard { MAX_HEARD_BYTES } else { 0 });
            drop(open);
        })?;
        Ok(Self { input, output: BufReader::new(output), errors: last, listening })
    }

    /// A copy that has ended cannot be written to. The next read says so.
    pub(super) fn write(&mut self, question: &str) {
        _ = self.input.write_all(format!("{question}\n").as_bytes());
    }

    pub(super) fn read(&mut self) -> Result<String, String> {
        let mut line = Vec::new();
        _ = self.output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        match line.last() {
            Some(b'\n') => Ok(String::from_utf8_lossy(&line).into_owned()),
            _ if line.len() as u64 == MAX_LINE_BYTES => Err(say!("program-long-line")),
            _ => Err(say!("program-ended")),
        }
    }

    /// The last lines of the standard error of a copy that has been ended.
    pub(super) fn last_errors(&self) -> Vec<String> {
        _ = self.listening.recv_timeout(Duration::from_millis(500));
        self.errors.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}

/// What the copy printed last must reach the terminal before Jeton ends.
impl Drop for Copy {
    fn drop(&mut self) {
        self.last_errors();
    }
}

fn listen(errors: ChildStderr, kept: &LastLines, mut bytes_left: usize) {
    let (mut errors, mut bytes) = (BufReader::new(errors), Vec::new());
    while errors.by_ref().take(4096).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let line = text::printable(String::from_utf8_lossy(&bytes).trim_end()).into_owned();
        if bytes_left > 0 {
            bytes_left = bytes_left.saturating_sub(bytes.len());
            _ = writeln!(io::stderr(), "{line}");
            if bytes_left == 0 {
                _ = writeln!(io::stderr(), "{}", say!("program-output-left-out"));
            }
        }
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() == KEPT_LINES {
            kept.pop_front();
        }
        kept.push_back(text::cut(&line, 300).into_owned());
        bytes.clear();
    }
}
