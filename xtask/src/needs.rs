//! What must be on the computer, and getting it there.

use std::path::Path;

use anyhow::{Result, bail};

use crate::command::{Run, cargo, command};
use crate::host;

#[derive(Clone, Copy)]
pub enum Need {
    /// A program on the PATH, and Debian's package for it.
    Program(&'static str, &'static str),
    /// As [`Need::Program`], but only on Linux.
    LinuxProgram(&'static str, &'static str),
    /// A library that pkg-config knows, on Linux, and Debian's package for it.
    LinuxLibrary(&'static str, &'static str),
    /// A file, and Debian's package for it.
    File(&'static str, &'static str),
    /// A cargo subcommand, and rustup's component for it.
    Component(&'static str, &'static str),
    Node,
}

pub const TO_BUILD: &[Need] = &[
    Need::Node,
    Need::LinuxProgram("cc", "build-essential"),
    Need::LinuxProgram("pkg-config", "pkg-config"),
    Need::LinuxLibrary("webkit2gtk-4.1", "libwebkit2gtk-4.1-dev"),
];

impl Need {
    fn is_met(self) -> bool {
        match self {
            Self::LinuxProgram(..) | Self::LinuxLibrary(..) if !host::IS_LINUX => true,
            Self::Program(name, _) | Self::LinuxProgram(name, _) => which::which(name).is_ok(),
            Self::LinuxLibrary(name, _) => command("pkg-config", ["--exists", name]).read().is_ok(),
            Self::File(path, _) => Path::new(path).exists(),
            Self::Component(subcommand, _) => cargo([subcommand, "--version"]).read().is_ok(),
            Self::Node => {
                let version = command("node", ["--version"]).read();
                version.is_ok_and(|it| is_new_enough_node(&it)) && which::which("npm").is_ok()
            }
        }
    }

    /// Debian's own Node.js is too old, so that is left to the user.
    fn debian_package(self) -> Option<&'static str> {
        match self {
            Self::Program(_, package)
            | Self::LinuxProgram(_, package)
            | Self::File(_, package)
            | Self::LinuxLibrary(_, package) => Some(package),
            Self::Component(..) | Self::Node => None,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Program(name, _) | Self::LinuxProgram(name, _) => format!("`{name}` on the PATH"),
            Self::LinuxLibrary(name, _) => format!("the development files of {name}"),
            Self::File(path, _) => path.into(),
            Self::Component(_, name) => format!("Rust's {name}"),
            Self::Node => "Node.js 20.19, or 22.12 or later, with npm (https://nodejs.org)".into(),
        }
    }
}

/// The versions that Vite takes.
fn is_new_enough_node(version: &str) -> bool {
    let numbers = version
        .trim_start_matches('v')
        .split('.')
        .map_while(|it| it.parse::<u32>().ok());
    matches!(
        numbers.collect::<Vec<_>>()[..],
        [20, 19..=u32::MAX, ..] | [22, 12..=u32::MAX, ..] | [23..=u32::MAX, ..]
    )
}

/// Installs what it can of what is missing, saying so first.
pub fn install(needs: &[Need]) -> Result<()> {
    let missing: Vec<Need> = needs
        .iter()
        .copied()
        .filter(|need| !need.is_met())
        .collect();
    let mut packages: Vec<_> = missing
        .iter()
        .filter_map(|need| need.debian_package())
        .collect();
    packages.sort_unstable();
    packages.dedup();
    if !packages.is_empty() && host::has_apt() {
        eprintln!(
            "Installing system packages, as root: {}",
            packages.join(" ")
        );
        // One dead source among the user's must not stop what the others can give.
        if let Err(error) = host::apt_get(["update"]).run() {
            eprintln!("{error}; going on with the lists as they are");
        }
        host::apt_get(["install", "--yes", "--no-install-recommends"])
            .args(packages)
            .run()?;
    }
    for need in missing {
        if let Need::Component(_, name) = need {
            command("rustup", ["component", "add", name]).run()?;
        }
    }
    Ok(())
}

/// What is missing, in words. None if nothing is.
pub fn missing(needs: &[Need]) -> Option<String> {
    let missing: Vec<_> = needs
        .iter()
        .filter(|it| !it.is_met())
        .map(|it| it.describe())
        .collect();
    (!missing.is_empty()).then(|| missing.join(", "))
}

/// Installs what it can, and fails naming the rest.
pub fn provide(needs: &[Need]) -> Result<()> {
    install(needs)?;
    match missing(needs) {
        None => Ok(()),
        Some(rest) if host::has_apt() => bail!("Please install {rest}."),
        Some(rest) => bail!("Please install {rest}.\n{}", host::build_advice()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_versions_compare_as_numbers() {
        assert!(
            ["v20.19.0", "v20.100.1", "v22.12.0", "v100.0.0"]
                .into_iter()
                .all(is_new_enough_node)
        );
        assert!(
            !["v20.9.0", "v18.20.4", "v21.7.0", "v22.11.0", ""]
                .into_iter()
                .any(is_new_enough_node)
        );
    }

    #[test]
    fn only_what_is_missing_is_named() {
        let needs = [
            Need::Program("cargo", "cargo"),
            Need::Program("no-such-program", "none"),
        ];
        assert_eq!(missing(&needs).unwrap(), "`no-such-program` on the PATH");
        assert_eq!(missing(&needs[..1]), None);
    }
}
