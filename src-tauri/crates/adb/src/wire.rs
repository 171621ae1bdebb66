//! The framing that every request to the server shares: four hex digits of length, then text.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{Error, Result, Stream};

/// Sends one request and waits for its `OKAY`.
pub(crate) async fn request(stream: &mut dyn Stream, service: &str) -> Result<()> {
    let length = u16::try_from(service.len())
        .map_err(|_| Error::BadRequest("it is longer than adb's limit of 65,535 bytes".into()))?;
    stream
        .write_all(format!("{length:04x}{service}").as_bytes())
        .await?;
    match &read_word(stream).await? {
        b"OKAY" => Ok(()),
        b"FAIL" => Err(Error::Refused(read_text(stream).await?)),
        other => Err(unexpected(other)),
    }
}

/// Reads one length-prefixed text. Some services say `OKAY` and only then `FAIL`.
pub(crate) async fn read_reply(stream: &mut dyn Stream) -> Result<String> {
    match &read_word(stream).await? {
        b"FAIL" => Err(Error::Refused(read_text(stream).await?)),
        length => read_body(stream, length).await,
    }
}

async fn read_text(stream: &mut dyn Stream) -> Result<String> {
    let length = read_word(stream).await?;
    read_body(stream, &length).await
}

async fn read_body(stream: &mut dyn Stream, length: &[u8; 4]) -> Result<String> {
    let length = str::from_utf8(length)
        .ok()
        .and_then(|digits| u16::from_str_radix(digits, 16).ok())
        .ok_or_else(|| unexpected(length))?;
    let mut body = vec![0; length.into()];
    stream.read_exact(&mut body).await?;
    Ok(String::from_utf8_lossy(&body).into_owned())
}

pub(crate) async fn read_word(stream: &mut dyn Stream) -> Result<[u8; 4]> {
    let mut word = [0; 4];
    stream.read_exact(&mut word).await?;
    Ok(word)
}

pub(crate) fn unexpected(word: &[u8; 4]) -> Error {
    Error::Protocol(format!("it holds \"{}\"", word.escape_ascii()))
}

pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    let timed_out = Error::Timeout {
        after: limit,
        heard: String::new(),
    };
    tokio::time::timeout(limit, work)
        .await
        .unwrap_or(Err(timed_out))
}
