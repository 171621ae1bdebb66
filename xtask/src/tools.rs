//! Test tools that are kept under `target/tools` rather than installed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;

use crate::command::{Run, cargo, command, target};

const TAURI_DRIVER: &str = "tauri-driver@2.1.0";
const ACTIONLINT_VERSION: &str = "1.7.12";

/// A PATH that has `tauri-driver` on it, which is built if need be.
pub fn path_with_tauri_driver() -> Result<OsString> {
    let tools = target()?.join("tools");
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([tools.join("bin")]))?;
    if which::which_in("tauri-driver", Some(&path), &tools).is_err() {
        cargo(["install", "--locked", "--debug", TAURI_DRIVER, "--root"])
            .arg(&tools)
            .run()?;
    }
    Ok(path)
}

/// Whether a program of conda-forge's is here or can be fetched.
pub fn can_get(program: &str) -> bool {
    which::which(program).is_ok() || which::which("micromamba").is_ok()
}

pub fn actionlint() -> Result<PathBuf> {
    match which::which("actionlint") {
        Ok(program) => Ok(program),
        Err(_) => {
            let folder = from_conda_forge("actionlint", ACTIONLINT_VERSION)?;
            let folders = env::join_paths(["bin", "Library/bin"].map(|it| folder.join(it)))?;
            Ok(which::which_in("actionlint", Some(folders), folder)?)
        }
    }
}

/// A folder in which micromamba has unpacked one package, without those that it depends on.
pub fn from_conda_forge(package: &str, version: &str) -> Result<PathBuf> {
    let folder = target()?.join(format!("tools/{package}-{version}"));
    if !folder.exists() {
        let scratch = folder.with_file_name(format!("{package}-download"));
        command(
            "micromamba",
            ["create", "--yes", "--quiet", "--no-deps", "--prefix"],
        )
        .arg(&scratch)
        .args(["--override-channels", "--channel=conda-forge"])
        .arg(format!("{package}=={version}"))
        .run()?;
        fs::rename(scratch, &folder)?;
    }
    Ok(folder)
}
