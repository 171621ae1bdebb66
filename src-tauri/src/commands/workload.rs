//! The app that is to be profiled.

use std::path::PathBuf;

use nxready_core::{
    Result,
    android::PackageName,
    journal::Seal,
    workflow::{InstallReport, LaunchReport},
};
use tauri::Window;

use crate::{dialogs, runner::Running};

#[tauri::command]
#[specta::specta]
pub async fn reload_apps(live: Running, id: String) -> Result<()> {
    live.reload_apps(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn resolve_launch_activity(live: Running, id: String) -> Result<()> {
    live.resolve_activity(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn launch_app(live: Running, id: String) -> Result<LaunchReport> {
    live.launch(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn prepare_and_relaunch(
    live: Running,
    id: String,
    seen: Option<Seal>,
) -> Result<LaunchReport> {
    live.prepare_and_relaunch(&id, seen.unwrap_or_default())
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn pick_apk(window: Window) -> Option<PathBuf> {
    dialogs::pick_file(&window, "Choose an APK", &["apk"]).await
}

#[tauri::command]
#[specta::specta]
pub async fn install_apk(live: Running, id: String, apk: PathBuf) -> Result<InstallReport> {
    live.install(&id, &apk).await
}

#[tauri::command]
#[specta::specta]
pub async fn uninstall_app(live: Running, id: String, package_name: PackageName) -> Result<()> {
    live.uninstall(&id, &package_name).await
}
