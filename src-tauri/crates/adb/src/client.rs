//! Requests that the server answers itself.

use std::{sync::Arc, time::Duration};

use tokio::sync::Semaphore;

use crate::{
    Connector, DeviceRow, Error, Result, Stream, Transport, parse_devices,
    wire::{read_reply, request, within},
};

/// Commands in flight over all handsets. The server has only 1,024 descriptors on many hosts,
/// and needs some for its handsets and its other clients.
const MAX_COMMANDS: usize = 512;

/// A handle to one adb server. Clones share its limit on open sockets.
#[derive(Clone)]
pub struct Client {
    connector: Arc<dyn Connector>,
    timeout: Duration,
    pub(crate) sockets: Arc<Semaphore>,
}

impl Client {
    pub fn new(connector: Arc<dyn Connector>, timeout: Duration) -> Self {
        Self {
            connector,
            timeout,
            sockets: Arc::new(Semaphore::new(MAX_COMMANDS)),
        }
    }

    /// The deadline of one call.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub fn address(&self) -> String {
        self.connector.describe()
    }

    /// The server's protocol version: 41 since the Android 10 tree.
    pub async fn version(&self) -> Result<u32> {
        let digits = self.ask("host:version").await?;
        u32::from_str_radix(&digits, 16)
            .map_err(|_| Error::Protocol(format!("its version is {digits:?}")))
    }

    pub async fn devices(&self) -> Result<Vec<DeviceRow>> {
        Ok(parse_devices(&self.ask("host:devices-l").await?))
    }

    pub async fn track_devices(&self) -> Result<Tracker> {
        let stream = within(self.timeout, async {
            match self.open("host:track-devices-l").await {
                // Servers before version 40 have only the short form.
                Err(Error::Refused(_)) => self.open("host:track-devices").await,
                opened => opened,
            }
        });
        Ok(Tracker {
            stream: stream.await?,
            first_deadline: Some(self.timeout),
        })
    }

    /// The way to one row of the list. Clones of it share the limit on commands at once.
    pub fn transport(&self, row: &DeviceRow) -> Transport {
        Transport::new(self.clone(), row)
    }

    pub(crate) async fn ask(&self, service: &str) -> Result<String> {
        self.ask_within(service, self.timeout).await
    }

    pub(crate) async fn ask_within(&self, service: &str, limit: Duration) -> Result<String> {
        within(limit, async {
            read_reply(&mut self.open(service).await?).await
        })
        .await
    }

    pub(crate) async fn open(&self, service: &str) -> Result<Box<dyn Stream>> {
        let mut stream = self
            .connector
            .connect()
            .await
            .map_err(|cause| Error::NoServer {
                address: self.address(),
                cause: cause.kind().to_string(),
            })?;
        request(&mut stream, service).await?;
        Ok(stream)
    }
}

/// The device list as the server pushes it: once at the start, then on each change.
pub struct Tracker {
    stream: Box<dyn Stream>,
    first_deadline: Option<Duration>,
}

impl Tracker {
    /// Waits for the next list; only the first has a deadline. Not cancel-safe.
    pub async fn next(&mut self) -> Result<Vec<DeviceRow>> {
        let list = match self.first_deadline.take() {
            Some(limit) => within(limit, read_reply(&mut self.stream)).await,
            None => read_reply(&mut self.stream).await,
        };
        Ok(parse_devices(&list?))
    }
}
