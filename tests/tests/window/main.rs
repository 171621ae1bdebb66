//! Tests of the real window, through tauri-driver. It has no driver for macOS, and the screen
//! that each test gets is X11's, so they run on Linux.
#![cfg(target_os = "linux")]

mod harness;

mod bench;
mod chain;
mod connecting;
mod daily;
mod explain;
mod journey;
mod measuring;
mod neighbours;
mod replay;
mod restoring;
mod screenshots;
mod truthful;
mod workload;
