//! Test tools that are kept under `target/tools` rather than installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::command::{Run, cargo, command, target};
use crate::host;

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

/// A folder in which Debian's `adbd`, and the libraries and newer `adb` that come with it, are
/// unpacked. Installing them would replace the user's adb and start a root shell on the network.
pub fn adbd() -> Result<PathBuf> {
    let tools = target()?.join("tools");
    let unpacked = tools.join("adbd");
    if unpacked.exists() {
        return Ok(unpacked);
    }
    eprintln!(
        "Unpacking adbd into {}. Nothing is installed.",
        unpacked.display()
    );
    let scratch = tools.join("adbd-download");
    let tree = scratch.join("tree");
    for package in download_adbd(&scratch).context("could not download adbd")? {
        command("dpkg-deb", ["--extract"])
            .arg(package)
            .arg(&tree)
            .read()?;
    }
    fs::rename(tree, &unpacked)?;
    fs::remove_dir_all(scratch)?;
    Ok(unpacked)
}

/// Runs apt on lists and a cache of its own in `scratch`, which leaves the system's alone.
fn download_adbd(scratch: &Path) -> Result<Vec<PathBuf>> {
    let (lists, archives) = (scratch.join("lists"), scratch.join("archives"));
    fs::create_dir_all(lists.join("partial"))?;
    fs::create_dir_all(archives.join("partial"))?;
    let mut options = vec![
        format!("Dir::State::lists={}", lists.display()),
        format!("Dir::Cache={}", scratch.display()),
        "Debug::NoLocking=1".to_owned(),
        "APT::Sandbox::User=root".to_owned(),
    ];
    let mut packages = ["adb", "adbd"].to_vec();
    if host::is_debian_12() {
        let sources = scratch.join("sources.list");
        fs::write(&sources, with_backports()?)?;
        options.push(format!("Dir::Etc::sourcelist={}", sources.display()));
        options.push("Dir::Etc::sourceparts=-".to_owned());
        packages.push("--target-release=bookworm-backports");
    }
    let apt_get = || command("apt-get", options.iter().flat_map(|option| ["-o", option]));
    apt_get().arg("update").read()?;
    let download = [
        "install",
        "--reinstall",
        "--download-only",
        "--no-install-recommends",
        "-y",
    ];
    apt_get().args(download).args(packages).read()?;

    let files = fs::read_dir(archives)?.flatten().map(|entry| entry.path());
    Ok(files
        .filter(|path| path.extension().is_some_and(|it| it == "deb"))
        .collect())
}

/// Debian 12 and its backports, from the mirror that this computer uses.
fn with_backports() -> Result<String> {
    // Each line is like `'MIRROR/dists/bookworm/InRelease' FILE 0`.
    let indexes = command("apt-get", ["update", "--print-uris"]).read()?;
    // Other vendors' repositories have a `bookworm` too, so go by `bookworm-updates` first.
    let mirror_of = |suite| {
        indexes
            .lines()
            .find_map(|line| line.strip_prefix('\'')?.split_once(suite))
    };
    let (mirror, _) = mirror_of("/dists/bookworm-updates/")
        .or_else(|| mirror_of("/dists/bookworm/"))
        .context("apt has no source for Debian 12")?;
    Ok(format!(
        "deb {mirror} bookworm main\ndeb {mirror} bookworm-backports main\n"
    ))
}
