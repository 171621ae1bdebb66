//! Opening the one window.

use tauri::{AppHandle, Manager, WebviewWindowBuilder};

/// Tauri panics if GTK can't reach a display, so it is tried first.
pub fn reach_display() -> nxready_core::Result<()> {
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        return Err(nxready_core::Error::bad_input(
            "The wizard needs a desktop, and neither DISPLAY nor WAYLAND_DISPLAY leads to one.",
            "Start it from a desktop, or use the `nxready` command, which needs none (`nxready --help`).",
        ));
    }
    Ok(())
}

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    for config in &app.config().app.windows {
        WebviewWindowBuilder::from_config(app, config)?.build()?;
    }
    #[cfg(target_os = "macos")]
    crate::macos::ask_before_quitting(app);
    Ok(())
}

pub fn bring_forward(app: &AppHandle) {
    for window in app.webview_windows().values() {
        if let Err(error) = window.unminimize().and_then(|()| window.set_focus()) {
            log::warn!("Could not bring the window forward: {error}");
        }
    }
}
