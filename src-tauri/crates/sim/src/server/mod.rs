//! The server front: a stand-in for the adb server, with simulated handsets plugged into it.

mod network;
mod protocol;
mod rows;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use nxready_adb::{Connecting, Connector, Stream};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use self::network::Network;
pub use self::network::{Pairing, PairingSupport};
use self::rows::Rows;
pub use self::rows::{Route, RowId};
use crate::{Handset, lock};

const STREAM_BUFFER: usize = 1 << 18;

/// A simulated adb server. Clones are handles on the same one.
#[derive(Clone, Default)]
pub struct Server {
    inner: Arc<Mutex<Inner>>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
struct Inner {
    options: ServerOptions,
    rows: Rows,
    network: Network,
    /// Cancelled while the server is stopped.
    run: CancellationToken,
}

/// Which release of adb the server is, and how it was started.
#[derive(Clone, Copy, Debug)]
pub struct ServerOptions {
    /// Below 40 there are no transport ids and no long tracking; below 41 no `tport`.
    pub protocol_version: u32,
    pub pairing: PairingSupport,
    /// False as after `ADB_MDNS=0`.
    pub mdns: bool,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            protocol_version: 41,
            pairing: PairingSupport::FailsAfterOkay,
            mdns: true,
        }
    }
}

impl Server {
    /// A server with this handset on USB.
    pub fn with(handset: &Handset) -> Self {
        let server = Self::default();
        server.plug_usb(handset);
        server
    }

    pub fn configure(&self, change: impl FnOnce(&mut ServerOptions)) {
        self.edit(|inner| change(&mut inner.options));
    }

    /// Adds a row to the list. One handset can have several.
    pub fn plug(&self, handset: &Handset, route: Route, serial: &str) -> RowId {
        self.edit(|inner| inner.rows.add(handset, route, serial))
    }

    /// Plugs a handset into USB under its own serial number.
    pub fn plug_usb(&self, handset: &Handset) -> RowId {
        self.plug(handset, Route::Usb, &handset.prop("ro.serialno"))
    }

    /// Removes one row and cuts its streams. [`Handset::unplug`] does so for all of a handset's.
    pub fn unplug(&self, row: RowId) {
        self.edit(|inner| inner.rows.remove(row));
    }

    /// Shows a row in any of adb's states, such as `offline` or `no permissions (...); see [...]`,
    /// and cuts its streams. With `device`, the row follows its handset again.
    pub fn set_state(&self, row: RowId, state: &str) {
        self.edit(|inner| inner.rows.set_state(row, state));
    }

    /// The handset of the first row with this serial.
    pub fn handset(&self, serial: &str) -> Option<Handset> {
        lock(&self.inner).rows.handset(serial)
    }

    /// Cuts every stream, and refuses connections until [`Self::start`].
    pub fn stop(&self) {
        lock(&self.inner).run.cancel();
    }

    /// Starts or restarts the server. Transport ids are handed out afresh.
    pub fn start(&self) {
        self.edit(|inner| {
            std::mem::take(&mut inner.run).cancel();
            inner.rows.forget_transport_ids();
        });
    }

    /// Also serves on a free loopback port, for as long as the runtime lasts.
    pub async fn listen(&self) -> io::Result<SocketAddr> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let server = self.clone();
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                // A stopped server drops the socket, which is all that a client needs to see.
                let _ = socket
                    .set_nodelay(true)
                    .and_then(|()| server.accept(socket));
            }
        });
        Ok(address)
    }

    fn accept(&self, stream: impl Stream + 'static) -> io::Result<()> {
        let run = lock(&self.inner).run.clone();
        if run.is_cancelled() {
            return Err(io::ErrorKind::ConnectionRefused.into());
        }
        tokio::spawn(until_cancelled(run, protocol::serve(self.clone(), stream)));
        Ok(())
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Inner) -> T) -> T {
        let result = change(&mut lock(&self.inner));
        self.changes.send_replace(());
        result
    }
}

impl Connector for Server {
    fn connect(&self) -> Connecting<'_> {
        Box::pin(async move {
            let (client, server) = tokio::io::duplex(STREAM_BUFFER);
            self.accept(server)
                .map(|()| Box::new(client) as Box<dyn Stream>)
        })
    }

    fn describe(&self) -> String {
        "a simulated address".to_owned()
    }
}

/// Work that is both ready and cancelled must not take one more step.
async fn until_cancelled(token: CancellationToken, work: impl Future) {
    tokio::select! {
        biased;
        () = token.cancelled() => {}
        _ = work => {}
    }
}
