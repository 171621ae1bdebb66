//! All that `live` knows, and which handset is the chosen one.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use tokio::task::AbortHandle;

use super::{
    Focus, ServerState, Step,
    connection::{Connection, Key},
};
use crate::{
    Error, ErrorKind, Result,
    android::{Component, Identity, PackageName},
    checks::{self, Check, Request, Target},
    host::{DataFolder, HostSystem, StreamlineInstall},
    journal::Backup,
    replay::Replay,
    requirements::Requirements,
    workflow::{Engine, ListedRow, Preferences, RememberedHandset},
};

pub(super) struct State {
    pub server: Server,
    pub replay: Option<Replay>,
    /// `None` until the first search ends.
    pub streamline: Option<Vec<StreamlineInstall>>,
    pub preferences: Preferences,
    saved_preferences: Preferences,
    pub preferences_error: Option<Error>,
    /// What the chosen requirements file says, or why it can't be used.
    pub requirements: Option<Result<Arc<Requirements>>>,
    pub backups: Result<Vec<Backup>>,
    pub focus: Focus,
    pub is_visible: bool,
    /// In adb's order.
    pub connections: Vec<Connection>,
    pub chosen: Option<Key>,
    /// The boot id of the chosen handset, once it has been seen since NX Ready started.
    chosen_boot: Option<String>,
    /// The boot ids of the handsets that were connected beside the chosen one.
    other_boots: HashSet<String>,
    next_key: Key,
}

pub(super) struct Server {
    pub address: String,
    pub is_local: bool,
    pub state: ServerState,
    pub adb_program: Option<PathBuf>,
    pub trouble: Option<Error>,
    pub check: Option<Check>,
}

impl State {
    pub fn new(engine: &Engine) -> Self {
        let replay = engine.replay();
        let loaded = match replay {
            Some(replay) => Ok(choices_of(replay)),
            None => Preferences::load(engine.data()),
        };
        let preferences = loaded.clone().unwrap_or_default();
        Self {
            server: Server {
                address: engine.client().address(),
                is_local: engine.is_server_local(),
                state: ServerState::Connecting,
                adb_program: None,
                trouble: None,
                check: None,
            },
            replay: replay.cloned(),
            streamline: None,
            requirements: super::team::load(&preferences, replay),
            saved_preferences: preferences.clone(),
            preferences,
            preferences_error: loaded.err(),
            backups: Ok(Vec::new()),
            focus: Focus::Step(Step::Streamline),
            is_visible: true,
            connections: Vec::new(),
            chosen: None,
            chosen_boot: None,
            other_boots: HashSet::new(),
            next_key: 0,
        }
    }

    pub fn request(&self) -> Request {
        let Preferences {
            goal,
            package,
            activity,
            user,
            ..
        } = &self.preferences;
        let target = |package: &PackageName| Target {
            activity: activity
                .as_ref()
                .and_then(|text| Component::parse(package, text).ok()),
            package: package.clone(),
            user: *user,
        };
        Request {
            goal: *goal,
            app: package.as_ref().map(target),
            requirements: self.requirements.clone().and_then(Result::ok),
            requirements_error: self.requirements.clone().and_then(Result::err),
        }
    }

    /// Those that have been made so far.
    pub fn host_checks(&self) -> Vec<Check> {
        let (installs, goal) = (self.streamline.as_deref(), self.preferences.goal);
        let streamline = installs.map(|it| checks::host::streamline(it, goal, HostSystem::CURRENT));
        streamline
            .into_iter()
            .chain(self.server.check.clone())
            .collect()
    }

    /// One connection for each handset.
    pub fn handsets(&self) -> impl Iterator<Item = &Connection> {
        self.connections
            .iter()
            .filter(|connection| !connection.is_second_route)
    }

    pub fn connection(&self, key: Key) -> Option<&Connection> {
        self.connections
            .iter()
            .find(|connection| connection.key == key)
    }

    pub fn connection_mut(&mut self, key: Key) -> Option<&mut Connection> {
        self.connections
            .iter_mut()
            .find(|connection| connection.key == key)
    }

    pub fn connection_by_id(&self, id: &str) -> Result<&Connection> {
        self.connections
            .iter()
            .find(|connection| connection.handset.id == id)
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::NoHandset,
                    format!("Handset {id} is no longer connected."),
                    "Reconnect it, then try again.",
                )
            })
    }

    pub fn is_waiting_for_streamline(&self) -> bool {
        self.focus == Focus::Step(Step::Streamline)
            && self.streamline.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn set_server(&mut self, engine: &Engine, trouble: Option<Error>) {
        let server = &mut self.server;
        server.adb_program = engine.adb_program();
        server.state = match trouble {
            None => ServerState::Up,
            Some(_) if server.is_local && server.adb_program.is_none() => ServerState::NoAdb,
            Some(_) => ServerState::Down,
        };
        server.check = Some(engine.adb_check(trouble.as_ref()));
        server.trouble = trouble;
    }

    /// A row that changes in any way is a new connection, with nothing known of it.
    pub fn set_rows(
        &mut self,
        engine: &Engine,
        rows: &[ListedRow],
        start_poller: impl Fn(Key) -> AbortHandle,
    ) {
        let mut old = std::mem::take(&mut self.connections);
        for listed in rows {
            let mut connection = match old
                .iter()
                .position(|connection| *connection.handset.row() == listed.row)
            {
                Some(index) => old.swap_remove(index),
                None => {
                    self.next_key += 1;
                    Connection::new(
                        self.next_key,
                        engine.handset(listed),
                        start_poller(self.next_key),
                    )
                }
            };
            connection.handset.id.clone_from(&listed.id);
            self.connections.push(connection);
        }
    }

    pub fn set_backups(&mut self, backups: Result<Vec<Backup>>) {
        if let Ok(backups) = &backups {
            self.preferences
                .restore_on_reconnect
                .retain(|id| backups.iter().any(|backup| backup.id == *id));
        }
        self.backups = backups;
    }

    pub fn save_preferences(&mut self, data: &DataFolder) {
        if self.preferences != self.saved_preferences && self.replay.is_none() {
            self.preferences_error = self.preferences.save(data).err();
            self.saved_preferences = self.preferences.clone();
        }
    }

    pub fn choose(&mut self, key: Key) {
        let Some(connection) = self.connection(key) else {
            return;
        };
        let identity = connection.handset.known_identity();
        let remembered = RememberedHandset {
            adb_serial: connection.handset.row().serial.clone(),
            serial: identity
                .map(|identity| identity.serial.clone())
                .filter(|serial| !serial.is_empty()),
            name: connection.name(),
        };
        self.chosen_boot = identity.map(|identity| identity.boot_id.clone());
        let boots = self
            .handsets()
            .filter(|c| c.key != key)
            .filter_map(|c| c.handset.known_identity());
        self.other_boots = boots.map(|identity| identity.boot_id.clone()).collect();
        self.preferences.handset = Some(remembered);
        self.chosen = Some(key);
    }

    /// Merges routes, and finds the chosen handset among what is connected now.
    pub fn reconcile(&mut self) {
        let mut seen = HashSet::new();
        for is_wireless in [false, true] {
            for connection in self
                .connections
                .iter_mut()
                .filter(|c| c.handset.row().is_wireless() == is_wireless)
            {
                let boot = connection.handset.known_identity().map(Identity::key);
                connection.is_second_route =
                    boot.is_some_and(|boot| !seen.insert(boot)) && is_wireless;
            }
        }

        let only = the_only(self.handsets());
        match (self.find_remembered(), only) {
            (Some(key), _)
                if self
                    .connection(key)
                    .is_some_and(|c| c.handset.known_identity().is_some()) =>
            {
                self.choose(key)
            }
            (Some(key), _) => self.chosen = Some(key),
            (None, Some(key)) if self.preferences.handset.is_none() => self.choose(key),
            // The handset of an earlier visit isn't here. Show this one, but keep that one in mind.
            (None, Some(key)) if self.chosen_boot.is_none() => self.chosen = Some(key),
            (None, _) => self.chosen = None,
        }
    }

    /// From the surest sign to the weakest. Where a sign fits several handsets, the user picks.
    fn find_remembered(&self) -> Option<Key> {
        let remembered = self.preferences.handset.as_ref()?;
        let is_same_boot = |c: &&Connection| {
            c.handset
                .known_identity()
                .is_some_and(|identity| Some(&identity.boot_id) == self.chosen_boot.as_ref())
        };
        let may_be_it = |c: &&Connection| match (c.handset.known_identity(), &remembered.serial) {
            (Some(identity), Some(serial)) => identity.serial == *serial,
            _ => c.handset.row().serial == remembered.adb_serial,
        };
        let candidates = || self.handsets().filter(may_be_it);
        the_only(self.handsets().filter(is_same_boot))
            .or_else(|| the_only(candidates().filter(|c| Some(c.key) == self.chosen)))
            .or_else(|| {
                the_only(candidates().filter(|c| c.is_online() && !self.is_twin_of_chosen(c)))
            })
            .or_else(|| the_only(candidates().filter(|c| !c.is_online())))
    }

    /// A handset that was here beside the chosen one is not that one returning.
    fn is_twin_of_chosen(&self, connection: &Connection) -> bool {
        connection
            .handset
            .known_identity()
            .is_some_and(|identity| self.other_boots.contains(&identity.boot_id))
    }
}

/// What was chosen when the bundle was made.
fn choices_of(replay: &Replay) -> Preferences {
    let Request { goal, app, .. } = replay.request();
    let app = app.as_ref();
    Preferences {
        handset: replay.chosen().map(|serial| RememberedHandset {
            adb_serial: serial.into(),
            serial: None,
            name: serial.into(),
        }),
        goal: *goal,
        package: app.map(|app| app.package.clone()),
        activity: app.and_then(|app| Some(app.activity.as_ref()?.to_string())),
        user: app.and_then(|app| app.user),
        ..Preferences::default()
    }
}

fn the_only<'a>(mut connections: impl Iterator<Item = &'a Connection>) -> Option<Key> {
    connections
        .next()
        .filter(|_| connections.next().is_none())
        .map(|connection| connection.key)
}
