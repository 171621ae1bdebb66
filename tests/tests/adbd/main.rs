//! Our client and the journal against a real adb server, real adbd, mksh and toybox. Run it with
//! `cargo xtask test adbd`, which gives it a network namespace of its own.
#![cfg(target_os = "linux")]

mod board;
mod client;
mod journal;
