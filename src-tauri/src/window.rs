//! Opening and closing the one window.

use std::time::Duration;

use nxready_core::{host::HostSystem, live::Snapshot};
use serde::Serialize;
use specta::Type;
use tauri::{
    AppHandle, Manager, WebviewWindowBuilder, Window, WindowEvent, async_runtime,
    menu::{Menu, MenuItem, SubmenuBuilder},
};
use tauri_specta::Event;
use tokio::time::{sleep, timeout};

use crate::runner::{Runner, Source};

/// How long closing waits for the real handsets' journals after it has left the demo.
const JOURNAL_PATIENCE: Duration = Duration::from_secs(5);
const WRITE_POLL: Duration = Duration::from_millis(100);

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
    if HostSystem::CURRENT == HostSystem::Macos {
        replace_quit(app)?;
    }
    Ok(())
}

/// The standard Quit of macOS ends the app at once. Ours closes the window, which asks first.
fn replace_quit(app: &AppHandle) -> tauri::Result<()> {
    let quit = MenuItem::new(app, "Quit NX Ready", true, Some("Cmd+Q"))?;
    let first = SubmenuBuilder::new(app, "NX Ready")
        .about(None)
        .separator()
        .hide()
        .hide_others()
        .separator()
        .item(&quit);
    let menu = Menu::default(app)?;
    menu.remove_at(0)?;
    menu.prepend(&first.build()?)?;
    app.set_menu(menu)?;
    app.on_menu_event(move |app, event| {
        for window in app.webview_windows().values() {
            if event.id() == quit.id()
                && let Err(error) = window.close()
            {
                log::warn!("Could not close the window: {error}");
            }
        }
    });
    Ok(())
}

pub fn bring_forward(app: &AppHandle) {
    for window in app.webview_windows().values() {
        if let Err(error) = window.unminimize().and_then(|()| window.set_focus()) {
            log::warn!("Could not bring the window forward: {error}");
        }
    }
}

/// The handsets with open changes.
#[derive(Clone, Serialize, Type, Event)]
pub struct CloseRequested(Vec<String>);

/// With changes of this user's still open, the page asks what to do with them.
pub fn ask_before_closing(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else {
        return;
    };
    let runner = window.state::<Runner>();
    let live = runner.running();
    let snapshot = live.snapshot();
    if snapshot.is_writing() {
        // A rehearsal sets back its own changes, and other writes are seen through.
        api.prevent_close();
        close_after(window, async move {
            live.measuring().cancel_rehearsal().await;
            while live.snapshot().is_writing() {
                sleep(WRITE_POLL).await;
            }
        });
    } else if runner.has_left_changes() && runner.restart(Source::Adb).is_ok() {
        // The question is about the real handsets, not the demo's.
        api.prevent_close();
        let mut snapshots = runner.running().subscribe();
        close_after(window, async move {
            let is_due = |now: &Snapshot| !now.unrestored().is_empty() && now.are_journals_read();
            let read = snapshots.wait_for(|now| is_due(now));
            timeout(JOURNAL_PATIENCE, read).await.ok();
        });
    } else {
        let unrestored = snapshot.unrestored();
        if !unrestored.is_empty() && CloseRequested(unrestored).emit(window).is_ok() {
            api.prevent_close();
        }
    }
}

fn close_after(window: &Window, work: impl Future<Output = ()> + Send + 'static) {
    let window = window.clone();
    async_runtime::spawn(async move {
        work.await;
        window.close()
    });
}
