//! Keeps a link to each other agent. Of two members, the later dials the earlier.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncWriteExt, ReadHalf, WriteHalf};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::protocol::LATEST_STAMP;
use super::table::MOST_NAMES;
use super::wire::Packet;
use crate::cluster::{Arrival, Gate, Link, Obstacle, frame};
use crate::model::Pid;

const HEARTBEAT_TIME: Duration = Duration::from_secs(1);
/// A link that is silent for this long is closed. That takes no lock away.
const SILENCE_TIME: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(2);
/// Room for a report on the most clients and names.
const MOST_PACKET_BYTES: usize = 4 << 20;
const MOST_QUEUED: usize = 8 * MOST_NAMES;

/// Dropping it closes the link.
pub(super) type Outlet = mpsc::Sender<Packet>;

/// A link is known by its member, and by a number that none of that member's other links has.
pub(super) enum News {
    Opened(Pid, u64, Outlet),
    Packet(Pid, u64, Packet),
    Closed(Pid, u64, String),
    Unreachable(Pid, String),
    Refused(String),
}

pub(super) fn start(gate: &Arc<Gate>, arrivals: mpsc::Receiver<Arrival>) -> mpsc::Receiver<News> {
    let (news, receiver) = mpsc::channel(64);
    let me = gate.config.me();
    for earlier in (0..me.index()).map(Pid::from_index) {
        tokio::spawn(dial(gate.clone(), earlier, news.clone()));
    }
    tokio::spawn(welcome(me, arrivals, news));
    receiver
}

async fn welcome(me: Pid, mut arrivals: mpsc::Receiver<Arrival>, news: mpsc::Sender<News>) {
    for serial in 0.. {
        match arrivals.recv().await {
            Some(Arrival::Member { number, link, .. }) if number > me => {
                tokio::spawn(carry(number, serial, *link, news.clone()));
            }
            Some(Arrival::Member { .. }) => {}
            Some(Arrival::Refused(sentence)) => _ = news.send(News::Refused(sentence)).await,
            None => return,
        }
    }
}

async fn dial(gate: Arc<Gate>, to: Pid, news: mpsc::Sender<News>) {
    let mut pause = SHORTEST_PAUSE;
    for serial in 0.. {
        match gate.dial(to, &gate.config.member(to).address, 0).await {
            Ok(link) => {
                carry(to, serial, link, news.clone()).await;
                pause = SHORTEST_PAUSE;
            }
            Err(obstacle) => {
                let cause;
                (cause, pause) = match obstacle {
                    Obstacle::Unreachable(cause) => (cause, LONGEST_PAUSE.min(2 * pause)),
                    Obstacle::Refused(cause) => (cause, PAUSE_AFTER_REFUSAL),
                };
                _ = news.send(News::Unreachable(to, cause)).await;
            }
        }
        sleep(pause).await;
    }
}

async fn carry(other: Pid, serial: u64, link: Link, news: mpsc::Sender<News>) {
    let (outlet, queue) = mpsc::channel(MOST_QUEUED);
    _ = news.send(News::Opened(other, serial, outlet)).await;
    let (mut reader, writer) = tokio::io::split(link);
    let listen = async {
        loop {
            match read(&mut reader).await {
                Ok(Packet::Heartbeat) => {}
                Ok(packet) => _ = news.send(News::Packet(other, serial, packet)).await,
                Err(cause) => return cause,
            }
        }
    };
    let cause = tokio::select! {
        cause = listen => cause,
        Err(cause) = speak(writer, queue) => cause,
    };
    let cause = match cause.kind() {
        io::ErrorKind::UnexpectedEof => "the link was closed".to_owned(),
        io::ErrorKind::TimedOut => "it does not answer".to_owned(),
        _ => cause.to_string(),
    };
    _ = news.send(News::Closed(other, serial, cause)).await;
}

async fn read(reader: &mut ReadHalf<Link>) -> io::Result<Packet> {
    match frame::decode(&timeout(SILENCE_TIME, frame::read(reader, MOST_PACKET_BYTES)).await??)? {
        Packet::About(_, message) if message.time() >= LATEST_STAMP => {
            Err(io::Error::other("its clock is past the limit"))
        }
        packet => Ok(packet),
    }
}

/// Ends only in an error.
async fn speak(mut writer: WriteHalf<Link>, mut queue: mpsc::Receiver<Packet>) -> io::Result<()> {
    let mut packets = Vec::new();
    loop {
        match timeout(HEARTBEAT_TIME, queue.recv_many(&mut packets, 256)).await {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(_) => {}
            Err(_) => packets.push(Packet::Heartbeat),
        }
        let mut bytes = Vec::new();
        packets.drain(..).for_each(|packet| frame::append(&mut bytes, &frame::encode(&packet)));
        let write = async { writer.write_all(&bytes).await.and(writer.flush().await) };
        timeout(SILENCE_TIME, write).await??;
    }
}
