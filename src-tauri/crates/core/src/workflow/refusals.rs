//! Remembering the writes that a handset refused, so that a check doesn't send the user round again.
//!
//! They are kept as `refusals/BOOT_ID.json` in the data folder, so a restart ends them.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::Engine;
use crate::{
    Action, Error,
    android::{Evidence, Identity},
    checks::{Check, CheckId, common},
    host,
    journal::{Setting, Value},
    remedy,
};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;
/// Nothing tells us that a boot has ended, so old files are swept up.
const KEPT_FOR: Duration = Duration::from_secs(90 * 24 * 3600);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    refusals: BTreeMap<CheckId, Refusal>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Refusal {
    message: String,
    remedy: String,
    evidence: Vec<Evidence>,
}

/// The check that can't be met on a handset that refuses this write.
pub(super) fn check_needing(setting: Setting, value: &Value) -> Option<CheckId> {
    match setting {
        Setting::Traced => Some(CheckId::Perfetto),
        Setting::StatisticsMode if value.as_deref() != Some("0") => Some(CheckId::Statistics),
        _ if !setting.is_property() => Some(CheckId::Permissions),
        _ => None,
    }
}

impl Engine {
    /// A failed check for each refusal since the handset started.
    pub(super) fn refusals(&self, identity: &Identity) -> BTreeMap<CheckId, Check> {
        let to_check = |(id, refusal): (CheckId, Refusal)| {
            let remedy = remedy![
                refusal.remedy,
                " To try again, prepare the device",
                Action::Prepare,
                "."
            ];
            let check = common::REFUSED
                .of(id)
                .saying(refusal.message)
                .advising(remedy);
            (id, check.with_evidence(&refusal.evidence))
        };
        let refusals = match self.replay() {
            Some(replay) => (replay.refusals(&identity.boot_id))
                .and_then(|json| BTreeMap::deserialize(json).ok())
                .unwrap_or_default(),
            None => load(&self.refusals_path(identity)),
        };
        refusals.into_iter().map(to_check).collect()
    }

    /// For a bundle, if there are any.
    pub(crate) fn refusals_to_record(&self, identity: &Identity) -> Option<serde_json::Value> {
        let refusals = load(&self.refusals_path(identity));
        serde_json::to_value(&refusals)
            .ok()
            .filter(|_| !refusals.is_empty())
    }

    /// Forgets the refusals that have been overcome, and keeps a new one.
    pub(super) fn update_refusals(
        &self,
        identity: &Identity,
        overcome: &[CheckId],
        refused: Option<(CheckId, &Error)>,
        evidence: &[Evidence],
    ) {
        let path = self.refusals_path(identity);
        let known = load(&path);
        let mut refusals = known.clone();
        refusals.retain(|id, _| !overcome.contains(id));
        refusals.extend(refused.map(|(id, error)| {
            let refusal = Refusal {
                message: error.message.clone(),
                remedy: error.remedy.to_string(),
                evidence: evidence.into(),
            };
            (id, refusal)
        }));
        if refusals != known
            && let Err(error) = save(&path, refusals)
        {
            log::warn!("Could not write {}: {error}", path.display());
        }
    }

    /// A boot id holds only letters, digits and hyphens.
    fn refusals_path(&self, identity: &Identity) -> PathBuf {
        self.data()
            .path()
            .join(format!("refusals/{}.json", identity.boot_id))
    }
}

/// A file that can't be used costs only one more try.
fn load(path: &Path) -> BTreeMap<CheckId, Refusal> {
    let bytes = host::read_at_most(path, MAX_BYTES).unwrap_or_default();
    let file = serde_json::from_slice::<File>(&bytes).ok();
    file.filter(|file| file.version == VERSION)
        .map(|file| file.refusals)
        .unwrap_or_default()
}

fn save(path: &Path, refusals: BTreeMap<CheckId, Refusal>) -> std::io::Result<()> {
    if refusals.is_empty() {
        return fs::remove_file(path);
    }
    for other in path
        .parent()
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
    {
        if other
            .metadata()?
            .modified()?
            .elapsed()
            .is_ok_and(|age| age > KEPT_FOR)
        {
            fs::remove_file(other.path()).ok();
        }
    }
    host::store(
        path,
        &serde_json::to_vec(&File {
            version: VERSION,
            refusals,
        })?,
    )
}
