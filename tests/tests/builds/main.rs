//! The engine's and the simulator's APK readers against Android's own tools, on made-up apps.
//!
//! Needs Debian's `aapt` and `android-framework-res`.

#![cfg(target_os = "linux")]

mod aapt;
mod agreement;
