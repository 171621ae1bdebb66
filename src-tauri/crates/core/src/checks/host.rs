//! The `streamline` check. Like every host check, it never changes a handset's verdict.

use super::{Check, CheckId};
use crate::{
    host::{HostSystem, StreamlineInstall, StreamlineVersion},
    mali::{Goal, requirements},
};

pub const STREAMLINE_DOWNLOAD: &str =
    "https://developer.arm.com/Tools%20and%20Software/Arm%20Performance%20Studio#Downloads";

/// Judges the first of `installs`, which is the one that NX Ready opens.
pub fn streamline(installs: &[StreamlineInstall], goal: Goal, system: HostSystem) -> Check {
    let id = CheckId::Streamline;
    let Some(install) = installs.first() else {
        return id.warn(
            "Streamline was not found on this computer. You need it to capture, but not to prepare a handset.",
            format!(
                "{} If you already have it, choose its folder in the wizard or set NXREADY_STREAMLINE to it.",
                how_to_install(system)
            ),
        );
    };
    let (folder, title) = (install.folder.display(), goal.title());
    let least = requirements(goal)
        .streamline
        .map(|(major, minor)| StreamlineVersion([major, minor, 0]));
    match (install.version, least) {
        (Some(version), Some(least)) if version < least => id.fail(
            format!(
                "Streamline {version} in {folder} is too old for {title}: the minimum is {least}. \
                 It still does general GPU profiling."
            ),
            format!(
                "{} The new release installs beside the old one.",
                how_to_install(system)
            ),
        ),
        (Some(version), _) => id.pass(format!("Streamline {version} is in {folder}.")),
        (None, None) => id.pass(format!("Streamline is in {folder}.")),
        (None, Some(least)) => id.unknown(
            format!("Streamline is in {folder}, but its version could not be read."),
            format!(
                "Open it and look at About Streamline: for {title} it must be {least} or later."
            ),
        ),
    }
}

fn how_to_install(system: HostSystem) -> String {
    let then = match system {
        HostSystem::Windows => "run its installer",
        HostSystem::Macos => "install it in Applications",
        HostSystem::Linux => "unpack it in your home folder or in /opt",
    };
    format!(
        "Download Arm Performance Studio, which is free, from {STREAMLINE_DOWNLOAD} and {then}."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finding_and_remedy() {
        let found = |version: Option<[u32; 3]>, goal| {
            let install = StreamlineInstall {
                folder: "/opt/studio/streamline".into(),
                version: version.map(StreamlineVersion),
                gui: None,
                cli: None,
            };
            streamline(&[install], goal, HostSystem::Linux)
        };
        let missing = HostSystem::ALL.map(|system| streamline(&[], Goal::Nx, system));
        let checks = missing.into_iter().chain([
            found(Some([9, 9, 0]), Goal::Nx),
            found(Some([9, 10, 0]), Goal::Nx),
            found(Some([9, 7, 2]), Goal::Nx),
            found(Some([9, 7, 2]), Goal::Timeline),
            found(None, Goal::Nx),
            found(None, Goal::Counters),
        ]);
        let lines = checks.map(|c| format!("{:?}: {}\n  -> {:?}\n", c.status, c.finding, c.remedy));
        insta::assert_snapshot!(lines.collect::<String>());
    }
}
