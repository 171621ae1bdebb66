//! What the scan of each installed app found, kept until the app changes. Losing it costs only time.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Engine;
use crate::{android::PackageName, build::Build, host};

/// Raise this when a rule changes, so that every app is scanned again.
const VERSION: u32 = 1;
const MAX_BYTES: usize = 8 << 20;

/// One install of an app on one handset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Install {
    pub serial: String,
    pub package: PackageName,
    /// Android makes up new ones for each install.
    pub paths: Vec<String>,
    pub sizes: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Known {
    version: u32,
    install: Install,
    build: Build,
}

impl Engine {
    pub(super) fn known_build(&self, install: &Install) -> Option<Build> {
        let bytes = host::read_at_most(&self.file_of(install), MAX_BYTES).ok()?;
        let known: Known = serde_json::from_slice(&bytes).ok()?;
        (known.version == VERSION && known.install == *install && !known.build.parts.is_empty())
            .then_some(known.build)
    }

    pub(super) fn keep_build(&self, install: Install, build: Build) {
        let file = self.file_of(&install);
        let json = serde_json::to_vec(&Known {
            version: VERSION,
            install,
            build,
        });
        if let Err(error) = json
            .map_err(Into::into)
            .and_then(|json| host::store(&file, &json))
        {
            log::info!(
                "The app will be scanned again, as {} could not be written: {error}",
                file.display()
            );
        }
    }

    fn file_of(
        &self,
        Install {
            serial, package, ..
        }: &Install,
    ) -> PathBuf {
        let digest = crc32fast::hash(format!("{serial} {package}").as_bytes());
        self.data().path().join(format!("builds/{digest:08x}.json"))
    }
}
