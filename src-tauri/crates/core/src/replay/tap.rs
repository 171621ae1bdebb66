//! Listens to each socket that the engine opens, and keeps what a handset said on it.

use std::{
    collections::{HashMap, btree_map::Entry},
    io,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, ready},
};

use nxready_adb::{Connecting, Connector, DeviceRow, MAX_REPLY_BYTES, Stream};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{
    recording::{EXIT, Ending, FEATURES, GONE, PULL, Replies, Reply, SHELL_V2, STDERR, STDOUT},
    server::Route,
};

/// Clones share what was heard.
#[derive(Clone)]
pub struct Tap {
    server: Arc<dyn Connector>,
    heard: Arc<Mutex<Heard>>,
}

#[derive(Default)]
struct Heard {
    settled: HashMap<Route, Replies>,
    recent: HashMap<Route, Replies>,
}

impl Tap {
    pub fn on(server: Arc<dyn Connector>) -> Self {
        Self {
            server,
            heard: Arc::default(),
        }
    }

    /// Makes the replies so far final. Until then, asking again replaces an answer, as it does in
    /// the engine's own retries.
    pub fn settle(&self) {
        let Heard { settled, recent } = &mut *self.heard();
        for (route, mut replies) in recent.drain() {
            let earlier = settled.entry(route).or_default();
            replies.append(earlier);
            *earlier = replies;
        }
    }

    /// Those that are settled.
    pub fn replies_of(&self, row: &DeviceRow) -> Replies {
        let route = match row.transport_id {
            Some(id) => Route::Id(id),
            None => Route::Serial(row.serial.clone()),
        };
        self.heard().settled.remove(&route).unwrap_or_default()
    }

    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Connector for Tap {
    fn connect(&self) -> Connecting<'_> {
        Box::pin(async {
            Ok(Box::new(Tapped {
                stream: self.server.connect().await?,
                tap: self.clone(),
                sent: Vec::new(),
                received: Vec::new(),
                ending: Ending::Silent,
            }) as Box<dyn Stream>)
        })
    }

    fn describe(&self) -> String {
        self.server.describe()
    }
}

struct Tapped {
    stream: Box<dyn Stream>,
    tap: Tap,
    sent: Vec<u8>,
    received: Vec<u8>,
    /// Unless what was received has an ending of its own.
    ending: Ending,
}

impl Drop for Tapped {
    fn drop(&mut self) {
        // The engine gave up on such a reply, so `unknown` is what a replay should say too.
        if self.received.len() > MAX_REPLY_BYTES {
            return;
        }
        let (sent, received) = (Unread(&self.sent), Unread(&self.received));
        let Some((route, asked, reply)) = decode(sent, received, self.ending.clone()) else {
            return;
        };
        let mut heard = self.tap.heard();
        match heard.recent.entry(route).or_default().entry(asked) {
            // Perhaps the engine merely lost interest.
            Entry::Occupied(_) if reply.ending == Ending::Silent => {}
            Entry::Occupied(mut earlier) => drop(earlier.insert(reply)),
            Entry::Vacant(place) => drop(place.insert(reply)),
        }
    }
}

/// `None` for a socket on which no handset was asked anything.
fn decode(
    mut sent: Unread,
    mut received: Unread,
    ending: Ending,
) -> Option<(Route, String, Reply)> {
    let mut reply = Reply::ending_in(ending);
    let first = sent.text()?;
    if received.take(4)? != b"OKAY" {
        reply.ending = Ending::Refused(received.text()?);
        return Some((Route::of_switch(&first)?, GONE.into(), reply));
    }
    if let Some(route) = Route::of_features(&first) {
        reply.stdout = received.text()?.into();
        reply.ending = Ending::Exit(0);
        return Some((route, FEATURES.into(), reply));
    }
    let (route, mut asked) = (Route::of_switch(&first)?, sent.text()?);
    let is_sync = asked == "sync:";
    if is_sync {
        let (_, path) = sent.packet(4).filter(|(id, _)| id == b"RECV")?;
        asked = format!("{PULL}{}", String::from_utf8_lossy(path));
    }
    if received.take(4) == Some(b"FAIL") {
        reply.ending = Ending::Refused(received.text()?);
    } else if is_sync {
        while let Some((id, data)) = received.packet(4) {
            match id {
                b"DATA" => reply.stdout.extend_from_slice(data),
                b"DONE" => reply.ending = Ending::Exit(0),
                _ => reply.ending = Ending::Failed(String::from_utf8_lossy(data).into()),
            }
        }
    } else if asked.starts_with(SHELL_V2) {
        while let Some(packet) = received.packet(1) {
            match packet {
                ([STDOUT], data) => reply.stdout.extend_from_slice(data),
                ([STDERR], data) => reply.stderr.extend_from_slice(data),
                ([EXIT], [code, ..]) => reply.ending = Ending::Exit(*code),
                _ => return None,
            }
        }
    } else {
        reply.stdout = received.0.into();
    }
    Some((route, asked, reply))
}

/// The rest of one direction of a socket.
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Four hex digits of length, then text.
    fn text(&mut self) -> Option<String> {
        let length = usize::from_str_radix(str::from_utf8(self.take(4)?).ok()?, 16).ok()?;
        Some(String::from_utf8_lossy(self.take(length)?).into())
    }

    /// An id, a little-endian length, then data.
    fn packet(&mut self, id_bytes: usize) -> Option<(&'a [u8], &'a [u8])> {
        let id = self.take(id_bytes)?;
        let length = u32::from_le_bytes(self.take(4)?.try_into().ok()?);
        Some((id, self.take(length as usize)?))
    }
}

impl AsyncRead for Tapped {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (start, had_room) = (buffer.filled().len(), buffer.remaining() > 0);
        let outcome = ready!(Pin::new(&mut self.stream).poll_read(context, buffer));
        match &buffer.filled()[start..] {
            [] if had_room => self.ending = Ending::Closed,
            new => self.received.extend_from_slice(new),
        }
        Poll::Ready(outcome)
    }
}

impl AsyncWrite for Tapped {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let count = ready!(Pin::new(&mut self.stream).poll_write(context, bytes))?;
        self.sent.extend_from_slice(&bytes[..count]);
        Poll::Ready(Ok(count))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
