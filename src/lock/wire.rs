//! The messages between agents and with their clients, and the passing of a hold's descriptors over
//! a Unix socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};
use tokio::io::Interest;
use tokio::net::UnixStream;

use super::protocol::Message;
use crate::cluster::frame;
use crate::error::{Error, Result};

/// The version of every message format in this file. Each request from a client begins with it.
pub(super) const VERSION: u32 = 1;
const MAX_NAME_BYTES: usize = 255;
const MAX_REPLY_BYTES: usize = 1 << 30;

pub(crate) fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        return Err(Error::new(format!(
            "a lock's name is 1 to {MAX_NAME_BYTES} bytes, with no control character"
        )));
    }
    Ok(())
}

/// A message from one agent to another.
#[derive(Serialize, Deserialize)]
pub(super) enum Packet {
    /// A protocol message about one name. A `Hello` applies to every name, and has an empty one.
    About(String, Message),
    Heartbeat,
    Query {
        round: u64,
    },
    Report {
        round: u64,
        claims: Vec<LockClaim>,
    },
}

/// A message from a client to its agent. After a `Lock`, one more byte or the end of the stream
/// says that the client has finished with the name.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Lock { name: String, is_blocking: bool },
    Status,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// This variant must stay first, so that a client of any version can decode it.
    Failed(String),
    /// The hold's descriptors are sent along with this reply.
    Granted {
        fence: u64,
    },
    Busy,
    /// The members that are unreachable now. This is not the final reply.
    Unreachable(Vec<UnreachableMember>),
    Status(ClusterStatus),
}

/// A client that holds a name, or waits for it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LockClaim {
    pub(crate) name: String,
    pub(crate) pid: Option<i32>,
    /// `None` for a waiter.
    pub(crate) fence: Option<u64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnreachableMember {
    pub(crate) member: String,
    pub(crate) cause: String,
}

/// The cluster, as one agent sees it.
#[derive(Serialize, Deserialize)]
pub(crate) struct ClusterStatus {
    pub(crate) member: String,
    /// Each member that answered, with its clients.
    pub(crate) answers: Vec<(String, Vec<LockClaim>)>,
    pub(crate) unreachable: Vec<UnreachableMember>,
}

/// The two open files whose flocks make up a hold: the hold's own file, and the shared `.held`
/// file. The hold lasts until every copy is closed, including one in transit through a socket.
pub(super) type HoldDescriptors = [OwnedFd; 2];

pub(super) fn framed(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame::append(&mut bytes, &frame::encode(value));
    bytes
}

/// Writes `bytes`, and sends `files` with the first of them.
pub(super) async fn send(
    stream: &UnixStream,
    mut bytes: &[u8],
    mut files: Option<HoldDescriptors>,
) -> io::Result<()> {
    while !bytes.is_empty() {
        let write = || {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
            let borrowed = files.as_ref().map(|files| files.each_ref().map(AsFd::as_fd));
            let mut control = SendAncillaryBuffer::new(&mut space);
            if let Some(borrowed) = &borrowed {
                control.push(SendAncillaryMessage::ScmRights(borrowed));
            }
            Ok(sendmsg(stream, &[IoSlice::new(bytes)], &mut control, SendFlags::empty())?)
        };
        bytes = &bytes[stream.async_io(Interest::WRITABLE, write).await?..];
        files = None;
    }
    Ok(())
}

/// Reads one reply, and the files that came with it.
pub(super) async fn receive(stream: &UnixStream) -> io::Result<(Reply, Vec<OwnedFd>)> {
    let (mut length, mut files) = ([0; 4], Vec::new());
    fill(stream, &mut length, &mut files).await?;
    let length = u32::from_be_bytes(length) as usize;
    if length > MAX_REPLY_BYTES {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "its reply is malformed"));
    }
    let mut body = vec![0; length];
    fill(stream, &mut body, &mut files).await?;
    Ok((frame::decode(&body)?, files))
}

/// Reads exactly enough to fill `bytes`, and adds any descriptors that arrive to `files`.
async fn fill(
    stream: &UnixStream,
    mut bytes: &mut [u8],
    files: &mut Vec<OwnedFd>,
) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let flags = RecvFlags::CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = RecvFlags::empty();
    while !bytes.is_empty() {
        let read = || {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
            let mut control = RecvAncillaryBuffer::new(&mut space);
            let read = recvmsg(stream, &mut [IoSliceMut::new(bytes)], &mut control, flags)?;
            for message in control.drain() {
                if let RecvAncillaryMessage::ScmRights(received) = message {
                    files.extend(received);
                }
            }
            Ok(read.bytes)
        };
        match stream.async_io(Interest::READABLE, read).await? {
            0 => return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "it has stopped")),
            count => bytes = &mut bytes[count..],
        }
    }
    #[cfg(not(target_os = "linux"))]
    for file in files {
        rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
    }
    Ok(())
}
