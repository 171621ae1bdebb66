//! `shell,v2:`, `shell:` and `exec:` (adb's `shell_protocol.h` and `daemon/shell_service.cpp`).

use std::io;

use nxready_adb::Stream;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc;

use crate::costs::pay;
use crate::shell::{self, Console, Io, Stdin};
use crate::{Channel, Handset, Reply, Request, When};

const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;

const PACKET_SIZE: usize = 1 << 16;
const LINKER_WARNING: &str = "WARNING: linker: libvendor.so has text relocations. \
                              This is wasting memory and prevents security hardening. Please fix.";

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    /// Packets that tell the two outputs apart and carry the exit code.
    V2,
    /// One output and no exit code, through a terminal on old handsets.
    Legacy,
    /// One output and no exit code, never through a terminal.
    Exec,
}

pub async fn serve(
    handset: &Handset,
    stream: impl Stream,
    protocol: Protocol,
    line: String,
) -> io::Result<()> {
    let (reader, mut writer) = tokio::io::split(stream);
    let (stdin_writer, stdin) = tokio::io::duplex(PACKET_SIZE);
    let (wire, mut output) = mpsc::channel(1);
    let crlf = protocol != Protocol::Exec && handset.read(|state| state.quirks.crlf);

    let forward = async {
        while let Some((channel, bytes)) = output.recv().await {
            let id = if channel == Channel::Stdout {
                STDOUT
            } else {
                STDERR
            };
            let bytes = if crlf { with_crlf(bytes) } else { bytes };
            for chunk in bytes.chunks(PACKET_SIZE) {
                send(&mut writer, protocol, id, chunk).await?;
            }
        }
        io::Result::Ok(())
    };
    let answer = async { tokio::join!(run(handset, line, Stdin::new(stdin), wire), forward) };
    let (exit, forwarded) = tokio::select! {
        // A command that has arrived starts, even if its client has gone already.
        biased;
        answered = answer => answered,
        // The command gets SIGHUP.
        closed = feed(reader, protocol, stdin_writer) => return closed,
    };
    forwarded?;
    if protocol == Protocol::V2 {
        send(&mut writer, protocol, EXIT, &[exit]).await?;
    }
    Ok(())
}

async fn run(
    handset: &Handset,
    line: String,
    stdin: Stdin,
    wire: mpsc::Sender<(Channel, Vec<u8>)>,
) -> u8 {
    let request = Request::Command(line.clone());
    handset.pass(When::Before, &request).await;
    let (round_trip, chatter, wants_password) = handset.read(|state| {
        (
            state.costs.round_trip,
            state.quirks.linker_chatter,
            state.quirks.password_prompt,
        )
    });
    pay(round_trip).await;

    let io = Io::new(handset, stdin, Console::new(handset, request, wire));
    io.print(match chatter {
        Some(Channel::Stdout) => Reply::line(LINKER_WARNING),
        Some(Channel::Stderr) => Reply::error(0, LINKER_WARNING),
        None => Reply::default(),
    })
    .await;
    if wants_password {
        io.print(Reply::bytes("please input verify password:"))
            .await;
        io.flush().await;
        std::future::pending::<()>().await;
    }
    let exit = shell::run(&line, &io).await;
    io.finish().await;
    exit
}

/// Passes the client's input to the command. Ends only when the client closes the stream.
async fn feed(
    mut client: impl AsyncRead + Unpin,
    protocol: Protocol,
    mut stdin: DuplexStream,
) -> io::Result<()> {
    if protocol != Protocol::V2 {
        let mut chunk = vec![0; PACKET_SIZE];
        while let count @ 1.. = client.read(&mut chunk).await? {
            let _ = stdin.write_all(&chunk[..count]).await;
        }
        return Ok(());
    }
    loop {
        let (id, length) = (client.read_u8().await?, client.read_u32_le().await?);
        let mut data = Vec::new();
        (&mut client)
            .take(length.into())
            .read_to_end(&mut data)
            .await?;
        // Input that the command no longer reads is dropped.
        let _ = match id {
            STDIN => stdin.write_all(&data).await,
            CLOSE_STDIN => stdin.shutdown().await,
            _ => Ok(()),
        };
    }
}

async fn send(
    writer: &mut (impl AsyncWrite + Unpin),
    protocol: Protocol,
    id: u8,
    data: &[u8],
) -> io::Result<()> {
    match protocol {
        Protocol::V2 => {
            writer
                .write_all(&[&[id][..], &(data.len() as u32).to_le_bytes(), data].concat())
                .await
        }
        Protocol::Legacy | Protocol::Exec => writer.write_all(data).await,
    }
}

fn with_crlf(bytes: Vec<u8>) -> Vec<u8> {
    bytes
        .split(|byte| *byte == b'\n')
        .collect::<Vec<_>>()
        .join(&b"\r\n"[..])
}
