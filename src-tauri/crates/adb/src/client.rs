//! Requests that the server answers itself.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::Semaphore;

use crate::{
    Connector, DeviceRow, Error, Result, Stream, Transport,
    connector::connect,
    parse_devices,
    run::Run,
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
    /// The last run of the server that gave a list.
    run: Arc<Mutex<Option<Run>>>,
}

impl Client {
    pub fn new(connector: Arc<dyn Connector>, timeout: Duration) -> Self {
        Self {
            connector,
            timeout,
            sockets: Arc::new(Semaphore::new(MAX_COMMANDS)),
            run: Arc::default(),
        }
    }

    /// The deadline of one call.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub fn connector(&self) -> Arc<dyn Connector> {
        self.connector.clone()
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
        let (run, rows) = self.list().await?;
        Ok(run.claim(&rows))
    }

    /// The run of the server that answers now, with its rows.
    async fn list(&self) -> Result<(Run, Arc<[DeviceRow]>)> {
        let known = self.last_run().clone();
        if let Some(run) = &known {
            match run.list().await {
                Err(Error::ServerRestarted) => {}
                rows => return Ok((run.clone(), rows?)),
            }
        }
        let run = {
            let mut last = self.last_run();
            // Another caller may have moved on already, and equal rows must stay equal.
            last.take_if(|last| Some(&*last) == known.as_ref());
            let follow = || Run::follow(self.connector.clone(), self.timeout);
            last.get_or_insert_with(follow).clone()
        };
        let rows = run.list().await?;
        Ok((run, rows))
    }

    fn last_run(&self) -> MutexGuard<'_, Option<Run>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn track_devices(&self) -> Result<Tracker> {
        let (run, _) = self.list().await?;
        let stream = within(self.timeout, async {
            match self.open("host:track-devices-l").await {
                // Servers before version 40 have only the short form.
                Err(Error::Refused(_)) => self.open("host:track-devices").await,
                opened => opened,
            }
        })
        .await?;
        run.list().await?;
        Ok(Tracker {
            stream,
            run,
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
        let mut stream = connect(&*self.connector).await?;
        request(&mut stream, service).await?;
        Ok(stream)
    }
}

/// The device list as the server pushes it: once at the start, then on each change.
pub struct Tracker {
    stream: Box<dyn Stream>,
    run: Run,
    first_deadline: Option<Duration>,
}

impl Tracker {
    /// Waits for the next list; only the first has a deadline. Not cancel-safe.
    pub async fn next(&mut self) -> Result<Vec<DeviceRow>> {
        let list = match self.first_deadline.take() {
            Some(limit) => within(limit, read_reply(&mut self.stream)).await,
            None => tokio::select! {
                biased;
                list = read_reply(&mut self.stream) => list,
                () = self.run.ended() => Err(Error::ServerRestarted),
            },
        };
        Ok(self.run.claim(&parse_devices(&list?)))
    }
}
