//! The adb server of a replay: a list that never changes, and each recorded reply.

use std::{io, sync::Arc};

use nxready_adb::{Connecting, Connector, Stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};

use super::{
    Replay,
    recording::{
        EXIT, Ending, FEATURES, GONE, PULL, RecordedHandset, Recording, Reply, SHELL_V2, STDERR,
        STDOUT,
    },
};
use crate::error::NOT_RECORDED;

const PROTOCOL_VERSION: &str = "0029";
/// The most that one frame of a file may carry.
const CHUNK_BYTES: usize = 64 << 10;

/// How a request names its handset.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Route {
    Id(u64),
    Serial(String),
}

impl Route {
    /// Of the request that hands a socket over to a handset.
    pub fn of_switch(request: &str) -> Option<Self> {
        Self::after(request, "host:transport-id:", "host:transport:")
    }

    pub fn of_features(request: &str) -> Option<Self> {
        let request = request.strip_suffix(":features")?;
        Self::after(request, "host-transport-id:", "host-serial:")
    }

    fn after(request: &str, by_id: &str, by_serial: &str) -> Option<Self> {
        match request.strip_prefix(by_id) {
            Some(id) => id.parse().ok().map(Self::Id),
            None => Some(Self::Serial(request.strip_prefix(by_serial)?.into())),
        }
    }

    fn follow<'a>(&self, recording: &'a Recording) -> Option<&'a RecordedHandset> {
        recording.handsets.iter().find(|handset| match self {
            Self::Id(id) => handset.transport_id == Some(*id),
            Self::Serial(serial) => handset.serial == *serial,
        })
    }
}

impl Connector for Replay {
    fn connect(&self) -> Connecting<'_> {
        Box::pin(async {
            let (ours, theirs) = tokio::io::duplex(CHUNK_BYTES);
            tokio::spawn(serve(self.recording.clone(), Socket(ours)));
            Ok(Box::new(theirs) as Box<dyn Stream>)
        })
    }

    fn describe(&self) -> String {
        "the replay".into()
    }
}

async fn serve(recording: Arc<Recording>, mut socket: Socket) -> io::Result<()> {
    let request = socket.request().await?;
    let handset = |route: Option<Route>| route?.follow(&recording);
    if let Some(handset) = handset(Route::of_switch(&request)) {
        socket.send(b"OKAY").await?;
        return serve_handset(handset, socket).await;
    }
    let features = handset(Route::of_features(&request)).and_then(|it| it.replies.get(FEATURES));
    match (request.as_str(), features) {
        (_, Some(features)) => socket.okay(&features.stdout).await,
        ("host:version", _) => socket.okay(PROTOCOL_VERSION.as_bytes()).await,
        ("host:devices" | "host:devices-l", _) => socket.okay(&list(&recording, &request)).await,
        ("host:track-devices" | "host:track-devices-l", _) => {
            socket.okay(&list(&recording, &request)).await?;
            socket.stay_silent().await
        }
        _ => socket.fail(NOT_RECORDED).await,
    }
}

fn list(recording: &Recording, request: &str) -> Vec<u8> {
    let mut list = String::new();
    for handset in &recording.handsets {
        list += &format!("{}\t{}", handset.serial, handset.state);
        if request.ends_with("-l") {
            list.extend(handset.model.iter().map(|model| format!(" model:{model}")));
            list.extend(handset.transport_id.map(|id| format!(" transport_id:{id}")));
        }
        list.push('\n');
    }
    list.into()
}

async fn serve_handset(handset: &RecordedHandset, mut socket: Socket) -> io::Result<()> {
    let service = socket.request().await?;
    if service == "sync:" {
        socket.send(b"OKAY").await?;
        return serve_file(handset, socket).await;
    }
    let reply = match handset.replies.get(&service).or(handset.replies.get(GONE)) {
        None => return socket.fail(NOT_RECORDED).await,
        Some(Reply {
            ending: Ending::Refused(why),
            ..
        }) => return socket.fail(why).await,
        Some(reply) => reply,
    };
    socket.send(b"OKAY").await?;
    if service.starts_with(SHELL_V2) {
        socket.packets(&[STDOUT], &reply.stdout).await?;
        socket.packets(&[STDERR], &reply.stderr).await?;
    } else {
        socket.send(&reply.stdout).await?;
    }
    match reply.ending {
        Ending::Exit(code) => socket.packet(&[EXIT], &[code]).await,
        Ending::Silent => socket.stay_silent().await,
        _ => Ok(()),
    }
}

async fn serve_file(handset: &RecordedHandset, mut socket: Socket) -> io::Result<()> {
    let verb = socket.bytes(4).await?;
    let length = socket.0.read_u32_le().await? as usize;
    let path = socket.bytes(length.min(CHUNK_BYTES)).await?;
    let asked = format!("{PULL}{}", String::from_utf8_lossy(&path));
    // A `FAIL` here would speak for the handset, and make a journal look damaged.
    let Some(reply) = handset.replies.get(&asked).filter(|_| verb == b"RECV") else {
        return Ok(());
    };
    socket.packets(b"DATA", &reply.stdout).await?;
    match &reply.ending {
        Ending::Exit(_) => socket.packet(b"DONE", &[]).await,
        Ending::Failed(why) => socket.packet(b"FAIL", why.as_bytes()).await,
        Ending::Silent => socket.stay_silent().await,
        Ending::Refused(_) | Ending::Closed => Ok(()),
    }
}

/// The server's end.
struct Socket(DuplexStream);

impl Socket {
    async fn bytes(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).await?;
        Ok(bytes)
    }

    async fn request(&mut self) -> io::Result<String> {
        let digits = self.bytes(4).await?;
        let length = usize::from_str_radix(&String::from_utf8_lossy(&digits), 16);
        let request = self.bytes(length.map_err(io::Error::other)?).await?;
        Ok(String::from_utf8_lossy(&request).into())
    }

    async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).await
    }

    async fn okay(&mut self, text: &[u8]) -> io::Result<()> {
        self.status(b"OKAY", text).await
    }

    async fn fail(&mut self, why: &str) -> io::Result<()> {
        self.status(b"FAIL", why.as_bytes()).await
    }

    async fn status(&mut self, word: &[u8], text: &[u8]) -> io::Result<()> {
        let length = u16::try_from(text.len()).map_err(io::Error::other)?;
        self.send(&[word, format!("{length:04x}").as_bytes(), text].concat())
            .await
    }

    async fn packet(&mut self, id: &[u8], data: &[u8]) -> io::Result<()> {
        self.send(&[id, &(data.len() as u32).to_le_bytes(), data].concat())
            .await
    }

    async fn packets(&mut self, id: &[u8], data: &[u8]) -> io::Result<()> {
        for chunk in data.chunks(CHUNK_BYTES) {
            self.packet(id, chunk).await?;
        }
        Ok(())
    }

    /// Until the client leaves.
    async fn stay_silent(&mut self) -> io::Result<()> {
        let mut ignored = tokio::io::sink();
        tokio::io::copy(&mut self.0, &mut ignored).await.map(drop)
    }
}
