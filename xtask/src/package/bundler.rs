//! The Windows and macOS installers, made by Tauri's bundler from `bundle` in `tauri.conf.json`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{CLI, empty, files_in, licences};
use crate::command::{Run, command, root};

const TAURI_CLI: &str = "@tauri-apps/cli@2.13.1";

/// `format` is the bundler's name for the kind of installer whose file has `extension`.
/// `platform` is what the programs were built for, unless that is this computer.
pub fn make(
    format: &str,
    extension: &str,
    platform: Option<&str>,
    programs: &Path,
    output: &Path,
) -> Result<PathBuf> {
    let staging = empty(programs.join("bundle"))?;
    let settings = staging.join("settings.json");
    fs::write(&settings, stage(platform, programs, &staging)?.to_string())?;
    command("npm", ["exec", "--yes", "--", TAURI_CLI, "bundle", "--ci"])
        .args(["--no-binary-patching", "--bundles", format, "--config"])
        .arg(settings)
        .args(platform.map(|platform| format!("--target={platform}")))
        .current_dir(root().join("src-tauri"))
        .run()?;

    let made = files_in(&staging.join(format))?
        .into_iter()
        .find(|file| file.extension().is_some_and(|it| it == extension))
        .with_context(|| format!("the bundler made no .{extension} file"))?;
    let name = made.file_name().unwrap_or_default().to_string_lossy();
    let installer = output.join(name.replace("NX Ready", CLI));
    fs::rename(&made, &installer)?;
    Ok(installer)
}

/// Gathers what goes beside the wizard, and returns the settings that name it. In
/// `tauri.conf.json` they would stop a plain `cargo build`, for which the files don't exist.
fn stage(platform: Option<&str>, programs: &Path, staging: &Path) -> Result<Value> {
    // The bundler looks for a second program under its name and the target's.
    let host = command("rustc", ["--print=host-tuple"]).read()?;
    let target = platform.unwrap_or(&host);
    fs::copy(
        programs.join(format!("{CLI}{EXE_SUFFIX}")),
        staging.join(format!("{CLI}-{target}{EXE_SUFFIX}")),
    )?;
    let licences = staging.join("licences");
    licences::write(&licences)?;
    Ok(json!({ "bundle": {
        "externalBin": [staging.join(CLI)],
        "resources": { licences.to_string_lossy(): "licences" },
    }}))
}
