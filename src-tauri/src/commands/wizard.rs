//! The window itself: what it shows, what the user chooses in it, and the demo.

use nxready_core::{
    Result,
    live::{Choice, Focus},
};
use tauri::{AppHandle, State, Window};

use crate::session::{Running, Session, Source};

#[tauri::command]
pub fn request_snapshot(session: State<Session>) {
    session.publish_again();
}

#[tauri::command(async)]
pub fn look_at(session: State<Session>, focus: Focus, is_visible: bool) {
    session.look_at(focus, is_visible);
}

#[tauri::command]
pub async fn choose(live: Running, choice: Choice) -> Result<()> {
    live.choose(choice)
}

/// `false` leads back to the real handsets, from a replay too.
#[tauri::command]
pub async fn set_demo(session: State<'_, Session>, is_demo: bool) -> Result<()> {
    session.restart(if is_demo { Source::Demo } else { Source::Adb })
}

/// Stands in for the finger that would tap "Allow" on a real handset.
#[tauri::command]
pub async fn accept_demo_prompt(live: Running, serial: String) {
    if let Some(server) = &live.demo {
        nxready_sim::demo::accept_prompt(server, &serial);
    }
}

/// As the window's own close button does, so it may lead to the question about open changes.
#[tauri::command]
pub fn close_window(window: Window) -> tauri::Result<()> {
    window.close()
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    app.exit(0);
}
