//! Our client against a real adb server, real adbd, mksh and toybox. Run it with
//! `cargo xtask test adbd`, which gives it a network namespace of its own.
#![cfg(target_os = "linux")]

mod board;
mod client;
