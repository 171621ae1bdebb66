//! Wireless debugging.

use nxready_core::{
    Result,
    workflow::{Discovered, QrPairing, WirelessReport},
};
use tauri::ipc::Channel;
use tokio::sync::Notify;

use crate::runner::Running;

static QR_CODE_HIDDEN: Notify = Notify::const_new();

#[tauri::command]
#[specta::specta]
pub async fn discover_handsets(live: Running) -> Result<Vec<Discovered>> {
    live.engine().wireless().discover().await
}

#[tauri::command]
#[specta::specta]
pub async fn connect_wirelessly(live: Running, address: String) -> Result<WirelessReport> {
    live.engine().wireless().connect(&address).await
}

#[tauri::command]
#[specta::specta]
pub async fn pair_by_code(live: Running, address: String, code: String) -> Result<WirelessReport> {
    live.engine().wireless().pair(&address, &code).await
}

/// Sends a new code to `show`, and waits for it to be scanned. `None` if it was hidden first.
#[tauri::command]
#[specta::specta]
pub async fn pair_by_qr(live: Running, show: Channel<QrPairing>) -> Result<Option<WirelessReport>> {
    let hidden = QR_CODE_HIDDEN.notified();
    let code = QrPairing::new()?;
    if show.send(code.clone()).is_err() {
        return Ok(None);
    }
    tokio::select! {
        report = live.engine().wireless().pair_by_qr(&code) => report.map(Some),
        () = hidden => Ok(None),
    }
}

#[tauri::command]
#[specta::specta]
pub fn cancel_qr_pairing() {
    QR_CODE_HIDDEN.notify_waiters();
}
