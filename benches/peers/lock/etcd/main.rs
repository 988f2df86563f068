//! etcd's client for `benches/lock.py`, over one gRPC connection. A place is `HOST:PORT`.
//!
//! A contender puts its key under a prefix, holds the lock once all earlier keys are gone, and
//! deletes it. One standing watch shows it the queue: etcd's own Lock service opens a watch for
//! each wait, which hands over far more slowly.

#[path = "../load.rs"]
mod load;
mod protobuf;

use bytes::Bytes;
use h2::client::SendRequest;
use h2::{RecvStream, SendStream};
use protobuf::{bytes_field, fields};
use tokio::net::TcpStream;

struct Etcd {
    sender: SendRequest<Bytes>,
    watch: Call,
    key: Vec<u8>,
    put: Vec<u8>,
    /// The keys under the prefix, oldest first.
    queue: Vec<Vec<u8>>,
}

struct Call {
    _requests: SendStream<Bytes>,
    replies: RecvStream,
    unread: Vec<u8>,
}

impl Call {
    async fn open(sender: &mut SendRequest<Bytes>, method: &str, message: &[u8]) -> Self {
        let request = http::Request::post(format!("http://etcd/etcdserverpb.{method}"))
            .header("content-type", "application/grpc")
            .header("te", "trailers");
        std::future::poll_fn(|cx| sender.poll_ready(cx)).await.unwrap();
        let (response, mut body) = sender.send_request(request.body(()).unwrap(), false).unwrap();
        let frame = [&[0], &(message.len() as u32).to_be_bytes()[..], message].concat();
        body.send_data(frame.into(), method != "Watch/Watch").unwrap();
        Self { _requests: body, replies: response.await.unwrap().into_body(), unread: Vec::new() }
    }

    async fn reply(&mut self) -> Vec<u8> {
        loop {
            if let [_, a, b, c, d, rest @ ..] = &self.unread[..]
                && let Some(reply) = rest.get(..u32::from_be_bytes([*a, *b, *c, *d]) as usize)
            {
                let reply = reply.to_vec();
                self.unread.drain(..5 + reply.len());
                return reply;
            }
            let chunk = self.replies.data().await.expect("the call succeeds").unwrap();
            self.replies.flow_control().release_capacity(chunk.len()).unwrap();
            self.unread.extend(chunk);
        }
    }
}

async fn call(sender: &mut SendRequest<Bytes>, method: &str, message: &[u8]) -> Vec<u8> {
    let mut call = Call::open(sender, method, message).await;
    let reply = call.reply().await;
    let trailers = call.replies.trailers().await.unwrap().unwrap();
    assert_eq!(trailers["grpc-status"], "0", "{method}: {trailers:?}");
    reply
}

impl load::Client for Etcd {
    async fn connect(place: &str) -> Self {
        let stream = TcpStream::connect(place).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (mut sender, connection) = h2::client::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        // A lease of 600 seconds needs no renewal. Its id is field 2 here, and field 3 of a put.
        let granted = call(&mut sender, "Lease/LeaseGrant", &[0x08, 0xd8, 0x04]).await;
        let lease = fields(&granted, 2)[0];
        let key = [b"bench/", lease].concat();
        let put = [&bytes_field(1, &key)[..], &[3 << 3], lease].concat();
        let range = [bytes_field(1, b"bench/"), bytes_field(2, b"bench0")].concat();
        let mut watch = Call::open(&mut sender, "Watch/Watch", &bytes_field(1, &range)).await;
        watch.reply().await;
        Self { sender, watch, key, put, queue: Vec::new() }
    }

    async fn cycle(&mut self, inside: impl FnOnce()) {
        call(&mut self.sender, "KV/Put", &self.put).await;
        while self.queue.first() != Some(&self.key) {
            // An event has a type, which is left out for a put, and a pair with its key.
            for event in fields(&self.watch.reply().await, 11) {
                let key = fields(fields(event, 2)[0], 1)[0];
                self.queue.retain(|queued| queued != key);
                self.queue.extend(fields(event, 1).is_empty().then(|| key.to_vec()));
            }
        }
        inside();
        self.queue.remove(0);
        call(&mut self.sender, "KV/DeleteRange", &bytes_field(1, &self.key)).await;
    }
}

fn main() {
    load::run::<Etcd>();
}
