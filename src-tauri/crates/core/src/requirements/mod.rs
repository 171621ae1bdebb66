//! A team's requirements: what today's test needs of a handset, and which handsets to expect.

mod parse;

use std::{io, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Error, Result,
    android::PackageName,
    host::read_at_most,
    mali::{Ddk, Goal},
    text,
};

/// Room for a roster of over ten thousand handsets.
const MAX_BYTES: usize = 1 << 20;

/// What a requirements file says. Every key is optional.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
pub struct Requirements {
    pub goal: Option<Goal>,
    pub package: Option<PackageName>,
    /// A major version, such as 13.
    pub min_android: Option<u32>,
    pub min_ddk: Option<Ddk>,
    pub min_version_code: Option<u64>,
    pub handsets: Vec<RosterEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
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

    /// The roster's entry for a handset that goes by any of these serials.
    pub fn roster_entry(&self, serials: &[&str]) -> Option<&RosterEntry> {
        self.handsets
            .iter()
            .find(|entry| serials.iter().any(|serial| entry.is(serial)))
    }

    /// The roster's entries that none of these serials answers for.
    pub fn missing(&self, serials: &[&str]) -> Vec<RosterEntry> {
        let is_missing = |entry: &&RosterEntry| !serials.iter().any(|serial| entry.is(serial));
        self.handsets.iter().filter(is_missing).cloned().collect()
    }
}

impl RosterEntry {
    /// People copy serial numbers from labels, so letter case doesn't count.
    fn is(&self, serial: &str) -> bool {
        self.serial.eq_ignore_ascii_case(serial)
    }
}
