//! Our adb client and the simulator, each held against the real thing.

mod real_server;
#[cfg(target_os = "linux")]
mod real_shell;
