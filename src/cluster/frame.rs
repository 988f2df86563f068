//! Frames on a byte stream: a big-endian length in four bytes, and then a body of bounded size.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("Jeton's own types can be serialised")
}

pub(crate) fn decode<T: DeserializeOwned>(body: &[u8]) -> io::Result<T> {
    postcard::from_bytes(body)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, say!("frame-malformed")))
}

/// Adds a frame to `bytes`, so that several can go in one write.
pub(crate) fn append(bytes: &mut Vec<u8>, body: &[u8]) {
    bytes.extend((body.len() as u32).to_be_bytes());
    bytes.extend(body);
}

pub(crate) async fn write(link: &mut (impl AsyncWrite + Unpin), body: &[u8]) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(body.len() + 4);
    append(&mut bytes, body);
    link.write_all(&bytes).await?;
    link.flush().await
}

/// Reads one frame's body. Cancelling this may leave the link in the middle of a frame, after which
/// the link must not be read again.
pub(crate) async fn read(
    link: &mut (impl AsyncRead + Unpin),
    max_bytes: usize,
) -> io::Result<Vec<u8>> {
    let length = link.read_u32().await? as usize;
    if length > max_bytes {
        let cause = say!("frame-too-large", length, limit = max_bytes);
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    let mut body = vec![0; length];
    link.read_exact(&mut body).await?;
    Ok(body)
}
