//! What this computer is. No other module of xtask asks.

use std::process::Command;
use std::{env, fs};

use crate::command::{Run, command};

pub const IS_LINUX: bool = cfg!(target_os = "linux");

pub enum Installer {
    Deb,
    Dmg,
    Nsis,
}

pub const INSTALLER: Installer = if cfg!(windows) {
    Installer::Nsis
} else if cfg!(target_os = "macos") {
    Installer::Dmg
} else {
    Installer::Deb
};

/// Whether a missing suite fails the run. Only Linux can run them all.
pub fn must_run_everything() -> bool {
    IS_LINUX && env::var("CI").is_ok_and(|value| value == "true")
}

/// Debian, Ubuntu and their kin.
pub fn has_apt() -> bool {
    IS_LINUX && which::which("apt-get").is_ok()
}

pub fn is_debian_12() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|text| text.contains("CODENAME=bookworm"))
}

pub fn is_root() -> bool {
    IS_LINUX && command("id", ["-u"]).read().is_ok_and(|id| id == "0")
}

/// `apt-get` as root, asking nothing but sudo's password.
pub fn apt_get<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut apt = if is_root() {
        command("env", [""; 0])
    } else {
        command("sudo", ["env"])
    };
    apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"])
        .args(arguments);
    apt
}

/// What building a Tauri app takes here, for hosts on which we install nothing.
pub fn build_advice() -> &'static str {
    match env::consts::OS {
        "macos" => "Building also needs Apple's command line tools: `xcode-select --install`.",
        "windows" => "Building also needs Microsoft's C++ Build Tools and WebView2.",
        _ => "For this system's package names, see https://v2.tauri.app/start/prerequisites/",
    }
}
