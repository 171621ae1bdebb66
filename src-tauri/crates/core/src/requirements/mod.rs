//! A team's requirements: what today's test needs of a handset, and which handsets to expect.

mod parse;

use std::{io, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Error, Result,
    android::{PackageName, Sighting},
    host::read_at_most,
    mali::{Ddk, Goal},
    text,
};

/// Room for a roster of over ten thousand handsets.
const MAX_BYTES: usize = 1 << 20;

/// What a requirements file says. Every key is optional.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
pub struct Requirements {
    pub goal: Option<Goal>,
    pub package: Option<PackageName>,
    /// A major version, such as 13.
    pub min_android: Option<u32>,
    pub min_ddk: Option<Ddk>,
    pub min_version_code: Option<u64>,
    pub handsets: Vec<RosterEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
pub struct RosterEntry {
    /// adb's serial, or the handset's own serial number.
    pub serial: String,
    pub name: Option<String>,
}

impl Requirements {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = read_at_most(path, MAX_BYTES).map_err(|cause| {
            let cause = match cause.kind() {
                io::ErrorKind::FileTooLarge => format!("it is over {} MB", MAX_BYTES >> 20),
                _ => cause.to_string(),
            };
            Error::bad_input(
                format!(
                    "Could not read the requirements in {}: {cause}.",
                    path.display()
                ),
                "Name your team's requirements file, such as team.toml.",
            )
        })?;
        parse::requirements(&text::decode(&bytes), &path.display().to_string())
    }

    pub(crate) fn roster_entry(&self, handset: Sighting) -> Option<&RosterEntry> {
        self.handsets
            .iter()
            .find(|entry| handset.goes_by(&entry.serial))
    }

    /// The roster's entries that none of these handsets answers for.
    pub(crate) fn missing(&self, present: &[Sighting]) -> Vec<RosterEntry> {
        let is_missing = |entry: &&RosterEntry| !present.iter().any(|it| it.goes_by(&entry.serial));
        self.handsets.iter().filter(is_missing).cloned().collect()
    }
}
