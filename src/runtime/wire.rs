//! The frames of a run over TCP, and the tasks that carry them through bounded queues.

use std::io;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::deadline::Allowance;
use super::heartbeat::{self, Impatient};
use super::node::MAX_MESSAGE_BYTES;
use super::record::{Permit, Record};
use crate::cluster::{Link, frame};
use crate::model::Pid;

/// The version of these frames. Members refuse each other unless they have the same.
pub(crate) const REVISION: u32 = 3;
/// The kinds of link. A member has one to each neighbour, and one to the referee.
pub(super) const NEIGHBOUR_LINK: u8 = 0;
pub(super) const REFEREE_LINK: u8 = 1;
/// The capacity of each queue of frames.
pub(super) const QUEUE_FRAMES: usize = 256;
/// The largest frame is a record, which holds one message and some small fields.
const MAX_FRAME_BYTES: usize = 2 * MAX_MESSAGE_BYTES;
const BATCH_BYTES: usize = 64 << 10;
/// A heartbeat is an empty frame. A message may be empty too, so this byte is appended to each message.
const MESSAGE_MARK: u8 = 0;

/// Shows a note to the person who started this member.
pub(super) type Notify = fn(&str);
/// The links that other members have opened to this one, each with the member that dialled.
pub(super) type IncomingLinks = mpsc::Receiver<(Pid, Link)>;

/// A message from a member to the referee.
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Listening {
        port: u16,
        time: Allowance,
    },
    Step(Record),
    /// Why the run cannot go on, in words for the user.
    Failure(String),
}

/// A message from the referee to a member.
#[derive(Serialize, Deserialize)]
pub(super) enum Instruction {
    /// Every member has connected. This holds the port on which each one listens.
    Begin(Vec<u16>),
    Permit(Permit),
    /// The run is over. This holds the exit code, and a note for the user.
    End(u8, String),
}

/// Starts a reader and a writer for `link`, and returns the queue of frames to write. Each frame
/// that is read, and finally the error that ends the link, is passed through `wrap` and sent to
/// `received`.
pub(super) fn attach<T: Send + 'static>(
    link: Link,
    received: mpsc::Sender<T>,
    wrap: impl Fn(io::Result<Vec<u8>>) -> T + Send + 'static,
) -> mpsc::Sender<Vec<u8>> {
    let ((reader, mut writer), (sender, mut queue)) =
        (tokio::io::split(link), mpsc::channel::<Vec<u8>>(QUEUE_FRAMES));
    tokio::spawn(async move {
        let mut reader = BufReader::new(Impatient::new(reader));
        loop {
            let mut read = frame::read(&mut reader, MAX_FRAME_BYTES).await;
            let is_heartbeat = read.as_mut().is_ok_and(|body| body.pop().is_none());
            if is_heartbeat {
                continue;
            }
            let has_ended = read.is_err();
            if received.send(wrap(read)).await.is_err() || has_ended {
                return;
            }
        }
    });
    // The writer need not report an error, since the reader will find the link broken too.
    tokio::spawn(async move {
        let mut bytes = Vec::new();
        let append = |bytes: &mut Vec<u8>, mut body: Vec<u8>| {
            body.push(MESSAGE_MARK);
            frame::append(bytes, &body);
        };
        loop {
            bytes.clear();
            match timeout(heartbeat::INTERVAL, queue.recv()).await {
                Ok(Some(body)) => append(&mut bytes, body),
                Ok(None) => return io::Result::Ok(()),
                Err(_) => frame::append(&mut bytes, &[]),
            }
            while bytes.len() < BATCH_BYTES
                && let Ok(body) = queue.try_recv()
            {
                append(&mut bytes, body);
            }
            writer.write_all(&bytes).await?;
            writer.flush().await?;
        }
    });
    sender
}

/// How a link ended, as words that follow "the link" in an error message.
pub(super) fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset => say!("link-closed"),
        _ => say!("link-broke", cause = error),
    }
}
