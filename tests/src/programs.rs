//! Finds our two programs, and builds them first unless somebody has.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

/// A folder that holds both programs. `cargo xtask` sets it, because building one package by
/// itself picks other features than the workspace's and would compile Tauri a second time.
const PREBUILT: &str = "NXREADY_E2E_PROGRAMS";

type Found = OnceLock<Result<PathBuf>>;

pub fn cli_path() -> Result<&'static Path> {
    static FOUND: Found = OnceLock::new();
    find_once(&FOUND, "nxready")
}

pub fn desktop_path() -> Result<&'static Path> {
    static FOUND: Found = OnceLock::new();
    find_once(&FOUND, "nxready-desktop")
}

fn find_once(found: &'static Found, name: &str) -> Result<&'static Path> {
    let found = found.get_or_init(|| match env::var_os(PREBUILT) {
        Some(folder) => Ok(Path::new(&folder).join(format!("{name}{}", env::consts::EXE_SUFFIX))),
        None => build(name),
    });
    found.as_deref().map_err(|error| anyhow!("{error:#}"))
}

fn build(package: &str) -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args([
            "build",
            "--message-format=json-render-diagnostics",
            "--package",
            package,
        ])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "could not build {package}");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let programs = messages
        .flatten()
        .filter_map(|it| it["executable"].as_str().map(PathBuf::from));
    programs
        .last()
        .with_context(|| format!("cargo built no program for {package}"))
}
