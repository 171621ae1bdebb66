//! Putting settings back, or giving that up.

use nxready_core::{
    Result,
    journal::OnConflict,
    workflow::{ChangesReport, RestoreOptions},
};

use crate::session::Running;

#[tauri::command]
pub async fn restore_settings(
    live: Running,
    id: String,
    on_conflict: Option<OnConflict>,
    only: Option<String>,
    spare_others: Option<bool>,
) -> Result<ChangesReport> {
    let options = RestoreOptions {
        on_conflict: on_conflict.unwrap_or_default(),
        spare_others: spare_others.unwrap_or_default(),
        only,
        is_dry_run: false,
    };
    live.restore(&id, options).await
}

#[tauri::command]
pub async fn forget_changes(live: Running, id: String) -> Result<ChangesReport> {
    live.forget(&id).await
}

#[tauri::command]
pub async fn forget_absent(live: Running, backup: String) -> Result<Vec<String>> {
    live.forget_absent(&backup)
}
