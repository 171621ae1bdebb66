//! What makes the second visit one click: `preferences.json` in the data folder.

use std::{collections::BTreeSet, fs, io, path::PathBuf};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Error, ErrorKind, Result,
    android::PackageName,
    host::{self, DataFolder},
    mali::{Goal, Mode},
    text,
};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Preferences {
    pub handset: Option<RememberedHandset>,
    pub goal: Goal,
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
        self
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
