//! Ten simulated handsets behind a real adb server of their own, for trying things by hand.
//! It prints the setting that leads `adb` and both programs to them, and serves until Ctrl-C.

use anyhow::Result;
use nxready_e2e::AdbServer;
use nxready_sim::{Costs, Handset, SettingsGuard, State, profiles};

fn branded(brand: &str, guard: Option<SettingsGuard>) -> State {
    let mut state = profiles::nx_phone();
    state.set_brand(brand);
    state.quirks.settings_guard = guard;
    state
}

#[tokio::main]
async fn main() -> Result<()> {
    let shelf = [
        profiles::nx_phone(),
        profiles::nx_phone(),
        profiles::ready_phone(),
        branded("vivo", None),
        branded("Xiaomi", Some(SettingsGuard::Xiaomi)),
        profiles::older_mali_phone(),
        profiles::no_perfetto_phone(),
        profiles::rockchip_board(),
        profiles::non_mali_phone(),
        profiles::crowded_phone(),
    ];
    let server = AdbServer::start().await?;
    let mut attached = Vec::new();
    for (number, state) in (1..).zip(shelf) {
        let mut state = state.with_serial(&format!("SHELF-{number:02}"));
        state.costs = Costs::MODELLED;
        state.boot_id = format!("boot-{number}");
        attached.push(server.attach(&Handset::new(state)).await?);
    }
    println!("export ADB_SERVER_SOCKET={}", server.address());
    Ok(tokio::signal::ctrl_c().await?)
}
