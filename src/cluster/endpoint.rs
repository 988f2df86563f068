//! Dials and accepts links. After the TLS handshake both ends exchange a greeting, and a link is
//! kept only between members of one cluster that run the same thing.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

use super::{Config, frame, tls};
use crate::error::{Error, Result};
use crate::model::Pid;
use crate::text;

/// The version of everything that is sent after the greetings.
const PROTOCOL: u32 = 1;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_GREETING_BYTES: usize = 4096;
/// The limit on connections that have not finished their greeting. Past it, the oldest is closed.
const MAX_UNGREETED: usize = 512;
/// TCP keepalive probes a link that is idle for this long, so that a dead host is noticed.
const KEEPALIVE_IDLE_TIME: Duration = Duration::from_secs(5);

pub(crate) type Link = TlsStream<TcpStream>;

/// What a member is running. Both ends of a link must agree on it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Purpose {
    /// The name of an algorithm, or `the lock`.
    pub(crate) name: String,
    /// A hash of everything else that must match, such as the network and the options.
    pub(crate) terms: u64,
}

/// The first frame that each end sends. It is JSON, so that any two versions can read each other's
/// version number.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Greeting {
    protocol: u32,
    member: u32,
    members: usize,
    purpose: Purpose,
    #[serde(rename = "lane")]
    link_kind: u8,
}

/// Why a link could not be opened. Each variant holds a cause for the user, such as `it belongs to
/// another cluster`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ConnectError {
    /// Trying again may help.
    Unreachable(String),
    Refused(String),
}

impl From<io::Error> for ConnectError {
    fn from(cause: io::Error) -> Self {
        tls::refusal(&cause).map_or_else(|| Self::Unreachable(cause.to_string()), Self::Refused)
    }
}

pub(crate) enum Incoming {
    /// A link from another member. `link_kind` tells apart several links between the same two.
    Member { number: Pid, link_kind: u8, link: Box<Link> },
    /// A note for the user that says which address was refused, and why.
    Refused(String),
}

/// One member's end of all its links.
pub(crate) struct Endpoint {
    pub(crate) config: Config,
    purpose: Purpose,
    connector: TlsConnector,
    acceptor: TlsAcceptor,
}

impl Endpoint {
    pub(crate) fn new(config: Config, purpose: Purpose) -> Result<Arc<Self>> {
        let (connector, acceptor) =
            config.tls.connector_and_acceptor(config.me()).map_err(|error| config.locate(error))?;
        Ok(Arc::new(Self { config, purpose, connector, acceptor }))
    }

    /// Makes one attempt to open a link to the member `to`.
    pub(crate) async fn dial(
        &self,
        to: Pid,
        address: &str,
        link_kind: u8,
    ) -> Result<Link, ConnectError> {
        let attempt = async {
            let stream = with_socket_options(TcpStream::connect(address).await?)?;
            let mut link = Link::from(self.connector.connect(tls::name(to), stream).await?);
            self.greet(&mut link, link_kind).await.map(|_| link)
        };
        let late = |_| Err(ConnectError::Unreachable(say!("peer-silent")));
        timeout(GREETING_TIMEOUT, attempt).await.unwrap_or_else(late)
    }

    /// Accepts connections until the returned receiver is dropped. Also returns the port.
    pub(crate) async fn listen(self: &Arc<Self>) -> Result<(mpsc::Receiver<Incoming>, u16)> {
        let config = &self.config;
        let address = config.listen.as_ref().unwrap_or(&config.member(config.me()).address);
        let bound = async {
            TcpListener::bind(address).await.and_then(|l| Ok((l.local_addr()?.port(), l)))
        };
        let (port, listener) = bound.await.map_err(|cause| {
            config
                .locate(Error::new(say!("member-cannot-listen", address, cause)))
                .with_help(say!("member-cannot-listen-help"))
        })?;
        let (sender, receiver) = mpsc::channel(MAX_UNGREETED);
        tokio::spawn(self.clone().serve(listener, sender));
        Ok((receiver, port))
    }

    async fn serve(self: Arc<Self>, listener: TcpListener, incoming: mpsc::Sender<Incoming>) {
        let (mut tasks, mut ungreeted) = (JoinSet::new(), VecDeque::new());
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                () = incoming.closed() => return,
            };
            if let Ok((stream, from)) = accepted {
                ungreeted.push_back(tasks.spawn(self.clone().admit(
                    stream,
                    from,
                    incoming.clone(),
                )));
            } else {
                // The likeliest cause is a lack of file descriptors, so free one.
                ungreeted.pop_front().inspect(|oldest| oldest.abort());
                sleep(Duration::from_millis(10)).await;
            }
            while tasks.try_join_next().is_some() {}
            ungreeted.retain(|task| !task.is_finished());
            if ungreeted.len() > MAX_UNGREETED {
                ungreeted.pop_front().inspect(|oldest| oldest.abort());
            }
        }
    }

    async fn admit(
        self: Arc<Self>,
        stream: TcpStream,
        from: SocketAddr,
        incoming: mpsc::Sender<Incoming>,
    ) {
        let attempt = async {
            let mut link = Link::from(self.acceptor.accept(with_socket_options(stream)?).await?);
            let (number, link_kind) = self.greet(&mut link, 0).await?;
            Ok(Incoming::Member { number, link_kind, link: Box::new(link) })
        };
        match timeout(GREETING_TIMEOUT, attempt).await {
            Ok(Ok(member)) => drop(incoming.send(member).await),
            // Refusals may fill only half the queue, so that they cannot crowd out members.
            Ok(Err(ConnectError::Refused(cause))) if incoming.capacity() > MAX_UNGREETED / 2 => {
                drop(incoming.try_send(Incoming::Refused(say!(
                    "peer-refused",
                    address = from.ip(),
                    cause
                ))));
            }
            _ => {}
        }
    }

    /// Exchanges greetings and checks the other end's. Returns that member's number and the kind of
    /// link that it asks for.
    async fn greet(&self, link: &mut Link, link_kind: u8) -> Result<(Pid, u8), ConnectError> {
        let (members, purpose) = (self.config.members.len(), self.purpose.clone());
        let ours = Greeting {
            protocol: PROTOCOL,
            member: self.config.me().number(),
            members,
            purpose,
            link_kind,
        };
        frame::write(link, &serde_json::to_vec(&ours).map_err(io::Error::from)?).await?;
        let theirs = frame::read(link, MAX_GREETING_BYTES).await?;
        let theirs = serde_json::from_slice(&theirs).unwrap_or_default();
        let certificate = link.get_ref().1.peer_certificates().and_then(<[_]>::first);
        let is_genuine = |member| certificate.is_some_and(|shown| tls::belongs_to(shown, member));
        check_greeting(&ours, &theirs, is_genuine)
            .map(|number| (number, theirs.link_kind))
            .map_err(ConnectError::Refused)
    }
}

/// The other member's number, or the reason to refuse it. `is_genuine` says whether the certificate
/// that it showed belongs to a given member.
fn check_greeting(
    ours: &Greeting,
    theirs: &Greeting,
    is_genuine: impl Fn(Pid) -> bool,
) -> Result<Pid, String> {
    let name =
        |greeting: &Greeting| text::printable(&text::excerpt(&greeting.purpose.name)).into_owned();
    let number =
        (1..=ours.members as u32).contains(&theirs.member).then(|| Pid::new(theirs.member));
    Err(match number.filter(|&number| is_genuine(number)) {
        _ if theirs.protocol != ours.protocol => {
            say!("peer-other-protocol", theirs = theirs.protocol, ours = ours.protocol)
        }
        _ if theirs.members != ours.members => {
            say!("peer-other-members", n = theirs.members, ours = ours.members)
        }
        None => say!("peer-impostor"),
        _ if theirs.purpose.name != ours.purpose.name => {
            say!("peer-other-algorithm", theirs = name(theirs), ours = name(ours))
        }
        _ if theirs.purpose != ours.purpose => {
            say!("peer-other-terms", name = name(ours))
        }
        Some(number) => return Ok(number),
    })
}

fn with_socket_options(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nodelay(true)?;
    let probes =
        TcpKeepalive::new().with_time(KEEPALIVE_IDLE_TIME).with_interval(KEEPALIVE_IDLE_TIME / 2);
    SockRef::from(&stream).set_tcp_keepalive(&probes)?;
    Ok(stream)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_is_refused_with_its_reason() {
        let greeting = |json: &str| serde_json::from_str::<Greeting>(json).unwrap();
        let ours = r#"{"protocol":1,"member":2,"members":3,"purpose":{"name":"echo","terms":7}}"#;
        let checked = |old, new| {
            check_greeting(&greeting(ours), &greeting(&ours.replace(old, new)), |p| p.number() == 2)
        };
        assert_eq!(checked("{\"protocol", "{\"later\":0,\"protocol"), Ok(Pid::new(2)));
        for (old, new, reason) in [
            ("l\":1", "l\":2", "version 2 of the protocol, not 1"),
            (":3", ":4", "lists 4 members"),
            (":2", ":1", "claims to be"),
            (":2", ":0", "claims to be"),
            ("echo", "tarry", "runs tarry, not echo"),
            (":7", ":8", "another listing"),
        ] {
            assert!(checked(old, new).unwrap_err().contains(reason), "{reason}");
        }
    }
}
