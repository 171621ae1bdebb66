//! For the Help page. It needs no handset.

use std::path::PathBuf;

use nxready_core::{
    Result,
    explain::{self, Explanation},
};
use tauri::Window;
use tokio::task::block_in_place;

use crate::dialogs;

#[tauri::command]
#[specta::specta]
pub async fn explain_text(text: String) -> Result<Explanation> {
    block_in_place(|| explain::explain(text.as_bytes()))
}

#[tauri::command]
#[specta::specta]
pub async fn pick_text_file(window: Window) -> Option<PathBuf> {
    dialogs::pick_file(&window, "Choose a file to explain", &[]).await
}

#[tauri::command]
#[specta::specta]
pub async fn explain_file(file: PathBuf) -> Result<Explanation> {
    block_in_place(|| explain::explain_file(&file))
}
