//! The server's end of one client's socket (adb's `adb.cpp` and `sockets.cpp`).

use std::io;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use nxready_adb::Stream;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::rows::{Rows, Selector, Transport};
use super::{PairingSupport, Server, ServerOptions, until_cancelled};
use crate::lock;
use crate::services::{self, Service};

pub async fn serve(server: Server, mut stream: impl Stream) -> io::Result<()> {
    let request = read_request(&mut stream).await?;
    let options = lock(&server.inner).options;
    let version = options.protocol_version;
    let selector = match request.splitn(3, ':').collect::<Vec<_>>()[..] {
        ["host", "track-devices"] => return track(&server, stream, Rows::short_list).await,
        ["host", "track-devices-l"] if version >= 40 => {
            return track(&server, stream, |rows| rows.long_list(true)).await;
        }
        ["host", "transport-any"] => Selector::Any,
        ["host", "transport", serial] => Selector::Serial(serial),
        ["host", "transport-id", id] if version >= 40 => Selector::TransportId(id),
        ["host", "tport", which] if version >= 41 => which
            .strip_prefix("serial:")
            .map_or(Selector::Any, Selector::Serial),
        _ => return stream.write_all(&answer(&server, options, &request)).await,
    };
    let selected = lock(&server.inner).rows.select(selector);
    match selected {
        Ok(transport) => {
            let id = transport.id.to_le_bytes();
            let id = if request.starts_with("host:tport:") {
                &id[..]
            } else {
                &[]
            };
            let (streams, cut) = (transport.streams.clone(), transport.handset.next_cut());
            stream.write_all(&[b"OKAY", id].concat()).await?;
            tokio::select! {
                biased;
                () = cut => {}
                () = until_cancelled(streams, relay(transport, stream)) => {}
            }
            Ok(())
        }
        Err(why) => stream.write_all(&fail(&why)).await,
    }
}

/// The whole reply to a request that the server answers by itself.
fn answer(server: &Server, options: ServerOptions, request: &str) -> Vec<u8> {
    let is_modern = options.pairing != PairingSupport::TooOld;
    let inner = || lock(&server.inner);
    if let Some(selector) = request.strip_suffix(":features").and_then(selector_of) {
        return match inner().rows.select(selector) {
            Ok(transport) => okay(transport.handset.read(services::features)),
            Err(why) => fail(&why),
        };
    }
    match request.splitn(3, ':').collect::<Vec<_>>()[..] {
        ["host", "version"] => okay(&format!("{:04x}", options.protocol_version)),
        ["host", "devices"] => okay(&inner().rows.short_list()),
        ["host", "devices-l"] => okay(&inner().rows.long_list(options.protocol_version >= 40)),
        ["host", "connect", address] => okay(&server.edit(|inner| inner.connect(address))),
        ["host", "pair", rest] if is_modern => {
            let (code, address) = rest.split_once(':').unwrap_or((rest, ""));
            match server.edit(|inner| inner.pair(code, address)) {
                Err(why) if options.pairing == PairingSupport::FailsAfterOkay => {
                    [b"OKAY".to_vec(), fail(&why)].concat()
                }
                Ok(text) | Err(text) => okay(&text),
            }
        }
        ["host", "mdns", "services"] if is_modern => okay(&inner().mdns_services()),
        ["host", "mdns", "check"] if is_modern => okay(match options.mdns {
            true => "mdns daemon version [Openscreen discovery 0.0.0]",
            false => "ERROR: mdns discovery disabled",
        }),
        _ => fail("unknown host service"),
    }
}

fn selector_of(prefix: &str) -> Option<Selector<'_>> {
    match prefix.split_once(':') {
        None if prefix == "host" => Some(Selector::Any),
        Some(("host-serial", serial)) => Some(Selector::Serial(serial)),
        Some(("host-transport-id", id)) => Some(Selector::TransportId(id)),
        _ => None,
    }
}

async fn relay(transport: Transport, mut stream: impl Stream) -> io::Result<()> {
    let name = read_request(&mut stream).await?;
    let Some(service) = Service::named(&name, &transport.handset) else {
        return stream.write_all(&fail("closed")).await;
    };
    stream.write_all(b"OKAY").await?;
    service.serve(&transport.handset, stream).await;
    Ok(())
}

/// Sends the list now and on each change, until the client leaves.
async fn track(
    server: &Server,
    mut stream: impl Stream,
    list_of: fn(&mut Rows) -> String,
) -> io::Result<()> {
    stream.write_all(b"OKAY").await?;
    let mut changes = server.changes.subscribe();
    let mut sent = None;
    loop {
        let (mut links, list) = {
            let rows = &mut lock(&server.inner).rows;
            (rows.links(), list_of(rows))
        };
        if sent.as_ref() != Some(&list) {
            stream.write_all(&framed(sent.insert(list))).await?;
        }
        let mut relinked: FuturesUnordered<_> = links.iter_mut().map(|it| it.changed()).collect();
        tokio::select! {
            _ = changes.changed() => {}
            Some(_) = relinked.next() => {}
            _ = stream.read_u8() => return Ok(()),
        }
    }
}

async fn read_request(stream: &mut impl Stream) -> io::Result<String> {
    let digits = stream.read_u32().await?.to_be_bytes();
    let length = usize::from_str_radix(&String::from_utf8_lossy(&digits), 16);
    let mut request = vec![0; length.map_err(io::Error::other)?];
    stream.read_exact(&mut request).await?;
    Ok(String::from_utf8_lossy(&request).into_owned())
}

fn framed(text: &str) -> Vec<u8> {
    format!("{:04x}{text}", text.len()).into_bytes()
}

fn okay(text: &str) -> Vec<u8> {
    [b"OKAY".to_vec(), framed(text)].concat()
}

fn fail(why: &str) -> Vec<u8> {
    [b"FAIL".to_vec(), framed(why)].concat()
}
