//! Shell protocol v2: packets of an id byte, a little-endian length and data.

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{Error, MAX_REPLY_BYTES, Result, Stream};

const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;

const HEADER_BYTES: usize = 5;
/// adbd's packets are at most 1 MB; a larger length means that the framing is lost.
const MAX_PACKET_BYTES: usize = 4 << 20;
/// Fits the smallest buffer of any adbd.
const STDIN_CHUNK_BYTES: usize = 4000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// 128 + N when signal N ended the command.
    pub exit: u8,
}

impl Output {
    /// The start of what has arrived, to show when the rest never does.
    pub fn excerpt(&self) -> String {
        let start: Vec<u8> = self
            .stdout
            .iter()
            .chain(&self.stderr)
            .take(300)
            .copied()
            .collect();
        String::from_utf8_lossy(&start).trim().into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ShellEvent {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Exit(u8),
}

/// A running command. Dropping it hangs the command up. The caller sets the deadlines.
pub struct ShellSession {
    stream: Box<dyn Stream>,
    received: Vec<u8>,
}

impl ShellSession {
    /// Takes a stream on which `shell,v2,raw:` has been accepted.
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self {
            stream,
            received: Vec::new(),
        }
    }

    pub async fn write_stdin(&mut self, data: &[u8]) -> Result<()> {
        for chunk in data.chunks(STDIN_CHUNK_BYTES) {
            self.send(STDIN, chunk).await?;
        }
        Ok(())
    }

    pub async fn close_stdin(&mut self) -> Result<()> {
        self.send(CLOSE_STDIN, &[]).await
    }

    async fn send(&mut self, id: u8, data: &[u8]) -> Result<()> {
        let packet = [&[id][..], &(data.len() as u32).to_le_bytes(), data].concat();
        Ok(self.stream.write_all(&packet).await?)
    }

    /// Waits for the next packet. Cancel-safe. A stream that ends with no exit code is an error.
    pub async fn next(&mut self) -> Result<ShellEvent> {
        loop {
            if let Some(event) = self.take_packet()? {
                return Ok(event);
            }
            self.received.reserve(self.received.len().max(1024));
            if self.stream.read_buf(&mut self.received).await? == 0 {
                return Err(Error::Disconnected);
            }
        }
    }

    fn take_packet(&mut self) -> Result<Option<ShellEvent>> {
        let Some(([id, length @ ..], rest)) = self.received.split_first_chunk::<HEADER_BYTES>()
        else {
            return Ok(None);
        };
        let length = u32::from_le_bytes(*length) as usize;
        if !matches!(*id, STDOUT | STDERR | EXIT) || length > MAX_PACKET_BYTES {
            return Err(Error::Protocol(format!(
                "a shell packet has id {id} and {length} bytes"
            )));
        }
        let event = match (*id, rest.get(..length)) {
            (_, None) => return Ok(None),
            (STDOUT, Some(data)) => ShellEvent::Stdout(data.into()),
            (STDERR, Some(data)) => ShellEvent::Stderr(data.into()),
            (_, Some([code, ..])) => ShellEvent::Exit(*code),
            (_, Some([])) => return Err(Error::Protocol("an exit packet has no code".into())),
        };
        self.received.drain(..HEADER_BYTES + length);
        Ok(Some(event))
    }

    /// Fills `output` until the command exits, so a caller that gives up still has the start.
    pub(crate) async fn collect(&mut self, output: &mut Output) -> Result<()> {
        loop {
            match self.next().await? {
                ShellEvent::Stdout(data) => output.stdout.extend(data),
                ShellEvent::Stderr(data) => output.stderr.extend(data),
                ShellEvent::Exit(code) => {
                    output.exit = code;
                    return Ok(());
                }
            }
            if output.stdout.len() + output.stderr.len() > MAX_REPLY_BYTES {
                return Err(Error::TooLarge {
                    limit: MAX_REPLY_BYTES,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
    use tokio::io::{join, sink};

    use super::*;

    fn packet(id: u8, data: &[u8]) -> Vec<u8> {
        [&[id][..], &(data.len() as u32).to_le_bytes(), data].concat()
    }

    fn decode(bytes: Vec<u8>) -> Result<Output> {
        let mut session = ShellSession::new(Box::new(join(Cursor::new(bytes), sink())));
        let mut output = Output::default();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap();
        runtime
            .block_on(session.collect(&mut output))
            .map(|()| output)
    }

    #[test]
    fn streams_are_kept_apart_and_a_signal_is_an_exit_code() {
        let bytes = [
            packet(1, b"a"),
            packet(2, b"e"),
            packet(1, b"b"),
            packet(3, &[137]),
        ]
        .concat();
        let expected = Output {
            stdout: b"ab".into(),
            stderr: b"e".into(),
            exit: 137,
        };
        assert_eq!(decode(bytes), Ok(expected));
    }

    #[test]
    fn the_end_without_an_exit_packet_is_not_success() {
        assert_eq!(decode(packet(1, b"2\n")), Err(Error::Disconnected));
    }

    #[test]
    fn bare_text_and_huge_lengths_are_not_packets() {
        assert!(matches!(
            decode(b"please log in".into()),
            Err(Error::Protocol(_))
        ));
        assert!(matches!(
            decode(vec![1, 255, 255, 255, 255]),
            Err(Error::Protocol(_))
        ));
    }

    #[test]
    fn a_flood_stops_at_the_limit() {
        let flood = packet(1, &vec![b'y'; 1 << 20]).repeat(65);
        assert_eq!(
            decode(flood),
            Err(Error::TooLarge {
                limit: MAX_REPLY_BYTES
            })
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_split_gives_the_same_bytes_and_any_cut_an_error(chunks in vec(vec(any::<u8>(), 0..600), 0..6), cut: prop::sample::Index) {
            let mut bytes: Vec<u8> = chunks.iter().flat_map(|chunk| packet(1, chunk)).collect();
            bytes.extend(packet(3, &[0]));
            prop_assert_eq!(decode(bytes.clone()).unwrap().stdout, chunks.concat());
            bytes.truncate(cut.index(bytes.len()));
            prop_assert_eq!(decode(bytes), Err(Error::Disconnected));
        }
    }
}
