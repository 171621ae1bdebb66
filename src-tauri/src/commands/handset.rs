//! Reading handsets and changing their settings.

use nxready_core::{Action, Result, journal::Seal, live::Chore};

use crate::runner::Running;

#[tauri::command]
#[specta::specta]
pub async fn probe_gpu_driver(live: Running, id: String) -> Result<()> {
    live.probe_gpu(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn apply_fix(live: Running, id: String, action: Action, seen: Seal) -> Result<()> {
    live.fix(&id, action, seen).await
}

#[tauri::command]
#[specta::specta]
pub async fn do_on_each(
    live: Running,
    chore: Chore,
    rows: Vec<(String, Option<Seal>)>,
    everyone: bool,
) -> Result<String> {
    live.do_on_each(chore, &rows, everyone).await
}

#[tauri::command]
#[specta::specta]
pub async fn stop_capture(live: Running, id: String) -> Result<()> {
    live.stop_capture(&id).await
}
