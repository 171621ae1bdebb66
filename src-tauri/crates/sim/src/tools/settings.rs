//! `settings` (frameworks/base `SettingsService`).

use super::options::Options;
use crate::{Reply, SettingsGuard, State, Write};

pub fn run(state: &mut State, args: &[&str]) -> Reply {
    // `--user` may stand on either side of the verb.
    let before = Options::parse(args, &["--user"]);
    let [verb, rest @ ..] = before.operands else {
        return Reply::error(255, "Bad arguments");
    };
    let after = Options::parse(rest, &["--user"]);
    let user = after
        .user(state)
        .or(before.user(state))
        .unwrap_or(state.current_user);
    let (name, value) = match after.operands {
        ["global", key, value @ ..] => (format!("global/{key}"), value),
        [table @ ("system" | "secure"), key, value @ ..] => match user {
            0 => (format!("{table}/{key}"), value),
            _ => (format!("{table}/{key}@{user}"), value),
        },
        [table, _, ..] => return Reply::error(255, format!("Invalid namespace '{table}'")),
        _ => return Reply::error(255, "Bad arguments"),
    };
    match (*verb, value, state.quirks.settings_guard) {
        ("get", [], _) => Reply::line(state.setting(&name).unwrap_or("null")),
        ("put", [_], Some(guard)) | ("delete", [], Some(guard)) => {
            super::exception(state, verb, "SecurityException", denial(guard, &name))
        }
        ("put", [value], None) => {
            write(state, name, Some(value));
            Reply::default()
        }
        ("delete", [], None) => {
            let rows = u8::from(state.setting(&name).is_some());
            write(state, name, None);
            Reply::line(format!("Deleted {rows} rows"))
        }
        ("get" | "put" | "delete", ..) => Reply::error(255, "Bad arguments"),
        _ => Reply::error(255, format!("Invalid command: {verb}")),
    }
}

fn write(state: &mut State, name: String, value: Option<&str>) {
    state.set_setting(&name, value);
    state.note(Write::Setting {
        name,
        value: value.map(str::to_owned),
    });
}

fn denial(guard: SettingsGuard, name: &str) -> &'static str {
    match guard {
        _ if name.starts_with("system/") => {
            "com.android.shell was not granted  this permission: android.permission.WRITE_SETTINGS."
        }
        SettingsGuard::Xiaomi => {
            "Permission denial: writing to settings requires:\
             android.permission.WRITE_SECURE_SETTINGS"
        }
        SettingsGuard::Oppo => {
            "Permission denial, must have one of: [android.permission.WRITE_SECURE_SETTINGS]"
        }
    }
}
