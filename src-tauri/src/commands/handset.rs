//! Reading handsets and changing their settings.

use nxready_core::{Action, Result, live::Chore};

use crate::runner::Running;

#[tauri::command]
#[specta::specta]
pub async fn probe_gpu_driver(live: Running, id: String) -> Result<()> {
    live.probe_gpu(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn apply_fix(live: Running, id: String, action: Action) -> Result<()> {
    live.fix(&id, action).await
}

#[tauri::command]
#[specta::specta]
pub async fn do_on_each(
    live: Running,
    chore: Chore,
    ids: Vec<String>,
    everyone: bool,
) -> Result<String> {
    live.do_on_each(chore, &ids, everyone).await
}

#[tauri::command]
#[specta::specta]
pub async fn stop_capture(live: Running, id: String) -> Result<()> {
    live.stop_capture(&id).await
}
