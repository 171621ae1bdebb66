//! Putting settings back, or giving that up.

use nxready_core::{
    Result,
    journal::OnConflict,
    workflow::{ChangesReport, RestoreOptions},
};

use crate::runner::Running;

#[tauri::command]
#[specta::specta]
pub async fn restore_settings(
    live: Running,
    id: String,
    on_conflict: OnConflict,
    only: Option<String>,
) -> Result<ChangesReport> {
    let options = RestoreOptions {
        on_conflict,
        only,
        ..RestoreOptions::default()
    };
    live.restore(&id, options).await
}

#[tauri::command]
#[specta::specta]
pub async fn forget_changes(live: Running, id: String) -> Result<ChangesReport> {
    live.forget(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn forget_absent(live: Running, backup: String) -> Result<Vec<String>> {
    live.forget_absent(&backup)
}
