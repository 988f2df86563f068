//! The protocol's messages on a byte stream: header lines, an empty line, and then a body.
//!
//! A body is returned as bytes, so that the server can answer one that is not JSON and go on.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value as Json;

use crate::text;

const MAX_HEADER_BYTES: u64 = 4096;

/// The next body, or `None` if the input has ended. After an error, the start of the next message
/// cannot be found.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(MAX_HEADER_BYTES).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        if line == "\r\n" {
            break;
        }
        let malformed =
            || io::Error::other(say!("lsp-no-header", line = text::excerpt(line.trim())));
        let header = line.strip_suffix("\r\n").and_then(|header| header.split_once(':'));
        let (name, value) = header.ok_or_else(malformed)?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = Some(value.trim().parse::<u64>().map_err(|_| malformed())?);
        }
    }
    let length = length.ok_or_else(|| io::Error::other(say!("lsp-no-length")))?;
    // The body grows as it arrives, so a false length reserves no memory.
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(io::Error::other(say!("lsp-too-short")));
    }
    Ok(Some(body))
}

pub(super) fn write(output: &mut impl Write, message: &Json) -> io::Result<()> {
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
