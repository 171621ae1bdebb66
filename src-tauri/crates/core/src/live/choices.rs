//! What the user chooses. A choice is remembered, and never touches a handset.

use std::path::PathBuf;

use nxready_adb::ServerAddress;
use serde::Deserialize;
use specta::Type;

use super::{
    Field, Live, connection::Connection, inputs::parse_user, messages::Ending, shelf::Shelf,
    state::State,
};
use crate::{
    Action, Error, Result,
    android::{Component, parse_app},
    host,
    mali::{Goal, Mode},
};

/// `None`, or blank text, goes back to the default.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Choice {
    /// Any row's id, also that of an absent handset with open changes.
    Handset(String),
    Goal(Goal),
    /// Takes up that app's setup.
    Package(Option<String>),
    Setup(String),
    /// This and the next three are about the setup in use.
    RenameSetup(String),
    CopySetup,
    DeleteSetup,
    Apk(Option<PathBuf>),
    /// Each is sent alone: the window's copy of the other may lag what was typed.
    UnrealMap(String),
    UnrealCommands(String),
    /// These two are taken as typed. The snapshot says if they can't be used.
    Activity(String),
    User(String),
    Arguments(String),
    Note(String),
    /// On the chosen handset.
    WorkloadRuns(bool),
    /// The mode that Prepare sets.
    Mode(Mode),
    /// Whether Prepare also keeps the screen awake.
    KeepAwake(bool),
    RestoreOnReconnect {
        backup: String,
        is_wanted: bool,
    },
    /// The user has read how this handset's restore on reconnecting ended.
    DismissReconnected(String),
    /// Takes effect in the next [`Live`] that is started.
    Server(Option<String>),
}

impl Choice {
    /// `None` for an action that is more than a choice.
    pub(super) fn of(action: Action) -> Option<Self> {
        match action {
            Action::ChangeGoal { goal } => Some(Self::Goal(goal)),
            Action::ChooseUser { user } => Some(Self::User(user.to_string())),
            _ => None,
        }
    }
}

impl Live {
    pub fn choose(&self, choice: Choice) -> Result<()> {
        self.update(|state| apply(state, choice))
    }

    /// Names the adb program, and starts a server with it if none answers.
    pub async fn choose_adb(&self, program: Option<PathBuf>) -> Result<()> {
        if let Some(path) = program.as_ref().filter(|path| !host::is_adb(path)) {
            let remedy =
                "Choose the file named adb (adb.exe on Windows) in the platform-tools folder.";
            return Err(Error::bad_input(
                format!("{} is not adb.", path.display()),
                remedy,
            ));
        }
        self.update(|state| state.preferences.adb_program = program);
        self.start_server().await
    }

    pub async fn choose_streamline(&self, folder: Option<PathBuf>) -> Result<()> {
        if let Some(folder) = &folder
            && !host::has_streamline(folder)
        {
            let remedy =
                "Choose the Arm Performance Studio folder, or the streamline folder inside it.";
            return Err(Error::bad_input(
                format!("There is no Streamline in {}.", folder.display()),
                remedy,
            ));
        }
        self.update(|state| state.preferences.streamline_folder = folder);
        self.find_streamline().await;
        Ok(())
    }

    pub async fn start_server(&self) -> Result<()> {
        let host = self.engine().host();
        let started = host.start_server().await;
        // On success the tracker reports the server, but not that the adb program has changed.
        let trouble = self
            .state()
            .computer
            .adb
            .clone()
            .and_then(|adb| adb.server.err());
        let adb = host.adb(started.clone().and(trouble.map_or(Ok(()), Err)));
        self.update(|state| state.computer.adb = Some(adb));
        started
    }
}

fn apply(state: &mut State, choice: Choice) -> Result<()> {
    let app_before = state.request().app;
    let filled = |text: Option<String>| {
        text.map(|text| text.trim().to_owned())
            .filter(|text| !text.is_empty())
    };
    let preferences = &mut state.preferences;
    match choice {
        Choice::Handset(id) => {
            let absent = Shelf::new(state)
                .absent
                .into_iter()
                .find(|(row, _)| row.id == id);
            match absent.and_then(|(row, backup)| Some((backup?.clone(), row.name))) {
                Some((backup, name)) => state.choose_absent(&backup, name),
                None => state.choose(state.connection_by_id(&id)?.key),
            }
        }
        Choice::Goal(goal) => preferences.goal = goal,
        Choice::Package(name) => {
            let (package, activity) = filled(name)
                .map(|name| parse_app(&name))
                .transpose()?
                .unzip();
            state.choose_app(package);
            if let Some(activity) = activity.flatten() {
                state.preferences.activity = Some(activity.to_string());
                state.refused.retain(|input| input.field != Field::Activity);
            }
        }
        Choice::Setup(name) => state.take_up(Some(state.setup_called(&name)?)),
        Choice::RenameSetup(name) => state.rename_setup(&name)?,
        Choice::CopySetup => state.copy_setup(),
        Choice::DeleteSetup => state.delete_setup(),
        Choice::Apk(apk) => preferences.apk = apk,
        Choice::UnrealMap(text) => {
            state.edit_unreal_line(Field::UnrealMap, text, |line| &mut line.map)?
        }
        Choice::UnrealCommands(text) => {
            state.edit_unreal_line(Field::UnrealCommands, text, |line| &mut line.commands)?
        }
        Choice::Activity(text) => {
            let request = state.request();
            let parse = |text: &str| Component::parse(&request.target()?.package, text);
            if let Some(activity) = state.take_input(Field::Activity, text, parse) {
                state.preferences.activity = activity.map(|activity| activity.to_string());
            }
        }
        Choice::User(text) => {
            if let Some(user) = state.take_input(Field::User, text, parse_user) {
                state.preferences.user = user;
                state
                    .connections
                    .iter_mut()
                    .for_each(Connection::forget_apps);
            }
        }
        Choice::Arguments(text) => preferences.arguments = text,
        Choice::Note(text) => preferences.note = text,
        Choice::WorkloadRuns(does_run) => {
            let serial = state.chosen_connection().map(Connection::serial);
            let seen_on = &mut state.preferences.workload_runs_on;
            seen_on.retain(|other| Some(other) != serial.as_ref());
            seen_on.extend(serial.filter(|_| does_run));
            state.preferences.workload_runs = !seen_on.is_empty();
        }
        Choice::DismissReconnected(id) => {
            let own = state
                .connections
                .iter_mut()
                .filter(|it| it.handset.id == id);
            for (ending, _) in own.flat_map(|it| &mut it.messages.ending) {
                if *ending == Ending::RestoredOnReconnect {
                    *ending = Ending::Restored;
                }
            }
        }
        Choice::Mode(Mode::Off) => {
            return Err(Error::bad_input(
                "Preparing cannot switch statistics off.",
                "Choose mode 1 or 2.",
            ));
        }
        Choice::Mode(mode) => preferences.mode = mode,
        Choice::KeepAwake(is_wanted) => preferences.keep_awake = is_wanted,
        Choice::RestoreOnReconnect {
            backup,
            is_wanted: true,
        } => drop(preferences.restore_on_reconnect.insert(backup)),
        Choice::RestoreOnReconnect {
            backup,
            is_wanted: false,
        } => drop(preferences.restore_on_reconnect.remove(&backup)),
        Choice::Server(address) => {
            let address = filled(address)
                .map(|text| text.parse::<ServerAddress>())
                .transpose()?;
            preferences.server = address.map(|address| address.to_string());
        }
    }
    state.keep_setup();
    if state.request().app != app_before {
        state
            .connections
            .iter_mut()
            .for_each(Connection::forget_app);
    }
    Ok(())
}
