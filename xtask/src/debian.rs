//! Debian's packages, unpacked under `target/tools` for the tests. Nothing is installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::command::{Run, command, target};
use crate::host;
use crate::needs::Need;

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Ubuntu has the package too, but does not install it.
pub const KEYS: Need = Need::File(KEYRING, "debian-archive-keyring");

/// `adbd`, and the libraries and newer `adb` that come with it. Installing them would replace the
/// user's adb and start a root shell on the network.
pub fn adbd() -> Result<PathBuf> {
    unpacked("adbd", |scratch| {
        let mut packages = ["adb", "adbd"].to_vec();
        let mut sources = None;
        if host::is_debian_12() {
            let mirror = mirror()?.context("apt has no source for Debian 12")?;
            sources = Some(format!(
                "deb {mirror} bookworm main\ndeb {mirror} bookworm-backports main\n"
            ));
            packages.push("--target-release=bookworm-backports");
        }
        apt_get(scratch, sources)?
            .args(["install", "--reinstall", "--download-only", "-y"])
            .arg("--no-install-recommends")
            .args(packages)
            .read()
    })
}

/// `perfetto` and `traced`, which no release before forky has, with the C library that they need.
pub fn perfetto() -> Result<PathBuf> {
    unpacked("perfetto", |scratch| {
        let mirror = mirror()?.unwrap_or_else(|| "http://deb.debian.org/debian".into());
        let sources = format!("deb [signed-by={KEYRING}] {mirror} forky main\n");
        apt_get(scratch, Some(sources))?
            .args(["download", "perfetto"])
            .args(["libc6", "libgcc-s1", "libstdc++6", "zlib1g"].map(|it| format!("{it}/forky")))
            .current_dir(scratch.join("archives"))
            .read()
    })
}

/// The folder `name`. The first time, `download` leaves packages in `archives` in a scratch folder.
fn unpacked(name: &str, download: impl FnOnce(&Path) -> Result<String>) -> Result<PathBuf> {
    let folder = target()?.join("tools").join(name);
    if folder.exists() {
        return Ok(folder);
    }
    eprintln!(
        "Unpacking {name} into {}. Nothing is installed.",
        folder.display()
    );
    let scratch = folder.with_file_name(format!("{name}-download"));
    fs::create_dir_all(scratch.join("lists/partial"))?;
    fs::create_dir_all(scratch.join("archives/partial"))?;
    download(&scratch).with_context(|| format!("could not download {name}"))?;

    let tree = scratch.join("tree");
    let files = fs::read_dir(scratch.join("archives"))?.flatten();
    for package in files.map(|entry| entry.path()) {
        if package.extension().is_some_and(|it| it == "deb") {
            command("dpkg-deb", ["--extract"])
                .args([&package, &tree])
                .read()?;
        }
    }
    fs::rename(tree, &folder)?;
    fs::remove_dir_all(scratch)?;
    Ok(folder)
}

/// apt on fresh lists and a cache of its own in `scratch`, which leaves the system's alone.
fn apt_get(scratch: &Path, sources: Option<String>) -> Result<Command> {
    let mut options = vec![
        format!("Dir::State::lists={}", scratch.join("lists").display()),
        format!("Dir::Cache={}", scratch.display()),
        "Debug::NoLocking=1".to_owned(),
        "APT::Sandbox::User=root".to_owned(),
    ];
    if let Some(sources) = sources {
        let file = scratch.join("sources.list");
        fs::write(&file, sources)?;
        options.push(format!("Dir::Etc::sourcelist={}", file.display()));
        options.push("Dir::Etc::sourceparts=-".to_owned());
    }
    let apt_get = || command("apt-get", options.iter().flat_map(|option| ["-o", option]));
    apt_get().arg("update").read()?;
    Ok(apt_get())
}

/// The mirror from which this computer gets Debian 12, if it does.
fn mirror() -> Result<Option<String>> {
    // Each line is like `'MIRROR/dists/bookworm/InRelease' FILE 0`.
    let indexes = command("apt-get", ["update", "--print-uris"]).read()?;
    // Other vendors' repositories have a `bookworm` too, so go by `bookworm-updates` first.
    let mirror_of = |suite| {
        indexes
            .lines()
            .find_map(|line| line.strip_prefix('\'')?.split_once(suite))
    };
    let found = mirror_of("/dists/bookworm-updates/").or_else(|| mirror_of("/dists/bookworm/"));
    Ok(found
        .filter(|_| host::is_debian_12())
        .map(|(mirror, _)| mirror.to_owned()))
}
