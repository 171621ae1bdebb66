//! Reading a handset and changing its settings.

use nxready_core::{
    Result,
    checks::{Mode, graphics::GpuSummary},
    live::{FixAction, HandsetRow},
};

use crate::session::Running;

/// As of now, where the last snapshot may be a frame behind.
#[tauri::command]
pub async fn list_devices(live: Running) -> Vec<HandsetRow> {
    live.snapshot().handsets
}

#[tauri::command]
pub async fn probe_gpu_driver(live: Running, id: String) -> Result<GpuSummary> {
    live.probe_gpu(&id).await
}

#[tauri::command]
pub async fn toggle_nx_statistics(live: Running, id: String, mode: Mode) -> Result<()> {
    live.fix(&id, FixAction::SetMode { mode }).await
}

#[tauri::command]
pub async fn apply_fix(live: Running, id: String, action: FixAction) -> Result<()> {
    live.fix(&id, action).await
}

#[tauri::command]
pub async fn stop_capture(live: Running, id: String) -> Result<()> {
    live.stop_capture(&id).await
}
