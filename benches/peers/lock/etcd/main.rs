//! etcd's client for `benches/lock.py`: its Lock service, over one gRPC connection with one lease.
//! A place is `HOST:PORT`. The three messages are small enough to write out as protobuf bytes.

#[path = "../load.rs"]
mod load;

use bytes::Bytes;
use h2::client::SendRequest;
use tokio::net::TcpStream;

struct Etcd {
    sender: SendRequest<Bytes>,
    place: String,
    lock_request: Vec<u8>,
}

impl Etcd {
    /// Returns the reply's fields after its header.
    async fn call(&mut self, method: &str, message: &[u8]) -> Vec<u8> {
        let request = http::Request::post(format!("http://{}/{method}", self.place))
            .header("content-type", "application/grpc")
            .header("te", "trailers");
        std::future::poll_fn(|cx| self.sender.poll_ready(cx)).await.unwrap();
        let (response, mut body) =
            self.sender.send_request(request.body(()).unwrap(), false).unwrap();
        let frame = [&[0], &(message.len() as u32).to_be_bytes()[..], message].concat();
        body.send_data(frame.into(), true).unwrap();

        let (head, mut body) = response.await.unwrap().into_parts();
        let mut reply = Vec::new();
        while let Some(chunk) = body.data().await.transpose().unwrap() {
            body.flow_control().release_capacity(chunk.len()).unwrap();
            reply.extend(chunk);
        }
        let trailers = body.trailers().await.unwrap().unwrap_or(head.headers);
        assert_eq!(trailers["grpc-status"], "0", "{method}: {trailers:?}");
        // Five bytes of framing, then the header's tag and its length.
        reply.split_off(7 + usize::from(reply[6]))
    }
}

impl load::Client for Etcd {
    async fn connect(place: &str) -> Self {
        let stream = TcpStream::connect(place).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (sender, connection) = h2::client::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let mut etcd = Self { sender, place: place.to_owned(), lock_request: Vec::new() };
        // A lease of 600 seconds needs no renewal. Its id is field 2 of the reply, as of a request.
        let lease = etcd.call("etcdserverpb.Lease/LeaseGrant", &[0x08, 0xd8, 0x04]).await;
        let end = lease.iter().skip(1).position(|byte| byte & 0x80 == 0).unwrap() + 2;
        etcd.lock_request = [b"\x0a\x05bench", &lease[..end]].concat();
        etcd
    }

    async fn cycle(&mut self, inside: impl FnOnce()) {
        let mut key = self.call("v3lockpb.Lock/Lock", &self.lock_request.clone()).await;
        inside();
        // The key is field 2 of the reply, and field 1 of the request.
        key[0] = 0x0a;
        self.call("v3lockpb.Lock/Unlock", &key).await;
    }
}

fn main() {
    load::run::<Etcd>();
}
