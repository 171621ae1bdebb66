//! The engine's view of the outside world, and of this computer's adb and Streamline.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use nxready_adb::{Client, Connector, ServerAddress};

use super::Preferences;
use crate::{
    Error, ErrorKind, Result,
    checks::{
        self, Check,
        connection::{self, AdbProgram},
    },
    host::{self, DataFolder, HostSystem},
    journal::Journals,
    mali::Goal,
    replay::{Replay, Tap},
};

/// For each command sent.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// Cheap to clone.
#[derive(Clone)]
pub struct Engine {
    client: Client,
    /// Set where the server is an adb server on the network, this computer included.
    address: Option<ServerAddress>,
    has_tried_starting: Arc<AtomicBool>,
    data: DataFolder,
    journals: Journals,
    replay: Option<Replay>,
}

impl Engine {
    /// Works through the adb server at `address`, and starts one if it is on this computer.
    pub fn new(address: ServerAddress, data: DataFolder, timeout: Duration) -> Self {
        Self {
            address: Some(address.clone()),
            ..Self::with_connector(Arc::new(address), data, timeout)
        }
    }

    /// Works through whatever speaks the server's protocol at the other end of `connector`.
    pub fn with_connector(
        connector: Arc<dyn Connector>,
        data: DataFolder,
        timeout: Duration,
    ) -> Self {
        host::allow_many_sockets();
        Self {
            client: Client::new(connector, timeout),
            address: None,
            has_tried_starting: Arc::default(),
            journals: Journals::new(&data),
            data,
            replay: None,
        }
    }

    /// Works with a bundle's handsets, as its maker. The data folder lies inside the bundle's own
    /// path, where nothing can be read or written.
    pub fn for_replay(replay: Replay, timeout: Duration) -> Self {
        let data = DataFolder::at(replay.path().join("data"));
        let engine = Self::with_connector(Arc::new(replay.clone()), data, timeout)
            .with_journals(|journals| journals.acting_as(replay.author().clone()));
        Self {
            replay: Some(replay),
            ..engine
        }
    }

    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }

    /// For work that needs the handset itself.
    pub fn refuse_in_replay(&self) -> Result<()> {
        self.replay().map_or(Ok(()), |replay| Err(replay.refusal()))
    }

    /// The same engine, with a listener on its sockets.
    pub(crate) fn tapped(&self) -> (Self, Tap) {
        let tap = Tap::on(self.client.connector());
        let client = Client::new(Arc::new(tap.clone()), self.client.timeout());
        (
            Self {
                client,
                ..self.clone()
            },
            tap,
        )
    }

    /// Works with the simulated server that `open` keeps in the data folder's own demo folder, so
    /// that no real handset's journal or preference is touched.
    pub fn for_demo<S: Connector + Clone + 'static>(
        data: &DataFolder,
        timeout: Duration,
        open: impl FnOnce(&Path) -> io::Result<S>,
    ) -> Result<(Self, S)> {
        let data = data.demo();
        let server =
            open(data.path()).map_err(|error| Error::storage("write", data.path(), &error))?;
        let engine = Self::with_connector(Arc::new(server.clone()), data, timeout);
        Ok((engine, server))
    }

    /// The same engine as someone else, or with a disk or a clock that a test controls.
    pub fn with_journals(self, change: impl FnOnce(Journals) -> Journals) -> Self {
        Self {
            journals: change(self.journals),
            ..self
        }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn data(&self) -> &DataFolder {
        &self.data
    }

    pub fn journals(&self) -> &Journals {
        &self.journals
    }

    /// Whether NX Ready could start the server, given an adb program.
    pub fn is_server_local(&self) -> bool {
        self.address
            .as_ref()
            .is_some_and(ServerAddress::is_loopback)
    }

    pub fn adb_program(&self) -> Option<PathBuf> {
        host::find_adb(self.preferences().adb_program.as_deref())
    }

    fn preferences(&self) -> Preferences {
        Preferences::load(&self.data).unwrap_or_default()
    }

    /// Makes sure that a server answers. It starts one only the first time that none does, since
    /// two adb programs of different versions would otherwise kill each other's servers for ever.
    pub async fn ensure_server(&self) -> Result<()> {
        let silence = match self.client.version().await {
            Ok(_) => return Ok(()),
            Err(silence @ nxready_adb::Error::NoServer { .. }) => silence,
            Err(error) => return Err(self.server_error(&error)),
        };
        let Some(address) = self
            .address
            .as_ref()
            .filter(|address| address.is_loopback())
        else {
            return Err(self.server_error(&silence));
        };
        let adb = self
            .adb_program()
            .ok_or_else(|| connection::no_adb(&self.client.address(), HostSystem::CURRENT))?;
        if self.has_tried_starting.swap(true, Ordering::Relaxed) {
            return Err(self.server_error(&silence));
        }
        host::start_adb_server(&adb, address).await?;
        self.client
            .version()
            .await
            .map(drop)
            .map_err(|error| self.server_error(&error))
    }

    /// [`Self::ensure_server`] at the user's request, which earns another try.
    pub async fn start_server(&self) -> Result<()> {
        self.has_tried_starting.store(false, Ordering::Relaxed);
        self.ensure_server().await
    }

    /// A failure of the server itself, rather than of a handset behind it.
    pub fn server_error(&self, error: &nxready_adb::Error) -> Error {
        let address = self.client.address();
        let message = match error {
            nxready_adb::Error::NoServer { cause, .. } => {
                format!("No adb server answers at {address} ({cause}).")
            }
            _ => format!("The adb server at {address} is not working: {error}."),
        };
        let remedy = match error {
            _ if !self.is_server_local() => {
                "Check the address, and that adb runs on that machine and accepts other computers (`adb -a start-server`)."
            }
            nxready_adb::Error::NoServer { .. } => "Start the server again (`adb start-server`).",
            _ => {
                "Make sure that the port belongs to adb. Then end the server (`adb kill-server`) and try again."
            }
        };
        Error::new(ErrorKind::NoServer, message, remedy)
    }

    pub async fn streamline_installs(&self) -> Vec<host::StreamlineInstall> {
        host::find_streamline(self.preferences().streamline_folder.as_deref()).await
    }

    /// What makes another program use this Streamline, and our adb and server.
    pub fn environment(&self, streamline: Option<&host::StreamlineInstall>) -> host::Environment {
        let adb = self.adb_program();
        host::Environment::new(streamline, adb.as_deref(), self.address.as_ref())
    }

    /// The `streamline` and `adb` checks. They never change a verdict or an exit code.
    pub async fn host_checks(&self, goal: Goal) -> Vec<Check> {
        let (installs, server) = tokio::join!(self.streamline_installs(), self.ensure_server());
        vec![
            checks::host::streamline(&installs, goal, HostSystem::CURRENT),
            self.adb_check(server.err().as_ref()),
        ]
    }

    /// `trouble` is why no server answers, if none does.
    pub fn adb_check(&self, trouble: Option<&Error>) -> Check {
        let program = match self.adb_program() {
            _ if self.address.is_none() => AdbProgram::NotNeeded,
            Some(path) if host::is_adb_on_path() => AdbProgram::OnPath(path),
            Some(path) => AdbProgram::OffPath(path),
            None => AdbProgram::Missing,
        };
        let address = self.client.address();
        connection::adb(
            trouble.map_or(Ok(&address), Err),
            &program,
            HostSystem::CURRENT,
        )
    }
}
