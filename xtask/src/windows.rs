//! Keeps the Windows code compiling from Linux. Clippy links nothing, so the standard library is
//! all that it needs of Windows.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::command::{Run, cargo, command};
use crate::needs::Need;
use crate::tools;

const TARGET: &str = "x86_64-pc-windows-msvc";

/// Tauri's build script compiles the icon and the manifest into a Windows resource.
pub const RESOURCE_COMPILER: Need = Need::Program("llvm-rc", "llvm");

pub fn clippy() -> Result<()> {
    let mut clippy = cargo(["clippy", "--locked", "--workspace", "--all-targets"]);
    clippy.args(["--keep-going", "--target", TARGET]);
    if let Some(sysroot) = provide_standard_library()? {
        let flags = serde_json::json!(["--sysroot", sysroot]);
        clippy.arg(format!("--config=target.{TARGET}.rustflags={flags}"));
    }
    clippy.args(["--", "-Dwarnings"]).run()
}

/// Returns the sysroot that has it, unless that is the compiler's own.
fn provide_standard_library() -> Result<Option<PathBuf>> {
    let own = command("rustc", ["--print=target-libdir", "--target", TARGET]).read()?;
    if Path::new(&own).exists() {
        return Ok(None);
    }
    if which::which("micromamba").is_err() {
        command("rustup", ["target", "add", TARGET]).run()?;
        return Ok(None);
    }
    let rustc = command("rustc", ["--version"]).read()?;
    let version = rustc.split(' ').nth(1).context("rustc gave no version")?;
    tools::from_conda_forge(&format!("rust-std-{TARGET}"), version).map(Some)
}
