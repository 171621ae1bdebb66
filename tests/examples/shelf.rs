//! Ten simulated handsets behind a real adb server of their own, for trying things by hand.
//! Given a folder of reply files, it serves those handsets instead: see `reply_files.rs`.
//! It prints the setting that leads `adb` and both programs to them, and serves until Ctrl-C.

use std::{env, path::Path};

use anyhow::Result;
use nxready_e2e::{AdbServer, handsets_in};
use nxready_sim::{Costs, Handset, SettingsGuard, State, profiles};

fn branded(brand: &str, guard: Option<SettingsGuard>) -> State {
    let mut state = profiles::nx_phone();
    state.set_brand(brand);
    state.quirks.settings_guard = guard;
    state
}

fn stock() -> Vec<(String, State)> {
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
    let place = |(number, state): (u32, State)| {
        let name = format!("SHELF-{number:02}");
        let mut state = state.with_serial(&name);
        state.costs = Costs::MODELLED;
        state.boot_id = format!("boot-{number}");
        (name, state)
    };
    (1..).zip(shelf).map(place).collect()
}

#[tokio::main]
async fn main() -> Result<()> {
    let shelf = match env::args_os().nth(1) {
        Some(folder) => handsets_in(Path::new(&folder))?.into_iter().collect(),
        None => stock(),
    };
    let server = AdbServer::start().await?;
    let mut cables = Vec::new();
    for (name, state) in shelf {
        let cable = server.attach(&Handset::new(state)).await?;
        println!("# {} is {name}", cable.serial());
        cables.push(cable);
    }
    println!("export ADB_SERVER_SOCKET={}", server.address());
    Ok(tokio::signal::ctrl_c().await?)
}
