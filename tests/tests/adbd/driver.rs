//! A made-up GPU driver: a producer that gives the real `traced` render stages whenever a trace
//! asks for its data source. Field numbers are those of Perfetto's `wire_protocol.proto`,
//! `producer_port.proto`, `commit_data_request.proto` and `perfetto_trace.proto`.

use std::path::Path;

use anyhow::{Context, Result};
use prost::Message;
use prost::encoding::{WireType, encode_key, encode_varint};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

/// What each trace gets: the stages, and for each how many events of a millisecond.
pub const WORK: [(&str, u64); 2] = [("vertex", 300), ("fragment", 500)];
const WRITER: u16 = 1;

pub struct Driver {
    socket: UnixStream,
    port: Bound,
    requests: u64,
    chunks: u32,
}

impl Driver {
    pub async fn register(socket: &Path, source: &str) -> Result<Self> {
        let mut driver = Self {
            socket: UnixStream::connect(socket).await?,
            port: Bound::default(),
            requests: 0,
            chunks: 0,
        };
        driver
            .send(bytes(3, &[bytes(1, &["ProducerPort"])]))
            .await?;
        driver.port = driver.receive().await?.bound.context("no producer port")?;
        let descriptor = bytes(1, &[bytes(1, &[source])]);
        for (method, request) in [
            ("InitializeConnection", bytes(3, &["driver"])),
            ("RegisterDataSource", descriptor),
        ] {
            driver.call(method, request).await?;
            driver.receive().await?;
        }
        driver.call("GetAsyncCommand", Vec::new()).await?;
        Ok(driver)
    }

    /// Ends only with an error, such as the end of `traced`.
    pub async fn serve(mut self) -> Result<()> {
        loop {
            let reply = self.receive().await?.reply.unwrap_or_default();
            let command = reply.command.unwrap_or_default();
            if let Some(config) = command.start.and_then(|start| start.config) {
                self.draw(config.target_buffer).await?;
            }
            if let Some(flush) = command.flush {
                self.call("CommitData", number(3, flush.request)).await?;
            }
        }
    }

    async fn draw(&mut self, buffer: u64) -> Result<()> {
        let writer = [number(1, WRITER.into()), number(2, buffer)].concat();
        self.call("RegisterTraceWriter", writer).await?;
        for (id, (name, events)) in (1..).zip(WORK) {
            let name = bytes(12, &[bytes(24, &[number(1, id), bytes(2, &[name])])]);
            let event = bytes(53, &[number(2, 1_000_000), number(14, id)]);
            let work = (0..events).map(|at| [number(8, at * 2_000_000), event.clone()].concat());
            self.commit(buffer, [name].into_iter().chain(work).collect())
                .await?;
        }
        Ok(())
    }

    /// Sends one chunk over the socket, as a producer with no shared memory does.
    async fn commit(&mut self, buffer: u64, packets: Vec<Vec<u8>>) -> Result<()> {
        let mut chunk = self.chunks.to_le_bytes().to_vec();
        self.chunks += 1;
        chunk.extend(WRITER.to_le_bytes());
        chunk.extend(u16::try_from(packets.len())?.to_le_bytes());
        for packet in packets {
            encode_varint(packet.len() as u64, &mut chunk);
            chunk.extend(packet);
        }
        chunk.resize(chunk.len().next_multiple_of(4), 0);
        let request = bytes(1, &[number(3, buffer), bytes(4, &[chunk])]);
        self.call("CommitData", request).await
    }

    async fn call(&mut self, name: &str, request: Vec<u8>) -> Result<()> {
        let method = self.port.methods.iter().find(|method| method.name == name);
        let method = method.with_context(|| format!("traced has no {name}"))?.id;
        let call = [
            number(1, self.port.service),
            number(2, method),
            bytes(3, &[request]),
        ];
        self.send(bytes(5, &call)).await
    }

    async fn send(&mut self, message: Vec<u8>) -> Result<()> {
        self.requests += 1;
        let frame = [number(2, self.requests), message].concat();
        self.socket.write_u32_le(frame.len().try_into()?).await?;
        Ok(self.socket.write_all(&frame).await?)
    }

    async fn receive(&mut self) -> Result<Frame> {
        let mut frame = vec![0; self.socket.read_u32_le().await?.try_into()?];
        self.socket.read_exact(&mut frame).await?;
        // Replies to other calls use a command's field numbers for other things.
        Ok(Frame::decode(&frame[..]).unwrap_or_default())
    }
}

fn number(field: u32, value: u64) -> Vec<u8> {
    let mut encoded = Vec::new();
    encode_key(field, WireType::Varint, &mut encoded);
    encode_varint(value, &mut encoded);
    encoded
}

/// A string, or the fields of another message.
fn bytes(field: u32, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let value: Vec<u8> = parts.iter().flat_map(AsRef::as_ref).copied().collect();
    let mut encoded = Vec::new();
    prost::encoding::bytes::encode(field, &value, &mut encoded);
    encoded
}

#[derive(Message)]
struct Frame {
    #[prost(message, optional, tag = "4")]
    bound: Option<Bound>,
    #[prost(message, optional, tag = "6")]
    reply: Option<Reply>,
}

#[derive(Message)]
struct Bound {
    #[prost(uint64, tag = "2")]
    service: u64,
    #[prost(message, repeated, tag = "3")]
    methods: Vec<Method>,
}

#[derive(Message)]
struct Method {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(string, tag = "2")]
    name: String,
}

#[derive(Message)]
struct Reply {
    #[prost(message, optional, tag = "3")]
    command: Option<Command>,
}

#[derive(Message)]
struct Command {
    #[prost(message, optional, tag = "1")]
    start: Option<Start>,
    #[prost(message, optional, tag = "5")]
    flush: Option<Flush>,
}

#[derive(Message)]
struct Start {
    #[prost(message, optional, tag = "2")]
    config: Option<SourceConfig>,
}

#[derive(Message)]
struct SourceConfig {
    #[prost(uint64, tag = "2")]
    target_buffer: u64,
}

#[derive(Message)]
struct Flush {
    #[prost(uint64, tag = "2")]
    request: u64,
}
