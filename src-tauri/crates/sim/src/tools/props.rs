//! `getprop` and `setprop` (system/core `toolbox/`, and sepolicy's `shell.te`).

use crate::{Refusal, Reply, State, Write};

const LONGEST_VALUE: usize = 91;

pub fn getprop(state: &mut State, args: &[&str]) -> Reply {
    match args {
        [] => Reply::lines(
            state
                .all_props()
                .iter()
                .map(|(name, value)| format!("[{name}]: [{value}]")),
        ),
        [name, default, ..] if state.prop(name).is_empty() => Reply::line(default),
        [name, ..] => Reply::line(state.prop(name)),
    }
}

pub fn setprop(state: &mut State, args: &[&str]) -> Reply {
    let [name, value] = *args else {
        return Reply::line("usage: setprop NAME VALUE").with_exit(1);
    };
    let covered = |refusals: &[Refusal]| refusals.iter().any(|it| it.covers(name, value));
    let too_long = value.len() > LONGEST_VALUE;
    if too_long || !shell_may_set(state, name) || covered(&state.quirks.refused_props) {
        return refusal(state.android, name, value, too_long);
    }
    if !covered(&state.quirks.ignored_props) {
        state.request_prop(name, value);
        state.note(Write::Prop {
            name: name.to_owned(),
            value: value.to_owned(),
        });
    }
    Reply::default()
}

fn shell_may_set(state: &State, name: &str) -> bool {
    match name {
        "security.perf_harden" => true,
        "persist.traced.enable" => state.android >= 9,
        _ if name.starts_with("persist.debug.") => state.prop("ro.build.type") != "user",
        _ if name.starts_with("debug.db.") => false,
        _ => name.starts_with("debug.") || name.starts_with("log.tag"),
    }
}

fn refusal(android: u8, name: &str, value: &str, too_long: bool) -> Reply {
    let message = match android {
        // init sends no result, so setprop can't know.
        ..=7 => return Reply::default(),
        8..=10 => format!("setprop: failed to set property '{name}' to '{value}'"),
        _ if too_long => {
            format!(
                "Value '{value}' is too long, {} bytes vs a max of 92",
                value.len()
            )
        }
        _ => format!("Failed to set property '{name}' to '{value}'.\nSee dmesg for error reason."),
    };
    Reply::error(1, message)
}
