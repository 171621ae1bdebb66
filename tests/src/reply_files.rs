//! Simulated handsets that give the replies in a folder of files, such as a real phone's.
//!
//! A file is named `HANDSET.REPLY.txt`. All that no file covers is the NX phone's.
//!
//! | `REPLY` | Is the reply to |
//! |---|---|
//! | `getprop` | `getprop`. The properties become the handset's, so they can be changed and restored |
//! | `ps` | `ps -A` |
//! | `vkjson` | `cmd gpu vkjson` |
//! | `surfaceflinger` | `dumpsys SurfaceFlinger`. Without a `vkjson` file, that command then fails |
//! | any other | `dumpsys`, with a space for each hyphen, as in `window-policy` |

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use nxready_sim::{Behaviour, Reply, State, Vkjson, profiles};

/// Each handset of the folder, by its name.
pub fn handsets_in(folder: &Path) -> Result<BTreeMap<String, State>> {
    let mut handsets = BTreeMap::new();
    for file in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let file = file?;
        let name = file.file_name().display().to_string();
        if let Some((handset, reply)) = name.strip_suffix(".txt").and_then(|it| it.rsplit_once('.'))
        {
            let state = handsets.entry(handset.to_owned());
            let state = state.or_insert_with(|| profiles::nx_phone().with_serial(handset));
            serve(state, reply, fs::read(file.path())?).with_context(|| name.clone())?;
        }
    }
    ensure!(
        !handsets.is_empty(),
        "{} has no file named HANDSET.REPLY.txt",
        folder.display()
    );
    Ok(handsets)
}

fn serve(state: &mut State, reply: &str, contents: Vec<u8>) -> Result<()> {
    let command = match reply {
        "getprop" => return boot_with(state, &String::from_utf8_lossy(&contents)),
        "ps" => "ps -A".into(),
        "vkjson" => "cmd gpu vkjson".into(),
        "surfaceflinger" => "dumpsys SurfaceFlinger".into(),
        service => format!("dumpsys {}", service.replace('-', " ")),
    };
    state.on(&command, Behaviour::Reply(Reply::bytes(contents)));
    if reply == "surfaceflinger" {
        state.quirks.vkjson = Vkjson::NoService;
        // `--list` and `--latency` are other replies.
        state.on(
            "dumpsys SurfaceFlinger --",
            Behaviour::Delay(Duration::ZERO),
        );
    }
    Ok(())
}

fn boot_with(state: &mut State, list: &str) -> Result<()> {
    let entries = list.lines().filter_map(|line| {
        line.strip_prefix('[')?
            .strip_suffix(']')?
            .split_once("]: [")
    });
    let properties: BTreeMap<String, String> = entries
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    let release = properties.get("ro.build.version.release");
    let major = release.and_then(|release| release.split('.').next()?.parse().ok());
    state.set_android(major.context("it gives no Android version")?);
    state.build_props = properties;
    state.reboot();
    if state.prop("init.svc.traced") == "running" && !state.traced_running() {
        // Some makers start the service without its property.
        state.spawn("traced", 9999);
    }
    Ok(())
}
