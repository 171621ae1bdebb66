//! `cargo xtask package`: this host's installer, with both programs in it.

mod bundler;
pub mod deb;
mod licences;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::command::{Run, cargo, target};
use crate::host::{self, Installer};
use crate::needs::{self, Need};

const CLI: &str = "nxready";
const WIZARD: &str = "nxready-desktop";

pub fn needs() -> Vec<Need> {
    [needs::TO_BUILD, deb::NEEDS].concat()
}

pub fn run() -> Result<()> {
    needs::provide(&needs())?;
    // One at a time, so that each has the features that `cargo install` gives it.
    for package in [CLI, WIZARD] {
        cargo(["build", "--locked", "--release", "--package", package]).run()?;
    }
    let target = target()?;
    let (programs, output) = (target.join("release"), empty(target.join("package"))?);
    let installer = match host::INSTALLER {
        Installer::Deb => deb::make(&programs, &output)?,
        Installer::Dmg => bundler::make("dmg", "dmg", &programs, &output)?,
        Installer::Nsis => bundler::make("nsis", "exe", &programs, &output)?,
    };
    let megabytes = fs::metadata(&installer)?.len() as f64 / 1e6;
    println!("{} ({megabytes:.1} MB)", installer.display());
    Ok(())
}

/// Makes the folder, with nothing in it from an earlier run.
fn empty(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("no {}", folder.display()))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}
