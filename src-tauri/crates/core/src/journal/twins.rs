//! Telling apart handsets that share a serial number, as cheap phones and boards often do.

use std::{path::Path, time::Duration};

use futures_util::future::join_all;
use nxready_adb::{DeviceRow, DeviceState, is_wireless_serial};
use tokio::time::timeout;

use super::{
    Applied,
    backups::{BackupFile, is_dormant},
    format::Journal,
    on_handset,
};
use crate::android::{Device, Identity, Likeness, Sighting, identity};

/// Another handset is asked only to tell it from this one, and must not hold this one up.
const NEIGHBOUR_PATIENCE: Duration = Duration::from_secs(2);

/// Leaves out the backups of other connected handsets with this one's serial number, and the
/// dormant ones that have been judged on this boot.
pub(super) async fn without_twins(
    mut files: Vec<BackupFile>,
    own_path: &Path,
    device: &Device,
    identity: &Identity,
) -> Vec<BackupFile> {
    let is_in_doubt = |file: &BackupFile| {
        file.path.file_name() != own_path.file_name()
            && !file
                .journal
                .as_ref()
                .is_ok_and(|journal| journal.handset.boot_id == identity.boot_id)
    };
    let own = device.row();
    // A handset keeps its USB serial, so another one means another handset, connected or not.
    let is_of_another_on_usb = |file: &BackupFile| {
        let serial = file
            .journal
            .as_ref()
            .map(|journal| &journal.handset.adb_serial);
        serial.is_ok_and(|serial| {
            *serial != own.serial && !is_wireless_serial(serial) && !own.is_wireless()
        })
    };
    let is_over_here = |journal: &Journal| {
        journal
            .entries
            .iter()
            .all(|entry| entry.over_on.contains(&identity.boot_id))
    };
    let sleeps_on =
        |file: &BackupFile| is_dormant(&file.path) && file.journal.as_ref().is_ok_and(is_over_here);
    files.retain(|file| !(is_in_doubt(file) && (is_of_another_on_usb(file) || sleeps_on(file))));
    if !files.iter().any(is_in_doubt) {
        return files;
    }
    let client = device.transport().client();
    let may_be_twin = |row: &&DeviceRow| {
        *row != own && row.state == DeviceState::Device && row.model == own.model
    };
    let rows = client.devices().await.unwrap_or_default();
    let ask = |row| {
        timeout(
            NEIGHBOUR_PATIENCE,
            twin(Device::new(client, row), device.sighting(Some(identity))),
        )
    };
    let twins: Vec<_> = join_all(rows.iter().filter(may_be_twin).map(ask))
        .await
        .into_iter()
        .flatten()
        .flatten()
        .collect();

    files.retain(|file| {
        let is_twins = |twin: &Twin| {
            let has_its_id = |id: &String| {
                file.path
                    .to_string_lossy()
                    .ends_with(&format!(".{id}.json"))
            };
            twin.journal_id.as_ref().is_some_and(has_its_id)
                || file
                    .journal
                    .as_ref()
                    .is_ok_and(|journal| journal.handset.boot_id == twin.boot_id)
        };
        !is_in_doubt(file) || !twins.iter().any(is_twins)
    });
    files
}

struct Twin {
    boot_id: String,
    journal_id: Option<String>,
}

async fn twin(other: Device, of: Sighting<'_>) -> Option<Twin> {
    let identity = identity::read(&other).await.ok()?;
    if other.sighting(Some(&identity)).likeness(of) != Likeness::Alike {
        return None;
    }
    let journal = on_handset::read(&other)
        .await
        .ok()
        .flatten()
        .and_then(Result::ok);
    Some(Twin {
        boot_id: identity.boot_id,
        journal_id: journal.map(|journal| journal.id),
    })
}

/// Whether this handset's own journal holds any of these writes.
pub async fn has_record_of(device: &Device, applied: &[Applied]) -> bool {
    let Ok(Some(Ok(journal))) = on_handset::read(device).await else {
        return false;
    };
    journal
        .entries
        .iter()
        .any(|entry| applied.iter().any(|write| write.entry.id == entry.id))
}
