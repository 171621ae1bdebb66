//! Telling apart handsets that share a serial number, as cheap phones and boards often do.

use std::{path::Path, time::Duration};

use futures_util::future::join_all;
use nxready_adb::{DeviceRow, DeviceState};
use tokio::time::timeout;

use super::{backups::BackupFile, on_handset};
use crate::android::{Device, Identity, identity};

/// Another handset is asked only to tell it from this one, and must not hold this one up.
const NEIGHBOUR_PATIENCE: Duration = Duration::from_secs(2);

/// Leaves out the backups of other connected handsets with this one's serial number.
pub(super) async fn without_twins(
    mut files: Vec<BackupFile>,
    own_path: &Path,
    device: &Device,
    identity: &Identity,
) -> Vec<BackupFile> {
    let is_in_doubt = |file: &BackupFile| {
        file.path != *own_path
            && !file
                .journal
                .as_ref()
                .is_ok_and(|journal| journal.handset.boot_id == identity.boot_id)
    };
    if !files.iter().any(is_in_doubt) {
        return files;
    }
    let client = device.transport().client();
    let own = device.row();
    let may_be_twin = |row: &&DeviceRow| {
        let may_share_serial = row.serial == own.serial || row.is_wireless() || own.is_wireless();
        *row != own
            && row.state == DeviceState::Device
            && row.model == own.model
            && may_share_serial
    };
    let rows = client.devices().await.unwrap_or_default();
    let ask = |row| timeout(NEIGHBOUR_PATIENCE, twin(Device::new(client, row), identity));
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

async fn twin(other: Device, of: &Identity) -> Option<Twin> {
    let identity = identity::read(&other).await.ok()?;
    if identity.serial != of.serial || identity.boot_id == of.boot_id {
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
