//! Asking for `vkjson` without restarting a handset twice.
//!
//! One low-end phone is reported to reboot on that command (KhronosGroup/Vulkan-Tools issue 138).
//! So a probe that loses its connection leaves a mark in the data folder, and a handset that comes
//! back with another boot id is not sent the command again until the user asks.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{Engine, Handset};
use crate::{
    Result,
    android::{
        Reading, Sighting,
        gpu::{self, GpuReport, Vkjson},
    },
    host,
};

#[derive(Serialize, Deserialize)]
struct Mark {
    version: u32,
    adb_serial: String,
    model: Option<String>,
    /// These two are unknown if the handset went away before it had said who it is.
    serial: Option<String>,
    boot_id: Option<String>,
}

impl Mark {
    fn sighting(&self) -> Sighting<'_> {
        Sighting {
            adb_serial: &self.adb_serial,
            serial: self.serial.as_deref(),
            boot_id: self.boot_id.as_deref(),
        }
    }
}

impl Engine {
    pub(super) async fn probe_gpu(&self, handset: &Handset) -> Result<Reading<GpuReport>> {
        let device = handset.device()?;
        let mut vkjson = Vkjson::Send;
        for (path, mark) in self.marks_of(handset).await {
            handset.identity().await?;
            if mark.sighting().is(handset.sighting()) {
                // It was only the cable.
                fs::remove_file(path).ok();
            } else {
                vkjson = Vkjson::Skip;
            }
        }
        let mut reading = gpu::probe(device, vkjson).await;
        match (&mut reading.value, vkjson) {
            (Err(error), Vkjson::Send) if error.kind.is_out_of_reach() => self.leave_mark(handset),
            (Err(error), Vkjson::Skip) if !error.kind.is_out_of_reach() => {
                error.message +=
                    " vkjson was not tried, as the device seems to have restarted the last time.";
                error.remedy = "To try vkjson once more, read the GPU again in the wizard, or add --retry-vkjson.".into();
            }
            _ => {}
        }
        Ok(reading)
    }

    /// The user asks for `vkjson` even though it may have restarted this handset.
    pub async fn allow_vkjson(&self, handset: &Handset) {
        for (path, _) in self.marks_of(handset).await {
            fs::remove_file(path).ok();
        }
    }

    fn marks_folder(&self) -> PathBuf {
        self.data().path().join("interrupted-probes")
    }

    /// Waits for the handset's identity only if a mark names its model.
    async fn marks_of(&self, handset: &Handset) -> Vec<(PathBuf, Mark)> {
        let read = |entry: fs::DirEntry| {
            let mark: Mark =
                serde_json::from_slice(&host::read_at_most(&entry.path(), 1 << 16).ok()?).ok()?;
            (mark.model == handset.row().model).then(|| (entry.path(), mark))
        };
        let mut marks: Vec<_> = fs::read_dir(self.marks_folder())
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(read)
            .collect();
        if !marks.is_empty() {
            handset.identity().await.ok();
            marks.retain(|(_, mark)| mark.sighting().may_be(handset.sighting()));
        }
        marks
    }

    fn leave_mark(&self, handset: &Handset) {
        if self.replay().is_some() {
            return;
        }
        let (row, identity) = (handset.row(), handset.known_identity());
        let mark = Mark {
            version: 1,
            adb_serial: row.serial.clone(),
            model: row.model.clone(),
            serial: identity.map(|identity| identity.serial.clone()),
            boot_id: identity.map(|identity| identity.boot_id.clone()),
        };
        let path = self.marks_folder().join(format!(
            "{:08x}.json",
            crc32fast::hash(row.serial.as_bytes())
        ));
        if let Err(error) = serde_json::to_vec(&mark)
            .map_err(Into::into)
            .and_then(|json| host::store(&path, &json))
        {
            log::warn!("Could not write {}: {error}", path.display());
        }
    }
}
