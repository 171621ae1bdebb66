//! Opening and closing the one window.

use nxready_core::live::Task;
use tauri::{
    AppHandle, Emitter, Manager, WebviewWindowBuilder, Window, WindowEvent, async_runtime,
};

use crate::session::Session;

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    for config in &app.config().app.windows {
        WebviewWindowBuilder::from_config(app, config)?.build()?;
    }
    Ok(())
}

pub fn bring_forward(app: &AppHandle) {
    for window in app.webview_windows().values() {
        if let Err(error) = window.unminimize().and_then(|()| window.set_focus()) {
            log::warn!("Could not bring the window forward: {error}");
        }
    }
}

/// With changes of this user's still open, the page asks what to do with them.
pub fn ask_before_closing(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else {
        return;
    };
    let live = window.state::<Session>().running();
    let handsets = live.snapshot().handsets;
    // A rehearsal sets back its own changes first, and then the window is asked again.
    if handsets.iter().any(|row| row.busy == Some(Task::Measuring)) {
        api.prevent_close();
        let window = window.clone();
        async_runtime::spawn(async move {
            live.cancel_rehearsal().await;
            window.close()
        });
        return;
    }
    let unrestored: Vec<_> = handsets
        .into_iter()
        .filter(|row| !row.open_changes.is_empty() && !row.is_someone_elses)
        .map(|row| row.listed.id)
        .collect();
    if !unrestored.is_empty() && window.emit("close-requested", unrestored).is_ok() {
        api.prevent_close();
    }
}
