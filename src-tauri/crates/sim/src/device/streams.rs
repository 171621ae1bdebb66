//! Many streams over one connection. Each side waits for `OKAY` after each `WRTE`.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use nxready_adb::Stream;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::{Notify, mpsc};
use tokio::task::{AbortHandle, JoinSet};

use super::packet::{CLSE, OKAY, OPEN, Packet, WRTE};
use crate::Handset;
use crate::services::Service;

const CHUNK: usize = 1 << 16;

/// The connection's end of one stream.
struct Open {
    input: mpsc::UnboundedSender<Vec<u8>>,
    acknowledged: Arc<Notify>,
    task: AbortHandle,
}

/// The stream's end of the connection.
struct Line {
    /// We use the server's id for a stream as our own too.
    id: u32,
    wire: mpsc::UnboundedSender<Packet>,
}

impl Line {
    fn send(&self, command: [u8; 4], payload: &[u8]) {
        // The connection has gone if this fails, and the stream is about to go with it.
        let _ = self.wire.send(Packet::new(command, [self.id; 2], payload));
    }
}

pub async fn serve(socket: impl Stream, handset: &Handset) -> io::Result<()> {
    let (mut reader, mut writer) = tokio::io::split(socket);
    let (wire, mut outgoing) = mpsc::unbounded_channel::<Packet>();
    let send = async {
        while let Some(packet) = outgoing.recv().await {
            writer.write_all(&packet.into_bytes()).await?;
        }
        Ok(())
    };
    let receive = async {
        let mut tasks = JoinSet::new();
        let mut streams = HashMap::new();
        loop {
            let Packet {
                command,
                args: [id, _],
                payload,
            } = Packet::read(&mut reader).await?;
            while let Some(finished) = tasks.try_join_next() {
                finished.map(|id| streams.remove(&id)).ok();
            }
            if command == OPEN {
                let name = String::from_utf8_lossy(&payload);
                match Service::named(name.trim_end_matches('\0'), handset) {
                    Some(service) => {
                        let line = Line {
                            id,
                            wire: wire.clone(),
                        };
                        streams.insert(id, open(service, handset.clone(), line, &mut tasks));
                    }
                    None => drop(wire.send(Packet::new(CLSE, [0, id], []))),
                }
            }
            match (command, streams.get(&id)) {
                (WRTE, Some(stream)) => drop(stream.input.send(payload)),
                (OKAY, Some(stream)) => stream.acknowledged.notify_one(),
                (CLSE, Some(stream)) => {
                    stream.task.abort();
                    streams.remove(&id);
                }
                _ => {}
            }
        }
    };
    tokio::select! {
        ended = send => ended,
        ended = receive => ended,
    }
}

/// Starts a task that runs the service and yields the stream's id.
fn open(service: Service, handset: Handset, line: Line, tasks: &mut JoinSet<u32>) -> Open {
    let (input, mut incoming) = mpsc::unbounded_channel::<Vec<u8>>();
    let acknowledged = Arc::new(Notify::new());
    let may_send = Arc::clone(&acknowledged);
    let task = tasks.spawn(async move {
        let (ours, theirs) = tokio::io::duplex(CHUNK);
        let (mut from_service, mut to_service) = tokio::io::split(ours);
        let inwards = async {
            while let Some(payload) = incoming.recv().await {
                let _ = to_service.write_all(&payload).await;
                line.send(OKAY, &[]);
            }
        };
        let outwards = async {
            let mut chunk = Vec::with_capacity(CHUNK);
            while let Ok(1..) = from_service.read_buf(&mut chunk).await {
                line.send(WRTE, &chunk);
                chunk.clear();
                may_send.notified().await;
            }
        };
        line.send(OKAY, &[]);
        tokio::select! {
            _ = async { tokio::join!(service.serve(&handset, theirs), outwards) } => {}
            () = inwards => {}
        }
        line.send(CLSE, &[]);
        line.id
    });
    Open {
        input,
        acknowledged,
        task,
    }
}
