//! What makes the second visit one click: `preferences.json` in the data folder.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Error, ErrorKind, Result,
    android::PackageName,
    host::{self, DataFolder},
    mali::{Goal, Mode},
    requirements::Setup,
    text,
};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Preferences {
    pub handset: Option<RememberedHandset>,
    pub goal: Goal,
    /// This user's own, and those of the team's that they have changed.
    pub setups: Vec<Setup>,
    /// The name of the one in use. The app, the APK, the arguments, the note and the mode are its.
    pub setup: Option<String>,
    pub apk: Option<PathBuf>,
    pub package: Option<PackageName>,
    pub activity: Option<String>,
    pub user: Option<u32>,
    /// For `am start`, as typed.
    pub arguments: String,
    /// How to reach the workload in the app.
    pub note: String,
    /// The user has seen the ML workload run in this app, on any handset.
    pub workload_runs: bool,
    /// The serial numbers of those handsets.
    pub workload_runs_on: BTreeSet<String>,
    /// The same, for each app that is not the chosen one.
    pub other_workloads_run_on: BTreeMap<String, BTreeSet<String>>,
    /// The mode that preparing sets.
    pub mode: Mode,
    pub keep_awake: bool,
    pub adb_program: Option<PathBuf>,
    pub streamline_folder: Option<PathBuf>,
    /// Another adb server than the environment's, for the wizard.
    pub server: Option<String>,
    pub requirements_file: Option<PathBuf>,
    /// Where the last capture was, and the next will probably be.
    pub capture_folder: Option<PathBuf>,
    /// The backups whose handsets are to be restored when they next connect.
    pub restore_on_reconnect: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct RememberedHandset {
    pub adb_serial: String,
    /// The handset's own serial number, which is the same by every route.
    pub serial: Option<String>,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    preferences: Preferences,
}

impl Preferences {
    pub fn load(data: &DataFolder) -> Result<Self> {
        let path = path(data);
        let bytes = match host::read_at_most(&path, MAX_BYTES) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(Error::storage("read", &path, &error)),
        };
        let why = match serde_json::from_str(&text::decode(&bytes)) {
            Ok(Stored {
                version: VERSION,
                preferences,
            }) => return Ok(preferences.completed()),
            Ok(Stored { version, .. }) => {
                format!("it has format {version}, and this NX Ready reads {VERSION}")
            }
            Err(error) => error.to_string(),
        };
        Err(Error::new(
            ErrorKind::Storage,
            format!(
                "The preferences in {} cannot be used: {why}.",
                path.display()
            ),
            "Make your choices again. The file is then kept as preferences.old.json.",
        ))
    }

    /// A file may say that the workload runs, but not where: that was on its chosen handset.
    fn completed(mut self) -> Self {
        if self.workload_runs && self.workload_runs_on.is_empty() {
            let handset = self.handset.clone();
            self.workload_runs_on
                .extend(handset.map(|it| it.serial.unwrap_or(it.adb_serial)));
        }
        // A file from before there were setups has one app, which becomes the first.
        if self.setup.is_none() && self.setups.is_empty() {
            self.setup = self.package.as_ref().map(ToString::to_string);
            self.setups.extend(self.current_setup());
        }
        self
    }

    pub fn current_setup(&self) -> Option<Setup> {
        Some(Setup {
            name: self.setup.clone()?,
            package: self.package.clone()?,
            activity: self.activity.clone(),
            apk: self.apk.clone(),
            arguments: self.arguments.clone(),
            note: self.note.clone(),
            mode: Some(self.mode),
        })
    }

    /// Makes it the one in use.
    pub fn take_up(&mut self, setup: Option<Setup>) {
        let package = setup.as_ref().map(|setup| setup.package.clone());
        if package != self.package {
            let seen_on = std::mem::take(&mut self.workload_runs_on);
            self.other_workloads_run_on.extend(
                self.package
                    .as_ref()
                    .filter(|_| !seen_on.is_empty())
                    .map(|it| (it.to_string(), seen_on)),
            );
            self.workload_runs_on = package
                .as_ref()
                .and_then(|it| self.other_workloads_run_on.remove(it.as_str()))
                .unwrap_or_default();
            (self.workload_runs, self.package) = (!self.workload_runs_on.is_empty(), package);
        }
        self.mode = setup.as_ref().and_then(|it| it.mode).unwrap_or(self.mode);
        let parts = setup.map(|it| (Some(it.name), it.activity, it.apk, it.arguments, it.note));
        (
            self.setup,
            self.activity,
            self.apk,
            self.arguments,
            self.note,
        ) = parts.unwrap_or_default();
    }

    pub fn save(&self, data: &DataFolder) -> Result<()> {
        let path = path(data);
        let failed = |error| Error::storage("write", &path, &error);
        let stored = Stored {
            version: VERSION,
            preferences: self.clone(),
        };
        let json = serde_json::to_vec_pretty(&stored).map_err(|error| failed(error.into()))?;
        if json.len() > MAX_BYTES {
            return Err(Error::bad_input(
                "The note and the arguments are over the limit of 1 MB.",
                "Shorten them.",
            ));
        }
        if path.exists() && Self::load(data).is_err() {
            fs::rename(&path, path.with_extension("old.json")).map_err(failed)?;
        }
        host::store(&path, &json).map_err(failed)
    }
}

fn path(data: &DataFolder) -> PathBuf {
    data.path().join("preferences.json")
}
