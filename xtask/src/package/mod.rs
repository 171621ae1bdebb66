//! `cargo xtask package`: this host's installer, with both programs in it.
//!
//! Tauri's bundler makes it, from `bundle` in `tauri.conf.json` and the settings added here. Those
//! name files that exist only after a build, which would stop a plain `cargo build`.

mod deb;
mod licences;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::command::{Run, cargo, command, root, target};
use crate::host::{self, Installer};
use crate::needs::{self, Need};

const TAURI_CLI: &str = "@tauri-apps/cli@2.13.1";
const CLI: &str = "nxready";
const WIZARD: &str = "nxready-desktop";
const MAX_DEB_BYTES: u64 = 15_000_000;

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

pub fn needs() -> Vec<Need> {
    [needs::TO_BUILD, deb::NEEDS].concat()
}

pub fn run() -> Result<()> {
    needs::provide(&needs())?;
    // One at a time, so that each has the features that `cargo install` gives it.
    for package in [CLI, WIZARD] {
        cargo(["build", "--locked", "--release", "--package", package]).run()?;
    }
    let installer = bundle(Profile::Release)?;
    let bytes = fs::metadata(&installer)?.len();
    println!("{} ({:.1} MB)", installer.display(), bytes as f64 / 1e6);
    ensure!(
        host::INSTALLER != Installer::Deb || bytes < MAX_DEB_BYTES,
        "the package must be under {MAX_DEB_BYTES} bytes"
    );
    Ok(())
}

/// Packs the programs that are already built, and returns the installer.
pub fn bundle(profile: Profile) -> Result<PathBuf> {
    let (folder, flag, output) = match profile {
        Profile::Debug => ("debug", Some("--debug"), "debug/package"),
        Profile::Release => ("release", None, "package"),
    };
    let target = target()?;
    let (programs, output) = (target.join(folder), target.join(output));
    let staging = programs.join("bundle");
    for folder in [&staging, &output] {
        make_empty(folder)?;
    }

    let (format, extension) = match host::INSTALLER {
        Installer::Deb => ("deb", "deb"),
        Installer::Nsis => ("nsis", "exe"),
        Installer::Dmg => ("dmg", "dmg"),
    };
    let settings = staging.join("settings.json");
    fs::write(&settings, stage(&programs, &staging)?.to_string())?;
    command("npm", ["exec", "--yes", "--", TAURI_CLI, "bundle", "--ci"])
        .args(["--no-binary-patching", "--bundles", format])
        .args(flag)
        .arg("--config")
        .arg(settings)
        .current_dir(root().join("src-tauri"))
        .run()?;

    let made = files_in(&staging.join(format))?
        .into_iter()
        .find(|file| file.extension().is_some_and(|it| it == extension))
        .with_context(|| format!("the bundler made no .{extension} file"))?;
    let name = made.file_name().unwrap_or_default().to_string_lossy();
    // The bundler starts it with "NX Ready", which needs quotes in every command.
    let installer = output.join(name.to_lowercase().replace(' ', "-"));
    fs::rename(&made, &installer)?;
    if host::INSTALLER == Installer::Deb {
        deb::verify(&installer, &staging.join("unpacked"))?;
    }
    Ok(installer)
}

/// Gathers what goes beside the wizard, and returns the settings that tell the bundler of it.
fn stage(programs: &Path, staging: &Path) -> Result<Value> {
    // The bundler looks for a second program under its name and the target's.
    let triple = command("rustc", ["--print=host-tuple"]).read()?;
    fs::copy(
        programs.join(format!("{CLI}{EXE_SUFFIX}")),
        staging.join(format!("{CLI}-{triple}{EXE_SUFFIX}")),
    )?;
    let licences = staging.join("licences");
    licences::write(&licences)?;

    let mut bundle = json!({ "externalBin": [staging.join(CLI)] });
    match host::INSTALLER {
        Installer::Deb => bundle["linux"]["deb"] = deb::stage(programs, &licences, staging)?,
        Installer::Nsis | Installer::Dmg => {
            bundle["resources"][licences.to_string_lossy().as_ref()] = "licences".into();
        }
    }
    Ok(json!({ "bundle": bundle }))
}

fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("no {}", folder.display()))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}
